"""Parsing dates and times, and reading their parts."""

from __future__ import annotations

import datetime
import itertools
import re

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Logical,
    Value,
    as_doubles,
    as_integers,
    as_strings,
    coerce,
    field,
    inherits,
    is_character,
    is_numeric,
    length_of,
    make_factor,
    set_class,
    unsupported,
    warn,
)

from ..base.constants import MONTHS
from ..base.dates.clock import make_time
from ..base.dates.writing import WEEKDAYS
from ..base.paste import texts_of
from .spans import period_part
from .walltime import from_wall

_MONTH_NUMBERS = {
    name[:size].lower(): str(at) for at, name in enumerate(MONTHS, 1) for size in (3, 4, 9)
}
_OFFSET = re.compile(r"(?<=:\d\d)(\.\d+)? ?(?:Z|([-+])(\d\d):?(\d\d)?)$")
_PARTS = {
    "year": ("year", 1900),
    "day": ("mday", 0),
    "mday": ("mday", 0),
    "yday": ("yday", 1),
    "hour": ("hour", 0),
    "minute": ("min", 0),
    "second": ("sec", 0),
}


def _seconds(text: str, order: str, clock: int, truncated: int = 0) -> float:
    """A time since 1970, from its date in the given order and `clock` further numbers."""
    offset = 0
    if clock and (shift := _OFFSET.search(text)):
        offset = int(f"{shift[2] or ''}1") * (int(shift[3] or 0) * 3600 + int(shift[4] or 0) * 60)
        text = text[: shift.start()] + (shift[1] or "")
    words: list[str] = re.findall(r"(?<=:\d\d:)\d+\.\d+|\d+|[a-z]+", text.lower())
    parts = [
        _MONTH_NUMBERS.get(word, word)
        for word in words
        if word[0].isdigit() or word in _MONTH_NUMBERS
    ]
    if parts and len(parts[0]) in (2 * len(order), 2 * len(order) + 2) and len(parts) == 1 + clock:
        sizes = [len(parts[0]) - 2 * len(order) + 2 if letter == "y" else 2 for letter in order]
        parts[:1] = [
            parts[0][start:end]
            for start, end in itertools.pairwise(itertools.accumulate(sizes, initial=0))
        ]
    if 0 < len(order) + clock - len(parts) <= truncated:
        parts += (["1"] * len(order) + ["0"] * clock)[len(parts) :]
    if len(parts) != len(order) + clock:
        return NA_REAL
    named = dict(zip(order, parts, strict=False))
    hour, minute, second = [*map(float, parts[len(order) :]), 0, 0, 0][:3]
    hour = hour % 12 + 12 * ("pm" in words) if {"am", "pm"} & set(words) else hour
    try:
        year = int(named["y"])
        year += 0 if len(named["y"]) > 2 else 2000 if year < 69 else 1900
        day = datetime.date(year, int(named["m"]), int(named.get("d", 1)))
    except (ValueError, OverflowError):
        return NA_REAL
    if hour > 24 or minute > 59 or second > 61:
        return NA_REAL
    return (
        (day - datetime.date(1970, 1, 1)).days * 86400 + hour * 3600 + minute * 60 + second - offset
    )


def _warn_of_failures(texts: list[str | None], seconds: Array) -> None:
    failures = sum(bool(texts[at]) for at in np.flatnonzero(np.isnan(seconds)).tolist())
    if failures and np.isnan(seconds).all():
        warn("All formats failed to parse. No formats found.", None)
    elif failures:
        warn(f" {failures} failed to parse.", None)


@builtin(
    "ymd",
    "ydm",
    "mdy",
    "myd",
    "dmy",
    "dym",
    "ym",
    "my",
    "ymd_hms",
    "ymd_hm",
    "ymd_h",
    "mdy_hms",
    "mdy_hm",
    "dmy_hms",
    "dmy_hm",
    "dmy_h",
    "mdy_h",
)
def parse_ordered(
    ctx: Context,
    dots: Dots = NO_DOTS,
    quiet: bool = False,
    tz: str | None = None,
    locale: Value = None,
    truncated: int = 0,
) -> Value:
    """Read dates whose year, month and day come in the order of the function's name."""
    order, _, clock = ctx.generic.partition("_")
    texts = [text for value in dots.values for text in texts_of(value)]
    known = {
        text: _seconds(text, order, len(clock), truncated) if text else NA_REAL
        for text in set(texts)
    }
    seconds = np.array([known[text] for text in texts], float)
    if not quiet:
        _warn_of_failures(texts, seconds)
    if not clock and tz is None:
        return set_class(Double(seconds / 86400), "Date")
    if tz in (None, "UTC"):
        return from_wall(seconds, "UTC")
    # A time with its own offset is already an instant.
    is_fixed = [bool(text and _OFFSET.search(text)) for text in texts]
    return make_time(np.where(is_fixed, seconds, as_doubles(from_wall(seconds, tz))), tz)


