"""Summaries of columns within groups of rows."""

from __future__ import annotations

import numpy as np

from minir.runtime import REQUIRED, Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Call,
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
    Vector,
    as_array,
    as_doubles,
    as_strings,
    attrs_of,
    automatic_rows,
    box,
    current,
    get_attr,
    inherits,
    is_data_frame,
    is_matrix,
    length_of,
    levels_of,
    make_dimnames,
    make_frame,
    make_list,
    names_of,
    row_count,
    set_attrs,
)

from ..base.columns import column_names, named_columns, rebuilt, repeat_rows, size_of, take_rows
from ..base.factor import as_factor, interaction, zero_based
from ..base.grouping import Groups, all_combinations, combine_codes
from .cross_tabulation import formula_frame


def _simplified(results: List) -> Value:
    """One value a group as a vector, several as a matrix; a list if their numbers differ."""
    lengths = {length_of(result) for result in results.data}
    if len(lengths) != 1 or lengths == {0}:
        return results
    first, width = results.data[0], lengths.pop()
    flat = box(call("unlist", results, recursive=False, use_names=False))
    if width == 1:
        alike = attrs_of(first).get("class") is not None and isinstance(first, Atomic)
        if alike and not inherits(first, "factor", "table"):
            return box(call("unname", call("c", *results.data)))
        return flat
    cells = flat.take(np.arange(len(flat)).reshape(-1, width).ravel("F"))
    shape = {
        "dim": Integer((len(results), width)),
        "dimnames": make_dimnames((None, names_of(first))),
    }
    return set_attrs(cells, shape)


def _key_column(key: Value, coded: Value, codes: Array) -> Value:
    """For each group, a value of the key in its own type."""
    rows = np.full(len(levels_of(coded)) + 1, -1)
    rows[np.maximum(coded.data, 0)] = np.arange(len(coded))
    if key is coded:
        return take_rows(Integer(np.arange(1, len(rows)), _factor_attrs(key)), codes)
    return call("unname", take_rows(key, rows[codes + 1]))


def _factor_attrs(coded: Value) -> dict[str, Value]:
    return {name: kept for name, kept in attrs_of(coded).items() if name != "names"}


@builtin("aggregate", dispatch="generic")
def aggregate(x: Value, dots: LazyDots = NO_DOTS) -> Value:
    """A data frame with a summary of some columns for each group of rows.

    x: a formula such as y ~ group, or the data to summarize.
    data: with a formula, the data frame.
    by: without a formula, a list of grouping variables.
    FUN: the summary; further arguments go to it.

    Example:
        aggregate(len ~ supp + dose, data = ToothGrowth, FUN = mean)
    """
    is_table = type(x) is List or is_matrix(x) or inherits(x, "table")
    frame = call("as.data.frame", x) if is_table else make_frame({"x": x})
    return call("aggregate.data.frame", frame, dots)


@builtin("aggregate.data.frame")
def aggregate_frame(
    x: Value,
    by: Value,
    FUN: Function = REQUIRED,
    dots: Dots = NO_DOTS,
    simplify: bool = True,
    drop: bool = True,
) -> Value:
    """Summarize each column within the groups that a list of variables, or a formula, defines."""
    if inherits(by, "formula"):
        return call("aggregate.formula", by, x, FUN, dots, simplify=simplify, drop=drop)
    x = x if is_data_frame(x) else call("as.data.frame", x)
    if not row_count(x):
        raise RError("no rows to aggregate")
    if not isinstance(by, List):
        raise RError("'by' must be a list")
    if any(size_of(key) != row_count(x) for key in by.data):
        raise RError("arguments must have same length")
    factors = [as_factor(key) for key in by.data]
    sizes = [len(levels_of(coded)) for coded in factors[::-1]]
    keys = [zero_based(coded) for coded in factors[::-1]]
    codes, cells = combine_codes(keys or [np.zeros(row_count(x), int)], sizes or [1], drop)
    if not drop:
        cells = all_combinations(sizes or [1])
    groups = Groups(codes, len(cells[0]))
    pairs = [
        (name or f"Group.{at + 1}", _key_column(key, factors[at], cells[-1 - at]))
        for at, (name, key) in enumerate(named_columns(by))
    ]
    filled = groups.sizes > 0
    for name, column in named_columns(x):
        pieces = named_columns(call("as.data.frame", column)) if is_matrix(column) else None
        for label, piece in pieces or [(name, column)]:
            results = groups.apply(box(piece), FUN, dots)
            if not simplify:
                results = List(results.items())
            elif isinstance(results, List):
                results = _simplified(results)
            if not drop:
                results = take_rows(results, np.where(filled, filled.cumsum() - 1, -1))
            inner = pieces and len(x.data) > 1
            pairs.append((f"{name}.{label}" if inner else label, results))
    names, columns = [name for name, _ in pairs], [column for _, column in pairs]
    return rebuilt(make_frame({}), columns, names, automatic_rows(groups.count))


