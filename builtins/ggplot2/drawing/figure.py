"""Laying out and drawing a built plot with plotnine."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
import plotnine
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from plotnine._mpl.gridspec import p9GridSpec
from plotnine._mpl.layout_manager import PlotnineLayoutEngine
from plotnine.facets.layout import Layout

from minir.graphics import Clip, Item
from minir.values import Call, Symbol, Value, unsupported

from ...grDevices.styles import labels_of
from ..building.pipeline import BuiltPlot
from ..building.tables import settings_of
from .decorations import FarAxis, draw_panel_outline, draw_polar_grid, draw_polar_labels
from .geoms import draw_layer
from .legends import find_legends, guide_of, plotnine_guide, title_for
from .lettering import Tokens, in_cells
from .renderer import DisplayListCanvas, DisplayListRenderer
from .styling import legend_side, plotnine_theme
from .surface import Surface
from .views import Axis, View

_RC_LOCK = threading.RLock()
"""matplotlib's settings belong to the whole process."""
_RC: Any = {"lines.scale_dashes": False, "text.parse_math": False, "path.simplify": False}
_NO_AXIS = Axis(np.empty(0), [], np.empty(0))


class _Guides(plotnine.guides):
    prepared: Sequence[Any] = ()

    def _build(self) -> Sequence[Any]:
        for guide in self.prepared:
            guide.setup(self)
        return self.prepared


class _Layout(Layout):
    def set_xy_labels(self, labels: Any) -> Any:
        return labels


