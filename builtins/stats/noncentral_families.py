"""The non-central chi-squared, beta and F distributions, as Poisson mixtures of central ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from minir.values import EPSILON

from ..base.scipy_parts import special
from .continuous_families import BETA, FISHER, GAMMA
from .distribution import Distribution, Ends, Positive
from .special_functions import Numbers, by_rows, one_by_one, patch, pick, poisson_term

_HIGH_PEAK = 1e8
_BETA_ERROR = 1e-9


# The density's terms for the counts k and k + 1 are as (k + 1) (shape + k) to u + v k.
def _peak(shape: Numbers, u: Numbers, v: Numbers) -> Numbers:
    """The count with the largest term."""
    half = (shape + 1 - v) / 2
    root = np.sqrt(np.maximum(half * half + u - shape, 0.0)) - half
    return np.minimum(np.maximum(np.ceil(root), (shape == 0) & (u > 0)), 1e15)


def _multiple_of_peak(peak: float, shape: float, u: float, v: float) -> float:
    if not peak < _HIGH_PEAK:  # The terms follow a normal curve.
        return math.sqrt(2 * math.pi / (1 / (peak + 1) + 1 / (shape + peak) - v / (u + v * peak)))
    total, term, k = 1.0, 1.0, peak
    while term > EPSILON * total:
        term *= (u + v * k) / ((k + 1) * (shape + k)) if u else 0.0
        total, k = total + term, k + 1
    term, k = 1.0, peak - 1
    while k >= 0 and term > EPSILON * total:
        term *= (k + 1) * (shape + k) / (u + v * k)
        total, k = total + term, k - 1
    return total


def _mixed_density(
    log: bool, log_density: Callable[[Numbers], Numbers], mean: Numbers, *ratio: Numbers
) -> Numbers:
    """`log_density` takes the central distribution's first shape."""
    peak = _peak(*ratio)
    logarithm = poisson_term(peak, mean, True) + log_density(ratio[0] + peak)
    logarithm = logarithm + np.log(by_rows(_multiple_of_peak, 30, peak, *ratio))
    return logarithm if log else np.exp(logarithm)


def _log_small_tail(log_tail: Callable[[Numbers], Numbers], mean: float, *ratio: float) -> float:
    """The terms of a small tail are largest where those of the density are."""
    peak = _peak(*ratio)
    spread = math.sqrt(peak)
    reach, stride = (12 * spread + 40) // 1, spread // 8 + 1 if peak > 1000 else 1
    counts = np.arange(max(peak - reach, 0), peak + reach if mean else 1, stride)
    terms = poisson_term(counts, mean, True) + log_tail(ratio[0] + counts)
    return np.logaddexp.reduce(terms) + math.log(stride)


