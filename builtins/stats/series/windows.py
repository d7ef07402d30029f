"""Parts of time series, and several series lined up by time."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call, generic
from minir.runtime.extraction import extract
from minir.runtime.replacement import replace
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Integer,
    RError,
    Value,
    as_float,
    as_strings,
    box,
    explicit_class,
    get_attr,
    is_matrix,
    length_of,
    make_dimnames,
    make_frame,
    row_count,
    set_attr,
    set_attrs,
    set_names,
    warn,
)

from ...base.shapes import frame_as_numbers
from .times import (
    TOLERANCE,
    as_ts,
    column_count,
    column_names,
    has_tsp,
    is_ts,
    moment,
    rows_at,
    timed,
    times_of,
    timing,
    ts,
)


def _untimed(x: Value) -> Value:
    return set_attrs(x, {"tsp": None, "class": None})


def _is_last_class(x: Value) -> bool:
    """Whether the next method is the default one, which loops then reach directly."""
    return explicit_class(x)[-1:] == ["ts"]


@builtin("[.ts")
def subset_ts(
    ctx: Context, x: Value, i: Value = MISSING, j: Value = MISSING, drop: Value = True
) -> Value:
    """Values of a series; whole columns stay series."""
    if len(ctx.args) == 2 and _is_last_class(x):
        return x if i is MISSING else extract(x, (i,))
    part = ctx.next_method()
    if i is not MISSING or j is MISSING or not length_of(part):
        return x if i is MISSING and j is MISSING else part
    if row_count(x) == 1 and length_of(part) > 1 and not is_matrix(part):
        part = call("t", part)
    first, _, rate = timing(x)
    return ts(part, first, frequency=rate)


@builtin("[<-.ts")
def replace_ts(
    ctx: Context, x: Value, i: Value = MISSING, j: Value = MISSING, value: Value = REQUIRED
) -> Value:
    """Replace values of a series, which cannot grow."""
    is_simple = len(ctx.args) == 3 and _is_last_class(x)
    changed = replace(x, (i,), value) if is_simple else ctx.next_method()
    if row_count(changed) != row_count(x):
        raise RError("only replacement of elements is allowed")
    return changed


@builtin("t.ts")
def transpose_ts(x: Value) -> Value:
    """A series on its side, without its times."""
    return call("t", _untimed(x))


def _edge(given: Value, name: str, rate: float) -> float:
    if length_of(given) not in (1, 2):
        raise RError(f"bad value for '{name}'")
    return moment(given, rate)


def _stretch(
    x: Value, start: Value, end: Value, frequency: Value, deltat: Value, extend: bool, eps: float
) -> tuple[Array, float]:
    """The rows of a window, which may lie outside the series, and its frequency."""
    first, last, rate = timing(x)
    wanted = rate if deltat is None else 1 / as_float(deltat)
    if frequency is not None:
        if deltat is not None and abs(as_float(frequency) / wanted - 1) > eps:
            raise RError("'frequency' and 'deltat' are both not NULL and are inconsistent")
        wanted = as_float(frequency)
    thin = round(rate / wanted) if wanted > 0 else 0
    if not thin or abs(rate / wanted - thin) > eps:
        warn("'frequency' not changed")
        thin = 1
    low = first if start is None else _edge(start, "start", rate)
    if low < first - eps / rate and not extend:
        warn("'start' value not changed")
        low = first
    high = last if end is None else _edge(end, "end", rate)
    if high > last + eps / rate and not extend:
        warn("'end' value not changed")
        high = last
    if low > high + eps / rate:
        raise RError("'start' cannot be after 'end'")
    top, bottom = math.ceil((low - first) * rate - eps), math.floor((high - first) * rate + eps)
    if top > bottom:
        raise RError("wrong sign in 'by' argument")
    return np.arange(top, bottom + 1, thin), rate / thin


@builtin("window", dispatch="generic")
def window(
    x: Value,
    start: Value = None,
    end: Value = None,
    frequency: Value = None,
    deltat: Value = None,
    extend: bool = False,
    ts_eps: float = TOLERANCE,
    dots: Dots = NO_DOTS,
) -> Value:
    """The part of a series between two times.

    start: the first time, as a number or as `c(year, period)`.
    end: the last time.
    extend: whether times outside the series give NA.

    Example:
        window(AirPassengers, start = c(1959, 1), end = c(1959, 6))
    """
    rows, rate = _stretch(has_tsp(x), start, end, frequency, deltat, extend, ts_eps)
    first, _, old_rate = timing(x)
    ends = rows[[0, -1]] / old_rate + first if extend else times_of(x)[rows[[0, -1]]]
    part = timed(rows_at(x, rows), ends[0], ends[1], rate)
    if is_ts(x):
        return part
    return set_attrs(part, {name: get_attr(x, name) for name in ("levels", "class")})


@generic("window<-")
def set_window(x: Value, dots: Dots = NO_DOTS, value: Value = REQUIRED) -> Value:
    """Replace the part of a series between two times."""


@builtin("window<-.ts")
def set_window_ts(
    x: Value,
    start: Value = None,
    end: Value = None,
    frequency: Value = None,
    deltat: Value = None,
    dots: Dots = NO_DOTS,
    value: Value = REQUIRED,
) -> Value:
    """Replace the part of a series between two times, extending the series if need be."""
    rows, _ = _stretch(x, start, end, frequency, deltat, True, TOLERANCE)
    (first, _, rate), n, given = timing(x), row_count(x), row_count(value)
    if not given:
        raise RError("no replacement values supplied")
    if given > len(rows):
        raise RError("too many replacement values supplied")
    if len(rows) % given:
        raise RError(
            "number of values supplied is not a sub-multiple of the number of values to be replaced"
        )
    top, bottom = min(rows[0], 0), max(rows[-1], n - 1)
    if bottom - top >= n:
        warn("extending time series when replacing values", None)
        x = window(x, float(first + top / rate), float(first + bottom / rate), extend=True)
    columns = [MISSING] if is_matrix(x) else []
    return call("[<-", x, rows - top + 1, *columns, value=value)


def _aligned(series: Sequence[Value], union: bool) -> list[Value] | None:
    """Series over the same times: all that any has, or those that all have."""
    spans = np.array([timing(x) for x in series if _has_times(x)])
    if not len(spans):
        raise RError("no time series supplied")
    rate = float(spans[:, 2].mean())
    if np.abs(spans[:, 2] - rate).max() > TOLERANCE:
        raise RError("not all series have the same frequency")
    shifts = (spans[:, 0] - spans[0, 0]) * rate
    if np.abs(shifts - shifts.round()).max() > TOLERANCE * rate:
        raise RError("not all series have the same phase")
    first = spans[:, 0].min() if union else spans[:, 0].max()
    last = spans[:, 1].max() if union else spans[:, 1].min()
    n = round((last - first) * rate) + 1
    if n < 1:
        warn("non-intersecting series")
        return None
    parts = []
    for x in series:
        if _has_times(x):
            rows = np.arange(n) + round((first - timing(x)[0]) * rate)
        elif row_count(x) in (1, n):
            rows = np.arange(n) % row_count(x)
        else:
            raise RError("non-time series not of the correct length")
        parts.append(timed(set_names(rows_at(x, rows), None), first, last, rate))
    return parts


def _has_times(x: Value) -> bool:
    return get_attr(x, "tsp") is not None


def _titles(x: Value, label: str) -> list[str]:
    if column_count(x) == 1:
        return [label]
    names = column_names(x)
    if names is None:
        return [f"{label}.{at + 1}" for at in range(column_count(x))]
    return [f"{label}.{name}" for name in names]


def _label(expr: Value) -> str:
    return as_strings(call("deparse", expr))[0]


def bound(dots: Dots, union: bool, as_frame: bool = False) -> Value:
    """Series side by side, named as the caller wrote them."""
    given = [
        (name or _label(expr), frame_as_numbers(x))
        for name, expr, x in zip(dots.names, dots.exprs, dots.values, strict=True)
        if x is not None
    ]
    if len(given) < 2:
        only = next((x for x in dots.values if x is not None), None)
        return call("as.data.frame", only) if as_frame and given else only
    parts = _aligned([x for _, x in given], union)
    if parts is None:
        return None
    titles = [title for label, x in given for title in _titles(x, label)]
    if as_frame:
        columns = [
            call("[", x, MISSING, at + 1) if is_matrix(x) else x
            for x in parts
            for at in range(column_count(x))
        ]
        return make_frame(zip(titles, columns, strict=True))
    table = call("cbind", *map(_untimed, parts), deparse_level=0)
    return timed(set_attr(table, "dimnames", make_dimnames([None, titles])), *timing(parts[0]))


@builtin("cbind.ts")
def cbind_ts(dots: Dots = NO_DOTS, deparse_level: int = 1) -> Value:
    """Series side by side, padded with NA to the same times."""
    if deparse_level != 1:
        raise RError("argument 'deparse.level != 1' is not used (yet)")
    return bound(dots, True)


@builtin("ts.union")
def ts_union(dots: Dots = NO_DOTS, dframe: bool = False) -> Value:
    """Series side by side, over all the times that any of them has."""
    return bound(dots, True, dframe)


@builtin("ts.intersect")
def ts_intersect(dots: Dots = NO_DOTS, dframe: bool = False) -> Value:
    """Series side by side, over the times that all of them have."""
    return bound(dots, False, dframe)


def _operand(ctx: Context, name: str, x: Value) -> Value:
    if column_count(x) == 1:
        return set_attrs(x, {"dim": None, "dimnames": None})
    return set_attr(x, "dimnames", make_dimnames([None, _titles(x, _label(ctx.expr(name)))]))


@builtin("Ops.ts")
def operate(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Arithmetic and comparison of series, over the times that both have."""
    if not (is_ts(e1) and is_ts(e2)):
        return ctx.next_method()
    parts = _aligned([e1, e2], False)
    if parts is None:
        return None
    return ctx.next_method(_operand(ctx, "e1", parts[0]), _operand(ctx, "e2", parts[1]))


