"""Wald and likelihood-ratio tests between models."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, generic
from minir.values import (
    MISSING,
    NA_REAL,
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
    as_integers,
    as_str,
    as_strings,
    dimnames_of,
    fields,
    get_attr,
    inherits,
    is_character,
    is_numeric,
    names_of,
    warn,
)

from ..stats.models.anova import model_lines, response_text
from ..stats.models.frame import model_frame
from ..stats.models.tables import after_na, anova_table, chisq_tail, f_tail
from ..stats.models.terms import has_intercept, term_labels, to_terms
from .coefficients import covariance_of
from .regression import row_names

WaldTest = Literal["F", "Chisq"]


def _changed(model: Value, change: Value, env: Environment) -> Value:
    """The next model: itself, or the last one without some terms or with a changed formula."""
    if is_numeric(change) or is_character(change):
        labels = term_labels(to_terms(call("terms", model)))
        if is_numeric(change):
            change = Character(
                [labels[at - 1] for at in as_integers(change) if 0 < at <= len(labels)]
            )
        known = [label for label in as_strings(change) if label in labels]
        if unknown := [f"“{label}”" for label in as_strings(change) if label not in labels]:
            warn(f"terms specified that are not in the model: {', '.join(unknown)}")
        if not known:
            raise RError("empty model specification")
        change = ". ~ . - " + " - ".join(known)
    elif not inherits(change, "formula"):
        return change
    return evaluate(call("update", model, change, evaluate=False), env)


def _on_rows_of(last: Value, model: Value, env: Environment) -> Value:
    """A model refitted without the rows that the last one lost to missing values."""
    if as_float(call("nobs", model)) <= as_float(call("nobs", last)):
        return model
    rows = Character(row_names(call("model.frame", last)))
    return evaluate(call("update", model, subset=rows, evaluate=False), env)


def _sequence(first: Value, changes: Dots, env: Environment, keeps_intercept: bool) -> list[Value]:
    models = [first]
    null = ". ~ 1" if keeps_intercept or has_intercept(to_terms(first)) else ". ~ 1 - 1"
    for change in changes.values or [call("as.formula", null)]:
        model = _changed(models[-1], change, env)
        models.append(model if model is change else _on_rows_of(models[-1], model, env))
    if len({as_float(call("nobs", model, use_fallback=True)) for model in models}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    return models


def _table(title: str, models: list[Value], name: Value, columns: dict[str, Array]) -> Value:
    numbers = [str(at + 1) for at in range(len(models))]
    lines = model_lines(models)
    if name is not None:
        labels = (as_str(call(name, model)) for model in models)
        lines = "\n".join(f"Model {at}: {label}" for at, label in enumerate(labels, 1))
    return anova_table(columns, numbers, [f"{title}\n", lines])


@builtin("lrtest", dispatch="generic")
def lrtest(ctx: Context, object: Value, dots: Dots = NO_DOTS, name: Value = None) -> Value:
    """Likelihood-ratio tests between nested models."""
    models = _sequence(object, dots, ctx.env, True)
    likelihoods = [call("logLik", model) for model in models]
    sizes = np.array([as_float(get_attr(likelihood, "df")) for likelihood in likelihoods])
    values = np.array([as_float(likelihood) for likelihood in likelihoods])
    df, statistics = after_na(np.diff(sizes)), after_na(2 * np.abs(np.diff(values)))
    p = np.where(df == 0, statistics == 0, chisq_tail(statistics, np.round(np.abs(df))))
    columns = {"#Df": sizes, "LogLik": values, "Df": df, "Chisq": statistics, "Pr(>Chisq)": p}
    return _table("Likelihood ratio test", models, name, columns)


def _wald(first: Value, second: Value, vcov: Value) -> float:
    """The statistic for the coefficients that only the larger of two models has."""
    models = (first, second)
    estimates = [{n: b for n, b in fields(call("coef", m)).items() if b == b} for m in models]
    larger = int(len(estimates[1]) > len(estimates[0]))
    if not estimates[1 - larger].keys() < estimates[larger].keys():
        raise RError("nesting of models cannot be determined")
    extra = [name for name in estimates[larger] if name not in estimates[1 - larger]]
    covariance = covariance_of(models[larger], vcov)
    known = dimnames_of(covariance)[0] or list(estimates[larger])
    at = [known.index(name) for name in extra]
    beta = np.array([estimates[larger][name] for name in extra])
    return float(
        beta @ as_doubles(call("solve", as_array(covariance)[np.ix_(at, at)], beta, tol=0))
    )


def _wald_columns(df: Array, statistics: Array, test: str) -> dict[str, Array]:
    change = after_na(-np.diff(df))
    if test == "Chisq":
        p = chisq_tail(statistics, np.abs(change))
    else:
        statistics = statistics / np.abs(change)
        p = f_tail(statistics, np.abs(change), after_na(np.minimum(df[1:], df[:-1])))
    return {"Res.Df": df, "Df": change, test: statistics, f"Pr(>{test})": p}


@builtin("waldtest", dispatch="generic")
def waldtest(
    ctx: Context,
    object: Value,
    dots: Dots = NO_DOTS,
    vcov: Value = None,
    test: WaldTest | Missing = MISSING,
    name: Value = None,
) -> Value:
    """Wald tests between nested models, with any estimate of the covariance."""
    if inherits(object, "formula"):
        object, dots = call("lm", object, data=dots.get("data")), dots.without("data")
    models = _sequence(object, dots, ctx.env, bool(dots))
    if len(models) > 2 and vcov is not None and not isinstance(vcov, Function):
        raise RError("to compare more than 2 models `vcov' needs to be a function")
    if test is MISSING:
        test = "F" if inherits(object, "lm") else "Chisq"
    df = np.array([as_float(call("df.residual", model) or NA_REAL) for model in models])
    statistics = after_na([_wald(a, b, vcov) for a, b in zip(models, models[1:], strict=False)])
    return _table("Wald test", models, name, _wald_columns(df, statistics, test))


@builtin("encomptest")
def encomptest(
    formula1: Value, formula2: Value, data: Value = None, vcov__: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """Test each of two linear models against the model that holds the terms of both."""
    given = (formula1, formula2)
    models = [call("lm", m, data=data) if inherits(m, "formula") else m for m in given]
    columns = {}
    for model in models:
        x = call("model.matrix", model)
        columns |= dict(zip(dimnames_of(x)[1] or (), as_array(x).T, strict=True))
    y = call("model.response", call("model.frame", models[0]))
    joined = call(
        "lm",
        call("as.formula", "y ~ 0 + x"),
        data={"y": y, "x": np.column_stack([*columns.values()])},
    )
    beta = as_doubles(call("coef", joined))
    covariance = as_array(covariance_of(joined, vcov__, dots))
    df, counts, statistics = as_float(call("df.residual", joined)), [], []
    for model in models:
        own = names_of(call("coef", model)) or []
        at = [at for at, name in enumerate(columns) if name not in own]
        counts.append(len(at))
        statistics.append(
            beta[at] @ np.linalg.solve(covariance[np.ix_(at, at)], beta[at]) / len(at)
        )
    ratios, sizes = np.array(statistics), np.array(counts, float)
    table = {
        "Res.Df": np.full(2, df),
        "Df": -sizes,
        "F": ratios,
        "Pr(>F)": f_tail(ratios, sizes, df),
    }
    labels = dict.fromkeys(label for model in models for label in term_labels(to_terms(model)))
    both = f"\nModel E: {response_text(models[0])} ~ {' + '.join(labels)}"
    return anova_table(
        table, ["M1 vs. ME", "M2 vs. ME"], ["Encompassing test\n", model_lines(models) + both]
    )


@generic("grangertest")
def grangertest(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Granger's test of whether one series' past helps to predict another."""


