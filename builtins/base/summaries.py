"""Functions that reduce a vector to one value, or to its running totals."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    INT_MAX,
    NA,
    NA_INT,
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Array,
    Atomic,
    Complex,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_doubles,
    as_float,
    as_logicals,
    box,
    coerce,
    is_numeric,
    length_of,
    names_of,
    set_names,
    type_of,
    warn,
)
from minir.values.storage import any_missing, largest, smallest

from .combining import check_not_empty

SUMMED_IN_ORDER = 4096
"""Up to this many numbers are added in R's order, which gives R's last bit."""
_ONES = np.ones(SUMMED_IN_ORDER, np.longdouble)
_WHOLE = (Integer, Logical)
_NUMBERS = (Double, Integer, Logical, Complex)


def long_sum(numbers: Array) -> Any:
    """A sum in long double, as R takes it."""
    if len(numbers) <= len(_ONES):
        # `dot` adds from left to right, which gives R's last digits, and is the quickest too.
        return numbers.astype(np.longdouble).dot(_ONES[: len(numbers)])
    return np.add.reduce(numbers, dtype=np.longdouble)


def long_mean(numbers: Array) -> float:
    """R's mean of doubles, whose second pass removes the rounding error of the first."""
    count = len(numbers)
    if count > len(_ONES):
        return float(long_sum(numbers) / count)
    wide, ones = numbers.astype(np.longdouble), _ONES[:count]
    first = wide.dot(ones) / count
    estimate = float(first)
    return float(first + (wide - first).dot(ones) / count) if math.isfinite(estimate) else estimate


def invalid_type(value: Value) -> RError:
    return RError(f"invalid 'type' ({type_of(value)}) of argument")


def known(vector: Atomic) -> Atomic:
    """A vector without its missing values."""
    return type(vector)(vector.data[~vector.missing()]) if any_missing(vector) else vector


def _numbers(dots: Dots, na_rm: bool) -> list[Atomic]:
    check_not_empty(dots)
    vectors = [box(value) for value in dots.values if value is not None]
    for vector in vectors:
        if type(vector) not in _NUMBERS:
            raise invalid_type(vector)
    return [known(vector) for vector in vectors] if na_rm else vectors


def _whole_sum(vectors: list[Atomic]) -> Value:
    total = 0
    for vector in vectors:
        if any_missing(vector):
            return NA_INT
        is_mask = type(vector) is Logical
        total += int(np.count_nonzero(vector.data) if is_mask else vector.data.sum(dtype=np.int64))
    return total if abs(total) <= INT_MAX else float(total)


