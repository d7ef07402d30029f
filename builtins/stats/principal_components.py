"""Principal components by the singular value decomposition."""

from __future__ import annotations

import numpy as np

from minir.runtime import (
    Context,
    Promise,
    builtin,
    call,
    generic,
    write,
    write_lines,
)
from minir.runtime.dispatch import as_call_of
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    dim_of,
    dimnames_of,
    fields,
    get_attr,
    is_character,
    is_factor,
    length_of,
    make_list,
    make_matrix,
    make_named,
    unbox,
)

from ..base.language.frames import warn_of_extras
from ..base.margin_sums import per_column
from ..base.printing import shown_digits
from ..base.stoppable import stoppable
from ..base.tall_qr import tall_factors
from .formula_samples import formula_frame
from .multivariate.observations import matching_columns

_BLOCK = 4096


def _triangle(data: Array) -> Array:
    """R of a tall matrix's QR decomposition, with the signs that LAPACK's SVD starts from."""

    columns = data.shape[1]
    if len(data) > 2 * _BLOCK and columns < _BLOCK // 8:
        # Reflections treat the rows below the diagonal alike, so blocks of those may be
        # reduced first, inside the processor's cache.
        starts = range(columns, len(data), _BLOCK)
        blocks = [np.linalg.qr(data[start : start + _BLOCK], mode="r") for start in starts]
        data = np.vstack([data[:columns], *blocks])
    return np.asarray(np.linalg.qr(data, mode="r"))


@generic("prcomp")
def prcomp(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Principal components: the directions in which the columns vary most.

    x: a numeric matrix or data frame, or a formula with no response.
    ...: `scale. = TRUE` gives each column unit variance first; `rank.` limits the components.

    Example:
        summary(prcomp(USArrests, scale. = TRUE))
    """


def _components(
    x: Value, retx: bool, center: Value, scale: Value, tol: Value, rank: Value
) -> Value:
    x = call("as.matrix", x)
    if is_character(x):
        raise RError("'x' must be numeric or complex")
    data, (rows, columns) = as_array(x), dimnames_of(x)
    count, width = data.shape
    if not data.size:
        raise RError("a dimension is zero")
    if center is True:
        center = call("colMeans", x)
    data = data - (0.0 if center is False else per_column(center, "center", width))
    if scale is True:
        scale = make_named(np.sqrt(np.einsum("ij,ij->j", data, data) / max(1, count - 1)), columns)
    if scale is not False:
        if not per_column(scale, "scale", width).all():
            raise RError("cannot rescale a constant/zero column to unit variance")
        data /= as_doubles(scale)
    if not np.isfinite(data.sum()):
        raise RError("infinite or missing values in 'x'")
    tall = tall_factors(data := np.asfortranarray(data))
    reduced = tall.r if tall else _triangle(data) if count >= 2 * width else data
    _, singular, axes = stoppable(np.linalg.svd, reduced, full_matrices=False)
    sdev = singular / np.sqrt(max(1, count - 1))
    kept = len(sdev) if rank is None else min(len(sdev), int(as_doubles(rank)[0]))
    if tol is not None:
        kept = min(kept, int((sdev > sdev[0] * as_doubles(tol)[0]).sum()))
    labels = [f"PC{number + 1}" for number in range(kept)]
    rotation = make_matrix(axes[:kept].T, columns, labels)
    result = {"sdev": sdev, "rotation": rotation, "center": center, "scale": scale}
    if retx:
        weights = axes[:kept] @ tall.removed.T if tall else axes[:kept]
        result["x"] = make_matrix((weights @ data.T).T, rows, labels)
    return make_list(result, "prcomp")


@builtin("prcomp.default")
def prcomp_of_matrix(
    ctx: Context,
    x: Value,
    retx: bool = True,
    center: Value = True,
    scale__: Value = False,
    tol: Value = None,
    rank__: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Principal components of a matrix or data frame."""
    warn_of_extras(dots, Call(Symbol("prcomp.default"), ctx.call.args, ctx.call.names))
    return _components(x, retx, unbox(center), unbox(scale__), tol, rank__)


@builtin("prcomp.formula")
def prcomp_formula(
    ctx: Context,
    formula: Value,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Principal components of the variables that a one-sided formula names."""
    if len(formula.args) > 1:
        raise RError("response not allowed in formula")
    frame = formula_frame(formula, data, subset, na_action)
    if any(is_factor(column) or is_character(column) for column in frame.data):
        raise RError("PCA applies only to numerical variables")
    terms = call("attr<-", get_attr(frame, "terms"), "intercept", 0)
    result = fields(call("prcomp.default", call("model.matrix", terms, frame), dots))
    result["call"] = as_call_of("prcomp", ctx.match_call())
    if (omitted := get_attr(frame, "na.action")) is not None:
        result["na.action"] = omitted
        if "x" in result:
            result["x"] = call("napredict", omitted, result["x"])
    return make_list(result, "prcomp")


@builtin("print.prcomp", visible=False)
def print_prcomp(x: Value, print_x: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Print the components' standard deviations and directions."""
    parts = fields(x)
    write_lines(f"Standard deviations (1, .., p={length_of(parts['sdev'])}):")
    call("print", parts["sdev"], dots)
    write_lines("", "Rotation (n x k) = ({} x {}):".format(*dim_of(parts["rotation"]) or ()))
    call("print", parts["rotation"], dots)
    if print_x and "x" in parts:
        write("\nRotated variables:\n")
        call("print", parts["x"], dots)
    return x


@builtin("summary.prcomp")
def summary_prcomp(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The share of the variance that each component explains."""
    parts = fields(object)
    sdev = as_doubles(parts["sdev"])
    shares = sdev**2 / (sdev @ sdev)
    rounded = [as_doubles(call("round", row, 5)) for row in (shares, shares.cumsum())]
    rows = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
    named = dimnames_of(parts["rotation"])[1] or []
    labels = named + [""] * (len(sdev) - len(named))
    parts["importance"] = make_matrix(np.array([sdev, *rounded]), rows, labels)
    return make_list(parts, "summary.prcomp")


@builtin("print.summary.prcomp", visible=False)
def print_summary_prcomp(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the importance of each component."""
    parts = fields(x)
    kept, count = as_array(parts["rotation"]).shape[1], length_of(parts["sdev"])
    which = f"first k={kept} (out of {count}) " if kept < count else ""
    write_lines(f"Importance of {which}components:")
    table = call("[", parts["importance"], True, np.arange(1, kept + 1), drop=False)
    call(
        "print",
        table,
        dots,
        digits=shown_digits(digits),
    )
    return x


@builtin("predict.prcomp")
def predict_prcomp(object: Value, newdata: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The scores of observations on the components."""
    parts = fields(object)
    if newdata is MISSING:
        if "x" not in parts:
            raise RError("no scores are available: refit with 'retx=TRUE'")
        return parts["x"]
    newdata = matching_columns(newdata, parts["rotation"])
    return call("%*%", call("scale", newdata, parts["center"], parts["scale"]), parts["rotation"])
