"""Turning other objects into data frames."""

from __future__ import annotations

from math import prod

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_strings,
    attrs_of,
    automatic_rows,
    box,
    class_of,
    dim_of,
    dimnames_of,
    explicit_class,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_matrix,
    is_object,
    length_of,
    make_dimnames,
    make_frame,
    names_of,
    row_count,
    row_names_of,
    set_attr,
    set_attrs,
    set_class,
)

from .columns import (
    FRAME_CLASS,
    column_names,
    has_repeats,
    named_columns,
    size_of,
    stored_rows,
    take_frame,
)
from .data_frame import data_frame, expand_grid
from .dimensions import provide_dimnames
from .factor import as_factor
from .frame_shape import set_row_names


@builtin("as.data.frame", dispatch="generic")
def as_data_frame(
    ctx: Context, x: Value, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Turn a matrix, table, list or vector into a data frame.

    x: the object to convert.
    row.names: labels for the rows.

    Example:
        as.data.frame(table(mtcars$cyl))
    """
    if x is None:
        return data_frame()
    if isinstance(box(x), Vector) and not is_object(x):
        return from_vector(ctx, x, row_names, optional)
    if isinstance(x, Atomic) and is_matrix(x):
        return from_matrix(x, row_names, optional)  # R would make a corrupt frame of it.
    if isinstance(x, Atomic) and len(dim_of(x) or ()) < 2:
        column = x if dim_of(x) is None else call("c", set_class(x))
        return from_vector(ctx, column, row_names, optional, nm="x")
    shown = as_strings(call("deparse", Character(class_of(x))))[0]
    raise RError(f"cannot coerce class ‘{shown}’ to a data.frame")


@builtin("as.data.frame.data.frame")
def from_frame(x: Value, row_names: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A data frame without its subclasses."""
    classes = explicit_class(x)
    if "data.frame" in classes[1:]:
        x = set_class(x, *classes[classes.index("data.frame") :])
    if row_names is None:
        return x
    if length_of(row_names) != row_count(x):
        raise RError(
            f"invalid 'row.names', length {length_of(row_names)} "
            f"for a data frame with {row_count(x)} rows"
        )
    return set_row_names(x, row_names)


def _single_column(column: Value, name: str | None, rows: Value) -> List:
    attrs = {} if name is None else {"names": Character([name])}
    return List([box(column)], attrs | {"row.names": rows, "class": FRAME_CLASS})


@builtin(
    "as.data.frame.vector",
    "as.data.frame.numeric",
    "as.data.frame.integer",
    "as.data.frame.logical",
    "as.data.frame.complex",
    "as.data.frame.raw",
    "as.data.frame.factor",
    "as.data.frame.ordered",
    "as.data.frame.character",
    "as.data.frame.Date",
    "as.data.frame.POSIXct",
    "as.data.frame.difftime",
    "as.data.frame.numeric_version",
)
def from_vector(
    ctx: Context,
    x: Value,
    row_names: Value = None,
    optional: bool = False,
    dots: Dots = NO_DOTS,
    nm: Value = MISSING,
    stringsAsFactors: bool = False,
) -> Value:
    """A data frame of one column."""
    count = size_of(x)
    if row_names is not None and (
        length_of(row_names) != count or type(box(row_names)) not in (Character, Integer)
    ):
        raise RError(f"'row.names' is not a character or integer vector of length {count}")
    names = names_of(x)
    if row_names is None and names and not has_repeats(np.array(names, object)):
        row_names = Character(names)
    column = x if names is None else set_attr(x, "names", None)
    if stringsAsFactors and is_character(x) and not is_object(x):
        column = as_factor(column)
    name = None if optional else ctx.label("x") if nm is MISSING else as_strings(nm)[0]
    rows = automatic_rows(count) if row_names is None else stored_rows(box(row_names))
    return _single_column(column, name, rows)


@builtin("as.data.frame.POSIXlt")
def from_time_fields(
    ctx: Context, x: Value, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame of one column of times."""
    return from_vector(ctx, call("as.POSIXct", x), row_names, optional)


@builtin("as.data.frame.ts")
def from_series(
    ctx: Context, x: Value, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame with a column for each time series."""
    if is_matrix(x):
        return from_matrix(x, row_names, optional)
    return from_vector(ctx, x, row_names, optional, nm="x")


@builtin("as.data.frame.AsIs", "as.data.frame.model.matrix")
def from_protected(
    ctx: Context, x: Value, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame whose one column is the object as it is, be it a list or a matrix."""
    if not is_matrix(x) and not is_data_frame(x):
        return from_vector(ctx, x, row_names, optional)
    frame = _single_column(x, None if optional else ctx.label("x"), automatic_rows(row_count(x)))
    labels = dimnames_of(x)[0] if is_matrix(x) else None
    return frame if labels is None else set_row_names(frame, Character(labels), True)


@builtin("as.data.frame.list")
def from_list(
    x: List,
    row_names: Value = MISSING,
    optional: bool = False,
    dots: Dots = NO_DOTS,
    col_names: Value = MISSING,
    fix_empty_names: bool = True,
    new_names: bool | None = None,
    check_names: bool | None = None,
    stringsAsFactors: bool = False,
) -> Value:
    """A data frame from a list of columns."""
    names = column_names(x) if col_names is MISSING else as_strings(col_names)
    names = (names + [None] * len(x))[: len(x)]
    checking = not optional if check_names is None else check_names
    frame = data_frame(
        Dots(x.data, ["NA" if name is None else name for name in names]),
        row_names,
        check_names=checking,
        fix_empty_names=fix_empty_names,
        stringsAsFactors=stringsAsFactors,
    )
    renaming = col_names is not MISSING if new_names is None else new_names
    if renaming and not checking and None in names and len(frame) == len(names):
        return set_attr(frame, "names", Character(names))
    return frame


@builtin("as.data.frame.matrix")
def from_matrix(
    x: Vector,
    row_names: Value = None,
    optional: bool = False,
    make_names: Value = True,
    dots: Dots = NO_DOTS,
    stringsAsFactors: bool = False,
) -> Value:
    """A data frame with the columns of a matrix."""
    dim = dim_of(x)
    if dim is None or len(dim) != 2:
        raise RError("'x' must have two dimensions")
    count, width = dim
    rows, names = dimnames_of(x)
    columns: list[Value] = [type(x)(x.data[at * count : (at + 1) * count]) for at in range(width)]
    if stringsAsFactors and type(x) is Character:
        columns = [as_factor(column) for column in columns]
    attrs: dict[str, Value] = {}
    if names is not None or not optional:
        labels = enumerate(names or [""] * width, 1)
        attrs["names"] = Character([f"V{at}" if name == "" else name for at, name in labels])
    if row_names is None and rows is not None:
        row_names = Character(rows)
    frame = List(columns, attrs | {"class": FRAME_CLASS, "row.names": automatic_rows(count)})
    return frame if length_of(row_names) != count else set_row_names(frame, row_names, make_names)


@builtin("as.data.frame.array")
def from_array(
    ctx: Context, x: Vector, row_names: Value = None, optional: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """A data frame from an array, whose later dimensions are laid side by side."""
    dim, labels = dim_of(x) or (len(x),), dimnames_of(x)
    if len(dim) == 1:
        return from_vector(ctx, call("c", x), row_names, optional)
    names = None
    if any(part is not None for part in labels):
        parts = [
            Character(part or [str(at + 1) for at in range(size)])
            for part, size in zip(labels[1:], dim[1:], strict=True)
        ]
        names = as_strings(call("paste", *expand_grid(Dots(parts), False).data, sep="."))
    shape = {"dim": Integer((dim[0], prod(dim[1:]))), "dimnames": make_dimnames((labels[0], names))}
    return call("as.data.frame.matrix", set_attrs(x, shape), row_names, optional, dots)


def cell_labels(x: Value, sep: str, base: List | None, as_factors: bool) -> list[tuple[str, Value]]:
    """For each dimension of an array, its name and the label of every cell."""
    dimnames = get_attr(provide_dimnames(x, sep, base or MISSING), "dimnames") or List([])
    return named_columns(expand_grid(Dots([dimnames]), False, as_factors))


@builtin("as.data.frame.table")
def from_table(
    x: Vector,
    row_names: Value = None,
    dots: Dots = NO_DOTS,
    responseName: str = "Freq",
    stringsAsFactors: bool = True,
    sep: str = "",
    base: List | None = None,
) -> Value:
    """A data frame with a row for each cell of a table: its labels and its count."""
    table = x if dim_of(x) else call("as.table", set_class(x))
    pairs = cell_labels(table, sep, base, stringsAsFactors)
    pairs = [(name, column) for name, column in pairs if column is not None]
    labels = data_frame(Dots([column for _, column in pairs], [name for name, _ in pairs]))
    cells = Dots([*labels.data, type(x)(x.data)], [*column_names(labels), responseName])
    return data_frame(cells, row_names)


@builtin("array2DF")
def array_to_frame(
    x: Vector,
    responseName: str = "Value",
    sep: str = "",
    base: List | None = None,
    simplify: bool = True,
    allowLong: bool = True,
) -> Value:
    """A long data frame from an array, such as a result of `tapply` or `by`."""
    labels = cell_labels(x, sep, base, False)
    cells = type(x)(x.data)
    values: list[tuple[str, Value]] = [(responseName, cells)]
    repeats: Value = 1
    stacked = True
    if simplify and isinstance(x, List) and len(x):
        if all(inherits(cell, "data.frame") for cell in x.data):
            values = named_columns(call("rbind", *x.data))
            repeats = [row_count(cell) for cell in x.data]
        elif all(isinstance(box(cell), Atomic) and "dim" not in attrs_of(cell) for cell in x.data):
            lengths = [length_of(cell) for cell in x.data]
            names = names_of(x.data[0])
            if names and all(names_of(cell) == names for cell in x.data):
                values = named_columns(from_matrix(call("rbind", *x.data)))
            elif allowLong or set(lengths) == {1}:
                values, repeats = [(responseName, call("unlist", cells, use_names=False))], lengths
                stacked = set(lengths) == {1}
    rows = np.arange(len(x)).repeat(repeats)
    keys = take_frame(make_frame(labels), rows, False)
    return make_frame(named_columns(keys) + values, None if stacked else row_names_of(keys))
