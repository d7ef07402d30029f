"""The tidyverse's rules for sizes and types: strict recycling, and no silent change of type."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from minir.runtime import call, message
from minir.values import (
    BOXES,
    NA_INTEGER,
    Array,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_doubles,
    as_str,
    as_strings,
    attrs_of,
    automatic_rows,
    box,
    class_of,
    coerce,
    explicit_class,
    factor_labels,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_object,
    keep_attrs,
    levels_of,
    make_frame,
    names_of,
    row_count,
    set_attr,
    set_attrs,
    set_class,
    type_of,
)

from ..base.columns import named_columns, size_of, take_rows
from ..base.combining import combine, concatenate
from ..base.factor import join_factors
from ..base.grouping import all_combinations
from ..base.hashing import row_codes
from ..base.ordering import order_positions
from .typed_lists import is_list_of

TIBBLE = ("tbl_df", "tbl", "data.frame")
Columns = dict[str, Value]
_SHORT_NAMES = {
    "logical": "lgl",
    "integer": "int",
    "double": "dbl",
    "character": "chr",
    "complex": "cpl",
    "factor": "fct",
    "ordered": "ord",
    "Date": "date",
    "POSIXct": "dttm",
    "POSIXlt": "dttm",
    "difftime": "drtn",
    "hms": "time",
    "tbl_df": "tibble",
    "spec_tbl_df": "spc_tbl_",
    "grouped_df": "gropd_df",
    "data.frame": "df",
    "closure": "fn",
    "builtin": "fn",
    "environment": "env",
    "AsIs": "I<list>",
    "table": "table",
}


def type_label(value: Value) -> str:
    """The abbreviation of a type, such as "dbl"."""
    classes = explicit_class(value)
    if "haven_labelled" in classes:
        return f"{_SHORT_NAMES[type_of(value)]}+lbl"
    if is_list_of(value):
        prototype = get_attr(value, "ptype")
        shape = f"[,{len(prototype.data)}]" if is_data_frame(prototype) else ""
        return f"list<{type_label(prototype)}{shape}>"
    if classes == ["AsIs"]:
        return f"I<{type_label(set_class(value))}>"
    name = classes[0] if classes else type_of(value)
    if name == "list" and names_of(value):
        return "named list"
    return _SHORT_NAMES.get(name) or (
        as_str(call("abbreviate", name, 8)) if len(name) > 8 else name
    )


def make_tibble(columns: Columns, size: int | None = None) -> List:
    frame = make_frame(columns, None if size is None else automatic_rows(size), TIBBLE)
    return frame.with_attrs(
        {name: attrs_of(frame)[name] for name in ("names", "row.names", "class")}
    )


def columns_of(frame: Value) -> Columns:
    if not is_data_frame(frame):
        raise RError(
            f'The data must be a data frame, not an object of class "{class_of(frame)[0]}".'
        )
    columns = {name: box(column) for name, column in named_columns(frame)}
    if len(columns) < len(frame.data):
        raise RError("Can't transform a data frame with duplicate names.")
    return columns


def rows_of(column: Value, rows: Array) -> Value:
    """A column's rows; -1 gives NA."""
    if is_data_frame(column):
        return like(column, sliced(columns_of(column), rows), len(rows))
    return take_rows(column, rows)


def sliced(columns: Columns, rows: Array) -> Columns:
    return {name: rows_of(column, rows) for name, column in columns.items()}


def group_names(frame: Value) -> list[str]:
    if not inherits(frame, "grouped_df", "rowwise_df"):
        return []
    return [name for name in names_of(get_attr(frame, "groups")) or () if name != ".rows"]


def keeps_empty_groups(frame: Value) -> bool:
    return get_attr(get_attr(frame, "groups"), ".drop") is False


def regrouped(
    frame: Value, names: Sequence[str], rowwise: bool = False, drop: bool = True
) -> Value:
    """A tibble grouped by some columns. Only their names are kept: each verb finds the groups."""
    kind = ("rowwise_df",) if rowwise else ("grouped_df",) if names else ()
    groups = (
        set_attr(make_tibble({name: Logical(()) for name in names}), ".drop", drop)
        if kind
        else None
    )
    return set_attrs(
        frame,
        {
            "class": Character((*kind, *TIBBLE)),
            "groups": groups,
            "row.names": automatic_rows(row_count(frame)),
        },
    )


