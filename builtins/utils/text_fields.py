"""Tools around `read.table`: fixed widths, counting fields, guessing types."""

from __future__ import annotations

from itertools import accumulate

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    as_bool,
    as_integers,
    as_strings,
    keep_attrs,
    warn,
)

from ..base.connections import read_text
from ..base.field_values import Converter
from ..base.fields import Dialect
from ..base.lines import split_lines
from ..base.scan import NA_TEXT, quote_marks
from .read_table import Numerals


@builtin("read.fwf")
def read_fwf(
    file: Value,
    widths: Value,
    header: bool = False,
    sep: str = "\t",
    skip: int = 0,
    row_names: Value = MISSING,
    col_names: Value = MISSING,
    n: int = -1,
    buffersize: int = 2000,
    fileEncoding: str = "",
    dots: Dots = NO_DOTS,
) -> Value:
    """Read a table whose columns have fixed widths.

    widths: the width of each column; a negative one is passed over. A list has a vector for each
        line of a record.
    """
    parts = [
        as_integers(part).tolist()
        for part in (widths.data if isinstance(widths, List) else [widths])
    ]
    sizes = [size for part in parts for size in part]
    ends = list(accumulate(map(abs, sizes)))
    cuts = [slice(end - size, end) for size, end in zip(sizes, ends, strict=True) if size >= 0]
    lines = split_lines(read_text(file, fileEncoding))[max(skip, 0) :]
    heading, lines = lines[:header], lines[header:]
    if len(lines) % len(parts):
        warn(f"last record incomplete, {len(lines) % len(parts)} line discarded")
    records = ["".join(group) for group in zip(*[iter(lines)] * len(parts), strict=False)]
    rows = [
        sep.join(record[cut] or "NA" for cut in cuts) for record in records[: n if n >= 0 else None]
    ]
    arguments = {"header": header, "sep": sep, "row_names": row_names, "col_names": col_names}
    quote = MISSING if "quote" in dots.names else ""
    return call(
        "read.table", dots, text=Character(heading + rows), quote=quote, skip=0, **arguments
    )


@builtin("count.fields")
def count_fields(
    file: Value,
    sep: str = "",
    quote: Value = "\"'",
    skip: int = 0,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
) -> Value:
    """How many fields each line of a file has; NA for a line that ends inside quotes."""
    dialect = Dialect(sep, quote_marks(quote), comment_char)
    counts: list[int] = []
    for record in dialect.records("".join(f"{s}\n" for s in split_lines(read_text(file))[skip:])):
        count = len(dialect.split(record)) if record else 0
        if count or not blank_lines_skip:
            counts += [NA_INTEGER] * record.count("\n") + [count]
    return Integer(counts) if counts else None


@builtin("type.convert", dispatch="generic")
def type_convert(
    x: Value,
    na_strings: Character = NA_TEXT,
    as_is: Value = MISSING,
    dec: str = ".",
    numerals: Numerals = "allow.loss",
    tryLogical: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Turn text into logical values or numbers where every element allows it.

    as.is: TRUE keeps other text as it is; FALSE makes it a factor.
    """
    if isinstance(x, List):
        settings = (na_strings, as_is, dec, numerals, tryLogical)
        return List([type_convert(part, *settings) for part in x.data], x.attrs)
    if not call("is.atomic", x):
        raise RError("the first argument must be of mode character")
    if as_is is MISSING:
        warn("'as.is' should be specified by the caller; using TRUE")
    converter = Converter(as_strings(na_strings), dec, numerals, tryLogical)
    values = converter.guess(as_strings(call("as.character", x)))
    if type(values) is Character and as_is is not MISSING and not as_bool(as_is, "as.is"):
        return call("factor", values)
    return values.with_attrs(keep_attrs(x, ("dim", "dimnames")))
