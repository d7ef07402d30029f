"""Regular sequences and repetitions."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.dispatch import as_call_of
from minir.runtime.extraction import extract, pick
from minir.values import (
    EPSILON,
    INT_MAX,
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_doubles,
    as_float,
    as_integers,
    box,
    current,
    is_character,
    is_data_frame,
    is_factor,
    is_numeric,
    is_object,
    keep_attrs,
    length_of,
    recycle,
    set_attrs,
    type_of,
    warn,
)
from minir.values.storage import checked_length, smallest

from .conversion import dispatched_length
from .language.frames import warn_of_extras

_SINGLE_EPSILON = 2.0**-23


def counting(count: int) -> Integer:
    """The integers from 1 to `count`."""
    return Integer(np.arange(1, checked_length(count, 4) + 1, dtype=np.int32))


def _end_point(value: Value) -> float:
    if type(value) is not float and type(value) is not int:
        count = length_of(value)
        if not count:
            raise RError("argument of length 0")
        if count > 1:
            warn(f"numerical expression has {count} elements: only the first used")
        value = as_float(value) if isinstance(box(value), Vector) else math.nan
    if value != value:
        raise RError("NA/NaN argument")
    return value


@builtin(":", primitive=True)
def colon(from_: Value, to: Value) -> Value:
    """The numbers from one value to another, in steps of one.

    from: the first number.
    to: the limit; when it is the smaller, the numbers count down.

    Example:
        1:5
    """
    are_numbers = type(from_) in (int, float) and type(to) in (int, float)
    if are_numbers and 0 <= from_ <= to < INT_MAX and not (from_ % 1 or to % 1):
        return Integer(np.arange(int(from_), int(to) + 1, dtype=np.int32))
    if type(from_) is Integer and is_factor(from_) and is_factor(to):
        return call("interaction", from_, to, sep=":", lex_order=True)
    start, end = _end_point(from_), _end_point(to)
    if not abs(end - start) < 2**52:
        raise RError("result would be too long a vector")
    count = checked_length(abs(end - start) + 1 + _SINGLE_EPSILON)
    step = 1 if start <= end else -1
    if start == int(start) and abs(start) <= INT_MAX and abs(start + step * (count - 1)) <= INT_MAX:
        return Integer(np.arange(int(start), int(start) + step * count, step, dtype=np.int32))
    return Double(start + step * np.arange(count, dtype=np.float64))


@builtin("seq_len", primitive=True)
def seq_len(length_out: Value) -> Integer:
    """The integers from 1 to n; unlike `1:n`, none when n is 0.

    length.out: how many.

    Example:
        seq_len(3)
    """
    if type(length_out) in (int, float) and 0 <= length_out <= INT_MAX:
        return counting(int(length_out))
    if length_of(length_out) != 1:
        warn("first element used of 'length.out' argument")
    count = as_float(length_out) if length_of(length_out) else math.nan
    if not 0 <= count < math.inf:
        raise RError("argument must be coercible to non-negative integer")
    return counting(int(count))


@builtin("seq_along", primitive=True)
def seq_along(along_with: Value) -> Integer:
    """The positions of an object's elements.

    along.with: a vector or list.

    Example:
        seq_along(c("a", "b", "c"))
    """
    return counting(dispatched_length(along_with))


def _number(value: Value, name: str) -> float | None:
    """An argument of `seq`: an `int` if it is an R integer, and `None` if it was left out."""
    if value is MISSING:
        return None
    if length_of(value) != 1:
        raise RError(f"'{name}' must be of length 1")
    number = as_float(value) if isinstance(box(value), Vector) else math.nan
    if not math.isfinite(number):
        if name != "by":
            raise RError(f"'{name}' must be a finite number")
        return number
    return int(number) if type(box(value)) in (Integer, Logical) else number


def _progression(start: float, by: float, count: int) -> Atomic:
    steps = np.arange(checked_length(count), dtype=np.float64)
    numbers = start + steps * by
    is_whole = type(start) is int and type(by) is int and abs(start + by * (count - 1)) <= INT_MAX
    return Integer(numbers) if is_whole else Double(numbers)


def _stepped(start: float, end: float, by: float) -> Value:
    span = end - start
    if span == 0 and (end == 0 or by == 0):
        return start
    steps = span / by if by else math.nan
    if not math.isfinite(steps):
        raise RError("invalid '(to - from)/by'")
    if steps < 0:
        raise RError("wrong sign in 'by' argument")
    if steps > INT_MAX:
        raise RError("'by' argument is much too small")
    if abs(span) / max(abs(end), abs(start)) < 100 * EPSILON:
        return start
    numbers = _progression(start if type(end) is int else float(start), by, int(steps + 1e-10) + 1)
    # Rounding must not carry the last number past the limit.
    if (numbers.data[-1] - end) * by > 0:
        numbers.data[-1] = end
    return numbers


def _counted(start: float | None, end: float | None, by: float | None, count: float) -> Value:
    """A sequence of a given length, which is an `int` if it was given as an R integer."""
    length, is_whole = math.ceil(count), type(count) is int
    if not length:
        return Integer(())
    if start is None or end is None:
        if by is None:
            by = 1 if is_whole else 1.0
        if end is None:
            return _progression(1.0 if start is None else start, by, length)
        return _reversed(_progression(end, -by, length))
    if by is not None:
        raise RError("too many arguments")
    if length == 1:
        return start
    by = (end - start) / (length - 1)
    is_whole = is_whole and type(end) is int and by.is_integer()
    numbers = _progression(start, int(by) if is_whole else by, length)
    numbers.data[-1] = end
    return numbers


def _reversed(vector: Vector) -> Vector:
    return type(vector)(vector.data[::-1].copy())


@builtin("seq", dispatch="generic")
def seq(
    from_: Value = MISSING,
    to: Value = MISSING,
    by: Value = MISSING,
    length_out: Value = None,
    along_with: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Evenly spaced numbers.

    from: the first number.
    to: the limit.
    by: the step.
    length.out: how many numbers, in place of one of the three above.
    along.with: an object whose length is `length.out`.

    Example:
        seq(0, 1, by = 0.25)
    """
    if along_with is not MISSING:
        length_out = dispatched_length(along_with)
    if dots and any(dots.names):
        warn_of_extras(dots, as_call_of("seq.default", current().builtin_call))
    if to is MISSING and by is MISSING and length_out is None and from_ is not MISSING:
        if length_of(from_) != 1 or not is_numeric(from_):
            return seq_along(from_)
        return colon(1, _number(from_, "from"))
    if is_character(by):
        raise RError("non-numeric argument to binary operator")
    start, end, step = _number(from_, "from"), _number(to, "to"), _number(by, "by")
    if length_out is None:
        start, end = 1.0 if start is None else start, 1.0 if end is None else end
        return colon(start, end) if step is None else _stepped(start, end, step)
    if not length_of(length_out):
        raise RError("argument 'length.out' must be of length 1")
    if length_of(length_out) > 1:
        warn("first element used of 'length.out' argument")
    count = as_float(length_out)
    if not 0 <= count < math.inf:
        raise RError("'length.out' must be a non-negative number")
    if start is None and end is None and step is None:
        return counting(math.ceil(count))
    return _counted(start, end, step, int(count) if type(box(length_out)) is Integer else count)