@builtin("sum", dispatch="Summary", primitive=True)
def sum_(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The total of all the values; TRUE counts as 1, so a condition's sum is a count.

    ...: numeric or logical vectors.
    na.rm: whether to leave out missing values.

    Example:
        sum(c(2, 5, NA), na.rm = TRUE)
    """
    values = dots.values
    if len(values) == 1 and not na_rm:
        if type(values[0]) is Double:
            return float(long_sum(values[0].data))
        if type(values[0]) in _WHOLE:
            return _whole_sum(values)
    vectors = _numbers(dots, na_rm)
    if all(type(vector) in _WHOLE for vector in vectors):
        return _whole_sum(vectors)
    if any(type(vector) is Complex for vector in vectors):
        return complex(sum(coerce(v, Complex).data.sum(dtype=np.clongdouble) for v in vectors))
    return float(long_sum(np.array([float(long_sum(as_doubles(vector))) for vector in vectors])))


@builtin("prod", dispatch="Summary", primitive=True)
def prod(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The product of all the values.

    ...: numeric vectors.
    na.rm: whether to leave out missing values.

    Example:
        prod(1:5)
    """
    vectors = _numbers(dots, na_rm)
    if any(type(vector) is Complex for vector in vectors):
        return complex(math.prod(coerce(vector, Complex).data.prod() for vector in vectors))
    parts = [float(np.multiply.reduce(as_doubles(v), dtype=np.longdouble)) for v in vectors]
    return math.prod(parts, start=1.0)


def _trimmed(vector: Atomic, trim: float) -> Value:
    if type(vector) is Complex:
        raise RError("trimmed means are not defined for complex data")
    if any_missing(vector):
        return NA_REAL
    if trim >= 0.5:
        return call("median", vector)
    cut = math.floor(len(vector) * trim)
    return long_mean(np.sort(as_doubles(vector))[cut : len(vector) - cut])


@builtin("mean", dispatch="generic")
def mean(x: Value, trim: Value = 0.0, na_rm: Value = False, dots: Dots = NO_DOTS) -> Value:
    """The average; of TRUE and FALSE values, the share that are TRUE.

    x: a numeric or logical vector.
    trim: the fraction to leave out at each end.
    na.rm: whether to leave out missing values.

    Example:
        mean(c(2, 4, 9, NA), na.rm = TRUE)
    """
    if type(x) is Double and not x.attrs and trim == 0 and na_rm is False:
        return long_mean(x.data)
    vector = box(x)
    if not is_numeric(vector) and type(vector) not in (Logical, Complex):
        warn("argument is not numeric or logical: returning NA")
        return NA_REAL
    if type(box(na_rm)) is Logical and box(na_rm).data.tolist() == [1]:
        vector = known(vector)
    if trim != 0:
        if not is_numeric(trim) or length_of(trim) != 1:
            raise RError("'trim' must be numeric of length one")
        if as_float(trim) > 0 and len(vector):
            return _trimmed(vector, as_float(trim))
    if type(vector) is Double:
        return long_mean(vector.data)
    if type(vector) is Complex:
        return complex(long_mean(np.real(vector.data)), long_mean(np.imag(vector.data)))
    total = _whole_sum([vector])
    if total is NA_INT:
        return NA_REAL
    return total / len(vector.data) if len(vector.data) else math.nan


def _search(dots: Dots, na_rm: bool, decisive: int) -> Value:
    """`any` or `all`: one `decisive` element settles the answer."""
    unsure = False
    for value in dots.values:
        if type(value) is bool:
            if value == decisive:
                return value
            continue
        if not length_of(value):
            continue
        if type(value) is not Logical and type(vector := box(value)) is not Integer:
            if not isinstance(vector, (Atomic, List)):
                raise invalid_type(vector)
            warn(f"coercing argument of type '{vector.kind}' to logical")
        truth = as_logicals(value)
        least = smallest(truth)
        if largest(truth) == 1 if decisive else least == 0 or (least < 0 and not truth.all()):
            return bool(decisive)
        unsure = unsure or least < 0
    return NA if unsure and not na_rm else not decisive


@builtin("any", dispatch="Summary", primitive=True)
def any_(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """Whether at least one value is TRUE.

    ...: logical vectors.
    na.rm: whether to leave out missing values.

    Example:
        any(c(3, 8) > 5)
    """
    return _search(dots, na_rm, 1)


@builtin("all", dispatch="Summary", primitive=True)
def all_(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """Whether every value is TRUE.

    ...: logical vectors.
    na.rm: whether to leave out missing values.

    Example:
        all(c(3, 8) > 5)
    """
    return _search(dots, na_rm, 0)


def _running(x: Value, operation: np.ufunc) -> Value:
    vector = box(x)
    is_extreme = operation in (np.maximum, np.minimum)
    if type(vector) is Complex:
        if is_extreme:
            name = "cummax" if operation is np.maximum else "cummin"
            raise RError(f"'{name}' not defined for complex numbers")
        result: Atomic = Complex(operation.accumulate(vector.data))
    elif type(vector) in _WHOLE and operation is not np.multiply:
        totals = operation.accumulate(vector.data, dtype=np.int64)
        lost = (vector.data == NA_INTEGER) | (np.abs(totals) > INT_MAX)
        if lost.any():
            if vector.data[lost.argmax()] != NA_INTEGER:
                warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
            totals[lost.argmax() :] = NA_INTEGER
        result = Integer(totals)
    else:
        numbers = Double(as_doubles(vector))
        result = Double(operation.accumulate(numbers.data, dtype=np.longdouble))
        if any_missing(numbers):
            first = numbers.missing().argmax()
            result.data[first:] = np.add.accumulate(numbers.data[first:], dtype=np.longdouble)
    names = names_of(vector)
    return result if names is None else set_names(result, names)


def _cumulative(operation: np.ufunc, what: str, name: str) -> Callable[[Value], Value]:
    def accumulate(x: Value) -> Value:
        return _running(x, operation)

    accumulate.__doc__ = f"The running {what}.\n\nx: numbers.\n\nExample:\n    {name}(c(2, 1, 4))"
    return accumulate


builtin("cumsum", dispatch="Math", primitive=True)(_cumulative(np.add, "total", "cumsum"))
builtin("cumprod", dispatch="Math", primitive=True)(_cumulative(np.multiply, "product", "cumprod"))
builtin("cummax", dispatch="Math", primitive=True)(_cumulative(np.maximum, "maximum", "cummax"))
builtin("cummin", dispatch="Math", primitive=True)(_cumulative(np.minimum, "minimum", "cummin"))
