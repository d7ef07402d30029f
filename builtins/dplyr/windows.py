"""Ranks, offsets and running values."""

from __future__ import annotations

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    box,
    inherits,
    is_data_frame,
    is_object,
    set_names,
)

from ..base.columns import size_of
from ..base.ordering import order_positions, sort_key, stable_order
from ..tibble.vectors import missing_mask, patched, plain_keys, row_groups, rows_of
from .groups import group_size


@builtin("desc")
def desc(x: Value) -> Value:
    """Numbers that sort in the opposite order; in `arrange`, largest first.

    x: the values.

    Example:
        library(dplyr)
        arrange(women, desc(height))
    """
    return call("-", call("xtfrm", x))


@builtin("lag", "lead", snake_case=True)
def shifted(
    ctx: Context, x: Value, n: int = 1, default: Value = None, order_by: Value = None
) -> Value:
    """The value `n` places before each one, or after it."""
    if n < 0:
        raise RError("`n` must be positive.")
    if inherits(x, "ts"):
        raise RError("`x` must be a vector, not a <ts>, do you want `stats::lag()`?")
    size = size_of(x)
    rows = np.arange(size) + (n if ctx.generic == "lead" else -n)
    rows[(rows < 0) | (rows >= size)] = -1
    if order_by is not None:
        order = order_positions(plain_keys([order_by]), collate=False)
        rows = np.where(rows < 0, -1, order[rows])[np.argsort(order)]
    result = rows_of(x, rows)
    return result if default is None else patched(result, rows < 0, default)


@builtin("row_number", "min_rank", "dense_rank", "percent_rank", "cume_dist")
def ranking(ctx: Context, x: Value = MISSING) -> Value:
    """Ranks, which differ in how they treat ties; `row_number()` alone numbers the rows."""
    if x is MISSING:
        return Integer(np.arange(group_size()) + 1)
    return _ranks(x, ctx.generic)


def _ranks(x: Value, kind: str) -> Atomic:
    key = sort_key(box(x), False)
    present = ~np.isnan(key)
    key = key[present]
    ordered = np.unique(key) if kind == "dense_rank" else np.sort(key)
    if kind == "row_number":
        below = np.argsort(stable_order(key))
    else:
        below = np.searchsorted(ordered, key, "right" if kind == "cume_dist" else "left")
    with np.errstate(invalid="ignore"):
        found = (
            Double(below / (len(key) - (kind == "percent_rank")))
            if kind in ("percent_rank", "cume_dist")
            else Integer(below + 1)
        )
    return found.take(np.where(present, present.cumsum() - 1, -1))


@builtin("ntile")
def ntile(x: Value = MISSING, n: int = REQUIRED) -> Value:
    """Divide values by rank into `n` groups of nearly equal size, the larger first."""
    if n < 1:
        raise RError("`n` must be positive.")
    ranks = Integer(np.arange(group_size()) + 1) if x is MISSING else _ranks(x, "row_number")
    size, larger = divmod(int((~ranks.missing()).sum()), n)
    tiles = np.arange(n).repeat(size + (np.arange(n) < larger)) + 1
    return Integer(tiles).take(np.maximum(ranks.data, 0) - 1)


@builtin("nth", snake_case=True)
def nth(
    x: Value, n: int, order_by: Value = None, default: Value = None, na_rm: bool = False
) -> Value:
    """The value at a position; a negative one counts from the end."""
    rows = (
        np.arange(size_of(x))
        if order_by is None
        else order_positions(plain_keys([order_by]), collate=False)
    )
    rows = rows[~missing_mask(x)[rows]] if na_rm else rows
    is_there = 0 < abs(n) <= len(rows)
    if not is_there and default is not None:
        return default
    found = rows_of(x, np.array([rows[n - (n > 0)] if is_there else -1]))
    return (
        found.data[0]
        if type(x) is List and not is_object(x)
        else found
        if is_data_frame(x)
        else set_names(found, None)
    )


@builtin("first", "last", snake_case=True)
def end_value(
    ctx: Context, x: Value, order_by: Value = None, default: Value = None, na_rm: bool = False
) -> Value:
    """The first, or last, value."""
    return nth(x, 1 if ctx.generic == "first" else -1, order_by, default, na_rm)


@builtin("n_distinct")
def n_distinct(dots: Dots = NO_DOTS, na_rm: bool = False) -> int:
    """The number of different values, or combinations of values."""
    keys = plain_keys(dots.values)
    firsts = row_groups(keys, 0)[1]
    return (
        int((~np.logical_or.reduce([missing_mask(key)[firsts] for key in keys])).sum())
        if na_rm
        else len(firsts)
    )


@builtin("consecutive_id")
def consecutive_id(dots: Dots = NO_DOTS) -> Value:
    """A number that goes up whenever the values change."""
    return Integer((np.diff(row_groups(dots.values, 0)[0], prepend=-1) != 0).cumsum())


@builtin("cummean")
def cummean(x: Double) -> Value:
    """The mean of the values so far."""
    return Double(x.data.cumsum() / (np.arange(len(x)) + 1))


@builtin("cumall", "cumany")
def cumulative_test(ctx: Context, x: Logical) -> Value:
    """Whether all, or any, of the values so far are TRUE."""
    decisive = int(ctx.generic == "cumany")
    undecided = np.where(x.missing().cumsum() > 0, NA_INTEGER, 1 - decisive)
    return Logical(np.where((x.data == decisive).cumsum() > 0, decisive, undecided))
