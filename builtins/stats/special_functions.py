"""Numerical pieces that the distributions share.

Each takes numpy scalars or arrays, or their `Traced` stand-ins. Of those nothing is known, so
`anywhere` says yes and `everywhere` no, and a formula takes no short cut.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from minir.values import EPSILON
from minir.values.storage import lies_between

from ..base.elementwise import from_libm
from ..base.hot_loops import HotLoop, Input, Output
from ..base.normal_quantile import polynomial
from ..base.scipy_parts import special
from .tracing import Traced

Numbers: TypeAlias = Any
"""A number, or an array of numbers or truth values."""

LOG_2PI = 1.837877066409345483560659472811
LOG_SQRT_2PI = 0.918938533204672741780329736406
MANY = 1000
"""On more numbers than this, speed counts for more than R's last bit."""


_exp_by_libm, _log_by_libm = from_libm(np.exp), from_libm(np.log)


def libm_log(x: Numbers) -> Numbers:
    """The C library's, whose last bit decides how a probability such as 1/32 is rounded."""
    if type(x) is Traced:
        return x.from_libm("log")
    return _log_by_libm(x) if type(x) is np.ndarray else math.log(x) if x > 0 else np.log(x)


def libm_exp(x: Numbers) -> Numbers:
    if type(x) is np.ndarray:
        return np.exp(x) if x.size > MANY else _exp_by_libm(x)
    if type(x) is Traced:
        return x.from_libm("exp")
    return np.float64(math.exp(x)) if x < 709 else np.exp(x)


def pick(condition: Numbers, yes: Numbers, no: Numbers) -> Numbers:
    """`numpy.where`, quick for a single condition."""
    if type(condition) is np.ndarray:
        return np.where(condition, yes, no)
    if type(condition) is Traced:
        return condition.pick(yes, no)
    return yes if condition else no


def anywhere(condition: Numbers) -> bool:
    if type(condition) is np.ndarray:
        return bool(np.count_nonzero(condition))
    return type(condition) is Traced or bool(condition)


def everywhere(condition: Numbers) -> bool:
    if type(condition) is np.ndarray:
        return np.count_nonzero(condition) == condition.size
    return type(condition) is not Traced and bool(condition)


def all_between(x: Numbers, low: Numbers, high: Numbers) -> bool:
    """Whether every number lies strictly between its bounds."""
    if type(x) is np.ndarray and type(low) is not np.ndarray and type(high) is not np.ndarray:
        return x.size > 0 and lies_between(x, low, high)
    return everywhere((low < x) & (x < high))


def patch(
    result: Numbers, condition: Numbers, function: Callable[..., Numbers], *args: Numbers
) -> Numbers:
    """`result`, but `function(*args)` where a condition holds; it is called only on those."""
    if type(condition) is not np.ndarray:
        if type(condition) is Traced:
            return condition.patch(result, function, args)
        return function(*args) if condition else result
    if not np.count_nonzero(condition):
        return result
    parts, shape = [result, *args], condition.shape
    for at, part in enumerate(parts):
        if type(part) is not np.ndarray:
            parts[at] = np.array([part]).repeat(condition.size).reshape(shape)
        elif part.shape != shape:
            condition, *parts = np.broadcast_arrays(condition, *parts)
            break
    result = parts[0].astype(float)
    result[condition] = function(*[column[condition] for column in parts[1:]])
    return result


def one_by_one(function: Callable[..., float]) -> Callable[..., Numbers]:
    """A function of single numbers, made to take arrays."""

    def mapped(*args: Numbers) -> Numbers:
        if not any(type(arg) is np.ndarray for arg in args):
            return np.float64(function(*args))
        return np.array([function(*row) for row in np.broadcast(*args)], float)

    return mapped


def _fill_by_rows(results: Output, rows: Input, function: Callable[..., float]) -> None:
    for at, row in enumerate(rows):
        results[at] = function(*row)


_row_loop = cache(partial(HotLoop, _fill_by_rows))


def by_rows(function: Callable[..., float], steps: int, *args: Numbers) -> Numbers:
    """A function of floats, fit for a hot loop and of about so many steps, on numbers or arrays."""
    kinds = [*map(type, args)]
    if Traced in kinds:
        raise TypeError("a loop cannot be traced")
    if np.ndarray not in kinds:
        return np.float64(function(*map(float, args)))
    rows = np.empty((*np.broadcast(*args).shape, len(args)))
    for at, arg in enumerate(args):
        rows[..., at] = arg
    results = np.empty(rows.shape[:-1])
    _row_loop(function)(steps * results.size, results.reshape(-1), rows.reshape(-1, len(args)))
    return results


def _small_stirling_errors() -> Numbers:
    wide = np.longdouble
    pi = np.arccos(wide(-1))
    factorials = [wide(1), np.sqrt(pi) / 2]
    for twice in range(2, 31):
        factorials.append(factorials[-2] * twice / 2)
    n = np.arange(1, 31, dtype=wide) / 2
    errors = np.log(np.array(factorials[1:]) * np.exp(n) / (n**n * np.sqrt(2 * pi * n)))
    return np.array([0, *errors], float)


def _stirling_series(n: Numbers) -> Numbers:
    return (
        polynomial((-691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12), 1 / (n * n))
        / n
    )


