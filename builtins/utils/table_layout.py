"""Tables as people save them: another separator, a title above the header, a `sep=` line."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice

from ..base.fields import Dialect

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SAMPLE_BYTES, _SAMPLE_RECORDS, _MAX_TITLE_ROWS = 1 << 16, 60, 20
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?|\d+[-/]\d+[-/]\d+")
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


@dataclass
class Layout:
    """How to read a file, with what was changed and the arguments that GNU R would need."""

    dialect: Dialect
    dec: str
    start: int = 0
    done: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _numbers(row: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in row)


class _Sample:
    """The first rows of a file, cut by one dialect."""

    def __init__(self, text: str, dialect: Dialect, seek_title: bool) -> None:
        spans = list(islice(dialect.spans(text), _SAMPLE_RECORDS))
        cut = [(dialect.split(record), end) for record, end in spans]
        starts = [0, *(end for _, end in cut)]
        kept = [at for at, (row, _) in enumerate(cut) if "".join(row).strip()]
        self.raw = [cut[at][0] for at in kept]
        self.rows = [[dialect.unquote(cell).strip() for cell in row] for row in self.raw]
        lower_half = self.rows[len(self.rows) // 2 :]
        widths = Counter(len(row) for row in lower_half)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.header = self._header() if seek_title and self.width > 1 else 0
        self.title = text[: starts[kept[self.header]]] if self.header else ""
        self.table = self.rows[self.header :]

    def _is_sparse(self, row: list[str]) -> bool:
        return len(row) < self.width or (bool(row[0]) and 2 * _filled(row) <= self.width)

    def _header(self) -> int:
        """The row of column names. It is the first unless the rows above are plainly no table."""
        rows, width = self.rows, self.width
        first = rows[0]
        is_prose = len(first) > 1 and all(cell.startswith(" ") for cell in self.raw[0][1:2])
        if not self._is_sparse(first) and not (is_prose and any(len(r) < width for r in rows[1:2])):
            return 0
        if _filled(first) == len(first) == width - 1 > 1 and not is_prose and len(rows[1]) == width:
            # R's way to say that the first column holds row names.
            return 0
        for at, row in enumerate(rows[1 : min(_MAX_TITLE_ROWS, len(rows) - 1)], 1):
            if self._is_sparse(row):
                continue
            below = rows[at + 1 :]
            are_names = not _numbers(row) and len(set(row)) >= _filled(row) > 1
            is_firm = _filled(first) == 1 and width > 2
            if are_names and (is_firm or self._heads_numbers(row, below)):
                return at
            # GNU R would stop at this file, so a header of years may do.
            may_be_names = not _numbers(row[:1]) and _numbers(row) < _numbers(below[0]) + is_firm
            return at if may_be_names and len(first) < width - 1 else 0
        return 0

    def _heads_numbers(self, row: list[str], below: list[list[str]]) -> bool:
        for at, name in enumerate(row):
            cells = [
                other[at] for other in below if len(other) > at and other[at] not in ("", "NA")
            ]
            if name not in ("", "NA") and cells and _numbers(cells) == len(cells):
                return True
        return False

    @property
    def is_table(self) -> bool:
        regular = sum(len(row) == self.width for row in self.table[1:])
        if self.width < 2 or regular < 0.8 * (len(self.table) - 1):
            return False
        return len(self.table[0]) >= max(2, self.width - 1)

    @property
    def merit(self) -> tuple[bool, float]:
        cells = [cell for row in self.table for cell in row]
        return self.is_table, _numbers(cells) / max(len(cells), 1)


def _decimal_mark(data: bytes, sep: str, usual: str) -> str:
    if sep == ",":
        return "."
    edge = re.escape(sep.encode()) + rb"\n"

    def has(number: bytes) -> bool:
        return bool(re.search(rb'[%s] *"?-?%s"? *([%s]|\Z)' % (edge, number, edge), data))

    if b"," not in data:
        return "." if has(rb"\d*\.\d+") else usual
    # Between tabs, 1,234 may be a thousand; between semicolons it is a decimal.
    sure = rb"(\d*,\d+)" if sep == ";" else rb"(\d*,(\d\d?|\d{4,})|0,\d+|\d{4,},\d+)"
    return "," if has(sure + rb"([eE][-+]?\d+)?") else "." if has(rb"\d*\.\d+") else usual


def _quoted(sep: str) -> str:
    return '"\\t"' if sep == "\t" else f'"{sep}"'


def find_layout(
    data: bytes, dialect: Dialect, dec: str, free: set[str], header: bool, skipped: int
) -> Layout:
    """`free` names the arguments that the caller left open: "sep", "dec" and "skip"."""
    layout = Layout(dialect, dec)
    stated = _SEP_LINE.match(data) if "skip" in free else None
    if stated and stated[1].isascii():
        layout.start = stated.end()
        layout.done.append("skipped the 'sep=' line")
        if "sep" in free:
            layout.dialect = replace(dialect, sep=stated[1].decode())
    head = data[layout.start : layout.start + _SAMPLE_BYTES]
    text = (head.rpartition(b"\n")[0] if len(head) == _SAMPLE_BYTES else head).decode(
        errors="replace"
    )
    seek_title = header and "skip" in free
    sample = _Sample(text, layout.dialect, seek_title)
    if "sep" in free and not stated:
        for sep in SEPARATORS:
            if sep != dialect.sep and sep in text:
                other = _Sample(text, replace(dialect, sep=sep), seek_title)
                is_whole = other.is_table and len(other.table[0]) == other.width
                if (
                    other.is_table
                    and (not sample.is_table or is_whole)
                    and other.merit > sample.merit
                ):
                    sample, layout.dialect = other, replace(dialect, sep=sep)
    sep = layout.dialect.sep
    if sep != dialect.sep:
        layout.dec = _decimal_mark(data, sep, dec) if "dec" in free else dec
        commas = " with decimal commas" if layout.dec == "," else ""
        layout.done.append(f"split the columns at {SEPARATORS.get(sep, repr(sep))}{commas}")
        readers = {",.": "read.csv", ";,": "read.csv2", "\t.": "read.delim", "\t,": "read.delim2"}
        spelt = f"sep = {_quoted(sep)}" + ("" if layout.dec == dec else f', dec = "{layout.dec}"')
        layout.needs.append(readers.get(sep + layout.dec, spelt))
    lines = sample.title.count("\n")
    if lines:
        layout.start += sum(map(len, head.splitlines(keepends=True)[:lines]))
        layout.done.append(f"skipped {lines} line{'s' * (lines > 1)} above the header")
    if layout.start:
        layout.needs.append(f"skip = {skipped + lines + bool(stated)}")
    return layout
