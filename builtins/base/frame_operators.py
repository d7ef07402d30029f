"""Arithmetic, comparison and mathematics on whole data frames."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Complex,
    Dots,
    List,
    Logical,
    RError,
    Value,
    box,
    get_attr,
    is_data_frame,
    is_object,
    length_of,
    row_count,
)

from .columns import FRAME_CLASS, column_names, named_columns, rebuilt, take_elements
from .frame_matrix import frame_as_matrix, matrix_of

_ARITHMETIC = ("+", "-", "*", "/", "^", "%%", "%/%")


def _by_column(operand: Value, model: List, operator: str) -> list[Value]:
    """The part of an operand that meets each column of the data frame."""
    count, width = row_count(model), len(model.data)
    if is_data_frame(operand):
        if (row_count(operand), len(operand.data)) != (count, width):
            raise RError(f"‘{operator}’ only defined for equally-sized data frames")
        return operand.data
    size = length_of(operand)
    if isinstance(operand, List):
        if size not in (1, width):
            raise RError(f"list of length {size} not meaningful")
        return operand.data * (width if size == 1 else 1)
    if not size and count:
        raise RError(f"‘{operator}’ needs at least one value to set against a data frame")
    if size <= 1:
        return [operand] * width
    flat = (
        operand if is_object(operand) and "dim" not in operand.attrs else operand.with_attrs(None)
    )
    return [
        take_elements(flat, np.arange(at * count, (at + 1) * count) % size) for at in range(width)
    ]


@builtin("Ops.data.frame")
def frame_operator(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """An operator, column by column: arithmetic gives a data frame, a comparison a matrix."""
    operator = ctx.generic
    model = e1 if is_data_frame(e1) else e2
    sides = [_by_column(operand, model, operator) for operand in (e1, e2) if operand is not MISSING]
    columns = [box(call(operator, *operands)) for operands in zip(*sides, strict=True)]
    if operator not in _ARITHMETIC:
        return matrix_of(model, columns)
    attrs = {"names": Character(column_names(model)), "class": FRAME_CLASS}
    return List(columns, attrs | {"row.names": get_attr(model, "row.names")})


def _is_numeric_alike(column: Value) -> bool:
    return type(box(column)) in (Logical, Complex) or call("is.numeric", column)


@builtin("Math.data.frame")
def frame_math(ctx: Context, x: List, dots: Dots = NO_DOTS) -> Value:
    """A mathematical function of each column."""
    others = [name for name, column in named_columns(x) if not _is_numeric_alike(column)]
    if others:
        raise RError(f"non-numeric-alike variable(s) in data frame: {', '.join(others)}")
    return rebuilt(x, [box(call(ctx.generic, column, dots)) for column in x.data])


@builtin("Summary.data.frame")
def frame_reduction(ctx: Context, dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The sum, range or other summary of all the cells."""
    parts = [frame_as_matrix(part) if is_data_frame(part) else part for part in dots.values]
    if not all(map(_is_numeric_alike, parts)):
        raise RError("only defined on a data frame with all numeric-alike variables")
    return call(ctx.generic, Dots(parts, dots.names), na_rm=na_rm)
