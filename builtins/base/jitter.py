"""Adding a little noise, so that tied points show apart."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import RError, Value, as_doubles, is_numeric, length_of


@builtin("jitter")
def jitter(x: Value, factor: Value = 1.0, amount: float | None = None) -> Value:
    """Move each value by a small random amount: by default, a fifth of the smallest gap."""
    if not length_of(x):
        return x
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    values = as_doubles(x)[np.isfinite(as_doubles(x))]
    if not len(values):
        return x
    scale = np.ptp(values) or abs(values[0]) or 1.0
    if amount is None:
        distinct = np.unique(as_doubles(call("round", values, 3 - math.floor(math.log10(scale)))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or scale) / 10
        reach = call("*", call("/", factor, 5.0), abs(gap))
    else:
        reach = amount or call("*", factor, scale / 50)
    return call("+", x, call("runif", length_of(x), call("-", reach), reach))
