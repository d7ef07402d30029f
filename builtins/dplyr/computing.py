"""Verbs that compute columns: `mutate`, `summarise`, `group_by` and `count`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, message, option
from minir.values import (
    BOXES,
    NO_DOTS,
    Array,
    Atomic,
    Call,
    Function,
    Integer,
    LazyDots,
    RError,
    Symbol,
    Value,
    Vector,
    as_strings,
    automatic_rows,
    current,
    field,
    is_data_frame,
    make_call,
    make_frame,
    row_count,
    type_of,
)

from ..base.columns import size_of
from ..base.grouping import Groups
from ..base.ordering import order_positions
from ..rlang.masks import Mask, no_column
from ..rlang.quosures import Quo, capture, capture_dots
from ..tibble.building import is_tibble
from ..tibble.vectors import (
    TIBBLE,
    Columns,
    columns_of,
    frame_rows,
    group_names,
    keeps_empty_groups,
    like,
    recycled,
    regrouped,
    rows_of,
    sliced,
    stacked,
    without_extras,
)
from .across import Step, expanded
from .columns import moved
from .groups import group_numbers, grouped_mask, mask_of

_MANY_GROUPS = 100


def _all_at_once(quo: Quo, mask: Mask) -> Value:
    """A count, sum, mean or extreme of every group in one pass; `None` for other code."""
    expr, groups = quo.expr, mask.groups
    if (
        groups is None
        or mask.count < _MANY_GROUPS
        or mask.rowwise
        or type(expr) is not Call
        or not groups.sizes.all()
    ):
        return None
    function = quo.env.find(expr.name, None) if expr.name else expr.function
    if function is current().builtin("dplyr::n") and not expr.args:
        return Integer(groups.sizes)
    if (
        expr.names not in (("",), ("", "na.rm"))
        or type(expr.args[0]) is not Symbol
        or not isinstance(function, Function)
    ):
        return None
    column = mask.columns.get(expr.args[0].name)
    if not isinstance(column, Atomic) or len(column) != mask.size:
        return None
    if len(expr.args) == 2:
        if expr.args[1] is not True or column.attrs or function is current().builtin("length"):
            return None
        present = ~column.missing()
        if not present.all():
            groups = Groups(group_numbers(mask)[present], mask.count)
            column = type(column)(column.data[present])
    return groups.reduce(column, function, NO_DOTS) if groups.sizes.all() else None


def _evaluated(step: Step, mask: Mask) -> tuple[list[Value] | None, Value]:
    """Each group's result; or else, where one pass finds them all, one value for each group."""
    mask.column = step.column
    whole = _all_at_once(step.quo, mask)
    return (None, whole) if whole is not None else (mask.each(step.quo), None)


def _named(quo: Quo, value: Value) -> Columns:
    return columns_of(value) if is_data_frame(value) and not quo.name else {quo.label: value}


def full_column(step: Step, mask: Mask) -> Value:
    """A step's value for each row of the table."""
    expr = step.quo.expr
    if type(expr) is Symbol and expr.name in mask.columns:
        return mask.columns[expr.name]
    parts, whole = _evaluated(step, mask)
    if parts is None:
        return rows_of(whole, group_numbers(mask))
    if all(part is None for part in parts):
        return None
    name = step.quo.name or "the result"
    if mask.groups is None or not mask.count:
        return recycled(parts[0], mask.size, name)
    if all(type(part) in BOXES for part in parts):
        return rows_of(stacked(parts, name), group_numbers(mask))
    joined = stacked(
        [recycled(part, size, name) for part, size in zip(parts, mask.sizes, strict=True)], name
    )
    places = np.empty(mask.size, np.intp)
    places[mask.groups.order] = np.arange(mask.size)
    return rows_of(joined, places)


def run_steps(steps: Sequence[Step], mask: Mask) -> list[str]:
    """Add the columns that some steps make side by side, and give their names."""
    made: Columns = {}
    for step in steps:
        made |= _named(step.quo, full_column(step, mask))
    for name, column in made.items():
        mask.put(name, column)
    return list(made)


def add_columns(quos: Sequence[Quo], mask: Mask) -> list[str]:
    names = [name for quo in quos for name in run_steps(expanded(quo, mask), mask)]
    return [name for name in dict.fromkeys(names) if name in mask.columns]


