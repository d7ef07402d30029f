"""Arithmetic on dates and times, and the vector operations that keep their class."""

from __future__ import annotations

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_doubles,
    as_strings,
    box,
    get_attr,
    inherits,
    is_character,
    is_object,
    keep_attrs,
    length_of,
    set_attr,
    set_attrs,
    set_class,
    warn,
)

from .clock import zone_of
from .conversion import bare_time
from .spans import COMPARISONS, bare, in_unit, make_span, unit_of
from .zones import zone_name

_KEPT = ("class", "units", "tzone")


def compact(x: Value) -> Value:
    """A POSIXlt as a POSIXct; anything else as it is."""
    return call("as.POSIXct", x) if inherits(x, "POSIXlt") else x


def like(numbers: Value, model: Value) -> Value:
    """Numbers as the same kind of date, time or span as the model."""
    return set_attrs(numbers, keep_attrs(model, _KEPT) or {})


def _moved(numbers: Value, model: Value) -> Value:
    """The result of arithmetic, on which the time zone comes before the class."""
    return like(set_attr(numbers, "tzone", get_attr(model, "tzone")), model)


def _converted(value: Value, model: Value) -> Value:
    """A value as numbers on the model's scale."""
    if inherits(model, "difftime"):
        return in_unit(value, unit_of(model))
    if inherits(model, "Date"):
        return bare(call("as.Date", value))
    return bare(call("as.POSIXct", value))


def _class_name(ctx: Context) -> str:
    return "Date" if ctx.function.name.endswith("Date") else "POSIXt"


def _warn_if_mixed(ctx: Context, right: Value) -> bool:
    """A date and a time have different methods in R, which then works on the bare numbers."""
    method, other = ctx.function.name, "POSIXt" if _class_name(ctx) == "Date" else "Date"
    if inherits(right, other):
        methods = f'"{method}", "{method.partition(".")[0]}.{other}"'
        warn(f'Incompatible methods ({methods}) for "{ctx.generic}"', None)
    return inherits(right, other)


def _step(value: Value, name: str) -> Value:
    if not inherits(value, "difftime"):
        return value
    return call("round", in_unit(value, "days")) if name == "Date" else in_unit(value, "secs")


def _shared_zone(*times: Value) -> Value:
    zones = list(dict.fromkeys(filter(None, map(zone_of, times))))
    if len(zones) > 1:
        warn("'tzone' attributes are inconsistent")
    return zones[0] if zones else get_attr(times[0], "tzone")


