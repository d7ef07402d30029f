"""The recycling, NA and attribute rules that all elementwise numeric functions share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import (
    NA_REAL,
    Array,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_doubles,
    box,
    is_factor,
    na_real_mask,
    recycle,
    warn,
)
from minir.values.storage import any_missing

NON_NUMERIC = "non-numeric argument to mathematical function"
_BACKWARDS = slice(None, None, -1)


def from_libm(function: np.ufunc) -> Callable[[Array], Array]:
    """A numpy function whose last digit is the C library's, and so R's.

    numpy's vector instructions round differently, but it does not use them on a reversed array.
    """
    return lambda x: function(np.ascontiguousarray(x)[_BACKWARDS])[_BACKWARDS].copy()


def numeric_operand(value: Value, complaint: str = NON_NUMERIC) -> Value:
    """A double, integer or logical argument, boxed."""
    vector = box(value)
    if type(vector) not in (Double, Integer, Logical) or (vector.attrs and is_factor(vector)):
        raise RError(complaint)
    return vector


def _with_missing(result: Array, columns: list[Array]) -> Array:
    missing = np.logical_or.reduce([np.isnan(column) for column in columns])
    if (np.isnan(result) & ~missing).any():
        warn("NaNs produced")
    result = np.where(missing, np.nan, result)
    result[np.logical_or.reduce([na_real_mask(column) for column in columns])] = NA_REAL
    return result


def elementwise(
    kernel: Callable[..., Any], *operands: Value, complaint: str = NON_NUMERIC
) -> Double:
    """Apply a numpy function to numeric R values, as R's mathematical functions do.

    `kernel` gets one float64 array an operand, all of the same length. NA and NaN operands give
    NA and NaN whatever it returns, and any other NaN gives R's warning. The result has the
    attributes of the first of the longest operands.
    """
    vectors = [numeric_operand(operand, complaint) for operand in operands]
    lengths = [len(vector.data) for vector in vectors]
    if 0 in lengths:
        return Double((), None if lengths[0] else vectors[0].attrs)
    length = max(lengths)
    columns = [recycle(as_doubles(vector), length) for vector in vectors]
    result = Double(kernel(*columns), vectors[lengths.index(length)].attrs)
    if any_missing(result) or any(map(any_missing, vectors)):
        result.data = _with_missing(result.data, columns)
    return result
