"""Plots whose symbols carry more variables: circles and the like, sunflowers and stars."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, Promise, builtin, call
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
    default,
    given_or,
    is_data_frame,
    is_matrix,
    make_frame,
    recycle,
)

from ..base.shapes import frame_as_numbers
from ..grDevices.coordinates import coordinates
from .annotation import unless_na
from .areas import nth
from .canvas import canvas, current_plot
from .forwarding import formula_frame, forward, limits_or
from .parameters import read_parameter

_LENGTH_COLUMNS = {"circles": 1, "squares": 1, "rectangles": 2, "thermometers": 2, "boxplots": 4}


@builtin("symbols", visible=False)
def symbols(
    ctx: Context,
    x: Value,
    y: Value = None,
    circles: Value = None,
    squares: Value = None,
    rectangles: Value = None,
    stars: Value = None,
    thermometers: Value = None,
    boxplots: Value = None,
    inches: float = 1.0,
    add: bool = False,
    fg: Value = None,
    bg: Value = NA,
    xlab: Value = None,
    ylab: Value = None,
    main: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw circles, squares, rectangles, stars, thermometers or boxes of given sizes."""
    kinds = {"circles": circles, "squares": squares, "rectangles": rectangles, "stars": stars}
    kinds |= {"thermometers": thermometers, "boxplots": boxplots}
    given = [(kind, value) for kind, value in kinds.items() if value is not None]
    if len(given) != 1:
        raise RError("exactly one symbol type must be specified")
    (kind, value), places = (
        given[0],
        coordinates(x, y, ctx.label("x"), None if y is None else ctx.label("y")),
    )
    sizes = as_array(value) if is_matrix(value) else as_doubles(value)[:, None]
    if len(sizes) != len(places.x):
        raise RError("x/y/parameter length mismatch")
    lengths = sizes[:, : _LENGTH_COLUMNS.get(kind)]
    if (lengths < 0).any():
        raise RError("invalid symbol parameter")
    if not add:
        reach = np.nanmax(lengths, axis=1) * (1 if kind in ("circles", "stars") else 0.5)
        limits = [
            limits_or(None, at - reach, at + reach)
            if not inches
            else call("extendrange", at, f=0.1)
            for at in places[:2]
        ]
        titles = {
            "xlab": default(xlab, places.xlab),
            "ylab": default(ylab, places.ylab),
            "main": main,
        }
        forward(
            "plot",
            NA,
            NA,
            dots,
            type="n",
            xlim=default(xlim, limits[0]),
            ylim=default(ylim, limits[1]),
            **titles,
        )
    state = current_plot()
    style, xs, ys = state.style(dots, col=fg), state.x(places.x), state.y(places.y)
    across, up = (
        72 * lengths * (inches / np.nanmax(lengths) if inches else abs(1 / state.per_inch(axis)))
        for axis in "xy"
    )
    if kind == "circles":
        state.circles(xs, ys, across[:, 0], style, bg)
        return
    if kind == "stars":
        rays = np.nan_to_num(across) * np.exp(
            1j * math.tau * np.arange(across.shape[1]) / across.shape[1]
        )
        state.shapes(xs[:, None] + rays.real, ys[:, None] + rays.imag, style, bg, True)
        return
    half, height = across[:, 0] / 2, across[:, 0] if kind == "squares" else up[:, 1]
    bottom = ys - height / 2
    state.rects(xs - half, bottom, xs + half, bottom + height, style, bg)
    if kind == "thermometers":
        base = sizes[:, 3] if sizes.shape[1] > 3 else 0
        state.rects(
            xs - half,
            bottom + sizes[:, 2] * height,
            xs + half,
            bottom + base * height,
            style,
            style["col"],
        )
        for side in (-half, half):
            state.segments(xs + side, ys, xs + 1.5 * side, ys, style)
    elif kind == "boxplots":
        state.segments(
            xs - half,
            bottom + sizes[:, 4] * height,
            xs + half,
            bottom + sizes[:, 4] * height,
            style,
        )
        state.segments(xs, bottom, xs, bottom - up[:, 2], style)
        state.segments(xs, bottom + height, xs, bottom + height + up[:, 3], style)