class Noncentral(Distribution):
    """A family whose quantiles scipy knows, though from slightly other probabilities."""

    def guess(self, below: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        raise NotImplementedError

    def inverse(self, lower: bool, p: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        x = self.guess(p if lower else 1 - p, *parameters)
        x = pick(x == x, x, 0.0)
        excess = self.cumulative(x, *parameters, lower=lower) - p
        rise = self.cumulative(x * (1 + 1e-6), *parameters, lower=lower) - p - excess
        step = excess / rise * 1e-6
        x = x - x * step
        # After a short step, its error is that of the slope times the step.
        is_settled = (abs(step) < 1e-7) & (abs(rise) > 1e-12 * p)
        return patch(x, ~is_settled, partial(self.search, lower, False), p, *parameters)


class NoncentralChiSquared(Noncentral, Positive):
    def valid(self, *parameters: Numbers) -> Numbers:
        df, ncp = parameters
        return (df >= 0) & (ncp >= 0) & (df + ncp < math.inf)

    def _past(self, x: Numbers, low: Numbers) -> Numbers:
        # With no degrees of freedom there is mass at 0.
        return x >= low

    def density(self, log: bool, x: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        u = pick((x > 0) & (x < math.inf), ncp * x / 4, 0.0)
        return _mixed_density(
            log, lambda a: GAMMA.mass(x, a, 2.0, log=True), ncp / 2, df / 2, u, 0.0
        )

    def tail(self, lower: bool, x: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        below = special.chndtr(x, np.maximum(df, 1e-100), ncp)
        tail = below if lower else 1 - below
        is_rough = ~(tail > 1e-4) | (x == 0)
        return patch(tail, is_rough, lambda *at: np.exp(self.log_far_tail(lower, *at)), x, df, ncp)

    def log_far_tail(self, lower: bool, *args: Numbers) -> Numbers:
        def at(x: float, df: float, ncp: float) -> float:
            def central(shapes: Numbers) -> Numbers:
                tails = GAMMA.cumulative(x, shapes, 2.0, lower=lower, log=True)
                return np.where(shapes == 0, 0.0 if lower else -math.inf, tails)

            return _log_small_tail(central, ncp / 2, df / 2, ncp * x / 4, 0.0)

        return one_by_one(at)(*args)

    def guess(self, below: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        return special.chndtrix(below, df, ncp)


def _beta_series(
    x: float, a: float, b: float, mean: float, start: float, weight: float, tail: float, step: float
) -> float:
    """Like R, stops once the terms left are sure to be under 1e-9 (Lenth 1987, Frick 1990)."""
    left, total = 1 - weight, weight * tail
    for count in range(int(start) + 1, int(start) + 10001):
        tail -= step
        step *= x * (a + b + count - 1) / (a + count)
        weight *= mean / count
        left -= weight
        total += tail * weight
        if not (tail - step) * left > _BETA_ERROR:
            break
    return min(total, 1.0)


def _beta_tail(
    lower: bool, x: Numbers, y: Numbers, a: Numbers, b: Numbers, mean: Numbers
) -> Numbers:
    """`y` is `1 - x`, and may be the more accurate."""
    start = np.floor(np.maximum(mean - 7 * np.sqrt(mean), 0.0))
    weight = np.exp(special.xlogy(start, mean) - special.gammaln(start + 1) - mean)
    shape = a + start
    step = np.exp(shape * np.log(x) + b * np.log(y) - special.betaln(shape, b)) / shape
    tail = patch(special.betainc(shape, b, x), y < 1e-6, special.betaincc, b, shape, y)
    below = by_rows(_beta_series, 15, x, a, b, mean, start, weight, tail, step)
    if lower:
        return below
    # Here the series, and so R, has no digit right.
    is_lost = 1 - below < 2 * _BETA_ERROR
    return patch(
        1 - below, is_lost, lambda *at: np.exp(_log_beta_tail(False, *at)), x, y, a, b, mean
    )


def _log_beta_tail(lower: bool, *args: Numbers) -> Numbers:
    def at(x: float, y: float, a: float, b: float, mean: float) -> float:
        def central(shapes: Numbers) -> Numbers:
            return BETA.cumulative(*((x, shapes, b) if lower else (y, b, shapes)), log=True)

        return _log_small_tail(central, mean, a, mean * x * (a + b), mean * x)

    return one_by_one(at)(*args)


class NoncentralBeta(Noncentral):
    def valid(self, *parameters: Numbers) -> Numbers:
        a, b, ncp = parameters
        return (a > 0) & (b > 0) & (ncp >= 0) & (a + b + ncp < math.inf)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, 1.0

    def density(self, log: bool, x: Numbers, a: Numbers, b: Numbers, ncp: Numbers) -> Numbers:
        v = pick((x > 0) & (x <= 1), ncp / 2 * x, 0.0)
        return _mixed_density(
            log, lambda a: BETA.mass(x, a, b, log=True), ncp / 2, a, v * (a + b), v
        )

    def tail(self, lower: bool, x: Numbers, a: Numbers, b: Numbers, ncp: Numbers) -> Numbers:
        return _beta_tail(lower, x, 1 - x, a, b, ncp / 2)

    def log_far_tail(
        self, lower: bool, x: Numbers, a: Numbers, b: Numbers, ncp: Numbers
    ) -> Numbers:
        return _log_beta_tail(lower, x, 1 - x, a, b, ncp / 2)

    def guess(self, below: Numbers, a: Numbers, b: Numbers, ncp: Numbers) -> Numbers:
        return 1 / (1 + b / a / special.ncfdtri(2 * a, 2 * b, ncp, below))


class NoncentralFisher(Noncentral, Positive):
    """With very many degrees of freedom below, R takes it for a scaled chi-squared."""

    def valid(self, *parameters: Numbers) -> Numbers:
        m, n, ncp = parameters
        return (m > 0) & (n > 0) & (ncp >= 0) & (ncp < math.inf)

    def density(self, log: bool, x: Numbers, m: Numbers, n: Numbers, ncp: Numbers) -> Numbers:
        def limit(x: Numbers, m: Numbers, ncp: Numbers) -> Numbers:
            return NONCENTRAL_CHI_SQUARED.density(True, x * m, m, ncp) + np.log(m)

        finite = np.minimum(n, 1e8)
        y = m / finite * x
        beta = NONCENTRAL_BETA.density(True, y / (1 + y), m / 2, finite / 2, ncp)
        logarithm = patch(beta + np.log(m / finite) - 2 * np.log1p(y), n > 1e8, limit, x, m, ncp)
        logarithm = patch(logarithm, m == math.inf, partial(FISHER.mass, log=True), x, m, n)
        return logarithm if log else np.exp(logarithm)

    def _tail(self, lower: bool, log: bool, x: Numbers, *parameters: Numbers) -> Numbers:
        def usual(x: Numbers, m: Numbers, n: Numbers, ncp: Numbers) -> Numbers:
            beta = _log_beta_tail if log else _beta_tail
            return beta(lower, 1 / (1 + n / m / x), 1 / (1 + m / n * x), m / 2, n / 2, ncp / 2)

        m, n, ncp = parameters
        limit = partial(NONCENTRAL_CHI_SQUARED.cumulative, lower=lower, log=log)
        tail = patch(math.nan, (m < math.inf) & (n <= 3e8), usual, x, *parameters)
        return patch(tail, (m < math.inf) & (n > 3e8), limit, x * m, m, ncp)

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        return self._tail(lower, False, *args)

    def log_far_tail(self, lower: bool, *args: Numbers) -> Numbers:
        return self._tail(lower, True, *args)

    def guess(self, below: Numbers, m: Numbers, n: Numbers, ncp: Numbers) -> Numbers:
        return patch(
            special.chndtrix(below, m, ncp) / m, n < 3e8, special.ncfdtri, m, n, ncp, below
        )


NONCENTRAL_CHI_SQUARED, NONCENTRAL_BETA = NoncentralChiSquared(), NoncentralBeta()
NONCENTRAL_FISHER = NoncentralFisher()
