"""The order of the elements of vectors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Atomic,
    Character,
    Complex,
    Double,
    RError,
    Value,
    as_doubles,
    box,
    is_factor,
    is_object,
    type_of,
)
from minir.values.collation import collation_key
from minir.values.storage import any_missing

from .hashing import group_codes

_PACKING_PAYS = 1000
_ALL_BUT_SIGN = 2**63 - 1


def sorted_strings(texts: Sequence[str], collate: bool = True) -> list[str]:
    """Strings, none of them NA, in the locale's order or else by code point."""
    return sorted(texts, key=collation_key if collate else None)


def _string_ranks(vector: Character, collate: bool) -> Array:
    codes, firsts = group_codes(vector)
    texts = vector.data[firsts].tolist()
    keys = [collation_key(text or "") if collate else text or "" for text in texts]
    ranks = np.empty(len(keys), np.int64)
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    if None in texts:
        ranks = ranks.astype(np.float64)
        ranks[texts.index(None)] = np.nan
    return ranks[codes]


def sort_key(value: Value, collate: bool = True) -> Array:
    """Numbers that sort as a vector does, with NaN for NA. An object is asked for its `xtfrm`."""
    if is_object(value) and not is_factor(value):
        value = call("xtfrm", value)
    vector = box(value)
    if type(vector) is Double:
        return vector.data
    if type(vector) is Character:
        return _string_ranks(vector, collate)
    if type(vector) is Complex:
        return np.where(vector.missing(), np.nan, np.unique(vector.data, return_inverse=True)[1])
    if not isinstance(vector, Atomic):
        raise RError(f"unimplemented type '{type_of(vector)}' in 'orderVector1'\n")
    return as_doubles(vector) if any_missing(vector) else vector.data.astype(np.int32, copy=False)


def stable_order(key: Array) -> Array:
    """A stable `argsort` of numbers, with NaN last.

    numpy's plain sort is many times quicker than its stable one, so a long key is sorted with
    each element's position packed into its low bits.
    """
    if len(key) < _PACKING_PAYS:
        return key.argsort(kind="stable")
    if key.dtype.kind == "f":
        numbers = key + 0.0
        numbers[np.isnan(numbers)] = np.nan
        whole = numbers.view(np.int64)
        whole ^= (whole >> 63) & _ALL_BUT_SIGN
    else:
        whole = key.astype(np.int64)
    whole -= whole.min()
    offsets = whole.view(np.uint64)
    key_bits, position_bits = int(offsets.max()).bit_length(), (len(key) - 1).bit_length()
    if key_bits <= 16:
        return offsets.astype(np.uint8 if key_bits <= 8 else np.uint16).argsort(kind="stable")
    lost_bits = max(key_bits + position_bits - 64, 0)
    packed = offsets >> lost_bits
    packed <<= position_bits
    packed |= np.arange(len(key), dtype=np.uint64)
    packed.sort()
    packed &= (1 << position_bits) - 1
    order = packed.view(np.int64)
    if lost_bits:
        nearly_sorted = offsets.take(order)
        if (nearly_sorted[1:] < nearly_sorted[:-1]).any():
            order = order.take(nearly_sorted.argsort(kind="stable"))
    return order


def order_positions(
    values: Sequence[Value],
    decreasing: bool | Sequence[bool] = False,
    na_last: bool | None = True,
    collate: bool = True,
) -> Array:
    """R's `order`, counted from zero. With `na_last=None` rows that hold NA are left out."""
    directions = [decreasing] * len(values) if isinstance(decreasing, bool) else decreasing
    keys: list[Array] = []
    for value, descends in zip(values, directions, strict=True):
        key = sort_key(value, collate)
        if keys and len(key) != len(keys[0]):
            raise RError("argument lengths differ")
        if na_last is False and key.dtype.kind == "f":
            keys.append(~np.isnan(key))
        keys.append(-key if descends else key)
    order = stable_order(keys[-1])
    for key in keys[-2::-1]:
        order = order.take(stable_order(key.take(order)))
    if na_last is None:
        return order[~np.logical_or.reduce([np.isnan(key) for key in keys])[order]]
    return order


def sorted_values(vector: Atomic, decreasing: bool = False, collate: bool = True) -> Atomic:
    """A vector's elements in order, without NAs or attributes."""
    data = vector.data[~vector.missing()] if any_missing(vector) else vector.data.copy()
    if type(vector) is not Character:
        data.sort()
    elif len(data) < _PACKING_PAYS:
        data[:] = sorted_strings(data.tolist(), collate)
    else:
        data = data.take(stable_order(_string_ranks(Character(data), collate)))
    return type(vector)(data[::-1].copy() if decreasing else data)


def _place(keys: list[tuple[float, int]], low: int, high: int, target: int) -> None:
    """Hoare's FIND: put into place the element that belongs at `target`."""
    while low < high:
        pivot = keys[target][0]
        left, right = low, high
        while left <= right:
            while keys[left][0] < pivot:
                left += 1
            while pivot < keys[right][0]:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                left, right = left + 1, right - 1
        if right < target:
            low = left
        if target < left:
            high = right


def partial_order(key: Array, targets: list[int]) -> Array:
    """Positions that put the right elements at `targets`, smaller before and greater after."""
    if len(key) >= _PACKING_PAYS:
        return stable_order(key)
    keys = [(number, at) for at, number in enumerate(key.tolist())]
    spans = [(0, len(keys) - 1)]
    while spans:
        low, high = spans.pop()
        inside = sorted(target for target in targets if low <= target <= high)
        if inside:
            target = max((at for at in inside if at <= (low + high) // 2), default=inside[0])
            _place(keys, low, high, target)
            spans += [(low, target - 1), (target + 1, high)]
    return np.array([at for _, at in keys], np.intp)


def tie_bounds(key: Array) -> tuple[Array, Array]:
    """For each number, the least and the greatest rank among its equals."""
    order = stable_order(key)
    ascending = key.take(order)
    starts = np.ones(len(key), bool)
    starts[1:] = ascending[1:] != ascending[:-1]
    edges = np.append(starts.nonzero()[0], len(key))
    runs = np.empty(len(key), np.intp)
    runs[order] = starts.cumsum() - 1
    return edges[runs] + 1, edges[runs + 1]


def average_ranks(key: Array) -> Array:
    """The ranks of numbers without NaN; equal numbers share the mean of theirs."""
    least, greatest = tie_bounds(key)
    return (least + greatest) / 2
