"""Taking data frames and their columns apart, and putting them back together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.runtime import call
from minir.values import (
    MISSING,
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
    as_integers,
    as_strings,
    attrs_of,
    box,
    dim_of,
    has_automatic_rows,
    is_data_frame,
    is_matrix,
    is_object,
    length_of,
    names_of,
    row_count,
    row_names_of,
)

from .strings.names import unique_names as make_unique

FRAME_CLASS = Character(("data.frame",))
_PLAIN = frozenset({Double, Integer, Logical, Character})
_FACTOR_ATTRIBUTES = frozenset({"levels", "class", "contrasts"})
_FACTOR_CLASSES = (["factor"], ["ordered", "factor"])


def column_names(frame: Value) -> list[Any]:
    return names_of(frame) or [""] * len(frame.data)


def named_columns(frame: Value) -> list[tuple[str, Value]]:
    return list(zip(column_names(frame), frame.data, strict=True))


def named_parts(value: Value) -> list[tuple[str, Value]]:
    """A vector's elements, each with its name or ""; anything else is one part, and NULL none."""
    boxed = box(value)
    parts = boxed.items() if isinstance(boxed, Vector) else [] if value is None else [value]
    return list(zip(names_of(value) or [""] * len(parts), parts, strict=True))


def named_list(pairs: Sequence[tuple[str, Value]]) -> List:
    """A list that has names only if some element does."""
    names = [name for name, _ in pairs]
    return List([value for _, value in pairs], {"names": Character(names)} if any(names) else None)


def has_columns(column: Value) -> bool:
    """Whether a column is itself a matrix or a data frame."""
    return is_matrix(column) or is_data_frame(column)


def size_of(value: Value) -> int:
    """R's `NROW`, which hears the `length` method of a list such as a POSIXlt."""
    if type(value) is List and is_object(value) and not has_columns(value):
        return call("length", value)
    return row_count(value)


def subscript(positions: Array) -> Integer:
    """Zero-based positions, with -1 for NA, as an R subscript."""
    return Integer(np.where(positions < 0, NA_INTEGER, positions + 1))


def positions_in(index: Value, count: int, names: Sequence[str] | None = None) -> Array:
    """The zero-based positions that a subscript picks among `count`; -1 where there is none."""
    attrs = None if names is None else {"names": Character(names)}
    picked = as_integers(call("[", Integer(np.arange(1, count + 1), attrs), index))
    return np.maximum(picked, 0).astype(np.intp) - 1


def is_bare_factor(column: Value) -> bool:
    """Whether a column is a factor of no further class, whose attributes suit any subset."""
    attrs = column.attrs
    return (
        type(column) is Integer
        and attrs is not None
        and attrs.keys() <= _FACTOR_ATTRIBUTES
        and "class" in attrs
        and as_strings(attrs["class"]) in _FACTOR_CLASSES
    )


def take_rows(column: Value, positions: Array, gaps: bool = True) -> Value:
    """A column's rows at zero-based positions; -1 gives NA, unless `gaps` says there is none."""
    column = box(column)
    if isinstance(column, Vector) and (not column.attrs or is_bare_factor(column)):
        if not gaps and isinstance(column, Atomic):
            return type(column)(column.data[positions], column.attrs)
        return column.take(positions).with_attrs(column.attrs)
    if has_columns(column):
        return call("[", column, subscript(positions), MISSING, drop=False)
    return box(call("[", column, subscript(positions)))


def take_elements(vector: Value, positions: Array) -> Value:
    """`vector[positions]`, which flattens a matrix."""
    if dim_of(vector) is None and not is_data_frame(vector):
        return take_rows(vector, positions)
    return call("[", vector, subscript(positions))


def repeat_rows(column: Value, count: int) -> Value:
    """A column recycled to `count` rows."""
    size = size_of(column)
    if size == count:
        return box(column)
    return take_rows(column, np.arange(count) % size if size else np.full(count, -1), not size)


def stored_rows(rows: Atomic) -> Atomic:
    """Row names as R stores them: 1, 2, 3, ... is compact, though not automatic."""
    data, count = rows.data, len(rows.data)
    if type(rows) is Integer and count > 2 and data[0] == 1 and data[-1] == count:
        return Integer((NA_INTEGER, count)) if (data[1:] > data[:-1]).all() else rows
    return rows


def has_repeats(values: Array) -> bool:
    if values.dtype == object or len(values) < 200:
        return len(set(values.tolist())) < len(values)
    if (values[1:] > values[:-1]).all():
        return False
    ordered = np.sort(values)
    return bool((ordered[1:] == ordered[:-1]).any())


def unique_names(names: Sequence[str | None], sep: str = ".") -> list[str]:
    """R's `make.unique`, with "NA" for a missing name."""
    texts = ["NA" if name is None else name for name in names]
    if len(set(texts)) == len(texts):
        return texts
    return make_unique(texts, sep)


def rebuilt(
    frame: Value, columns: list[Value], names: Sequence[str] | None = None, rows: Value = None
) -> List:
    """A data frame with other columns and, if given, other names and stored row names."""
    attrs = dict(attrs_of(frame))
    if names is not None:
        attrs["names"] = Character(names)
    if rows is not None:
        attrs.pop("row.names", None)
        attrs["row.names"] = rows
    if "class" in attrs:
        attrs["class"] = attrs.pop("class")
    return List(columns, attrs)


def _numbered_apart(rows: Integer) -> Character:
    """Row numbers as unique names. No number reads like "3.1", so counting is enough."""
    seen: dict[int, int] = {}
    names: list[str] = []
    for number in rows.data.tolist():
        times = seen[number] = seen.get(number, -1) + 1
        label = "NA" if number == NA_INTEGER else number
        names.append(f"{label}.{times}" if times else f"{label}")
    return Character(names)


def take_frame(frame: Value, positions: Array, gaps: bool = True) -> List:
    """A data frame's rows at zero-based positions, under row names made unique."""
    gaps = gaps and bool((positions < 0).any())
    if not gaps and has_automatic_rows(frame):
        rows = Integer(positions + 1)
    else:
        rows = take_rows(row_names_of(frame), positions, gaps)
    if gaps or has_repeats(positions):
        rows = (
            _numbered_apart(rows)
            if type(rows) is Integer
            else Character(unique_names(as_strings(rows)))
        )
    try:
        columns = [
            type(column)(column.data[positions])
            if not gaps and type(column) in _PLAIN and column.attrs is None
            else take_rows(column, positions, gaps)
            for column in frame.data
        ]
    except IndexError:
        raise RError("corrupt data frame: a column is shorter than the row names") from None
    return rebuilt(frame, columns, rows=stored_rows(rows))


def column_width(column: Value) -> int:
    """How many columns of a matrix a data frame's column stands for."""
    if is_data_frame(column):
        return length_of(column)
    dim = dim_of(column)
    return dim[1] if dim and len(dim) == 2 else 1
