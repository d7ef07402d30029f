"""Plots of smoothed shares and densities, and of two-by-two tables."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.runtime.packages import find_builtin
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    dim_of,
    dimnames_of,
    field,
    get_attr,
    is_character,
    is_factor,
    levels_of,
    names_of,
    recycle,
)

from ..grDevices.coordinates import coordinates
from .areas import nth
from .canvas import canvas
from .forwarding import formula_frame, forward, with_defaults


@builtin("cdplot", dispatch="generic", visible=False)
def cdplot(
    ctx: Context,
    x: Value,
    y: Value,
    plot: bool = True,
    ylevels: Value = None,
    bw: Value = "nrd0",
    n: int = 512,
    col: Value = None,
    border: Value = 1.0,
    main: Value = "",
    xlab: Value = None,
    ylab: Value = None,
    yaxlabels: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw how the shares of a factor's levels change smoothly along x."""
    if not is_factor(y):
        raise RError("dependent variable should be a factor")
    order = call("rev", default(ylevels, np.arange(1, len(levels_of(y)) + 1)))
    y = call(
        "factor", y, levels=order if is_character(order) else call("[", call("levels", y), order)
    )
    xs, codes, names = as_doubles(x), as_doubles(y), levels_of(y)
    if len(xs) != len(codes):
        raise RError("'x' and 'y' lengths differ")
    whole = call("density", xs, dots, bw=bw, n=n)
    grid, shares = as_doubles(field(whole, "x")), []
    for level in range(1, len(names)):
        part = call(
            "density", xs[codes <= level], bw=field(whole, "bw"), n=n, from_=grid[0], to=grid[-1]
        )
        shares.append(
            as_doubles(field(part, "y")) / as_doubles(field(whole, "y")) * (codes <= level).mean()
        )
    if plot:
        inside = (grid >= xs.min()) & (grid <= xs.max())
        at, bands = grid[inside], np.array([np.zeros(n), *shares, np.ones(n)])[:, inside]
        titles = {
            "xlab": default(xlab, ctx.label("x")),
            "ylab": default(ylab, ctx.label("y")),
            "main": main,
        }
        forward(
            "plot",
            0,
            0,
            type="n",
            axes=False,
            xaxs="i",
            yaxs="i",
            xlim=default(xlim, at[[0, -1]]),
            ylim=default(ylim, (0, 1)),
            **titles,
        )
        for band, (low, high) in enumerate(pairwise(bands)):
            fill = nth(default(col, call("gray.colors", len(names))), band)
            forward(
                "polygon",
                np.append(at, at[::-1]),
                np.append(low, high[::-1]),
                col=fill,
                border=border,
            )
        middles = (bands[1:, 0] + bands[:-1, 0]) / 2
        middles = (
            (np.arange(len(names)) + 0.5) / len(names)
            if np.diff(bands[:, 0]).min() < 0.05
            else middles
        )
        forward("axis", 1)
        forward("axis", 2, at=middles, labels=default(yaxlabels, Character(names)), tick=False)
        forward("axis", 4)
        forward("box")
    return {
        name: call("approxfun", grid, share, rule=2)
        for name, share in zip(names[:-1], shares, strict=True)
    }


@builtin("cdplot.formula", visible=False)
def cdplot_formula(
    formula: Value, data: Value = None, dots: Dots = NO_DOTS, subset: Promise | Missing = MISSING
) -> Value:
    """Draw the smoothed shares of a factor against one variable."""
    frame = formula_frame(formula, data, subset, "na.omit")
    if len(frame) != 2:
        raise RError("'formula' should specify exactly two variables")
    (y, x), (ylab, xlab) = frame.data, names_of(frame) or []
    return forward("cdplot", x, y, with_defaults(dots, xlab=xlab, ylab=ylab))


