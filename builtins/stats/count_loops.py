"""Samplers of counts that need only uniform numbers, in Python that can become native code."""

from __future__ import annotations

from functools import lru_cache
from math import exp, log, pow, sqrt

from ..base.hot_loops import HotLoop, Input, Output
from ..base.random_stream import LentUniforms, UniformSource, index_by_rejection
from .special_functions import LOG_SQRT_2PI

BINOMIAL_REACH = 110
_HALF_WORD, _WORD = 2**31, 2**32 - 1


def _stirling(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


def _log_factorial(k: float) -> float:
    if k >= 16:
        return (k + 0.5) * log(k) - k + LOG_SQRT_2PI + _stirling(k)
    product = 1.0
    for factor in range(2, int(k) + 1):
        product *= factor
    return log(product)


@lru_cache(maxsize=64)
def _binomial_hat(n: int, p: float) -> tuple[float, ...]:
    q, peak = 1 - p, n * p + p
    p1 = int(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = int(peak) + 0.5
    left, right, c = middle - p1, middle + p1, 0.134 + 20.5 / (15.3 + int(peak))
    a, b = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate, p2 = a * (1 + 0.5 * a), b * (1 + 0.5 * b), p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    return middle, c, left_rate, right_rate, p1, p2, p3, p3 + c / right_rate


def _is_under_binomial(x: int, v: float, n: int, p: float, mode: int) -> bool:
    """Whether `v` is at most the probability of `x` over that of the mode."""
    q = 1 - p
    k, variance = max(x - mode, mode - x), n * p * q
    if k <= 20 or k >= variance / 2 - 1:
        ratio, odds = 1.0, p / q
        for i in range(min(x, mode) + 1, max(x, mode) + 1):
            ratio *= odds * (n + 1) / i - odds
        return v <= ratio if x > mode else v * ratio <= 1
    margin = k / variance * ((k * (k / 3 + 0.625) + 0.1666666666666) / variance + 0.5)
    # R's draws are those of a square that wraps round at 32 bits, as it can for a size past 1e8.
    normal, height = ((_HALF_WORD - k * k & _WORD) - _HALF_WORD) / (2 * variance), log(v)
    if height < normal - margin or height > normal + margin:
        return height < normal
    x1, f1, z, w = x + 1.0, mode + 1.0, n + 1.0 - mode, n - x + 1.0
    bound = (mode + 0.5) * log(f1 / x1) + (n - mode + 0.5) * log(z / w)
    errors = _stirling(f1) + _stirling(z) + _stirling(x1) + _stirling(w)
    return height <= bound + (x - mode) * log(w * p / (x1 * q)) + errors


def _large_binomial(random: UniformSource, n: int, p: float) -> int:
    """Kachitvichyanukul and Schmeiser's (1988) algorithm BTPE."""
    middle, c, left_rate, right_rate, p1, p2, p3, p4 = _binomial_hat(n, p)
    while True:
        u, v = random.uniform() * p4, random.uniform()
        if u <= p1:
            return int(middle - p1 * v + u)
        if u <= p2:
            point = middle - p1 + (u - p1) / c
            x, v = int(point), v * c + 1 - abs(middle - point) / p1
        elif u > p3:
            x, v = int(middle + p1 - log(v) / right_rate), v * (u - p3) * right_rate
        else:
            x, v = int(middle - p1 + log(v) / left_rate), v * (u - p2) * left_rate
        is_possible = 0 <= x <= n and v > 0 and (v <= 1 or u > p2)
        if is_possible and _is_under_binomial(x, v, n, p, int(middle)):
            return x


def _small_binomial(random: UniformSource, n: int, p: float) -> int:
    """Inversion, which starts again if the rounded probabilities fall short of the uniform."""
    odds = p / (1 - p)
    while True:
        x, u = 0, random.uniform()
        total = term = pow(1 - p, n)
        while total <= u and x <= BINOMIAL_REACH:
            x += 1
            term *= odds * (n + 1) / x - odds
            total += term
        if total > u:
            return x


def binomial_count(random: UniformSource, n: int, prob: float) -> int:
    p, x = min(prob, 1 - prob), 0
    if n * p >= 30:
        x = _large_binomial(random, n, p)
    elif n * p > 0:
        x = _small_binomial(random, n, p)
    return n - x if prob > 0.5 else x


@HotLoop
def multinomial_counts(
    uniforms: Input, used: Output, rows: Output, size: int, shares: Input
) -> None:
    """`shares` are the chances of each category but the last, among it and the later ones."""
    random = LentUniforms(uniforms, used)
    for row in rows:
        left = size
        for at, share in enumerate(shares):
            row[at] = binomial_count(random, left, share)
            left -= row[at]
        row[len(shares)] = left


def _log_height(x: int, peak: float, n1: int, n2: int, k: int) -> float:
    """Over that of the mode. The order of the steps decides draws from a billion balls."""
    first = peak - _log_factorial(x) - _log_factorial(n1 - x)
    return first - _log_factorial(k - x) - _log_factorial(n2 - k + x)


@lru_cache(maxsize=64)
def _hypergeometric_hat(n1: int, n2: int, k: int, mode: int) -> tuple[float, ...]:
    total = n1 + n2 + 0.0
    half = int(1.5 * sqrt((total - k) * k * n1 * n2 / (total - 1) / total / total)) + 0.5
    left, right, peak = mode - half + 0.5, mode + half + 0.5, -_log_height(mode, 0.0, n1, n2, k)
    left_rate = -log(left * (n2 - k + left) / (n1 - left + 1) / (k - left + 1))
    right_rate = -log((n1 - right + 1) * (k - right + 1) / right / (n2 - k + right))
    p2 = 2 * half + exp(_log_height(int(left), peak, n1, n2, k)) / left_rate
    p3 = p2 + exp(_log_height(int(right - 1), peak, n1, n2, k)) / right_rate
    return left, right, peak, left_rate, right_rate, 2 * half, p2, p3


def _large_hypergeometric(random: UniformSource, n1: int, n2: int, k: int, mode: int) -> int:
    """Kachitvichyanukul and Schmeiser's (1985) algorithm H2PE, without its squeeze."""
    left, right, peak, left_rate, right_rate, p1, p2, p3 = _hypergeometric_hat(n1, n2, k, mode)
    while True:
        u, v = random.uniform() * p3, random.uniform()
        if u < p1:
            x = int(left + u)
        elif u <= p2:
            x, v = int(left + log(v) / left_rate), v * (u - p1) * left_rate
        else:
            x, v = int(right - log(v) / right_rate), v * (u - p2) * right_rate
        is_possible = max(0, k - n2) <= x <= min(n1, k)
        if is_possible and (mode < 100 or x <= 50):
            ratio = 1.0
            for i in range(min(x, mode) + 1, max(x, mode) + 1):
                ratio *= (n1 - i + 1) * (k - i + 1) / (n2 - k + i) / i
            if v <= ratio if x > mode else v * ratio <= 1:
                return x
        elif is_possible and (v <= 0 or log(v) <= _log_height(x, peak, n1, n2, k)):
            return x


@lru_cache(maxsize=64)
def _chance_of_none(n1: int, n2: int, k: int) -> float:
    ways = _log_factorial(n2) + _log_factorial(n1 + n2 - k)
    return exp(ways - _log_factorial(n2 - k) - _log_factorial(n1 + n2))


def _small_hypergeometric(random: UniformSource, n1: int, n2: int, k: int) -> int:
    """Inversion, which starts again if the rounded probabilities fall short of the uniform."""
    first = _chance_of_none(n1, n2, k)
    while True:
        x, u, term = 0, random.uniform(), first
        while u > term > 0:
            u -= term
            term *= (n1 - x) * (k - x) / (x + 1) / (n2 - k + x + 1)
            x += 1
        if u <= term:
            return x


def hypergeometric_count(random: UniformSource, white: int, black: int, drawn: int) -> int:
    total = white + black
    n1, n2, k = min(white, black), max(white, black), min(drawn, total - drawn)
    x, mode = 0, int((k + 1.0) * (n1 + 1) / (total + 2))
    if mode >= 10:
        x = _large_hypergeometric(random, n1, n2, k, mode)
    elif n1 > 0 and k > 0:
        x = _small_hypergeometric(random, n1, n2, k)
    if 2 * drawn >= total:
        return drawn - black + x if white > black else white - x
    return drawn - x if white > black else x


@HotLoop
def rank_sums(
    uniforms: Input, used: Output, sums: Output, ranks: Output, size: int, rounds: int
) -> None:
    """Wilcoxon's statistic for samples of the ranks; `rounds` is whether `sample.kind` says so."""
    random = LentUniforms(uniforms, used)
    for at in range(len(sums)):
        for rank in range(len(ranks)):
            ranks[rank] = rank
        total = 0
        for taken in range(size):
            left = len(ranks) - taken
            pick = int(left * random.uniform()) if rounds else index_by_rejection(random, left)
            total += ranks[pick] - taken
            ranks[pick] = ranks[left - 1]
        sums[at] = total


def _cell(u: float, row: int, column: int, total: int, logs: Input) -> int:
    """A hypergeometric count, by inversion outward from its mean (Patefield 1981)."""
    rest, start = total - row - column, int(row * (column / total) + 0.5)
    margins = logs[row] + logs[total - row] + logs[total - column] + logs[column] - logs[total]
    up = down = start
    above = below = mass = exp(
        margins - logs[start] - logs[column - start] - logs[row - start] - logs[rest + start]
    )
    while mass < u:
        rising, falling = (column - up) * (row - up), down * (rest + down)
        if rising:
            up += 1
            above *= rising / (up * (rest + up))
            mass += above
            if mass >= u:
                return up
        if falling:
            down -= 1
            below *= falling / ((column - down) * (row - down))
            mass += below
            if mass >= u:
                return down
        if rising == 0 and falling == 0:
            break
    return start


@HotLoop
def fill_tables(
    uniforms: Input, used: Output, tables: Output, rows: Input, columns: Input, logs: Input
) -> None:
    """`logs` are the log factorials up to the grand total."""
    random, last = LentUniforms(uniforms, used), len(columns) - 1
    for table in tables:
        left, everything = table[len(rows) - 1], len(logs) - 1
        for at, column in enumerate(columns):
            left[at] = column
        for i in range(len(rows) - 1):
            cells, row, total = table[i], rows[i], everything
            everything -= row
            for at in range(last):
                column, cell = left[at], 0
                if total:
                    cell = _cell(random.uniform(), row, column, total, logs)
                cells[at], left[at] = cell, column - cell
                row, total = row - cell, total - column
            cells[last] = row
            left[last] -= row
