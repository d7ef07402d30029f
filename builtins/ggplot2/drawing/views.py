"""Coordinate systems: where a panel puts each x and y."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import Array, as_doubles, current, make_list

from ...rlang.quosures import as_function
from ...scales.bounds import fractions
from ...scales.transforms import find_transform
from ..building.scales import Scale
from ..building.tables import Settings, settings_of

_POLAR_RADIUS = 0.4


class Axis(NamedTuple):
    """What one side of a panel shows. Places run from 0 to 1."""

    places: Array
    labels: list[Any]
    minor: Array


class View:
    """Places are complex numbers, from 0 at a panel's bottom left to 1 + 1j at its top right."""

    def __init__(self, coordinates: Settings, x: Scale, y: Scale) -> None:
        self.given, self.scales = coordinates, {"x": x, "y": y}
        kind = coordinates.text("kind")
        self.is_polar = kind == "polar"
        self.is_bent = self.is_polar or kind.startswith("trans")
        turned = kind == "flip" or (self.is_polar and coordinates.text("theta", "x") == "y")
        self.across, self.up = "yx" if turned else "xy"
        """In polar coordinates, the angle and the radius."""
        self.warps = {axis: find_transform(coordinates.get(axis)).forward for axis in "xy"}
        self.ranges = {axis: self._range(axis) for axis in "xy"}

    def _range(self, axis: str) -> Array:
        scale = self.scales[axis]
        if self.is_polar:
            return scale.extent(padding=(0, 0.5 * (axis == self.across)))
        zoom, expand = self.given.get(f"{axis}lim"), self.given.flag("expand", True)
        if axis not in self.given:
            return scale.extent(zoom, expand)
        warp = find_transform(self.given[axis])
        ends = warp.forward(scale.extent(zoom, False))
        return warp.inverse(ends + np.array([-0.05, 0.05]) * expand * (ends[1] - ends[0]))

    def share(self, axis: str, values: Array) -> Array:
        """How far along an axis values are; infinite ones are at its ends."""
        at = fractions(self.warps[axis](values), self.warps[axis](self.ranges[axis]))
        return np.where(np.isinf(values), values > 0, at)

    def place(self, x: Array, y: Array) -> Array:
        shares = {"x": self.share("x", x), "y": self.share("y", y)}
        across, up = shares[self.across], shares[self.up]
        return self.around(across, _POLAR_RADIUS * up) if self.is_polar else across + 1j * up

    def around(self, turns: Array, radius: Array | float) -> Array:
        angle = (2 * np.pi * turns + self.given.number("start", 0)) * self.given.number(
            "direction", 1
        )
        return 0.5 + 0.5j + 1j * radius * np.exp(-1j * angle)

    def trace(self, x: Array, y: Array) -> Array:
        """The places along a path, with enough between them to show how the view bends it."""
        if self.is_bent and len(x) > 1:
            x, y = (
                np.where(np.isinf(values), values.clip(*np.sort(self.ranges[axis])), values)
                for axis, values in (("x", x), ("y", y))
            )
            lengths = np.maximum(abs(np.diff(self.share("x", x))), abs(np.diff(self.share("y", y))))
            steps = np.concatenate(
                [[0], np.ceil(np.nan_to_num(lengths).clip(1e-3, 2) * 120).cumsum()]
            )
            x, y = (np.interp(np.arange(steps[-1] + 1), steps, values) for values in (x, y))
        return self.place(x, y)

    def axis(self, name: str) -> Axis:
        scale, shown = self.scales[name], self.ranges[name]
        values, labels = scale.ticks(shown)
        places = self.share(name, scale.map(values) if values.dtype == object else values)
        minor = self.share(name, scale.minor_breaks(shown))
        inside = np.flatnonzero(abs(places - 0.5) < 0.5 + 1e-9)
        return Axis(
            places[inside].clip(0, 1), [labels[at] for at in inside], minor[abs(minor - 0.5) <= 0.5]
        )

    def second_axis(self, name: str) -> Axis:
        """The ticks of `sec.axis`."""
        first = self.scales[name]
        given = settings_of(first.given["sec.axis"])
        if given.flag("copies") and not given.pick("breaks", "labels"):
            return self.axis(name)
        function = given.get("transform") or given.get("trans") or current().builtin("identity")
        low, high = self.ranges[name]
        grid = np.linspace(low, high, 1000)
        values = as_doubles(call(as_function(function), first.original(grid)))
        second = Scale(
            name,
            make_list(
                {"kind": first.kind}
                | {key: given[key] for key in ("breaks", "labels") if key in given}
            ),
        )
        second.train(values)
        ticks, order = second.ticks(), np.argsort(values)
        return Axis(
            self.share(name, np.interp(ticks.values, values[order], grid[order])),
            ticks.labels,
            np.empty(0),
        )

    def aspect(self) -> float | None:
        """The panel's height over its width, if that is fixed."""
        if self.is_polar:
            return 1
        ratio = self.given.number("ratio", 0)
        if self.given.text("kind") == "quickmap":
            ratio = 1 / math.cos(math.radians(self.ranges["y"].mean()))
        return float(ratio * np.ptp(self.ranges["y"]) / np.ptp(self.ranges["x"])) or None
