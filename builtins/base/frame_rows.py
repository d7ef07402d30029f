"""The repeated rows of a data frame."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    List,
    RError,
    Value,
    unbox,
)

from .columns import take_frame
from .frame_matrix import flat_columns
from .hashing import duplicated_mask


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
