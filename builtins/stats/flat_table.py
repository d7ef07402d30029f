"""Flat tables: a table of many dimensions laid out as a matrix."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, int_option
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Integer,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_integers,
    as_strings,
    box,
    dim_of,
    get_attr,
    inherits,
    is_character,
    make_array,
    make_matrix,
    row_count,
    set_class,
)

from ..base.columns import column_names, named_columns
from ..base.dimensions import provide_dimnames
from ..base.table import table
from .cross_tabulation import formula_frame

Variables = list[tuple[str, list[Any]]]
Method = Literal["non.compact", "row.compact", "col.compact", "compact"]


def _variables(x: Value, side: str) -> Variables:
    return [(name, as_strings(part)) for name, part in named_columns(get_attr(x, side) or List([]))]


def _sizes(variables: Variables) -> list[int]:
    return [len(labels) for _, labels in variables]


def _picked(which: Value, titles: list[str], name: str) -> list[int]:
    if is_character(which):
        picked = as_integers(call("pmatch", which, Character(titles))).tolist()
    else:
        picked = as_integers(which).tolist()
    if not all(1 <= number <= len(titles) for number in picked):
        raise RError(f"incorrect specification for '{name}'")
    return [number - 1 for number in picked]


@builtin("ftable", dispatch="generic")
def ftable(
    dots: Dots = NO_DOTS, exclude: Value = MISSING, row_vars: Value = None, col_vars: Value = None
) -> Value:
    """A table of several variables, flattened so that it prints as one block."""
    if not len(dots):
        raise RError("nothing to tabulate")
    x = dots.values[0]
    if inherits(x, "ftable"):
        x = unflatten(x)
    elif isinstance(x, List) or len(dim_of(x) or ()) < 2:
        x = table(dots.without("dnn"), exclude, dnn=dots.get("dnn", MISSING))
    dimnames = get_attr(provide_dimnames(x), "dimnames")
    titles, axes = column_names(dimnames), range(len(dimnames))
    rows = None if row_vars is None else _picked(row_vars, titles, "row.vars")
    columns = None if col_vars is None else _picked(col_vars, titles, "col.vars")
    if columns is None:
        columns = [axes[-1]] if rows is None else [at for at in axes if at not in rows]
    if rows is None:
        rows = [at for at in axes if at not in columns]
    if len({*rows, *columns}) < len(rows + columns):
        raise RError("a variable cannot be in 'row.vars' and 'col.vars', or in either twice")
    if len(rows + columns) < len(axes):
        x = box(call("marginSums", x, np.array(rows + columns, int) + 1))
        cells = as_array(x, type(x))
    else:
        cells = as_array(x, type(x)).transpose(rows + columns)
    shape = (prod(cells.shape[: len(rows)]), prod(cells.shape[len(rows) :]))
    attrs = {"dim": Integer(shape), "class": Character(["ftable"])}
    for side, picked in (("row.vars", rows), ("col.vars", columns)):
        names = {"names": Character([titles[at] for at in picked])}
        attrs[side] = List([dimnames.data[at] for at in picked], names)
    return type(x)(cells.reshape(shape).ravel("F"), attrs)


@builtin("ftable.formula")
def ftable_by_formula(
    formula: Value,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """A flat table with the formula's left side across and its right side down."""
    if type(formula) is not Call or len(formula.args) != 2:
        raise RError("'formula' must have both left and right hand sides")
    sides = [None if side is Symbol(".") else call("all.vars", side) for side in formula.args]
    if sides == [None, None]:
        raise RError("'formula' has '.' in both left and right hand sides")
    if inherits(data, "ftable", "table") or len(dim_of(data) or ()) > 2:
        return ftable(Dots([data]), row_vars=sides[1], col_vars=sides[0])
    both = Call(formula.function, [Call(Symbol("+"), formula.args[::-1])], attrs=formula.attrs)
    frame = formula_frame(both, data, subset, na_action)
    return call("ftable", frame, dots, row_vars=sides[1], col_vars=sides[0])


