"""Reading the parts of a fitted model."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_integers,
    attrs_of,
    box,
    dimnames_of,
    field,
    inherits,
    is_atomic,
    length_of,
    names_of,
    row_count,
    set_attrs,
)

from ...base.householder import QR
from ...base.summaries import SUMMED_IN_ORDER, long_sum
from .lm import by_row, labelled
from .missing_rows import for_all_rows
from .terms import term_labels


def component(fit: Value, name: str) -> Value:
    """`fit$name`, with R's error for an object that is no model."""
    if type(fit) is List and fit.attrs:
        found = field(fit, name)
        if found is not None:
            return found
    elif is_atomic(fit):
        raise RError("$ operator is invalid for atomic vectors", None)
    return call("$", fit, name)


def like(values: Array, template: Value) -> Double:
    """Numbers with the names or shape of another value."""
    return Double(values.ravel("F"), attrs_of(template) or None)


def sum_of_squares(values: Array) -> float:
    """With R's last bit, which decides how the round figures of a textbook's data are printed."""
    return float(
        long_sum(values * values) if len(values) <= SUMMED_IN_ORDER else values.dot(values)
    )


def weight_array(fit: Value, name: str = "weights") -> Array:
    """A fit's weights; ones if it has none."""
    weights = field(fit, name)
    return np.ones(row_count(field(fit, "residuals"))) if weights is None else as_doubles(weights)


@builtin("qr.lm")
def qr_lm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The QR decomposition of a fitted model's matrix."""
    qr = field(x, "qr")
    if qr is None:
        raise RError(
            "lm object does not have a proper 'qr' component.\n"
            " Rank zero or should not have used lm(.., qr=FALSE)."
        )
    return qr


def qr_of(fit: Value) -> QR:
    return QR.of(qr_lm(fit))


