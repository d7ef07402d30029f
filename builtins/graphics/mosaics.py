"""Plots of contingency tables, in which areas show counts."""

from __future__ import annotations

from itertools import pairwise
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_strings,
    box,
    default,
    dim_of,
    dimnames_of,
    field,
    get_attr,
    given_or,
    inherits,
    is_data_frame,
    is_factor,
    is_matrix,
    length_of,
    names_of,
    recycle,
    unsupported,
)

from .areas import nth
from .canvas import canvas
from .forwarding import formula_frame, forward, with_defaults


def _expected(counts: Array, margins: list[list[int]]) -> Array:
    """The fit of a log-linear model with these margins, by iterative proportional scaling."""
    fitted = np.ones_like(counts)
    for _ in range(20):
        for margin in margins:
            others = tuple(at for at in range(counts.ndim) if at not in margin)
            fitted *= np.nan_to_num(
                counts.sum(others, keepdims=True) / fitted.sum(others, keepdims=True)
            )
    return fitted


def _residuals(counts: Array, margin: Value, kind: str) -> Array:
    margins = (
        [[at] for at in range(counts.ndim)]
        if margin is None
        else [[int(at) - 1 for at in as_doubles(one)] for one in box(margin).items()]
    )
    fitted = _expected(counts, margins)
    if kind == "FT":
        return np.sqrt(counts) + np.sqrt(counts + 1) - np.sqrt(4 * fitted + 1)
    if kind == "deviance":
        share = 2 * (np.nan_to_num(counts * np.log(counts / fitted)) - (counts - fitted))
        return np.sign(counts - fitted) * np.sqrt(share.clip(0))
    return np.nan_to_num((counts - fitted) / np.sqrt(fitted))


def _shading_key(cuts: Array, colors: Character, types: Array, cex: float) -> None:
    bounds = [f"{cut:g}" for cut in cuts]
    labels = [f"<{bounds[0]}", *(f"{a}:{b}" for a, b in pairwise(bounds)), f">{bounds[-1]}"]
    step = 855 / (len(labels) + 1.5)
    bottoms = 5 + 945 - step * np.arange(len(labels), 0, -1)
    forward("rect", 930, bottoms, 955, bottoms + 0.9 * step, col=colors, lty=types)
    forward("text", 975, bottoms + 0.45 * step, Character(labels), srt=90, cex=cex)
    forward("text", 955, 5, "Standardized\nResiduals:", srt=90, adj=0, cex=cex)


