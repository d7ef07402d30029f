"""Steps of calendar periods: `seq`, `cut`, `trunc` and `round` for dates and times."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, match_choice
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    inherits,
    is_character,
    is_numeric,
    keep_attrs,
    length_of,
    set_attr,
)

from .clock import Clock, make_date, make_list_time, read_clock
from .conversion import clock_of, names_holder
from .methods import compact, like
from .spans import SECONDS, bare, in_unit
from .zones import DAY

_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
_DATE_PERIODS = ("days", "weeks", *_MONTHS_IN)
_TIME_PERIODS = (*SECONDS, *_MONTHS_IN, "DSTdays")
Unit = Literal["secs", "mins", "hours", "days", "months", "years"]


def _period(text: str, is_date: bool, error: str) -> tuple[int, str]:
    """The count and unit of a step such as "2 weeks"."""
    *count, word = text.split(" ")
    unit = match_choice(word, _DATE_PERIODS if is_date else _TIME_PERIODS)
    if unit is None or len(count) > 1 or (count and not count[0].lstrip("-+").isdigit()):
        raise RError(error)
    return int(count[0]) if count else 1, unit


def _numbers(clock: Clock, is_date: bool) -> Array:
    return clock.dates() if is_date else clock.unsettled().instants()


def _shifted(clock: Clock, unit: str, steps: Array) -> Clock:
    """One reading moved by calendar months or days."""
    parts = {name: part for name, part in clock._asdict().items() if name != "tz"}
    clock = clock._replace(**{name: np.resize(part, len(steps)) for name, part in parts.items()})
    if unit in _MONTHS_IN:
        return clock._replace(month=clock.month + steps * _MONTHS_IN[unit])
    return clock._replace(day=clock.day + steps * (7 if unit == "weeks" else 1))


def calendar_sequence(start: Value, end: Value, count: int, unit: str, length: int | None) -> Array:
    is_date = inherits(start, "Date")
    if length is not None:
        return _numbers(_shifted(clock_of(start), unit, np.arange(length) * count), is_date)
    days = (as_float(end) - as_float(start)) / (1 if is_date else DAY)
    if not count:
        raise RError("invalid '(to - from)/by' in seq(.)")
    if days * count < 0:
        raise RError("wrong sign in 'by' argument")
    most = int(days / count / (28 * _MONTHS_IN[unit] if unit in _MONTHS_IN else 1)) + 2
    numbers = calendar_sequence(start, end, count, unit, most)
    return numbers[numbers <= as_float(end) if count > 0 else numbers >= as_float(end)]


@builtin("seq.Date", "seq.POSIXt")
def seq_times(
    from_: Value = MISSING,
    to: Value = MISSING,
    by: Value = MISSING,
    length_out: float | None = None,
    along_with: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Evenly spaced dates or times; `by` may be a period such as "month" or "2 weeks"."""
    length = None if length_out is None else int(np.ceil(length_out))
    length = length if along_with is MISSING else length_of(compact(along_with))
    ends = {name: compact(end) for name, end in (("from", from_), ("to", to)) if end is not MISSING}
    model = next(iter(ends.values()))
    is_date = inherits(model, "Date")
    for name, end in ends.items():
        if not inherits(end, "Date" if is_date else "POSIXt"):
            raise RError(f"'{name}' must be a \"{'Date' if is_date else 'POSIXt'}\" object")
        if length_of(end) != 1:
            raise RError(f"'{name}' must be of length 1")
        if not np.isfinite(as_float(end)):
            raise RError(f"'{name}' must be a finite number")
    if by is MISSING and is_date and len(ends) + (length is not None) == 2:
        by = "day"
    if len(ends) + (by is not MISSING) + (length is not None) != 3:
        raise RError(
            "exactly three of 'to', 'from', 'by' and 'length.out' / 'along.with' must be specified"
        )
    if by is not MISSING and length_of(by) != 1:
        raise RError("'by' must be of length 1")
    if is_character(by):
        count, unit = _period(as_str(by), is_date, "invalid string for 'by'")
        if unit not in SECONDS:
            sign = 1 if "from" in ends else -1
            numbers = calendar_sequence(model, ends.get("to"), count * sign, unit, length)[::sign]
            return like(Double(numbers), model)
        by = count * SECONDS[unit] / (DAY if is_date else 1)
    by = in_unit(by, "days" if is_date else "secs")
    if by is not MISSING and not is_numeric(by):
        raise RError("invalid mode for 'by'")
    limits = Dots([as_float(end) for end in ends.values()], list(ends))
    numbers = call("seq.int", limits, by=by, length_out=MISSING if length is None else length)
    is_whole = is_date and length is None and not (as_doubles(numbers) % 1).any()
    return like(Integer(as_doubles(numbers)) if is_whole else numbers, model)


