"""Wald tests and intervals for functions of a model's coefficients."""

from __future__ import annotations

import math
import re
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Environment,
    Function,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    inherits,
    is_character,
    is_numeric,
    length_of,
    make_frame,
    make_matrix,
    make_named,
    names_of,
    recycle,
    set_attrs,
    unsupported,
)

from ..base.source_text import call_text
from ..sandwich.estimators import leverages
from ..stats.models.expansion import code_text
from ..stats.models.intervals import (
    percent_labels,
    tail_probabilities,
)
from ..stats.models.tables import after_na, anova_table, chisq_tail, f_tail

_TERM = re.compile(r"([-+]*)((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)?\*?(?:\0(\d+)\0)?")


@builtin("hccm", dispatch="generic")
def hccm(
    model: Value,
    type: Literal["hc3", "hc0", "hc1", "hc2", "hc4"] = "hc3",
    singular_ok: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """The covariance of a linear model's coefficients when the errors' variances differ."""
    if not inherits(model, "lm") or inherits(model, "glm"):
        raise RError("requires an lm object")
    if not singular_ok and np.isnan(as_doubles(field(model, "coefficients"))).any():
        raise RError("there are aliased coefficients in the model")
    if exact := leverages(model)[1]:
        raise RError(
            "hatvalues (leverages) equal to or very close to 1 for the following cases:\n"
            f"{', '.join(exact)}\n"
            "For type = 'hc1', 'hc2', or 'hc3' the hccm is undefined.\n"
            "For type = 'hc0' or 'hc4' the hccm is singular and therefore\n"
            "not a consistent estimator of the coefficient covariance matrix."
        )
    return call("sandwich::vcovHC", model, type=type.upper())


def supplied_covariance(model: Value, vcov: Value, white_adjust: Value = False) -> Value:
    """The covariance that the caller asked for in place of the model's own, if any."""
    if white_adjust is not False:
        return call("car::hccm", model, type="hc3" if white_adjust is True else white_adjust)
    return call(vcov, model) if isinstance(vcov, Function) else default(vcov, None)


def estimates_of(
    model: Value, covariance: Value = None, coefficients: Value = None
) -> tuple[Array, Array, list[Any]]:
    """The coefficients (NA if aliased), their covariance (0 if aliased) and their names."""
    if inherits(model, "mlm"):
        raise unsupported("a model with several responses, here,")
    coefficients = call("coef", model, complete=True) if coefficients is None else coefficients
    beta, given = (
        as_doubles(coefficients),
        as_array(call("vcov", model) if covariance is None else covariance),
    )
    known, matrix = np.flatnonzero(~np.isnan(beta)), np.zeros((len(beta), len(beta)))
    matrix[np.ix_(known, known)] = given[np.ix_(known, known)] if len(given) >= len(beta) else given
    return beta, matrix, names_of(coefficients) or []


def residual_df(model: Value) -> Value:
    """`df.residual`, which a robust regression leaves missing."""
    if inherits(model, "rlm"):
        return length_of(field(model, "residuals")) - field(model, "rank")
    return call("df.residual", model)


def wald(values: Array, covariance: Array) -> float:
    return float(values @ as_doubles(call("solve", covariance, values))) if len(values) else 0.0


def _parsed(text: str, names: list[str]) -> Array:
    """The multiplier of each coefficient in an equation, then its right side."""
    places = {name.replace(" ", ""): at for at, name in enumerate(names)}
    pattern = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    sides = re.sub(pattern, lambda name: f"\0{places[name[0]]}\0", re.sub(r"\s", "", text)).split(
        "="
    )
    row = np.zeros(len(names) + 1)
    for sign, side in zip((1, -1), sides, strict=False):
        terms = [term for term in _TERM.finditer(side) if term[2] or term[3]]
        if len(sides) > 2 or not terms or "".join(term[0] for term in terms) != side:
            raise RError(
                f'The hypothesis "{text}" is not well formed: '
                "contains bad coefficient/variable names."
            )
        for term in terms:
            size = sign * (-1) ** term[1].count("-") * float(term[2] or 1)
            row[int(term[3] or -1)] += size if term[3] else -size
    return row


def hypothesis_rows(given: Value, rhs: Value, names: list[str]) -> tuple[Array, Array, Any]:
    """The multipliers, right sides and labels of equations, or of the rows of a matrix."""
    if is_character(given) and names:
        if rhs is not None and (equations := [text for text in as_strings(given) if "=" in text]):
            raise RError(
                f'The hypothesis "{equations[0]}" is not well formed: '
                "contains a = sign although rhs was specified."
            )
        rows = np.array([_parsed(text, names) for text in as_strings(given)])
        right = rows[:, -1] if rhs is None else recycle(as_doubles(rhs), len(rows))
        return rows[:, :-1], right, as_strings(given)
    matrix = np.atleast_2d(as_array(given))
    if matrix.shape[1] != len(names):
        raise RError("non-conformable arguments")
    right = recycle(as_doubles(default(rhs, 0.0)), len(matrix))
    return matrix, right, [*dimnames_of(given), None][0]


def _equation(row: Array, right: float, names: list[str]) -> str:
    text = ""
    for size, name in zip(row.tolist(), names, strict=True):
        if size:
            text += " - " if size < 0 else "  + "
            text += name if abs(size) == 1 else f"{as_str(abs(size))} {name}"
    return f"{text.removeprefix('  + ').lstrip(' `')} = {'- ' * (right < 0)}{as_str(abs(right))}"


@builtin("linearHypothesis", "lht", dispatch="generic")
def linear_hypothesis(
    model: Value,
    hypothesis_matrix: Value,
    rhs: Value = None,
    test: Literal["F", "Chisq"] | Missing = MISSING,
    vcov_: Value = None,
    white_adjust: Value = False,
    singular_ok: bool = False,
    verbose: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Test linear restrictions on a model's coefficients.

    model: a fitted model.
    hypothesis.matrix: equations such as `c("x1 = 0", "x2 = x3")`, or a row of multipliers for each.
    rhs: the right sides that go with a matrix; zeros unless given.
    white.adjust: "hc0" to "hc4" allows for errors of unequal variance.

    Example:
        car::linearHypothesis(lm(mpg ~ wt + hp + qsec, mtcars), c("hp = 0", "qsec = 0"))
    """
    if field(model, "df.residual") == 0 and not inherits(model, "glm"):
        raise RError("residual df = 0")
    supplied = supplied_covariance(model, dots.get("vcov.", vcov_), white_adjust)
    beta, covariance, names = estimates_of(model, supplied, dots.get("coef.", dots.get("coef")))
    if np.isnan(beta).any() and not singular_ok:
        raise RError("there are aliased coefficients in the model")
    known = ~np.isnan(beta)
    beta, covariance, names = (
        beta[known],
        covariance[known][:, known],
        [name for name, kept in zip(names, known, strict=True) if kept],
    )
    matrix, right, labels = hypothesis_rows(hypothesis_matrix, rhs, names)
    values, spread, count = matrix @ beta - right, matrix @ covariance @ matrix.T, len(matrix)
    attrs = {
        "value": make_matrix(values[:, None], labels),
        "vcov": make_matrix(spread, labels, labels),
    }
    if verbose:
        right_names = ["*rhs*"] if count == 1 and is_character(hypothesis_matrix) else None
        shown = {
            "Hypothesis matrix:": make_matrix(matrix, labels, names if labels else None),
            "Right-hand-side vector:": make_named(right, right_names),
            "Estimated linear function (hypothesis.matrix %*% coef - rhs)": make_named(
                values, labels
            ),
        }
        shown[
            f"\nEstimated variance{'/covariance matrix for' if count > 1 else ' of'} "
            "linear function"
        ] = attrs["vcov"] if count > 1 else float(spread[0, 0])
        for title, part in shown.items():
            write(f"\n{title}\n")
            call("print", part)
        write("\n")
    is_linear = inherits(model, "lm") and not inherits(model, "glm", "rlm")
    df = dots.get("error.df", residual_df(model))
    statistic, change, columns = wald(values, spread), after_na([count]), {}
    if df is not None:
        columns["Res.Df"] = as_float(df) + np.array([count, 0])
    if is_linear and supplied is None:
        rss, df = as_float(call("deviance", model)), as_float(df)
        columns |= {
            "RSS": rss + np.array([statistic * rss / df, 0]),
            "Df": change,
            "Sum of Sq": after_na([statistic * rss / df]),
        }
    columns["Df"] = change
    if default(test, "F" if is_linear or inherits(model, "rlm") else "Chisq") == "F" and df:
        columns |= {"F": statistic / change, "Pr(>F)": f_tail(statistic / change, count, df)}
    else:
        columns |= {
            "Chisq": after_na([statistic]),
            "Pr(>Chisq)": chisq_tail(after_na([statistic]), count),
        }
    heading = [
        "\nLinear hypothesis test:",
        *(_equation(row, float(value), names) for row, value in zip(matrix, right, strict=True)),
        "",
    ]
    heading += [
        f"Model 1: restricted model\nModel 2: {call_text(call('formula', model))}",
        "" if supplied is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    return set_attrs(anova_table(columns, ["1", "2"], heading), attrs)


@builtin("matchCoefs")
def match_coefs(model: Value, pattern: Value, dots: Dots = NO_DOTS) -> Value:
    """The names of the coefficients that match a regular expression."""
    return call("grep", pattern, call("names", call("coef", model)), value=True)


@builtin("deltaMethod", dispatch="generic")
def delta_method(
    ctx: Context,
    object: Value,
    g__: str,
    vcov_: Value = None,
    dots: Dots = NO_DOTS,
    func: str | None = None,
    constants: Value = None,
    level: float = 0.95,
    rhs: float | None = None,
    parameterNames: Character | None = None,
) -> Value:
    """The estimate and approximate standard error of a function of the coefficients."""
    covariance = supplied_covariance(object, dots.get("vcov.", vcov_))
    beta, matrix, names = estimates_of(object, covariance, object if is_numeric(object) else None)
    names = [
        name.replace("(Intercept)", "Intercept")
        for name in (names if parameterNames is None else as_strings(parameterNames))
    ]
    expr = call("str2lang", g__.replace("(Intercept)", "Intercept"))
    scope = Environment(
        dots.get("envir", ctx.env), fields(constants) | dict(zip(names, beta.tolist(), strict=True))
    )
    estimate = as_float(evaluate(expr, scope))
    slopes = np.array([as_float(evaluate(call("D", expr, name), scope)) for name in names])
    error = math.sqrt(slopes @ matrix @ slopes)
    ends = estimate + error * as_doubles(call("qnorm", tail_probabilities(level)))
    columns = {"Estimate": estimate, "SE": error} | dict(
        zip(percent_labels(level), ends, strict=True)
    )
    if rhs is not None:
        z = (estimate - rhs) / error
        columns |= {"Hypothesis": rhs, "z value": z, "Pr(>|z|)": 2 * call("pnorm", -abs(z))}
    return make_frame(columns, [func or code_text(expr)], ("deltaMethod", "data.frame"))


@builtin("print.deltaMethod", visible=False)
def print_delta_method(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print an estimate with its standard error and interval."""
    call("printCoefmat", x, dots)
    return x