def _smoothed(
    points: Array, nbin: int, bandwidth: Double | None
) -> tuple[Array, tuple[Array, ...], Array]:
    """The axes of a grid, each point's cell in it, and the density on it."""
    if not points.size:
        raise RError("no finite points to plot")
    widths = (
        np.ptp(np.quantile(points, [0.05, 0.95], axis=1), axis=0) / 25
        if bandwidth is None
        else recycle(bandwidth.data, 2)
    )
    widths = np.where(widths > 0, widths, 1)
    grids = np.linspace(
        points.min(axis=1) - 1.5 * widths, points.max(axis=1) + 1.5 * widths, nbin
    ).T
    cells = tuple(
        np.rint((at - grid[0]) / (grid[1] - grid[0])).astype(int)
        for at, grid in zip(points, grids, strict=True)
    )
    counts = np.zeros((nbin, nbin))
    np.add.at(counts, cells, 1)
    across, up = (
        np.exp(-0.5 * (np.subtract.outer(g, g) / w) ** 2) / w
        for g, w in zip(grids, widths, strict=True)
    )
    density = across @ counts @ up / (math.tau * counts.sum())
    return grids, cells, density


@builtin("densCols")
def density_colors(
    x: Value,
    y: Value = None,
    nbin: int = 128,
    bandwidth: Double | None = None,
    colramp: Value = None,
) -> Value:
    """A colour for each point, darker where the points lie thicker."""
    points = np.array(coordinates(x, y, None, None)[:2])
    finite = np.isfinite(points).all(axis=0)
    _, cells, density = _smoothed(points[:, finite], nbin, bandwidth)
    count, heights = int(finite.sum()), density[cells]
    blues = call("tail", find_builtin("blues9"), -3)
    colors = np.array(as_strings(call(default(colramp, call("colorRampPalette", blues)), count)))
    steps = (heights - heights.min()) / (np.ptp(heights) or 1) * count
    chosen = np.full(points.shape[1], None, object)
    chosen[finite] = colors[np.minimum(steps.astype(int), count - 1)].tolist()
    return Character(chosen)


