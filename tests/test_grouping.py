"""The grouping and joining cores, against plain Python on random input."""

import numpy as np
import pytest

from minir.builtins.base.grouping import Groups, combine_codes, distinct_values
from minir.builtins.base.joining import matching_rows
from minir.values import Character


@pytest.mark.parametrize("size", [0, 1, 50, 30_000])
def test_groups_hold_their_rows_in_order(size):
    codes = np.random.default_rng(size).integers(-1, 7, size)
    found = [rows.tolist() for rows in Groups(codes, 8).positions()]
    assert found == [np.flatnonzero(codes == group).tolist() for group in range(8)]


@pytest.mark.parametrize("keep_unmatched", [False, True])
@pytest.mark.parametrize("size", [0, 3, 40])
def test_matching_rows_are_every_equal_pair(size, keep_unmatched):
    random = np.random.default_rng(size)
    probes, table = random.integers(0, 30, 25), random.integers(0, 30, size)
    expected = []
    for row, probe in enumerate(probes):
        partners = np.flatnonzero(table == probe).tolist()
        expected += [(row, partner) for partner in partners or [-1] * keep_unmatched]
    assert list(zip(*matching_rows(probes, table, 30, keep_unmatched), strict=True)) == expected


def test_combinations_are_numbered_in_sorted_order_past_64_bits():
    keys = list(np.random.default_rng(1).integers(-1, 3, (5, 400)))
    codes, cells = combine_codes(keys, [2**20] * 5)
    rows = list(zip(*keys, strict=True))
    present = sorted({row for row in rows if -1 not in row})
    assert list(zip(*cells, strict=True)) == present
    assert codes.tolist() == [present.index(row) if row in present else -1 for row in rows]


@pytest.mark.parametrize("fresh_share", [0, 0.2, 1])
def test_equal_strings_are_one_value_whether_or_not_they_are_one_object(fresh_share):
    random = np.random.default_rng(2)
    shared = [f"k{number}" for number in range(900)]
    draws = zip(random.integers(0, 900, 50_000).tolist(), random.random(50_000), strict=True)
    texts = [f"k{number}" if chance < fresh_share else shared[number] for number, chance in draws]
    codes, values = distinct_values(Character(texts), sort=False)
    assert values.data.tolist() == list(dict.fromkeys(texts))
    assert values.data[codes].tolist() == texts
