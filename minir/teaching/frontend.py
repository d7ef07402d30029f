"""What a front end offers to `View`, `history` and `edit`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class Table(NamedTuple):
    """A table to look at. Rows are formatted only when they are asked for."""

    title: str
    header: list[str]
    """The first column holds the row names."""
    row_count: int
    rows: Callable[[int, int], list[list[str]]]
    """The cells of the rows from a start up to a stop, counted from 0."""


class FrontEnd:
    """`current().state(FrontEnd)`. A script has none of these."""

    view: Callable[[Table], object] | None = None
    history: Callable[[], list[str]] | None = None
    edit: Callable[[str], object] | None = None
    """Opens a file in an editor, and returns when that is closed."""
