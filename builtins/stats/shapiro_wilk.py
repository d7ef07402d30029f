"""The Shapiro-Wilk test of normality, by Royston's (1995) approximations."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.runtime import Context, builtin
from minir.values import Array, RError, Value, is_numeric

from ..base.normal_quantile import normal_quantiles, polynomial
from .formula_samples import known
from .htest import data_name, htest
from .probabilities import pnorm

_OUTERMOST = (
    (-2.706056, 4.434685, -2.07119, -0.147981, 0.221157, 0.0),
    (-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0.0),
)


@lru_cache(maxsize=8)
def _weights(n: int) -> Array:
    scores = -normal_quantiles((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    total, ends = 2 * scores @ scores, 2 if n > 5 else 1
    outer = scores[:ends] / math.sqrt(total) + [polynomial(c, n**-0.5) for c in _OUTERMOST[:ends]]
    inner = scores[ends:] / np.sqrt(
        (total - 2 * scores[:ends] @ scores[:ends]) / (1 - 2 * outer @ outer)
    )
    half = np.concatenate([outer, inner])
    return np.concatenate([-half, np.zeros(n % 2), half[::-1]])


def _p_value(shortfall: float, n: int) -> float:
    """Of `W = 1 - shortfall`."""
    if n == 3:
        return max(1.90985931710274 * (math.asin(math.sqrt(1 - shortfall)) - 1.04719755119660), 0.0)
    y = np.log(shortfall)
    if n > 11:
        mean = polynomial((0.0038915, -0.083751, -0.31082, -1.5861), math.log(n))
        log_sd = polynomial((0.0030302, -0.082676, -0.4803), math.log(n))
    elif y >= (bound := 0.459 * n - 2.273):
        return 1e-99
    else:
        y, mean = -np.log(bound - y), polynomial((-6.714e-4, 0.025054, -0.39978, 0.544), n)
        log_sd = polynomial((-0.0020322, 0.062767, -0.77857, 1.3822), n)
    return pnorm((y - mean) / math.exp(log_sd), False)


@builtin("shapiro.test")
def shapiro_test(ctx: Context, x: Value) -> Value:
    """Test whether a sample could come from a normal distribution.

    x: from 3 to 5000 values.

    Example:
        shapiro.test(mtcars$mpg)
    """
    if not is_numeric(x):
        raise RError("is.numeric(x) is not TRUE")
    ordered = np.sort(known(x))
    if not 3 <= len(ordered) <= 5000:
        raise RError("sample size must be between 3 and 5000")
    if ordered[0] == ordered[-1]:
        raise RError("all 'x' values are identical")
    weights, scaled = _weights(len(ordered)), (ordered - ordered.mean()) / np.ptp(ordered)
    both, cross = np.sqrt((weights @ weights) * (scaled @ scaled)), weights @ scaled
    shortfall = max((both - cross) * (both + cross) / (both * both), 0.0)
    return htest(
        statistic={"W": 1 - shortfall},
        p_value=_p_value(shortfall, len(ordered)),
        method="Shapiro-Wilk normality test",
        data_name=data_name(ctx, "x"),
    )
