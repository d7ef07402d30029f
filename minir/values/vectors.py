"""R's vectors and their missing values.

Values never change once made, so vectors freely share `data` (views too) and `attrs`.
"""

from __future__ import annotations

import struct
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

Value: TypeAlias = Any
"""Any R value: `None` (NULL), an unboxed `bool`, `int`, `float` or `str`, or an `RObject`."""
Attributes: TypeAlias = dict[str, Value]
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

NA_INTEGER = -(2**31)
INT_MAX = 2**31 - 1
EPSILON = 2.0**-52
"""R's `.Machine$double.eps`."""
_NA_PAYLOAD = 1954
NA_REAL: float = struct.unpack("<d", struct.pack("<II", _NA_PAYLOAD, 0x7FF80000))[0]
NA_COMPLEX = complex(NA_REAL, NA_REAL)


def is_na_real(number: float) -> bool:
    """Whether a double is NA proper, as opposed to NaN or a number."""
    return number != number and struct.unpack("<II", struct.pack("<d", number))[0] == _NA_PAYLOAD


def na_real_mask(numbers: Array) -> Array:
    """Where a float64 array holds NA proper, as opposed to NaN or a number."""
    return np.isnan(numbers) & (numbers.view(np.int64) & 0xFFFFFFFF == _NA_PAYLOAD)


class RObject:
    """Anything that can carry attributes."""

    __slots__ = ()
    kind: ClassVar[str]
    """What `typeof` says."""
    attrs: Attributes | None

    def with_attrs(self, attrs: Attributes | None) -> Self:
        """The same contents under another set of attributes."""
        raise NotImplementedError


class Vector(RObject):
    """A flat sequence; a matrix is one with a `dim` attribute, stored by columns."""

    __slots__ = ("attrs", "data")
    rank: ClassVar[int]
    """Mixing two vectors gives the type of higher rank."""
    na: ClassVar[Any]
    """The element that stands for a missing value."""
    data: Any

    def __init__(self, data: Any, attrs: Attributes | None = None) -> None:
        self.data = data
        self.attrs = attrs

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data!r}, {self.attrs!r})"

    def with_attrs(self, attrs: Attributes | None) -> Self:
        return type(self)(self.data, attrs or None)

    def item(self, index: int) -> Value:
        """One element as an R value, unboxed where it can be."""
        raise NotImplementedError

    def items(self) -> list[Value]:
        """Every element as an R value."""
        return [self.item(index) for index in range(len(self.data))]

    def take(self, positions: Array) -> Self:
        """The elements at zero-based positions, without attributes. Position -1 gives NA."""
        raise NotImplementedError

    def missing(self) -> Array:
        """A boolean array: `is.na` of each element."""
        raise NotImplementedError


class Atomic(Vector):
    """A vector whose `data` is a one-dimensional numpy array of the class's `dtype`."""

    __slots__ = ()
    dtype: ClassVar[np.dtype[Any]]
    data: Array

    def __init__(self, data: Any, attrs: Attributes | None = None) -> None:
        self.data = np.asarray(data, self.dtype)
        self.attrs = attrs

    def item(self, index: int) -> Value:
        return type(self)([self.data[index]])

    def take(self, positions: Array) -> Self:
        if not len(self.data):
            return type(self)(np.full(len(positions), self.na, self.dtype))
        taken = self.data.take(positions)
        taken[positions < 0] = self.na
        return type(self)(taken)


class Raw(Atomic):
    __slots__ = ()
    kind, rank, dtype, na = "raw", 0, np.dtype(np.uint8), 0

    def missing(self) -> Array:
        return np.zeros(len(self.data), bool)


class Logical(Atomic):
    __slots__ = ()
    kind, rank, dtype, na = "logical", 1, np.dtype(np.int32), NA_INTEGER

    def item(self, index: int) -> Value:
        element = self.data.item(index)
        return NA if element == NA_INTEGER else element != 0

    def missing(self) -> Array:
        return self.data == NA_INTEGER


class Integer(Atomic):
    __slots__ = ()
    kind, rank, dtype, na = "integer", 2, np.dtype(np.int32), NA_INTEGER

    def item(self, index: int) -> Value:
        element = self.data.item(index)
        return NA_INT if element == NA_INTEGER else element

    def items(self) -> list[Value]:
        elements = self.data.tolist()
        return super().items() if NA_INTEGER in elements else elements

    def missing(self) -> Array:
        return self.data == NA_INTEGER


class Double(Atomic):
    __slots__ = ()
    kind, rank, dtype, na = "double", 3, np.dtype(np.float64), NA_REAL

    def item(self, index: int) -> Value:
        return self.data.item(index)

    def items(self) -> list[Value]:
        return self.data.tolist()

    def missing(self) -> Array:
        return np.isnan(self.data)


class Complex(Atomic):
    __slots__ = ()
    kind, rank, dtype, na = "complex", 4, np.dtype(np.complex128), NA_COMPLEX

    def missing(self) -> Array:
        return np.isnan(self.data)


class Character(Atomic):
    """Strings: an object array of `str`, with `None` for NA."""

    __slots__ = ()
    kind, rank, dtype, na = "character", 5, np.dtype(object), None

    def item(self, index: int) -> Value:
        element = self.data[index]
        return NA_STRING if element is None else element

    def items(self) -> list[Value]:
        return [NA_STRING if text is None else text for text in self.data.tolist()]

    def missing(self) -> Array:
        return np.equal(self.data, np.array(None))


class List(Vector):
    """A generic vector: `data` is a Python list of R values."""

    __slots__ = ()
    kind, rank, na = "list", 6, None
    data: list[Value]

    def item(self, index: int) -> Value:
        return self.data[index]

    def items(self) -> list[Value]:
        return self.data

    def take(self, positions: Array) -> Self:
        data = self.data
        return type(self)([data[at] if at >= 0 else None for at in positions.tolist()])

    def missing(self) -> Array:
        return np.array([is_scalar_na(element) for element in self.data], bool)


class Pairlist(List):
    __slots__ = ()
    kind = "pairlist"


class Expression(List):
    __slots__ = ()
    kind, rank = "expression", 7


# An unboxed bool, int or str is never missing; a float can be, as NA_REAL.
NA = Logical([NA_INTEGER])
NA_INT = Integer([NA_INTEGER])
NA_STRING = Character([None])

BOXES: dict[type, type[Atomic]] = {bool: Logical, int: Integer, float: Double, str: Character}
VECTOR_TYPES: dict[str, type[Vector]] = {
    vector_type.kind: vector_type
    for vector_type in (Raw, Logical, Integer, Double, Complex, Character, List, Expression)
}


def box(value: Value) -> Value:
    """An unboxed scalar as a vector of length one; anything else as it is."""
    vector_type = BOXES.get(type(value))
    return value if vector_type is None else vector_type([value])


def unbox(value: Value) -> Value:
    """A plain atomic vector of length one as a Python scalar; anything else as it is."""
    if isinstance(value, Atomic) and len(value.data) == 1 and not value.attrs:
        return value.item(0)
    return value


def is_scalar_na(value: Value) -> bool:
    """Whether a value is an atomic vector that holds just one NA or NaN."""
    if type(value) is float:
        return value != value
    return isinstance(value, Atomic) and len(value.data) == 1 and bool(value.missing()[0])
