"""Tables from a formula, and tables with their margins."""

from __future__ import annotations

from math import prod

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, match_function, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    box,
    class_of,
    coerce,
    dim_of,
    dimnames_of,
    get_attr,
    inherits,
    is_call,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    make_array,
    names_of,
    set_attr,
    set_attrs,
    set_class,
    unsupported,
)

from ..base.columns import column_names
from ..base.factor import add_na, factor
from ..base.grouping import Groups
from ..base.shapes import margin_axes
from ..base.table import cell_numbers, count_cells


def formula_frame(formula: Value, data: Value, subset: Promise | Missing, na_action: Value) -> List:
    """The model frame of a formula; a table or matrix serves as data too."""
    if inherits(data, "table") or is_matrix(data):
        data = call("as.data.frame", data)
    given = {"formula": formula, "data": data, "subset": subset, "na.action": na_action}
    given = {name: value for name, value in given.items() if value is not MISSING}
    return call_with("model.frame", list(given.values()), list(given))


def _cell_totals(counts: Value, factors: list[Value], shape: Integer, na_rm: bool) -> Value:
    if is_factor(counts):
        raise RError("‘sum’ not meaningful for factors")
    if is_character(counts):
        raise RError("invalid 'type' (character) of argument")
    sizes = list(dim_of(shape) or ())
    groups = Groups(cell_numbers(factors, sizes), prod(sizes))
    numbers = as_doubles(counts).reshape(-1, len(factors[0])) if len(counts) else np.empty((1, 0))
    if na_rm:
        numbers = np.where(np.isnan(numbers), 0, numbers)
    totals = Double(np.concatenate([groups.sums(column) for column in numbers]), shape.attrs)
    if is_matrix(counts):
        dimnames = get_attr(shape, "dimnames")
        responses = dimnames_of(counts)[1]
        labels = [
            *dimnames.data,
            responses and Character([name or f"V{at}" for at, name in enumerate(responses, 1)]),
        ]
        titles = {"names": Character([*column_names(dimnames), ""])}
        layout = {"dim": Integer([*sizes, len(numbers)]), "dimnames": List(labels, titles)}
        totals = set_attrs(totals, layout)
    return coerce(totals, Integer) if type(counts) in (Integer, Logical) else totals


@builtin("xtabs")
def xtabs(
    ctx: Context,
    formula: Value = MISSING,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    sparse: bool = False,
    na_action: Value = MISSING,
    na_rm: bool = False,
    addNA: bool = False,
    exclude: Value = MISSING,
    drop_unused_levels: bool = False,
) -> Value:
    """A table of counts, or of totals of the left side, by the variables of a formula.

    formula: ~ a + b to count rows; n ~ a + b to add up the column n.
    data: a data frame.
    subset: a condition for the rows to use.

    Example:
        xtabs(~ cyl + gear, data = mtcars)
    """
    if sparse:
        raise unsupported("xtabs(sparse = TRUE)")
    if formula is MISSING and data is MISSING:
        raise RError("must supply either 'formula' or 'data'")
    if is_data_frame(formula) and data is MISSING:
        data = formula
    formula = call("as.formula", "~ ." if formula is MISSING else formula, env=ctx.env)
    if type(formula) is not Call or not inherits(formula, "formula"):
        raise RError("'formula' missing or incorrect")
    if _has_interaction(formula.args[-1]):
        raise RError("interactions are not allowed")
    frame = formula_frame(formula, data, subset, "na.pass" if na_action is MISSING else na_action)
    start = len(formula.args) - 1
    unwanted = (None if addNA else Character((None, "NaN"))) if exclude is MISSING else exclude
    factors: list[Value] = []
    for column in frame.data[start:]:
        if not is_factor(column):
            column = factor(column, exclude=unwanted)
        elif exclude is not MISSING:
            column = factor(column, call("levels", column), exclude=exclude)
        column = add_na(column, True) if addNA else column
        factors.append(call("droplevels", column) if drop_unused_levels else column)
    if not factors:
        raise RError("nothing to tabulate")
    table = count_cells(factors, column_names(frame)[start:])
    if start:
        table = _cell_totals(box(frame.data[0]), factors, table, na_rm)
    return set_attr(set_class(table, "xtabs", "table"), "call", ctx.match_call())


