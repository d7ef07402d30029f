"""Round numbers that cover a range."""

from __future__ import annotations

import math
import sys

import numpy as np

from minir.runtime import builtin
from minir.values import (
    EPSILON,
    INT_MAX,
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_doubles,
    unsupported,
)


def pretty_steps(
    low: float,
    high: float,
    count: int,
    fewest: int,
    shrink: float = 0.75,
    bias: float = 1.5,
    bias_to_five: float = 2.75,
) -> tuple[float, int, int]:
    """A step of 1, 2 or 5 times a power of ten, and its first and last multiples to use."""
    span, cell = high - low, max(abs(low), abs(high))
    slack = 1 + (1 / (1 + bias) if bias_to_five >= 1.5 * bias + 0.5 else 1.5 / (1 + bias_to_five))
    if not cell or span < cell * slack * max(1, count) * EPSILON * 3:
        cell = (9 + cell / 10 if cell > 10 else cell or 1) * shrink / max(fewest, 1)
    else:
        cell = (
            high / max(count, 1) - low / max(count, 1) if math.isinf(span) else span / max(count, 1)
        )
    cell = min(max(cell, sys.float_info.min), sys.float_info.max / 12)
    step = base = 10.0 ** math.floor(math.log10(cell))
    for multiple, leaning in ((2, bias), (5, bias_to_five), (10, bias)):
        if multiple * base - cell >= leaning * (cell - step):
            break
        step = multiple * base
    first, last = math.floor(low / step + 1e-7), math.ceil(high / step - 1e-7)
    while first * step > low + 1e-10 * step:
        first -= 1
    while last * step < high - 1e-10 * step:
        last += 1
    lacking = fewest - (last - first)
    if lacking > 0:
        more, less = lacking - lacking // 2, lacking // 2
        first, last = (first - more, last + less) if first >= 0 else (first - less, last + more)
    return step, first, last


def _multiples(step: float, first: int, last: int) -> Array:
    marks = np.linspace(first * step, last * step, last - first + 1)
    marks[np.abs(marks) < 1e-14 * step] = 0
    return marks


@builtin("pretty", dispatch="generic")
def pretty(
    x: Value,
    n: float = 5.0,
    min_n: int | Missing = MISSING,
    shrink_sml: float = 0.75,
    high_u_bias: float = 1.5,
    u5_bias: float | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """About n + 1 evenly spaced round numbers that cover the range of x."""
    if dots.get("eps.correct") or "f.min" in dots.names:
        raise unsupported("'eps.correct' or 'f.min'")
    numbers = as_doubles(x)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers):
        return Double([])
    if not 0 <= n <= INT_MAX:
        raise RError("invalid 'n' argument")
    fewest = int(n) // 3 if min_n is MISSING else min_n
    if not 0 <= fewest <= n:
        raise RError("invalid 'min.n' argument")
    to_five = 0.5 + 1.5 * high_u_bias if u5_bias is MISSING else u5_bias
    ends = float(numbers.min()), float(numbers.max())
    marks = _multiples(*pretty_steps(*ends, int(n), fewest, shrink_sml, high_u_bias, to_five))
    # R gives integers for whole numbers, unless one of them is zero.
    whole = (marks == np.rint(marks)) & (marks != 0) & (np.abs(marks) <= INT_MAX)
    return Integer(marks) if whole.all() else Double(marks)
