"""Data frames marked to be shown as tables."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import RError, Value, is_data_frame, set_class


@builtin("paged_table")
def paged_table(x: Value, options: Value = None) -> Value:
    """Mark a data frame to be shown as a table when knitted. minir shows all of its rows."""
    if not is_data_frame(x):
        raise RError("'x' must be a data frame")
    return set_class(x, "paged_df", "data.frame")
