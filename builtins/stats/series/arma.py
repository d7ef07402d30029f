"""The theory of ARMA processes: weights, autocovariances, and simulation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from minir.runtime import REQUIRED, Promise, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    field,
    length_of,
    make_matrix,
    make_named,
)

from .filters import convolved, distances, recursed
from .times import starting


@contextmanager
def nonsingular() -> Iterator[None]:
    """Reports a singular system of equations as an R error."""
    try:
        yield
    except np.linalg.LinAlgError:
        raise RError("system is exactly singular") from None


def padded(values: Array, length: int) -> Array:
    """An array cut, or filled with zeros, to a length."""
    result = np.zeros(length)
    result[: len(values)] = values[:length]
    return result


def with_one(values: Array) -> Array:
    """The coefficients of a polynomial whose constant is 1."""
    return np.concatenate([[1.0], values])


def psi_weights(ar: Array, ma: Array, count: int) -> Array:
    """The first weights of the process as an infinite moving average, from lag zero."""
    return recursed(padded(with_one(ma), count), ar)


def shock_covariances(ar: Array, ma: Array) -> Array:
    """At each lag, the covariance of the process with the later moving-average part."""
    return np.correlate(with_one(ma), psi_weights(ar, ma, len(ma) + 1), "full")[len(ma) :]


def autocovariances(ar: Array, ma: Array, count: int) -> Array:
    """The first autocovariances for shocks of unit variance (Brockwell and Davis, 3.3)."""
    p = len(ar)
    forcing = padded(shock_covariances(ar, ma), max(count, p + 1))
    if not p:
        return forcing[:count]
    system = np.zeros((p + 1, p + 1))
    np.add.at(system, (np.arange(p + 1)[:, None], distances(p + 1)), with_one(-ar))
    first = np.linalg.solve(system, forcing[: p + 1])
    if count <= p + 1:
        return first[:count]
    return np.concatenate([first, recursed(forcing[p + 1 :], ar, first[:0:-1])])


def extended(ar: Array, partial: float) -> Array:
    """The coefficients of the autoregression one order up."""
    return np.append(ar - partial * ar[::-1], partial)


def levinson(covariances: Array) -> list[Array]:
    """The best autoregression of each order from zero, by the Durbin-Levinson recursion."""
    fits = [np.zeros(0)]
    for order in range(1, len(covariances)):
        ahead = np.subtract.reduce(
            fits[-1] * covariances[order - 1 : 0 : -1], initial=covariances[order]
        )
        variance = np.subtract.reduce(fits[-1] * covariances[1:order], initial=covariances[0])
        fits.append(extended(fits[-1], ahead / variance))
    return fits


def partials_of(fits: list[Array]) -> Array:
    return np.array([fit[-1] for fit in fits[1:]])


def smallest_root(ar: Array) -> float:
    """The least modulus of the roots of the autoregressive polynomial: above 1 if stationary."""
    if not np.isfinite(ar).all():
        raise RError("invalid polynomial coefficient")
    return float(np.abs(np.roots(with_one(-ar)[::-1])).min(initial=np.inf))


@builtin("ARMAacf")
def arma_acf(
    ar: Value = None, ma: Value = None, lag_max: int | Missing = MISSING, pacf: bool = False
) -> Value:
    """The autocorrelations, or partial autocorrelations, that an ARMA model implies."""
    phi, theta = as_doubles(ar), as_doubles(ma)
    if not len(phi) and not len(theta):
        raise RError("empty model supplied")
    last = max(len(phi), len(theta) + 1) if lag_max is MISSING else lag_max
    shown = last if len(phi) or pacf else max(last, len(theta))
    with nonsingular():
        first = autocovariances(phi, theta, max(len(phi), len(theta) + 1) + 1)
    values, weights = (first / first[0]).tolist(), phi.tolist()
    while len(values) <= shown:
        values.append(sum(w * value for w, value in zip(weights, reversed(values), strict=False)))
    correlations = np.array(values[: shown + 1])
    if pacf:
        return partials_of(levinson(correlations))
    return make_named(correlations, [str(at) for at in range(shown + 1)])


@builtin("ARMAtoMA")
def arma_to_ma(ar: Value = None, ma: Value = None, lag_max: int = REQUIRED) -> Value:
    """The weights of an ARMA process written as an infinite moving average."""
    if lag_max < 1:
        raise RError("invalid value of lag.max")
    return psi_weights(as_doubles(ar), as_doubles(ma), lag_max + 1)[1:]


@builtin("acf2AR")
def acf_to_ar(acf: Double) -> Value:
    """The autoregressions of each order that fit given autocorrelations."""
    orders = range(1, len(acf))
    if not orders:
        raise RError("'acf' must be of length two or more")
    table = np.array([padded(fit, len(orders)) for fit in levinson(acf.data)[1:]])
    return make_matrix(table, [f"ar({at})" for at in orders], [str(at) for at in orders])


def _checked_differences(order: Value, p: int, q: int) -> float:
    if order is None:
        return 0
    if length_of(order) != 3:
        raise RError("'model$order' must be of length 3")
    ar_order, differences, ma_order = as_doubles(order).tolist()
    for name, agrees in (("ar", ar_order == p), ("ma", ma_order == q)):
        if not agrees:
            raise RError(f"inconsistent specification of '{name}' order")
    if differences != round(differences) or differences < 0:
        raise RError("number of differences must be a positive integer")
    return differences


@builtin("arima.sim")
def arima_sim(
    model: Value,
    n: int,
    rand_gen: Function | Missing = MISSING,
    innov: Promise | Missing = MISSING,
    n_start: float = NA_REAL,
    start_innov: Promise | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Simulate a series from an ARIMA model.

    model: a list with the coefficients `ar` and `ma`, and `order` if there are differences.
    n: the length of the series.
    ...: passed to the generator of the shocks, such as `sd`.

    Example:
        arima.sim(list(ar = 0.7), n = 10)
    """
    if not isinstance(model, List):
        raise RError("'model' must be list")
    if n <= 0:
        raise RError("'n' must be strictly positive")
    ar, ma = (as_doubles(call("$", model, name)) for name in ("ar", "ma"))
    if (root := smallest_root(ar)) <= 1:
        raise RError("'ar' part of model is not stationary")
    least = len(ar) + len(ma)
    burn_in = least + math.ceil(6 / math.log(root)) if n_start != n_start else int(n_start)
    if burn_in < least:
        raise RError("burn-in 'n.start' must be as long as 'ar + ma'")
    differences = _checked_differences(field(model, "order"), len(ar), len(ma))

    def shocks(given: Promise | Missing, count: int) -> Array:
        generator = "rnorm" if rand_gen is MISSING else rand_gen
        return as_doubles(call(generator, count, dots) if given is MISSING else given.force())

    early = shocks(start_innov, burn_in)
    if len(early) < burn_in:
        raise RError(f"'start.innov' is too short: need {burn_in} point{'s' * (burn_in != 1)}")
    late = shocks(innov, n)[:n]
    x = np.concatenate([early[:burn_in], late, np.full(n - len(late), NA_REAL)])
    if len(ma):
        x = convolved(x, with_one(ma))
        x[: len(ma)] = 0
    x = recursed(x, ar)[burn_in:]
    for _ in range(int(differences)):
        x = np.append(0.0, x).cumsum()
    return starting(x, 1.0 if burn_in else 1.0 - differences, 1.0)
