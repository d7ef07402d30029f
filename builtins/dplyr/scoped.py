"""The superseded verbs that end in `_all`, `_at` and `_if`."""

from __future__ import annotations

import itertools
from functools import partial, reduce

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    NO_DOTS,
    Call,
    Dots,
    LazyDots,
    List,
    Value,
    as_bool,
    as_logicals,
    as_str,
    box,
    current,
    get_attr,
    is_call,
    is_character,
    is_numeric,
    make_call,
    make_list,
    names_of,
    set_attr,
    type_of,
)

from ..base.columns import column_names
from ..rlang.quosures import Quo, as_function, as_quo, capture, capture_dots
from ..tibble.vectors import columns_of, frame_rows, group_names, like
from ..tidyselect.selection import select_columns
from .across import Step, column_step
from .columns import renaming, selected
from .computing import run_steps, summarised
from .groups import mask_of
from .rows import rows_where


def _scope(
    variant: str, frame: Value, dots: Dots, skip_groups: bool
) -> tuple[list[str], Value, Dots]:
    """The columns, the functions and the further arguments of a scoped verb."""
    columns = {
        name: column
        for name, column in columns_of(frame).items()
        if not (skip_groups and name in group_names(frame))
    }
    rest = list(dots.items())

    def take(*names: str) -> Value:
        at = next(
            (
                at
                for wanted in (names, ("",))
                for at, (name, _) in enumerate(rest)
                if name in wanted
            ),
            None,
        )
        return None if at is None else rest.pop(at)[1]

    chooser = None if variant == "all" else take(".vars", ".predicate")
    if variant == "all":
        names = list(columns)
    elif variant == "if":
        tests = (
            as_logicals(chooser)
            if type_of(chooser) == "logical"
            else [as_bool(call(as_function(chooser), column)) for column in columns.values()]
        )
        names = list(itertools.compress(columns, tests))
    else:
        items = chooser.data if isinstance(chooser, List) else [chooser]
        offered = columns_of(frame) if is_numeric(chooser) else columns
        names = list(
            select_columns([as_quo(item, current().calling_env) for item in items], offered)
        )
    functions = take(".funs", ".vars_predicate")
    return names, functions, Dots([value for _, value in rest], [name for name, _ in rest])


def _scoped_steps(names: list[str], functions: Value, dots: Dots) -> list[Step]:
    items = (
        functions.data
        if isinstance(functions, List)
        else box(functions).items()
        if is_character(functions)
        else [functions]
    )
    given = names_of(functions) or [""] * len(items)
    if len(items) == 1 and not given[0]:
        return [column_step(name, name, items[0], dots) for name in names]
    labels = [
        label
        or (
            item
            if type(item) is str
            else item.args[-1].name
            if is_call(item, "~") and type(item.args[-1]) is Call
            else f"fn{at}"
        )
        for at, (label, item) in enumerate(zip(given, items, strict=True), 1)
    ]
    return [
        column_step(f"{name}_{label}" if len(names) > 1 else label or name, name, item, dots)
        for label, item in zip(labels, items, strict=True)
        for name in names
    ]


@builtin(
    "mutate_all",
    "mutate_at",
    "mutate_if",
    "transmute_all",
    "transmute_at",
    "transmute_if",
    "summarise_all",
    "summarise_at",
    "summarise_if",
    "summarize_all",
    "summarize_at",
    "summarize_if",
)
def compute_scoped(ctx: Context, _tbl: Value, dots: Dots = NO_DOTS) -> Value:
    """Change or summarise all columns, those named, or those that pass a test."""
    verb, _, variant = ctx.generic.rpartition("_")
    mask, steps = mask_of(_tbl), _scoped_steps(*_scope(variant, _tbl, dots, True))
    if verb.startswith("summari"):
        return summarised(_tbl, mask, [steps])
    made = run_steps(steps, mask)
    return like(
        _tbl,
        mask.columns
        if verb == "mutate"
        else {name: mask.columns[name] for name in [*mask.keys, *made]},
    )


@builtin("select_all", "select_at", "select_if", "rename_all", "rename_at", "rename_if")
def select_scoped(ctx: Context, _tbl: Value, dots: Dots = NO_DOTS) -> Value:
    """Keep or rename all columns, those named, or those that pass a test."""
    verb, _, variant = ctx.generic.rpartition("_")
    names, function, rest = _scope(variant, _tbl, dots, False)
    function = function.data[0] if isinstance(function, List) else function
    selection = renaming(names, function, rest) if function else {name: name for name in names}
    return selected(
        _tbl,
        selection if verb == "select" else {name: name for name in column_names(_tbl)} | selection,
    )


@builtin(
    "group_by_all",
    "group_by_at",
    "group_by_if",
    "arrange_all",
    "arrange_at",
    "arrange_if",
    "distinct_all",
    "distinct_at",
    "distinct_if",
)
def keyed_scoped(ctx: Context, _tbl: Value, dots: Dots = NO_DOTS) -> Value:
    """Group, sort or thin by all columns, those named, or those that pass a test."""
    verb, _, variant = ctx.generic.rpartition("_")
    names, function, rest = _scope(variant, _tbl, dots, False)
    keys = [Promise(step.quo.expr, ctx.env) for step in _scoped_steps(names, function, NO_DOTS)]
    return call(f"dplyr::{verb}", _tbl, Dots(keys, names), rest)


@builtin("all_vars", "any_vars")
def row_test(ctx: Context, expr: Promise) -> Value:
    """A condition on `.` that all, or any, of the columns of a scoped filter must meet."""
    return set_attr(capture(expr).as_value(), "operator", "&" if ctx.generic == "all_vars" else "|")


@builtin("filter_all", "filter_at", "filter_if")
def filter_scoped(ctx: Context, _tbl: Value, dots: Dots = NO_DOTS) -> Value:
    """Keep the rows where several columns meet a condition."""
    names, test, rest = _scope(ctx.generic.rpartition("_")[2], _tbl, dots, False)
    operator = get_attr(test, "operator") or "&"
    tests = [step.quo.expr for step in _scoped_steps(names, test, rest)]
    expr = reduce(partial(make_call, operator), tests, operator == "&")
    return frame_rows(_tbl, np.flatnonzero(rows_where([Quo(expr, ctx.env)], mask_of(_tbl))))


@builtin("funs")
def function_list(dots: LazyDots = NO_DOTS) -> Value:
    """Functions for a scoped verb, each a name or a call that uses `.`."""
    quos = capture_dots(dots)
    functions = [quo.as_value() if type(quo.expr) is Call else as_str(quo.expr) for quo in quos]
    return make_list(zip([quo.name for quo in quos], functions, strict=True))
