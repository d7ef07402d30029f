"""Adding spans to dates and to each other, and measuring one span by another."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_strings,
    class_of,
    inherits,
    is_character,
    is_object,
    make_named,
    names_of,
    recycle_together,
)

from ..base.dates.clock import make_time
from ..base.dates.spans import COMPARISONS
from .spans import (
    PERIOD_UNITS,
    interval_ends,
    make_duration,
    make_period,
    parts_of,
    seconds_of,
    span_in_units,
    split_seconds,
)
from .walltime import (
    DAY,
    UNIT_SECONDS,
    Roll,
    from_wall,
    instants,
    month_number,
    months_later,
    numbers_of,
    unit_named,
    wall_seconds,
    zone,
)


def _steps(period: Value) -> tuple[Array, Array]:
    """A period's months, and the rest in seconds."""
    parts = parts_of(period)
    return parts[:, :2] @ [12, 1], parts[:, 2:] @ [DAY, 3600, 60, 1]


def _later(x: Value, span: Value, sign: int, roll: Roll = "NA") -> Value:
    if inherits(span, "Period"):
        start, months, rest = recycle_together(wall_seconds(x), *_steps(span))
        moved = months_later(start, sign * months, roll) + sign * rest
        return from_wall(moved, zone(x), inherits(x, "Date") and not parts_of(span)[:, 3:].any())
    start, seconds = recycle_together(instants(x), seconds_of(span))
    moved = start + sign * seconds
    return from_wall(moved, "UTC", True) if inherits(x, "Date") else make_time(moved, zone(x))


def _periods_in(interval: Value, months: Array, rest: Array, roll: Roll = "last") -> Array:
    """How many steps fit in an interval; the last counts by the share of it that fits."""
    start, end = map(wall_seconds, interval_ends(interval))
    start, end, months, rest = recycle_together(start, end, months, rest)

    def after(count: Array) -> Array:
        return months_later(start, count * months, roll) + count * rest

    count = np.floor((end - start) / (months * UNIT_SECONDS["month"] + rest)) + 1
    for _ in range(2):
        count -= after(count) > end
    return count + (end - after(count)) / (after(count + 1) - after(count))


def _period_rows(x: Value) -> Array:
    return parts_of(x) if inherits(x, "Period") else split_seconds(seconds_of(x), "second")


@builtin("chooseOpsMethod.Period", "chooseOpsMethod.Duration", "chooseOpsMethod.Interval")
def prefers_own_operator(x: Value, dots: Dots = NO_DOTS) -> bool:
    """A span's operators know about dates, so they are chosen over those of dates."""
    return True


