"""Joining strings."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle, islice, repeat
from typing import Any

from minir.formatting.strings import display_width
from minir.runtime import builtin, call, option
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    RError,
    Value,
    as_int,
    as_strings,
    explicit_class,
    is_character,
    is_object,
    type_of,
)
from minir.values.number_text import number_text, scientific_penalty

_EXACT_TEXTS = frozenset({str, int})
"""Scalars that Python spells as R does."""


def texts_of(value: Value) -> list[Any]:
    """R's `as.character`, with dispatch; `None` is NA."""
    if type(value) is str:
        return [value]
    if type(value) is int:
        return [str(value)]
    if type(value) is float:
        return [number_text(value, scientific_penalty())]
    if is_object(value):
        is_plain_factor = explicit_class(value) in (["factor"], ["ordered", "factor"])
        value = value if is_plain_factor else call("as.character", value)
    elif type(value) is Integer and NA_INTEGER not in value.data:
        return list(map(str, value.data.tolist()))
    return as_strings(value)


def has_missing(texts: list[Any]) -> bool:
    # Looking for a string that is NA or empty is three times as quick as looking for NA.
    return not all(texts) and None in texts


def spelt_out(texts: list[Any]) -> list[str]:
    """Strings with "NA" for the missing ones."""
    return ["NA" if text is None else text for text in texts] if has_missing(texts) else texts


def recycled(items: list[Any], count: int) -> Iterable[Any]:
    if len(items) == count:
        return items
    return repeat(items[0], count) if len(items) == 1 else islice(cycle(items), count)


def _single(value: Value, error: str) -> str:
    if type(value) is str:
        return value
    texts = as_strings(value) if is_character(value) else []
    if not texts or texts[0] is None:
        raise RError(error)
    return texts[0]


@builtin("paste")
def paste(dots: Dots, sep: Value = " ", collapse: Value = None, recycle0: bool = False) -> Value:
    """Join values into strings, element by element.

    ...: the values; shorter ones are recycled.
    sep: what goes between the pieces of each string.
    collapse: if given, what joins the strings into one.
    recycle0: whether an empty argument makes the result empty.

    Example:
        paste("Group", 1:3)
        paste(c("a", "b"), collapse = " and ")
    """
    sep = _single(sep, "invalid separator")
    if collapse is None and dots.values and _EXACT_TEXTS.issuperset(map(type, dots.values)):
        return sep.join(map(str, dots.values))
    columns = [[x] if type(x) is str else spelt_out(texts_of(x)) for x in dots.values]
    if (point := option("OutDec")) != ".":
        for at, value in enumerate(dots.values):
            if type_of(value) in ("double", "complex") and not is_object(value):
                columns[at] = [text.replace(".", point) for text in columns[at]]
    count = 0 if recycle0 and not all(columns) else max(map(len, columns), default=0)
    if count == 1 and collapse is None:
        return sep.join([column[0] if column else "" for column in columns])
    if len(columns) == 1:
        texts = columns[0]
    else:
        rows = zip(*(recycled(column or [""], count) for column in columns), strict=True)
        texts = list(map(sep.join, rows))
    if collapse is None:
        return Character(texts)
    return _single(collapse, "invalid 'collapse' argument").join(texts)


@builtin("paste0")
def paste0(dots: Dots, collapse: Value = None, recycle0: bool = False) -> Value:
    """Join values into strings with nothing between the pieces.

    ...: the values; shorter ones are recycled.
    collapse: if given, what joins the strings into one.
    recycle0: whether an empty argument makes the result empty.

    Example:
        paste0("x", 1:3)
    """
    return paste(dots, "", collapse, recycle0)


def cut_to_width(text: str, width: int) -> str:
    """The longest start of a string that fits a width."""
    if text.isascii():
        return text[:width]
    for at, character in enumerate(text):
        width -= display_width(character)
        if width < 0:
            return text[:at]
    return text


@builtin("toString", dispatch="generic")
def to_string(x: Value, width: Value = None, dots: Dots = NO_DOTS) -> str:
    """The elements as one string, with commas between them.

    x: the values.
    width: the most characters in the result.

    Example:
        toString(1:5)
    """
    text = ", ".join(spelt_out(texts_of(x)))
    limit = 0 if width is None else as_int(width, "width")
    if limit < 0:
        raise RError("'width' must be positive")
    if limit and display_width(text) > limit:
        return cut_to_width(text, max(limit, 6) - 4) + "...."
    return text
