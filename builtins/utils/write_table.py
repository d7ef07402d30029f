"""`write.table` and `write.csv`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.formatting.numbers import format_number
from minir.runtime import Context, Promise, builtin, call, call_with, int_option
from minir.values import (
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_integers,
    as_strings,
    box,
    current,
    dim_of,
    dimnames_of,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_numeric,
    is_object,
    is_scalar_na,
    levels_of,
    names_of,
    row_names_of,
    warn,
)

from ..base.connections import write_text

_BLOCK_ROWS = 50_000


def _number_texts(numbers: Array, dec: str) -> list[str]:
    """Each number to 15 significant digits, on its own."""
    texts = list[str](("%.15g " * len(numbers) % tuple(numbers.tolist())).split())
    sizes = np.abs(numbers)
    is_round = (sizes > 9e4) & (np.abs(sizes - np.round(sizes, -4)) < sizes * 1e-14)
    # Only for these can R's choice of notation differ from C's.
    doubtful = ~((sizes >= 1e-3) & (sizes < 9e14)) | is_round | (int_option("scipen") < 0)
    for at in np.flatnonzero(doubtful).tolist():
        texts[at] = format_number(numbers[at], 15)
    return texts if dec == "." else [text.replace(".", dec) for text in texts]


def _column_texts(
    column: Value, quote: Callable[[str], str] | None, na: str, dec: str
) -> list[str]:
    if is_factor(column):
        labels = _column_texts(Character([None, *levels_of(column)]), quote, na, dec)
        return np.array(labels, object)[np.maximum(column.data, 0)].tolist()
    if type(column) is Character:
        texts = column.data.tolist()
        written = {s: na if s is None else quote(s) if quote else s for s in set(texts)}
        return [written[text] for text in texts]
    if len(column) > 1000 and len(np.unique(column.data[:1000])) < 900:
        distinct, positions = np.unique(column.data, return_inverse=True)
        labels = _column_texts(type(column)(distinct), quote, na, dec)
        return np.array(labels, object)[positions].tolist()
    missing = column.missing()
    if type(column) is Double:
        texts = _number_texts(np.where(missing, 1, column.data), dec)
    else:
        texts = (
            list(map(str, column.data.tolist())) if type(column) is Integer else as_strings(column)
        )
    for at in np.flatnonzero(missing).tolist():
        texts[at] = na
    return texts


def _plain(column: Value) -> Atomic:
    if isinstance(column, List) and not is_object(column):
        raise RError("unimplemented type 'list' in 'EncodeElement'\n")
    return box(
        call("as.character", column) if is_object(column) and not is_factor(column) else column
    )


def _parts(x: Value) -> tuple[list[Atomic], list[bool], list[str], Atomic]:
    """A table's columns, which of them are text, their names, and the row names."""
    if not is_data_frame(x) and not is_matrix(x):
        x = (
            call("data.frame", x=x)
            if not isinstance(x, List) and not dim_of(x)
            else call("data.frame", Promise(Symbol("x"), current().calling_env, x))
        )
    if is_data_frame(x):
        are_text = [is_character(column) or is_factor(column) for column in x.data]
        widths = [(dim_of(c) or (0, len(c.data) if is_data_frame(c) else 1))[-1] for c in x.data]
        if max(widths, default=1) <= 1:
            return (
                [_plain(column) for column in x.data],
                are_text,
                names_of(x) or [],
                row_names_of(x),
            )
        columns, _, names, _ = _parts(call("as.matrix", x, rownames_force=False))
        return columns, np.repeat(are_text, widths).tolist(), names, row_names_of(x)
    rows, width = dim_of(x) or (0, 0)
    x = _plain(x) if isinstance(x, List) else x
    columns = [type(x)(x.data[at * rows : (at + 1) * rows]) for at in range(width)]
    row_names, names = dimnames_of(x)
    labels = Character(row_names) if row_names else Integer(np.arange(1, rows + 1))
    return (
        columns,
        [is_character(x)] * width,
        names or [f"V{at + 1}" for at in range(width)],
        labels,
    )


