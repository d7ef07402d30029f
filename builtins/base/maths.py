"""Elementary mathematical functions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import builtin
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Complex,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    attrs_of,
    coerce,
)
from minir.values.storage import any_missing

from .elementwise import elementwise, from_libm, numeric_operand

Kernel = Callable[[Any], Any]


def _apply(x: Value, on_array: Kernel, on_complex: Kernel | None = None) -> Value:
    if type(x) is Double:
        result = Double(on_array(x.data), x.attrs)
        if not any_missing(result):
            return result
    elif type(x) is Complex:
        if on_complex is None:
            raise RError("unimplemented complex function")
        return Complex(on_complex(x.data), x.attrs)
    return elementwise(on_array, x)


def _function(
    purpose: str,
    on_array: Kernel,
    on_float: Kernel | None = None,
    complex_too: bool = True,
    example: str = "",
) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        if on_float and (type(x) is float or type(x) is int) and x == x:
            try:
                return float(on_float(x))
            except (ValueError, OverflowError):
                pass
        return _apply(x, on_array, on_array if complex_too else None)

    apply.__doc__ = f"{purpose} of each element.\n\nx: numbers."
    if example:
        apply.__doc__ += f"\n\nExample:\n    {example}"
    return apply


def _half_turns(function: Kernel, exact: dict[float, float]) -> Kernel:
    """`function(pi * x)`, exact at the given points of its period."""

    def kernel(x: Array) -> Array:
        turns = np.fmod(x, 2)
        turns = np.where(turns > 1, turns - 2, np.where(turns <= -1, turns + 2, turns))
        points = [turns == point for point in exact]
        return np.select(points, list(exact.values()), function(math.pi * turns))

    return kernel


def _on_cut(function: Kernel) -> Kernel:
    """An inverse sine or cosine that takes R's side of the branch cut beyond 1."""

    def kernel(x: Array) -> Array:
        if x.dtype.kind == "c":
            x = np.where((np.imag(x) == 0) & (np.real(x) > 1), np.real(x).astype(complex).conj(), x)
        return function(x)

    return kernel


_sinpi = _half_turns(np.sin, {0: 0, 1: 0, 0.5: 1, -0.5: -1})
_cospi = _half_turns(np.cos, {0: 1, 1: -1, 0.5: 0, -0.5: 0})
_tanpi = _half_turns(
    from_libm(np.tan),
    {0: 0, 1: 0, 0.5: np.nan, -0.5: np.nan, 0.25: 1, -0.75: 1, -0.25: -1, 0.75: -1},
)

sqrt = _function("The square root", np.sqrt, math.sqrt, example="sqrt(c(4, 9, 2))")
exp = _function("The exponential", from_libm(np.exp), math.exp, example="exp(0:2)")
_natural_log = _function("The natural logarithm", from_libm(np.log), math.log)
_log10 = _function("The logarithm to base 10", from_libm(np.log10), math.log10)
_log2 = _function("The logarithm to base 2", from_libm(np.log2), math.log2)

