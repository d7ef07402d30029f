"""`difftime`: spans of time in a unit."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, generic, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_str,
    as_strings,
    dim_of,
    get_attr,
    inherits,
    is_character,
    is_numeric,
    keep_attrs,
    length_of,
    set_attrs,
)

SECONDS = {"secs": 1.0, "mins": 60.0, "hours": 3600.0, "days": 86400.0, "weeks": 604800.0}
COMPARISONS = ("<", ">", "==", "!=", "<=", ">=")
Units = Literal["auto", "secs", "mins", "hours", "days", "weeks"]


def bare(x: Value) -> Value:
    """The numbers of a date, time or span, with their names and shape."""
    return set_attrs(x, {"class": None, "units": None, "tzone": None})


def unit_of(x: Value) -> str:
    return as_str(get_attr(x, "units"), "units")


def in_unit(x: Value, unit: str) -> Value:
    """A span's numbers in a unit; plain numbers stay as they are."""
    if not inherits(x, "difftime"):
        return x
    if unit not in SECONDS:
        raise RError("invalid units specified")
    if unit_of(x) == unit:
        return bare(x)
    return Double(as_doubles(x) * (SECONDS[unit_of(x)] / SECONDS[unit]), keep_attrs(x))


@builtin(".difftime")
def make_span(xx: Value, units: str) -> Value:
    """Numbers marked as a span of time."""
    return set_attrs(xx, {"class": "difftime", "units": units})


@builtin("difftime")
def difftime(time1: Value, time2: Value, tz: Value = MISSING, units: Units = "auto") -> Value:
    """The time that passes from `time2` to `time1`.

    time1: the later dates or times.
    time2: the earlier ones.
    units: "secs", "mins", "hours", "days" or "weeks"; by default, what suits the size.

    Example:
        difftime(as.Date("2024-03-15"), as.Date("2024-01-01"), units = "weeks")
    """
    seconds = call("-", *(bare(call("as.POSIXct", time, tz=tz)) for time in (time1, time2)))
    numbers, unit = as_doubles(seconds), str(units)
    if unit == "auto":
        sizes = np.abs(numbers[np.isfinite(numbers)])
        least = sizes.min() if len(sizes) else 0
        unit = next((name for name in ("days", "hours", "mins") if least >= SECONDS[name]), "secs")
    return make_span(Double(numbers / SECONDS[unit], keep_attrs(seconds)), unit)


@builtin("as.difftime")
def as_difftime(tim: Value, format: Value = "%X", units: str = "auto", tz: str = "UTC") -> Value:
    """Numbers in a unit, or clock readings such as "1:30:00", as spans of time."""
    if inherits(tim, "difftime"):
        return tim
    if is_character(tim):
        midnight = call("strptime", "0:0:0", "%X", tz=tz)
        return call("difftime", call("strptime", tim, format, tz=tz), midnight, units=units)
    if not is_numeric(tim):
        raise RError("'tim' is not character or numeric")
    if units not in SECONDS:
        raise RError(
            "need explicit units for numeric conversion"
            if units == "auto"
            else "invalid units specified"
        )
    return make_span(Double(as_doubles(tim), keep_attrs(tim)), units)


@generic("units")
def units(x: Value) -> Value:
    """The unit of a span of time."""


@generic("units<-")
def set_units(x: Value, value: Value) -> Value:
    """Change the unit of a span of time."""


@builtin("units.difftime")
def span_units(x: Value) -> Value:
    """The unit of a span of time."""
    return get_attr(x, "units")


@builtin("units<-.difftime")
def set_span_units(x: Value, value: str) -> Value:
    """The same span of time in another unit."""
    return make_span(in_unit(x, value), value)


@builtin("as.double.difftime")
def span_as_double(x: Value, units: str = "auto", dots: Dots = NO_DOTS) -> Value:
    """A span of time as a plain number of some unit."""
    return Double(as_doubles(x if units == "auto" else in_unit(x, units)))


@builtin("format.difftime")
def format_span(x: Value, dots: Dots = NO_DOTS, with_units: bool = True) -> Value:
    """Spans of time as strings with their unit."""
    texts = as_strings(call("format", bare(x), dots))
    unit = f" {unit_of(x)}" * with_units
    return Character([text + unit for text in texts], keep_attrs(x))


@builtin("print.difftime", visible=False)
def print_span(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Show spans of time."""
    if not length_of(x):
        write("difftime of length 0\n")
    elif length_of(x) > 1 or dim_of(x):
        write(f"Time differences in {unit_of(x)}\n")
        call("print", bare(x), dots, digits=digits)
    else:
        write(f"Time difference of {as_str(call('format', bare(x), digits=digits))} {unit_of(x)}\n")
    return x


@builtin("Ops.difftime")
def span_operator(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Compare, add and subtract spans of time."""
    operator = ctx.generic
    if operator not in (*COMPARISONS, "+", "-") or (e2 is MISSING and operator not in "+-"):
        which = "unary " * (e2 is MISSING)
        raise RError(f"{which}'{operator}' not defined for \"difftime\" objects")
    operands = [e1] if e2 is MISSING else [e1, e2]
    used = {unit_of(operand) for operand in operands if inherits(operand, "difftime")}
    unit = used.pop() if len(used) == 1 else "secs"
    result = call(operator, *(in_unit(operand, unit) for operand in operands))
    return result if operator in COMPARISONS else make_span(result, unit)


@builtin("*.difftime")
def multiply_span(e1: Value, e2: Value) -> Value:
    """A span of time times a number."""
    if inherits(e1, "difftime") and inherits(e2, "difftime"):
        raise RError('both arguments of * cannot be "difftime" objects')
    return make_span(call("*", bare(e1), bare(e2)), unit_of(e1 if inherits(e1, "difftime") else e2))


@builtin("/.difftime")
def divide_span(e1: Value, e2: Value) -> Value:
    """A span of time divided by a number."""
    if inherits(e2, "difftime"):
        raise RError('second argument of / cannot be a "difftime" object')
    return make_span(call("/", bare(e1), e2), unit_of(e1))


@builtin("Math.difftime")
def span_math(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Round spans of time, or take their size."""
    if ctx.generic not in ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif"):
        raise RError(f"'{ctx.generic}' not defined for \"difftime\" objects")
    return make_span(call(ctx.generic, bare(x), dots), unit_of(x))


@builtin("c.difftime")
def combine_spans(dots: Dots, recursive: bool = False) -> Value:
    """Join spans of time; mixed units become seconds."""
    used = {unit_of(part) for part in dots.values if inherits(part, "difftime")}
    unit = used.pop() if len(used) == 1 else "secs"
    return make_span(
        call("c", Dots([in_unit(part, unit) for part in dots.values], dots.names)), unit
    )


@builtin("Summary.difftime")
def summarise_spans(ctx: Context, dots: Dots, na_rm: bool = False) -> Value:
    """The sum, range or extremes of spans of time."""
    if ctx.generic not in ("max", "min", "sum", "range"):
        raise RError(f"'{ctx.generic}' not defined for \"difftime\" objects")
    joined = combine_spans(dots.without("finite"))
    finite = dots.get("finite", MISSING)
    return make_span(call(ctx.generic, bare(joined), na_rm=na_rm, finite=finite), unit_of(joined))
