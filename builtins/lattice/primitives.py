"""The panel that is being drawn, and the functions that draw in it."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.graphics import Clip, Device
from minir.runtime import Context, Promise, builtin, call, evaluate
from minir.values import (
    NA,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Environment,
    List,
    RError,
    Symbol,
    Value,
    as_doubles,
    current,
    default,
    length_of,
    recycle,
    wrap,
)

from ..graphics.lines import line_of_fit, staircase
from ..grDevices.colors import channels_of, color_codes, hex_colors
from ..grDevices.coordinates import coordinates, numbers_of
from ..grDevices.painter import Painter, finite_runs, together
from ..grDevices.styles import labels_of
from .settings import setting

_PLAIN = {
    "col": "black",
    "lty": 1,
    "lwd": 1,
    "lend": "round",
    "ljoin": "round",
    "pch": 1,
    "cex": 1,
    "font": 1,
    "family": "",
    "lheight": 1.2,
    "fill": NA,
}


def faded(colors: Value, alpha: Value) -> Value:
    if (opacity := as_doubles(default(alpha, 1.0))[0]) == 1 or not length_of(colors):
        return colors
    return hex_colors((channels_of(color_codes(colors)) * (1, 1, 1, opacity) + 0.5).T)


def look(part: str, dots: Dots = NO_DOTS, **given: Value) -> dict[str, Any]:
    """A painter's style for one part of the theme, changed by the caller's arguments."""
    style = _PLAIN | setting(
        part, **(dots.named() | {name: v for name, v in given.items() if v is not None})
    )
    style |= {
        "ps": as_doubles(setting("fontsize")["text"])[0],
        "col": faded(style["col"], style.get("alpha")),
    }
    if (face := style.get("fontface")) is not None:
        style["font"] = (
            ["plain", "bold", "italic", "bold.italic"].index(face) + 1
            if type(face) is str
            else face
        )
    return style | {
        "bg": faded(style["fill"], style.get("alpha")),
        "family": style.get("fontfamily", ""),
    }


class Panel(Painter):
    """A rectangle of the page, with the data's coordinates."""

    def __init__(self, device: Device, area: Clip, xlim: Array, ylim: Array) -> None:
        super().__init__(device, area)
        self.area, self.xlim, self.ylim = area, xlim, ylim
        self.number = self.packet = 1

    def x(self, places: Any) -> Any:
        return self.area.left + (places - self.xlim[0]) / (self.xlim[1] - self.xlim[0]) * (
            self.area.right - self.area.left
        )

    def y(self, places: Any) -> Any:
        return self.area.bottom + (places - self.ylim[0]) / (self.ylim[1] - self.ylim[0]) * (
            self.area.top - self.area.bottom
        )

    def symbols(self, x: Array, y: Array, style: dict[str, Any]) -> None:
        self.points(x, y, style, 0.375 * as_doubles(setting("fontsize")["points"])[0])


class Drawing:
    """What the session knows while a lattice plot is printed."""

    panel: Panel | None = None
    strip: Value = None
    """The arguments of the last `strip.default`."""
    more = False
    """Whether the next plot shares the page."""


def active_panel() -> Panel:
    panel = current().state(Drawing).panel
    if panel is None:
        raise RError("panel functions can be used only while a lattice plot is drawn")
    return panel


@builtin("panel.number", "packet.number")
def panel_number(ctx: Context) -> int:
    """Which panel, or which packet of the data, is being drawn."""
    return active_panel().number if ctx.generic == "panel.number" else active_panel().packet


@builtin("current.panel.limits")
def current_panel_limits() -> Value:
    """The limits of the panel that is being drawn."""
    return {"xlim": active_panel().xlim, "ylim": active_panel().ylim}


def draw_series(
    x: Array,
    y: Array,
    kind: str,
    symbol: dict[str, Any],
    line: dict[str, Any],
    horizontal: bool = False,
) -> None:
    """Points in the data's coordinates as one of `plot`'s types."""
    panel = active_panel()
    if kind in ("s", "S"):
        order = np.argsort(y if horizontal else x, kind="stable")
        x, y = staircase(x[order], y[order], kind == "s")
    x, y = panel.x(x), panel.y(y)
    if kind in ("l", "b", "o", "s", "S"):
        panel.polyline(x, y, line)
    elif kind == "h":
        panel.segments(*((panel.x(0), y) if horizontal else (x, panel.y(0))), x, y, line)
    if kind in ("p", "b", "o"):
        panel.symbols(x, y, symbol)


@builtin("panel.points", "lpoints", "panel.lines", "llines", visible=False)
def panel_points(
    ctx: Context, x: Value, y: Value = None, type: str | None = None, dots: Dots = NO_DOTS
) -> None:
    """Add points, or a line, to the panel."""
    places, kind = (
        coordinates(x, y, recycled=True),
        type or ("l" if "lines" in ctx.generic else "p"),
    )
    draw_series(places.x, places.y, kind, look("plot.symbol", dots), look("plot.line", dots))


@builtin("panel.text", "ltext", visible=False)
def panel_text(
    x: Value,
    y: Value = None,
    labels: Value = None,
    adj: Value = 0.5,
    pos: Value = None,
    offset: float = 0.5,
    srt: float = 0.0,
    dots: Dots = NO_DOTS,
) -> None:
    """Add text to the panel."""
    panel, places, style = active_panel(), coordinates(x, y, recycled=True), look("add.text", dots)
    xs, ys, (hadj, vadj) = panel.x(places.x), panel.y(places.y), [*as_doubles(adj), 0.5][:2]
    if pos is not None:
        shift = np.array([-1j, -1, 1j, 1])[recycle(as_doubles(pos), len(xs)).astype(int) - 1]
        xs, ys = (
            xs + np.real(shift) * offset * style["ps"],
            ys + np.imag(shift) * offset * style["ps"],
        )
        hadj, vadj = (1 - np.real(shift)) / 2, (1 - np.imag(shift)) / 2
    panel.texts(
        xs, ys, labels_of(default(labels, wrap(np.arange(1, len(xs) + 1)))), style, hadj, vadj, srt
    )


