"""Intervals for means and coefficients, and tests of linear combinations."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    default,
    dimnames_of,
    field,
    inherits,
    is_matrix,
    make_frame,
    make_matrix,
    make_named,
    names_of,
    recycle,
    unsupported,
    warn,
)

_COLUMNS = ["Estimate", "CI lower", "CI upper", "Std. Error"]


@builtin("ci", dispatch="generic")
def ci(
    x: Value,
    confidence: float = 0.95,
    alpha: float | Missing = MISSING,
    na_rm: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """A mean, or a model's coefficients, with confidence intervals and standard errors."""
    tail = default(alpha, 1 - confidence) / 2
    if inherits(x, "lm"):
        table = call("coef", call("summary", x))
        estimates, errors, _, p = as_array(table).T
        reach = errors * call("qt", 1 - tail, field(x, "df.residual"))
        return make_matrix(
            np.column_stack((estimates, estimates - reach, estimates + reach, errors, p)),
            dimnames_of(table)[0],
            [*_COLUMNS, "p-value"],
        )
    warn("No class or unkown class.  Using default calcuation.")
    n, mean = int((~np.isnan(as_doubles(x))).sum()), call("mean", x, na_rm=na_rm)
    error = call("sd", x, na_rm=na_rm) / math.sqrt(n)
    reach = error * call("qt", 1 - tail, n - 1)
    return make_named([mean, mean - reach, mean + reach, error], _COLUMNS)


@builtin("ci.binom")
def ci_binom(
    x: Double, confidence: float = 0.95, alpha: float | Missing = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """The proportion of ones with its exact interval."""
    values, tail = x.data[~x.missing()], default(alpha, 1 - confidence) / 2
    if not np.isin(values, (0, 1)).all():
        raise RError("Binomial values must be either 0 or 1.")
    n, ones, share = len(values), values.sum(), values.mean()
    ends = call("qbeta", tail, ones, n + 1 - ones), call("qbeta", 1 - tail, ones + 1, n - ones)
    return make_matrix(
        np.array([[share, *ends, math.sqrt(share * (1 - share) / n)]]), None, _COLUMNS
    )


def _multipliers(cm: Value, names: list[Any]) -> tuple[Array, list[Any]]:
    """One row for each combination, with a column for each coefficient, and the rows' labels."""
    if isinstance(cm, List):
        rows = np.vstack([_multipliers(one, names)[0] for one in cm.data])
        return _multipliers(make_matrix(rows, names_of(cm)), names)
    labels, given = dimnames_of(cm) if is_matrix(cm) else (None, names_of(cm))
    rows = np.atleast_2d(as_array(cm))
    if given:
        if strangers := [name for name in given if name not in names]:
            raise RError(f"Invalid parameter name(s): {', '.join(strangers)}")
        rows = rows @ (np.array(given)[:, None] == np.array(names))
    if rows.shape[1] != len(names):
        raise RError("Dimension of cm is not compatible with the number of parameters")
    return rows, labels or [f"({' '.join(as_strings(Double(row)))})" for row in rows]


@builtin("estimable", dispatch="generic")
def estimable(
    obj: Value,
    cm: Value,
    beta0: Double | None = None,
    conf_int: float | None = None,
    show_beta0: bool | Missing = MISSING,
    joint_test: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Estimate and test linear combinations of a model's coefficients."""
    if joint_test:
        raise unsupported("'joint.test' in estimable()")
    table = call("coef", call("summary", obj))
    rows, labels = _multipliers(cm, dimnames_of(table)[0] or [])
    estimates, df = rows @ as_array(table)[:, 0], as_float(field(obj, "df.residual"))
    errors = np.sqrt((rows @ as_array(call("vcov", obj, complete=False)) * rows).sum(1))
    null = recycle(as_doubles(default(beta0, 0.0)), len(rows))
    columns, t = (
        {"beta0": null} if default(show_beta0, beta0 is not None) else {},
        (estimates - null) / errors,
    )
    columns |= {"Estimate": estimates, "Std. Error": errors}
    if inherits(obj, "glm") and field(field(obj, "family"), "family") in ("binomial", "poisson"):
        df = math.inf
        columns |= {
            "X^2 value": t**2,
            "DF": np.ones(len(t)),
            "Pr(>|X^2|)": 1 - as_doubles(call("pchisq", t**2, 1)),
        }
    else:
        columns |= {
            "t value": t,
            "DF": np.full(len(t), df),
            "Pr(>|t|)": 2 * (1 - as_doubles(call("pt", abs(t), df))),
        }
    if conf_int is not None:
        reach = errors * call("qt", (1 + conf_int) / 2, df)
        columns |= {"Lower.CI": estimates - null - reach, "Upper.CI": estimates - null + reach}
    return make_frame(columns, labels, ("estimable", "data.frame"))