@builtin("xyTable")
def xy_table(x: Value, y: Value = None, digits: int = 6) -> dict[str, Array]:
    """The distinct points, and how often each occurs."""
    xs, ys = (as_doubles(call("signif", at, digits)) for at in coordinates(x, y)[:2])
    x_ranks, y_ranks = (np.unique(at, return_inverse=True)[1] for at in (xs, ys))
    _, first, counts = np.unique(x_ranks * len(xs) + y_ranks, return_index=True, return_counts=True)
    return {"x": xs[first], "y": ys[first], "number": counts}


@builtin("sunflowerplot", dispatch="generic", visible=False)
def sunflowerplot(
    ctx: Context,
    x: Value,
    y: Value = None,
    number: Double | None = None,
    log: str = "",
    digits: int = 6,
    xlab: Value = None,
    ylab: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    add: bool = False,
    rotate: bool = False,
    pch: Value = 16.0,
    cex: float = 0.8,
    cex_fact: float = 1.5,
    col: Value = None,
    bg: Value = NA,
    size: float = 1 / 8,
    seg_col: Value = 2.0,
    seg_lwd: Value = 1.5,
    dots: Dots = NO_DOTS,
) -> Value:
    """A scatter plot in which repeated points get one petal each."""
    places = coordinates(x, y, ctx.label("x"), None if y is None else ctx.label("y"), log)
    xs, ys, counts = (
        xy_table(Double(places.x), Double(places.y), digits).values()
        if number is None
        else (*places[:2], number.data.astype(int))
    )
    if len(counts) != len(xs):
        raise RError("'number' must have same length as 'x' and 'y'")
    if not add:
        titles = {"xlab": default(xlab, places.xlab), "ylab": default(ylab, places.ylab)}
        forward("plot", xs, ys, dots, type="n", log=log, xlim=xlim, ylim=ylim, **titles)
    sizes = np.where(counts > 1, cex / cex_fact, cex * counts)
    forward("points", xs, ys, pch=pch, col=col, bg=bg, cex=sizes)
    state = current_plot()
    style = state.style(col=seg_col, lwd=seg_lwd)
    for at in np.flatnonzero((counts > 1) & np.isfinite(xs + ys)):
        angles = math.tau * np.arange(1, counts[at] + 1) / counts[at] + (
            call("runif", 1) if rotate else 0
        )
        left, up = state.x(xs[at]), state.y(ys[at])
        state.segments(
            left, up, left + 72 * size * np.sin(angles), up + 72 * size * np.cos(angles), style
        )
    return {"x": xs, "y": ys, "number": counts}


@builtin("sunflowerplot.formula", visible=False)
def sunflowerplot_formula(
    formula: Value, data: Value = None, dots: Dots = NO_DOTS, subset: Promise | Missing = MISSING
) -> Value:
    """A sunflower plot of one variable against another."""
    frame = formula_frame(formula, data, subset)
    if len(frame) != 2:
        raise RError("'formula' should specify exactly two variables")
    return forward("sunflowerplot", call("rev", frame), dots)


