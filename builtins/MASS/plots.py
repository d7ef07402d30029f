"""MASS's histograms, equal-scale plots and parallel coordinates."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    default,
    field,
    fields,
    is_character,
    wrap,
)

from ..graphics.forwarding import forward, limits_or, only, with_defaults
from .densities import width_sj


def _breaks(values: Array, nbins: Value, h: Value, x0: Value) -> Array:
    if not len(values):
        raise RError("'data' has no finite values")
    if h is MISSING:
        if is_character(nbins):
            nbins = call(
                "nclass.scott" if as_str(nbins).lower() == "scott" else "nclass.FD", values
            )
        h = float(np.diff(as_doubles(call("pretty", values, nbins)))[0])
    width = as_float(h)
    origin = as_float(default(x0, -width / 1000))
    return origin + width * np.arange(
        np.floor((values.min() - origin) / width), np.ceil((values.max() - origin) / width) + 1
    )


def _heights(values: Array, edges: Array, prob: bool = True) -> Array:
    if (np.diff(edges) <= 0).any():
        raise RError("'breaks' must be strictly increasing")
    if values.min() < edges[0] or values.max() > edges[-1]:
        raise RError("'breaks' do not cover the data")
    counts = np.bincount(
        np.maximum(np.searchsorted(edges, values), 1) - 1, minlength=len(edges) - 1
    )
    return counts / np.diff(edges) / len(values) if prob else counts * 1.0


def _frame(xlim: Any, top: float, dots: Dots, **named: Value) -> None:
    forward("plot", xlim, (0, top), with_defaults(dots, ylab="", bty="n"), type="n", **named)


@builtin("truehist", visible=False)
def truehist(
    ctx: Context,
    data: Double,
    nbins: Value = "Scott",
    h: Value = MISSING,
    x0: Value = MISSING,
    breaks: Value = MISSING,
    prob: bool = True,
    xlim: Value = MISSING,
    ymax: Value = MISSING,
    col: Value = "cyan",
    xlab: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """A histogram whose area is one."""
    values = data.data[np.isfinite(data.data)]
    edges = _breaks(values, nbins, h, x0) if breaks is MISSING else as_doubles(breaks)
    heights = _heights(values, edges, prob)
    _frame(
        limits_or(xlim, edges),
        default(ymax, heights.max()),
        dots.without("border"),
        xlab=default(xlab, ctx.label("data")),
    )
    forward("rect", edges[:-1], 0, edges[1:], heights, only(dots, "border", "lty", "lwd"), col=col)


@builtin("ldahist", visible=False)
def ldahist(
    ctx: Context,
    data: Double,
    g: Value,
    nbins: Value = 25,
    h: Value = MISSING,
    x0: Value = MISSING,
    breaks: Value = MISSING,
    xlim: Value = MISSING,
    ymax: float = 0.0,
    width: Value = MISSING,
    type: Literal["histogram", "density", "both"] = "histogram",
    sep: bool | Missing = MISSING,
    col: Value = 5,
    xlab: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """A histogram or density of each group, on the same axes."""
    known = ~data.missing()
    groups = {
        name: as_doubles(part)
        for name, part in fields(
            call("split", data.data[known], call("[", g, known), drop=True)
        ).items()
    }
    edges = _breaks(data.data[known], nbins, h, x0) if breaks is MISSING else as_doubles(breaks)
    bars = {name: _heights(values, edges) for name, values in groups.items() if type != "density"}
    curves = {
        name: call("density", values, bw=default(width, width_sj(wrap(values))) / 4)
        for name, values in groups.items()
        if type != "histogram"
    }
    top = max(
        ymax,
        *(heights.max() for heights in bars.values()),
        *(call("max", field(curve, "y")) for curve in curves.values()),
    )
    apart = default(sep, type != "density")
    old = forward("par", mfrow=(len(groups), 1)) if apart else None
    for at, name in enumerate(groups):
        if apart or not at:
            _frame(
                limits_or(xlim, edges),
                top,
                NO_DOTS,
                xlab=f"group {name}" if apart else default(xlab, ctx.label("data")),
            )
        if bars:
            forward("rect", edges[:-1], 0, edges[1:], bars[name], dots, col=col)
        if curves:
            call("lines", curves[name])
    if apart:
        call("par", old)


@builtin("eqscplot", visible=False)
def eqscplot(
    ctx: Context,
    x: Value,
    y: Value = None,
    ratio: float = 1.0,
    tol: float = 0.04,
    dots: Dots = NO_DOTS,
) -> None:
    """A scatter plot on which a unit is as long on both axes."""
    places = call("xy.coords", x, y)
    xs, ys, inches = (
        field(places, "x"),
        field(places, "y"),
        as_doubles(call("par", "pin")) / (1, ratio),
    )
    ends = np.array(
        [
            limits_or(dots.get(name), as_doubles(values))
            for name, values in (("xlim", xs), ("ylim", ys))
        ]
    )
    reach = inches * (np.ptp(ends, axis=1) * (1 + tol) / inches).max() / 2
    xlim, ylim = ends.mean(1)[:, None] + np.outer(reach, (-1, 1))
    labels = with_defaults(
        dots, xlab="" if y is None else ctx.label("x"), ylab="" if y is None else ctx.label("y")
    )
    forward("plot", xs, ys, labels, xlim=xlim, ylim=ylim, xaxs="i", yaxs="i")


@builtin("parcoord", visible=False)
def parcoord(
    x: Value, col: Value = 1, lty: Value = 1, var_label: bool = False, dots: Dots = NO_DOTS
) -> None:
    """Draw each row as a line across the rescaled columns."""
    x = call("as.matrix", x)
    values = as_array(x)
    low, high, places = np.nanmin(values, 0), np.nanmax(values, 0), np.arange(values.shape[1]) + 1
    forward(
        "matplot",
        places,
        ((values - low) / (high - low)).T,
        dots,
        type="l",
        col=col,
        lty=lty,
        xlab="",
        ylab="",
        axes=False,
    )
    forward("axis", 1, at=places, labels=default(call("colnames", x), True))
    forward("segments", places, 0, places, 1, col="grey70")
    if var_label:
        for place, ends in zip(places, zip(low, high, strict=True), strict=True):
            forward(
                "text",
                place,
                (0, 1),
                call("format", np.array(ends), digits=3),
                xpd=NA,
                offset=0.3,
                pos=(1, 3),
                cex=0.7,
            )
