"""`print` and `format` for factors, tables, data frames and other classes of base R."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

import numpy as np

from minir.formatting.elements import label_texts
from minir.formatting.layout import omission
from minir.formatting.strings import display_width, escape
from minir.runtime import builtin, call, int_option, write, write_lines
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Complex,
    Dots,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_bool,
    as_int,
    as_strings,
    attrs_of,
    box,
    dim_of,
    dimnames_of,
    explicit_class,
    factor_labels,
    get_attr,
    has_automatic_rows,
    inherits,
    is_data_frame,
    is_numeric,
    is_object,
    length_of,
    levels_of,
    make_matrix,
    names_of,
    row_count,
    row_names_of,
    set_attr,
    set_attrs,
    set_class,
    warn,
)

from .format import format_default

_LEVELS_MARGIN = len("Levels: ") + 7


def without_class(x: Value, name: str) -> Value:
    return set_class(x, *(other for other in explicit_class(x) if other != name))


@builtin("print.factor", visible=False)
def print_factor(
    x: Value,
    quote: bool = False,
    max_levels: int | None = None,
    width: int | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a factor's labels, then its levels."""
    ordered = inherits(x, "ordered")
    if length_of(x):
        shape = {
            name: kept for name, kept in attrs_of(x).items() if name not in ("levels", "class")
        }
        call("print.default", factor_labels(x).with_attrs(shape), dots, quote=quote)
    else:
        write("ordered()\n" if ordered else "factor()\n")
    if max_levels == 0:
        return x
    levels = [
        ("NA" if quote else "<NA>") if level is None else escape(level, '"' * quote)
        for level in as_strings(get_attr(x, "levels"))
    ]
    separator, count = " < " if ordered else " ", len(levels_of(x))
    if max_levels is None:
        room = (int_option("width") if width is MISSING else width) - _LEVELS_MARGIN
        ends = accumulate(display_width(level) + len(separator) for level in levels)
        max_levels = max(sum(end <= room for end in ends), 1)
    lead = ""
    if count > max_levels:
        lead = f"{count} "
        levels = [*levels[: max(max_levels - 1, 1)], "...", *levels[-1:] * (max_levels > 1)]
    write(f"{lead}Levels: {separator.join(levels)}\n")
    return x


@builtin("print.table", visible=False)
def print_table(
    x: Value,
    digits: Value = None,
    quote: bool = False,
    na_print: str | None = "",
    zero_print: str = "0",
    right: bool | Missing = MISSING,
    justify: str = "none",
    dots: Dots = NO_DOTS,
) -> Value:
    """Show a table, with all its numbers in one format."""
    dim = dim_of(x) or ()
    if 0 in dim:
        write(f"< table of extent {' x '.join(map(str, dim))} >\n")
        return x
    bare = box(set_class(x))
    formatted = box(call("format", bare, digits=digits, justify=justify))
    texts = formatted.data.copy()
    texts[bare.missing()] = na_print
    if zero_print != "0" and is_numeric(bare):
        texts[bare.data == 0] = zero_print
    right = is_numeric(bare) or type(bare) is Complex if right is MISSING else right
    call("print.default", Character(texts, formatted.attrs), dots, quote=quote, right=right)
    return x


def _formatted_columns(frame: Value, dots: Dots) -> list[Value]:
    justify = {} if "justify" in dots.names else {"justify": "none"}
    return [box(call("format", column, dots, **justify)) for column in frame.data]


