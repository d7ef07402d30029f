"""Rounding dates and times, and changing their parts or their zone."""

from __future__ import annotations

import re

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Integer,
    RError,
    Value,
    as_doubles,
    as_strings,
    coerce,
    inherits,
    recycle_together,
    set_names,
)

from ..base.dates.clock import make_time
from .dates import month
from .walltime import (
    DAY,
    UNIT_SECONDS,
    from_wall,
    instants,
    month_number,
    month_start,
    months_later,
    numbers_of,
    unit_named,
    wall_seconds,
    zone,
)

_MONTHS_IN = {"month": 1, "bimonth": 2, "quarter": 3, "halfyear": 6, "year": 12}


def _bounds(seconds: Array, count: float, unit: str, week_start: int) -> tuple[Array, Array]:
    """The start of the unit that each time is in, and of the next."""
    if unit in _MONTHS_IN:
        step, origin = count * _MONTHS_IN[unit], 1970 * 12
        first = (month_number(seconds) + origin) // step * step - origin
        return month_start(first), month_start(first + step)
    step = count * UNIT_SECONDS[unit]
    if unit == "day":
        start = month_start(month_number(seconds))
    elif unit == "week":
        start = (week_start - 4) * DAY  # 1970 began on a Thursday.
    else:
        start = seconds - seconds % {"hour": DAY, "minute": 3600, "second": 60}[unit]
    first = seconds - (seconds - start) % step
    return first, first + step


@builtin("floor_date", "ceiling_date", "round_date", snake_case=True)
def round_date(ctx: Context, x: Value, unit: str = "second", week_start: int = 7) -> Value:
    """Round dates or times down, up or to the nearest unit, such as "month" or "15 minutes"."""
    words = re.fullmatch(r"\s*(\d*\.?\d+)?\s*([A-Za-z]+)", unit)
    if not words:
        raise RError(f"Invalid unit name: {unit}")
    unit, seconds = unit_named(words[2], *_MONTHS_IN), wall_seconds(x)
    low, high = _bounds(seconds, float(words[1] or 1), unit, week_start)
    goes_up = {
        "floor_date": False,
        "ceiling_date": (seconds > low) | inherits(x, "Date"),
        "round_date": seconds - low >= high - seconds,
    }[ctx.generic]
    is_date = inherits(x, "Date") and UNIT_SECONDS.get(unit, DAY) >= DAY
    return from_wall(np.where(goes_up, high, low), zone(x), is_date)


@builtin("with_tz", "force_tz")
def change_zone(ctx: Context, time: Value, tzone: str = "") -> Value:
    """The same instant in another zone (`with_tz`), or the same clock reading (`force_tz`)."""
    if ctx.generic == "with_tz":
        return make_time(instants(time), tzone)
    return from_wall(wall_seconds(time), tzone)


@builtin("tz")
def time_zone(x: Value) -> str:
    """The name of a time's zone."""
    return zone(x)


@builtin("update.Date", "update.POSIXt")
def update_time(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Dates or times with some parts set, as in `year = 2020`. Too large a part carries over."""
    seconds = wall_seconds(object)
    months = month_number(seconds)
    within = seconds - month_start(months)
    parts = {
        "year": months // 12 + 1970,
        "month": months % 12 + 1,
        "day": within // DAY + 1,
        "hour": within % DAY // 3600,
        "minute": within % 3600 // 60,
        "second": within % 60,
    }
    for name, value in dots.items():
        unit = unit_named(name.replace("mday", "day"))
        if unit not in parts:
            raise RError(f"Invalid unit name: {name}")
        parts[unit] = as_doubles(value)
    year, number, day, hour, minute, second = recycle_together(*parts.values())
    start = month_start((year - 1970) * 12 + number - 1)
    moved = start + (day - 1) * DAY + hour * 3600 + minute * 60 + second
    return from_wall(moved, zone(object), inherits(object, "Date"))


@builtin("year<-", "month<-", "day<-", "mday<-", "hour<-", "minute<-", "second<-")
def set_part(ctx: Context, x: Value, value: Value) -> Value:
    """Set one part of dates or times. A month without such a day gives NA."""
    if ctx.generic != "month<-":
        return update_time(x, Dots([value], [ctx.generic[:-2]]))
    seconds, number = recycle_together(wall_seconds(x), as_doubles(value))
    moved = months_later(seconds, number - 1 - month_number(seconds) % 12, "NA")
    return from_wall(moved, zone(x), inherits(x, "Date"))


@builtin("rollback", "rollbackward", "rollforward", snake_case=True)
def roll(ctx: Context, dates: Value, roll_to_first: bool = False) -> Value:
    """The last day of the month before, or of this month; or the day after that."""
    seconds = wall_seconds(dates)
    start = month_start(month_number(seconds) + (ctx.generic == "rollforward"))
    moved = start + seconds % DAY - DAY * (not roll_to_first)
    return from_wall(moved, zone(dates), inherits(dates, "Date"))


@builtin("days_in_month")
def days_in_month(x: Value) -> Value:
    """The length of each date's month."""
    months = month_number(wall_seconds(x))
    days = numbers_of((month_start(months + 1) - month_start(months)) / DAY)
    return set_names(coerce(days, Integer), as_strings(month(x, True)))


@builtin("decimal_date")
def decimal_date(date: Value) -> Value:
    """Dates as years with a fraction."""
    seconds = wall_seconds(date)
    low, high = _bounds(seconds, 1, "year", 7)
    return numbers_of(month_number(low) / 12 + 1970 + (seconds - low) / (high - low))


@builtin("semester")
def semester(x: Value) -> Value:
    """The half of the year that each date is in."""
    return call("%/%", call("+", month(x), 5.0), 6.0)
