"""Making tibbles, and moving row names in and out of them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NO_DOTS,
    Character,
    Function,
    Integer,
    LazyDots,
    List,
    Logical,
    RError,
    Value,
    as_int,
    as_str,
    as_strings,
    automatic_rows,
    box,
    coerce,
    dimnames_of,
    get_attr,
    has_automatic_rows,
    inherits,
    is_atomic,
    is_call,
    is_character,
    is_data_frame,
    is_matrix,
    is_scalar_na,
    length_of,
    make_frame,
    make_list,
    names_of,
    row_count,
    row_names_of,
    set_attrs,
    set_names,
    unsupported,
)

from ..base.columns import column_names, size_of
from ..base.paste import texts_of
from ..rlang.masks import Mask, no_column
from ..rlang.quosures import Quo, as_function, capture_dots, dots_values
from .vectors import (
    TIBBLE,
    Columns,
    columns_of,
    common_size,
    like,
    make_tibble,
    recycled,
    repaired,
    rows_of,
    stacked,
)


def built_columns(quos: Sequence[Quo], mask: Mask) -> Columns:
    columns: Columns = {}
    for quo in quos:
        value = mask.value(quo)
        parts = columns_of(value) if is_data_frame(value) and not quo.name else {quo.label: value}
        for name, part in parts.items():
            if name in columns:
                raise RError(f"Column name `{name}` must not be duplicated.")
            if part is not None:
                columns[name] = box(part)
                size = common_size(columns.values())
                for key, column in columns.items():
                    if size_of(column) not in (1, size):
                        raise RError(
                            "Tibble columns must have compatible sizes.\n"
                            f"• Size {size}: Existing data.\n"
                            f"• Size {size_of(column)}: Column `{key}`.\n"
                            "ℹ Only values of size one are recycled."
                        )
                    columns[key] = recycled(column, size, key)
                    mask.put(key, columns[key])
    return columns


@builtin("tibble", "data_frame")
def tibble(dots: LazyDots = NO_DOTS, _rows: int | None = None) -> Value:
    """Make a tibble, column by column; a column may use those before it.

    ...: the columns, as `name = values`. A single value is repeated.

    Example:
        library(tibble)
        tibble(x = 1:3, square = x^2)
    """
    columns = built_columns(capture_dots(dots), Mask({}))
    if _rows is not None:
        columns = {name: recycled(column, _rows, name) for name, column in columns.items()}
    return make_tibble(columns, _rows)


@builtin("tribble")
def tribble(dots: LazyDots = NO_DOTS) -> Value:
    """Make a tibble row by row, after headings written as `~name`."""
    values = [value for _, value in dots_values(dots)]
    names = [
        as_str(value.args[0]) for value in itertools.takewhile(lambda v: is_call(v, "~"), values)
    ]
    cells = values[len(names) :]
    if cells and (not names or len(cells) % len(names)):
        raise RError(
            f"Data must be rectangular.\n• Found {len(names)} columns.\n• Found {len(cells)} cells."
        )
    columns: Columns = {}
    for at, name in enumerate(names):
        parts = cells[at :: len(names)]
        is_flat = all(is_atomic(part) and length_of(part) == 1 for part in parts)
        columns[name] = (stacked(parts, name) if is_flat else List(parts)) if parts else Logical(())
    return make_tibble(columns)


@builtin("as_tibble", "as.tibble", "as_data_frame", "tbl_df", snake_case=True)
def as_tibble(
    x: Value = None, rownames: Value = None, _name_repair: Value = "check_unique"
) -> Value:
    """A data frame, list, matrix or table as a tibble.

    x: the data.
    rownames: the name of a column to keep the row names in.

    Example:
        library(tibble)
        as_tibble(mtcars, rownames = "model")
    """
    if inherits(x, "table"):
        titles = names_of(get_attr(x, "dimnames"))
        x = call("as.data.frame", x, responseName="n", stringsAsFactors=False)
        x = set_names(x, [*titles, "n"]) if titles and _name_repair != "check_unique" else x
    elif is_matrix(x):
        is_bare = dimnames_of(x)[1] is None and _name_repair != "check_unique"
        x = call("as.data.frame", x)
        x = set_names(x, [""] * len(x)) if is_bare else x
    elif is_atomic(x):
        x = make_frame({"value": set_names(x, None)}, names_of(x))
    x = coerce(x, List)
    names = names_of(x) or [""] * len(x)
    if isinstance(_name_repair, Function) or is_call(_name_repair, "~"):
        names = as_strings(call(as_function(_name_repair), Character(names)))
    elif _name_repair == "universal":
        names = universal(names)
    elif _name_repair == "check_unique" and names != repaired(names, True):
        raise RError(
            "Columns must have names, and no name may be duplicated.\n"
            "Use `.name_repair` to specify repair."
        )
    elif _name_repair not in ("check_unique", "unique", "minimal", "unique_quiet"):
        raise unsupported(f'.name_repair = "{as_str(_name_repair)}"')
    size = row_count(x) if is_data_frame(x) else common_size(x.data) if x.data else 0
    columns = {
        name: recycled(column, size, name)
        for name, column in zip(repaired(names, _name_repair != "unique"), x.data, strict=True)
        if column is not None
    }
    if is_scalar_na(rownames):
        return make_frame(columns, row_names_of(x), TIBBLE)
    if rownames is not None:
        columns = {as_str(rownames): coerce(row_names_of(x), Character)} | columns
    return make_tibble(columns, size)


def universal(names: list[str]) -> list[str]:
    """Names that are unique and need no backticks."""
    dotted = [re.sub(r"[^\w.]", ".", name) for name in repaired(names)]
    return [f"...{name}" if name.isdigit() else re.sub(r"^(?=\d)", "..", name) for name in dotted]


@builtin("is_tibble", "is.tibble", "is.tbl")
def is_tibble(x: Value) -> bool:
    """Whether a value is a tibble."""
    return inherits(x, "tbl_df")


@builtin("enframe")
def enframe(x: Value, name: str | None = "name", value: str = "value") -> Value:
    """A vector as a tibble of names and values."""
    labels = names_of(x)
    keys = Character(labels) if labels else Integer(np.arange(length_of(x)) + 1)
    values = set_attrs(x, {"names": None, "dim": None, "dimnames": None})
    return make_tibble(({name: keys} if name else {}) | {value: values})


@builtin("deframe")
def deframe(x: List) -> Value:
    """A table of names and values as a named vector."""
    return x.data[0] if len(x) == 1 else set_names(x.data[1], texts_of(x.data[0]))


@builtin("rownames_to_column", "rowid_to_column")
def rownames_to_column(ctx: Context, _data: Value, var: str | None = None) -> Value:
    """Put the row names, or the row numbers, in a first column."""
    size = row_count(_data)
    if ctx.generic == "rowid_to_column":
        return like(_data, {var or "rowid": Integer(np.arange(size) + 1)} | columns_of(_data), size)
    return like(
        _data, {var or "rowname": coerce(row_names_of(_data), Character)} | columns_of(_data), size
    )


@builtin("column_to_rownames")
def column_to_rownames(_data: Value, var: str = "rowname") -> Value:
    """Turn a column into the row names of a plain data frame."""
    columns = columns_of(_data)
    if var not in columns:
        raise no_column(var, columns)
    labels = Character(texts_of(columns.pop(var)))
    return call("row.names<-", make_frame(columns, automatic_rows(len(labels))), labels)


@builtin("remove_rownames")
def remove_rownames(_data: Value) -> Value:
    """A data frame with its rows numbered afresh."""
    return like(_data, columns_of(_data), row_count(_data))


@builtin("has_rownames")
def has_rownames(_data: Value) -> bool:
    """Whether a data frame has row names of its own."""
    return is_data_frame(_data) and not has_automatic_rows(_data)


def _insertion(count: int, before: Value, after: Value, names: Sequence[str] = ()) -> int:
    given = after if before is None else before
    if given is None:
        return count
    if is_character(given) and as_str(given) not in names:
        raise no_column(as_str(given), names)
    place = names.index(as_str(given)) + 1 if is_character(given) else as_int(given)
    return min(max(place - (before is not None), 0), count)


@builtin("add_row", "add_case")
def add_row(
    _data: Value, dots: LazyDots = NO_DOTS, _before: Value = None, _after: Value = None
) -> Value:
    """A table with more rows."""
    new, size = built_columns(capture_dots(dots), Mask({})), row_count(_data)
    for name in new.keys() - columns_of(_data).keys():
        raise no_column(name, columns_of(_data))
    both = stacked([_data, make_tibble(new, None if new else 1)])
    at, rows = _insertion(size, _before, _after), np.arange(row_count(both))
    return rows_of(both, np.concatenate([rows[:at], rows[size:], rows[at:size]]))


@builtin("add_column")
def add_column(
    _data: Value, dots: LazyDots = NO_DOTS, _before: Value = None, _after: Value = None
) -> Value:
    """A table with more columns."""
    old, new = list(columns_of(_data).items()), built_columns(capture_dots(dots), Mask({}))
    for name in new.keys() & dict(old).keys():
        raise RError(f"Column name `{name}` must not be duplicated.")
    at = _insertion(len(old), _before, _after, column_names(_data))
    new = {name: recycled(column, row_count(_data), name) for name, column in new.items()}
    return like(_data, dict(old[:at]) | new | dict(old[at:]))


@builtin("lst")
def named_values(dots: LazyDots = NO_DOTS) -> Value:
    """A list whose elements are named after their code, and may use those before them."""
    mask = Mask({})
    for quo in capture_dots(dots):
        mask.put(quo.label, mask.value(quo))
    return make_list(mask.columns)


@builtin("has_name")
def has_name(x: Value, name: Value) -> Value:
    """Whether a value has an element of each name."""
    return call("%in%", name, call("names", x))


@builtin("as_tibble_row")
def as_tibble_row(x: List) -> Value:
    """A named vector or list as a tibble of one row."""
    items = [item if size_of(item) == 1 else List([item]) for item in x.data]
    return as_tibble(set_names(List(items), names_of(x)))