def like(model: Value, columns: Columns, size: int | None = None) -> Value:
    """Columns as a table of the model's kind; its row names stay unless a `size` is given."""
    rows = get_attr(model, "row.names") if size is None else automatic_rows(size)
    classes = [name for name in explicit_class(model) if name != "spec_tbl_df"]
    changes = {"names": Character(list(columns)), "row.names": rows, "class": Character(classes)}
    kept = {
        name: value for name, value in attrs_of(model).items() if name not in ("spec", "problems")
    }
    frame = List([box(column) for column in columns.values()], kept | changes)
    if inherits(model, "grouped_df", "rowwise_df"):
        names = [name for name in group_names(model) if name in columns]
        return regrouped(frame, names, inherits(model, "rowwise_df"), not keeps_empty_groups(model))
    return frame


def without_extras(frame: Value) -> Value:
    """A subclass such as "anova" loses its own attributes when its columns are chosen."""
    if len(explicit_class(frame)) < 2 or inherits(frame, "tbl_df"):
        return frame
    return frame.with_attrs(keep_attrs(frame, ("names", "row.names", "class")))


def frame_rows(frame: Value, rows: Array) -> Value:
    """Some rows of a table. Row names that are text stay; numbers start afresh."""
    result = rows_of(frame, rows)
    labels = get_attr(frame, "row.names")
    if is_character(labels):
        return set_attr(
            result, "row.names", Character(repaired(as_strings(box(labels).take(rows)), quiet=True))
        )
    return result


def repaired(names: Sequence[str | None], quiet: bool = False) -> list[str]:
    """Names made unique: a blank or repeated one gets its position after three dots."""
    tally = Counter(names)
    new = [
        name if name and tally[name] == 1 else f"{name or ''}...{at}"
        for at, name in enumerate(names, 1)
    ]
    changes = [
        f"• `{old or ''}` -> `{name}`" for old, name in zip(names, new, strict=True) if old != name
    ]
    if changes and not quiet:
        message("\n".join(["New names:", *changes]))
    return new


def recycled(value: Value, size: int, name: str) -> Value:
    value = box(value)
    if not isinstance(value, Vector):
        raise RError(f"`{name}` must be a vector, not an object of type {type_of(value)}.")
    found = size_of(value)
    if found == size:
        return value
    if found != 1:
        raise RError(f"`{name}` must be size {size} or 1, not {found}.")
    return rows_of(value, np.zeros(size, np.intp))


def common_size(values: Iterable[Value]) -> int:
    return next((size for size in map(size_of, values) if size != 1), 1)


def _is_unspecified(value: Value) -> bool:
    return type(value) is Logical and not is_object(value) and bool(value.missing().all())


def _family(value: Value) -> str:
    if is_factor(value) or type(value) is Character:
        return "text"
    if inherits(value, "Date", "POSIXt"):
        return "time"
    return "frame" if is_data_frame(value) else "list" if isinstance(value, List) else "number"


def stack_frames(frames: Sequence[Value]) -> Columns:
    """The columns of tables put end to end, with NA where a table lacks one."""
    tables = [(columns_of(frame), row_count(frame)) for frame in frames]
    names = dict.fromkeys(name for columns, _ in tables for name in columns)
    return {
        name: stacked(
            [
                columns[name] if name in columns else Logical(np.full(size, NA_INTEGER))
                for columns, size in tables
            ],
            name,
        )
        for name in names
    }


