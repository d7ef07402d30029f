"""The formulas of the discrete distributions."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from minir.values import EPSILON, Value, warn

from .continuous_families import BETA, GAMMA
from .distribution import Discrete, Ends, is_fractional, numbers_of
from .short_binomials import beta_tails
from .special_functions import (
    Numbers,
    all_between,
    anywhere,
    binomial_term,
    by_rows,
    one_by_one,
    patch,
    pick,
    poisson_term,
)

_FEW_TRIALS, _FEW_POINTS = 24, 200


def _beta_tail(lower: bool, p: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """A tail of the beta distribution; a few short ones get R's last bits."""

    def short(p: float, a: float, b: float) -> float:
        tails = beta_tails(float(p), int(a), int(b)) if 0 < p < 1 and a % 1 == 0 else None
        return tails[not lower] if tails else BETA.tail(lower, p, a, b)

    is_short = a + b <= _FEW_TRIALS
    if type(is_short) is not np.ndarray and type(p) is not np.ndarray:
        return np.float64(short(p, a, b)) if is_short else BETA.tail(lower, p, a, b)
    tail = BETA.tail(lower, p, a, b)
    if tail.size > _FEW_POINTS:
        return tail
    return patch(tail, np.broadcast_to(is_short, tail.shape), one_by_one(short), p, a, b)


