"""Weighted means."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    inherits,
    is_character,
    is_factor,
    is_numeric,
    keep_attrs,
    length_of,
)

from ..base.shapes import frame_as_matrix
from ..base.summaries import long_sum


@builtin("weighted.mean", dispatch="generic")
def weighted_mean(x: Value, w: Value = MISSING, dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The mean of values that count unequally.

    x: the values.
    w: one weight for each value.
    na.rm: whether to leave out missing values.

    Example:
        weighted.mean(c(70, 90), c(1, 3))
    """
    if w is MISSING:  # `sum` refuses text and factors.
        x = Double(()) if x is None else x
        return call("sum" if is_character(x) or is_factor(x) else "mean", x, na_rm=na_rm)
    if length_of(w) != length_of(x):
        raise RError("'x' and 'w' must have the same length")
    if is_character(x) or is_character(w):
        raise RError("non-numeric argument to binary operator")
    values = as_doubles(call("*", x, 1.0) if is_factor(x) else frame_as_matrix(x))
    weights = as_doubles(w if is_numeric(w) else call("*", frame_as_matrix(w), 1.0))
    if len(weights) != len(values):
        raise RError("'x' and 'w' must have the same length")
    if na_rm:
        known = ~np.isnan(values)
        values, weights = values[known], weights[known]
    mean = np.float64(long_sum((values * weights)[weights != 0])) / float(long_sum(weights))
    if inherits(x, "Date", "POSIXct", "difftime"):
        return Double([mean], keep_attrs(x, ("class", "tzone", "units")))
    return float(mean)
