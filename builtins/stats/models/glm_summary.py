"""Printing and summarising generalised linear models, and their residuals."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Integer,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_str,
    as_strings,
    field,
    fields,
    inherits,
    length_of,
    warn,
)

from ...base.printing import shown_digits
from ...base.source_text import call_text
from .accessors import like
from .family import Family
from .glm import problem_of
from .lm import record
from .lm_summary import correlations, estimable_part, square, with_aliased
from .missing_rows import for_all_rows, write_left_out
from .tables import (
    coefficient_table,
    five_numbers,
    formatted,
    print_coefficients,
    print_correlation,
    print_numbers,
    rounded_text,
)

ResidualType = Literal["deviance", "pearson", "working", "response", "partial"]
_COPIED = (
    *("call", "terms", "family", "deviance", "aic", "contrasts"),
    *("df.residual", "null.deviance", "df.null", "iter", "na.action"),
)


def residual_array(fit: Value, kind: ResidualType) -> Array:
    """The residuals of the rows that were fitted."""
    part = fields(fit).get
    if kind in ("working", "partial"):
        return as_doubles(part("residuals"))
    family, mu = Family.of(part("family")), as_doubles(part("fitted.values"))
    y = problem_of(fit)[0].y if part("y") is None else as_doubles(part("y"))
    weights = as_doubles(part("prior.weights"))
    if kind == "response":
        return y - mu
    if kind == "pearson":
        return (y - mu) * np.sqrt(weights / family.variance(mu))
    if not as_int(part("df.residual")):
        return np.zeros(len(y))
    sizes = np.sqrt(np.maximum(family.deviances(y, mu, weights), 0))
    return np.where(y > mu, sizes, -sizes)


@builtin("residuals.glm")
def residuals_glm(object: Value, type: ResidualType = "deviance", dots: Dots = NO_DOTS) -> Value:
    """The residuals of a generalised linear model."""
    is_blank = type == "deviance" and not as_int(field(object, "df.residual"))
    labels = None if is_blank else field(object, "residuals")
    values = for_all_rows(object, like(residual_array(object, type), labels))
    return call("+", values, call("predict", object, type="terms")) if type == "partial" else values


@builtin("weights.glm")
def weights_glm(
    object: Value, type: Literal["prior", "working"] = "prior", dots: Dots = NO_DOTS
) -> Value:
    """The weights that were given, or those of the last iteration."""
    return for_all_rows(object, field(object, "prior.weights" if type == "prior" else "weights"))


def dispersion_of(fit: Value) -> float:
    """The family's fixed dispersion, or else Pearson's estimate."""
    family = Family.of(field(fit, "family"))
    if family.has_known_dispersion or inherits(fit, "negbin"):
        return as_float(field(family.value, "dispersion", 1.0))
    df, weights = as_int(field(fit, "df.residual")), as_doubles(field(fit, "weights"))
    if not df:
        return math.nan
    if not weights.all():
        warn("observations with zero weight not used for calculating dispersion")
    return float((weights * as_doubles(field(fit, "residuals")) ** 2)[weights > 0].sum()) / df


@builtin("sigma.glm")
def sigma_glm(object: Value, dots: Dots = NO_DOTS) -> float:
    """The square root of the dispersion."""
    return math.sqrt(dispersion_of(object))


@builtin("summary.glm")
def summary_glm(
    object: Value,
    dispersion: float | None = None,
    correlation: bool = False,
    symbolic_cor: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The coefficient tests and deviances of a generalised linear model."""
    fit = fields(object)
    df = as_int(fit["df.residual"])
    is_known = dispersion is not None or Family.of(fit["family"]).has_known_dispersion
    dispersion = dispersion_of(object) if dispersion is None else dispersion
    estimates, names, unscaled, aliased = estimable_part(object, fit)
    errors = np.sqrt(unscaled.diagonal() * dispersion)
    summary = {name: fit[name] for name in _COPIED if name in fit} | {
        "deviance.resid": residuals_glm(object),
        "coefficients": coefficient_table(estimates, errors, names, math.inf if is_known else df),
        "aliased": aliased,
        "dispersion": dispersion,
        "df": Integer((len(estimates), df, len(aliased))),
        "cov.unscaled": square(unscaled, names),
        "cov.scaled": square(unscaled * dispersion, names),
    }
    if correlation and len(estimates):
        summary |= {"correlation": correlations(unscaled, names), "symbolic.cor": symbolic_cor}
    return record(summary, "summary.glm")


@builtin("vcov.summary.glm")
def vcov_summary_glm(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimates, from a generalised linear model's summary."""
    return with_aliased(field(object, "aliased"), field(object, "cov.scaled"), complete)


@builtin("vcov.glm")
def vcov_glm(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The covariance of a generalised linear model's estimates."""
    return vcov_summary_glm(call("summary.glm", object, dots), complete)


@builtin("print.glm", visible=False)
def print_glm(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a generalised linear model's call, coefficients and deviances."""
    digits = shown_digits(digits)
    write(f"\nCall:  {call_text(field(x, 'call'))}\n\n")
    if length_of(field(x, "coefficients")):
        write("Coefficients:\n")
        print_numbers(field(x, "coefficients"), digits)
    else:
        write("No coefficients\n\n")
    total, residual = (formatted(field(x, name)) for name in ("df.null", "df.residual"))
    write(f"\nDegrees of Freedom: {total} Total (i.e. Null);  {residual} Residual\n")
    write_left_out(x)
    null, deviance, aic = (
        rounded_text(field(x, name), digits) for name in ("null.deviance", "deviance", "aic")
    )
    write(f"Null Deviance:\t    {null} \nResidual Deviance: {deviance} \tAIC: {aic}\n")
    return x


def write_deviances(x: Value, digits: int) -> None:
    """Print a summary's dispersion and deviances."""
    family, dispersion = as_str(field(field(x, "family"), "family")), field(x, "dispersion")
    write(f"\n(Dispersion parameter for {family} family taken to be {formatted(dispersion)})\n\n")
    pair = call("c", field(x, "null.deviance"), field(x, "deviance"))
    deviances = as_strings(call("format", pair, digits=max(5, digits + 1)))
    dfs = as_strings(call("format", call("c", field(x, "df.null"), field(x, "df.residual"))))
    for label, deviance, df in zip(("    Null", "Residual"), deviances, dfs, strict=True):
        write(f"{label} deviance: {deviance}  on {df}  degrees of freedom\n")
    write_left_out(x)


@builtin("print.summary.glm", visible=False)
def print_summary_glm(
    x: Value,
    digits: Value = MISSING,
    symbolic_cor: Value = MISSING,
    signif_stars: Value = MISSING,
    show_residuals: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the summary of a generalised linear model."""
    digits = shown_digits(digits)
    write(f"\nCall:\n{call_text(field(x, 'call'))}\n")
    if show_residuals:
        write("\nDeviance Residuals: \n")
        residuals = field(x, "deviance.resid")
        if as_int(field(x, "df.residual")) > 5:
            residuals = five_numbers(residuals)
        residuals = call("zapsmall", residuals, digits + 1)
        call("print.default", residuals, digits=digits, na_print="", print_gap=2)
    print_coefficients(x, digits, signif_stars, dots)
    write_deviances(x, digits)
    write(f"AIC: {formatted(field(x, 'aic'), max(4, digits + 1))}\n\n")
    write(f"Number of Fisher Scoring iterations: {formatted(field(x, 'iter'))}\n")
    print_correlation(x, symbolic_cor, digits)
    write("\n")
    return x
