"""The axes of lattice panels."""

from __future__ import annotations

import numpy as np

from minir.runtime import call
from minir.values import (
    NO_DOTS,
    Array,
    Value,
    as_bool,
    as_doubles,
    as_int,
    fields,
    get_attr,
    inherits,
    is_character,
    length_of,
)

from ..graphics.axes import number_labels
from ..grDevices.styles import Label, labels_of
from .primitives import Panel, look
from .trellis import log_base

TICK = 2 / 25.4 * 72
_CATEGORY_PADDING = 0.6


class Scale:
    """One axis of one panel: its ends, ticks and labels."""

    def __init__(self, axis: str, limits: Value, scales: Value) -> None:
        options = fields(scales)
        self.axis, self.free = axis, options.get("relation") == "free"
        self.drawn = as_bool(options.get("draw", True))
        self.alternating = options.get("alternating", not self.free)
        self.angle = as_doubles(options.get("rot", 90.0 * (self.free and axis == "y")))[0]
        self.style = look(
            "axis.text", NO_DOTS, **{name: options.get(name) for name in ("cex", "col", "font")}
        )
        self.categories = is_character(limits)
        self.thinned = not self.categories and "at" not in options
        self.tick = TICK * as_doubles(options.get("tck", 1.0))[0]
        count = as_int(options.get("tick.number", 5))
        self.labels: list[Label]
        if self.categories:
            self.ends = np.array([1 - _CATEGORY_PADDING, length_of(limits) + _CATEGORY_PADDING])
            self.at, self.labels = np.arange(1.0, length_of(limits) + 1), labels_of(limits)
        elif inherits(limits, "Date", "POSIXct") and "at" not in options:
            ticks = call("pretty", limits, count)
            self.ends, self.at = as_doubles(limits), as_doubles(ticks)
            self.labels = labels_of(
                call("format", ticks, options.get("format", get_attr(ticks, "format")))
            )
        else:
            self.ends, base = as_doubles(limits), log_base(options)
            self.at = as_doubles(
                options["at"] if "at" in options else call("pretty", self.ends, count)
            )
            self.labels = [*number_labels(self.at)]
            if base and "at" in options:
                self.at = np.log(self.at) / np.log(base)
            elif base:
                self.labels = [
                    f"{'e' if base == np.e else f'{base:g}'}^{label}" for label in self.labels
                ]
        if self.categories and "at" in options:
            self.at = as_doubles(options["at"])
        self.labels = labels_of(options["labels"]) if "labels" in options else self.labels
        inside = [
            at
            for at in np.flatnonzero(
                (self.at >= self.ends.min()) & (self.at <= self.ends.max())
            ).tolist()
            if at < len(self.labels)
        ]
        self.at, self.labels = self.at[inside], [self.labels[at] for at in inside]

    def labelled(self, far: bool, position: int) -> bool:
        """Whether a row or column of panels has labels on the near (bottom, left) or far side."""
        sides = (
            [1, 2]
            if self.alternating is True
            else [1]
            if self.alternating is False
            else as_doubles(self.alternating)
        )
        return self.drawn and bool(int(sides[position % len(sides)]) & (2 if far else 1))

    def room(self, panel: Panel, labelled: bool) -> float:
        """How much the axis sticks out from the panel."""
        widths, heights = panel.sizes(self.labels if labelled else [], self.style)
        sin, cos = np.abs([np.sin(np.radians(self.angle)), np.cos(np.radians(self.angle))])
        reach = widths * sin + heights * cos if self.axis == "x" else widths * cos + heights * sin
        return self.drawn * (2 * TICK + self.tick + reach.max(initial=0))

    def draw(self, panel: Panel, far: bool, edge: float, labelled: bool) -> None:
        if not self.drawn:
            return
        at, way = (panel.x if self.axis == "x" else panel.y)(self.at), 1 if far else -1
        order = 1 if self.axis == "x" else -1
        (x0, y0), (x1, y1), (x, y) = (
            (at, edge + way * out)[::order] for out in (0, self.tick, self.tick + TICK)
        )
        if self.tick:
            panel.segments(x0, y0, x1, y1, look("axis.line"))
        if labelled:
            along = self.angle == (0 if self.axis == "x" else 90)
            hadj, vadj = (0.5, float(far == (self.axis == "y"))) if along else (float(not far), 0.5)
            labels = self._uncrowded(panel, at, along) if self.thinned else self.labels
            panel.texts(x, y, labels, self.style, hadj, vadj, self.angle)

    def _uncrowded(self, panel: Panel, places: Array, along: bool) -> list[Label]:
        """The labels, with a blank for each that would run into the one before."""
        labels: list[Label] = []
        last_place, last_width = -np.inf, 0.0
        for label, place, width in zip(
            self.labels, places, panel.sizes(self.labels, self.style)[not along], strict=True
        ):
            fits = abs(place - last_place) >= (width + last_width) / 2
            labels.append(label if fits else "")
            if fits:
                last_place, last_width = place, width
        return labels
