"""Interpolation between points, by straight lines or cubic splines."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import Builtin, builtin, call, match_function
from minir.values import (
    MISSING,
    NA_REAL,
    Array,
    Double,
    Environment,
    List,
    RError,
    Value,
    as_doubles,
    as_float,
    current,
    field,
    length_of,
    make_list,
    warn,
)

from ..base.hot_loops import HotLoop, Input, Output

LineMethod = Literal["linear", "constant"]
SplineMethod = Literal["fmm", "periodic", "natural", "monoH.FC", "hyman"]


def _points(x: Value, y: Value, ties: Value, drop_missing: bool = True) -> tuple[Array, Array]:
    """The points in order of x, with those of equal x made one by `ties`."""
    pairs = call("xy.coords", x, y, setLab=False)
    xs, ys = as_doubles(field(pairs, "x")), as_doubles(field(pairs, "y"))
    if not drop_missing and np.isnan(xs).any():
        raise RError("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed")
    complete = ~(np.isnan(xs) | (np.isnan(ys) & drop_missing))
    xs, ys = xs[complete], ys[complete]
    if ties == "ordered":
        return xs, ys
    order = np.argsort(xs, kind="stable")
    distinct, firsts = np.unique(xs[order], return_index=True)
    if len(distinct) == len(xs):
        return distinct, ys[order]
    if ties is MISSING:
        warn("collapsing to unique 'x' values")
    rule = "mean" if ties is MISSING else ties.data[1] if isinstance(ties, List) else ties
    combine = match_function(rule, current().calling_env)
    groups = np.split(ys[order], firsts[1:])
    return distinct, np.array([as_float(call(combine, group)) for group in groups])


def _joined(
    xs: Array, ys: Array, method: LineMethod, ends: tuple[Value, Value], rule: Value, f: float
) -> Callable[[Array], Array]:
    if len(xs) < 2 and method == "linear":
        raise RError("need at least two non-NA values to interpolate")
    if not len(xs):
        raise RError("zero non-NA points")
    if method == "constant" and not 0 <= f <= 1:
        raise RError("approx(): invalid f value")
    left, right = (
        as_float(given)
        if given is not MISSING
        else NA_REAL
        if as_doubles(rule)[at] == 1
        else ys[at]
        for given, at in zip(ends, (0, -1), strict=True)
    )

    def values(v: Array) -> Array:
        i = np.maximum(np.searchsorted(xs, v, "right") - 1, 0)
        j = np.minimum(i + 1, len(xs) - 1)
        if method == "linear":
            between = ys[i] + (ys[j] - ys[i]) * ((v - xs[i]) / (xs[j] - xs[i]))
        else:
            between = (ys[i] * (1 - f) if f < 1 else 0) + (ys[j] * f if f else 0)
        cases = [np.isnan(v), v < xs[0], v > xs[-1], v == xs[i]]
        return np.select(cases, [v, left, right, ys[i]], between)

    return values


@builtin("approx", first="y")
def approx(
    x: Value,
    y: Value = None,
    xout: Value = MISSING,
    method: LineMethod = "linear",
    n: int = 50,
    yleft: Value = MISSING,
    yright: Value = MISSING,
    rule: Value = 1.0,
    f: float = 0.0,
    ties: Value = MISSING,
    na_rm: bool = True,
) -> Value:
    """Values between points, read off straight lines or steps."""
    xs, ys = _points(x, y, ties, na_rm)
    values = _joined(xs, ys, method, (yleft, yright), rule, f)
    if xout is MISSING:
        if n <= 0:
            raise RError("'approx' requires n >= 1")
        xout = Double(np.linspace(xs[0], xs[-1], n))
    return {"x": xout, "y": values(as_doubles(xout))}


@builtin("approxfun", first="y")
def approxfun(
    x: Value,
    y: Value = None,
    method: LineMethod = "linear",
    yleft: Value = MISSING,
    yright: Value = MISSING,
    rule: Value = 1.0,
    f: float = 0.0,
    ties: Value = MISSING,
    na_rm: bool = True,
) -> Value:
    """The function that joins points by straight lines or steps."""
    values = _joined(*_points(x, y, ties, na_rm), method, (yleft, yright), rule, f)

    def interpolate(v: Double) -> Value:
        return values(v.data)

    return Builtin(interpolate)


@HotLoop
def _eliminate(below: Input, pivots: Output, above: Input, solution: Output) -> None:
    last = len(pivots) - 1
    for at in range(last):
        factor = below[at] / pivots[at]
        pivots[at + 1] -= factor * above[at]
        solution[at + 1] -= factor * solution[at]
    solution[last] /= pivots[last]
    for at in reversed(range(last)):
        solution[at] = (solution[at] - above[at] * solution[at + 1]) / pivots[at]


def _solve_tridiagonal(below: Array, diagonal: Array, above: Array, right: Array) -> Array:
    if not np.isfinite(right).all():
        return np.full(len(right), np.nan)
    _eliminate(4 * len(right), below, diagonal.copy(), above, solution := right.copy())
    return solution


def _periodic_curvatures(h: Array, secants: Array) -> Array:
    """The first point's curvature is found last, from the system for the others."""
    if len(h) < 2:
        return np.zeros(2)
    diagonal, right = 2 * (h + np.roll(h, 1)), secants - np.roll(secants, 1)
    border = np.zeros(len(h) - 1)
    border[0] += h[0]
    border[-1] += h[-1]
    free, bound = (_solve_tridiagonal(h[1:], diagonal[1:], h[1:], b) for b in (right[1:], border))
    first = (right[0] - border @ free) / (diagonal[0] - border @ bound)
    return np.concatenate([[first], free - first * bound, [first]])