@builtin("as.table.ftable")
def unflatten(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A flat table as an ordinary one."""
    variables = _variables(x, "row.vars") + _variables(x, "col.vars")
    cells = as_array(x, type(x)).reshape(_sizes(variables))
    labels, titles = [labels for _, labels in variables], [name for name, _ in variables]
    return set_class(make_array(cells, labels, titles, type(x)), "table")


@builtin("as.data.frame.ftable")
def flat_table_as_frame(
    x: Value, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame with a row for each cell."""
    return call("as.data.frame", unflatten(x), row_names=row_names)


@builtin("as.matrix.ftable")
def flat_table_as_matrix(x: Value, sep: str = "_", dots: Dots = NO_DOTS) -> Value:
    """A flat table as a matrix with joined labels."""
    sides = [_variables(x, "row.vars"), _variables(x, "col.vars")]
    labels = [[sep.join(cell) for cell in product(*(part for _, part in side))] for side in sides]
    titles = [sep.join(name for name, _ in side) for side in sides]
    return make_array(as_array(x, type(x)), labels, titles, type(x))


def _label_block(variables: Variables, mark: str) -> Array:
    """A column for each variable, with each label only on the first line that it covers."""
    sizes = _sizes(variables)
    block = np.full((prod(sizes), len(sizes)), "", object)
    for at, (_, labels) in enumerate(variables):
        marked = [f"{mark}{'NA' if label is None else label}{mark}" for label in labels]
        block[:: max(prod(sizes[at + 1 :]), 1), at] = marked * prod(sizes[:at])
    return block


def _layout(
    x: Value, mark: str, digits: int, method: str, lsep: str, dots: Dots
) -> tuple[Array, int]:
    """The cells of a flat table as text, and how many of the columns hold labels."""
    rows, columns = _variables(x, "row.vars"), _variables(x, "col.vars")
    if not rows and method in ("col.compact", "compact"):
        method = "non.compact" if method == "col.compact" else "row.compact"
    if not columns and method in ("row.compact", "compact"):
        method = "non.compact" if method == "row.compact" else "col.compact"
    top = len(columns) + (method in ("non.compact", "col.compact"))
    left = len(rows) + (method in ("non.compact", "row.compact"))
    height, width = dim_of(x) or (0, 0)
    if (height, width) != (prod(_sizes(rows)), prod(_sizes(columns))):
        raise RError("the labels of the flat table do not fit its counts")
    cells = np.full((top + height, left + width), "", object)
    cells[top - 1, : len(rows)] = [f"{mark}{name}{mark}" for name, _ in rows]
    cells[: len(columns), left - 1] = [f"{mark}{name}{mark}" for name, _ in columns]
    if method == "compact":
        cells[top - 1, left - 1] = rows[-1][0] + lsep + columns[-1][0]
    cells[top:, : len(rows)] = _label_block(rows, mark)
    cells[: len(columns), left:] = _label_block(columns, mark).T
    counts = type(x)(x.data)
    texts = np.array(
        as_strings(call("format", counts, dots.without("zero.print"), digits=digits)), object
    )
    if dots.get("zero.print") is not None:
        texts[counts.data == 0] = dots.get("zero.print")
    cells[top:, left:] = texts.reshape((height, width), order="F")
    return cells, left


@builtin("format.ftable")
def format_flat_table(
    x: Value,
    quote: bool = True,
    digits: int | Missing = MISSING,
    method: Method = "non.compact",
    lsep: str = " | ",
    justify: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """A flat table, labels and all, as a matrix of aligned text."""
    digits = int_option("digits") if digits is MISSING else digits
    cells, left = _layout(x, '"' if quote else "", digits, method, lsep, dots)
    sides = ["left", "right"] if justify is MISSING else as_strings(justify)
    for at in range(cells.shape[1]):
        side = sides[0 if at < left else -1]
        cells[:, at] = as_strings(call("format", Character(cells[:, at]), justify=side))
    return make_matrix(cells)


@builtin("write.ftable", visible=False)
def write_flat_table(
    x: Value,
    file: Value = "",
    quote: bool = True,
    append: bool = False,
    digits: Value = MISSING,
    sep: str = " ",
    dots: Dots = NO_DOTS,
) -> Value:
    """Write a flat table as text."""
    if not inherits(x, "ftable"):
        raise RError("'x' must be an \"ftable\" object")
    cells = as_array(call("format.ftable", x, dots, quote=quote, digits=digits), Character)
    text = "".join(sep.join(row) + "\n" for row in cells.tolist())
    call("cat", text, file=file, append=append)
    return x


@builtin("print.ftable", visible=False)
def print_flat_table(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a flat table."""
    return write_flat_table(x, quote=False, digits=digits, dots=dots)


@builtin("head.ftable", "tail.ftable")
def flat_table_end(ctx: Context, x: Value, n: Value = 6, dots: Dots = NO_DOTS) -> Value:
    """The first or last rows of a flat table, as text."""
    cells = as_array(call("format.ftable", x), Character)
    heading = len(cells) - row_count(x)
    rows = as_integers(call(ctx.generic, np.arange(1, row_count(x) + 1), n)) - 1 + heading
    if ctx.generic == "head":
        rows = np.concatenate([np.arange(heading), rows])
    blank = make_matrix(cells[rows], [""] * len(rows), [""] * cells.shape[1])
    return call("noquote", blank)
