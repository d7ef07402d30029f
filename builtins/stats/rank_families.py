"""The distributions of Wilcoxon's two statistics."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

from minir.values import EPSILON, Array

from .distribution import Discrete, Ends
from .special_functions import Numbers, one_by_one


@lru_cache(maxsize=16)
def _signed_rank_chances(n: int) -> Array:
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, n + 1):
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    # R's last bit decides how a chance such as 1/128 is printed.
    return np.ldexp(chances, n) * math.exp(-n * math.log(2)) if n < 1000 else chances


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


class RankStatistic(Discrete):
    """A rank statistic whose parameters are sample sizes."""

    warns_of_fractions = False
    slack = 100 * EPSILON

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

    def tails(self, statistic: int, *sizes: int) -> tuple[float, float]:
        """The chances of at most, and at least, a value; the nearer end is summed."""
        totals = _rank_totals(self, *sizes)
        top = len(totals) - 1
        if 2 * statistic <= top:
            below = totals.item(statistic)
        else:
            below = 0.5 - totals.item(top - statistic - 1) + 0.5 if statistic < top else 1.0
        if 2 * (statistic - 1) > top:
            return below, totals.item(top - statistic)
        return below, 0.5 - totals.item(statistic - 1) + 0.5 if statistic else 1.0

    def tail(self, lower: bool, x: Numbers, *sizes: Any, **unused: Any) -> Numbers:
        def at(x: float, *sizes: float) -> float:
            return self.tails(int(x) + (not lower), *map(round, sizes))[not lower]

        return one_by_one(at)(x, *sizes)


@lru_cache(maxsize=16)
def _rank_totals(family: RankStatistic, *sizes: int) -> Array:
    return family.chances(*sizes).cumsum()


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


SIGNED_RANK, RANK_SUM = SignedRank(), RankSum()
