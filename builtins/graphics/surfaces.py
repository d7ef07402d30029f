"""Surfaces seen from above: coloured cells, contour lines and bands."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Literal

import numpy as np

from minir.graphics import Raster
from minir.graphics.display import TRANSPARENT
from minir.runtime import Context, Promise, builtin, call, force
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
    as_bool,
    as_doubles,
    as_strings,
    default,
    is_atomic,
    length_of,
    warn,
)

from ..grDevices.contours import contour_paths, surface, tracer
from ..grDevices.styles import Style
from .areas import nth
from .canvas import Canvas, canvas, current_plot
from .forwarding import forward, limits_or, only, with_defaults
from .regions import Layout


def _cell_edges(places: Array, count: int) -> Array:
    if len(places) == count + 1:
        return places
    if len(places) != count:
        raise RError("dimensions of z are not length(x)(-1) times length(y)(-1)")
    if count == 1:
        return places + np.array([-1, 1]) * (0.4 * abs(places[0]) or 1)
    halves = np.diff(places) / 2
    return np.concatenate(
        ([places[0] - halves[0]], places[:-1] + halves, [places[-1] + halves[-1]])
    )


@builtin("image", dispatch="generic", visible=False)
def image(
    ctx: Context,
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    z: Value | Missing = MISSING,
    zlim: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    col: Value = None,
    add: bool = False,
    xaxs: Value = "i",
    yaxs: Value = "i",
    xlab: Value = None,
    ylab: Value = None,
    breaks: Double | None = None,
    oldstyle: bool = False,
    useRaster: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a matrix as a grid of coloured cells; its rows run along the x axis.

    x: the places of the rows, or the matrix alone.
    y: the places of the columns.
    z: the matrix.
    col: the colours, from low to high.

    Example:
        image(volcano, col = terrain.colors(20))
    """
    xs, ys, heights = surface(x, y, z)
    xs, ys = _cell_edges(xs, heights.shape[0]), _cell_edges(ys, heights.shape[1])
    col = default(col, call("hcl.colors", 12, "YlOrRd", rev=True))
    count = length_of(col)
    if breaks is None:
        low, high = limits_or(zlim, heights)
        if zlim is not None and not -np.inf < low <= high < np.inf:
            raise RError("invalid z limits")
        if low == high:
            low, high = low - (0.4 * abs(low) or 1), high + (0.4 * abs(low) or 1)
        shares = (heights - low) / (high - low)
        bins = np.floor((count - 1) * shares + 0.5 if oldstyle else (count - 1e-5) * shares + 1e-7)
    else:
        if len(breaks) != count + 1:
            raise RError("must have one more break than colour")
        if (np.diff(breaks.data) < 0).any():
            warn("unsorted 'breaks' will be sorted before use")
        bins = np.searchsorted(np.sort(breaks.data), heights) - 1 + (heights == breaks.data.min())
    if not add:
        named = z is not MISSING and is_atomic(x)
        titles = {
            "xlab": default(xlab, ctx.label("x") if named else ""),
            "ylab": default(ylab, ctx.label("y") if named and y is not MISSING else ""),
        }
        forward(
            "plot",
            NA,
            NA,
            dots,
            type="n",
            xlim=limits_or(xlim, xs),
            ylim=limits_or(ylim, ys),
            xaxs=xaxs,
            yaxs=yaxs,
            **titles,
        )
    state, shown = current_plot(), (bins >= 0) & (bins < count)
    style, xs, ys = state.style(col=NA), state.x(xs), state.y(ys)
    even = all(np.allclose(np.diff(edges), edges[1] - edges[0]) for edges in (xs, ys))
    # Some PDF viewers blur a small image, so there the cells are drawn one by one.
    if even and (useRaster or state.device.name != "pdf" or bins.size > 20_000):
        pixels = np.append(state.colors(col, count), np.uint32(TRANSPARENT))[
            np.where(shown, bins, count).astype(int)
        ]
        state.add(Raster(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0], pixels.T[::-1]))
    else:
        i, j = np.nonzero(shown)
        state.rects(xs[i], ys[j], xs[i + 1], ys[j + 1], style, call("[", col, bins[shown] + 1))
    if not add and as_bool(dots.get("frame.plot", dots.get("axes", True))):
        forward("box", only(dots, "bty", "fg"))


def _label_line(
    state: Canvas, points: Array, label: str, style: Style, taken: list[complex]
) -> Array:
    """Write a label on a line's straightest free stretch, and return the line with a gap there."""
    width = state.sizes([f" {label} "], style)[0][0]
    along = np.append(0, np.abs(np.diff(points)).cumsum())
    if along[-1] < 1.5 * width:
        return points
    starts = np.linspace(0, along[-1] - width, 60)[1:-1]
    first, last = np.interp(starts, along, points), np.interp(starts + width, along, points)
    middles, area = (first + last) / 2, state.regions.plot
    free = np.abs(middles[:, None] - np.array(taken)).min(axis=1, initial=np.inf) > 0.8 * width
    free &= (
        np.abs(middles.real - (area.left + area.right) / 2) < (area.right - area.left - width) / 2
    )
    free &= (
        np.abs(middles.imag - (area.bottom + area.top) / 2) < (area.top - area.bottom - width) / 2
    )
    if not free.any():
        return points
    best = np.argmax(np.abs(last - first) * free)
    taken.append(middles[best])
    angle = (math.degrees(np.angle(last[best] - first[best])) + 90) % 180 - 90
    state.texts(middles[best].real, middles[best].imag, [label], style, angle=angle)
    gap = [first[best], np.nan, last[best]]
    return np.concatenate((points[along < starts[best]], gap, points[along > starts[best] + width]))


