"""Reading R's ways to give line types, plotting symbols and labels."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from minir.graphics import Pen
from minir.runtime import call
from minir.values import (
    NA_INTEGER,
    Array,
    Call,
    Expression,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_integers,
    as_strings,
    is_atomic,
    is_character,
    is_object,
)

Style = Mapping[str, Any]
"""Graphical parameters by name. Those that can differ between items are R vectors."""
Label = str | Call | Symbol | None

LINE_TYPES = {
    "blank": None,
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}
LINE_ENDS = ("round", "butt", "square")
LINE_JOINS = ("round", "mitre", "bevel")


def line_patterns(lty: Value) -> list[str | None]:
    """Each line type as hexadecimal digits: empty for solid, `None` for blank."""
    if is_character(lty):
        return [_pattern(text) for text in as_strings(lty)]
    numbers, patterns = as_doubles(lty), list(LINE_TYPES.values())
    if (numbers < 0).any():
        raise RError("invalid line type: must be length 2, 4, 6 or 8 ")
    return [patterns[(int(n) - 1) % 6 + 1] if n >= 1 else None for n in numbers.tolist()] or [""]


def _pattern(text: str | None) -> str | None:
    if text is None or text in LINE_TYPES:
        return LINE_TYPES.get(text or "blank")
    if len(text) not in (2, 4, 6, 8):
        raise RError("invalid line type: must be length 2, 4, 6 or 8 ")
    if not re.fullmatch("[0-9a-fA-F]+", text):
        raise RError("invalid hex digit in 'color' or 'lty'")
    if "0" in text:
        raise RError("invalid line type: zeroes are not allowed")
    return text.upper()


def option_named(value: Value, options: tuple[str, ...], what: str) -> str:
    """A line end or join, given by name or by number from 0."""
    if not is_character(value):
        return options[as_integers(value)[0] % len(options)]
    if as_strings(value)[0] not in options:
        raise RError(f"invalid line {what}")
    return as_strings(value)[0]


def make_pen(style: Style, pattern: str | None, lwd: float) -> Pen | None:
    """`None` when the line is not to be drawn."""
    if pattern is None or not 0 <= lwd < np.inf:
        return None
    cap = option_named(style["lend"], LINE_ENDS, "end")
    # A round or square cap lengthens each dash by the line's width.
    unit, overhang = 0.75 * max(lwd, 1), cap != "butt"
    dashes = tuple(
        unit * (int(digit, 16) + (overhang if at % 2 else -overhang))
        for at, digit in enumerate(pattern)
    )
    return Pen(max(0.75 * lwd, 0.01), dashes, cap, option_named(style["ljoin"], LINE_JOINS, "join"))


def symbol_codes(pch: Value) -> Array:
    """Plotting symbols as numbers: 0 to 25, a character's code, or `NA_INTEGER` for none."""
    if is_character(pch):
        return np.array([ord(text[0]) if text else NA_INTEGER for text in as_strings(pch)])
    if isinstance(pch, List):
        return np.concatenate([symbol_codes(one) for one in pch.data])
    if not is_atomic(pch):
        raise RError("invalid plotting symbol")
    if (type(pch) is bool or type(pch) is Logical) and (as_integers(pch) != NA_INTEGER).any():
        raise RError("only NA allowed in logical plotting symbol")
    codes = as_integers(pch)
    return np.where(codes == NA_INTEGER, codes, np.abs(codes))


def labels_of(value: Value) -> list[Label]:
    """Annotation as strings and mathematical expressions; `None` where it is NA."""
    if type(value) is Call and not is_object(value) or type(value) is Symbol:
        return [value]
    if type(value) is Expression:
        return [
            part if type(part) in (Call, Symbol) else Call(Symbol("{"), [part])
            for part in value.data
        ]
    if type(value) is Call:
        return [value.with_attrs(None)]
    return as_strings(call("as.character", value) if is_object(value) else value)