@builtin("format.data.frame")
def format_data_frame(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A data frame with each column formatted as strings."""
    columns = [
        set_class(column, "AsIs") if type(column) is Character else column
        for column in _formatted_columns(x, dots)
    ]
    attrs = {"names": get_attr(x, "names"), "class": "data.frame"}
    rows = get_attr(x, "row.names")
    if has_automatic_rows(x) and row_count(x):
        rows = Integer([NA_INTEGER, row_count(x)])  # Compact, but no longer automatic.
    return set_attrs(List(columns), attrs | {"row.names": rows})


def _spread(name: Any, column: Value, rows: int) -> list[tuple[Any, list[Any]]]:
    """The printed columns of one formatted column, which may be a matrix or a data frame."""
    if is_data_frame(column):
        pairs = zip(names_of(column) or (), column.data, strict=False)
        parts = [part for inner, cells in pairs for part in _spread(inner, cells, rows)]
    elif len(dim := dim_of(column) or ()) > 1:
        grid = column.data.reshape((dim[0], -1), order="F")
        labels = dimnames_of(column)[1] if len(dim) == 2 else None
        labels = labels or ([name] if grid.shape[1] == 1 else range(1, grid.shape[1] + 1))
        parts = list(zip(labels, grid.T.tolist(), strict=True))
    else:
        cells = as_strings(column)
        if len(cells) != rows:
            warn("corrupt data frame: columns will be truncated or padded with NAs")
            cells = (cells + [None] * rows)[:rows]
        return [(name, cells)]
    return parts if len(parts) == 1 else [(f"{name}.{inner}", cells) for inner, cells in parts]


@builtin("print.data.frame", visible=False)
def print_data_frame(
    x: Value,
    dots: Dots = NO_DOTS,
    digits: Value = None,
    quote: bool = False,
    right: bool = True,
    row_names: Value = True,
    max: int | None = None,
) -> Value:
    """Show a data frame, with each column in a format of its own."""
    total = row_count(x)
    if not len(x):
        write(f"data frame with 0 columns and {total} row{'s' * (total != 1)}\n")
        return x
    if not total:
        call("print.default", get_attr(x, "names"), quote=False)
        write("<0 rows> (or 0-length row.names)\n")
        return x
    limit = int_option("max.print") if max is None else max
    rows = min(total, limit // len(x))
    shown = x if rows == total else call("[", x, Integer(np.arange(rows) + 1), MISSING, drop=False)
    columns = [
        box(call("format", column, digits=digits, na_encode=False, justify="none"))
        if is_object(column) or isinstance(column, List)
        else box(format_default(column, digits=digits, na_encode=False, justify="none"))
        for column in shown.data
    ]
    pairs = zip(names_of(x) or [""] * len(x), columns, strict=True)
    parts = [part for name, column in pairs for part in _spread(name, column, rows)]
    if type(row_names) is bool:
        labels = as_strings(row_names_of(shown)) if row_names else [""] * rows
    elif len(labels := as_strings(row_names)) != rows:
        raise RError("length of 'dimnames' [1] not equal to array extent")
    grid = np.array([cells for _, cells in parts], object).reshape(len(parts), rows).T
    matrix = make_matrix(grid, labels, [name for name, _ in parts])
    call("print.default", matrix, dots, quote=quote, right=right, max=limit)
    if rows < total:
        write_lines(omission(f"{total - rows} rows"))
    return x


@builtin("noquote")
def noquote(obj: Value, right: bool = False) -> Value:
    """Mark strings so that they print without quotes.

    obj: the strings.
    right: whether they print aligned on the right.

    Example:
        noquote(c("a", "b"))
    """
    if obj is None or inherits(obj, "noquote"):
        return obj
    classes = [*explicit_class(obj), "noquote"]
    labels = {"names": Character([""] * (len(classes) - 1) + ["right"])} if right else None
    return set_attr(obj, "class", Character(classes, labels))


@builtin("print.noquote", visible=False)
def print_noquote(
    x: Value, quote: bool = False, right: Value = False, dots: Dots = NO_DOTS
) -> Value:
    """Show strings without quotes."""
    right = as_bool(right) or "right" in (names_of(get_attr(x, "class")) or ())
    call("print", without_class(x, "noquote"), dots, quote=quote, right=right)
    return x


@builtin("[.noquote")
def subset_noquote(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Part of a `noquote` object, which still prints without quotes."""
    return set_attr(call("[", set_class(x), dots), "class", get_attr(x, "class"))


@builtin("c.noquote")
def combine_noquote(dots: Dots, recursive: bool = False) -> Value:
    """Join `noquote` objects."""
    parts = Dots([set_class(part) for part in dots.values], dots.names)
    return noquote(call("c", parts, recursive=recursive))


@builtin("print.AsIs", visible=False)
def print_as_is(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show a value protected by `I` as it would show without."""
    call("print", without_class(x, "AsIs"), dots)
    return x


@builtin("[.listof")
def part_of_listof(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Some of the elements, with the list's class."""
    return set_class(call("[", set_class(x), dots), *explicit_class(x))


@builtin("print.listof", visible=False)
def print_listof(x: Value, nl: bool = True, dots: Dots = NO_DOTS) -> Value:
    """Show each element of a list under its name."""
    names = names_of(x) or [f"Component {at + 1}" for at in range(len(x))]
    for name, element in zip(label_texts(names, "NA"), x.data, strict=True):
        write(f"{name} :\n" if nl else f"{name} : ")
        call("print", element, dots)
        write("\n" * nl)
    return x


@builtin("prmatrix", visible=False)
def prmatrix(
    x: Value,
    rowlab: Value = MISSING,
    collab: Value = MISSING,
    quote: bool = True,
    right: bool = False,
    na_print: Value = None,
) -> Value:
    """Show a matrix under other row and column labels."""
    matrix = box(call("as.matrix", x))
    pairs = zip((rowlab, collab), dimnames_of(matrix), dim_of(matrix) or (), strict=True)
    labels = [old if new is MISSING else as_strings(new)[: as_int(n)] for new, old, n in pairs]
    for which, part, size in zip(("row", "column"), labels, dim_of(matrix) or (), strict=True):
        if part and len(part) < size:
            raise RError(f"too few {which} labels")
    shown = set_attr(
        matrix, "dimnames", List([Character(part) if part else None for part in labels])
    )
    call("print.default", shown, quote=quote, right=right, na_print=na_print)
    return matrix
