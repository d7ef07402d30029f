"""Making time series, and reading their times."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.extraction import not_subsettable
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Labels,
    Missing,
    RError,
    Value,
    Vector,
    as_doubles,
    as_strings,
    box,
    dim_of,
    dimnames_of,
    explicit_class,
    get_attr,
    inherits,
    is_matrix,
    keep_attrs,
    length_of,
    make_dimnames,
    make_matrix,
    row_count,
    set_attr,
    set_attrs,
    set_class,
    warn,
    wrap,
)

from ...base.shapes import frame_as_numbers

TOLERANCE = 1e-5
"""Times closer than this many steps are the same."""
_MULTIPLE = Character(("mts", "ts", "matrix", "array"))


def timing(x: Value) -> tuple[float, float, float]:
    """The start, end and frequency; a plain vector counts from 1."""
    given = get_attr(x, "tsp")
    if given is None:
        return 1.0, float(row_count(x)), 1.0
    first, last, rate = as_doubles(given).tolist()
    return first, last, rate


def column_count(x: Value) -> int:
    dim = dim_of(x) or ()
    return dim[1] if len(dim) > 1 else 1


def column_names(x: Value) -> list[Any] | None:
    return dimnames_of(x)[1] if is_matrix(x) else None


def columns_of(x: Value) -> Array:
    """The numbers, with a column for each series."""
    return as_doubles(x).reshape((row_count(x), column_count(x)), order="F")


def timed(x: Value, first: float, last: float, rate: float) -> Value:
    """Values as a series with these times."""
    classes = _MULTIPLE if column_count(x) > 1 else "ts"
    return set_attrs(x, {"tsp": Double([first, last, rate]), "class": classes})


def like(x: Value, data: Array, names: Labels = None) -> Value:
    """Numbers as a series with the times of another."""
    return timed(make_matrix(data, None, names) if data.ndim > 1 else wrap(data), *timing(x))


def starting(data: Array, first: float, rate: float, names: Labels = None) -> Value:
    """Numbers as a series that starts at a time."""
    values = make_matrix(data, None, names) if data.ndim > 1 else wrap(data)
    return timed(values, first, first + (len(data) - 1) / rate, rate)


def following(x: Value, data: Array, names: Labels = None) -> Value:
    """Numbers as a series that starts where another stops."""
    _, last, rate = timing(x)
    return starting(data, last + 1 / rate, rate, names)


def rows_at(x: Value, rows: Array) -> Value:
    """Rows by position from zero, without times; a row that is not there is NA."""
    x, n = box(x), row_count(x)
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    rows = np.where((rows < 0) | (rows >= n), -1, rows)
    if not is_matrix(x):
        names = get_attr(x, "names")
        return set_attr(x.take(rows), "names", None if names is None else box(names).take(rows))
    cells = np.where(rows < 0, -1, rows + n * np.arange(column_count(x))[:, None])
    shape = {
        "dim": Integer([len(rows), column_count(x)]),
        "dimnames": make_dimnames([None, column_names(x)]),
    }
    return set_attrs(x.take(cells.ravel()), shape)


def moment(given: Value, rate: float) -> float:
    """A time given as a number, or as a year and a period."""
    parts = as_doubles(given).tolist()
    if not parts or not all(map(math.isfinite, parts[:2])):
        raise RError("missing value where TRUE/FALSE needed")
    return parts[0] + (parts[1] - 1) / rate if len(parts) > 1 else parts[0]


@builtin("ts")
def ts(
    data: Value = NA,
    start: Value | Missing = MISSING,
    end: Value | Missing = MISSING,
    frequency: float | Missing = MISSING,
    deltat: float = 1.0,
    ts_eps: float = TOLERANCE,
    class_: Value | Missing = MISSING,
    names: Value | Missing = MISSING,
) -> Value:
    """Make a time series from values observed at equal steps.

    data: a vector, or a matrix with a column for each series.
    start: the time of the first value, as a number or as `c(year, period)`.
    end: the time of the last value.
    frequency: the number of values in a unit of time, such as 12 for months.

    Example:
        ts(c(5, 7, 9, 6, 6, 8), start = c(2020, 2), frequency = 4)
    """
    data = frame_as_numbers(data)
    if is_matrix(data):
        if names is MISSING:
            numbered = Character([f"Series {at + 1}" for at in range(column_count(data))])
            names = call("colnames", data) if get_attr(data, "dimnames") else numbered
        data = call("dimnames<-", data, [None, names])
    n = row_count(data)
    if not n or not isinstance(box(data), Vector):
        raise RError("'ts' object must have one or more observations")
    rate = 1 / deltat if frequency is MISSING else frequency
    if not 0 < rate < math.inf:
        raise RError("invalid time series parameters specified (1)")
    if rate > 1 and 0 < abs(rate - round(rate)) < ts_eps:
        rate = float(round(rate))
    first = 1.0 if start is MISSING else moment(start, rate)
    last = first + (n - 1) / rate if end is MISSING else moment(end, rate)
    if start is MISSING and end is not MISSING:
        first = last - (n - 1) / rate
    if first > last:
        raise RError("'start' cannot be after 'end'")
    steps = (last - first) * rate
    if abs(round(steps) - steps) > ts_eps * max(steps, 1):
        raise RError("'end' must be a whole number of cycles after 'start'")
    if (count := math.floor(steps + 1.01)) != n:
        data = rows_at(data, np.arange(count) % n)
    series = timed(data, first, last, rate)
    if class_ is MISSING:
        return series
    return set_attr(series, "class", None if as_strings(class_) == ["none"] else class_)


@builtin("is.ts")
def is_ts(x: Value) -> bool:
    """Whether an object is a time series."""
    return inherits(x, "ts") and length_of(x) > 0


@builtin("is.mts")
def is_mts(x: Value) -> bool:
    """Whether an object holds several time series."""
    return is_ts(x) and is_matrix(x) and inherits(x, "mts")


@builtin("as.ts", dispatch="generic")
def as_ts(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Turn an object into a time series."""
    if is_ts(x):
        return x
    first, last, rate = timing(x)
    return ts(x) if get_attr(x, "tsp") is None else ts(x, first, last, rate)


