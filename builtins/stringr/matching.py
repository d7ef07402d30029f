"""Finding, extracting, replacing and splitting by pattern."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NA_INTEGER,
    Character,
    Function,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_str,
    as_strings,
    attrs_of,
    dimnames_of,
    fields,
    get_attr,
    is_call,
    is_character,
    is_matrix,
    length_of,
    make_dimnames,
    make_matrix,
    names_of,
    row_count,
    set_attr,
    set_names,
)

from ..base.paste import texts_of
from ..base.strings.patterns import compile_pattern
from ..rlang.quosures import as_function

_UNICODE_CLASSES = {
    "[:punct:]": r"\p{P}",
    "[:alpha:]": r"\p{L}",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:digit:]": r"\d",
    "[:space:]": r"\s",
    "[:alnum:]": r"\p{L}\d",
    "[:blank:]": r" \t",
}


@lru_cache(maxsize=256)
def _compiled(source: str, ignore_case: bool) -> Any:
    def spell(match: re.Match[str]) -> str:
        # Unlike base R, stringr takes a class such as [:alpha:] outside brackets too.
        text = f"[{match[0]}]" if match[0] in _UNICODE_CLASSES else match[0]
        return re.sub(r"\[:\w+:\]", lambda name: _UNICODE_CLASSES.get(name[0], name[0]), text)

    source = re.sub(r"\\.|\[:\w+:\]|\[(?:\[:\w+:\]|\\.|[^\]])+\]", spell, source)
    return compile_pattern(source, ignore_case, True).compiled


def text_pattern(pattern: Value, source: str | None = None) -> Any:
    return _compiled(
        as_str(pattern) if source is None else source, get_attr(pattern, "ignore_case") is True
    )


@builtin("fixed", "coll", "regex", snake_case=True)
def modifier(
    ctx: Context,
    pattern: Character,
    ignore_case: bool = False,
    multiline: bool = False,
    dotall: bool = False,
) -> Value:
    """Mark a pattern as plain text or a regular expression, perhaps blind to case."""
    flags = "(?m)" * multiline + "(?s)" * dotall
    sources = [
        text and (flags + text if ctx.generic == "regex" else re.escape(text))
        for text in as_strings(pattern)
    ]
    return Character(sources, {"ignore_case": ignore_case})


@builtin("boundary")
def boundary(type: Literal["character", "word"] = "character") -> Value:
    """A pattern for the characters or the words of a string."""
    source = r"(?s:.)" if type == "character" else r"\w+(?:(?:['’.]|(?<=\d),(?=\d))\w+)*"
    return Character([source], {"boundary": True})


def in_step(*vectors: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    """The elements of vectors side by side; only one of length one is repeated."""
    sizes = {len(vector) for vector in vectors} - {1}
    if len(sizes) > 1:
        raise RError(f"Can't recycle arguments of sizes {' and '.join(map(str, sorted(sizes)))}.")
    size = sizes.pop() if sizes else 1
    return zip(
        *(list(vector) * size if len(vector) == 1 else vector for vector in vectors), strict=True
    )


def named_like(string: Value, result: Value) -> Value:
    """A result with the names of the strings, if it has an element or a row for each."""
    names = names_of(string)
    if not names or len(names) != (row_count if is_matrix(result) else length_of)(result):
        return result
    if is_matrix(result):
        return set_attr(result, "dimnames", make_dimnames([names, dimnames_of(result)[1]]))
    return set_names(result, names)


def _each(
    string: Value, pattern: Value, act: Callable[..., Any], absent: Any = None, *more: Sequence[Any]
) -> list[Any]:
    if not is_character(pattern):
        raise RError("`pattern` must be a character vector.")
    patterns = [
        None if source is None else text_pattern(pattern, source) for source in as_strings(pattern)
    ]
    return [
        absent if text is None or compiled is None else act(text, compiled, *rest)
        for text, compiled, *rest in in_step(texts_of(string), patterns, *more)
    ]


@builtin("str_like", "str_ilike")
def str_like(ctx: Context, string: Value, pattern: Character) -> Value:
    """Which strings match an SQL pattern, where `%` is any text and `_` any one character."""
    flags = "(?i)" * (ctx.generic == "str_ilike")

    def translated(text: str) -> str:
        pieces = re.findall(r"\\[%_]|.", text, re.DOTALL)
        return "".join({"%": ".*", "_": "."}.get(p) or p[-1] for p in pieces)

    whole = [None if t is None else f"{flags}^{translated(t)}$" for t in as_strings(pattern)]
    return call("stringr::str_detect", string, Character(whole))


@builtin("str_escape")
def str_escape(string: Value) -> Value:
    """Patterns that match these strings literally."""
    texts = [text and re.sub(r"[.^$\\|*+?{}\[\]()]", r"\\\g<0>", text) for text in texts_of(string)]
    return named_like(string, Character(texts))


@builtin("str_detect", "str_starts", "str_ends", "str_subset", "str_which")
def str_detect(ctx: Context, string: Value, pattern: Value, negate: bool = False) -> Value:
    """Which strings hold, start with or end with a pattern."""
    if ctx.generic == "str_ends":
        pattern = Character(
            [text and f"(?:{text})$" for text in as_strings(pattern)], attrs_of(pattern)
        )
    at_start = ctx.generic == "str_starts"
    found = Logical(
        _each(
            string,
            pattern,
            lambda text, p: bool(p.match(text) if at_start else p.search(text)) != negate,
            NA_INTEGER,
        )
    )
    hits = np.flatnonzero(found.data == 1)
    if ctx.generic == "str_subset":
        return call("[", named_like(string, Character(texts_of(string))), hits + 1)
    result = named_like(string, found)
    return call("which", result) if ctx.generic == "str_which" else result


@builtin("str_count")
def str_count(string: Value, pattern: Value = "") -> Value:
    """How often a pattern occurs in each string."""
    counts = _each(
        string, pattern, lambda text, p: len(p.findall(text) if p.pattern else text), NA_INTEGER
    )
    return named_like(string, Integer(counts))


def _text_matrix(
    rows: Sequence[Sequence[str | None]], width: int = 0, gap: str | None = ""
) -> Value:
    width = max([width, *map(len, rows)])
    return make_matrix(
        np.array([[*row, *[gap] * (width - len(row))] for row in rows], object).reshape(
            len(rows), width
        )
    )


def _listed(string: Value, rows: list[Any], simplify: bool) -> Value:
    return named_like(
        string, _text_matrix(rows) if simplify else List([Character(row) for row in rows])
    )


@builtin("str_extract")
def str_extract(string: Value, pattern: Value, group: int | None = None) -> Value:
    """The first match in each string."""
    found = _each(string, pattern, lambda text, p: (match := p.search(text)) and match[group or 0])
    return named_like(string, Character(found))


@builtin("str_extract_all")
def str_extract_all(string: Value, pattern: Value, simplify: bool = False) -> Value:
    """All the matches in each string."""
    return _listed(
        string,
        _each(string, pattern, lambda text, p: [match[0] for match in p.finditer(text)], [None]),
        simplify,
    )


def _group_matrix(rows: list[Any], pattern: Value) -> Value:
    compiled = text_pattern(pattern)
    names = {at: name for name, at in compiled.groupindex.items()}
    labels = [names.get(at, "") for at in range(compiled.groups + 1)]
    matrix = _text_matrix(rows, len(labels), None)
    return set_attr(matrix, "dimnames", make_dimnames([None, labels])) if names else matrix


@builtin("str_match")
def str_match(string: Value, pattern: Value) -> Value:
    """A matrix of the first match in each string, and its groups."""
    rows = _each(
        string,
        pattern,
        lambda text, p: [match[0], *match.groups()] if (match := p.search(text)) else [],
        [],
    )
    return named_like(string, _group_matrix(rows, pattern))


@builtin("str_match_all")
def str_match_all(string: Value, pattern: Value) -> Value:
    """For each string, a matrix of all its matches and their groups."""
    found = _each(
        string,
        pattern,
        lambda text, p: [[match[0], *match.groups()] for match in p.finditer(text)],
        [[]],
    )
    return named_like(string, List([_group_matrix(rows, pattern) for rows in found]))


@builtin("str_locate", "str_locate_all")
def str_locate(ctx: Context, string: Value, pattern: Value) -> Value:
    """Where the first match, or every match, starts and ends."""
    nowhere = [(NA_INTEGER, NA_INTEGER)]
    found = _each(
        string,
        pattern,
        lambda text, p: [(match.start() + 1, match.end()) for match in p.finditer(text)],
        nowhere,
    )
    tables = [[(spans or nowhere)[0] for spans in found]] if ctx.generic == "str_locate" else found
    matrices = [
        make_matrix(np.array(spans, np.int32).reshape(-1, 2), None, ["start", "end"])
        for spans in tables
    ]
    return named_like(string, matrices[0] if ctx.generic == "str_locate" else List(matrices))


def _replaced(string: Value, pattern: Value, replacement: Value, every: bool) -> Value:
    if isinstance(replacement, Function) or is_call(replacement, "~"):
        change = as_function(replacement)
        return Character(
            _each(
                string,
                pattern,
                lambda text, p: p.sub(
                    lambda match: as_str(call(change, match[0])), text, count=int(not every)
                ),
            )
        )
    if not is_character(replacement):
        raise RError("`replacement` must be a character vector.")

    def replace(text: str, compiled: Any, new: str | None) -> str | None:
        if new is None:
            return None if compiled.search(text) else text
        return compiled.sub(_template(new), text, count=int(not every))

    return named_like(
        string, Character(_each(string, pattern, replace, None, as_strings(replacement)))
    )


@lru_cache(maxsize=256)
def _template(replacement: str) -> str:
    return re.sub(
        r"\\(.?)",
        lambda m: rf"\g<{m[1]}>" if m[1].isdigit() else m[1].replace("\\", "\\\\"),
        replacement,
    )


@builtin("str_replace", "str_replace_all")
def str_replace(ctx: Context, string: Value, pattern: Value, replacement: Value = None) -> Value:
    """Replace the first match, or every match; a named vector gives several replacements."""
    if replacement is None and names_of(pattern):
        for old, new in fields(pattern).items():
            string = _replaced(string, old, new, True)
        return string
    return _replaced(string, pattern, replacement, ctx.generic.endswith("all"))


@builtin("str_remove", "str_remove_all")
def str_remove(ctx: Context, string: Value, pattern: Value) -> Value:
    """Remove the first match, or every match."""
    return _replaced(string, pattern, "", ctx.generic.endswith("all"))


def split_text(text: str, pattern: Any, most: float = -1) -> list[str]:
    pieces, start = [], 0
    for match in pattern.finditer(text):
        if len(pieces) + 1 == most:
            break
        if match[0] or 0 < match.start() < len(text):
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _pieces(string: Value, pattern: Value, most: float = -1) -> list[Any]:
    if get_attr(pattern, "boundary"):
        return _each(string, pattern, lambda text, p: p.findall(text), [None])
    return _each(string, pattern, lambda text, p: split_text(text, p, most), [None])


@builtin("str_split")
def str_split(string: Value, pattern: Value, n: float = math.inf, simplify: bool = False) -> Value:
    """Cut each string at a pattern, into at most `n` pieces."""
    return _listed(string, _pieces(string, pattern, n), simplify)


@builtin("str_split_fixed")
def str_split_fixed(string: Value, pattern: Value, n: int) -> Value:
    """Cut each string into `n` pieces, as the rows of a matrix."""
    return named_like(string, _text_matrix(_pieces(string, pattern, n), n))


@builtin("str_split_1")
def str_split_one(string: str, pattern: Value) -> Value:
    """Cut one string at a pattern."""
    return Character(_pieces(string, pattern)[0])


@builtin("str_split_i")
def str_split_i(string: Value, pattern: Value, i: int) -> Value:
    """One piece of each string; a negative `i` counts from the end."""
    found = [row[i - (i > 0)] if abs(i) <= len(row) else None for row in _pieces(string, pattern)]
    return named_like(string, Character(found))


@builtin("word")
def word(string: Value, start: int = 1, end: int | None = None, sep: Value = " ") -> Value:
    """Some words of each string."""

    def words(text: str, pattern: Any) -> str | None:
        edges = [0, *(edge for match in pattern.finditer(text) for edge in match.span()), len(text)]
        count = len(edges) // 2
        first, last = (at - 1 if at > 0 else count + at for at in (start, end or start))
        return text[edges[2 * first] : edges[2 * last + 1]] if 0 <= first <= last < count else None

    return named_like(string, Character(_each(string, sep, words)))
