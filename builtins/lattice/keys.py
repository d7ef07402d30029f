"""The key of a lattice plot."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.graphics import Clip
from minir.runtime import builtin
from minir.values import (
    NA,
    NO_DOTS,
    Dots,
    Double,
    List,
    Value,
    as_doubles,
    as_int,
    fields,
    make_list,
    names_of,
)

from ..grDevices.styles import Label, labels_of
from .primitives import Panel, look
from .settings import setting

_THEME_PARTS = {
    "text": "add.text",
    "points": "superpose.symbol",
    "lines": "superpose.line",
    "rectangles": "superpose.polygon",
}
_GAP = 6.67
_WIDTHS = {"points": 12.0, "lines": 5 * _GAP, "rectangles": 5 * _GAP}


@builtin("simpleKey")
def simple_key(
    text: Value,
    points: bool = True,
    rectangles: bool = False,
    lines: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """A key that shows the theme's symbols, lines or areas for some groups."""
    wanted = {"points": points, "rectangles": rectangles, "lines": lines}
    parts = {kind: setting(_THEME_PARTS[kind]) for kind in wanted if wanted[kind]}
    if lines:
        parts["lines"] = setting("superpose.symbol") | parts["lines"]
    return make_list({"text": {"lab": text}} | parts | dots.named())


class Key:
    """Rows of text and samples, in the order of the key's components."""

    def __init__(self, panel: Panel, key: Value) -> None:
        self.panel, self.options = panel, fields(key)
        self.parts: list[tuple[str, dict[str, Any], list[Label]]] = []
        shared = {
            name: value
            for name, value in self.options.items()
            if name in ("cex", "col", "pch", "lty", "lwd", "font")
        }
        for name, part in zip(names_of(key) or (), key.data, strict=True):
            kind = next(
                (kind for kind in _THEME_PARTS if len(name) > 3 and kind.startswith(name)), None
            )
            if kind is not None and isinstance(part, List):
                labels = labels_of(part.data[0]) if kind == "text" else []
                style = look(
                    "add.text", **(shared | {name: v for name, v in fields(part).items() if name})
                )
                self.parts.append((kind, style, labels))
        self.count = max((len(labels) for _, _, labels in self.parts), default=1)
        self.columns = as_int(self.options.get("columns", 1))
        self.widths = [
            _WIDTHS.get(kind) or panel.sizes(labels, style)[0].max()
            for kind, style, labels in self.parts
        ]
        self.step = 11.5 * max(
            1,
            *(as_doubles(style["cex"]).max() for kind, style, _ in self.parts if kind == "text"),
            0,
        )
        self.title = labels_of(self.options.get("title"))
        self.title_style = look("add.text", cex=self.options.get("cex.title", 1.5))
        widths, heights = panel.sizes(self.title, self.title_style)
        self.heading, self.column_width = (
            1.6 * heights.sum(),
            sum(self.widths) + 2 * _GAP * len(self.parts),
        )
        self.width = max(self.columns * self.column_width - _GAP, widths.sum())
        self.height = math.ceil(self.count / self.columns) * self.step + self.heading
        inside = {"x", "y", "corner"} & set(self.options)
        self.space: str = self.options.get("space", "inside" if inside else "top")

    def draw_inside(self, area: Clip) -> None:
        corner = as_doubles(self.options.get("corner", Double([0, 1])))
        x, y = (
            as_doubles(self.options.get(name, float(at)))[0]
            for name, at in zip("xy", corner, strict=True)
        )
        self.draw(
            area.left + x * (area.right - area.left) + (0.5 - corner[0]) * self.width,
            area.bottom + y * (area.top - area.bottom) + (0.5 - corner[1]) * self.height,
        )

    def draw(self, x: float, y: float) -> None:
        """Draw the key, centred on a point."""
        panel, top = self.panel, y + self.height / 2
        border = self.options.get("border", False)
        frame = look(
            "add.line", col="black" if border is True else NA if border is False else border
        )
        panel.rects(
            x - self.width / 2,
            top,
            x + self.width / 2 + _GAP,
            top - self.height,
            frame,
            self.options.get("background"),
        )
        panel.texts(x, top - self.heading / 2, self.title, self.title_style, 0.5, 0.5)
        column, row = np.divmod(np.arange(self.count), math.ceil(self.count / self.columns))
        left = x + (column - self.columns / 2) * self.column_width + _GAP
        middle = top - self.heading - (row + 0.5) * self.step
        for (kind, style, labels), width in zip(self.parts, self.widths, strict=True):
            if kind == "text":
                panel.texts(left, middle, labels, style, 0, 0.5)
            elif kind == "rectangles":
                edge = style | {"col": style.get("border", "black")}
                panel.rects(
                    left,
                    middle - 0.4 * self.step,
                    left + width,
                    middle + 0.4 * self.step,
                    edge,
                    style["col"],
                )
            elif kind == "lines":
                panel.segments(left, middle, left + width, middle, style)
            if kind == "points" or (
                kind == "lines" and style.get("type", self.options.get("type")) in ("b", "o")
            ):
                for share in (0.5,) if kind == "points" else (0, 0.5, 1):
                    panel.symbols(left + share * width, middle, style)
            left = left + width + 2 * _GAP
