"""Where patterns match: `regexpr` and its family, and `regmatches`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import REQUIRED, builtin
from minir.values import (
    NA_INTEGER,
    Attributes,
    Character,
    Integer,
    List,
    RError,
    Value,
    as_integers,
    attrs_of,
    box,
    get_attr,
    is_character,
    is_scalar_na,
    keep_attrs,
    length_of,
    make_matrix,
    names_of,
    set_attrs,
    set_names,
)

from ..paste import recycled, texts_of
from .patterns import Pattern
from .search import read_pattern

Span = tuple[int, int]
"""A match's first position, from 1, and its length."""
_NONE, _UNKNOWN = (-1, -1), (NA_INTEGER, NA_INTEGER)


def _span(match: Any, group: int = 0) -> Span:
    if not match:
        return _NONE if match is None else _UNKNOWN
    start, end = match.span(group)
    return _NONE if start < 0 else (start + 1, end - start)


def positions(spans: list[Span], in_bytes: bool | None) -> Integer:
    """Matches in the form of `regexpr`'s result."""
    table = np.array(spans, np.int32).reshape(-1, 2)
    attrs: Attributes = {"match.length": Integer(table[:, 1])}
    if in_bytes is not None:
        attrs |= {"index.type": "chars", "useBytes": in_bytes}
    return Integer(table[:, 0], attrs)


def _group_names(pattern: Pattern) -> list[str]:
    names = {number: name for name, number in pattern.compiled.groupindex.items()}
    return [names.get(number + 1, "") for number in range(pattern.compiled.groups)]


class _Search:
    """The arguments that the family shares. Among matches, `False` stands for a missing string."""

    def __init__(
        self,
        pattern: Value,
        text: Value,
        ignore_case: bool,
        perl: bool,
        fixed: bool,
        use_bytes: bool,
    ) -> None:
        self.texts = texts_of(text)
        source = texts_of(pattern)
        is_ascii = "".join(filter(None, [*source, *self.texts])).isascii()
        self.in_bytes = use_bytes or is_ascii or None
        if use_bytes and not is_ascii:
            self.texts, source = (
                [text and text.encode().decode("latin-1") for text in part]
                for part in (self.texts, source)
            )
        compiled = read_pattern(Character(source), ignore_case, perl, fixed)
        if compiled is None:
            raise RError("invalid 'pattern' argument")
        self.pattern = compiled
        self.perl = perl and not fixed

    def located(self, matches: list[Any]) -> Value:
        result = positions([_span(match) for match in matches], self.in_bytes)
        names = _group_names(self.pattern)
        if not self.perl or not names:
            return result
        spans = [[_span(match, at + 1) for at in range(len(names))] for match in matches]
        table = np.array(spans, np.int32).reshape(len(matches), len(names), 2)
        captures: Attributes = {
            "capture.start": make_matrix(table[:, :, 0], None, names),
            "capture.length": make_matrix(table[:, :, 1], None, names),
            "capture.names": Character(names),
        }
        return set_attrs(result, captures)

    def groups(self, match: Any) -> list[Span]:
        spans = [_span(match, at) for at in range(self.pattern.compiled.groups + 1)]
        return [(0, 0) if span == _NONE else span for span in spans]

    def with_names(self, result: Value) -> Value:
        names = _group_names(self.pattern)
        return set_names(result, ["", *names]) if any(names) else result

    def each(self, describe: Callable[[str], Value]) -> List:
        unknown = positions([_UNKNOWN], None)
        return List([unknown if text is None else describe(text) for text in self.texts])


