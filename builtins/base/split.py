"""Splitting data by a factor, and putting it together again."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, evaluate
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_strings,
    box,
    dim_of,
    get_attr,
    inherits,
    is_call,
    is_data_frame,
    is_factor,
    is_matrix,
    is_object,
    length_of,
    levels_of,
    make_list,
    names_of,
    recycle,
    row_count,
    row_names_of,
    warn,
)

from .columns import size_of, take_rows
from .factor import as_factor, factor, interaction, zero_based
from .frame_shape import set_row_names
from .grouping import Groups
from .subset import data_mask


def _terms_of(expr: Value) -> list[Value]:
    if is_call(expr, "+", "*", ":", "("):
        return [term for arg in expr.args for term in _terms_of(arg)]
    return [expr]


def formula_variables(formula: Call, data: Value) -> List:
    """The values, by name, of the variables in a formula such as `~ a + b`."""
    mask = data_mask(data, get_attr(formula, ".Environment"))
    terms = {call("deparse1", term): term for side in formula.args for term in _terms_of(side)}
    return make_list({name: evaluate(term, mask) for name, term in terms.items()})


def _grouping(f: Value, count: int, drop: bool, dots: Dots) -> tuple[Groups, Character]:
    if type(f) is List and not inherits(f, "POSIXlt"):
        f = interaction(Dots([f]), drop, dots.get("sep", "."), dots.get("lex.order", False))
    else:
        f = factor(f) if drop and is_factor(f) else as_factor(f)
    if count and not len(f):
        raise RError("group length is 0 but data length > 0")
    if len(f) and count % len(f):
        warn("data length is not a multiple of split variable")
    levels = levels_of(f)
    return Groups(recycle(zero_based(f), count), len(levels)), Character(levels)


@builtin("split", dispatch="generic")
def split(x: Value, f: Value, drop: bool = False, dots: Dots = NO_DOTS) -> Value:
    """A list with the values, or the rows of a data frame, of each group.

    x: a vector or data frame.
    f: the groups: a factor, or a list of factors to cross.
    drop: whether to leave out empty groups.

    Example:
        split(mtcars$mpg, mtcars$cyl)
    """
    x = box(x)
    if not isinstance(x, Vector):
        raise RError("first argument must be a vector")
    if is_data_frame(x):
        groups, names = _grouping(f, len(x), drop, dots)
        return List([call("[", x, at + 1) for at in groups.positions()], {"names": names})
    groups, names = _grouping(f, length_of(x) if dim_of(x) else size_of(x), drop, dots)
    if not is_object(x):
        labels = names_of(x)
        x = x.with_attrs(None if labels is None else {"names": Character(labels)})
    return List(groups.split(x), {"names": names})


def _frame_grouping(x: Value, f: Value, drop: bool, dots: Dots) -> tuple[Groups, Character]:
    f = formula_variables(f, x) if inherits(f, "formula") else f
    return _grouping(f, row_count(x), drop, dots)


@builtin("split.data.frame")
def split_frame(x: Value, f: Value, drop: bool = False, dots: Dots = NO_DOTS) -> Value:
    """A list with the rows of each group."""
    groups, names = _frame_grouping(x, f, drop, dots)
    parts = groups.split(x) if is_data_frame(x) else [take_rows(x, at) for at in groups.positions()]
    return List(parts, {"names": names})


@builtin("split<-", dispatch="generic")
def set_groups(
    x: Value, f: Value, drop: bool = False, dots: Dots = NO_DOTS, value: List | None = None
) -> Value:
    """Replace each group's values, or rows, by an element of a list."""
    by_rows = is_data_frame(x)
    if by_rows:
        groups, _ = _frame_grouping(x, f, drop, dots)
    else:
        groups, _ = _grouping(f, length_of(x), drop, dots)
    if not value:
        return x
    for number, rows in enumerate(groups.positions()):
        index = (Integer(rows + 1), MISSING) if by_rows else (Integer(rows + 1),)
        x = call("[<-", x, *index, value=value.data[number % len(value)])
    return x


@builtin("unsplit")
def unsplit(value: List, f: Value, drop: bool = False) -> Value:
    """Undo `split`: put each group's values or rows back in their places."""
    if not len(value):
        raise RError("subscript out of bounds")
    count = length_of(f.data[0] if type(f) is List and len(f) else f)
    first = call("c", value.data[0]) if is_matrix(value.data[0]) else value.data[0]
    blank = take_rows(first, np.full(count, -1))
    if not is_data_frame(blank):
        return set_groups(blank, f, drop, value=value)
    labels = List([row_names_of(part) for part in value.data])
    if any(type(part) is Character for part in labels.data):
        labels = List([Character(as_strings(part)) for part in labels.data])
    return set_groups(set_row_names(blank, unsplit(labels, f, drop)), f, drop, value=value)