@builtin("write.table", visible=False)
def write_table(
    x: Value,
    file: Value = "",
    append: bool = False,
    quote: Value = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Value = True,
    col_names: Value = True,
    qmethod: Literal["escape", "double"] = "escape",
    fileEncoding: str = "",
) -> None:
    """Write a data frame or matrix as text.

    file: a file name or connection; the console by default.
    quote: whether text goes in quotes, or the numbers of the columns that do.
    sep: what separates the columns.
    na: how a missing value is written.
    row.names: whether to write the row names.
    col.names: whether to write the column names; NA leaves room above the row names.

    Example:
        write.table(head(cars, 3), sep = "\\t", row.names = FALSE)
    """
    columns, are_text, names, labels = _parts(x)
    count = len(labels)
    if is_numeric(quote):
        if not all(0 < at <= len(columns) for at in as_integers(quote)):
            raise RError("invalid numbers in 'quote'")
        are_text = [at + 1 in as_integers(quote) for at in range(len(columns))]
    elif type(box(quote)) is not Logical or len(box(quote)) != 1 or is_scalar_na(quote):
        raise RError("'quote' must be 'TRUE', 'FALSE' or numeric")
    if len(dec) != 1:
        raise RError("'dec' must be a single character")
    escaped = '\\"' if qmethod == "escape" else '""'
    quoted = None if call("isFALSE", quote) else lambda text: '"' + text.replace('"', escaped) + '"'
    if is_character(row_names):
        labels = box(row_names)
        if len(labels) != count:
            raise RError("invalid 'row.names' specification")
    has_labels = not call("isFALSE", row_names)
    if is_scalar_na(col_names):
        if not has_labels:
            raise RError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        names = ["", *names]
    elif is_character(col_names):
        if len(as_strings(col_names)) != len(columns):
            raise RError("invalid 'col.names' specification")
        names = as_strings(col_names)
    blocks: list[str] = []
    if not call("isFALSE", col_names):
        if append:
            warn("appending column names to file")
        heading = ["NA" if name is None else name for name in names or [""]]
        blocks.append(sep.join(map(quoted or str, heading)) + eol)
    for start in range(0, count, _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        texts = [
            _column_texts(type(c)(c.data[rows], c.attrs), quoted if is_text else None, na, dec)
            for c, is_text in zip(columns, are_text, strict=True)
        ]
        if has_labels:
            own = list(map(quoted or str, map(str, labels.data[rows].tolist())))
            texts = [own, *(texts or [[""] * len(own)])]
        blocks.append(eol.join([*map(sep.join, zip(*texts, strict=True)), ""]))
    write_text(file, "".join(blocks), append, fileEncoding)


@builtin("write.csv", "write.csv2", visible=False)
def write_csv(ctx: Context, dots: Dots = NO_DOTS) -> None:
    """Write a data frame as comma-separated values; `write.csv2` uses ; and a decimal comma.

    ...: the data frame, a file name, and more arguments of `write.table`, such as `row.names`.

    Example:
        write.csv(head(cars, 3), row.names = FALSE)
    """
    is_second = ctx.generic == "write.csv2"
    labels = [
        value for name, value in dots.items() if len(name) > 1 and "row.names".startswith(name)
    ]
    fixed = {
        "append": False,
        "col.names": True if labels and call("isFALSE", labels[0]) else Logical([Logical.na]),
        "sep": ";" if is_second else ",",
        "dec": "," if is_second else ".",
        "qmethod": "double",
    }
    for name in fixed:
        if name in dots.names:
            warn(f"attempt to set '{name}' ignored")
    rest = dots.without(*fixed)
    call_with("write.table", [*rest.values, *fixed.values()], [*rest.names, *fixed], shown=ctx.call)
