"""The non-central t distribution: by R's series and approximation, and accurately past them."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from minir.values import EPSILON, Array

from ..base.scipy_parts import special
from .continuous_families import GAMMA, STUDENT
from .noncentral_families import Noncentral
from .normal_tail import normal_tails
from .special_functions import Numbers, by_rows, one_by_one, patch, pick
from .symmetric_families import NORMAL

_ERROR = 1e-12
_ROUGH = 1e-10
"""Below this, the series leaves at most two digits of a probability right."""


def _series(x: float, y: float, b: float, ncp: float, odd: float, beta: float) -> float:
    """Lenth's (AS 243), cut as in R once the terms left are sure to be under 1e-12."""
    a, mean, rest = 0.5, ncp * ncp / 2, math.pow(y, b)
    p = 0.5 * math.exp(-mean)
    q, left = math.sqrt(2 / math.pi) * p * ncp, -0.5 * math.expm1(-mean)
    even = b * x if b * x < EPSILON else 1 - rest
    odd_step, even_step = 2 * rest * math.sqrt(x) / beta, b * x * rest
    total = p * odd + q * even
    for count in range(1, 1001):
        a += 1
        odd, even = odd - odd_step, even - even_step
        odd_step *= x * (a + b - 1) / a
        even_step *= x * (a + b - 0.5) / (a + 0.5)
        p, q = p * mean / count, q * mean / (count + 0.5)
        left -= p
        total += p * odd + q * even
        if not 2 * left * (odd - odd_step) >= _ERROR:
            break
    return total


def _by_series(lower: bool, t: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
    square, ncp = pick(abs(t) < 1e150, t * t, 1e300), pick(t < 0, -ncp, ncp)
    x, y, b = square / (square + df), df / (square + df), df / 2
    odd = patch(special.betainc(0.5, b, x), y < 1e-6, special.betaincc, b, 0.5, y)
    below = normal_tails(-ncp) + by_rows(_series, 25, x, y, b, ncp, odd, special.beta(0.5, b))
    below = pick(below > 1, 1.0, below)
    return pick(t >= 0 if lower else t < 0, below, 1 - below)


def _is_approximated(df: Numbers, ncp: Numbers) -> Numbers:
    """Where the series would underflow, R has a normal approximation."""
    return (df > 4e5) | (ncp * ncp > 2 * math.log(2) * 1021)


def _approximation(lower: bool, log: bool, t: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
    shrink = 1 / (4 * df)
    spread = np.hypot(1, t * np.sqrt(2 * shrink))
    return NORMAL.cumulative(t * (1 - shrink), ncp, spread, lower=lower, log=log)


def _log_average(given: Callable[[Array, Array], Array], *args: Numbers) -> Numbers:
    """The mean of `exp(given(t s - ncp, log s))` over the estimated standard deviation s."""

    def at(t: float, df: float, ncp: float) -> float:
        low, high = -math.log1p(abs(t)) - 10 - 45 / df, 8 - math.log(min(df, 1))
        logs = heights = np.zeros(2)
        for size in (200, 200, 200, 2000):
            logs = np.linspace(low, high, size)
            heights = df * logs - df / 2 * np.expm1(2 * logs) + given(t * np.exp(logs) - ncp, logs)
            counted = np.flatnonzero(~(heights < heights.max() - 40))
            low, high = logs[max(counted[0] - 1, 0)], logs[min(counted[-1] + 1, size - 1)]
        scale = GAMMA.density(True, np.float64(1), df / 2, 2 / df) + math.log(2)
        return scale + np.logaddexp.reduce(heights) + math.log((logs[-1] - logs[0]) / 1999)

    return one_by_one(at)(*args)


def _log_accurate_tail(lower: bool, *args: Numbers) -> Numbers:
    return _log_average(lambda z, logs: special.log_ndtr(z if lower else -z), *args)


def _rough_tail(lower: bool, t: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
    is_approximated = _is_approximated(df, ncp)
    tail = patch(math.nan, ~is_approximated, partial(_by_series, lower), t, df, ncp)
    return patch(tail, is_approximated, partial(_approximation, lower, False), t, df, ncp)


class NoncentralStudent(Noncentral):
    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[0] > 0

    def density(self, log: bool, x: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        further = _rough_tail(True, x * np.sqrt((df + 2) / df), df + 2, ncp)
        step = abs(further - _rough_tail(True, x, df, ncp))
        is_central, is_normal = (abs(x) <= np.sqrt(df * EPSILON)) | (ncp == 0), df > 1e8
        logarithm = patch(
            np.log(df / abs(x) * step),
            (step < _ROUGH) & ~is_central & ~is_normal & (abs(x) + abs(ncp) < math.inf),
            partial(_log_average, lambda z, logs: NORMAL.density(True, z, 0.0, 1.0) + logs),
            *(x, df, ncp),
        )
        logarithm = patch(
            logarithm,
            is_central,
            lambda x, df, ncp: STUDENT.density(True, x, df) - ncp * ncp / 2,
            *(x, df, ncp),
        )
        logarithm = patch(logarithm, is_normal, partial(NORMAL.density, True), x, ncp, 1.0)
        return logarithm if log else np.exp(logarithm)

    def rough_tail(self, lower: bool, t: float, df: float, ncp: float) -> Numbers:
        """Quicker, for a caller to whom an error of 1e-12 is nothing."""
        return _rough_tail(lower, *map(np.float64, (t, df, ncp)))

    def tail(self, lower: bool, t: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        tail = _rough_tail(lower, t, df, ncp)
        is_rough = (tail < _ROUGH) & ~_is_approximated(df, ncp) & (ncp != 0)
        tail = patch(tail, is_rough, lambda *at: np.exp(_log_accurate_tail(lower, *at)), t, df, ncp)
        return patch(tail, ncp == 0, partial(STUDENT.tail, lower), t, df)

    def log_far_tail(self, lower: bool, t: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        is_approximated = _is_approximated(df, ncp) & (ncp != 0)
        tail = patch(math.nan, ~is_approximated, partial(_log_accurate_tail, lower), t, df, ncp)
        return patch(tail, is_approximated, partial(_approximation, lower, True), t, df, ncp)

    def guess(self, below: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        return special.nctdtrit(df, ncp, below)

    def inverse(self, lower: bool, p: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        t = patch(math.nan, ncp != 0, partial(super().inverse, lower), p, df, ncp)
        return patch(t, ncp == 0, partial(STUDENT.inverse, lower), p, df)


NONCENTRAL_STUDENT = NoncentralStudent()
