"""Draws from the binomial, Poisson and hypergeometric distributions and their relatives."""

from __future__ import annotations

import math
import sys
from functools import lru_cache
from math import exp, inf, log, nan, sqrt
from typing import Any

import numpy as np

from minir.values import INT_MAX, Array

from ..base.hot_loops import HotLoop
from ..base.normal_quantile import polynomial
from ..base.random_stream import RandomStream
from .continuous_variates import chi_squared, gamma
from .count_loops import (
    HAT_SIZE,
    binomial_count,
    binomial_counts,
    hypergeometric_count,
    hypergeometric_counts,
)
from .discrete_families import BINOMIAL, HYPERGEOMETRIC
from .special_functions import Numbers, all_between, anywhere, everywhere

_LARGEST_SIZE = sys.float_info.max / 2
_BLOCK, _POISSON_REACH = 8192, 45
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


class _Live:
    """The stream as a loop reads it, for a single draw."""

    def __init__(self, random: RandomStream) -> None:
        self.random = random

    def __getitem__(self, at: int) -> float:
        return self.random.uniform()


def _in_blocks(
    random: RandomStream, loop: HotLoop, count: int, space: list[Array], *args: Numbers
) -> Array:
    """Counts from a loop that takes some work space and then an array for each parameter."""
    counts = np.empty(count, np.int64)
    for start in range(0, count, _BLOCK):
        part = counts[start : start + _BLOCK]
        columns = (
            np.full(len(part), arg) if type(arg) is float else arg[start : start + _BLOCK]
            for arg in args
        )
        random.feed(loop, 3 * len(part) + 8, part, *space, *columns)
    return counts


def _are_counts(x: Numbers) -> bool:
    return all_between(x, -1, INT_MAX) and not anywhere(x % 1)


def _succeeds(u: Numbers, prob: Numbers, rarer: Numbers) -> Numbers:
    """A single trial, which is common enough for a short cut; `rarer` is `min(prob, 1 - prob)`."""
    return (u >= 1 - rarer) != (prob > 0.5)


def binomial(random: RandomStream, size: float, prob: float) -> float:
    if size == 1 and 0 < prob < 1:
        return _succeeds(random.uniform(), prob, min(prob, 1 - prob))
    if not (0 <= size < inf and 0 <= prob <= 1) or size % 1:
        return nan
    if size >= INT_MAX and 0 < prob < 1:
        return BINOMIAL.q(False, False, random.uniform(), size, prob)
    live: Any = _Live(random)
    return binomial_count(live, [0], [0.0] * HAT_SIZE, int(size), prob)


@lru_cache(maxsize=8)
def _binomial_totals(n: int, p: float) -> Array:
    """The cumulative probabilities that inversion searches, but for the last."""
    odds = p / (1 - p)
    ratios = odds * (n + 1) / np.arange(1, min(n, 110)) - odds
    return np.append((1 - p) ** n, ratios).cumprod().cumsum()


def binomials(random: RandomStream, count: int, size: Numbers, prob: Numbers) -> Array | None:
    """Many draws at once, if all the parameters are ordinary."""
    if type(size) is float is type(prob) and 0 < size * (p := min(prob, 1 - prob)) < 30:
        if not 0 < size < INT_MAX or size % 1:
            return None
        x = _binomial_totals(int(size), p).searchsorted(random.uniforms(count), "right")
        return int(size) - x if prob > 0.5 else x
    if type(size) is float and size == 1 and all_between(prob, 0, 1):
        return _succeeds(random.uniforms(count), prob, np.minimum(prob, 1 - prob))
    if not (_are_counts(size) and everywhere((prob >= 0) & (prob <= 1))):
        return None
    return _in_blocks(random, binomial_counts, count, [np.zeros(HAT_SIZE)], size, prob)


def _poisson_and_normal(k: float, mean: float, s: float) -> tuple[float, float, float, float]:
    """The two probabilities of k, each as an exponent and a factor."""
    gap = mean - k
    if k < 10:
        px, py = -mean, mean**k / math.factorial(int(k))
    else:
        error, v = 1 / (12 * k), gap / k
        error -= 4.8 * error**3
        px = k * v * v * polynomial(_POISSON_SERIES, v) if abs(v) <= 0.25 else k * log(1 + v) - gap
        px, py = px - error, 1 / sqrt(2 * math.pi * k)
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    series = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    x = ((0.5 - gap) / s) ** 2
    return px, py, -0.5 * x, polynomial(series, x) / (sqrt(2 * math.pi) * s)


def poisson(random: RandomStream, mean: float) -> float:
    """Ahrens and Dieter's (1982) algorithm PD."""
    if not 0 < mean < inf:
        return 0 if mean == 0 else nan
    if mean < 10:
        u, count = random.uniform(), 0
        total = term = exp(-mean)
        while total < u and count < _POISSON_REACH:
            count += 1
            term *= mean / count
            total += term
        return count
    s = sqrt(mean)
    k = math.floor(mean + s * random.normal())
    if k >= 0:
        if k >= math.floor(mean - 1.1484):
            return k
        u = random.uniform()
        if 6 * mean * mean * u >= (mean - k) ** 3:
            return k
        px, py, fx, fy = _poisson_and_normal(k, mean, s)
        if fy - u * fy <= py * exp(px - fx):
            return k
    while True:
        random.attempt()
        e, u = random.exponential(), 2 * random.uniform() - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            k = math.floor(mean + s * t)
            px, py, fx, fy = _poisson_and_normal(k, mean, s)
            if 0.1069 / mean * abs(u) <= py * exp(px + e) - fy * exp(fx + e):
                return k


@lru_cache(maxsize=8)
def _poisson_totals(mean: float) -> Array:
    return np.append(exp(-mean), mean / np.arange(1, _POISSON_REACH)).cumprod().cumsum()


def poissons(random: RandomStream, count: int, mean: float | Array) -> Array | None:
    """Many draws at once, where each takes exactly one uniform."""
    if isinstance(mean, np.ndarray) or not 0 < mean < 10:
        return None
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
    if not (0 <= df < inf and 0 <= ncp < inf):
        return nan
    return chi_squared(random, 2.0 * poisson(random, ncp / 2)) + chi_squared(random, df)


def hypergeometric(random: RandomStream, white: float, black: float, drawn: float) -> float:
    if not math.isfinite(white + black + drawn):
        return nan
    white, black, drawn = round(white), round(black), round(drawn)
    total = white + black
    if min(white, black, drawn) < 0 or drawn > total:
        return nan
    if max(white, black, drawn) >= INT_MAX:
        return HYPERGEOMETRIC.q(False, False, random.uniform(), white, black, drawn)
    live: Any = _Live(random)
    return hypergeometric_count(live, [0], white, black, drawn)


def hypergeometrics(
    random: RandomStream, count: int, white: Numbers, black: Numbers, drawn: Numbers
) -> Array | None:
    """Many draws at once, if all the parameters are ordinary."""
    if not (all(map(_are_counts, (white, black, drawn))) and everywhere(drawn <= white + black)):
        return None
    return _in_blocks(random, hypergeometric_counts, count, [], white, black, drawn)
