"""What changes from one element to the next: differences, runs and intervals."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, int_option, write
from minir.runtime.arithmetic import subtract
from minir.runtime.extraction import extract, pick
from minir.values import (
    INT_MAX,
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_float,
    attrs_of,
    box,
    field,
    get_attr,
    is_atomic,
    is_factor,
    is_matrix,
    length_of,
    make_list,
    names_of,
    row_count,
    set_attr,
    set_names,
)


@builtin("diff", dispatch="generic")
def diff(x: Value, lag: Value = 1, differences: Value = 1, dots: Dots = NO_DOTS) -> Value:
    """The change from each element to the next.

    x: a numeric vector, or a matrix whose rows are compared.
    lag: how far apart the elements are.
    differences: how many times to take differences.

    Example:
        diff(c(1, 4, 9, 16))
    """
    for count in (lag, differences):
        if length_of(count) != 1 or not as_float(count) >= 1:
            raise RError("'lag' and 'differences' must be integers >= 1")
    gap, times = int(min(as_float(lag), INT_MAX)), int(min(as_float(differences), INT_MAX))
    if type(x) is Double and not x.attrs and times == 1:
        return Double(x.data[gap:] - x.data[:-gap])
    columns = [MISSING] if is_matrix(x) else []
    length = row_count(x) if columns else length_of(x)
    if gap * times >= length:
        return call("[", x, 0)
    classes = get_attr(x, "class")
    if classes is not None and is_factor(x):
        raise RError("malformed factor")
    result = x if classes is None else set_attr(x, "class", None)
    for _ in range(times):
        later, earlier = np.arange(gap + 1, length + 1), np.arange(1, length - gap + 1)
        parts = (extract(result, [Integer(at), *columns], not columns) for at in (later, earlier))
        result = subtract(*parts)
        length -= gap
    return result if classes is None else set_attr(result, "class", classes)


@builtin("rle")
def rle(x: Value) -> Value:
    """The runs of equal values, and the length of each.

    x: a vector.

    Example:
        rle(c("H", "H", "T", "H"))$lengths
    """
    if not is_atomic(x) or attrs_of(x).keys() - {"names"}:
        raise RError("'x' must be a vector of an atomic type")
    vector = box(x)
    is_last = np.ones(len(vector), bool)
    is_last[:-1] = (vector.data[1:] != vector.data[:-1]) | vector.missing()[1:]
    ends = is_last.nonzero()[0]
    lengths = Integer(np.diff(ends, prepend=-1))
    if names := names_of(x):
        lengths = set_names(lengths, [[*names, ""][end + 1] for end in ends.tolist()])
    return make_list({"lengths": lengths, "values": pick(vector, ends)}, "rle")


@builtin("inverse.rle")
def inverse_rle(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The vector that a set of runs describes."""
    lengths, values = field(x, "lengths"), field(x, "values")
    if lengths is None or values is None or length_of(lengths) != length_of(values):
        raise RError("invalid 'rle' structure")
    return call("rep", values, lengths)


@builtin("print.rle", visible=False)
def print_rle(x: Value, digits: Value = None, prefix: str = "", dots: Dots = NO_DOTS) -> Value:
    """Show the runs of a vector."""
    write(f"{prefix}Run Length Encoding\n")
    for name in ("lengths", "values"):
        write(f"{prefix}  {name:7}:")
        call("str", field(x, name), digits_d=int_option("digits") if digits is None else digits)
    return x


@builtin("findInterval", first="vec")
def find_interval(
    x: Double,
    vec: Double,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
    checkSorted: bool = True,
    checkNA: bool = True,
) -> Integer:
    """For each value, how many of some sorted break points are at or below it."""
    breaks = vec.data
    if checkSorted and (np.isnan(breaks).any() or (breaks[1:] < breaks[:-1]).any()):
        raise RError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = breaks.searchsorted(x.data, "left" if left_open else "right")
    if len(breaks) and rightmost_closed:
        found[x.data == breaks[0 if left_open else -1]] = 1 if left_open else len(breaks) - 1
    if len(breaks) and all_inside:
        found = found.clip(1, len(breaks) - 1)
    return Integer(np.where(x.missing(), NA_INTEGER, found))
