"""B-spline and natural cubic spline bases."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_integers,
    explicit_class,
    get_attr,
    make_matrix,
    names_of,
    set_attrs,
    unsupported,
    warn,
)

from ..base.householder import decompose
from ..stats.models.polynomials import calls_function

_SETTINGS = {
    "bs": ("degree", "knots", "Boundary.knots", "intercept"),
    "ns": ("knots", "Boundary.knots", "intercept"),
}


def _b_splines(knots: Array, x: Array, order: int, derivative: int = 0) -> Array:
    """Every B-spline of an order, or its derivative, by de Boor's recurrence."""
    at = np.searchsorted(knots, x, "right") - 1
    # The last interval includes its right end.
    at[x == knots[-order]] = np.searchsorted(knots, knots[-order]) - 1
    values = (at[:, None] == np.arange(len(knots) - 1)).astype(float)
    for k in range(1, order):
        widths = knots[k:] - knots[:-k]
        scaled = values / np.where(widths > 0, widths, math.inf)
        if k < order - derivative:
            rising, falling = x[:, None] - knots[: -k - 1], knots[k + 1 :] - x[:, None]
            values = rising * scaled[:, :-1] + falling * scaled[:, 1:]
        else:
            values = k * (scaled[:, :-1] - scaled[:, 1:])
    return values


@builtin("splineDesign")
def spline_design(
    knots: Double,
    x: Double,
    ord: int = 4,
    derivs: Value = 0,
    outer_ok: bool = False,
    sparse: bool = False,
) -> Value:
    """The B-splines for some knots, or their derivatives, at given places."""
    if sparse:
        raise unsupported("sparse = TRUE")
    points, orders = np.sort(knots.data), np.resize(as_integers(derivs), len(x))
    if not 1 <= ord <= len(points):
        raise RError("'ord' must be positive integer, at most the number of knots")
    if not outer_ok and ((x.data < points[ord - 1]) | (x.data > points[-ord])).any():
        raise RError(
            f"the 'x' data must be in the range {points[ord - 1]:g} to {points[-ord]:g} "
            "unless you set 'outer.ok = TRUE'"
        )
    design = np.zeros((len(x), len(points) - ord))
    for order in set(orders.tolist()):
        design[orders == order] = _b_splines(points, x.data[orders == order], ord, order)
    return design


def _extended_basis(
    x: Array, inner: Array, ends: Array, order: int, reach: int
) -> tuple[Array, Array]:
    """All the knots, and the basis, continued past the ends by polynomials of degree `reach`."""
    knots = np.sort(np.concatenate([np.repeat(ends, order), inner]))
    nearest = np.clip(x, *ends)
    basis = _b_splines(knots, nearest, order)
    outside = np.abs(x - nearest) > 0
    for power in range(1, reach + 1) if outside.any() else ():
        slopes = _b_splines(knots, nearest[outside], order, power)
        basis[outside] += (x - nearest)[outside, None] ** power / math.factorial(power) * slopes
    return knots, basis


def _off_the_ends(name: str, knots: Array, ends: Array) -> Array:
    """Move knots that ties put on a boundary an eighth of the way to the next one."""
    is_moved = False
    for side, end in zip(("left", "right"), ends, strict=True):
        if not (on_end := knots == end).any():
            continue
        if on_end.all():
            complaint = f"all interior knots match {side} boundary knot"
            if name == "ns":
                raise RError(complaint)
            warn(complaint)
            break
        gaps = knots[~on_end] - end
        knots[on_end], is_moved = end + gaps[np.abs(gaps).argmin()] / 8, True
    if is_moved:
        warn("shoving 'interior' knots matching boundary knots to inside")
    return knots


