"""An axis's range and tick marks."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    EPSILON,
    MISSING,
    Array,
    Double,
    Missing,
    RError,
    Value,
    as_doubles,
    make_named,
    names_of,
)

from ..base.pretty import pretty_steps

Ticks = tuple[float, float, float]
"""`xaxp`: the first and last tick and the intervals between. On a log axis 1, 2 or 3 is the ticks
in each power of ten, and a negative count means evenly spaced ticks."""


def axis_range(low: float, high: float, style: str) -> tuple[float, float]:
    """The extent of an axis that must show two limits."""
    size = max(abs(low), abs(high))
    if not size:
        low, high = -1.0, 1.0
    elif abs(high - low) < size * 16 * EPSILON:
        margin = size * (0.4 if low == high else 0.01)
        low, high = low - margin, high + margin
    if style not in ("r", "i"):
        raise RError(f'axis style "{style}" unimplemented')
    margin = 0.04 * (high - low) if style == "r" else 0
    return low - margin, high + margin


def tick_layout(start: float, end: float, count: int, log: bool) -> Ticks:
    """The ticks of an axis, whose ends are logarithms if it is a log axis."""
    if start > end:
        low, high, count_ = tick_layout(end, start, count, log)
        return high, low, count_
    if log:
        start, end = max(start, -307), min(end, 308)
        first, last = math.ceil(start), math.floor(end)
        if last <= first and end - start > 1:
            first, last = math.ceil(start - 0.5), math.floor(end + 0.5)
        if last > first:
            return (
                10.0**first,
                10.0**last,
                3 if last - first <= 2 else 2 if last - first == 3 else 1,
            )
        low, high, intervals = tick_layout(10**start, 10**end, count, False)
        return low, high, -intervals
    step, first, last = pretty_steps(start, end, count, 1, 0.25, 0.8, 1.7)
    first += last > first and first * step < start - 1e-10 * step
    last -= last > first + 1 and last * step > end + 1e-10 * step
    return first * step, last * step, last - first


def tick_places(ticks: Ticks, ends: tuple[float, float], log: bool, most: float = 5) -> Array:
    first, last, count = ticks
    if not log or count < 0:
        count = max(1, int(abs(count) + 0.25))
        places = first + np.arange(count + 1) / count * (last - first)
        places[np.abs(places) < abs(last - first) / (100 * count)] = 0
        return places
    low, high = sorted(10.0 ** np.clip(ends, -307, 308))
    first, last = sorted((first, last))
    low = min(low, first)
    if count == 1:
        stride = max(1, int(round(math.log10(last) - math.log10(first)) / most))
        places = first * 10.0 ** np.arange(0, math.log10(high) - math.log10(first) + 1, stride)
    else:
        if low <= 0:
            raise RError(f"CreateAtVector [log-axis()]: axp[0] = {low:g} < 0!")
        powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high) + 1)
        places = np.outer(powers, [1, 5] if count == 2 else [1, 2, 5]).ravel()
    places = places[(places >= low * (1 - 1e-12)) & (places <= high * (1 + 1e-12))]
    return places[::-1] if ends[0] > ends[1] else places


@builtin("axisTicks")
def axis_ticks(usr: Double, log: bool, axp: Double | None = None, nint: int = 5) -> Value:
    """Where the ticks of an axis with these ends would be."""
    ends = float(usr.data[0]), float(usr.data[1])
    ticks = tick_layout(*ends, nint, log) if axp is None else tuple(axp.data.tolist())
    return tick_places(ticks, ends, log, nint)


@builtin("extendrange")
def extendrange(x: Value = None, r: Double | Missing = MISSING, f: Value = 0.05) -> Value:
    """The range of some numbers, widened by a fraction at each end."""
    if r is not MISSING and len(r) != 2:
        raise RError("'r' must be a \"range\", hence of length 2")
    low, high = as_doubles(call("range", x, na_rm=True) if r is MISSING else r)
    ends = [low - as_doubles(f)[0] * (high - low), high + as_doubles(f)[-1] * (high - low)]
    return make_named(np.array(ends), None if r is MISSING else names_of(r))