def _curvatures(h: Array, secants: Array, method: str) -> Array:
    """A sixth of the spline's second derivative at each point."""
    if method == "periodic":
        return _periodic_curvatures(h, secants)
    if len(h) < 2:
        return np.zeros(2)
    diagonal = np.concatenate(([-h[0]], 2 * (h[:-1] + h[1:]), [-h[-1]]))
    right = np.concatenate(([0], np.diff(secants), [0]))
    below, above = h.copy(), h.copy()
    if method == "natural":
        above[0] = below[-1] = 0
    elif len(h) > 2:
        # Forsythe, Malcolm and Moler: each end matches the cubic through its last four points.
        third = np.diff(np.diff(secants) / (h[:-1] + h[1:])) / (h[:-2] + h[1:-1] + h[2:])
        right[0], right[-1] = third[0] * h[0] ** 2, -third[-1] * h[-1] ** 2
    return _solve_tridiagonal(below, diagonal, above, right)


def _fritsch_carlson_slopes(secants: Array) -> Array:
    slopes = np.concatenate((secants[:1], (secants[:-1] + secants[1:]) / 2, secants[-1:]))
    for at, secant in enumerate(secants.tolist()):
        if not secant:
            slopes[at : at + 2] = 0
            continue
        a, b = slopes[at : at + 2] / secant
        first, second = 2 * a + b - 3, a + 2 * b - 3
        if first > 0 and second > 0 and a * (first + second) < first**2:
            slopes[at : at + 2] *= 3 / np.hypot(a, b)
    return slopes


def _hyman_filtered(slopes: Array, secants: Array) -> Array:
    if (secants < 0).any() and (secants > 0).any():
        raise RError("'y' must be increasing or decreasing")
    before, after = np.append(secants[0], secants), np.append(secants, secants[-1])
    limit = 3 * np.minimum(np.abs(before), np.abs(after))
    rising = np.where(before * after > 0, after, slopes) >= 0
    return np.where(rising, np.clip(slopes, 0, limit), np.clip(slopes, -limit, 0))


def _hermite_pieces(xs: Array, ys: Array, slopes: Array) -> Array:
    """The coefficients, by rising power, of the cubic that starts at each point."""
    h = np.diff(xs)
    secants = np.diff(ys) / h
    squares = (3 * secants - 2 * slopes[:-1] - slopes[1:]) / h
    cubes = (slopes[:-1] + slopes[1:] - 2 * secants) / h**2
    return np.array(
        [ys, slopes, [*squares, squares[-1] + 3 * h[-1] * cubes[-1]], [*cubes, cubes[-1]]]
    )


