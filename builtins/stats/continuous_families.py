"""The formulas of the other continuous distributions; see `symmetric_families.py`."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..base.scipy_parts import special
from .distribution import Distribution, Ends, Positive
from .special_functions import (
    LOG_SQRT_2PI,
    Numbers,
    all_between,
    anywhere,
    binomial_term,
    libm_exp,
    libm_log,
    log_beta_tail,
    log_gamma_tail,
    patch,
    pick,
    poisson_term,
    stirling_error,
)
from .symmetric_families import NORMAL

_INF = math.inf


def _unless_log(log: bool, logarithm: Numbers) -> Numbers:
    return logarithm if log else libm_exp(logarithm)


def _times(log: bool, density: Numbers, factor: Numbers) -> Numbers:
    return density + np.log(factor) if log else density * factor


def _at_zero(log: bool, shape: Numbers, when_one: Numbers) -> Numbers:
    """The density at 0 of a family that behaves there like `x ^ (shape - 1)`."""
    density = pick(shape < 1, _INF, pick(shape > 1, 0.0, when_one))
    return np.log(density) if log else density


def _mended(family: Distribution, lower: bool, tail: Numbers, *args: Numbers) -> Numbers:
    """scipy's incomplete beta function can underflow well before its result does."""
    is_tiny = tail < 1e-250
    if not anywhere(is_tiny):
        return tail
    mended = patch(tail, is_tiny, lambda *at: np.exp(family.log_far_tail(lower, *at)), *args)
    return pick(mended == mended, mended, tail)


class Uniform(Distribution):
    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[0] <= parameters[1]

    def support(self, *parameters: Numbers) -> Ends:
        return parameters[0], parameters[1]

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        low, high = parameters
        density = pick((x < low) | (x > high), 0.0, 1 / (high - low))
        return pick(low == high, math.nan, np.log(density) if log else density)

    def tail(self, lower: bool, x: Numbers, low: Numbers, high: Numbers) -> Numbers:
        return (x - low if lower else high - x) / (high - low)

    def inverse(self, lower: bool, p: Numbers, low: Numbers, high: Numbers) -> Numbers:
        return low + (p if lower else 1 - p) * (high - low)


