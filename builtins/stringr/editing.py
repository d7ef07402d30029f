"""Joining, cutting, padding and recasing strings."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Callable
from typing import Any, Literal

from minir.formatting.strings import display_width
from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    NA_INTEGER,
    NA_STRING,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    RError,
    Value,
    as_str,
    box,
    is_scalar_na,
)

from ..base.ordering import order_positions
from ..base.paste import texts_of
from .matching import in_step, named_like


def _mapped(string: Value, change: Callable[..., Any], *more: Value) -> Value:
    columns = [box(value).items() for value in more]
    result = Character(
        [
            None if text is None or any(map(is_scalar_na, rest)) else change(text, *rest)
            for text, *rest in in_step(texts_of(string), *columns)
        ]
    )
    return named_like(string, result)


def _title(text: str) -> str:
    return re.sub(r"\w[\w']*", lambda match: match[0].capitalize(), text)


_CHANGES: dict[str, Callable[[str], str]] = {
    "str_to_upper": str.upper,
    "str_to_lower": str.lower,
    "str_to_title": _title,
    "str_to_sentence": str.capitalize,
    "str_squish": lambda text: " ".join(text.split()),
}


@builtin("str_to_upper", "str_to_lower", "str_to_title", "str_to_sentence", "str_squish")
def recased(ctx: Context, string: Value, locale: Literal["en"] = "en") -> Value:
    """Change the case of strings; `str_squish` tidies their white space."""
    return _mapped(string, _CHANGES[ctx.generic])


@builtin("str_length")
def str_length(string: Value) -> Value:
    """The number of characters in each string."""
    sizes = [NA_INTEGER if text is None else len(text) for text in texts_of(string)]
    return named_like(string, Integer(sizes))


@builtin("str_equal", snake_case=True)
def str_equal(x: Character, y: Character, ignore_case: bool = False) -> Value:
    """Whether strings are the same text, however their accents are encoded."""

    def plain(strings: Character) -> Value:
        texts = [text and unicodedata.normalize("NFC", text) for text in texts_of(strings)]
        return Character([text and text.casefold() for text in texts] if ignore_case else texts)

    return call("==", plain(x), plain(y))


@builtin("str_unique")
def str_unique(string: Character) -> Value:
    """The strings without repeats."""
    return call("[", string, call("!", call("duplicated", string)))


@builtin("str_flatten_comma")
def str_flatten_comma(string: Value, last: str | None = None, na_rm: bool = False) -> Value:
    """Join all the strings into one, with commas."""
    is_pair = len(texts_of(string)) == 2
    return str_flatten(string, ", ", last.removeprefix(",") if last and is_pair else last, na_rm)


@builtin("str_c")
def str_c(dots: Dots = NO_DOTS, sep: str = "", collapse: str | None = None) -> Value:
    """Join strings element by element; a missing one makes the result missing."""
    vectors = [texts_of(value) for value in dots.values if value is not None]
    joined = Character([None if None in row else sep.join(row) for row in in_step(*vectors)])
    return joined if collapse is None else str_flatten(joined, collapse)


@builtin("str_flatten")
def str_flatten(
    string: Value, collapse: str = "", last: str | None = None, na_rm: bool = False
) -> Value:
    """Join all the strings into one."""
    given = texts_of(string)
    texts = [text for text in given if text is not None]
    if len(texts) < len(given) and not na_rm:
        return NA_STRING
    return (
        collapse.join(texts[:-1]) + last + texts[-1]
        if last and len(texts) > 1
        else collapse.join(texts)
    )


def _span(text: str, start: float, end: float) -> tuple[int, int]:
    first, last = (at if at >= 0 else len(text) + at + 1 for at in (start, end))
    return int(max(first - 1, 0)), int(min(max(last, 0), len(text)))


@builtin("str_sub")
def str_sub(string: Value, start: Value = 1, end: Value = -1) -> Value:
    """Part of each string; negative positions count from the end."""
    return _mapped(string, lambda text, *ends: text[slice(*_span(text, *ends))], start, end)


@builtin("str_sub<-")
def set_str_sub(string: Value, start: Value = 1, end: Value = -1, value: Value = REQUIRED) -> Value:
    """Replace part of each string."""

    def replace(text: str, first: float, last: float, new: Value) -> str:
        left, right = _span(text, first, last)
        return text[:left] + as_str(new) + text[max(left, right) :]

    return _mapped(string, replace, start, end, value)


@builtin("str_trim")
def str_trim(string: Value, side: Literal["both", "left", "right"] = "both") -> Value:
    """Remove white space from the ends of strings."""
    return _mapped(string, {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side])


@builtin("str_pad")
def str_pad(
    string: Value, width: Value, side: Literal["left", "right", "both"] = "left", pad: Value = " "
) -> Value:
    """Fill strings to a width."""

    def filled(text: str, size: float, mark: Value) -> str:
        gap = max(int(size) - display_width(text), 0)
        left = {"left": gap, "right": 0, "both": gap // 2}[side]
        return as_str(mark) * left + text + as_str(mark) * (gap - left)

    return _mapped(string, filled, width, pad)


@builtin("str_trunc")
def str_trunc(
    string: Value,
    width: int,
    side: Literal["right", "left", "center"] = "right",
    ellipsis: str = "...",
) -> Value:
    """Cut long strings to a width."""
    room = width - len(ellipsis)
    if room < 0:
        raise RError("`width` is shorter than `ellipsis`.")
    head = {"right": room, "left": 0, "center": (room + 1) // 2}[side]
    return _mapped(
        string,
        lambda text: (
            text if len(text) <= width else text[:head] + ellipsis + text[len(text) - room + head :]
        ),
    )


@builtin("str_dup")
def str_dup(string: Value, times: Value) -> Value:
    """Repeat each string."""
    return _mapped(string, lambda text, count: text * int(count), times)


@builtin("str_wrap")
def str_wrap(string: Value, width: int = 80) -> Value:
    """Break each string into lines of at most `width` characters."""
    return _mapped(
        string,
        lambda text: textwrap.fill(" ".join(text.split()), max(width, 1), break_long_words=False),
    )


@builtin("str_replace_na")
def str_replace_na(string: Value, replacement: str = "NA") -> Value:
    """Turn missing strings into text."""
    return named_like(
        string, Character([replacement if text is None else text for text in texts_of(string)])
    )


@builtin("str_sort", "str_order")
def str_sort(
    ctx: Context,
    x: Character,
    decreasing: bool = False,
    locale: Literal["en"] = "en",
    numeric: bool = False,
) -> Value:
    """Sort strings, or give their order; `numeric` compares digits as numbers."""
    key = (
        _mapped(x, lambda text: re.sub(r"\d+", lambda digits: digits[0].zfill(30), text))
        if numeric
        else x
    )
    order = order_positions([key], decreasing)
    return call("[", x, order + 1) if ctx.generic == "str_sort" else Integer(order + 1)