@builtin("seq.int", dispatch="internal", primitive=True)
def seq_int(
    from_: Value = MISSING,
    to: Value = MISSING,
    by: Value = MISSING,
    length_out: Value = None,
    along_with: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Evenly spaced numbers, as from `seq`; given a length, integers wherever they can be."""
    numbers = seq(from_, to, by, length_out, along_with, dots)
    if length_out is None or type(numbers) is not Double:
        return numbers
    whole = Integer(numbers.data.astype(np.int32))
    return whole if (whole.data == numbers.data).all() else numbers


@builtin("sequence", dispatch="generic")
def sequence(nvec: Value, from_: Value = 1, by: Value = 1, dots: Dots = NO_DOTS) -> Integer:
    """One sequence for each of several lengths, joined end to end."""
    columns = [as_integers(value) for value in (nvec, from_, by)]
    if not all(map(len, columns)):
        return Integer(())
    counts, starts, steps = (recycle(column, max(map(len, columns))) for column in columns)
    if smallest(counts) < 0:
        raise RError("'nvec' must be a vector of non-negative integers")
    total = checked_length(int(counts.sum()), 4)
    offsets = np.arange(total) - (counts.cumsum() - counts).repeat(counts)
    return Integer(starts.repeat(counts) + offsets * steps.repeat(counts))


def _count(value: Value, name: str) -> int | None:
    """The `each` or `length.out` of `rep`; `None` for NA."""
    if value is MISSING:
        return None
    if length_of(value) != 1:
        warn(f"first element used of '{name}' argument")
    number = as_float(value) if length_of(value) else math.nan
    if not math.isfinite(number):
        return None
    if number <= -1:
        raise RError(f"invalid '{name}' argument")
    return int(number)


def _repeated(data: Array, times: Value, each: int, length: int | None) -> Array:
    if each != 1:
        checked_length(len(data) * each)
        data = data.repeat(each)
    if length is not None:
        if not len(data) and length:
            raise RError("invalid 'each' argument")
        return recycle(data, checked_length(length))
    if type(times) in (int, float) and 0 <= times < math.inf:
        return recycle(data, checked_length(len(data) * int(times), data.itemsize))
    counts = as_doubles(times) if isinstance(box(times), Vector) else np.empty(0)
    if len(counts) not in (1, len(data)) or not (np.isfinite(counts) & (counts > -1)).all():
        raise RError("invalid 'times' argument")
    if len(counts) == 1:
        return _repeated(data, abs(counts.item()), 1, None)
    checked_length(counts.sum())
    return data.repeat(counts.astype(np.intp))


@builtin("rep", dispatch="internal", primitive=True)
def rep(
    x: Value = None,
    times: Value = 1,
    length_out: Value = MISSING,
    each: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Repeat the elements of a vector.

    x: a vector or list.
    times: how often to repeat the whole, or one count for each element.
    length.out: the length of the result, in place of `times`.
    each: how often to repeat each element first.

    Example:
        rep(c("a", "b"), each = 2, times = 2)
    """
    length, per_element = _count(length_out, "length.out"), _count(each, "each")
    per_element = 1 if per_element is None else per_element
    vector = box(x)
    if x is None:
        return None
    if not isinstance(vector, Vector):
        raise RError(f"attempt to replicate an object of type '{type_of(x)}'")
    if not len(vector.data):
        return pick(vector, np.arange(checked_length(length))) if length else vector
    if isinstance(vector, Atomic) and not vector.attrs:
        return type(vector)(_repeated(vector.data, times, per_element, length))
    result = pick(vector, _repeated(np.arange(len(vector)), times, per_element, length))
    return set_attrs(result, keep_attrs(x, ("levels", "class")) or {}) if is_factor(x) else result


def _rep_plainly(x: Value, times: Value = 1, length_out: Value = MISSING) -> Value:
    if is_object(x) and not is_data_frame(x):
        return call("rep", x, times=times, length_out=length_out)
    return rep(x.with_attrs(None) if isinstance(x, Vector) else x, times, length_out)


@builtin("rep.int")
def rep_int(x: Value, times: Value) -> Value:
    """Repeat a vector, or each of its elements, without names."""
    return _rep_plainly(x, times)


@builtin("rep_len")
def rep_len(x: Value, length_out: Value) -> Value:
    """Repeat a vector up to a length, without names."""
    if length_of(length_out) != 1 or not as_float(length_out) >= 0:
        raise RError("invalid 'length.out' value")
    return _rep_plainly(x, length_out=length_out)


@builtin("rev", dispatch="generic")
def rev(x: Value) -> Value:
    """The elements in reverse order.

    x: a vector or list.

    Example:
        rev(1:5)
    """
    if isinstance(x, Vector) and not x.attrs:
        return _reversed(x)
    positions = Integer(np.arange(dispatched_length(x), 0, -1))
    if not positions:
        return x
    return call("[", x, positions) if is_object(x) else extract(x, [positions])