@builtin("coef", dispatch="generic")
def coef(object: Value, complete: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The estimated coefficients of a model.

    object: a fitted model, or its summary.
    complete: whether to keep the NA coefficients of aliased columns.

    Example:
        coef(lm(mpg ~ wt, data = mtcars))
    """
    found = component(object, "coefficients")
    return found if complete or found is None else call("[", found, ~box(found).missing())


@builtin("coef.aov")
def coef_aov(object: Value, complete: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The coefficients of an analysis of variance, without the aliased ones."""
    return coef(object, complete)


@builtin("coefficients")
def coefficients(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Another name for `coef`."""
    return call("coef", object, dots)


@builtin("fitted", dispatch="generic")
def fitted(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The values that a model predicts for the data it was fitted to.

    object: a fitted model.

    Example:
        head(fitted(lm(mpg ~ wt, data = mtcars)))
    """
    return for_all_rows(object, component(object, "fitted.values") or component(object, "fitted"))


@builtin("fitted.values")
def fitted_values(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Another name for `fitted`."""
    return call("fitted", object, dots)


@builtin("residuals", dispatch="generic")
def residuals(object: Value, dots: Dots = NO_DOTS) -> Value:
    """What a model leaves unexplained in each observation.

    object: a fitted model.
    ...: `type`, such as "pearson" or "deviance".

    Example:
        head(residuals(lm(mpg ~ wt, data = mtcars)))
    """
    return for_all_rows(object, component(object, "residuals"))


@builtin("resid")
def resid(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Another name for `residuals`.

    object: a fitted model.

    Example:
        resid(lm(weight ~ height, data = women))
    """
    return call("residuals", object, dots)


def weighted_residuals(fit: Value) -> Array:
    values = as_array(field(fit, "residuals"))
    weights = field(fit, "weights")
    return values if weights is None else values * by_row(np.sqrt(as_doubles(weights)), values)


@builtin("residuals.lm")
def residuals_lm(
    object: Value,
    type: Literal["working", "response", "deviance", "pearson", "partial"] = "working",
    dots: Dots = NO_DOTS,
) -> Value:
    """The residuals of a linear model."""
    values = field(object, "residuals")
    if type in ("deviance", "pearson"):
        values = like(weighted_residuals(object), values)
    values = for_all_rows(object, values)
    return call("+", values, call("predict", object, type="terms")) if type == "partial" else values


@builtin("weighted.residuals")
def weighted_residuals_of(obj: Value, drop0: bool = True) -> Value:
    """Deviance residuals, without those of observations that have no weight."""
    values = call("residuals", obj, type="deviance")
    weights = call("weights", obj)
    if weights is None or not drop0:
        return values
    return call("[", values, call("!=", weights, 0))


@builtin("weights", dispatch="generic")
def weights_of(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The weights that a model was fitted with."""
    return for_all_rows(object, component(object, "weights"))


@builtin("deviance", dispatch="generic")
def deviance(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's lack of fit; for a linear model, the residual sum of squares."""
    return component(object, "deviance")


@builtin("deviance.lm")
def deviance_lm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The residual sum of squares."""
    if inherits(object, "glm"):
        return field(object, "deviance")
    if (residuals := weighted_residuals(object)).ndim > 1:
        return labelled((residuals**2).sum(axis=0), dimnames_of(field(object, "residuals"))[1])
    return sum_of_squares(residuals)


@builtin("df.residual", dispatch="generic")
def df_residual(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The residual degrees of freedom of a model."""
    return component(object, "df.residual")


@builtin("nobs", dispatch="generic")
def nobs(object: Value, use_fallback: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The number of observations that a model was fitted to."""
    for name in ("nobs", "n.obs"):
        if (count := field(object, name)) is not None:
            return count
    if use_fallback and field(object, "residuals") is not None:
        return nobs_lm(object)
    raise RError("no 'nobs' method is available")


@builtin("nobs.lm")
def nobs_lm(object: Value, dots: Dots = NO_DOTS) -> int:
    """The number of observations with a weight other than zero."""
    name = "prior.weights" if inherits(object, "glm") else "weights"
    return int(np.count_nonzero(weight_array(object, name)))


@builtin("sigma", dispatch="generic")
def sigma(object: Value, use_fallback: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The residual standard deviation of a model."""
    estimated = ~np.isnan(as_array(call("coef", object)))
    df = as_float(call("nobs", object, use_fallback=use_fallback)) - estimated.sum(axis=0)
    squares = call("deviance", object)
    return like(np.sqrt(as_doubles(squares) / df), squares)


@generic("effects")
def effects(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The response, rotated by the QR decomposition of a model."""


@builtin("effects.lm", "effects.glm")
def effects_lm(object: Value, set_sign: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The orthogonal effects of a linear model."""
    found = field(object, "effects")
    if found is None:
        raise RError("'object' has no 'effects' component")
    if set_sign:
        qr, values = qr_of(object), as_array(found).copy()
        signs = np.sign(as_array(field(object, "coefficients"))[qr.kept])
        values[: qr.rank] = signs * np.abs(values[: qr.rank])
        found = like(values, found)
    if inherits(object, "glm"):
        return found
    return set_attrs(found, {"assign": field(object, "assign"), "class": "coef"})


@generic("variable.names", "case.names")
def model_names(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The names of a model's coefficients, or of its observations."""


@builtin("variable.names.default")
def variable_names_default(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Column names."""
    return call("colnames", object)


@builtin("case.names.default")
def case_names_default(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Row names."""
    return call("rownames", object)


@builtin("variable.names.lm")
def variable_names_lm(object: Value, full: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The names of the coefficients that are not aliased."""
    if not as_int(field(object, "rank")):
        return Character(())
    names = dimnames_of(field(qr_lm(object), "qr"))[1] or []
    return Character(names if full else names[: as_int(field(object, "rank"))])


@builtin("case.names.lm")
def case_names_lm(object: Value, full: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The names of the observations that have weight."""
    names = Character(names_of(call("residuals", object)) or [])
    weights = call("weights", object)
    return names if full or weights is None else call("[", names, call("!=", weights, 0))


@builtin("labels.lm")
def labels_lm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The labels of the terms that a fit could estimate."""
    labels = term_labels(field(object, "terms"))
    if not length_of(field(object, "assign")):
        return Character(())
    owners = as_integers(field(object, "assign"))[qr_of(object).kept].tolist()
    return Character([labels[term - 1] for term in dict.fromkeys(owners) if term])
