"""Time zones: the offset from UTC at an instant, and the instant of a clock reading."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from minir.runtime import builtin
from minir.values import Array, Character, Value, current

DAY = 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST, _LATEST = -62135000000, 253402000000
"""Python's dates span the years 1 to 9999."""
_UNIVERSAL = ("UTC", "GMT", "Etc/UTC", "Etc/GMT")


class Offsets(NamedTuple):
    seconds: Array
    is_summer: Array
    names: Array


def zone_name(tz: str) -> str:
    """The zone that a `tz` argument means; "" stays for the computer's own."""
    return tz or current().gateway.environ.get("TZ", "")


def is_universal(name: str) -> bool:
    return name in _UNIVERSAL


@lru_cache(maxsize=64)
def _rules(name: str) -> tzinfo | None:
    if not name:
        return None
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        # As in POSIX: "ABC+3" lies three hours west, and any other name is UTC.
        match = re.match(r"([A-Za-z]*)(?:([-+]?)(\d\d?)(?::(\d\d))?)?", name)
        label, sign, hours, minutes = match.groups("0") if match else ("", "", "0", "0")
        west = timedelta(hours=int(hours) % 24, minutes=int(minutes))
        return timezone(west if sign == "-" else -west, label)


def _at(rules: tzinfo | None, instant: float) -> tuple[int, bool, str]:
    instant = min(max(instant, _EARLIEST), _LATEST)
    moment = (_EPOCH + timedelta(seconds=instant // 1)).astimezone(rules)
    if rules is None:
        from time import localtime

        is_summer = localtime(max(instant, 0)).tm_isdst > 0
    else:
        is_summer = bool(moment.dst())
    return (
        int((moment.utcoffset() or timedelta()).total_seconds()),
        is_summer,
        moment.tzname() or "",
    )


def offsets_at(instants: Array, name: str) -> Offsets:
    """How a zone's clocks stand at finite instants."""
    count = len(instants)
    if is_universal(name):
        return Offsets(
            np.zeros(count, int), np.zeros(count, int), np.full(count, name[-3:], object)
        )
    rules = _rules(name)
    days, which = np.unique(instants // DAY, return_inverse=True)
    mornings = [_at(rules, day * DAY) for day in days.tolist()]
    steady = [
        _at(rules, (day + 1) * DAY) == at for day, at in zip(days.tolist(), mornings, strict=True)
    ]
    table = np.array(mornings, object).reshape(-1, 3)[which]
    for at in np.flatnonzero(~np.array(steady, bool)[which]):
        table[at] = _at(rules, instants[at])
    return Offsets(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2])


def instants_of(readings: Array, is_summer: Array, name: str) -> Array:
    """The instants at which a zone's clocks show these seconds since 1970.

    `is_summer` settles the hour that comes twice; -1 leaves it open, and takes the first.
    """
    if is_universal(name):
        return readings
    before, after = (offsets_at(readings + shift, name) for shift in (-DAY, DAY))
    early, late = readings - before.seconds, readings - after.seconds
    changing = np.flatnonzero(early != late)
    if len(changing):
        fits_early = offsets_at(early[changing], name).seconds == before.seconds[changing]
        wants_late = is_summer[changing] == after.is_summer[changing]
        fits_late = offsets_at(late[changing], name).seconds == after.seconds[changing]
        chosen = changing[fits_late & (wants_late | ~fits_early)]
        early[chosen] = late[chosen]
    if (is_summer >= 0).any():
        # A reading that is said to be summer time in winter is an hour off, as in C.
        actual = offsets_at(early, name).is_summer
        if len(set(season_names(name))) > 1:
            early = early + np.where(is_summer < 0, 0, actual - np.minimum(is_summer, 1)) * 3600
    return early


def season_names(name: str) -> list[str]:
    """A zone's abbreviations for standard and for summer time."""
    year = datetime.now(UTC).year
    seasons = [
        _at(_rules(name), datetime(year, month, 1, tzinfo=UTC).timestamp()) for month in (1, 7)
    ]
    return [label for _, _, label in sorted(seasons, key=lambda season: season[1])]


@builtin("Sys.timezone")
def sys_timezone(location: bool = True) -> str:
    """The name of the session's time zone."""
    return zone_name("") or season_names("")[0]


@builtin("OlsonNames")
def olson_names(tzdir: Value = None) -> Value:
    """The names of all known time zones."""
    from zoneinfo import available_timezones

    return Character(sorted(available_timezones() - {"localtime"}))
