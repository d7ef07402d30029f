"""Columns of text as numbers, dates and the rest, by a stated or a guessed type."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from minir.formatting.strings import counted
from minir.runtime import Context, builtin, call
from minir.values import (
    LOGICAL_WORDS,
    MISSING,
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_str,
    as_strings,
    coerce,
    explicit_class,
    field,
    get_attr,
    is_character,
    make_list,
    set_attr,
    unsupported,
    warn,
)
from minir.values.number_text import parse_number

from ..base.columns import named_list
from ..tibble.vectors import columns_of, like, make_tibble, missing_mask
from .times import TIME_OF_DAY, times_of_day

LETTERS = {
    "c": "character",
    "d": "double",
    "i": "integer",
    "l": "logical",
    "n": "number",
    "f": "factor",
    "D": "date",
    "T": "datetime",
    "t": "time",
    "?": "guess",
    "_": "skip",
    "-": "skip",
}
_DATE = r"\d{4}[-/]\d\d[-/]\d\d"
_SHAPES = {
    "logical": "T|F|TRUE|FALSE|true|false|True|False",
    "double": r"[-+]?(?:(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|Inf|NaN)",
    "number": r"-?[1-9][\d,]*(?:\.\d*)?|0(?:\.\d*)?",
    "time": TIME_OF_DAY,
    "date": _DATE,
    "datetime": _DATE + r"(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?",
}
Problem = tuple[int, int, str, str]
"""The row and column of a value, what was expected there, and what was found."""
_SWAPPED_MARKS = str.maketrans(",.", ".,")


def collector_of(kind: str, **settings: Value) -> Value:
    return make_list(settings, f"collector_{kind}", "collector")


def kind_of(collector: Value) -> str:
    return explicit_class(collector)[0].removeprefix("collector_")


def _with_points(texts: list[Any], decimal: str) -> list[Any]:
    return texts if decimal == "." else [text and text.translate(_SWAPPED_MARKS) for text in texts]


def guessed_kind(texts: Iterable[Any], decimal: str = ".") -> str:
    known = _with_points([text for text in texts if text is not None], decimal)
    return next(
        (kind for kind, shape in _SHAPES.items() if all(map(re.compile(shape).fullmatch, known))),
        "character",
    )


def _number_in(text: str | None) -> str | None:
    match = re.search(r"-?(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", text or "")
    return match[0].replace(",", "") if match else None


def parsed(texts: list[Any], collector: Value, decimal: str = ".") -> Value:
    """Texts as the collector's type, with NA for those that do not fit."""
    kind, form = kind_of(collector), field(collector, "format")
    if kind == "character":
        return Character(texts)
    if kind == "factor":
        levels = field(collector, "levels") or Character(list(dict.fromkeys(filter(None, texts))))
        return call(
            "factor", Character(texts), levels=levels, ordered=field(collector, "ordered", False)
        )
    if kind == "logical":
        return Logical([(LOGICAL_WORDS | {"1": 1, "0": 0}).get(text, NA_INTEGER) for text in texts])
    if kind == "time":
        return times_of_day(texts, form)
    if kind in ("date", "datetime"):
        if not form:
            texts = [
                text
                and (
                    text.replace("/", "-").replace("T", " ").rstrip("Z")
                    + " 00:00:00"[len(text.rstrip("Z")) - 10 :]
                )
                for text in texts
            ]
        times = call("as.POSIXct", Character(texts), format=form or "%Y-%m-%d %H:%M:%OS", tz="UTC")
        return call("as.Date", times) if kind == "date" else times
    texts = _with_points(texts, decimal)
    if kind == "integer":
        texts = [text if text and re.fullmatch(r"[-+]?\d+", text) else None for text in texts]
    texts = list(map(_number_in, texts)) if kind == "number" else texts
    numbers = Double(
        [
            NA_REAL if text is None or (number := parse_number(text)) is None else number
            for text in texts
        ]
    )
    return coerce(numbers, Integer) if kind == "integer" else numbers


def failures(texts: list[Any], values: Value) -> list[int]:
    """Where a text was there but gave no value."""
    absent = np.flatnonzero(missing_mask(values)).tolist()
    return [at for at in absent if texts[at] not in (None, "NaN")]