def _knots(
    name: str, x: Array, df: int | None, knots: Value, boundary: Value, spare: int
) -> tuple[Value, Array]:
    """The inner knots, at quantiles if `df` asks for some, and the two boundary knots."""
    if boundary is not MISSING:
        ends = np.sort(as_doubles(boundary))
    else:
        ends = np.array([np.fmin.reduce(x, initial=math.inf), np.fmax.reduce(x, initial=-math.inf)])
        if name == "ns" and np.count_nonzero(~np.isnan(x)) == 1:
            ends = np.sort(ends * [7 / 8, 9 / 8])
    if df is not None and knots is None:
        if df < spare:
            warn(f"'df' was too small; have used {spare}")
        count = max(df - spare, 0)
        probabilities = np.arange(1, count + 1) * (1 / (count + 1))
        knots = call("quantile", x[(x >= ends[0]) & (x <= ends[1])], probabilities, names=False)
        knots = Double(_off_the_ends(name, as_doubles(knots).copy(), ends))
    return Double(()) if knots is None else knots, ends


def _finished(
    name: str, x: Double, basis: Array, degree: int, knots: Value, ends: Array, intercept: bool
) -> Value:
    basis[np.isnan(x.data)] = NA_REAL
    matrix = make_matrix(basis, names_of(x), [str(at + 1) for at in range(basis.shape[1])])
    attrs = {
        "degree": degree,
        "knots": knots,
        "Boundary.knots": Double(ends),
        "intercept": intercept,
    }
    return set_attrs(matrix, attrs | {"class": Character([name, "basis", "matrix"])})


@builtin("bs")
def bs(
    x: Double,
    df: int | None = None,
    knots: Value = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Value = MISSING,
    warn_outside: bool = True,
) -> Value:
    """The B-spline basis of a piecewise polynomial, for use in a formula.

    x: the predictor.
    df: the number of columns, which puts knots at quantiles.
    knots: where the pieces join.
    degree: the degree of the pieces.

    Example:
        lm(dist ~ splines::bs(speed, df = 5), data = cars)
    """
    if degree < 1:
        raise RError("'degree' must be integer >= 1")
    knots, ends = _knots("bs", x.data, df, knots, Boundary_knots, degree + intercept)
    if warn_outside and ((x.data < ends[0]) | (x.data > ends[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    _, basis = _extended_basis(x.data, as_doubles(knots), ends, degree + 1, degree)
    return _finished("bs", x, basis[:, 1 - intercept :], degree, knots, ends, intercept)


@builtin("ns")
def ns(
    x: Double,
    df: int | None = None,
    knots: Value = None,
    intercept: bool = False,
    Boundary_knots: Value = MISSING,
) -> Value:
    """The basis of a cubic spline that is linear beyond its boundary knots."""
    knots, ends = _knots("ns", x.data, df, knots, Boundary_knots, 1 + intercept)
    all_knots, basis = _extended_basis(x.data, as_doubles(knots), ends, 4, 1)
    bends = _b_splines(all_knots, ends, 4, 2)[:, 1 - intercept :]
    qr, basis = decompose(bends.T), basis[:, 1 - intercept :]
    # A short basis is reflected row by row, as in R, since its zeros are printed with their noise.
    straight = qr.qty(basis.T)[2:].T if len(x) < 25 else basis @ qr.qy(np.eye(len(qr.qr)))[:, 2:]
    return _finished("ns", x, straight, 3, knots, ends, intercept)


def _settings(basis: Value) -> dict[str, Value]:
    return {name: get_attr(basis, name) for name in _SETTINGS[explicit_class(basis)[0]]}


@builtin("predict.bs", "predict.ns")
def predict_basis(object: Value, newx: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A spline basis at new values."""
    if newx is MISSING:
        return object
    return call(f"splines::{explicit_class(object)[0]}", newx, **_settings(object))


@builtin("makepredictcall.bs", "makepredictcall.ns")
def basis_predict_call(var: Value, call_: Value) -> Value:
    """The call that evaluates the same basis at new values."""
    if not calls_function(call_, *_SETTINGS):
        return call_
    settings = _settings(var)
    return Call(call_.function, (call_.args[0], *settings.values()), (call_.names[0], *settings))
