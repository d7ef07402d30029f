"""The many ways to give points to a plotting function, and geometry on points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.runtime import builtin, call, evaluate
from minir.values import (
    NA_REAL,
    Array,
    Call,
    Complex,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_str,
    as_strings,
    current,
    dimnames_of,
    field,
    get_attr,
    inherits,
    is_call,
    is_data_frame,
    is_matrix,
    is_object,
    length_of,
    names_of,
    recycle,
    recycle_together,
    row_count,
    unsupported,
    warn,
)


class Coordinates(NamedTuple):
    x: Array
    y: Array
    xlab: Value
    ylab: Value


def numbers_of(value: Value) -> Array:
    """Coordinates from numbers, factors, dates or times."""
    if inherits(value, "POSIXlt"):
        value = call("as.POSIXct", value)
    return as_doubles(
        call("as.double", value) if is_object(value) and isinstance(value, List) else value
    )


def finite_range(*arrays: Array) -> tuple[float, float]:
    """R's `range(x, finite = TRUE)`, with its warnings when nothing is left."""
    numbers = np.concatenate([np.ravel(array) for array in arrays])
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers):
        return call("min", Double([])), call("max", Double([]))
    return float(numbers.min()), float(numbers.max())


def _from_one(x: Value, label: Value) -> Coordinates:
    def named(pattern: str) -> str | None:
        return None if label is None else pattern.format(as_str(label))

    if type(x) is Call:
        if not is_call(x, "~") or len(x.args) != 2:
            raise RError("invalid first argument")
        env = get_attr(x, ".Environment") or current().calling_env
        ys, xs = (numbers_of(evaluate(side, env)) for side in x.args)
        return Coordinates(xs, ys, call("deparse1", x.args[1]), call("deparse1", x.args[0]))
    if inherits(x, "ts") and get_attr(x, "tsp") is not None:
        ys = as_array(x)[:, 0] if is_matrix(x) else as_doubles(x)
        start, _, frequency = as_doubles(get_attr(x, "tsp"))
        return Coordinates(start + np.arange(len(ys)) / frequency, ys, "Time", label)
    if type(x) is Complex:
        return Coordinates(np.real(x.data), np.imag(x.data), named("Re({})"), named("Im({})"))
    if is_data_frame(x):
        x = call("data.matrix", x)
    if is_matrix(x) and length_of(x) > row_count(x):
        xs, ys = as_array(x).T[:2]
        xlab, ylab = (dimnames_of(x)[1] or [f"{label or ''}[,{column}]" for column in (1, 2)])[:2]
        return Coordinates(xs, ys, xlab, ylab)
    if isinstance(x, List) and not inherits(x, "POSIXlt"):
        if not {"x", "y"} <= set(names_of(x) or ()):
            raise RError("'x' is a list, but does not have components 'x' and 'y'")
        xs, ys = numbers_of(field(x, "x")), numbers_of(field(x, "y"))
        return Coordinates(xs, ys, named("{}$x"), named("{}$y"))
    ys = numbers_of(x)
    return Coordinates(np.arange(1.0, len(ys) + 1), ys, "Index", label)


def _positive(numbers: Array, axis: str) -> Array:
    count = int((numbers <= 0).sum())
    if count:
        warn(f"{count} {axis} value{'s' * (count > 1)} <= 0 omitted from logarithmic plot")
    return np.where(numbers <= 0, NA_REAL, numbers)


def coordinates(
    x: Value,
    y: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    log: str = "",
    recycled: bool = False,
) -> Coordinates:
    if y is None:
        xs, ys, xlab, ylab = _from_one(x, xlab)
    elif not recycled and (is_data_frame(x) or is_data_frame(y)) and length_of(x) != length_of(y):
        raise RError("'x' and 'y' lengths differ")
    else:
        xs, ys = numbers_of(x), numbers_of(y)
    if len(xs) != len(ys):
        if not recycled:
            raise RError("'x' and 'y' lengths differ")
        count = max(len(xs), len(ys))
        xs, ys = (recycle(part if len(part) else np.array([NA_REAL]), count) for part in (xs, ys))
    xs = _positive(xs, "x") if "x" in log else xs
    return Coordinates(xs, _positive(ys, "y") if "y" in log else ys, xlab, ylab)


