"""Axes: their line, ticks and labels."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import REQUIRED, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Logical,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    box,
    default,
    dim_of,
    is_numeric,
    keep_attrs,
    length_of,
    names_of,
)

from ..grDevices.coordinates import numbers_of
from ..grDevices.scales import tick_places
from ..grDevices.styles import Label, Style, labels_of
from .annotation import edge, is_parallel, margin_text, part_style, unless_na
from .canvas import Canvas, canvas, current_plot
from .forwarding import forward


def number_labels(numbers: Array) -> list[str]:
    return as_strings(call("format", numbers, digits=7, trim=True))


@builtin("axTicks")
def ax_ticks(
    side: int,
    axp: Double | None = None,
    usr: Double | None = None,
    log: bool | None = None,
    nintLog: float | None = None,
) -> Value:
    """Where the ticks of an axis are."""
    state, axis = canvas(), "x" if side % 2 else "y"
    if axp is not None and len(axp) != 3:
        raise RError("invalid 'axp'")
    ticks = state.par[axis + "axp"] if axp is None else tuple(axp.data.tolist())
    ends = state.ends(axis) if usr is None else tuple(usr.data.tolist())
    most = default(nintLog, state.par["lab"][axis == "y"])
    return tick_places(ticks, ends, default(log, state.par[axis + "log"]), most)


def _spaced_out(
    state: Canvas, side: int, at: Array, labels: list[Label], style: Style, gap: float
) -> list[int]:
    """Which labels fit, taken in order, without coming too near the one before."""
    parallel = is_parallel(side, style["las"])
    sizes = state.sizes([*labels, "m" if parallel else "M"], style)[not parallel].tolist()
    gap = sizes.pop() * (gap if math.isfinite(gap) else 1 if parallel else 0.25)
    kept, reached = [], -math.inf
    for item in np.argsort(at, kind="stable").tolist():
        if labels[item] is not None and (
            at[item] - sizes[item] / 2 - reached >= gap or not isinstance(labels[item], str)
        ):
            kept.append(item)
            reached = at[item] + sizes[item] / 2
    return kept


def _tick_length(state: Canvas, side: int, style: Style) -> float:
    """How far ticks reach into the plot, in points."""
    tck, inches = style["tck"], state.regions.sizes["pin"]
    if tck != tck:
        return style["tcl"] * state.regions.line
    return 72 * tck * (inches[side % 2] if abs(tck) > 0.5 else min(inches))


@builtin("axis", visible=False)
def axis(
    side: int,
    at: Value = None,
    labels: Value = True,
    tick: bool = True,
    line: float = NA_REAL,
    pos: Value = NA_REAL,
    outer: bool = False,
    font: Value = NA_REAL,
    lty: Value = "solid",
    lwd: Value = 1.0,
    lwd_ticks: Value | Missing = MISSING,
    col: Value = None,
    col_ticks: Value = None,
    hadj: float = NA_REAL,
    padj: Value = NA_REAL,
    gap_axis: float = NA_REAL,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add an axis to the plot.

    side: 1 below, 2 left, 3 above, 4 right.
    at: where the ticks go.
    labels: what to write at them, or FALSE for nothing.

    Example:
        plot(1:3, xaxt = "n")
        axis(1, at = 1:3, labels = c("low", "middle", "high"))
    """
    state = current_plot()
    if side not in (1, 2, 3, 4):
        raise RError(f"invalid axis number {side}")
    name = "x" if side % 2 else "y"
    style = state.style(dots, lty=lty)
    if "tcl" in dots.names and "tck" not in dots.names:
        style["tck"] = NA_REAL
    automatic = labels is None or (type(box(labels)) is Logical and length_of(labels) > 0)
    if at is None:
        if not automatic:
            raise RError("'labels' is supplied and not 'at'")
        ends, log, count = state.ends(name), state.par[name + "log"], style["lab"][name == "y"]
        places = tick_places(style[name + "axp"], ends, log, count)
    else:
        places = numbers_of(at)
    texts: list[Label] = [] if automatic else labels_of(labels)
    if not automatic and len(texts) != len(places):
        raise RError(f"'at' and 'labels' lengths differ, {len(places)} != {len(texts)}")
    result = Double(places[np.argsort(places)], keep_attrs(at))
    if len(places) and not np.isfinite(places).any():
        raise RError("no locations are finite")
    if style[name + "axt"] == "n" or not len(places):
        return result if len(places) else None
    finite = np.flatnonzero(np.isfinite(places))
    if automatic and labels is not None and as_doubles(labels)[0] == 1:
        texts = [*number_labels(places[finite])]
    else:
        texts = [texts[item] for item in finite] if texts else []
    points = state.to_points(name, places[finite])
    low, high = state.span(name)
    if outer:
        low, high = (edge(state, other, True) for other in ((2, 4) if side % 2 else (1, 3)))
    inside = np.flatnonzero((points >= low - 1e-6) & (points <= high + 1e-6))
    outward, unit = 1 if side > 2 else -1, state.regions.line
    across = numbers_of(default(pos, NA_REAL))[0]
    if math.isfinite(across):
        base = state.to_points("y" if side % 2 else "x", across)
        label_line = (base - edge(state, side, outer)) * outward / unit + style["mgp"][1]
    else:
        base = edge(state, side, outer) + outward * unit * (
            style["mgp"][2] if line != line else line
        )
        label_line = style["mgp"][1] + (0 if line != line else line)
    state.clip_to(None)
    if tick:
        ink = default(col, style["fg"])
        reach = base - outward * _tick_length(state, side, style)
        start, end = np.clip([np.nanmin(points), np.nanmax(points)], low, high)
        marks = points[inside]
        for (a0, b0, a1, b1), width, color in (
            ((start, base, end, base), lwd, ink),
            ((marks, base, marks, reach), default(lwd_ticks, lwd), default(col_ticks, ink)),
        ):
            if as_doubles(width)[0] > 0:
                ends = (a0, b0, a1, b1) if side % 2 else (b0, a0, b1, a1)
                state.segments(*ends, style | {"col": color, "lwd": as_doubles(width).item(0)})
    if texts:
        style = part_style(state, style, "axis")
        style["font"] = default(unless_na(font), style["font"])
        texts = [texts[item] for item in inside]
        kept = _spaced_out(state, side, points[inside], texts, style, gap_axis)
        shown = [texts[item] for item in kept]
        margin_text(
            state,
            shown,
            side,
            label_line,
            points[inside][kept],
            style,
            hadj,
            as_doubles(padj),
            outer,
        )
    return result


@builtin("Axis", dispatch="generic", visible=False)
def axis_for(
    x: Value = None,
    at: Value = None,
    dots: Dots = NO_DOTS,
    side: int = REQUIRED,
    labels: Value = None,
) -> Value:
    """Add an axis that suits the class of x."""
    return forward("axis", dots, side=side, at=at, labels=default(labels, True))


@builtin("Axis.table", visible=False)
def axis_for_table(
    x: Value, at: Value = None, dots: Dots = NO_DOTS, side: int = 1, labels: Value = None
) -> Value:
    """Add an axis for the counts of a table, or for its categories."""
    if len(dim_of(x) or ()) != 1 or side % 2 == 0:
        return forward("axis", dots, side=side, at=at, labels=default(labels, True))
    return forward("axis", dots, side=side, at=table_places(x), labels=call("names", x))


def table_places(table: Value) -> Array:
    """Where a one-way table's categories go: at their values, if they are all numbers."""
    values = call("type.convert", call("names", table), as_is=True) if names_of(table) else None
    return as_doubles(values) if is_numeric(values) else np.arange(1.0, length_of(table) + 1)
