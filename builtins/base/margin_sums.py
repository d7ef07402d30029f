"""Sums and means of rows and columns, and centring by them."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NA_INTEGER,
    Array,
    Complex,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    attrs_of,
    box,
    dim_of,
    length_of,
    type_of,
)

from .shapes import frame_as_matrix, labels_of, shape_attrs, titles_of


def _totals(data: Array, axis: int, na_rm: bool, mean: bool) -> Array:
    """Sums or means of a matrix along an axis, accumulated in long double as R does."""
    counts: Value = data.shape[axis]
    if na_rm and (absent := np.isnan(data)).any():
        data, counts = np.where(absent, 0, data), counts - absent.sum(axis)
    is_complex = data.dtype.kind == "c"
    wide = np.clongdouble if is_complex else np.longdouble
    sums = data.sum(axis, np.int64 if data.dtype.kind == "i" else wide)
    return (sums.astype(wide) / counts if mean else sums).astype(complex if is_complex else float)


def _margin_totals(x: Value, na_rm: Value, dims: int, axis: int, mean: bool) -> Value:
    x = frame_as_matrix(x)
    dim = dim_of(x) or ()
    if len(dim) < 2:
        raise RError("'x' must be an array of at least two dimensions")
    if not 1 <= dims < len(dim):
        raise RError("invalid 'dims'")
    if type(x) not in (Logical, Integer, Double, Complex):
        raise RError("'x' must be numeric or complex")
    data = as_doubles(x) if x.data.dtype.kind == "i" and NA_INTEGER in x.data else x.data
    grid = data.reshape((math.prod(dim[:dims]), math.prod(dim[dims:])), order="F")
    totals = _totals(grid, axis, as_bool(na_rm, "na.rm"), mean)
    kept = range(dims) if axis else range(dims, len(dim))
    labels = [labels_of(x)[at] for at in kept]
    if len(kept) > 1:
        attrs = shape_attrs([dim[at] for at in kept], labels, titles_of(x, kept))
    else:
        attrs = None if labels[0] is None else {"names": labels[0]}
    return (Complex if type(x) is Complex else Double)(totals, attrs)


@builtin("rowSums")
def row_sums(x: Value, na_rm: Value = False, dims: int = 1) -> Value:
    """The sum of each row.

    x: a matrix or a data frame of numbers.
    na.rm: whether to leave out missing values.

    Example:
        rowSums(matrix(1:6, nrow = 2))
    """
    return _margin_totals(x, na_rm, dims, 1, False)


@builtin("colSums")
def col_sums(x: Value, na_rm: Value = False, dims: int = 1) -> Value:
    """The sum of each column.

    x: a matrix or a data frame of numbers.
    na.rm: whether to leave out missing values.

    Example:
        colSums(is.na(airquality))
    """
    return _margin_totals(x, na_rm, dims, 0, False)


@builtin("rowMeans")
def row_means(x: Value, na_rm: Value = False, dims: int = 1) -> Value:
    """The mean of each row.

    Example:
        rowMeans(matrix(1:6, nrow = 2))
    """
    return _margin_totals(x, na_rm, dims, 1, True)


@builtin("colMeans")
def col_means(x: Value, na_rm: Value = False, dims: int = 1) -> Value:
    """The mean of each column.

    x: a numeric matrix or data frame.
    na.rm: whether to leave out missing values.

    Example:
        colMeans(airquality, na.rm = TRUE)
    """
    return _margin_totals(x, na_rm, dims, 0, True)


def per_column(values: Value, name: str, count: int) -> Array:
    if length_of(values) != count:
        raise RError(f"length of '{name}' must equal the number of columns of 'x'")
    return as_doubles(values)


@builtin("scale", dispatch="generic")
def scale(x: Value, center: Value = True, scale: Value = True) -> Value:
    """Standardize columns: subtract their means and divide by their standard deviations.

    center: TRUE, FALSE, or a value to subtract from each column.
    scale: TRUE, FALSE, or a value to divide each column by.

    Example:
        scale(c(2, 4, 6))
    """
    x = box(call("as.matrix", x))
    for name, given in (("center", center), ("scale", scale)):
        if given is None:
            raise RError(f"length of '{name}' must equal the number of columns of 'x'")
    if type_of(center) == "logical":
        center = call("colMeans", x, na_rm=True) if as_bool(center) else None
    if type(x) not in (Logical, Integer, Double):
        raise RError("non-numeric argument to binary operator")
    data, attrs = as_array(x), dict(attrs_of(x))
    if center is not None:
        data = data - per_column(center, "center", data.shape[1])
        attrs["scaled:center"] = center
    if type_of(scale) == "logical":
        if as_bool(scale):
            degrees = np.maximum(1, (~np.isnan(data)).sum(axis=0) - 1)
            names = labels_of(x)[1]
            spread = np.sqrt(_totals(data * data, 0, True, False) / degrees)
            scale = Double(spread, None if names is None else {"names": names})
        else:
            scale = None
    if scale is not None:
        data = data / per_column(scale, "scale", data.shape[1])
        attrs["scaled:scale"] = scale
    return x if center is None and scale is None else Double(data.ravel(order="F"), attrs)


@builtin(".rowSums", ".colSums", ".rowMeans", ".colMeans")
def bare_margin(ctx: Context, x: Value, m: int, n: int, na_rm: bool = False) -> Value:
    """`rowSums` and its kin for the numbers of a matrix of `m` rows and `n` columns."""
    return call(ctx.function.name[1:], call("matrix", x, m, n), na_rm=na_rm)
