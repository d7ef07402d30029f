"""Reading values from text: `scan`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from minir.formatting.strings import counted
from minir.runtime import builtin
from minir.values import (
    MISSING,
    Atomic,
    Character,
    Double,
    List,
    RError,
    Value,
    as_logicals,
    as_strings,
    box,
    current,
    keep_attrs,
    recycle,
    warn,
)

from .connection_kinds import text_source
from .connections import Connection, reading
from .encodings import decode
from .field_values import Converter
from .fields import Dialect, gather, unescape

NA_TEXT = Character(["NA"])
_NUMBERS = Double([])


@contextmanager
def table_source(file: Value, text: Value, encoding: str) -> Iterator[Connection]:
    """The open source of a function that has both `file` and `text` arguments."""
    if text is not MISSING and file in (MISSING, ""):
        yield text_source(text)
    elif file is MISSING:
        raise RError('argument "file" is missing, with no default')
    else:
        with reading(file, encoding, "fileEncoding") as connection:
            yield connection


def unix_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def quote_marks(quote: Value) -> str:
    return "".join(text or "" for text in as_strings(quote))


def _take_text(connection: Connection, count: int) -> str:
    if connection.kind != "terminal" or connection.description != "stdin":
        data = connection.take_lines(count)
    else:
        # At the console, an empty line ends the input.
        lines: list[bytes] = []
        while len(lines) != count and (line := connection.take_lines(1)).strip():
            lines.append(line)
        data = b"".join(lines)
    return decode(unix_lines(data), argument="fileEncoding")


def _rows(
    connection: Connection, dialect: Dialect, nlines: int, wanted: int, whole_lines: bool
) -> list[list[str]]:
    """The fields of each line, until there are `wanted` fields, if that is positive."""
    if wanted <= 0:
        records = dialect.records(_take_text(connection, nlines or -1))
        if records and dialect.is_unclosed(records[-1]):
            warn("EOF within quoted string")
        return [dialect.split(record) for record in records]
    rows: list[list[str]] = []
    while wanted > 0 and (not nlines or len(rows) < nlines) and (text := _take_text(connection, 1)):
        while dialect.is_unclosed(dialect.records(text)[0]) and (more := _take_text(connection, 1)):
            text += more
        row = dialect.split(dialect.records(text)[0])
        if len(row) > wanted and not whole_lines:
            connection.push_back(((dialect.sep or " ").join(row[wanted:]) + "\n").encode())
            row = row[:wanted]
        rows.append(row)
        wanted -= 0 if row == [""] else len(row)
    return rows


@builtin("scan")
def scan(
    file: Value = "",
    what: Value = _NUMBERS,
    nmax: int = -1,
    n: int = -1,
    sep: Character | None = None,
    quote: Value = MISSING,
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: Character = NA_TEXT,
    flush: bool = False,
    fill: bool = False,
    strip_white: Value = False,
    quiet: bool = False,
    blank_lines_skip: bool = True,
    multi_line: bool = True,
    comment_char: str = "",
    allowEscapes: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: Value = MISSING,
    skipNul: bool = False,
) -> Value:
    """Read values from a file or text into a vector, or records into a list.

    what: an example of the type to read, or a list with one example a column.
    sep: the character between values; white space by default.
    text: the text to read, instead of a file.

    Example:
        scan(text = "3 1 4 1 5")
    """
    separator = quote_marks(sep)
    quotes = ("" if separator == "\n" else "\"'") if quote is MISSING else quote_marks(quote)
    dialect = Dialect(separator, quotes, comment_char)
    examples = [box(example) for example in (what.data if isinstance(what, List) else [what])]
    if not examples or not all(each is None or isinstance(each, Atomic) for each in examples):
        raise RError("invalid 'what' specified")
    width = len(examples)
    limit = nmax if nmax > 0 else -(-n // width) if n > 0 else -1
    with table_source(file, text, fileEncoding or encoding) as connection:
        connection.take_lines(max(skip, 0))
        rows = _rows(connection, dialect, max(nlines, 0), limit * width, flush or width > 1)
    if width == 1 and not flush:
        rows = [
            row[:-1] if blank_lines_skip and row[-1:] == [""] and len(row) == 1 else row
            for row in rows
        ]
        columns = [[cell for row in rows for cell in row or ([] if blank_lines_skip else [""])]]
    else:
        records = gather(rows, width, fill, flush, multi_line, blank_lines_skip)
        if records:
            records[-1] += [""] * (width - len(records[-1]))
        columns = [[record[at] for record in records] for at in range(width)]
    converter = Converter(as_strings(na_strings), dec)
    strips = recycle(as_logicals(strip_white), width).tolist()
    values: list[Value] = []
    for example, cells, strip in zip(examples, columns, strips, strict=True):
        cells = dialect.clean(cells, strip)
        cells = list(map(unescape, cells)) if allowEscapes else cells
        values.append(None if example is None else converter.demand(cells, type(example)))
    if not quiet:
        count, noun = len(columns[0]), "record" if isinstance(what, List) else "item"
        current().console.write_error(f"Read {counted(count, noun)}\n")
    return List(values, keep_attrs(what, ["names"])) if isinstance(what, List) else values[0]