@builtin("tsp")
def tsp(x: Value) -> Value:
    """A series' start, end and frequency."""
    return get_attr(x, "tsp")


@builtin("tsp<-")
def set_tsp(x: Value, value: Value) -> Value:
    """Set a series' start, end and frequency; NULL makes it an ordinary vector or matrix."""
    x = call("attr<-", x, "tsp", value)
    if value is not None:
        return x
    kept = [name for name in explicit_class(x) if name not in _MULTIPLE.data]
    return set_class(x, *kept)


@builtin("hasTsp")
def has_tsp(x: Value) -> Value:
    """An object with times, counted from 1 if it has none."""
    return x if tsp(x) is not None else set_tsp(x, Double(timing(x)))


def _year_and_period(when: float, rate: float, tolerance: float) -> Value:
    if abs(when * rate - round(when * rate)) < tolerance > abs(rate - round(rate)):
        year = float(np.floor(when + tolerance / rate))
        return Double([year, np.floor(rate * (when - year) + 1.001)])
    return when


@builtin("start", dispatch="generic")
def start_of(x: Value, ts_eps: float = TOLERANCE, dots: Dots = NO_DOTS) -> Value:
    """The time of a series' first value, as a year and a period where it can be."""
    first, _, rate = timing(has_tsp(x))
    return _year_and_period(first, rate, ts_eps)


@builtin("end", dispatch="generic")
def end_of(x: Value, ts_eps: float = TOLERANCE, dots: Dots = NO_DOTS) -> Value:
    """The time of a series' last value, as a year and a period where it can be."""
    _, last, rate = timing(has_tsp(x))
    return _year_and_period(last, rate, ts_eps)


@builtin("frequency", dispatch="generic")
def frequency_of(x: Value, dots: Dots = NO_DOTS) -> float:
    """The number of values in a unit of time."""
    return timing(x)[2]


@builtin("deltat", dispatch="generic")
def step_of(x: Value, dots: Dots = NO_DOTS) -> float:
    """The time from one value to the next."""
    return 1 / timing(x)[2]


def times_of(x: Value, offset: float = 0.0, tolerance: float = TOLERANCE) -> Array:
    first, last, rate = timing(x)
    times = np.linspace(first, last, row_count(x)) + offset / rate
    whole = np.round(times)
    return np.where((whole > times) & (whole - times < tolerance / rate), whole, times)


def periods_of(x: Value) -> Array:
    """Each value's place in its cycle, from zero."""
    first, _, rate = timing(x)
    return (np.arange(row_count(x)) + round(first % 1 * rate)) % rate


def _along(x: Value, values: Array) -> Value:
    return like(x, values) if is_ts(x) else Double(values, keep_attrs(has_tsp(x), ("tsp",)))


@builtin("time", dispatch="generic")
def time(x: Value, offset: float = 0.0, ts_eps: float = TOLERANCE, dots: Dots = NO_DOTS) -> Value:
    """The time of each value of a series."""
    return _along(x, times_of(x, offset, ts_eps))


@builtin("cycle", dispatch="generic")
def cycle(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The place of each value in its cycle, such as its month."""
    return _along(x, periods_of(x) + 1)


@builtin("lag", dispatch="generic")
def lag(x: Value, k: float = 1.0, dots: Dots = NO_DOTS) -> Value:
    """Shift a series' times back by `k` steps; the values stay as they are."""
    if not math.isfinite(k):
        raise RError("invalid time series parameters specified (1)")
    if k != round(k):
        warn("'k' is not an integer")
    first, last, rate = timing(has_tsp(x))
    return set_tsp(x, Double([first - round(k) / rate, last - round(k) / rate, rate]))
