"""Verbs that choose, rename and move columns."""

from __future__ import annotations

from collections.abc import Sequence

from minir.runtime import Promise, builtin, call, message
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    LazyDots,
    RError,
    Value,
    as_int,
    as_strings,
    inherits,
    is_call,
    is_numeric,
    make_call,
    set_names,
)

from ..base.paste import texts_of
from ..rlang.quosures import as_function, capture_dots
from ..tibble.vectors import (
    Columns,
    columns_of,
    group_names,
    keeps_empty_groups,
    like,
    regrouped,
    without_extras,
)
from ..tidyselect.selection import Selection, chosen_name, chosen_names, select_columns


def renamed(frame: Value, selection: Selection) -> Value:
    """The selected columns under their new names, which the grouping follows."""
    columns = columns_of(frame)
    if len(set(selection.values())) < len(selection):
        raise RError("Names must be unique.")
    result = like(frame, {new: columns[name] for name, new in selection.items()})
    if names := group_names(frame):
        return regrouped(
            result,
            [selection[name] for name in names],
            inherits(frame, "rowwise_df"),
            not keeps_empty_groups(frame),
        )
    return result


def selected(frame: Value, selection: Selection) -> Value:
    absent = [name for name in group_names(frame) if name not in selection]
    if absent:
        message(f"Adding missing grouping variables: {', '.join(f'`{name}`' for name in absent)}")
    return without_extras(renamed(frame, {name: name for name in absent} | selection))


@builtin("select")
def select(_data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Keep some columns.

    .data: the table.
    ...: names, ranges such as `a:c`, `-name` to drop one, or helpers such as `starts_with`.

    Example:
        library(dplyr)
        mtcars %>% select(mpg, cyl:hp) %>% head()
    """
    return selected(_data, select_columns(capture_dots(dots), columns_of(_data)))


@builtin("rename")
def rename(_data: Value, dots: LazyDots = NO_DOTS) -> Value:
    """Give columns new names.

    .data: the table.
    ...: `new = old` pairs.

    Example:
        library(dplyr)
        cars %>% rename(distance = dist) %>% head()
    """
    columns = columns_of(_data)
    return renamed(
        _data, {name: name for name in columns} | select_columns(capture_dots(dots), columns)
    )


def renaming(names: list[str], function: Value, dots: Dots) -> Selection:
    new = as_strings(call(as_function(function), Character(names), dots))
    if len(new) != len(names):
        raise RError(f"`.fn` must return a vector of length {len(names)}, not {len(new)}.")
    return dict(zip(names, new, strict=True))


@builtin("rename_with")
def rename_with(
    _data: Value, _fn: Value, _cols: Promise | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Rename columns with a function."""
    columns = columns_of(_data)
    names = chosen_names(_cols, columns) if _cols else list(columns)
    return renamed(_data, {name: name for name in columns} | renaming(names, _fn, dots))


def moved(
    columns: Columns, names: Sequence[str], before: Promise | None, after: Promise | None
) -> Columns:
    order = list(columns)
    anchors = [order.index(name) for name in chosen_names(before or after, columns)]
    at = 0 if not anchors else min(anchors) if before else max(anchors) + 1
    head = [name for name in order[:at] if name not in names]
    return {name: columns[name] for name in [*head, *names, *order[at:]]}


@builtin("relocate")
def relocate(
    _data: Value,
    dots: LazyDots = NO_DOTS,
    _before: Promise | None = None,
    _after: Promise | None = None,
) -> Value:
    """Move columns to the front, or next to another."""
    columns = columns_of(_data)
    selection = select_columns(capture_dots(dots), columns)
    return renamed(
        _data,
        {
            name: selection.get(name, name)
            for name in moved(columns, list(selection), _before, _after)
        },
    )


@builtin("pull")
def pull(_data: Value, var: Promise | None = None, name: Promise | None = None) -> Value:
    """One column as a vector; by default, the last."""
    columns = columns_of(_data)
    expr = var.expr if var else make_call("-", 1.0)
    if var is None or (is_call(expr, "-") and is_numeric(expr.args[0])):
        column = _data.data[-as_int(expr.args[0])]
    else:
        column = columns[chosen_name(var, columns)]
    return set_names(column, texts_of(columns[chosen_name(name, columns)])) if name else column


@builtin("collect", "compute")
def collect(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A table as it is: only tables in databases have anything to fetch."""
    return x