@builtin("xy.coords")
def xy_coords(
    x: Value,
    y: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    log: Value = None,
    recycle: bool = False,
    setLab: bool = True,
) -> Value:
    """The x and y of points given as vectors, a formula, a list, a matrix or a time series."""
    points = coordinates(x, y, xlab, ylab, "".join(as_strings(log)), recycle)
    return (points if setLab or y is not None else points._replace(xlab=None))._asdict()


@builtin("chull")
def chull(x: Value, y: Value = None) -> Value:
    """Which points make the convex hull, in clockwise order."""
    xs, ys, _, _ = coordinates(x, y, recycled=True)
    if not (np.isfinite(xs) & np.isfinite(ys)).all():
        raise RError("finite coordinates are needed")
    points = xs + 1j * ys
    order = np.unique(points, return_index=True)[1].tolist()
    hull: list[int] = []
    for sweep in (order, order[::-1]):
        side: list[int] = []
        for at in sweep:
            while len(side) > 1:
                edge, step = points[side[-1]] - points[side[-2]], points[at] - points[side[-1]]
                if (edge.conjugate() * step).imag > 0:
                    break
                side.pop()
            side.append(at)
        hull += side[:-1]
    corners = np.array(hull or order, int)
    if not len(corners):
        return Integer([])
    around = points[corners] - points[corners].mean()
    return Integer(corners[np.argsort(np.arctan2(around.imag, -around.real), kind="stable")] + 1)


@builtin("trans3d")
def trans3d(x: Double, y: Double, z: Double, pmat: Double) -> Value:
    """Where points in space appear in a plot made by `persp`."""
    count = max(len(x), len(y), len(z))
    points = np.column_stack([*(recycle(part.data, count) for part in (x, y, z)), np.ones(count)])
    seen = points @ as_array(pmat)
    return {"x": seen[:, 0] / seen[:, 3], "y": seen[:, 1] / seen[:, 3]}


@builtin("n2mfrow")
def n2mfrow(nr_plots: int, asp: float = 1.0) -> Value:
    """Rows and columns for a page of several plots."""
    if not 0 < asp < np.inf:
        raise RError("invalid 'asp' argument")
    if asp == 1 and nr_plots <= 12:
        rows, columns = (nr_plots, 1) if nr_plots <= 3 else (3, 3)
        rows, columns = ((nr_plots + 1) // 2, 2) if 3 < nr_plots <= 6 else (rows, columns)
        return Integer([(nr_plots + 2) // 3 if nr_plots > 6 else rows, columns])
    rows = int(np.ceil(np.sqrt(nr_plots / asp)))
    return Integer([rows, -(-nr_plots // rows)])


@builtin("cm")
def cm(x: Value) -> Value:
    """Inches as centimetres."""
    return call("*", 2.54, x)


@builtin("xyz.coords")
def xyz_coords(
    x: Value,
    y: Value = None,
    z: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    zlab: Value = None,
    recycle: bool = False,
) -> Value:
    """The x, y and z of points given as three vectors, or as the columns of a table."""
    if y is None and z is None and length_of(call("dim", x)) == 2:
        table = call("as.data.frame", x)
        if len(table) < 3:
            raise unsupported("a table of fewer than three columns")
        x, y, z = table.data[:3]
        xlab, ylab, zlab = (names_of(table) or [])[:3]
    parts = [as_doubles(part) for part in (x, y, z)]
    if len(set(map(len, parts))) > 1 and not recycle:
        raise RError("'x', 'y' and 'z' lengths differ")
    return dict(zip("xyz", recycle_together(*parts), strict=True)) | {
        "xlab": xlab,
        "ylab": ylab,
        "zlab": zlab,
    }
