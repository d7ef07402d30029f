"""The least and greatest values, and where they are."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.extraction import gather
from minir.values import (
    MISSING,
    NA_INT,
    NA_REAL,
    NA_STRING,
    NO_DOTS,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    Integer,
    Logical,
    Raw,
    RError,
    Value,
    as_doubles,
    attrs_of,
    box,
    is_object,
    length_of,
    make_named,
    na_real_mask,
    names_of,
    recycle,
    warn,
)
from minir.values.collation import collation_key
from minir.values.storage import any_missing, largest, smallest

from .combining import combine, concatenate
from .ordering import sort_key
from .summaries import invalid_type, known

_ORDERED = (Double, Integer, Logical, Character)


def _pooled(values: list[Value]) -> Atomic:
    for number, value in enumerate(values, 1):
        if value is MISSING:
            raise RError(f"argument {number} is empty")
        if value is not None and type(box(value)) not in _ORDERED:
            raise invalid_type(value)
    pool = box(values[0]) if len(values) == 1 else concatenate(values)
    return pool if isinstance(pool, Atomic) else Logical(())


def _extreme(values: list[Value], na_rm: bool, greatest: bool) -> Value:
    if len(values) == 1 and type(values[0]) is Double and len(values[0].data):
        best = largest(values[0].data) if greatest else smallest(values[0].data)
        if best == best:
            return best
    elif values and all(type(value) is float and value == value for value in values):
        return max(values) if greatest else min(values)
    pool = known(_pooled(values)) if na_rm else _pooled(values)
    if not len(pool):
        if type(pool) is Character:
            warn("no non-missing arguments, returning NA")
            return NA_STRING
        name, limit = ("max", "-Inf") if greatest else ("min", "Inf")
        warn(f"no non-missing arguments to {name}; returning {limit}")
        return float(limit)
    if any_missing(pool):
        if type(pool) is Double:
            return NA_REAL if na_real_mask(pool.data).any() else math.nan
        return NA_STRING if type(pool) is Character else NA_INT
    if type(pool) is Character:
        return (max if greatest else min)(set(pool.data.tolist()), key=collation_key)
    return largest(pool.data) if greatest else smallest(pool.data)


@builtin("max", dispatch="Summary", primitive=True)
def max_(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The greatest of all the values.

    ...: numbers or strings.
    na.rm: whether to leave out missing values.

    Example:
        max(c(3, 9, 4))
    """
    return _extreme(dots.values, na_rm, True)


@builtin("min", dispatch="Summary", primitive=True)
def min_(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The least of all the values.

    ...: numbers or strings.
    na.rm: whether to leave out missing values.

    Example:
        min(c(3, 9, 4))
    """
    return _extreme(dots.values, na_rm, False)


@builtin("range.default")
@builtin("range", dispatch="Summary", primitive=True)
def range_(dots: Dots = NO_DOTS, na_rm: bool = False, finite: bool = False) -> Value:
    """The least and the greatest value.

    ...: numbers or strings.
    na.rm: whether to leave out missing values.
    finite: whether to leave out infinite values too.

    Example:
        range(c(3, 9, 4))
    """
    pool = combine(dots.values, recursive=True, use_names=False)
    if finite and type(pool) is Double:
        pool = Double(pool.data[np.isfinite(pool.data)])
    return concatenate([_extreme([pool], na_rm or finite, greatest) for greatest in (False, True)])


def _parallel_objects(values: list[Value], na_rm: bool, greatest: bool) -> Value:
    """`pmin` or `pmax` through the comparison and replacement methods of a class."""
    length = max(map(length_of, values))
    best, *others = (
        value if length_of(value) in (1, length) and at else _stretched(value, length)
        for at, value in enumerate(values)
    )
    for other in others:
        gaps = call("is.na", best if na_rm else other)
        beaten = call("|", call("<" if greatest else ">", best, other), gaps)
        beaten = call("&", beaten, call("!", call("is.na", beaten)))
        new = other if length_of(other) == 1 else call("[", other, beaten)
        best = call("[<-", best, beaten, value=new)
    return best


def _stretched(value: Value, length: int) -> Value:
    return value if length_of(value) == length else call("rep", value, length_out=length)


def _parallel(values: list[Value], na_rm: bool, greatest: bool) -> Value:
    if not values:
        raise RError("no arguments")
    if len(values) == 1:
        return values[0]
    if any(map(is_object, values)) and all(map(length_of, values)):
        return _parallel_objects(values, na_rm, greatest)
    if len(values) == 2 and {type(value) for value in values} <= {Double, float}:
        x, y = box(values[0]), box(values[1])
        if not x.attrs and (len(y.data) in (1, len(x.data)) or len(x.data) == 1):
            quick = Double((np.maximum if greatest else np.minimum)(x.data, y.data))
            if not any_missing(quick):
                return quick
    pool = Integer(()) if (joined := concatenate(values)) is None else joined
    if not isinstance(pool, Atomic) or type(pool) in (Complex, Raw):
        raise RError("invalid input type")
    result_type = Integer if type(pool) is Logical else type(pool)
    lengths = [length_of(value) for value in values]
    if 0 in lengths:
        return result_type(())
    length = max(lengths)
    if any(length % part for part in lengths):
        warn("an argument will be fractionally recycled")
    key = sort_key(pool) * (-1 if greatest else 1)
    best = recycle(np.arange(lengths[0]), length)
    for start, size in zip(np.cumsum(lengths).tolist(), lengths[1:], strict=False):
        rival = recycle(np.arange(start, start + size), length)
        held, offered = key.take(best), key.take(rival)
        best = np.where((offered < held) | np.isnan(held if na_rm else offered), rival, best)
    attrs = attrs_of(values[0]) if lengths[0] == length else None
    return result_type(gather(pool, best).data, attrs or None)


@builtin("pmax", "pmax.int")
def pmax(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The greatest of several vectors at each position.

    ...: the vectors, recycled to one length.
    na.rm: whether to pass over missing values.

    Example:
        pmax(c(-2, 3, 1), 0)
    """
    return _parallel(dots.values, na_rm, True)


@builtin("pmin", "pmin.int")
def pmin(dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The least of several vectors at each position.

    ...: the vectors, recycled to one length.
    na.rm: whether to pass over missing values.

    Example:
        pmin(c(80, 120), 100)
    """
    return _parallel(dots.values, na_rm, False)


def _best_position(x: Value, greatest: bool) -> Value:
    numbers = Double(as_doubles(x))
    present = (~numbers.missing()).nonzero()[0] if any_missing(numbers) else None
    data = numbers.data if present is None else numbers.data[present]
    if not len(data):
        return Integer(())
    at = int(data.argmax() if greatest else data.argmin())
    at = at if present is None else int(present[at])
    names = names_of(x)
    return at + 1 if names is None else make_named([at + 1], [names[at]])


@builtin("which.max")
def which_max(x: Value) -> Value:
    """The position of the first greatest value.

    x: numbers; missing values are passed over.

    Example:
        which.max(c(a = 3, b = 9, c = 4))
    """
    return _best_position(x, True)


@builtin("which.min")
def which_min(x: Value) -> Value:
    """The position of the first least value.

    x: numbers; missing values are passed over.

    Example:
        which.min(c(a = 3, b = 9, c = 4))
    """
    return _best_position(x, False)