@builtin("contour", dispatch="generic", visible=False)
def contour(
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    z: Value | Missing = MISSING,
    nlevels: int = 10,
    levels: Value = None,
    labels: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    zlim: Value = None,
    labcex: float = 0.6,
    drawlabels: bool = True,
    method: Literal["flattest", "simple", "edge"] = "flattest",
    vfont: Value = None,
    axes: bool = True,
    frame_plot: bool | Missing = MISSING,
    col: Value = None,
    lty: Value = None,
    lwd: Value = None,
    add: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the contour lines of a surface."""
    xs, ys, heights = surface(x, y, z)
    cuts = as_doubles(call("pretty", default(zlim, heights), nlevels) if levels is None else levels)
    paths = contour_paths(xs, ys, heights, cuts)
    if not add:
        limits = {"xlim": limits_or(xlim, xs), "ylim": limits_or(ylim, ys)}
        forward(
            "plot",
            NA,
            NA,
            with_defaults(dots, xlab="", ylab=""),
            type="n",
            axes=axes,
            frame_plot=frame_plot,
            **limits,
        )
    state, taken = current_plot(), []
    texts = [f"{cut:.7g}" for cut in cuts] if labels is None else as_strings(labels)
    for at, lines in enumerate(paths):
        style = state.style(
            col=default(nth(col, at), state.par["fg"]),
            lty=nth(lty, at),
            lwd=nth(lwd, at),
            cex=labcex,
        )
        for line in lines:
            points = state.x(line[:, 0]) + 1j * state.y(line[:, 1])
            if drawlabels:
                points = _label_line(state, points, texts[at % len(texts)], style, taken)
            state.polyline(np.real(points), np.imag(points), style)


@builtin(".filled.contour", visible=False)
def contour_bands(x: Double, y: Double, z: Value, levels: Double, col: Value) -> None:
    """Add the coloured bands between contour levels."""
    state, bands = current_plot(), tracer(*surface(x, y, z))
    for at, (low, high) in enumerate(pairwise(levels.data.tolist())):
        # An outline of the same colour closes the hairline gaps between bands.
        style = state.style(col=nth(col, at), lwd=0.3, lty=1)
        for points, offsets in zip(*bands.filled(np.nextafter(low, -np.inf), high), strict=True):
            counts = np.diff(offsets).astype(int)
            state.compound(
                state.x(points[:, 0]), state.y(points[:, 1]), counts, style, nth(col, at), "nonzero"
            )


@builtin("filled.contour", visible=False)
def filled_contour(
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    z: Value | Missing = MISSING,
    xlim: Value = None,
    ylim: Value = None,
    zlim: Value = None,
    levels: Value = None,
    nlevels: int = 20,
    color_palette: Value = None,
    col: Value = None,
    plot_title: Promise | None = None,
    plot_axes: Promise | None = None,
    key_title: Promise | None = None,
    key_axes: Promise | None = None,
    key_border: Value = None,
    asp: Value = NA,
    xaxs: Value = "i",
    yaxs: Value = "i",
    las: int = 1,
    axes: bool = True,
    frame_plot: bool | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a surface as coloured bands, with a key."""
    xs, ys, heights = surface(x, y, z)
    cuts = as_doubles(call("pretty", default(zlim, heights), nlevels) if levels is None else levels)
    if col is None:
        col = (
            call("hcl.colors", len(cuts) - 1, "YlOrRd", rev=True)
            if color_palette is None
            else call(color_palette, len(cuts) - 1)
        )
    state = canvas()
    bottom, left, top, right = state.get("mar")
    with state.temporarily(mfrow=(1, 1), las=las, mar=(bottom, 1, top, left)):
        state.arrange(
            Layout(np.array([[2, 1]]), np.array([1, -(3 + left) * state.get("csi")]), np.ones(1))
        )
        forward("plot.new")
        forward("plot.window", (0, 1), (cuts.min(), cuts.max()), xaxs="i", yaxs="i")
        forward("rect", 0, cuts[:-1], 1, cuts[1:], col=col, border=key_border)
        if key_axes is None and axes:
            forward("axis", 4)
        force(key_axes)
        forward("box")
        force(key_title)
        state.set("mar", (bottom, left, top, 1))
        forward("plot.new")
        forward(
            "plot.window", limits_or(xlim, xs), limits_or(ylim, ys), xaxs=xaxs, yaxs=yaxs, asp=asp
        )
        forward(".filled.contour", xs, ys, heights, cuts, col)
        for side in (1, 2) if plot_axes is None and axes else ():
            forward("axis", side)
        force(plot_axes)
        if default(frame_plot, axes):
            forward("box")
        if plot_title is None:
            forward("title", dots)
        force(plot_title)
