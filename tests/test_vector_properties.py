"""The routes for long vectors agree with plain definitions."""

import numpy as np
import pytest

from minir.builtins.base.hashing import group_codes, match_positions
from minir.builtins.base.ordering import order_positions
from minir.builtins.base.rounding import round_, round_numbers
from minir.runtime.extraction import extract
from minir.values import MISSING, NA_INTEGER, NA_REAL, Character, Double, Integer, make_array

SIZE = 3000


def samples():
    random = np.random.default_rng(1)
    odd = [0.0, -0.0, np.inf, -np.inf, np.nan, NA_REAL, 1e308, -1e308, 1.0]
    return {
        "spread": Double(random.normal(size=SIZE)),
        "close": Double(np.append(1 + random.integers(0, 500, SIZE - 1) * 2.0**-52, -1e300)),
        "special": Double(random.choice(odd, SIZE)),
        "whole": Double(random.integers(-5, 5, SIZE)),
        "narrow": Integer(random.integers(-300, 300, SIZE)),
        "wide": Integer(random.choice([NA_INTEGER, -(2**31) + 1, 2**31 - 1, 0], SIZE)),
        "text": Character(random.choice(np.array(["a", "b", "cc", "", None]), SIZE)),
    }


@pytest.fixture(params=samples().items(), ids=lambda sample: sample[0])
def vector(request):
    with np.errstate(all="ignore"):
        yield request.param[1]


@pytest.mark.parametrize("decreasing", [False, True])
def test_order_is_stable_with_missing_values_last(vector, decreasing):
    missing, elements = vector.missing(), vector.data.tolist()
    known = sorted(np.flatnonzero(~missing), key=elements.__getitem__, reverse=decreasing)
    assert order_positions([vector], decreasing).tolist() == [*known, *np.flatnonzero(missing)]


def test_groups_and_matches_point_at_first_occurrences(vector):
    keys = [
        element if element == element else vector.data[at].tobytes()
        for at, element in enumerate(vector.data.tolist())
    ]
    seen = {}
    expected = [seen.setdefault(key, at) for at, key in enumerate(keys)]
    codes, firsts = group_codes(vector)
    assert firsts.tolist() == list(seen.values())
    assert firsts[codes].tolist() == expected
    assert match_positions(vector, vector).tolist() == expected


@pytest.mark.parametrize("digits", [1, 2, 3, 8, 15])
def test_quick_rounding_is_the_full_algorithm(digits):
    random = np.random.default_rng(digits)
    ties = (random.integers(-(10**6), 10**6, 500) + 0.5) / 10**digits
    numbers = np.append(ties, random.normal(size=500) * 10.0 ** random.integers(-5, 15, 500))
    expected = round_numbers(numbers, digits).tolist()
    assert round_(Double(numbers), digits).data.tolist() == expected


def test_extraction_shares_no_storage():
    matrix = make_array(np.arange(12.0).reshape(3, 4))
    for indices in ([MISSING], [MISSING, MISSING], [MISSING, 2], [1, MISSING], [Integer([1, 2])]):
        assert not np.shares_memory(extract(matrix, indices).data, matrix.data)
