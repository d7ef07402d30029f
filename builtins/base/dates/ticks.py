"""`pretty` for dates and times: round moments for an axis."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Double,
    Value,
    as_doubles,
    as_int,
    inherits,
    set_attrs,
    unsupported,
)

from .clock import make_date, make_time, read_clock, zone_of
from .methods import compact
from .periods import calendar_sequence, period_start
from .zones import DAY

_YEAR = 365.25 * DAY
_LENGTHS = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
_LENGTHS |= {"halves": _YEAR / 24, "months": _YEAR / 12, "years": _YEAR}


class _Step(NamedTuple):
    times: int
    unit: str
    start: str
    """The period whose beginning the steps count from."""
    label: str

    @property
    def seconds(self) -> float:
        return self.times * _LENGTHS[self.unit]


_STEPS = [
    _Step(times, *rest)
    for counts, *rest in (
        ((1, 2, 5, 10, 15), "secs", "mins", "%S"),
        ((30,), "secs", "mins", "%H:%M:%S"),
        ((1, 2, 5, 10, 15, 30), "mins", "hours", "%H:%M"),
        ((1, 3), "hours", "days", "%H:%M"),
        ((6, 12), "hours", "days", "%b %d %H:%M"),
        ((1, 2), "days", "days", "%b %d"),
        ((1,), "weeks", "weeks", "%b %d"),
        ((1,), "halves", "months", "%b %d"),
        ((1, 3), "months", "years", "%b"),
        ((6,), "months", "years", "%Y-%m"),
        ((1, 2, 5, 10, 20, 50, 100, 200, 500, 1000), "years", "years", "%Y"),
    )
    for times in counts
]


def _ticks(step: _Step, low: float, high: float, tz: str) -> Array:
    """The fewest steps that cover a range."""
    first = period_start(read_clock(np.array([low]), tz), step.start)
    if step.unit == "years":
        first = first._replace(year=first.year - first.year % step.times)
    start = first.instants()
    count = int((high - start[0]) / step.seconds) + 3
    if _LENGTHS[step.unit] < DAY:
        ticks = start + step.seconds * np.arange(count)
    elif step.unit == "halves":
        months = calendar_sequence(make_time(start, tz), None, 1, "months", count)
        middles = read_clock(months, tz)._replace(day=np.full(count, 15)).unsettled().instants()
        ticks = np.sort([*months, *middles])
    else:
        ticks = calendar_sequence(make_time(start, tz), None, step.times, step.unit, count)
    return ticks[np.searchsorted(ticks, low, "right") - 1 : np.searchsorted(ticks, high) + 1]


def calendar_ticks(low: float, high: float, n: int, tz: str) -> tuple[Array, str]:
    """About `n` intervals that cover a span of seconds, and the format for their ends."""
    at = int(np.argmin([abs((high - low) / max(n, 1) - step.seconds) for step in _STEPS]))
    surplus = len(_ticks(_STEPS[at], low, high, tz)) - 1 - n
    nearby = min(max(at + int(np.sign(surplus)), 0), len(_STEPS) - 1)
    tried = [(_ticks(_STEPS[k], low, high, tz), _STEPS[k].label) for k in (at, nearby)]
    ticks, label = min(tried, key=lambda choice: abs(len(choice[0]) - 1 - n))
    return ticks, "%b %Y" if label == "%b" and high - low > _YEAR else label


@builtin("pretty.Date", "pretty.POSIXt")
def pretty_times(x: Value, n: int = 5, min_n: Value = None, dots: Dots = NO_DOTS) -> Value:
    """About `n` intervals between round dates or times, with labels for them."""
    if min_n is not None and as_int(min_n) > n // 2:
        raise unsupported("a 'min.n' above half of 'n'")
    is_date, tz = inherits(x, "Date"), "GMT" if inherits(x, "Date") else zone_of(x)
    instants = as_doubles(compact(x)) * (DAY if is_date else 1)
    instants = instants[np.isfinite(instants)]
    if not len(instants):
        return call("[", x, 0)
    low, high = instants.min(), instants.max()
    if is_date and high - low < n * DAY:
        spare = round(n - (high - low) / DAY)
        ticks = np.arange(low - spare // 2 * DAY, high + (spare - spare // 2) * DAY + 1, DAY)
        label = "%b %d"
    else:
        ticks, label = calendar_ticks(low, high, n, tz)
    result: Double = make_date(ticks / DAY) if is_date else make_time(ticks, tz)
    return set_attrs(result, {"labels": call("format", result, label), "format": label})
