"""Sorting numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from minir.runtime import REQUIRED, builtin, call, option
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_doubles,
    length_of,
    make_factor,
    unbox,
)

from .factor import level_codes, recode
from .paste import texts_of


def bin_codes(x: Array, breaks: Array, right: bool, include_lowest: bool) -> Array:
    """The number of each value's interval, from 1; `NA_INTEGER` outside them all."""
    codes = np.searchsorted(breaks, x, "left" if right else "right").astype(np.int32)
    if include_lowest:
        codes[x == breaks[0 if right else -1]] = 1 if right else len(breaks) - 1
    codes[(codes == 0) | (codes == len(breaks))] = NA_INTEGER
    return codes


@builtin(".bincode")
def bincode(x: Double, breaks: Double, right: bool = True, include_lowest: bool = False) -> Value:
    """The number of the interval that each value falls in."""
    if len(breaks) < 2:
        raise RError("invalid 'breaks' argument")
    if (np.diff(breaks.data) < 0).any():
        raise RError("'breaks' is not sorted")
    return Integer(bin_codes(x.data, breaks.data, right, include_lowest))


def _even_breaks(x: Array, intervals: float) -> Array:
    if not 2 <= intervals < np.inf:
        raise RError("invalid number of intervals")
    present = x[~np.isnan(x)]
    if not len(present) or not np.isfinite(present).all():
        raise RError("'from' must be a finite number")
    low, high = float(present.min()), float(present.max())
    margin = (high - low or abs(low) or 1) / 1000
    start, end = (low, high) if high > low else (low - margin, high + margin)
    breaks = as_doubles(call("seq.int", start, end, length_out=int(intervals + 1))).copy()
    breaks[[0, -1]] = low - margin, high + margin
    return breaks


def _interval_labels(breaks: Array, right: bool, include_lowest: bool, digits: int) -> list[str]:
    for precision in range(digits, max(12, digits) + 1):
        ends = [f"{end + 0:.{precision}g}".replace("inf", "Inf") for end in breaks.tolist()]
        if all(low != high for low, high in pairwise(ends)):
            break
    else:
        return [f"Range_{at}" for at in range(1, len(breaks))]
    ends = [end.replace(".", option("OutDec")) for end in ends]
    if ends[0] == "-Inf" and ends[-1] == "Inf":
        ends[-1] = " Inf"
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest and right:
        labels[0] = "[" + labels[0][1:]
    elif include_lowest:
        labels[-1] = labels[-1][:-1] + "]"
    return labels


@builtin("cut", dispatch="generic")
def cut(
    x: Value,
    breaks: Double = REQUIRED,
    labels: Value = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered__result: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """A factor that says which interval each number falls in.

    x: the numbers.
    breaks: the ends of the intervals, or how many intervals of equal width to make.
    labels: names for the intervals; FALSE gives their numbers.
    include.lowest: whether the outermost open end is closed too.
    right: whether an interval holds its right end, rather than its left.

    Example:
        cut(c(5, 18, 40, 70), breaks = c(0, 18, 65, Inf))
    """
    if not call("is.numeric", x):
        raise RError("'x' must be numeric")
    numbers = as_doubles(x)
    if len(breaks) == 1:
        ends = _even_breaks(numbers, breaks.data[0])
    else:
        ends = np.sort(breaks.data[~breaks.missing()])
        if (ends[1:] == ends[:-1]).any():
            raise RError("'breaks' are not unique")
        if len(ends) < 2:
            raise RError("invalid 'breaks' argument")
    codes = bin_codes(numbers, ends, right, include_lowest)
    if unbox(labels) is False:
        return Integer(codes)
    if labels is None:
        names = _interval_labels(ends, right, include_lowest, dig_lab)
    elif length_of(labels) == len(ends) - 1:
        names = texts_of(labels)
    else:
        raise RError("number of intervals and length of 'labels' differ")
    levels = list(dict.fromkeys(names))
    return make_factor(
        recode(codes, level_codes(names, levels)), Character(levels), ordered__result
    )
