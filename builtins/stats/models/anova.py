"""Analysis of variance and of deviance, for one model's terms or between models."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.runtime import builtin, call, choose, generic
from minir.values import (
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_integers,
    as_str,
    coerce,
    field,
    fields,
    inherits,
    is_factor,
    length_of,
    make_frame,
    warn,
)

from ...base.householder import decompose
from ...base.source_text import call_text
from .accessors import deviance_lm, qr_of, sum_of_squares, weight_array
from .design import design_of
from .expansion import code_text
from .family import Family
from .glm import problem_of
from .scoring import score
from .tables import after_na, anova_table, chisq_tail, f_tail
from .terms import term_labels

Columns = dict[str, Any]


@generic("anova")
def anova(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Test a model's terms in turn, or compare nested models.

    object: a fitted model.
    ...: larger models to compare it with, and `test`, such as "F" or "Chisq".

    Example:
        small <- lm(mpg ~ wt, data = mtcars)
        anova(small, update(small, . ~ . + hp))
    """


def check_response(
    fit: Value, complaint: str = "only 0's may be mixed with negative subscripts"
) -> None:
    """Refuse a table for a factor's codes, in the words that R stumbles on."""
    frame = field(fit, "model")
    if frame is not None and is_factor(frame.data[0]):
        hint = "The response is a factor. The measurement goes on the left: y ~ group."
        raise RError(complaint, hint=hint)


def column_terms(fit: Value) -> Array:
    """The term, by number, of each column that is not aliased."""
    assign = field(fit, "assign")
    owners = np.array(design_of(fit).assign) if assign is None else as_integers(assign)
    return owners[qr_of(fit).kept]


def effects_by_term(fit: Value) -> dict[int, Array]:
    """For each term that has columns of its own, by number, its orthogonal effects."""
    if not as_int(field(fit, "rank")):
        return {}
    owners = column_terms(fit)
    effects = as_array(field(fit, "effects"))[: len(owners)]
    return {term: effects[owners == term] for term in dict.fromkeys(owners.tolist())}


def variance_columns(df: Array, squares: Array, has_residuals: bool = True) -> Columns:
    """The columns of an analysis of variance whose last row holds the residuals."""
    means = squares / df
    columns = {"Df": df, "Sum Sq": squares, "Mean Sq": means}
    if has_residuals:
        ratios = np.append(means[:-1] / means[-1], NA_REAL)
        columns |= {"F value": ratios, "Pr(>F)": f_tail(ratios, df, df[-1])}
    return columns


def response_text(fit: Value) -> str:
    return code_text(None if fit is None else call("formula", fit).args[0], False)


def model_lines(models: Sequence[Value]) -> str:
    width = len(str(len(models)))
    formulas = (call_text(call("formula", model)) for model in models)
    return "\n".join(f"Model {at:{width}}: {text}" for at, text in enumerate(formulas, 1))


def comparable(models: list[Value]) -> list[Value]:
    """The models that share the first one's response."""
    responses = [response_text(model) for model in models]
    others = [text for text in responses if text != responses[0]]
    if others:
        listing = ", ".join(f'"{text}"' for text in others)
        shown = listing if len(others) == 1 else f"c({listing})"
        warn(f"models with response ‘{shown}’ removed because response differs from model 1")
    models = [m for m, text in zip(models, responses, strict=True) if text == responses[0]]
    if len({length_of(field(model, "residuals")) for model in models}) > 1:
        raise RError("models were not all fitted to the same size of dataset")
    return models


def test_columns(
    test: str, change: Array, df: Array, scale: float, scale_df: float, penalised: Array
) -> Columns:
    """The test of each change in deviance; `penalised` is what "Cp" shows."""
    if test == "Cp":
        return {"Cp": penalised}
    statistics = change / scale / (df if test == "F" else np.sign(df))
    statistics = np.where((df == 0) | (statistics < 0), NA_REAL, statistics)
    if test == "F":
        return {"F": statistics, "Pr(>F)": f_tail(statistics, np.abs(df), scale_df)}
    return {"Pr(>Chi)": chisq_tail(statistics, np.abs(df))}


