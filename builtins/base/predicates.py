"""Tests of a value's type, and of its elements."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA,
    Atomic,
    Call,
    Character,
    Complex,
    Double,
    List,
    Logical,
    RError,
    Value,
    Vector,
    attrs_of,
    box,
    call_as_list,
    is_atomic,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    is_object,
    keep_attrs,
    length_of,
    na_real_mask,
    type_of,
    warn,
)
from minir.values.storage import any_missing

_FUNCTIONS = ("closure", "builtin", "special")
_CODE = ("symbol", "language", "expression")


def _type_test(what: str, *types: str) -> Callable[[Value], bool]:
    def test(x: Value) -> bool:
        return type_of(x) in types

    test.__doc__ = f"Whether a value is {what}.\n\nx: any object."
    return test


builtin("is.logical", primitive=True)(_type_test("a logical vector", "logical"))
builtin("is.double", primitive=True)(_type_test("stored as real numbers", "double"))
builtin("is.character", primitive=True)(_type_test("a character vector", "character"))
builtin("is.complex", primitive=True)(_type_test("a complex vector", "complex"))
builtin("is.raw", primitive=True)(_type_test("a vector of bytes", "raw"))
builtin("is.list", primitive=True)(_type_test("a list or a data frame", "list", "pairlist"))
builtin("is.pairlist", primitive=True)(_type_test("a pairlist or NULL", "pairlist", "NULL"))
builtin("is.expression", primitive=True)(_type_test("an expression vector", "expression"))
builtin("is.symbol", "is.name", primitive=True)(_type_test("a name", "symbol"))
builtin("is.call", primitive=True)(_type_test("a call", "language"))
builtin("is.language", primitive=True)(_type_test("R code", *_CODE))
builtin("is.function", primitive=True)(_type_test("a function", *_FUNCTIONS))
builtin("is.primitive")(_type_test("a primitive function", "builtin", "special"))
builtin("is.environment", primitive=True)(_type_test("an environment", "environment"))


@builtin("is.null", primitive=True)
def is_null(x: Value) -> bool:
    """Whether a value is NULL.

    x: any object.

    Example:
        is.null(list(a = 1)$b)
    """
    return x is None


@builtin("is.integer", primitive=True)
def is_integer(x: Value) -> bool:
    """Whether a value is stored as integers; 1 is not, and 1L is."""
    return type_of(x) == "integer" and not is_factor(x)


@builtin("is.numeric", dispatch="internal", primitive=True)
def is_numeric_(x: Value) -> bool:
    """Whether a value holds numbers; factors and dates do not count.

    x: any object.

    Example:
        is.numeric(c("1", "2"))
    """
    return is_numeric(x)


@builtin("is.atomic", primitive=True)
def is_atomic_(x: Value) -> bool:
    """Whether a value is a vector whose elements are all of one basic type."""
    return is_atomic(x)


@builtin("is.recursive", primitive=True)
def is_recursive(x: Value) -> bool:
    """Whether a value can hold other objects."""
    return not is_atomic(x) and type_of(x) not in ("NULL", "symbol", "S4")


@builtin("is.object", primitive=True)
def is_object_(x: Value) -> bool:
    """Whether a value has a class attribute."""
    return is_object(x)


@builtin("is.matrix", dispatch="internal", primitive=True)
def is_matrix_(x: Value) -> bool:
    """Whether a value is a matrix; a data frame is not."""
    return is_matrix(x)


@builtin("is.array", dispatch="internal", primitive=True)
def is_array(x: Value) -> bool:
    """Whether a value has a `dim` attribute."""
    return "dim" in attrs_of(x)


@builtin("is.vector")
def is_vector(x: Value, mode: str = "any") -> bool:
    """Whether a value is a vector or list with no attribute but names.

    x: any object.
    mode: the type that it must have.

    Example:
        is.vector(matrix(1:4, 2))
    """
    if attrs_of(x).keys() - {"names"}:
        return False
    if mode == "any":
        return isinstance(box(x), Vector) and type_of(x) != "pairlist"
    if mode == "numeric":
        return is_numeric(x)
    if mode == "list":
        return type_of(x) in ("list", "expression")
    return type_of(x) == ("symbol" if mode == "name" else mode)


@builtin("is.na", dispatch="internal", primitive=True)
def is_na(x: Value) -> Value:
    """Which elements are missing.

    x: a vector, matrix or data frame.

    Example:
        sum(is.na(c(1, NA, 3)))
    """
    if type(x) in (float, int, bool, str):
        return x != x
    if isinstance(x, Vector):
        return Logical(x.missing(), keep_attrs(x))
    if x is not None:
        warn(f"is.na() applied to non-(list or vector) of type '{type_of(x)}'")
    return Logical(np.zeros(length_of(x)))


@builtin("is.na<-", dispatch="generic")
def set_na(x: Value, value: Value) -> Value:
    """Make the elements that a subscript picks missing."""
    return call("[<-", x, value, value=NA)


@builtin("anyNA", dispatch="internal", primitive=True)
def any_na(x: Value, recursive: bool = False) -> Value:
    """Whether any element is missing.

    x: a vector, list or data frame.
    recursive: whether to look inside the elements of a list.

    Example:
        anyNA(c(1, NA))
    """
    x = call_as_list(x) if type(x) is Call else box(x)
    if isinstance(x, List) and (recursive or is_data_frame(x)):
        return any(any_na(element, recursive) for element in x.data)
    if is_object(x):
        return call("any", call("is.na", x))
    if x is not None and not isinstance(x, Vector):
        raise RError(f"anyNA() applied to non-(list or vector) of type '{type_of(x)}'")
    return x is not None and any_missing(x)


def _atoms(x: Value) -> Atomic:
    vector = Logical(()) if x is None else box(x)
    if not isinstance(vector, Atomic):
        raise RError(f"default method not implemented for type '{type_of(x)}'")
    return vector


@builtin("is.nan", dispatch="internal", primitive=True)
def is_nan(x: Value) -> Logical:
    """Which elements are NaN, the result of 0/0; NA is not."""
    vector = _atoms(x)
    if type(vector) not in (Double, Complex):
        return Logical(np.zeros(len(vector)), keep_attrs(vector))
    return Logical(
        vector.missing() & ~na_real_mask(np.real(vector.data).copy()), keep_attrs(vector)
    )


@builtin("is.finite", dispatch="internal", primitive=True)
def is_finite(x: Value) -> Logical:
    """Which elements are numbers that are neither missing nor infinite."""
    vector = _atoms(x)
    if type(vector) in (Double, Complex):
        return Logical(np.isfinite(vector.data), keep_attrs(vector))
    return Logical(~vector.missing() & (type(vector) is not Character), keep_attrs(vector))


@builtin("is.infinite", dispatch="internal", primitive=True)
def is_infinite(x: Value) -> Logical:
    """Which elements are Inf or -Inf."""
    vector = _atoms(x)
    is_real = type(vector) in (Double, Complex)
    return Logical(np.isinf(vector.data) if is_real else np.zeros(len(vector)), keep_attrs(vector))
