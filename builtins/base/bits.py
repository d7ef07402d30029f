"""The bits of integers and bytes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NA_INTEGER,
    Array,
    Double,
    Integer,
    Logical,
    Raw,
    RError,
    Value,
    as_integers,
    box,
    recycle,
    type_of,
)
from minir.values.storage import any_missing


def _whole_numbers(value: Value) -> Array:
    if type(box(value)) not in (Integer, Double):
        raise RError("unsupported operand types")
    return as_integers(value)


def _bitwise(kernel: Callable[[Array, Array], Any], a: Value, b: Value) -> Integer:
    left, right = _whole_numbers(a), _whole_numbers(b)
    length = max(len(left), len(right)) if len(left) and len(right) else 0
    left, right = recycle(left, length), recycle(right, length)
    missing = (left == NA_INTEGER) | (right == NA_INTEGER)
    return Integer(np.where(missing, NA_INTEGER, kernel(left, right)))


def _shift(direction: np.ufunc) -> Callable[[Array, Array], Array]:
    def kernel(bits: Array, places: Array) -> Array:
        shifted = direction(bits.astype(np.uint32), places.astype(np.uint32)).astype(np.int32)
        return np.where((places < 0) | (places > 31), NA_INTEGER, shifted)

    return kernel


@builtin("bitwAnd")
def bitwise_and(a: Value, b: Value) -> Integer:
    """The bits that are set in both integers."""
    return _bitwise(np.bitwise_and, a, b)


@builtin("bitwOr")
def bitwise_or(a: Value, b: Value) -> Integer:
    """The bits that are set in either integer."""
    return _bitwise(np.bitwise_or, a, b)


@builtin("bitwXor")
def bitwise_xor(a: Value, b: Value) -> Integer:
    """The bits that are set in just one of two integers."""
    return _bitwise(np.bitwise_xor, a, b)


@builtin("bitwNot")
def bitwise_not(a: Value) -> Integer:
    """Flip every bit of each integer."""
    return _bitwise(np.bitwise_xor, a, -1)


@builtin("bitwShiftL")
def shift_left(a: Value, n: Value) -> Integer:
    """Move the bits of each integer `n` places up."""
    return _bitwise(_shift(np.left_shift), a, n)


@builtin("bitwShiftR")
def shift_right(a: Value, n: Value) -> Integer:
    """Move the bits of each integer `n` places down."""
    return _bitwise(_shift(np.right_shift), a, n)


def _bytes(x: Value) -> Array:
    if type_of(x) != "raw":
        raise RError("argument 'x' must be a raw vector")
    return x.data


@builtin("rawShift")
def raw_shift(x: Value, n: int) -> Raw:
    """Move the bits of each byte up, or down for a negative `n`."""
    if abs(n) > 8:
        raise RError("argument 'n' must be a small integer")
    return Raw(_bytes(x) << n if n > 0 else _bytes(x) >> -n, x.attrs)


@builtin("rawToBits")
def raw_to_bits(x: Value) -> Raw:
    """The 8 bits of each byte, lowest first."""
    return Raw(np.unpackbits(_bytes(x), bitorder="little"))


@builtin("intToBits")
def int_to_bits(x: Integer) -> Raw:
    """The 32 bits of each integer, lowest first."""
    return Raw(np.unpackbits(x.data.astype("<i4").view(np.uint8), bitorder="little"))


@builtin("numToBits")
def number_to_bits(x: Double) -> Raw:
    """The 64 bits of each double, highest first."""
    return Raw(np.unpackbits(x.data.astype("<f8").view(np.uint8), bitorder="little"))


@builtin("packBits")
def pack_bits(x: Value, type: Literal["raw", "integer", "double"] = "raw") -> Value:
    """Bytes, integers or doubles from their bits."""
    bits = box(x)
    if not isinstance(bits, (Raw, Logical, Integer)):
        raise RError("argument 'x' must be raw, integer or logical")
    if any_missing(bits):
        raise RError("argument 'x' must not contain NAs")
    width = {"raw": 8, "integer": 32, "double": 64}[type]
    if len(bits) % width:
        raise RError(f"argument 'x' must be a multiple of {width} long")
    if type == "double":
        return Double(np.packbits(bits.data & 1).view(">f8"))
    packed = np.packbits(bits.data & 1, bitorder="little")
    return Raw(packed) if type == "raw" else Integer(packed.view("<i4"))