@builtin("+.Date", "+.POSIXt")
def add_time(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """A date some days later, or a time some seconds later."""
    name = _class_name(ctx)
    if e2 is MISSING:
        return e1
    if _warn_if_mixed(ctx, e2):
        return like(call("+", bare(e1), bare(e2)), e1)
    if inherits(e1, name) and inherits(e2, name):
        raise RError(
            f'binary {"+" if name == "Date" else repr("+")} is not defined for "{name}" objects'
        )
    e1, e2 = compact(e1), compact(e2)
    total = call("+", bare(_step(e1, name)), bare(_step(e2, name)))
    model = e1 if inherits(e1, name) else e2
    is_local = as_strings(get_attr(model, "tzone"))[:1] == [""]
    return _moved(total, set_attr(model, "tzone", None) if is_local else model)


@builtin("-.Date", "-.POSIXt")
def subtract_time(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """An earlier date or time, or the span between two."""
    name = _class_name(ctx)
    if _warn_if_mixed(ctx, e2):
        return like(call("-", bare(e1), bare(e2)), e1)
    if not inherits(e1, name):
        raise RError(f'can only subtract from "{name}" objects')
    if e2 is MISSING:
        raise RError(
            f'unary {"-" if name == "Date" else repr("-")} is not defined for "{name}" objects'
        )
    if inherits(e2, name):
        if name == "POSIXt":
            return call("difftime", e1, e2)
        days = call("-", bare(e1), bare(e2))
        return make_span(Double(as_doubles(days), keep_attrs(days)), "days")
    step, e1 = _step(e2, name), compact(e1)
    if is_object(step):
        raise RError(f'can only subtract numbers from "{name}" objects')
    return _moved(call("-", bare(e1), step), e1)


@builtin("Ops.Date", "Ops.POSIXt")
def compare_times(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Compare dates or times, also with strings."""
    name = _class_name(ctx)
    if ctx.generic not in COMPARISONS:
        operator = ctx.generic if name == "Date" else f"'{ctx.generic}'"
        raise RError(f'{"unary " * (e2 is MISSING)}{operator} not defined for "{name}" objects')
    _warn_if_mixed(ctx, e2)
    convert = "as.Date" if name == "Date" else "as.POSIXct"
    operands = [call(convert, e) if is_character(e) else compact(e) for e in (e1, e2)]
    if name == "POSIXt":
        _shared_zone(*operands)
    return call(ctx.generic, *map(bare, operands))


@builtin("Math.Date", "Math.POSIXt")
def time_math(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Dates and times have no logarithms, sums or the like."""
    if _class_name(ctx) == "Date":
        raise RError(f'{ctx.generic} not defined for "Date" objects')
    raise RError(f"'{ctx.generic}' not defined for \"POSIXt\" objects")


@builtin("Summary.Date", "Summary.POSIXct", "Summary.POSIXlt")
def summarise_times(ctx: Context, dots: Dots, na_rm: bool = False) -> Value:
    """The earliest and latest of some dates or times."""
    if ctx.generic not in ("max", "min", "range"):
        name = _class_name(ctx)
        operation = ctx.generic if name == "Date" else f"'{ctx.generic}'"
        raise RError(f'{operation} not defined for "{name}" objects')
    times = [compact(part) for part in dots.without("finite").values]
    result = call(ctx.generic, *map(bare, times), na_rm=na_rm, finite=dots.get("finite", MISSING))
    result = like(result, times[0])
    result = result if inherits(result, "Date") else set_attr(result, "tzone", _shared_zone(*times))
    return call("as.POSIXlt", result) if inherits(dots.values[0], "POSIXlt") else result


@builtin("c.Date", "c.POSIXct", "c.POSIXlt")
def combine_times(dots: Dots, recursive: bool = False) -> Value:
    """Join dates or times; the first decides the class."""
    first = dots.values[0]
    joined = call("c", Dots([_converted(part, first) for part in dots.values], dots.names))
    if inherits(first, "Date"):
        return set_class(joined, "Date")
    zones = set(map(zone_of, dots.values))
    time = bare_time(joined, zones.pop() or None if len(zones) == 1 else None)
    return call("as.POSIXlt", time) if inherits(first, "POSIXlt") else time


@builtin(
    "[.Date",
    "[.POSIXct",
    "[.difftime",
    "[[.Date",
    "[[.POSIXct",
    "[[.difftime",
    "rep.Date",
    "rep.POSIXct",
    "rep.difftime",
    "mean.Date",
    "mean.POSIXct",
    "mean.difftime",
    "weighted.mean.Date",
    "weighted.mean.POSIXct",
    "weighted.mean.difftime",
    "length<-.Date",
    "length<-.POSIXct",
    "length<-.difftime",
)
def on_numbers(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """The same operation on the underlying numbers, with the class put back."""
    return like(call(ctx.function.name.rpartition(".")[0], bare(x), dots), x)


@builtin("[<-.Date", "[<-.POSIXct", "[<-.difftime", "[[<-.Date", "[[<-.POSIXct")
def replace_times(ctx: Context, x: Value, dots: Dots = NO_DOTS, value: Value = REQUIRED) -> Value:
    """Replace some dates or times; the new values are converted first."""
    if not length_of(value):
        return x
    operator = ctx.function.name.rpartition(".")[0]
    return like(call(operator, bare(x), dots, value=_converted(value, x)), x)


@builtin("as.list.Date", "as.list.POSIXct", "as.list.POSIXlt", "as.list.difftime")
def times_as_list(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A list with one date, time or span in each element."""
    times = compact(x)
    parts = [like(number, times) for number in box(times).items()]
    parts = [call("as.POSIXlt", part) for part in parts] if inherits(x, "POSIXlt") else parts
    return List(parts, keep_attrs(times, ["names"]))


@builtin("xtfrm.Date", "xtfrm.POSIXct", "xtfrm.POSIXlt", "xtfrm.difftime")
def time_keys(x: Value) -> Value:
    """Numbers that sort as the dates, times or spans do."""
    return Double(as_doubles(compact(x)))


@builtin("diff.Date", "diff.POSIXt", "diff.difftime")
def diff_times(x: Value, lag: int = 1, differences: int = 1, dots: Dots = NO_DOTS) -> Value:
    """The spans between dates or times that follow each other."""
    if lag < 1 or differences < 1:
        raise RError("'lag' and 'differences' must be integers >= 1")
    x = compact(x)
    for _ in range(differences):
        earlier = np.arange(max(length_of(x) - lag, 0)) + 1
        x = call("-", call("[", x, Integer(earlier + lag)), call("[", x, Integer(earlier)))
    return call("units<-", x, value=dots.get("units")) if dots.get("units", "auto") != "auto" else x


@builtin("split.Date", "split.POSIXct")
def split_times(x: Value, f: Value, drop: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Dates or times in groups."""
    groups = call("split", bare(x), f, dots, drop=drop)
    return List([like(group, x) for group in groups.data], groups.attrs)


@builtin("all.equal.POSIXt")
def times_nearly_equal(
    target: Value,
    current: Value,
    dots: Dots = NO_DOTS,
    tolerance: float = 1e-3,
    check_tzone: bool = True,
) -> Value:
    """Whether times agree to within `tolerance` seconds."""
    if not inherits(current, "POSIXt"):
        return "'current' is not a POSIXt"
    zones = [zone_of(time) for time in (target, current)]
    if check_tzone and len(set(map(zone_name, zones))) > 1:
        return f"'tzone' attributes are inconsistent ('{zones[0]}' and '{zones[1]}')"
    seconds = (bare(compact(time)) for time in (target, current))
    return call("all.equal", *seconds, dots.without("scale"), tolerance=tolerance, scale=1.0)


@builtin("mtfrm.POSIXct", "mtfrm.POSIXlt")
def match_keys(x: Value) -> Value:
    """Times in a form that `match` can compare."""
    return time_keys(x)
