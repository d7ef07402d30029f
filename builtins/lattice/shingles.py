"""Shingles: numbers that condition a plot through intervals, which may overlap."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    get_attr,
    inherits,
    levels_of,
    make_frame,
    wrap,
)


def _intervals(levels: Value) -> Array:
    return np.array([as_doubles(ends) for ends in levels.data])


def memberships(condition: Value) -> tuple[list[str], list[Array]]:
    """The label of each level of a factor or shingle, and which values are in it."""
    values = as_doubles(condition)
    if not inherits(condition, "shingle"):
        levels = levels_of(condition)
        return levels, [values == at + 1 for at in range(len(levels))]
    levels = get_attr(condition, "levels")
    return as_strings(interval_texts(levels)), [
        (low <= values) & (values <= high) for low, high in _intervals(levels)
    ]


@builtin("shingle", "as.shingle")
def shingle(x: Value, intervals: Value = MISSING) -> Value:
    """Numbers with intervals, one a row; by default, each distinct value is an interval."""
    if intervals is MISSING and inherits(x, "shingle"):
        return x
    values = as_doubles(x)
    ends = np.unique(values[~np.isnan(values)]) if intervals is MISSING else as_array(intervals)
    if ends.ndim == 1:
        ends = np.column_stack((ends, ends))
    if ends.shape[1] != 2:
        raise RError("bad value of 'intervals'")
    levels = List([Double(row) for row in ends], {"class": "shingleLevel"})
    return Double(values, {"levels": levels, "class": "shingle"})


@builtin("equal.count")
def equal_count(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A shingle of `number` intervals that hold equally many values and `overlap`."""
    return shingle(x, call("rbind", call("co.intervals", as_doubles(x), dots)))


@builtin("is.shingle")
def is_shingle(x: Value) -> bool:
    """Whether a value is a shingle."""
    return inherits(x, "shingle")


@builtin("[.shingle")
def subset_shingle(x: Value, subset: Value = MISSING, drop: bool = False) -> Value:
    """Some of a shingle's values; `drop` removes the intervals that are left empty."""
    values, ends = call("[", as_doubles(x), subset), _intervals(get_attr(x, "levels"))
    if drop:
        ends = ends[[inside.any() for inside in memberships(shingle(values, wrap(ends)))[1]]]
    return shingle(values, wrap(ends))


@builtin("as.data.frame.shingle")
def shingle_frame(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """A shingle as a column."""
    return make_frame({ctx.label("x"): x})


@builtin("as.character.shingleLevel")
def interval_texts(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Intervals as text."""
    ends = [as_strings(pair) for pair in x.data]
    return Character(
        [f"{{ {low} }}" if low == high else f"[ {low}, {high} ]" for low, high in ends]
    )


@builtin("print.shingleLevel", visible=False)
def print_intervals(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print intervals, one a row."""
    call("print", _intervals(x))
    return x


@builtin("print.shingle", "summary.shingle", visible=False)
def print_shingle(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a shingle's intervals, with their counts and overlaps."""
    if ctx.function.name == "print.shingle":
        write("\nData:\n")
        call("print", as_doubles(x))
    ends, inside = _intervals(get_attr(x, "levels")), np.array(memberships(x)[1])
    write("\nIntervals:\n")
    call("print", make_frame({"min": ends[:, 0], "max": ends[:, 1], "count": inside.sum(1)}))
    write("\nOverlap between adjacent intervals:\n")
    call("print", (inside[1:] & inside[:-1]).sum(1))
    return x