@builtin("parse_date_time")
def parse_date_time(x: Value, orders: Character, tz: str = "UTC", quiet: bool = False) -> Value:
    """Read times, trying each of several orders such as "ymd" and "dmy HM"."""
    seconds, texts = np.full(length_of(x), NA_REAL), texts_of(x)
    for given in as_strings(orders):
        letters = re.sub("[^A-Za-z]|p", "", given).translate(str.maketrans("YbBI", "ymmH"))
        order = re.fullmatch("([ymd]{2,3})(H|HM|HMS)?", letters)
        if not order or not {"y", "m"} <= set(letters):
            raise unsupported(f'the order "{given}"')
        for at in np.flatnonzero(np.isnan(seconds)).tolist():
            seconds[at] = _seconds(texts[at] or "", order[1], len(order[2] or ""))
    if not quiet:
        _warn_of_failures(texts, seconds)
    return from_wall(seconds, tz)


def _part(x: Value, name: str) -> Value:
    x = make_time(as_doubles(x), "UTC") if inherits(x, "hms") else x
    return field(call("as.POSIXlt", x), name)


@builtin("year", "day", "mday", "yday", "hour", "minute", "second")
def date_part(ctx: Context, x: Value) -> Value:
    """One part of each date or time, as a number."""
    if inherits(x, "Period"):
        return period_part(x, ctx.generic)
    name, offset = _PARTS[ctx.generic]
    return call("+", _part(x, name), float(offset) if offset else 0)


def _named(numbers: Value, names: tuple[str, ...], label: bool, abbr: bool) -> Value:
    return (
        make_factor(as_integers(numbers), [name[:3] if abbr else name for name in names], True)
        if label
        else numbers
    )


@builtin("month")
def month(x: Value, label: bool = False, abbr: bool = True) -> Value:
    """The month of each date, as a number or a name."""
    if inherits(x, "Period"):
        return period_part(x, "month")
    return _named(x if is_numeric(x) else call("+", _part(x, "mon"), 1.0), MONTHS, label, abbr)


@builtin("wday", snake_case=True)
def wday(x: Value, label: bool = False, abbr: bool = True, week_start: int = 7) -> Value:
    """The day of the week, as a number or a name; by default Sunday is 1."""
    numbers = x if is_numeric(x) else Double((as_doubles(_part(x, "wday")) - week_start) % 7 + 1)
    return _named(numbers, WEEKDAYS[week_start % 7 :] + WEEKDAYS[: week_start % 7], label, abbr)


@builtin("quarter", snake_case=True)
def quarter(x: Value, with_year: bool = False) -> Value:
    """The quarter of each date; `with_year` gives numbers such as 2020.1."""
    number = call("+", call("%/%", _part(x, "mon"), 3), 1)
    return (
        call("+", call("+", _part(x, "year"), 1900), call("/", number, 10)) if with_year else number
    )


@builtin("am", "pm")
def half_of_day(ctx: Context, x: Value) -> Value:
    """Whether each time is before noon, or not."""
    return call("<" if ctx.generic == "am" else ">=", _part(x, "hour"), 12)


@builtin("week", "isoweek", "isoyear", "leap_year")
def calendar_fact(ctx: Context, x: Value) -> Value:
    """The week or ISO year of each date, or whether its year is a leap year."""
    if ctx.generic.startswith("iso"):
        return coerce(call("format", x, "%V" if ctx.generic == "isoweek" else "%G"), Double)
    if ctx.generic == "leap_year":
        years = as_doubles(x) if is_numeric(x) else as_doubles(_part(x, "year")) + 1900
        return Logical(
            np.where(
                np.isnan(years),
                NA_INTEGER,
                (years % 4 == 0) & ((years % 100 != 0) | (years % 400 == 0)),
            )
        )
    return call("+", call("%/%", _part(x, "yday"), 7.0), 1)


@builtin("today", "now")
def present(ctx: Context, tzone: str = "") -> Value:
    """The present date, or time."""
    now = make_time(as_doubles(call("Sys.time")), tzone)
    return as_date(now) if ctx.generic == "today" else now


@builtin("as_date", "date")
def as_date(x: Value = MISSING, format: Value = MISSING) -> Value:
    """A value as a date."""
    if x is MISSING:
        return call("base::date")
    if is_character(x) and format is MISSING:
        return call("lubridate::ymd", call("sub", r"[ T]\d\d?:.*", "", x))
    return call("as.Date", call("as.POSIXlt", x) if inherits(x, "POSIXct") else x, format=format)


@builtin("as_datetime")
def as_datetime(x: Value, tz: str = "UTC") -> Value:
    """A value as a time."""
    if is_character(x):
        return call("lubridate::ymd_hms", x, tz=tz, truncated=3)
    return call("as.POSIXct", x, tz=tz)


@builtin("make_date", "make_datetime")
def make_date(
    ctx: Context,
    year: Value = 1970,
    month: Value = 1,
    day: Value = 1,
    hour: Value = 0,
    min: Value = 0,
    sec: Value = 0,
    tz: str = "UTC",
) -> Value:
    """Dates, or times, from their parts."""
    times = call("ISOdatetime", year, month, day, hour, min, sec, tz)
    return as_date(times) if ctx.generic == "make_date" else times
