"""Several series or panels at once: `matplot` and `pairs`."""

from __future__ import annotations

from itertools import product

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    dimnames_of,
    given_or,
    inherits,
    is_character,
    is_matrix,
    unsupported,
    wrap,
)

from ..base.shapes import frame_as_numbers
from ..grDevices.coordinates import coordinates, numbers_of
from .areas import nth
from .canvas import canvas
from .forwarding import POINT_STYLE, formula_frame, forward, limits_or, only

_SERIES_SYMBOLS = "1234567890abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def _columns(x: Value) -> Array:
    x = frame_as_numbers(x)
    return as_array(x) if is_matrix(x) else numbers_of(x)[:, None]


def _letters(value: Value) -> Value:
    """One string of several letters as one letter a series."""
    return (
        Character(list(as_strings(value)[0]))
        if is_character(value) and len(as_strings(value)[0] or "") > 1
        else value
    )


@builtin("matplot", "matpoints", "matlines", visible=False)
def matplot(
    ctx: Context,
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    type: Value | Missing = MISSING,
    lty: Value | Missing = MISSING,
    lwd: Value = 1.0,
    lend: Value = None,
    pch: Value = None,
    col: Value | Missing = MISSING,
    cex: Value = None,
    bg: Value = NA,
    xlab: Value = None,
    ylab: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    log: str = "",
    dots: Dots = NO_DOTS,
    add: bool = False,
    verbose: bool = False,
) -> None:
    """Plot the columns of one matrix against those of another."""
    if x is MISSING and y is MISSING:
        raise RError("must specify at least one of 'x' and 'y'")
    if verbose:
        raise unsupported("'verbose'")
    both = x is not MISSING and y is not MISSING
    ys = _columns(given_or(y, x))
    xs = _columns(x) if both else np.arange(1.0, len(ys) + 1)[:, None]
    if len(xs) != len(ys):
        raise RError("'x' and 'y' must have same number of rows")
    if xs.shape[1] != ys.shape[1] and min(xs.shape[1], ys.shape[1]) > 1:
        raise RError("'x' and 'y' must have only 1 or the same number of columns")
    xs, ys = np.broadcast_arrays(xs, ys)
    if not add and ctx.generic == "matplot":
        shown = coordinates(wrap(xs.ravel()), wrap(ys.ravel()), log=log)
        source = x if both and inherits(x, "Date", "POSIXt") else xs[:, 0]
        titles = {
            "xlab": default(xlab, ctx.label("x") if both else ""),
            "ylab": default(ylab, ctx.label("x" if y is MISSING else "y")),
        }
        limits = {"xlim": limits_or(xlim, shown.x), "ylim": limits_or(ylim, shown.y)}
        forward(
            "plot", source, np.full(len(ys), np.nan), dots, type="n", log=log, **titles, **limits
        )
        dots = only(dots, "xpd", "ljoin")
    looks = {
        "type": _letters(given_or(type, "l" if ctx.generic == "matlines" else "p")),
        "pch": _letters(default(pch, _SERIES_SYMBOLS)),
        "lty": given_or(lty, Double(range(1, 6))),
        "col": given_or(col, Double(range(1, 7))),
    } | {"lwd": lwd, "lend": lend, "cex": cex, "bg": bg}
    for at in range(xs.shape[1]):
        forward(
            "lines",
            xs[:, at],
            ys[:, at],
            dots,
            **{name: nth(value, at) for name, value in looks.items()},
        )


