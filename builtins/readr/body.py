"""The rows of a delimited file, as typed columns."""

from __future__ import annotations

import math
import re

from minir.runtime import call
from minir.values import Character, Value, box
from minir.values.number_text import parse_number

from ..base.fields import Dialect
from ..base.grouping import distinct_values
from ..tibble.vectors import rows_of
from ..utils.large_tables import LARGE_BYTES, LargeTable
from .parsing import Problem, expectation, failures, guessed_kind, kind_of, parsed


class Body:
    """The text below the heading. A large and regular one is cut by `read.table`'s quick route."""

    def __init__(
        self,
        text: str,
        dialect: Dialect,
        width: int,
        limit: float,
        absent: set[str],
        decimal: str,
        trim: bool,
    ) -> None:
        self.dialect, self.absent, self.decimal, self.trim = dialect, absent, decimal, trim
        is_large = len(text) >= LARGE_BYTES and limit == math.inf
        self.table = LargeTable.cut(text.encode(), 0, dialect, width, decimal) if is_large else None
        # A leading zero makes a column text, which the quick route to numbers would not notice.
        mark = re.escape(dialect.sep or " ")
        zeros = (f"{before}0[0-9]+(?:[.{mark}\\n]|$)" for before in (mark, "\n", '"', f"{mark}-"))
        self.has_plain_numbers = all(
            not word or parse_number(word) is None for word in absent
        ) and not any(re.search(zero, f"\n{text}") for zero in zeros)
        records = (
            [] if self.table else [record for record in dialect.records(text) if record.strip()]
        )
        rows = [dialect.split(record) for record in records[: int(min(limit, len(records)))]]
        self.problems: list[Problem] = [
            (at, len(row), f"{width} columns", f"{len(row)} columns")
            for at, row in enumerate(rows, 1)
            if len(row) != width
        ]
        self.rows = [self._fitted(row, width) for row in rows] if self.problems else rows

    def _fitted(self, row: list[str], width: int) -> list[str]:
        if len(row) <= width:
            return row + [""] * (width - len(row))
        return [*row[: width - 1], self.dialect.sep.join(row[width - 1 :])]

    def column(self, at: int, collector: Value) -> tuple[Value, Value]:
        """A column, and the collector that was stated or guessed for it."""
        used, attrs, unread = collector, None, dict[str, str]()

        def convert(cells: list[str]) -> Value:
            nonlocal used, attrs
            texts = [
                None if cell in self.absent else cell
                for cell in self.dialect.clean(cells, self.trim)
            ]
            if kind_of(collector) == "guess":
                used = call(
                    f"readr::col_{guessed_kind(texts, self.decimal) if texts else 'character'}"
                )
            values = box(parsed(texts, used, self.decimal))
            unread.update({cells[place]: texts[place] or "" for place in failures(texts, values)})
            attrs = values.attrs
            return values

        if self.table and kind_of(collector) != "factor":
            may_be_numbers = self.has_plain_numbers and kind_of(collector) in ("guess", "double")
            values = self.table.column(at, convert, may_be_numbers).with_attrs(attrs)
        else:
            codes, distinct = distinct_values(self._cells(at), False)
            values = rows_of(convert(distinct.data.tolist()), codes)
        if unread:
            self.problems += [
                (row, at + 1, expectation(used), unread[cell])
                for row, cell in enumerate(self._cells(at).data.tolist(), 1)
                if cell in unread
            ]
        return values, used

    def _cells(self, at: int) -> Value:
        if self.table:
            return self.table.column(at, Character, False)
        return Character([row[at] for row in self.rows])
