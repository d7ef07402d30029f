"""R's operators, without dispatch."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import (
    INT_MAX,
    NA_INTEGER,
    Array,
    Complex,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    box,
    coerce,
    keep_attrs,
    unbox,
    warn,
)
from minir.values.storage import any_missing, largest, smallest

from .comparison import COMPARISONS, logical_and, logical_not, logical_or
from .operands import BARE_SHAPES, aligned, result_attrs

Kernel = Callable[[Any, Any], Any]
Operator = Callable[[Value, Value], Value]

_NUMBERS = (Double, Integer, Logical, Complex)
_WHOLE = (Integer, Logical)
_EXACT_QUOTIENT = 2.0**63


def _power(base: Any, exponent: Any) -> Array:
    if type(exponent) is float and exponent == 2:
        return base * base
    # Unlike `power`, this always calls the C library, whose last digit is R's.
    result = np.float_power(base, exponent)
    if type(exponent) is not float or not exponent.is_integer():
        # C gives a limit for these, and R gives none.
        undefined = (base < 0) & (np.isinf(exponent) | (exponent > np.floor(exponent)))
        result[undefined] = np.nan
    return result


def _scalar_power(base: float, exponent: float) -> float:
    if exponent == 2:
        return base * base
    if base < 0 and not exponent.is_integer():
        raise ValueError
    return math.pow(base, exponent)


def _complex_power(base: Array, exponent: Array) -> Array:
    return np.where(exponent == 0, 1, np.power(base, exponent))


def _remainder(x: Any, y: Any) -> Array:
    quotient = np.abs(x / y)
    if len(quotient) and not largest(quotient) <= _EXACT_QUOTIENT:
        for _ in range(np.count_nonzero(np.isfinite(quotient) & (quotient > _EXACT_QUOTIENT))):
            warn("probable complete loss of accuracy in modulus")
    return x % y


def _scalar_remainder(x: float, y: float) -> float:
    if abs(x / y) > _EXACT_QUOTIENT:
        raise OverflowError
    return x % y


def _floor_divide(x: Any, y: Any) -> Array:
    quotient = x / y
    return np.where(np.isfinite(quotient), np.floor_divide(x, y), quotient)


def _scalar_floor_divide(x: float, y: float) -> float:
    return x // y if math.isfinite(x) else x / y


def _no_complex(x: Array, y: Array) -> Array:
    raise RError("unimplemented complex operation")


def _whole_result(kernel: Kernel, x: Value, y: Value) -> Array:
    left, right = aligned(x.data, y.data)
    result = kernel(left.astype(np.int64), right)
    if not len(result):
        return result
    divides = kernel in (operator.mod, operator.floordiv)
    if divides and not right.all():
        result[np.broadcast_to(right == 0, result.shape)] = NA_INTEGER
    if any_missing(x) or any_missing(y):
        result[(left == NA_INTEGER) | (right == NA_INTEGER)] = NA_INTEGER
        known = (left != NA_INTEGER) & (right != NA_INTEGER)
    elif smallest(result) >= -INT_MAX and largest(result) <= INT_MAX:
        return result
    else:
        known = True
    overflow = (np.abs(result) > INT_MAX) & known
    if not divides and overflow.any():
        warn("NAs produced by integer overflow")
        result[overflow] = NA_INTEGER
    return result


def _operand(value: Value) -> Value:
    vector = Integer(()) if value is None else box(value)
    if type(vector) not in _NUMBERS:
        raise RError("non-numeric argument to binary operator")
    return vector


def _doubles(vector: Value) -> Array:
    if type(vector) is Double:
        return vector.data
    return coerce(vector, Double).data if any_missing(vector) else vector.data.astype(np.float64)


def _arithmetic(
    on_floats: Kernel, on_doubles: Kernel, on_integers: Kernel | None, on_complex: Kernel
) -> Operator:
    """An operator from its kernels; without `on_integers`, integers give doubles."""

    def general(x: Value, y: Value) -> Value:
        x, y = _operand(x), _operand(y)
        attrs = result_attrs(x, y, True) if x.attrs or y.attrs else None
        if type(x) is Complex or type(y) is Complex:
            operands = aligned(coerce(x, Complex).data, coerce(y, Complex).data)
            return Complex(on_complex(*operands), attrs)
        if on_integers and type(x) in _WHOLE and type(y) in _WHOLE:
            return unbox(Integer(_whole_result(on_integers, x, y), attrs))
        left, right = aligned(_doubles(x), _doubles(y))
        return unbox(Double(on_doubles(left, right.item() if len(right) == 1 else right), attrs))

    def operate(x: Value, y: Value) -> Value:
        left, right = type(x), type(y)
        if left is Double:
            if right is float or right is int:
                if not x.attrs or tuple(x.attrs) in BARE_SHAPES:
                    return Double(on_doubles(x.data, float(y)), x.attrs)
            elif right is Double and len(x.data) == len(y.data):
                if not (x.attrs or y.attrs):
                    return Double(on_doubles(x.data, y.data))
                if x.attrs is y.attrs and tuple(x.attrs or ()) in BARE_SHAPES:
                    return Double(on_doubles(x.data, y.data), x.attrs)
                if len(x.data) > 1:
                    attrs = result_attrs(x, y, True)
                    return Double(on_doubles(x.data, y.data), attrs)
        elif left is float or left is int or left is bool:
            if right is float or right is int or right is bool:
                try:
                    if left is float or right is float or on_integers is None:
                        return on_floats(float(x), float(y))
                    if -INT_MAX <= (whole := on_integers(x, y)) <= INT_MAX:
                        return whole
                except (ArithmeticError, ValueError):
                    pass
            elif right is Double and (not y.attrs or tuple(y.attrs) in BARE_SHAPES):
                return Double(on_doubles(float(x), y.data), y.attrs)
        elif left is Integer and not x.attrs and len(x.data) and smallest(x.data) > NA_INTEGER:
            if right is float:
                return Double(on_doubles(x.data.astype(np.float64), y))
            if right is int and y and on_integers:
                wide = on_integers(x.data.astype(np.int64), y)
                if smallest(wide) >= -INT_MAX and largest(wide) <= INT_MAX:
                    return Integer(wide)
        return general(x, y)

    return operate


def _unary_operand(x: Value) -> Value:
    vector = box(x)
    if type(vector) not in _NUMBERS:
        raise RError("invalid argument to unary operator")
    return Integer(vector.data, keep_attrs(vector)) if type(vector) is Logical else vector


def negate(x: Value) -> Value:
    if type(x) is float or type(x) is int:
        return -x
    vector = _unary_operand(x)
    # The integer NA is its own negative.
    return unbox(type(vector)(-vector.data, vector.attrs))


def unary_plus(x: Value) -> Value:
    return unbox(_unary_operand(x))


add = _arithmetic(operator.add, operator.add, operator.add, operator.add)
subtract = _arithmetic(operator.sub, operator.sub, operator.sub, operator.sub)
multiply = _arithmetic(operator.mul, operator.mul, operator.mul, operator.mul)
divide = _arithmetic(operator.truediv, operator.truediv, None, operator.truediv)
power = _arithmetic(_scalar_power, _power, None, _complex_power)
modulo = _arithmetic(_scalar_remainder, _remainder, operator.mod, _no_complex)
floor_divide = _arithmetic(_scalar_floor_divide, _floor_divide, operator.floordiv, _no_complex)

BINARY: dict[str, Operator] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
    "%%": modulo,
    "%/%": floor_divide,
    **COMPARISONS,
    "&": logical_and,
    "|": logical_or,
}
UNARY: dict[str, Callable[[Value], Value]] = {"-": negate, "+": unary_plus, "!": logical_not}
