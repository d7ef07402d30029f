"""Finding the equal elements of vectors."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from minir.runtime.text_index import first_positions
from minir.values import (
    Array,
    Atomic,
    Call,
    Character,
    Closure,
    Complex,
    Double,
    List,
    Value,
    Vector,
    attrs_of,
    box,
    coerce,
    factor_labels,
    is_factor,
    levels_of,
    na_real_mask,
)
from minir.values.storage import any_missing, largest, smallest

_SHORT = 200
# pandas hashes several times as fast as a dict, but its import takes as long as this many keys.
_WORTH_IMPORTING_PANDAS = 2_000_000


def frozen(value: Value) -> Hashable:
    """A key that is equal for identical values."""
    value = box(value)
    if isinstance(value, Vector):
        contents = tuple(_keys(value))
    elif type(value) is Call:
        contents = (value.names, *map(frozen, (value.function, *value.args)))
    elif type(value) is Closure:
        contents = (value.env, tuple(value.formals()), frozen(value.definition.body))
    else:
        return value
    attrs = frozenset((name, frozen(kept)) for name, kept in attrs_of(value).items())
    return type(value), contents, attrs


def _keys(vector: Vector) -> list[Any]:
    if isinstance(vector, List):
        return [frozen(element) for element in vector.data]
    if type(vector) in (Double, Complex) and any_missing(vector):
        keys = vector.data.astype(object)
        keys[vector.missing()] = "NaN"
        keys[na_real_mask(vector.data.real.copy())] = "NA"
        return keys.tolist()
    return vector.data.tolist()


def _as_whole_numbers(vector: Vector) -> Array | None:
    """Numbers as int64 keys that are equal when the numbers are; None for other types."""
    if not isinstance(vector, Atomic) or type(vector) in (Character, Complex):
        return None
    data = vector.data
    if type(vector) is not Double:
        whole = data.astype(np.int64)
        if any_missing(vector):
            whole[vector.missing()] = largest(whole) + 1
        return whole
    if any_missing(vector):
        whole = np.where(np.isnan(data), np.nan, data + 0.0).view(np.int64)
        return whole + na_real_mask(data)
    whole = data.astype(np.int64)
    return whole if (whole == data).all() else (data + 0.0).view(np.int64)


def _renumbered(slots: Array, count: int) -> tuple[Array, Array]:
    """Codes in order of first appearance, from any codes below `count`."""
    first = np.full(count, len(slots))
    np.minimum.at(first, slots, np.arange(len(slots)))
    firsts = np.sort(first[first < len(slots)])
    first[slots.take(firsts)] = np.arange(len(firsts))
    return first.take(slots), firsts


def _factorized(keys: Array) -> tuple[Array, Array]:
    import pandas as pd

    codes = np.asarray(pd.factorize(keys, use_na_sentinel=False)[0])
    is_new = np.ones(len(codes), bool)
    is_new[1:] = codes[1:] > np.maximum.accumulate(codes)[:-1]
    return codes, is_new.nonzero()[0]


def _pandas_pays(length: int) -> bool:
    return length > (_SHORT * 10 if "pandas" in sys.modules else _WORTH_IMPORTING_PANDAS)


def number_codes(whole: Array) -> tuple[Array, Array]:
    """`group_codes` for an int64 array."""
    if not len(whole):
        return whole, whole
    least = smallest(whole)
    span = int(largest(whole) - least) + 1
    if span <= 4 * len(whole) + _SHORT:
        return _renumbered(whole - least, span)
    if _pandas_pays(len(whole)):
        return _factorized(whole)
    distinct, slots = np.unique(whole, return_inverse=True)
    return _renumbered(slots, len(distinct))


def _origins(vector: Vector) -> Array:
    """Where each element first occurs."""
    length = len(vector.data)
    return np.fromiter(map({}.setdefault, _keys(vector), range(length)), np.intp, length)


def group_codes(vector: Vector) -> tuple[Array, Array]:
    """Each element's group, counted from zero as they appear, and where each group first does.

    NA is a group like any other, and NaN another. Attributes play no part.
    """
    length = len(vector.data)
    if length > _SHORT:
        whole = _as_whole_numbers(vector)
        if whole is not None:
            return number_codes(whole)
        if type(vector) is Character and _pandas_pays(length):
            return _factorized(vector.data)
    origins = _origins(vector)
    is_first = origins == np.arange(length)
    return (is_first.cumsum() - 1).take(origins), is_first.nonzero()[0]


def row_codes(columns: Sequence[Vector]) -> tuple[Array, Array]:
    """`group_codes` for the rows of one or more columns."""
    codes, firsts = group_codes(columns[0])
    for column in columns[1:]:
        more, distinct = group_codes(column)
        codes, firsts = number_codes(codes.astype(np.int64) * len(distinct) + more)
    return codes, firsts


def duplicated_mask(columns: Sequence[Vector], from_last: bool = False) -> Array:
    """Which rows repeat an earlier one, or a later one."""
    if from_last:
        return duplicated_mask([type(column)(column.data[::-1]) for column in columns])[::-1]
    if len(columns) == 1 and len(columns[0].data) <= _SHORT:
        return _origins(columns[0]) != np.arange(len(columns[0].data))
    mask = np.ones(len(columns[0].data), bool)
    mask[row_codes(columns)[1]] = False
    return mask


def unique_values(vector: Vector) -> Vector:
    """The distinct elements in order of appearance, without attributes."""
    is_short = isinstance(vector, Atomic) and len(vector.data) <= _SHORT
    if type(vector) is Character or (is_short and not any_missing(vector)):
        return type(vector)(list(dict.fromkeys(vector.data.tolist())))
    return vector.take(group_codes(vector)[1])


def match_positions(x: Vector, table: Vector) -> Array:
    """Where each element first occurs in a table, counted from zero; -1 where it does not.

    The two are compared in their common type, and a factor by its labels.
    """
    if x.attrs and is_factor(x):
        found = match_positions(Character([*levels_of(x), None]), table)
        return found[np.maximum(x.data, 0) - 1]
    if table.attrs and is_factor(table):
        table = factor_labels(table)
    if type(x) is not type(table):
        target = type(x) if x.rank > table.rank else type(table)
        target = Character if issubclass(target, List) else target
        x, table = coerce(x, target), coerce(table, target)
    size = len(table.data)
    if size + len(x.data) > _SHORT * 10 and type(x) not in (Character, List):
        codes, firsts = group_codes(type(x)(np.concatenate((table.data, x.data))))
        return np.where(firsts < size, firsts, -1).take(codes[size:])
    first = first_positions(_keys(table))
    return np.fromiter(map(first.get, _keys(x), repeat(-1)), np.intp, len(x.data))
