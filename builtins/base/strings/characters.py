"""Counting, cutting, repeating and translating the characters of strings."""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from minir.formatting.strings import display_width
from minir.runtime import builtin, option
from minir.values import (
    INT_MAX,
    MISSING,
    NA,
    NA_INTEGER,
    Character,
    Integer,
    Logical,
    RError,
    Value,
    as_bool,
    as_integers,
    as_strings,
    is_character,
    is_factor,
    is_scalar_na,
    keep_attrs,
    length_of,
)

from ..paste import cut_to_width, has_missing, recycled, spelt_out, texts_of
from .elementwise import map_texts, text_attrs, utf8
from .search import first_text

_MEASURES: dict[str, Callable[[str], int]] = {
    "chars": len,
    "bytes": lambda text: len(utf8(text)),
    "width": display_width,
}


@builtin("nchar", dispatch="internal")
def nchar(x: Value, type: str = "chars", allowNA: bool = False, keepNA: Value = NA) -> Value:
    """The number of characters in each string.

    x: the strings.
    type: what to count: "chars", "bytes" or "width".
    keepNA: whether a missing string gives NA rather than 2.

    Example:
        nchar(c("one", "three"))
    """
    kind = type if type in _MEASURES else next((k for k in _MEASURES if k.startswith(type)), "")
    if not kind or not type:
        raise RError("invalid 'type' argument")
    measure = _MEASURES[kind]
    if isinstance(x, str):
        return measure(x)
    if is_factor(x):
        raise RError("'nchar()' requires a character vector")
    keep = kind != "width" if is_scalar_na(keepNA) else as_bool(keepNA)
    unknown = NA_INTEGER if keep else 2
    if has_missing(texts := as_strings(x)):
        sizes = [unknown if text is None else measure(text) for text in texts]
    else:
        sizes = np.fromiter(map(measure, texts), np.int32, len(texts))
    return Integer(sizes, keep_attrs(x))


@builtin("nzchar", primitive=True)
def nzchar(x: Value, keepNA: Value = False) -> Value:
    """Whether each string has any characters."""
    if is_factor(x):
        raise RError("'nzchar()' requires a character vector")
    unknown = NA_INTEGER if not is_scalar_na(keepNA) and as_bool(keepNA, "keepNA") else 1
    return Logical([unknown if t is None else t != "" for t in as_strings(x)])


def _bounds(value: Value, count: int) -> Any:
    numbers = as_integers(value).tolist()
    if count and not numbers:
        raise RError("invalid substring arguments")
    return recycled(numbers, count)


def _substrings(texts: list[Any], start: Value, stop: Value) -> list[Any]:
    count = len(texts)
    return [
        None
        if text is None or first == NA_INTEGER or last == NA_INTEGER
        else text[first - 1 if first > 0 else 0 : last if last > 0 else 0]
        for text, first, last in zip(
            texts, _bounds(start, count), _bounds(stop, count), strict=True
        )
    ]


@builtin("substr")
def substr(x: Value, start: Value, stop: Value) -> Value:
    """Part of each string.

    x: the strings.
    start: the position of the first character to keep.
    stop: the position of the last.

    Example:
        substr("statistics", 1, 4)
    """
    if type(start) in (int, float) and type(stop) in (int, float) and 1 <= start <= stop < INT_MAX:
        return map_texts(itemgetter(slice(int(start) - 1, int(stop))), x, text_attrs(x))
    return Character(_substrings(texts_of(x), start, stop), text_attrs(x))


@builtin("substring")
def substring(text: Value, first: Value, last: Value = 1000000) -> Value:
    """Parts of strings; unlike `substr`, it gives one for each of `first` and `last`."""
    texts = texts_of(text)
    count = max(len(texts), length_of(first), length_of(last)) if texts else 0
    attrs = text_attrs(text) if count == len(texts) else None
    return Character(_substrings(list(recycled(texts, count)), first, last), attrs)


@builtin("substr<-")
def set_substr(x: Value, start: Value, stop: Value, value: Value) -> Value:
    """Overwrite part of each string, which keeps its length."""
    if not is_character(x):
        raise RError("replacing substrings in a non-character object")
    texts = as_strings(x)
    if texts and not (is_character(value) and length_of(value)):
        raise RError("invalid value")
    count, results = len(texts), []
    columns = _bounds(start, count), _bounds(stop, count), recycled(as_strings(value), count)
    for text, first, last, new in zip(texts, *columns, strict=True):
        if text is None or new is None or NA_INTEGER in (first, last):
            results.append(None)
            continue
        first = max(first, 1) - 1
        new = new[: max(min(last, len(text)) - first, 0)]
        results.append(text[:first] + new + text[first + len(new) :])
    return Character(results, text_attrs(x))


@builtin("substring<-")
def set_substring(text: Value, first: Value, last: Value = 1000000, value: Value = None) -> Value:
    """Overwrite each string from a position on."""
    return set_substr(text, first, last, value)


def _one_for_one(change: Callable[[str], str]) -> Callable[[str], str]:
    """A change of case that keeps each character single, so that "ß" stays."""
    return lambda text: (
        change(text)
        if text.isascii()
        else "".join([new if len(new := change(old)) == 1 else old for old in text])
    )


