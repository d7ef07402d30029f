"""Fitting linear models by least squares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    box,
    dimnames_of,
    field,
    get_attr,
    is_factor,
    is_numeric,
    make_matrix,
    names_of,
    set_attr,
    shared_names,
    warn,
)

from ...base.householder import QR, decompose
from ...base.language.frames import warn_of_extras
from .design import Design, build_design
from .frame import model_frame, model_offset, row_labels
from .terms import has_response
from .variables import predictor_levels

Fields = dict[str, Value]
Remake = Callable[[], Array] | None

_QR = shared_names(("qr", "qraux", "pivot", "tol", "rank"), ("qr",))
_QR_RANK_FIRST = shared_names(("qr", "rank", "qraux", "pivot", "tol"), ("qr",))


def record(parts: Fields, *classes: str) -> List:
    """`make_list` for values that need no wrapping."""
    return List(list(parts.values()), shared_names(tuple(parts), classes))


def labelled(values: Array, rows: Any, columns: Any = None) -> Value:
    """A vector with names, or a matrix with row and column names."""
    if values.ndim > 1:
        return make_matrix(values, rows, columns)
    if rows is None or not len(values):
        return Double(values)
    return Double(values, {"names": rows if type(rows) is Character else Character(rows)})


def qr_object(qr: QR, design: Design, tol: float, rank_first: bool = False) -> List:
    """The `qr` component of a fit."""
    parts = [qr.matrix(design.attributes()), Double(qr.qraux), Integer(qr.pivot + 1), tol]
    parts.insert(1 if rank_first else 4, qr.rank)
    return List(parts, _QR_RANK_FIRST if rank_first else _QR)


def effect_names(qr: QR, names: list[str]) -> Character:
    labels = np.empty(len(qr.qr), object)
    labels.fill("")
    labels[: qr.rank] = [names[at] for at in qr.kept.tolist()]
    return Character(labels)


def checked_decomposition(
    x: Array, y: Array, tol: float, scales: Array | None = None, remake: Remake = None
) -> QR:
    try:
        qr = decompose(x, tol, scales, remake)
    except RError:
        raise RError("NA/NaN/Inf in 'x'") from None
    if np.count_nonzero(np.isfinite(y)) < y.size:
        raise RError("NA/NaN/Inf in 'y'")
    return qr


def by_row(values: Array, like: Array) -> Array:
    """One value for each row, shaped to combine with a vector or a matrix."""
    return values[:, None] if like.ndim > values.ndim else values


def least_squares(
    design: Design,
    y: Array,
    weights: Value = None,
    offset: Array | None = None,
    responses: list[str] | None = None,
    tol: float = 1e-7,
    singular_ok: bool = True,
    remake: Remake = None,
) -> Fields:
    """The components of R's `lm.fit` or `lm.wfit`; `responses` name the columns of a matrix."""
    x, rows = design.x, design.rows
    if not len(x):
        raise RError("0 (non-NA) cases")
    if len(y) != len(x) or (weights is not None and len(box(weights)) != len(x)):
        raise RError("incompatible dimensions")
    target = y if offset is None else y - by_row(offset, y)
    used, scaled, roots, positive = design, target, None, None
    if weights is not None:
        w = as_doubles(weights)
        if not (w >= 0).all():
            raise RError("missing or negative weights not allowed")
        if not w.all():
            positive = np.flatnonzero(w)
            used = design._replace(x=x[positive], rows=rows and rows.take(positive))
            scaled, w = target[positive], w[positive]
        roots = np.sqrt(w)
        scaled = scaled * by_row(roots, y)
    if not design.names or not len(scaled):
        return {
            "coefficients": make_matrix(np.empty((0, y.shape[1])))
            if y.ndim > 1
            else labelled(np.full(len(design.names), NA_REAL), design.names),
            "residuals": labelled(target, rows, responses),
            "fitted.values": labelled(y - target, rows, responses),
            "weights": weights,
            "rank": 0,
            "df.residual": len(scaled),
        }
    qr = checked_decomposition(used.x, scaled, tol, roots, remake if roots is None else None)
    if not singular_ok and qr.rank < x.shape[1]:
        raise RError("singular fit encountered")
    effects = qr.qty(scaled)
    coefficients = qr.solve(effects, NA_REAL)
    residuals = qr.unexplained(effects)
    if roots is not None:
        residuals /= by_row(roots, y)
    if positive is not None:
        fitted_residuals = residuals
        residuals = target - x @ np.nan_to_num(coefficients)
        residuals[positive] = fitted_residuals
    parts: Fields = {
        "coefficients": labelled(coefficients, design.names, responses),
        "residuals": labelled(residuals, rows, responses),
    }
    fitted = labelled(y - residuals, rows, responses)
    named_effects = labelled(effects, effect_names(qr, design.names), responses)
    if weights is None:
        parts |= {"effects": named_effects, "rank": qr.rank, "fitted.values": fitted}
    else:
        parts |= {"fitted.values": fitted, "effects": named_effects}
        parts |= {"weights": weights, "rank": qr.rank}
    parts["assign"] = Integer(design.assign) if design.assign else None
    parts["qr"] = qr_object(qr, used, tol)
    parts["df.residual"] = len(scaled) - qr.rank
    return parts


