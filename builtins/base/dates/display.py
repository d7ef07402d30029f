"""Dates and times as text."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.formatting.layout import omission
from minir.runtime import builtin, call, generic, int_option, write, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    Missing,
    RError,
    Value,
    as_doubles,
    as_int,
    as_strings,
    explicit_class,
    inherits,
    is_character,
    keep_attrs,
    names_of,
    set_attrs,
    set_class,
    set_names,
    warn,
)

from ..paste import recycled
from .clock import Clock, balanced, make_date
from .conversion import clock_of, names_holder
from .writing import second_digits, usual_format, write_clock

_MANY = 1000


def _texts(clock: Clock, templates: list[Any], usetz: bool, digits: int) -> list[Any]:
    written = {
        template: write_clock(
            clock, (template or usual_format(clock, digits)) + " %Z" * usetz, digits
        )
        for template in set(templates)
    }
    if len(templates) == 1 or not len(clock.known):
        return written[templates[0]]
    count = max(len(templates), len(clock.known))
    return [written[templates[at % len(templates)]][at % len(clock.known)] for at in range(count)]


@builtin("strftime")
def strftime(
    x: Value, format: Value = "", tz: str = "", usetz: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Dates and times as strings.

    x: the dates or times.
    format: `%Y` is the year, `%m` the month's number, `%B` its name, `%d` the day, `%A` the
        weekday, and `%H:%M:%S` the time.
    tz: the time zone to show them in; "" is the session's.
    usetz: whether to add the zone's abbreviation.

    Example:
        strftime(as.Date("2024-03-15"), "%d %B %Y")
    """
    return format_time(x, format, tz, usetz, dots.get("digits"))


@builtin("format.POSIXct")
def format_time(
    x: Value,
    format: Value = "",
    tz: str | Missing = MISSING,
    usetz: bool = False,
    digits: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Times as strings, by default in their own zone; see `strftime` for the codes."""
    templates = as_strings(format) or [""]
    clock = clock_of(x, None if tz is MISSING else tz)
    clock = balanced(clock) if inherits(x, "POSIXlt") else clock
    texts = _texts(clock, templates, usetz, second_digits(digits))
    names = names_of(names_holder(x))
    return set_names(Character(texts), names and list(recycled(names, len(texts))))


@builtin("format.POSIXlt")
def format_list_time(
    x: Value, format: Value = "", usetz: bool = False, digits: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """A POSIXlt as strings."""
    return format_time(x, format, MISSING, usetz, digits)


@builtin("format.Date")
def format_date(x: Value, format: Value = "", dots: Dots = NO_DOTS) -> Value:
    """Dates as strings; see `strftime` for the codes."""
    usetz = dots.get("usetz") is True
    if len(as_doubles(x)) < _MANY or type(format) is not str:
        return format_time(set_class(x, "Date"), format, MISSING, usetz)
    days, which = np.unique(as_doubles(x), return_inverse=True)
    texts = format_time(make_date(days), format, MISSING, usetz).data[which]
    return Character(texts, keep_attrs(x, ["names"]))


@builtin("as.character.Date")
def date_as_character(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Dates as strings."""
    return call("as.character.POSIXt", x, dots)


@builtin("as.character.POSIXt")
def time_as_character(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Times as strings, each with no more detail than it has."""
    if "format" in dots.names:
        warn("as.character(td, ..) no longer obeys a 'format' argument; use format(td, ..) ?")
    elif is_character(digits):
        raise RError("'digits' must be numeric, integer valued")
    if inherits(x, "Date"):
        return Character(format_date(x).data)
    clock = balanced(clock_of(x))
    texts = write_clock(clock, "%Y-%m-%d %H:%M:%S")
    places = (14 if inherits(x, "POSIXlt") else 6) if digits is None else as_int(digits, "digits")
    # Balancing goes through the seconds since 1970, which have fewer digits to spare.
    seconds = np.broadcast_to(clock_of(x).second, clock.second.shape)
    for at in np.flatnonzero(clock.known & (seconds % 1 != 0)):
        rounded = float(f"{seconds[at]:.{max(places, 0)}f}")
        texts[at] += "".join(
            np.format_float_positional(rounded, 15, False, False, "-").partition(".")[1:]
        )
    return Character([text and text.removesuffix(" 00:00:00") for text in texts])


@builtin("print.Date", "print.POSIXct", "print.POSIXlt", visible=False)
def print_time(
    x: Value,
    tz: str = "",
    usetz: bool = True,
    max: int | None = None,
    digits: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show dates or times."""
    count, limit = as_int(call("length", x)), int_option("max.print") if max is None else max
    if not count:
        write(f"{explicit_class(x)[0]} of length 0\n")
        return x
    shown = x if count <= limit else call("[", x, Integer(np.arange(limit) + 1))
    if inherits(x, "Date"):
        texts = call("format", shown)
    else:
        texts = call("format", shown, usetz=usetz, tz=tz or MISSING, digits=digits)
    call("print", texts, dots, max=limit + 1)
    if count > limit:
        write_lines(omission(f"{count - limit} entries"))
    return x


@generic("weekdays", "months")
def weekdays(x: Value, abbreviate: Value = False) -> Value:
    """The name of each date's weekday, or month."""


@builtin("weekdays.Date", "weekdays.POSIXt")
def weekday_names(x: Value, abbreviate: bool = False) -> Value:
    """The name of each date's weekday."""
    return call("format", x, "%a" if abbreviate else "%A")


@builtin("months.Date", "months.POSIXt")
def month_names(x: Value, abbreviate: bool = False) -> Value:
    """The name of each date's month."""
    return call("format", x, "%b" if abbreviate else "%B")


@generic("quarters", "julian")
def quarters(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Each date's quarter of the year, or its number of days since an origin."""


@builtin("quarters.Date", "quarters.POSIXt")
def quarter_names(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Each date's quarter, from "Q1" to "Q4"."""
    clock = clock_of(x)
    return Character(
        np.where(clock.known, np.array(["Q1", "Q2", "Q3", "Q4"], object)[clock.month // 3], "QNA")
    )


@builtin("julian.Date", "julian.POSIXt")
def julian(x: Value, origin: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The days since an origin, by default the first of 1970."""
    if inherits(x, "Date"):
        origin = make_date(np.zeros(1)) if origin is MISSING else origin
        days = call("-", set_class(x), set_class(origin))
    else:
        origin = call("as.POSIXct", 0.0, tz="GMT") if origin is MISSING else origin
        days = call("difftime", x, origin, units="days")
    return set_attrs(days, {"origin": origin})
