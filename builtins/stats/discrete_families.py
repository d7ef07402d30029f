"""The formulas of the discrete distributions."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.values import Array, Value, warn

from .continuous_families import BETA, GAMMA, Ends
from .distribution import Discrete, Tabulated, is_fractional, numbers_of
from .special_functions import (
    Numbers,
    all_between,
    anywhere,
    binomial_term,
    one_by_one,
    patch,
    pick,
    poisson_term,
)


class Binomial(Discrete):
    def valid(self, *parameters: Numbers) -> Numbers:
        n, p = parameters
        valid, fractional = (n >= 0) & (n < math.inf) & (p >= 0) & (p <= 1), is_fractional(n)
        return valid & ~fractional if anywhere(fractional) else valid

    def support(self, *parameters: Numbers) -> Ends:
        n, p = np.rint(parameters[0]), parameters[1]
        return (0.0, n) if all_between(p, 0, 1) else (pick(p == 1, n, 0.0), pick(p == 0, 0.0, n))

    def ends(self, *parameters: Numbers) -> Ends:
        return 0.0, parameters[0]

    def p(self, lower: bool, log: bool, *values: Value) -> Value:
        if type(values[1]) not in (int, float) or values[1] % 1:
            sizes = numbers_of(values[1])
            for size in sizes[is_fractional(sizes)]:
                warn(f"non-integer n = {size:f}")
        return super().p(lower, log, *values)

    def density(self, log: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return binomial_term(x, np.rint(n), p, 1 - p, log)

    def tail(self, lower: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return BETA.tail(not lower, p, x + 1, np.rint(n) - x)

    def log_far_tail(self, lower: bool, x: Numbers, n: Numbers, p: Numbers) -> Numbers:
        return BETA.log_far_tail(not lower, p, x + 1, np.rint(n) - x)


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
        return pick(p < q, BETA.tail(lower, p, size, x + 1), BETA.tail(not lower, q, x + 1, size))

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


class Hypergeometric(Tabulated):
    def valid(self, *parameters: Numbers) -> Numbers:
        m, n, k = parameters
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


@lru_cache(maxsize=16)
def _signed_rank_chances(n: int) -> Array:
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, n + 1):
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return chances


@lru_cache(maxsize=16)
def _rank_sum_chances(m: int, n: int) -> Array:
    """The coefficients of the Gaussian binomial, in exact arithmetic since the steps cancel."""
    m, n = sorted((m, n))
    counts = np.zeros(m * n + 1, object)
    counts[0] = 1
    for k in range(1, m + 1):
        counts[n + k :] = counts[n + k :] - counts[: max(len(counts) - n - k, 0)]
        for start in range(k):
            counts[start::k] = counts[start::k].cumsum()
    return (counts / math.comb(m + n, m)).astype(float)


class RankStatistic(Tabulated):
    """A rank statistic whose parameters are sample sizes."""

    warns_of_fractions = False

    def chances(self, *sizes: int) -> Array:
        raise NotImplementedError

    def valid(self, *parameters: Numbers) -> Numbers:
        first, last = parameters[0], parameters[-1]
        return (np.rint(first) > 0) & (np.rint(last) > 0) & (first + last < math.inf)

    def density(self, log: bool, x: Numbers, *sizes: Numbers) -> Numbers:
        def look_up(x: Numbers, *sizes: float) -> Numbers:
            table = self.chances(*(round(size) for size in sizes))
            return table[np.clip(x, 0, len(table) - 1).astype(int)]

        varying = any(type(size) is np.ndarray for size in sizes)
        chance = (one_by_one(look_up) if varying else look_up)(x, *sizes)
        return np.log(chance) if log else chance


class SignedRank(RankStatistic):
    def chances(self, *sizes: int) -> Array:
        return _signed_rank_chances(*sizes)

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        return super().cumulative(np.rint(x + 1e-7), *parameters, lower=lower, log=log)

    def support(self, *parameters: Numbers) -> Ends:
        n = np.rint(parameters[0])
        return 0.0, n * (n + 1) / 2


class RankSum(RankStatistic):
    def chances(self, *sizes: int) -> Array:
        return _rank_sum_chances(*sizes)

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, np.rint(parameters[0]) * np.rint(parameters[1])


BINOMIAL, POISSON, GEOMETRIC, HYPERGEOMETRIC = Binomial(), Poisson(), Geometric(), Hypergeometric()
NEGATIVE_BINOMIAL, NEGATIVE_BINOMIAL_BY_MEAN = NegativeBinomial(), NegativeBinomialByMean()
SIGNED_RANK, RANK_SUM = SignedRank(), RankSum()