@builtin("Ops.Period", "Ops.Duration", "Ops.Interval")
def span_operator(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Arithmetic and comparison with spans."""
    name = ctx.generic
    if e2 is MISSING:
        name, e2 = "*", -1.0 if name == "-" else 1.0
    if (name == "+" and inherits(e2, "Date", "POSIXt")) or (name == "*" and not is_object(e1)):
        e1, e2 = e2, e1
    is_sum, sign = name in ("+", "-"), -1 if name == "-" else 1
    if inherits(e1, "Date", "POSIXt"):
        if is_sum and not inherits(e2, "Interval"):
            return _later(e1, e2, sign)
    elif name in ("/", "%/%") and inherits(e1, "Interval") and inherits(e2, "Period"):
        counts = _periods_in(e1, *_steps(e2))
        return numbers_of(counts if name == "/" else np.trunc(counts))
    elif name in COMPARISONS or (name in ("/", "%/%") and is_object(e2)):
        sides = [call("lubridate::as.duration", e) if is_character(e) else e for e in (e1, e2)]
        return call(name, *(Double(seconds_of(side)) for side in sides))
    elif inherits(e1, "Period") or inherits(e2, "Period"):
        left, right = recycle_together(*(np.arange(len(as_doubles(e))) for e in (e1, e2)))
        if is_sum:
            return make_period(_period_rows(e1)[left] + sign * _period_rows(e2)[right])
        if name == "*" and not is_object(e2):
            return make_period(parts_of(e1)[left] * as_doubles(e2)[right, None])
    elif not inherits(e1, "Interval") and not inherits(e2, "Interval", "Date", "POSIXt"):
        return make_duration(as_doubles(call(name, seconds_of(e1), seconds_of(e2))))
    raise RError(f"`{name}` is not defined for {class_of(e1)[0]} and {class_of(e2)[0]} objects")


@builtin("summary.Duration")
def summarise_durations(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The quartiles and mean of durations, as text."""
    figures = call("summary", Double(as_doubles(object)))
    texts = as_strings(call("format", make_duration(as_doubles(figures)[:6])))
    return make_named(
        Character(texts + as_strings(Double(as_doubles(figures)[6:]))), names_of(figures)
    )


@builtin("%m+%", "%m-%")
def add_with_rollback(ctx: Context, e1: Value, e2: Value) -> Value:
    """Add or subtract months, stopping at the last day of a shorter month."""
    x, span = (e2, e1) if inherits(e1, "Period") else (e1, e2)
    return _later(x, span, 1 if "+" in ctx.generic else -1, "last")


@builtin("%within%")
def is_within(a: Value, b: Value) -> Value:
    """Whether dates, or intervals, lie inside an interval."""
    first, last = map(instants, interval_ends(a) if inherits(a, "Interval") else (a, a))
    ends = list(map(instants, interval_ends(b)))
    return call("&", call(">=", first, np.minimum(*ends)), call("<=", last, np.maximum(*ends)))


@builtin("int_overlaps")
def overlaps(int1: Value, int2: Value) -> Value:
    """Whether intervals share an instant."""
    first, second = (np.sort(list(map(instants, interval_ends(x))), axis=0) for x in (int1, int2))
    return call("&", call("<=", first[0], second[1]), call("<=", second[0], first[1]))


@builtin("time_length")
def time_length(x: Value, unit: str = "second") -> Value:
    """The length of a span in some unit; an interval's years and months follow the calendar."""
    months = {"year": 12.0, "month": 1.0}.get(unit_named(unit))
    if months and inherits(x, "Interval"):
        return numbers_of(_periods_in(x, np.array([months]), np.zeros(1), "next"))
    return span_in_units(x, unit)


@builtin("as.period")
def as_period(x: Value, unit: str | None = None) -> Value:
    """A span as a period, in units no larger than `unit`."""
    largest = unit and unit_named(unit)
    if largest and largest not in PERIOD_UNITS:
        raise RError(f"Unsupported unit {largest}")
    if is_character(x):
        return call("lubridate::period", x)
    if inherits(x, "Period") and not largest:
        return x
    if not is_object(x):
        return call("lubridate::period", x, largest or "second")
    if not inherits(x, "Interval"):
        parts = split_seconds(
            seconds_of(x), largest or ("year" if inherits(x, "Duration") else "day")
        )
        return make_period(parts if largest else _without_months(parts))
    if largest not in (None, "year", "month"):
        return make_period(split_seconds(seconds_of(x), largest))
    ends = list(map(wall_seconds, interval_ends(x)))
    start, end = np.minimum(*ends), np.maximum(*ends)
    months = month_number(end) - month_number(start)
    months -= months_later(start, months, "last") > end
    parts = split_seconds(end - months_later(start, months, "last"))
    parts[:, 0], parts[:, 1] = (0, months) if largest == "month" else np.divmod(months, 12)
    return make_period(parts * np.sign(as_doubles(x))[:, None])


def _without_months(parts: Array) -> Array:
    rest = split_seconds(parts[:, 1:] @ [UNIT_SECONDS[unit] for unit in PERIOD_UNITS[1:]])
    return np.column_stack([parts[:, 0], rest[:, 1:]])
