"""Making and showing periods, durations and intervals.

Each is a vector of seconds. The attribute `parts` holds a row for each element: a period's years
to seconds, or an interval's start.
"""

from __future__ import annotations

import math
import re

import numpy as np

from minir.runtime import Context, builtin, call, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    attrs_of,
    class_of,
    get_attr,
    inherits,
    is_character,
    make_matrix,
    recycle_together,
    set_attrs,
    set_class,
    unsupported,
)
from minir.values.number_text import number_text

from ..base.dates.clock import make_time
from ..base.dates.spans import in_unit
from .walltime import UNIT_SECONDS, instants, numbers_of, unit_named, zone

PERIOD_UNITS = ("year", "month", "day", "hour", "minute", "second")
_PERIOD_SECONDS = np.array([UNIT_SECONDS[unit] for unit in PERIOD_UNITS])


def seconds_of(x: Value) -> Array:
    return as_doubles(in_unit(x, "secs") if inherits(x, "difftime") else x)


def parts_of(x: Value) -> Array:
    parts = get_attr(x, "parts")
    return np.empty((len(as_doubles(x)), 0)) if parts is None else as_array(parts)


def make_period(parts: Array) -> Value:
    attrs = {"parts": make_matrix(parts + 0.0), "class": "Period"}
    return set_attrs(numbers_of(parts @ _PERIOD_SECONDS), attrs)


def make_duration(seconds: Array) -> Value:
    return set_class(numbers_of(seconds), "Duration")


def make_interval(start: Array, end: Array, tz: str) -> Value:
    start, end = recycle_together(start, end)
    attrs = {"parts": make_matrix(start[:, None]), "tzone": tz, "class": "Interval"}
    return set_attrs(numbers_of(end - start), attrs)


def interval_ends(x: Value) -> tuple[Value, Value]:
    if not inherits(x, "Interval"):
        raise RError("The argument must be an interval.")
    start, tz = parts_of(x)[:, 0], get_attr(x, "tzone")
    return make_time(start, tz), make_time(start + as_doubles(x), tz)


def split_seconds(seconds: Array, largest: str = "day") -> Array:
    """A period's parts, in units from the largest down."""
    parts, rest = np.zeros((len(seconds), len(PERIOD_UNITS))), np.abs(seconds)
    for at in range(PERIOD_UNITS.index(largest), len(PERIOD_UNITS) - 1):
        parts[:, at], rest = np.divmod(rest, _PERIOD_SECONDS[at])
    parts[:, -1] = rest
    return parts * np.sign(seconds)[:, None]


def _amounts(amounts: list[tuple[str, Value]]) -> Array:
    columns = recycle_together(*(as_doubles(amount) for _, amount in amounts))
    parts = np.zeros((len(columns[0]), len(PERIOD_UNITS)))
    for (name, _), column in zip(amounts, columns, strict=True):
        unit = unit_named(name)
        parts[:, PERIOD_UNITS.index(unit.replace("week", "day"))] += column * (
            7 if unit == "week" else 1
        )
    return parts


def _span(parts: Array, exact: bool) -> Value:
    if exact:
        return make_duration(parts @ _PERIOD_SECONDS)
    if (parts[:, :-1] % 1 > 0).any():
        raise RError("invalid class “Period” object: periods must have integer values")
    return make_period(parts)


@builtin("years", "months.numeric", "weeks", "days", "hours", "minutes", "seconds")
def period_of_unit(ctx: Context, x: Value = 1) -> Value:
    """A period: a step on the calendar or the clock, whose length depends on where it starts."""
    return _span(_amounts([(ctx.function.name.partition(".")[0], x)]), False)


@builtin("dyears", "dmonths", "dweeks", "ddays", "dhours", "dminutes", "dseconds")
def duration_of_unit(ctx: Context, x: Value = 1) -> Value:
    """A duration: an exact number of seconds."""
    return _span(_amounts([(ctx.generic[1:], x)]), True)


@builtin("period", "duration")
def span(ctx: Context, num: Value = None, units: Value = "second", dots: Dots = NO_DOTS) -> Value:
    """A period or duration from an amount and its unit, from named amounts, or from text."""
    if is_character(num):
        found = [re.findall(r"(-?[\d.]+)?\s*([A-Za-z]+)", text or "") for text in as_strings(num)]
        rows = [
            _amounts([("month" if unit == "m" else unit, float(n or 1)) for n, unit in words])
            if words
            else np.full((1, len(PERIOD_UNITS)), np.nan)
            for words in found
        ]
        return _span(np.concatenate(rows), ctx.generic == "duration")
    names = as_strings(units)
    given = list(zip(names, as_doubles(num).tolist() if len(names) > 1 else [num], strict=False))
    amounts = (given if num is not None or not len(dots) else []) + list(dots.items())
    return _span(_amounts(amounts), ctx.generic == "duration")


@builtin("hms", "hm", "ms")
def clock_period(ctx: Context, x: Character, quiet: bool = False) -> Value:
    """Read periods of hours, minutes and seconds, such as "1:30:00"."""
    places = [3 + "hms".index(letter) for letter in ctx.generic]
    parts = np.zeros((len(x), len(PERIOD_UNITS)))
    for row, text in zip(parts, as_strings(x), strict=True):
        numbers = re.findall(r"\d+(?:\.\d+)?", text or "")
        row[places] = list(map(float, numbers)) if len(numbers) == len(places) else np.nan
    return make_period(parts)


