"""Instants broken into calendar fields, which is what a POSIXlt holds, and back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.values import (
    NA_INTEGER,
    NA_REAL,
    Array,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_doubles,
    as_integers,
    as_strings,
    fields,
    get_attr,
    keep_attrs,
    recycle,
)

from .zones import DAY, instants_of, is_universal, offsets_at, season_names, zone_name

_FURTHEST = 6e16
"""Beyond this many seconds a year does not fit an integer."""


def day_number(year: Array, month: Array, day: Array | int) -> Array:
    """Days since 1970. Months count from 0; months and days may overflow."""
    months = ((year - 1970) * 12 + month).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(np.int64) + day - 1


class Clock(NamedTuple):
    """Calendar fields in a zone. Where `known` is false they are filler, but for `second`, which
    holds NA or an infinity."""

    known: Array
    second: Array
    minute: Array
    hour: Array
    day: Array
    month: Array
    year: Array
    is_summer: Array
    zone: Array
    offset: Array
    tz: str

    def days(self) -> Array:
        return day_number(self.year, self.month, self.day)

    def weekday(self) -> Array:
        return (self.days() + 4) % 7

    def yearday(self) -> Array:
        return self.days() - day_number(self.year, self.month * 0, 1)

    def readings(self) -> Array:
        """The seconds since 1970 if this were UTC."""
        whole = self.days() * DAY + self.hour * 3600 + self.minute * 60
        return np.where(self.known, whole + self.second, 0)

    def instants(self) -> Array:
        instants = instants_of(self.readings(), self.is_summer, zone_name(self.tz))
        return np.where(self.known, instants, self.second)

    def dates(self) -> Array:
        return np.where(self.known, self.readings() // DAY, self.second)

    def unsettled(self) -> Clock:
        """The same readings, with summer time left to the zone's rules."""
        return self._replace(is_summer=np.full(len(self.known), -1))


def read_clock(instants: Array, tz: str) -> Clock:
    """What the clocks of a zone show at these seconds since 1970."""
    known = np.abs(instants) < _FURTHEST
    finite = np.where(known, instants, 0)
    offsets = offsets_at(finite, zone_name(tz))
    whole = np.floor(finite)
    days, seconds = np.divmod(whole.astype(np.int64) + offsets.seconds, DAY)
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    day = days - months.astype("datetime64[D]").astype(np.int64) + 1
    years, month = np.divmod(months.astype(np.int64), 12)
    filler = np.where(np.abs(instants) == np.inf, instants, NA_REAL)
    second = np.where(known, seconds % 60 + (finite - whole), filler)
    time = second, seconds // 60 % 60, seconds // 3600
    return Clock(
        known,
        *time,
        day,
        month,
        years + 1970,
        offsets.is_summer,
        offsets.names,
        offsets.seconds,
        tz,
    )


def zone_of(x: Value) -> str:
    """The `tzone` attribute; "" is the session's zone."""
    return (as_strings(get_attr(x, "tzone")) or [""])[0] or ""


def clock_of_list(x: Value) -> Clock:
    """A POSIXlt's fields, recycled to one length."""
    parts = fields(x)
    if len(parts) < 9 or not isinstance(x, List):
        raise RError("invalid 'x' argument")
    columns = [as_doubles(x.data[0]), *(as_integers(part) for part in x.data[1:6])]
    count = max(map(len, columns)) if all(map(len, columns)) else 0
    second, *rest = (recycle(column, count) for column in columns)
    known = np.isfinite(second) & np.all([column != NA_INTEGER for column in rest], axis=0)
    minute, hour, day, month, year = (np.where(known, part, 1).astype(np.int64) for part in rest)
    extras = (
        as_integers(parts.get("isdst", -1)),
        np.array(as_strings(parts.get("zone", "")), object),
        as_integers(parts.get("gmtoff", float("nan"))),
    )
    second = np.where(known | np.isinf(second), second, NA_REAL)
    is_summer, zone, offset = (recycle(extra, count) for extra in extras)
    return Clock(
        known, second, minute, hour, day, month, year + 1900, is_summer, zone, offset, zone_of(x)
    )


def balanced(clock: Clock) -> Clock:
    """The same readings with each field in its range."""
    tidy = read_clock(np.where(clock.known, clock.readings(), clock.second), "UTC")
    leaping = (clock.second >= 60) & (clock.second < 61) & (clock.minute == 59)
    if leaping.any():
        return clock
    return tidy._replace(
        is_summer=clock.is_summer, zone=clock.zone, offset=clock.offset, tz=clock.tz
    )


def make_list_time(clock: Clock, named_like: Value = None) -> List:
    """A POSIXlt."""

    def whole(values: Array, unknown: int = NA_INTEGER, attrs: Attributes | None = None) -> Integer:
        return Integer(np.where(clock.known, values, unknown), attrs)

    parts = {
        "sec": Double(clock.second),
        "min": whole(clock.minute),
        "hour": whole(clock.hour),
        "mday": whole(clock.day),
        "mon": whole(clock.month),
        "year": whole(clock.year - 1900, attrs=keep_attrs(named_like, ["names"])),
        "wday": whole(clock.weekday()),
        "yday": whole(clock.yearday()),
        "isdst": whole(clock.is_summer, -1),
        "zone": Character(np.where(clock.known, clock.zone, "")),
        "gmtoff": whole(clock.offset),
    }
    name = zone_name(clock.tz)
    tzone = [name] if is_universal(name) else [clock.tz or name, *season_names(name)]
    attrs = {"names": Character(list(parts)), "class": Character(("POSIXlt", "POSIXt"))}
    return List(list(parts.values()), attrs | {"tzone": Character(tzone), "balanced": True})


def make_date(days: Array, attrs: Attributes | None = None) -> Double:
    return Double(days, (attrs or {}) | {"class": "Date"})


def make_time(instants: Array, tz: Value, attrs: Attributes | None = None) -> Double:
    """A POSIXct; a `tz` of `None` leaves out the zone."""
    attrs = (attrs or {}) | {"class": Character(("POSIXct", "POSIXt"))}
    return Double(instants, attrs if tz is None else attrs | {"tzone": tz})
