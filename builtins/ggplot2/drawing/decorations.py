"""The axes that plotnine lacks: around a circle, and at the top or right of a panel."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.values import Value

from ...grDevices.colors import color_code
from ..building.tables import Table
from ..themes import Look
from .geoms import restyled
from .lettering import in_cells, largest
from .surface import Surface
from .views import Axis, View

_RIM = 0.45


def _line_style(element: dict[str, Value], count: int) -> Table:
    return restyled(
        {"group": np.zeros(count)},
        **{name: element[name] for name in ("colour", "linewidth", "linetype")},
    )


def draw_panel_outline(surface: Surface, look: Look) -> None:
    """The edge of the panel's background, which plotnine leaves out."""
    element = look.element("panel.background")
    if element and color_code(element["colour"]) & 255:
        surface.paths([np.array([0, 1, 1 + 1j, 1j, 0])], _line_style(element, 1))


def draw_polar_grid(surface: Surface, view: View, look: Look) -> None:
    angles, radii = view.axis(view.across), view.axis(view.up)
    for kind, turns in (("minor", angles.minor), ("major", angles.places)):
        if element := look.element(f"panel.grid.{kind}.{view.across}"):
            surface.segments(
                view.around(turns, 0), view.around(turns, _RIM), _line_style(element, len(turns))
            )
    if element := look.element(f"panel.grid.major.{view.up}"):
        rings = [
            view.around(np.linspace(0, 1, 100), radius) for radius in [*0.4 * radii.places, _RIM]
        ]
        surface.paths(rings, _line_style(element, len(rings)))


def draw_polar_labels(surface: Surface, view: View, look: Look) -> None:
    turns, labels, _ = view.axis(view.across)
    if len(turns) > 1 and turns[-1] - turns[0] > 0.992:
        turns, labels = turns[1:], [*labels[1:-1], f"{labels[0]}/{labels[-1]}"]
    if element := look.element("axis.text.x"):
        surface.letterings(
            view.around(turns, _RIM),
            in_cells(labels, element | {"hjust": 0.5, "vjust": 0.5}, False, False),
        )


class FarAxis:
    """An axis at the top or right."""

    def __init__(self, side: str, axis: Axis, title: Any, look: Look) -> None:
        self.side, self.places = side, axis.places
        name, on_top = ("x.top", True) if side == "top" else ("y.right", False)
        self.outward = 1j if on_top else 1
        self.ticks = look.element(f"axis.ticks.{name}")
        self.tick_length = look.length("axis.ticks.length") * bool(self.ticks)
        self.labels = in_cells(axis.labels, look.element(f"axis.text.{name}"), on_top, not on_top)
        self.title = in_cells(
            [title],
            look.element(f"axis.title.{name}") if title is not None else {},
            on_top,
            not on_top,
        )
        self.depth = self.tick_length + abs(largest(self.labels)) + abs(largest(self.title))

    def draw(self, surface: Surface) -> None:
        """`surface` is the panel's rectangle, without clipping."""
        along, step = 1 + 1j - self.outward, surface.from_points(self.outward)
        feet = self.outward + self.places * along
        if self.ticks:
            surface.segments(
                feet, feet + step * self.tick_length, _line_style(self.ticks, len(feet))
            )
        surface.letterings(feet + step * self.tick_length, self.labels)
        surface.letterings(
            np.array([self.outward + along / 2 + step * (self.depth - abs(largest(self.title)))]),
            self.title,
        )
