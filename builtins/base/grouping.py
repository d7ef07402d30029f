"""Dividing rows into groups: the core of factors, `split`, `tapply` and `aggregate`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import prod

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    List,
    Value,
    as_doubles,
    current,
    inherits,
    is_data_frame,
    is_object,
    unbox,
)
from minir.values.storage import any_missing, smallest

from .columns import is_bare_factor, take_elements, take_frame
from .hashing import group_codes, number_codes
from .iteration import EACH_ELEMENT, results_over
from .ordering import order_positions, sorted_strings, stable_order

_MANY_GROUPS = 100
_SHORT = 100
_LONG = 20_000
_ADDRESS_SLOTS = 2**18
_SORTABLE = (Character, Double, Integer)


def _sorted_short(vector: Atomic) -> tuple[Array, Array, Atomic]:
    elements = vector.data.tolist()
    values = (sorted_strings if type(vector) is Character else sorted)(list(set(elements)))
    ranks = {value: rank for rank, value in enumerate(values)}
    slots = np.array([ranks[element] for element in elements], np.intp)
    return slots, np.arange(len(values)), type(vector)(values)


def _shared_strings(texts: Array) -> tuple[Array, Array] | None:
    """For a long vector of a few string objects, each one's slot and a position for each slot.

    The bytes of an object array are its objects' addresses, which numpy hashes much faster than
    Python hashes the strings. `None` where too many elements are objects of their own.
    """
    addresses = np.frombuffer(texts.tobytes(), np.uintp)
    known, firsts = np.unique(addresses[:_LONG], return_index=True)
    if len(known) > _LONG // 4:
        return None
    firsts.sort()
    table = np.zeros(_ADDRESS_SLOTS, np.intp)
    table[(addresses[firsts] >> 4) % _ADDRESS_SLOTS] = np.arange(len(firsts))
    hashes = (addresses >> 4).view(np.intp)
    hashes &= _ADDRESS_SLOTS - 1
    slots = table.take(hashes)
    strays = (addresses[firsts].take(slots) != addresses).nonzero()[0]
    if len(strays) > len(texts) // 2:
        return None
    slots[strays] = np.arange(len(firsts), len(firsts) + len(strays))
    return slots, np.concatenate([firsts, strays])


def _ranks(order: Array) -> Array:
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order))
    return ranks


def value_slots(vector: Value, sort: bool = True) -> tuple[Array, Array, Value]:
    """`distinct_values` in two steps: each element's slot, each slot's number, and the values.

    A caller that renumbers the values can then do so on the slots, in one pass over the elements.
    """
    kind, size = type(vector), len(vector.data)
    short = size <= _SHORT and kind in _SORTABLE
    if vector.attrs and inherits(vector, "POSIXlt"):
        vector = call("as.POSIXct", vector)
    elif sort and short and not vector.attrs and not any_missing(vector):
        return _sorted_short(vector)
    elif kind is Character and size > _LONG and not is_object(vector):
        shared = _shared_strings(vector.data)
        if shared is not None:
            slots, positions = shared
            order = positions.argsort()
            codes, values = distinct_values(vector.take(positions[order]), sort)
            return slots, codes[_ranks(order)], values
    slots, firsts = group_codes(vector)
    values = take_elements(vector, firsts) if is_object(vector) else vector.take(firsts)
    if not sort or len(firsts) < 2:
        return slots, np.arange(len(firsts)), values
    order = order_positions([values])
    return slots, _ranks(order), take_elements(values, order)


def distinct_values(vector: Value, sort: bool = True) -> tuple[Array, Value]:
    """Each element's number among the distinct values, from zero, and those values.

    Sorted values end with NA; otherwise they come in order of appearance.
    """
    slots, numbers, values = value_slots(vector, sort)
    return numbers.take(slots), values


def _dense(codes: Array) -> tuple[Array, Array]:
    """Codes renumbered in order and without gaps, -1 kept; and a row that has each."""
    found, firsts = number_codes(codes)
    order = stable_order(codes[firsts])
    absent = int(len(codes) > 0 and codes[firsts[order[0]]] < 0)
    return (_ranks(order) - absent).take(found), firsts[order[absent:]]


def combine_codes(
    keys: Sequence[Array], sizes: Sequence[int], drop: bool = True
) -> tuple[Array, list[Array]]:
    """Number the combinations of several keys in sorted order, the first key varying slowest.

    Keys count from zero, and a row with a -1 gets -1. With `drop` only combinations that occur are
    numbered, and the second result has each key's code for each of them.
    """
    codes, span = keys[0].astype(np.int64), sizes[0]
    for key, size in zip(keys[1:], sizes[1:], strict=True):
        if drop and span * size >= 2**62:
            codes, rows = _dense(codes)
            span = len(rows)
        absent = (codes < 0) | (key < 0)
        codes *= size
        codes += key
        codes[absent] = -1
        span *= size
    if not drop:
        return codes, []
    codes, rows = _dense(codes)
    return codes, [key[rows] for key in keys]


def all_combinations(sizes: Sequence[int]) -> list[Array]:
    """Each key's code for every combination, in the order of `combine_codes`."""
    return list(np.indices(sizes).reshape(len(sizes), prod(sizes)))