def _has_interaction(expr: Value) -> bool:
    if is_call(expr, "+", "("):
        return any(map(_has_interaction, expr.args))
    return is_call(expr, "*", ":", "/", "%in%")


@builtin("print.xtabs", visible=False)
def print_xtabs(x: Value, na_print: Value = "", dots: Dots = NO_DOTS) -> Value:
    """Print a table made by `xtabs`."""
    call("print.table", set_attr(x, "call", None), dots, na_print=na_print)
    return x


def _named_functions(value: Value, expr: Value) -> list[tuple[str, Value]]:
    """A function, or each of a list of them, under its name in the list or else as written."""
    if not isinstance(value, List):
        return [(call("deparse1", expr), value)]
    written = expr.args if is_call(expr, "list", "c") else [Symbol("")] * len(value)
    return [
        (name or (arg.name if type(arg) is Symbol else ""), element)
        for name, element, arg in zip(column_names(value), value.data, written, strict=True)
    ]


def _margin_functions(value: Value, expr: Value, count: int) -> list[list[tuple[str, Value]]]:
    """For each margin, its labels and functions."""
    outer = _named_functions(value, expr)
    if len(outer) == 1:
        outer = outer * count
    elif len(outer) != count:
        raise RError(
            f"length of FUN, {len(outer)},\n does not match the length of the margins, {count}"
        )
    written = expr.args if is_call(expr, "list", "c") else [None]
    return [
        _named_functions(element, written[at % len(written)])
        if isinstance(element, List)
        else [(name, element)]
        for at, (name, element) in enumerate(outer)
    ]


@builtin("addmargins")
def add_margins(
    ctx: Context, A: Value, margin: Value = MISSING, FUN: Value = MISSING, quiet: bool = False
) -> Value:
    """A table with its totals as a last row and column.

    A: a table or matrix.
    margin: the dimensions to extend; 1 adds a row, 2 a column.
    FUN: a function to use in place of the sum, or a list of them.

    Example:
        addmargins(table(mtcars$cyl, mtcars$am))
    """
    dim = dim_of(A)
    if dim is None:
        raise RError("'A' must be an array or table")
    axes = list(range(len(dim))) if margin is MISSING else margin_axes(A, margin)
    functions = [[("Sum", "sum")]] * len(axes)
    if FUN is not MISSING:
        functions = _margin_functions(FUN, ctx.expr("FUN"), len(axes))
    titles = names_of(get_attr(A, "dimnames"))
    labels = [part or [""] * size for part, size in zip(dimnames_of(A), dim, strict=True)]
    cells = as_array(A)
    for axis, named in zip(axes, functions, strict=True):
        lines = np.moveaxis(cells, axis, -1)
        flat = lines.reshape(prod(lines.shape[:-1]), lines.shape[-1])
        for number, (name, function) in enumerate(named, 1):
            function = match_function(function, ctx.env)
            results = [as_doubles(call(function, Double(line)))[0] for line in flat]
            edge = np.expand_dims(np.reshape(results, lines.shape[:-1]), axis)
            cells = np.concatenate([cells, edge], axis)
            labels[axis] = [*labels[axis], name or f"Margin {axis + 1}.{number}"]
    if FUN is not MISSING and not quiet and len(axes) > 1:
        write_lines("Margins computed over dimensions", "in the following order:")
        write_lines(*(f"{n}: {titles[at] if titles else ''}" for n, at in enumerate(axes, 1)))
    result = make_array(cells, labels, titles)
    return set_class(result, "table", *class_of(result)) if inherits(A, "table") else result