def expectation(collector: Value) -> str:
    kind = kind_of(collector)
    if kind in ("date", "datetime", "time"):
        form = field(collector, "format")
        return f"{kind[:4]} like {form}" if form else f"{kind[:4]} in ISO8601"
    special = {
        "integer": "an integer",
        "logical": "1/0/T/F/TRUE/FALSE",
        "factor": "value in level set",
    }
    return special.get(kind, f"a {kind}")


def problem_table(found: list[Problem]) -> Value:
    kinds = {"row": Integer, "col": Integer, "expected": Character, "actual": Character}
    return make_tibble(
        {name: kind([row[at] for row in found]) for at, (name, kind) in enumerate(kinds.items())}
    )


@builtin("problems")
def problems(x: Value) -> Value:
    """A row for each value that could not be read."""
    return get_attr(x, "problems") or problem_table([])


@builtin("guess_parser")
def guess_parser(x: Character) -> str:
    """The type that some texts would be read as."""
    return guessed_kind(text for text in as_strings(x) if text not in ("", "NA"))


@builtin("type_convert")
def type_convert(df: Value) -> Value:
    """Guess the types of a table's text columns afresh."""
    columns = columns_of(df)
    texts = [name for name in columns if is_character(columns[name])]
    return like(df, columns | {name: call("readr::parse_guess", columns[name]) for name in texts})


@builtin(
    "col_character",
    "col_double",
    "col_integer",
    "col_logical",
    "col_number",
    "col_guess",
    "col_skip",
)
def plain_collector(ctx: Context) -> Value:
    """The type of a column, for `cols`."""
    return collector_of(ctx.generic[4:])


@builtin("col_date", "col_datetime", "col_time")
def time_collector(ctx: Context, format: str = "") -> Value:
    """A column of dates or times, for `cols`."""
    return collector_of(ctx.generic[4:], format=format)


@builtin("col_factor")
def factor_collector(levels: Value = None, ordered: bool = False) -> Value:
    """A column of categories, for `cols`."""
    return collector_of("factor", levels=levels, ordered=ordered)


def as_collector(given: Value) -> Value:
    if not is_character(given):
        return given
    kind = LETTERS.get(as_str(given), as_str(given))
    if kind not in LETTERS.values():
        raise unsupported(f'the column type "{kind}"')
    return collector_of(kind)


@builtin("cols", "cols_only")
def column_types(ctx: Context, dots: Dots = NO_DOTS, _default: Value = "?") -> Value:
    """The types of a file's columns; `cols_only` skips the others."""
    default = as_collector("_" if ctx.generic == "cols_only" else _default)
    return make_list(
        {
            "cols": named_list([(name, as_collector(value)) for name, value in dots.items()]),
            "default": default,
        },
        "col_spec",
    )


@builtin("locale", snake_case=True)
def reading_locale(
    decimal_mark: str | None = None, grouping_mark: str | None = None, encoding: str = "UTF-8"
) -> Value:
    """How a file writes numbers, and its encoding."""
    return make_list(
        {
            "decimal_mark": decimal_mark or ("," if grouping_mark == "." else "."),
            "encoding": encoding,
        },
        "locale",
    )


@builtin(
    "parse_number",
    "parse_double",
    "parse_integer",
    "parse_logical",
    "parse_character",
    "parse_guess",
    "parse_date",
    "parse_datetime",
    "parse_time",
    "parse_factor",
)
def parse_vector(
    ctx: Context, x: Value, dots: Dots = NO_DOTS, na: Value = MISSING, locale: Value = None
) -> Value:
    """Read values of one type from text; `parse_number` ignores what is around the number."""
    if not is_character(x):
        raise RError("is.character(x) is not TRUE")
    absent, decimal = (
        ("", "NA") if na is MISSING else as_strings(na),
        as_str(field(locale, "decimal_mark", ".")),
    )
    texts = [
        None if text is None or text.strip() in absent else text.strip() for text in as_strings(x)
    ]
    kind = guessed_kind(texts, decimal) if ctx.generic == "parse_guess" else ctx.generic[6:]
    collector = call(f"readr::col_{kind}", dots)
    values = parsed(texts, collector, decimal)
    if not (failed := failures(texts, values)):
        return values
    warn(f"{counted(len(failed), 'parsing failure')}.", None)
    expected = "no trailing characters" if kind == "integer" else expectation(collector)
    found = [(at + 1, NA_INTEGER, expected, texts[at] or "") for at in failed]
    return set_attr(values, "problems", problem_table(found))
