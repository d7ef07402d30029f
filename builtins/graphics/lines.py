"""Adding points and lines to a plot."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Dots,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_strings,
    default,
    field,
    inherits,
    is_character,
    is_factor,
    is_object,
    length_of,
    names_of,
    recycle_together,
    warn,
)

from ..grDevices.coordinates import coordinates, numbers_of
from ..grDevices.painter import together
from .canvas import Canvas, canvas, current_plot
from .forwarding import forward


def plot_type(given: Value) -> str:
    if given is None:
        return "p"
    if not is_character(given) or length_of(given) != 1 or not as_strings(given)[0]:
        raise RError("invalid plot type")
    text = as_strings(given)[0]
    if len(text) > 1:
        warn(f"plot type '{text}' will be truncated to first character")
    if text[0] not in "plbcohsSn":
        raise RError(f"invalid plot type '{text[0]}'")
    return text[0]


def staircase(x: Array, y: Array, across_first: bool) -> tuple[Array, Array]:
    x, y = x.repeat(2), y.repeat(2)
    return (x[1:], y[:-1]) if across_first else (x[:-1], y[1:])


@builtin("plot.xy", visible=False)
def plot_xy(
    xy: Value,
    type: Value,
    pch: Value = None,
    lty: Value = None,
    col: Value | Missing = MISSING,
    bg: Value = NA,
    cex: Value = 1.0,
    lwd: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the result of `xy.coords` as points, lines, steps or spikes."""
    state, kind = current_plot(), plot_type(type)
    pch, cex = (value if length_of(value) else None for value in (pch, cex))
    style = state.style(dots, pch=pch, lty=lty, col=col, bg=default(bg, NA), cex=cex, lwd=lwd)
    x, y = state.x(as_doubles(field(xy, "x"))), state.y(as_doubles(field(xy, "y")))
    first = style | {
        name: call("[", style[name], 1)
        for name in ("lty", "lwd", "col")
        if length_of(style[name]) > 1
    }
    if kind in "lo":
        state.polyline(x, y, first)
    elif kind in "sS":
        state.polyline(*staircase(x, y, kind == "s"), first)
    elif kind == "h":
        floor = state.span("y")[0] if state.par["ylog"] else state.y(0)
        state.segments(x, floor, x, y, first | {"col": style["col"]})
    elif kind in "bc":
        points = x + 1j * y
        steps, gap = np.diff(points), 36 * state.character[1] * state.par["cex"]
        cut = np.where(np.abs(steps) > 2 * gap, steps * gap / np.abs(steps), np.nan)
        start, end = points[:-1] + cut, points[1:] - cut
        state.segments(start.real, start.imag, end.real, end.imag, first)
    if kind in "pbo":
        state.points(x, y, style)


@builtin("points", dispatch="generic", visible=False)
def points(x: Value, y: Value = None, type: Value = "p", dots: Dots = NO_DOTS) -> None:
    """Add points to the plot.

    x: the x coordinates, or anything that `plot` takes as points.
    y: the y coordinates.
    ...: settings such as `pch`, `col` and `cex`.

    Example:
        plot(cars)
        points(mean(cars$speed), mean(cars$dist), pch = 19, col = "red")
    """
    forward("plot.xy", coordinates(x, y)._asdict(), dots, type=type)


@builtin("lines", dispatch="generic", visible=False)
def lines(x: Value, y: Value = None, type: Value = "l", dots: Dots = NO_DOTS) -> None:
    """Add a line through points to the plot.

    x: the x coordinates, or anything that `plot` takes as points.
    y: the y coordinates.
    ...: settings such as `col`, `lty` and `lwd`.

    Example:
        plot(cars)
        lines(lowess(cars), col = "blue")
    """
    points(x, y, type, dots)


def line_of_fit(fit: Value) -> Array:
    coefficients = call("coef", fit)
    numbers = as_doubles(coefficients)
    if len(numbers) > 2:
        warn(f"only using the first two of {len(numbers)} regression coefficients")
    if len(numbers) == 1:
        flat = names_of(coefficients) == ["(Intercept)"]
        return np.array([numbers[0], 0] if flat else [0, numbers[0]])
    return numbers[:2]