@builtin("toupper")
def toupper(x: Value) -> Value:
    """Strings in capitals.

    x: the strings.

    Example:
        toupper("anova")
    """
    return map_texts(_one_for_one(str.upper), x, text_attrs(x))


@builtin("tolower")
def tolower(x: Value) -> Value:
    """Strings in small letters.

    x: the strings.

    Example:
        tolower(c("Yes", "NO"))
    """
    return map_texts(_one_for_one(str.lower), x, text_attrs(x))


@builtin("casefold")
def casefold(x: Value, upper: bool = False) -> Value:
    """Strings in small letters, or in capitals."""
    return toupper(x) if upper else tolower(x)


def _spelt_range(match: re.Match[str]) -> str:
    if match[1] > match[2]:
        raise RError(f"decreasing range specification ('{match[0]}')")
    return "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))


@builtin("chartr")
def chartr(old: Value, new: Value, x: Value) -> Value:
    """Change each character of `old` into the one in the same place of `new`."""
    sets = []
    for name, given in (("old", old), ("new", new)):
        text = first_text(given, name) if is_character(given) else None
        if text is None:
            raise RError(f"invalid '{name}' argument")
        sets.append(re.sub("(.)-(.)", _spelt_range, text))
    if len(sets[0]) > len(sets[1]):
        raise RError("'old' is longer than 'new'")
    table = str.maketrans(sets[0], sets[1][: len(sets[0])])
    return map_texts(lambda text: text.translate(table), x, text_attrs(x))


def _pairs(first: list[Any], second: list[Any]) -> Any:
    count = max(len(first), len(second)) if first and second else 0
    return zip(recycled(first, count), recycled(second, count), strict=True)


def _affix_test(x: Value, affix: Value, test: Callable[[str, str], bool]) -> Value:
    if not is_character(x) or not is_character(affix):
        raise RError("non-character object(s)")
    pairs = _pairs(as_strings(x), as_strings(affix))
    return Logical([NA_INTEGER if a is None or b is None else test(a, b) for a, b in pairs])


@builtin("startsWith")
def starts_with(x: Value, prefix: Value) -> Value:
    """Whether each string starts with a text."""
    return _affix_test(x, prefix, str.startswith)


@builtin("endsWith")
def ends_with(x: Value, suffix: Value) -> Value:
    """Whether each string ends with a text."""
    return _affix_test(x, suffix, str.endswith)


@builtin("strrep")
def strrep(x: Value, times: Integer) -> Value:
    """Each string repeated.

    x: the strings.
    times: how often.

    Example:
        strrep("-", 20)
    """
    if (times.data[~times.missing()] < 0).any():
        raise RError("invalid 'times' value")
    pairs = _pairs(texts_of(x), times.data.tolist())
    texts = [None if text is None or count < 0 else text * count for text, count in pairs]
    is_same = is_character(x) and len(texts) == length_of(x)
    return Character(texts, keep_attrs(x, ["names"]) if is_same else None)


@builtin("strtrim")
def strtrim(x: Value, width: Integer) -> Value:
    """Strings cut to a width."""
    texts = texts_of(x)
    if texts and (not len(width) or len(texts) % len(width) and len(width) < len(texts)):
        raise RError("invalid 'width' argument")
    if (width.data < 0).any():
        raise RError("invalid 'width' argument")
    pairs = zip(texts, recycled(width.data.tolist(), len(texts)), strict=True)
    return Character([text and cut_to_width(text, size) for text, size in pairs], text_attrs(x))


def _quoted(x: Value, style: Value, double: bool) -> Value:
    style = option("useFancyQuotes", True) if style is MISSING else style
    if is_character(style) and length_of(style) >= 4:
        marks = as_strings(style)
    elif style == "TeX":
        marks = ["`", "'", "``", "''"]
    else:
        marks = list("‘’“”" if style is True or style == "UTF-8" else "''\"\"")
    before, after = marks[2:4] if double else marks[:2]
    return Character([before + text + after for text in spelt_out(texts_of(x))])


@builtin("sQuote")
def single_quote(x: Value, q: Value = MISSING) -> Value:
    """Text in single quotes; `q = FALSE` gives plain ones."""
    return _quoted(x, q, False)


@builtin("dQuote")
def double_quote(x: Value, q: Value = MISSING) -> Value:
    """Text in double quotes; `q = FALSE` gives plain ones."""
    return _quoted(x, q, True)


@builtin("shQuote")
def shell_quote(string: Value, type: Literal["sh", "csh", "cmd", "cmd2"] = "sh") -> Value:
    """Strings quoted for a shell."""
    texts = spelt_out(texts_of(string))
    if type == "cmd2":
        return Character([re.sub(r'([()%!^"<>&|])', r"^\1", text) for text in texts])
    if type == "cmd":
        escaped = [re.sub(r'(\\*)"', r'\1\1\\"', text) for text in texts]
        return Character(['"' + re.sub(r"(\\+)$", r"\1\1", text) + '"' for text in escaped])
    if type == "sh" and any("'" in text for text in texts):
        return Character(['"' + re.sub(r'(["$`\\])', r"\\\1", text) + '"' for text in texts])
    return Character(["'" + text.replace("'", "'\\''") + "'" for text in texts])
