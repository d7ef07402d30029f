"""Cutting text into records and fields, by the rules of `scan` and `read.table`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from minir.values import RError

_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)", re.DOTALL)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


def unescape(text: str) -> str:
    """`allowEscapes`: C's backslash escapes."""

    def character(found: re.Match[str]) -> str:
        code = found[1]
        if code[0] in "01234567" or len(code) > 1:
            return chr(int(code[1:], 16) if code[0] == "x" else int(code, 8))
        return _CONTROLS.get(code, code)

    return _ESCAPE.sub(character, text)


@dataclass(frozen=True)
class Dialect:
    """An empty `sep` means white space. Then a quote counts only at the start of a field and is
    escaped by a backslash; otherwise it counts anywhere and is escaped by doubling."""

    sep: str = ""
    quotes: str = "\"'"
    comment: str = ""

    def __post_init__(self) -> None:
        if len(self.sep.encode()) > 1:
            raise RError("invalid 'sep' value: must be one byte")
        if len(self.comment) > 1:
            raise RError("invalid 'comment.char' argument")

    @cached_property
    def _quoted(self) -> str:
        """The pattern of a quoted stretch, which runs to the end of the text if left open."""
        body = "(?:[^{0}]++|{0}{0})*+" if self.sep else r"(?:[^{0}\\]++|\\.?)*+"
        patterns = [(r"{0}" + body + r"(?:{0}|\Z)").format(re.escape(q)) for q in self.quotes]
        return "|".join(patterns) or "(?!)"

    @cached_property
    def _record(self) -> re.Pattern[str]:
        comment = re.escape(self.comment)
        if self.sep:
            part = rf"[^\n{comment}{re.escape(self.quotes)}]++|{self._quoted}"
        else:
            part = rf"[ \t]++|{self._quoted}|[^ \t\n{comment}]++"
        return re.compile(rf"((?:{part})*+)[^\n]*+\n?", re.DOTALL)

    @cached_property
    def _field(self) -> re.Pattern[str]:
        if not self.sep:
            return re.compile(rf"{self._quoted}|[^ \t]+", re.DOTALL)
        sep = re.escape(self.sep)
        plain = f"[^{sep}{re.escape(self.quotes)}]++"
        return re.compile(rf"((?:{plain}|{self._quoted})*+){sep}?", re.DOTALL)

    @cached_property
    def _stretch(self) -> re.Pattern[str]:
        return re.compile(self._quoted, re.DOTALL)

    def spans(self, text: str, start: int = 0) -> Iterator[tuple[str, int]]:
        """Each record (a line, or more within quotes) without its comment, and where it ends."""
        while start < len(text) and (found := self._record.match(text, start)):
            start = found.end()
            yield found[1], start

    def records(self, text: str) -> list[str]:
        if not any(mark in text for mark in self.quotes + self.comment):
            return text.removesuffix("\n").split("\n") if text else []
        return self._record.findall(text)[:-1]

    def is_unclosed(self, record: str) -> bool:
        """Whether the last record of a text ends inside quotes."""
        return next(self.spans(record + "\n"))[0] != record

    def split(self, record: str) -> list[str]:
        """The fields of a record, still with their quotes."""
        if not self.sep:
            return self._field.findall(record)
        for quote in self.quotes:
            if quote in record:
                fields = self._field.findall(record + self.sep)[:-1]
                return fields if record.endswith(self.sep) or fields[-1:] != [""] else fields[:-1]
        return record.split(self.sep)

    def _inside(self, quoted: str) -> str:
        quote = quoted[0]
        inside = quoted[1:].removesuffix(quote)
        return inside.replace((quote if self.sep else "\\") + quote, quote)

    def unquote(self, field: str, strip: bool = False) -> str:
        if not self.sep:
            return self._inside(field) if field and field[0] in self.quotes else field
        field = field.strip(" \t") if strip else field
        if field and field[0] in self.quotes and field.find(field[0], 1) == len(field) - 1:
            return field[1:-1]
        return self._stretch.sub(lambda found: self._inside(found[0]), field)

    def clean(self, fields: list[str], strip: bool = False) -> list[str]:
        """Fields without their quotes and, if `strip`, without the blanks around them."""
        joined = "".join(fields)
        if not strip and not any(quote in joined for quote in self.quotes):
            return fields
        cleaned = {field: self.unquote(field, strip) for field in set(fields)}
        return [cleaned[field] for field in fields]

    def fields(self, record: str, strip: bool = False) -> list[str]:
        return [self.unquote(field, strip) for field in self.split(record)]


def gather(
    rows: list[list[str]], width: int, fill: bool, flush: bool, multi_line: bool, skip_blank: bool
) -> list[list[str]]:
    """Lines of fields as records of one width: a long line runs on into the next record."""
    if width > 1 and set(map(len, rows)) <= ({0, width} if skip_blank else {width}):
        return list(filter(None, rows))
    records: list[list[str]] = []
    pending: list[str] = []
    for number, row in enumerate(rows, 1):
        row = pending + (row or ([] if skip_blank else [""]))
        pending = []
        for start in range(0, min(len(row), width) if flush else len(row), width):
            part = row[start : start + width]
            if skip_blank and part in ([""], ['""']):
                continue
            if len(part) == width or fill:
                records.append(part + [""] * (width - len(part)))
            elif multi_line:
                pending = part
            else:
                raise RError(f"line {number} did not have {width} elements")
    return [*records, pending] if pending else records
