"""Finding a table's groups, and the functions that tell about them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minir.runtime import Context, Promise, builtin, call, evaluate, invisible, visible
from minir.values import (
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Environment,
    Integer,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    inherits,
    is_factor,
    levels_of,
    row_count,
    set_attr,
)

from ..base.columns import size_of
from ..base.grouping import Groups, distinct_values
from ..rlang.masks import Mask, active_mask
from ..rlang.quosures import as_function, capture_dots
from ..tibble.typed_lists import list_of
from ..tibble.vectors import (
    Columns,
    columns_of,
    group_names,
    keeps_empty_groups,
    like,
    make_tibble,
    regrouped,
    row_groups,
    rows_of,
    sliced,
    stack_frames,
)
from ..tidyselect.selection import chosen_names


def _with_empty_groups(keys: Columns, codes: Array) -> tuple[Columns, Array]:
    """Keys with a group for each unused level of a factor, and the rows' new group numbers."""
    numbered = [distinct_values(key) for key in keys.values()]
    digits = [
        np.where(key.missing(), len(levels_of(key)), key.data - 1) if is_factor(key) else found
        for key, (found, _) in zip(keys.values(), numbered, strict=True)
    ]
    known = list(zip(*(digit.tolist() for digit in digits), strict=True))
    paths: list[tuple[int, ...]] = [()]
    for depth, key in enumerate(keys.values()):
        following: dict[tuple[int, ...], set[int]] = {}
        for path in known:
            following.setdefault(path[:depth], set()).add(path[depth])
        paths = [
            (*path, step)
            for path in paths
            for step in sorted(following.get(path, set()) | set(range(len(levels_of(key))))) or [-1]
        ]
    places = {path: at for at, path in enumerate(paths)}
    full: Columns = {}
    for depth, (name, key) in enumerate(keys.items()):
        steps, count = np.array([path[depth] for path in paths], np.intp), len(levels_of(key))
        full[name] = (
            Integer(np.where(steps < count, steps + 1, NA_INTEGER), key.attrs)
            if is_factor(key)
            else rows_of(numbered[depth][1], steps)
        )
    return full, np.array([places[path] for path in known], np.intp)[codes]


def grouped_mask(
    columns: Columns, size: int, names: Sequence[str], sort: bool = True, drop: bool = True
) -> Mask:
    if not names:
        return Mask(columns, size)
    codes, firsts = row_groups([columns[name] for name in names], size, sort)
    keys = {name: rows_of(columns[name], firsts) for name in names}
    if not drop:
        keys, codes = _with_empty_groups(keys, codes)
    return Mask(columns, size, Groups(codes, size_of(keys[names[0]])), keys)


def mask_of(frame: Value, by: Promise | None = None) -> Mask:
    """A table's columns in their groups: its own, or else those that `.by` selects."""
    columns, size, names = columns_of(frame), row_count(frame), group_names(frame)
    if temporary := chosen_names(by, columns):
        if inherits(frame, "grouped_df", "rowwise_df"):
            raise RError("Can't supply `.by` when `.data` is a grouped data frame.")
        return grouped_mask(columns, size, temporary, sort=False)
    if inherits(frame, "rowwise_df"):
        return Mask(
            columns,
            size,
            Groups(np.arange(size), size),
            {name: columns[name] for name in names},
            True,
        )
    return grouped_mask(
        columns,
        size,
        [name for name in names if name in columns],
        drop=not keeps_empty_groups(frame),
    )


def group_positions(mask: Mask) -> list[Array]:
    return [np.arange(mask.size)] if mask.groups is None else mask.groups.positions()


def group_numbers(mask: Mask) -> Array:
    """Each row's group, from zero."""
    numbers = np.zeros(mask.size, np.intp)
    if mask.groups is not None:
        numbers[mask.groups.order] = np.arange(mask.count).repeat(mask.groups.sizes)
    return numbers


def ungrouped(frame: Value) -> Value:
    return regrouped(frame, ()) if inherits(frame, "grouped_df", "rowwise_df") else frame


def group_tables(frame: Value, mask: Mask, keep: bool = True) -> list[Value]:
    columns = {
        name: column for name, column in columns_of(frame).items() if keep or name not in mask.keys
    }
    return [make_tibble(sliced(columns, rows), len(rows)) for rows in group_positions(mask)]


def _group_rows(mask: Mask) -> Value:
    return list_of([Integer(rows + 1) for rows in group_positions(mask)], Integer(()))


def _table_list(frame: Value, mask: Mask, keep: bool) -> Value:
    columns = {name: part for name, part in mask.columns.items() if keep or name not in mask.keys}
    prototype = make_tibble(sliced(columns, np.arange(0)), 0)
    return list_of(group_tables(frame, mask, keep), prototype)


