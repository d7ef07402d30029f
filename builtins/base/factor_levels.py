"""Reading and changing the levels of a factor."""

from __future__ import annotations

from minir.runtime import builtin, call, generic
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    as_strings,
    attrs_of,
    get_attr,
    is_character,
    is_factor,
    length_of,
    levels_of,
    set_attr,
)

from .columns import named_columns, rebuilt
from .factor import factor, level_codes, recode, refuse_repeated_levels
from .frame_indexing import column_positions
from .paste import texts_of


@builtin("levels", dispatch="generic")
def levels(x: Value) -> Value:
    """The categories of a factor. Assign to it to rename or merge them.

    x: a factor.

    Example:
        levels(iris$Species)
    """
    return get_attr(x, "levels")


@builtin("nlevels")
def count_levels(x: Value) -> int:
    """How many levels a factor has."""
    return length_of(call("levels", x))


@builtin("levels<-", dispatch="internal", primitive=True)
def set_levels(x: Value, value: Value) -> Value:
    """Replace the `levels` attribute."""
    if is_character(value):
        refuse_repeated_levels(as_strings(value))
    return set_attr(x, "levels", value)


@builtin("levels<-.factor")
def rename_levels(x: Integer, value: Value) -> Value:
    """Rename a factor's levels; those that get the same name are merged."""
    old = levels_of(x)
    if type(value) is List:
        pairs = named_columns(value)
        renaming = {label: name for name, labels in pairs for label in texts_of(labels)}
        renamed = [renaming.get(level, level) for level in old]
        names = [name for name, labels in pairs if length_of(labels)]
    else:
        names = texts_of(value)
        if len(names) < len(old):
            raise RError("number of levels differs")
        renamed, names = names, [name for name in names if name is not None]
    new = list(dict.fromkeys(names))
    return Integer(
        recode(x.data, level_codes(renamed, new)), attrs_of(x) | {"levels": Character(new)}
    )


@generic("droplevels")
def drop_levels(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Remove the levels that do not occur, from a factor or each factor of a data frame."""


@builtin("droplevels.factor")
def drop_factor_levels(x: Value, exclude: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A factor without its unused levels."""
    if exclude is MISSING:
        exclude = None if None in levels_of(x) else NA
    return factor(x, exclude=exclude)


@builtin("droplevels.data.frame")
def drop_frame_levels(
    x: List, except_: Value = None, exclude: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """A data frame whose factors have no unused levels."""
    spared = [] if except_ is None else column_positions(x, except_)
    columns = [
        drop_factor_levels(column, exclude) if is_factor(column) and at not in spared else column
        for at, column in enumerate(x.data)
    ]
    return rebuilt(x, columns)
