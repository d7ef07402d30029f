"""Cutting a column of text into several, and pasting several into one."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import Literal

from minir.runtime import Promise, builtin, call
from minir.values import (
    NO_DOTS,
    Character,
    LazyDots,
    RError,
    Value,
    as_integers,
    as_strings,
    field,
    is_numeric,
    names_of,
    row_count,
    warn,
)

from ..base.paste import texts_of
from ..stringr.matching import split_text, text_pattern
from ..tibble.vectors import Columns, columns_of, like
from ..tidyselect.selection import chosen_name, chosen_names
from .nesting import unnested
from .tables import converted, tibble_like, written_name


def _transposed(rows: Sequence[Sequence[str | None]], count: int) -> list[Value]:
    return [Character([row[at] for row in rows]) for at in range(count)]


def _row_list(rows: list[int]) -> str:
    return f"{len(rows)} rows [{', '.join(map(str, rows[:20]))}{', ...' * (len(rows) > 20)}]."


def split_parts(
    texts: Sequence[str | None], sep: Value, count: int, extra: str = "warn", fill: str = "warn"
) -> list[Value]:
    if is_numeric(sep):
        cuts = list(itertools.pairwise([0, *as_integers(sep).tolist(), None]))
        return [Character([text and text[start:end] for text in texts]) for start, end in cuts]
    pattern = text_pattern(sep)
    rows: list[Sequence[str | None]] = []
    long, short = [], []
    for number, text in enumerate(texts, 1):
        pieces = (
            [None] * count
            if text is None
            else split_text(text, pattern, count if extra == "merge" else -1)
        )
        if len(pieces) != count:
            (long if len(pieces) > count else short).append(number)
        gap = [None] * (count - len(pieces))
        rows.append([*gap, *pieces] if fill == "left" else [*pieces, *gap])
    if "error" in (long and extra, short and fill):
        raise RError(
            f"Expected {count} pieces in each element, but not in {_row_list(sorted(long + short))}"
        )
    if long and extra == "warn":
        warn(f"Expected {count} pieces. Additional pieces discarded in {_row_list(long)}", None)
    if short and fill == "warn":
        warn(
            f"Expected {count} pieces. Missing pieces filled with `NA` in {_row_list(short)}", None
        )
    return _transposed(rows, count)


def captured_parts(texts: Sequence[str | None], source: str, count: int) -> list[Value]:
    pattern = text_pattern(source)
    if pattern.groups != count:
        raise RError(f"`regex` should define {count} groups; {pattern.groups} found.")
    matches = [None if text is None else pattern.search(text) for text in texts]
    return _transposed([match.groups() if match else [None] * count for match in matches], count)


def _in_place(
    data: Value, name: str, into: Value, parts: list[Value], remove: bool, convert: bool
) -> Value:
    new = {
        label: converted(part) if convert else part
        for label, part in zip(as_strings(into), parts, strict=False)
        if label
    }
    result: Columns = {}
    for key, column in columns_of(data).items():
        if key not in new and not (remove and key == name):
            result[key] = column
        if key == name:
            result |= new
    return like(data, result)


@builtin("separate")
def separate(
    data: Value,
    col: Promise,
    into: Character,
    sep: Value = "[^[:alnum:]]+",
    remove: bool = True,
    convert: bool = False,
    extra: Literal["warn", "drop", "merge"] = "warn",
    fill: Literal["warn", "right", "left"] = "warn",
) -> Value:
    """Cut a column into several, at a pattern or at positions."""
    name = chosen_name(col, columns_of(data))
    return _in_place(
        data,
        name,
        into,
        split_parts(texts_of(field(data, name)), sep, len(into), extra, fill),
        remove,
        convert,
    )


@builtin("separate_wider_delim", snake_case=True)
def separate_wider_delim(
    data: Value,
    cols: Promise,
    delim: str,
    names: Character,
    too_few: Literal["error", "align_start", "align_end"] = "error",
    too_many: Literal["error", "drop", "merge"] = "error",
    cols_remove: bool = True,
) -> Value:
    """Cut a column into several at a delimiter."""
    name, fill = (
        chosen_name(cols, columns_of(data)),
        {"align_start": "right", "align_end": "left"}.get(too_few, too_few),
    )
    parts = split_parts(texts_of(field(data, name)), re.escape(delim), len(names), too_many, fill)
    return _in_place(
        tibble_like(data, columns_of(data), row_count(data)), name, names, parts, cols_remove, False
    )


@builtin("separate_wider_regex", "separate_wider_position", snake_case=True)
def separate_wider(
    data: Value,
    cols: Promise,
    patterns: Value = None,
    widths: Value = None,
    cols_remove: bool = True,
) -> Value:
    """Cut a column by a run of patterns or widths; those with names become columns."""
    given, name = widths or patterns, chosen_name(cols, columns_of(data))
    labels = names_of(given) or []
    pieces = [f".{{{text}}}" if is_numeric(given) else text for text in as_strings(given)]
    source = "".join(
        f"({piece})" if label else f"(?:{piece})"
        for label, piece in zip(labels, pieces, strict=False)
    )
    into, texts = list(filter(None, labels)), texts_of(field(data, name))
    pattern = text_pattern(f"^{source}$")
    if failed := [at for at, text in enumerate(texts, 1) if text and not pattern.search(text)]:
        raise RError(f"Expected each value of `{name}` to match, but not in {_row_list(failed)}")
    parts = captured_parts(texts, f"^{source}$", len(into))
    frame = tibble_like(data, columns_of(data), row_count(data))
    return _in_place(frame, name, Character(into), parts, cols_remove, False)


@builtin("extract")
def extract_groups(
    data: Value,
    col: Promise,
    into: Character,
    regex: str = "([[:alnum:]]+)",
    remove: bool = True,
    convert: bool = False,
) -> Value:
    """Make a column from each group of a pattern."""
    name = chosen_name(col, columns_of(data))
    return _in_place(
        data,
        name,
        into,
        captured_parts(texts_of(field(data, name)), regex, len(into)),
        remove,
        convert,
    )


@builtin("separate_rows")
def separate_rows(
    data: Value, dots: LazyDots = NO_DOTS, sep: str = "[^[:alnum:].]+", convert: bool = False
) -> Value:
    """Give each piece of a column's text a row of its own."""
    columns = columns_of(data)
    names = chosen_names(dots, columns)
    lists = {name: call("stringr::str_split", columns[name], sep) for name in names}
    frame = unnested(like(data, columns | lists), names)
    return like(
        frame,
        columns_of(frame) | {name: converted(field(frame, name)) for name in names if convert},
    )


@builtin("separate_longer_delim")
def separate_longer_delim(data: Value, cols: Promise, delim: str) -> Value:
    """Give each delimited piece of a column's text a row of its own."""
    frame = separate_rows(data, LazyDots([cols]), re.escape(delim))
    return like(data, columns_of(frame), row_count(frame))


@builtin("unite")
def unite(
    data: Value,
    col: Promise,
    dots: LazyDots = NO_DOTS,
    sep: str = "_",
    remove: bool = True,
    na_rm: bool = False,
) -> Value:
    """Paste several columns into one."""
    columns, new = columns_of(data), written_name(col, "")
    names = chosen_names(dots, columns) or list(columns)
    rows = zip(*(texts_of(columns[name]) for name in names), strict=True)
    texts = [
        sep.join("NA" if text is None else text for text in row if text is not None or not na_rm)
        for row in rows
    ]
    result: Columns = {}
    for name, column in columns.items():
        if name in names:
            result.setdefault(new, Character(texts))
        if name != new and not (remove and name in names):
            result[name] = column
    return like(data, result)
