"""Summaries, intervals and comparisons of multinomial regressions."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, int_option, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    is_matrix,
    make_array,
    make_frame,
    make_list,
    make_matrix,
    row_count,
)

from ..MASS.fitting import comparison_table, likelihood, nested_models, print_lower_triangle
from ..stats.models.accessors import like
from ..stats.models.intervals import chosen_names, percent_labels, tail_probabilities
from ..stats.models.single_terms import terms_to_add, terms_to_drop
from ..stats.models.tables import after_na, formatted


@builtin("vcov.multinom")
def vcov_multinom(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the coefficients."""
    information = field(object, "Hessian")
    return like(as_array(call("MASS::ginv", information)), information)


def _errors(fit: Value) -> Value:
    """The standard errors, laid out as the coefficients are."""
    errors, estimates = np.sqrt(as_array(vcov_multinom(fit)).diagonal()), call("coef", fit)
    return like(errors.reshape(as_array(estimates).shape), estimates)


@builtin("summary.multinom")
def summary_multinom(
    object: Value,
    correlation: bool = False,
    digits: Value = MISSING,
    Wald_ratios: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The coefficients with their standard errors."""
    parts = fields(object) | {"digits": default(digits, int_option("digits"))}
    parts["standard.errors"] = errors = _errors(object)
    if Wald_ratios:
        parts["Wald.ratios"] = call("/", parts["coefficients"], errors)
    if correlation:
        parts["correlation"] = call("cov2cor", vcov_multinom(object))
    return make_list(parts, "summary.multinom")


@builtin("print.multinom", "print.summary.multinom", visible=False)
def print_multinom(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a multinomial regression or its summary."""
    write("Call:\n")
    call("dput", field(x, "call"), control=None)
    titles = {
        "coefficients": ("Coefficients", "Values"),
        "standard.errors": ("Std. Errors", "Std. Err."),
        "Wald.ratios": ("Value/SE (Wald statistics)", "Value/SE"),
    }
    parts = {titles[name]: field(x, name) for name in titles if field(x, name) is not None}
    tables = {long: part for (long, _), part in parts.items()}
    if len(parts) > 1 and not is_matrix(tables["Coefficients"]):
        columns = Dots(list(parts.values()), [short for _, short in parts])
        tables = {"Coefficients": call("cbind", columns)}
    for title, table in tables.items():
        write(f"\n{title}:\n")
        call("print", table, digits=default(digits, field(x, "digits")))
    deviance, aic = (formatted(field(x, name)) for name in ("deviance", "AIC"))
    write(f"\nResidual Deviance: {deviance} \nAIC: {aic} \n")
    print_lower_triangle(field(x, "correlation"), field(x, "digits"))
    return x


@builtin("confint.multinom")
def confint_multinom(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Wald intervals, in a table for each class but the first."""
    table, names = call("coef", object), as_strings(field(object, "coefnames"))
    chosen, reach = chosen_names(names, parm), as_doubles(call("qnorm", tail_probabilities(level)))
    if not set(chosen) <= set(names):
        raise RError("subscript out of bounds")
    rows = [names.index(name) for name in chosen]
    beta, errors = (np.atleast_2d(as_array(v)).T[rows, None] for v in (table, _errors(object)))
    limits = beta + reach[:, None] * errors
    if not is_matrix(table):
        return make_matrix(limits[..., 0], chosen, percent_labels(level))
    return make_array(limits, (chosen, percent_labels(level), dimnames_of(table)[0]))


@builtin("logLik.multinom")
def log_lik_multinom(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The log-likelihood."""
    cases = call("sum", field(object, "weights"))
    return likelihood(-field(object, "value"), field(object, "edf"), cases)


@builtin("extractAIC.multinom")
def extract_aic(fit: Value, scale: Value = 0.0, k: float = 2.0, dots: Dots = NO_DOTS) -> Value:
    """The number of parameters and the AIC."""
    return Double([field(fit, "edf"), field(fit, "deviance") + k * field(fit, "edf")])


@builtin("drop1.multinom", "add1.multinom")
def single_terms(
    ctx: Context, object: Value, scope: Value = MISSING, dots: Dots = NO_DOTS, trace: bool = False
) -> Value:
    """The size and AIC of the models with one term less, or one more."""
    sign = "-" if ctx.generic.startswith("drop") else "+"
    labels, models = (terms_to_drop if sign == "-" else terms_to_add)(object, scope), [object]
    for label in labels:
        write(f"trying {sign} {label} \n")
        change = call("update", object, f"~ . {sign} {label}", trace=trace, evaluate=False)
        models.append(evaluate(change, call("environment", field(object, "terms"))))
    df, aic = (np.array([field(fit, name) for fit in models]) for name in ("edf", "AIC"))
    rows = ["<none>", *(label if sign == "-" else f"+{label}" for label in labels)]
    return make_frame({"Df": df, "AIC": aic}, rows)


@builtin("anova.multinom")
def anova_multinom(
    object: Value, dots: Dots = NO_DOTS, test: Literal["Chisq", "none"] = "Chisq"
) -> Value:
    """Compare nested multinomial regressions by their likelihoods."""
    if not dots:
        raise RError('anova is not implemented for a single "multinom" object')
    fits = [object, *dots.values]
    if len({row_count(field(fit, "residuals")) for fit in fits}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    rows, classes = as_array(field(object, "residuals")).shape
    free = rows * max(classes - 1, 1)
    models, sides, tests, response = nested_models(
        [call("[[<-", fit, "df.residual", value=free - field(fit, "edf")) for fit in fits]
    )
    df, deviances = (np.array([field(m, n) for m in models]) for n in ("df.residual", "deviance"))
    spent, gain = after_na(-np.diff(df)), after_na(-np.diff(deviances))
    columns = {"Model": sides, "Resid. df": df, "Resid. Dev": deviances}
    if test == "Chisq":
        p = 1 - as_doubles(call("pchisq", gain, spent))
        columns |= {"Test": tests, "   Df": spent, "LR stat.": gain, "Pr(Chi)": p}
    return comparison_table(columns, "Likelihood ratio tests of Multinomial Models", response)
