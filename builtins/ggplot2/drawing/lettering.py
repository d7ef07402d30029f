"""Text, set by minir. plotnine is given only a token for each label, and the room that it takes."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from minir.graphics import Font, Item, Paths, Text
from minir.graphics.display import BLACK, TRANSPARENT
from minir.graphics.fonts import measure
from minir.values import Value, recycle

from ...grDevices.colors import color_codes
from ...grDevices.plotmath import Box, typeset
from ...grid.units import in_points
from ..building.tables import Settings

_FACES = {"2": "bold", "3": "italic", "4": "bold.italic"}
_FAMILIES = {
    "serif": "serif",
    "Times": "serif",
    "Times New Roman": "serif",
    "mono": "mono",
    "Courier": "mono",
}


class Lettering(NamedTuple):
    """A set label. `origin` is where its baseline starts, from the place at which it is drawn."""

    box: Box
    colour: int = BLACK
    angle: float = 0
    origin: complex = 0j
    size: complex = 0j
    """The width and height that it asks the layout for."""

    def items(self, place: complex) -> list[Item]:
        turn, start = cmath.rect(1, math.radians(self.angle)), place + self.origin
        items: list[Item] = []
        for right, up, text, font in self.box.texts:
            at = start + turn * complex(right, up)
            if text.strip():
                items.append(Text(at.real, at.imag, text, font, self.colour, self.angle))
        paints = np.array([self.colour], np.uint32), np.array([TRANSPARENT], np.uint32)
        for stroke in self.box.strokes:
            points = start + turn * (np.array(stroke) @ [1, 1j])
            items.append(Paths(points.real, points.imag, np.array([len(points)]), *paints))
        return items

    def extent(self, descent: float = 0) -> complex:
        """The width and height of the upright rectangle around it."""
        across, up = (
            abs(math.cos(math.radians(self.angle))),
            abs(math.sin(math.radians(self.angle))),
        )
        height = self.box.ascent + self.box.descent + descent
        return complex(self.box.width * across + height * up, self.box.width * up + height * across)


def make_font(size: float, face: str = "plain", family: str = "") -> Font:
    face = _FACES.get(face[:1], face)
    return Font(size, "bold" in face, "italic" in face, _FAMILIES.get(family, "sans"))


def lettered(
    label: Any,
    font: Font,
    colour: int = BLACK,
    angle: float = 0,
    hjust: float = 0.5,
    vjust: float = 0.5,
    lineheight: float = 1,
) -> Lettering:
    """A string or an expression, justified about the place at which it is drawn."""
    if isinstance(label, str):
        lines, step = label.split("\n")[::-1], 1.2 * lineheight * font.size
        widths = [measure(line, font).width for line in lines]
        texts = tuple(
            (hjust * (max(widths) - widths[at]), at * step, line, font)
            for at, line in enumerate(lines)
        )
        box = Box(max(widths), (len(lines) - 1) * step + measure("M", font).ascent, 0, texts[::-1])
    else:
        box = Box() if label is None else typeset(label, font, False)
    corner = complex(-hjust * box.width, box.descent - vjust * (box.ascent + box.descent))
    return Lettering(box, colour, angle, corner * cmath.rect(1, math.radians(angle)))


def in_cells(
    labels: Sequence[Any],
    element: dict[str, Value],
    tall: bool = True,
    wide: bool = True,
    shared: bool = True,
) -> list[Lettering]:
    """Labels in a theme's style, with its margins, in cells that all of them fit if `shared`.

    A cell that is not `tall` or not `wide` has no size that way, and anchors its label there.
    """
    if not element:
        return [Lettering(Box())] * len(labels)
    style = Settings(element)
    font = make_font(style.number("size"), style.text("face"), style.text("family"))
    hjust, vjust, angle = map(style.number, ("hjust", "vjust", "angle"))
    colours = recycle(color_codes(style["colour"]), len(labels)).tolist()
    letterings = [
        lettered(label, font, colour, angle, hjust, vjust, style.number("lineheight"))
        for label, colour in zip(labels, colours, strict=True)
    ]
    extents = np.array(
        [lettering.extent(measure("gjpqyQ", font).descent) for lettering in letterings], complex
    )
    if shared and len(extents):
        extents[:] = complex(np.real(extents).max(), np.imag(extents).max())
    across, up = turned_justification(style)
    top, right, bottom, left = recycle(in_points(style["margin"]), 4)
    cells = []
    for lettering, extent in zip(letterings, extents.tolist(), strict=True):
        anchor = complex(wide * (left + across * extent.real), tall * (bottom + up * extent.imag))
        size = complex(wide * (left + extent.real + right), tall * (bottom + extent.imag + top))
        cells.append(lettering._replace(origin=lettering.origin + anchor, size=size))
    return cells


def turned_justification(style: Settings) -> tuple[float, float]:
    """Where in its cell a turned label is anchored, across and up."""
    h, v = style.number("hjust", 0.5), style.number("vjust", 0.5)
    return [(h, v), (1 - v, h), (1 - h, 1 - v), (v, 1 - h)][
        int(style.number("angle", 0) % 360 // 90)
    ]


def largest(cells: Sequence[Lettering]) -> complex:
    """The size of the largest of some cells."""
    return complex(
        max((cell.size.real for cell in cells), default=0),
        max((cell.size.imag for cell in cells), default=0),
    )


class Tokens(dict[str, Lettering]):
    def add(self, lettering: Lettering) -> str:
        token = f"t{len(self)}"
        self[token] = lettering
        return token
