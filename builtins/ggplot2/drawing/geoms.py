"""Each geom as points, lines, areas and text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from minir.runtime import choose, message
from minir.values import NA, Array, Value, recycle, warn

from ...grid.units import in_points
from ..building.pipeline import BuiltLayer
from ..building.statistics import rows_text
from ..building.tables import Table, absent, as_column, bound, flipped, height_of, rows_of, split_by
from ..catalogue import GEOMS
from .surface import MILLIMETRE, Surface
from .views import View

_LINES = ("path", "line", "step", "function", "contour", "smooth", "ribbon", "area", "density")


def restyled(table: Table, **changes: Value) -> Table:
    return table | {
        name: recycle(as_column(value), height_of(table)) for name, value in changes.items()
    }


def _firsts(parts: list[Table]) -> Table:
    return bound(rows_of(part, slice(1)) for part in parts)


def _complete(layer: BuiltLayer, table: Table) -> Table:
    """The rows that can be drawn. Lines keep the others, as gaps."""
    names = GEOMS[layer.geom].required.split() + {
        "point": ["size", "shape", "colour"],
        "segment": ["xend", "yend"],
        "bar": ["xmin", "xmax", "ymin", "ymax"],
        "col": ["xmin", "xmax", "ymin", "ymax"],
    }.get(layer.geom, [])
    lost = np.zeros(height_of(table), bool)
    for name in names:
        lost |= absent(flipped(table, layer.flip)[name])
    if lost.any() and not layer.params.flag("na.rm"):
        warn(
            f"Removed {rows_text(int(lost.sum()))} containing missing values or values "
            f"outside the scale range (`geom_{layer.geom}()`).",
            None,
        )
    return table if layer.geom in _LINES else rows_of(table, ~lost)


class Painter:
    """Draws one layer in one panel. Its tables run along x, whichever way the layer does."""

    def __init__(self, surface: Surface, view: View, layer: BuiltLayer) -> None:
        self.surface, self.view, self.layer, self.params = surface, view, layer, layer.params
        surface.params = layer.params

    def _place(self, x: Array, y: Array) -> Array:
        return self.view.place(y, x) if self.layer.flip else self.view.place(x, y)

    def _trace(self, x: Any, y: Any) -> Array:
        x, y = np.asarray(x), np.asarray(y)
        return self.view.trace(y, x) if self.layer.flip else self.view.trace(x, y)

    def _segments(self, table: Table, x: Any, y: Any, xend: Any, yend: Any) -> None:
        x, y, xend, yend, _ = np.broadcast_arrays(x, y, xend, yend, table["group"])
        if self.view.is_bent:
            self.surface.paths(
                [self._trace(ends[:2], ends[2:]) for ends in zip(x, xend, y, yend, strict=True)],
                table,
            )
        else:
            self.surface.segments(self._place(x, y), self._place(xend, yend), table)

    def _areas(self, outlines: Iterable[tuple[Any, Any]], style: Table) -> None:
        self.surface.polygons(
            [self._trace(np.append(x, x[0]), np.append(y, y[0])) for x, y in outlines], style
        )

    def blank(self, table: Table) -> None:
        """Draws nothing."""

    def point(self, table: Table) -> None:
        self.surface.points(self._place(table["x"], table["y"]), table)

    def path(self, table: Table) -> None:
        groups = split_by(table, "group")
        if self.layer.geom == "line" and len(groups) == height_of(table):
            message(
                "`geom_line()`: Each group consists of only one observation.\nDo you need "
                "to adjust the group aesthetic?\n"
            )
        same = np.diff(bound(groups)["group"]) == 0
        table = bound(groups)
        before, after = (
            rows_of(table, np.flatnonzero(same)),
            rows_of(table, np.flatnonzero(same) + 1),
        )
        if any(
            ((before[name] != after[name]) & ~absent(before[name])).any()
            for name in ("colour", "linewidth", "alpha")
        ):
            self._segments(before, before["x"], before["y"], after["x"], after["y"])
        else:
            self.surface.paths(
                [self._trace(group["x"], group["y"]) for group in groups], _firsts(groups)
            )

    line = function = contour = path

    def step(self, table: Table) -> None:
        def stairs(group: Table) -> Table:
            doubled = rows_of(group, np.argsort(group["x"], kind="stable").repeat(2))
            x, direction = doubled["x"], self.params.text("direction", "hv")
            if direction == "mid":
                return doubled | {
                    "x": np.concatenate([x[:1], ((x[1:-1:2] + x[2::2]) / 2).repeat(2), x[-1:]])
                }
            return (
                rows_of(doubled, slice(-1)) | {"x": x[1:]}
                if direction == "hv"
                else rows_of(doubled, slice(1, None)) | {"x": x[:-1]}
            )

        self.path(bound(map(stairs, split_by(table, "group"))))

    def segment(self, table: Table) -> None:
        self._segments(table, table["x"], table["y"], table["xend"], table["yend"])

    def curve(self, table: Table) -> None:
        starts, ends = (
            self.surface.to_points(self._place(table[x], table[y]))[:, None]
            for x, y in (("x", "y"), ("xend", "yend"))
        )
        sweep = 4 * math.atan(self.params.number("curvature", 0.5)) or 1e-6
        arc = np.expm1(1j * sweep * np.linspace(0, 1, 40)) / np.expm1(1j * sweep)
        self.surface.paths(list(self.surface.from_points(starts + (ends - starts) * arc)), table)

    def abline(self, table: Table) -> None:
        left, right = self.view.ranges["x"]
        self._segments(
            table,
            left,
            table["intercept"] + table["slope"] * left,
            right,
            table["intercept"] + table["slope"] * right,
        )

    def hline(self, table: Table) -> None:
        self._segments(table, -np.inf, table["yintercept"], np.inf, table["yintercept"])

    def vline(self, table: Table) -> None:
        self._segments(table, table["xintercept"], -np.inf, table["xintercept"], np.inf)

    def rug(self, table: Table) -> None:
        for side in self.params.text("sides", "bl"):
            axis, way = (self.view.across, 1) if side in "bt" else (self.view.up, 1j)
            whole = self.surface.size.imag if side in "bt" else self.surface.size.real
            length = (
                in_points(self.params["length"], whole)[0] / whole
                if "length" in self.params
                else 0.03
            )
            if axis in table:
                along, inward = self.view.share(axis, table[axis]) * way, 1 + 1j - way
                edge = inward * (side in "tr")
                self.surface.segments(
                    along + edge,
                    along + edge + inward * length * (-1 if side in "tr" else 1),
                    table,
                )

    def rect(self, table: Table) -> None:
        table = (
            restyled(table, colour=NA, linewidth=0.0, linetype=1.0)
            if self.layer.geom == "raster"
            else table
        )
        left, right, low, high = (table[name] for name in ("xmin", "xmax", "ymin", "ymax"))
        if self.view.is_bent:
            self._areas(
                (
                    ([a, b, b, a], [d, d, c, c])
                    for a, b, c, d in zip(left, right, low, high, strict=True)
                ),
                table,
            )
        else:
            self.surface.rectangles(self._place(left, low), self._place(right, high), table)

    bar = col = tile = raster = rect

    def polygon(self, table: Table) -> None:
        groups = split_by(table, "group")
        self._areas(((group["x"], group["y"]) for group in groups), _firsts(groups))

    def _band(self, group: Table) -> None:
        known = np.flatnonzero(~np.isnan(group["x"] + group["ymin"]) & ~np.isnan(group["ymax"]))
        for rows in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            if len(rows) > 1:
                x, top, bottom = (group[name][rows] for name in ("x", "ymax", "ymin"))
                self._areas(
                    [(np.append(x, x[::-1]), np.append(top, bottom[::-1]))],
                    restyled(rows_of(group, rows[:1]), colour=NA),
                )

    def ribbon(self, table: Table) -> None:
        outline = self.params.text(
            "outline.type", "both" if self.layer.geom == "ribbon" else "upper"
        )
        for group in split_by(table, "group"):
            self._band(group)
            edges = [
                self._trace(group["x"], group[name])
                for name, kind in (("ymax", "upper"), ("ymin", "lower"))
                if outline in (kind, "both", "full")
            ]
            edges = (
                [np.concatenate([edges[0], edges[1][::-1], edges[0][:1]])]
                if outline == "full"
                else edges
            )
            self.surface.paths(edges, restyled(rows_of(group, np.zeros(len(edges), int)), alpha=NA))

    area = density = ribbon

    def smooth(self, table: Table) -> None:
        for group in split_by(table, "group"):
            if "ymin" in group and self.params.flag("se", True):
                self._band(group)
            self.path(restyled(group, alpha=NA))

    def linerange(self, table: Table) -> None:
        self._segments(table, table["x"], table["ymin"], table["x"], table["ymax"])

    def errorbar(self, table: Table) -> None:
        self.linerange(table)
        for end in (table["ymin"], table["ymax"]):
            self._segments(table, table["xmin"], end, table["xmax"], end)

    def pointrange(self, table: Table) -> None:
        self.linerange(table)
        self.point(table | {"size": table["size"] * self.params.number("fatten", 4)})

    def crossbar(self, table: Table) -> None:
        self.rect(table)
        bold = restyled(table, alpha=NA) | {
            "linewidth": table["linewidth"] * self.params.number("fatten", 2.5)
        }
        self._segments(bold, table["xmin"], table["y"], table["xmax"], table["y"])

    def boxplot(self, table: Table) -> None:
        which = np.repeat(np.arange(height_of(table)), list(map(len, table["outliers"])))
        chosen = {
            name.removeprefix("outlier."): value
            for name, value in self.params.items()
            if name.startswith("outlier.")
        }
        if len(which):
            self.point(
                restyled(rows_of(table, which), **({"stroke": 0.5} | chosen))
                | {"y": np.concatenate(list(table["outliers"]))}
            )
        x, left, right, lines = table["x"], table["xmin"], table["xmax"], restyled(table, alpha=NA)
        staple = self.params.number("staplewidth", 0) * (right - left) / 2
        for hinge, end in (("upper", "ymax"), ("lower", "ymin")):
            self._segments(lines, x, table[hinge], x, table[end])
            if staple.any():
                self._segments(lines, x - staple, table[end], x + staple, table[end])
        indent = 0
        if self.params.flag("notch"):
            indent = (1 - self.params.number("notchwidth", 0.5)) * (right - left) / 2
            side = [
                table[name] for name in ("upper", "notchupper", "middle", "notchlower", "lower")
            ]
            edges = [
                left,
                left,
                left + indent,
                left,
                left,
                right,
                right,
                right - indent,
                right,
                right,
            ]
            self._areas(
                zip(np.transpose(edges), np.transpose(side + side[::-1]), strict=True), table
            )
        else:
            self.rect(table | {"ymin": table["lower"], "ymax": table["upper"]})
        bold = lines | {"linewidth": table["linewidth"] * self.params.number("fatten", 2)}
        self._segments(bold, left + indent, table["middle"], right - indent, table["middle"])

    def violin(self, table: Table) -> None:
        for group in split_by(table, "group"):
            x, y, half = (
                group["x"],
                group["y"],
                group["violinwidth"] * (group["xmax"] - group["xmin"]) / 2,
            )
            self._areas(
                [(np.append(x - half, (x + half)[::-1]), np.append(y, y[::-1]))],
                rows_of(group, slice(1)),
            )
            marks = np.interp(
                self.params.numbers("draw_quantiles"),
                group["density"].cumsum() / group["density"].sum(),
                y,
            )
            if len(marks):
                reach = np.interp(marks, y, half)
                self._segments(
                    restyled(rows_of(group, np.zeros(len(marks), int)), alpha=NA),
                    x[0] - reach,
                    marks,
                    x[0] + reach,
                    marks,
                )

    def dotplot(self, table: Table) -> None:
        along = self.params.text("binaxis", "x")
        way, whole = (
            (1j, self.surface.size.real)
            if along == self.view.across
            else (1, self.surface.size.imag)
        )
        diameter = (
            table["binwidth"]
            * self.params.number("dotsize", 1)
            * whole
            / np.ptp(self.view.ranges[along])
        )
        index, count = table["countidx"], table["count"]
        steps = {
            "up": index - 0.5,
            "down": 0.5 - index,
            "center": index - (count + 1) / 2,
            "centerwhole": index - (count + 1) // 2,
        }
        step = steps[choose(self.params.get("stackdir"), tuple(steps))] * self.params.number(
            "stackratio", 1
        )
        places = self._place(table["x"], table["y"]) + self.surface.from_points(
            way * step * diameter
        )
        stroke = table["stroke"] / 2
        self.surface.points(
            places,
            restyled(table, shape=21.0)
            | {"stroke": stroke, "size": (diameter / 0.75 - stroke * 96 / 50.8) / MILLIMETRE},
        )

    def text(self, table: Table) -> None:
        places = self._place(table["x"], table["y"])
        letterings = self.surface.set_labels(places, table)
        kept = list(range(len(places)))
        if self.params.flag("check_overlap"):
            centres, sizes, kept = (
                self.surface.to_points(places),
                np.array([one.extent() for one in letterings]),
                [],
            )
            for at in range(len(places)):
                gaps, room = centres[kept] - centres[at], (sizes[kept] + sizes[at]) / 2
                if not ((abs(gaps.real) < room.real) & (abs(gaps.imag) < room.imag)).any():
                    kept.append(at)
        self.surface.letterings(places[kept], [letterings[at] for at in kept])

    def label(self, table: Table) -> None:
        boxed_labels(self.surface, self._place(table["x"], table["y"]), table)


def boxed_labels(surface: Surface, places: Array, table: Table) -> None:
    params = surface.params
    table = restyled(table, linewidth=params["label.size"]) if "label.size" in params else table
    quarters = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 5)))
    for at, lettering in enumerate(surface.set_labels(places, table, False)):
        box, line = lettering.box, 1.2 * table["size"][at] * MILLIMETRE
        padding, radius = (
            in_points(params[name])[0] if name in params else usual * line
            for name, usual in (("label.padding", 0.25), ("label.r", 0.15))
        )
        inset, low = padding - radius, -box.descent - 0.08 * line
        corners = np.array(
            [
                complex(box.width + inset, box.ascent + inset),
                complex(-inset, box.ascent + inset),
                complex(-inset, low - inset),
                complex(box.width + inset, low - inset),
            ]
        )
        outline = lettering.origin + (corners[:, None] + radius * quarters).ravel() * np.exp(
            1j * math.radians(lettering.angle)
        )
        surface.polygons(
            [places[at] + surface.from_points(outline)], rows_of(table, slice(at, at + 1))
        )
        surface.letterings(places[at : at + 1], [lettering])


def draw_layer(layer: BuiltLayer, panels: Sequence[tuple[Surface, View]]) -> None:
    if height_of(layer.table):
        for part in split_by(_complete(layer, layer.table), "PANEL"):
            painter = Painter(*panels[int(part["PANEL"][0]) - 1], layer)
            getattr(painter, layer.geom)(flipped(part, layer.flip))