@builtin("panel.segments", "lsegments", visible=False)
def panel_segments(x0: Double, y0: Double, x1: Double, y1: Double, dots: Dots = NO_DOTS) -> None:
    """Add line segments to the panel."""
    panel = active_panel()
    panel.segments(
        panel.x(x0.data),
        panel.y(y0.data),
        panel.x(x1.data),
        panel.y(y1.data),
        look("add.line", dots),
    )


@builtin("panel.arrows", "larrows", visible=False)
def panel_arrows(
    x0: Double,
    y0: Double,
    x1: Double,
    y1: Double,
    angle: float = 30.0,
    code: int = 2,
    length: float = 0.25,
    dots: Dots = NO_DOTS,
) -> None:
    """Add arrows to the panel."""
    panel, style = active_panel(), look("add.line", dots)
    left, low, right, high = together(
        panel.x(x0.data), panel.y(y0.data), panel.x(x1.data), panel.y(y1.data)
    )
    panel.segments(left, low, right, high, style)
    ends = left + 1j * low, right + 1j * high
    for bit, (tails, tips) in ((2, ends), (1, ends[::-1])):
        if code & bit:
            panel.arrow_heads(tails, tips, 72 * length, angle, style)


@builtin("panel.fill", visible=False)
def panel_fill(col: Value = "transparent", border: Value = "black", dots: Dots = NO_DOTS) -> None:
    """Colour the whole panel."""
    active_panel().rects(*active_panel().area, look("add.line", col=border), col)


@builtin("panel.rect", "lrect", visible=False)
def panel_rect(
    xleft: Double,
    ybottom: Double,
    xright: Double,
    ytop: Double,
    col: Value = NA,
    border: Value = "black",
    dots: Dots = NO_DOTS,
) -> None:
    """Add rectangles to the panel."""
    panel, style = active_panel(), look("add.line", dots, col=border, fill=col)
    panel.rects(
        panel.x(xleft.data),
        panel.y(ybottom.data),
        panel.x(xright.data),
        panel.y(ytop.data),
        style,
        style["bg"],
    )


@builtin("panel.polygon", "lpolygon", visible=False)
def panel_polygon(
    x: Value, y: Value = None, border: Value = "black", col: Value = NA, dots: Dots = NO_DOTS
) -> None:
    """Add polygons to the panel."""
    panel, corners, style = (
        active_panel(),
        coordinates(x, y),
        look("add.line", dots, col=border, fill=col),
    )
    panel.paths(*finite_runs(panel.x(corners.x), panel.y(corners.y)), style, style["bg"], True)


@builtin("panel.abline", "panel.refline", visible=False)
def panel_abline(
    ctx: Context,
    a: Value = None,
    b: Value = None,
    h: Value = None,
    v: Value = None,
    reg: Value = None,
    coef: Value = None,
    col: Value = None,
    col_line: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add straight lines across the panel."""
    panel, a = active_panel(), default(reg, default(coef, a))
    style = look(
        "add.line" if ctx.generic == "panel.abline" else "reference.line",
        dots,
        col=default(col_line, col),
    )
    left, bottom, right, top = panel.area
    if a is not None:
        line = (
            line_of_fit(a)
            if isinstance(a, List)
            else np.concatenate((as_doubles(a), as_doubles(b), [0]))
        )
        panel.polyline(panel.x(panel.xlim), panel.y(line[0] + line[1] * panel.xlim), style)
    panel.segments(left, panel.y(numbers_of(h)), right, panel.y(numbers_of(h)), style)
    panel.segments(panel.x(numbers_of(v)), bottom, panel.x(numbers_of(v)), top, style)


@builtin("panel.grid", visible=False)
def panel_grid(h: int = 3, v: int = 3, dots: Dots = NO_DOTS) -> None:
    """Add a grid: this many even lines, or with -1 a line at each tick."""
    panel = active_panel()
    h_at, v_at = (
        call("pretty", limits, 5 if count == -1 else -count)
        if count < 0
        else np.linspace(limits[0], limits[1], count + 2)[1:-1]
        for count, limits in ((h, panel.ylim), (v, panel.xlim))
    )
    call("lattice::panel.refline", dots, h=h_at, v=v_at)


@builtin("panel.curve", visible=False)
def panel_curve(
    expr: Promise,
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    dots: Dots = NO_DOTS,
) -> None:
    """Add the curve of a function, or of an expression in x, to the panel."""
    panel = active_panel()
    x = np.linspace(default(from_, panel.xlim.min()), default(to, panel.xlim.max()), n)
    y = (
        call(expr.force(), x)
        if type(expr.expr) is Symbol
        else evaluate(expr.expr, Environment(expr.env, {"x": wrap(x)}))
    )
    panel.polyline(panel.x(x), panel.y(as_doubles(y)), look("add.line", dots))


@builtin("panel.rug", visible=False)
def panel_rug(x: Value = None, y: Value = None, end: float = 0.03, dots: Dots = NO_DOTS) -> None:
    """Mark values along the panel's edges."""
    panel, style = active_panel(), look("plot.line", dots)
    (left, bottom, right, top), xs, ys = panel.area, panel.x(numbers_of(x)), panel.y(numbers_of(y))
    panel.segments(xs, bottom, xs, bottom + end * (top - bottom), style)
    panel.segments(left, ys, left + end * (right - left), ys, style)
