"""`S`: shorter summaries of linear and generalised linear models."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, int_option, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    Missing,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    make_list,
    make_matrix,
    make_named,
    unsupported,
)

from ..base.printing import shown_digits
from ..stats.models.expansion import code_text
from ..stats.models.glm_summary import write_deviances
from ..stats.models.intervals import wald_intervals
from ..stats.models.missing_rows import write_left_out
from ..stats.models.tables import (
    coefficient_table,
    f_tail,
    formatted,
    print_coefficients,
    rounded_text,
)
from .hypotheses import supplied_covariance


def _with_covariance(summary: Value, covariance: Value, df: float) -> dict[str, Value]:
    """The parts of a summary that another covariance of the estimates changes."""
    table, matrix = field(summary, "coefficients"), as_array(covariance)
    beta, (rows, titles) = as_array(table)[:, 0], dimnames_of(table)
    tests = coefficient_table(
        beta, np.sqrt(np.diag(matrix)), rows, df if "t value" in (titles or ()) else math.inf
    )
    parts: dict[str, Value] = {"coefficients": make_matrix(as_array(tests), rows, titles)}
    if (overall := field(summary, "fstatistic")) is not None:
        count = int(as_doubles(overall)[1])
        wald = beta[-count:] @ np.linalg.solve(matrix[-count:, -count:], beta[-count:])
        parts["fstatistic"] = call("replace", overall, 1, float(wald / count))
    return parts


@builtin("sigmaHat")
def sigma_hat(object: Value) -> Value:
    """The residual standard deviation; for a generalised model, the root of the dispersion."""
    if inherits(object, "glm"):
        return call("sqrt", field(call("summary", object), "dispersion"))
    return call("sigma", object)


@builtin("S", dispatch="generic")
def short_summary(
    ctx: Context,
    object: Value,
    brief: bool = False,
    dots: Dots = NO_DOTS,
    vcov__: Value = None,
    header: bool = True,
    adj_r2: bool = False,
    exponentiate: bool | Missing = MISSING,
) -> Value:
    """A model's summary with its AIC and BIC, and any covariance of the estimates."""
    if not inherits(object, "lm", "polr"):
        return call("summary", object, dots)
    if dots.values or inherits(object, "mlm", "negbin", "polr", "rlm"):
        raise unsupported("S() with this model or these arguments")
    general = inherits(object, "glm")
    summary = call("summary.glm" if general else "summary.lm", object)
    parts = fields(summary) | {"header": header and not brief, "adj.r2": adj_r2 and not brief}
    if (covariance := supplied_covariance(object, vcov__)) is not None:
        parts |= _with_covariance(summary, covariance, as_float(field(object, "df.residual")))
        parts["vcov."] = ctx.label("vcov.")
    likelihood = call("logLik", object)
    scores = {"logLik": likelihood, "df": get_attr(likelihood, "df")} if general else {}
    scores |= {name: call(name, object) for name in ("AIC", "BIC")}
    parts["fitstats"] = make_named(Double([*map(as_float, scores.values())]), list(scores))
    if exponentiate is MISSING:
        exponentiate = field(field(object, "family"), "link") in ("log", "logit")
    if general and exponentiate and not brief:
        if covariance is None:
            bounds = call("car::Confint", object)
        else:
            beta = call("coef", object)
            bounds = call(
                "cbind", Estimate=beta, **{"": wald_intervals(beta, covariance, MISSING, 0.95)}
            )
        parts["exponentiated"] = call("exp", bounds)
    return make_list(parts, "S.glm" if general else "S.lm")


def _write_head(x: Value, digits: int, dots: Dots) -> None:
    if field(x, "header"):
        text = f"Call: {code_text(field(x, 'call'))}"
        lines = as_strings(call("strwrap", text, width=int_option("width")))
        write(f"\n{' ' * (text.index('(') + 1)}".join(lines) + "\n")
        if (source := field(x, "vcov.")) is not None:
            write(f"Standard errors computed by {as_str(source)} \n")
    print_coefficients(x, digits, MISSING, dots, "\n" if field(x, "header") else "")


def _write_scores(x: Value) -> None:
    scores = call("round", field(x, "fitstats"), 2)
    texts = call("format", scores, nsmall=2 * inherits(x, "S.glm"))
    if inherits(x, "S.glm"):
        texts = call("replace", texts, 2, formatted(float(as_doubles(scores)[1])))
    call("print", texts, quote=False)
    write("\n")


@builtin("print.S.lm", visible=False)
def print_short_lm(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the short summary of a linear model."""
    digits = shown_digits(digits)
    _write_head(x, digits, dots)
    sigma, df = rounded_text(field(x, "sigma"), digits), int(as_doubles(field(x, "df"))[1])
    write(f"\nResidual standard deviation: {sigma} on {df} degrees of freedom\n")
    write_left_out(x)
    if field(x, "fstatistic") is not None:
        statistic, df1, df2 = as_doubles(field(x, "fstatistic")).tolist()
        share, adjusted, shown = (
            as_str(call("formatC", value, digits=digits))
            for value in (field(x, "r.squared"), field(x, "adj.r.squared"), statistic)
        )
        p = as_str(call("format.pval", float(f_tail(statistic, df1, df2)), digits=digits))
        more = f",\tAdjusted R-squared: {adjusted}" if field(x, "adj.r2") else ""
        write(f"Multiple R-squared: {share}{more}\n")
        write(f"F-statistic: {shown} on {df1:.0f} and {df2:.0f} DF,  p-value: {p} \n")
    _write_scores(x)
    return x


@builtin("print.S.glm", visible=False)
def print_short_glm(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the short summary of a generalised linear model."""
    digits = shown_digits(digits)
    _write_head(x, digits, dots)
    write_deviances(x, digits)
    write("\n")
    _write_scores(x)
    write(f"Number of Fisher Scoring iterations: {formatted(field(x, 'iter'))}\n\n")
    if (bounds := field(x, "exponentiated")) is not None:
        write("Exponentiated Coefficients and Confidence Bounds\n")
        call("print", bounds)
        write("\n")
    return x