@builtin("interval", "%--%")
def interval(start: Value, end: Value, tzone: str | None = None) -> Value:
    """The stretch of time between two dates or times."""
    return make_interval(instants(start), instants(end), tzone or zone(start))


@builtin("int_start", "int_end", "int_flip")
def interval_end(ctx: Context, int: Value) -> Value:
    """An interval's start or end, or the interval backwards."""
    start, end = interval_ends(int)
    return {"int_start": start, "int_end": end}.get(ctx.generic) or interval(end, start)


@builtin("int_length", "period_to_seconds")
def span_seconds(x: Value) -> Value:
    """The length of an interval or a period in seconds."""
    return Double(as_doubles(x))


@builtin("seconds_to_period")
def seconds_to_period(x: Value) -> Value:
    """Seconds as days, hours, minutes and seconds."""
    return make_period(split_seconds(seconds_of(x)))


@builtin("as.duration")
def as_duration(x: Value) -> Value:
    """A span, or a number of seconds, as a duration."""
    return call("lubridate::duration", x) if is_character(x) else make_duration(seconds_of(x))


@builtin("as.double.Period", "as.double.Duration", "as.double.Interval")
def span_in_units(x: Value, units: str = "secs") -> Value:
    """The length of a span in some unit."""
    return numbers_of(seconds_of(x) / UNIT_SECONDS[unit_named(units)])


@builtin("$.Period")
def period_part(x: Value, name: str) -> Value:
    """One part of each period."""
    return numbers_of(parts_of(x)[:, PERIOD_UNITS.index(unit_named(name))])


def _period_text(parts: list[float]) -> str:
    first = next((at for at, part in enumerate(parts) if part), len(parts) - 1)
    words = [f"{number_text(part)}{letter}" for part, letter in zip(parts, "ymdHMS", strict=True)]
    return " ".join(words[first:])


def _duration_text(seconds: float) -> str:
    text = f"{number_text(seconds)}s"
    for unit in ("year", "week", "day", "hour", "minute"):
        if abs(seconds) >= UNIT_SECONDS[unit]:
            return f"{text} (~{number_text(round(seconds / UNIT_SECONDS[unit], 2))} {unit}s)"
    return text


@builtin(
    "format.Period",
    "format.Duration",
    "format.Interval",
    "as.character.Period",
    "as.character.Duration",
    "as.character.Interval",
)
def format_span(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Spans as text."""
    seconds = as_doubles(x).tolist()
    if inherits(x, "Interval"):
        ends = [as_strings(call("format", end, usetz=True)) for end in interval_ends(x)]
        return Character([f"{a or 'NA'}--{b or 'NA'}" for a, b in zip(*ends, strict=True)])
    is_period = inherits(x, "Period")
    return Character(
        [
            None if math.isnan(size) else _period_text(row) if is_period else _duration_text(size)
            for size, row in zip(seconds, parts_of(x).tolist(), strict=True)
        ]
    )


@builtin("print.Period", "print.Duration", "print.Interval", visible=False)
def print_span(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print spans."""
    if len(as_doubles(x)):
        call("print", format_span(x), quote=not inherits(x, "Interval"))
    else:
        write_lines(f"<{class_of(x)[0]}[0]>")
    return x


def _picked(spans: list[Value], positions: Value) -> Value:
    """Elements of spans that are put end to end, by positions from one."""
    if len({class_of(span)[0] for span in spans}) > 1:
        raise unsupported("combining a time span with another kind of value")
    rows = np.concatenate([np.column_stack([as_doubles(x), parts_of(x)]) for x in spans])
    places = np.nan_to_num(as_doubles(positions)).astype(np.intp) - 1
    rows = np.concatenate([rows, np.full((1, rows.shape[1]), np.nan)])[places]
    parts = make_matrix(rows[:, 1:]) if rows.shape[1] > 1 else None
    return set_attrs(numbers_of(rows[:, 0]), attrs_of(spans[0]) | {"parts": parts})


def _positions(count: int, after: int = 0) -> Value:
    return Integer(np.arange(count) + after + 1)


@builtin(
    "[.Period",
    "[.Duration",
    "[.Interval",
    "[[.Period",
    "[[.Duration",
    "[[.Interval",
    "rep.Period",
    "rep.Duration",
    "rep.Interval",
)
def pick_spans(ctx: Context, x: Double, dots: Dots = NO_DOTS) -> Value:
    """Select or repeat spans."""
    return _picked([x], call(ctx.generic, _positions(len(x)), dots))


@builtin("[<-.Period", "[<-.Interval")
def replace_spans(x: Double, i: Value = MISSING, value: Value = None) -> Value:
    """Replace some spans."""
    new = _positions(len(as_doubles(value)), len(x))
    return _picked([x, value], call("[<-", _positions(len(x)), i, new))


@builtin("c.Period", "c.Duration", "c.Interval")
def combine_spans(dots: Dots) -> Value:
    """Join spans of one kind."""
    return _picked(list(dots.values), _positions(sum(len(as_doubles(x)) for x in dots.values)))


@builtin("as.data.frame.Period", "as.data.frame.Duration", "as.data.frame.Interval")
def span_column(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Spans as the one column of a data frame."""
    return call("as.data.frame.vector", x, dots, nm="x")


@builtin("is.period", "is.duration", "is.interval", "is.difftime", "is.Date", "is.POSIXct")
def is_kind(ctx: Context, x: Value) -> bool:
    """Whether a value is this kind of span, date or time."""
    kind = ctx.generic[3:]
    return inherits(x, kind, kind.capitalize())
