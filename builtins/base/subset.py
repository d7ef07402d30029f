"""Choosing and changing parts of a data frame by expressions in its columns."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, evaluate, generic
from minir.runtime.dispatch import as_call_of
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Environment,
    LazyDots,
    List,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    attrs_of,
    box,
    current,
    dimnames_of,
    explicit_class,
    is_data_frame,
    keep_attrs,
    row_count,
    unsupported,
)

from .columns import column_names, named_columns, named_list, take_frame
from .data_frame import data_frame
from .language.frames import warn_of_extras


def data_mask(data: Value, enclosure: Environment) -> Environment:
    """An environment in which a list's elements are variables; of equal names the first counts."""
    if isinstance(data, Environment):
        return data
    pairs = [] if data is None else named_columns(data)
    return Environment(enclosure, {name: value for name, value in reversed(pairs) if name})


def _kept(condition: Value) -> Logical:
    condition = box(condition)
    if type(condition) is not Logical:
        raise RError("'subset' must be logical")
    return Logical(condition.data == 1, keep_attrs(condition))


def selected_columns(select: Promise | Missing, names: list[str]) -> Value:
    """A subscript from an expression in which each column's name stands for its number."""
    if select is MISSING:
        return Logical(np.ones(len(names)))
    numbers: dict[str, Value] = {name: at for at, name in reversed(list(enumerate(names, 1)))}
    return evaluate(select.expr, Environment(select.env, numbers))


@builtin("subset", dispatch="generic")
def subset(x: Value, subset: Value, dots: Dots = NO_DOTS) -> Value:
    """The rows of a data frame, or elements of a vector, for which a condition is TRUE.

    x: a data frame, matrix or vector.
    subset: the condition, in which columns are variables. NA counts as FALSE.
    select: the columns to keep, such as c(a, b), a:c or -a.

    Example:
        subset(mtcars, mpg > 30, select = c(mpg, hp))
    """
    return call("[", x, _kept(subset))


@builtin("subset.data.frame")
def subset_frame(
    ctx: Context,
    x: List,
    subset: Promise | Missing = MISSING,
    select: Promise | Missing = MISSING,
    drop: Value = False,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """The rows that meet a condition, and the selected columns."""
    if len(dots):
        warn_of_extras(dots, as_call_of("subset.data.frame", ctx.call))
    rows = Logical(np.ones(row_count(x)))
    if subset is not MISSING:
        rows = _kept(evaluate(subset.expr, data_mask(x, subset.env)))
    if select is MISSING and drop is False and len(rows) == row_count(x) and _is_bare(x):
        return take_frame(x, rows.data.nonzero()[0], False)
    return call("[", x, rows, selected_columns(select, column_names(x)), drop=drop)


def _is_bare(frame: List) -> bool:
    return len(attrs_of(frame)) == 3 and explicit_class(frame) == ["data.frame"]


@builtin("subset.matrix")
def subset_matrix(
    x: Value,
    subset: Value = MISSING,
    select: Promise | Missing = MISSING,
    drop: Value = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The rows of a matrix that meet a condition, and the selected columns."""
    columns = True if select is MISSING else selected_columns(select, dimnames_of(x)[1] or [])
    return call("[", x, True if subset is MISSING else _kept(subset), columns, drop=drop)


@builtin("transform", dispatch="generic")
def transform(__data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """A data frame with columns added or replaced, each computed from the original columns.

    _data: the data frame.
    ...: name = expression for each new column.

    Example:
        transform(women, bmi = 703 * weight / height^2)
    """
    return transform_frame(
        call("as.data.frame", Promise(Symbol("_data"), current().calling_env, __data)), dots
    )


@builtin("transform.data.frame")
def transform_frame(__data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """A data frame with columns added or replaced."""
    names = column_names(__data)
    results = [
        (name, evaluate(promise.expr, data_mask(__data, promise.env)))
        for name, promise in dots.items()
        if promise is not MISSING
    ]
    replaced = [(name, value) for name, value in results if name in names]
    added = [(name, value) for name, value in results if name and name not in names]
    if replaced:
        at = np.array([names.index(name) + 1 for name, _ in replaced])
        __data = data_frame(
            Dots([call("[<-", __data, at, value=named_list(replaced))]), check_names=False
        )
    if not added:
        return __data
    arguments = {"": __data} | dict(added) | {"check.names": False}
    return call_with("data.frame", list(arguments.values()), list(arguments))


@generic("within")
def within(data: Value, expr: Value, dots: Dots = NO_DOTS) -> Value:
    """A data frame or list, changed by the assignments of an expression run among its columns."""


@builtin("within.data.frame", "within.list")
def within_list(data: List, expr: Promise, dots: Dots = NO_DOTS) -> Value:
    """A data frame or list after an expression's assignments; the newest column comes first."""
    if dots.get("keepAttrs") is False:
        raise unsupported("keepAttrs = FALSE")
    mask = data_mask(data, expr.env)
    evaluate(expr.expr, mask)
    values = {name: mask.get(name) for name in reversed(list(mask.vars))}
    if is_data_frame(data):
        values = {name: value for name, value in values.items() if value is not None}
    removed = [name for name in column_names(data) if name and name not in values]
    data = call("[<-", data, Character(list(values)), value=List(list(values.values())))
    return call("[<-", data, Character(removed), value=None) if removed else data
