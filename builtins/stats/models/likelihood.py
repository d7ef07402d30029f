"""Log-likelihoods and information criteria."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, generic, int_option, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    field,
    get_attr,
    inherits,
    length_of,
    make_frame,
    warn,
)

from .accessors import deviance_lm, qr_of, weight_array
from .expansion import code_text
from .tables import formatted

_ESTIMATES_SCALE = ("gaussian", "Gamma", "inverse.gaussian")


@generic("logLik")
def log_lik(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood of a fitted model, with its degrees of freedom."""


@builtin("logLik.logLik")
def log_lik_itself(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A log-likelihood as it is."""
    return object


@builtin("logLik.lm")
def log_lik_lm(object: Value, REML: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The normal log-likelihood of a linear model."""
    if inherits(object, "mlm"):
        raise RError("'logLik.lm' does not support multiple responses")
    weights = weight_array(object)
    weights = weights[weights != 0]
    rank = as_int(field(object, "rank"))
    n = len(weights) - rank * REML
    spread = math.log(2 * math.pi) + 1 - np.log(n) + np.log(deviance_lm(object))
    value = 0.5 * (np.log(weights).sum() - n * spread)
    if REML:
        value -= np.log(np.abs(qr_of(object).r().diagonal())).sum()
    return Double([value], {"nall": len(weights), "nobs": n, "df": rank + 1.0, "class": "logLik"})


@builtin("logLik.glm")
def log_lik_glm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood of a generalised linear model."""
    family = field(object, "family")
    df = as_int(field(object, "rank"))
    dispersion = field(family, "dispersion")
    if field(family, "family") in _ESTIMATES_SCALE or dispersion != dispersion:
        df += 1.0
    value = df - as_float(field(object, "aic")) / 2
    count = length_of(field(object, "residuals"))
    return Double([value], {"nobs": count, "df": df, "class": "logLik"})


@builtin("print.logLik", visible=False)
def print_log_lik(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a log-likelihood."""
    shown = call(
        "format", as_doubles(x), digits=int_option("digits") if digits is MISSING else digits
    )
    write(f"'log Lik.' {', '.join(as_strings(shown))} (df={formatted(get_attr(x, 'df'))})\n")
    return x


@builtin("str.logLik", visible=False)
def str_log_lik(object: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> None:
    """Describe a log-likelihood in a line."""
    if digits is MISSING:
        digits = 2 if "nest.lev" in dots.names else 4
    value, df = formatted(as_float(object), digits), formatted(get_attr(object, "df"))
    write(f"Class 'logLik' : {value} (df={df})\n")


@builtin("as.data.frame.logLik")
def log_lik_as_frame(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A log-likelihood as a data frame of one cell."""
    return call("as.data.frame.vector", Double(as_doubles(x)), dots, nm="c(x)")


@builtin("nobs.logLik")
def nobs_log_lik(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The number of observations behind a log-likelihood."""
    if get_attr(object, "nobs") is None:
        raise RError('no "nobs" attribute is available')
    return get_attr(object, "nobs")


def _criterion(ctx: Context, name: str, first: Value, others: Dots, penalty: float | None) -> Value:
    dfs, counts, values = [], [], []
    for model in (first, *others.values):
        likelihood = call("logLik", model)
        count = get_attr(likelihood, "nobs")
        if count is None:
            count = NA_REAL if penalty is not None else call("nobs", model)
        counts.append(as_float(count))
        dfs.append(as_float(get_attr(likelihood, "df")))
        each = math.log(counts[-1]) if penalty is None else penalty
        values.append(-2 * as_float(likelihood) + each * dfs[-1])
    if not others:
        return values[0]
    if len({count for count in counts if count == count}) > 1:
        warn("models are not all fitted to the same number of observations")
    labels = Character([code_text(expr, False) for expr in (ctx.expr("object"), *others.exprs)])
    return make_frame({"df": Double(dfs), name: Double(values)}, labels)


@builtin("AIC", dispatch="generic")
def aic(ctx: Context, object: Value, dots: Dots = NO_DOTS, k: float = 2.0) -> Value:
    """Akaike's information criterion of one or more models; smaller is better.

    object: a fitted model.
    ...: more models, to compare in a table.
    k: the penalty for each parameter.

    Example:
        AIC(lm(mpg ~ wt, data = mtcars), lm(mpg ~ wt + hp, data = mtcars))
    """
    return _criterion(ctx, "AIC", object, dots, k)


@builtin("BIC", dispatch="generic")
def bic(ctx: Context, object: Value, dots: Dots = NO_DOTS) -> Value:
    """Schwarz's Bayesian information criterion of one or more models."""
    return _criterion(ctx, "BIC", object, dots, None)


@generic("extractAIC")
def extract_aic(fit: Value, scale: float = 0.0, k: float = 2.0, dots: Dots = NO_DOTS) -> Value:
    """A model's number of parameters, and the AIC that `step` compares."""


def least_squares_aic(rss: Value, parameters: Value, n: int, scale: float, k: float) -> Value:
    """AIC up to a constant, or Mallows's Cp where the scale is known."""
    return (rss / scale - n if scale > 0 else n * np.log(rss / n)) + k * parameters


@builtin("extractAIC.lm", "extractAIC.aov")
def extract_aic_lm(fit: Value, scale: float = 0.0, k: float = 2.0, dots: Dots = NO_DOTS) -> Value:
    """The number of parameters and the AIC of a linear model, up to a constant."""
    n = length_of(field(fit, "residuals"))
    edf = n - as_float(field(fit, "df.residual"))
    return Double([edf, least_squares_aic(as_doubles(deviance_lm(fit)).sum(), edf, n, scale, k)])


@builtin("extractAIC.glm")
def extract_aic_glm(fit: Value, scale: float = 0.0, k: float = 2.0, dots: Dots = NO_DOTS) -> Value:
    """The number of parameters and the AIC of a generalised linear model."""
    edf = length_of(field(fit, "residuals")) - as_float(field(fit, "df.residual"))
    return Double([edf, as_float(field(fit, "aic")) + (k - 2) * edf])
