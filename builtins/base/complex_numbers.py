"""Complex numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import builtin
from minir.values import (
    MISSING,
    Complex,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_doubles,
    box,
    is_factor,
    recycle,
)
from minir.values.storage import checked_length


def _part(purpose: str, kernel: Callable[[Any], Any]) -> Callable[[Value], Value]:
    def part(z: Value) -> Value:
        vector = box(z)
        if type(vector) not in (Complex, Double, Integer, Logical) or is_factor(vector):
            raise RError("non-numeric argument to function")
        result = kernel(vector.data if type(vector) is Complex else as_doubles(vector))
        return (Complex if result.dtype.kind == "c" else Double)(result.copy(), vector.attrs)

    part.__doc__ = f"The {purpose} of each complex number."
    return part


builtin("Re", dispatch="Complex", primitive=True)(_part("real part", np.real))
builtin("Im", dispatch="Complex", primitive=True)(_part("imaginary part", np.imag))
builtin("Mod", dispatch="Complex", primitive=True)(_part("distance from zero", np.abs))
builtin("Arg", dispatch="Complex", primitive=True)(_part("angle", np.angle))
builtin("Conj", dispatch="Complex", primitive=True)(_part("conjugate", np.conj))


@builtin("complex")
def complex_(
    length_out: int = 0,
    real: Value = None,
    imaginary: Value = None,
    modulus: Value = MISSING,
    argument: Value = MISSING,
) -> Complex:
    """Complex numbers, from their real and imaginary parts or from modulus and angle."""
    if length_out < 0:
        raise RError("invalid length")
    is_polar = modulus is not MISSING or argument is not MISSING
    if is_polar:
        real, imaginary = (
            1 if modulus is MISSING else modulus,
            0 if argument is MISSING else argument,
        )
    parts = as_doubles(real), as_doubles(imaginary)
    length = checked_length(max(length_out, *map(len, parts)), 16)
    first, second = (recycle(part, length) if len(part) else np.zeros(length) for part in parts)
    if is_polar:
        return Complex(first * np.exp(1j * second))
    numbers = first.astype(np.complex128)
    numbers.imag = second
    return Complex(numbers)
