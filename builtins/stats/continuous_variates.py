"""Samplers of the gamma and beta distributions and their relatives, for `hot_draws.py`."""

from __future__ import annotations

import math
from functools import lru_cache
from math import exp, inf, log, sqrt

from ..base.normal_quantile import polynomial
from ..base.random_stream import RandomStream

_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
_LARGEST = 1.7976931348623157e308


def _small_gamma(random: RandomStream, shape: float) -> float:
    """Ahrens and Dieter's (1974) algorithm GS."""
    e = 1 + 0.36787944117144233 * shape
    while True:
        p = e * random.uniform()
        x = -log((e - p) / shape) if p >= 1 else exp(log(p) / shape)
        if random.exponential() >= ((1 - shape) * log(x) if p >= 1 else x):
            return x


@lru_cache(maxsize=8)
def _gamma_hat(shape: float) -> tuple[float, float, float, float]:
    square, r = shape - 0.5, 1 / shape
    s, q0 = sqrt(square), polynomial(_Q, r) * r
    if shape <= 3.686:
        centre, spread, c = 0.463 + s + 0.178 * square, 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        centre, spread, c = 1.654 + 0.0076 * square, 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        centre, spread, c = 1.77, 0.75, 0.1515 / s
    return q0, centre, spread, c


def _log_quotient(t: float, s: float, square: float, q0: float) -> float:
    v = t / (s + s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(_A, v) * v
    return q0 - s * t + 0.25 * t * t + (square + square) * log(1 + v)


def gamma(random: RandomStream, shape: float, scale: float) -> float:
    """Ahrens and Dieter's (1982) algorithm GD."""
    if not (0 < shape < inf and 0 < scale < inf):
        if shape != shape or scale != scale:
            return math.nan
        return 0.0 if shape == 0 or scale == 0 else inf if min(shape, scale) > 0 else math.nan
    if shape < 1:
        return scale * _small_gamma(random, shape)
    square = shape - 0.5
    s, t = sqrt(square), random.normal()
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = random.uniform()
    if (5.656854 - s * 12) * u <= t * t * t:
        return scale * (x * x)
    q0, centre, spread, c = _gamma_hat(shape)
    if x > 0 and log(1 - u) <= _log_quotient(t, s, square, q0):
        return scale * (x * x)
    while True:
        e, u = random.exponential(), 2 * random.uniform() - 1
        t = centre - spread * e if u < 0 else centre + spread * e
        if t >= -0.71874483771719:
            q = _log_quotient(t, s, square, q0)
            if q > 0 and c * abs(u) <= math.expm1(q) * exp(e - 0.5 * t * t):
                x = s + 0.5 * t
                return scale * x * x


def chi_squared(random: RandomStream, df: float) -> float:
    return gamma(random, df / 2, 2.0) if 0 <= df < inf else math.nan


def _mean_square(random: RandomStream, df: float) -> float:
    return chi_squared(random, df) / df if df < inf else 1.0


def student(random: RandomStream, df: float) -> float:
    if not df > 0:
        return math.nan
    z = random.normal()
    spread = sqrt(_mean_square(random, df))
    return z / spread if spread else z * inf


def fisher(random: RandomStream, df1: float, df2: float) -> float:
    if not (df1 > 0 and df2 > 0):
        return math.nan
    top = bottom = 1.0
    for turn in range(2):  # A loop, so that the native code holds one gamma sampler.
        top, bottom = bottom, _mean_square(random, df2 if turn else df1)
    return top / bottom if bottom else top * inf


def _log_logistic(u: float, spread: float, scale: float) -> tuple[float, float]:
    v = spread * log(u / (1 - u))
    return v, min(scale * exp(v), _LARGEST) if v < 709.78 else _LARGEST


def beta(random: RandomStream, first: float, second: float) -> float:
    """Cheng's (1978) algorithms BB and BC."""
    if not (first >= 0 and second >= 0):
        return math.nan
    a, b = min(first, second), max(first, second)
    if a == inf:
        return 0.5
    if b == 0:
        return 1.0 * (random.uniform() >= 0.5)
    if a == 0 or b == inf:
        return 1.0 * (first > second)
    total = a + b
    if a > 1:
        spread = sqrt((total - 2) / (2 * a * b - total))
        slope = a + 1 / spread if spread else inf
        while True:
            u1, u2 = random.uniform(), random.uniform()
            v, w = _log_logistic(u1, spread, a)
            z, r = u1 * u1 * u2, slope * v - 1.3862944
            s = a + r - w
            is_sure = s + 2.609438 >= 5 * z or s > log(z)
            # Huge shapes make the test NaN, which accepts.
            if is_sure or not r + total * log(total / (b + w)) < log(z):
                return (w if first == a else b) / (b + w)
    spread, gap = 1 / a, 1 + b - a
    k1 = gap * (0.0138889 + 0.0416667 * a) / (b * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / gap) * a
    while True:
        u1, u2 = random.uniform(), random.uniform()
        z = u1 * u1 * u2
        if 0.25 * u2 + z - u1 * u2 >= k1 if u1 < 0.5 else z > 0.25 and z >= k2:
            continue
        v, w = _log_logistic(u1, spread, b)
        if (u1 >= 0.5 and z <= 0.25) or total * (log(total / (a + w)) + v) - 1.3862944 >= log(z):
            return (a if first == a else w) / (a + w)
