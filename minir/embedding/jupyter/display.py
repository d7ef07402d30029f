"""Showing a cell's output, tables and plots in a notebook."""

from __future__ import annotations

import base64
import html
import sys
from collections.abc import Callable
from functools import partial

from minir.graphics import Page
from minir.graphics.display import WHITE
from minir.runtime import call, call_with
from minir.runtime.console import describe_warnings
from minir.teaching.knitting.chunks import markup_of
from minir.values import (
    MISSING,
    Environment,
    Integer,
    Value,
    as_strings,
    current,
    dim_of,
    explicit_class,
    is_data_frame,
    length_of,
    row_count,
    row_names_of,
)

from ..engine import Record
from ..threads import tell_caller

Publisher = Callable[[dict[str, str]], object]
"""Shows something, given in one or more MIME types."""
MAX_ROWS = 60
_ROWS_AT_EACH_END = 10
_LARGEST_SVG = 200_000
_PLAIN_FRAMES = {"data.frame", "tbl_df", "tbl", "spec_tbl_df", "grouped_df", "paged_df"}


def table_html(header: list[str], rows: list[list[str]], caption: str) -> str:
    """The first column holds the row names."""

    def row(cells: list[str], tag: str) -> str:
        first, *rest = map(html.escape, cells)
        return f"<tr><th>{first}</th>{''.join(f'<{tag}>{cell}</{tag}>' for cell in rest)}</tr>\n"

    body = "".join(row(cells, "td") for cells in rows)
    return (
        f'<table class="dataframe">\n<caption>{html.escape(caption)}</caption>\n'
        f"<thead>{row(header, 'th')}</thead>\n<tbody>\n{body}</tbody>\n</table>"
    )


def _ends(frame: Value) -> Value:
    count = row_count(frame)
    if count <= MAX_ROWS:
        return frame
    kept = [*range(1, _ROWS_AT_EACH_END + 1), *range(count - _ROWS_AT_EACH_END + 1, count + 1)]
    plain = call("as.data.frame", frame)
    return call_with("[", [plain, Integer(kept), MISSING, False], ["", "", "", "drop"])


def _frame_html(frame: Value, shown: Value) -> str:
    cells = call("as.matrix", call("format.data.frame", shown))
    texts, count = [str(text).strip() for text in as_strings(cells)], (dim_of(cells) or (0,))[0]
    labels = as_strings(row_names_of(shown))
    rows = [[label, *texts[at::count]] for at, label in enumerate(labels)]
    header = ["", *map(str, as_strings(call("colnames", cells)))]
    if shown is not frame:
        rows.insert(_ROWS_AT_EACH_END, ["⋮"] * len(header))
    return table_html(header, rows, f"{row_count(frame)} × {length_of(frame)}")


def plot_bundle(page: Page, dpi: float = 96) -> dict[str, str]:
    # Without a background, a plot's black ink is lost in a dark theme.
    page.background = page.background if page.background & 255 else WHITE
    bundle = {"text/plain": "<plot>"}
    bundle["image/png"] = base64.b64encode(page.to_image("png", dpi)).decode()
    svg = page.to_svg()
    return bundle | ({"image/svg+xml": svg} if len(svg) <= _LARGEST_SVG else {})


class CellRecord(Record):
    """Text goes to Python's standard streams, which the notebook shows as it comes."""

    def __init__(self, publish: Publisher) -> None:
        super().__init__()
        self.publish = publish

    def write(self, text: str) -> None:
        tell_caller(partial(sys.stdout.write, text))

    def message(self, text: str) -> None:
        tell_caller(sys.stdout.flush)
        tell_caller(partial(sys.stderr.write, text))
        tell_caller(sys.stderr.flush)

    def warn(self, text: str, call: Value) -> None:
        self.message(describe_warnings([(text, call)]))

    def display(self, bundle: dict[str, str]) -> None:
        tell_caller(sys.stdout.flush)
        tell_caller(partial(self.publish, bundle))

    def show(self, value: Value, env: Environment) -> None:
        console = current().console
        is_table = is_data_frame(value) and set(explicit_class(value)) <= _PLAIN_FRAMES
        if len(console.outputs) > 1:
            super().show(value, env)
        elif is_table and row_count(value) and length_of(value):
            shown = _ends(value)
            with console.capture() as text:
                super().show(shown, env)
            left_out = row_count(value) - row_count(shown)
            plain = text.getvalue() + f"[{left_out} middle rows are not shown]\n" * bool(left_out)
            self.display({"text/plain": plain, "text/html": _frame_html(value, shown)})
        elif (markup := markup_of(value)) is not None:
            self.display({"text/plain": markup.strip("\n"), "text/markdown": markup})
        else:
            super().show(value, env)
