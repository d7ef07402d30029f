"""Fitting autoregressions, with the order chosen by AIC."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Integer,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_str,
    box,
    field,
    fields,
    inherits,
    length_of,
    make_array,
    make_list,
    make_matrix,
    make_named,
    warn,
)

from ...base.printing import shown_digits
from .ar_estimators import (
    Fit,
    burg,
    coefficient_blocks,
    least_squares,
    maximum_likelihood,
    yule_walker,
)
from .arima_methods import write_call
from .arma import nonsingular, partials_of, psi_weights
from .correlation import sample_covariances, usable
from .filters import distances
from .times import column_names, columns_of, following, is_ts, like, timing


def _residuals(x: Array, fit: Fit) -> Array:
    order, misses = len(fit.ar), np.full(x.shape, NA_REAL)
    misses[order:] = x[order:] - (0 if fit.intercept is None else fit.intercept)
    for lag, weights in enumerate(fit.ar, 1):
        misses[order:] -= x[order - lag : len(x) - lag] @ weights.T
    return misses


def _fit(
    ctx: Context,
    method: str,
    x: Value,
    aic: bool,
    order_max: Value,
    na_action: Value,
    demean: bool,
    series: Value,
    intercept: bool = False,
    var_method: int = 1,
) -> Value:
    timed, x = is_ts(x), usable(x, na_action)
    values, names = columns_of(x), column_names(x)
    width, n = values.shape[1], int((~np.isnan(values).any(axis=1)).sum())
    if n < len(values) and method != "Yule-Walker":
        raise RError("NAs in 'x'")
    mean = np.nanmean(values, axis=0) if demean else np.zeros(width)
    values, usual = values - mean, 12 if method == "MLE" else math.floor(10 * math.log10(n))
    last = min(n - 1, usual) if order_max is None else round(as_float(order_max))
    least = int(method in ("Yule-Walker", "Burg"))
    if not least <= last < n:
        limit = "'n.obs'" if method == "Yule-Walker" else "'n.used'"
        raise RError(f"'order.max' must be {f'>= {least}' if last < least else f'< {limit}'}")
    orders = range(0 if aic or least else last, last + 1)
    if method == "MLE" and width > 1:
        raise RError("MLE only implemented for univariate series")
    with nonsingular():
        if method == "Yule-Walker":
            fits = yule_walker(values, last, n)
        elif method == "Burg":
            fits = burg(values, last, var_method)
        elif method == "MLE":
            fits = [maximum_likelihood(values[:, 0], order, demean) for order in orders]
        else:
            fits = least_squares(values, orders, intercept)
    if all(math.isnan(fit.aic) for fit in fits):
        raise RError("singularities in the computation of the projection matrix")
    scores = np.append([fit.aic for fit in fits], [np.inf] * (len(orders) - len(fits)))
    fit = fits[int(np.nanargmin(scores)) if aic else -1]
    order, misses = len(fit.ar), _residuals(values - fit.shift, fit)

    def by_lag(table: Array) -> Value:
        lags = [str(lag + 1) for lag in range(len(table))]
        return make_array(table, [lags, names, names] if width > 1 else ())

    plain = width == 1 and fit.errors is None
    misses = misses[:, 0] if width == 1 else misses
    parts: dict[str, Any] = {
        "order": order if aic else float(order),
        "ar": fit.ar.ravel() if plain else by_lag(fit.ar),
        "var.pred": fit.variance.item() if width == 1 else make_matrix(fit.variance, names, names),
        "x.mean": make_named(mean + fit.shift, None if plain else names),
    }
    if fit.errors is not None:
        parts["x.intercept"] = None if fit.intercept is None else make_named(fit.intercept, names)
    parts |= {
        "aic": make_named(scores - np.nanmin(scores), [str(at) for at in orders]),
        "n.used": len(values),
        "n.obs": n,
        "order.max": float(last),
        "partialacf": by_lag(partials_of([each.ar for each in fits])) if least else None,
        "resid": like(x, misses, names) if timed else misses,
        "method": "Burg2" if var_method != 1 else method,
        "series": ctx.label("x") if series is None else series,
        "frequency": timing(x)[2],
        "call": ctx.match_call(),
    }
    if fit.errors is not None:
        errors = coefficient_blocks(fit.errors[int(intercept) :])
        parts["asy.se.coef"] = {
            "x.mean": make_named(fit.errors[0] if intercept else np.zeros(width), names),
            "ar": errors.ravel() if width == 1 else by_lag(errors),
        }
    elif width == 1 and order:
        covariances = sample_covariances(values, order).ravel()[distances(order)]
        parts["asy.var.coef"] = np.linalg.inv(covariances) * fit.variance / n
    return make_list(parts, "ar")


_METHODS = {
    "ar.yw": "Yule-Walker",
    "ar.burg": "Burg",
    "ar.mle": "MLE",
    "ar.ols": "Unconstrained LS",
}


@builtin("ar")
def ar(
    ctx: Context,
    x: Value,
    aic: bool = True,
    order_max: Value = None,
    method: Literal["yule-walker", "burg", "ols", "mle", "yw"] = "yule-walker",
    na_action: Value = MISSING,
    series: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit an autoregression.

    aic: whether to choose the order by AIC; otherwise it is `order.max`.
    method: how the coefficients are estimated.

    Example:
        ar(lh)
    """
    name = f"ar.{'yw' if method == 'yule-walker' else method}"
    series = ctx.label("x") if series is None else series
    x = Promise(Symbol("x"), ctx.env, x)
    fit = call(name, x, dots, aic=aic, order_max=order_max, na_action=na_action, series=series)
    return make_list(fields(fit) | {"call": ctx.match_call()}, "ar")