builtin("sqrt", dispatch="Math", primitive=True)(sqrt)
builtin("exp", dispatch="Math", primitive=True)(exp)
builtin("log10", dispatch="Math", primitive=True)(_log10)
builtin("log2", dispatch="Math", primitive=True)(_log2)
builtin("expm1", dispatch="Math", primitive=True)(
    _function("The exponential, minus one,", from_libm(np.expm1), math.expm1, False)
)
builtin("log1p", dispatch="Math", primitive=True)(
    _function("The logarithm of one plus the value", from_libm(np.log1p), math.log1p, False)
)
builtin("floor", dispatch="Math", primitive=True)(
    _function("The floor, the nearest whole number below,", np.floor, math.floor, False)
)
builtin("ceiling", dispatch="Math", primitive=True)(
    _function("The ceiling, the nearest whole number above,", np.ceil, math.ceil, False)
)
builtin("sign", dispatch="Math", primitive=True)(
    _function("The sign (-1, 0 or 1)", np.sign, None, False)
)
builtin("sin", dispatch="Math", primitive=True)(
    _function("The sine", np.sin, math.sin, example="sin(pi / 2)")
)
builtin("cos", dispatch="Math", primitive=True)(_function("The cosine", np.cos, math.cos))
builtin("tan", dispatch="Math", primitive=True)(
    _function("The tangent", from_libm(np.tan), math.tan)
)
builtin("asin", dispatch="Math", primitive=True)(
    _function("The inverse sine", _on_cut(from_libm(np.arcsin)), math.asin)
)
builtin("acos", dispatch="Math", primitive=True)(
    _function("The inverse cosine", _on_cut(from_libm(np.arccos)), math.acos)
)
builtin("atan", dispatch="Math", primitive=True)(
    _function("The inverse tangent", from_libm(np.arctan), math.atan)
)
builtin("sinh", dispatch="Math", primitive=True)(
    _function("The hyperbolic sine", from_libm(np.sinh), math.sinh)
)
builtin("cosh", dispatch="Math", primitive=True)(
    _function("The hyperbolic cosine", from_libm(np.cosh), math.cosh)
)
builtin("tanh", dispatch="Math", primitive=True)(
    _function("The hyperbolic tangent", np.tanh, math.tanh)
)
builtin("asinh", dispatch="Math", primitive=True)(
    _function("The inverse hyperbolic sine", from_libm(np.arcsinh), math.asinh)
)
builtin("acosh", dispatch="Math", primitive=True)(
    _function("The inverse hyperbolic cosine", from_libm(np.arccosh), math.acosh)
)
builtin("atanh", dispatch="Math", primitive=True)(
    _function("The inverse hyperbolic tangent", from_libm(np.arctanh), math.atanh)
)
builtin("sinpi", dispatch="Math", primitive=True)(
    _function("The sine, in half turns,", _sinpi, None, False)
)
builtin("cospi", dispatch="Math", primitive=True)(
    _function("The cosine, in half turns,", _cospi, None, False)
)
builtin("tanpi", dispatch="Math", primitive=True)(
    _function("The tangent, in half turns,", _tanpi, None, False)
)


@builtin("trunc", dispatch="Math", primitive=True)
def trunc(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Cut off the fraction of each number, which rounds towards zero."""
    return _apply(x, np.trunc)


@builtin("abs", dispatch="Math", primitive=True)
def abs_(x: Value) -> Value:
    """The size of each number, without its sign.

    x: numbers.

    Example:
        abs(c(-2, 3))
    """
    if type(x) is float or type(x) is int:
        return abs(x)
    if type(x) is Double or type(x) is Complex:
        return Double(np.abs(x.data), x.attrs)
    vector = numeric_operand(x)
    return Integer(np.abs(vector.data), vector.attrs)


def _log_to_base(x: Array, base: Array) -> Array:
    # The usual bases have their own functions, so that log(1000, 10) is exactly 3.
    natural, common, binary = map(from_libm, (np.log, np.log10, np.log2))
    return np.where(
        base == 10, common(x), np.where(base == 2, binary(x), natural(x) / natural(base))
    )


@builtin("logb")
@builtin("log", dispatch="Math", primitive=True)
def log(x: Value, base: Value = MISSING) -> Value:
    """The logarithm of each number.

    x: positive numbers.
    base: the base; by default e, which gives the natural logarithm.

    Example:
        log(100, base = 10)
    """
    if base is MISSING:
        return _natural_log(x)
    if type(x) is Complex or type(base) is Complex:
        logs = np.log(coerce(x, Complex).data) / np.log(coerce(base, Complex).data)
        return Complex(logs, attrs_of(x) or None)
    return elementwise(_log_to_base, x, base)


@builtin("atan2")
def atan2(y: Value, x: Value) -> Value:
    """The angle from the x axis to each point (x, y), in radians."""
    return elementwise(np.arctan2, y, x)
