"""Smoothers that average neighbours: by a kernel, by running lines, or to become monotone."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_integers,
    as_strings,
    field,
    given_or,
    make_list,
    set_attr,
    unsupported,
    warn,
)

from ...base.printing import shown_digits
from ...base.source_text import call_text
from ...graphics.forwarding import forward, with_defaults
from ...grDevices.coordinates import coordinates
from ..series.plots import parameters

_SPANS = (0.05, 0.2, 0.5)


@builtin("ksmooth", first="y")
def ksmooth(
    x: Double,
    y: Double | None = None,
    kernel: Literal["box", "normal"] = "box",
    bandwidth: float = 0.5,
    range_x: Double | Missing = MISSING,
    n_points: int | Missing = MISSING,
    x_points: Double | Missing = MISSING,
) -> Value:
    """The Nadaraya-Watson kernel average; the kernel's quartiles are half a bandwidth apart."""
    if y is None:
        raise RError("numeric y must be supplied.\nFor density estimation use density()")
    if len(x) != len(y):
        raise RError("'x' and 'y' lengths differ")
    if x_points is MISSING:
        ends = as_doubles(call("range", x)) if range_x is MISSING else range_x.data
        places = np.linspace(ends[0], ends[1], given_or(n_points, max(100, len(x))))
    else:
        places = np.sort(x_points.data)
    order, spread = x.data.argsort(kind="stable"), 0.3706506 * bandwidth
    xs, ys, reach = x.data[order], y.data[order], bandwidth / 2 if kernel == "box" else 4 * spread
    starts, stops = (
        np.searchsorted(xs, places - reach),
        np.searchsorted(xs, places + reach, "right"),
    )
    means = np.full(len(places), NA_REAL)
    for at in np.flatnonzero(stops > starts):
        near = slice(starts[at], stops[at])
        weights = np.exp(-0.5 * (kernel == "normal") * ((xs[near] - places[at]) / spread) ** 2)
        means[at] = weights @ ys[near] / weights.sum()
    return {"x": places, "y": means}


