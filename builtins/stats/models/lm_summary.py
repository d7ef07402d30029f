"""Printing and summarising linear models."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, generic, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_integers,
    as_str,
    as_strings,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    length_of,
    make_array,
    make_list,
    make_matrix,
    names_of,
    warn,
)

from ...base.householder import triangle_inverse
from ...base.printing import shown_digits
from ...base.source_text import call_text
from ...base.summaries import SUMMED_IN_ORDER, long_sum
from .accessors import like, qr_lm, sum_of_squares, weighted_residuals
from .expansion import code_text
from .lm import Fields, labelled, record
from .missing_rows import write_left_out
from .tables import (
    coefficient_table,
    f_tail,
    five_numbers,
    formatted,
    print_coefficients,
    print_correlation,
    print_numbers,
    rounded_text,
)
from .terms import has_intercept

_F_NAMES = {"names": Character(["value", "numdf", "dendf"])}


@builtin("print.lm", visible=False)
def print_lm(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a linear model's call and coefficients."""
    write(f"\nCall:\n{call_text(field(x, 'call'))}\n\n")
    coefficients = call("coef", x)
    if length_of(coefficients):
        write("Coefficients:\n")
        print_numbers(coefficients, shown_digits(digits))
    else:
        write("No coefficients\n")
    write("\n")
    return x


def estimable_part(fit: Value, parts: Fields) -> tuple[Array, Value, Array, Value]:
    """The estimates that are not aliased, their names and unscaled covariance, and which are."""
    coefficients = parts["coefficients"]
    estimates, names = as_doubles(coefficients), get_attr(coefficients, "names")
    missing = np.isnan(estimates)
    aliased = Logical(missing, None if names is None else {"names": names})
    rank = as_int(parts["rank"])
    if not rank:
        return estimates[:0], None, np.empty((0, 0)), aliased
    factored = (parts.get("qr") or qr_lm(fit)).data[0].data.reshape(len(estimates), -1)
    inverse = triangle_inverse(factored[:rank, :rank].T)
    if rank < len(estimates):
        estimates, names = estimates[~missing], names and names.take(np.flatnonzero(~missing))
    return estimates, names, inverse.dot(inverse.T), aliased


def square(values: Array, names: Value) -> Double:
    """A symmetric matrix with the same labels both ways."""
    attrs: Fields = {"dim": Integer(values.shape)}
    if names is not None:
        attrs["dimnames"] = List([names, names])
    return Double(values.ravel(), attrs)


def correlations(covariance: Array, names: Value) -> Double:
    spread = np.sqrt(covariance.diagonal())
    return square(covariance / np.outer(spread, spread), names)