@builtin("mutate")
def mutate(
    _data: Value,
    dots: LazyDots = NO_DOTS,
    _by: Promise | None = None,
    _keep: Literal["all", "used", "unused", "none"] = "all",
    _before: Promise | None = None,
    _after: Promise | None = None,
) -> Value:
    """Add or change columns, computing them from others.

    .data: the table.
    ...: `name = expression` pairs; each may use those before it. NULL removes a column.
    .by: columns to group by for this step only.

    Example:
        library(dplyr)
        women %>% mutate(bmi = 703 * weight / height^2)
    """
    mask, quos = mask_of(_data, _by), capture_dots(dots)
    old = set(mask.columns)
    made = add_columns(quos, mask)
    columns = (
        moved(mask.columns, [name for name in made if name not in old], _before, _after)
        if _before or _after
        else mask.columns
    )
    if _keep != "all":
        used = {name for quo in quos for name in as_strings(call("all.vars", quo.expr))}
        columns = {
            name: column
            for name, column in columns.items()
            if name in made
            or name in mask.keys
            or (_keep != "none" and (name in used) == (_keep == "used"))
        }
    return without_extras(like(_data, columns))


@builtin("transmute")
def transmute(_data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Compute columns, and keep only those."""
    mask = mask_of(_data)
    made = add_columns(capture_dots(dots), mask)
    return like(
        _data,
        {
            name: mask.columns[name]
            for name in [*(key for key in mask.keys if key not in made), *made]
        },
    )


def with_keys(frame: Value, quos: Sequence[Quo]) -> tuple[Value, list[str]]:
    """A table with the columns that some expressions compute or name, and their names."""
    mask = Mask(columns_of(frame), row_count(frame))
    for quo in quos:
        if type(quo.expr) is Symbol and not quo.name and quo.expr.name not in mask.columns:
            raise no_column(quo.expr.name, mask.columns)
    names = add_columns(quos, mask)
    return like(frame, mask.columns), names


@builtin("group_by")
def group_by(
    _data: Value, dots: LazyDots = NO_DOTS, _add: bool = False, _drop: bool | None = None
) -> Value:
    """Divide a table into groups, which later verbs treat one by one.

    .data: the table.
    ...: the columns to group by.
    .add: whether to keep the present grouping too.

    Example:
        library(dplyr)
        iris %>% group_by(Species) %>% summarise(mean(Petal.Length))
    """
    frame, names = with_keys(_data, capture_dots(dots))
    drop = not keeps_empty_groups(_data) if _drop is None else _drop
    return regrouped(frame, list(dict.fromkeys(group_names(_data) * _add + names)), drop=drop)


def summarised(
    frame: Value, mask: Mask, batches: Iterable[Sequence[Step]], grouping: str | None = None
) -> Value:
    """One row for each group; with `grouping="reframe"`, any number."""
    made: dict[str, tuple[Value, Array]] = {}
    ones = np.ones(mask.count, np.intp)
    for steps in batches:
        batch: dict[str, tuple[Value, Array]] = {}
        for step in steps:
            parts, whole = _evaluated(step, mask)
            sizes = ones
            if parts is not None:
                whole = stacked(parts, step.quo.name)
                if whole is None:
                    continue
                if not isinstance(whole, Vector):
                    raise RError(
                        f"`{step.quo.label}` must be a vector, not an object of type "
                        f"{type_of(whole)}."
                    )
                sizes = np.array(
                    [1 if type(part) in BOXES else size_of(part) for part in parts[: mask.count]],
                    np.intp,
                )
            if grouping != "reframe" and (sizes != 1).any():
                raise RError(
                    f"`{step.quo.label}` must be size 1, not {sizes[sizes != 1][0]}.\n"
                    "ℹ To return more or less than 1 row per group, use `reframe()`."
                )
            batch |= {name: (column, sizes) for name, column in _named(step.quo, whole).items()}
        for name, (column, sizes) in batch.items():
            mask.put(name, column, Groups(np.arange(mask.count).repeat(sizes), mask.count))
        made |= batch
    counts = ones
    for _, sizes in made.values():
        counts = np.where(counts == 1, sizes, counts)
    owners = np.arange(mask.count).repeat(counts)
    columns = sliced(mask.keys, owners)
    for name, (column, sizes) in made.items():
        if ((sizes != 1) & (sizes != counts)).any():
            raise RError(f"Can't recycle `{name}` to the size of the other results.")
        columns[name] = rows_of(
            column, np.arange(sizes.sum()).repeat(np.where(sizes == 1, counts, 1).repeat(sizes))
        )
    result = make_frame(
        columns, automatic_rows(len(owners)), TIBBLE if is_tibble(frame) else ("data.frame",)
    )
    names = group_names(frame)
    if grouping == "rowwise":
        return regrouped(result, names, rowwise=True)
    if not names or grouping in ("drop", "reframe"):
        return result
    return regrouped(
        result,
        names if grouping == "keep" or mask.rowwise else names[:-1],
        drop=not keeps_empty_groups(frame),
    )


@builtin("summarise", "summarize", "reframe")
def summarise(
    ctx: Context,
    _data: Value,
    dots: LazyDots = NO_DOTS,
    _by: Promise | None = None,
    _groups: Literal["drop_last", "drop", "keep", "rowwise"] | None = None,
) -> Value:
    """Reduce each group to one row of summaries; `reframe` allows several rows.

    .data: the table.
    ...: `name = expression` pairs.
    .by: columns to group by for this step only.
    .groups: how the result is grouped; by default the last grouping column is dropped.

    Example:
        library(dplyr)
        mtcars %>% group_by(cyl) %>% summarise(mean = mean(mpg), sd = sd(mpg))
    """
    mask, names = mask_of(_data, _by), group_names(_data)
    grouping = "reframe" if ctx.generic == "reframe" else _groups
    result = summarised(_data, mask, (expanded(quo, mask) for quo in capture_dots(dots)), grouping)
    if (
        grouping is None
        and len(names) > 1
        and not mask.rowwise
        and option("dplyr.summarise.inform") is not False
    ):
        message(
            "`summarise()` has regrouped the output.\n"
            f"ℹ Summaries were computed grouped by {_listed(names)}.\n"
            f"ℹ Output is grouped by {_listed(names[:-1])}.\n"
            'ℹ Use `summarise(.groups = "drop_last")` to silence this message.\n'
            f"ℹ Use `summarise(.by = c({', '.join(names)}))` for per-operation grouping\n"
            "  (`?dplyr::dplyr_by`) instead."
        )
    return result


def _listed(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])}, and {names[-1]}"


@builtin("count", "tally", "add_count", "add_tally")
def count(
    ctx: Context,
    x: Value,
    dots: LazyDots = NO_DOTS,
    wt: Promise | None = None,
    sort: bool = False,
    name: str | None = None,
    _drop: bool = True,
) -> Value:
    """Count the rows for each combination of values; `add_count` keeps every row.

    x: the table.
    ...: the columns to count by.
    wt: a column to add up instead.
    sort: whether the largest counts come first.

    Example:
        library(dplyr)
        mtcars %>% count(cyl, sort = TRUE)
    """
    quos, is_tally = capture_dots(dots), ctx.generic.endswith("tally")
    weight = capture(wt) if wt else quos[0] if is_tally and quos else None
    frame, names = with_keys(x, [] if is_tally else quos)
    names = list(dict.fromkeys(group_names(x) + names))
    mask = grouped_mask(
        columns_of(frame), row_count(frame), names, drop=_drop and not keeps_empty_groups(x)
    )
    totals: Value = Integer(mask.sizes)
    if weight and weight.expr is not None:
        totals = stacked(
            mask.each(Quo(make_call("sum", weight.expr, **{"na.rm": True}), weight.env))
        )
    if name is None:
        name = "n"
        while name in (mask.columns if ctx.generic.startswith("add") else names):
            name += "n"
    if ctx.generic.startswith("add"):
        result = like(x, mask.columns | {name: rows_of(totals, group_numbers(mask))})
    else:
        result = like(x, mask.keys | {name: totals}, mask.count)
        result = regrouped(result, names[:-1]) if is_tally and names else result
    return frame_rows(result, order_positions([field(result, name)], True)) if sort else result
