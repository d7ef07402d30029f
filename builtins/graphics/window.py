"""Setting up a plot: parameters, layouts, coordinates, and measuring in them."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.graphics import Clip
from minir.runtime import Context, builtin, call, invisible
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    is_atomic,
    is_character,
    is_matrix,
    make_list,
    names_of,
    unsupported,
    warn,
)

from ..grDevices.coordinates import numbers_of
from ..grDevices.scales import axis_range
from ..grDevices.styles import labels_of
from .canvas import Canvas, canvas, current_plot
from .forwarding import forward
from .parameters import NAMES, READ_ONLY, read_parameter, shown_parameter
from .regions import Layout

Units = Literal["user", "inches", "device", "ndc", "nic", "nfc", "npc", "lines", "chars"]


@builtin("par", visible=None)
def par(dots: Dots = NO_DOTS, no_readonly: bool = False) -> Value:
    """Show or set graphical parameters. Setting returns the old values, to restore later.

    ...: names to show, `name = value` pairs, or a list of them.
    no.readonly: whether to list only those that can be set.

    Example:
        old <- par(mfrow = c(1, 2))
        hist(cars$speed)
        hist(cars$dist)
        par(old)
    """
    state = canvas()
    pairs = [pair for pair in dots.items() if pair[1] is not MISSING]
    alone = len(pairs) == 1 and not pairs[0][0]
    if not pairs:
        pairs = [("", name) for name in NAMES if not (no_readonly and name in READ_ONLY)]
    elif alone and (isinstance(listed := pairs[0][1], List) or listed is None):
        values = [] if listed is None else listed.data
        pairs, alone = list(zip(names_of(listed) or [""] * len(values), values, strict=True)), False
    elif all(not name and is_character(value) for name, value in pairs):
        pairs = [("", name) for _, value in pairs for name in as_strings(value)]
        alone = len(pairs) == 1
    old: list[tuple[str, Value]] = []
    for at, (name, value) in enumerate(pairs, 1):
        if not name and not is_character(value):
            warn(f"argument {at} does not name a graphical parameter")
            old.append(("", None))
            continue
        key = name or as_strings(value)[0]
        old.append((key, shown_parameter(key, state.get(key)) if key in NAMES else None))
    for name, value in pairs:
        if not name and is_character(value) and (asked := as_strings(value)[0]) not in NAMES:
            warn(f'"{asked}" is not a graphical parameter')
        elif name in READ_ONLY:
            warn(f'graphical parameter "{name}" cannot be set')
        elif name in NAMES:
            state.set(name, read_parameter(name, value))
        elif name:
            warn(f'"{name}" is not a graphical parameter')
    if any(name for name, _ in pairs):
        return invisible(make_list(old))
    return old[0][1] if alone else make_list(old)


@builtin("plot.new", "frame", visible=False)
def plot_new() -> None:
    """Move on to an empty plot."""
    canvas().next_figure()


@builtin("plot.window", visible=False)
def plot_window(
    xlim: Value, ylim: Value, log: Value = "", asp: Value = NA_REAL, dots: Dots = NO_DOTS
) -> None:
    """Set the coordinates of the plot."""
    state = canvas()
    style = state.style(dots)
    if not is_character(log):
        raise RError('"log=" specification must be character')
    log = as_strings(log)[0]
    if set(log) - {"x", "y"}:
        raise RError(f'invalid "log={log}" specification')
    limits = {}
    for axis, given in (("x", xlim), ("y", ylim)):
        if not is_atomic(given) or is_character(given) or len(numbers_of(given)) != 2:
            raise RError(f"invalid '{axis}lim' value")
        limits[axis] = numbers_of(given)
    for axis, ends in limits.items():
        if not np.isfinite(ends).all():
            raise RError(f"need finite '{axis}lim' values")
        state.par[axis + "log"] |= axis in log
        if state.par[axis + "log"] and ends.min() < 0:
            raise RError("Logarithmic axis must have positive limits")
    ratio = as_doubles(asp)[0] if asp is not None else NA_REAL
    if 0 < ratio < math.inf and not log:
        _equalise(state, limits, ratio)
    for axis, ends in limits.items():
        ends = state.logged(axis, ends)
        if not np.isfinite(ends).all():
            warn(
                f"nonfinite axis={1 + (axis == 'y')} limits "
                f"[GScale({ends[0]:g},{ends[1]:g},..); log=TRUE] -- corrected now"
            )
            ends = ends.clip(-320, 308)
        start, end = axis_range(float(ends[0]), float(ends[1]), style[axis + "axs"])
        start, end = (
            max(side, -307.6483) if state.par[axis + "log"] else side for side in (start, end)
        )
        state.set_range(axis, start, end, style["lab"][axis == "y"])


def _equalise(state: Canvas, limits: dict[str, np.ndarray], ratio: float) -> None:
    """Widen one axis, so that a unit of y is `ratio` times as long as a unit of x."""
    inches = np.array(state.regions.sizes["pin"])
    spans = np.array([np.ptp(limits["x"]) / ratio, np.ptp(limits["y"])])
    extra = (inches / (inches / spans).min() - spans) / 2 * (ratio, 1)
    if not spans.any():
        extra = np.array([ratio, 1]) * (abs(limits["x"][0]) or 1) * 0.4
    for (axis, ends), more in zip(limits.items(), extra, strict=True):
        limits[axis] = ends + np.array([-more, more]) * (-1 if ends[0] > ends[1] else 1)


def _layout_sizes(sizes: Value, count: int) -> np.ndarray:
    numbers = (
        as_doubles(sizes)
        if not is_character(sizes)
        else [
            -float(text[:-2]) / 2.54 if text.endswith("cm") else float(text)
            for text in as_strings(sizes)
        ]
    )
    return np.concatenate((numbers, np.ones(count)))[:count]


@builtin("layout", visible=False)
def layout(mat: Value, widths: Value = 1.0, heights: Value = 1.0, respect: Value = False) -> int:
    """Divide the page into figures of any sizes.

    mat: a matrix that says which figure fills each cell; 0 leaves a cell empty.
    widths: the columns' relative widths.
    heights: the rows' relative heights.

    Example:
        layout(matrix(1:2, 1), widths = c(2, 1))
        plot(cars)
        boxplot(cars$dist)
    """
    cells = as_array(mat, Integer) if is_matrix(mat) else as_array(mat, Integer).reshape(-1, 1)
    count = int(cells.max(initial=0))
    if not count or not np.isin(np.arange(1, count + 1), cells).all():
        raise RError(
            "layout matrix must contain at least one reference\n"
            f"to each of the values {{1 ... {count}}}"
        )
    if is_matrix(respect):
        raise unsupported("a matrix for 'respect'")
    sizes = _layout_sizes(widths, cells.shape[1]), _layout_sizes(heights, cells.shape[0])
    canvas().arrange(Layout(cells, *sizes, bool(as_doubles(respect)[0])))
    return count


@builtin("lcm")
def lcm(x: Value) -> Value:
    """Sizes in centimetres, for `layout`."""
    return call("paste", x, "cm")


@builtin("layout.show", visible=False)
def layout_show(n: int = 1) -> None:
    """Outline and number the next figures."""
    with canvas().temporarily(oma=(2.1,) * 4, mar=(0.0,) * 4):
        for number in range(1, n + 1):
            plot_new()
            forward("box")
            forward("text", 0.5, 0.5, number)


@builtin("clip", visible=False)
def clip(x1: float, x2: float, y1: float, y2: float) -> None:
    """Confine drawing to a rectangle, until the next plot."""
    state = current_plot()
    (left, right), (bottom, top) = sorted(state.x([x1, x2])), sorted(state.y([y1, y2]))
    state.user_clip = Clip(left, bottom, right, top)


@builtin("strwidth", "strheight")
def text_size(
    ctx: Context,
    s: Value,
    units: Literal["user", "figure", "inches"] = "user",
    cex: Value = None,
    font: Value = None,
    vfont: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """How wide, or how tall, text would be."""
    if vfont is not None:
        raise unsupported("measuring text in a 'vfont'")
    state, tall = current_plot() if units == "user" else canvas(), ctx.generic == "strheight"
    cex = None if cex is None else as_doubles(cex)[:1]
    inches = state.sizes(labels_of(s), state.style(dots, cex=cex, font=font))[tall] / 72
    if units == "figure":
        return inches / state.regions.sizes["fin"][tall]
    return inches * state.per_inch("xy"[tall]) if units == "user" else inches


def _inches(axis: str, size: Value, warn_log: bool) -> Value:
    """Inches in the units of the x, or y, axis."""
    if warn_log and canvas().par[axis + "log"]:
        warn(f"{axis} log scale:  {axis}inch() is nonsense")
    return call("*", size, canvas().per_inch(axis))


@builtin("xinch")
def xinch(x: Value = 1.0, warn_log: bool = True) -> Value:
    """Inches in the units of the x axis."""
    return _inches("x", x, warn_log)


@builtin("yinch")
def yinch(y: Value = 1.0, warn_log: bool = True) -> Value:
    """Inches in the units of the y axis."""
    return _inches("y", y, warn_log)


@builtin("xyinch")
def xyinch(xy: Value = 1.0, warn_log: bool = True) -> Value:
    """Inches in the units of both axes."""
    return call("*", xy, Double([canvas().per_inch(axis) for axis in "xy"]))


def _unit(state: Canvas, axis: str, units: str) -> tuple[float, float]:
    """Where 0 is in some units, and how far away 1 is, in points."""
    regions, device, up = state.regions, state.device, axis == "y"
    if units == "device":
        pixel = 72 / device.dpi
        downward = up and device.name in ("png", "jpeg", "bmp", "tiff", "svg")
        return (regions.page.top, -pixel) if downward else (0, pixel)
    lengths = {"inches": 72, "lines": regions.line, "chars": state.get("csi") * 72}
    if units in lengths:
        return 0, lengths[units]
    area = {"ndc": regions.page, "nic": regions.inner, "nfc": regions.figure, "npc": regions.plot}[
        units
    ]
    return area[up], area[up + 2] - area[up]


def _converted(axis: str, places: Double, source: str, target: str) -> Value:
    state = canvas()
    if source == "user":
        points = state.to_points(axis, places.data)
    else:
        origin, size = _unit(state, axis, source)
        points = origin + places.data * size
    if target == "user":
        return state.to_user(axis, points)
    origin, size = _unit(state, axis, target)
    return (points - origin) / size


@builtin("grconvertX")
def grconvert_x(x: Double, from_: Units = "user", to: Units = "user") -> Value:
    """Horizontal positions in other units."""
    return _converted("x", x, from_, to)


@builtin("grconvertY")
def grconvert_y(y: Double, from_: Units = "user", to: Units = "user") -> Value:
    """Vertical positions in other units."""
    return _converted("y", y, from_, to)


@builtin("locator", visible=False)
def locator(n: int = 512, type: str = "n", dots: Dots = NO_DOTS) -> None:
    """Where the mouse is clicked. No device of minir's takes clicks, so it gives NULL."""
    current_plot()


@builtin("identify", dispatch="generic")
def identify(x: Value, dots: Dots = NO_DOTS, pos: bool = False) -> Value:
    """Which points are clicked. No device of minir's takes clicks, so it gives none."""
    canvas()
    return {"ind": Integer([]), "pos": Integer([])} if pos else Integer([])
