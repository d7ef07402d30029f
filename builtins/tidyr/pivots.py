"""Between wide and long tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from minir.runtime import Promise, builtin, call, force
from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Environment,
    Integer,
    LazyDots,
    List,
    Logical,
    RError,
    Value,
    as_bool,
    as_strings,
    box,
    current,
    factor_labels,
    field,
    is_factor,
    is_object,
    is_scalar_na,
    make_factor,
    row_count,
    unsupported,
    warn,
)

from ..base.combining import concatenate
from ..base.grouping import Groups, all_combinations, distinct_values
from ..base.paste import texts_of
from ..rlang.quosures import as_function
from ..stringr.interpolation import interpolated
from ..tibble.vectors import (
    Columns,
    columns_of,
    like,
    make_tibble,
    missing_mask,
    patched,
    row_groups,
    rows_of,
    sliced,
    stacked,
)
from ..tidyselect.selection import chosen_name, chosen_names
from .splitting import captured_parts, split_parts
from .tables import converted, joined_columns, tibble_like, without, written_name


def _for_column(setting: Value, name: str) -> Value:
    return field(setting, name) if isinstance(setting, List) else setting


def _transformed(columns: Columns, setting: Value) -> Columns:
    return {
        name: column
        if (change := _for_column(setting, name)) is None
        else box(call(as_function(change), column))
        for name, column in columns.items()
    }


@builtin("pivot_longer", snake_case=True)
def pivot_longer(
    data: Value,
    cols: Promise,
    cols_vary: Literal["fastest", "slowest"] = "fastest",
    names_to: Value = "name",
    names_prefix: str | None = None,
    names_sep: Value = None,
    names_pattern: str | None = None,
    names_transform: Value = None,
    values_to: str = "value",
    values_drop_na: bool = False,
    values_transform: Value = None,
) -> Value:
    """Stack several columns into one of names and one of values.

    data: the table.
    cols: the columns to stack, chosen as in `select`.
    names_to: the name of the column for their names.
    values_to: the name of the column for their values.

    Example:
        library(tidyr)
        pivot_longer(head(cars, 3), everything(), names_to = "measure")
    """
    columns, size, targets = columns_of(data), row_count(data), as_strings(names_to)
    names = chosen_names(cols, columns)
    if not names:
        raise RError("`cols` must select at least one column.")
    labels = (
        Character(names)
        if names_prefix is None
        else call("sub", f"^{names_prefix}", "", Character(names))
    )
    if names_pattern is not None:
        parts = captured_parts(as_strings(labels), names_pattern, len(targets))
    elif len(targets) > 1 and names_sep is None:
        raise RError(
            "If you supply multiple names in `names_to` you must also supply one of `names_sep` "
            "or `names_pattern`."
        )
    else:
        parts = (
            split_parts(as_strings(labels), names_sep, len(targets))
            if len(targets) > 1
            else [box(labels)]
        )
    keys = _transformed(
        {name: part for name, part in zip(targets, parts, strict=False) if name}, names_transform
    )
    outputs = as_strings(keys.pop(".value")) if ".value" in keys else [values_to] * len(names)
    codes, firsts = (
        row_groups(keys.values(), len(names))
        if ".value" in targets
        else (np.arange(len(names)),) * 2
    )
    rows, slots = (
        all_combinations([size, len(firsts)])
        if cols_vary == "fastest"
        else all_combinations([len(firsts), size])[::-1]
    )
    values: Columns = {}
    for output in dict.fromkeys(outputs):
        pieces: list[Value] = [Logical(np.full(size, NA_INTEGER))] * len(firsts)
        for name, target, code in zip(names, outputs, codes.tolist(), strict=True):
            if target == output:
                pieces[code] = _transformed({output: columns[name]}, values_transform)[output]
        values[output] = rows_of(stacked(pieces, output), slots * size + rows)
    result = joined_columns(
        sliced(without(columns, names), rows), sliced(keys, firsts[slots]) | values
    )
    frame = tibble_like(data, result, len(rows))
    return (
        rows_of(frame, np.flatnonzero(~missing_mask(make_tibble(values))))
        if values_drop_na
        else frame
    )


def cell_rows(rows: Array, slots: Array, height: int, width: int) -> Array | None:
    """For each new column, the old row of each cell; `None` if a cell has several."""
    table = np.full((width, height), -1)
    table[slots, rows] = np.arange(len(rows))
    return table if (table >= 0).sum() == len(rows) else None


@builtin("pivot_wider", snake_case=True)
def pivot_wider(
    data: Value,
    id_cols: Promise | None = None,
    names_from: Promise | None = None,
    names_prefix: str = "",
    names_sep: str = "_",
    names_glue: str | None = None,
    names_sort: bool = False,
    names_vary: Literal["fastest", "slowest"] = "fastest",
    values_from: Promise | None = None,
    values_fill: Value = None,
    values_fn: Value = None,
) -> Value:
    """Spread a column of values over new columns, named by another.

    data: the table.
    names_from: the column that holds the new names.
    values_from: the column that holds the values.
    values_fill: what to put where there is no value.

    Example:
        library(tidyr)
        pivot_wider(sleep, names_from = group, values_from = extra)
    """
    columns, size, env = columns_of(data), row_count(data), current().calling_env
    keys, sources = (
        chosen_names(names_from or Promise("name", env), columns),
        chosen_names(values_from or Promise("value", env), columns),
    )
    ids = without(columns, keys + sources)
    ids = {name: ids[name] for name in chosen_names(id_cols, ids)} if id_cols else ids
    rows, row_firsts = row_groups(ids.values(), size)
    slots, slot_firsts = row_groups([columns[key] for key in keys], size, names_sort)
    headings = {key: rows_of(columns[key], slot_firsts) for key in keys}
    labels = [
        names_prefix + label
        for label in as_strings(call("paste", *headings.values(), sep=names_sep))
    ]
    made: list[tuple[int, str, Value]] = []
    for source in sources:
        values, function = columns[source], _for_column(values_fn, source)
        table = None if function else cell_rows(rows, slots, len(row_firsts), len(labels))
        if table is None:
            cells, firsts = row_groups([Integer(rows), Integer(slots)], size)
            pieces = Groups(cells, len(firsts)).split(values)
            if function is None:
                warn(
                    f"Values from `{source}` are not uniquely identified; output will contain "
                    "list-cols."
                )
            values = (
                stacked([call(as_function(function), piece) for piece in pieces])
                if function
                else List(pieces)
            )
            table = cell_rows(rows[firsts], slots[firsts], len(row_firsts), len(labels))
        names = labels if len(sources) == 1 else [source + names_sep + label for label in labels]
        if names_glue is not None:
            names = as_strings(
                interpolated(names_glue, Environment(env, headings | {".value": source}))
            )
        fill = _for_column(values_fill, source)
        for at, (name, found) in enumerate(zip(names, () if table is None else table, strict=True)):
            column = rows_of(values, found)
            made.append(
                (
                    at,
                    name,
                    column if fill is None else patched(column, found < 0, fill, "values_fill"),
                )
            )
    if names_vary == "slowest":
        made.sort(key=lambda entry: entry[0])
    return tibble_like(
        data,
        joined_columns(sliced(ids, row_firsts), {name: column for _, name, column in made}),
        len(row_firsts),
    )


def melted(values: Sequence[Value]) -> Value:
    """Columns end to end by the older rules, under which numbers may turn into text."""
    if any(map(is_object, values)) and all(
        as_bool(call("identical", call("attributes", value), call("attributes", values[0])))
        for value in values
    ):
        return stacked(values)
    if any(map(is_object, values)):
        warn("attributes are not identical across measure variables; they will be dropped", None)
    return concatenate([factor_labels(value) if is_factor(value) else value for value in values])


@builtin("gather")
def gather_columns(
    data: Value,
    key: Promise | None = None,
    value: Promise | None = None,
    dots: LazyDots = NO_DOTS,
    na_rm: bool = False,
    convert: bool = False,
) -> Value:
    """Stack columns into a key and a value column; `pivot_longer` supersedes it."""
    columns, factor_key = columns_of(data), force(dots.get("factor_key", False))
    dots = dots.without("factor_key")
    names = chosen_names(dots, columns) if len(dots) else list(columns)
    if not names:
        return data
    slots, rows = all_combinations([len(names), row_count(data)])
    labels = make_factor(slots + 1, names) if factor_key else Character(names).take(slots)
    values = melted([columns[name] for name in names])
    new = {
        written_name(key, "key"): converted(labels) if convert else labels,
        written_name(value, "value"): values,
    }
    frame = like(data, sliced(without(columns, [*names, *new]), rows) | new, len(rows))
    return call("[", frame, ~missing_mask(values), MISSING, drop=False) if na_rm else frame


@builtin("spread")
def spread(
    data: Value,
    key: Promise,
    value: Promise,
    fill: Value = NA,
    convert: bool = False,
    drop: bool = True,
    sep: str | None = None,
) -> Value:
    """Spread a key and a value column over new columns; `pivot_wider` supersedes it."""
    if not drop:
        raise unsupported("drop = FALSE")
    columns = columns_of(data)
    key_name, value_name = chosen_name(key, columns), chosen_name(value, columns)
    ids = without(columns, [key_name, value_name])
    rows, firsts = row_groups(
        [Integer(distinct_values(column)[0]) for column in ids.values()], row_count(data), True
    )
    slots, headings = distinct_values(columns[key_name])
    table = cell_rows(rows, slots, len(firsts), len(headings))
    if table is None:
        raise RError("Each row of output must be identified by a unique combination of keys.")
    result = sliced(ids, firsts)
    for label, found in zip(texts_of(headings), table, strict=True):
        column = rows_of(columns[value_name], found)
        column = (
            column if is_scalar_na(fill) else call("replace", column, missing_mask(column), fill)
        )
        result[f"{key_name}{sep}{label or 'NA'}" if sep else "<NA>" if label is None else label] = (
            converted(column) if convert else column
        )
    return like(data, result, len(firsts))
