"""From the bytes of a table to a data frame: the work behind `read.table`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from minir.runtime import call, message
from minir.values import (
    MISSING,
    VECTOR_TYPES,
    Atomic,
    Character,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_integers,
    as_logicals,
    as_strings,
    box,
    is_character,
    length_of,
    make_frame,
    names_of,
    recycle,
    warn,
)

from ..base.connections import Connection
from ..base.encodings import decode
from ..base.field_values import Converter
from ..base.fields import gather, unescape
from ..base.scan import unix_lines
from .large_tables import LARGE_BYTES, Convert, LargeTable
from .table_advice import empty_last_column, odd_spelling, text_among_numbers
from .table_layout import Layout

_HEAD_LINES, _MAX_DOUBTS, _MANY_ROWS = 5, 3, 20_000
_BASIC_CLASSES = {name: kind for name, kind in VECTOR_TYPES.items() if issubclass(kind, Atomic)} | {
    "numeric": Double,
    "real": Double,
    "factor": Character,
}
_CONVERSIONS = {"factor": "as.factor", "Date": "as.Date", "POSIXct": "as.POSIXct"}

ColumnSource = Callable[[int, Convert, bool], Atomic]


@dataclass
class TableReader:
    """The arguments of `read.table`, and what is learnt on the way."""

    reader_name: str
    layout: Layout
    converter: Converter
    header: bool | None
    row_names: Value
    col_names: Value
    as_is: Value
    col_classes: Value
    nrows: int
    check_names: bool
    fill: bool
    strip_white: Value
    skip_blank: bool
    drop_empty: bool
    allow_escapes: bool
    flush: bool
    source: Connection

    def __post_init__(self) -> None:
        self.dialect = self.layout.dialect
        self.dropped = 0
        self.doubts: list[str | None] = []
        self.has_row_labels = self.last_is_unnamed = False

    def _is_kept(self, record: str) -> bool:
        if not self.skip_blank or record.strip(" \t" + self.dialect.sep):
            return True
        return bool(record and self.dialect.sep) and not self.drop_empty

    def _head(self, data: bytes) -> tuple[list[list[str]], int]:
        """The first rows, and how many bytes the very first takes."""
        size = 1 << 14
        while True:
            is_all = size >= len(data)
            text = decode(
                data if is_all else data[: data.rfind(b"\n", 0, size) + 1], "", "fileEncoding"
            )
            spans = (span for span in self.dialect.spans(text) if self._is_kept(span[0]))
            head = list(islice(spans, _HEAD_LINES + 1))
            if is_all or len(head) > _HEAD_LINES:
                break
            size *= 8
        if not head:
            if self.col_names is MISSING:
                raise RError("no lines available in input")
            return [], 0
        if self.header and self.dialect.is_unclosed(head[0][0]):
            hint = 'If the quote is part of a name, add quote = "".'
            raise RError("a quote opens in the header and never closes", hint=hint)
        count = _HEAD_LINES if self.nrows < 0 else min(_HEAD_LINES, self.nrows + bool(self.header))
        rows = [self.dialect.fields(record, strip=True) for record, _ in head[: max(count, 1)]]
        return rows, len(text[: head[0][1]].encode())

    def _names(self, head: list[list[str]]) -> list[str]:
        given = None if self.col_names is MISSING else as_strings(self.col_names)
        first = head[0] if head else []
        named = len(first if given is None else given)
        width = max([named, *map(len, head[1:])])
        self.has_row_labels = width - named == 1
        self.header = self.has_row_labels if self.header is None else self.header
        self.has_row_labels &= self.header
        if self.header and given is not None and len(first) != len(given):
            warn("header and 'col.names' are of different lengths")
        names = given or (first if self.header else [f"V{at + 1}" for at in range(width)])
        if len(names) + self.has_row_labels < width:
            raise RError("more columns than column names", hint=self._ragged(head, len(names)))
        if not width:
            raise RError("first five rows are empty: giving up")
        self.last_is_unnamed = self.has_row_labels or not names[-1]
        if self.check_names:
            names = as_strings(call("make.names", Character(names), unique=True))
        return ["row.names", *names] if self.has_row_labels else names

    def _ragged(self, rows: list[list[str]], width: int) -> str | None:
        for number, row in enumerate(rows, 1):
            if len(row) > width:
                return f"row {number} has {len(row)} fields, where {width} were expected"
        return None

    def _classes(self, names: list[str]) -> list[str | None]:
        classes, labels = as_strings(self.col_classes), names_of(self.col_classes)
        if labels is None:
            return [classes[at % len(classes)] if classes else None for at in range(len(names))]
        if not set(labels) <= set(names):
            warn("not all columns named in 'colClasses' exist")
        return list(map(dict(zip(labels, classes, strict=True)).get, names))

    def _large_columns(self, data: bytes, start: int, width: int) -> ColumnSource | None:
        is_small = len(data) < LARGE_BYTES or 0 < self.nrows < _MANY_ROWS
        if is_small or self.allow_escapes or not self.skip_blank:
            return None
        converter = self.converter
        marks = Converter((), converter.dec).guess
        are_words = all(
            type(marks([text])) not in (Integer, Double) for text in converter.na_strings
        )
        table = LargeTable.cut(data, start, self.dialect, width, converter.dec)
        if table is None:
            return None
        if not data.isascii():
            decode(data, "", "fileEncoding")
        self.dropped += table.drop_empty_rows() if self.drop_empty else 0
        if self.nrows > 0:
            self.source.push_back(table.keep_rows(self.nrows))
        is_usual = are_words and converter.numerals == "allow.loss"
        return lambda at, convert, numeric: table.column(at, convert, numeric and is_usual)

    def _records(self, data: bytes, start: int) -> list[str]:
        text = decode(data, "", "fileEncoding")[len(data[:start].decode()) :]
        if self.nrows <= 0:
            return self.dialect.records(text)
        records: list[str] = []
        wanted = self.nrows
        for record, end in self.dialect.spans(text):
            records.append(record)
            wanted -= self._is_kept(record)
            if not wanted:
                self.source.push_back(text[end:].encode())
                break
        return records

    def _columns(self, data: bytes, start: int, width: int) -> ColumnSource:
        records = self._records(data, start)
        if records and self.dialect.is_unclosed(records[-1]):
            warn("EOF within quoted string")
            self.doubts.append(
                f"a quote opens in row {len(records)} and never closes; "
                'if it is part of the text, add quote = ""'
            )
        rows = [self.dialect.split(record) if self._is_kept(record) else [] for record in records]
        if self.dialect.sep and self.skip_blank:
            self.dropped += rows.count([]) - records.count("")
        if not self.flush and max(map(len, rows), default=0) > width:
            cause = self._ragged([row[:-1] if row[width:] == [""] else row for row in rows], width)
            self.doubts.append(cause and f"{cause}; the rest became a row of its own")
        rows = gather(rows, width, self.fill, self.flush, False, self.skip_blank)
        rows = rows[: self.nrows] if self.nrows > 0 else rows
        return lambda at, convert, numeric: convert([row[at] for row in rows])

    def _column(self, source: ColumnSource, at: int, kind: str | None, strip: bool) -> Atomic:
        basic = _BASIC_CLASSES.get(kind or "", Character)

        def convert(fields: list[str]) -> Atomic:
            texts = self.dialect.clean(fields, strip)
            texts = list(map(unescape, texts)) if self.allow_escapes else texts
            return (
                self.converter.guess(texts) if kind is None else self.converter.demand(texts, basic)
            )

        return source(at, convert, kind is None or basic is Double)

    def _as_is(self, names: list[str]) -> list[bool]:
        given = box(self.as_is)
        if type(given) is Logical:
            return recycle(as_logicals(given), len(names)).astype(bool).tolist()
        if is_character(given):
            if not set(as_strings(given)) <= set(names):
                warn("not all columns named in 'as.is' exist")
            return [name in as_strings(given) for name in names]
        positions = as_integers(given).tolist()
        if not all(0 < position <= len(names) for position in positions):
            raise RError("invalid numeric 'as.is' expression")
        return [at + 1 in positions for at in range(len(names))]

    def _label_rows(self, columns: list[tuple[str, Value]]) -> Atomic | None:
        """The row names; a column that gives them is taken out."""
        given = self.row_names
        count = length_of(columns[0][1]) if columns else 0
        if given is None or (given is MISSING and not self.has_row_labels):
            return None
        names = [name for name, _ in columns]
        if given is not MISSING and length_of(given) != 1:
            if length_of(given) != count:
                raise RError("invalid 'row.names' length")
            labels = given
        elif is_character(given):
            if as_strings(given)[0] not in names:
                raise RError("attempt to select less than one element in get1index")
            labels = columns.pop(names.index(as_strings(given)[0]))[1]
        else:
            position = 1 if given is MISSING else as_integers(given)[0]
            if not 0 < position <= len(columns):
                raise RError(
                    "subscript out of bounds" if position else "invalid 'row.names' specification"
                )
            labels = columns.pop(position - 1)[1]
        labels = box(labels)
        if type(labels) is not Integer or labels.attrs:
            labels = Character(as_strings(call("as.character", labels)))
        if len(set(labels.data.tolist())) < len(labels):
            hint = None
            if given is MISSING:
                hint = "The header has one field fewer than the rows, so R takes the first column "
                hint += "for row names. Check for a separator at the ends of lines, "
                hint += "or add row.names = NULL."
            raise RError("duplicate 'row.names' are not allowed", hint=hint)
        if labels.missing().any():
            raise RError("missing values in 'row.names' are not allowed")
        if (
            type(labels) is Integer
            and len(labels) > 2
            and (labels.data == np.arange(1, count + 1)).all()
        ):
            return Integer([labels.na, count])
        return labels

    def _report(self) -> None:
        done, needs = self.layout.done, self.layout.needs
        if self.dropped:
            done.append(f"left out {self.dropped} empty row{'s' * (self.dropped > 1)}")
        if done:
            advice = f"need {' with '.join(needs)}" if needs else "keep such rows, as NA"
            message(f"{self.reader_name}: {', '.join(done)} (GNU R would {advice})")
        for doubt in list(dict.fromkeys(filter(None, self.doubts)))[:_MAX_DOUBTS]:
            message(f"{self.reader_name}: {doubt}")

    def read(self, data: bytes) -> Value:
        head, header_size = self._head(data)
        names = self._names(head)
        start = header_size if self.header else 0
        classes = self._classes(names)
        source = self._large_columns(data, start, len(names)) or self._columns(
            data, start, len(names)
        )
        strips = recycle(as_logicals(self.strip_white), len(names)).tolist()
        columns: list[tuple[str, Value]] = []
        for at, (name, kind, as_is) in enumerate(
            zip(names, classes, self._as_is(names), strict=True)
        ):
            if kind == "NULL":
                continue
            is_label = self.has_row_labels and not at
            column: Value = self._column(
                source, at, kind or ("character" if is_label else None), strips[at]
            )
            if kind is None and not is_label:
                doubt = text_among_numbers(name, column, self.converter.dec)
                self.doubts.append(doubt or odd_spelling(name, column))
                kind = None if as_is or type(column) is not Character else "factor"
            if at == len(names) - 1 and self.last_is_unnamed:
                self.doubts.append(empty_last_column(name, column))
            if kind in _CONVERSIONS:
                column = call(_CONVERSIONS[kind], column)
            elif kind is not None and kind not in _BASIC_CLASSES:
                column = call("as", column, kind)
            columns.append((name, column))
        rows = self._label_rows(columns)
        self._report()
        return make_frame(columns, rows)


def table_bytes(source: Connection, skip: int, skip_nul: bool) -> bytes:
    """What is left of a source after `skip` lines, with one kind of line end and no BOM."""
    source.take_lines(max(skip, 0))
    data = source.take()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise RError(
            "this is an Excel workbook or a zip archive, not text: try readxl::read_excel()"
        )
    if skip_nul:
        data = data.replace(b"\0", b"")
    elif b"\0" in data:
        decode(data, "", "fileEncoding")
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise RError(
            f'line {line} holds a nul byte: try fileEncoding = "UTF-16LE" or skipNul = TRUE'
        )
    return unix_lines(data.removeprefix(b"\xef\xbb\xbf"))
