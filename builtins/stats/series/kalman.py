"""Linear Gaussian state-space models with one observed series (Durbin and Koopman)."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple

import numpy as np

from minir.runtime import REQUIRED, builtin
from minir.values import (
    NA_REAL,
    Array,
    Double,
    RError,
    Value,
    as_doubles,
    field,
    fields,
    make_list,
    make_named,
    set_attr,
)

from ...base.elementwise import from_libm
from ...base.householder import identity
from .arma import nonsingular, padded, with_one
from .filter_steps import filter_steps
from .state_variance import state_variance

Start = Literal["Gardner1980", "Rossignol2011"]
_log = from_libm(np.log)


class StateSpace(NamedTuple):
    """The fields carry the names that R's model lists use."""

    Z: Array
    """What an observation sees of the state."""
    a: Array
    """The estimate of the state."""
    P: Array
    """Its variance."""
    T: Array
    """The transition."""
    V: Array
    """The variance that a transition adds."""
    h: float
    """The variance of an observation's error."""
    Pn: Array
    """The variance of the prediction of the state."""


class Filtered(NamedTuple):
    errors: Array
    variances: Array
    last: StateSpace
    states: Array
    """The estimate of the state after each observation, if it was asked for."""
    spreads: Array
    """The variance of each prediction of the state, if it was asked for."""

    def residuals(self) -> Array:
        return self.errors / np.sqrt(self.variances)


def state_space(mod: Value) -> StateSpace:
    """A model from its R list."""
    parts = [field(mod, name) for name in StateSpace._fields]
    if any(part is None for part in parts):
        raise RError("invalid argument type")
    seen, state, *_ = numbers = [as_doubles(part) for part in parts]
    size = len(state)
    if list(map(len, numbers)) != [size, size, size**2, size**2, size**2, 1, size**2] or not size:
        raise RError("invalid argument type")
    p, t, v, pn = (numbers[at].reshape((size, size), order="F") for at in (2, 3, 4, 6))
    return StateSpace(seen, state, p, t, v, float(numbers[5][0]), pn)


def run_filter(
    y: Array, model: StateSpace, fresh: int = 0, states: bool = False, spreads: bool = False
) -> Filtered:
    """The Kalman filter. `Pn` is taken as given up to step `fresh`."""
    n, size = len(y), len(model.a)
    vectors, matrices = np.zeros((3, size)), np.array([model.P, model.Pn, model.V, model.V])
    vectors[0], found = model.a, np.full((2, n), NA_REAL)
    kept = np.zeros((n * states, size)), np.zeros((n * spreads, size, size))
    places, seen = model.T.nonzero(), model.Z.nonzero()[0]
    is_arma = np.array_equal(model.T[:, 1:], identity(size)[:, :-1]) and not model.h
    terms = (
        *places,
        model.T[places],
        model.T[: size * is_arma, 0],
        seen,
        model.Z[seen],
        float(model.h),
    )
    filter_steps(n * (20 + 6 * size * size), y, *terms, fresh, vectors, matrices, found, *kept)
    last = model._replace(a=vectors[0], P=matrices[0], Pn=matrices[1])
    return Filtered(found[0], found[1], last, *kept)


def likelihood_terms(run: Filtered, limit: float = math.inf) -> tuple[float, float]:
    """The mean squared standardised error and the mean log variance, for those under `limit`."""
    counted = run.variances < limit
    errors, variances = run.errors[counted], run.variances[counted]
    if not len(errors):
        return math.nan, math.nan
    sums = np.add.accumulate([errors * errors / variances, _log(variances)], axis=1)
    return sums.item(0, -1) / len(errors), sums.item(1, -1) / len(errors)


def forecast(model: StateSpace, steps: int) -> tuple[Array, Array, StateSpace]:
    """The means and variances of the next observations, and the model after them."""
    means, variances, state, spread = np.empty(steps), np.empty(steps), model.a, model.P
    for step in range(steps):
        state, spread = model.T @ state, model.T @ spread @ model.T.T + model.V
        means[step], variances[step] = model.Z @ state, model.Z @ spread @ model.Z + model.h
    return means, variances, model._replace(a=state, P=spread)


