"""The scrollable table of `View`."""

from __future__ import annotations

from functools import lru_cache

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window

from minir.formatting.strings import display_width, pad, widest
from minir.teaching.frontend import Table

_BLOCK = 500
"""Rows that are formatted together, and so show the same number of digits."""
_WIDEST_CELL = 40


def _cut(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…"


class Viewer:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._top, self._left = 0, 1
        self._block = lru_cache(8)(lambda n: table.rows(n * _BLOCK, (n + 1) * _BLOCK))
        self._widths = [display_width(_cut(name)) for name in table.header]
        body = Window(FormattedTextControl(self._body))
        status = Window(FormattedTextControl(self._status), height=1, style="reverse")
        self._app: Application[None] = Application(
            Layout(HSplit([body, status])), key_bindings=self._keys(), full_screen=True
        )

    def run(self) -> None:
        self._block(0)
        self._app.run()

    def _height(self) -> int:
        return max(self._app.output.get_size().rows - 2, 1)

    def _shown(self) -> range:
        return range(self._top, min(self._top + self._height(), self._table.row_count))

    def _body(self) -> StyleAndTextTuples:
        rows = [self._table.header, *(self._block(n // _BLOCK)[n % _BLOCK] for n in self._shown())]
        lines: list[StyleAndTextTuples] = [[] for _ in rows]
        room = self._app.output.get_size().columns
        for at in (0, *range(self._left, min(self._left + room, len(self._widths)))):
            cells = [_cut(row[at]) if at < len(row) else "" for row in rows]
            # Columns only grow, so that the table holds still while it scrolls.
            self._widths[at] = width = max(self._widths[at], widest(cells))
            for number, (line, cell) in enumerate(zip(lines, cells, strict=True)):
                style = "bold underline" if not number else "" if at else "bold"
                line.append((style, pad(cell, width, "right" if at else "left") + "  "))
            room -= width + 2
            if room < 0:
                break
        return [fragment for line in lines for fragment in (*line, ("", "\n"))][:-1]

    def _status(self) -> str:
        table, shown = self._table, self._shown()
        return (
            f" {table.title}: rows {shown.start + 1}-{shown.stop} of {table.row_count}, "
            f"column {self._left} of {len(table.header) - 1}. Arrows move, q closes."
        )

    def _move(self, rows: int, pages: int, columns: int) -> None:
        last_top = max(self._table.row_count - self._height(), 0)
        self._top = min(max(self._top + rows + pages * self._height(), 0), last_top)
        self._left = min(max(self._left + columns, 1), len(self._widths) - 1)

    def _keys(self) -> KeyBindings:
        keys, count = KeyBindings(), self._table.row_count
        moves = {
            "up k": (-1, 0, 0),
            "down j": (1, 0, 0),
            "left h": (0, 0, -1),
            "right l": (0, 0, 1),
            "pageup b": (0, -1, 0),
            "pagedown space": (0, 1, 0),
            "home g": (-count, 0, 0),
            "end G": (count, 0, 0),
        }
        for names, move in moves.items():
            for name in names.split():
                keys.add(name)(lambda event, move=move: self._move(*move))

        def close(event: KeyPressEvent) -> None:
            event.app.exit()

        for name in ("q", "escape", "c-c", "c-d"):
            keys.add(name)(close)
        return keys
