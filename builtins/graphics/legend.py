"""Legends."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, choose, write
from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    Array,
    Character,
    Expression,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    given_or,
    is_atomic,
    is_character,
    length_of,
    recycle,
    warn,
)

from ..grDevices.coordinates import coordinates
from ..grDevices.styles import Label, labels_of, line_patterns, symbol_codes
from .areas import nth
from .canvas import current_plot
from .forwarding import forward
from .parameters import read_parameter

_PLACES = {
    "bottomright": (1, 0),
    "bottom": (0.5, 0),
    "bottomleft": (0, 0),
    "left": (0, 0.5),
    "topleft": (0, 1),
    "top": (0.5, 1),
    "topright": (1, 1),
    "right": (1, 0.5),
    "center": (0.5, 0.5),
}


def _traced(numbers: Array | float, separator: str = " ") -> str:
    return separator.join(f"{number:.4g}" for number in np.ravel(numbers))


def _chosen(value: Value, items: Array) -> Value:
    """The elements of a recycled argument for some of the entries."""
    return call("[", value, items % length_of(value) + 1) if length_of(value) > 1 else value


@builtin("legend", visible=False)
def legend(
    x: Value,
    y: Value = None,
    legend: Value | Missing = MISSING,
    fill: Value = None,
    col: Value = None,
    border: Value = "black",
    lty: Value = None,
    lwd: Value = None,
    pch: Value = None,
    angle: Value = 45.0,
    density: Value = None,
    bty: str = "o",
    bg: Value | Missing = MISSING,
    box_lwd: Value = None,
    box_lty: Value = None,
    box_col: Value = None,
    pt_bg: Value = NA,
    cex: Value = 1.0,
    pt_cex: Value = None,
    pt_lwd: Value = None,
    xjust: float = 0.0,
    yjust: float = 1.0,
    x_intersp: float = 1.0,
    y_intersp: Value = 1.0,
    adj: Value = None,
    text_width: Value = None,
    text_col: Value = None,
    text_font: Value = None,
    merge: bool | Missing = MISSING,
    trace: bool = False,
    plot: bool = True,
    ncol: int = 1,
    horiz: bool = False,
    title: Value = None,
    inset: Value = 0.0,
    xpd: Value | Missing = MISSING,
    title_col: Value = None,
    title_adj: Value = 0.5,
    title_cex: Value = None,
    title_font: Value = None,
    seg_len: Value = 2.0,
) -> Value:
    """Add a key that explains the plot's colours, symbols or lines.

    x: a place such as "topright", or the x coordinate of the top left corner.
    legend: the entries' texts.
    fill: colours of boxes beside them.
    col: colours of lines and symbols.
    lty: line types.
    pch: plotting symbols.
    bty: "n" for no box.

    Example:
        plot(iris[1:2], col = iris$Species, pch = 19)
        legend("topright", levels(iris$Species), col = 1:3, pch = 19)
    """
    if legend is MISSING and y is not None and (is_character(y) or not is_atomic(y)):
        legend, y = y, None
    if legend is MISSING:
        raise RError('argument "legend" is missing, with no default')
    if length_of(title) > 1 and is_atomic(title):
        raise RError("invalid 'title'")
    if isinstance(legend, List) and any(not is_atomic(entry) for entry in legend.data):
        legend = Expression(legend.data)
    labels = labels_of(legend)
    count = len(labels)
    if not count:
        raise RError("'legend' is of length 0")
    place = _PLACES[choose(x, tuple(_PLACES))] if is_character(x) else None
    state = current_plot()
    across, up = state.per_inch("x"), state.per_inch("y")

    def measured(texts: list[Label], size: Value, font: Value) -> tuple[Array, Array]:
        widths, heights = state.sizes(texts, state.style(cex=size, font=font))
        return widths / 72, heights / 72

    # Everything is laid out in inches from the top left corner.
    sizes = recycle(as_doubles(cex), count) * state.par["cex"]
    char_width, char_height = (sizes * side for side in state.character)
    if horiz and ncol != 1:
        warn(f"horizontal specification overrides: Number of columns := {count}")
    columns = count if horiz else ncol
    rows = math.ceil(count / columns)
    column, row = np.divmod(np.arange(count), rows)
    widths, heights = measured(labels, cex, text_font)
    if text_width is None:
        column_widths = np.full(columns, widths.max())
    elif np.isnan(as_doubles(text_width)).any():
        column_widths = np.array([widths[column == at].max(initial=0) for at in range(columns)])
    else:
        column_widths = recycle(np.abs(as_doubles(text_width) / across), columns)
    if is_character(pch) and len(first := as_strings(pch)[0] or "") > 1:
        if length_of(pch) > 1:
            warn("not using pch[2..] since pch[1L] has multiple chars")
        pch = Character(list(first))
    if lty is not None and not is_character(lty):
        lty = call("pmax", lty, 0)
    patterns = line_patterns(lty) if lty is not None else []
    has_lines = is_character(lty) or any(p is not None for p in patterns) or lwd is not None
    has_boxes, has_points = fill is not None or density is not None, length_of(pch) > 0
    merged = has_lines and has_points if merge is MISSING else merge and has_lines
    overlap, segment = -0.7 * merged, recycle(as_doubles(seg_len), count)
    tallest = max(char_height.max(), heights.max())
    spacing = char_height.max() * (recycle(as_doubles(y_intersp), count) - 1) + tallest
    if trace:
        write(f"  xchar= {_traced(char_width * across, ',')} ; (yextra, ychar)= ")
        write(f"{_traced(np.zeros(count) * up, ',')}, {_traced(spacing * up, ',')} \n")
    unit = char_width.max()
    keys = 0.8 * has_boxes + (segment.max() + overlap) * has_lines
    column_widths = column_widths + (x_intersp + 1 + keys) * unit
    width, height = column_widths.sum() + 0.5 * unit, spacing[:rows].sum() + char_height.max()
    indent = heading = 0.0
    if length_of(title):
        title_cex, title_font = (
            default(title_cex, nth(cex, 0)),
            default(title_font, nth(text_font, 0)),
        )
        (title_width, *_), (title_height, *_) = measured(labels_of(title), title_cex, title_font)
        line = state.character[1] * state.par["cex"] * as_doubles(title_cex)[0]
        heading = max(line, title_height) + line * (as_doubles(y_intersp)[0] - 1)
        indent = max(title_width + 0.5 * unit - width, 0) / 2
        width, height = width + 2 * indent, height + heading

    if place is not None:
        shift = recycle(as_doubles(inset), 2) * (1 - 2 * np.array(place))
        room = np.array(state.regions.sizes["pin"])
        left, bottom = (room - (width, height)) * place + shift * room
        left, top = state.ends("x")[0] + left * across, state.ends("y")[0] + (bottom + height) * up
    else:
        corner = coordinates(x, y)
        if not 1 <= len(corner.x) <= 2:
            raise RError("invalid coordinate lengths")
        xs, ys = np.sort(state.logged("x", corner.x)), np.sort(state.logged("y", corner.y))
        left, top = xs[0] - xjust * width * across, ys[-1] + (1 - yjust) * height * up
        if len(xs) == 2:
            left, top, width, height = xs[0], ys[1], np.ptp(xs) / across, np.ptp(ys) / up
            column_widths = np.full(columns, width / columns)
            spacing = np.full(count, height / (rows + 1))

    def x_of(inches: Array | float) -> Array:
        return state.unlogged("x", left + inches * across)

    def y_of(inches: Array | float) -> Array:
        return state.unlogged("y", top - inches * up)

    at = char_width + indent + np.concatenate(([0], column_widths.cumsum()))[column]
    down = (tallest + spacing[0]) / 2 + heading + np.concatenate(([0], spacing.cumsum()))[row]
    with state.temporarily(xpd=state.par["xpd"] if xpd is MISSING else read_parameter("xpd", xpd)):
        if plot and bty != "n":
            if trace:
                write(f"  rect2({_traced(left)},{_traced(top)}, w={_traced(width * across)}, ")
                write(f"h={_traced(height * up)}, ...)\n")
            paint = {
                "col": given_or(bg, state.par["bg"]),
                "border": box_col,
                "lwd": box_lwd,
                "lty": box_lty,
            }
            forward("rect", x_of(0), y_of(0), x_of(width), y_of(height), **paint)
        if has_boxes:
            if plot:
                corners = (
                    x_of(at),
                    y_of(down - char_height / 4),
                    x_of(at + 0.8 * char_width),
                    y_of(down + char_height / 4),
                )
                forward(
                    "rect",
                    *corners,
                    col=default(fill, NA),
                    density=density,
                    angle=angle,
                    border=border,
                )
            at = at + 0.8 * unit
        col = default(col, state.par["col"])
        if has_lines:
            drawn = np.flatnonzero(
                recycle(np.array([p is not None for p in patterns or [""]]), count)
            )
            start, length = (at + overlap * char_width)[drawn], (segment * char_width)[drawn]
            if trace:
                write(
                    f"  segments2( {_traced(left + start * across)} , "
                    f"{_traced(top - down[drawn] * up)} "
                )
                write(f", dx= {_traced(length * across)} , dy=0, ...) \n")
            if plot:
                pens = {
                    name: _chosen(v, drawn)
                    for name, v in (("lty", default(lty, 1)), ("lwd", lwd), ("col", col))
                }
                forward(
                    "segments",
                    x_of(start),
                    y_of(down[drawn]),
                    x_of(start + length),
                    y_of(down[drawn]),
                    **pens,
                )
            at = at + (segment + overlap) * char_width
        if has_points:
            drawn = np.flatnonzero(recycle(symbol_codes(pch), count) != NA_INTEGER)
            centres = (at - merged * segment / 2 * char_width)[drawn]
            if trace:
                write(
                    f"  points2( {_traced(left + centres * across)} , "
                    f"{_traced(top - down[drawn] * up)} "
                )
                write(f", pch= {' '.join(as_strings(_chosen(pch, drawn)))} , ...) \n")
            looks = {
                "pch": pch,
                "col": col,
                "cex": default(pt_cex, cex),
                "bg": pt_bg,
                "lwd": default(pt_lwd, lwd),
            }
            if plot:
                looks = {name: _chosen(value, drawn) for name, value in looks.items()}
                forward("points", x_of(centres), y_of(down[drawn]), **looks)
        at = at + x_intersp * char_width
        if plot and length_of(title):
            share = as_doubles(title_adj)[0]
            looks = {
                "cex": title_cex,
                "col": default(title_col, nth(text_col, 0)),
                "font": title_font,
            }
            forward("text", x_of(width * share), y_of(heading), title, adj=(share, 0), **looks)
        if plot:
            looks = {"adj": default(adj, (0, 0.5)), "cex": cex, "col": text_col, "font": text_font}
            forward("text", x_of(at), y_of(down), labels=legend, **looks)
    return {
        "rect": {"w": width * across, "h": height * up, "left": left, "top": top},
        "text": {"x": left + at * across, "y": top - down * up},
    }
