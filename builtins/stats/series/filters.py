"""Linear filters, and matrices of lagged values."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    Vector,
    as_doubles,
    as_int,
    attrs_of,
    box,
    coerce,
    is_factor,
    is_matrix,
    length_of,
    make_matrix,
    row_count,
    set_attr,
    set_class,
    warn,
)

from ...base.hot_loops import HotLoop, Input, Output
from .times import as_ts, column_count, column_names, columns_of, is_ts, like, timed, timing


def convolved(x: Array, weights: Array, sides: int = 1, circular: bool = False) -> Array:
    """Moving weighted sums down the rows; NA where the weights overhang an end."""
    n, reach = len(x), len(weights) - 1
    ahead = len(weights) // 2 if sides == 2 else 0
    padded = x[np.arange(ahead - reach, n + ahead) % n]
    if not circular:
        padded[: reach - ahead] = padded[len(padded) - ahead :] = np.nan
    total = np.zeros(x.shape)
    for back, weight in enumerate(weights.tolist()):
        total += weight * padded[reach - back : reach - back + n]
    return np.where(np.isnan(total), NA_REAL, total)


@HotLoop
def _recurse(weights: Input, values: Output) -> None:
    for at in range(len(weights), len(values)):
        total = values[at]
        for lag, weight in enumerate(weights):
            total += values[at - lag - 1] * weight
        values[at] = total


def recursed(x: Array, weights: Array, past: Array | None = None) -> Array:
    """The solution of y[t] = x[t] + sum(weights[j] * y[t - j]).

    `past` has a value for each weight, the latest first; by default, zeros.
    """
    values = np.concatenate([np.zeros(len(weights)) if past is None else past[::-1], x])
    _recurse(len(x) * (1 + len(weights)), weights, values)
    return values[len(weights) :]


@builtin("filter")
def linear_filter(
    x: Value,
    filter: Value,
    method: Literal["convolution", "recursive"] = "convolution",
    sides: int = 2,
    circular: bool = False,
    init: Value = None,
) -> Value:
    """Moving averages of a series, or an autoregression on it.

    filter: the weights, the one for the latest value first.
    sides: 2 to centre the weights, 1 to use past values only.

    Example:
        filter(c(3, 5, 4, 6, 8), rep(1 / 3, 3))
    """
    x, weights = as_ts(x), as_doubles(filter)
    values = columns_of(x)
    if np.isnan(weights).any():
        raise RError("missing values in 'filter'")
    if method == "convolution":
        if len(weights) > len(values):
            raise RError("'filter' is longer than time series")
        if sides not in (1, 2):
            raise RError("argument 'sides' must be 1 or 2")
        result = convolved(values, weights, sides, circular)
    else:
        past = np.zeros((len(weights), 1)) if init is None else columns_of(init)
        if len(past) != len(weights):
            raise RError("length of 'init' must equal length of 'filter'")
        if past.shape[1] not in (1, values.shape[1]):
            raise RError(f"'init' must have 1 or {values.shape[1]} columns")
        result = np.column_stack(
            [recursed(y, weights, past[:, at % past.shape[1]]) for at, y in enumerate(values.T)]
        )
        result[np.isnan(result)] = NA_REAL
    if column_count(x) > 1:
        return set_class(like(x, result), "mts", "ts")
    return like(x, result if is_matrix(x) else result[:, 0])


def lagged_rows(n: int, depth: int) -> Array:
    """For each time with enough past, its row and those before it."""
    return np.arange(depth - 1, n)[:, None] - np.arange(depth)


@builtin("embed")
def embed(x: Vector, dimension: int = 1) -> Value:
    """A matrix whose columns are a series and its lagged copies."""
    n = row_count(x)
    if not 1 <= dimension <= n:
        raise RError("wrong embedding dimension")
    if is_factor(x):
        raise RError("'x' is not a vector or matrix")
    cells = lagged_rows(n, dimension)[:, :, None] + n * np.arange(column_count(x))
    return _arranged(coerce(x, Double) if is_matrix(x) else x, cells.reshape(len(cells), -1))


def _arranged(x: Vector, cells: Array) -> Value:
    return set_attr(x.take(cells.ravel(order="F")), "dim", Integer(cells.shape))


def distances(n: int) -> Array:
    """How far each cell of a square matrix is from the diagonal."""
    return np.abs(np.arange(n)[:, None] - np.arange(n))


@builtin("toeplitz")
def toeplitz(x: Vector, r: Vector | None = None, symmetric: bool | Missing = MISSING) -> Value:
    """The matrix with constant diagonals whose first column is `x` and first row `r`."""
    if set(attrs_of(x)) - {"names"}:
        raise RError("'x' is not a vector")
    if r is None or symmetric is True:
        return _arranged(x, distances(len(x)))
    if len(x) and length_of(r) and call("!=", x.item(0), box(r).item(0)) is True:
        warn("x[1] != r[1]; using x[1] for diagonal")
    below = np.arange(len(x))[:, None] - np.arange(length_of(r))
    return _arranged(
        box(call("c", x, r if len(r) > 1 else None)), np.where(below >= 0, below, len(x) - below)
    )


@builtin("toeplitz2")
def toeplitz2(x: Vector, nrow: int | Missing = MISSING, ncol: int | Missing = MISSING) -> Value:
    """The matrix with constant diagonals, given from its top right to its bottom left corner."""
    rows = len(x) + 1 - as_int(ncol, "ncol") if nrow is MISSING else nrow
    columns = len(x) + 1 - rows if ncol is MISSING else ncol
    if len(x) < rows + columns - 1:
        raise RError("length(x) >= nrow + ncol - 1 is not TRUE")
    return _arranged(x, np.arange(rows)[:, None] - np.arange(columns) + columns - 1)


def _integrated(x: Array, lag: int, differences: int, start: Array) -> Array:
    if differences > 1:
        x = _integrated(x, lag, differences - 1, start[lag:] - start[:-lag])
    total = np.concatenate([start[:lag], x])
    for phase in range(lag):
        total[phase::lag] = total[phase::lag].cumsum(axis=0)
    return total


@builtin("diffinv", dispatch="generic")
def diffinv(
    x: Value, lag: int = 1, differences: int = 1, xi: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Undo `diff`, given the first values `xi`."""
    if lag < 1 or differences < 1:
        raise RError("bad value for 'lag' or 'differences'")
    shape = (lag * differences, column_count(x))
    start = np.zeros(shape) if xi is MISSING else columns_of(xi)
    if start.shape != shape:
        raise RError(
            "incorrect dimensions for 'xi'"
            if is_matrix(x)
            else "'xi' does not have the right length"
        )
    total = _integrated(columns_of(x), lag, differences, start)
    if not is_ts(x):
        return total if is_matrix(x) else total[:, 0]
    _, last, rate = timing(x)
    values = make_matrix(total, None, column_names(x)) if is_matrix(x) else Double(total[:, 0])
    return timed(values, last - (len(total) - 1) / rate, last, rate)
