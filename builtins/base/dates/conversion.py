"""Making dates and times from text, numbers and each other."""

from __future__ import annotations

import re
import time

import numpy as np

from minir.runtime import Context, builtin, call, constant, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Logical,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    box,
    current,
    field,
    get_attr,
    inherits,
    is_character,
    is_factor,
    is_numeric,
    keep_attrs,
    set_attr,
    set_attrs,
    set_class,
)

from ..paste import texts_of
from .clock import Clock, clock_of_list, make_date, make_list_time, make_time, read_clock, zone_of
from .reading import Readings, read_texts
from .zones import DAY

_DATE_FORMATS = Character(("%Y-%m-%d", "%Y/%m/%d"))
_TIME_FORMATS = Character(
    [day + hour for hour in (" %H:%M:%OS", " %H:%M", "") for day in _DATE_FORMATS.data]
)
_AMBIGUOUS = "character string is not in a standard unambiguous format"


def clock_of(x: Value, tz: str | None = None) -> Clock:
    """The calendar fields of a date or time, in its own zone unless another is given."""
    if inherits(x, "POSIXlt"):
        return clock_of_list(x)
    if inherits(x, "Date"):
        return read_clock(np.floor(as_doubles(x)) * DAY, "UTC")
    if inherits(x, "POSIXct"):
        return read_clock(as_doubles(x), zone_of(x) if tz is None else tz)
    return clock_of_list(call("as.POSIXlt", x, tz=tz or ""))


def names_holder(x: Value) -> Value:
    """The vector that carries the names: a POSIXlt keeps them on its years."""
    return field(x, "year") if inherits(x, "POSIXlt") else x


def _is_all_missing(x: Value) -> bool:
    return x is None or (type(box(x)) is Logical and bool(box(x).missing().all()))


def _cannot_convert(ctx: Context, target: str) -> RError:
    return RError(f"do not know how to convert '{ctx.label('x')}' to class “{target}”")


def _note_misread_year(text: str) -> None:
    """R takes the first number for the year whatever its size, so "03/04/2021" is in the year 3."""
    match = re.match(r"\s*(\d\d?)([-/])\d\d?\2(\d{4}|\d\d)", text)
    if match:
        mark, year = match[2], "%Y" if len(match[3]) == 4 else "%y"
        current().console.write_error(
            f'Note: R reads "{text}" as a date in the year {int(match[1])}, because it '
            f'expects the year first. Give format = "%d{mark}%m{mark}{year}" if the day is first, '
            f'or format = "%m{mark}%d{mark}{year}" if the month is.\n'
        )


def _read(
    x: Value, format: Character | Missing, candidates: Character, optional: bool, tz: str | None
) -> Readings:
    """Strings read by a format, or by the first candidate that fits. Dates have no `tz`; their
    format has to fit only the first string, and that of times all of them."""
    texts, zone = as_strings(x), "GMT" if tz is None else tz
    if format is not MISSING:
        return read_texts(texts, as_strings(format), zone)
    first = next((text for text in texts if text or (text == "" and tz is not None)), None)
    for template in candidates.data:
        readings = read_texts([first], [template], zone)
        if first is not None and np.isnan(readings.seconds[0]):
            continue
        if texts != [first]:
            readings = read_texts(texts, [template], zone)
        if tz is None or np.isnan(readings.seconds).sum() == texts.count(None):
            if first is not None and template.startswith("%Y"):
                _note_misread_year(first)
            return readings
    if optional:
        return read_texts(texts, [None], zone)
    raise RError(_AMBIGUOUS, hint='Say how the text is written, as in format = "%d/%m/%Y".')


