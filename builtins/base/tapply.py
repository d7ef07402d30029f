"""Applying a function to each group of values or rows."""

from __future__ import annotations

from itertools import product
from math import prod

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call, int_option, write_lines
from minir.values import (
    DOTS,
    MISSING,
    NA,
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    box,
    coerce,
    dimnames_of,
    get_attr,
    inherits,
    is_data_frame,
    is_matrix,
    is_numeric,
    is_scalar_na,
    length_of,
    levels_of,
    make_call,
    make_dimnames,
    make_list,
    make_matrix,
    names_of,
    row_count,
    set_attrs,
    warn,
)

from .columns import rebuilt, size_of
from .factor import as_factor
from .grouping import Groups, distinct_values
from .iteration import EACH_ELEMENT
from .paste import texts_of
from .split import formula_variables
from .table import cell_numbers


def _is_index_list(index: Value) -> bool:
    return type(index) is List and not inherits(index, "POSIXlt")


def _spread(results: Value, groups: Groups, default: Value, simplify: bool) -> Value:
    """The groups' results over all cells, the empty ones too."""
    filled = groups.sizes > 0
    if simplify and isinstance(results, List) and {*map(type, results.data)} == {float}:
        results = Double(results.data)
    elif isinstance(results, List) and simplify and all(length_of(r) == 1 for r in results.data):
        flat = box(call("unlist", results, recursive=False, use_names=False))
        results = box(default).take(np.empty(0, np.intp)) if flat is None else flat
    elif not simplify:
        results = List(results.items())
    if len(results) == groups.count:
        return results
    cells = results.take(np.where(filled, filled.cumsum() - 1, -1))
    if isinstance(cells, List) or is_scalar_na(default):
        return cells
    return box(call("[<-", cells, ~filled, value=default))


@builtin("tapply", first="INDEX")
def tapply(
    X: Value,
    INDEX: Value,
    FUN: Function | None = None,
    dots: LazyDots = NO_DOTS,
    default: Value = NA,
    simplify: bool = True,
) -> Value:
    """A table of a function's result for each group of values.

    X: the values.
    INDEX: the groups: a factor, or a list of factors.
    FUN: the function; further arguments go to it.
    default: the entry for an empty group.

    Example:
        tapply(mtcars$mpg, mtcars$cyl, mean)
    """
    # R evaluates the groups first, which random draws show.
    return _tabulated(X, INDEX, FUN, dots, default, simplify, EACH_ELEMENT)


def _tabulated(
    X: Value,
    INDEX: Value,
    FUN: Function | None,
    dots: Dots,
    default: Value,
    simplify: bool,
    shown: Call,
) -> Value:
    if inherits(INDEX, "formula"):
        if not is_data_frame(X):
            raise RError("'X' must be a data frame when 'INDEX' is a formula")
        INDEX = formula_variables(INDEX, X)
    indices = INDEX if _is_index_list(INDEX) else List([INDEX])
    if not len(indices):
        raise RError("'INDEX' is of length zero")
    factors = [as_factor(index) for index in indices.data]
    X = box(X)
    if any(len(part) != (length_of(X) if is_matrix(X) else size_of(X)) for part in factors):
        raise RError("arguments must have same length")
    labels = [levels_of(part) for part in factors]
    sizes = [len(part) for part in labels]
    cells = cell_numbers(factors, sizes)
    if FUN is None:
        return Integer(np.where(cells < 0, NA_INTEGER, cells + 1))
    groups = Groups(cells, prod(sizes))
    results = _spread(groups.apply(X, FUN, dots, shown), groups, default, simplify)
    dimnames = make_dimnames(labels, names_of(indices)) or List([None] * len(labels))
    return results.with_attrs({"dim": Integer(sizes), "dimnames": dimnames})


@builtin("by", dispatch="generic")
def by(
    ctx: Context,
    data: Value,
    INDICES: Value,
    FUN: Function = REQUIRED,
    dots: LazyDots = NO_DOTS,
    simplify: bool = True,
) -> Value:
    """A function's result for each group of a data frame's rows.

    data: a data frame, matrix or vector.
    INDICES: the groups: a factor, or a list of factors.
    FUN: the function; further arguments go to it.

    Example:
        by(iris[1:2], iris$Species, colMeans)
    """
    if is_matrix(data):
        data = call("as.data.frame", data)
    if not _is_index_list(INDICES) and not inherits(INDICES, "formula"):
        INDICES = make_list({as_strings(call("deparse", ctx.expr("INDICES")))[0]: INDICES})
    if is_data_frame(data):
        part = make_call("[", Symbol("data"), Symbol("x"), MISSING, drop=False)
    else:
        part = make_call("[", Symbol("dd"), Symbol("x"), MISSING)
    cells = _tabulated(data, INDICES, FUN, dots, NA, simplify, make_call("FUN", part, DOTS))
    return set_attrs(cells, {"call": ctx.match_call(), "class": Character(["by"])})


builtin("by.data.frame")(by)


@builtin("print.by", visible=False)
def print_by(x: Value, dots: Dots = NO_DOTS, vsep: str | Missing = MISSING) -> Value:
    """Print each group's result under its labels."""
    rule = "-" * int(0.75 * int_option("width")) if vsep is MISSING else vsep
    labels = [part or [] for part in dimnames_of(x)]
    titles = names_of(get_attr(x, "dimnames")) or [""] * len(labels)
    for at, cell in enumerate(product(*labels[::-1])):
        if at:
            write_lines(f"{rule} ")
        pairs = zip(titles, cell[::-1], strict=True)
        write_lines(*(f"{title}: {'NA' if label is None else label}" for title, label in pairs))
        call("print", x.item(at), dots)
    return x


def _group_totals(column: Value, groups: Groups, na_rm: bool) -> Atomic:
    numbers = as_doubles(column)
    totals = groups.sums(np.where(np.isnan(numbers), 0, numbers) if na_rm else numbers)
    return coerce(Double(totals), type(box(column)))


@builtin("rowsum.data.frame")
@builtin("rowsum", dispatch="generic")
def rowsum(
    x: Value, group: Value, reorder: bool = True, na_rm: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The column totals of a matrix or data frame within each group of rows."""
    if is_data_frame(x) and not all(map(is_numeric, x.data)):
        raise RError("non-numeric data frame in rowsum")
    if not is_data_frame(x) and not is_numeric(x):
        raise RError("'x' must be numeric")
    if length_of(group) != row_count(x):
        raise RError("incorrect length for 'group'")
    if box(group).missing().any():
        warn("missing values for 'group'")
    codes, values = distinct_values(box(group), reorder)
    labels = texts_of(values)
    groups = Groups(codes, len(labels))
    frame = x if is_data_frame(x) else call("as.data.frame.matrix", call("as.matrix", x))
    totals = [_group_totals(column, groups, na_rm) for column in frame.data]
    if is_data_frame(x):
        return rebuilt(x, list(totals), rows=Character(labels))
    cells = np.array([total.data for total in totals]).T
    return make_matrix(cells, labels, dimnames_of(x)[1] if is_matrix(x) else None)
