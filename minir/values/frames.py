"""The layout of factors and data frames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .attributes import dim_of, get_attr, inherits, length_of
from .building import Labels, make_list
from .errors import RError
from .vectors import NA_INTEGER, Array, Atomic, Character, Integer, List, Value, box


def is_factor(value: Value) -> bool:
    return inherits(value, "factor")


def levels_of(value: Value) -> list[Any]:
    levels = get_attr(value, "levels")
    return [] if levels is None else box(levels).data.tolist()


def make_factor(codes: Array, levels: Labels, ordered: bool = False) -> Integer:
    """A factor from codes that start at 1, with `NA_INTEGER` for a missing value."""
    labels = (
        levels if isinstance(levels, Character) else Character(() if levels is None else levels)
    )
    classes = Character(("ordered", "factor") if ordered else ("factor",))
    return Integer(codes, {"levels": labels, "class": classes})


def factor_labels(factor: Value) -> Character:
    """The label of each element of a factor."""
    if type(factor) is not Integer:
        raise RError("malformed factor")
    positions = np.maximum(factor.data, 0) - 1
    try:
        return Character(levels_of(factor)).take(positions)
    except IndexError:
        raise RError("malformed factor") from None


def is_data_frame(value: Value) -> bool:
    return inherits(value, "data.frame")


def automatic_rows(count: int) -> Integer:
    """The `row.names` attribute for rows numbered 1, 2, ...: R's compact `c(NA, -count)`."""
    return Integer((NA_INTEGER, -count) if count else ())


def _is_compact(rows: Atomic) -> bool:
    return type(rows) is Integer and len(rows.data) == 2 and rows.data[0] == NA_INTEGER


def _stored_rows(frame: Value) -> Atomic:
    rows = get_attr(frame, "row.names")
    return Integer(()) if rows is None else box(rows)


def has_automatic_rows(frame: Value) -> bool:
    rows = _stored_rows(frame)
    return not len(rows) or (_is_compact(rows) and rows.data[1] < 0)


def row_names_of(frame: Value) -> Atomic:
    """A data frame's row names in full, as an `Integer` or a `Character` vector."""
    rows = _stored_rows(frame)
    return (
        Integer(np.arange(1, abs(rows.data[1]) + 1, dtype=np.int32)) if _is_compact(rows) else rows
    )


def row_count(value: Value) -> int:
    """R's `NROW`: the rows of a data frame or matrix, or the length of a vector."""
    if get_attr(value, "row.names") is not None:
        rows = _stored_rows(value)
        return abs(rows.data.item(1)) if _is_compact(rows) else len(rows)
    dim = dim_of(value)
    return dim[0] if dim else length_of(value)


def make_frame(
    columns: Mapping[str, Any] | Iterable[tuple[str, Any]],
    rows: Labels | Atomic = None,
    classes: tuple[str, ...] = ("data.frame",),
) -> List:
    """A data frame from columns of equal length; `rows` are its row names."""
    frame = make_list(columns, *classes)
    data = [box(column) for column in frame.data]
    if rows is None:
        rows = automatic_rows(row_count(data[0]) if data else 0)
    row_names = rows if isinstance(rows, Atomic) else Character(rows)
    return List(data, (frame.attrs or {}) | {"row.names": row_names})
