"""Draws from the binomial, Poisson and hypergeometric distributions and their relatives."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from functools import lru_cache
from math import exp, inf, log, nan, sqrt

import numpy as np

from minir.values import INT_MAX, Array

from ..base.normal_quantile import polynomial
from ..base.random_stream import RandomStream
from .continuous_variates import gamma
from .discrete_families import BINOMIAL, HYPERGEOMETRIC
from .special_functions import all_between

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


@lru_cache(maxsize=64)
def _binomial_totals(n: int, p: float) -> list[float]:
    """The cumulative probabilities that inversion searches, but for the last."""
    odds, term, total, totals = p / (1 - p), (1 - p) ** n, 0.0, []
    for k in range(1, min(n, 110) + 1):
        total += term
        totals.append(total)
        term *= odds * (n + 1) / k - odds
    return totals


def _stirling(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


@lru_cache(maxsize=8)
def _binomial_hat(n: int, p: float) -> tuple[float, ...]:
    q, peak = 1 - p, n * p + p
    p1 = int(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = int(peak) + 0.5
    left, right, c = middle - p1, middle + p1, 0.134 + 20.5 / (15.3 + int(peak))
    a, b = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = a * (1 + 0.5 * a), b * (1 + 0.5 * b)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    return middle, left, right, c, left_rate, right_rate, p1, p2, p3, p3 + c / right_rate


def _large_binomial(random: RandomStream, n: int, p: float) -> int:
    """Kachitvichyanukul and Schmeiser's (1988) algorithm BTPE."""
    middle, left, right, c, left_rate, right_rate, p1, p2, p3, p4 = _binomial_hat(n, p)
    while True:
        u, v = random.uniform() * p4, random.uniform()
        if u <= p1:
            return int(middle - p1 * v + u)
        if u <= p2:
            point = left + (u - p1) / c
            x, v = int(point), v * c + 1 - abs(middle - point) / p1
            if not 0 < v <= 1:
                continue
        elif u > p3:
            x, v = int(right - log(v) / right_rate), v * (u - p3) * right_rate
        else:
            x, v = int(left + log(v) / left_rate), v * (u - p2) * left_rate
        if not 0 <= x <= n:
            continue
        mode, q = int(middle), 1 - p
        k, variance = abs(x - mode), n * p * q
        if k <= 20 or k >= variance / 2 - 1:
            ratio, odds = 1.0, p / q
            for i in range(min(x, mode) + 1, max(x, mode) + 1):
                ratio *= odds * (n + 1) / i - odds
            if v <= ratio if x > mode else v * ratio <= 1:
                return x
            continue
        margin = k / variance * ((k * (k / 3 + 0.625) + 0.1666666666666) / variance + 0.5)
        normal, height = -k * k / (2 * variance), log(v)
        if height < normal - margin:
            return x
        if height <= normal + margin:
            x1, f1, z, w = x + 1, mode + 1, n + 1 - mode, n - x + 1
            bound = middle * log(f1 / x1) + (n - mode + 0.5) * log(z / w)
            bound += (x - mode) * log(w * p / (x1 * q)) + sum(map(_stirling, (f1, z, x1, w)))
            if height <= bound:
                return x


def binomial(random: RandomStream, size: float, prob: float) -> float:
    if not (0 <= size < inf and 0 <= prob <= 1) or size % 1:
        return nan
    if size == 0 or prob == 0 or prob == 1:
        return size * prob
    if size >= INT_MAX:
        return BINOMIAL.q(False, False, random.uniform(), size, prob)
    n, p = int(size), min(prob, 1 - prob)
    if n * p < 30:
        x = bisect_right(_binomial_totals(n, p), random.uniform())
    else:
        x = _large_binomial(random, n, p)
    return n - x if prob > 0.5 else x


@lru_cache(maxsize=8)
def _binomial_array(n: int, p: float) -> Array:
    return np.array(_binomial_totals(n, p))


def binomials(random: RandomStream, count: int, size: float, prob: float | Array) -> Array | None:
    """Many draws at once, where each takes exactly one uniform."""
    if isinstance(prob, np.ndarray):
        if size != 1 or not all_between(prob, 0, 1):
            return None
        return (random.uniforms(count) >= 1 - np.minimum(prob, 1 - prob)) != (prob > 0.5)
    p = min(prob, 1 - prob)
    if not (0 < size < INT_MAX and 0 < size * p < 30) or size % 1:
        return None
    x = _binomial_array(int(size), p).searchsorted(random.uniforms(count), "right")
    return int(size) - x if prob > 0.5 else x


