"""lattice's scatter plots."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    LazyDots,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    fields,
    length_of,
    levels_of,
)

from ..graphics.areas import nth
from ..graphics.forwarding import only
from ..grDevices.coordinates import numbers_of
from .primitives import draw_series, look
from .settings import setting
from .trellis import Arguments, call_panel, make_trellis, read_formula


def series_key(options: Arguments) -> Arguments:
    """What an automatic key shows for a plot's `type`."""
    kinds = set(as_strings(options.get("type", "p")))
    return {
        "points": "p" in kinds,
        "lines": bool(kinds - {"p", "g"}),
        "type": "b" if kinds & {"b", "o"} else "l",
    }


@builtin("xyplot", dispatch="generic")
def xyplot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """A scatter plot, with a panel for each level of any conditioning variables.

    x: a formula such as `y ~ x | group`.
    data: the data frame that holds its variables.
    ...: `groups`, `type` (among "p", "l", "b", "r", "smooth", "a", "g"), `auto.key`, `layout`,
        `panel`, `scales`, titles and colours.

    Example:
        library(lattice)
        xyplot(mpg ~ wt | factor(cyl), mtcars, type = c("p", "r"))
    """
    variables = read_formula(ctx, x, data, dots)
    if variables.y is None:
        raise RError("the formula of xyplot() needs a variable on each side")
    key = series_key(variables.options)
    return make_trellis(
        ctx, variables, "panel.xyplot", lambda packet: (packet["x"], packet["y"]), key
    )


def _finite(x: Value, y: Value) -> tuple[Array, Array]:
    xs, ys = numbers_of(x), numbers_of(y)
    good = np.isfinite(xs + ys)
    return xs[good], ys[good]


@builtin("panel.xyplot", visible=False)
def panel_xyplot(
    x: Value,
    y: Value,
    type: Value = "p",
    groups: Value = None,
    col: Value = None,
    col_line: Value = None,
    col_symbol: Value = None,
    horizontal: bool = False,
    dots: Dots = NO_DOTS,
    grid: Value = False,
    abline: Value = None,
    jitter_x: bool = False,
    jitter_y: bool = False,
    factor: float = 0.5,
    amount: Value = None,
) -> None:
    """Draw a panel's points, lines, regression line or smooth."""
    kinds = as_strings(type)
    if grid is not False or "g" in kinds:
        call("lattice::panel.grid", h=-1 * (grid != "v"), v=-1 * (grid != "h"))
    if abline is not None:
        call_panel("panel.abline", fields(abline) or {"a": abline})
    inks = {"col_line": default(col_line, col), "col_symbol": default(col_symbol, col)}
    if groups is not None:
        kept = Character([kind for kind in kinds if kind != "g"])
        jitters = {"jitter_x": jitter_x, "jitter_y": jitter_y, "factor": factor, "amount": amount}
        call(
            "lattice::panel.superpose",
            x,
            y,
            dots,
            groups=groups,
            type=kept,
            horizontal=horizontal,
            **inks,
            **jitters,
        )
        return
    xs, ys = (
        as_doubles(call("jitter", numbers_of(v), factor=factor, amount=amount))
        if shaken and length_of(v)
        else numbers_of(v)
        for v, shaken in ((x, jitter_x), (y, jitter_y))
    )
    symbol, line = (
        look("plot.symbol", dots, col=inks["col_symbol"]),
        look("plot.line", dots, col=inks["col_line"]),
    )
    fits = {
        "r": "panel.lmline",
        "smooth": "panel.loess",
        "a": "panel.average",
        "spline": "panel.spline",
    }
    for kind in kinds:
        if kind in fits:
            pen = {name: line[name] for name in ("col", "lty", "lwd")}
            call_panel(
                fits[kind],
                dots.named() | pen | {"x": x, "y": y, "horizontal": horizontal, "alpha": 1.0},
            )
        else:
            draw_series(xs, ys, kind, symbol, line, horizontal)


@builtin("panel.superpose", visible=False)
def panel_superpose(
    x: Value,
    y: Value = None,
    subscripts: Value = None,
    groups: Value = None,
    panel_groups: Value = "panel.xyplot",
    dots: Dots = NO_DOTS,
    distribute_type: bool = False,
) -> None:
    """Draw each group of a panel in its own colour."""
    if subscripts is None:
        raise RError('argument "subscripts" is missing, with no default')
    factor, given = (
        call("as.factor", groups),
        {name: v for name, v in dots.named().items() if v is not None},
    )
    codes, symbol, line = (
        as_doubles(call("[", factor, subscripts)),
        setting("superpose.symbol"),
        setting("superpose.line"),
    )
    looks = {
        name: given.get(name, symbol.get(name, line.get(name)))
        for name in ("pch", "cex", "fill", "alpha", "lty", "lwd")
    }
    looks |= {
        f"col.{part}": given.get(f"col.{part}", given.get("col", theme["col"]))
        for part, theme in (("symbol", symbol), ("line", line))
    }
    looks |= {name: given[name] for name in ("col", *["type"] * distribute_type) if name in given}
    for at, level in enumerate(levels_of(factor)):
        if (member := codes == at + 1).any():
            data = {
                name: call("[", v, member)
                for name, v in (("x", x), ("y", y), ("subscripts", subscripts))
                if v is not None
            }
            own = {name: nth(value, at) for name, value in looks.items()}
            call_panel(
                panel_groups, data | given | own | {"group.number": at + 1, "group.value": level}
            )


@builtin("panel.lmline", visible=False)
def panel_lmline(x: Value, y: Value, dots: Dots = NO_DOTS) -> None:
    """Add the least-squares line to the panel."""
    xs, ys = _finite(x, y)
    if len(xs) > 1 and np.ptp(xs):
        slope = (xs - xs.mean()) @ ys / ((xs - xs.mean()) ** 2).sum()
        call(
            "lattice::panel.abline",
            ys.mean() - slope * xs.mean(),
            slope,
            dots.without("horizontal"),
        )


@builtin("panel.loess", visible=False)
def panel_loess(
    x: Value,
    y: Value,
    span: float = 2 / 3,
    degree: int = 1,
    family: str = "symmetric",
    evaluation: int = 50,
    dots: Dots = NO_DOTS,
) -> None:
    """Add a local regression curve to the panel."""
    xs, ys = _finite(x, y)
    if len(xs) > 1:
        curve = call(
            "loess.smooth", xs, ys, span=span, degree=degree, family=family, evaluation=evaluation
        )
        call(
            "lattice::panel.lines",
            curve,
            dots.without("type"),
            col=dots.get("col.line", dots.get("col")),
        )


@builtin("panel.spline", visible=False)
def panel_spline(x: Value, y: Value, npoints: int = 101, dots: Dots = NO_DOTS) -> None:
    """Add a smoothing spline to the panel."""
    xs, ys = _finite(x, y)
    fit = call("smooth.spline", xs, ys, only(dots, "df", "spar"))
    call(
        "lattice::panel.lines",
        call("predict", fit, np.linspace(xs.min(), xs.max(), npoints)),
        dots.without("type"),
    )


@builtin("panel.average", "panel.linejoin", visible=False)
def panel_average(
    x: Value, y: Value, fun: Value = "mean", horizontal: bool = True, dots: Dots = NO_DOTS
) -> None:
    """Join the average of y at each x; or, if horizontal, of x at each y."""
    order = -1 if horizontal else 1
    places, values = _finite(x, y)[::order]
    xs, ys = (np.unique(places), as_doubles(call("tapply", values, places, fun)))[::order]
    call("lattice::panel.lines", xs, ys, dots.without("type"))
