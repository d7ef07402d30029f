"""Distinct values, matching and set operations."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, call_with
from minir.runtime.extraction import gather, pick
from minir.runtime.text_index import text_position
from minir.values import (
    MISSING,
    NA_INT,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_integers,
    box,
    class_of,
    dim_of,
    get_attr,
    inherits,
    is_factor,
    is_object,
    keep_attrs,
    length_of,
    set_attrs,
    unsupported,
)

from .hashing import duplicated_mask, match_positions, unique_values

_KEPT_BY_UNIQUE = ("factor", "Date", "POSIXct", "difftime")


def _vector(x: Value, function: str) -> Vector:
    vector = Logical(()) if x is None else box(x)
    if not isinstance(vector, Vector):
        raise RError(f"{function}() applies only to vectors")
    return vector


def _excludes_nothing(incomparables: Value) -> bool:
    return incomparables is False or not length_of(incomparables)


def _repeats(vector: Vector, incomparables: Value, from_last: bool) -> Array:
    mask = duplicated_mask([vector], from_last)
    if _excludes_nothing(incomparables):
        return mask
    return mask & (_positions(vector, incomparables) < 0)


def _repeated_slices(x: Value, incomparables: Value, margin: Value, from_last: bool) -> Logical:
    """Which rows, or other slices, of an array repeat."""
    if not _excludes_nothing(incomparables):
        raise unsupported("'incomparables' for a matrix")
    dim = dim_of(x) or (len(x),)
    axes = (as_integers(margin) - 1).tolist()
    if all(axis < 0 for axis in axes):
        axes = [axis for axis in range(len(dim)) if -axis - 2 not in axes]
    if not all(0 <= axis < len(dim) for axis in axes):
        shown = ",".join(map(str, dim))
        raise RError(f"MARGIN = {max(axes) + 1} is invalid for dim = {shown}")
    others = [axis for axis in range(len(dim)) if axis not in axes]
    shape = [dim[axis] for axis in axes]
    cells = np.arange(len(x)).reshape(dim, order="F").transpose(axes + others)
    if not cells.size:
        return Logical(np.arange(np.prod(shape)) > 0, {"dim": Integer(shape)})
    slices = cells.reshape((int(np.prod(shape)), -1), order="F")
    mask = Logical(duplicated_mask([gather(x, column) for column in slices.T], from_last))
    dimnames = get_attr(x, "dimnames")
    labels = dimnames and pick(dimnames, np.array(axes))
    if slices.shape[1] == 1 and axes == sorted(axes):
        return mask.with_attrs(keep_attrs(x, ("dim", "dimnames")))
    if labels and not any(map(length_of, labels.data)):
        labels = None
    return set_attrs(mask, {"dim": Integer(shape), "dimnames": labels})


def _first_repeat(mask: Array, from_last: bool) -> int:
    positions = mask.nonzero()[0]
    return int(positions[-1 if from_last else 0]) + 1 if len(positions) else 0


@builtin("unique", dispatch="generic")
def unique(
    x: Value,
    incomparables: Value = False,
    fromLast: bool = False,
    nmax: Value = NA_INT,
    dots: Dots = NO_DOTS,
) -> Value:
    """The distinct values, in the order in which they first appear.

    x: a vector; of a matrix or data frame, the distinct rows.
    incomparables: values that never count as repeats.
    fromLast: whether to keep the last of each value instead.

    Example:
        unique(c(3, 1, 3, 2, 1))
    """
    if x is None:
        return None
    vector = _vector(x, "unique")
    if fromLast or not _excludes_nothing(incomparables):
        result = gather(vector, (~_repeats(vector, incomparables, fromLast)).nonzero()[0])
    else:
        result = unique_values(vector)
    if inherits(x, *_KEPT_BY_UNIQUE):
        result.attrs = keep_attrs(x, ("levels", "class", "tzone", "units"))
    return result


@builtin("duplicated", dispatch="generic")
def duplicated(
    x: Value,
    incomparables: Value = False,
    fromLast: bool = False,
    nmax: Value = NA_INT,
    dots: Dots = NO_DOTS,
) -> Logical:
    """Which elements repeat an earlier one.

    x: a vector; of a matrix or data frame, the rows.
    incomparables: values that never count as repeats.
    fromLast: whether to look from the end.

    Example:
        duplicated(c(3, 1, 3))
    """
    return Logical(_repeats(_vector(x, "duplicated"), incomparables, fromLast))


@builtin("anyDuplicated", dispatch="generic")
def any_duplicated(
    x: Value, incomparables: Value = False, fromLast: bool = False, dots: Dots = NO_DOTS
) -> int:
    """The position of the first repeated element, or 0."""
    return _first_repeat(_repeats(_vector(x, "anyDuplicated"), incomparables, fromLast), fromLast)


@builtin("duplicated.matrix", "duplicated.array")
def duplicated_array(
    x: Vector,
    incomparables: Value = False,
    MARGIN: Value = 1,
    fromLast: bool = False,
    dots: Dots = NO_DOTS,
) -> Logical:
    """Which rows, or other slices, repeat an earlier one."""
    return _repeated_slices(x, incomparables, MARGIN, fromLast)


@builtin("anyDuplicated.matrix", "anyDuplicated.array")
def any_duplicated_array(
    x: Vector,
    incomparables: Value = False,
    MARGIN: Value = 1,
    fromLast: bool = False,
    dots: Dots = NO_DOTS,
) -> int:
    """The position of the first repeated row, or other slice, or 0."""
    return _first_repeat(_repeated_slices(x, incomparables, MARGIN, fromLast).data, fromLast)


@builtin("unique.matrix", "unique.array")
def unique_array(
    x: Vector,
    incomparables: Value = False,
    MARGIN: int = 1,
    fromLast: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The distinct rows, or other slices."""
    kept = Logical(_repeated_slices(x, incomparables, MARGIN, fromLast).data == 0)
    rank = len(dim_of(x) or (0,))
    indices = [kept if axis + 1 == MARGIN else MISSING for axis in range(rank)]
    return call_with("[", [x, *indices, False], [""] * (rank + 1) + ["drop"])


