"""Putting tables together: joins, binding and set operations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from minir.formatting.strings import backtick
from minir.runtime import Context, builtin, call, message
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    Integer,
    LazyDots,
    List,
    RError,
    Value,
    as_strings,
    fields,
    get_attr,
    is_character,
    is_data_frame,
    is_matrix,
    make_list,
    names_of,
    row_count,
    row_names_of,
    set_attr,
    warn,
)

from ..base.columns import named_columns
from ..base.grouping import all_combinations
from ..base.hashing import duplicated_mask
from ..base.joining import matching_rows
from ..rlang.masks import no_column
from ..rlang.quosures import dots_values
from ..tibble.building import as_tibble, is_tibble
from ..tibble.vectors import (
    Columns,
    columns_of,
    common_size,
    frame_rows,
    like,
    make_tibble,
    missing_mask,
    recycled,
    repaired,
    row_groups,
    rows_of,
    sliced,
    stack_frames,
    stacked,
)
from .join_conditions import Condition, conditions_of, unequal_matches


def _conditions(left: Columns, right: Columns, by: Value) -> list[Condition]:
    if by is None:
        shared = [name for name in left if name in right]
        if not shared:
            raise RError("`by` must be supplied when `x` and `y` have no common variables.")
        message(f"Joining with `by = join_by({', '.join(map(backtick, shared))})`")
        by = Character(shared)
    conditions = conditions_of(by)
    for condition in conditions:
        for name, columns in ((condition.x, left), (condition.y, right)):
            if name not in columns:
                raise no_column(name, columns)
    return conditions


def _side_by_side(left: Columns, right: Columns, suffix: Value) -> Columns:
    ends = (".x", ".y") if suffix is None else as_strings(suffix)
    result: Columns = {}
    for own, other, end in ((left, right, ends[0]), (right, left, ends[1])):
        for name, column in own.items():
            while end and (name in other or name in result):
                name += end
            result.setdefault(name, column)
    return result


def _check_relationship(relationship: str | None, left: Array, right: Array) -> None:
    both = (left >= 0) & (right >= 0)
    x_many, y_many = (np.bincount(rows[both]).max(initial=0) > 1 for rows in (left, right))
    if relationship is None and x_many and y_many:
        warn("Detected an unexpected many-to-many relationship between `x` and `y`.")
    if x_many and relationship in ("one-to-one", "many-to-one"):
        raise RError("Each row in `x` must match at most 1 row in `y`.")
    if y_many and relationship in ("one-to-one", "one-to-many"):
        raise RError("Each row in `y` must match at most 1 row in `x`.")


def _absent(rows: Array, size: int) -> Array:
    return np.flatnonzero(np.bincount(rows, minlength=size) == 0)


@builtin(
    "left_join", "inner_join", "right_join", "full_join", "semi_join", "anti_join", snake_case=True
)
def join(
    ctx: Context,
    x: Value,
    y: Value,
    by: Value = None,
    copy: bool = False,
    suffix: Value = None,
    keep: bool | None = None,
    na_matches: Literal["na", "never"] = "na",
    multiple: Literal["all", "any", "first", "last"] = "all",
    unmatched: Literal["drop", "error"] = "drop",
    relationship: str | None = None,
) -> Value:
    """Match the rows of two tables by their key columns.

    x: the first table; `left_join` keeps all its rows.
    y: the second table.
    by: the keys, as names, `c(left = "right")` or `join_by()`; by default, the shared columns.

    Example:
        library(dplyr)
        left_join(tibble(id = 1:3), tibble(id = 2:3, mark = c(70, 85)), by = "id")
    """
    kind, left, right, size = (
        ctx.generic.removesuffix("_join"),
        columns_of(x),
        columns_of(y),
        row_count(x),
    )
    conditions = _conditions(left, right, by)
    pairs = [(test.x, test.y) for test in conditions if test.condition == "=="]
    unequal = [test for test in conditions if test.condition != "=="]
    keys = {own: stacked([left[own], right[other]], own) for own, other in pairs}
    codes, firsts = row_groups(keys.values(), size + row_count(y))
    probes, table, count = codes[:size].copy(), codes[size:].copy(), len(firsts) + 2
    if na_matches == "never" and pairs:
        probes[np.logical_or.reduce([missing_mask(left[own]) for own, _ in pairs])] = count - 1
    if unequal:
        rows, found = unequal_matches(probes, table, count, unequal, left, right)
    elif kind in ("semi", "anti"):
        rows = found = np.flatnonzero(np.isin(probes, table))
    else:
        rows, found = matching_rows(probes, table, count)
    alone = _absent(rows, size)
    if kind in ("semi", "anti"):
        return frame_rows(x, alone if kind == "anti" else _absent(alone, size))
    if multiple != "all":
        single = ~duplicated_mask([Integer(rows)], multiple == "last")
        rows, found = rows[single], found[single]
    _check_relationship(relationship or ("many-to-many" if unequal else None), rows, found)
    unused = _absent(found, row_count(y))
    if unmatched == "error" and kind in ("inner", "right") and len(alone):
        raise RError("Each row of `x` must have a match in `y`.")
    if unmatched == "error" and kind in ("inner", "left") and len(unused):
        raise RError("Each row of `y` must be matched by `x`.")
    if kind in ("left", "full") and len(alone):
        places = np.searchsorted(rows, alone)
        rows, found = np.insert(rows, places, alone), np.insert(found, places, -1)
    if kind in ("right", "full"):
        rows, found = np.append(rows, np.full(len(unused), -1)), np.append(found, unused)
    first = sliced(left, rows)
    if not keep:
        first |= sliced(keys, np.where(rows < 0, found + size, rows))
        right = {name: column for name, column in right.items() if name not in dict(pairs).values()}
    return like(x, _side_by_side(first, sliced(right, found), suffix), len(rows))


@builtin("cross_join")
def cross_join(x: Value, y: Value, suffix: Value = None) -> Value:
    """Pair every row of one table with every row of another."""
    rows, found = all_combinations([row_count(x), row_count(y)])
    return like(
        x,
        _side_by_side(sliced(columns_of(x), rows), sliced(columns_of(y), found), suffix),
        len(rows),
    )


def _tables(dots: Dots) -> list[tuple[str, Value]]:
    tables: list[tuple[str, Value]] = []
    for name, value in dots_values(dots):
        is_holder = (
            isinstance(value, List)
            and not is_data_frame(value)
            and (
                not names_of(value)
                or all(
                    item is None or isinstance(item, List) or names_of(item) for item in value.data
                )
            )
        )
        tables += (
            zip(names_of(value) or [""] * len(value), value.data, strict=True)
            if is_holder
            else [(name, value)]
        )
    return [(name, value) for name, value in tables if value is not None]


def bound_rows(tables: Sequence[tuple[str, Value]], id: str | None) -> Value:
    for at, (_, table) in enumerate(tables, 1):
        if not is_data_frame(table) and not names_of(table):
            raise RError(f"Argument {at} must be a data frame or a named atomic vector.")
    frames = [
        table if is_data_frame(table) else as_tibble(make_list(fields(table)))
        for _, table in tables
    ]
    columns, sizes = stack_frames(frames), [row_count(frame) for frame in frames]
    if id is not None:
        labels = [name or str(at) for at, (name, _) in enumerate(tables, 1)]
        columns = {id: Character(np.array(labels, object).repeat(sizes))} | columns
    result = like(frames[0] if frames else make_tibble({}), columns, sum(sizes))
    if not is_tibble(result) and any(
        is_character(get_attr(frame, "row.names")) for frame in frames
    ):
        labels = [
            label if is_character(get_attr(frame, "row.names")) else ""
            for frame in frames
            for label in as_strings(row_names_of(frame))
        ]
        return set_attr(result, "row.names", Character(repaired(labels, True)))
    return result


@builtin("bind_rows")
def bind_rows(dots: LazyDots = NO_DOTS, _id: str | None = None) -> Value:
    """Stack tables, matching their columns by name; `.id` names a column for the source."""
    return bound_rows(_tables(dots), _id)


def bound_columns(tables: Sequence[tuple[str, Value]]) -> Value:
    pairs = [
        pair
        for name, table in tables
        for pair in (
            named_columns(table)
            if isinstance(table, List)
            else named_columns(as_tibble(table))
            if is_matrix(table)
            else [(name, table)]
        )
    ]
    size = common_size(column for _, column in pairs) if pairs else 0
    columns = {
        name: recycled(column, size, name)
        for name, (_, column) in zip(repaired([name for name, _ in pairs]), pairs, strict=True)
    }
    first = tables[0][1] if tables else None
    return (
        like(first, columns, None if row_count(first) == size else size)
        if is_data_frame(first)
        else make_tibble(columns, size)
    )


@builtin("bind_cols", "cbind.grouped_df")
def bind_cols(dots: LazyDots = NO_DOTS) -> Value:
    """Put tables side by side."""
    return bound_columns(_tables(dots))


@builtin("union", "union_all", "intersect", "setdiff", "setequal")
def set_operation(ctx: Context, x: Value, y: Value) -> Value:
    """Treat the rows of two tables, or the elements of two vectors, as sets."""
    name = ctx.generic
    if not is_data_frame(x):
        return call("c" if name == "union_all" else f"base::{name}", x, y)
    if set(columns_of(x)) != set(columns_of(y)):
        raise RError("`x` and `y` are not compatible: their columns differ.")
    both, size = stacked([x, y]), row_count(x)
    codes, firsts = row_groups(both.data, row_count(both))
    if name.startswith("union"):
        return rows_of(both, firsts) if name == "union" else both
    own = firsts[firsts < size]
    shared = np.isin(codes[own], codes[size:])
    if name == "setequal":
        return bool(shared.all()) and len(own) == len(firsts)
    return frame_rows(x, own[shared == (name == "intersect")])
