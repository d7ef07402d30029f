"""Printing a trellis object: laying out its panels, strips, axes, titles and key."""

from __future__ import annotations

import math
import re
from itertools import cycle, islice, takewhile
from typing import Any

import numpy as np

from minir.graphics import Clip, Devices
from minir.runtime import builtin, call, catching_errors
from minir.runtime.packages import find_builtin
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    List,
    RError,
    Value,
    as_bool,
    as_doubles,
    as_strings,
    current,
    field,
    fields,
    make_list,
    names_of,
    unsupported,
)

from ..graphics.areas import nth
from ..graphics.regions import within
from ..grDevices.colors import color_code
from ..grDevices.styles import Label, labels_of
from .keys import Key
from .levels import ColorKey
from .primitives import Drawing, Panel, look
from .scales import Scale
from .settings import setting, settings
from .trellis import call_panel

_PAD = 6.0
_INTERVAL = re.compile(r"[{[] [-+.\de]+(, [-+.\de]+)? [}\]]")
"""The label of a shingle's level."""
_UNIT = np.array([0.0, 1.0])
_SIDES: tuple[str, ...] = ("left", "bottom", "right", "top")


class _Figure:
    def __init__(self, trellis: Value, area: Clip) -> None:
        self.parts, self.area = fields(trellis), area
        self.page = Panel(current().state(Devices).active(), area, _UNIT, _UNIT)
        conditions = self.parts["condlevels"]
        self.names = names_of(conditions) or []
        self.levels = [as_strings(levels) for levels in conditions.data]
        shape, packets = [len(levels) for levels in self.levels], self.parts["panel.args"].data
        self.scales = {
            axis: [
                Scale(axis, one, self.parts[f"{axis}.scales"])
                for one in (limits.data if isinstance(limits, List) else [limits])
            ]
            for axis in "xy"
            if (limits := self.parts[f"{axis}.limits"]) is not None
        }
        order = np.arange(len(packets)).reshape(shape, order="F")
        if (chosen := self.parts.get("index.cond")) is not None:
            if not isinstance(chosen, List):
                raise unsupported("a function for 'index.cond'")
            order = order[np.ix_(*(as_doubles(index).astype(int) - 1 for index in chosen.data))]
        self.order: list[int | None] = []
        skips = cycle(as_doubles(self.parts.get("skip", False)).tolist())
        for packet in order.ravel(order="F").tolist():
            self.order += [*(None for _ in takewhile(bool, islice(skips, 1000))), packet]
        self.columns, self.rows = self._grid(order.shape)
        self.as_table = as_bool(self.parts.get("as.table", False))
        self.strip_text = look("add.text", **fields(self.parts.get("par.strip.text")))
        self.strips = 0 if self.parts.get("strip") is False else len(self.names)
        self.strip_height = 1.2 * self.strip_text["ps"] * as_doubles(self.strip_text["cex"])[0]
        key = self.parts.get("key")
        if key is None and self.parts["auto.key"] is not None:
            key = call("do.call", find_builtin("lattice::simpleKey"), self.parts["auto.key"])
        self.key = None if key is None else Key(self.page, key)
        if (colors := self.parts.get("colorkey")) is not None:
            self.key = ColorKey(self.page, colors)

    def _grid(self, shape: tuple[int, ...]) -> tuple[int, int]:
        given = as_doubles(self.parts.get("layout"))
        columns, rows = (
            given[:2] if len(given) else shape[:2] if len(shape) > 1 else (0, math.prod(shape))
        )
        if math.isnan(columns) or math.isnan(rows):
            known = rows if math.isnan(columns) else columns
            other = math.ceil(len(self.order) / known)
            columns, rows = (other, rows) if math.isnan(columns) else (columns, other)
        if columns == 0:
            left, bottom, right, top = self.area
            columns = math.ceil(
                rows / max(1, round(math.sqrt(rows * (top - bottom) / (right - left))))
            )
            rows = math.ceil(rows / columns)
        return int(columns), int(rows)

    def _title(self, name: str) -> tuple[list[Label], dict[str, Any], float]:
        value = self.parts.get(name)
        given = fields(value) if type(value) is List else {}
        labels = labels_of(
            given.pop(
                "label",
                given.pop(
                    "", value.data[0] if type(value) is List and not names_of(value) else None
                ),
            )
            if type(value) is List
            else value
        )
        style = look(f"par.{name}.text", **given)
        return labels, style, self.page.sizes(labels, style)[1].max(initial=0)

    def _axis_room(self, axis: str, far: bool) -> float:
        if far and self.scales[axis][0].free:
            return 0
        count = self.columns if axis == "x" else self.rows
        return max(
            scale.room(self.page, any(scale.labelled(far, at) for at in range(count)))
            for scale in self.scales[axis]
        )

    def _banking(self) -> float:
        """The run for each unit of rise that puts the typical segment at 45 degrees."""
        runs = []
        for packet in self.parts["panel.args"].data:
            x, y = (as_doubles(field(packet, axis)) for axis in "xy")
            if len(x) == len(y):
                order = np.argsort(x, kind="stable")
                runs += np.abs(np.diff(x[order]) / np.diff(y[order])).tolist()
        usable = [run for run in runs if 0 < run < math.inf]
        if not usable:
            return np.ptp(self.scales["x"][0].ends) / np.ptp(self.scales["y"][0].ends)
        return float(np.median(usable))

    def _lay_out(self) -> None:
        """Draw what surrounds the panels, and find the room that is left for them."""
        titles = {name: self._title(name) for name in ("main", "sub", "xlab", "ylab")}
        main, sub, xlab, ylab = (height for _, _, height in titles.values())
        keys = dict.fromkeys(_SIDES, 0.0)
        if self.key and self.key.space in keys:
            keys[self.key.space] = (
                self.key.width if self.key.space in ("left", "right") else self.key.height
            )
        axes = dict(
            zip(
                _SIDES,
                (self._axis_room(axis, far) for far in (False, True) for axis in "yx"),
                strict=True,
            )
        )
        left = self.area.left + 3 * _PAD + keys["left"] + ylab + axes["left"]
        bottom = self.area.bottom + 4 * _PAD + sub + keys["bottom"] + xlab + axes["bottom"]
        right = self.area.right - 2 * _PAD - keys["right"] - axes["right"]
        top = self.area.top - 3 * _PAD - main - keys["top"] - axes["top"]
        between = fields(self.parts.get("between"))
        self.gaps = [
            12 * as_doubles(between.get(axis, 0.0))[0]
            + (axes[side] if self.scales[other][0].free else 0)
            for axis, other, side in (("x", "y", "left"), ("y", "x", "bottom"))
        ]
        strips = self.strips * self.strip_height
        width = (right - left - self.gaps[0] * (self.columns - 1)) / self.columns
        height = (top - bottom - self.gaps[1] * (self.rows - 1)) / self.rows - strips
        aspect = self.parts.get("aspect", "fill")
        if aspect != "fill":
            ratio = (
                np.ptp(self.scales["y"][0].ends)
                / np.ptp(self.scales["x"][0].ends)
                * (1 if aspect == "iso" else self._banking())
                if aspect in ("iso", "xy")
                else as_doubles(aspect)[0]
            )
            narrower = min(width, height / ratio)
            across, up = (
                (width - narrower) * self.columns / 2,
                (height - narrower * ratio) * self.rows / 2,
            )
            left, right, bottom, top = left + across, right - across, bottom + up, top - up
            width, height = narrower, narrower * ratio
        self.panels, self.size = Clip(left, bottom, right, top), (width, height)
        x, y, middle = (
            (left + right) / 2,
            (bottom + top) / 2,
            (self.area.left + self.area.right) / 2,
        )
        below, beside = bottom - axes["bottom"] - _PAD - xlab, left - axes["left"] - _PAD - ylab
        above = top + axes["top"] + _PAD
        places = {
            "main": (middle, above + keys["top"] + _PAD, 0),
            "sub": (middle, below - keys["bottom"] - 2 * _PAD - sub, 0),
            "xlab": (x, below, 0),
            "ylab": (beside + ylab, y, 90),
        }
        for name, (labels, style, _) in titles.items():
            self.page.texts(
                places[name][0], places[name][1], labels[:1], style, 0.5, 0, places[name][2]
            )
        centres = {
            "left": (beside - _PAD - keys["left"] / 2, y),
            "right": (right + axes["right"] + _PAD + keys["right"] / 2, y),
        }
        centres |= {
            "bottom": (x, below - _PAD - keys["bottom"] / 2),
            "top": (x, above + keys["top"] / 2),
        }
        if isinstance(self.key, ColorKey):
            self.key.draw_beside(*centres[self.key.space], self.panels)
        elif self.key and self.key.space in centres:
            self.key.draw(*centres[self.key.space])

    def draw(self, new_page: bool) -> None:
        per_page = self.rows * self.columns
        pages = as_doubles(self.parts.get("layout"))[2:]
        for first in range(
            0, int(pages[0]) * per_page if len(pages) else len(self.order), per_page
        ):
            if new_page or first:
                self.page.device.new_page(color_code(setting("background")["col"]))
            self._lay_out()
            packets = self.order[first : first + per_page]
            used = {
                divmod(at, self.columns): packet
                for at, packet in enumerate(packets)
                if packet is not None
            }
            used = {
                (self.rows - 1 - row if self.as_table else row, column): p
                for (row, column), p in used.items()
            }
            for (row, column), packet in used.items():
                edges = (
                    column == 0,
                    row == 0,
                    column == self.columns - 1 or packet == packets[-1],
                    row == self.rows - 1,
                )
                self._draw_panel(packet, row, column, edges)
            if isinstance(self.key, Key) and self.key.space == "inside":
                self.key.draw_inside(self.panels)

    def _draw_panel(self, packet: int, row: int, column: int, edges: tuple[bool, ...]) -> None:
        (width, height), strips = self.size, self.strips * self.strip_height
        left = self.panels.left + column * (width + self.gaps[0])
        bottom = self.panels.bottom + row * (height + strips + self.gaps[1])
        area = Clip(left, bottom, left + width, bottom + height)
        xs, ys = (scales[packet % len(scales)] for scales in self.scales.values())
        panel, drawing = Panel(self.page.device, area, xs.ends, ys.ends), current().state(Drawing)
        panel.packet, panel.number = (
            packet + 1,
            [p for p in self.order if p is not None].index(packet) + 1,
        )
        panel.rects(*area, look("axis.line", col="transparent"), setting("panel.background")["col"])
        drawing.panel = panel
        try:
            with catching_errors():
                call_panel(
                    self.parts["panel"],
                    fields(self.parts["panel.args"].data[packet])
                    | fields(self.parts["panel.args.common"]),
                )
        except RError as error:
            # As in lattice, a panel that fails says so in its place.
            note = f"Error using packet {packet + 1}\n{error.message}"
            panel.texts(left + width / 2, bottom + height / 2, [note], look("add.text"))
        finally:
            drawing.panel = None
        panel.clip = None
        panel.rects(*area, look("axis.line"))
        places = (area.left, area.bottom, area.right, area.top + strips)
        for side, (scale, position) in enumerate(
            [(ys, self.rows - 1 - row if self.as_table else row), (xs, column)] * 2
        ):
            if side < 2 if scale.free else edges[side]:
                scale.draw(panel, side >= 2, places[side], scale.labelled(side >= 2, position))
        levels = np.unravel_index(packet, [len(levels) for levels in self.levels], order="F")
        for which in range(self.strips):
            floor = area.top + which * self.strip_height
            self._draw_strip(
                Clip(area.left, floor, area.right, floor + self.strip_height),
                which,
                int(levels[which]),
            )

    def _strip_choices(self, function: Function, strip: Panel, which: int, level: int) -> Value:
        """Run a strip function, and return what it passed to `strip.default`."""
        drawing = current().state(Drawing)
        drawing.panel, drawing.strip = strip, None
        given = {"which.given": which + 1, "which.panel": Integer([level + 1] * len(self.names))}
        try:
            call_panel(function, given | {"var.name": Character(self.names)})
        finally:
            drawing.panel = None
        if drawing.strip is None:
            raise unsupported("a function for 'strip' that does not call strip.default()")
        return drawing.strip

    def _draw_strip(self, area: Clip, which: int, level: int) -> None:
        strip, custom = Panel(self.page.device, area, _UNIT, _UNIT), self.parts.get("strip")
        if isinstance(custom, Function):
            custom = self._strip_choices(custom, strip, which, level)
        options, levels = fields(custom), self.levels[which]
        blank = look("axis.line", col="transparent")
        strip.rects(*area, blank, nth(options.get("bg", setting("strip.background")["col"]), which))
        label, name = (
            labels_of(options.get("factor.levels", Character(levels)))[level],
            options.get("var.name", self.names[which]),
        )
        name = as_strings(nth(name, which))[0]
        if all(map(_INTERVAL.fullmatch, levels)) and "factor.levels" not in options:
            values = np.array([(text[2:-2].split(", ") * 2)[:2] for text in levels], float)
            low, high = np.clip(
                strip.x((values[level] - values.min()) / (np.ptp(values) or 1)),
                area.left + 1.5,
                area.right - 1.5,
            )
            strip.rects(
                low - 1.5,
                area.bottom,
                high + 1.5,
                area.top,
                blank,
                nth(setting("strip.shingle")["col"], which),
            )
            with_level = as_doubles(options.get("strip.levels", False))[-1]
            label = f"{name}{options.get('sep', ' : ')}{label}" if with_level else name
        elif as_bool(options.get("strip.names", False)):
            label = f"{name}{options.get('sep', ' : ')}{label}"
        strip.texts(strip.x(0.5), strip.y(0.5), [label], self.strip_text, 0.5, 0.5)
        strip.clip = None
        strip.rects(*area, look("strip.border"))