def stacked(values: Sequence[Value], name: str = "") -> Value:
    """Vectors end to end, in their common type; text and numbers have none."""
    kinds = set(map(type, values))
    if len(kinds) == 1 and (kind := BOXES.get(next(iter(kinds)))):
        return kind(values)
    parts = [box(value) for value in values if value is not None]
    if len(parts) < 2:
        return parts[0] if parts else None
    for part in parts:
        if not isinstance(part, Vector):
            raise RError(f"`{name}` must be a vector, not an object of type {type_of(part)}.")
    typed = [part for part in parts if not _is_unspecified(part)] or parts
    first = typed[0]
    family = _family(first)
    for part in typed:
        if (part.attrs or first.attrs or type(part) is not type(first)) and _family(part) != family:
            where = f" in `{name}`" if name else ""
            raise RError(
                f"Can't combine <{class_of(first)[0]}> and <{class_of(part)[0]}>{where}.".replace(
                    "<numeric>", "<double>"
                )
            )
    if len(typed) < len(parts):
        parts = [
            rows_of(first, np.full(len(part), -1)) if _is_unspecified(part) else part
            for part in parts
        ]
    if family == "frame":
        return like(first, stack_frames(parts), sum(map(row_count, parts)))
    if is_matrix(first):
        return call("rbind", *parts)
    if all(map(is_factor, parts)):
        return join_factors(parts)
    parts = (
        [factor_labels(part) if is_factor(part) else part for part in parts]
        if family == "text"
        else parts
    )
    if is_object(parts[0]) and not inherits(first, "table"):
        # A period or an interval keeps part of each element in an attribute.
        is_plain = isinstance(first, Atomic) and not inherits(first, "Period", "Interval")
        if is_plain and all(part.attrs is first.attrs for part in parts):
            return set_attrs(concatenate(parts), attrs_of(first) | {"names": None})
        return box(call("c", *parts))
    return box(combine(parts)) if any(part.attrs for part in parts) else concatenate(parts)


def missing_mask(value: Value) -> Array:
    value = box(value)
    if isinstance(value, Atomic):
        return value.missing()
    if is_data_frame(value):
        return np.logical_and.reduce([missing_mask(column) for column in value.data])
    return np.array([item is None for item in value.data], bool)


def patched(column: Value, where: Array, new: Value, name: str = "") -> Value:
    """A column with `new`, which is one value or one for each row, in the marked rows."""
    size = len(where)
    rows = np.arange(size)
    rows[where] = size if size_of(new) == 1 else rows[where] + size
    if (
        is_factor(column)
        and is_character(new)
        and set(as_strings(new)) <= {None, *levels_of(column)}
    ):
        new = call(
            "factor", new, levels=get_attr(column, "levels"), ordered=inherits(column, "ordered")
        )
    elif (
        type(column) is Integer
        and type(box(new)) is Double
        and not is_object(new)
        and (as_doubles(new) % 1 == 0).all()
    ):
        new = coerce(new, Integer)
    return rows_of(stacked([column, new], name), rows)


def plain_keys(columns: Iterable[Value]) -> list[Value]:
    """Columns to compare rows by: a column that is a table stands for its own columns."""
    return [
        key
        for column in columns
        for key in (plain_keys(column.data) if is_data_frame(column) else [box(column)])
    ]


def row_groups(
    columns: Iterable[Value], size: int, sort: bool = False, collate: bool = False
) -> tuple[Array, Array]:
    """Each row's group and each group's first row, by appearance or sorted (in the C locale)."""
    keys = plain_keys(columns)
    if not keys:
        return np.zeros(size, np.intp), np.zeros(min(size, 1), np.intp)
    codes, firsts = row_codes(keys)
    if not sort or len(firsts) < 2:
        return codes, firsts
    sortable = [take_rows(key, firsts) for key in keys if isinstance(key, Atomic)]
    order = order_positions(sortable, collate=collate) if sortable else np.arange(len(firsts))
    return np.argsort(order).take(codes), firsts[order]


def crossed(columns: Columns) -> Columns:
    """Every combination of some vectors or tables, the first varying slowest."""
    places = all_combinations([size_of(value) for value in columns.values()])
    result: Columns = {}
    for (name, value), rows in zip(columns.items(), places, strict=True):
        result |= (
            sliced(columns_of(value), rows)
            if is_data_frame(value)
            else {name: rows_of(value, rows)}
        )
    return result
