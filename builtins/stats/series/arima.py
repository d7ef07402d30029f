"""Fitting seasonal ARIMA models, with regressors and missing values."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import astuple
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA,
    Array,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    field,
    is_data_frame,
    is_numeric,
    length_of,
    make_list,
    make_matrix,
    make_named,
    row_count,
    warn,
)

from ...base.householder import decompose
from ...base.scipy_parts import lapack
from ...base.shapes import frame_as_matrix
from ...base.summaries import long_sum
from ..optimisation.optim import Method, control_settings, hessian_at, minimise
from ..optimisation.problem import Minimum
from .arma import smallest_root
from .kalman import Start, arima_list, arima_space, run_filter
from .likelihood import (
    DIFFUSE,
    Orders,
    conditional_residuals,
    exact_terms,
    half_log,
    invertible,
    mean_square,
    stationary,
    unconstrained,
)
from .times import as_ts, column_count, column_names, columns_of, like, timing

Criterion = Callable[[Array], float]


def _triple(order: Value, name: str) -> list[int]:
    if not is_numeric(order) or length_of(order) != 3 or not (as_doubles(order) >= 0).all():
        raise RError(f"'{name}' must be a non-negative numeric vector of length 3")
    return as_integers(order).tolist()


def _orders(order: Value, seasonal: Value, rate: float) -> Orders:
    p, d, q = _triple(Integer([0, 0, 0]) if order is MISSING else order, "order")
    cycle, period = [0, 0, 0], math.nan
    if isinstance(seasonal, List):
        if field(seasonal, "order") is None:
            raise RError("'seasonal' must be a list with component 'order'")
        cycle = _triple(field(seasonal, "order"), "seasonal$order")
        period = as_float(field(seasonal, "period") or math.nan)
    elif seasonal is not MISSING:
        if not is_numeric(seasonal):
            raise RError("'seasonal' must be a list with component 'order'")
        if length_of(seasonal) != 3:
            raise RError("'seasonal' is of the wrong length")
        cycle = _triple(seasonal, "seasonal")
    return Orders(p, q, cycle[0], cycle[2], int(period if period > 0 else rate), d, cycle[1])


def _regressors(ctx: Context, xreg: Value, n: int, mean: bool) -> tuple[Array, list[str]]:
    design, names = np.ones((n, int(mean))), ["intercept"] * mean
    if xreg is None:
        return design, names
    if row_count(xreg) != n:
        raise RError("lengths of 'x' and 'xreg' do not match")
    xreg, label = frame_as_matrix(xreg), ctx.label("xreg")
    count = column_count(xreg)
    numbered = [label] if count == 1 else [f"{label}{at + 1}" for at in range(count)]
    return np.column_stack([design, columns_of(xreg)]), names + (column_names(xreg) or numbered)


def _complete(x: Array, design: Array) -> tuple[Array, Array]:
    kept = ~np.isnan(x + design.sum(axis=1))
    return x[kept], design[kept]


def _regression(x: Array, design: Array, orders: Orders) -> tuple[Array, Array]:
    """Least-squares coefficients of the regressors, and their standard errors."""
    y, columns = _complete(orders.differenced(x), orders.differenced(design))
    if len(y) <= design.shape[1] or not columns.any():
        y, columns = _complete(x, design)
    qr = decompose(columns)
    if qr.rank < design.shape[1]:
        raise RError("non-finite value supplied by optim")
    effects, inverse = qr.qty(y), lapack().dpotri(qr.r())[0]
    variance = np.float64(long_sum(qr.unexplained(effects) ** 2)) / (len(y) - qr.rank)
    return qr.solve(effects, math.nan), np.sqrt(inverse.diagonal() * variance)


def _check_stationary(coef: Array, orders: Orders, source: str) -> None:
    for block, kind in zip(orders.blocks[::2], ("", "seasonal "), strict=True):
        if smallest_root(coef[block]) <= 1:
            raise RError(f"non-stationary {kind}AR part{source}")


class Search:
    """Minimises criteria over the coefficients that are not fixed."""

    def __init__(self, fixed: Array, method: str, settings: dict[str, Any]) -> None:
        self.fixed, self.free = fixed, np.isnan(fixed)
        self.method, self.settings = method, settings

    def filled(self, values: Array) -> Array:
        coef = self.fixed.copy()
        coef[self.free] = values
        return coef

    def minimum(self, criterion: Criterion, start: Array) -> Minimum:
        if not np.isfinite(start[self.free]).all():
            raise RError("non-finite value supplied by optim")
        found = minimise(
            lambda values: criterion(self.filled(values)),
            start[self.free],
            None,
            self.method,
            **self.settings,
        )
        return found._replace(par=self.filled(found.par))

    def variance(self, criterion: Criterion, coef: Array, n: int) -> Array:
        if not self.free.any():
            return np.zeros((0, 0))
        curvature = hessian_at(
            lambda values: criterion(self.filled(values)), coef[self.free], **self.settings
        )
        return as_array(call("solve", curvature * n))


def _with_invertible_ma(coef: Array, orders: Orders, free: Array) -> Array:
    coef = coef.copy()
    for block in orders.blocks[1::2]:
        if free[block].all():
            coef[block] = invertible(coef[block])
    return coef


def fit_transformed(
    criterion: Criterion, start: Array, orders: Orders, search: Search, n: int
) -> tuple[Minimum, Array]:
    """The estimates and their variance, from a search that keeps the model stationary."""

    def transformed(values: Array) -> float:
        return criterion(orders.with_ar(values, stationary))

    start = _with_invertible_ma(orders.with_ar(start, unconstrained), orders, search.free)
    found = search.minimum(transformed, start)
    best = _with_invertible_ma(found.par, orders, search.free)
    coef, slopes, step = orders.with_ar(best, stationary), np.eye(len(best)), 1e-3
    for block in orders.blocks[::2]:
        for at in range(block.start, block.stop):
            moved = stationary((best + step * slopes[at])[block])
            slopes[at, block] = (moved - coef[block]) / step
    slopes = slopes[np.ix_(search.free, search.free)]
    variance = slopes.T @ search.variance(transformed, best, n) @ slopes
    return found._replace(par=coef, value=transformed(best)), variance


def _given(values: Value, count: int, complaint: str) -> Array:
    if values is not None and length_of(values) != count:
        raise RError(complaint)
    return np.full(count, np.nan) if values is None else as_doubles(values)


@builtin("arima")
def arima(
    ctx: Context,
    x: Value,
    order: Value = MISSING,
    seasonal: Value = MISSING,
    xreg: Value = None,
    include_mean: bool = True,
    transform_pars: bool = True,
    fixed: Value = None,
    init: Value = None,
    method: Literal["CSS-ML", "ML", "CSS"] = "CSS-ML",
    n_cond: int = 0,
    SSinit: Start = "Gardner1980",
    optim_method: Method = "BFGS",
    optim_control: Value = None,
    kappa: float = 1e6,
) -> Value:
    """Fit an autoregressive integrated moving-average model to a series.

    order: `c(p, d, q)`: the AR order, the number of differences and the MA order.
    seasonal: the same three for the seasonal part, or a list of `order` and `period`.
    xreg: regressors, with a row for each time.
    method: maximum likelihood ("ML"), conditional least squares ("CSS"), or one after the other.

    Example:
        arima(lh, order = c(1, 0, 1))
    """
    if column_count(x) > 1 or (is_data_frame(x) and length_of(x) > 1):
        raise RError("only implemented for univariate time series")
    x = as_ts(call("as.ts", x))
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    y, orders = as_doubles(x), _orders(order, seasonal, timing(x)[2])
    design, labels = _regressors(ctx, xreg, len(y), include_mean and not orders.lags)
    arma, lost, total = orders.count, len(orders.delta), orders.count + len(labels)
    known = _given(fixed, total, "wrong length for 'fixed'")
    free, (observed, rows) = np.isnan(known), _complete(y, design)
    if method == "CSS-ML" and len(observed) < len(y):
        method = "ML"
    transform_pars = transform_pars and bool(free.any())
    if transform_pars and not all(free[block].all() for block in orders.blocks[::2]):
        warn("some AR parameters were fixed: setting transform.pars = FALSE")
        transform_pars = False
    if (n := len(observed) - lost) <= 0:
        raise RError("too few non-missing observations")

    # The search runs over orthogonal combinations of the regressors.
    start, scale, rotation = np.zeros(total), np.ones(total), np.eye(total)
    if len(labels) > 1 and free[arma:].all() and len(rows) >= len(labels):
        known_rows = design[~np.isnan(design).any(axis=1)]
        rotation[arma:, arma:] = np.linalg.svd(known_rows, full_matrices=False)[2].T
        design = as_array(call("%*%", design, rotation[arma:, arma:]))
    design = np.asfortranarray(design)
    if labels:
        start[arma:], errors = _regression(y, design, orders)
        scale[arma:] = 10 * errors
    wished = _given(init, total, "'init' is of the wrong length")
    start = np.where(np.isnan(wished), start, wished)
    if method == "ML":
        _check_stationary(start, orders, "")
    settings = {"parscale": scale[free]} | control_settings(optim_control, int(free.sum()))
    search = Search(known, optim_method, settings)
    skipped = lost + max(n_cond, orders.p + orders.period * orders.seasonal_p)

    def noise(coef: Array) -> Array:
        return y - design.dot(coef[arma:]) if labels else y

    def squares(coef: Array) -> float:
        return half_log(mean_square(conditional_residuals(noise(coef), orders, coef, skipped)))

    def likelihood(coef: Array) -> float:
        scale, log_variance = exact_terms(noise(coef), orders, coef, kappa, SSinit)
        return half_log(scale) + log_variance / 2

    if method == "CSS-ML":
        rough = search.minimum(squares, start)
        start = start if rough.convergence else np.where(free, rough.par, start)
        _check_stationary(start, orders, " from CSS")
    if transform_pars and method != "CSS":
        found, variance = fit_transformed(likelihood, start, orders, search, n)
    else:
        criterion = squares if method == "CSS" else likelihood
        found = search.minimum(criterion, start)
        variance = search.variance(criterion, found.par, n)
    if found.convergence:
        warn(f"possible convergence problem: optim gave code = {found.convergence}")

    polynomials = (*orders.polynomials(found.par), orders.delta)
    run = run_filter(noise(found.par), arima_space(*polynomials, kappa, SSinit))
    if method == "CSS":
        shocks = conditional_residuals(noise(found.par), orders, found.par, skipped)
        residuals, sigma2 = np.append(np.zeros(len(y) - len(shocks)), shocks), mean_square(shocks)
    else:
        residuals = run.residuals()
        sigma2 = (residuals[run.variances < DIFFUSE] ** 2).sum() / n
    deviance = 2 * n * found.value + n + n * math.log(2 * math.pi)
    names = [
        f"{kind}{at + 1}"
        for kind, count in zip(("ar", "ma", "sar", "sma"), astuple(orders), strict=False)
        for at in range(count)
    ] + labels
    turn, estimated = rotation[np.ix_(free, free)], np.array(names, object)[free]
    parts = {
        "coef": make_named(rotation @ found.par, names),
        "sigma2": sigma2,
        "var.coef": make_matrix(turn @ variance @ turn.T, estimated, estimated)
        if free.any()
        else Double([]),
        "mask": free,
        "loglik": -0.5 * deviance,
        "aic": NA if method == "CSS" else deviance + 2 * free.sum() + 2,
        "arma": Integer(astuple(orders)),
        "residuals": like(x, residuals),
        "call": ctx.match_call(),
        "series": ctx.label("x"),
        "code": found.convergence,
        "n.cond": float(skipped) if method == "CSS" else 0,
        "nobs": n,
        "model": arima_list(*polynomials, run.last),
    }
    return make_list(parts, "Arima")
