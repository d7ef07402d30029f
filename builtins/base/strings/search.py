"""Finding, replacing and splitting by patterns."""

from __future__ import annotations

from collections.abc import Callable
from operator import methodcaller
from typing import Any, Literal

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NA_INTEGER,
    Array,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_strings,
    is_character,
    is_factor,
    keep_attrs,
    names_of,
    set_names,
    unsupported,
    warn,
)

from ..paste import has_missing, recycled, texts_of
from .elementwise import map_texts, text_attrs
from .patterns import Pattern, compile_pattern, replacer, splitter


def first_text(value: Value, name: str) -> str | None:
    """An argument that should be one string."""
    if type(value) is str:
        return value
    texts = texts_of(value)
    if not texts:
        raise RError(f"invalid '{name}' argument")
    if len(texts) > 1:
        warn(f"argument '{name}' has length > 1 and only the first element will be used")
    return texts[0]


def read_pattern(pattern: Value, ignore_case: bool, perl: bool, fixed: bool) -> Pattern | None:
    """The `pattern` argument, compiled; `None` if it is NA."""
    for name, given in (("ignore.case", ignore_case), ("perl", perl)) if fixed else ():
        if given:
            warn(f"argument '{name} = TRUE' will be ignored")
    text = first_text(pattern, "pattern")
    return None if text is None else compile_pattern(text, ignore_case, perl, fixed)


def _refuse_bytes(wanted: bool, x: Value) -> None:
    if wanted and not all(text is None or text.isascii() for text in texts_of(x)):
        raise unsupported("useBytes = TRUE with a regular expression and text that is not ASCII")


def _found(pattern: Pattern, texts: list[Any]) -> Array:
    search = pattern.compiled.search
    if has_missing(texts):
        return np.array([text is not None and search(text) is not None for text in texts], bool)
    return np.fromiter(map(search, texts), bool, len(texts))