@builtin("abline", visible=False)
def abline(
    a: Value = None,
    b: Value = None,
    h: Value = None,
    v: Value = None,
    reg: Value = None,
    coef: Value = None,
    untf: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Add straight lines across the plot.

    a: the intercept, or a fitted model.
    b: the slope.
    h: the heights of horizontal lines.
    v: the places of vertical lines.

    Example:
        plot(dist ~ speed, cars)
        abline(lm(dist ~ speed, cars), col = "red")
        abline(h = mean(cars$dist), lty = 2)
    """
    if reg is not None and a is not None:
        warn("'a' is overridden by 'reg'")
    a = default(reg, a)
    if coef is not None:
        if a is not None or b is not None:
            warn("'a' and 'b' are overridden by 'coef'")
        a, b = coef, None
    elif isinstance(a, List) or is_object(a):
        a, b = call("c", line_of_fit(a)), None
        a = a if length_of(a) else None
    state = current_plot()
    style = state.style(dots)
    page, ends = state.clip or state.regions.page, []
    if a is not None:
        line = np.append(as_doubles(a)[: None if b is None else 1], as_doubles(b)[:1])
        if len(line) != 2:
            raise RError("invalid a=, b= specification")
        if not np.isfinite(line).all():
            raise RError("'a' and 'b' must be finite")
        if untf and (state.par["xlog"] or state.par["ylog"]):
            x = np.linspace(page.left, page.right, 101)
            state.polyline(x, state.y(line[0] + line[1] * state.to_user("x", x)), style)
        else:
            ends.append(_visible_part(line[0], line[1]))
    ends += [(page.left, y, page.right, y) for y in state.y(numbers_of(h))]
    ends += [(x, page.bottom, x, page.top) for x in state.x(numbers_of(v))]
    x0, y0, x1, y1 = np.reshape(ends, (-1, 4)).T
    state.segments(x0, y0, x1, y1, style)


def _visible_part(intercept: float, slope: float) -> tuple[float, ...]:
    state = canvas()
    area = state.clip or state.regions.page
    rise = slope * state.per_inch("x") / state.per_inch("y")
    left = state.span("x")[0]
    height = intercept + slope * state.ends("x")[0] - state.ends("y")[0]
    height = state.span("y")[0] + height * 72 / state.per_inch("y")
    x = np.array([area.left, area.right])
    if abs(rise) > 1:
        x = x.clip(*sorted(left + (np.array([area.bottom - 10, area.top + 10]) - height) / rise))
    y = height + rise * (x - left)
    return x[0], y[0], x[1], y[1]


def _ends(x0: Value, y0: Value, x1: Value, y1: Value) -> list[Array]:
    if x1 is MISSING and y1 is MISSING:
        raise RError("one of 'x1' and 'y1' must be given")
    state = current_plot()
    given = [x0, y0, x0 if x1 is MISSING else x1, y0 if y1 is MISSING else y1]
    for end, ordinal in zip(given, ("first", "second", "third", "fourth"), strict=True):
        if is_factor(end) or (isinstance(end, List) and not inherits(end, "POSIXlt")):
            raise RError(f"invalid {ordinal} argument")
    return placed(given, state)


def placed(given: list[Value], state: Canvas) -> list[Array]:
    """Two corners or ends, as x, y, x, y, in points and of one length."""
    for name, value in zip(("first", "second", "third", "fourth"), given, strict=True):
        if is_character(value):
            raise RError(f"invalid {name} argument")
    parts = [
        state.to_points(axis, numbers_of(value)) for axis, value in zip("xyxy", given, strict=True)
    ]
    if 0 < sum(not len(part) for part in parts) < 4:
        raise RError("cannot mix zero-length and non-zero-length coordinates")
    return together(*parts)


@builtin("segments", visible=False)
def segments(
    x0: Value,
    y0: Value,
    x1: Value | Missing = MISSING,
    y1: Value | Missing = MISSING,
    col: Value = None,
    lty: Value = None,
    lwd: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add lines from the points (x0, y0) to the points (x1, y1)."""
    x0, y0, x1, y1 = _ends(x0, y0, x1, y1)
    state = canvas()
    state.segments(
        x0, y0, x1, y1, state.style(dots, col=default(col, state.par["fg"]), lty=lty, lwd=lwd)
    )


@builtin("arrows", visible=False)
def arrows(
    x0: Value,
    y0: Value,
    x1: Value | Missing = MISSING,
    y1: Value | Missing = MISSING,
    length: float = 0.25,
    angle: float = 30.0,
    code: int = 2,
    col: Value = None,
    lty: Value = None,
    lwd: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add arrows from the points (x0, y0) to the points (x1, y1).

    length: of the head, in inches.
    angle: between the shaft and the head; 90 makes an error bar.
    code: 1 for a head at the start, 2 at the end, 3 at both.

    Example:
        plot(1:3, ylim = c(0, 4))
        arrows(1:3, 1:3 - 0.5, 1:3, 1:3 + 0.5, angle = 90, code = 3, length = 0.1)
    """
    x0, y0, x1, y1 = _ends(x0, y0, x1, y1)
    if not 0 <= length < math.inf:
        raise RError("invalid arrow head length")
    if not 0 <= code <= 3:
        raise RError("invalid arrow head specification")
    state = canvas()
    style = state.style(dots, col=default(col, state.par["fg"]), lty=lty, lwd=lwd)
    state.segments(x0, y0, x1, y1, style)
    if not length or not code:
        return
    start, end = x0 + 1j * y0, x1 + 1j * y1
    for at in np.flatnonzero(np.abs(end - start) < 0.072):
        warn("zero-length arrow is of indeterminate angle and so skipped")
        end[at] = np.nan
    for bit, tails, tips in ((1, end, start), (2, start, end)):
        if code & bit:
            state.arrow_heads(tails, tips, 72 * length, angle, style)


@builtin("grid", visible=False)
def grid(
    nx: Value = None,
    ny: Value | Missing = MISSING,
    col: Value = "lightgray",
    lty: Value = "dotted",
    lwd: Value = None,
    equilogs: bool = True,
) -> Value:
    """Add grid lines: at the ticks, or making `nx` by `ny` cells."""
    state, places = canvas(), {}
    for side, (axis, cells) in enumerate((("x", nx), ("y", nx if ny is MISSING else ny)), 1):
        if cells is None:
            ticks = state.par[axis + "axp"]
            by_powers = state.par[axis + "log"] and equilogs and ticks[2] > 0
            at = as_doubles(forward("axTicks", side, axp=(*ticks[:2], 1) if by_powers else ticks))
        elif 1 <= (count := as_float(cells, "n" + axis)) < np.inf:
            at = state.unlogged(axis, np.linspace(*state.ends(axis), int(count) + 1))[1:-1]
        else:
            at = None
        places["at" + axis] = at
    forward("abline", v=places["atx"], h=places["aty"], col=col, lty=lty, lwd=lwd)
    return places


@builtin("rug", visible=False)
def rug(
    x: Value,
    ticksize: float = 0.03,
    side: int = 1,
    lwd: Value = 0.5,
    col: Value = None,
    quiet: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Mark each value with a tick along one side of the plot."""
    at = numbers_of(x)
    at = at[np.isfinite(at)]
    low, high = sorted(canvas().limits("x" if side % 2 else "y"))
    if not quiet and ((at < low) | (at > high)).any():
        warn("some values will be clipped")
    return forward(
        "axis", side, dots, at=at, labels=False, lwd=0, lwd_ticks=lwd, col_ticks=col, tck=ticksize
    )


@builtin("panel.smooth", visible=False)
def panel_smooth(
    x: Value,
    y: Value,
    col: Value = None,
    bg: Value = NA,
    pch: Value = None,
    cex: Value = 1.0,
    col_smooth: Value = 2.0,
    span: float = 2 / 3,
    iter: int = 3,
    dots: Dots = NO_DOTS,
) -> None:
    """Add points and a smooth line through them."""
    forward("points", x, y, pch=pch, col=col, bg=bg, cex=cex)
    xs, ys = recycle_together(numbers_of(x), numbers_of(y))
    if (good := np.isfinite(xs) & np.isfinite(ys)).any():
        forward(
            "lines", call("lowess", xs[good], ys[good], f=span, iter=iter), dots, col=col_smooth
        )
