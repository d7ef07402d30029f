"""Printing time series, as a calendar where they have one."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Missing,
    Value,
    as_strings,
    box,
    current,
    get_attr,
    length_of,
    make_dimnames,
    make_matrix,
    set_attr,
    set_attrs,
    set_class,
    set_names,
    warn,
)

from .times import as_ts, column_count, column_names, end_of, periods_of, start_of, times_of, timing


def period_names(rate: int) -> list[str]:
    if rate == 12:
        return as_strings(current().builtin("month.abb"))
    return [f"{'Qtr' if rate == 4 else 'p'}{at + 1}" for at in range(rate)]


def _has_calendar(x: Value) -> bool:
    return timing(x)[2] in (4, 12) and length_of(start_of(x)) == 2


def _years(x: Value) -> Array:
    return np.floor(times_of(x) + 1e-5)


def _calendar(x: Value, dots: Dots) -> Value:
    """A row for each year and a column for each period."""
    rate, years = round(timing(x)[2]), _years(x)
    cells, before = as_strings(call("format", box(x).with_attrs(None), dots)), int(periods_of(x)[0])
    titles = period_names(rate)
    if years[0] == years[-1]:
        titles = titles[before : before + len(cells)]
    else:
        cells = [""] * before + cells + [""] * (-(before + len(cells)) % rate)
    rows = as_strings(Integer(np.unique(years)))
    return make_matrix(np.array(cells, object).reshape(len(rows), -1), rows, titles)


def _row_labels(x: Value, calendar: bool) -> list[str]:
    rate = timing(x)[2]
    if not calendar or rate <= 1:
        return as_strings(call("format", times_of(x)))
    years, periods = as_strings(call("format", _years(x))), periods_of(x).astype(int).tolist()
    if rate == 12:
        months = period_names(12)
        return [f"{months[at]} {year}" for year, at in zip(years, periods, strict=True)]
    marks = (
        [f"Q{at + 1}" for at in periods]
        if rate == 4
        else as_strings(call("format", Integer(periods_of(x) + 1)))
    )
    return [f"{year} {mark}" for year, mark in zip(years, marks, strict=True)]


@builtin(".preformat.ts")
def preformat(x: Value, calendar: bool | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A series as the vector or matrix that is printed for it."""
    calendar = _has_calendar(x) if calendar is MISSING else calendar
    plain = set_attrs(x, {"tsp": None, "class": None, "na.action": None})
    if column_count(x) > 1:
        labels = make_dimnames([_row_labels(x, calendar), column_names(x)])
        return set_attr(plain, "dimnames", labels)
    if not calendar:
        return plain
    if timing(x)[2] > 1:
        return _calendar(x, dots)
    return set_names(box(x).with_attrs(None), as_strings(Double(times_of(x))))


@builtin("print.ts", visible=False)
def print_ts(x: Value, calendar: bool | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a series with its times."""
    series = as_ts(x)
    if get_attr(series, "tsp") is None:
        warn("series is corrupt, with no 'tsp' attribute")
        call("print", set_class(series), dots)
        return x
    calendar = _has_calendar(series) if calendar is MISSING else calendar
    if not calendar:
        first, last, rate = timing(series)
        ends = (start_of(series), end_of(series)) if rate > 1 else (first, last)
        shown = [call("deparse" if rate != 1 else "format", value) for value in (*ends, rate)]
        write("Time Series:\nStart = {} \nEnd = {} \nFrequency = {} \n".format(*shown))
    table = preformat(series, calendar, dots.without("quote", "right"))
    call(
        "print",
        table,
        dots.without("quote", "right"),
        quote=dots.get("quote", False),
        right=dots.get("right", True),
    )
    return x