@builtin("pairs", dispatch="generic", visible=False)
def pairs(
    x: Value,
    labels: Value | Missing = MISSING,
    panel: Value = "points",
    dots: Dots = NO_DOTS,
    horInd: Double | None = None,
    verInd: Double | None = None,
    lower_panel: Value | Missing = MISSING,
    upper_panel: Value | Missing = MISSING,
    diag_panel: Value = None,
    text_panel: Value | Missing = MISSING,
    label_pos: float | Missing = MISSING,
    line_main: float = 3.0,
    cex_labels: Value = None,
    font_labels: Value = 1.0,
    row1attop: bool = True,
    gap: float = 1.0,
    log: Value = "",
    horOdd: bool | Missing = MISSING,
    verOdd: bool | Missing = MISSING,
) -> None:
    """Draw a scatter plot for each pair of columns.

    x: a data frame or matrix, or a formula such as `~ a + b + c`.
    panel: the function that draws each pair.

    Example:
        pairs(iris[1:4], col = iris$Species)
    """
    x = x if is_matrix(x) else call("as.data.frame", x)
    if any(map(is_character, [x] if is_matrix(x) else x.data)):
        raise RError("non-numeric argument to 'pairs'")
    x = call("data.matrix", x)
    table = as_array(x)
    count = table.shape[1]
    if count < 2:
        raise RError("only one column in the argument to 'pairs'")
    labels = given_or(
        labels, Character(dimnames_of(x)[1] or [f"var {at + 1}" for at in range(count)])
    )
    panels = [given_or(lower_panel, panel), diag_panel, given_or(upper_panel, panel)]
    lower, diagonal, upper = (None if one is None else call("match.fun", one) for one in panels)
    lower, upper = (lower, upper) if row1attop else (upper, lower)
    rows, columns = (
        range(count) if chosen is None else (chosen.data.astype(int) - 1).tolist()
        for chosen in (horInd, verInd)
    )
    rows, every_axis = rows if row1attop else rows[::-1], lower is None or upper is None
    logged = (
        {axis: range(count) if axis in as_strings(log)[0] else () for axis in "xy"}
        if is_character(log)
        else dict.fromkeys("xy", as_doubles(log) - 1)
    )
    main, state = dots.get("main"), canvas()
    oma = tuple(as_doubles(dots.get("oma", Double([4, 4, 4 if main is None else 6, 4]))))
    inner = dots.without("main", "oma")
    frame = inner.without(*POINT_STYLE, "xlim", "ylim")
    with state.temporarily(mfrow=(len(rows), len(columns)), mar=(gap / 2,) * 4, oma=oma):
        for i, j in product(rows, columns):
            scales = "x" * (j in logged["x"]) + "y" * (i in logged["y"])
            xs, ys = table[:, j], table[:, i]
            forward(
                "plot.default",
                xs,
                ys,
                inner.without(*POINT_STYLE),
                type="n",
                axes=False,
                ann=False,
                log=scales,
            )
            draw = diagonal if i == j else upper if i < j else lower
            if draw is None and i != j:
                state.par["new"] = False
                continue
            forward("box")
            odd_x, odd_y = (
                j % 2 == default(horOdd, not row1attop),
                i % 2 == default(verOdd, not row1attop),
            )
            edges = (
                i == rows[-1] and (odd_x or every_axis),
                j == columns[0] and (not odd_y or every_axis),
                i == rows[0] and (not odd_x or every_axis),
                j == columns[-1] and (odd_y or every_axis),
            )
            for side in np.flatnonzero(edges) + 1:
                forward("axis", side, frame)
            place = state.get("mfg")
            if draw is not None:
                forward(draw, *([xs] if i == j else [xs, ys]), inner)
            if state.get("mfg") != place:
                raise RError("the 'panel' function made a new plot")
            if i == j and labels is not None and text_panel is not None:
                state.par |= {"xlog": False, "ylog": False}
                state.set("usr", (0.0, 1.0, 0.0, 1.0))
                widest = as_doubles(call("strwidth", labels)).max(initial=0)
                size = default(cex_labels, max(0.8, min(2, 0.9 / widest)))
                height = default(label_pos, 0.5 + (diagonal is not None) / 3)
                forward(
                    given_or(text_panel, "text"),
                    0.5,
                    height,
                    nth(labels, i),
                    cex=size,
                    font=font_labels,
                )
        if main is not None:
            looks = {
                name: dots.get(f"{name}.main", state.par[f"{name}.main"])
                for name in ("cex", "font")
            }
            forward("mtext", main, 3, line_main, outer=True, at=0.5, **looks)


@builtin("pairs.formula", visible=False)
def pairs_formula(
    formula: Value,
    data: Value = None,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = None,
) -> None:
    """Draw a scatter plot for each pair of a formula's variables."""
    forward("pairs", formula_frame(formula, data, subset, na_action), dots)
