"""Missing values, and missing combinations."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    NO_DOTS,
    Dots,
    LazyDots,
    RError,
    Value,
    as_integers,
    as_str,
    box,
    fields,
    get_attr,
    is_data_frame,
    is_factor,
    levels_of,
    row_count,
)

from ..base.columns import size_of
from ..dplyr.groups import group_positions, mask_of
from ..forcats.levels import fct_unique
from ..rlang.masks import Mask
from ..rlang.quosures import capture, capture_dots
from ..tibble.vectors import (
    Columns,
    columns_of,
    crossed,
    frame_rows,
    like,
    make_tibble,
    missing_mask,
    patched,
    recycled,
    row_groups,
    rows_of,
    sliced,
    stacked,
)
from ..tidyselect.selection import chosen_names
from .tables import tibble_like, without


@builtin("drop_na")
def drop_na(data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Drop the rows that have a missing value, in any column or in those named."""
    columns, kept = columns_of(data), np.ones(row_count(data), bool)
    for name in chosen_names(dots, columns) or columns:
        kept &= ~missing_mask(columns[name])
    return frame_rows(data, np.flatnonzero(kept))


@builtin("replace_na")
def replace_na(data: Value, replace: Value = None) -> Value:
    """Replace missing values; for a table, `replace` is a list by column."""
    if is_data_frame(data):
        new = fields(replace)
        return like(
            data,
            {
                name: replace_na(column, new[name]) if name in new else column
                for name, column in columns_of(data).items()
            },
        )
    absent = missing_mask(data)
    if is_factor(data) and absent.any() and as_str(replace) not in levels_of(data):
        raise RError(
            f'Can\'t convert `replace` to a factor: "{as_str(replace)}" is not one of its levels.'
        )
    return patched(box(data), absent, replace, "replace") if absent.any() else data


@builtin("fill")
def fill_gaps(
    data: Value,
    dots: LazyDots = NO_DOTS,
    _by: Promise | None = None,
    _direction: Literal["down", "up", "downup", "updown"] = "down",
) -> Value:
    """Fill missing values with the nearest value above, or below."""
    columns, groups = columns_of(data), group_positions(mask_of(data, _by))
    for name in chosen_names(dots, columns):
        for direction in re.findall("down|up", _direction):
            present, sources = ~missing_mask(columns[name]), np.arange(row_count(data))
            for rows in groups:
                rows = rows if direction == "down" else rows[::-1]
                sources[rows] = rows[
                    np.maximum.accumulate(np.where(present[rows], np.arange(len(rows)), 0))
                ]
            columns[name] = rows_of(columns[name], sources)
    return like(data, columns)


def _sorted_distinct(value: Value) -> Value:
    if is_factor(value):
        return fct_unique(value)
    return rows_of(value, row_groups([value], size_of(value), True, True)[1])


def _inputs(dots: Dots, mask: Mask) -> Columns:
    return {quo.label: box(mask.value(quo)) for quo in capture_dots(dots)}


@builtin("expand_grid", "crossing", "nesting")
def combinations(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
    """Every combination of some values; `crossing` sorts them, `nesting` keeps those present."""
    inputs = _inputs(dots, Mask({}))
    if ctx.generic == "nesting":
        return _sorted_distinct(make_tibble(inputs))
    return make_tibble(
        crossed(
            {
                name: _sorted_distinct(value) if ctx.generic == "crossing" else value
                for name, value in inputs.items()
            }
        )
    )


@builtin("expand", "complete")
def complete(ctx: Context, data: Value, dots: LazyDots = NO_DOTS, fill: Value = None) -> Value:
    """Every combination of some columns' values; `complete` adds the absent ones as rows."""
    mask, grids = mask_of(data), []
    for group in range(mask.count):
        mask.group = group
        keys = sliced(mask.keys, np.array([mask.group]))
        grids.append(
            make_tibble(
                crossed(
                    keys
                    | {name: _sorted_distinct(value) for name, value in _inputs(dots, mask).items()}
                )
            )
        )
    grid = stacked(grids)
    if ctx.generic == "complete":
        grid = replace_na(
            call(
                "dplyr::full_join",
                grid,
                data,
                by=get_attr(grid, "names"),
                relationship="many-to-many",
            ),
            fill,
        )
    return tibble_like(data, columns_of(grid), row_count(grid))


@builtin("full_seq")
def full_seq(x: Value, period: Value) -> Value:
    """All the values from the least to the greatest, in equal steps."""
    return call("seq", call("min", x), call("max", x), by=period)


@builtin("uncount")
def uncount(data: Value, weights: Promise, _remove: bool = True) -> Value:
    """Repeat each row as often as a column says."""
    quo, columns = capture(weights), columns_of(data)
    counts = as_integers(recycled(Mask(columns).value(quo), row_count(data), "weights"))
    if (counts < 0).any():
        raise RError("`weights` must be a vector of positive numbers.")
    rows = np.arange(row_count(data)).repeat(counts)
    return like(data, sliced(without(columns, [quo.label] * _remove), rows), len(rows))
