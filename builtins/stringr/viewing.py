"""Showing strings as they are, with a pattern's matches marked."""

from __future__ import annotations

import re

from minir.formatting.strings import escape
from minir.runtime import builtin, message, write_lines
from minir.values import NO_DOTS, Character, Dots, Integer, Value, as_integers, get_attr

from ..base.paste import texts_of
from .matching import text_pattern

_MOST_SHOWN = 20


@builtin("str_view")
def str_view(string: Value, pattern: Value = None, match: Value = True) -> Value:
    """Show strings without quotes or escapes; with a pattern, those that match it."""
    shown: dict[int, str] = {}
    for at, text in enumerate(texts_of(string), 1):
        marked, count = text, 0
        if pattern is not None and text is not None:
            marked, count = text_pattern(pattern).subn(r"<\g<0>>", text)
        if pattern is None or type(match) is not bool or match == bool(count):
            shown[at] = re.sub(
                r"[^\S \n]+",
                lambda blank: f"{{{escape(blank[0], '')}}}",
                "NA" if marked is None else marked,
            )
    return Character(list(shown.values()), {"id": Integer(list(shown)), "class": "stringr_view"})


@builtin("print.stringr_view", visible=False)
def print_view(x: Character, dots: Dots = NO_DOTS, n: float = _MOST_SHOWN) -> Value:
    """Print the first `n` strings beside their positions."""
    labels = [f"[{at}]" for at in as_integers(get_attr(x, "id"))[: int(min(n, len(x)))].tolist()]
    if not len(x):
        message("✖ Empty `string` provided.")
    for label, text in zip(labels, x.data.tolist(), strict=False):
        width = len(labels[-1])
        write_lines(f"{label:>{width}} │ " + text.replace("\n", f"\n{' ' * width} │ "))
    if len(x) > len(labels):
        write_lines(f"... and {len(x) - len(labels)} more")
    return x
