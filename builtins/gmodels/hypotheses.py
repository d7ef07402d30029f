"""Tests of contrasts and of general linear hypotheses in a linear model."""

from __future__ import annotations

import numpy as np

from minir.formatting.numbers import format_numbers
from minir.runtime import Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_str,
    dimnames_of,
    field,
    fields,
    is_matrix,
    make_list,
    make_matrix,
    make_named,
    names_of,
    set_class,
)

from ..stats.models.tables import f_tail, formatted, print_call


def _rows(weights: Value) -> Array:
    return as_array(weights) if is_matrix(weights) else as_doubles(weights)[None, :]


@builtin("make.contrasts")
def make_contrasts(contr: Value, how_many: int | Missing = MISSING) -> Value:
    """The coding of a factor whose coefficients estimate the comparisons in the rows of `contr`."""
    weights = _rows(contr)
    count, levels = weights.shape
    width = levels if how_many is MISSING else min(how_many, levels)
    if count >= width:
        raise RError(
            "Too many contrasts specified. Must be less than the number of factor levels (columns)."
        )
    coding = np.column_stack([np.ones(levels), np.linalg.pinv(weights)])
    if np.linalg.matrix_rank(coding) <= count:
        raise RError("singular contrast matrix")
    spare = np.linalg.qr(coding, "complete")[0][:, count + 1 : width]
    rows, columns = dimnames_of(contr) if is_matrix(contr) else (None, None)
    names = [*(rows or ()), *(f"C{at + 1}" for at in range(len(rows or ()), width - 1))]
    labels = columns or [f"V{at + 1}" for at in range(levels)]
    return make_matrix(np.column_stack([coding[:, 1:], spare]), labels, names)


@builtin("fit.contrast", dispatch="generic")
def fit_contrast(
    ctx: Context,
    model: Value,
    varname: str,
    coeff: Value,
    showall: bool = False,
    conf_int: float | None = None,
    df: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Estimate and test contrasts between the levels of one factor of a linear model."""
    weights = _rows(coeff)
    labels = (dimnames_of(coeff)[0] if is_matrix(coeff) else None) or [
        f" c=( {' '.join(format_numbers([weight], 15)[0] for weight in row)} )" for row in weights
    ]
    coding = make_contrasts(make_matrix(weights, labels))
    contrasts = make_list(fields(field(model, "contrasts")) | {varname: coding})
    fit = evaluate(call("update", model, contrasts=contrasts, evaluate=False), ctx.env)
    tests = field(call("summary.lm", fit), "coefficients")
    if not showall:
        tests = call(
            "[",
            tests,
            np.isin(dimnames_of(tests)[0] or [], [varname + label for label in labels]),
            True,
            drop=False,
        )
    rows, titles = dimnames_of(tests)
    columns = dict(zip(titles or [], as_array(tests).T, strict=True))
    freedom = as_float(field(fit, "df.residual"))
    if df:
        columns["DF"] = np.full(len(rows or []), freedom)
    if conf_int is not None:
        reach = as_float(call("qt", (1 + conf_int) / 2, freedom)) * columns["Std. Error"]
        columns |= {
            "lower CI": columns["Estimate"] - reach,
            "upper CI": columns["Estimate"] + reach,
        }
    return set_class(
        make_matrix(np.column_stack([*columns.values()]), rows, list(columns)), "fit_contrast"
    )


@builtin("print.fit_contrast", visible=False)
def print_fit_contrast(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a table of contrasts."""
    call("print", call("unclass", x), dots)
    return x


@builtin("glh.test")
def glh_test(ctx: Context, reg: Value, cm: Value, d: Double | Missing = MISSING) -> Value:
    """The F test that the combinations `cm` of a linear model's coefficients equal `d`."""
    weights, beta = _rows(cm), call("coef", reg)
    if weights.shape[1] != len(as_doubles(beta)):
        raise RError("'cm' must have a column for each coefficient")
    null = np.zeros(len(weights)) if d is MISSING else d.data
    estimate = weights @ as_doubles(beta)
    covariance = weights @ as_array(call("vcov", reg)) @ weights.T
    df1, df2 = len(weights), as_int(field(reg, "df.residual"))
    statistic = float((estimate - null) @ np.linalg.solve(covariance, estimate - null)) / df1
    rows = dimnames_of(cm)[0] if is_matrix(cm) else None
    parts = {
        "call": ctx.match_call(),
        "statistic": make_named(Double([statistic]), ["F"]),
        "parameter": make_named(Integer([df1, df2]), ["df1", "df2"]),
        "p.value": make_matrix(
            np.full((1, 1), f_tail(statistic, df1, df2)), ["Estimate"], ["Estimate"]
        ),
        "estimate": make_matrix(estimate[:, None], rows, ["Estimate"]),
        "null.value": null,
        "method": "Test of General Linear Hypothesis",
        "data.name": ctx.label("reg"),
        "matrix": make_matrix(weights, rows, names_of(beta)),
    }
    return set_class(make_list(parts), "glh.test", "htest")


def _write_test(x: Value, digits: int) -> None:
    statistic = formatted(call("round", field(x, "statistic"), digits))
    df1, df2 = (formatted(float(df)) for df in as_doubles(field(x, "parameter")))
    p = as_str(call("format.pval", as_float(field(x, "p.value")), digits=digits))
    width = max(len(df1), len(df2))
    write(f"F = {statistic}, df1 = {df1:>{width}}, df2 = {df2:>{width}}, p-value = {p} \n\n")


@builtin("print.glh.test", visible=False)
def print_glh_test(x: Value, digits: int = 4, dots: Dots = NO_DOTS) -> Value:
    """Print a test of a general linear hypothesis."""
    print_call(x, f"\n\t {as_str(field(x, 'method'))} \t\nCall:\n")
    _write_test(x, digits)
    return None


@builtin("summary.glh.test", visible=False)
def summary_glh_test(object: Value, digits: int = 4, dots: Dots = NO_DOTS) -> Value:
    """Print a general linear hypothesis in full, with its test."""
    write(f"\n\t {as_str(field(object, 'method'))} \t\n")
    write(f"Regression:  {as_str(field(object, 'data.name'))} \n\n")
    write("Null Hypothesis: C %*% Beta-hat = d \n\n")
    for title, part in (
        ("C matrix", field(object, "matrix")),
        ("d vector", field(object, "null.value")),
        ("C %*% Beta-hat", call("c", field(object, "estimate"))),
    ):
        write(f"{title}: \n")
        call("print", part, digits=digits)
        write("\n")
    _write_test(object, digits)
    return None
