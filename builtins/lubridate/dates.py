"""Parsing dates and times, and reading their parts."""

from __future__ import annotations

import datetime
import itertools
import math
import re
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Dots,
    Double,
    Logical,
    Value,
    as_doubles,
    as_integers,
    as_str,
    coerce,
    field,
    get_attr,
    inherits,
    is_numeric,
    make_factor,
    set_class,
    warn,
)

from ..base.paste import texts_of

_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
_MONTH_NUMBERS = {
    name[:size].lower(): str(at) for at, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)
}
_PARTS = {
    "year": ("year", 1900),
    "day": ("mday", 0),
    "mday": ("mday", 0),
    "yday": ("yday", 1),
    "hour": ("hour", 0),
    "minute": ("min", 0),
    "second": ("sec", 0),
}


def _seconds(text: str, order: str, clock: int) -> float:
    """A time since 1970, from its date in the given order and `clock` further numbers."""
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
    return (day - datetime.date(1970, 1, 1)).days * 86400 + hour * 3600 + minute * 60 + second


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
)
def parse_ordered(
    ctx: Context, dots: Dots = NO_DOTS, quiet: bool = False, tz: str | None = None
) -> Value:
    """Read dates whose year, month and day come in the order of the function's name."""
    order, _, clock = ctx.generic.partition("_")
    texts = [text for value in dots.values for text in texts_of(value)]
    known = {text: _seconds(text, order, len(clock)) if text else NA_REAL for text in set(texts)}
    seconds = np.array([known[text] for text in texts], float)
    failures = sum(bool(text) and math.isnan(known[text]) for text in texts)
    if failures and not quiet:
        warn(
            "All formats failed to parse. No formats found."
            if np.isnan(seconds).all()
            else f" {failures} failed to parse.",
            None,
        )
    if not clock and tz is None:
        return set_class(Double(seconds / 86400), "Date")
    times = call("as.POSIXct", seconds, tz="UTC")
    return (
        times if tz in (None, "UTC") else call("as.POSIXct", call("format", times, "%F %T"), tz=tz)
    )


def _part(x: Value, name: str) -> Value:
    return field(call("as.POSIXlt", x), name)


@builtin("year", "day", "mday", "yday", "hour", "minute", "second")
def date_part(ctx: Context, x: Value) -> Value:
    """One part of each date or time, as a number."""
    name, offset = _PARTS[ctx.generic]
    return call("+", _part(x, name), float(offset) if offset else 0)


def _named(numbers: Value, names: list[str], label: bool, abbr: bool) -> Value:
    return (
        make_factor(as_integers(numbers), [name[:3] if abbr else name for name in names], True)
        if label
        else numbers
    )


@builtin("month")
def month(x: Value, label: bool = False, abbr: bool = True) -> Value:
    """The month of each date, as a number or a name."""
    return _named(x if is_numeric(x) else call("+", _part(x, "mon"), 1.0), _MONTHS, label, abbr)


@builtin("wday", snake_case=True)
def wday(x: Value, label: bool = False, abbr: bool = True, week_start: int = 7) -> Value:
    """The day of the week, as a number or a name; by default Sunday is 1."""
    numbers = x if is_numeric(x) else Double((as_doubles(_part(x, "wday")) - week_start) % 7 + 1)
    return _named(numbers, _DAYS[week_start % 7 :] + _DAYS[: week_start % 7], label, abbr)


@builtin("week", "isoweek", "quarter", "leap_year")
def calendar_fact(ctx: Context, x: Value) -> Value:
    """The week or the quarter of each date, or whether its year is a leap year."""
    if ctx.generic == "isoweek":
        return coerce(call("format", x, "%V"), Double)
    if ctx.generic == "leap_year":
        years = as_doubles(x) if is_numeric(x) else as_doubles(_part(x, "year")) + 1900
        return Logical(
            np.where(
                np.isnan(years),
                NA_INTEGER,
                (years % 4 == 0) & ((years % 100 != 0) | (years % 400 == 0)),
            )
        )
    name, size = ("yday", 7.0) if ctx.generic == "week" else ("mon", 3)
    return call("+", call("%/%", _part(x, name), size), 1)


@builtin("today", "now")
def present(ctx: Context) -> Value:
    """The present date, or time."""
    return call("Sys.Date" if ctx.generic == "today" else "Sys.time")


@builtin("as_date", "date")
def as_date(x: Value = MISSING, format: Value = MISSING) -> Value:
    """A value as a date."""
    if x is MISSING:
        return call("base::date")
    return call("as.Date", call("as.POSIXlt", x) if inherits(x, "POSIXct") else x, format=format)


@builtin("as_datetime")
def as_datetime(x: Value, tz: str = "UTC") -> Value:
    """A value as a time."""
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


@builtin("floor_date", snake_case=True)
def floor_date(
    x: Value,
    unit: Literal[
        "seconds", "minutes", "hours", "days", "weeks", "months", "quarters", "years"
    ] = "seconds",
    week_start: int = 7,
) -> Value:
    """Round dates or times down to the start of a unit."""
    if unit in ("weeks", "quarters"):
        days = as_date(x)
        start = (
            call("-", days, call("-", wday(days, week_start=week_start), 1.0))
            if unit == "weeks"
            else call("as.Date", call("cut", days, "quarter"))
        )
        return (
            start
            if inherits(x, "Date")
            else as_datetime(call("format", start), as_str(get_attr(x, "tzone") or ""))
        )
    times = call(
        "as.POSIXct",
        call(
            "trunc", call("as.POSIXlt", x), {"seconds": "secs", "minutes": "mins"}.get(unit, unit)
        ),
    )
    return as_date(times) if inherits(x, "Date") else times
