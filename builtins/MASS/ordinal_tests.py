"""Likelihood ratio tests and intervals for ordinal regressions."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, message
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    field,
    inherits,
    length_of,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    set_attr,
)

from ..stats.models.intervals import chosen_names, confint_profile
from ..stats.models.tables import after_na
from .fitting import comparison_table, nested_models
from .ordinal import ordinal_problem, vcov_polr


@builtin("anova.polr")
def anova_polr(
    object: Value, dots: Dots = NO_DOTS, test: Literal["Chisq", "none"] = "Chisq"
) -> Value:
    """Compare nested ordinal regressions by their likelihoods."""
    if not dots:
        raise RError('anova is not implemented for a single "polr" object')
    models, sides, tests, response = nested_models([object, *dots.values])
    if len({length_of(field(fit, "fitted.values")) for fit in models}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    df, deviances = (
        np.array([as_float(field(fit, name)) for fit in models])
        for name in ("df.residual", "deviance")
    )
    spent, gain = after_na(-np.diff(df)), after_na(-np.diff(deviances))
    columns = {
        "Model": sides,
        "Resid. df": df,
        "Resid. Dev": deviances,
        "Test": tests,
        "   Df": spent,
        "LR stat.": gain,
    }
    if test == "Chisq":
        columns["Pr(Chi)"] = 1 - as_doubles(call("pchisq", gain, spent))
    return comparison_table(
        columns, "Likelihood ratio tests of ordinal regression models", response
    )


def deviance_with(fit: Value, columns: list[int]) -> float:
    """The deviance of a fit with only some of its coefficients."""
    problem = ordinal_problem(fit)[0]
    problem = problem._replace(x=problem.x[:, columns])
    return 2 * problem.fit(problem.guess(length_of(field(fit, "lev"))))[2]["value"]


@builtin("profile.polr")
def profile_polr(
    fitted: Value,
    which: Value = MISSING,
    alpha: float = 0.01,
    maxsteps: int = 10,
    del_: float | None = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """The signed root of the change in deviance, on a grid of each coefficient's values."""
    (problem, estimates), names = (
        ordinal_problem(fitted),
        names_of(field(fitted, "coefficients")) or [],
    )
    errors, limit = (
        np.sqrt(as_array(vcov_polr(fitted)).diagonal()),
        math.sqrt(call("qchisq", 1 - alpha, 1)),
    )
    profiles = {}
    for name in chosen_names(names, which):
        at, points = names.index(name), [(0.0, estimates[: len(names)])]
        for direction in (-1, 1):
            for step in range(1, maxsteps):
                value = estimates[at] + direction * step * (del_ or limit / 5) * errors[at]
                held = problem._replace(
                    x=np.delete(problem.x, at, 1), offset=problem.offset + problem.x[:, at] * value
                )
                beta, _, report = held.fit(np.delete(estimates, at))
                z = math.sqrt(max(2 * report["value"] - field(fitted, "deviance"), 0))
                points.append((direction * z, np.insert(beta, at, value)))
                if z >= limit:
                    break
        points.sort(key=lambda point: point[0])
        profiles[name] = make_frame(
            {
                "z": Double([z for z, _ in points]),
                "par.vals": make_matrix(np.array([row for _, row in points]), None, names),
            }
        )
    return set_attr(make_list(profiles, "profile.polr", "profile"), "original.fit", fitted)


@builtin("confint.polr", "confint.profile.polr")
def confint_polr(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Intervals from the profile likelihood."""
    if inherits(object, "polr"):
        message("Waiting for profiling to be done...")
        object = profile_polr(object, parm, (1 - level) / 4)
    return confint_profile(object, parm, level)
