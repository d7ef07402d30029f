"""Surfaces given on a grid, and their contour lines."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    Array,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    field,
    is_character,
    is_matrix,
    is_object,
    warn,
)

from .coordinates import finite_range, numbers_of


def surface(x: Value, y: Value, z: Value) -> tuple[Array, Array, Array]:
    """The grid and heights, from three arguments, a matrix alone or a list."""
    if isinstance(x, List) and not is_object(x):
        x, y, z = field(x, "x"), field(x, "y"), field(x, "z") if z is MISSING else z
    elif z is MISSING:
        if x is MISSING:
            raise RError("no 'z' matrix specified")
        x, z = MISSING, x
    if not is_matrix(z):
        raise RError("'z' must be a matrix")
    if is_character(z):
        raise RError("'z' must be numeric or logical")
    heights = as_array(z)
    xs, ys = (
        np.linspace(0, 1, size) if given is MISSING else numbers_of(given)
        for given, size in zip((x, y), heights.shape, strict=True)
    )
    if not ((np.diff(xs) > 0).all() and (np.diff(ys) > 0).all()):
        raise RError("increasing 'x' and 'y' values expected")
    return xs, ys, heights


def tracer(x: Array, y: Array, z: Array) -> Any:
    """What finds the lines at a level, and the bands between two."""
    import contourpy

    if min(z.shape) < 2:
        raise RError("no proper 'z' matrix specified")
    if z.shape != (len(x), len(y)):
        raise RError("dimension mismatch")
    return contourpy.contour_generator(x, y, np.ma.masked_invalid(z.T), fill_type="OuterOffset")


def contour_paths(x: Array, y: Array, z: Array, levels: Array) -> list[list[Array]]:
    """For each level, its lines as rows of x and y."""
    low, high = finite_range(z)
    if low >= high:
        warn("all z values are equal" if low == high else "all z values are NA")
        return []
    # Heights that tie with a level count as just above it.
    return [
        tracer(x, y, np.where(z == level, z + 1e-3 * (high - low), z)).lines(level)
        for level in levels.tolist()
    ]


@builtin("contourLines")
def contour_lines(
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    z: Value | Missing = MISSING,
    nlevels: int = 10,
    levels: Value = None,
) -> Value:
    """The contour lines of a surface, each with its level."""
    xs, ys, heights = surface(x, y, z)
    cuts = as_doubles(call("pretty", heights, nlevels) if levels is None else levels)
    return [
        {"level": level, "x": line[:, 0], "y": line[:, 1]}
        for level, lines in zip(cuts, contour_paths(xs, ys, heights, cuts), strict=False)
        for line in lines
    ]