class BoundedUniform(Uniform):
    """Between infinite ends there is a density of 0, but no probabilities or quantiles."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return super().valid(*parameters) & (parameters[0] > -_INF) & (parameters[1] < _INF)


BOUNDED_UNIFORM = BoundedUniform()


class LogNormal(Positive):
    has_fixed_ends = True

    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[1] >= 0

    def support(self, *parameters: Numbers) -> Ends:
        low, high = NORMAL.support(*parameters)
        return np.exp(low), np.exp(high)

    def density(self, log: bool, x: Numbers, mean: Numbers, sd: Numbers) -> Numbers:
        z = (libm_log(x) - mean) / sd
        density = NORMAL.density(log, z, 0.0, 1.0)
        density = density - libm_log(x * sd) if log else density / (x * sd)
        return pick(x == 0, -_INF if log else 0.0, density)

    def tail(self, lower: bool, x: Numbers, mean: Numbers, sd: Numbers) -> Numbers:
        return NORMAL.tail(lower, np.log(x), mean, sd)

    def log_far_tail(self, lower: bool, x: Numbers, mean: Numbers, sd: Numbers) -> Numbers:
        return NORMAL.log_far_tail(lower, np.log(x), mean, sd)

    def inverse(self, lower: bool, p: Numbers, mean: Numbers, sd: Numbers) -> Numbers:
        return np.exp(NORMAL.inverse(lower, p, mean, sd))


class Weibull(Positive):
    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] > 0) & (parameters[1] > 0)

    def density(self, log: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        power = (x / scale) ** (shape - 1)
        hazard = power * (x / scale)
        if log:
            density = np.log(shape * power / scale) - hazard
        else:
            density = shape * power * libm_exp(-hazard) / scale
        return pick(x == 0, _at_zero(log, shape, 1 / scale), density)

    def tail(self, lower: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        exponent = -((x / scale) ** shape)
        return -np.expm1(exponent) if lower else np.exp(exponent)

    def log_far_tail(self, lower: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        return shape * np.log(x / scale) if lower else -((x / scale) ** shape)

    def inverse(self, lower: bool, p: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        return scale * (-(np.log1p(-p) if lower else np.log(p))) ** (1 / shape)


class Exponential(Weibull):
    """Its shape is 1; an infinite rate puts it all at 0."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[1] >= 0) & (1 / parameters[1] >= 0)

    def density(self, log: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        return -x / scale - libm_log(scale) if log else libm_exp(-x / scale) / scale


class Gamma(Positive):
    has_fixed_ends = True

    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] >= 0) & (parameters[1] > 0)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, pick(parameters[0] == 0, 0.0, _INF)

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        # With a shape of 0, R counts the mass at 0 as above it.
        return super().cumulative(x - (x == 0) * 1.0, *parameters, lower=lower, log=log)

    def density(self, log: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        small = shape < 1
        term = poisson_term(pick(small, shape, shape - 1), x / scale, log)
        density = _times(log, term, pick(small, shape / x, 1 / scale))
        zero = x == 0
        return pick(zero, _at_zero(log, shape, 1 / scale), density) if anywhere(zero) else density

    def tail(self, lower: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        return (special.gammainc if lower else special.gammaincc)(shape, x / scale)

    def log_far_tail(self, lower: bool, x: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        return log_gamma_tail(x / scale, shape, lower)

    def inverse(self, lower: bool, p: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
        x = (special.gammaincinv if lower else special.gammainccinv)(shape, p)
        return scale * pick(shape == _INF, _INF, x)


class Beta(Distribution):
    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] >= 0) & (parameters[1] >= 0)

    def support(self, *parameters: Numbers) -> Ends:
        a, b = parameters
        point = ((a == 0) != (b == 0)) | (a + b == _INF)
        if not anywhere(point):
            return 0.0, 1.0
        at = pick(a == b, 0.5, 1.0 * (a > b))
        return pick(point, at, 0.0), pick(point, at, 1.0)

    def ends(self, *parameters: Numbers) -> Ends:
        return 0.0, 1.0

    def density(self, log: bool, x: Numbers, a: Numbers, b: Numbers) -> Numbers:
        logarithm = patch(
            (a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - special.betaln(a, b),
            (a > 2) & (b > 2),
            lambda x, a, b: np.log(a + b - 1) + binomial_term(a - 1, a + b - 2, x, 1 - x, True),
            *(x, a, b),
        )
        density = _unless_log(log, logarithm)
        if all_between(x, 0, 1):
            return density
        density = pick(x == 0, _at_zero(log, a, b), density)
        return pick(x == 1, _at_zero(log, b, a), density)

    def tail(self, lower: bool, x: Numbers, a: Numbers, b: Numbers) -> Numbers:
        tail = (special.betainc if lower else special.betaincc)(a, b, x)
        return pick(a + b == 0, 0.5, _mended(self, lower, tail, x, a, b))

    def log_far_tail(self, lower: bool, x: Numbers, a: Numbers, b: Numbers) -> Numbers:
        return log_beta_tail(x, 1 - x, a, b) if lower else log_beta_tail(1 - x, x, b, a)

    def inverse(self, lower: bool, p: Numbers, a: Numbers, b: Numbers) -> Numbers:
        x = (special.betaincinv if lower else special.betainccinv)(a, b, p)
        # scipy's is sometimes far out for a tiny probability.
        return patch(
            x, (x != x) | (p < 1e-100), lambda *at: self.search(lower, False, *at), p, a, b
        )


class Student(Distribution):
    has_fixed_ends = True

    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[0] > 0

    def density(self, log: bool, x: Numbers, df: Numbers) -> Numbers:
        half = df / 2
        constant = half * np.log1p(1 / df) - 0.5 + stirling_error(half + 0.5) - stirling_error(half)
        spread = patch(
            np.log1p(x * x / df),
            x * x == _INF,
            lambda x, df: 2 * np.log(abs(x)) - np.log(df),
            x,
            df,
        )
        logarithm = constant - LOG_SQRT_2PI - (half + 0.5) * spread
        density = _unless_log(log, logarithm)
        return patch(density, df == _INF, lambda x: NORMAL.density(log, x, 0.0, 1.0), x)

    def tail(self, lower: bool, x: Numbers, df: Numbers) -> Numbers:
        t = x if lower else -x
        return patch(special.stdtr(df, t), abs(t) > 1e100, self._power_law_tail, t, df)

    def _power_law_tail(self, t: Numbers, df: Numbers) -> Numbers:
        tail = np.exp(self.log_far_tail(True, t, df))
        return pick(t < 0, tail, 1 - tail)

    def log_far_tail(self, lower: bool, x: Numbers, df: Numbers) -> Numbers:
        half = df / 2
        power_law = half * (np.log(df) - 2 * np.log(abs(x))) - special.betaln(half, 0.5)
        general = pick(
            abs(x) > 1e100,
            power_law - np.log(half),
            log_beta_tail(df / (df + x * x), 1 / (1 + df / (x * x)), half, 0.5),
        )
        return pick(df == _INF, special.log_ndtr(-abs(x)), general - math.log(2))

    def inverse(self, lower: bool, p: Numbers, df: Numbers) -> Numbers:
        t = pick(p == 0.5, 0.0, special.stdtrit(df, p))
        t = patch(t, (p < 1e-100) | (df < 0.5), lambda *at: self.search(True, False, *at), p, df)
        t = patch(t, (df > 1e20) | (p == 0.5), NORMAL.standard_quantile, p)
        return t if lower else 0.0 - t


class Fisher(Positive):
    """The F distribution; with infinite degrees of freedom it is a gamma or its reciprocal."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] > 0) & (parameters[1] > 0)

    def support(self, *parameters: Numbers) -> Ends:
        point = (parameters[0] == _INF) & (parameters[1] == _INF)
        return pick(point, 1.0, 0.0), pick(point, 1.0, _INF)

    def density(self, log: bool, x: Numbers, m: Numbers, n: Numbers) -> Numbers:
        p, q = m * x / (n + m * x), n / (n + m * x)
        term = binomial_term(m / 2, (m + n) / 2, p, q, log)
        density = _times(log, term, m * n / (2 * x * (m + n)))
        density = patch(density, n == _INF, lambda x, m: GAMMA.density(log, x, m / 2, 2 / m), x, m)
        density = patch(
            density,
            m == _INF,
            lambda x, n: _times(log, GAMMA.density(log, 1 / x, n / 2, 2 / n), 1 / (x * x)),
            *(x, n),
        )
        # The density starts at 1 here, so its logarithm needs a form without cancellation.
        if log:
            is_plain = (m == 2) & (n < _INF)
            density = patch(
                density, is_plain, lambda x, n: -(n / 2 + 1) * np.log1p(2 * x / n), x, n
            )
        return pick(x == 0, _at_zero(log, m / 2, 1.0), density)

    def tail(self, lower: bool, x: Numbers, m: Numbers, n: Numbers) -> Numbers:
        p = (special.fdtr if lower else special.fdtrc)(m, n, x)
        p = patch(p, m * x > 1e300, partial(BETA.tail, not lower), n / m / x, n / 2, m / 2)
        p = _mended(self, lower, p, x, m, n)
        p = patch(p, n == _INF, lambda x, m: GAMMA.tail(lower, x, m / 2, 2 / m), x, m)
        return patch(p, m == _INF, lambda x, n: GAMMA.tail(not lower, 1 / x, n / 2, 2 / n), x, n)

    def log_far_tail(self, lower: bool, x: Numbers, m: Numbers, n: Numbers) -> Numbers:
        p, q = 1 / (1 + n / m / x), n / m / (n / m + x)
        tail = log_beta_tail(p, q, m / 2, n / 2) if lower else log_beta_tail(q, p, n / 2, m / 2)
        tail = patch(tail, n == _INF, partial(GAMMA.log_far_tail, lower), x, m / 2, 2 / m)
        return patch(tail, m == _INF, partial(GAMMA.log_far_tail, not lower), 1 / x, n / 2, 2 / n)

    def inverse(self, lower: bool, p: Numbers, m: Numbers, n: Numbers) -> Numbers:
        x = BETA.inverse(lower, p, m / 2, n / 2) / BETA.inverse(not lower, p, n / 2, m / 2) * n / m
        # Past 4e5 degrees of freedom, R's quantile is that of the limit.
        x = patch(x, (n > 4e5) & (m <= n), lambda p, m: GAMMA.inverse(lower, p, m / 2, 2 / m), p, m)
        return patch(
            x, (m > 4e5) & (m > n), lambda p, n: 1 / GAMMA.inverse(not lower, p, n / 2, 2 / n), p, n
        )


UNIFORM = Uniform()
LOG_NORMAL, WEIBULL, GAMMA, BETA = LogNormal(), Weibull(), Gamma(), Beta()
STUDENT, FISHER, EXPONENTIAL = Student(), Fisher(), Exponential()