@builtin("aggregate.formula")
def aggregate_by_formula(
    x: Value,
    data: Value = MISSING,
    FUN: Function = REQUIRED,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
) -> Value:
    """Summarize the formula's left side within the groups of its right side."""
    if type(x) is not Call or len(x.args) != 2:
        raise RError("formula 'x' must have both left and right hand sides")
    if x.args[0] is Symbol("."):
        grouping = set(as_strings(call("all.vars", x.args[1])))
        rest = [Symbol(name) for name in column_names(data) if name not in grouping]
        x = Call(x.function, [Call(Symbol("cbind"), rest), x.args[1]], attrs=x.attrs)
    frame = formula_frame(x, data, subset, "na.omit" if na_action is MISSING else na_action)
    (name, response), *keys = named_columns(frame)
    values = make_frame({name: response})
    return call("aggregate.data.frame", values, make_list(keys), FUN, dots)


@builtin("aggregate.ts")
def aggregate_series(
    x: Value,
    nfrequency: float | Missing = MISSING,
    FUN: Function | Missing = MISSING,
    ndeltat: float = 1,
    ts_eps: float = 1e-5,
    dots: Dots = NO_DOTS,
) -> Value:
    """A time series of lower frequency: a summary, by default the sum, of each run of values."""
    start, _, frequency = as_doubles(get_attr(x, "tsp")).tolist()
    wanted = 1 / ndeltat if nfrequency is MISSING else nfrequency
    if wanted == frequency:
        return x
    run = round(frequency / wanted)
    if not run or abs(frequency / wanted - run) > ts_eps:
        raise RError(f"cannot change frequency from {frequency:g} to {wanted:g}")
    count = row_count(x) // run
    if not count:
        raise RError("'ts' object must have one or more observations")
    runs = as_array(x, type(x))[: count * run].reshape((run, -1), order="F").T
    function = "sum" if FUN is MISSING else FUN
    values = box(call("c", *(call(function, type(x)(part), dots) for part in runs)))
    shape = {"dim": Integer((count, len(values) // count)), "dimnames": get_attr(x, "dimnames")}
    tsp = Double([start, start + (count - 1) / wanted, wanted])
    layout = (shape if is_matrix(x) else {}) | {"tsp": tsp, "class": get_attr(x, "class")}
    return set_attrs(values.with_attrs(None), layout)


@builtin("ave", first="...")
def group_average(x: Vector, dots: Dots = NO_DOTS, FUN: Function | Missing = MISSING) -> Value:
    """Each value replaced by the mean, or another function, of its group."""
    function = current().builtin("mean") if FUN is MISSING else FUN
    if not len(dots):
        return call("[<-", x, MISSING, value=call(function, x))
    coded = interaction(dots, drop=True)
    if len(coded) != len(x):
        return call("split<-", x, coded, value=call("lapply", call("split", x, coded), function))
    groups = Groups(zero_based(coded), len(levels_of(coded)))
    results = groups.apply(x, function, NO_DOTS)
    if isinstance(results, Atomic):
        values = type(results)(results.data.repeat(groups.sizes))
    else:
        pairs = zip(results.data, groups.sizes.tolist(), strict=True)
        values = call("c", *(repeat_rows(result, size) for result, size in pairs))
    return call("[<-", x, groups.order + 1, value=values) if groups.count else x
