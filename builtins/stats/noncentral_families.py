"""The non-central distributions, as Poisson mixtures of central ones."""

from __future__ import annotations

import math

import numpy as np

from minir.values import EPSILON, Array

from ..base.scipy_parts import special
from .continuous_families import BETA, GAMMA, NORMAL, STUDENT, Ends
from .distribution import Distribution, Positive
from .special_functions import Numbers, one_by_one, pick, poisson_term


def _counts(mean: float, peak: float = 0.0) -> Array:
    """The Poisson counts that matter, when the mixed terms are largest near `peak`."""
    low, high = (min(mean, peak), max(mean, peak)) if peak else (mean, mean)
    start = max(0, math.floor(low - 10 * math.sqrt(low) - 30))
    return np.arange(start, min(high + 10 * math.sqrt(high) + 30, start + 2e6), dtype=float)


def _mixture(mean: float, counts: Array, terms: Array) -> float:
    weights = poisson_term(counts, mean, False)
    return float(np.sum(weights * terms, where=weights > 0))


class NoncentralChiSquared(Positive):
    def valid(self, *parameters: Numbers) -> Numbers:
        df, ncp = parameters
        return (df >= 0) & (ncp >= 0) & (df + ncp < math.inf)

    def _past(self, x: Numbers, low: Numbers) -> Numbers:
        # With no degrees of freedom there is mass at 0.
        return x >= low

    def _shapes(self, x: float, df: float, ncp: float) -> tuple[Array, Array]:
        counts = _counts(ncp / 2, min(math.sqrt(ncp * max(x, 0)) / 2, 2 * ncp + 2000) if ncp else 0)
        return counts, df / 2 + counts

    def density(self, log: bool, *args: Numbers) -> Numbers:
        def at(x: float, df: float, ncp: float) -> float:
            counts, shapes = self._shapes(x, df, ncp)
            return _mixture(ncp / 2, counts, GAMMA.mass(x, shapes, 2.0))

        density = one_by_one(at)(*args)
        return np.log(density) if log else density

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        def at(x: float, df: float, ncp: float) -> float:
            counts, shapes = self._shapes(x, df, ncp)
            tails = np.where(shapes == 0, float(lower), GAMMA.tail(lower, x, shapes, 2.0))
            return min(_mixture(ncp / 2, counts, tails), 1.0)

        return one_by_one(at)(*args)


def _beta_below(x: float, a: float, b: float, ncp: float) -> float:
    """Like R, stops once the terms left are sure to be under 1e-9 (Lenth 1987, Frick 1990)."""
    x, a, b, mean = float(x), float(a), float(b), float(ncp) / 2
    if not (0 < x < 1 and a + b + mean < math.inf):
        return x if x in (0, 1) else math.nan
    start = math.floor(max(mean - 7 * math.sqrt(mean), 0))
    weight = math.exp(start * math.log(mean) - math.lgamma(start + 1) - mean if start else -mean)
    shape, left = a + start, 1 - weight
    tail = float(special.betainc(shape, b, x))
    step = math.exp(shape * math.log(x) + b * math.log1p(-x) - special.betaln(shape, b)) / shape
    total = weight * tail
    for count in range(start + 1, start + 10001):
        tail -= step
        step *= x * (a + b + count - 1) / (a + count)
        weight *= mean / count
        left -= weight
        total += tail * weight
        if (tail - step) * left <= 1e-9:
            break
    return min(total, 1.0)


class NoncentralBeta(Distribution):
    def valid(self, *parameters: Numbers) -> Numbers:
        a, b, ncp = parameters
        return (a > 0) & (b > 0) & (ncp >= 0) & (a + b + ncp < math.inf)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, 1.0

    def density(self, log: bool, *args: Numbers) -> Numbers:
        def at(x: float, a: float, b: float, ncp: float) -> float:
            counts = _counts(ncp / 2, ncp / 2 * min(max(x, 0), 1))
            return _mixture(ncp / 2, counts, BETA.mass(x, a + counts, b))

        density = one_by_one(at)(*args)
        return np.log(density) if log else density

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        below = one_by_one(_beta_below)(*args)
        return below if lower else 1 - below


