"""A matplotlib renderer that writes the display list."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path

from minir.graphics import Clip, Item, Paths, Pen, Stamps
from minir.values import Array

from ...grDevices import point_symbols
from .lettering import Tokens

_CAPS = {"projecting": "square"}
_JOINS = {"miter": "mitre"}


def _codes(colours: Any) -> Array:
    levels = np.round(np.atleast_2d(colours) * 255).astype(np.uint8)
    return np.ascontiguousarray(levels).view(">u4").ravel().astype(np.uint32)


class DisplayListRenderer(RendererBase):
    """Draws a figure of 72 dots an inch into an area of a page."""

    def __init__(self, area: Clip, tokens: Tokens) -> None:
        super().__init__()
        self.area, self.tokens = area, tokens
        self.corner = complex(area.left, area.bottom)
        self.items: list[Item] = []
        self._clip: Clip | None = None

    def _add(self, gc: Any, *items: Item) -> None:
        box = gc.get_clip_rectangle()
        clip = (
            self.area if box is None else Clip(*(box.get_points() + self.area[:2]).ravel().tolist())
        )
        if clip != self._clip:
            self._clip = clip
            self.items.append(clip)
        self.items += items

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.area.right - self.area.left, self.area.top - self.area.bottom

    def _get_font_height_metrics(self, prop: Any) -> tuple[float, float, float]:
        return 0, 0, 0

    def get_text_width_height_descent(
        self, s: str, prop: Any, ismath: Any
    ) -> tuple[float, float, float]:
        size = self.tokens[s].size if s in self.tokens else 0j
        return size.real, size.imag, 0

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if s in self.tokens:
            self._add(gc, *self.tokens[s].items(self.corner + complex(x, y)))

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        width = gc.get_linewidth()
        stroke, fill = _codes(
            [
                gc.get_rgb() if width else (1, 1, 1, 0),
                (1, 1, 1, 0) if rgbFace is None else (*rgbFace, 1)[:4],
            ]
        )
        if not (stroke | fill) & 255:
            return
        lines = (
            [transform.transform(path.vertices)]
            if path.codes is None
            else path.to_polygons(transform, closed_only=False)
        )
        lines = [line for line in lines if len(line) > 1 and np.isfinite(line).all()]
        if not lines:
            return
        closed = path.codes is not None and path.codes[-1] == Path.CLOSEPOLY
        self._add_paths(
            gc,
            np.concatenate(lines),
            list(map(len, lines)),
            np.array([stroke]),
            np.array([fill]),
            width,
            gc.get_dashes()[1],
            closed,
        )

    def _add_paths(
        self,
        gc: Any,
        vertices: Array,
        counts: list[int],
        strokes: Array,
        fills: Array,
        width: float,
        dashes: Any,
        closed: bool,
    ) -> None:
        x, y = (vertices + self.area[:2]).T
        cap, join = str(gc.get_capstyle()), str(gc.get_joinstyle())
        pen = Pen(
            float(width),
            tuple(map(float, dashes or ())),
            _CAPS.get(cap, cap),
            _JOINS.get(join, join),
        )
        self._add(gc, Paths(x, y, np.array(counts), strokes, fills, pen, bool(closed)))

    def _add_alike(
        self,
        gc: Any,
        transform: Any,
        paths: Any,
        fills: Any,
        colours: Any,
        width: float,
        dashes: Any,
    ) -> None:
        """Straight-sided paths that share a pen, as one item."""
        vertices = transform.transform(np.concatenate([path.vertices for path in paths]))
        strokes, fills = (
            _codes(paint if len(paint) else (1, 1, 1, 0))
            for paint in (colours if width else (), fills)
        )
        self._add_paths(
            gc,
            np.nan_to_num(vertices),
            [len(path.vertices) for path in paths],
            strokes,
            fills,
            width,
            dashes,
            paths[0].codes is not None,
        )

    def draw_path_collection(self, *args: Any, **kwargs: Any) -> None:
        (
            gc,
            transform,
            paths,
            scalings,
            offsets,
            placement,
            fills,
            colours,
            widths,
            styles,
            _,
            symbols,
            *_,
        ) = args
        if not len(paths):
            return
        if symbols[0] is None:
            if len(set(widths)) == 1 and styles.count(styles[0]) == len(styles):
                self._add_alike(gc, transform, paths, fills, colours, widths[0], styles[0][1])
            else:
                super().draw_path_collection(*args, **kwargs)
            return
        # matplotlib has no markers like R's, so points name their symbols as URLs.
        columns = np.broadcast_arrays(
            np.array(symbols[:-1], float),
            scalings[:, 0, 0].round(3),
            _codes(colours),
            _codes(fills),
            np.array(widths),
        )
        kinds, which = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
        figures = tuple(
            point_symbols.figure(int(symbol), radius, int(colour), int(fill), Pen(width))
            for symbol, radius, colour, fill, width in kinds.tolist()
        )
        x, y = (placement.transform(np.asarray(offsets)) + self.area[:2]).T
        self._add(gc, Stamps(x, y, which.ravel(), figures))


class DisplayListCanvas(FigureCanvasBase):
    """What makes a figure measure its text with our renderer."""

    def __init__(self, figure: Figure, renderer: DisplayListRenderer) -> None:
        super().__init__(figure)
        self.renderer = renderer

    def get_renderer(self) -> DisplayListRenderer:
        return self.renderer