_TABULATED = 4096
_HALF_INTEGER_ERRORS = np.concatenate(
    (_small_stirling_errors(), _stirling_series(np.arange(31, 2 * _TABULATED) / 2))
)


def _tabulated_error(twice: Numbers) -> Numbers:
    if type(twice) is Traced:
        return twice.look_up(_HALF_INTEGER_ERRORS)
    return _HALF_INTEGER_ERRORS[twice.astype(np.intp) if type(twice) is np.ndarray else int(twice)]


def _small_stirling_error(n: Numbers) -> Numbers:
    twice = np.floor(pick(n > 0, 2 * n, 0.0))
    return patch(
        _tabulated_error(twice),
        twice != 2 * n,
        lambda n: special.gammaln(n + 1) - (n + 0.5) * np.log(n) + n - LOG_SQRT_2PI,
        n,
    )


def stirling_error(n: Numbers) -> Numbers:
    """The logarithm of n! over Stirling's approximation to it."""
    if all_between(n, -0.5, _TABULATED):
        twice = n + n
        if everywhere(np.floor(twice) == twice):
            return _tabulated_error(twice)
    return patch(_stirling_series(n), n <= 15, _small_stirling_error, n)


_ODD_NUMBERS = tuple(map(float, range(3, 21, 2)))


def _close_deviance(x: Numbers, mean: Numbers) -> Numbers:
    v = (x - mean) / (x + mean)
    total, term, square = (x - mean) * v, 2 * x * v, v * v
    for odd in _ODD_NUMBERS:
        term = term * square
        total = total + term / odd
    return total


def deviance_part(x: Numbers, mean: Numbers) -> Numbers:
    """`x log(x / mean) + mean - x`, without cancellation (Loader 2000)."""
    logarithm = libm_log(x / mean)
    direct = pick(x > mean, x * (logarithm - 1) + mean, x * logarithm + mean - x)
    return patch(direct, abs(x - mean) < 0.1 * (x + mean), _close_deviance, x, mean)


def _power(base: Numbers, complement: Numbers, n: Numbers, log: bool) -> Numbers:
    """`base ^ n`, where `complement` is `1 - base` and may be the more accurate."""
    logarithm = pick(n == 0, 0.0, n * pick(base < 0.5, np.log(base), np.log1p(-complement)))
    if log:
        return logarithm
    return pick((base < 0.5) | (1 - base == complement), base**n, np.exp(logarithm))


def binomial_term(x: Numbers, n: Numbers, p: Numbers, q: Numbers, log: bool) -> Numbers:
    """The binomial probability by Loader's saddle point method, for any real 0 <= x <= n."""
    core = stirling_error(n) - stirling_error(x) - stirling_error(n - x)
    core = core - deviance_part(x, n * p) - deviance_part(n - x, n * q)
    result = core - 0.5 * (LOG_2PI + libm_log(x) + np.log1p(-x / n))
    if not log:
        result = libm_exp(result)
    if all_between(x, 0, n):
        return result
    result = patch(result, x == 0, partial(_power, log=log), q, p, n)
    return patch(result, x == n, partial(_power, log=log), p, q, n)


def poisson_term(x: Numbers, mean: Numbers, log: bool) -> Numbers:
    """The Poisson probability, for any real x >= 0."""
    core, spread = -stirling_error(x) - deviance_part(x, mean), 2 * math.pi * x
    if anywhere(zero := x == 0):
        core, spread = pick(zero, -mean, core), pick(zero, 1.0, spread)
    core = pick(mean == np.inf, -np.inf, core)
    return core - 0.5 * np.log(spread) if log else np.exp(core) / np.sqrt(spread)


def _continued_fraction(term: Callable[[int], tuple[Numbers, Numbers]]) -> Numbers:
    """`1 / (b0 + a1 / (b1 + ...))` by Lentz's method; `term(k)` is `(ak, bk)`."""
    value = upper = term(0)[1]
    lower = 0.0
    for k in range(1, 5000):
        a, b = term(k)
        lower, upper = 1 / (b + a * lower), b + a / upper
        value = value * (upper * lower)
        if k % 2 and not anywhere(abs(upper * lower - 1) > EPSILON):
            break
    return 1 / value


def log_gamma_tail(x: Numbers, shape: Numbers, lower: bool) -> Numbers:
    """The logarithm of a tail of the gamma distribution that is too small for a double."""
    lead = poisson_term(shape, x, True) + np.log(shape)
    if not lower:
        fraction = _continued_fraction(lambda k: (k * (shape - k), x + 2 * k + 1 - shape))
    else:
        fraction = _continued_fraction(
            lambda k: (-(shape + k // 2) * x if k % 2 else k // 2 * x, shape + k)
        )
    return lead + np.log(fraction)


def log_beta_tail(x: Numbers, y: Numbers, a: Numbers, b: Numbers) -> Numbers:
    """The logarithm of a lower tail of the beta distribution that is too small for a double.

    `y` is `1 - x`, and may be the more accurate.
    """

    def term(k: int) -> tuple[Numbers, Numbers]:
        m = k // 2
        top = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        return top * x / ((a + k - 1) * (a + k)), 1.0

    lead = _power(x, y, a, True) + _power(y, x, b, True) - np.log(a) - special.betaln(a, b)
    return lead + np.log(_continued_fraction(term))