def _numbered(count: int) -> list[str]:
    return [str(at) for at in range(1, count + 1)]


def _compare_linear(models: list[Value], scale: float, test: Value) -> Value:
    df = np.array([as_float(call("df.residual", model)) for model in models])
    rss = np.array([as_float(call("deviance", model)) for model in models])
    columns = {"Res.Df": df, "RSS": rss, "Df": after_na(-np.diff(df))}
    columns["Sum of Sq"] = after_na(-np.diff(rss))
    if test is not None:
        largest = df.argmin()
        scale = scale if scale > 0 else rss[largest] / df[largest]
        cp = rss + 2 * scale * (length_of(field(models[0], "residuals")) - df)
        test = choose(test, ("Rao", "LRT", "Chisq", "F", "Cp"))
        columns |= test_columns(test, columns["Sum of Sq"], columns["Df"], scale, df[largest], cp)
    heading = ["Analysis of Variance Table\n", model_lines(models)]
    return anova_table(columns, _numbered(len(models)), heading)


@builtin("anova.lm")
def anova_lm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The sequential analysis of variance of a linear model, or the comparison of several."""
    check_response(object, "missing value where TRUE/FALSE needed")
    models = [object, *dots.without("scale", "test").values]
    if len(models) > 1 and len(models := comparable(models)) > 1:
        return _compare_linear(models, as_float(dots.get("scale", 0.0)), dots.get("test", "F"))
    rss = as_float(deviance_lm(object))
    if rss < 1e-10 * weight_array(object) @ as_doubles(field(object, "fitted.values")) ** 2:
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    effects = effects_by_term(object)
    effects.pop(0, None)
    df = np.array([*map(len, effects.values()), as_float(field(object, "df.residual"))])
    squares = np.array([*map(sum_of_squares, effects.values()), rss])
    labels = term_labels(field(object, "terms"))
    rows = [*(labels[term - 1] for term in effects), "Residuals"]
    heading = ["Analysis of Variance Table\n", f"Response: {response_text(object)}"]
    columns = variance_columns(df, squares) | {"Df": coerce(Double(df), Integer)}
    return anova_table(columns, rows, heading)


def rao_score(x: Array, residuals: Array, weights: Array) -> float:
    """The score statistic for a model's columns, from a smaller model's working values."""
    roots = np.sqrt(weights)
    qr = decompose(x, 1e-11, roots)
    return float((qr.qty(residuals * roots)[: qr.rank] ** 2).sum())


def _deviance_tests(
    columns: Columns, df: Array, largest: Value, dispersion: float | None, test: Value
) -> Columns:
    family = Family.of(field(largest, "family"))
    is_known = dispersion is not None or family.has_known_dispersion
    if test is False:
        return columns
    if test is None:
        test = "Chisq" if is_known else "F"
    elif (test := choose(test, ("Rao", "LRT", "Chisq", "F", "Cp"))) == "F" and is_known:
        if family.name in ("binomial", "poisson"):
            warn(f"using F test with a '{family.name}' family is inappropriate")
        else:
            warn("using F test with a fixed dispersion is inappropriate")
    scale = as_float(field(call("summary", largest, dispersion=dispersion), "dispersion"))
    scale_df = math.inf if is_known else as_float(field(largest, "df.residual"))
    parameters = length_of(field(largest, "residuals")) - columns["Resid. Df"]
    cp = columns["Resid. Dev"] + 2 * scale * parameters
    change = columns["Rao" if test == "Rao" else "Deviance"]
    return columns | test_columns(test, change, df, scale, scale_df, cp)


def _compare_generalised(models: list[Value], dispersion: float | None, test: Value) -> Value:
    df = np.array([as_float(field(model, "df.residual")) for model in models])
    deviances = np.array([as_float(field(model, "deviance")) for model in models])
    columns = {"Resid. Df": df, "Resid. Dev": deviances, "Df": after_na(-np.diff(df))}
    columns["Deviance"] = after_na(-np.diff(deviances))
    if test == "Rao":
        scores = []
        for first, second, change in zip(models, models[1:], -np.diff(df), strict=False):
            small, large = (first, second) if change > 0 else (second, first)
            working = (as_doubles(field(small, name)) for name in ("residuals", "weights"))
            scores.append(math.copysign(rao_score(design_of(large).x, *working), change))
        columns["Rao"] = after_na(scores)
    columns = _deviance_tests(columns, columns["Df"], models[df.argmin()], dispersion, test)
    heading = ["Analysis of Deviance Table\n", model_lines(models)]
    return anova_table(columns, _numbered(len(models)), heading)


@builtin("anova.glm")
def anova_glm(
    object: Value, dots: Dots = NO_DOTS, dispersion: float | None = None, test: Value = None
) -> Value:
    """The sequential analysis of deviance of a model, or the comparison of several."""
    if any(dots.names):
        listing = ", ".join(map(code_text, dots.named().values()))
        warn(f"the following arguments to 'anova.glm' are invalid and dropped: {listing}")
    models = [object, *(m for name, m in dots.items() if not name and inherits(m, "glm"))]
    if len(models) > 1 and len(models := comparable(models)) > 1:
        return _compare_generalised(models, dispersion, test)
    design, (problem, eta) = design_of(object), problem_of(object)
    labels = term_labels(field(object, "terms"))
    df, deviances = [as_int(field(object, "df.null"))], [as_float(field(object, "null.deviance"))]
    scores = []
    for term in range(1, len(labels) + 1):
        x = design.x[:, np.array(design.assign) <= term]
        if test == "Rao":
            small = score(design.x[:, np.array(design.assign) < term], problem, eta)
            residuals = (problem.y - small.mu) / problem.family.mu_eta(small.eta)
            scores.append(rao_score(x, residuals, small.roots**2))
        if term < len(labels):
            fit = score(x, problem, eta)
            df.append(int(np.count_nonzero(problem.weights)) - fit.rank)
            deviances.append(fit.deviance)
        else:
            df.append(as_int(field(object, "df.residual")))
            deviances.append(as_float(field(object, "deviance")))
    columns = {
        "Df": Integer([NA_INTEGER, *-np.diff(df)]),
        "Deviance": after_na(np.maximum(-np.diff(deviances), 0)),
        "Resid. Df": np.array(df),
        "Resid. Dev": np.array(deviances),
    }
    if test == "Rao":
        columns["Rao"] = after_na(scores)
    columns = _deviance_tests(columns, after_na(-np.diff(df)), object, dispersion, test)
    link = as_str(field(problem.family.value, "link"))
    heading = (
        f"Analysis of Deviance Table\n\nModel: {problem.family.name}, link: {link}\n\n"
        f"Response: {response_text(object)}\n\nTerms added sequentially (first to last)\n\n"
    )
    return anova_table(columns, ["NULL", *labels], [heading])


@builtin("stat.anova")
def stat_anova(table: Value, test: str, scale: float, df_scale: float, n: float) -> Value:
    """An analysis-of-variance table with a test added."""
    test = choose(test, ("Rao", "LRT", "Chisq", "F", "Cp"))
    given = {name: as_doubles(column) for name, column in fields(table).items()}
    change = given["Rao"] if test == "Rao" else given.get("Deviance", given.get("Sum of Sq"))
    misfit = given.get("Resid. Dev", given.get("RSS", 0))
    cp = misfit + 2 * scale * (n - given.get("Resid. Df", given.get("Res.Df", np.zeros(1))))
    if change is None:
        raise RError("the table has no column of deviances or sums of squares")
    return call(
        "cbind", table, make_frame(test_columns(test, change, given["Df"], scale, df_scale, cp))
    )
