"""Stacking columns into one, and taking them apart again."""

from __future__ import annotations

import numpy as np

from minir.runtime import Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    List,
    Missing,
    RError,
    Value,
    is_data_frame,
    length_of,
    make_factor,
    names_of,
    warn,
)

from ..base.columns import column_names, named_columns
from ..base.factor import level_codes
from ..base.subset import selected_columns


@builtin("stack", dispatch="generic")
def stack(x: Value, drop: bool = False, dots: Dots = NO_DOTS) -> Value:
    """One column with the values of many, beside a factor that says where each came from."""
    x = call("as.list", x)
    pairs = [(name, column) for name, column in named_columns(x) if call("is.vector", column)]
    if not pairs:
        raise RError("at least one vector element is required")
    if len(pairs) < len(x):
        warn("non-vector elements will be ignored")
    return _stacked(pairs, drop, names_of(x) is not None)


def _stacked(pairs: list[tuple[str, Value]], drop: bool, named: bool = True) -> Value:
    values = call("unlist", List([column for _, column in pairs]))
    if not named:
        raise RError(f"arguments imply differing number of rows: {length_of(values)}, 0")
    levels = list(dict.fromkeys(name for name, column in pairs if length_of(column) or not drop))
    codes = level_codes([name for name, _ in pairs], levels)
    origins = np.repeat(codes, [length_of(column) for _, column in pairs])
    return call("data.frame", values=values, ind=make_factor(origins, levels))


@builtin("stack.data.frame")
def stack_frame(
    x: Value, select: Promise | Missing = MISSING, drop: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Stack the selected columns of a data frame."""
    x = call("[", x, selected_columns(select, column_names(x)))
    pairs = [(name, column) for name, column in named_columns(x) if call("is.vector", column)]
    if not pairs:
        raise RError("no vector columns were selected")
    if len(pairs) < len(x):
        warn("non-vector columns will be ignored")
    return _stacked(pairs, drop)


@builtin("unstack", dispatch="generic")
def unstack(x: Value, form: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A column for each group, as `values ~ group` says; a list if their lengths differ."""
    if form is MISSING and is_data_frame(x):
        form = call("formula", x)
    if type(form) is not Call or len(form.args) != 2:
        raise RError("'form' must be a two-sided formula")
    values, groups = (call("eval", side, x) for side in form.args)
    parts = call("split", values, groups)
    sizes = {length_of(part) for part in parts.data}
    if len(sizes) > 1:
        return parts
    if sizes == {1}:
        return call("data.frame", res=call("unlist", parts))
    return call("as.data.frame", parts)
