"""Tables and vectors held in list columns."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from minir.runtime import Context, Promise, builtin
from minir.values import (
    NA,
    NO_DOTS,
    Character,
    LazyDots,
    List,
    Logical,
    RError,
    Value,
    box,
    fields,
    is_data_frame,
    length_of,
    names_of,
    row_count,
    set_names,
    unsupported,
)

from ..base.columns import size_of
from ..base.grouping import Groups
from ..rlang.quosures import capture_dots
from ..tibble.vectors import (
    columns_of,
    common_size,
    group_names,
    like,
    make_tibble,
    recycled,
    regrouped,
    row_groups,
    rows_of,
    sliced,
    stacked,
)
from ..tidyselect.selection import chosen_name, chosen_names, select_columns
from .tables import joined_columns, tibble_like, without


@builtin("nest")
def nest(
    _data: Value, dots: LazyDots = NO_DOTS, _by: Promise | None = None, _key: str = "data"
) -> Value:
    """Fold each group's rows into a tibble, in a list column."""
    columns, quos = columns_of(_data), capture_dots(dots)
    keys = chosen_names(_by, columns) or group_names(_data)
    if quos and all(quo.name for quo in quos):
        inner = {quo.name: list(select_columns([quo._replace(name="")], columns)) for quo in quos}
    else:
        inner = {_key: list(select_columns(quos, columns) if quos else without(columns, keys))}
    outer = (
        {name: columns[name] for name in keys}
        if _by
        else without(columns, itertools.chain(*inner.values()))
    )
    codes, firsts = row_groups(outer.values(), row_count(_data))
    positions = Groups(codes, len(firsts)).positions()
    lists = {
        label: List(
            [
                make_tibble(sliced({name: columns[name] for name in names}, rows), len(rows))
                for rows in positions
            ]
        )
        for label, names in inner.items()
    }
    return tibble_like(_data, sliced(outer, firsts) | lists, len(firsts))


def unnested(
    data: Value, names: Sequence[str], keep_empty: bool = False, names_sep: str | None = None
) -> Value:
    columns = columns_of(data)
    lists = {
        name: columns[name].data
        for name in names
        if type(columns[name]) is List and not is_data_frame(columns[name])
    }
    if keep_empty:
        lists = {
            name: [item if size_of(item) else NA for item in items] for name, items in lists.items()
        }
    sizes = (
        [common_size(items) for items in zip(*lists.values(), strict=True)]
        if lists
        else [1] * row_count(data)
    )
    rows, result = np.arange(row_count(data)).repeat(sizes), {}
    for name, column in columns.items():
        if name in lists:
            column = stacked(
                [
                    recycled(item, size, name)
                    for item, size in zip(lists[name], sizes, strict=True)
                    if item is not None
                ],
                name,
            )
            column = Logical(()) if column is None else column
        else:
            column = rows_of(column, rows)
        prefix = "" if names_sep is None else name + names_sep
        is_opened = name in names and is_data_frame(column)
        result = joined_columns(
            result,
            {prefix + key: part for key, part in columns_of(column).items()}
            if is_opened
            else {name: column},
        )
    frame = tibble_like(data, result, len(rows))
    return regrouped(frame, group_names(frame))


def _with_ids(column: Value, name: str) -> Value:
    """A list column whose elements, if any has names, are tables of those and the values."""
    if type(column) is not List or not any(map(names_of, column.data)):
        return column
    return List(
        [
            item
            and make_tibble(
                {
                    f"{name}_id": Character(names_of(item) or [""] * length_of(item)),
                    name: stacked(item.data) if isinstance(item, List) else set_names(item, None),
                }
            )
            for item in map(box, column.data)
        ]
    )


@builtin("unnest", "unnest_longer", snake_case=True)
def unnest(
    ctx: Context,
    data: Value,
    cols: Promise | None = None,
    dots: LazyDots = NO_DOTS,
    keep_empty: bool = False,
    names_sep: str | None = None,
) -> Value:
    """Open list columns into rows, and their tables into columns."""
    columns = columns_of(data)
    if any(dots.names):
        raise unsupported(f"the argument '{max(dots.names)}'")
    names = chosen_names(cols, columns) + chosen_names(dots, columns)
    if ctx.generic == "unnest_longer":
        data = like(data, columns | {name: _with_ids(columns[name], name) for name in names})
    return unnested(
        data,
        names or [name for name in columns if type(columns[name]) is List],
        keep_empty,
        names_sep,
    )


@builtin("unnest_wider", snake_case=True)
def unnest_wider(data: Value, col: Promise, names_sep: str | None = None) -> Value:
    """Open a list column of named values into columns."""
    columns = columns_of(data)
    name = chosen_name(col, columns)
    if any(length_of(item) and not names_of(item) for item in columns[name].data):
        raise RError("Can't unnest elements with missing names.")
    rows = [
        make_tibble(
            {
                key: part if length_of(part) == 1 else List([part])
                for key, part in fields(item).items()
            },
            1,
        )
        for item in columns[name].data
    ]
    return unnested(like(data, columns | {name: List(rows)}), [name], names_sep=names_sep)
