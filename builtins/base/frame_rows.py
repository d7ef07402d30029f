"""The repeated rows of a data frame, and its rows in order."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    List,
    RError,
    Value,
    inherits,
    is_data_frame,
    unbox,
)

from .columns import take_frame
from .frame_matrix import flat_columns
from .hashing import duplicated_mask
from .split import formula_variables


def _repeats(frame: List, incomparables: Value, from_last: bool) -> Array:
    if unbox(incomparables) is not False:
        raise RError("argument 'incomparables != FALSE' is not used (yet)")
    columns = flat_columns(frame)
    return duplicated_mask(columns, from_last) if columns else np.zeros(0, bool)


@builtin("duplicated.data.frame")
def duplicated_rows(
    x: List, incomparables: Value = False, fromLast: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Which rows repeat an earlier row."""
    return _repeats(x, incomparables, fromLast)


@builtin("anyDuplicated.data.frame")
def first_duplicated_row(
    x: List, incomparables: Value = False, fromLast: bool = False, dots: Dots = NO_DOTS
) -> int:
    """The number of the first row that repeats another; 0 if none does."""
    rows = _repeats(x, incomparables, fromLast).nonzero()[0]
    return int(rows[-1 if fromLast else 0]) + 1 if len(rows) else 0


@builtin("unique.data.frame")
def unique_rows(
    x: List, incomparables: Value = False, fromLast: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame without its repeated rows."""
    return take_frame(x, (~_repeats(x, incomparables, fromLast)).nonzero()[0], False)


@builtin("sort_by", dispatch="generic")
def sort_by(x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """A vector, or the rows of a data frame, in the order of other variables."""
    if is_data_frame(x) and inherits(y, "formula"):
        y = formula_variables(y, x)
    order = call("order", *(y.data if type(y) is List else [y]), dots)
    return call("[", x, order, MISSING, drop=False) if is_data_frame(x) else call("[", x, order)


@builtin("sort_by.data.frame")
def sort_frame_by(x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """The rows of a data frame in the order of other variables, which a formula may name."""
    return sort_by(x, y, dots)