class Binomial(Discrete):
    def valid(self, *parameters: Numbers) -> Numbers:
        n, p = parameters
        valid, fractional = (n >= 0) & (n < math.inf) & (p >= 0) & (p <= 1), is_fractional(n)
        return valid & ~fractional if anywhere(fractional) else valid

    def support(self, *parameters: Numbers) -> Ends:
        n, p = np.rint(parameters[0]), parameters[1]
        return (0.0, n) if all_between(p, 0, 1) else (pick(p == 1, n, 0.0), pick(p == 0, 0.0, n))

    def ends(self, *parameters: Numbers) -> Ends:
        return 0.0, np.rint(parameters[0])

    def valid_for_quantiles(self, *parameters: Numbers) -> Numbers:
        return self.valid(np.rint(parameters[0]), parameters[1])

    def p(self, lower: bool, log: bool, *values: Value) -> Value:
        if type(values[1]) not in (int, float) or values[1] % 1:
            sizes = numbers_of(values[1])
            for size in sizes[is_fractional(sizes)]:
                warn(f"non-integer n = {size:f}")
        return super().p(lower, log, *values)

    def density(self, log: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return binomial_term(x, np.rint(n), p, 1 - p, log)

    def tail(self, lower: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return _beta_tail(not lower, p, x + 1, np.rint(n) - x)

    def log_far_tail(self, lower: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return BETA.log_far_tail(not lower, p, x + 1, np.rint(n) - x)


class EndlessBinomial(Binomial):
    """For the density alone, which has a limit as the trials grow without end."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return super().valid(pick(parameters[0] == math.inf, 0.0, parameters[0]), parameters[1])

    def density(self, log: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return pick(n == math.inf, -math.inf if log else 0.0, super().density(log, x, n, p))


class Poisson(Discrete):
    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[0] >= 0

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, pick(parameters[0] == 0, 0.0, math.inf)

    def density(self, log: bool, x: Numbers, mean: Numbers) -> Numbers:
        return poisson_term(x, mean, log)

    def tail(self, lower: bool, x: Numbers, mean: Numbers) -> Numbers:
        return GAMMA.tail(not lower, mean, x + 1, 1.0)

    def log_far_tail(self, lower: bool, x: Numbers, mean: Numbers) -> Numbers:
        return GAMMA.log_far_tail(not lower, mean, x + 1, 1.0)


class NegativeBinomial(Discrete):
    """By its size and the chance of success."""

    def chances(self, size: Numbers, second: Numbers) -> Ends:
        return second, 1 - second

    def valid(self, *parameters: Numbers) -> Numbers:
        size, p = parameters
        return (size >= 0) & (p > 0) & (p <= 1)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, pick((parameters[0] == 0) | (self.chances(*parameters)[1] == 0), 0.0, math.inf)

    def density(self, log: bool, x: Numbers, size: Numbers, second: Numbers) -> Numbers:
        p, q = self.chances(size, second)
        term, share = binomial_term(size, x + size, p, q, log), size / (size + x)
        density = np.log(share) + term if log else share * term
        return pick((size + second == math.inf) & (q != 0), -math.inf if log else 0.0, density)

    def tail(self, lower: bool, x: Numbers, size: Numbers, second: Numbers) -> Numbers:
        p, q = self.chances(size, second)
        tail = _beta_tail(lower, p, size, x + 1)
        return patch(tail, q < 0.01, partial(BETA.tail, not lower), q, x + 1, size)

    def log_far_tail(self, lower: bool, x: Numbers, size: Numbers, second: Numbers) -> Numbers:
        return BETA.log_far_tail(lower, self.chances(size, second)[0], size, x + 1)


class NegativeBinomialByMean(NegativeBinomial):
    """An infinite size makes it a Poisson distribution."""

    def chances(self, size: Numbers, second: Numbers) -> Ends:
        size = np.minimum(size, 1e100)
        return size / (size + second), second / (size + second)

    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] >= 0) & (parameters[1] >= 0)

    def density(self, log: bool, x: Numbers, size: Numbers, second: Numbers) -> Numbers:
        density = super().density(log, x, size, second)
        return patch(density, size > 1e12, lambda *at: POISSON.density(log, *at), x, second)

    def tail(self, lower: bool, x: Numbers, size: Numbers, second: Numbers) -> Numbers:
        tail = super().tail(lower, x, size, second)
        return patch(tail, size > 1e15, lambda *at: POISSON.tail(lower, *at), x, second)


class Geometric(Discrete):
    def valid(self, *parameters: Numbers) -> Numbers:
        return (parameters[0] > 0) & (parameters[0] <= 1)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, pick(parameters[0] == 1, 0.0, math.inf)

    def density(self, log: bool, x: Numbers, p: Numbers) -> Numbers:
        failures = binomial_term(np.float64(0), x, p, 1 - p, log)
        return np.log(p) + failures if log else p * failures

    def tail(self, lower: bool, x: Numbers, p: Numbers) -> Numbers:
        logarithm = np.log1p(-p) * (x + 1)
        return -np.expm1(logarithm) if lower else np.exp(logarithm)

    def log_far_tail(self, lower: bool, x: Numbers, p: Numbers) -> Numbers:
        return np.log(p * (x + 1)) if lower else np.log1p(-p) * (x + 1)

    def inverse(self, lower: bool, chance: Numbers, p: Numbers) -> Numbers:
        beyond = np.log1p(-chance) if lower else np.log(chance)
        return np.maximum(0.0, np.ceil(beyond / np.log1p(-p) - 1 - 1e-12)) + 0.0


def _lower_multiple(x: float, m: float, n: float, k: float) -> float:
    """How many times its last term the lower tail is."""
    total, term = 0.0, 1.0
    while x > 0 and term > 0 and term >= EPSILON * total:
        term *= x * (n - k + x) / (k + 1 - x) / (m + 1 - x)
        total += term
        x -= 1
    return 1 + total


class Hypergeometric(Discrete):
    slack = 100 * EPSILON

    def valid(self, *parameters: Numbers) -> Numbers:
        m, n, k = map(np.rint, parameters)
        return (m >= 0) & (n >= 0) & (k >= 0) & (k <= m + n) & (m + n < math.inf)

    def support(self, *parameters: Numbers) -> Ends:
        m, n, k = map(np.rint, parameters)
        return np.maximum(0.0, k - n), np.minimum(m, k)

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        m, n, k = map(is_fractional, parameters)
        return pick(m | n | k, math.nan, super().mass(x, *parameters, log=log))

    def density(self, log: bool, x: Numbers, m: Numbers, n: Numbers, k: Numbers) -> Numbers:
        m, n, k = np.rint(m), np.rint(n), np.rint(k)
        p, q = k / (m + n), (m + n - k) / (m + n)
        white, black = binomial_term(x, m, p, q, log), binomial_term(k - x, n, p, q, log)
        both = binomial_term(k, m + n, p, q, log)
        return white + black - both if log else white * black / both

    def _far_side(self, log: bool, x: Numbers, m: Numbers, n: Numbers, k: Numbers) -> Ends:
        """The tail that leads away from the mean, and whether it is the lower."""
        m, n, k = np.rint(m), np.rint(n), np.rint(k)
        is_lower = x * (m + n) <= k * m
        case = pick(is_lower, x, k - x - 1), pick(is_lower, m, n), pick(is_lower, n, m), k
        last, multiple = self.density(log, *case), by_rows(_lower_multiple, 20, *case)
        return last + np.log(multiple) if log else last * multiple, is_lower

    def tail(self, lower: bool, x: Numbers, m: Numbers, n: Numbers, k: Numbers) -> Numbers:
        tail, is_lower = self._far_side(False, x, m, n, k)
        return pick(is_lower == lower, tail, 0.5 - tail + 0.5)

    def log_far_tail(self, lower: bool, x: Numbers, m: Numbers, n: Numbers, k: Numbers) -> Numbers:
        return self._far_side(True, x, m, n, k)[0]


BINOMIAL, POISSON, GEOMETRIC, HYPERGEOMETRIC = Binomial(), Poisson(), Geometric(), Hypergeometric()
ENDLESS_BINOMIAL = EndlessBinomial()
NEGATIVE_BINOMIAL, NEGATIVE_BINOMIAL_BY_MEAN = NegativeBinomial(), NegativeBinomialByMean()