@builtin("ungroup")
def ungroup(x: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Remove a table's grouping.

    x: the table.

    Example:
        library(dplyr)
        mtcars %>% group_by(cyl) %>% ungroup()
    """
    if not len(dots):
        return ungrouped(x)
    dropped = chosen_names(dots, columns_of(x))
    return regrouped(x, [name for name in group_names(x) if name not in dropped])


@builtin("rowwise")
def rowwise(data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Make each row a group of its own."""
    return regrouped(data, chosen_names(dots, columns_of(data)) or group_names(data), rowwise=True)


@builtin(
    "group_vars",
    "groups",
    "n_groups",
    "group_size",
    "group_keys",
    "group_indices",
    "group_rows",
    "group_data",
    "is_grouped_df",
    "is.grouped_df",
)
def about_groups(ctx: Context, x: Value) -> Value:
    """The names, number, sizes, keys or rows of a table's groups."""
    if ctx.generic.startswith("is"):
        return inherits(x, "grouped_df")
    mask = mask_of(x)
    return {
        "group_vars": lambda: Character(group_names(x)),
        "groups": lambda: List([Symbol(name) for name in group_names(x)]),
        "n_groups": lambda: mask.count,
        "group_size": lambda: Integer(mask.sizes),
        "group_keys": lambda: make_tibble(mask.keys, mask.count),
        "group_indices": lambda: Integer(group_numbers(mask) + 1),
        "group_rows": lambda: _group_rows(mask),
        "group_data": lambda: set_attr(
            make_tibble(mask.keys | {".rows": _group_rows(mask)}, mask.count),
            ".drop",
            not keeps_empty_groups(x) if inherits(x, "grouped_df") else None,
        ),
    }[ctx.generic]()


@builtin("group_split")
def group_split(_tbl: Value, dots: LazyDots = NO_DOTS, _keep: bool = True) -> Value:
    """A list of tibbles, one for each group."""
    frame = call("dplyr::group_by", _tbl, dots) if len(dots) else _tbl
    return _table_list(frame, mask_of(frame), _keep)


@builtin("nest_by", "group_nest")
def nest_by(
    ctx: Context, _data: Value, dots: LazyDots = NO_DOTS, _key: str = "data", _keep: bool = False
) -> Value:
    """A row for each group, with its rows in a list column; `nest_by` gives it row-wise."""
    frame = call("dplyr::group_by", _data, dots) if len(dots) else _data
    mask = mask_of(frame)
    nested = make_tibble(mask.keys | {_key: _table_list(frame, mask, _keep)}, mask.count)
    return regrouped(nested, list(mask.keys), True) if ctx.generic == "nest_by" else nested


@builtin("with_groups")
def with_groups(_data: Value, _groups: Promise, _f: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Call a verb on a table that is grouped for that call alone."""
    grouped = regrouped(_data, chosen_names(_groups, columns_of(_data)))
    result = call(as_function(_f), grouped, dots)
    return like(_data, columns_of(result), row_count(result))


def _with_keys(frame: Value, mask: Mask, tables: list[Value]) -> Value:
    rows = np.arange(mask.count).repeat([row_count(table) for table in tables])
    return like(frame, sliced(mask.keys, rows) | stack_frames(tables), len(rows))


@builtin("group_map", "group_modify", "group_walk", visible=None)
def group_map(
    ctx: Context, _data: Value, _f: Value, dots: Dots = NO_DOTS, _keep: bool = False
) -> Value:
    """Call a function on each group's rows and key."""
    mask, function = mask_of(_data), as_function(_f)
    results = [
        call(function, table, make_tibble(sliced(mask.keys, np.array([at])), 1), dots)
        for at, table in enumerate(group_tables(_data, mask, _keep))
    ]
    if ctx.generic == "group_walk":
        return invisible(_data)
    return visible(
        List(results) if ctx.generic == "group_map" else _with_keys(_data, mask, results)
    )


@builtin("do")
def do(_data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Evaluate code on each group's rows, which it calls `.`."""
    mask, quos = mask_of(_data), capture_dots(dots)
    results = {
        quo.name: [
            evaluate(quo.expr, Environment(quo.env, {".": table}))
            for table in group_tables(_data, mask)
        ]
        for quo in quos
    }
    if "" in results:
        return _with_keys(_data, mask, results[""]) if mask.keys else results[""][0]
    return regrouped(
        make_tibble(mask.keys | {name: List(values) for name, values in results.items()}),
        (),
        rowwise=True,
    )


@builtin("n")
def group_size() -> int:
    """The number of rows in the current group.

    Example:
        library(dplyr)
        mtcars %>% group_by(cyl) %>% summarise(cars = n())
    """
    mask = active_mask("n")
    return mask.sizes[mask.group] if mask.count else 0


@builtin("cur_group", "cur_group_id", "cur_group_rows", "cur_column", "cur_data")
def current_group(ctx: Context) -> Value:
    """The key, number, rows or data of the current group, or the column that `across` is at."""
    mask = active_mask(ctx.generic)
    return {
        "cur_group": lambda: make_tibble(sliced(mask.keys, np.array([mask.group])), 1),
        "cur_group_id": lambda: mask.group + 1,
        "cur_group_rows": lambda: Integer(group_positions(mask)[mask.group] + 1),
        "cur_column": lambda: mask.column,
        "cur_data": lambda: make_tibble(
            {name: mask.piece(name) for name in mask.columns if name not in mask.keys}
        ),
    }[ctx.generic]()
