"""The state of base graphics on one device: parameters, regions and user coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from minir.graphics import Device, Devices, Item
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_doubles,
    current,
    warn,
    wrap,
)

from ..grDevices.colors import color_code
from ..grDevices.painter import Painter
from ..grDevices.scales import axis_range, tick_layout
from ..grDevices.styles import Style
from .parameters import DEFAULTS, NAMES, ONLY_IN_PAR, invalid, read_parameter
from .regions import Layout, Regions

_PER_ITEM = frozenset({"col", "bg", "pch", "lty", "lwd", "cex", "font"})
_FOR_THE_WHOLE_PLOT = frozenset(
    {"", "asp", "main", "line", "outer", "sub", "xlab", "xlim", "ylab", "ylim", "plot"}
)
"""Arguments of high-level functions, which the low-level ones let pass."""


class Canvas(Painter):
    def __init__(self, device: Device) -> None:
        super().__init__(device)
        ink = f"#{device.foreground:08X}"
        self.par: dict[str, Any] = DEFAULTS | {"fg": ink, "col": ink, "ps": int(device.pointsize)}
        self.par["bg"] = f"#{device.background:08X}"
        self.regions = Regions(device.width, device.height)
        self.started = False
        self.user_clip: Any = None
        self.measure()

    def add(self, item: Item) -> None:
        self.par["new"] = False
        super().add(item)

    @property
    def character(self) -> tuple[float, float]:
        """`cin`: a character's nominal width and height in inches."""
        return 0.9 * self.device.pointsize / 72, 1.2 * self.device.pointsize / 72

    def measure(self) -> None:
        self.measured_cex: float = self.par["cex"]
        line = self.par["mex"] * self.par["cex"] * self.character[1]
        self.regions.measure(line, self.par["pty"] == "s")

    def next_figure(self) -> None:
        """`plot.new`."""
        regions, fresh = self.regions, not self.started
        if not self.par["new"]:
            regions.number = regions.number % regions.layout.figures + 1
            fresh = fresh or regions.number == 1
        if fresh:
            self.device.new_page(self.background)
        self.measure()
        self.started = True
        if problem := regions.problem():
            raise RError(problem)
        self.user_clip = None
        for axis in "xy":
            self.par[axis + "log"] = False
            self.set_range(axis, *axis_range(0, 1, self.par[axis + "axs"]))

    def set_range(self, axis: str, start: float, end: float, ticks: int | None = None) -> None:
        """Give an axis its ends, as logarithms on a log axis, and its ticks."""
        usr = self.par["usr"]
        self.par["usr"] = (start, end, *usr[2:]) if axis == "x" else (*usr[:2], start, end)
        count = self.par["lab"][axis == "y"] if ticks is None else ticks
        self.par[axis + "axp"] = tick_layout(start, end, count, self.par[axis + "log"])

    def ends(self, axis: str) -> tuple[float, float]:
        usr = self.par["usr"]
        return usr[:2] if axis == "x" else usr[2:]

    def limits(self, axis: str) -> Array:
        """The ends of an axis in the data's units."""
        return self.unlogged(axis, np.array(self.ends(axis)))

    def unlogged(self, axis: str, places: Any) -> Any:
        return 10.0**places if self.par[axis + "log"] else places

    def logged(self, axis: str, places: Any) -> Any:
        return np.log10(places) if self.par[axis + "log"] else np.asarray(places, float)

    def span(self, axis: str) -> tuple[float, float]:
        """The plot region's edges, in points."""
        plot = self.regions.plot
        return (plot.left, plot.right) if axis == "x" else (plot.bottom, plot.top)

    def per_inch(self, axis: str) -> float:
        """How far an inch is along an axis."""
        start, end = self.ends(axis)
        return (end - start) / self.regions.sizes["pin"][axis == "y"]

    def to_points(self, axis: str, places: Any) -> Any:
        offset = self.logged(axis, places) - self.ends(axis)[0]
        return self.span(axis)[0] + offset * (72 / self.per_inch(axis))

    def to_user(self, axis: str, points: Any) -> Any:
        offset = (points - self.span(axis)[0]) / 72 * self.per_inch(axis)
        return self.unlogged(axis, self.ends(axis)[0] + offset)

    def x(self, places: Any) -> Any:
        return self.to_points("x", places)

    def y(self, places: Any) -> Any:
        return self.to_points("y", places)

    def style(self, dots: Dots = NO_DOTS, **given: Value) -> dict[str, Any]:
        """The parameters for one call, which also sets the clipping. NULL keeps the default."""
        style = self.par.copy()
        for name, value in (*dots.items(), *given.items()):
            if name in _PER_ITEM or value is None or value is MISSING:
                if name in style and value is not None and value is not MISSING:
                    style[name] = wrap(value)
            elif name in style and name not in ONLY_IN_PAR:
                style[name] = read_parameter(name, value)
            elif name == "type":
                warn('graphical parameter "type" is obsolete')
            elif name not in NAMES and name not in _FOR_THE_WHOLE_PLOT:
                warn(f'"{name}" is not a graphical parameter')
        if style["cex"] is not self.par["cex"]:
            style["cex"] = wrap(as_doubles(style["cex"]) * self.par["cex"])
        self.clip_to(style["xpd"])
        return style

    def clip_to(self, xpd: bool | None) -> None:
        inside = self.user_clip or self.regions.plot
        self.clip = None if xpd is None else self.regions.figure if xpd else inside

    def clip_to_margins(self, style: Style, outer: bool = False) -> None:
        self.clip_to(None if outer or style["xpd"] is None else True)

    def get(self, name: str) -> Any:
        regions, (width, height) = self.regions, self.character
        match name:
            case "cin":
                return width, height
            case "cra":
                return width * self.device.dpi, height * self.device.dpi
            case "csi":
                return height * self.measured_cex
            case "cxy":
                return abs(width * self.per_inch("x")), abs(height * self.per_inch("y"))
            case "din":
                return float(self.device.width), float(self.device.height)
            case "page":
                return (
                    not self.started
                    if self.par["new"]
                    else regions.number == regions.layout.figures
                )
            case "mfrow" | "mfcol":
                return regions.layout.cells.shape
            case "mfg":
                row, column = np.argwhere(regions.layout.cells == regions.number)[0].tolist()
                return row + 1, column + 1, *regions.layout.cells.shape
        return regions.sizes[name] if name in regions.sizes else self.par[name]

    def arrange(self, layout: Layout) -> None:
        rows, columns = layout.cells.shape
        self.par["cex"] = 0.66 if max(rows, columns) > 2 else 0.83 if rows == columns == 2 else 1.0
        self.par["mex"] = 1.0
        regions = self.regions
        regions.layout, regions.number, regions.fixed_figure = layout, layout.figures, None
        self.measure()

    def set(self, name: str, value: Any) -> None:
        """Set a parameter to what `read_parameter` gave."""
        regions, par = self.regions, self.par
        match name:
            case "mfrow" | "mfcol":
                self.arrange(Layout.even(value[0], value[1], name == "mfcol"))
            case "mfg":
                self._go_to(value[0], value[1])
            case "oma" | "omi" | "omd":
                regions.outer, regions.number = (name, value), regions.layout.figures
            case "mar" | "mai":
                regions.margins, regions.fixed_plot = (name, value), None
            case "fig" | "fin":
                if name == "fin" and (
                    value[0] > regions.width + 1e-9 or value[1] > regions.height + 1e-9
                ):
                    raise invalid(name)
                regions.layout, regions.number = Layout.even(1, 1), 1
                regions.fixed_figure = name, value
            case "plt" | "pin":
                if name == "pin" and (
                    value[0] > regions.width + 1e-5 or value[1] > regions.height + 1e-5
                ):
                    raise RError("plot region too large")
                regions.fixed_plot = name, value
            case "pty":
                par[name], regions.fixed_plot = value, None
            case "usr":
                self.set_range("x", *value[:2])
                self.set_range("y", *value[2:])
            case "new" if not self.started:
                if value:
                    warn("calling par(new=TRUE) with no plot")
            case "fg":
                par["fg"] = par["col"] = value
            case "bg":
                par["bg"], par["new"], self.background = value, False, color_code(value)
            case "tck" | "tcl":
                other = "tcl" if name == "tck" else "tck"
                par[name] = value
                if value == value or par[other] != par[other]:
                    par[other] = NA_REAL if value == value else -0.5 if other == "tcl" else -0.01
            case _:
                par[name] = value
        if name in regions.sizes or name in ("mex", "mfg"):
            self.measure()

    def _go_to(self, row: int, column: int) -> None:
        cells = self.regions.layout.cells
        for letter, place, size in zip("ij", (row, column), cells.shape, strict=True):
            if place > size:
                raise RError(f'parameter "{letter}" in "mfg" is out of range')
        self.regions.number = int(cells[row - 1, column - 1]) or self.regions.layout.figures
        self.par["new"] = True

    @contextmanager
    def temporarily(self, **changes: Any) -> Iterator[None]:
        """Change some parameters while a high-level function draws."""
        old = {name: self.get(name) for name in changes}
        margins = self.regions.margins
        try:
            for name, value in changes.items():
                self.set(name, value)
            yield
        finally:
            for name, value in old.items():
                self.set(*(margins if name in ("mar", "mai") else (name, value)))


def canvas() -> Canvas:
    """Base graphics on the current device, which is opened if need be."""
    return current().state(Devices).active().state(Canvas)


def current_plot() -> Canvas:
    """The canvas, for adding to a plot that must already be there."""
    state = canvas()
    if not state.started:
        raise RError("plot.new has not been called yet")
    if state.regions.problem():
        raise RError("invalid graphics state")
    return state
