"""`qr`, and the functions that work with its result."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    attrs_of,
    box,
    field,
    get_attr,
    inherits,
    is_matrix,
    make_list,
    make_named,
    set_attrs,
    set_class,
    type_of,
    unsupported,
    wrap,
)

from .householder import QR, decompose
from .shapes import frame_as_matrix, labels_of
from .solve import labelled, lapack


def _pivoted_by_norm(x: Value) -> Value:
    a = as_array(x)
    compact, pivot, scales, _, _ = lapack("geqp3", a)(a)
    rows, columns = labels_of(x)
    compact = labelled(compact, rows, columns and columns.take(pivot - 1))
    parts = make_list({"qr": compact, "rank": len(scales), "qraux": scales, "pivot": pivot})
    return set_attrs(parts, {"useLAPACK": True, "class": "qr"})


@builtin("qr", dispatch="generic")
def qr_(x: Value, tol: float = 1e-7, LAPACK: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The QR decomposition of a matrix, which also gives its rank.

    tol: how small a column must become to count as dependent on earlier ones.

    Example:
        qr(cbind(1, 1:3, 2:4))$rank
    """
    x = call("as.matrix", x)
    if type_of(x) == "complex":
        raise unsupported("the QR decomposition of a complex matrix")
    if LAPACK:
        return _pivoted_by_norm(x)
    a = as_array(x)
    if not np.isfinite(a).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    return decompose(a, tol).as_list(x.attrs)


@builtin("is.qr")
def is_qr(x: Value) -> bool:
    """Whether an object is a QR decomposition."""
    return inherits(x, "qr")


@builtin("as.qr")
def as_qr(x: Value) -> Value:
    """Mark a list as a QR decomposition."""
    return set_class(x, "qr")


def _decomposition(qr: Value, complaint: str = "argument is not") -> QR:
    if not is_qr(qr):
        raise RError(f"{complaint} a QR decomposition")
    parts = QR.of(qr)
    if get_attr(qr, "useLAPACK"):
        # LINPACK stores each reflection multiplied by its scale.
        count = len(parts.qraux)
        reflections = np.tril(parts.qr[:, :count], -1) * parts.qraux
        parts.qr = np.triu(parts.qr)
        parts.qr[:, :count] += reflections
    return parts


def _right_side(parts: QR, y: Value) -> Array:
    data = as_array(frame_as_matrix(y))
    if len(data) != len(parts.qr):
        raise RError("'qr' and 'y' must have the same number of rows")
    return data


def _like(y: Value, data: Array) -> Value:
    return Double(data.ravel(order="F"), attrs_of(frame_as_matrix(y)) or None)


def _column_names(qr: Value, parts: QR) -> Character | None:
    """The names of the columns, in their first order."""
    names = as_strings(labels_of(field(qr, "qr"))[1])
    return Character(names).take(np.argsort(parts.pivot)) if names else None


@builtin("qr.coef")
def qr_coef(qr: Value, y: Value) -> Value:
    """The least-squares coefficients; NA for a column that depends on others."""
    parts, y = _decomposition(qr, "first argument must be"), frame_as_matrix(y)
    coefficients = parts.coef(_right_side(parts, y))
    if get_attr(qr, "useLAPACK") and parts.rank == len(parts.pivot):
        coefficients = coefficients[np.argsort(parts.pivot)]
    if is_matrix(y):
        return labelled(coefficients, _column_names(qr, parts), labels_of(y)[1])
    return make_named(coefficients, _column_names(qr, parts))


@builtin("qr.qy")
def qr_qy(qr: Value, y: Value) -> Value:
    """The product of Q and `y`."""
    parts = _decomposition(qr)
    return _like(y, parts.qy(_right_side(parts, y)))


@builtin("qr.qty")
def qr_qty(qr: Value, y: Value) -> Value:
    """The product of the transpose of Q and `y`."""
    parts = _decomposition(qr)
    return _like(y, parts.qty(_right_side(parts, y)))


@builtin("qr.resid")
def qr_resid(qr: Value, y: Value) -> Value:
    """The residuals of the least-squares fit."""
    parts = _decomposition(qr)
    return _like(y, parts.resid(_right_side(parts, y)))


@builtin("qr.fitted")
def qr_fitted(qr: Value, y: Value, k: int | Missing = MISSING) -> Value:
    """The fitted values of the least-squares fit on the first `k` columns."""
    parts = _decomposition(qr)
    if k is not MISSING:
        if k > parts.rank:
            raise RError("'k' is too large")
        parts.rank = k
    return _like(y, parts.fitted(_right_side(parts, y)))


@builtin("qr.Q")
def qr_q(qr: Value, complete: bool = False, Dvec: Value = MISSING) -> Value:
    """The orthogonal factor."""
    parts = _decomposition(qr)
    rows, columns = parts.qr.shape
    start = np.eye(rows, rows if complete else min(rows, columns))
    if Dvec is not MISSING:
        scales = as_doubles(Dvec)[: start.shape[1]]
        start[:, : len(scales)] *= scales
    return parts.qy(start)


@builtin("qr.R")
def qr_r(qr: Value, complete: bool = False) -> Value:
    """The upper triangular factor."""
    compact = _decomposition(qr).qr
    count = len(compact) if complete else min(compact.shape)
    rows, columns = labels_of(field(qr, "qr"))
    return labelled(np.triu(compact[:count]), Character(as_strings(rows)[:count]) or None, columns)


@builtin("qr.X")
def qr_x(qr: Value, complete: bool = False, ncol: int | Missing = MISSING) -> Value:
    """The matrix that was decomposed."""
    parts = _decomposition(qr)
    rows, columns = parts.qr.shape
    count = (rows if complete else min(rows, columns)) if ncol is MISSING else ncol
    order = np.argsort(parts.pivot)
    if count < columns and (order != np.arange(columns)).any():
        raise RError("need larger value of 'ncol' as pivoting occurred")
    triangle = np.eye(rows, max(count, columns))
    triangle[:, :columns] = np.triu(parts.qr)[:, order]
    labels = labels_of(field(qr, "qr"))[0], _column_names(qr, parts)
    return labelled(parts.qy(triangle[:, :count]), *(labels if count == columns else (None, None)))


def _solution(a: Value, b: Value, caller: str) -> Value:
    rows, columns = as_array(field(a, "qr")).shape
    if field(a, "rank") != min(rows, columns):
        raise RError(f"singular matrix 'a' in {caller}")
    if b is MISSING:
        if rows != columns:
            raise RError("only square matrices can be inverted")
        b = wrap(np.eye(rows))
    result = box(qr_coef(a, b))
    return Double(np.where(np.isnan(result.data), 0, result.data), result.attrs)


@builtin("qr.solve")
def qr_solve(a: Value, b: Value = MISSING, tol: float = 1e-7) -> Value:
    """Solve a linear system, by least squares if it has more equations than unknowns."""
    return _solution(a if is_qr(a) else qr_(a, tol), b, "solve")


@builtin("solve.qr")
def solve_qr(a: Value, b: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Solve a linear system from its QR decomposition."""
    return _solution(a, b, "'solve'")