@lru_cache(maxsize=64)
def _poisson_totals(mean: float) -> list[float]:
    term = exp(-mean)
    totals = [term]
    for k in range(1, 45):
        term *= mean / k
        totals.append(totals[-1] + term)
    return totals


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
        return bisect_left(_poisson_totals(mean), random.uniform())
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
def _poisson_array(mean: float) -> Array:
    return np.array(_poisson_totals(mean))


def poissons(random: RandomStream, count: int, mean: float | Array) -> Array | None:
    """Many draws at once, where each takes exactly one uniform."""
    if isinstance(mean, np.ndarray) or not 0 < mean < 10:
        return None
    return _poisson_array(mean).searchsorted(random.uniforms(count))


def geometric(random: RandomStream, p: float) -> float:
    return poisson(random, random.exponential() * ((1 - p) / p)) if 0 < p <= 1 else nan


def negative_binomial(random: RandomStream, size: float, p: float) -> float:
    if not (size > 0 and 0 < p <= 1):
        return nan
    return poisson(random, gamma(random, min(size, 8e307), (1 - p) / p))


def negative_binomial_by_mean(random: RandomStream, size: float, mean: float) -> float:
    if not (size > 0 and 0 <= mean < inf):
        return nan
    size = min(size, 8e307)
    return poisson(random, gamma(random, size, mean / size))


def _large_hypergeometric(random: RandomStream, n1: int, n2: int, k: int, mode: int) -> int:
    """Kachitvichyanukul and Schmeiser's (1985) algorithm H2PE, always with the exact test."""

    def weight(x: float) -> float:
        return sum(math.lgamma(int(count) + 1) for count in (x, n1 - x, k - x, n2 - k + x))

    total = n1 + n2
    half = int(1.5 * sqrt((total - k) * k * n1 * n2 / (total - 1) / total / total)) + 0.5
    left, right, peak = mode - half + 0.5, mode + half + 0.5, weight(mode)
    left_rate = -log(left * (n2 - k + left) / (n1 - left + 1) / (k - left + 1))
    right_rate = -log((n1 - right + 1) * (k - right + 1) / right / (n2 - k + right))
    p1 = 2 * half
    p2 = p1 + exp(peak - weight(left)) / left_rate
    p3 = p2 + exp(peak - weight(right - 1)) / right_rate
    while True:
        u, v = random.uniform() * p3, random.uniform()
        if u < p1:
            x = int(left + u)
        elif u <= p2:
            x, v = int(left + log(v) / left_rate), v * (u - p1) * left_rate
        else:
            x, v = int(right - log(v) / right_rate), v * (u - p2) * right_rate
        if max(0, k - n2) <= x <= min(n1, k) and (v <= 0 or log(v) <= peak - weight(x)):
            return x


def hypergeometric(random: RandomStream, white: float, black: float, drawn: float) -> float:
    if not math.isfinite(white + black + drawn):
        return nan
    white, black, drawn = round(white), round(black), round(drawn)
    total = white + black
    if min(white, black, drawn) < 0 or drawn > total:
        return nan
    if max(white, black, drawn) >= INT_MAX:
        return HYPERGEOMETRIC.q(False, False, random.uniform(), white, black, drawn)
    n1, n2, k = min(white, black), max(white, black), min(drawn, total - drawn)
    x, mode = 0, int((k + 1) * (n1 + 1) / (total + 2))
    if mode >= 10:
        x = _large_hypergeometric(random, n1, n2, k, mode)
    elif n1 and k:
        lgamma, u = math.lgamma, random.uniform()
        term = exp(lgamma(n2 + 1) + lgamma(total - k + 1) - lgamma(n2 - k + 1) - lgamma(total + 1))
        while u > term and x < min(n1, k):
            u -= term
            term *= (n1 - x) * (k - x) / (x + 1) / (n2 - k + x + 1)
            x += 1
    if 2 * drawn >= total:
        return drawn - black + x if white > black else white - x
    return drawn - x if white > black else x
