"""Rounding to decimal places and to significant digits."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import builtin, call, int_option
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Complex,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_float,
    is_numeric,
    length_of,
)

from .elementwise import elementwise

_RELIABLE_DIGITS = 15
_MAX_EXPONENT = 308
_SCALES: dict[float, float] = {digits: 10.0**digits for digits in range(16)}
_MODEST = 1e12
_NEAR_TIE = 0.499


def round_numbers(x: Array, digits: Any) -> Array:
    """Of the two decimals around each number, the nearer as a double; at a tie, the even one."""
    digits = np.floor(np.asarray(digits, np.float64) + 0.5)
    if not digits.any():
        return np.rint(x)
    size = np.abs(x)
    scale = np.float_power(10, np.clip(digits, -_MAX_EXPONENT, _MAX_EXPONENT))
    extra = np.float_power(10, np.maximum(digits - _MAX_EXPONENT, 0))
    scaled = size * scale * extra
    steps = np.floor(scaled)
    below, above = steps / scale / extra, np.ceil(scaled) / scale / extra
    to_below, to_above = size - below, above - size
    goes_down = (to_below < to_above) | ((to_below == to_above) & (np.fmod(steps, 2) == 0))
    rounded = np.where(digits == 0, np.rint(x), np.copysign(np.where(goes_down, below, above), x))
    is_beyond = digits + (np.frexp(size)[1] - 0.5) * math.log10(2) > _RELIABLE_DIGITS
    return np.where((is_beyond & (digits != 0)) | ~np.isfinite(x), x, rounded)


def signif_numbers(x: Array, digits: Any) -> Array:
    """Numbers rounded to so many significant digits."""
    digits = np.maximum(np.rint(digits), 1)
    places = digits - 1 - np.floor(np.log10(np.abs(x)))
    scale = np.float_power(10, np.minimum(np.abs(places), _MAX_EXPONENT))
    extra = np.float_power(10, np.maximum(places - _MAX_EXPONENT, 0))
    rounded = np.where(
        places > 0, np.rint(x * scale * extra) / scale / extra, np.rint(x / scale) * scale
    )
    return np.where(np.isfinite(rounded) & (digits <= 22), rounded, x)


def _round_parts(x: Complex, digits: Any) -> Complex:
    parts = round_numbers(np.real(x.data), digits).astype(np.complex128)
    parts.imag = round_numbers(np.imag(x.data), digits)
    return Complex(parts, x.attrs)


@builtin("round", dispatch="Math", primitive=True)
def round_(x: Value, digits: Value = 0.0, dots: Dots = NO_DOTS) -> Value:
    """Round to a number of decimal places; an exact half goes to the even digit.

    x: numbers.
    digits: the decimal places; -1 rounds to tens, -2 to hundreds.

    Example:
        round(c(3.14159, 2.71828), 2)
    """
    if type(digits) in (int, float) and digits in _SCALES:
        # Away from ties, and at modest sizes, plain scaling gives the same result.
        scale = _SCALES[digits]
        if type(x) is float and abs(scaled := x * scale) < _MODEST:
            if not digits or abs(round(scaled) - scaled) < _NEAR_TIE:
                return math.copysign(round(scaled) / scale, x)
        elif type(x) is Double and len(x.data):
            scaled = x.data * scale
            steps = np.rint(scaled)
            if digits:
                unsure = (np.abs(steps - scaled) > _NEAR_TIE) | (np.abs(scaled) > _MODEST)
                steps /= scale
                if np.count_nonzero(unsure):
                    steps[unsure] = round_numbers(x.data[unsure], digits)
            return Double(steps, x.attrs)
    if not length_of(digits) and length_of(x):
        raise RError("invalid second argument of length 0")
    if type(x) is Complex:
        return _round_parts(x, as_float(digits))
    return elementwise(round_numbers, x, digits)


@builtin("signif", dispatch="Math", primitive=True)
def signif(x: Value, digits: Value = 6.0) -> Value:
    """Round to a number of significant digits.

    x: numbers.
    digits: how many digits to keep.

    Example:
        signif(123456, 2)
    """
    if type(x) is Complex:
        size = np.maximum(np.abs(np.real(x.data)), np.abs(np.imag(x.data)))
        magnitude = np.floor(np.log10(np.where(size > 0, size, 1)))
        return _round_parts(x, max(as_float(digits), 1) - 1 - magnitude)
    return elementwise(signif_numbers, x, digits)


@builtin("zapsmall")
def zapsmall(x: Value, digits: Value = MISSING, mFUN: Value = MISSING, min_d: float = 0) -> Value:
    """Round so that numbers which are tiny beside the largest become zero."""
    if digits is MISSING:
        digits = int_option("digits")
    if not is_numeric(digits):
        raise RError("invalid 'digits'")
    sizes = as_doubles(call("abs", x))
    if np.isnan(sizes).all():
        return x
    top = np.nanmax(sizes) if mFUN is MISSING else as_float(call(mFUN, x, call("is.na", x)))
    places = max(as_float(digits) - math.log10(top), min_d) if top > 0 else digits
    return call("round", x, places)