@builtin("stars", visible=False)
def stars(
    x: Value,
    full: bool = True,
    scale: bool = True,
    radius: bool = True,
    labels: Value | Missing = MISSING,
    locations: Value = None,
    nrow: int | None = None,
    ncol: int | None = None,
    len: float = 1.0,
    key_loc: Double | None = None,
    key_labels: Value | Missing = MISSING,
    key_xpd: Value = True,
    xlim: Value = None,
    ylim: Value = None,
    flip_labels: bool | None = None,
    draw_segments: bool = False,
    col_segments: Value = None,
    col_stars: Value = NA,
    col_lines: Value = NA,
    axes: bool = False,
    frame_plot: bool | Missing = MISSING,
    main: Value = None,
    sub: Value = None,
    xlab: Value = "",
    ylab: Value = "",
    cex: float = 0.8,
    lwd: Value = 0.25,
    lty: Value = None,
    xpd: Value = False,
    mar: Double | None = None,
    add: bool = False,
    plot: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw each row as a star, with one ray a column."""
    if not is_data_frame(x) and not is_matrix(x):
        raise RError("'x' must be a matrix or a data frame")
    labels, key_labels = (
        given_or(labels, call("rownames", call("as.matrix", x))),
        given_or(key_labels, call("colnames", x)),
    )
    sizes = as_array(call("data.matrix", x))
    count, rays = sizes.shape
    if locations is None:
        nrow = nrow or math.ceil(count / ncol if ncol else math.sqrt(count))
        columns, spacing = ncol or math.ceil(count / nrow), 2.1 if labels is None else 2.3
        row, column = np.divmod(np.arange(count), columns)
        centres = spacing * (column + 1 + 1j * (nrow - row))
        flip_labels = default(
            flip_labels,
            labels is not None
            and columns * as_doubles(call("mean", call("nchar", labels)))[0] > 30,
        )
    else:
        centres = recycle(
            as_array(frame_as_numbers(locations)).reshape(-1, 2) @ [1, 1j],
            count,
        )
    result = make_frame({"Var1": np.real(centres), "Var2": np.imag(centres)})
    if not plot:
        return result
    if scale:
        sizes = (sizes - np.nanmin(sizes, axis=0)) / (
            np.nanmax(sizes, axis=0) - np.nanmin(sizes, axis=0)
        )
    sizes = np.nan_to_num(sizes) * len
    angles = np.linspace(0, math.tau if full else math.pi, rays + (full or draw_segments))
    state, reach = canvas(), sizes.max()

    def star(centre: complex, lengths: Array, at: int) -> None:
        tips = centre + lengths * np.exp(1j * angles[:rays])
        for ray in range(rays if draw_segments else 0):
            arc = centre + lengths[ray] * np.exp(1j * np.linspace(angles[ray], angles[ray + 1], 20))
            forward(
                "polygon",
                np.append(arc, centre),
                col=default(nth(col_segments, ray), ray + 1),
                lwd=lwd,
                lty=lty,
            )
        if not draw_segments:
            forward(
                "polygon",
                tips,
                col=nth(col_stars, at),
                border=unless_na(nth(col_lines, at)),
                lwd=lwd,
                lty=lty,
            )
            if radius:
                forward(
                    "segments", centre.real, centre.imag, tips.real, tips.imag, lwd=lwd, lty=lty
                )

    margins = np.minimum(
        state.get("mar"), 1.1 + np.array([2 * axes + (xlab != ""), 2 * axes + (ylab != ""), 1, 0])
    )
    with state.temporarily(
        mar=tuple(margins if mar is None else mar.data), xpd=read_parameter("xpd", xpd)
    ):
        if not add:
            xlim, ylim = (
                limits_or(given, at - reach, at + reach)
                for given, at in ((xlim, np.real(centres)), (ylim, np.imag(centres)))
            )
            forward(
                "plot",
                0,
                dots,
                type="n",
                xlim=xlim,
                ylim=ylim,
                main=main,
                sub=sub,
                xlab=xlab,
                ylab=ylab,
                asp=1,
                axes=axes,
                frame_plot=frame_plot,
            )
        for at in range(count):
            star(centres[at], sizes[at], at)
        if labels is not None:
            drop = reach * (1 if full else 0.1)
            if flip_labels:
                drop = drop + cex * state.get("cxy")[1] * (np.arange(1, count + 1) % 2 - 0.4 * full)
            forward(
                "text",
                np.real(centres),
                np.imag(centres) - drop,
                labels,
                cex=cex,
                adj=(0.5, 1),
            )
        if key_loc is not None:
            state.set("xpd", read_parameter("xpd", key_xpd))
            centre = complex(*key_loc.data[:2])
            star(centre, np.full(rays, len), count)
            ways = np.exp(1j * (angles[:rays] + draw_segments * angles[1] / 2))
            for at, way in enumerate(ways if key_labels is not None else ()):
                adj = (0.5 - np.sign(round(way.real, 6)) / 2, 0.5 - way.imag / 2)
                forward(
                    "text", centre + 1.1 * len * way, labels=nth(key_labels, at), cex=cex, adj=adj
                )
    return result