def period_start(clock: Clock, unit: str, monday_first: bool = True) -> Clock:
    """Readings put back to the start of their period."""
    zero = np.zeros(len(clock.known), np.int64)
    second = np.floor(clock.second) if unit == "secs" else np.where(clock.known, 0.0, clock.second)
    clock = clock._replace(second=second)
    if unit in ("secs", "mins"):
        return clock
    clock = clock._replace(minute=zero)
    if unit == "hours":
        return clock
    clock = clock._replace(hour=zero).unsettled()
    if unit in _MONTHS_IN:
        return clock._replace(day=zero + 1, month=clock.month - clock.month % _MONTHS_IN[unit])
    if unit == "weeks":
        return clock._replace(day=clock.day - (clock.weekday() - monday_first) % 7)
    return clock


@builtin("trunc.POSIXt")
def trunc_time(x: Value, units: Unit = "secs", dots: Dots = NO_DOTS) -> Value:
    """Times put back to the start of their second, minute, hour, day, month or year."""
    clock = clock_of(x)
    start = period_start(clock, units)
    if units in _MONTHS_IN:
        start = read_clock(start.instants(), clock.tz)
    return make_list_time(start, names_holder(x))


@builtin("round.POSIXt")
def round_time(x: Value, units: Value = "secs") -> Value:
    """Times moved to the nearest second, minute, hour, day, month or year."""
    x, units = compact(x), "secs" if is_numeric(units) and as_float(units) == 0 else units
    below = clock_of(call("trunc.POSIXt", x, units))
    unit = match_choice(as_str(units), _TIME_PERIODS) or ""
    if unit in SECONDS:
        return call("trunc.POSIXt", call("+", x, SECONDS[unit] / 2), unit)
    low = below.instants()
    high = below._replace(month=below.month + _MONTHS_IN[unit]).unsettled().instants()
    nearest = np.where(high - as_doubles(x) <= as_doubles(x) - low, high, low)
    return make_list_time(read_clock(nearest, below.tz), x)


@builtin("trunc.Date")
def trunc_date(x: Value, units: Unit = "secs", dots: Dots = NO_DOTS) -> Value:
    """Dates put back to the start of their day, month or year."""
    return make_date(period_start(clock_of(x), units).dates(), keep_attrs(x))


@builtin("round.Date")
def round_date(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Dates rounded to whole days."""
    return like(call("round", bare(x), dots), x)


def _period_breaks(x: Value, period: str, monday_first: bool) -> Array:
    is_date = inherits(x, "Date")
    count, unit = _period(period, is_date, "invalid specification of 'breaks'")
    numbers = as_doubles(x)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers) or count < 1:
        raise RError(
            "'to' must be a finite number" if count > 0 else "invalid specification of 'breaks'"
        )
    first = period_start(clock_of(like(Double([numbers.min()]), x)), unit, monday_first)
    start = first.dates() if is_date else first.instants()
    day = 1 if is_date else DAY
    if unit in ("secs", "mins", "hours", "days") and not is_date:
        step = count * SECONDS[unit]
        return start + step * np.arange((numbers.max() - start[0]) // step + 2)
    shortest = count * (
        28 * _MONTHS_IN[unit] if unit in _MONTHS_IN else 7 if unit == "weeks" else 1
    )
    most = int((numbers.max() - start[0]) / day // shortest) + 3
    breaks = calendar_sequence(like(Double(start), x), None, count, unit, most)
    return breaks[: np.searchsorted(breaks, numbers.max(), "right") + 1]


@builtin("cut.Date", "cut.POSIXt")
def cut_times(
    x: Value,
    breaks: Value,
    labels: Value = None,
    start_on_monday: bool = True,
    right: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Group dates or times by periods such as "month", each labelled by its start."""
    x, breaks = compact(x), compact(breaks)
    if is_character(breaks) and length_of(breaks) == 1:
        limits: Value = Double(_period_breaks(x, as_str(breaks), start_on_monday))
    elif inherits(breaks, "Date" if inherits(x, "Date") else "POSIXt"):
        limits = Double(np.sort(as_doubles(breaks)))
    elif is_numeric(breaks) and length_of(breaks) == 1:
        limits = breaks
    else:
        raise RError("invalid specification of 'breaks'")
    if labels is None and length_of(limits) > 1:
        labels = call("as.character", like(Double(limits.data[:-1]), x))
    groups = call("cut.default", bare(x), limits, dots, labels=labels, right=right)
    if labels is not None:
        return groups
    firsts = np.sort(np.unique(groups.data, return_index=True)[1])
    return set_attr(groups, "levels", call("as.character", like(x.take(firsts), x)))
