"""Printing and forecasting fitted ARIMA models."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Dots,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_integers,
    as_logicals,
    as_strings,
    field,
    is_scalar_na,
    length_of,
    make_matrix,
    names_of,
    set_attrs,
    warn,
)

from ...base.printing import shown_digits
from ...base.shapes import frame_as_matrix
from .arma import smallest_root
from .kalman import forecast, state_space
from .times import column_count, columns_of, following


def write_call(fit: Value, folded: bool = False) -> None:
    lines = as_strings(call("deparse", field(fit, "call"), width_cutoff=75 if folded else 60))
    write("\nCall:\n" + ("\n" if folded else "").join(lines) + "\n\n")


@builtin("print.Arima", visible=False)
def print_arima(
    x: Value, digits: int | Missing = MISSING, se: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """Print an ARIMA model's coefficients and fit."""
    digits, coef = shown_digits(digits), field(x, "coef")
    write_call(x, folded=True)
    if length_of(coef):
        write("Coefficients:\n")
        table = call("round", coef, digits)
        if se and length_of(field(x, "var.coef")):
            errors = np.zeros(length_of(coef))
            spread = call("sqrt", as_array(field(x, "var.coef")).diagonal())
            errors[as_logicals(field(x, "mask")) == 1] = as_doubles(call("round", spread, digits))
            table = make_matrix(np.array([as_doubles(table), errors]), ["", "s.e."], names_of(coef))
        call("print.default", table, print_gap=2)
    sigma2 = call("format", field(x, "sigma2"), digits=digits)
    loglik, aic = (call("format", call("round", field(x, name), 2)) for name in ("loglik", "aic"))
    fit = (
        f"part log likelihood = {loglik}"
        if aic == "NA"
        else f"log likelihood = {loglik},  aic = {aic}"
    )
    write(f"\nsigma^2 estimated as {sigma2}:  {fit}\n")
    return x


@builtin("coef.Arima")
def coef_arima(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The coefficients of an ARIMA model."""
    return field(object, "coef")


@builtin("vcov.Arima")
def vcov_arima(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The variance matrix of an ARIMA model's estimated coefficients."""
    return field(object, "var.coef")


@builtin("logLik.Arima")
def log_lik_arima(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood of an ARIMA model."""
    value = NA if is_scalar_na(field(object, "aic")) else field(object, "loglik")
    df = float(as_logicals(field(object, "mask")).sum()) + 1
    return set_attrs(value, {"df": df, "nobs": field(object, "nobs"), "class": "logLik"})


@builtin("predict.Arima")
def predict_arima(
    object: Value,
    n_ahead: int = 1,
    newxreg: Value = None,
    se_fit: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Forecast from an ARIMA model, with standard errors."""
    coef, (p, q, seasonal_p, seasonal_q, *_) = (
        field(object, "coef"),
        as_integers(field(object, "arma")),
    )
    arma, values = p + q + seasonal_p + seasonal_q, as_doubles(coef)
    slopes, level = values[arma:], np.zeros(1)
    if len(slopes) and (names_of(coef) or [])[arma] == "intercept":
        level, slopes = slopes[:1], slopes[1:]
    newxreg = frame_as_matrix(newxreg)
    if (0 if newxreg is None else column_count(newxreg)) != len(slopes):
        raise RError("'xreg' and 'newxreg' have different numbers of columns")
    if len(slopes):
        level = level + columns_of(newxreg) @ slopes
    for kind, ma in (("", values[p : p + q]), ("seasonal ", values[arma - seasonal_q : arma])):
        if smallest_root(-ma) < 1:
            warn(f"{kind}MA part of model is not invertible")
    if n_ahead < 1:
        raise RError("'ts' object must have one or more observations")
    means, variances, _ = forecast(state_space(field(object, "model")), n_ahead)
    past = field(object, "residuals")
    pred = following(past, as_doubles(call("+", means, level)))
    errors = following(past, np.sqrt(variances * as_float(field(object, "sigma2"))))
    return {"pred": pred, "se": errors} if se_fit else pred
