"""`summary` of dates, times and spans."""

from __future__ import annotations

from minir.runtime import builtin, call, write
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Double,
    Value,
    as_strings,
    explicit_class,
    get_attr,
    inherits,
    make_named,
    names_of,
    set_attrs,
)

from ..print_methods import without_class
from .spans import bare, unit_of

_FIGURES = 6


@builtin("summary.Date", "summary.POSIXct", "summary.difftime")
def summarise(object: Value, digits: int | None = None, dots: Dots = NO_DOTS) -> Value:
    """The quartiles and mean of dates, times or spans."""
    rounding = {} if digits is None else {"digits": digits}
    figures = call("summary.default", bare(object), dots, **rounding)
    result = make_named(figures.data[:_FIGURES], (names_of(figures) or [])[:_FIGURES])
    return set_attrs(
        result,
        {
            "class": Character(["summaryDefault", *explicit_class(object)]),
            "NAs": int(figures.data[_FIGURES]) if len(figures) > _FIGURES else None,
            "tzone": get_attr(object, "tzone"),
            "units": get_attr(object, "units"),
        },
    )


def format_time_summary(x: Value, digits: int, with_units: bool = True) -> Value:
    """The entries of such a summary as text."""
    times = set_attrs(without_class(x, "summaryDefault"), {"NAs": None})
    if inherits(x, "difftime"):
        texts = call("format", times if with_units else Double(times.data), digits=digits)
    else:
        texts = call("format", times, digits=0)
    missing = as_strings(get_attr(x, "NAs"))
    names = [*(names_of(x) or ()), *["NA's"] * len(missing)]
    return make_named(Character([*as_strings(texts), *missing]), names)


def print_time_summary(x: Value, digits: int) -> Value:
    if inherits(x, "difftime"):
        write(f"Time differences in {unit_of(x)}\n")
    call("print.default", format_time_summary(x, digits, False), quote=not inherits(x, "difftime"))
    return x
