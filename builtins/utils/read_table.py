"""`read.table` and its family."""

from __future__ import annotations

from typing import Literal

from minir.runtime import Builtin, Context, builtin, call_with
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Missing,
    RError,
    Value,
    as_strings,
)

from ..base.field_values import Converter
from ..base.fields import Dialect
from ..base.scan import NA_TEXT, quote_marks, table_source
from .table_layout import find_layout
from .table_reader import TableReader, table_bytes

Numerals = Literal["allow.loss", "warn.loss", "no.loss"]
_FAMILY = {
    "read.csv": (",", "."),
    "read.csv2": (";", ","),
    "read.delim": ("\t", "."),
    "read.delim2": ("\t", ","),
}


def _read(
    ctx: Context,
    file: Value = MISSING,
    header: bool | Missing = MISSING,
    sep: Value = MISSING,
    quote: Value = "\"'",
    dec: str | Missing = MISSING,
    numerals: Numerals = "allow.loss",
    row_names: Value = MISSING,
    col_names: Value = MISSING,
    as_is: Value = MISSING,
    tryLogical: bool = True,
    na_strings: Character = NA_TEXT,
    colClasses: Value = NA,
    nrows: float = -1,
    skip: int | Missing = MISSING,
    check_names: bool = True,
    fill: bool | Missing = MISSING,
    strip_white: Value = False,
    blank_lines_skip: bool | Missing = MISSING,
    comment_char: str = "#",
    allowEscapes: bool = False,
    flush: bool = False,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: Value = MISSING,
    skipNul: bool = False,
) -> Value:
    """Read a table from a text file into a data frame.

    file: a file name, URL or connection.
    header: whether the first line holds the names of the columns.
    sep: the character between columns; white space by default.
    dec: the decimal mark.
    na.strings: the spellings of a missing value.
    colClasses: the class of each column, where it should not be guessed.
    skip: how many lines to pass over first.
    stringsAsFactors: whether text becomes factors.
    text: the table itself, instead of a file.

    Example:
        read.table(text = "dose yield\\n1 4.2\\n2 5.1", header = TRUE)
    """
    usual_sep, usual_dec = _FAMILY.get(ctx.generic, ("", "."))
    given = {"sep": sep if usual_sep else "", "dec": dec, "skip": skip}
    free = {name for name, value in given.items() if value is MISSING}
    dialect = Dialect(
        usual_sep if sep is MISSING else quote_marks(sep), quote_marks(quote), comment_char
    )
    mark = usual_dec if dec is MISSING else dec
    if len(mark) != 1:
        raise RError("invalid decimal separator")
    skipped = 0 if skip is MISSING else skip
    with table_source(file, text, fileEncoding or encoding) as source:
        data = table_bytes(source, skipped, skipNul)
        layout = find_layout(data, dialect, mark, free, header is True, skipped)
        reader = TableReader(
            reader_name=ctx.generic,
            layout=layout,
            converter=Converter(as_strings(na_strings), layout.dec, numerals, tryLogical),
            header=None if header is MISSING else header,
            row_names=row_names,
            col_names=col_names,
            as_is=not stringsAsFactors if as_is is MISSING else as_is,
            col_classes=colClasses,
            nrows=int(nrows) if abs(nrows) < 2**31 else -1,
            check_names=check_names,
            fill=blank_lines_skip is False if fill is MISSING else fill,
            strip_white=strip_white,
            skip_blank=blank_lines_skip is not False,
            drop_empty=blank_lines_skip is MISSING,
            allow_escapes=allowEscapes,
            flush=flush,
            source=source,
        )
        return reader.read(data[layout.start :])


builtin("read.table")(_read)


@builtin("read.csv", "read.csv2", "read.delim", "read.delim2")
def read_separated(
    ctx: Context,
    file: Value = MISSING,
    header: Value = True,
    sep: Value = MISSING,
    quote: Value = '"',
    dec: Value = MISSING,
    fill: Value = True,
    comment_char: Value = "",
    dots: Dots = NO_DOTS,
) -> Value:
    """Read a table with a header into a data frame.

    `read.csv` expects commas, `read.csv2` semicolons with decimal commas, and `read.delim` tabs.

    file: a file name, URL or connection.
    header: whether the first line holds the names of the columns.
    sep: the character between columns.
    dec: the decimal mark.
    ...: more arguments of `read.table`, such as `stringsAsFactors`, `na.strings` and `skip`.

    Example:
        read.csv(text = "name,height\\nAda,170\\nBo,182")
    """
    names = ("file", "header", "sep", "quote", "dec", "fill", "comment.char", *dots.names)
    values = [file, header, sep, quote, dec, fill, comment_char, *dots.values]
    return call_with(_READERS[ctx.generic], values, names, shown=ctx.call)


_READERS = {name: Builtin(_read, name) for name in _FAMILY}
