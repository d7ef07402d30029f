"""Totals and shares along the dimensions of a table."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA_INTEGER,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_array,
    attrs_of,
    dim_of,
    dimnames_of,
    explicit_class,
    get_attr,
    is_character,
    is_data_frame,
    length_of,
    make_array,
    names_of,
    set_class,
)

from .shapes import margin_axes


def _totals(x: Value, axes: list[int]) -> np.ndarray:
    """Sums over every other dimension, which stays with length one."""
    if is_character(x):
        raise RError("invalid 'type' (character) of argument")
    cells = as_array(x)
    others = tuple(at for at in range(cells.ndim) if at not in axes)
    return cells.sum(others, np.longdouble, keepdims=True).astype(np.float64)


@builtin("marginSums", "margin.table")
def margin_sums(x: Value, margin: Value = None) -> Value:
    """The totals of a table for each row (margin 1), each column (2) or any other dimensions."""
    if dim_of(x) is None:
        if not call("is.numeric", x):
            raise RError("'x' is not an array")
        x = call("as.array", x)
    if not length_of(margin):
        return call("sum", x)
    axes = margin_axes(x, margin)
    totals = _totals(x, axes)
    totals = np.moveaxis(totals, axes, range(len(axes))).reshape([totals.shape[at] for at in axes])
    whole = type(x) in (Integer, Logical)
    if whole:
        totals = np.where(np.isnan(totals), NA_INTEGER, totals)
    labels, titles = dimnames_of(x), names_of(get_attr(x, "dimnames"))
    titles = titles and [titles[at] for at in axes]
    result = make_array(totals, [labels[at] for at in axes], titles, Integer if whole else Double)
    return set_class(result, *explicit_class(x))


@builtin("proportions", "prop.table")
def proportions(x: Value, margin: Value = None) -> Value:
    """A table's counts as shares of their total.

    x: a table, matrix or vector.
    margin: 1 for shares of each row, 2 of each column; by default, of the whole.

    Example:
        prop.table(table(mtcars$cyl, mtcars$am), 1)
    """
    if not length_of(margin):
        return call("/", x, call("sum", x))
    if dim_of(x) is None:
        raise RError("'x' is not an array" if is_data_frame(x) else "'dims' cannot be of length 0")
    shares = as_array(x) / _totals(x, margin_axes(x, margin))
    return Double(shares.ravel("F"), attrs_of(x))