def _running_line(x: Array, y: Array, w: Array, span: float, periodic: bool) -> tuple[Array, Array]:
    """Local straight lines, and the size of each point's cross-validated residual."""
    n, half = len(x), max(int(0.5 * span * len(x) + 0.5), 2)
    width, centred = min(2 * half + 1, n), x - x.mean()
    starts = np.arange(n) - half + n if periodic else (np.arange(n) - half).clip(0, n - width) + n
    xs, ys, ws = np.concatenate([centred - 1, centred, centred + 1]), np.tile(y, 3), np.tile(w, 3)
    sums = np.cumsum([ws, ws * xs, ws * ys, ws * xs * xs, ws * xs * ys], 1, np.longdouble)
    total, sx, sy, sxx, sxy = sums[:, starts + width - 1] - sums[:, starts - 1]
    spread, offset = sxx - sx * sx / total, centred - sx / total
    scale = x[max(3 * (n // 4) - 1, 0)] - x[max(n // 4 - 1, 0)] or np.ptp(x)
    inverse = np.where(spread > (1e-3 * scale) ** 2, 1 / spread, 0)
    fitted = (sy / total + (sxy - sx * sy / total) * inverse * offset).astype(float)
    kept = (1 - w * (1 / total + offset**2 * inverse)).astype(float)
    errors = np.where(kept > 1e-12, np.abs(y - fitted) / kept, 0)
    errors = errors[np.maximum.accumulate(np.where(kept > 1e-12, np.arange(n), 0))]
    ties = np.unique(x, return_inverse=True)[1]
    return (np.bincount(ties, w * fitted) / np.bincount(ties, w))[ties], errors


@builtin("supsmu", first="y")
def supsmu(
    x: Double,
    y: Double,
    wt: Double | None = None,
    span: Value = "cv",
    periodic: bool = False,
    bass: float = 0.0,
    trace: bool = False,
) -> Value:
    """Friedman's (1984) smoother: running lines whose span is chosen at each point."""
    if trace:
        raise unsupported("'trace'")
    share = 0.0 if span == "cv" else as_float(span)
    if not 0 <= share <= 1:
        raise RError("'span' must be between 0 and 1.")
    if len(x) != len(y):
        raise RError("number of observations in 'x' and 'y' must match.")
    if periodic and ((x.data < 0) | (x.data > 1)).any():
        raise RError("'x' must be between 0 and 1 for periodic smooth")
    data = np.array([x.data, y.data, np.ones(len(x)) if wt is None else wt.data])
    if lost := int((~(known := np.isfinite(data).all(axis=0))).sum()):
        warn(f"{lost} observation{'s' * (lost > 1)} with NA, NaN or Inf deleted")
    data = data[:, known]
    xs, ys, ws = data[:, np.lexsort(data[1::-1])]

    def smoothed(values: Array, width: float = _SPANS[1]) -> Array:
        return _running_line(xs, values, ws, width, periodic)[0]

    if share:
        result = smoothed(ys, share)
    else:
        curves, errors = zip(*(_running_line(xs, ys, ws, s, periodic) for s in _SPANS), strict=True)
        misfit = np.array([smoothed(error) for error in errors])
        best, least = np.take(_SPANS, misfit.argmin(axis=0)), misfit.min(axis=0)
        if 0 < bass <= 10:
            pull = np.maximum(1e-7, least / misfit[2]) ** (10 - bass)
            best += np.where((least > 0) & (least < misfit[2]), (_SPANS[2] - best) * pull, 0)
        shares = [np.interp(smoothed(best), _SPANS, unit) for unit in np.eye(3)]
        result = smoothed(np.multiply(shares, curves).sum(axis=0), _SPANS[0])
    places, firsts = np.unique(xs, return_index=True)
    return {"x": places, "y": result[firsts]}


@builtin("isoreg", first="y")
def isoreg(ctx: Context, x: Value, y: Value = None) -> Value:
    """The closest sequence that never falls, by pooling neighbours."""
    xs, ys, *_ = coordinates(x, y)
    if np.isnan(xs + ys).any():
        raise RError("missing values not allowed")
    is_ordered = not (np.diff(xs) < 0).any() and len(np.unique(xs)) == len(xs)
    order = np.lexsort((-ys, xs))
    totals, knots = [0.0, *ys[order].cumsum().tolist()], [0]

    def slope(start: int, stop: int) -> float:
        return (totals[stop] - totals[start]) / (stop - start)

    for stop in range(1, len(totals)):
        while len(knots) > 1 and slope(knots[-2], stop) < slope(knots[-2], knots[-1]):
            knots.pop()
        knots.append(stop)
    parts = {
        "x": xs,
        "y": ys,
        "yf": np.repeat(list(map(slope, knots, knots[1:])), np.diff(knots)),
        "yc": Double(totals),
        "iKnots": np.array(knots[1:]),
        "isOrd": is_ordered,
        "ord": None if is_ordered else order + 1,
    }
    return make_list(parts | {"call": ctx.match_call()}, "isoreg")


@builtin("fitted.isoreg")
def fitted_isoreg(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The monotone fit, in the order of the observations."""
    fitted, order = as_doubles(field(object, "yf")), field(object, "ord")
    return fitted if order is None else fitted[as_integers(order).argsort()]


@builtin("residuals.isoreg")
def residuals_isoreg(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The observations less the monotone fit."""
    return as_doubles(field(object, "y")) - fitted_isoreg(object)


@builtin("print.isoreg", visible=False)
def print_isoreg(x: Value, digits: int | None = None, dots: Dots = NO_DOTS) -> Value:
    """Print where a monotone fit steps up."""
    knots, digits = as_strings(field(x, "iKnots")), 3 + max(0, shown_digits(digits, 0) - 7)
    write(f"Isotonic regression from {call_text(field(x, 'call'))},\n")
    write(f"  with {len(knots)} knots / breaks at obs.nr. {' '.join(knots)} ;\n")
    if field(x, "ord") is None:
        write("  initially ordered 'x'\n")
    else:
        write("  (x,y) ordering:")
        call("str", field(x, "ord"))
    write("  and further components ")
    call("str", call("[", call("unclass", x), Character(["x", "y", "yf", "yc"])), digits_d=digits)
    return x


def _steps(fit: Value) -> tuple[Array, Array]:
    """The right end and the height of each step."""
    knots = as_integers(field(fit, "iKnots")) - 1
    return np.sort(as_doubles(field(fit, "x")))[knots], as_doubles(field(fit, "yf"))[knots]


@builtin("as.stepfun.isoreg")
def isoreg_stepfun(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A monotone fit as a step function."""
    ends, heights = _steps(x)
    steps = call("stepfun", ends, np.append(heights, heights[-1]), right=True)
    return set_attr(steps, "call", field(x, "call"))


@builtin("lines.isoreg", visible=False)
def lines_isoreg(x: Value, dots: Dots = NO_DOTS) -> None:
    """Add the steps of a monotone fit to a plot."""
    style = with_defaults(dots, col="red", lwd=1.5)
    forward("lines", np.sort(as_doubles(field(x, "x"))), field(x, "yf"), style, type="S")


@builtin("plot.isoreg", visible=False)
def plot_isoreg(
    x: Value, plot_type: Literal["single", "row.wise", "col.wise"] = "single", dots: Dots = NO_DOTS
) -> None:
    """Plot the observations with the steps of their monotone fit."""
    if plot_type != "single":
        with parameters(mfrow=(2, 1) if plot_type == "row.wise" else (1, 2)):
            plot_isoreg(x, "single", dots)
            places = np.sort(as_doubles(field(x, "x")))
            titles = {"main": "Cumulative Data and Convex Minorant", "ylab": "cumsum(x$y)"}
            forward("plot", places, as_doubles(field(x, "yc"))[1:], xlab="x0", **titles)
            forward("lines", places, as_doubles(field(x, "yf")).cumsum(), col="red", lwd=1.5)
        return
    title = f"Isotonic regression {call_text(field(x, 'call'))}"
    forward(
        "plot", field(x, "x"), field(x, "y"), with_defaults(dots, main=title, xlab="x0", ylab="x$y")
    )
    lines_isoreg(x)
    forward("points", *_steps(x), col="red", cex=1.5, pch=13, lwd=1.5)
