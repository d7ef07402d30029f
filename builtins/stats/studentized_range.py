"""The distribution of the studentized range, by Copenhaver and Holland's (1988) quadrature."""

from __future__ import annotations

import math
from functools import cache, lru_cache

import numpy as np

from minir.runtime import builtin
from minir.values import Array, Value, warn

from ..base.elementwise import from_libm
from ..base.scipy_parts import special
from .distribution import Positive
from .special_functions import LOG_SQRT_2PI, Numbers, one_by_one, stirling_error


@cache
def _legendre(count: int) -> tuple[Array, Array]:
    """Nodes and weights, correctly rounded: the lower half from the end inward, then the upper."""
    x = np.polynomial.legendre.leggauss(count)[0][: count // 2].astype(np.longdouble)
    slope = x
    for _ in range(2):
        before, height = 1, x
        for k in range(2, count + 1):
            before, height = height, ((2 * k - 1) * x * height - (k - 1) * before) / k
        slope = count * (before - x * height) / (1 - x * x)
        x = x - height / slope
    weights = 2 / ((1 - x * x) * slope * slope)
    return np.append(x, -x).astype(float), np.tile(weights, 2).astype(float)


def _range_below(widths: Array, ranges: float, means: float) -> Array:
    """The chance that the largest of several ranges of standard normals is under each width."""
    nodes, weights = _legendre(12)
    result = np.ones(len(widths))
    for pieces, chosen in ((2, (widths > 3) & (widths < 16)), (3, widths <= 3)):
        width = widths[chosen, None, None]
        half = (8 - width / 2) / pieces / 2
        z = width / 2 + half * (2 * np.arange(pieces)[:, None] + 1 + nodes)
        between = special.ndtr(z) - special.ndtr(z - width)
        counted = (z * z <= 60) & (between >= math.exp(-30 / (means - 1)))
        terms = half * weights * np.exp(-z * z / 2) * between ** (means - 1) * counted
        centre = 2 * special.ndtr(width[:, 0, 0] / 2) - 1
        total = np.where(centre >= math.exp(-50 / means), centre**means, 0)
        total = total + terms.sum(axis=(1, 2)) * 2 * means / math.sqrt(2 * math.pi)
        result[chosen] = np.where(total <= math.exp(-30 / ranges), 0, np.minimum(total**ranges, 1))
    return result


@lru_cache(maxsize=16)
def _mixing(df: float) -> tuple[Array, Array, Array]:
    """The density of the estimated standard deviation at the nodes that count, and their places.

    The steps keep R's order, since its rounding errors are what it prints for a tiny p-value.
    """
    unit = 1 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    half = df / 2
    log_gamma = (
        math.log(math.gamma(half))
        if half <= 10
        else (
            LOG_SQRT_2PI + (half - 0.5) * math.log(half) - half + stirling_error(np.float64(half))
        )
    )
    constant = half * math.log(df) - df * math.log(2) - log_gamma + math.log(unit)
    u = unit * (2 * np.arange(50)[:, None] + 1 + _legendre(16)[0]).ravel()
    exponent = constant + (half - 1) * from_libm(np.log)(u) - u * df / 4
    counted = np.flatnonzero(exponent >= -30)
    return np.sqrt(u[counted] / 2), from_libm(np.exp)(exponent[counted]), counted


def _below(q: float, ranges: float, means: float, df: float) -> float:
    if df > 25000:
        return _range_below(np.array([q]), ranges, means)[0]
    scales, heights, places = _mixing(df)
    terms = _range_below(q * scales, ranges, means) * _legendre(16)[1][places % 16] * heights
    return min(np.bincount(places // 16, terms).cumsum()[-1], 1.0)


def _first_guess(p: float, means: float, df: float) -> float:
    """Algorithm AS 190.2, on Odeh and Evans' normal quantile."""
    y = math.sqrt(-2 * math.log(0.5 - 0.5 * p))
    top = (((y * -0.453642210148e-04 - 0.204231210125) * y - 0.342242088547) * y - 1) * y
    bottom = (
        ((y * 0.38560700634e-02 + 0.103537752850) * y + 0.531103462366) * y + 0.588581570495
    ) * y
    t = y + (top + 0.322232421088) / (bottom + 0.993484626060e-01)
    if df < 120:
        t += (t + t**3) / df / 4
    slope = 0.8832 - 0.2368 * t + ((1.208 * t - 1.214) / df if df < 120 else 0)
    return t * (slope * math.log(means - 1) + 1.4142)


def _secant_quantile(p: float, ranges: float, means: float, df: float) -> float:
    """Stops at a step of 1e-4 as R does, which shows in the last printed digits."""

    def excess(q: float) -> float:
        return (_below(q, ranges, means, df) if q > 0 else np.float64(0)) - p

    old = _first_guess(p, means, df)
    old_excess = excess(old)
    new = max(0.0, old - 1) if old_excess > 0 else old + 1
    new_excess = excess(new)
    for _ in range(49):
        step = new_excess * (new - old) / (new_excess - old_excess)
        old, old_excess, new = new, new_excess, max(new - step, 0.0)
        new_excess = excess(new)
        if abs(new - old) < 1e-4:
            return new
    warn("convergence failed in 'qtukey'")
    return new


class StudentizedRange(Positive):
    """Its parameters are the number of ranges, of means, and the degrees of freedom."""

    may_warn = True

    def valid(self, *parameters: Numbers) -> Numbers:
        ranges, means, df = parameters
        return (df >= 2) & (ranges >= 1) & (means >= 2)

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        below = one_by_one(_below)(*args)
        return below if lower else 1 - below

    def inverse(self, lower: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        return one_by_one(_secant_quantile)(p if lower else 1 - p, *parameters)


STUDENTIZED_RANGE = StudentizedRange()


@builtin("ptukey")
def ptukey(
    q: Value,
    nmeans: Value,
    df: Value,
    nranges: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the studentized range."""
    return STUDENTIZED_RANGE.p(lower_tail, log_p, q, nranges, nmeans, df)


@builtin("qtukey")
def qtukey(
    p: Value,
    nmeans: Value,
    df: Value,
    nranges: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the studentized range."""
    return STUDENTIZED_RANGE.q(lower_tail, log_p, p, nranges, nmeans, df)
