"""Verbs that choose and order rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from minir.runtime import Context, Promise, builtin, call, message
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Array,
    Dots,
    LazyDots,
    Logical,
    RError,
    Value,
    as_float,
    as_integers,
    class_of,
    is_call,
    is_numeric,
    row_count,
    unsupported,
)

from ..base.columns import column_names
from ..base.ordering import order_positions, sort_key
from ..rlang.masks import Mask
from ..rlang.quosures import Quo, as_quo, capture, capture_dots, label_of
from ..tibble.vectors import (
    columns_of,
    frame_rows,
    group_names,
    like,
    missing_mask,
    plain_keys,
    row_groups,
    stacked,
)
from .across import Step
from .computing import full_column, with_keys
from .groups import group_positions, mask_of


def rows_where(quos: Sequence[Quo], mask: Mask) -> Array:
    kept = np.ones(mask.size, bool)
    for at, quo in enumerate(quos, 1):
        if quo.name:
            raise RError(
                "We detected a named input.\n"
                "ℹ This usually means that you've used `=` instead of `==`.\n"
                f"ℹ Did you mean `{quo.name} == {label_of(quo.expr)}`?"
            )
        test = full_column(Step(quo._replace(name=f"..{at}")), mask)
        if type(test) is not Logical or len(test) != mask.size:
            raise RError(
                f'`..{at}` must be a logical vector, not an object of class "{class_of(test)[0]}".'
            )
        kept &= test.data == 1
    return kept


@builtin("filter", "filter_out")
def filter_rows(
    ctx: Context,
    _data: Value,
    dots: LazyDots = NO_DOTS,
    _by: Promise | None = None,
    _preserve: bool = False,
) -> Value:
    """Keep the rows where every condition is TRUE; `filter_out` drops them.

    .data: the table.
    ...: conditions on the columns.
    .by: columns to group by for this step only.

    Example:
        library(dplyr)
        mtcars %>% filter(cyl == 4, mpg > 30)
    """
    if _preserve:
        raise unsupported(".preserve = TRUE")
    kept = rows_where(capture_dots(dots), mask_of(_data, _by))
    return frame_rows(_data, np.flatnonzero(kept == (ctx.generic == "filter")))


@builtin("arrange", snake_case=True)
def arrange(
    _data: Value, dots: LazyDots = NO_DOTS, _by_group: bool = False, _locale: str | None = None
) -> Value:
    """Sort the rows. Missing values come last, and capitals before small letters.

    .data: the table.
    ...: the columns to sort by; wrap one in `desc` to reverse it.

    Example:
        library(dplyr)
        mtcars %>% arrange(cyl, desc(mpg)) %>% head()
    """
    mask = Mask(columns_of(_data), row_count(_data))
    keys = [(mask.columns[name], False) for name in group_names(_data) * _by_group]
    for quo in capture_dots(dots):
        descends = is_call(quo.expr, "desc")
        column = full_column(Step(as_quo(quo.expr.args[0], quo.env) if descends else quo), mask)
        keys += [(key, descends) for key in plain_keys([] if column is None else [column])]
    if not keys:
        return _data
    return frame_rows(
        _data,
        order_positions(
            [key for key, _ in keys], [down for _, down in keys], collate=_locale not in (None, "C")
        ),
    )


@builtin("distinct", snake_case=True)
def distinct(_data: Value, dots: LazyDots = NO_DOTS, _keep_all: bool = False) -> Value:
    """Keep the first of each set of equal rows, judged by some or all columns."""
    frame, names = with_keys(_data, capture_dots(dots))
    columns = columns_of(frame)
    names = (
        [name for name in group_names(frame) if name not in names] + names
        if names
        else list(columns)
    )
    keys = {name: columns[name] for name in names}
    return frame_rows(
        frame if _keep_all else like(frame, keys), row_groups(keys.values(), row_count(frame))[1]
    )


def _picked(frame: Value, mask: Mask, pick: Callable[[Array], Array]) -> Value:
    """The rows that a function picks from those of each group."""
    parts = [np.zeros(0, np.intp)]
    for group, rows in enumerate(group_positions(mask)):
        mask.group = group
        parts.append(pick(rows))
    return frame_rows(frame, np.concatenate(parts))


@builtin("slice")
def slice_rows(_data: Value, dots: LazyDots = NO_DOTS, _by: Promise | None = None) -> Value:
    """Keep rows by their position in each group; negative positions drop them."""
    mask, quos = mask_of(_data, _by), capture_dots(dots)

    def pick(rows: Array) -> Array:
        given = stacked([mask.value(quo) for quo in quos])
        if given is not None and not is_numeric(given):
            raise RError("Can't subset rows: the positions must be numeric.")
        places = as_integers(given)
        places = places[(places != NA_INTEGER) & (places != 0)]
        if (places < 0).any():
            if (places > 0).any():
                raise RError("Can't combine negative and positive positions.")
            return rows[~np.isin(np.arange(len(rows)) + 1, -places)]
        return rows[places[places <= len(rows)] - 1]

    return _picked(_data, mask, pick)


def _wanted(size: int, n: float | None, prop: float | None, limited: bool = True) -> int:
    if n is not None and prop is not None:
        raise RError("Must supply `n` or `prop`, but not both.")
    amount = prop * size if prop is not None else 1 if n is None else n
    count = max(math.ceil(size + max(amount, -size)), 0) if amount < 0 else amount
    return int(min(count, size) if limited else count)


def _no_extras(dots: Dots) -> None:
    if len(dots):
        raise RError("`n` must be explicitly named, and other arguments are not used.")


@builtin("slice_head", "slice_tail")
def slice_end(
    ctx: Context,
    _data: Value,
    dots: Dots = NO_DOTS,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
) -> Value:
    """Keep the first, or last, rows of each group."""
    _no_extras(dots)

    def pick(rows: Array) -> Array:
        count = _wanted(len(rows), n, prop)
        return rows[:count] if ctx.generic == "slice_head" else rows[len(rows) - count :]

    return _picked(_data, mask_of(_data, by), pick)


@builtin("slice_min", "slice_max", snake_case=True)
def slice_extreme(
    ctx: Context,
    _data: Value,
    order_by: Promise,
    dots: Dots = NO_DOTS,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
    with_ties: bool = True,
    na_rm: bool = False,
) -> Value:
    """Keep the rows of each group with the smallest, or largest, values of a column."""
    _no_extras(dots)
    mask = mask_of(_data, by)
    column = full_column(Step(capture(order_by)), mask)
    keys, absent = plain_keys([column]), missing_mask(column)
    ranks = np.argsort(order_positions(keys, ctx.generic == "slice_max", collate=False))
    codes, firsts = row_groups(keys, mask.size)
    ranks = ranks[firsts][codes]

    def pick(rows: Array) -> Array:
        count = _wanted(len(rows), n, prop)
        rows = rows[np.argsort(ranks[rows], kind="stable")]
        rows = rows[ranks[rows] <= ranks[rows[count - 1]]] if with_ties and count else rows[:count]
        return rows[~absent[rows]] if na_rm else rows

    return _picked(_data, mask, pick)


def _sampled(
    frame: Value, mask: Mask, count: Callable[[int], int], replace: bool, weight: Promise | None
) -> Value:
    def pick(rows: Array) -> Array:
        chances, size = mask.value(capture(weight)) if weight else None, count(len(rows))
        return (
            rows[as_integers(call("sample.int", len(rows), size, replace, chances)) - 1]
            if size
            else rows[:0]
        )

    return _picked(frame, mask, pick)


@builtin("slice_sample", snake_case=True)
def slice_sample(
    _data: Value,
    dots: Dots = NO_DOTS,
    n: float | None = None,
    prop: float | None = None,
    by: Promise | None = None,
    weight_by: Promise | None = None,
    replace: bool = False,
) -> Value:
    """Keep random rows of each group."""
    _no_extras(dots)
    return _sampled(
        _data,
        mask_of(_data, by),
        lambda size: _wanted(size, n, prop, not replace),
        replace,
        weight_by,
    )


@builtin("sample_n", "sample_frac")
def sample_rows(
    ctx: Context,
    tbl: Value,
    size: Promise | None = None,
    replace: bool = False,
    weight: Promise | None = None,
) -> Value:
    """Keep a number, or a fraction, of random rows of each group."""
    mask = mask_of(tbl)

    def count(rows: int) -> int:
        amount = as_float(mask.value(capture(size))) if size else 1
        return int(amount) if ctx.generic == "sample_n" else round(amount * rows)

    return _sampled(tbl, mask, count, replace, weight)


@builtin("top_n", "top_frac")
def top_n(ctx: Context, x: Value, n: float, wt: Promise | None = None) -> Value:
    """Keep the rows with the `n` largest values, in their order; a negative `n` takes the least."""
    mask = mask_of(x)
    if wt is None:
        message(f"Selecting by {column_names(x)[-1]}")
    column = full_column(Step(capture(wt)), mask) if wt else x.data[-1]
    key = sort_key(column, False) * (-1.0 if n > 0 else 1.0)
    kept = np.zeros(mask.size, bool)
    for rows in group_positions(mask):
        limit = abs(n) * (len(rows) if ctx.generic == "top_frac" else 1)
        rows = rows[~np.isnan(key[rows])]
        kept[rows] = np.searchsorted(np.sort(key[rows]), key[rows]) + 1 <= limit
    return frame_rows(x, np.flatnonzero(kept))