def _pieces(xs: Array, ys: Array, method: SplineMethod) -> Array:
    if not len(xs):
        raise RError("zero non-NA points")
    if len(xs) == 1:
        return np.array([ys, [0], [0], [0]])
    if method == "periodic" and ys[0] != ys[-1]:
        warn("spline: first and last y values differ - using y[1L] for both")
        ys = np.append(ys[:-1], ys[0])
    h = np.diff(xs)
    secants = np.diff(ys) / h
    if method == "monoH.FC":
        return _hermite_pieces(xs, ys, _fritsch_carlson_slopes(secants))
    s = _curvatures(h, secants, method)
    last = secants[-1] + h[-1] * (s[-2] + 2 * s[-1])
    slopes = np.append(secants - h * (s[1:] + 2 * s[:-1]), last)
    pieces = _hermite_pieces(
        xs, ys, _hyman_filtered(slopes, secants) if method == "hyman" else slopes
    )
    if method == "natural":
        pieces[2:, -1] = 0
    return pieces


def _cubic(xs: Array, pieces: Array, method: SplineMethod) -> Callable[[Array, int], Array]:
    """A spline, as a function of the places and the order of the derivative."""
    # One piece to the left of the points, one from each point on.
    pieces, origins = np.column_stack([pieces[:, 0], pieces]), np.append(xs[0], xs)
    if method in ("natural", "monoH.FC"):
        pieces[2:, [0, -1]] = 0

    def values(v: Array, deriv: int) -> Array:
        if not 0 <= deriv <= 3:
            raise RError("'deriv' must be between 0 and 3")
        if method == "periodic" and len(xs) > 1:
            v = (v - xs[0]) % (xs[-1] - xs[0]) + xs[0]
        at = np.searchsorted(xs, v, "right")
        offsets, total = v - origins[at], math.perm(3, deriv) * pieces[3].take(at)
        for power in reversed(range(deriv, 3)):
            total = math.perm(power, deriv) * pieces[power].take(at) + offsets * total
        return np.where(np.isnan(v), v, total)

    return values


def _hermite_function(xs: Array, pieces: Array) -> Builtin:
    def interpolate(
        x: Double, deriv: int = 0, extrapol: Literal["linear", "cubic"] = "linear"
    ) -> Value:
        return _cubic(xs, pieces, "monoH.FC" if extrapol == "linear" else "fmm")(x.data, deriv)

    return Builtin(interpolate)


@builtin("spline", first="y")
def spline(
    x: Value,
    y: Value = None,
    n: Value = MISSING,
    method: SplineMethod = "fmm",
    xmin: Value = MISSING,
    xmax: Value = MISSING,
    xout: Value = MISSING,
    ties: Value = MISSING,
) -> Value:
    """Values of a cubic spline through points."""
    xs, ys = _points(x, y, ties)
    values = _cubic(xs, _pieces(xs, ys, method), method)
    if xout is MISSING:
        low, high = (
            as_float(v) if v is not MISSING else xs[at] for v, at in ((xmin, 0), (xmax, -1))
        )
        xout = Double(np.linspace(low, high, 3 * len(xs) if n is MISSING else int(as_float(n))))
    if not length_of(xout):
        raise RError("'spline' requires n >= 1")
    return {"x": xout, "y": values(as_doubles(xout), 0)}


@builtin("splinefun", first="y")
def splinefun(
    x: Value, y: Value = None, method: SplineMethod = "fmm", ties: Value = MISSING
) -> Value:
    """The cubic spline through points, as a function that also gives its derivatives."""
    xs, ys = _points(x, y, ties)
    pieces = _pieces(xs, ys, method)
    if method == "monoH.FC":
        return _hermite_function(xs, pieces)
    values = _cubic(xs, pieces, method)

    def interpolate(x: Double, deriv: int = 0) -> Value:
        return values(x.data, deriv)

    code = {"periodic": 1, "natural": 2}.get(method, 3)
    table = {"method": code, "n": len(xs), "x": xs, **dict(zip("ybcd", pieces, strict=True))}
    function = Builtin(interpolate)
    function.env = Environment(current().global_env, {"z": make_list(table)})
    return function


@builtin("splinefunH")
def hermite_spline(x: Double, y: Double, m: Double) -> Value:
    """The cubic spline through points with given slopes, as a function."""
    if not len(x) == len(y) == len(m) or len(x) < 2:
        raise RError("'x', 'y' and 'm' must have the same length, of two or more")
    order = np.argsort(x.data)
    xs = x.data[order]
    return _hermite_function(xs, _hermite_pieces(xs, y.data[order], m.data[order]))
