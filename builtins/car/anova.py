"""Type II and type III tests of a model's terms."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, choose, message
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    default,
    explicit_class,
    field,
    inherits,
    warn,
)

from ..MASS.fitting import matched_as, without_intercept
from ..MASS.ordinal_tests import deviance_with
from ..nnet.multinomial import classes_of
from ..stats.models.accessors import weight_array
from ..stats.models.anova import response_text
from ..stats.models.design import Design, design_of
from ..stats.models.expansion import code_text
from ..stats.models.frame import model_frame_of_fit, model_offset
from ..stats.models.glm import problem_of
from ..stats.models.lm import Fields
from ..stats.models.scope import term_sets
from ..stats.models.scoring import score
from ..stats.models.tables import anova_table, chisq_tail, f_tail
from ..stats.models.terms import term_labels, to_terms
from .hypotheses import estimates_of, residual_df, supplied_covariance, wald
from .multivariate import multivariate_anova

_Pairs = dict[str, tuple[list[int], list[int]]]
"""For each term, the columns of a model without it, and of one with it."""


_OTHERS = ("type", "test.statistic", "vcov.")
_PARAMETERS = {
    "glm": ("type", "test.statistic", "error", "error.estimate", "vcov."),
    "mlm": _OTHERS,
    "rlm": _OTHERS,
    "lm": ("error", "type", "white.adjust", "vcov."),
}
"""The order of the parameters of car's method for each class."""


def _comparisons(model: Value, design: Design, kind: str, with_intercept: bool) -> _Pairs:
    """Type II leaves the terms that contain the tested one out of both models."""
    terms = list(term_sets(model))
    labels = dict(enumerate(term_labels(to_terms(model)), 1))
    if with_intercept and 0 in design.assign:
        labels = {0: "(Intercept)"} | labels
    pairs = {}
    for number, label in labels.items():
        own = terms[number - 1] if number else frozenset()
        relatives = {at + 1 for at, other in enumerate(terms) if kind == "II" and own < other}
        larger = [at for at, owner in enumerate(design.assign) if owner not in relatives]
        pairs[label] = [at for at in larger if design.assign[at] != number], larger
    return pairs


def _f_table(
    squares: Array, df: Array, error: float, error_df: float, plural: bool = False
) -> Fields:
    ratios = np.append(squares / df / (error / error_df), NA_REAL)
    df = np.append(df, error_df)
    return {
        "Sum Sq": np.append(squares, error),
        "Df": df,
        "F value" + "s" * plural: ratios,
        "Pr(>F)": f_tail(ratios, df, error_df),
    }


def _products(model: Value, design: Design, pairs: _Pairs) -> tuple[list[Array], Array]:
    """Each term's sums of squares and products, and degrees of freedom."""
    frame, roots = model_frame_of_fit(model), np.sqrt(weight_array(model))
    y = (
        as_array(frame.data[0]).reshape(len(roots), -1)
        - as_doubles(default(model_offset(frame), 0.0))[:, None]
    )
    # Every model is fitted to the triangle of one decomposition, however long the data.
    triangle = np.linalg.qr(np.column_stack((design.x, y)) * roots[:, None], "r")
    x, y = np.hsplit(triangle, [design.x.shape[1]])

    def residuals(columns: list[int]) -> tuple[Array, int]:
        if not columns:
            return y, 0
        qr = call("qr", x[:, columns])
        return as_array(call("qr.resid", qr, y)), field(qr, "rank")

    products, df = [], []
    for smaller, larger in pairs.values():
        (before, low), (after, high) = residuals(smaller), residuals(larger)
        products.append((before - after).T @ (before - after) + (0 if high > low else NA_REAL))
        df.append(high - low)
    return products, np.array(df, float)


def _deviances(model: Value, design: Design, pairs: _Pairs) -> tuple[Array, Array]:
    problem = problem_of(model) if inherits(model, "glm") else None

    def fit(columns: list[int]) -> tuple[float, float]:
        if inherits(model, "multinom"):
            classes = classes_of(model)._replace(x=design.x[:, columns])
            return 2 * field(classes.search(), "value"), classes.edf()
        if len(columns) == len(design.names):
            return field(model, "deviance"), field(model, "rank", len(columns))
        if problem is None:
            return deviance_with(model, columns), len(columns)
        solution = score(design.x[:, columns], *problem)
        return solution.deviance, solution.rank

    changes, df = np.array(
        [np.subtract(fit(smaller), fit(larger)) for smaller, larger in pairs.values()]
    ).T
    return np.where(df == 0, NA_REAL, changes), 0 - df


def _wald_statistics(model: Value, covariance: Value, pairs: _Pairs) -> tuple[Array, Array]:
    beta, matrix, _ = estimates_of(model, covariance)

    def without(columns: list[int]) -> tuple[float, int]:
        held = np.setdiff1d(np.flatnonzero(~np.isnan(beta)), columns)
        return wald(beta[held], matrix[np.ix_(held, held)]), len(held)

    statistics, df = np.array(
        [np.subtract(without(smaller), without(larger)) for smaller, larger in pairs.values()]
    ).T
    return np.where(df == 0, NA_REAL, statistics), df


