"""Predictions from linear and generalised linear models."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, evaluate, generic
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    attrs_of,
    dimnames_of,
    field,
    fields,
    get_attr,
    is_data_frame,
    is_numeric,
    make_named,
    row_count,
    set_attr,
    warn,
)

from ...base.householder import upper_triangle
from .accessors import like, qr_of, weighted_residuals
from .design import Design, build_design, design_of
from .family import Family
from .formula import formula_env
from .frame import data_scope, model_frame, model_frame_of_fit, model_offset
from .lm import Fields, by_row, labelled, record
from .missing_rows import for_all_rows
from .terms import delete_response, has_intercept, term_labels
from .variables import check_classes

RankRule = Literal["warnif", "simple", "non-estim", "NA", "NAwarn"]


@generic("predict")
def predict(object: Value, dots: Dots = NO_DOTS) -> Value:
    """What a fitted model predicts.

    object: a fitted model.
    ...: `newdata`, a data frame of predictors; `interval` ("confidence" or "prediction") and
        `level` for a linear model; `type = "response"` for a generalised one; `se.fit`.

    Example:
        fit <- lm(mpg ~ wt, data = mtcars)
        predict(fit, data.frame(wt = c(2, 3)), interval = "confidence")
    """


def new_design(fit: Value, newdata: Value, na_action: Value = "na.pass") -> tuple[Design, Value]:
    """A fitted model's matrix and offset for new data; for its own data if there are none."""
    parts = fields(fit)
    if newdata is None:
        return design_of(fit), parts.get("offset")
    terms = delete_response(parts["terms"])
    frame = model_frame(terms, newdata, MISSING, na_action, xlev=parts.get("xlevels"))
    check_classes(get_attr(terms, "dataClasses"), frame)
    design = build_design(terms, frame, parts.get("contrasts"))
    if len(design.x) != (given := row_count(newdata)) and is_data_frame(newdata):
        found = len(design.x)
        if "na.action" not in attrs_of(frame):
            warn(
                f"'newdata' had {given} row{'s' * (given != 1)} but variable"
                f"{'s found have' if found != 1 else ' found had'} {found} row{'s' * (found != 1)}",
                None,
            )
    offset = model_offset(frame) if "offset" in attrs_of(terms) else None
    made_by = parts.get("call")
    if made_by is not None and "offset" in made_by.names:
        expr = made_by.args[made_by.names.index("offset")]
        extra = evaluate(expr, data_scope(newdata, formula_env(terms)))
        offset = extra if offset is None else call("+", offset, extra)
    return design, offset


def _doubtful_rows(fit: Value, x: Array, tol: float) -> Array:
    """The rows whose prediction depends on which of the aliased columns were dropped."""
    qr = qr_of(fit)
    null_space = np.linalg.svd(upper_triangle(qr.qr)[: qr.rank])[2][qr.rank :]
    distance = np.linalg.norm(x[:, qr.pivot] @ null_space.T, axis=1)
    return np.flatnonzero(tol * np.linalg.norm(x, axis=1) <= distance)


def _by_term(
    fit: Value, design: Design, beta: Array, chosen: Value, with_errors: bool
) -> tuple[Array, Array, list[str], float]:
    """Each term's centred contribution and its unscaled variance, the labels and the constant."""
    terms = field(fit, "terms")
    labels = term_labels(terms)
    x, constant = design.x, 0.0
    if has_intercept(terms):
        means = design_of(fit).x.mean(axis=0)
        x, constant = x - means, float(means @ beta)
    wanted = list(range(len(labels)))
    if is_numeric(chosen):
        wanted = as_array(call("[", Integer(wanted), chosen), Integer).tolist()
    elif chosen is not None:
        if not set(as_strings(chosen)) <= set(labels):
            raise RError("subscript out of bounds")
        wanted = [labels.index(label) for label in as_strings(chosen)]
    values, variances = np.zeros((2, len(x), len(wanted)))
    inverse = np.zeros((len(beta), len(beta)))
    if with_errors and wanted:
        qr = qr_of(fit)
        inverse[qr.kept, : qr.rank] = qr.r_inverse()
    for at, term in enumerate(wanted):
        columns = design.columns_of(term + 1)
        values[:, at] = x[:, columns] @ beta[columns]
        variances[:, at] = ((x[:, columns] @ inverse[columns]) ** 2).sum(axis=1)
    return values, variances, [labels[term] for term in wanted], constant


def _prediction_weights(fit: Value, newdata: Value, weights: Value, has_variance: bool) -> Value:
    """The weights of the observations that prediction intervals are for."""
    fitted_with = field(fit, "weights")
    if newdata is None:
        warn("predictions on current data refer to _future_ responses\n")
        if weights is MISSING and fitted_with is not None:
            warn(
                "assuming prediction variance inversely proportional to weights used for fitting\n"
            )
            return fitted_with
    elif weights is MISSING and fitted_with is not None and not has_variance:
        warn("Assuming constant prediction variance even though model fit is weighted\n")
    if isinstance(weights, Call):
        if len(weights.args) != 1:
            raise RError("'weights' as formula should be one-sided")
        data = model_frame_of_fit(fit) if newdata is None else newdata
        return evaluate(weights.args[0], data_scope(data, formula_env(weights)))
    return 1.0 if weights is MISSING else weights