class _Drawing(plotnine.ggplot):
    """A plotnine plot whose panels, breaks and legends are given rather than computed."""

    def __init__(self, built: BuiltPlot, area: Clip) -> None:
        super().__init__()
        self.built, self.tokens, self.look = built, Tokens(), built.look
        self.renderer = DisplayListRenderer(area, self.tokens)
        self.views = [
            View(built.coordinates, built.axis("x", panel), built.axis("y", panel))
            for panel in built.facets.panels
        ]
        self.far_axes = [axis for axis in map(self._far_axis, ("top", "right")) if axis]
        legends = [] if legend_side(self.look) == "none" else find_legends(built)
        guides = [plotnine_guide(legend, built, self.look, self.tokens) for legend in legends]
        self.keys = [keys for _, keys in guides if keys]
        self.guides = _Guides()
        self.guides.prepared = [guide for guide, _ in guides]
        beside = legend_side(self.look) if legends else ""
        room = {
            "legend"
            if axis.side == beside
            else "margin"
            if axis.side == "right"
            else "title": axis.depth
            for axis in self.far_axes
        }
        size = complex(*self.renderer.get_canvas_width_height())
        self.theme = plotnine_theme(
            self.look, size, self.views[0].aspect(), self.views[0].is_polar, room
        )
        self._name_parts(room.get("title", 0))
        self._arrange_panels()

    def _aesthetic(self, side: str) -> str:
        return self.views[0].across if side in ("x", "top") else self.views[0].up

    def _is_far(self, aesthetic: str) -> bool:
        return self.views[0].scales[aesthetic].given.text("position") in ("top", "right")

    def _title(self, aesthetic: str) -> Any:
        return title_for(self.built, aesthetic, self.views[0].scales[aesthetic])

    def _far_axis(self, side: str) -> FarAxis | None:
        view, aesthetic = self.views[0], self._aesthetic(side)
        second = settings_of(view.scales[aesthetic].given.get("sec.axis"))
        if not second and not self._is_far(aesthetic):
            return None
        if self.built.facets.variables or view.is_polar or (second and self._is_far(aesthetic)):
            raise unsupported(
                "an axis at the top or right together with facets, polar coordinates or "
                "another such axis"
            )
        if not second:
            return FarAxis(side, view.axis(aesthetic), self._title(aesthetic), self.look)
        title = next(
            iter(labels_of(second.get("name"))),
            self._title(aesthetic) if second.flag("copies") else None,
        )
        return FarAxis(side, view.second_axis(aesthetic), title, self.look)

    def _name_parts(self, room_under_titles: float) -> None:
        texts = {
            name: next(iter(labels_of(self.built.titles.get(name))), None)
            for name in ("title", "subtitle", "caption", "tag")
        }
        texts |= {
            side: self._title(self._aesthetic(side))
            for side in "xy"
            if not self._is_far(self._aesthetic(side))
        }
        for name, text in texts.items():
            element = (
                {}
                if text is None
                else self.look.element(
                    f"axis.title.{name}.{'bottom' if name == 'x' else 'left'}"
                    if name in "xy"
                    else f"plot.{name}"
                )
            )
            (cell,) = in_cells([text], element, name != "y", name in ("y", "tag"))
            if name == "subtitle":
                cell = cell._replace(
                    origin=cell.origin + 1j * room_under_titles,
                    size=cell.size + 1j * room_under_titles,
                )
            setattr(self.labels, name, self.tokens.add(cell) if cell.size else "")

    def _side(self, view: View, side: str) -> SimpleNamespace:
        """The breaks and labels of the bottom ("x") or left ("y") of a panel."""
        aesthetic = self._aesthetic(side)
        places, labels, minor = _NO_AXIS if view.is_polar and side == "x" else view.axis(aesthetic)
        guide = guide_of(self.built, aesthetic, view.scales[aesthetic])
        element = self.look.element("axis.text.x.bottom" if side == "x" else "axis.text.y.left")
        if element and guide.number("angle", 0):
            angle = guide.number("angle")
            element |= {"angle": angle} | (
                {"hjust": float(angle > 0), "vjust": 0.5 if abs(angle) == 90 else 1.0}
                if side == "x"
                else {}
            )
        cells = in_cells(
            labels,
            {} if self._is_far(aesthetic) or guide["kind"] == "none" else element,
            side == "x",
            side == "y",
        )
        rows = int(guide.number("n.dodge", 1))
        cells = [
            cell._replace(
                origin=cell.origin + cell.size * (rows - 1 - at % rows), size=cell.size * rows
            )
            for at, cell in enumerate(cells)
        ]
        return SimpleNamespace(
            range=(0, 1),
            breaks=0.5 + 0.4 * places if view.is_polar else places,
            minor_breaks=minor,
            labels=list(map(self.tokens.add, cells)),
        )

    def _strips(self, variables: dict[str, Value], side: str) -> list[str]:
        lines = self.built.facets.strips(variables)
        labels = [
            "\n".join(parts)
            if all(isinstance(part, str) for part in parts)
            else Call(Symbol("list"), parts)
            for parts in lines
        ]
        element = self.look.element("strip.text.x.top" if side == "x" else "strip.text.y.right")
        if element and len(variables) > 1:
            element["lineheight"] = 1.5
        cells = in_cells(labels, element, shared=False)
        return [self.tokens.add(cell._replace(size=cell.size + 0.01 + 0.01j)) for cell in cells]

    def _arrange_panels(self) -> None:
        facets = self.built.facets
        rows, columns = np.array([panel[:2] for panel in facets.panels]).T
        table: dict[str, Any] = {
            "PANEL": np.arange(len(rows)) + 1,
            "ROW": rows,
            "COL": columns,
            "SCALE_X": 1,
            "SCALE_Y": 1,
        }
        free = [facets.kind == "wrap" and facets.free[self._aesthetic(side)] for side in "xy"]
        table["AXIS_X"] = [
            free[0] or row == rows[columns == column].max()
            for row, column in zip(rows, columns, strict=True)
        ]
        table["AXIS_Y"] = (columns == 1) | free[1]
        table |= {
            name: self._strips(variables, side)
            for name, variables, side in (
                ("across", facets.across, "x"),
                ("down", facets.down, "y"),
            )
            if variables
        }
        if facets.kind == "wrap":
            scales: Any = {
                (True, True): "free",
                (True, False): "free_x",
                (False, True): "free_y",
            }.get((free[0], free[1]), "fixed")
            self.facet = plotnine.facet_wrap(
                "across", scales=scales, dir="v" if facets.given.text("dir") == "v" else "h"
            )
        elif facets.kind == "grid":
            space: Any = {
                side: [
                    np.ptp(view.ranges[self._aesthetic(side)])
                    if facets.given.text("space") in ("free", f"free_{side}")
                    else 1
                    for view, other in zip(self.views, others, strict=True)
                    if other == 1
                ]
                for side, others in (("x", rows), ("y", columns))
            }
            self.facet = plotnine.facet_grid(
                "down" if facets.down else None, "across" if facets.across else None, space=space
            )
        self.facet.nrow, self.facet.ncol = int(rows.max()), int(columns.max())
        self.layout = _Layout()
        self.layout.layout = pd.DataFrame(table)
        sides: Any = [
            SimpleNamespace(x=self._side(view, "x"), y=self._side(view, "y")) for view in self.views
        ]
        self.layout.panel_params = sides

    def _surface(self, overlay: Axes, artist: Any) -> Surface:
        """The rectangle of an artist, on axes that cover the figure."""
        box = artist.get_window_extent(self.renderer).transformed(
            self.figure.transFigure.inverted()
        )
        return Surface(
            overlay, self.tokens, complex(box.x0, box.y0), complex(box.width, box.height)
        )

    def items(self) -> list[Item]:
        self.figure = Figure(dpi=72)
        DisplayListCanvas(self.figure, self.renderer)
        self._gridspec = p9GridSpec(1, 1, self.figure)
        self.axs = self.facet.setup(self)
        self.guides._setup(self)
        self.theme.setup(self)
        self._draw_panel_borders()
        self._draw_breaks_and_labels()
        self.guides.draw()
        self._draw_figure_texts()
        self._draw_figure_background()
        self.theme.apply()
        PlotnineLayoutEngine(self).execute(self.figure)

        # Marks come after the layout, since arrowheads, dots and labels need the panels' sizes.
        panels = [
            (Surface(axes, self.tokens), view)
            for axes, view in zip(self.axs, self.views, strict=True)
        ]
        for surface, _ in panels:
            draw_panel_outline(surface, self.look)
        circles = [panel for panel in panels if panel[1].is_polar]
        for surface, view in circles:
            draw_polar_grid(surface, view, self.look)
        for layer in self.built.layers:
            draw_layer(layer, panels)
        for surface, view in circles:
            draw_polar_labels(surface, view, self.look)
        for side, axes in (("x", self.axs[0].xaxis), ("y", self.axs[0].yaxis)):
            if self._is_far(self._aesthetic(side)):
                axes.set_tick_params(bottom=False, left=False)
        if self.built.coordinates.text("clip") == "off":
            for artist in (
                artist
                for axes in self.axs
                for artist in (*axes.collections, *axes.lines, *axes.texts)
            ):
                artist.set_clip_on(False)
        self.figure.patch.set_visible(False)
        self.figure.draw(self.renderer)
        if self.keys or self.far_axes:
            overlay = Axes(self.figure, (0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
            overlay.set_axis_off()
            for keys in self.keys:
                keys.paint(partial(self._surface, overlay))
            for axis in self.far_axes:
                axis.draw(self._surface(overlay, self.axs[0]))
            overlay.draw(self.renderer)
        return self.renderer.items


def figure_items(built: BuiltPlot, area: Clip) -> list[Item]:
    """What draws a plot in an area of a page. The host's figures and settings are left alone."""
    with _RC_LOCK, matplotlib.rc_context(), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        matplotlib.rcdefaults()
        drawing = _Drawing(built, area)
        matplotlib.rcParams.update(drawing.theme.rcParams | _RC)
        return drawing.items()
