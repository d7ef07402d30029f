"""Dropping or adding one term at a time.

`dropping` and `adding` list the candidate models; `linear_table`, `generalised_table` and
`refitted_table` fit them and give the columns of the comparison.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Environment,
    RError,
    Value,
    as_doubles,
    as_float,
    as_strings,
    field,
    inherits,
    is_character,
    length_of,
    unsupported,
    warn,
)

from .accessors import sum_of_squares, weight_array
from .anova import Columns, rao_score
from .design import Design, build_design, design_of
from .formula import formula_env, update_formula
from .frame import frame_from_call, model_frame_of_fit, model_offset
from .glm import NO_START, problem_of
from .glm_summary import dispersion_of
from .likelihood import extract_aic_glm, least_squares_aic
from .lm import checked_decomposition, frame_weights
from .scope import addable, droppable, relative_terms, term_sets
from .scoring import score
from .tables import after_na, anova_table, chisq_tail, f_tail, formatted
from .terms import term_labels, to_terms

LinearTest = Literal["none", "Chisq", "F"]
GeneralisedTest = Literal["none", "Rao", "LRT", "Chisq", "F"]


class Candidates(NamedTuple):
    """A model and its neighbours, as choices of columns from one matrix."""

    frame: Value
    design: Design
    columns: list[list[int]]
    """The model's own, then each neighbour's."""
    sign: int
    """1 where the neighbours are larger, -1 where they are smaller."""


def terms_to_drop(fit: Value, scope: Value) -> list[str]:
    if scope is MISSING:
        return droppable(term_sets(fit), {})
    labels = as_strings(scope) if is_character(scope) else list(relative_terms(fit, scope).values())
    if not set(labels) <= set(term_labels(to_terms(fit))):
        raise RError("scope is not a subset of term labels")
    return labels


def terms_to_add(fit: Value, scope: Value) -> list[str]:
    if scope is MISSING or scope is None:
        raise RError("no terms in scope")
    if is_character(scope):
        labels = as_strings(scope)
    else:
        labels = addable(term_sets(fit), relative_terms(fit, scope))
    if not labels:
        raise RError("no terms in scope for adding to object")
    return labels


def dropping(fit: Value, labels: list[str]) -> Candidates:
    design, known = design_of(fit), term_labels(to_terms(fit))
    dropped = [-1, *(known.index(label) + 1 for label in labels)]
    columns = [[at for at, owner in enumerate(design.assign) if owner != term] for term in dropped]
    return Candidates(model_frame_of_fit(fit), design, columns, -1)


def adding(fit: Value, labels: list[str]) -> Candidates:
    terms = to_terms(update_formula(call("formula", fit), "~ . + " + "+".join(labels)))
    frame = frame_from_call(fit, terms, field(fit, "xlevels"))
    design = build_design(terms, frame, field(fit, "contrasts"))
    if len(design.x) < (before := length_of(field(fit, "residuals"))):
        warn(f"using the {len(design.x)}/{before} rows from a combined fit")
    owners = [frozenset(), *term_sets(terms)]
    own = {frozenset(), *term_sets(fit)}
    choices = [own, *(own | term_sets(f"~ {label}").keys() for label in labels)]
    columns = [
        [at for at, term in enumerate(design.assign) if owners[term] in choice]
        for choice in choices
    ]
    return Candidates(frame, design, columns, 1)


def _changes(values: Array, sign: int) -> Array:
    """How much smaller each measure of misfit is in the larger model of the pair."""
    return after_na(sign * (values[0] - values[1:]))


def _chisq_column(change: Array, df: Array) -> Columns:
    return {"Pr(>Chi)": np.where(df > 0, chisq_tail(change, df), NA_REAL)}


def _f_columns(deviances: Array, df: Array, residual_df: float, sign: int) -> Columns:
    """Each F test takes its error from the larger model of the pair."""
    change = np.maximum(_changes(deviances, sign), 0)
    error_df = residual_df - df if sign > 0 else residual_df
    error = (deviances[0] - change if sign > 0 else deviances[0]) / error_df
    ratios = np.where(df > 0, change / df / error, NA_REAL)
    return {"F value": ratios, "Pr(>F)": f_tail(ratios, df, error_df)}


def linear_table(fit: Value, models: Candidates, scale: float, test: str, k: float) -> Columns:
    if inherits(fit, "mlm"):
        name = "add1" if models.sign > 0 else "drop1"
        raise RError(f"no '{name}' method {'implemented ' * (models.sign > 0)}for \"mlm\" models")
    y, weights = as_doubles(models.frame.data[0]), frame_weights(models.frame)
    if models.sign < 0:  # The response as the fit restores it has R's last bits.
        y = as_doubles(field(fit, "residuals")) + as_doubles(field(fit, "fitted.values"))
    if (offset := model_offset(models.frame)) is not None:
        y = y - as_doubles(offset)
    roots = np.ones(len(y)) if weights is None else np.sqrt(as_doubles(weights))
    ranks, rss = np.zeros((2, len(models.columns)))
    for at, columns in enumerate(models.columns):
        qr = checked_decomposition(models.design.x[:, columns], y, 1e-7, roots)
        ranks[at], rss[at] = qr.rank, sum_of_squares(qr.resid(y * roots))
    if models.sign < 0 and not inherits(fit, "glm"):
        rss[0] = as_float(call("deviance", fit))
    if rss[0] < 1e-10 * weight_array(fit) @ as_doubles(field(fit, "fitted.values")) ** 2:
        warn("attempting model selection on an essentially perfect fit is nonsense", None)
    df, change = _changes(-ranks, models.sign), _changes(rss, models.sign)
    table = {"Df": df, "Sum of Sq": change, "RSS": rss}
    table["Cp" if scale > 0 else "AIC"] = least_squares_aic(rss, ranks, len(y), scale, k)
    if test == "Chisq":
        scaled = change / scale if scale > 0 else _changes(len(y) * np.log(rss), models.sign)
        table |= _chisq_column(scaled, df)
    elif test == "F":
        table |= _f_columns(rss, df, as_float(field(fit, "df.residual")), models.sign)
    return table


def generalised_table(fit: Value, models: Candidates, scale: float, test: str, k: float) -> Columns:
    x, sign = models.design.x, models.sign
    problem, eta = problem_of(fit)
    family = problem.family
    if len(x) != len(problem.y):
        weights, offset = frame_weights(models.frame), model_offset(models.frame)
        prior = np.ones(len(x)) if weights is None else as_doubles(weights)
        y, prior, _, means = family.start(models.frame.data[0], prior, NO_START)
        shift = None if offset is None else as_doubles(offset)
        problem, eta = problem._replace(y=y, weights=prior, offset=shift), family.linkfun(means)
    ranks, deviances, scores = np.zeros((3, len(models.columns)))
    ranks[0], deviances[0] = as_float(field(fit, "rank")), as_float(field(fit, "deviance"))
    working = None
    for at, columns in list(enumerate(models.columns))[sign < 0 :]:
        solution = score(x[:, columns], problem, eta)
        ranks[at], deviances[at] = solution.rank, solution.deviance
        if test == "Rao":
            if working is None or sign < 0:
                working = (problem.y - solution.mu) / family.mu_eta(solution.eta), solution.roots**2
            scores[at] = rao_score(x if sign < 0 else x[:, columns], *working)
    dispersion = scale or dispersion_of(fit)
    is_estimated_normal = family.name == "gaussian" and not scale
    misfit = len(x) * np.log(deviances / len(x)) if is_estimated_normal else deviances / dispersion
    aic = misfit + k * ranks
    df = _changes(-ranks, sign)
    table = {"Df": df, "Deviance": deviances}
    if not np.isnan(own := extract_aic_glm(fit, 0, k).data[1]):
        table["AIC"] = aic + (own - aic[0])
    if test in ("LRT", "Chisq"):
        change = np.maximum(_changes(misfit, sign), 0)
        table |= {"LRT" if dispersion == 1 else "scaled dev.": change} | _chisq_column(change, df)
    elif test == "Rao":
        change = after_na(scores[1:] / dispersion)
        table["Rao score" if dispersion == 1 else "scaled Rao sc."] = change
        table |= _chisq_column(change, df)
    elif test == "F":
        if family.name in ("binomial", "poisson"):
            name = f"quasi{family.name}"
            warn(f"F test assumes {name if sign > 0 else repr(name)} family")
        table |= _f_columns(deviances, df, as_float(field(fit, "df.residual")), sign)
    return table


def refit(fit: Value, change: str, env: Environment) -> Value:
    """A model fitted again with a change such as "- x"; it must use the same rows."""
    new = evaluate(call("update", fit, f"~ . {change}", evaluate=False), env)
    if len({as_float(call("nobs", model, use_fallback=True)) for model in (fit, new)}) > 1:
        raise RError("number of rows in use has changed: remove missing values?")
    return new


def refitted_table(
    fit: Value, labels: list[str], sign: int, scale: float, test: str, k: float, trace: Value
) -> Columns:
    """The comparison for any model that `update` and `extractAIC` understand."""
    models = [fit]
    for change in (f"{'+' if sign > 0 else '-'} {label}" for label in labels):
        if as_float(trace) > 1:
            write(f"trying {change}\n")
        models.append(refit(fit, change, formula_env(call("formula", fit))))
    sizes, aic = np.array([as_doubles(call("extractAIC", m, scale, k=k)) for m in models]).T
    table = {"Df": _changes(-sizes, sign), "AIC": aic}
    if test == "Chisq":
        table["LRT"] = _changes(aic - k * sizes, sign)
        table |= _chisq_column(table["LRT"], table["Df"])
    return table


def headed(fit: Value, labels: list[str], table: Columns, sign: int, scale: float) -> Value:
    heading = [f"Single term {'additions' if sign > 0 else 'deletions'}", "\nModel:"]
    heading += as_strings(call("deparse", call("formula", fit)))
    if scale > 0:
        heading.append(f"\nscale:  {formatted(scale)} \n")
    return anova_table(table, ["<none>", *labels], heading)


@builtin("drop1", "add1", dispatch="generic")
def single_terms(
    ctx: Context,
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    test: Literal["none", "Chisq"] = "none",
    k: float = 2.0,
    trace: Value = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare a model with those that have one term fewer (`drop1`) or more (`add1`).

    object: a fitted model.
    scope: a formula with the terms to try.
    test: "F" or "Chisq" adds a test of each term.
    k: the penalty for each parameter in the AIC.

    Example:
        drop1(lm(mpg ~ wt + hp + qsec, data = mtcars), test = "F")
    """
    sign = 1 if ctx.function.name.startswith("add1") else -1
    labels = (terms_to_add if sign > 0 else terms_to_drop)(object, scope)
    table = refitted_table(object, labels, sign, scale, test, k, trace)
    return headed(object, labels, table, sign, scale)


