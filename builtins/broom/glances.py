"""The overall fit of a model as one row."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import (
    NA_REAL,
    Value,
    as_doubles,
    field,
    fields,
    inherits,
    length_of,
)

from ..tibble.vectors import Columns, columns_of
from .tidiers import bare_table


def _likelihood(x: Value, *without: str) -> Columns:
    names = ("logLik", "AIC", "BIC", "deviance", "df.residual", "nobs")
    return {name: call(name, x) for name in names if name not in without}


@builtin("glance.lm", "glance.summary.lm")
def glance_lm(x: Value) -> Value:
    """A linear model's fit as one row."""
    is_fit = inherits(x, "lm")
    summary = fields(call("summary.lm", x) if is_fit else x)
    sizes = {
        "df.residual": call("[", summary["df"], 2),
        "nobs": float(length_of(summary["residuals"])),
    }
    statistic, df, rest = as_doubles(summary.get("fstatistic")).tolist() or [NA_REAL] * 3
    test = {
        "statistic": statistic,
        "p.value": call("pf", statistic, df, rest, lower_tail=False),
        "df": df,
    }
    return bare_table(
        {name: summary[name] for name in ("r.squared", "adj.r.squared", "sigma")}
        | test
        | (_likelihood(x) if is_fit else sizes)
    )


@builtin("glance.aov")
def glance_aov(x: Value) -> Value:
    """The fit of an analysis of variance as one row."""
    fit = columns_of(glance_lm(x))
    return bare_table(
        {name: fit[name] for name in ("logLik", "AIC", "BIC", "deviance", "nobs", "r.squared")}
    )


@builtin("glance.glm")
def glance_glm(x: Value) -> Value:
    """A generalised linear model's fit as one row."""
    return bare_table(
        {name: field(x, name) for name in ("null.deviance", "df.null")} | _likelihood(x)
    )


@builtin("glance.nls")
def glance_nls(x: Value) -> Value:
    """A nonlinear model's fit as one row."""
    search = {name: field(field(x, "convInfo"), name) for name in ("isConv", "finTol")}
    return bare_table({"sigma": call("sigma", x)} | search | _likelihood(x))


@builtin("glance.polr")
def glance_polr(x: Value) -> Value:
    """An ordinal regression's fit as one row."""
    return bare_table({"edf": field(x, "edf")} | _likelihood(x))


@builtin("glance.Arima")
def glance_arima(x: Value) -> Value:
    """A series model's fit as one row."""
    fit = _likelihood(x, "deviance", "df.residual")
    return bare_table({"sigma": call("sqrt", field(x, "sigma2"))} | fit)


@builtin("glance.rlm")
def glance_rlm(x: Value) -> Value:
    """A robust regression's fit as one row."""
    fit = _likelihood(x, "df.residual")
    return bare_table({"sigma": field(x, "s"), "converged": field(x, "converged")} | fit)
