"""The gamma function and its relatives, and Bessel functions."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import builtin, call, call_with
from minir.values import Array, Complex, RError, Symbol, Value, make_call, warn

from .elementwise import elementwise
from .scipy_parts import special

# Python's own gamma functions serve short vectors, which spares them the import of scipy.
_SHORT = 2000
_FEW_FACTORS = 30


def _gamma_of(x: float) -> float:
    if 0 < x <= 171 and x.is_integer():
        return float(math.factorial(int(x) - 1))
    try:
        return math.gamma(x)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


def _log_gamma_of(x: float) -> float:
    try:
        return math.log(abs(_gamma_of(x))) if 1e-300 < x <= 10 else math.lgamma(x)
    except (ValueError, OverflowError):
        return math.inf


def _gamma(x: Array) -> Array:
    if len(x) < _SHORT:
        return np.array([_gamma_of(number) for number in x.tolist()])
    return np.where(x == 0, np.nan, special.gamma(x))


def _log_gamma(x: Array) -> Array:
    if len(x) < _SHORT:
        return np.array([_log_gamma_of(number) for number in x.tolist()])
    return special.gammaln(x)


def _real(kernel: Callable[[Array], Array], x: Value) -> Value:
    if type(x) is Complex:
        raise RError("unimplemented complex function")
    return elementwise(kernel, x)


@builtin("gamma", dispatch="Math", primitive=True)
def gamma(x: Value) -> Value:
    """The gamma function; for a whole number n, the factorial of n - 1."""
    return _real(_gamma, x)


@builtin("lgamma", dispatch="Math", primitive=True)
def lgamma(x: Value) -> Value:
    """The logarithm of the size of the gamma function."""
    return _real(_log_gamma, x)


@builtin("factorial")
def factorial(x: Value) -> Value:
    """The product of the whole numbers up to each value.

    x: whole numbers, not negative.

    Example:
        factorial(5)
    """
    if type(x) in (int, float) and x >= 0:
        return _gamma_of(x + 1.0)
    raised = make_call("+", Symbol("x"), 1.0)
    return call_with(
        "gamma", [call_with("+", [x, 1.0], shown=raised)], shown=make_call("gamma", raised)
    )


@builtin("lfactorial")
def lfactorial(x: Value) -> Value:
    """The logarithm of the factorial, which stays finite for large numbers."""
    return call("lgamma", call("+", x, 1.0))


def _polygamma(x: Array, order: Array) -> Array:
    order = np.rint(order)
    at_pole = np.where(order % 2 == 1, np.inf, np.nan)
    values = special.polygamma(np.maximum(order, 0), x)
    return np.where(order < 0, np.nan, np.where((x <= 0) & (x == np.floor(x)), at_pole, values))


@builtin("digamma", dispatch="Math", primitive=True)
def digamma(x: Value) -> Value:
    """The derivative of `lgamma`."""
    return elementwise(_polygamma, x, 0)


@builtin("trigamma", dispatch="Math", primitive=True)
def trigamma(x: Value) -> Value:
    """The second derivative of `lgamma`."""
    return elementwise(_polygamma, x, 1)


@builtin("psigamma")
def psigamma(x: Value, deriv: Value = 0) -> Value:
    """A derivative of `digamma`."""
    return elementwise(_polygamma, x, deriv)


def _of_two_shapes(name: str, at_infinity: float) -> Callable[[Array, Array], Array]:
    def kernel(a: Array, b: Array) -> Array:
        least = np.minimum(a, b)
        edges = [least < 0, least == 0, np.isinf(a + b)]
        return np.select(edges, [np.nan, np.inf, at_infinity], getattr(special, name)(a, b))

    return kernel


_log_beta = _of_two_shapes("betaln", -math.inf)


@builtin("beta")
def beta(a: Value, b: Value) -> Value:
    """The beta function."""
    return elementwise(_of_two_shapes("beta", 0), a, b)


@builtin("lbeta")
def lbeta(a: Value, b: Value) -> Value:
    """The logarithm of the beta function."""
    return elementwise(_log_beta, a, b)


def _choose(n: float, k: float) -> float:
    if not math.isfinite(k) or n != n:
        return 0.0 if math.isinf(k) and math.isfinite(n) else math.nan
    count = round(k)
    if count < 0:
        return 0.0
    is_whole = math.isfinite(n) and abs(n - round(n)) <= 1e-7 * max(1, abs(n))
    if n < 0 and count >= _FEW_FACTORS:
        return (-1) ** count * _choose(count - n - 1, count)
    if is_whole and n >= 0:
        if n < count:
            return 0.0
        count = min(count, round(n) - count)
    if count >= _FEW_FACTORS:
        if is_whole and n <= 1029:
            return float(math.comb(round(n), count))
        return float(special.binom(n, count))
    product = 1.0
    for step in range(1, count + 1):
        product *= (n - step + 1) / step
    return float(np.rint(product)) if is_whole else product


def _whole_counts(k: Array) -> Array:
    counts = np.rint(k)
    for given, count in zip(k[abs(k - counts) > 1e-7], counts[abs(k - counts) > 1e-7], strict=True):
        warn(f"'k' ({given:.2f}) must be integer, rounded to {count:.0f}")
    return counts


def _choices(n: Array, k: Array) -> Array:
    return np.array(list(map(_choose, n.tolist(), _whole_counts(k).tolist())))


@builtin("choose")
def choose(n: Value, k: Value) -> Value:
    """The number of ways to pick k things out of n, in any order.

    n: how many there are.
    k: how many are picked.

    Example:
        choose(52, 5)
    """
    if type(n) in (int, float) and type(k) in (int, float) and n == n and float(k).is_integer():
        return _choose(n, k)
    return elementwise(_choices, n, k)


def _log_choices(n: Array, k: Array) -> Array:
    k = _whole_counts(k)
    n = np.where(n < 0, k - n - 1, n)
    by_gamma = _log_gamma(n + 1) - _log_gamma(k + 1) - _log_gamma(n - k + 1)
    by_beta = -np.log(n + 1) - _log_beta(n - k + 1, k + 1)
    cases = [k < 0, (k == 0) | (k == n), (k == 1) | (k == n - 1), n < k]
    return np.select(cases, [-np.inf, 0, np.log(n), by_gamma], by_beta)


@builtin("lchoose")
def lchoose(n: Value, k: Value) -> Value:
    """The logarithm of `choose`, which stays finite for large numbers."""
    return elementwise(_log_choices, n, k)


def _bessel(name: str, x: Value, nu: Value) -> Value:
    return elementwise(lambda x, nu: np.where(x < 0, np.nan, getattr(special, name)(nu, x)), x, nu)


@builtin("besselI")
def bessel_i(x: Value, nu: Value, expon_scaled: bool = False) -> Value:
    """The modified Bessel function of the first kind."""
    return _bessel("ive" if expon_scaled else "iv", x, nu)


@builtin("besselK")
def bessel_k(x: Value, nu: Value, expon_scaled: bool = False) -> Value:
    """The modified Bessel function of the third kind."""
    return _bessel("kve" if expon_scaled else "kv", x, nu)


@builtin("besselJ")
def bessel_j(x: Value, nu: Value) -> Value:
    """The Bessel function of the first kind."""
    return _bessel("jv", x, nu)


@builtin("besselY")
def bessel_y(x: Value, nu: Value) -> Value:
    """The Bessel function of the second kind."""
    return _bessel("yv", x, nu)
