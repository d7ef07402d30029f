"""The colours, sizes, shapes and line types that scales hand out."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import (
    NA,
    NA_REAL,
    Array,
    Character,
    RError,
    Value,
    as_doubles,
    as_strings,
    is_atomic,
    names_of,
    warn,
)

from ...scales.bounds import fractions
from ...scales.palettes import gradient
from ...scales.transforms import Transform
from ..scale_functions import PALETTE_ARGUMENTS
from .tables import Settings, as_column, objects

_SHAPES = {True: (16, 17, 15, 3, 7, 8), False: (1, 2, 0, 3, 7, 8)}
_LINE_TYPES = [
    "solid",
    "22",
    "42",
    "44",
    "13",
    "1343",
    "73",
    "2262",
    "12223242",
    "F282",
    "F4448444",
    "224282F2",
    "F1",
]
RANGES = {"size": (1, 6), "linewidth": (1, 6), "alpha": (0.1, 1)}


def _padded(values: Array, count: int) -> Array:
    """Values cut to a length, or filled to it with missing ones."""
    return np.concatenate([values, np.full(count, None if values.dtype == object else NA_REAL)])[
        :count
    ]


class Palette(NamedTuple):
    aesthetic: str
    given: Settings
    transform: Transform

    def missing(self, like: Array) -> Any:
        is_grey = (
            self.aesthetic in ("colour", "fill")
            and self.given.flag("na.translate", True)
            and self.given.text("colouring") not in ("brewer", "viridis_d")
        )
        value = self.given.get("na.value", "grey50" if is_grey else NA)
        return as_strings(value)[0] if like.dtype == object else as_doubles(value)[0]

    def _palette_function(self, name: str, **defaults: Value) -> Value:
        arguments = self.given.pick(
            *set(PALETTE_ARGUMENTS[self.given.text("colouring")].split()) - {"values", "space"}
        )
        return call(f"scales::{name}_pal", **(defaults | arguments))

    def discrete(self, levels: list[str]) -> Array:
        count, palette = len(levels), self.given.text("colouring")
        if palette == "manual":
            given = self.given["values"]
            values = as_column(
                call("as.character", given)
                if self.aesthetic in ("colour", "fill")
                else call("unlist", given)
            )
            breaks = self.given.get("breaks")
            names = names_of(given) or (as_strings(breaks) if is_atomic(breaks) else None)
            if names:
                by_name = dict(zip(names, values, strict=False))
                return np.array(
                    [by_name.get(level, self.missing(values)) for level in levels], values.dtype
                )
            if len(values) < count:
                raise RError(
                    f"Insufficient values in manual scale. {count} needed but only "
                    f"{len(values)} provided."
                )
            return values[:count]
        if palette == "shape":
            if count > 6:
                warn(
                    "The shape palette can deal with a maximum of 6 discrete values "
                    "because more than 6 becomes difficult to discriminate\nyou have "
                    f"requested {count} values. Consider specifying shapes manually if you "
                    "need that many of them.",
                    None,
                )
            return _padded(np.array(_SHAPES[self.given.flag("solid", True)], float), count)
        if palette == "linetype":
            return _padded(objects(_LINE_TYPES), count)
        if palette == "range":
            low, high = self.given.numbers(
                "range", *((0.1, 1) if self.aesthetic == "alpha" else (2, 6))
            )
            return (
                np.sqrt(np.linspace(low**2, high**2, count))
                if self.aesthetic == "size"
                else np.linspace(low, high, count)
            )
        return objects(
            as_strings(call(self._palette_function(palette.removesuffix("_d")), count))
            if count
            else []
        )

    def continuous(self, column: Array, limits: Array) -> Array:
        palette, given = self.given.text("colouring"), self.given
        at = fractions(column, limits)
        if palette == "area":
            return np.sqrt(abs(column) / limits[1]) * given.number("max_size", 6)
        if palette in ("range", "radius"):
            low, high = given.numbers("range", *RANGES[self.aesthetic])
            return low + (high - low) * (
                np.sqrt(at) if (palette, self.aesthetic) == ("range", "size") else at
            )
        if palette in ("shape", "linetype"):
            raise RError(
                f"A continuous variable cannot be mapped to the {palette} aesthetic.\nMake "
                "it a category with `factor()`."
            )
        if palette == "gradient":
            stops = Character([given.text("low", "#132B43"), given.text("high", "#56B1F7")])
        elif palette == "gradient2":
            stops = Character(
                [
                    given.text("low", "#832424"),
                    given.text("mid", "white"),
                    given.text("high", "#3A3A98"),
                ]
            )
            middle = self.transform.forward(given.numbers("midpoint", 0))
            at = (column - middle) / (2 * abs(limits - middle).max()) + 0.5
        elif palette == "distiller":
            stops = call(self._palette_function("brewer", direction=-1.0), 7)
        else:
            stops = (
                call(self._palette_function("viridis"), 6)
                if palette == "viridis_c"
                else given["colours"]
            )
        return gradient(stops, at, given.numbers("values") if "values" in given else None)
