"""Draws from the binomial, Poisson and hypergeometric distributions and their relatives."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from math import exp, inf, log, nan, sqrt

import numpy as np

from minir.values import INT_MAX, Array

from ..base.normal_quantile import polynomial
from ..base.random_stream import RandomStream
from .continuous_variates import gamma
from .count_loops import BINOMIAL_REACH, binomial_count, hypergeometric_count, rank_sums
from .discrete_families import BINOMIAL, HYPERGEOMETRIC
from .hot_draws import draws, one_at_a_time
from .special_functions import Numbers, all_between, anywhere, everywhere

_LARGEST_SIZE = sys.float_info.max / 2
_LARGEST_UNIFORM = 1 - 2**-33
_BLOCK, _POISSON_REACH = 32768, 45
_POISSON_SERIES = (
    0.125006,
    -0.1384794,
    0.1421878,
    -0.1661269,
    0.2000118,
    -0.2500068,
    0.3333333,
    -0.5,
)


def _are_counts(x: Numbers) -> bool:
    if type(x) is float:
        return 0 <= x < INT_MAX and not x % 1
    return all_between(x, -1, INT_MAX) and not anywhere(x % 1)


def _succeeds(u: Numbers, prob: Numbers, rarer: Numbers) -> Numbers:
    """A single trial, which is common enough for a short cut; `rarer` is `min(prob, 1 - prob)`."""
    return (u >= 1 - rarer) != (prob > 0.5)


def _ordinary_binomial(random: RandomStream, size: float, prob: float) -> float:
    return binomial_count(random, int(size), prob)


def binomial(random: RandomStream, size: float, prob: float) -> float:
    if size == 1 and 0 < prob < 1:
        return _succeeds(random.uniform(), prob, min(prob, 1 - prob))
    if not (0 <= size < inf and 0 <= prob <= 1) or size % 1:
        return nan
    if size >= INT_MAX and 0 < prob < 1:
        return BINOMIAL.q(False, False, random.uniform(), size, prob)
    return binomial_count(random, int(size), prob)


@lru_cache(maxsize=8)
def _binomial_totals(n: int, p: float) -> Array:
    """The cumulative probabilities that inversion searches."""
    odds = p / (1 - p)
    ratios = odds * (n + 1) / np.arange(1, min(n, BINOMIAL_REACH) + 1) - odds
    return np.append((1 - p) ** n, ratios).cumprod().cumsum()


def binomials(random: RandomStream, count: int, size: Numbers, prob: Numbers) -> Array:
    if not (_are_counts(size) and everywhere((prob >= 0) & (prob <= 1))):
        return one_at_a_time(binomial, random, count, size, prob)
    if type(size) is float is type(prob) and 0 < size * (p := min(prob, 1 - prob)) < 30:
        totals = _binomial_totals(int(size), p)
        if totals.item(-1) > _LARGEST_UNIFORM:
            x = totals.searchsorted(random.uniforms(count), "right")
            return int(size) - x if prob > 0.5 else x
    if type(size) is float and size == 1 and all_between(prob, 0, 1):
        return _succeeds(random.uniforms(count), prob, np.minimum(prob, 1 - prob))
    return draws(_ordinary_binomial, random, count, size, prob)


def _poisson_and_normal(k: float, mean: float, s: float) -> tuple[float, float, float, float]:
    """The two probabilities of k, each as an exponent and a factor."""
    gap = mean - k
    if k < 10:
        factorial = 1.0
        for factor in range(2, int(k) + 1):
            factorial *= factor
        px, py = -mean, math.pow(mean, k) / factorial
    else:
        error, v = 1 / (12 * k), gap / k
        error -= 4.8 * error * error * error
        px = k * v * v * polynomial(_POISSON_SERIES, v) if abs(v) <= 0.25 else k * log(1 + v) - gap
        px, py = px - error, 1 / sqrt(2 * math.pi * k)
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    series = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    x = (0.5 - gap) / s
    x *= x
    return px, py, -0.5 * x, polynomial(series, x) / (sqrt(2 * math.pi) * s)


def poisson(random: RandomStream, mean: float) -> float:
    """Ahrens and Dieter's (1982) algorithm PD."""
    if not 0 < mean < inf:
        return 0.0 if mean == 0 else nan
    if mean < 10:
        u, count = random.uniform(), 0.0
        total = term = exp(-mean)
        while total < u and count < _POISSON_REACH:
            count += 1
            term *= mean / count
            total += term
        return count
    s = sqrt(mean)
    k = (mean + s * random.normal()) // 1
    if k >= 0:
        if k >= (mean - 1.1484) // 1:
            return k
        u = random.uniform()
        if 6 * mean * mean * u >= (mean - k) * (mean - k) * (mean - k):
            return k
        px, py, fx, fy = _poisson_and_normal(k, mean, s)
        if fy - u * fy <= py * exp(px - fx):
            return k
    while True:
        e, u = random.exponential(), 2 * random.uniform() - 1
        t = 1.8 + (e if u >= 0 else -e)
        if t > -0.6744:
            k = (mean + s * t) // 1
            px, py, fx, fy = _poisson_and_normal(k, mean, s)
            if 0.1069 / mean * abs(u) <= py * exp(px + e) - fy * exp(fx + e):
                return k