@generic("as.Date")
def as_date(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Convert text, day numbers or times to dates.

    x: strings such as "2024-03-15", or days since 1970.
    format: how the strings are written, such as "%d/%m/%Y".
    origin: the date that day numbers count from.

    Example:
        as.Date("15/03/2024", format = "%d/%m/%Y") + 30
    """


@builtin("as.Date.character", "as.Date.factor")
def as_date_text(
    x: Value,
    format: Character | Missing = MISSING,
    tryFormats: Character = _DATE_FORMATS,
    optional: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Read dates from strings."""
    if format is not MISSING and not len(format):
        raise RError("invalid 'format' argument")
    days = _read(x, format, tryFormats, optional, None).dates()
    return make_date(days, None if is_factor(x) else keep_attrs(x, ["names"]))


@builtin("as.Date.numeric")
def as_date_numeric(x: Value, origin: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Dates from days since an origin, by default the first of 1970."""
    return (
        set_class(x, "Date") if origin is MISSING else call("+", call("as.Date", origin, dots), x)
    )


@builtin("as.Date.POSIXct", "as.Date.POSIXlt")
def as_date_time(x: Value, tz: str | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The dates on which times fall."""
    if tz is MISSING:
        tz = zone_of(x) if get_attr(x, "tzone") is not None else "UTC"
    return make_date(clock_of(x, tz).dates(), keep_attrs(names_holder(x), ["names"]))


@builtin("as.Date.default")
def as_date_default(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Dates as they are, and NA as a missing date."""
    if inherits(x, "Date"):
        return x
    if _is_all_missing(x):
        return make_date(as_doubles(x), keep_attrs(x, ["names"]))
    raise _cannot_convert(ctx, "Date")


@builtin("as.POSIXct", dispatch="generic")
def as_posixct(
    ctx: Context,
    x: Value,
    tz: str | Missing | None = MISSING,
    format: Character | Missing = MISSING,
    tryFormats: Character = _TIME_FORMATS,
    optional: bool = False,
    origin: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Convert to a date and time, held as seconds since 1970.

    x: strings such as "2024-03-15 14:30", dates, or seconds.
    tz: the time zone; "" is the session's.
    format: how the strings are written.

    Example:
        as.POSIXct("2024-03-15 14:30", tz = "UTC") + 3600
    """
    zone = "" if tz is MISSING or tz is None else tz
    names = keep_attrs(names_holder(x), ["names"])
    if inherits(x, "POSIXct"):
        return x if tz is MISSING else set_attr(x, "tzone", tz)
    if inherits(x, "POSIXlt"):
        zone = zone_of(x) if tz is MISSING else zone
        clock = clock_of_list(x)
        clock = clock if zone == clock.tz else clock._replace(tz=zone).unsettled()
        return make_time(clock.instants(), zone, names)
    if inherits(x, "Date"):
        zone = "UTC" if tz is MISSING else zone
        return make_time(as_doubles(x) * DAY, zone, names)
    if is_character(x) or is_factor(x):
        return make_time(_read(x, format, tryFormats, optional, zone).instants(), zone, names)
    if _is_all_missing(x):
        return make_time(as_doubles(x), None if tz is MISSING else zone, names)
    if not is_numeric(x):
        raise _cannot_convert(ctx, "POSIXct")
    if origin is not MISSING:
        x = call("+", set_class(call("as.POSIXct", origin, tz="GMT", format=format)), x)
    return set_attrs(x, {"class": Character(("POSIXct", "POSIXt")), "tzone": zone})


@builtin("as.POSIXlt", dispatch="generic")
def as_posixlt(
    ctx: Context,
    x: Value,
    tz: str | Missing | None = MISSING,
    format: Character | Missing = MISSING,
    tryFormats: Character = _TIME_FORMATS,
    optional: bool = False,
    origin: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Convert to a date and time, held as a list of fields such as `year` and `hour`."""
    zone = None if tz is MISSING else tz
    if inherits(x, "POSIXlt"):
        return x
    if is_character(x) or is_factor(x):
        clock = _read(x, format, tryFormats, optional, zone or "").clock()
    elif inherits(x, "Date") and zone:
        clock = read_clock(clock_of(x)._replace(tz=zone).unsettled().instants(), zone)
    elif inherits(x, "Date", "POSIXct"):
        clock = clock_of(x, zone)
    elif is_numeric(x) or _is_all_missing(x):
        clock = clock_of(call("as.POSIXct", x, origin=origin), zone or "")
    else:
        raise _cannot_convert(ctx, "POSIXlt")
    return make_list_time(clock, x)


@builtin("strptime")
def strptime(x: Value, format: Character, tz: str = "") -> Value:
    """Read dates and times from strings, as a POSIXlt.

    x: the strings.
    format: how they are written, such as "%d/%m/%Y %H:%M".
    tz: their time zone.

    Example:
        strptime("15/03/2024 14:30", "%d/%m/%Y %H:%M", tz = "UTC")
    """
    if not len(format):
        raise RError("invalid 'format' argument")
    return make_list_time(read_texts(texts_of(x), as_strings(format), tz).clock(), names_holder(x))


@builtin("ISOdatetime")
def iso_datetime(
    year: Value, month: Value, day: Value, hour: Value, min: Value, sec: Value, tz: str = ""
) -> Value:
    """Times from their parts."""
    texts = call("paste", year, month, day, hour, min, sec, sep="-", recycle0=True)
    return make_time(read_texts(as_strings(texts), ["%Y-%m-%d-%H-%M-%OS"], tz).instants(), tz)


@builtin("ISOdate")
def iso_date(
    year: Value,
    month: Value,
    day: Value,
    hour: Value = 12.0,
    min: Value = 0.0,
    sec: Value = 0.0,
    tz: str = "GMT",
) -> Value:
    """Noon of the days with these years, months and days."""
    return iso_datetime(year, month, day, hour, min, sec, tz)


@builtin("Sys.time")
def sys_time() -> Value:
    """The date and time now.

    Example:
        started <- Sys.time()
    """
    return make_time(np.array([time.time()]), None)


@builtin("Sys.Date")
def sys_date() -> Value:
    """Today's date.

    Example:
        tomorrow <- Sys.Date() + 1
    """
    return make_date(clock_of(sys_time()).dates())


@builtin("date")
def date() -> Value:
    """The date and time now, as a string."""
    return call("format", sys_time(), "%a %b %e %H:%M:%S %Y")


@builtin(".Date")
def bare_date(xx: Value, cl: Value = "Date") -> Value:
    """Day numbers marked as dates."""
    return set_attr(xx, "class", cl)


@builtin(".POSIXct")
def bare_time(xx: Value, tz: Value = None) -> Value:
    """Seconds marked as times."""
    return set_attrs(xx, {"class": Character(("POSIXct", "POSIXt")), "tzone": tz})


@builtin("as.double.POSIXlt")
def list_time_seconds(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The seconds since 1970."""
    return Double(clock_of_list(x).instants())


@builtin("is.numeric.Date", "is.numeric.POSIXt", "is.numeric.difftime")
def is_numeric_time(x: Value) -> bool:
    """Dates, times and spans do not count as numbers."""
    return False


_LEAP_MONTHS = (
    "1972-07 1973-01 1974-01 1975-01 1976-01 1977-01 1978-01 1979-01 1980-01 1981-07 1982-07 "
    "1983-07 1985-07 1988-01 1990-01 1991-01 1992-07 1993-07 1994-07 1996-01 1997-07 1999-01 "
    "2006-01 2009-01 2012-07 2015-07 2017-01"
)
constant(
    ".leap.seconds",
    Double(
        np.array(_LEAP_MONTHS.split(), "datetime64[s]").astype(float),
        {"class": Character(["POSIXct", "POSIXt"]), "tzone": "GMT"},
    ),
)
