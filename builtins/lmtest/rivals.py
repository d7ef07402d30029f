"""Tests between two linear models of which neither holds the other."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import NO_DOTS, Array, Dots, RError, Value, as_array, as_doubles, inherits

from ..stats.models.anova import model_lines, response_text
from ..stats.models.tables import anova_table, coefficient_table
from .coefficients import covariance_of
from .regression import Regression


def _rivals(formulas: tuple[Value, Value], data: Value) -> list[Value]:
    return [call("lm", f, data=data) if inherits(f, "formula") else f for f in formulas]


def _table(title: str, models: list[Value], rows: list[str], tests: Array, kind: str) -> Value:
    names = ("Estimate", "Std. Error", f"{kind} value", f"Pr(>|{kind}|)")
    columns = dict(zip(names, tests.T, strict=True))
    return anova_table(columns, rows, [f"{title}\n", model_lines(models)])


def _added_column_test(own: Regression, column: Array, vcov: Value, dots: Dots) -> Array:
    fit = own._replace(x=np.column_stack([own.x, column])).fit()
    error = np.sqrt(as_array(covariance_of(fit, vcov, dots))[-1, -1:])
    estimate = as_doubles(call("coef", fit))[-1:]
    return coefficient_table(estimate, error, None, call("df.residual", fit)).data


@builtin("jtest")
def jtest(
    formula1: Value, formula2: Value, data: Value = None, vcov__: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """Davidson and MacKinnon's test of whether each model's fitted values improve the other."""
    models = _rivals((formula1, formula2), data)
    pair = [Regression.of(model) for model in models]
    tests = [
        _added_column_test(own, other.y - other.residuals(), vcov__, dots)
        for own, other in (pair, pair[::-1])
    ]
    return _table("J test", models, ["M1 + fitted(M2)", "M2 + fitted(M1)"], np.array(tests), "t")


@builtin("petest")
def petest(
    formula1: Value, formula2: Value, data: Value = None, vcov__: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """MacKinnon, White and Davidson's test between a linear and a log-linear model."""
    models = _rivals((formula1, formula2), data)
    logged = [response_text(model).startswith("log(") for model in models]
    if logged[0] == logged[1]:
        raise RError("one model must have a response in logs, and the other in levels")
    pair, log = [Regression.of(model) for model in models], logged.index(True)
    levels, logs = (pair[at].y - pair[at].residuals() for at in (1 - log, log))
    of_levels, of_logs = f"fit(M{2 - log})", f"fit(M{1 + log})"
    added = {
        False: (f"log({of_levels})-{of_logs}", np.log(levels) - logs),
        True: (f"{of_levels}-exp({of_logs})", levels - np.exp(logs)),
    }
    rows = [f"M{at + 1} + {added[logged[at]][0]}" for at in (0, 1)]
    tests = [_added_column_test(pair[at], added[logged[at]][1], vcov__, dots) for at in (0, 1)]
    return _table("PE test", models, rows, np.array(tests), "t")


@builtin("coxtest")
def coxtest(formula1: Value, formula2: Value, data: Value = None) -> Value:
    """Cox's test of each model against the other, in Pesaran's form for regressions."""
    models = _rivals((formula1, formula2), data)
    pair = [Regression.of(model) for model in models]
    n, estimates, errors = len(pair[0].y), [], []
    for own, other in (pair, pair[::-1]):
        missed = other._replace(y=own.y - own.residuals()).residuals()
        expected = own.rss() + missed.dot(missed)
        estimates.append(n / 2 * np.log(other.rss() / expected))
        errors.append(np.sqrt(n * own.rss() * own._replace(y=missed).rss()) / expected)
    tests = as_array(coefficient_table(np.array(estimates), np.array(errors), None))
    return _table("Cox test", models, ["fitted(M1) ~ M2", "fitted(M2) ~ M1"], tests, "z")
