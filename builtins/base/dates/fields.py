"""A POSIXlt is a list of fields, but acts as a vector of times."""

from __future__ import annotations

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Integer,
    List,
    RError,
    Value,
    as_integers,
    as_strings,
    box,
    field,
    get_attr,
    keep_attrs,
    length_of,
    names_of,
    set_attr,
    set_class,
)

from .clock import balanced, clock_of_list, make_list_time
from .methods import compact


@builtin("length.POSIXlt")
def time_count(x: Value) -> int:
    """The number of times."""
    return max(map(length_of, x.data))


@builtin("names.POSIXlt")
def time_names(x: Value) -> Value:
    """The names of the times."""
    return get_attr(field(x, "year"), "names")


@builtin("names<-.POSIXlt")
def set_time_names(x: Value, value: Value) -> Value:
    """Name the times."""
    return List([*x.data[:5], call("names<-", x.data[5], value), *x.data[6:]], x.attrs)


def _positions(x: Value) -> Integer:
    return Integer(np.arange(time_count(x)) + 1, keep_attrs(field(x, "year"), ["names"]))


def _taken(x: Value, chosen: Value) -> Value:
    at = np.maximum(as_integers(chosen), 0) - 1
    parts = [box(part) for part in x.data]
    parts = [part.take(np.where(at < 0, -1, at % max(len(part), 1))) for part in parts]
    parts[5] = set_attr(parts[5], "names", get_attr(chosen, "names"))
    return List(parts, x.attrs)


@builtin("[.POSIXlt", "[[.POSIXlt")
def subset_times(
    ctx: Context, x: Value, i: Value = MISSING, j: Value = MISSING, drop: bool = True
) -> Value:
    """Some of the times or, with `j`, one of their fields."""
    operator = ctx.function.name.rpartition(".")[0]
    if operator == "[[" and i in (names_of(x) or ()) and i not in as_strings(time_names(x)):
        raise RError(f'No element named "{i}" found in x, did you mean x[, "{i}"] instead?')
    x = x if i is MISSING else _taken(x, call(operator, _positions(x), i))
    return x if j is MISSING else call("[[", set_class(x), j)


@builtin("rep.POSIXlt", "length<-.POSIXlt")
def repeat_times(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """The times repeated, or cut to a length."""
    return _taken(x, call(ctx.function.name.rpartition(".")[0], _positions(x), dots))


@builtin("[<-.POSIXlt", "[[<-.POSIXlt")
def replace_times(
    x: Value, i: Value = MISSING, j: Value = MISSING, value: Value = REQUIRED
) -> Value:
    """Replace some of the times or, with `j`, part of one field."""
    if j is MISSING:
        return call("as.POSIXlt", call("[<-", compact(x), i, value=value))
    part = call("[<-", call("[[", set_class(x), j), i, value=value)
    return set_field(x, j, part)


@builtin("$<-.POSIXlt")
def set_field(x: Value, name: str, value: Value) -> Value:
    """Replace one field, which may then lie outside its range."""
    changed = call("[[<-", set_class(x), name, value=value)
    return set_attr(set_attr(changed, "class", get_attr(x, "class")), "balanced", None)


@builtin("is.na.POSIXlt", "is.finite.POSIXlt", "is.infinite.POSIXlt", "is.nan.POSIXlt")
def test_times(ctx: Context, x: Value) -> Value:
    """Whether each time is missing, finite or infinite."""
    return call(ctx.function.name.rpartition(".")[0], set_class(compact(x)))


@builtin("anyNA.POSIXlt", "duplicated.POSIXlt", "summary.POSIXlt")
def as_compact(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """The same operation on the times as a POSIXct."""
    return call(ctx.function.name.rpartition(".")[0], compact(x), dots)


@builtin("mean.POSIXlt", "unique.POSIXlt", "sort.POSIXlt", "weighted.mean.POSIXlt")
def through_compact(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """The same operation on the times as a POSIXct, converted back."""
    return call("as.POSIXlt", as_compact(ctx, x, dots))


@builtin("unCfillPOSIXlt")
def filled_fields(x: Value) -> Value:
    """A POSIXlt's fields as a plain list, all equally long."""
    return balance(x, True, False)


@builtin("balancePOSIXlt")
def balance(x: Value, fill_only: bool = False, classed: bool = True) -> Value:
    """A POSIXlt whose fields are equally long and within their ranges."""
    clock = clock_of_list(x)
    result = make_list_time(clock if fill_only else balanced(clock), field(x, "year"))
    return result if classed else set_class(result)
