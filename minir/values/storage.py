"""Quick questions about a vector's storage, and the limit on its size."""

from __future__ import annotations

import numpy as np

from .errors import RError
from .vectors import INT_MAX, NA_INTEGER, Array, Character, Double, Integer, Logical, Vector

_LONGEST_IN_R = 2**52


def smallest(data: Array) -> float:
    """The least element of an array that is not empty; NaN if it holds one."""
    # On short arrays `argmin` is four times as quick as `min`.
    return data.item(data.argmin())


def largest(data: Array) -> float:
    return data.item(data.argmax())


def lies_between(data: Array, low: float, high: float) -> bool:
    """Whether every element is strictly inside the limits; NaN is not."""
    return not data.size or (data.item(data.argmin()) > low and data.item(data.argmax()) < high)


def any_missing(vector: Vector) -> bool:
    """Whether a vector holds NA or NaN."""
    data, kind = vector.data, type(vector)
    if not len(data):
        return False
    if kind is Double:
        least = data.item(data.argmin())
        return least != least
    if kind is Integer or kind is Logical:
        return data.item(data.argmin()) == NA_INTEGER
    if kind is Character:
        # Counting the strings that are neither NA nor empty is the quicker test.
        return int(np.count_nonzero(data)) < len(data) and None in data.tolist()
    return bool(vector.missing().any())


def checked_length(length: float, item_size: int = 8) -> int:
    """The length of a vector that is about to be made, unless it is too long."""
    if length > _LONGEST_IN_R:
        raise RError("vector size specified is too large")
    if length > INT_MAX:
        raise RError(f"cannot allocate vector of size {length * item_size / 2**30:.1f} Gb", None)
    return int(length)


def all_missing(vector_type: type[Vector], length: int) -> Vector:
    """A vector of NAs, or a list of NULLs."""
    dtype = getattr(vector_type, "dtype", None)
    checked_length(length, 8 if dtype is None else dtype.itemsize)
    return vector_type([None] * length if dtype is None else np.full(length, vector_type.na, dtype))