def _granger(cause: Array, effect: Array, names: tuple[str, str], order: int, dots: Dots) -> Value:
    def lags(series: Array) -> Array:
        return np.column_stack([series[order - lag : -lag] for lag in range(1, order + 1)])

    data = {"y": effect[order:], "own": lags(effect), "other": lags(cause)}
    formulas = ("y ~ own + other", "y ~ own")
    full, small = (call("lm", call("as.formula", text), data=data) for text in formulas)
    df = np.array([as_float(call("df.residual", model)) for model in (full, small)])
    statistics = after_na([_wald(full, small, dots.get("vcov"))])
    own = f"{names[1]} ~ Lags({names[1]}, 1:{order})"
    lines = f"Model 1: {own} + Lags({names[0]}, 1:{order})\nModel 2: {own}"
    columns = _wald_columns(df, statistics, as_str(dots.get("test", "F")))
    return anova_table(columns, ["1", "2"], ["Granger causality test\n", lines])


@builtin("grangertest.default")
def grangertest_default(
    ctx: Context,
    x: Value,
    y: Value = MISSING,
    order: int = 1,
    na_action: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Test whether the past of `x` helps to predict `y`, or a first column the second."""
    if y is not MISSING:
        return _granger(as_doubles(x), as_doubles(y), (ctx.label("x"), ctx.label("y")), order, dots)
    matrix = call("as.matrix", x)
    names, values = dimnames_of(matrix)[1] or ["x", "y"], as_array(matrix)
    return _granger(values[:, 0], values[:, 1], (names[0], names[1]), order, dots)


@builtin("grangertest.formula")
def grangertest_formula(
    formula: Value, data: Value = None, order: int = 1, dots: Dots = NO_DOTS
) -> Value:
    """Test whether the past of a formula's right side helps to predict its left."""
    frame = model_frame(formula, data, na_action="na.pass")
    if len(frame) != 2:
        raise RError("grangertest() can only be applied to bivariate series")
    (effect, y), (cause, x) = fields(frame).items()
    return _granger(as_doubles(x), as_doubles(y), (cause, effect), order, dots)