@builtin("regexpr")
def regexpr(
    pattern: Value,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """Where a pattern first matches in each string, or -1."""
    search = _Search(pattern, text, ignore_case, perl, fixed, useBytes)
    find = search.pattern.compiled.search
    return search.located([text is not None and find(text) for text in search.texts])


@builtin("gregexpr")
def gregexpr(
    pattern: Value,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """A list of all the places where a pattern matches in each string."""
    search = _Search(pattern, text, ignore_case, perl, fixed, useBytes)
    return search.each(lambda text: search.located(list(search.pattern.matches(text)) or [None]))


@builtin("regexec")
def regexec(
    pattern: Value,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """A list of where the first match and each of its groups lie in each string."""
    search = _Search(pattern, text, ignore_case, perl, fixed, useBytes)

    def describe(text: str) -> Value:
        match = search.pattern.compiled.search(text)
        found = positions(search.groups(match) if match else [_NONE], search.in_bytes)
        return search.with_names(found) if match else found

    return search.each(describe)


@builtin("gregexec")
def gregexec(
    pattern: Value,
    text: Value,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
    useBytes: bool = False,
) -> Value:
    """For each string, a matrix of where every match and its groups lie."""
    search = _Search(pattern, text, ignore_case, perl, fixed, useBytes)
    names = _group_names(search.pattern)
    rows = ["", *names] if any(names) else None

    def describe(text: str) -> Value:
        spans = [search.groups(match) for match in search.pattern.matches(text)]
        if not spans:
            return positions([_NONE], search.in_bytes)
        starts, lengths = (make_matrix(part, rows) for part in np.array(spans, np.int32).T)
        extra = {"match.length": lengths, "useBytes": search.in_bytes, "index.type": "chars"}
        return set_attrs(starts, extra)

    return search.each(describe)


def _spans(found: Value) -> list[Span]:
    lengths = as_integers(get_attr(found, "match.length")).tolist()
    if len(lengths) != length_of(found):
        raise RError("invalid match data")
    return list(zip(as_integers(found).tolist(), lengths, strict=True))


def _matched(text: str, span: Span) -> str:
    return text[span[0] - 1 : span[0] - 1 + span[1]] if span[0] > 0 else ""


def _alternating(text: str | None, spans: list[Span]) -> list[Any]:
    """A string cut into what does not match and what does, by turns."""
    if text is None or spans[0][0] < 0:
        return [text]
    pieces, done = [], 0
    for span in spans:
        if span[0] - 1 < done:
            raise RError("need non-overlapping matches for ‘invert = TRUE’")
        pieces += (text[done : span[0] - 1], _matched(text, span))
        done = span[0] - 1 + span[1]
    return [*pieces, text[done:]]


def _spans_by_string(x: Value, m: Value) -> list[list[Span]]:
    if length_of(x) != length_of(m):
        raise RError("‘x’ and ‘m’ must have the same length")
    return list(map(_spans, m.data)) if isinstance(m, List) else [[span] for span in _spans(m)]


@builtin("regmatches")
def regmatches(x: Value, m: Value, invert: Value = False) -> Value:
    """The text of the matches that `regexpr`, `gregexpr` or `regexec` found."""
    pairs = list(zip(texts_of(x), _spans_by_string(x, m), strict=True))
    if invert is not False:
        step = 1 if is_scalar_na(invert) else 2
        pieces = [Character(_alternating(text, spans)[::step]) for text, spans in pairs]
        return List(pieces, keep_attrs(x, ["names"]))
    if not isinstance(m, List):
        kept = [at for at, (_, spans) in enumerate(pairs) if spans[0][0] > 0]
        names = names_of(x) if is_character(x) else None
        texts = Character([_matched(pairs[at][0], pairs[at][1][0]) for at in kept])
        return set_names(texts, names and [names[at] for at in kept])
    pieces = [
        Character([_matched(text, span) for span in spans], keep_attrs(found))
        if spans[0][0] > 0
        else Character(())
        for (text, spans), found in zip(pairs, m.data, strict=True)
    ]
    return List(pieces, keep_attrs(x, ["names"]))


@builtin("regmatches<-")
def set_regmatches(x: Value, m: Value, invert: Value = False, value: Value = REQUIRED) -> Value:
    """Replace the matches that `regexpr` or `gregexpr` found."""
    cuts = list(map(_alternating, texts_of(x), _spans_by_string(x, m)))
    is_flat = not isinstance(m, List) and invert is False
    targets = [pieces for pieces in cuts if len(pieces) > 1] if is_flat else cuts
    values = [texts_of(part) for part in box(value).items()] if length_of(value) else []
    if targets and not values:
        raise RError("must have replacement values for matches")
    places = slice(1, None, 2) if invert is False else slice(0, None, 2 if invert is True else 1)
    for pieces, new in zip(targets, recycled(values, len(targets)), strict=True):
        count = len(pieces[places])
        if count and not new:
            raise RError("must have replacement values for matches")
        if count and None in new:
            raise RError("missing replacement values are not allowed")
        if pieces[0] is not None:
            pieces[places] = list(recycled(new, count))
    texts = [None if pieces[0] is None else "".join(pieces) for pieces in cuts]
    return Character(texts, attrs_of(x) or None)