def response_array(y: Value) -> tuple[Array, list[str] | None]:
    """A response as a vector, or as a matrix with its column names."""
    values = as_array(y)
    if values.ndim == 2 and values.shape[1] > 1:
        return values, dimnames_of(y)[1]
    return values.ravel(), None


@builtin("lm.wfit")
def lm_wfit(
    x: Value,
    y: Value,
    w: Value,
    offset: Double | None = None,
    method: str = "qr",
    tol: float = 1e-7,
    singular_ok: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Weighted least squares on a model matrix."""
    if method != "qr":
        warn(f"method = '{method}' is not supported. Using 'qr'")
    warn_of_extras(dots)
    values, responses = response_array(y)
    rows = (dimnames_of(y) or [names_of(y)])[0]
    design = Design.of(x)._replace(rows=None if rows is None else Character(rows))
    shift = None if offset is None else offset.data
    parts = least_squares(design, values, w, shift, responses, tol, singular_ok)
    if "qr" in parts and get_attr(x, "dimnames") is None:
        bare = set_attr(parts["qr"].data[0], "dimnames", None)
        parts["qr"] = List([bare, *parts["qr"].data[1:]], parts["qr"].attrs)
    return record(parts)


@builtin("lm.fit")
def lm_fit(
    x: Value,
    y: Value,
    offset: Double | None = None,
    method: str = "qr",
    tol: float = 1e-7,
    singular_ok: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Least squares on a model matrix."""
    return lm_wfit(x, y, None, offset, method, tol, singular_ok, dots)


@builtin(".lm.fit")
def bare_lm_fit(x: Value, y: Value, tol: float = 1e-7) -> Value:
    """Least squares with no labelling; the coefficients are in pivoted order."""
    values = response_array(y)[0]
    qr = checked_decomposition(Design.of(x).x, values, tol)
    effects = qr.qty(values)
    return {
        "qr": Double(qr.qr.ravel("F"), x.attrs),
        "coefficients": qr.solve(effects, 0)[qr.pivot],
        "residuals": Double(qr.unexplained(effects).ravel("F"), box(y).attrs),
        "effects": Double(effects.ravel("F"), box(y).attrs),
        "rank": qr.rank,
        "pivot": qr.pivot + 1,
        "qraux": qr.qraux,
        "tol": tol,
        "pivoted": bool((np.diff(qr.pivot) < 0).any()),
    }


def frame_response(frame: Value) -> Value:
    if not has_response(frame.attrs["terms"]):
        raise RError("incompatible dimensions", hint="the formula needs a response: y ~ x")
    return frame.data[0]


def frame_weights(frame: Value) -> Value:
    weights = field(frame, "(weights)")
    if weights is not None and not is_numeric(weights):
        raise RError("'weights' must be a numeric vector")
    return None if weights is None else weights.with_attrs(None)


def inherit_attributes(parts: Fields, response: Value, *names: str) -> None:
    """Give these components the response's times, label or scaling."""
    kept = {n: v for n, v in response.attrs.items() if n not in ("names", "dim", "dimnames")}
    if "tsp" not in kept and "class" in kept:
        return
    for name in names:
        if (part := parts.get(name)) is not None and len(part) == len(response):
            is_bare = "tsp" in kept and name == "fitted.values"
            parts[name] = part.with_attrs(kept if is_bare else kept | (part.attrs or {}))


def fit_frame(
    frame: Value,
    made_by: Value,
    contrasts: Value = None,
    singular_ok: bool = True,
    tol: float = 1e-7,
) -> Fields:
    """The components of the linear model of a model frame."""
    terms = frame.attrs["terms"]
    response = frame_response(frame)
    if response.attrs and is_factor(response):
        warn('using type = "numeric" with a factor response will be ignored')
        warn("‘-’ not meaningful for factors")
    y, responses = response_array(response)
    design = build_design(terms, frame, contrasts)
    offset = model_offset(frame)
    shift = None if offset is None else as_array(offset)
    if shift is not None and shift.shape != y.shape:
        shift = shift.ravel()
    settings = (frame_weights(frame), shift, responses, tol, singular_ok)
    parts = least_squares(design, y, *settings, lambda: build_design(terms, frame, contrasts).x)
    titles = get_attr(get_attr(response, "dimnames"), "names") if y.ndim > 1 else None
    for name in ("residuals", "fitted.values") if titles else ():
        dimnames = set_attr(get_attr(parts[name], "dimnames"), "names", titles)
        parts[name] = set_attr(parts[name], "dimnames", dimnames)
    if response.attrs and y.ndim == 1:
        inherit_attributes(parts, response, "residuals", "effects", "fitted.values")
    optional = {
        "na.action": get_attr(frame, "na.action"),
        "offset": None if shift is None else labelled(shift, None),
        "contrasts": design.contrasts,
        "xlevels": predictor_levels(terms, frame),
    }
    parts.update({name: value for name, value in optional.items() if value is not None})
    parts.update(call=made_by, terms=terms, model=frame)
    return parts


def lm_classes(parts: Fields) -> tuple[str, ...]:
    return ("mlm", "lm") if get_attr(parts["residuals"], "dim") else ("lm",)


@builtin("lm")
def lm(
    ctx: Context,
    formula: Value = MISSING,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    weights: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    method: str = "qr",
    model: bool = True,
    x: bool = False,
    y: bool = False,
    qr: bool = True,
    singular_ok: bool = True,
    contrasts: Value = None,
    offset: Promise | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Fit a linear model by least squares.

    formula: the response and its predictors, such as `y ~ x + group`.
    data: a data frame that holds the variables.
    subset: which rows to use.
    weights: one weight for each row.
    na.action: what to do with rows that have missing values; by default they are left out.
    contrasts: a named list of contrasts for factors.
    offset: a part of the prediction that is known in advance.

    Example:
        fit <- lm(mpg ~ wt + hp, data = mtcars)
        summary(fit)
    """
    frame = model_frame(formula, data, subset, na_action, True, weights=weights, offset=offset)
    if method == "model.frame":
        return frame
    if method != "qr":
        warn(f"method = '{method}' is not supported. Using 'qr'")
    tol = 1e-7
    if dots:
        tol = dots.get("tol", tol)
        fitter = "lm.fit(x, y" if weights is MISSING else "lm.wfit(x, y, w"
        origin = call("str2lang", f"{fitter}, offset = offset, singular.ok = singular.ok, ...)")
        warn_of_extras(dots.without("tol"), origin)
    parts = fit_frame(frame, ctx.match_call(), contrasts, singular_ok, tol)
    if not model:
        del parts["model"]
    if x:
        parts["x"] = build_design(parts["terms"], frame, contrasts).as_matrix()
    if y:
        values, responses = response_array(frame.data[0])
        parts["y"] = labelled(values, row_labels(frame), responses)
    if not qr:
        parts.pop("qr", None)
    return record(parts, *lm_classes(parts))
