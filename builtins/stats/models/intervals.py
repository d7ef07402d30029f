"""Confidence intervals for coefficients, and the profile likelihood behind those of a glm."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from minir.runtime import builtin, call, generic, message, option
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    dimnames_of,
    field,
    get_attr,
    is_character,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    set_attrs,
)

from .anova import rao_score
from .design import design_of
from .glm import problem_of
from .scoring import score

ProfileTest = Literal["LRT", "Rao"]


def tail_probabilities(level: float) -> Array:
    return np.array([(1 - level) / 2, 1 - (1 - level) / 2])


@lru_cache(maxsize=16)
def _percentages(level: float, mark: str) -> list[str]:
    shares = 100 * tail_probabilities(level)
    return as_strings(
        call("format", shares, trim=True, scientific=False, digits=3, decimal_mark=mark)
    )


def percent_labels(level: float) -> list[str]:
    return [f"{text} %" for text in _percentages(level, as_str(option("OutDec")))]


def chosen_names(names: list[Any], parm: Value) -> list[Any]:
    """The coefficients that `parm` picks, by name or position."""
    if parm is MISSING:
        return names
    return as_strings(parm if is_character(parm) else call("[", Character(names), parm))


def wald_intervals(
    estimates: Value, covariance: Value, parm: Value, level: float, df: Value = math.inf
) -> Value:
    """Estimates give or take a t quantile times their standard errors."""
    labels = dimnames_of(covariance)[0]
    names = names_of(estimates) or labels or []
    centres = dict(zip(names, as_doubles(estimates), strict=False))
    errors = dict(zip(labels or names, np.sqrt(as_array(covariance).diagonal()), strict=False))
    quantiles = as_doubles(call("qt", tail_probabilities(level), df))
    rows = chosen_names(names, parm)
    bounds = [centres.get(row, NA_REAL) + errors.get(row, NA_REAL) * quantiles for row in rows]
    return make_matrix(np.reshape(bounds, (-1, 2)), rows, percent_labels(level))


@builtin("confint", dispatch="generic")
def confint(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Confidence intervals for a model's coefficients.

    object: a fitted model.
    parm: which coefficients, by name or position; all unless given.
    level: the confidence level.

    Example:
        confint(lm(mpg ~ wt, data = mtcars), level = 0.9)
    """
    return wald_intervals(call("coef", object), call("vcov", object), parm, level)


@builtin("confint.lm")
def confint_lm(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """Intervals from the t distribution."""
    df = field(object, "df.residual")
    return wald_intervals(call("coef", object), call("vcov", object), parm, level, df)


@generic("profile")
def profile(fitted: Value, dots: Dots = NO_DOTS) -> Value:
    """How a model's likelihood falls as each coefficient is held away from its estimate."""


@builtin("profile.glm")
def profile_glm(
    fitted: Value,
    which: Value = MISSING,
    alpha: float = 0.01,
    maxsteps: int = 10,
    del_: Value = MISSING,
    trace: bool = False,
    test: ProfileTest = "LRT",
    dots: Dots = NO_DOTS,
) -> Value:
    """The signed root of the change in deviance, on a grid of each coefficient's values."""
    coefficients = field(fitted, "coefficients")
    names, estimates = names_of(coefficients) or [], as_doubles(coefficients)
    summary = call("summary", fitted)
    dispersion, best = as_float(field(summary, "dispersion")), as_float(field(fitted, "deviance"))
    kept = np.flatnonzero(~np.isnan(estimates)).tolist()
    errors = dict(zip(kept, as_array(field(summary, "coefficients"))[:, 1], strict=True))
    x, (problem, _) = design_of(fitted).x, problem_of(fitted)
    offset = 0 if problem.offset is None else problem.offset
    is_known = problem.family.name in ("binomial", "poisson")
    df = math.inf if is_known else len(x) - len(names)
    limit = math.sqrt(as_float(call("qf", 1 - alpha, 1, df)))
    stride = limit / 5 if del_ is MISSING else as_float(del_)

    def trail(at: int, direction: int) -> list[tuple[float, Array]]:
        others = [column for column in kept if column != at]
        free, points, z = x[:, others], [], 0.0
        eta = x[:, kept] @ estimates[kept] + offset
        while len(points) + 1 < maxsteps and abs(z) < limit:
            values = estimates.copy()
            values[at] += direction * (len(points) + 1) * stride * errors[at]
            fit = score(free, problem._replace(offset=offset + x[:, at] * values[at]), eta)
            values[others], eta = fit.coefficients, fit.eta
            change = (fit.deviance - best) / dispersion
            if change < -1e-3:
                raise RError(
                    "profiling has found a better solution, so original fit had not converged"
                )
            if test == "Rao":
                residuals = (problem.y - fit.mu) / problem.family.mu_eta(eta)
                change = rao_score(x, residuals, fit.roots**2) / dispersion
            z = direction * math.sqrt(max(change, 0))
            points.append((z, values))
        return points

    profiles: dict[str, Value] = {}
    for name in chosen_names(names, which):
        if name not in names:
            raise RError("subscript out of bounds")
        profiles[name] = None
        if (at := names.index(name)) in kept:
            points = [*trail(at, -1)[::-1], (0.0, estimates), *trail(at, 1)]
            values = make_matrix(np.array([values for _, values in points]), None, names)
            statistic = Double([z for z, _ in points])
            profiles[name] = make_frame({"z" if is_known else "tau": statistic, "par.vals": values})
    classes = Character(["profile.glm", "profile"])
    attrs = {"original.fit": fitted, "summary": summary, "class": classes, "test": test}
    return set_attrs(make_list(profiles), attrs)


@builtin("confint.profile.glm")
def confint_profile(
    object: Value, parm: Value = MISSING, level: float = 0.95, dots: Dots = NO_DOTS
) -> Value:
    """The values at which a smooth curve through each profile crosses the normal quantiles."""
    names = names_of(field(get_attr(object, "original.fit"), "coefficients")) or []
    rows = chosen_names(names, parm)
    cutoffs = call("qnorm", tail_probabilities(level))
    bounds = np.full((len(rows), 2), NA_REAL)
    for row, name in enumerate(rows):
        if (points := field(object, name)) is not None:
            values = as_array(points.data[1])[:, names.index(name)]
            curve = call("spline", values, points.data[0])
            crossing = call("approx", field(curve, "y"), field(curve, "x"), xout=cutoffs)
            bounds[row] = as_doubles(field(crossing, "y"))
    labels = [f"{round(100 * p, 1):g} %" for p in tail_probabilities(level).tolist()]
    return call("drop", make_matrix(bounds, rows, labels))


@builtin("confint.glm")
def confint_glm(
    object: Value,
    parm: Value = MISSING,
    level: float = 0.95,
    trace: bool = False,
    test: ProfileTest = "LRT",
    dots: Dots = NO_DOTS,
) -> Value:
    """Intervals from the profile likelihood."""
    message("Waiting for profiling to be done...")
    return confint_profile(profile_glm(object, parm, (1 - level) / 4, test=test), parm, level)