@builtin("mtfrm", dispatch="generic")
def mtfrm(x: Value) -> Value:
    """The plain vector by which `match` compares an object."""
    return call("as.character", x)


def _positions(x: Value, table: Value) -> Array:
    operands: list[Vector] = []
    for value, other in ((x, table), (table, x)):
        are_dates = inherits(value, "Date") and inherits(other, "Date")
        if is_object(value) and not is_factor(value) and not are_dates:
            value = call("mtfrm", value)
        vector = Logical(()) if value is None else box(value)
        if not isinstance(vector, Vector):
            raise RError("'match' requires vector arguments")
        operands.append(vector)
    return match_positions(*operands)


def _position_of_one(x: Value, table: Value) -> int | None:
    """For a single string or number in a table of its kind, what `_positions` would find."""
    if type(x) is str:
        if type(table) is Character and not is_object(table):
            return text_position(table.data, x)
    elif type(x) in (int, float) and x > NA_INTEGER and type(table) in (Integer, Double):
        return None if is_object(table) else (table.data == x).tobytes().find(1)
    return None


@builtin("match")
def match(x: Value, table: Value, nomatch: Value = NA_INT, incomparables: Value = None) -> Value:
    """The position of each value's first occurrence in a table.

    x: the values to look for.
    table: the values to look among.
    nomatch: the result for a value that is not there.
    incomparables: values that never match.

    Example:
        match(c("b", "z"), letters[1:3])
    """
    at = _position_of_one(x, table) if incomparables is None else None
    if at is not None and (at >= 0 or nomatch is NA_INT):
        return at + 1 or NA_INT
    positions = _positions(x, table)
    if not _excludes_nothing(incomparables):
        positions[_positions(x, incomparables) >= 0] = -1
    absent = as_integers(nomatch if length_of(nomatch) else NA_INT)[0]
    return Integer(np.where(positions < 0, absent, positions + 1))


@builtin("%in%")
def is_in(x: Value, table: Value) -> Value:
    """Whether each value occurs in a table.

    x: the values to look for.
    table: the values to look among.

    Example:
        c(1, 5) %in% 1:3
    """
    if (at := _position_of_one(x, table)) is not None:
        return at >= 0
    return Logical(_positions(x, table) >= 0)


@builtin("is.element")
def is_element(el: Value, set_: Value) -> Value:
    """Whether each value occurs in a table, as `%in%` tells."""
    return is_in(el, set_)


def _as_sets(x: Value, y: Value) -> tuple[Value, Value]:
    """Two objects of one class stay as they are; others become plain vectors."""
    if is_object(x) and class_of(x) == class_of(y) and inherits(x, *_KEPT_BY_UNIQUE):
        return x, y
    return call("as.vector", x), call("as.vector", y)


def _distinct_where(x: Value, mask: Array) -> Value:
    return unique(call("[", x, mask))


@builtin("union")
def union(x: Value, y: Value) -> Value:
    """The distinct values that are in either of two vectors.

    x: a vector.
    y: another.

    Example:
        union(1:3, 2:5)
    """
    return unique(call("c", *_as_sets(x, y)))


@builtin("intersect")
def intersect(x: Value, y: Value) -> Value:
    """The distinct values that are in both of two vectors.

    x: a vector.
    y: another.

    Example:
        intersect(1:3, 2:5)
    """
    if x is None or y is None:
        return None
    x, y = _as_sets(x, y)
    return call("c", _distinct_where(x, _positions(x, y) >= 0), call("[", y, 0))


@builtin("setdiff")
def setdiff(x: Value, y: Value) -> Value:
    """The distinct values of one vector that are not in another.

    x: a vector.
    y: the values to leave out.

    Example:
        setdiff(1:5, c(2, 4))
    """
    x, y = _as_sets(x, y)
    return _distinct_where(x, _positions(x, y) < 0)


@builtin("setequal")
def setequal(x: Value, y: Value) -> bool:
    """Whether two vectors hold the same values, whatever their order and repeats."""
    x, y = _as_sets(x, y)
    return bool((_positions(x, y) >= 0).all() and (_positions(y, x) >= 0).all())
