"""Where the ticks of a scale go."""

from __future__ import annotations

import math
import re

import numpy as np

from minir.runtime import Builtin, Context, builtin, call
from minir.values import (
    Array,
    Double,
    Function,
    Value,
    as_doubles,
    as_float,
    as_str,
    inherits,
    is_character,
)

from .bounds import finite_range


def extended_breaks(limits: Array, count: int = 5) -> Array:
    """Talbot, Lin and Hanrahan's (2010) ticks."""
    from mizani.breaks import breaks_extended

    return np.asarray(breaks_extended(count)((float(limits.min()), float(limits.max()))), float)


def logarithmic_breaks(limits: Array, count: int = 5, base: float = 10) -> Array:
    from mizani.breaks import breaks_log

    return np.asarray(breaks_log(count, base)((float(limits.min()), float(limits.max()))), float)


def spaced_breaks(limits: Value, width: Value) -> Value:
    """Multiples of a number, or of a period such as "2 months", that span the limits."""
    if not is_character(width):
        step, (low, high) = as_float(width), finite_range(as_doubles(limits))
        return Double(np.arange(math.floor(low / step), math.ceil(high / step) + 1) * step)
    period = re.sub("(sec)ond|(min)ute", r"\1\2", as_str(width))
    convert = "as.Date" if inherits(limits, "Date") else "as.POSIXct"
    start = call(convert, call("as.character", call("cut", call("min", limits), period)))
    return call("seq", start, call("max", limits), by=period)


@builtin(
    "breaks_pretty",
    "pretty_breaks",
    "breaks_extended",
    "extended_breaks",
    "breaks_log",
    "log_breaks",
)
def about_n_breaks(ctx: Context, n: int = 5, base: float = 10.0) -> Value:
    """A function that finds about `n` round ticks for a range."""
    kind = ctx.generic

    def breaks(x: Value) -> Value:
        if "pretty" in kind:
            return call("pretty", x, n)
        limits = finite_range(as_doubles(x))
        return logarithmic_breaks(limits, n, base) if "log" in kind else extended_breaks(limits, n)

    return Builtin(breaks)


@builtin("breaks_width", "date_breaks")
def breaks_width(width: Value = "1 month") -> Value:
    """A function that places ticks a fixed distance apart."""

    def breaks(x: Value) -> Value:
        return spaced_breaks(x, width)

    return Builtin(breaks)


@builtin("trans_breaks")
def trans_breaks(trans: Function, inv: Function, n: int = 5) -> Value:
    """A function that finds ticks that are round after a transformation."""

    def breaks(x: Value) -> Value:
        return call(inv, call("pretty", call(trans, x), n))

    return Builtin(breaks)
