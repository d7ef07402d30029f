"""Applying the same functions to several columns."""

from __future__ import annotations

from functools import partial, reduce
from typing import NamedTuple

from minir.runtime import Builtin, Context, Promise, builtin, call
from minir.values import (
    NO_DOTS,
    Call,
    Dots,
    Environment,
    LazyDots,
    List,
    Symbol,
    Value,
    as_str,
    current,
    is_call,
    names_of,
)

from ..rlang.masks import Mask, active_mask, outside_mask
from ..rlang.quosures import Quo, as_function, capture, capture_dots
from ..stringr.interpolation import interpolated
from ..tibble.vectors import Columns, common_size, make_tibble, recycled, stacked
from ..tidyselect.selection import select_columns


class Step(NamedTuple):
    """One result of a verb; `column` is the column that `across` makes it from."""

    quo: Quo
    column: str | None = None


def free_columns(mask: Mask) -> Columns:
    return {name: column for name, column in mask.columns.items() if name not in mask.keys}


def column_step(name: str, column: str, function: Value, dots: Dots) -> Step:
    expr = (
        Symbol(column)
        if function is None
        else Call(as_function(function), [Symbol(column), *dots.values], ["", *dots.names])
    )
    return Step(Quo(expr, current().calling_env, name), column)


def _chosen(cols: Promise | None, offered: dict[str, Value]) -> dict[str, str]:
    if cols is None:
        return {name: name for name in offered}
    return select_columns([outside_mask(capture(cols))], offered)


def _steps(
    mask: Mask, cols: Promise | None, functions: Value, dots: Dots, template: str | None
) -> list[Step]:
    offered = free_columns(mask)
    chosen = _chosen(cols, offered)
    is_list = isinstance(functions, List)
    items = functions.data if is_list else [functions]
    labels = [
        label or str(at) for at, label in enumerate(names_of(functions) or [""] * len(items), 1)
    ]
    template = template or ("{.col}_{.fn}" if is_list else "{.col}")
    steps: list[Step] = []
    for column, shown in chosen.items():
        for label, function in zip(labels, items, strict=True):
            scope = Environment(
                current().calling_env, {".col": shown, ".fn": label, "col": shown, "fn": label}
            )
            steps.append(column_step(as_str(interpolated(template, scope)), column, function, dots))
    return steps


def _results(mask: Mask, steps: list[Step]) -> Columns:
    results: Columns = {}
    for quo, mask.column in steps:
        results[quo.name] = mask.value(quo)
    return results


def expanded(quo: Quo, mask: Mask) -> list[Step]:
    """The steps of an argument. An unnamed `across` is worked out once, not in every group."""
    if quo.name or not is_call(quo.expr, "across"):
        return [Step(quo)]
    steps: list[Step] = []

    def plan(
        _cols: Promise | None = None,
        _fns: Value = None,
        dots: Dots = NO_DOTS,
        _names: str | None = None,
    ) -> None:
        steps.extend(_steps(mask, _cols, _fns, dots, _names))

    mask.value(Quo(Call(Builtin(plan), quo.expr.args, quo.expr.names), quo.env))
    return steps


@builtin("across")
def across(
    _cols: Promise | None = None,
    _fns: Value = None,
    dots: Dots = NO_DOTS,
    _names: str | None = None,
) -> Value:
    """Inside a verb, apply functions to several columns.

    .cols: the columns, chosen as in `select`.
    .fns: a function, a formula such as `~ mean(.x)`, or a named list of them.
    .names: a pattern for the new names, using `{.col}` and `{.fn}`.

    Example:
        library(dplyr)
        iris %>% summarise(across(where(is.numeric), mean))
    """
    mask = active_mask("across")
    results = _results(mask, _steps(mask, _cols, _fns, dots, _names))
    size = common_size(results.values())
    return make_tibble({name: recycled(value, size, name) for name, value in results.items()})


@builtin("if_any", "if_all")
def if_any(
    ctx: Context, _cols: Promise | None = None, _fns: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """For each row, whether a test holds in any, or all, of several columns."""
    mask, needs_all = active_mask(ctx.generic), ctx.generic == "if_all"
    tests = _results(mask, _steps(mask, _cols, _fns, dots, None)).values()
    return reduce(partial(call, "&" if needs_all else "|"), tests, needs_all)


@builtin("pick")
def pick(dots: LazyDots = NO_DOTS) -> Value:
    """Inside a verb, some columns of the current group as a tibble."""
    mask = active_mask("pick")
    return make_tibble(
        {
            new: mask.piece(name)
            for name, new in select_columns(
                list(map(outside_mask, capture_dots(dots))), free_columns(mask)
            ).items()
        }
    )


@builtin("c_across")
def c_across(cols: Promise | None = None) -> Value:
    """After `rowwise`, the values of several columns as one vector."""
    mask = active_mask("c_across")
    offered = free_columns(mask)
    return stacked([mask.piece(name) for name in _chosen(cols, offered)])
