"""All the ways to pick some of a vector's elements."""

from __future__ import annotations

import math
from itertools import chain, combinations

import numpy as np

from minir.runtime import builtin, call
from minir.runtime.extraction import gather, pick
from minir.values import (
    NO_DOTS,
    Dots,
    Function,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_float,
    dim_of,
    is_factor,
    is_numeric,
    keep_attrs,
    length_of,
    set_attrs,
)
from minir.values.storage import checked_length

from ..base.combining import concatenate
from ..base.sequences import counting


@builtin("combn")
def combn(
    x: Vector, m: int, FUN: Function | None = None, simplify: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """Every combination of `m` elements, one to a column.

    x: the elements, or a number n that stands for `1:n`.
    m: how many to pick.
    FUN: a function to apply to each combination.
    simplify: FALSE gives a list.

    Example:
        combn(4, 2)
    """
    if m < 0:
        raise RError("m < 0")
    if is_numeric(x) and len(x) == 1 and as_float(x) > 0 and as_float(x).is_integer():
        x = counting(int(as_float(x)))
    if len(x) < m:
        raise RError("n < m")
    count = math.comb(len(x), m)
    picks = chain.from_iterable(combinations(range(len(x)), m))
    positions = np.fromiter(picks, np.intp, checked_length(count * m))
    factor = (keep_attrs(x, ("levels", "class")) if is_factor(x) else None) or {}
    if FUN is None and simplify:
        return set_attrs(gather(x, positions), {"dim": Integer([m, count]), **factor})
    results = [set_attrs(pick(x, row), factor) for row in positions.reshape(count, m)]
    if FUN is not None:
        results = [call(FUN, result, dots) for result in results]
    if not simplify:
        return List(results)
    size = length_of(results[0])
    shape = dim_of(results[0]) or ((size,) if size != 1 else ())
    return call("dim<-", concatenate(results), value=Integer([*shape, count]))
