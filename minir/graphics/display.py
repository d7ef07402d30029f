"""The display list: a page is a list of a few primitives, painted in order.

Coordinates are finite, in points (1/72 inch) from the bottom left corner. Angles are degrees
anticlockwise. A colour is the number 0xRRGGBBAA, and one with no alpha paints nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from minir.values import Array

TRANSPARENT = 0xFFFFFF00
BLACK = 0x000000FF
WHITE = 0xFFFFFFFF


class Pen(NamedTuple):
    width: float = 0.75
    dashes: tuple[float, ...] = ()
    """Lengths that are drawn and skipped in turn."""
    cap: str = "round"
    """"round", "butt" or "square"."""
    join: str = "round"
    """"round", "mitre" or "bevel"."""


class Font(NamedTuple):
    size: float = 12.0
    bold: bool = False
    italic: bool = False
    family: str = "sans"
    """"sans", "serif", "mono" or "symbol"."""


class Clip(NamedTuple):
    """What follows is confined to this rectangle, until the next `Clip`."""

    left: float
    bottom: float
    right: float
    top: float


class Paths(NamedTuple):
    """Lines or polygons. Path `i` takes the next `counts[i]` vertices."""

    x: Array
    y: Array
    counts: Array
    stroke: Array
    fill: Array
    """Like `stroke`, one colour for all the paths or one for each."""
    pen: Pen = Pen()
    closed: bool = False
    curved: bool = False
    """Whether each path's vertices after its first are triples that make cubic Béziers."""
    holes: str = ""
    """"nonzero" or "evenodd" makes all the paths one shape, filled by that rule."""

    def shapes(self) -> Iterator[tuple[list[int], int, int]]:
        """For each shape: the vertex counts of its paths, its stroke and its fill."""
        counts = self.counts.tolist()
        groups = [counts] if self.holes else [[count] for count in counts]
        stroke, fill = (np.broadcast_to(c, len(groups)).tolist() for c in (self.stroke, self.fill))
        return zip(groups, stroke, fill, strict=True)


class Stamps(NamedTuple):
    """Plotting symbols: point `i` shows `figures[which[i]]`, which is drawn around the origin."""

    x: Array
    y: Array
    which: Array
    figures: tuple[tuple[Paths, ...], ...]


class Text(NamedTuple):
    """One line of text. (x, y) is on its baseline, the fraction `anchor` of the way along."""

    x: float
    y: float
    text: str
    font: Font = Font()
    color: int = BLACK
    angle: float = 0.0
    anchor: float = 0.0


class Raster(NamedTuple):
    """An image, turned about its bottom left corner (x, y)."""

    x: float
    y: float
    width: float
    height: float
    pixels: Array
    """Colours, as rows from the top."""
    angle: float = 0.0
    smooth: bool = False

    def channels(self) -> Array:
        """The pixels as bytes: rows, columns, and red, green, blue and alpha."""
        return (
            np.ascontiguousarray(self.pixels, ">u4").view(np.uint8).reshape(*self.pixels.shape, 4)
        )


Item = Clip | Paths | Stamps | Text | Raster
_RECORDS = {kind.__name__: kind for kind in (Pen, Font, Clip, Paths, Stamps, Text, Raster)}
_DTYPES = {"f": np.float64, "i": np.int64, "u": np.uint32}


class Page:
    """One picture. Items are only ever added, so `len(items)` tells whether it has changed."""

    def __init__(self, width: float, height: float, background: int = TRANSPARENT) -> None:
        self.width = width
        self.height = height
        self.background = background
        self.items: list[Item] = []

    def fitted(self, width: float, height: float) -> list[Item]:
        """The items moved to their places on a page of another size; text keeps its size."""
        across, up = width / self.width, height / self.height

        def moved(item: Item) -> Item:
            if isinstance(item, Clip):
                return Clip(
                    item.left * across, item.bottom * up, item.right * across, item.top * up
                )
            if isinstance(item, Raster):
                item = item._replace(width=item.width * across, height=item.height * up)
            return item._replace(x=item.x * across, y=item.y * up)

        return [moved(item) for item in self.items]

    def to_svg(self) -> str:
        from .svg import render_svg

        return render_svg(self)

    def to_pdf(self) -> bytes:
        from .pdf import PdfDocument

        document = PdfDocument()
        document.add(self)
        return document.finish()

    def to_image(self, file_format: str = "png", dpi: float = 96, quality: int = 75) -> bytes:
        """The page as a "png", "jpeg", "bmp" or "tiff" file."""
        from .bitmap import render_bitmap

        return render_bitmap(self, file_format, dpi, quality)

    def to_data(self) -> dict[str, Any]:
        """The page as data that JSON can hold."""
        items = [_plain(item) for item in self.items]
        return {"size": [self.width, self.height], "background": self.background, "items": items}

    @staticmethod
    def from_data(data: dict[str, Any]) -> Page:
        width, height = data["size"]
        page = Page(float(width), float(height), int(data["background"]))
        page.items = [_rebuilt(item) for item in data["items"]]
        return page


def _plain(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return {part.dtype.kind: part.tolist()}
    if isinstance(part, tuple):
        fields = [_plain(field) for field in part]
        return fields if type(part) is tuple else {type(part).__name__: fields}
    return part.item() if isinstance(part, np.generic) else part


def _rebuilt(part: Any) -> Any:
    if isinstance(part, list):
        return tuple(_rebuilt(field) for field in part)
    if not isinstance(part, dict):
        return part
    ((kind, fields),) = part.items()
    return np.array(fields, _DTYPES[kind]) if kind in _DTYPES else _RECORDS[kind](*_rebuilt(fields))


def color_parts(color: int) -> tuple[float, float, float, float]:
    """Red, green, blue and alpha, from 0 to 1."""
    red, green, blue, alpha = color.to_bytes(4, "big")
    return red / 255, green / 255, blue / 255, alpha / 255
