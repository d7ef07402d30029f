"""The discrete Fourier transform, and convolution by it."""

from __future__ import annotations

import itertools
from typing import Literal

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NA_INTEGER,
    Array,
    Complex,
    Double,
    Integer,
    RError,
    Value,
    as_array,
    as_integers,
    attrs_of,
    is_matrix,
    type_of,
)


def _transform(z: Value, inverse: bool, axes: tuple[int] | None) -> Value:
    if type_of(z) not in ("logical", "integer", "double", "complex"):
        raise RError("non-numeric argument")
    data = as_array(z, Complex)
    if data.size:
        data = (
            np.fft.ifftn(data, None, axes, "forward") if inverse else np.fft.fftn(data, None, axes)
        )
    return Complex(data.ravel(order="F"), attrs_of(z) or None)


@builtin("fft")
def fft(z: Value, inverse: bool = False) -> Value:
    """The discrete Fourier transform of a vector or array; the inverse is not scaled."""
    return _transform(z, inverse, None)


@builtin("mvfft")
def mvfft(z: Value, inverse: bool = False) -> Value:
    """The discrete Fourier transform of each column of a matrix."""
    if not is_matrix(z):
        raise RError("vector-valued (multivariate) series required")
    return _transform(z, inverse, (0,))


@builtin("nextn")
def nextn(n: Integer, factors: Integer | None = None) -> Value:
    """The next whole numbers that are products of the factors, by default 2, 3 and 5."""
    divisors = [2, 3, 5] if factors is None else as_integers(factors).tolist()
    if not divisors or min(divisors) < 2:
        raise RError("invalid factors")

    def is_product(number: int) -> bool:
        for divisor in divisors:
            while number % divisor == 0:
                number //= divisor
        return number == 1

    sizes = [next(filter(is_product, itertools.count(max(k, 1)))) for k in n.data.tolist()]
    return Integer(np.where(n.missing(), NA_INTEGER, sizes))


@builtin("convolve")
def convolve(
    x: Value, y: Value, conj: bool = True, type: Literal["circular", "open", "filter"] = "circular"
) -> Value:
    """The convolution of two sequences; `convolve(x, rev(y), type = "o")` is the usual one."""
    a: Array = as_array(x, Complex)
    b: Array = as_array(y, Complex)
    n, lead = len(a), len(b) - 1
    if type != "circular":
        a, b = np.pad(a, (lead, 0)), np.pad(b, (0, n - 1))
    elif len(b) != n:
        raise RError("length mismatch in convolution")
    other = np.fft.fftn(b)
    result = np.fft.ifftn(np.fft.fftn(a) * (other.conj() if conj else other)).ravel(order="F")
    result = result[lead:n] if type == "filter" else result
    attrs = attrs_of(x) or None if type == "circular" else None
    is_complex = "complex" in (type_of(x), type_of(y))
    return Complex(result, attrs) if is_complex else Double(result.real.copy(), attrs)
