"""The extents of matrices, their row and column names, and the positions of their cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import Builtin, builtin, call, call_with, find_method
from minir.runtime.dispatch import classes_to_try
from minir.values import (
    MISSING,
    NA_INT,
    NA_INTEGER,
    Array,
    Character,
    Integer,
    List,
    RError,
    Symbol,
    Value,
    as_array,
    as_integers,
    as_strings,
    box,
    current,
    dim_of,
    get_attr,
    is_data_frame,
    is_object,
    length_of,
    make_call,
    make_factor,
    row_count,
    set_attr,
)

from .shapes import labels_of, margin_axes, shaped

_SETTING_DIMNAMES = make_call("<-", make_call("dimnames", Symbol("x")), Symbol("dn"))


def _extents(x: Value) -> tuple[int, ...]:
    if not is_object(x):
        return dim_of(x) or ()
    found = find_method("dim", classes_to_try(x), current().calling_env)
    if found and found[1] == "dim.data.frame" and type(found[0]) is Builtin and type(x) is List:
        return row_count(x), len(x.data)
    return tuple(as_integers(call("dim", x)).tolist())


@builtin("nrow")
def nrow(x: Value) -> Value:
    """The number of rows of a matrix or data frame.

    x: a matrix or data frame.

    Example:
        nrow(cars)
    """
    return next(iter(_extents(x)), None)


@builtin("ncol")
def ncol(x: Value) -> Value:
    """The number of columns of a matrix or data frame.

    x: a matrix or data frame.

    Example:
        ncol(cars)
    """
    extents = _extents(x)
    return extents[1] if len(extents) > 1 else NA_INT if extents else None


@builtin("NROW")
def rows_or_length(x: Value) -> Value:
    """The number of rows, taking a vector for one column."""
    extents = _extents(x)
    return extents[0] if extents else call("length", x)


@builtin("NCOL")
def columns_or_one(x: Value) -> Value:
    """The number of columns, taking a vector for one column."""
    extents = _extents(x)
    return extents[1] if len(extents) > 1 else int(x is not None)


def _dimnames(x: Value) -> Value:
    return call("dimnames", x) if is_object(x) else get_attr(x, "dimnames")


def _labels(x: Value, axis: int, do_null: bool, prefix: str) -> Value:
    dimnames = _dimnames(x)
    if dimnames is not None and len(dimnames) <= axis:
        raise RError("subscript out of bounds")
    labels = None if dimnames is None else dimnames.data[axis]
    if labels is not None or do_null:
        return labels
    count = columns_or_one(x) if axis else rows_or_length(x)
    return Character([f"{prefix}{at + 1}" for at in range(count)])


@builtin("rownames")
def rownames(x: Value, do_NULL: bool = True, prefix: str = "row") -> Value:
    """The row names of a matrix or data frame; assign to it to change them.

    x: a matrix or data frame.

    Example:
        rownames(mtcars)
    """
    return _labels(x, 0, do_NULL, prefix)


@builtin("colnames")
def colnames(x: Value, do_NULL: bool = True, prefix: str = "col") -> Value:
    """The column names of a matrix or data frame; assign to it to change them.

    x: a matrix or data frame.

    Example:
        colnames(mtcars)
    """
    return call("names", x) if is_data_frame(x) and do_NULL else _labels(x, 1, do_NULL, prefix)


def _relabelled(x: Value, axis: int, labels: Value) -> Value:
    dimnames, rank = _dimnames(x), len(_extents(x))
    if dimnames is None and labels is None:
        return x
    if rank <= axis:
        what = (
            "'colnames' on an object with less than two"
            if axis
            else "'rownames' on an object with no"
        )
        raise RError(f"attempt to set {what} dimensions")
    parts = [None] * rank if dimnames is None else list(dimnames.data)
    parts[axis] = labels
    changed = List(parts, None if dimnames is None else dimnames.attrs)
    return call_with("dimnames<-", [x, changed], shown=_SETTING_DIMNAMES)


@builtin("rownames<-")
def set_rownames(x: Value, value: Value) -> Value:
    """Change the row names of a matrix or data frame.

    x: a matrix or data frame.
    value: one name for each row.

    Example:
        m <- matrix(1:4, nrow = 2)
        rownames(m) <- c("men", "women")
    """
    return call("row.names<-", x, value=value) if is_data_frame(x) else _relabelled(x, 0, value)


@builtin("colnames<-")
def set_colnames(x: Value, value: Value) -> Value:
    """Change the column names of a matrix or data frame.

    x: a matrix or data frame.
    value: one name for each column.

    Example:
        m <- matrix(1:4, nrow = 2)
        colnames(m) <- c("before", "after")
    """
    if not is_data_frame(x):
        return _relabelled(x, 1, value)
    shown = make_call("<-", make_call("names", Symbol("x")), Symbol("value"))
    return call_with("names<-", [x, value], shown=shown)


def _positions(shape: tuple[int, ...], axis: int) -> Array:
    return np.broadcast_to(np.indices(shape, np.int32, sparse=True)[axis] + 1, shape)


def _index_matrix(x: Value, axis: int, as_factor: bool) -> Value:
    shape = _extents(x)
    if len(shape) != 2:
        raise RError("a matrix-like object is required as argument to 'row'/'col'")
    index = shaped(Integer, _positions(shape, axis))
    if not as_factor:
        return index
    labels = as_strings(_labels(x, axis, False, ""))
    return set_attr(make_factor(index.data, labels), "dim", Integer(shape))


@builtin("row")
def row(x: Value, as_factor: bool = False) -> Value:
    """The row number of each cell of a matrix."""
    return _index_matrix(x, 0, as_factor)


@builtin("col")
def col(x: Value, as_factor: bool = False) -> Value:
    """The column number of each cell of a matrix."""
    return _index_matrix(x, 1, as_factor)


@builtin("slice.index")
def slice_index(x: Value, MARGIN: Value) -> Value:
    """The position of each cell of an array along some margins."""
    x = call("as.array", x)
    shape = dim_of(x) or ()
    index, stride = np.ones(shape, np.int32), 1
    for axis in margin_axes(x, MARGIN, "x"):
        index += (_positions(shape, axis) - 1) * stride
        stride *= shape[axis]
    return shaped(Integer, index)


def _triangle(x: Value, compare: Callable[[Array, Array], Array]) -> Array:
    shape = _extents(x)
    rows, columns = shape if len(shape) == 2 else (length_of(x), 1)
    return compare(np.arange(rows)[:, None], np.arange(columns))


@builtin("lower.tri")
def lower_tri(x: Value, diag: bool = False) -> Value:
    """Which cells of a matrix lie below its diagonal."""
    return _triangle(x, np.greater_equal if diag else np.greater)


@builtin("upper.tri")
def upper_tri(x: Value, diag: bool = False) -> Value:
    """Which cells of a matrix lie above its diagonal."""
    return _triangle(x, np.less_equal if diag else np.less)


@builtin("max.col")
def max_col(m: Value, ties_method: Literal["random", "first", "last"] = "random") -> Value:
    """The column of each row's largest value."""
    data = as_array(call("as.matrix", m))
    incomplete = np.isnan(data).any(axis=1)
    if ties_method == "last":
        best = data.shape[1] - data[:, ::-1].argmax(axis=1)
    else:
        best = data.argmax(axis=1) + 1
    if ties_method == "random":
        tolerances = 1e-5 * np.where(np.isfinite(data), np.abs(data), 0).max(axis=1)
        gaps = np.abs(data[:, 1:] - np.maximum.accumulate(data, axis=1)[:, :-1])
        for at in np.flatnonzero(~(gaps > 2 * tolerances[:, None]).all(axis=1) & ~incomplete):
            best[at] = _random_best(data[at].tolist(), tolerances[at])
    return Integer(np.where(incomplete, NA_INTEGER, best))


def _random_best(numbers: list[float], tolerance: float) -> int:
    """Reservoir sampling among the nearly largest."""
    best, largest, ties = 1, numbers[0], 1
    for position, number in enumerate(numbers[1:], 2):
        if number > largest + tolerance:
            best, largest, ties = position, number, 1
        elif number >= largest - tolerance:
            ties += 1
            if ties * call("runif", 1) < 1:
                best = position
    return best


@builtin("provideDimnames")
def provide_dimnames(x: Value, sep: str = "", base: Value = MISSING, unique: bool = True) -> Value:
    """Label the dimensions of an array that have no labels."""
    pools = (
        [Character(list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))] if base is MISSING else box(base).items()
    )
    labels, dimnames = labels_of(x), get_attr(x, "dimnames")
    for axis, size in enumerate(dim_of(x) or ()):
        if labels[axis] is None and size:
            made = call("rep_len", pools[axis % len(pools)], size)
            labels[axis] = call("make.unique", made, sep=sep) if unique else made
    return call("dimnames<-", x, List(labels, dimnames and dimnames.attrs)) if labels else x
