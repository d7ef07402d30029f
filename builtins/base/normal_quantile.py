"""The standard normal quantile by Wichura's algorithm AS 241, on which `rnorm`'s bits depend."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.values import Array

# Numerator and denominator of each rational approximation, highest power first.
# fmt: off
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_NEAR = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)
_FAR = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on
_WORTH_NUMPY = 20


def polynomial(coefficients: tuple[float, ...], x: Any) -> Any:
    """Horner's rule on a number or an array; the highest power comes first."""
    total = coefficients[0] * x
    for coefficient in coefficients[1:-1]:
        total += coefficient
        total *= x
    return total + coefficients[-1]


def _central(offset: Any) -> Any:
    r = 0.180625 - offset * offset
    return offset * polynomial(_CENTRE[0], r) / polynomial(_CENTRE[1], r)


def _ratio(parts: tuple[tuple[float, ...], ...], r: Any) -> Any:
    return polynomial(parts[0], r) / polynomial(parts[1], r)


def normal_quantile(p: float) -> float:
    """For one probability strictly between 0 and 1."""
    offset = p - 0.5
    if abs(offset) <= 0.425:
        return _central(offset)
    r = math.sqrt(-math.log(min(p, 1 - p)))
    size = _ratio(_NEAR, r - 1.6) if r <= 5 else _ratio(_FAR, r - 5)
    return size if offset > 0 else -size


def normal_quantiles(p: Array) -> Array:
    """For a flat array of probabilities strictly between 0 and 1."""
    offset = p - 0.5
    result = _central(offset)
    outer = (np.abs(offset) > 0.425).nonzero()[0]
    if len(outer) < _WORTH_NUMPY:
        result[outer] = list(map(normal_quantile, p[outer].tolist()))
    else:
        tail = p[outer]
        # numpy's own logarithm differs from the C library's in the last bit.
        logs = np.fromiter(map(math.log, np.minimum(tail, 1 - tail).tolist()), float, len(tail))
        r = np.sqrt(-logs)
        size = _ratio(_NEAR, r - 1.6)
        if r.max() > 5:
            size = np.where(r > 5, _ratio(_FAR, r - 5), size)
        result[outer] = np.copysign(size, offset[outer])
    return result
