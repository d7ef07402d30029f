"""Finding and removing the cases that have missing values."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_doubles,
    as_logicals,
    as_strings,
    box,
    dim_of,
    dimnames_of,
    get_attr,
    is_data_frame,
    is_matrix,
    is_object,
    keep_attrs,
    names_of,
    row_count,
    row_names_of,
    set_attr,
    set_attrs,
    type_of,
)

from ..base.columns import take_frame, take_rows


def _gaps(vector: Atomic) -> Array:
    missing = as_logicals(call("is.na", vector)) == 1 if is_object(vector) else vector.missing()
    if not is_matrix(vector):
        return missing
    return np.logical_or.reduce(missing.reshape(dim_of(vector), order="F"), 1)


def incomplete_rows(frame: List) -> Array:
    """Which rows of a data frame have a missing value; list columns are passed over."""
    incomplete = np.zeros(row_count(frame), bool)
    for column in map(box, frame.data):
        if isinstance(column, Atomic):
            incomplete |= _gaps(column)
    return incomplete


def _each_gaps(value: Value) -> list[Array]:
    value = box(value)
    if isinstance(value, Atomic):
        return [_gaps(value)]
    if value is None:
        return []
    if not isinstance(value, List):
        raise RError(f"invalid 'type' ({type_of(value)}) of argument")
    if is_data_frame(value) and not value.data:
        return [incomplete_rows(value)]
    parts = value.data
    if any(isinstance(part, List) and not is_data_frame(part) for part in parts):
        raise RError("invalid 'type' (list) of argument")
    return [gaps for part in parts for gaps in _each_gaps(part)]


@builtin("complete.cases")
def complete_cases(dots: Dots = NO_DOTS) -> Value:
    """Which rows have no missing value.

    ...: vectors, matrices or data frames with the same number of rows.

    Example:
        sum(complete.cases(airquality))
    """
    gaps = [part for value in dots.values for part in _each_gaps(value)]
    if not gaps:
        raise RError("no input has determined the number of cases")
    if len({len(part) for part in gaps}) > 1:
        raise RError("not all arguments have the same length")
    return ~np.logical_or.reduce(gaps)


def _without_incomplete(x: Value, kind: str) -> Value:
    x = box(x)
    if is_data_frame(x):
        gaps = incomplete_rows(x)
        kept = take_frame(x, (~gaps).nonzero()[0], False)
        if not gaps.any():
            return kept
        labels = as_strings(row_names_of(x).take(gaps.nonzero()[0]))
    elif isinstance(x, Atomic) and len(dim_of(x) or ()) <= 2 and (gaps := _gaps(x)).any():
        kept = take_rows(x, (~gaps).nonzero()[0], False)
        names = dimnames_of(x)[0] if is_matrix(x) else names_of(x)
        labels = names and [names[at] for at in gaps.nonzero()[0]]
    else:
        return x
    attrs = {"names": Character(labels)} if labels else {}
    dropped = Integer(gaps.nonzero()[0] + 1, attrs | {"class": Character([kind])})
    if is_matrix(x):
        dropped = _by_first_gap(x, dropped)
    return set_attr(kept, "na.action", dropped)


def _by_first_gap(matrix: Atomic, dropped: Integer) -> Value:
    """A matrix lists its dropped rows as its missing cells come, column by column."""
    first = matrix.missing().reshape(dim_of(matrix), order="F")[dropped.data - 1].argmax(1)
    ordered = call("[", set_attr(dropped, "class", None), first.argsort(kind="stable") + 1)
    return set_attr(call("+", ordered, 0.0), "class", get_attr(dropped, "class"))


@builtin("na.omit", dispatch="generic")
def na_omit(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A vector without its missing values, or a data frame without the rows that have any.

    object: a vector, matrix or data frame.

    Example:
        nrow(na.omit(airquality))
    """
    return _without_incomplete(object, "omit")


@builtin("na.exclude", dispatch="generic")
def na_exclude(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Like `na.omit`, but a model pads its residuals and fitted values with NA for those rows."""
    return _without_incomplete(object, "exclude")


builtin("na.omit.data.frame")(na_omit)
builtin("na.exclude.data.frame")(na_exclude)


@builtin("na.omit.ts")
def trim_series(object: Atomic, dots: Dots = NO_DOTS) -> Value:
    """A time series without the missing values at its two ends."""
    gaps = _gaps(object)
    if not gaps.any():
        return object
    if gaps.all():
        raise RError("all times contain an NA")
    first, last = (~gaps).nonzero()[0][[0, -1]].tolist()
    if gaps[first:last].any():
        raise RError("time series contains internal NAs")
    start, _, frequency = as_doubles(get_attr(object, "tsp")).tolist()
    kept = take_rows(object.with_attrs(keep_attrs(object)), np.arange(first, last + 1), False)
    attrs = {
        "na.action": Integer(gaps.nonzero()[0] + 1, {"class": Character(["omit"])}),
        "tsp": Double([start + first / frequency, start + last / frequency, frequency]),
        "class": get_attr(object, "class"),
    }
    return set_attrs(kept, attrs)


@builtin("na.fail", dispatch="generic")
def na_fail(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The object, or an error if it has missing values."""
    if any(gaps.any() for gaps in _each_gaps(object)):
        raise RError("missing values in object")
    return object


@builtin("na.pass")
def na_pass(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The object as it is, missing values and all."""
    return object