class Groups:
    """Rows divided among `count` groups. `codes` count from zero; a negative one is no group."""

    def __init__(self, codes: Array, count: int) -> None:
        self.count = count
        self._slots = codes + 1
        if len(codes) and smallest(codes) < -1:
            np.maximum(self._slots, 0, out=self._slots)

    @cached_property
    def _tally(self) -> Array:
        return np.bincount(self._slots, minlength=self.count + 1)

    @property
    def sizes(self) -> Array:
        return self._tally[1:]

    @cached_property
    def order(self) -> Array:
        """The rows, group after group, each group in its own order."""
        size = len(self._slots)
        bits = size.bit_length()
        if size < _LONG or bits + self.count.bit_length() > 32:
            return stable_order(self._slots)[self._tally[0] :]
        # Group and row fit in 32 bits together, which numpy sorts twice as fast as 64.
        packed = self._slots.astype(np.uint32)
        packed <<= bits
        packed |= np.arange(size, dtype=np.uint32)
        packed.sort()
        packed &= (1 << bits) - 1
        return packed[self._tally[0] :].astype(np.intp)

    def _pieces(self, gathered: Array) -> list[Array]:
        return [gathered[start:end] for start, end in pairwise([0, *self.sizes.cumsum().tolist()])]

    def positions(self) -> list[Array]:
        """The rows of each group."""
        return self._pieces(self.order)

    def split(self, value: Value) -> list[Value]:
        """Each group's part of a vector, or its rows of a data frame."""
        if isinstance(value, Atomic) and (not value.attrs or is_bare_factor(value)):
            kind, attrs = type(value), value.attrs
            return [kind(piece, attrs) for piece in self._pieces(value.data.take(self.order))]
        if is_data_frame(value):
            return [take_frame(value, rows, False) for rows in self.positions()]
        return [take_elements(value, rows) for rows in self.positions()]

    def sums(self, numbers: Array) -> Array:
        """The total of each group in long double, as R accumulates it."""
        return self._fold(np.add, numbers, np.dtype(np.longdouble))

    def _fold(self, operation: np.ufunc, numbers: Array, dtype: np.dtype) -> Array:
        totals = np.zeros(self.count, dtype)
        filled = self.sizes > 0
        if filled.any():
            starts = (self.sizes.cumsum() - self.sizes)[filled]
            totals[filled] = operation.reduceat(numbers.take(self.order), starts, dtype=dtype)
        return totals

    def reduce(self, value: Value, function: Function, dots: Dots) -> Atomic | None:
        """All groups' `length`, `sum`, `mean`, `min` or `max` at once, where that applies."""
        if self.count < _MANY_GROUPS or len(dots) or not isinstance(value, Atomic) or value.attrs:
            return None
        known = current().builtin
        if function is known("length"):
            return Integer(self.sizes)
        if type(value) is Double and function is known("sum"):
            return Double(self.sums(value.data))
        if type(value) in (Double, Integer) and not any_missing(value):
            for name, extreme in (("max", np.maximum), ("min", np.minimum)):
                if function is known(name):
                    return type(value)(self._fold(extreme, value.data, value.dtype))
        if type(value) in (Double, Integer) and function is known("mean"):
            return Double(self.sums(as_doubles(value)) / self.sizes)
        return None

    def apply(
        self, value: Value, function: Function, dots: Dots, shown: Call = EACH_ELEMENT
    ) -> Atomic | List:
        """A function's result for each group that has rows: a list, or a vector of scalars."""
        whole = self.reduce(value, function, dots)
        if whole is not None:
            return type(whole)(whole.data[self.sizes > 0])
        pairs = zip(self.split(value), self.sizes.tolist(), strict=True)
        parts = [unbox(part) for part, size in pairs if size]
        caller = current().calling_env
        return List(list(results_over(parts, function, dots, caller, List(parts), shown)))
