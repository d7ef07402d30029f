"""Dates and times as seconds on the wall clock, where every day is equally long."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import call
from minir.values import NA_REAL, Array, Double, RError, Value, as_doubles, inherits, set_class

from ..base.dates.clock import make_time, zone_of

DAY = 86400.0
UNIT_SECONDS = {
    "year": 365.25 * DAY,
    "month": 365.25 * DAY / 12,
    "week": 7 * DAY,
    "day": DAY,
    "hour": 3600.0,
    "minute": 60.0,
    "second": 1.0,
}
Roll = Literal["NA", "last", "next"]


def unit_named(name: str, *others: str) -> str:
    """The unit that a word such as "mins" or "Days" stands for."""
    stem = name.lower().removesuffix("s") or "s"
    for unit in (*reversed(UNIT_SECONDS), *others):
        if unit.startswith(stem):
            return unit
    raise RError(f"Invalid unit name: {name}")


def numbers_of(values: Array) -> Double:
    return Double(np.where(np.isnan(values), NA_REAL, values))


def zone(x: Value) -> str:
    return zone_of(x) if inherits(x, "POSIXt") else "UTC"


def instants(x: Value) -> Array:
    return as_doubles(call("as.POSIXct", x, tz=zone(x)))


def wall_seconds(x: Value) -> Array:
    if zone(x) == "UTC":
        return instants(x)
    return as_doubles(call("as.POSIXct", call("as.POSIXlt", x), tz="UTC"))


def from_wall(seconds: Array, tz: str, as_date: bool = False) -> Value:
    """The times that show these seconds in a zone; dates, if asked for and all are midnights."""
    if as_date and not (seconds % DAY > 0).any():
        return set_class(numbers_of(seconds / DAY), "Date")
    if tz == "UTC":
        return make_time(numbers_of(seconds).data, tz)
    texts = call("format", make_time(np.floor(seconds), "UTC"), "%F %T")
    whole = as_doubles(call("as.POSIXct", texts, tz=tz, format="%F %T"))
    return make_time(numbers_of(whole + seconds % 1).data, tz)


def _recounted(counts: Array, old: str, new: str) -> Array:
    known = np.isfinite(counts)
    stamps = np.where(known, counts, 0).astype(np.int64).astype(f"datetime64[{old}]")
    return np.where(known, stamps.astype(f"datetime64[{new}]").astype(np.int64), np.nan)


def month_number(seconds: Array) -> Array:
    """Months since January 1970."""
    return _recounted(np.floor(seconds / DAY), "D", "M")


def month_start(months: Array) -> Array:
    return _recounted(months, "M", "D") * DAY


def months_later(seconds: Array, months: Array, roll: Roll) -> Array:
    """`roll` says what a day past the month's end becomes: NA, the last day or the next first."""
    own = month_number(seconds)
    moved = month_start(own + months) + seconds - month_start(own)
    end = month_start(own + months + 1)
    instead = np.nan if roll == "NA" else end + seconds % DAY - DAY * (roll == "last")
    return np.where(moved >= end, instead, moved)