@builtin("smoothScatter", visible=False)
def smooth_scatter(
    ctx: Context,
    x: Value,
    y: Value = None,
    nbin: int = 128,
    bandwidth: Double | None = None,
    colramp: Value = None,
    nrpoints: float = 100.0,
    pch: Value = ".",
    cex: Value = 1.0,
    col: Value = "black",
    transformation: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw many points as their smoothed density, with the loneliest on top."""
    places = coordinates(x, y, ctx.label("x"), None if y is None else ctx.label("y"))
    points = np.array(places[:2])[:, np.isfinite(places.x + places.y)]
    grids, cells, density = _smoothed(points, nbin, bandwidth)
    shown = density**0.25 if transformation is None else call(transformation, density)
    colramp = default(colramp, call("colorRampPalette", call("c", "white", find_builtin("blues9"))))
    titles = {"xlab": default(xlab, places.xlab), "ylab": default(ylab, places.ylab)}
    forward(
        "image",
        *grids,
        shown,
        with_defaults(dots, xaxs="r", yaxs="r"),
        col=call(colramp, 256),
        useRaster=True,
        **titles,
    )
    forward("box")
    lonely = np.argsort(density[cells], kind="stable")[: int(min(nrpoints, points.shape[1]))]
    forward("points", *points[:, lonely], pch=pch, cex=cex, col=col)


def _with_odds_ratio(table: Array, ratio: float) -> Array:
    """The table that has the same margins, and another odds ratio."""
    row, column, total = table[0].sum(), table[:, 0].sum(), table.sum()
    linear, constant = total + (ratio - 1) * (row + column), ratio * row * column
    first = 2 * constant / (linear + math.sqrt(linear**2 - 4 * (ratio - 1) * constant))
    return np.array([[first, row - first], [column - first, total - row - column + first]])


def _fourfold(
    counts: Array,
    titles: list[str],
    labels: list[Value],
    colors: Value,
    level: float,
    centre: complex,
    areas: Callable[[Array], Array],
) -> None:
    """One two-by-two table; `areas` gives its cells' shares of their quarters."""
    safe = counts + 0.5 * (counts == 0).any()
    log_odds = math.log(safe[0, 0] * safe[1, 1] / (safe[0, 1] * safe[1, 0]))
    margin = call("qnorm", (1 + level) / 2) * math.sqrt((1 / safe).sum())
    for shift in (0, -margin, margin) if level else (0,):
        shares = areas(_with_odds_ratio(safe, math.exp(log_odds + shift)))
        for (row, column), start in {(0, 0): 0.25, (1, 0): 0.5, (1, 1): 0.75, (0, 1): 0}.items():
            arc = math.sqrt(shares[row, column]) * np.exp(
                1j * math.tau * np.linspace(start, start + 0.25, 50)
            )
            fill = NA if shift else nth(colors, int((row == column) == (log_odds > 0)))
            forward("polygon", centre + np.append(arc, 0), col=fill)
            corner = complex(2 * column - 1, 1 - 2 * row)
            if not shift:
                forward(
                    "text",
                    centre + 0.9 * corner,
                    labels=f"{counts[row, column]:g}",
                    adj=(column, 1 - row),
                )
    forward("rect", centre.real - 1, centre.imag - 1, centre.real + 1, centre.imag + 1)
    forward("lines", centre + np.array([-1, 1, np.nan, -1j, 1j]))
    for axis, ways in enumerate(((1j, -1j), (-1, 1))):
        texts = Character([f"{titles[axis]}: {label}" for label in labels[axis]])
        forward("text", centre + 1.1 * np.array(ways, complex), labels=texts, srt=90 * axis)


@builtin("fourfoldplot", visible=False)
def fourfoldplot(
    x: Value,
    color: Value = None,
    conf_level: float = 0.95,
    std: Literal["margins", "ind.max", "all.max"] = "margins",
    margin: Integer | None = None,
    space: float = 0.2,
    main: Value = None,
    mfrow: Double | None = None,
) -> None:
    """Draw the odds ratio of each two-by-two table as quarter circles, with confidence rings."""
    shape = dim_of(x) or ()
    if shape[:2] != (2, 2) or len(shape) > 3:
        raise RError("table for each stratum must be 2 by 2")
    tables = as_array(x).reshape(2, 2, -1)
    count = tables.shape[2]

    def areas(table: Array) -> Array:
        if std != "margins":
            return table / (tables if std == "all.max" else table).max()
        if margin is not None and len(margin) == 1:
            return table / table.sum(axis=2 - margin.data.item(0), keepdims=True)
        share = 1 / (1 + math.sqrt(table[0, 1] * table[1, 0] / (table[0, 0] * table[1, 1])))
        return np.array([[share, 1 - share], [1 - share, share]])

    titles = [
        title or usual
        for title, usual in zip(
            names_of(get_attr(x, "dimnames")) or [""] * 3, ("Row", "Col", "Strata"), strict=False
        )
    ]
    labels = [
        names or list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:size])
        for names, size in zip(dimnames_of(x), shape, strict=True)
    ]
    rows = math.ceil(math.sqrt(count)) if mfrow is None else int(mfrow.data[0])
    columns, width = math.ceil(count / rows), 2 + 4 * space
    height = width + space * (count > 1)
    with canvas().temporarily(
        mar=(0, 0, 0 if main is None else 2.5, 0), cex=min(1, 2 / max(rows, columns))
    ):
        forward("plot.new")
        forward(
            "plot.window",
            (-width / 2, (columns - 0.5) * width),
            ((0.5 - rows) * height, height / 2),
            asp=1,
        )
        for at in range(count):
            centre = complex(at // rows * width, -(at % rows) * height)
            _fourfold(
                tables[:, :, at],
                titles,
                labels,
                default(color, Character(["#99CCFF", "#6699CC"])),
                conf_level,
                centre,
                areas,
            )
            if count > 1:
                forward(
                    "text",
                    centre + (1 + 1.7 * space) * 1j,
                    labels=f"{titles[2]}: {labels[2][at]}",
                    cex=1.25,
                )
        forward("title", main=main)