@builtin("grepl")
def grepl(
    pattern: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """Whether each string holds a pattern.

    pattern: a regular expression.
    x: the strings.
    ignore.case: whether capitals and small letters match each other.
    perl: whether the pattern is in Perl's dialect.
    fixed: whether the pattern is plain text.

    Example:
        grepl("^a", c("apple", "banana"))
    """
    _refuse_bytes(useBytes and not fixed, x)
    compiled = read_pattern(pattern, ignore_case, perl, fixed)
    if compiled is None:
        return Logical([NA_INTEGER] * len(texts_of(x)))
    if type(x) is str:
        return compiled.compiled.search(x) is not None
    return Logical(_found(compiled, texts_of(x)))


@builtin("grep")
def grep(
    pattern: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
    invert: bool = False,
) -> Value:
    """The positions of the strings that hold a pattern.

    pattern: a regular expression.
    x: the strings.
    ignore.case: whether capitals and small letters match each other.
    value: TRUE gives the strings instead of their positions.
    fixed: whether the pattern is plain text.
    invert: TRUE finds the strings that do not match.

    Example:
        grep("an", c("apple", "banana", "mango"), value = TRUE)
    """
    _refuse_bytes(useBytes and not fixed, x)
    compiled, texts = read_pattern(pattern, ignore_case, perl, fixed), texts_of(x)
    if compiled is None:
        unknown = (Character if value else Integer)(()).take(np.full(len(texts), -1))
        return set_names(unknown, names_of(x)) if value else unknown
    strings = Character(texts)
    positions = np.flatnonzero(_found(compiled, texts) != invert)
    if not value:
        return Integer(positions + 1)
    names = None if is_factor(x) else names_of(x)
    return set_names(strings.take(positions), names and [names[at] for at in positions])


@builtin("grepv")
def grepv(
    pattern: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = True,
    fixed: bool = False,
    useBytes: bool = False,
    invert: bool = False,
) -> Value:
    """The strings that hold a pattern."""
    return grep(pattern, x, ignore_case, perl, value, fixed, useBytes, invert)


def _replace(
    pattern: Value,
    replacement: Value,
    x: Value,
    ignore_case: bool,
    perl: bool,
    fixed: bool,
    every: bool,
) -> Value:
    compiled = read_pattern(pattern, ignore_case, perl, fixed)
    new = first_text(replacement, "replacement")
    if compiled is None:
        return Character([None] * len(texts_of(x)))
    if fixed and not compiled.consumes:
        raise RError("zero-length pattern")
    if new is None:
        search = compiled.compiled.search
        texts = [None if text is None or search(text) else text for text in texts_of(x)]
        return Character(texts, text_attrs(x))
    if fixed:
        replace = methodcaller("replace", texts_of(pattern)[0], new, -1 if every else 1)
        return map_texts(replace, x, text_attrs(x))
    return map_texts(replacer(compiled, new, perl, every), x, text_attrs(x))


@builtin("sub")
def sub(
    pattern: Value,
    replacement: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """Replace the first match of a pattern in each string.

    pattern: a regular expression.
    replacement: the new text, in which `\\\\1` stands for the first group in brackets.
    x: the strings.
    fixed: whether the pattern is plain text.

    Example:
        sub("a", "o", "banana")
    """
    _refuse_bytes(useBytes and not fixed, x)
    return _replace(pattern, replacement, x, ignore_case, perl, fixed, False)


@builtin("gsub")
def gsub(
    pattern: Value,
    replacement: Value,
    x: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """Replace every match of a pattern in each string.

    pattern: a regular expression.
    replacement: the new text, in which `\\\\1` stands for the first group in brackets.
    x: the strings.
    fixed: whether the pattern is plain text.

    Example:
        gsub("[^0-9.]", "", c("$12.50", "7 kg"))
    """
    _refuse_bytes(useBytes and not fixed, x)
    return _replace(pattern, replacement, x, ignore_case, perl, fixed, True)


def _cutter(split: str | None, fixed: bool, perl: bool) -> Callable[[str], list[Any]]:
    if split is None:
        return lambda text: [text]
    return splitter(compile_pattern(split, False, perl, fixed)) if split else list


@builtin("strsplit")
def strsplit(
    x: Value, split: Value, fixed: bool = False, perl: bool = False, useBytes: bool = False
) -> Value:
    """Cut each string into pieces; the result is a list.

    x: the strings.
    split: the regular expression to cut at; "" gives single characters.
    fixed: whether `split` is plain text.

    Example:
        strsplit("2024-03-15", "-")
    """
    if not is_character(x):
        raise RError("non-character argument")
    _refuse_bytes(useBytes and not fixed, x)
    if type(x) is str and type(split) is str:
        return List([Character(_cutter(split, fixed, perl)(x))])
    texts = as_strings(x)
    cutters = [_cutter(pattern, fixed, perl) for pattern in texts_of(split) or [""]]
    pairs = zip(texts, recycled(cutters, len(texts)), strict=True)
    pieces = [Character([None] if text is None else cut(text)) for text, cut in pairs]
    return List(pieces, keep_attrs(x, ["names"]))


@builtin("trimws")
def trimws(
    x: Value, which: Literal["both", "left", "right"] = "both", whitespace: str = "[ \t\r\n]"
) -> Value:
    """Remove the white space at the ends of strings.

    x: the strings.
    which: "both", "left" or "right".
    whitespace: a pattern for one character of white space.

    Example:
        trimws("  tidy  ")
    """
    if whitespace == "[ \t\r\n]":
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[which]
        return map_texts(lambda text: strip(text, " \t\r\n"), x, text_attrs(x))
    ends = {"left": [f"^{whitespace}+"], "right": [f"{whitespace}+$"]}
    for pattern in ends.get(which, ends["left"] + ends["right"]):
        x = sub(pattern, "", x, perl=True)
    return x