@builtin("diff.ts")
def diff_ts(x: Value, lag: int = 1, differences: int = 1, dots: Dots = NO_DOTS) -> Value:
    """The changes of a series over `lag` steps."""
    if lag < 1 or differences < 1:
        raise RError("bad value for 'lag' or 'differences'")
    if lag * differences >= row_count(x):
        return box(x).take(np.arange(0))
    first, last, rate = timing(x)
    for _ in range(differences):
        rows = np.arange(row_count(x) - lag)
        x, first = call("-", rows_at(x, rows + lag), rows_at(x, rows)), first + lag / rate
    return timed(set_names(x, None), first, last, rate)


@builtin("na.contiguous", dispatch="generic")
def na_contiguous(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The longest stretch of a series that has no missing value."""
    n = row_count(as_ts(object))
    gaps = np.flatnonzero(box(object).missing().reshape(-1, n).any(axis=0))
    if len(gaps) == n:
        raise RError("all times contain an NA")
    if not len(gaps):
        return object
    edges = np.r_[-1, gaps, n]
    longest = np.diff(edges).argmax()
    rows, times = np.arange(edges[longest] + 1, edges[longest + 1]), times_of(as_ts(object))
    omitted = Integer(np.setdiff1d(np.arange(n), rows) + 1, {"class": "omit"})
    part = set_attr(rows_at(object, rows), "na.action", omitted)
    part = timed(part, times.item(rows[0]), times.item(rows[-1]), timing(object)[2])
    return part if is_ts(object) else set_attrs(part, {"class": None, "tsp": None})
