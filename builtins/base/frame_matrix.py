"""Data frames as matrices."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    as_logicals,
    as_strings,
    box,
    coerce,
    dimnames_of,
    has_automatic_rows,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    length_of,
    make_dimnames,
    names_of,
    row_count,
    row_names_of,
)

from .columns import column_names, column_width
from .factor import factor
from .paste import texts_of


def _matrix_names(name: str, column: Value) -> list[Any]:
    width = column_width(column)
    if width == 1:
        return [name]
    return [f"{name}.{label}" for label in dimnames_of(column)[1] or range(1, width + 1)]


def matrix_of(frame: List, columns: list[Vector], force_rows: Value = NA) -> Vector:
    """Columns of one type, or of types that mix, as a matrix labelled like the data frame."""
    force = as_logicals(force_rows if length_of(force_rows) else NA)[0]
    labelled = not has_automatic_rows(frame) if force == NA_INTEGER else force
    rows = as_strings(row_names_of(frame)) if labelled else None
    pairs = zip(column_names(frame), columns, strict=True)
    names = [label for name, column in pairs for label in _matrix_names(name, column)]
    target = max(map(type, columns), key=lambda kind: kind.rank, default=Logical)
    pieces = [coerce(column, target).data for column in columns]
    attrs = {
        "dim": Integer((row_count(frame), len(names))),
        "dimnames": make_dimnames((rows, names if names_of(frame) else None)) or List([None, None]),
    }
    if issubclass(target, List):
        return target([element for piece in pieces for element in piece], attrs)
    return target(np.concatenate(pieces or [np.empty(0)]), attrs)


def _as_text(column: Vector) -> Vector:
    if is_character(column):
        return column
    if is_factor(column) or type(column) is Logical:
        texts = np.array(texts_of(column), object)
    else:
        texts = np.array(as_strings(call("format", column)), object)
        texts[column.missing()] = None
    return Character(texts, column.attrs if is_matrix(column) else None)


@builtin("as.matrix.data.frame")
def frame_as_matrix(x: List, rownames_force: Value = NA, dots: Dots = NO_DOTS) -> Value:
    """A data frame as a matrix: of numbers if every column holds numbers, otherwise of text."""
    columns = [
        frame_as_matrix(column) if is_data_frame(column) else box(column) for column in x.data
    ]
    if not row_count(x):
        columns = [Logical(()) for _ in columns]
    elif not columns:
        rownames_force = True
    if any(isinstance(column, List) for column in columns):
        columns = [_as_text(column) if is_factor(column) else column for column in columns]
    elif any(
        is_character(column) or inherits(column, "factor", "Date", "POSIXct", "difftime")
        for column in columns
    ):
        columns = [_as_text(column) for column in columns]
    return matrix_of(x, columns, rownames_force)


@builtin("data.matrix")
def data_matrix(frame: Value, rownames_force: Value = NA) -> Value:
    """A data frame as a matrix of numbers; factors and text give their codes."""
    if not is_data_frame(frame):
        return call("as.matrix", frame)
    columns: list[Vector] = []
    for column in map(box, frame.data):
        if is_character(column):
            column = factor(column)
        if is_factor(column) or type(column) is Logical:
            column = Integer(column.data)
        columns.append(column if is_numeric(column) else coerce(call("as.numeric", column), Double))
    return matrix_of(frame, columns, rownames_force)


@builtin("t.data.frame")
def transpose_frame(x: List) -> Value:
    """The transpose of a data frame, as a matrix."""
    return call("t", frame_as_matrix(x))


@builtin("is.na.data.frame")
def frame_is_na(x: List) -> Value:
    """A logical matrix that marks the missing cells."""
    return matrix_of(x, [box(call("is.na", column)) for column in x.data])


@builtin("anyNA.data.frame")
def frame_has_na(x: List, recursive: bool = False) -> bool:
    """Whether any cell is missing."""
    return any(call("anyNA", column, recursive) for column in x.data)


def flat_columns(frame: List) -> list[Vector]:
    """A data frame's columns as vectors, with each matrix or data frame among them taken apart."""
    columns: list[Vector] = []
    for column in frame.data:
        if is_matrix(column):
            column = call("as.data.frame.matrix", column)
        if is_data_frame(column):
            columns += flat_columns(column)
        else:
            columns.append(
                box(call("as.POSIXct", column) if inherits(column, "POSIXlt") else column)
            )
    return columns