@builtin("ar.yw", "ar.burg", "ar.mle")
def ar_by_method(
    ctx: Context,
    x: Value,
    aic: bool = True,
    order_max: Value = None,
    na_action: Value = MISSING,
    demean: bool = True,
    series: Value = None,
    var_method: int = 1,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit an autoregression by the Yule-Walker equations, Burg's method or maximum likelihood."""
    method = _METHODS[ctx.generic]
    var_method = var_method if method == "Burg" else 1
    fit = _fit(ctx, method, x, aic, order_max, na_action, demean, series, False, var_method)
    if method == "MLE":
        return fit
    shown = ctx.match_call()
    named = Call(
        Symbol(f"{ctx.generic}.{'mts' if inherits(x, 'mts') else 'default'}"),
        shown.args,
        shown.names,
    )
    return make_list(fields(fit) | {"call": named}, "ar")


@builtin("ar.ols")
def ar_ols(
    ctx: Context,
    x: Value,
    aic: bool = True,
    order_max: Value = None,
    na_action: Value = MISSING,
    demean: bool = True,
    intercept: bool | Missing = MISSING,
    series: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit an autoregression by least squares."""
    constant = demean if intercept is MISSING else intercept
    return _fit(ctx, _METHODS["ar.ols"], x, aic, order_max, na_action, demean, series, constant)


@builtin("print.ar", visible=False)
def print_ar(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print an autoregression's coefficients and error variance."""
    digits, parts = shown_digits(digits), fields(x)
    write_call(x)
    intercept, order = parts.get("x.intercept"), as_int(parts["order"])
    if length_of(parts["var.pred"]) > 1:
        shown = {"ar": call("aperm", parts["ar"], Integer([2, 3, 1]))}
        shown |= {name: parts[name] for name in ("x.intercept", "var.pred") if parts.get(name)}
        call("print", shown, digits=digits)
        return x
    if order:
        write("Coefficients:\n")
        coef = box(call("round", as_doubles(parts["ar"]), digits))
        call("print.default", make_named(coef, [str(at + 1) for at in range(order)]), print_gap=2)
    if intercept is not None:
        error = field(parts["asy.se.coef"], "x.mean")
        texts = (as_str(call("format", value, digits=digits)) for value in (intercept, error))
        write("\nIntercept: {} ({}) \n".format(*texts))
    variance = as_str(call("format", parts["var.pred"], digits=digits))
    write(f"\nOrder selected {order}  sigma^2 estimated as  {variance}\n")
    return x


@builtin("predict.ar")
def predict_ar(
    ctx: Context,
    object: Value,
    newdata: Value = MISSING,
    n_ahead: int = 1,
    se_fit: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Forecast from an autoregression, with standard errors."""
    if n_ahead < 1:
        raise RError("'n.ahead' must be at least 1")
    if newdata is MISSING:
        newdata = evaluate(call("str2lang", field(object, "series")), ctx.env)
    mean, intercept = as_doubles(field(object, "x.mean")), field(object, "x.intercept")
    past, width = columns_of(newdata := call("as.ts", newdata)), len(mean)
    if past.shape[1] != width:
        raise RError("number of series in 'object' and 'newdata' do not match")
    weights = as_doubles(field(object, "ar")).reshape((-1, width, width), order="F")
    if len(past) < len(weights):
        raise RError("'newdata' is shorter than the order of the model")
    path = np.concatenate([past - mean, np.zeros((n_ahead, width))])
    for at in range(len(past), len(path)):
        path[at] = np.einsum("lij,lj->i", weights, path[at - len(weights) : at][::-1])
        path[at] += 0 if intercept is None else as_doubles(intercept)
    means = path[len(past) :] + mean
    pred = following(newdata, means[:, 0] if width == 1 else means, column_names(newdata))
    if not se_fit:
        return pred
    if width > 1:
        warn("'se.fit' not yet implemented for multivariate models")
        errors = np.full(means.shape, NA_REAL)
    else:
        psi = psi_weights(weights.ravel(), np.zeros(0), n_ahead)
        errors = np.sqrt(as_float(field(object, "var.pred")) * np.cumsum(psi**2))
    return {"pred": pred, "se": following(newdata, errors)}