@lru_cache(maxsize=8)
def _poisson_totals(mean: float) -> Array:
    return np.append(exp(-mean), mean / np.arange(1, _POISSON_REACH)).cumprod().cumsum()


def poissons(random: RandomStream, count: int, mean: float | Array) -> Array:
    if isinstance(mean, np.ndarray) or not 0 < mean < 10:
        return draws(poisson, random, count, mean)
    return _poisson_totals(mean).searchsorted(random.uniforms(count))


def geometric(random: RandomStream, p: float) -> float:
    return poisson(random, random.exponential() * ((1 - p) / p)) if 0 < p <= 1 else nan


def negative_binomial(random: RandomStream, size: float, p: float) -> float:
    if not (size > 0 and 0 < p <= 1):
        return nan
    return poisson(random, gamma(random, min(size, _LARGEST_SIZE), (1 - p) / p))


def negative_binomial_by_mean(random: RandomStream, size: float, mean: float) -> float:
    if not (size > 0 and 0 <= mean < inf):
        return nan
    size = min(size, _LARGEST_SIZE)
    return poisson(random, gamma(random, size, mean / size))


def noncentral_chi_squared(random: RandomStream, df: float, ncp: float) -> float:
    if not (df >= 0 and 0 <= ncp < inf):
        return nan
    shape, total = poisson(random, ncp / 2), 0.0
    for turn in range(2):  # A loop, so that the native code holds one gamma sampler.
        total += gamma(random, df / 2 if turn else shape, 2.0)
    return total


def hypergeometric(random: RandomStream, white: float, black: float, drawn: float) -> float:
    if not math.isfinite(white + black + drawn):
        return nan
    white, black, drawn = round(white), round(black), round(drawn)
    total = white + black
    if min(white, black, drawn) < 0 or drawn > total:
        return nan
    if max(white, black, drawn) >= INT_MAX:
        if drawn == 1:
            return binomial(random, 1.0, white / total)
        return HYPERGEOMETRIC.q(False, False, random.uniform(), white, black, drawn)
    return hypergeometric_count(random, white, black, drawn)


def _ordinary_hypergeometric(random: RandomStream, m: float, n: float, k: float) -> float:
    return hypergeometric_count(random, int(m), int(n), int(k))


def hypergeometrics(random: RandomStream, count: int, m: Numbers, n: Numbers, k: Numbers) -> Array:
    if all(map(_are_counts, (m, n, k))) and everywhere(k <= m + n):
        return draws(_ordinary_hypergeometric, random, count, m, n, k)
    return one_at_a_time(hypergeometric, random, count, m, n, k)


def _rank_statistics(
    fill: Callable[..., None], random: RandomStream, count: int, *sizes: Numbers
) -> Array:
    """`fill(random, statistics, *sizes)` makes a few at a time, for whole sample sizes."""
    if np.ndarray in map(type, sizes):
        return one_at_a_time(partial(_rank_statistic, fill), random, count, *sizes)
    if not all(-0.5 <= size < inf for size in sizes):
        return np.full(count, nan)
    statistics, wholes = np.zeros(count, np.int64), [round(size) for size in sizes]
    step = _BLOCK // (sum(wholes) + 1) + 1
    for start in range(0, count if all(wholes) else 0, step):
        fill(random, statistics[start : start + step], *wholes)
    return statistics


def _rank_statistic(fill: Callable[..., None], random: RandomStream, *sizes: float) -> float:
    return _rank_statistics(fill, random, 1, *sizes).item()


def _fill_signed_ranks(random: RandomStream, statistics: Array, n: int) -> None:
    signs = random.uniforms(len(statistics) * n).reshape(-1, n) >= 0.5
    statistics[:] = signs @ np.arange(1, n + 1)


def _fill_rank_sums(random: RandomStream, statistics: Array, m: int, n: int) -> None:
    ranks = np.empty(m + n, np.int64)
    random.feed(rank_sums, 2 * n * len(statistics) + 8, statistics, ranks, n, random.rounding)


signed_rank_statistic = partial(_rank_statistic, _fill_signed_ranks)
signed_rank_statistics = partial(_rank_statistics, _fill_signed_ranks)
rank_sum_statistic = partial(_rank_statistic, _fill_rank_sums)
rank_sum_statistics = partial(_rank_statistics, _fill_rank_sums)
