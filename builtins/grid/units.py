"""Lengths with units, and arrowheads."""

from __future__ import annotations

from typing import Literal

from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_str,
    get_attr,
    inherits,
    make_list,
)

_POINTS = {
    "points": 72 / 72.27,
    "bigpts": 1.0,
    "inches": 72.0,
    "cm": 72 / 2.54,
    "mm": 72 / 25.4,
    "lines": 14.4,
    "char": 12.0,
}
_SPELLINGS = {
    "pt": "points",
    "point": "points",
    "in": "inches",
    "inch": "inches",
    "line": "lines",
    "centimetres": "cm",
    "centimeters": "cm",
}


@builtin("unit")
def make_unit(x: Value, units: str) -> Value:
    """Lengths in a unit such as "cm", "in", "pt", "lines" or "npc"."""
    units = _SPELLINGS.get(units, units)
    if units not in (*_POINTS, "npc", "null"):
        raise RError("Invalid unit")
    return Double(as_doubles(x), {"class": Character(("simpleUnit", "unit")), "unit": units})


def in_points(length: Value, whole: float = 0) -> Array:
    """A unit in the display list's points. `whole` is the length of 1 npc."""
    if not inherits(length, "unit"):
        raise RError('a length must be a <unit> object, such as `unit(1, "cm")`')
    return as_doubles(length) * _POINTS.get(as_str(get_attr(length, "unit")), whole)


@builtin("format.unit", "as.character.unit")
def format_unit(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Lengths as text, each with its unit."""
    return call("paste0", as_doubles(x), get_attr(x, "unit"))


@builtin("print.unit", visible=False)
def print_unit(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show lengths with their units."""
    call("print", format_unit(x), quote=False)
    return x


@builtin("is.unit")
def is_unit(x: Value) -> bool:
    """Whether a value is a length with a unit."""
    return inherits(x, "unit")


@builtin("arrow")
def make_arrow(
    angle: float = 30.0,
    length: Value = None,
    ends: Literal["last", "first", "both"] = "last",
    type: Literal["open", "closed"] = "open",
) -> Value:
    """An arrowhead for a line or segment."""
    length = make_unit(0.25, "inches") if length is None else length
    in_points(length)
    return make_list({"angle": angle, "length": length, "ends": ends, "type": type}, "arrow")
