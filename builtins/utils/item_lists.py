"""Bulleted and numbered lists as lines of text."""

from __future__ import annotations

import string
from typing import Literal

from minir.runtime import builtin, call, int_option
from minir.values import (
    MISSING,
    Character,
    Integer,
    Missing,
    RError,
    Value,
    as_strings,
    default,
    is_atomic,
    length_of,
)


def _listed(x: Value, labels: list[str], offset: int, width: float | Missing) -> Value:
    width = 0.9 * int_option("width") if width is MISSING else width
    margin = offset + max(map(len, labels), default=0) + 1
    lines: list[str] = []
    for label, text in zip(labels, as_strings(x), strict=True):
        first, *rest = as_strings(call("strwrap", default(text, "NA"), width=width - margin))
        lines += [f"{label} ".rjust(margin) + first, *(" " * margin + line for line in rest)]
    return Character(lines)


@builtin("formatUL")
def bulleted(
    x: Value, label: Value = "*", offset: int = 0, width: float | Missing = MISSING
) -> Value:
    """Strings as the items of a list with bullets."""
    if not length_of(label) or not is_atomic(label):
        raise RError("invalid 'label' argument")
    labels = call("paste", call("rep_len", call("as.character", label), length_of(x)))
    return _listed(x, as_strings(labels), offset, width)


@builtin("formatOL")
def numbered(
    x: Value,
    type: Literal["arabic", "1", "A", "a", "I", "i"] = "arabic",
    offset: int = 0,
    start: int = 1,
    width: float | Missing = MISSING,
) -> Value:
    """Strings as the items of a list with numbers, letters or Roman numerals."""
    numbers = Integer(range(start, start + length_of(x)))
    if type in ("A", "a"):
        labels = list(string.ascii_uppercase[start - 1 :][: len(numbers)])
        if len(labels) < len(numbers):
            raise RError("too many list items (at most up to 26)")
    else:
        labels = as_strings(
            call("as.character", call("as.roman", numbers) if type in "Ii" else numbers)
        )
    return _listed(x, [f"{n.lower() if type.islower() else n}." for n in labels], offset, width)
