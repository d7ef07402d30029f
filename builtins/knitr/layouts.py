"""A table of text in each of kable's formats."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from minir.formatting.strings import display_width, pad

_LATEX_WORDS = {"\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}"}
_JUSTIFY = {"l": "left", "c": "centre", "r": "right"}
_SIDES = {"l": "left", "c": "center", "r": "right"}


class Table(NamedTuple):
    header: list[str] | None
    rows: list[list[str]]
    align: list[str]
    caption: str | None

    def changed(self, change: Callable[[str], str]) -> Table:
        header = self.header and list(map(change, self.header))
        return self._replace(header=header, rows=[list(map(change, row)) for row in self.rows])


def _widths(table: Table, padding: int) -> list[int]:
    lines = [*table.rows, *([table.header] if table.header else [])]
    return [
        max(
            max((display_width(line[at]) for line in lines), default=0)
            + padding * (1 + (side == "c")),
            3,
        )
        for at, side in enumerate(table.align)
    ]


def _line(cells: list[str], widths: list[int], table: Table, gap: str) -> str:
    return gap.join(map(pad, cells, widths, [_JUSTIFY[side] for side in table.align]))


def _captioned(table: Table, lines: list[str]) -> list[str]:
    return [f"Table: {table.caption}", "", *lines] if table.caption is not None else lines


def pipe(table: Table, padding: int) -> list[str]:
    table = table.changed(lambda text: text.replace("|", "&#124;"))
    widths = _widths(table, padding)
    rules = [
        (":" if side in "lc" else "-") + "-" * (width - 2) + (":" if side in "rc" else "-")
        for width, side in zip(widths, table.align, strict=True)
    ]
    lines = [table.header or [""] * len(widths), rules, *table.rows]
    return _captioned(table, [f"|{_line(cells, widths, table, '|')}|" for cells in lines])


def simple(table: Table, padding: int) -> list[str]:
    widths = _widths(table, padding)
    rule = ["-" * width for width in widths]
    lines = [table.header, rule, *table.rows] if table.header else [rule, *table.rows, rule]
    return _captioned(table, [_line(cells, widths, table, "  ") for cells in lines])


def rst(table: Table, padding: int) -> list[str]:
    widths = _widths(table, padding)
    rule = ["=" * width for width in widths]
    header = [[table.header[0].strip() or "\\", *table.header[1:]]] if table.header else []
    return [_line(cells, widths, table, "  ") for cells in (rule, *header, rule, *table.rows, rule)]


def escape_html(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def html_table(table: Table, attributes: str = "") -> str:
    def row(cells: list[str], tag: str) -> list[str]:
        pairs = zip(cells, table.align, strict=True)
        inner = [f'   <{tag} style="text-align:{_SIDES[s]};"> {text} </{tag}>' for text, s in pairs]
        return ["  <tr>", *inner, "  </tr>"]

    lines = [f"<table{attributes and ' '}{attributes}>"]
    lines += [] if table.caption is None else [f"<caption>{table.caption}</caption>"]
    lines += [" <thead>", *row(table.header, "th"), " </thead>"] if table.header else []
    lines += ["<tbody>", *(line for cells in table.rows for line in row(cells, "td")), "</tbody>"]
    return "\n".join([*lines, "</table>"])


def escape_latex(text: str) -> str:
    return re.sub(r"[\\~^#$%&_{}]", lambda found: _LATEX_WORDS.get(found[0], "\\" + found[0]), text)


def latex(table: Table, booktabs: bool) -> str:
    top, middle, bottom = (
        f"\\{name}rule" if booktabs else "\\hline" for name in ("top", "mid", "bottom")
    )
    columns = ("" if booktabs else "|").join(table.align)
    lines = [f"\\begin{{tabular}}{'' if table.caption is None else '[t]'}{{{columns}}}", top]
    lines += [" & ".join(table.header) + "\\\\", middle] if table.header else []
    for number, cells in enumerate(table.rows):
        if number and not (booktabs and number % 5):
            lines.append("\\addlinespace" if booktabs else "\\hline")
        lines.append(" & ".join(cells) + "\\\\")
    lines += [bottom, "\\end{tabular}"]
    if table.caption is None:
        return "\n".join(["", *lines])
    lead = ["\\begin{table}", "", f"\\caption{{{table.caption}}}", "\\centering"]
    return "\n".join([*lead, *lines, "\\end{table}"])
