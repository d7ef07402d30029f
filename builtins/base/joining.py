"""Pairing the rows of two tables by their keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minir.values import Array, Character, List, Value, box, coerce, is_factor, is_object

from .factor import as_factor, join_factors
from .hashing import row_codes
from .ordering import stable_order
from .paste import texts_of


class Keys(NamedTuple):
    """A code for each row of two tables, equal where the keys are, in order of appearance."""

    left: Array
    right: Array
    firsts: Array
    """Where each code first occurs, counting the right table's rows after the left's."""


def _stacked(left: Value, right: Value) -> Value:
    left, right = box(left), box(right)
    if is_factor(left) and is_factor(right):
        return join_factors([left, right])
    if is_factor(left) or is_factor(right):
        return join_factors([as_factor(left), as_factor(right)])
    if type(left) is not type(right):
        target = type(left) if left.rank > right.rank else type(right)
        if target is Character and (is_object(left) or is_object(right)):
            return Character(texts_of(left) + texts_of(right))
        left, right = coerce(left, target), coerce(right, target)
    if isinstance(left, List):
        return List(left.data + right.data)
    return type(left)(np.concatenate([left.data, right.data]))


def shared_keys(left: Sequence[Value], right: Sequence[Value]) -> Keys:
    """Code the key columns of two tables. A factor is compared by label, and NA matches NA."""
    codes, firsts = row_codes([_stacked(a, b) for a, b in zip(left, right, strict=True)])
    size = len(box(left[0]))
    return Keys(codes[:size], codes[size:], firsts)


def matching_rows(
    probes: Array, table: Array, count: int, keep_unmatched: bool = False
) -> tuple[Array, Array]:
    """Every pair of a probe and a table row with the same code below `count`.

    Pairs come by probe, then by table row. With `keep_unmatched` a lone probe is paired with -1.
    """
    sizes = np.bincount(table, minlength=count)
    if sizes.max(initial=0) <= 1:
        places = np.full(count, -1)
        places[table] = np.arange(len(table))
        found = places.take(probes)
        rows = np.arange(len(probes)) if keep_unmatched else (found >= 0).nonzero()[0]
        return rows, found.take(rows)
    matches = sizes.take(probes)
    repeats = np.maximum(matches, 1) if keep_unmatched else matches
    rows = np.arange(len(probes)).repeat(repeats)
    shifts = (sizes.cumsum() - sizes).take(probes) - (repeats.cumsum() - repeats)
    found = stable_order(table).take(np.arange(len(rows)) + shifts.take(rows), mode="clip")
    if keep_unmatched:
        found[matches.take(rows) == 0] = -1
    return rows, found