@builtin("summary.lm")
def summary_lm(
    object: Value, correlation: bool = False, symbolic_cor: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The coefficient tests and measures of fit of a linear model."""
    fit = fields(object)
    rank, df = as_int(fit["rank"]), as_int(fit["df.residual"])
    intercept = has_intercept(fit["terms"])
    residuals, fitted = as_doubles(fit["residuals"]), as_doubles(fit["fitted.values"])
    n = len(residuals)
    summary: Fields = {"call": fit.get("call"), "terms": fit["terms"]}
    if fit.get("offset") is not None:
        fitted = fitted - as_doubles(fit["offset"])
    if fit.get("weights") is None:
        summary["residuals"] = fit["residuals"]
        centre = float((long_sum(fitted) if n <= SUMMED_IN_ORDER else fitted.sum()) / n)
        explained = fitted - centre if intercept else fitted
    else:
        weights = as_doubles(fit["weights"])
        residuals = weighted_residuals(object)
        summary.update(weights=fit["weights"], residuals=like(residuals, fit["residuals"]))
        centre = np.average(fitted, weights=weights)
        explained = np.sqrt(weights) * (fitted - centre * intercept)
    rss, mss = np.float64(sum_of_squares(residuals)), sum_of_squares(explained)
    variance = rss / df
    if variance < (centre**2 + mss / max(n - 1, 1)) * 1e-30:
        warn("essentially perfect fit: summary may be unreliable")
    estimates, names, unscaled, aliased = estimable_part(object, fit)
    errors = np.sqrt(unscaled.diagonal() * variance)
    summary["coefficients"] = coefficient_table(estimates, errors, names, df)
    summary["aliased"] = aliased
    summary["sigma"] = math.sqrt(variance)
    summary["df"] = Integer((rank, df, len(aliased.data)))
    if rank > intercept:
        share = mss / (mss + rss)
        summary["r.squared"] = float(share)
        adjusted = 1 - (1 - share) * (rank + df - intercept) / df if df else math.nan
        summary["adj.r.squared"] = float(adjusted)
        statistic = mss / (rank - intercept) / variance
        summary["fstatistic"] = Double((statistic, rank - intercept, df), _F_NAMES)
    else:
        summary["adj.r.squared"] = summary["r.squared"] = 0.0
    summary["cov.unscaled"] = square(unscaled, names)
    if correlation:
        summary |= {"correlation": correlations(unscaled, names), "symbolic.cor": symbolic_cor}
    if "na.action" in fit:
        summary["na.action"] = fit["na.action"]
    return record(summary, "summary.lm")


def _print_residuals(x: Value, rank: int, df: int, digits: int) -> None:
    weights = as_doubles(field(x, "weights"))
    write("Weighted Residuals:\n" if len(weights) and np.ptp(weights) else "Residuals:\n")
    residuals = field(x, "residuals")
    if df > 5:
        call("print", call("zapsmall", five_numbers(residuals), digits + 1), digits=digits)
    elif df > 0:
        call("print", residuals, digits=digits)
    else:
        write(f"ALL {rank} residuals are 0: no residual degrees of freedom!\n")


@builtin("print.summary.lm", visible=False)
def print_summary_lm(
    x: Value,
    digits: Value = MISSING,
    symbolic_cor: Value = MISSING,
    signif_stars: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the summary of a linear model."""
    digits = shown_digits(digits)
    rank, df, _ = as_integers(field(x, "df")).tolist()
    write(f"\nCall:\n{call_text(field(x, 'call'))}\n\n")
    if as_strings(get_attr(field(x, "terms"), "dataClasses"))[:1] == ["factor"]:
        hint = "The response is a factor. For two levels, use glm(family = binomial)."
        write("Residuals:\n")
        raise RError("(unordered) factors are not allowed", hint=hint)
    _print_residuals(x, rank, df, digits)
    print_coefficients(x, digits, signif_stars, dots)
    sigma = rounded_text(field(x, "sigma"), digits)
    write(f"\nResidual standard error: {sigma} on {df} degrees of freedom\n")
    write_left_out(x)
    if field(x, "fstatistic") is not None:
        statistic, df1, df2 = as_doubles(field(x, "fstatistic")).tolist()
        share, adjusted, shown = (
            as_str(call("formatC", value, digits=digits))
            for value in (field(x, "r.squared"), field(x, "adj.r.squared"), statistic)
        )
        p = as_str(call("format.pval", float(f_tail(statistic, df1, df2)), digits=digits))
        write(f"Multiple R-squared:  {share},\tAdjusted R-squared:  {adjusted} \n")
        write(f"F-statistic: {shown} on {formatted(df1)} and {formatted(df2)} DF,  p-value: {p}\n")
    print_correlation(x, symbolic_cor, digits)
    write("\n")
    return x


def response_names(fit: Value) -> list[str]:
    """The names of a matrix response's columns, taken from the formula where it has none."""
    coefficients = field(fit, "coefficients")
    count = as_array(coefficients).shape[1]
    names = dimnames_of(coefficients)[1]
    if names is None:
        left = field(fit, "terms").args[0]
        spelt_out = is_call(left, "cbind") and len(left.args) == count
        names = [code_text(arg, False) for arg in left.args] if spelt_out else [""] * count
    return [name or f"Y{at}" for at, name in enumerate(names, 1)]


def single_responses(fit: Value) -> list[Fields]:
    """The components of a fit to a matrix, for each response apart."""
    whole = fields(fit)
    singles = [whole.copy() for _ in response_names(fit)]
    for name in whole.keys() & {"coefficients", "residuals", "fitted.values", "effects"}:
        rows = dimnames_of(whole[name])[0]
        for single, column in zip(singles, as_array(whole[name]).T, strict=True):
            single[name] = labelled(column, rows)
    return singles


@builtin("summary.mlm")
def summary_mlm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A summary for each response of a linear model."""
    summaries = []
    for name, single in zip(response_names(object), single_responses(object), strict=True):
        made_by = single["call"]
        args = [
            Call(arg.function, (Symbol(name), arg.args[1])) if is_call(arg, "~") else arg
            for arg in made_by.args[:1]
        ]
        single["call"] = Call(made_by.function, (*args, *made_by.args[1:]), made_by.names)
        summaries.append((f"Response {name}", call("summary.lm", record(single, "lm"), dots)))
    return make_list(summaries, "listof")


@generic("vcov")
def vcov(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance matrix of a model's estimates.

    object: a fitted model.

    Example:
        vcov(lm(mpg ~ wt, data = mtcars))
    """


@builtin(".vcov.aliased")
def with_aliased(aliased: Value, vc: Value, complete: bool = True) -> Value:
    """A covariance matrix with a row and a column of NA for each aliased coefficient."""
    kept = as_doubles(aliased) == 0
    if not complete or kept.all():
        return vc
    full = np.full((len(kept), len(kept)), NA_REAL)
    full[np.ix_(kept, kept)] = as_array(vc)
    return make_matrix(full, names_of(aliased), names_of(aliased))


@builtin("vcov.summary.lm")
def vcov_summary_lm(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimates, from a linear model's summary."""
    unscaled = field(object, "cov.unscaled")
    scaled = like(as_doubles(unscaled) * as_doubles(field(object, "sigma")) ** 2, unscaled)
    return with_aliased(field(object, "aliased"), scaled, complete)


@builtin("vcov.lm")
def vcov_lm(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The covariance of a linear model's estimates."""
    return vcov_summary_lm(summary_lm(object), complete)


@builtin("vcov.aov")
def vcov_aov(object: Value, complete: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimates of an analysis of variance."""
    return vcov_lm(object, complete)


@builtin("SSD")
def residual_products(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The residual sums of squares and products of a model with several responses."""
    if not inherits(object, "mlm"):
        raise RError("the object must be a linear model with several responses")
    residuals = weighted_residuals(object)
    names = dimnames_of(field(object, "residuals"))[1]
    titles = names_of(get_attr(field(object, "residuals"), "dimnames"))
    parts = {
        "SSD": make_array(residuals.T @ residuals, (names, names), titles and titles[1:] * 2),
        "call": field(object, "call"),
        "df": field(object, "df.residual"),
    }
    return make_list(parts, "SSD")


@builtin("estVar")
def residual_covariance(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The residual covariance of a model with several responses."""
    products = object if field(object, "SSD") is not None else residual_products(object)
    return call("/", field(products, "SSD"), field(products, "df"))


@builtin("vcov.mlm")
def vcov_mlm(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the estimates for all responses."""
    first = summary_lm(record(single_responses(object)[0], "lm"))
    unscaled = with_aliased(field(first, "aliased"), field(first, "cov.unscaled"), complete)
    responses = dimnames_of(field(object, "residuals"))[1] or [""] * len(response_names(object))
    names = [
        f"{response}:{name}" for response in responses for name in dimnames_of(unscaled)[0] or ()
    ]
    covariance = np.kron(as_array(residual_covariance(object)), as_array(unscaled))
    return make_matrix(covariance, names, names)
