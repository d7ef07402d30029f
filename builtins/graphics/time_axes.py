"""Axes for dates and times, with ticks at round moments of the calendar."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from minir.runtime import REQUIRED, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Missing,
    Value,
    as_strings,
    current,
    get_attr,
    inherits,
)

from ..grDevices.coordinates import numbers_of
from .canvas import current_plot
from .forwarding import default, forward

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_YEAR = 365.25 * _DAY
_MONTH = _YEAR / 12
_STEPS = [
    *((count, "%S") for count in (1, 2, 5, 10, 15)),
    (30, "%H:%M:%S"),
    *((count * _MINUTE, "%H:%M") for count in (1, 2, 5, 10, 15, 30, 60, 180)),
    *((count * _HOUR, "%b %d %H:%M") for count in (6, 12)),
    *((count * _DAY, "%b %d") for count in (1, 2, 7)),
    (_MONTH / 2, "%b %d"),
    (_MONTH, "%b"),
    (3 * _MONTH, "%b"),
    (6 * _MONTH, "%Y-%m"),
    *((count * _YEAR, "%Y") for count in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
]
"""Seconds between ticks, and how such ticks are written."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST, _LAST = -6.2e10, 2.2e11


def _moment(seconds: float, zone: tzinfo) -> datetime:
    return (_EPOCH + timedelta(seconds=min(max(seconds, _FIRST), _LAST))).astimezone(zone)


def _round_moments(start: datetime, step: float) -> Iterator[datetime]:
    """Moments a step apart, from a round one at or before the start."""
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    if step < _MONTH / 2:
        first = midnight - timedelta(days=start.weekday() if step == 7 * _DAY else 0)
        skipped = (start - first).total_seconds() // step
        yield from (first + timedelta(seconds=step * (skipped + count)) for count in range(10_000))
        return
    halves = round(2 * step / _MONTH)
    at = (24 * start.year + 2 * start.month - 2) // halves * halves
    while at < 24 * 9999:
        yield midnight.replace(
            year=max(at // 24, 1), month=at % 24 // 2 + 1, day=15 if at % 2 else 1
        )
        at += halves


def calendar_ticks(
    low: float, high: float, count: int, zone: tzinfo, finest: float
) -> tuple[list[float], str]:
    """About `count` intervals that cover a span of seconds, and the format for their ends."""
    steps = [step for step in _STEPS if step[0] >= finest]

    def covering(at: int) -> list[float]:
        ticks: list[float] = []
        for moment in _round_moments(_moment(low, zone), steps[at][0]):
            seconds = (moment - _EPOCH).total_seconds()
            ticks = [seconds] if seconds <= low else [*ticks, seconds]
            if seconds >= high:
                break
        return ticks

    best = min(range(len(steps)), key=lambda at: abs((high - low) / count - steps[at][0]))
    excess = len(covering(best)) - 1 - count
    other = min(max(best + (excess > 0) - (excess < 0), 0), len(steps) - 1)
    if abs(len(covering(other)) - 1 - count) < abs(excess):
        best = other
    return covering(best), steps[best][1]


def _zone(times: Value) -> tzinfo:
    name = next(iter(as_strings(get_attr(times, "tzone"))), "") or current().gateway.environ.get(
        "TZ"
    )
    try:
        return ZoneInfo(name) if name else datetime.now().astimezone().tzinfo or UTC
    except (ZoneInfoNotFoundError, ValueError):
        return UTC


def _time_axis(
    dates: bool, side: int, x: Value, at: Value, pattern: Value, labels: Value, dots: Dots
) -> Value:
    state, name = current_plot(), "x" if side % 2 else "y"
    unit, zone = (_DAY, UTC) if dates else (1, _zone(default(x, default(at, None))))
    low, high = sorted(state.limits(name) * unit)
    ticks, usual = calendar_ticks(low, high, state.par["lab"][name == "y"], zone, unit)
    if usual == "%b" and _moment(low, zone).year != _moment(high, zone).year:
        usual = "%b %Y"
    if default(at, None) is not None:
        at = (
            at if inherits(at, "Date", "POSIXt") else call("as.Date" if dates else "as.POSIXct", at)
        )
        ticks = (numbers_of(at) * unit).tolist()
    if default(labels, True) is True:
        pattern = as_strings(default(pattern, usual))[0]
        labels = Character(
            [_moment(tick, zone).strftime(pattern) if tick == tick else None for tick in ticks]
        )
    places = forward("axis", side, dots, at=np.array(ticks) / unit, labels=labels)
    return Double(numbers_of(places))


@builtin("axis.Date", visible=False)
def axis_date(
    side: int,
    x: Value | Missing = MISSING,
    at: Value | Missing = MISSING,
    format: Value | Missing = MISSING,
    labels: Value = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add an axis of dates."""
    return _time_axis(True, side, x, at, format, labels, dots)


@builtin("axis.POSIXct", visible=False)
def axis_times(
    side: int,
    x: Value | Missing = MISSING,
    at: Value | Missing = MISSING,
    format: Value | Missing = MISSING,
    labels: Value = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Add an axis of times."""
    return _time_axis(False, side, x, at, format, labels, dots)


@builtin("Axis.Date", "Axis.POSIXt", visible=False)
def axis_for_times(
    x: Value = None,
    at: Value = None,
    dots: Dots = NO_DOTS,
    side: int = REQUIRED,
    labels: Value = True,
) -> Value:
    """Add an axis that suits dates or times."""
    return _time_axis(
        inherits(x, "Date"), side, x, at, dots.get("format"), labels, dots.without("format")
    )