@builtin("strip.default", visible=False)
def strip_default(dots: Dots = NO_DOTS) -> None:
    """In a strip function, ask for the usual strip with the choices of `strip.custom`."""
    current().state(Drawing).strip = make_list(dots.named())


@builtin("strip.custom")
def strip_custom(dots: Dots = NO_DOTS) -> Value:
    """Choices for the strips: `bg`, `factor.levels`, `var.name`, `strip.names` and `sep`."""
    return dots.named()


@builtin("print.trellis", "plot.trellis", visible=False)
def print_trellis(
    x: Value,
    position: Double | None = None,
    split: Double | None = None,
    more: bool = False,
    newpage: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw a lattice plot, on a new page or on a part of this one."""
    device, drawing = current().state(Devices).active(), current().state(Drawing)
    area = Clip(0, 0, device.width * 72, device.height * 72)
    if position is not None:
        area = within(area, tuple(position.data[[0, 2, 1, 3]]))
    if split is not None:
        column, row, columns, rows = split.data
        area = within(
            area, ((column - 1) / columns, column / columns, 1 - row / rows, 1 - (row - 1) / rows)
        )
    theme = settings()
    usual, new_page, drawing.more = theme.theme, newpage and not drawing.more, more
    try:
        theme.change(field(x, "par.settings"))
        _Figure(x, area).draw(new_page)
    finally:
        theme.theme = usual
    return x
