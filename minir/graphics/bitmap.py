"""A page as pixels, painted by matplotlib's Agg renderer and saved by Pillow."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .display import WHITE, Clip, Page, Paths, Pen, Raster, Stamps, Text, color_parts
from .fonts import measure
from .outlines import outline

_CAPS: dict[str, Any] = {"round": "round", "butt": "butt", "square": "projecting"}
_JOINS: dict[str, Any] = {"round": "round", "mitre": "miter", "bevel": "bevel"}
_MANY_STAMPS = 2000
"""From this many on, a symbol is rendered once and copied to the nearest pixels."""
_LONGEST_LINE = 2000

Fill = tuple[float, float, float, float] | None


def render_bitmap(page: Page, file_format: str, dpi: float, quality: int) -> bytes:
    painter = _Painter(page, dpi)
    for item in page.items:
        if isinstance(item, Clip):
            painter.clip = Bbox(np.reshape(item, (2, 2)) * painter.scale)
        elif isinstance(item, Paths):
            for context, path, fill in painter.shapes(item):
                painter.renderer.draw_path(context, path, painter.to_pixels, fill)
        elif isinstance(item, Stamps):
            painter.stamps(item)
        elif isinstance(item, Text):
            painter.text(item)
        else:
            painter.raster(item)
    image = Image.fromarray(painter.pixels)
    if file_format in ("jpeg", "bmp"):
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image).convert("RGB")
    elif page.background == WHITE:
        image = image.convert("RGB")
    file = io.BytesIO()
    options = {"quality": quality} if file_format == "jpeg" else {}
    image.save(file, file_format, dpi=(dpi, dpi), **options)
    return file.getvalue()


class _Painter:
    def __init__(self, page: Page, dpi: float) -> None:
        self.scale = dpi / 72
        width, height = (max(1, round(side * self.scale)) for side in (page.width, page.height))
        self.renderer = RendererAgg(width, height, dpi)
        self.pixels = np.asarray(self.renderer.buffer_rgba())
        self.pixels[:] = list(page.background.to_bytes(4, "big"))
        self.to_pixels = Affine2D().scale(self.scale)
        self.clip = Bbox.from_bounds(0, 0, width, height)
        self.contexts: dict[object, GraphicsContextBase] = {}

    def context(self) -> GraphicsContextBase:
        context = GraphicsContextBase()
        context.set_clip_rectangle(self.clip)
        context.set_linewidth(0)
        return context

    def _stroking(self, pen: Pen, stroke: int) -> GraphicsContextBase:
        context = self.context()
        if stroke & 255:
            context.set_foreground(color_parts(stroke), isRGBA=True)
            context.set_linewidth(pen.width)
            context.set_capstyle(_CAPS[pen.cap])
            context.set_joinstyle(_JOINS[pen.join])
            if pen.dashes:
                context.set_dashes(0, [max(dash, 0.01) for dash in pen.dashes])
        return context

    def shapes(
        self, paths: Paths, snap: bool | None = None
    ) -> Iterator[tuple[GraphicsContextBase, Path, Fill]]:
        vertices, end = np.column_stack((paths.x, paths.y)), 0
        for counts, stroke, fill in paths.shapes():
            key = paths.pen, stroke, snap, self.clip
            if key not in self.contexts:
                self.contexts[key] = self._stroking(paths.pen, stroke)
                self.contexts[key].set_snap(snap)
            context, start, end = self.contexts[key], end, end + sum(counts)
            own, paint = vertices[start:end], color_parts(fill) if fill & 255 else None
            if paths.holes:
                rings = np.split(own, np.cumsum(counts[:-1], dtype=int))
                rings = _wound_by_depth(rings) if paths.holes == "evenodd" else rings
                yield (
                    context,
                    Path.make_compound_path(*(_path(ring, paths) for ring in rings)),
                    paint,
                )
            elif paths.closed or paths.curved or paint:
                yield context, _path(own, paths), paint
            else:
                # Agg runs out of cells on one very long line.
                for first in range(0, len(own) - 1, _LONGEST_LINE):
                    yield context, Path(own[first : first + _LONGEST_LINE + 1]), None

    def stamps(self, stamps: Stamps) -> None:
        figures = [
            [shape for part in parts for shape in self.shapes(part, False)]
            for parts in stamps.figures
        ]
        places = np.column_stack((stamps.x, stamps.y))
        if len(places) < _MANY_STAMPS * len(figures):
            placing = Affine2D().scale(self.scale)
            for (x, y), which in zip(
                (places * self.scale).tolist(), stamps.which.tolist(), strict=True
            ):
                placing.get_matrix()[:2, 2] = x, y
                for context, path, fill in figures[which]:
                    self.renderer.draw_path(context, path, placing, fill)
            return
        # In slices, so that no kind of symbol ends up on top of all the others.
        for start in range(0, len(places), _MANY_STAMPS):
            some = slice(start, start + _MANY_STAMPS)
            for which, figure in enumerate(figures):
                chosen = Path(places[some][stamps.which[some] == which])
                for context, path, fill in figure:
                    self.renderer.draw_markers(
                        context, path, self.to_pixels, chosen, self.to_pixels, fill
                    )

    def text(self, text: Text) -> None:
        width = measure(text.text, text.font).width
        placing = Affine2D().translate(-text.anchor * width, 0).rotate_deg(text.angle)
        placing.translate(text.x, text.y).scale(self.scale)
        context = self.context()
        context.set_snap(False)
        shape = outline(text.text, text.font, width)
        self.renderer.draw_path(context, shape, placing, color_parts(text.color))

    def raster(self, raster: Raster) -> None:
        if not raster.width or not raster.height:
            return
        (rows, columns), (height, width) = raster.pixels.shape, self.pixels.shape[:2]
        placing = (
            Affine2D().translate(0, -rows).scale(raster.width / columns, -raster.height / rows)
        )
        placing.rotate(math.radians(raster.angle)).translate(raster.x, raster.y).scale(self.scale)
        layer = Image.fromarray(raster.channels()).transform(
            (width, height),
            Image.Transform.AFFINE,
            placing.inverted().get_matrix()[:2].ravel().tolist(),
            Image.Resampling.BILINEAR if raster.smooth else Image.Resampling.NEAREST,
        )
        self.renderer.draw_image(self.context(), 0, 0, np.array(layer))


@lru_cache(64)
def _codes(count: int, curved: bool, closed: bool) -> np.ndarray:
    codes = np.full(count + closed, Path.CURVE4 if curved else Path.LINETO)
    codes[0], codes[count:] = Path.MOVETO, Path.CLOSEPOLY
    return codes


def _path(vertices: np.ndarray, paths: Paths) -> Path:
    codes = _codes(len(vertices), paths.curved, paths.closed)
    return Path(np.concatenate((vertices, vertices[: int(paths.closed)])), codes)


def _wound_by_depth(rings: list[np.ndarray]) -> list[np.ndarray]:
    """Nested rings turned in alternate directions, since Agg fills by the non-zero rule only."""
    wound = []
    for ring in rings:
        depth = sum(
            Path(other).contains_point(tuple(ring[0])) for other in rings if other is not ring
        )
        x, y = ring.T
        anticlockwise = x @ np.roll(y, -1) > y @ np.roll(x, -1)
        wound.append(ring if anticlockwise == (depth % 2 == 0) else ring[::-1])
    return wound