@builtin("drop1.lm")
def drop1_lm(
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    all_cols: bool = True,
    test: LinearTest = "none",
    k: float = 2.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """Drop each term of a linear model in turn."""
    labels = terms_to_drop(object, scope)
    models = dropping(object, labels)
    if not all_cols:
        estimated = ~np.isnan(as_doubles(field(object, "coefficients")))
        models = models._replace(
            columns=[[c for c in each if estimated[c]] for each in models.columns]
        )
    return headed(object, labels, linear_table(object, models, scale, test, k), -1, scale)


@builtin("add1.lm")
def add1_lm(
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    test: LinearTest = "none",
    x: Value = None,
    k: float = 2.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add each term to a linear model in turn."""
    if x is not None:
        raise unsupported("'x' in add1()")
    labels = terms_to_add(object, scope)
    table = linear_table(object, adding(object, labels), scale, test, k)
    return headed(object, labels, table, 1, scale)


@builtin("drop1.glm", "add1.glm")
def single_terms_glm(
    ctx: Context,
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    test: GeneralisedTest = "none",
    k: float = 2.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """Drop or add each term of a generalised linear model in turn."""
    if "x" in dots.names:
        raise unsupported("'x' in add1()")
    adds = ctx.function.name == "add1.glm"
    labels = (terms_to_add if adds else terms_to_drop)(object, scope)
    models = (adding if adds else dropping)(object, labels)
    table = generalised_table(object, models, scale, test, k)
    return headed(object, labels, table, models.sign, scale)
