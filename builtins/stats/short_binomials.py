"""Tails of a few trials, by DiDonato and Morris's (1992) algorithm for the incomplete beta.

Such a tail often falls exactly between two printed digits, as 1/64 does between 0.01562 and
0.01563, so the rounding errors of the algorithm decide what is printed.
"""

from __future__ import annotations

from functools import lru_cache
from math import exp, log

from ..base.normal_quantile import polynomial

_TOLERANCE = 1e-15
_STIRLING = (
    *(-0.00165322962780713, 8.37308034031215e-4, -5.9520293135187e-4),
    *(7.9365066682539e-4, -0.00277777777760991, 0.0833333333333333),
)


def _log_one_plus(x: float) -> float:
    if abs(x) > 0.375:
        return log(1 + x)
    t = x / (x + 2)
    top = polynomial((-0.0178874546012214, 0.405303492862024, -1.29418923021993, 1.0), t * t)
    bottom = polynomial((-0.0845104217945565, 0.747811014037616, -1.62752256355323, 1.0), t * t)
    return t * 2 * (top / bottom)


def _log_reciprocal(b: float) -> float:
    """`log(gamma(b) / gamma(b + 1))` by Stirling's series, for b of 8 or more."""
    h = 1 / b
    x, sums, series = 1 / (h + 1), [1.0], 0.0
    for _ in _STIRLING[1:]:
        sums.insert(0, x + x * x * sums[0] + 1)
    for coefficient, total in zip(_STIRLING, sums, strict=True):
        series = series * (1 / (b * b)) + coefficient * total
    small, large = sorted(((b + 0.5) * _log_one_plus(h), log(b) - 1))
    return series * (h / (h + 1) / b) - small - large


def _log_beta(a: int, b: int) -> float:
    (a, b), first, second = sorted((a, b)), 1.0, 1.0
    for k in range(a - 1, 0, -1):
        first *= k / b / (k / b + 1)
    if b >= 8:
        return log(first) + _log_reciprocal(b)
    for k in range(b - 1, 0, -1):
        second *= k / (1 + k)
    return log(first) + log(second)


def _power_series(a: int, b: int, x: float) -> float:
    total, factor = 0.0, 1.0
    for n in range(1, b):
        factor *= (0.5 - b / n + 0.5) * x
        total += factor / (a + n)
        if abs(factor / (a + n)) <= _TOLERANCE / a:
            break
    return exp(a * log(x) - _log_beta(a, b)) / a * (a * total + 1)


def _steps_up(b: int, x: float, y: float, count: int) -> float:
    """`I(x; 1, b) - I(x; 1 + count, b)`, where y is `1 - x`."""
    log_x = _log_one_plus(-y) if y <= 0.375 else log(x)
    log_y = _log_one_plus(-x) if x <= 0.375 else log(y)
    scale = 708 if count > 1 else 0
    total = term = exp(-scale)
    for k in range(count - 1):
        term *= (1 + b + k) / (2 + k) * x
        total += term
    return exp(scale) * exp(log_x + b * log_y - _log_beta(1, b)) * total


@lru_cache(maxsize=4096)
def beta_tails(x: float, a: int, b: int) -> tuple[float, float] | None:
    """The lower and upper tails; `None` where the algorithm turns to asymptotic expansions."""
    y = 0.5 - x + 0.5
    if min(a, b) >= 8:
        return None
    below_mean = (a + b) * y - b if a > b else a - (a + b) * x
    swapped = x > 0.5 if min(a, b) == 1 else below_mean < 0
    if swapped:
        a, b, x, y = b, a, y, x
    if b == 1 or (b * x <= 0.7 and (a > 1 or x < 0.1)):
        tail = _power_series(a, b, x)
    elif a == 1 and x >= 0.29:
        tail, swapped = _power_series(b, a, y), not swapped
    elif a > 1 and x <= 0.7:
        tail = _steps_up(a, y, x, b - 1) + _power_series(a, 1, x)
    else:
        return None
    return (0.5 - tail + 0.5, tail) if swapped else (tail, 0.5 - tail + 0.5)