def smoothed(y: Array, model: StateSpace, fresh: int = 0) -> tuple[Array, Array]:
    """The mean and variance of each state given the whole series."""
    run, size = run_filter(y, model, fresh, states=True, spreads=True), len(model.a)
    means, spreads = np.empty((len(y), size)), np.empty((len(y), size, size))
    score, information = np.zeros(size), np.zeros((size, size))
    for step in reversed(range(len(y))):
        state, ahead = model.T @ (run.states[step - 1] if step else model.a), run.spreads[step]
        if y[step] != y[step]:
            score, information = model.T.T @ score, model.T.T @ information @ model.T
        else:
            weight = model.Z / run.variances[step]
            carry = model.T @ (np.eye(size) - np.outer(ahead @ weight, model.Z))
            score = weight * run.errors[step] + carry.T @ score
            information = np.outer(weight, model.Z) + carry.T @ information @ carry
        means[step], spreads[step] = state + ahead @ score, ahead - ahead @ information @ ahead
    return means, spreads


def arima_space(ar: Array, ma: Array, delta: Array, kappa: float, start: Start) -> StateSpace:
    """An ARIMA model whose values before the start have the wide variance `kappa`."""
    r, d = max(len(ar), len(ma) + 1), len(delta)
    seen, move = np.concatenate([padded(np.ones(1), r), delta]), np.zeros((r + d, r + d))
    move[:r, :r], move[r:, r:] = np.eye(r, k=1), np.eye(d, k=-1)
    move[: len(ar), 0], move[r : r + 1] = ar, seen
    shock, ahead = padded(with_one(ma), r + d), kappa * np.eye(r + d)
    ahead[:r, :r] = state_variance(ar, ma, r, start == "Gardner1980")
    return StateSpace(
        seen, np.zeros(r + d), np.zeros_like(move), move, np.outer(shock, shock), 0.0, ahead
    )


def arima_list(ar: Array, ma: Array, delta: Array, model: StateSpace) -> Value:
    polynomials = {"phi": ar, "theta": padded(ma, max(len(ar) - 1, len(ma))), "Delta": delta}
    return make_list(polynomials | model._asdict())


@builtin("makeARIMA")
def make_arima(
    phi: Double,
    theta: Double,
    Delta: Double,
    kappa: float = 1e6,
    SSinit: Start = "Gardner1980",
    tol: float = 0.0,
) -> Value:
    """The state-space form of an ARIMA model."""
    parts = phi.data, theta.data, Delta.data
    with nonsingular():
        return arima_list(*parts, arima_space(*parts, kappa, SSinit))


def _with_model(parts: dict[str, Any], mod: Value, last: StateSpace, update: bool) -> Value:
    updated = make_list(fields(mod) | last._asdict()) if update else None
    return set_attr(make_list(parts), "mod", updated)


def _likelihood(run: Filtered) -> dict[str, float]:
    scale, log_variance = likelihood_terms(run)
    return {"Lik": 0.5 * (np.log(scale) + log_variance), "s2": scale}


@builtin("KalmanLike")
def kalman_like(y: Double, mod: Value, nit: int = 0, update: bool = False) -> Value:
    """The profile likelihood of a state-space model."""
    run = run_filter(y.data, state_space(mod), nit)
    return _with_model(_likelihood(run), mod, run.last, update)


@builtin("KalmanRun")
def kalman_run(y: Double, mod: Value, nit: int = 0, update: bool = False) -> Value:
    """The likelihood, residuals and filtered states of a state-space model."""
    run = run_filter(y.data, state_space(mod), nit, states=True)
    values = make_named(list(_likelihood(run).values()), ["Lik", "s2"])
    parts = {"values": values, "resid": run.residuals(), "states": run.states}
    return _with_model(parts, mod, run.last, update)


@builtin("KalmanForecast")
def kalman_forecast(n_ahead: int = 10, mod: Value = REQUIRED, update: bool = False) -> Value:
    """The forecasts of a state-space model, and their variances."""
    means, variances, last = forecast(state_space(mod), n_ahead)
    return _with_model({"pred": means, "var": variances}, mod, last, update)


@builtin("KalmanSmooth")
def kalman_smooth(y: Double, mod: Value, nit: int = 0) -> Value:
    """The states of a state-space model given the whole series, and their variances."""
    means, spreads = smoothed(y.data, state_space(mod), nit)
    return {"smooth": means, "var": spreads}
