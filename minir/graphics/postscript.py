"""Pages as PostScript. Letters are drawn as shapes, and translucent colours as on white paper."""

from __future__ import annotations

import math

import numpy as np

from .display import Clip, Page, Paths, Raster, Stamps, Text, color_parts
from .fonts import measure
from .outlines import outline

_CAPS = ("butt", "round", "square")
_JOINS = ("mitre", "round", "bevel")
_PROLOGUE = "/m {moveto} def /l {lineto} def /c {curveto} def /q {gsave} def /Q {grestore} def"


def _color(code: int) -> str:
    *parts, alpha = color_parts(code)
    return "".join(f"{1 - alpha * (1 - part):.3f} " for part in parts) + "setrgbcolor"


def _route(points: list[str], size: int = 1) -> str:
    """Lines through points, or with `size` 3, curves."""
    steps = (" ".join(points[at : at + size]) for at in range(1, len(points), size))
    return "\n".join([f"{points[0]} m", *(f"{step} {'l' if size == 1 else 'c'}" for step in steps)])


def _paths(paths: Paths) -> str:
    pen = paths.pen
    dashes = " ".join(f"{dash:.2f}" for dash in pen.dashes)
    lines = [
        f"{pen.width:.2f} setlinewidth [{dashes}] 0 setdash",
        f"{_CAPS.index(pen.cap)} setlinecap {_JOINS.index(pen.join)} setlinejoin",
    ]
    points = (f"{x:.2f} {y:.2f}" for x, y in zip(paths.x.tolist(), paths.y.tolist(), strict=True))
    for counts, stroke, fill in paths.shapes():
        for count in filter(None, counts):
            route = _route([next(points) for _ in range(count)], 3 if paths.curved else 1)
            lines.append(route + " closepath" * paths.closed)
        if fill & 255:
            lines.append(f"q {_color(fill)} {'eofill' if paths.holes == 'evenodd' else 'fill'} Q")
        lines.append(f"{_color(stroke)} stroke" if stroke & 255 else "newpath")
    return "\n".join(lines)


def _stamps(stamps: Stamps) -> str:
    drawings = ("\n".join(map(_paths, figure)) for figure in stamps.figures)
    lines = [f"/s{at} {{{drawing}}} def" for at, drawing in enumerate(drawings)]
    places = zip(stamps.x.tolist(), stamps.y.tolist(), stamps.which.tolist(), strict=True)
    return "\n".join(lines + [f"q {x:.2f} {y:.2f} translate s{at} Q" for x, y, at in places])


def _text(text: Text) -> str:
    if not text.text.strip() or not text.color & 255:
        return ""
    # At a hundred times the size, so that curves become fine polygons.
    width = 100 * measure(text.text, text.font).width
    shape = outline(text.text, text.font._replace(size=100 * text.font.size), width)
    rings = [[f"{x:.0f} {y:.0f}" for x, y in np.asarray(ring)] for ring in shape.to_polygons()]
    placing = f"q {text.x:.2f} {text.y:.2f} translate {text.angle:.2f} rotate .01 .01 scale"
    start = f"{placing} {-text.anchor * width:.0f} 0 translate"
    return "\n".join([start, *map(_route, rings), f"{_color(text.color)} fill Q"])


def _raster(raster: Raster) -> str:
    channels = raster.channels()
    rows, columns = channels.shape[:2]
    colors = 255 - channels[..., 3:] / 255 * (255 - channels[..., :3])
    return (
        f"q {raster.x:.2f} {raster.y:.2f} translate {raster.angle:.2f} rotate "
        f"{raster.width:.2f} {raster.height:.2f} scale\n"
        f"{columns} {rows} 8 [{columns} 0 0 {-rows} 0 {rows}] /row {3 * columns} string def\n"
        "{currentfile row readhexstring pop} false 3 colorimage\n"
        + np.rint(colors).astype(np.uint8).tobytes().hex("\n", 36)
        + "\nQ"
    )


def _drawing(item: Clip | Paths | Stamps | Text | Raster) -> str:
    if isinstance(item, Clip):
        size = f"{item.right - item.left:.2f} {item.top - item.bottom:.2f}"
        return f"Q q {item.left:.2f} {item.bottom:.2f} {size} rectclip"
    if isinstance(item, Paths):
        return _paths(item)
    if isinstance(item, Stamps):
        return _stamps(item)
    return _text(item) if isinstance(item, Text) else _raster(item)


class PostScriptDocument:
    """A file of one page is encapsulated PostScript."""

    def __init__(self) -> None:
        self.pages: list[str] = []
        self.size = "0 0"

    def add(self, page: Page) -> None:
        self.size, number = f"{math.ceil(page.width)} {math.ceil(page.height)}", len(self.pages) + 1
        lines = [f"%%Page: {number} {number}"]
        if page.background & 255:
            lines.append(f"{_color(page.background)} 0 0 {self.size} rectfill")
        self.pages.append("\n".join([*lines, "q", *map(_drawing, page.items), "Q showpage"]))

    def finish(self) -> bytes:
        is_encapsulated = len(self.pages) <= 1
        head = [
            "%!PS-Adobe-3.0" + " EPSF-3.0" * is_encapsulated,
            "%%Creator: minir",
            f"%%BoundingBox: 0 0 {self.size}",
            f"%%Pages: {len(self.pages)}",
            "%%EndComments",
            _PROLOGUE,
            "%%EndProlog",
            "" if is_encapsulated else f"<</PageSize [{self.size}]>> setpagedevice",
        ]
        return "\n".join([*head, *self.pages, "%%EOF\n"]).encode()