@builtin("Anova", "Manova", dispatch="generic")
def anova(
    ctx: Context,
    mod: Value,
    dots: Dots = NO_DOTS,
    type: Value = "II",
    test_statistic: Value = None,
    white_adjust: Value = False,
    error: Value = None,
    error_estimate: Literal["pearson", "dispersion", "deviance"] = "pearson",
    singular_ok: bool | Missing = MISSING,
) -> Value:
    """Test each term after the others: all of them (type III), or those that don't contain it (II).

    mod: a linear, generalised linear or ordinal model.
    ...: for repeated measures in the columns of the response, `idata`, a data frame that
        describes the columns, and `idesign`, a formula of its factors.
    type: "II" or "III"; for type III, fit the model with contrasts such as `contr.sum`.
    test.statistic: "LR", "Wald" or "F" for a generalised linear model.
    white.adjust: "hc0" to "hc4" allows for errors of unequal variance.

    Example:
        car::Anova(lm(mpg ~ wt * factor(cyl), mtcars))
    """

    order = next((_PARAMETERS[c] for c in explicit_class(mod) if c in _PARAMETERS), _OTHERS)
    given = matched_as(ctx, "mod", *order)
    type, error = given.get("type", type), given.get("error", error)
    if error is not None and not inherits(error, "lm"):
        raise RError("'error' must be a fitted model; name the type, as in type = 3")
    if inherits(mod, "aovlist"):
        call("vcov", mod)  # Refuses error strata, as R does.
    is_repeated = inherits(mod, "mlm") and bool({"idata", "imatrix"} & set(dots.names))
    if inherits(mod, "glm"):
        white_adjust = False
    kind = {"2": "II", "3": "III"}.get(
        chosen := choose(as_str(type), ("II", "III", "2", "3")), chosen
    )
    test, white_adjust = (
        given.get("test.statistic", dots.get("test", test_statistic)),
        given.get("white.adjust", white_adjust),
    )
    covariance, design = (
        supplied_covariance(mod, given.get("vcov."), white_adjust),
        design_of(mod),
    )
    design = without_intercept(design) if inherits(mod, "polr") else design
    is_aliased = np.isnan(as_doubles(field(mod, "coefficients"))).any()
    if is_aliased and not default(singular_ok, kind == "II"):
        raise RError("there are aliased coefficients in the model")
    if not term_labels(to_terms(mod)) and inherits(mod, "glm", "polr", "multinom"):
        raise RError("the model has no terms to test")
    if not term_labels(to_terms(mod)) and kind == "II":
        if inherits(mod, "mlm"):
            message("Note: model has only an intercept; equivalent type-III tests substituted.")
        else:
            warn("the model contains only an intercept: Type III test substituted")
        kind = "III"
    heading = [
        f"Analysis of Deviance Table (Type {kind} tests)\n",
        f"Response: {response_text(mod)}",
    ]
    if inherits(mod, "glm", "polr", "multinom"):
        test = choose(test, ("LR", "Wald", "F")) if inherits(mod, "glm") else "LR"
    by_deviance = inherits(mod, "glm", "polr", "multinom") and test != "Wald"
    by_refitting = by_deviance or (is_aliased and covariance is None and not inherits(mod, "glm"))
    pairs = _comparisons(mod, design, kind, is_repeated or (kind == "III" and not by_refitting))
    source = mod if error is None else error
    error_df = as_float(default(dots.get("error.df", residual_df(source)), NA_REAL))
    if by_deviance:
        if covariance is not None:
            warn(f'test.statistic="{test}"; vcov. argument ignored')
        changes, df = _deviances(mod, design, pairs)
        dispersion = field(call("summary", source), "dispersion") if inherits(mod, "glm") else 1
        if test == "LR":
            return anova_table(
                {
                    "LR Chisq": changes / dispersion,
                    "Df": df,
                    "Pr(>Chisq)": chisq_tail(changes / dispersion, df),
                },
                list(pairs),
                heading,
            )
        squares = (
            dispersion * error_df
            if error_estimate == "dispersion"
            else np.nansum(as_doubles(call("residuals", source, error_estimate)) ** 2)
        )
        basis = {
            "pearson": "Pearson residuals",
            "dispersion": "estimated dispersion",
            "deviance": "deviance",
        }[error_estimate]
        table = _f_table(changes, df, squares, error_df, kind == "III")
        return anova_table(
            table, [*pairs, "Residuals"], [*heading, f"Error estimate based on {basis} \n"]
        )
    if covariance is not None or inherits(mod, "glm", "rlm") or not inherits(mod, "lm"):
        if covariance is not None:
            written = {name[:4]: expr for name, expr in zip(dots.names, dots.exprs, strict=True)}
            maker = "hccm()" if white_adjust else code_text(written.get("vcov"))
            message(f"Coefficient covariances computed by {maker}")
        statistics, df = _wald_statistics(mod, covariance, pairs)
        if test in ("Wald", "Chisq"):
            return anova_table(
                {"Df": df, "Chisq": statistics, "Pr(>Chisq)": chisq_tail(statistics, df)},
                list(pairs),
                heading,
            )
        table = _f_table(statistics, df, error_df, error_df)
        return anova_table(
            {"Df": table["Df"], "F": table["F value"], "Pr(>F)": table["Pr(>F)"]},
            [*pairs, "Residuals"],
            heading,
        )
    products, df = _products(mod, design, pairs)
    if inherits(mod, "mlm"):
        terms = dict(zip(pairs, zip(products, df, strict=True), strict=True))
        return multivariate_anova(mod, terms, kind, test, dots)
    if not error_df:
        raise RError("residual df = 0")
    if (rss := as_float(call("deviance", source))) < 2**-26:
        raise RError("residual sum of squares is 0 (within rounding error)")
    if is_aliased:
        message(
            "Note: model has aliased coefficients\n"
            "      sums of squares computed by model comparison"
        )
    return anova_table(
        _f_table(np.ravel(products), df, rss, error_df, bool(is_aliased) and kind == "III"),
        [*pairs, "Residuals"],
        [f"Anova Table (Type {kind} tests)\n", heading[1]],
    )
