"""The first and last parts of an object."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, call_with
from minir.runtime.extraction import extract
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_doubles,
    as_integers,
    as_strings,
    attrs_of,
    dimnames_of,
    get_attr,
    inherits,
    is_data_frame,
    is_numeric,
    is_object,
    keep_attrs,
    make_matrix,
    set_attr,
    set_attrs,
    type_of,
)

from ..base.conversion import dispatched_length


def _kept(n: Value, extents: list[int], from_end: bool) -> list[Array | None]:
    """The positions kept along each dimension; `None` where all are."""
    counts = as_doubles(n).tolist() if is_numeric(n) or type_of(n) == "logical" else None
    if counts is None and n is not None:
        raise RError("invalid 'n' - must be numeric, possibly NA.")
    if counts is None or all(map(math.isnan, counts)):
        raise RError("invalid 'n' - must contain at least one non-missing element, got none.")
    if len(counts) > len(extents):
        if len(extents) == 1:
            raise RError(
                f"invalid 'n' - must have length one when dim(x) is NULL, got {len(counts)}"
            )
        raise RError(
            f"invalid 'n' - length(n) must be <= length(dim(x)), got {len(counts)} > {len(extents)}"
        )
    kept: list[Array | None] = [None] * len(extents)
    for axis, (count, extent) in enumerate(zip(counts, extents, strict=False)):
        if count == count:
            size = max(extent + count, 0) if count < 0 else min(count, extent)
            first, last = (extent - math.ceil(size), extent) if from_end else (0, int(size))
            kept[axis] = np.arange(first + 1, last + 1, dtype=np.int32)
    return kept


def _numbered(part: Value, kept: list[Array | None], extents: list[int]) -> Value:
    """An array's tail, labelled with the positions that it had in the whole."""
    labels: list[Value] = [names and Character(names) for names in dimnames_of(part)]
    for axis, positions in enumerate(kept):
        if positions is None or labels[axis] is not None or not len(positions):
            continue
        if axis and len(positions) == extents[axis]:
            continue
        form = ("[{},]", "[,{}]", "{}")[min(axis, 2)]
        texts = [form.format(at) for at in positions.tolist()]
        labels[axis] = Character([text.rjust(0 if axis else len(texts[-1])) for text in texts])
    if not any(labels):
        return part
    return set_attr(part, "dimnames", List(labels, keep_attrs(get_attr(part, "dimnames"))))


def _as_series(part: Value, whole: Value, rows: Array | None) -> Value:
    """A stretch of a time series, with its own start and end."""
    if rows is None or not len(rows):
        return part
    start, _, frequency = as_doubles(get_attr(whole, "tsp"))
    times = Double([*(start + (rows[[0, -1]] - 1) / frequency), frequency])
    return set_attrs(part, {"tsp": times, "class": get_attr(whole, "class")})


def _source_lines(x: Function, n: Value, from_end: bool) -> Value:
    lines = as_strings(call("deparse", x))
    column = make_matrix(
        np.array(lines, object)[:, None], [*map(str, range(1, len(lines) + 1))], [""]
    )
    return call("noquote", _part(column, n, from_end, False))


def _part(x: Value, n: Value, from_end: bool, keepnums: bool) -> Value:
    if isinstance(x, Function):
        return _source_lines(x, n, from_end)
    dim = as_integers(call("dim", x)).tolist() if attrs_of(x) else []
    extents = dim or [dispatched_length(x)]
    kept = _kept(n, extents, from_end)
    indices = [MISSING if positions is None else Integer(positions) for positions in kept]
    if not dim and isinstance(x, Vector) and not is_object(x):
        return extract(x, indices)
    if dim:
        part = call_with("[", [x, *indices, False], [""] * (len(dim) + 1) + ["drop"])
    else:
        part = call("[", x, *indices)
    if inherits(x, "ts"):
        return _as_series(part, x, kept[0])
    numbers = keepnums and len(dim) > 1 and not is_data_frame(x)
    return _numbered(part, kept, extents) if numbers else part


@builtin("head.matrix")
@builtin("head", dispatch="generic")
def head(x: Value, n: Value = 6, dots: Dots = NO_DOTS) -> Value:
    """The first elements of a vector, or the first rows of a data frame or matrix.

    x: the object.
    n: how many to keep; a negative number says how many to leave off the end.

    Example:
        head(mtcars, 3)
    """
    return _part(x, n, False, False)


@builtin("tail.matrix")
@builtin("tail", dispatch="generic")
def tail(
    x: Value,
    n: Value = 6,
    keepnums: bool = True,
    addrownums: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The last elements of a vector, or the last rows of a data frame or matrix.

    x: the object.
    n: how many to keep; a negative number says how many to leave off the start.
    keepnums: whether the unnamed rows of a matrix show their original numbers.

    Example:
        tail(letters, 3)
    """
    return _part(x, n, True, keepnums and addrownums is not False)
