"""Reading a table of observations as a matrix of numbers."""

from __future__ import annotations

from typing import Any, NamedTuple

from minir.runtime import call
from minir.values import (
    MISSING,
    Array,
    Character,
    RError,
    Value,
    as_array,
    as_strings,
    dimnames_of,
    is_matrix,
    length_of,
    set_attr,
)

from ..models.frame import model_frame, variable_class

Names = list[Any] | None


class Table(NamedTuple):
    values: Array
    rows: Names
    columns: Names


def table_of(x: Value) -> Table:
    """`as.matrix(x)` as numbers, with its labels."""
    matrix = x if is_matrix(x) else call("as.matrix", x)
    return Table(as_array(matrix), *dimnames_of(matrix))


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def formula_table(
    formula: Value, data: Value, subset: Value, na_action: Value, analysis: str
) -> tuple[Value, Value]:
    """The matrix of the variables in a one-sided formula, and the rows left out of it."""
    if len(formula.args) > 1:
        raise RError("response not allowed in formula")
    frame = model_frame(formula, data, subset, na_action)
    if not all(variable_class(column).startswith(("numeric", "nmatrix")) for column in frame.data):
        raise RError(f"{analysis} applies only to numerical variables")
    attrs = frame.attrs or {}
    terms = set_attr(attrs["terms"], "intercept", 0)
    return call("model.matrix", terms, frame), attrs.get("na.action")


def labels_or_none(names: Names) -> Value:
    return None if names is None else Character(names)


def matching_columns(newdata: Value, weights: Value) -> Value:
    """The columns of new observations that the rows of `weights` stand for."""
    if length_of(call("dim", newdata)) != 2:
        raise RError("'newdata' must be a matrix or data frame")
    names = call("rownames", weights)
    if names is None:
        if call("ncol", newdata) != call("nrow", weights):
            raise RError("'newdata' does not have the correct number of columns")
        return newdata
    if not set(as_strings(names)) <= set(as_strings(call("colnames", newdata))):
        raise RError(
            "'newdata' does not have named columns matching one or more of the original columns"
        )
    return call("[", newdata, MISSING, names, drop=False)