class NoncentralFisher(Positive):
    def valid(self, *parameters: Numbers) -> Numbers:
        m, n, ncp = parameters
        return (m > 0) & (n > 0) & (ncp >= 0) & (m + ncp < math.inf)

    def density(self, log: bool, *args: Numbers) -> Numbers:
        def at(x: float, m: float, n: float, ncp: float) -> float:
            if n > 1e8:
                return m * NONCENTRAL_CHI_SQUARED.density(False, x * m, m, ncp)
            y = m / n * x
            beta = NONCENTRAL_BETA.density(False, y / (1 + y), m / 2, n / 2, ncp)
            return beta * m / n / (1 + y) ** 2

        density = one_by_one(at)(*args)
        return np.log(density) if log else density

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        def at(x: float, m: float, n: float, ncp: float) -> float:
            if n > 3e8:
                return NONCENTRAL_CHI_SQUARED.tail(lower, x * m, m, ncp)
            return NONCENTRAL_BETA.tail(lower, 1 / (1 + n / (m * x)), m / 2, n / 2, ncp)

        return one_by_one(at)(*args)


def _student_series(t: float, df: float, ncp: float) -> float:
    """Lenth's (AS 243), cut as in R once the terms left are sure to be under 1e-12."""
    square, a, b, mean = min(t * t, 1e300), 0.5, df / 2, ncp * ncp / 2
    x, rest = square / (square + df), (df / (square + df)) ** b
    if not x:
        return 0.0
    p = 0.5 * math.exp(-mean)
    q, left = math.sqrt(2 / math.pi) * p * ncp, -0.5 * math.expm1(-mean)
    odd, even = float(special.betainc(a, b, x)), b * x if b * x < EPSILON else 1 - rest
    odd_step, even_step = 2 * rest * math.sqrt(x) / float(special.beta(a, b)), b * x * rest
    total = p * odd + q * even
    for count in range(1, 1001):
        a += 1
        odd, even = odd - odd_step, even - even_step
        odd_step *= x * (a + b - 1) / a
        even_step *= x * (a + b - 0.5) / (a + 0.5)
        p, q = p * mean / count, q * mean / (count + 0.5)
        left -= p
        total += p * odd + q * even
        if 2 * left * (odd - odd_step) < 1e-12:
            break
    return total


def _student_tail(lower: bool, t: float, df: float, ncp: float) -> float:
    """Where the series would underflow, a normal approximation as in R."""
    if t < 0:
        t, ncp, lower = -t, -ncp, not lower
    if t == math.inf:
        return float(lower)
    if df > 4e5 or ncp * ncp > 2 * math.log(2) * 1021:
        shrink = 1 / (4 * df)
        return NORMAL.tail(lower, t * (1 - shrink), ncp, np.hypot(1, t * math.sqrt(2 * shrink)))
    if math.isnan(t + df + ncp):
        return t + df + ncp
    series = _student_series(float(t), float(df), float(ncp))
    below = min(max(NORMAL.below(-ncp) + series, 0.0), 1.0)
    return below if lower else 1 - below


class NoncentralStudent(Distribution):
    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] > 0) & (abs(parameters[1]) < math.inf)

    def density(self, log: bool, x: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        step = self.tail(True, x * np.sqrt((df + 2) / df), df + 2, ncp) - self.tail(
            True, x, df, ncp
        )
        central = STUDENT.density(False, x, df) * np.exp(-ncp * ncp / 2)
        density = pick((abs(x) > np.sqrt(df * EPSILON)) & (ncp != 0), abs(df / x * step), central)
        density = pick(df > 1e8, NORMAL.density(False, x, ncp, 1.0), density)
        return np.log(density) if log else density

    def tail(self, lower: bool, *args: Numbers) -> Numbers:
        return one_by_one(lambda *at: _student_tail(lower, *at))(*args)

    def inverse(self, lower: bool, p: Numbers, df: Numbers, ncp: Numbers) -> Numbers:
        return pick((p == 0.5) & (ncp == 0), 0.0, self.search(lower, False, p, df, ncp))


NONCENTRAL_CHI_SQUARED, NONCENTRAL_BETA = NoncentralChiSquared(), NoncentralBeta()
NONCENTRAL_FISHER, NONCENTRAL_STUDENT = NoncentralFisher(), NoncentralStudent()
