"""Where tibbles differ from data frames in base R's generics."""

from __future__ import annotations

import numpy as np

from minir.formatting.strings import backtick, escape, pad, widest
from minir.runtime import builtin, call, int_option, write, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_bool,
    as_doubles,
    as_int,
    as_strings,
    box,
    class_of,
    coerce,
    explicit_class,
    field,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    is_object,
    levels_of,
    make_list,
    row_count,
    set_attrs,
    set_class,
    warn,
)

from ..base.columns import column_names, named_columns
from ..rlang.masks import no_column
from .cells import dimensions, shortened
from .printing import grouping_lines
from .typed_lists import is_list_of
from .vectors import like, recycled, rows_of, type_label


@builtin("as.data.frame.tbl_df")
def as_plain_frame(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A tibble as a plain data frame."""
    return set_attrs(x, {"class": "data.frame", "groups": None, "spec": None, "problems": None})


@builtin("[.tbl_df")
def subset_tibble(x: Value, dots: Dots = NO_DOTS, drop: bool = False) -> Value:
    """Rows and columns of a tibble, which stays a tibble."""
    plain, wanted = as_plain_frame(x), dots.values[-1] if len(dots) else MISSING
    if is_character(wanted):
        for name in as_strings(wanted):
            if name not in column_names(x):
                raise no_column(name, column_names(x))
    result = call("[", plain, dots, drop=False if len(dots) > 1 else MISSING)
    if not is_data_frame(result):
        return result
    if drop and len(result) == 1:
        return result.data[0]
    return like(x, dict(named_columns(result)), row_count(result))


@builtin("$.tbl_df")
def tibble_column(x: List, name: str) -> Value:
    """A tibble's column, by its full name."""
    column = field(x, name)
    if column is None:
        warn(f"Unknown or uninitialised column: `{name}`.", None)
    return column


def _in_own_type(old: Value, new: Value, name: str) -> Value:
    """A column after some of its cells were replaced, which may not change its type."""
    if not isinstance(old, Atomic) or not isinstance(new, Atomic) or type(new) is type(old):
        return new
    if type(old) is Logical and old.missing().all():
        return new
    if type(old) in (Logical, Integer) and type(new) in (Integer, Double):
        back = coerce(new, type(old))
        if np.array_equal(as_doubles(back), as_doubles(new), equal_nan=True):
            return back
    raise _incompatible(new, old, name)


def _incompatible(new: Value, old: Value, name: str) -> RError:
    return RError(
        "Assigned data must be compatible with existing data.\n"
        f"Can't convert <{type_label(new)}> to <{type_label(old)}> in column `{name}`."
    )


@builtin("[<-.tbl_df")
def replace_cells(x: List, dots: Dots = NO_DOTS, value: Value = None) -> Value:
    """Replace cells of a tibble. Unless whole columns are replaced, each keeps its type."""
    result = call("[<-.data.frame", x, dots, value=value)
    first = dots.values[0] if len(dots) else MISSING
    if first is MISSING or (len(dots) == 1 and not is_matrix(first)):
        return result
    if len(dots) == 2 and (is_numeric(value) or is_character(value)):
        for name, column in named_columns(call("[", as_plain_frame(x), _known(x, dots.values[1]))):
            is_stray = is_factor(column) and not set(as_strings(value)) <= {
                None,
                *levels_of(column),
            }
            if is_stray or (is_character(column) and is_numeric(value)):
                raise _incompatible(value, column, name)
    pairs = zip(named_columns(x), result.data, strict=False)
    kept = [_in_own_type(box(old), box(new), name) for (name, old), new in pairs]
    return List(kept + result.data[len(kept) :], result.attrs)


def _known(x: List, columns: Value) -> Value:
    """A column subscript without the new columns that it names."""
    if is_character(columns):
        return Character([name for name in as_strings(columns) if name in column_names(x)])
    return (
        Double(as_doubles(columns)[as_doubles(columns) <= len(x)])
        if is_numeric(columns)
        else columns
    )


@builtin("$<-.tbl_df")
def replace_column(x: List, name: str, value: Value) -> Value:
    """Set a tibble's column; only a single value is repeated."""
    value = value if value is None else recycled(value, row_count(x), name)
    return call("[[<-.data.frame", x, name, value=value)


@builtin("str.vctrs_list_of", visible=False)
def str_typed_list(object: List, dots: Dots = NO_DOTS) -> None:
    """Show a typed list's elements, and their type."""
    write(f" {type_label(object)} [1:{len(object)}] \n")
    call("str.default", List(object.data), dots, no_list=True)
    prototype = make_list({"ptype": get_attr(object, "ptype")})
    call("str.default", prototype, dots, no_list=True, comp_str="@ ")


@builtin("str.tbl_df", visible=False)
def str_tibble(object: Value, dots: Dots = NO_DOTS) -> None:
    """Show a tibble's size, and the type and first values of each column."""
    classes = "/".join(explicit_class(object))
    lead = " " * (as_int(dots.get("nest.lev", 0)) > 0)
    write(f"{lead}{type_label(object)} [{dimensions(object)}] (S3: {classes})\n")
    shown = {"names": get_attr(object, "names"), ".drop": get_attr(object, ".drop")}
    if inherits(object, "grouped_df", "rowwise_df"):
        shown["groups"] = call("dplyr::group_data", object)
    call("str.default", set_attrs(List(object.data), shown), dots, no_list=True)


def _glimpsed(column: Value, nested: bool = False) -> str:
    if is_data_frame(column) or is_matrix(column):
        kind = "matrix" if is_matrix(column) else class_of(column)[0]
        return f"<{kind}[{' x '.join(as_strings(call('dim', column)))}]>"
    if column is None:
        return "<NULL>"
    if is_list_of(column):
        return ", ".join(f"[{_glimpsed(box(item))}]" for item in column.data)
    if isinstance(column, List) and not is_object(column):
        text = ", ".join(_glimpsed(box(item), True) for item in column.data)
        return f"[{text}]" if nested else text
    if not isinstance(column, Atomic):
        return f"<{type_label(column)}>"
    if is_factor(column) or type(column) is Character:
        labels = as_strings(column)
        quote = (
            '"'
            if not is_factor(column) or any("," in level for level in levels_of(column) if level)
            else ""
        )
        texts = ["NA" if text is None else escape(text, quote) for text in labels]
    else:
        column = set_class(column) if inherits(column, "haven_labelled") else column
        texts = [text or "NA" for text in as_strings(call("format", column, trim=True))]
    return f"<{', '.join(texts)}>" if nested and len(texts) != 1 else ", ".join(texts)


@builtin("glimpse", visible=False)
def glimpse(x: Value, width: int | None = None, dots: Dots = NO_DOTS) -> Value:
    """Show each column of a table on one line: its name, type and first values.

    x: the table.

    Example:
        library(dplyr)
        glimpse(iris)
    """
    if not is_data_frame(x):
        call("str", x)
        return x
    width = width or int_option("width")
    write_lines(
        f"Rows: {row_count(x):,}",
        f"Columns: {len(x):,}",
        *(" ".join(line.split()) if "Groups" in line else line for line in grouping_lines(x)),
    )
    names = [backtick(name) for name in column_names(x)]
    first = np.arange(min(row_count(x), width // 3))
    for name, column in zip(names, x.data, strict=True):
        values = _glimpsed(rows_of(column, first))
        line = f"$ {pad(name, widest(names))} <{type_label(column)}> {values}"
        write_lines(shortened(line, width - 1))
    return x


@builtin("view", visible=False)
def view(x: Value, title: Value = None) -> Value:
    """Show a table in the viewer, in an interactive session."""
    if as_bool(call("interactive")):
        call("View", x)
    return x