@builtin("mosaicplot", dispatch="generic", visible=False)
def mosaicplot(
    ctx: Context,
    x: Value,
    main: Value | Missing = MISSING,
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    sort: Value = None,
    off: Value = None,
    dir: Value = None,
    color: Value = None,
    shade: Value = False,
    margin: Value = None,
    cex_axis: float = 0.66,
    las: int | Missing = MISSING,
    border: Value = None,
    type: Literal["pearson", "deviance", "FT"] = "pearson",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a table as tiles, whose areas are the counts."""
    x = call("data.matrix", x) if is_data_frame(x) else x if dim_of(x) else call("as.array", x)
    if not length_of(x):
        raise RError("'x' must not have 0 dimensionality")
    x = x if sort is None else call("aperm", x, sort)
    counts, state = as_array(x), canvas()
    labels = [
        names or [str(at + 1) for at in range(size)]
        for names, size in zip(dimnames_of(x), counts.shape, strict=True)
    ]
    titles = names_of(get_attr(x, "dimnames")) or [""] * counts.ndim
    upright = [nth(default(dir, Character(["v", "h"])), at) == "v" for at in range(counts.ndim)]
    gaps = (
        (2 * (np.array(counts.shape) - 1.0) if counts.ndim == 2 else np.full(counts.ndim, 10.0))
        if off is None
        else recycle(as_doubles(off), counts.ndim)
    )
    gaps, turning = gaps.clip(max=50) / 100, default(las, state.par["las"])
    if isinstance(box(color), Logical):
        color = call("gray.colors", counts.shape[-1]) if as_bool(color) else None
    classes, dashes = (
        np.broadcast_to(np.arange(counts.shape[-1]), counts.shape),
        np.ones(counts.shape[-1]),
    )
    forward("plot.new")
    with state.temporarily(usr=(1.0, 1000.0, 1.0, 1000.0), mgp=(1.0, 1.0, 0.0), xpd=True):
        area = [50.0, 950.0, 5.0, 950.0]
        if shade is not False:
            cuts = np.array([2.0, 4.0]) if shade is True else np.sort(as_doubles(shade))
            strengths = np.arange(len(cuts) + 1) / len(cuts)
            color = call("c", call("hsv", 0.0, strengths[::-1]), call("hsv", 4 / 6, strengths))
            cuts, dashes = (
                np.concatenate((-cuts[::-1], [0], cuts)),
                np.repeat([2, 1], len(strengths)),
            )
            classes, area[1] = np.searchsorted(cuts, _residuals(counts, margin, type)), 890
            _shading_key(cuts, color, dashes, cex_axis)
        tiles = []

        def divide(cell: tuple[int, ...], area: list[float]) -> None:
            depth = len(cell)
            if depth == counts.ndim:
                tiles.append((*area, classes[cell], counts[cell] == 0))
                return
            sums = counts[cell].reshape(counts.shape[depth], -1).sum(axis=1)
            start, end = area[:2] if upright[depth] else area[:1:-1]
            gap = gaps[depth] * (len(sums) > 1)
            sizes = (
                (sums / sums.sum() if sums.any() else np.full(len(sums), 1 / len(sums)))
                * (1 - gap)
                * (end - start)
            )
            nears = (
                start
                + sizes.cumsum()
                - sizes
                + np.arange(len(sums)) * gap * (end - start) / max(len(sums) - 1, 1)
            )
            # A variable is labelled once, along the top or the left edge.
            if not any(at for at, way in zip(cell, upright, strict=False) if way != upright[depth]):
                out, total = upright[:depth].count(upright[depth]), upright.count(upright[depth])
                names, middles = Character(labels[depth]), nears + sizes / 2
                if upright[depth]:
                    turned = turning > 1
                    forward(
                        "text",
                        middles,
                        965 + 22 * (total - 1 - out),
                        names,
                        srt=90 * turned,
                        adj=(0.5 - 0.5 * turned, 0.5),
                        cex=cex_axis,
                    )
                else:
                    turned = turning in (1, 2)
                    forward(
                        "text",
                        35 - 20 * (total - 1 - out),
                        middles,
                        names,
                        srt=90 * (not turned),
                        adj=(0.5 + 0.5 * turned, 0.5),
                        cex=cex_axis,
                    )
            for at, (near, size) in enumerate(zip(nears, sizes, strict=True)):
                divide(
                    (*cell, at),
                    [near, near + size, *area[2:]]
                    if upright[depth]
                    else [*area[:2], near + size, near],
                )

        divide((), area)
        left, right, bottom, top, kinds, empty = np.transpose(tiles)
        kinds = kinds.astype(int)
        fills = call("[", call("rep_len", default(color, "grey"), len(dashes)), kinds + 1)
        forward(
            "rect",
            left,
            bottom,
            right,
            top,
            col=fills,
            border=border,
            lty=np.where(empty, 2, dashes[kinds]),
        )
        xlab, ylab = (
            default(given, titles[upright.index(way)] if way in upright else None)
            for given, way in ((xlab, True), (ylab, False))
        )
        forward("title", given_or(main, ctx.label("x")), sub=sub, xlab=xlab, ylab=ylab)


@builtin("mosaicplot.formula", visible=False)
def mosaicplot_formula(
    ctx: Context,
    formula: Value,
    data: Value = None,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = "na.omit",
) -> None:
    """A mosaic of the variables of a formula, from a table or a data frame."""
    if inherits(data, "table", "ftable") or len(dim_of(data) or ()) > 2:
        table, names = call("as.table", data), call("all.vars", formula)
        table = table if "." in as_strings(names) else call("marginSums", table, names)
    else:
        table = call("table", formula_frame(formula, data, subset, na_action))
    forward(
        "mosaicplot",
        table,
        with_defaults(dots, main=ctx.label("data") if ctx.supplied("data") else None),
    )


@builtin("spineplot", dispatch="generic", visible=False)
def spineplot(
    ctx: Context,
    x: Value,
    y: Value = None,
    breaks: Value = None,
    tol_ylab: float = 0.05,
    off: float | None = None,
    ylevels: Value = None,
    col: Value = None,
    main: Value = "",
    xlab: Value = None,
    ylab: Value = None,
    xaxlabels: Value = None,
    yaxlabels: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    axes: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Stacked bars of the shares of a factor, as wide as each group is large."""
    if dots.get("weights") is not None:
        raise unsupported("'weights' in spineplot()")
    edges = None
    if y is None:
        if not is_matrix(x):
            raise RError("a 2-way table has to be specified")
        table, titles = x, names_of(get_attr(x, "dimnames")) or ["", ""]
    else:
        if not is_factor(y):
            raise RError("dependent variable should be a factor")
        titles = [ctx.label("x"), ctx.label("y")]
        if not is_factor(x):
            edges = field(
                call("hist", as_doubles(x), breaks=default(breaks, "Sturges"), plot=False), "breaks"
            )
            x = call("cut", as_doubles(x), edges, include_lowest=True)
        table = call(
            "table",
            x,
            y,
            dnn=Character([str(default(xlab, titles[0])), str(default(ylab, titles[1]))]),
        )
    stacked = call(
        "[",
        table,
        MISSING,
        default(ylevels, np.arange(as_array(table).shape[1], 0, -1)),
        drop=False,
    )
    counts, gap = as_array(stacked), 0 if edges is not None else default(off, 2) / 100
    widths, kinds = counts.sum(axis=1) / counts.sum(), counts.shape[1]
    lefts = (widths + gap).cumsum() - widths - gap
    levels = np.column_stack(
        (np.zeros(len(counts)), (counts / counts.sum(axis=1, keepdims=True)).cumsum(axis=1))
    )
    limits = {"xlim": default(xlim, (0, lefts[-1] + widths[-1])), "ylim": default(ylim, (0, 1))}
    forward(
        "plot",
        0,
        0,
        type="n",
        axes=False,
        xaxs="i",
        yaxs="i",
        main=main,
        xlab=default(xlab, titles[0]),
        ylab=default(ylab, titles[1]),
        **limits,
    )
    fills = call("rep_len", default(col, call("gray.colors", kinds)), kinds)
    forward(
        "rect",
        lefts.repeat(kinds),
        levels[:, :-1].ravel(),
        (lefts + widths).repeat(kinds),
        levels[:, 1:].ravel(),
        dots,
        col=fills,
    )
    if axes:
        if edges is None:
            forward(
                "axis",
                1,
                at=lefts + widths / 2,
                labels=default(xaxlabels, call("rownames", table)),
                tick=False,
            )
        else:
            forward("axis", 1, at=np.append(lefts, 1), labels=default(xaxlabels, edges))
        first = levels[np.flatnonzero(widths)[0]]
        crowded = (np.diff(middles := (first[1:] + first[:-1]) / 2) < tol_ylab).any()
        at = (np.arange(kinds) + 0.5) / kinds if crowded else middles
        forward("axis", 2, at=at, labels=default(yaxlabels, call("colnames", stacked)), tick=False)
        forward("axis", 4)
    if edges is not None:
        forward("box")
    return table


@builtin("spineplot.formula", visible=False)
def spineplot_formula(
    formula: Value, data: Value = None, dots: Dots = NO_DOTS, subset: Promise | Missing = MISSING
) -> Value:
    """A spine plot of a factor against one variable."""
    frame = formula_frame(formula, data, subset, "na.omit")
    if len(frame) != 2:
        raise RError("'formula' should specify exactly two variables")
    (y, x), (ylab, xlab) = frame.data, names_of(frame) or []
    return forward("spineplot", x, y, with_defaults(dots, xlab=xlab, ylab=ylab))


@builtin("assocplot", visible=False)
def assocplot(
    x: Value,
    col: Value = None,
    space: float = 0.3,
    main: Value = None,
    xlab: Value = None,
    ylab: Value = None,
) -> None:
    """Draw how far each cell of a two-way table is from independence."""
    if not is_matrix(x):
        raise RError("'x' must be a 2-d contingency table")
    counts = as_array(x)[:, ::-1]
    widths = np.sqrt(_expected(counts, [[0], [1]]))
    heights = (counts - widths**2) / widths
    spans, reaches = widths.max(axis=1), np.ptp(heights, axis=0)
    x_gap, y_gap = spans.mean() * space, reaches.mean() * space
    middles = (spans + x_gap).cumsum() - (spans + x_gap) / 2
    bases = (reaches + y_gap).cumsum() - y_gap / 2 - heights.max(axis=0)
    forward("plot.new")
    forward("plot.window", (0, (spans + x_gap).sum()), (0, (reaches + y_gap).sum()))
    fills = call("[", default(col, Character(["black", "red"])), 1 + (heights < 0).ravel())
    corners = np.broadcast_arrays(
        middles[:, None] - widths / 2, bases, middles[:, None] + widths / 2, bases + heights
    )
    forward("rect", *(corner.ravel() for corner in corners), col=fills)
    forward("axis", 1, at=middles, labels=call("rownames", x), tick=False)
    forward("axis", 2, at=bases, labels=call("rev", call("colnames", x)), tick=False)
    forward("abline", h=bases, lty=2)
    titles = names_of(get_attr(x, "dimnames")) or [None, None]
    forward("title", main=main, xlab=default(xlab, titles[0]), ylab=default(ylab, titles[1]))