@builtin("predict.lm")
def predict_lm(
    object: Value,
    newdata: Value = MISSING,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = math.inf,
    interval: Literal["none", "confidence", "prediction"] = "none",
    level: float = 0.95,
    type: Literal["response", "terms"] = "response",
    terms: Value = None,
    na_action: Value = "na.pass",
    pred_var: Value = MISSING,
    weights: Value = MISSING,
    rankdeficient: RankRule = "warnif",
    tol: float = 1e-6,
    verbose: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Predictions of a linear model, with standard errors or intervals if asked."""
    newdata = None if newdata is MISSING else newdata
    design, offset = new_design(object, newdata, na_action)
    coefficients = field(object, "coefficients")
    beta = as_array(coefficients)
    x, rows, doubtful = design.x, design.rows, np.empty(0, int)
    if np.count_nonzero(np.isnan(beta)):
        design = design._replace(x=(x := x.copy()))
        if newdata is not None and rankdeficient == "simple":
            warn("prediction from rank-deficient fit")
        elif newdata is not None:
            doubtful = _doubtful_rows(object, x, tol)
        x[:, np.isnan(beta.reshape(len(beta), -1)[:, 0])] = 0
        beta = np.nan_to_num(beta)
    with_errors = se_fit or interval != "none"
    if type == "terms":
        values, variances, columns, constant = _by_term(object, design, beta, terms, with_errors)
    else:
        values, variances, constant = x.dot(beta), np.zeros(len(x)), None
        columns = dimnames_of(coefficients)[1] if beta.ndim > 1 else None
        if offset is not None:
            values = values + by_row(as_array(offset), values)
        if with_errors and field(object, "rank"):
            qr = qr_of(object)
            variances = ((x[:, qr.kept] @ qr.r_inverse()) ** 2).sum(axis=1)
    marks: Fields = {} if constant is None else {"constant": constant}
    if len(doubtful):
        if rankdeficient in ("NA", "NAwarn"):
            values[doubtful] = NA_REAL
        elif constant is None:
            marks["non-estim"] = make_named(doubtful + 1, rows and rows.take(doubtful))
        if rankdeficient == "warnif":
            warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
        elif rankdeficient == "NAwarn":
            warn("prediction from rank-deficient fit: NAs produced for non-estimable cases")

    def finished(numbers: Array, columns: Value = columns, marked: bool = True) -> Value:
        result = labelled(numbers, rows if numbers.size else None, columns)
        if marks and marked:
            result = result.with_attrs(attrs_of(result) | marks)
        return for_all_rows(object, result) if newdata is None else result

    if not with_errors:
        return finished(values)
    freedom: Value = df
    if scale is None:
        freedom = field(object, "df.residual")
        variance = (weighted_residuals(object) ** 2).sum() / as_float(freedom)
    else:
        variance = scale**2
    variances = variances * variance
    result: Fields = {"fit": finished(values), "se.fit": finished(np.sqrt(variances), marked=False)}
    is_own_data = newdata is None and field(object, "weights") is None
    if constant is None and (is_own_data or len(x) == 1 or field(object, "rank") == 1):
        result["se.fit"] = set_attr(result["se.fit"], "names", None)
    if interval != "none":
        if interval == "prediction":
            future = _prediction_weights(object, newdata, weights, pred_var is not MISSING)
            noise = variance / as_doubles(future) if pred_var is MISSING else as_doubles(pred_var)
            variances = variances + by_row(noise, variances)
        margin = as_float(call("qt", (1 - level) / 2, freedom)) * np.sqrt(variances)
        if constant is not None:
            result |= {"lwr": finished(values + margin), "upr": finished(values - margin)}
        else:
            bounds = np.column_stack([values, values + margin, values - margin])
            result["fit"] = finished(bounds, ["fit", "lwr", "upr"], marked=False)
            if not se_fit:
                return result["fit"]
    return record(result | {"df": freedom, "residual.scale": math.sqrt(variance)})


@builtin("predict.mlm")
def predict_mlm(
    object: Value,
    newdata: Value = MISSING,
    se_fit: bool = False,
    na_action: Value = "na.pass",
    dots: Dots = NO_DOTS,
) -> Value:
    """Predictions for every response of a linear model."""
    if newdata is MISSING:
        return field(object, "fitted.values")
    if se_fit:
        raise RError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
    return predict_lm(object, newdata, na_action=na_action)


@builtin("predict.glm")
def predict_glm(
    object: Value,
    newdata: Value = None,
    type: Literal["link", "response", "terms"] = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Value = None,
    na_action: Value = "na.pass",
    dots: Dots = NO_DOTS,
) -> Value:
    """Predictions of a generalised linear model, on the scale of the link or of the response."""
    if newdata is None and not se_fit and type != "terms":
        name = "linear.predictors" if type == "link" else "fitted.values"
        return for_all_rows(object, field(object, name))
    scale = 1.0
    if se_fit:
        summary = call("summary", object, dispersion=dispersion or None)
        scale = math.sqrt(as_float(field(summary, "dispersion")))
    kind = "terms" if type == "terms" else "response"
    linear = predict_lm(object, newdata, se_fit, scale, type=kind, terms=terms, na_action=na_action)
    fit, errors = (field(linear, "fit"), field(linear, "se.fit")) if se_fit else (linear, None)
    if type == "response":
        family, eta = Family.of(field(object, "family")), as_doubles(fit)
        fit = like(np.where(np.isnan(eta), eta, family.linkinv(eta)), fit)
        if se_fit:
            errors = like(as_doubles(errors) * np.abs(family.mu_eta(eta)), fit)
    return record({"fit": fit, "se.fit": errors, "residual.scale": scale}) if se_fit else fit
