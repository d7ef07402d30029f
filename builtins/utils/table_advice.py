"""Naming the cause when a table was read as GNU R reads it, but probably not as was meant."""

from __future__ import annotations

import re

from minir.values import Atomic, Character, Logical

_SAMPLE = 2000
_PLAIN = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_NO_VALUE = re.compile(
    r"\s*(n/?a|n\.a\.|n\.?d\.?|nan|null|none|missing|unknown|[-–—.?*]+|#[\w/]+[!?]?)\s*", re.I
)
_GROUPED = re.compile(r"\s*[-+]?[1-9]\d{0,2}([,. '’\u00a0\u202f]\d{3})+([.,]\d+)?\s*")
_OTHER_DECIMAL = re.compile(r"\s*[-+]?\d[\d.]*,\d+\s*")
_DECORATED = re.compile(r"\s*(-?[$€£<>~−]\s?-?[\d.,]+|-?[\d.,]+\s?[%€*-]|\([\d.,]+\))\s*")


def _remedy(cell: str, is_first: bool) -> str | None:
    if _NO_VALUE.fullmatch(cell):
        return f'if it marks a missing value, add na.strings = "{cell}"'
    if _GROUPED.fullmatch(cell):
        return "remove the thousands separators with gsub(), then use as.numeric()"
    if _OTHER_DECIMAL.fullmatch(cell):
        return 'if the comma is a decimal mark, add dec = ","'
    if _DECORATED.fullmatch(cell):
        return "remove the sign with gsub(), then use as.numeric()"
    return "if that row holds units, remove it from the file" if is_first else None


def text_among_numbers(name: str, column: Atomic, dec: str) -> str | None:
    """Why a column that looks numeric is text."""
    if type(column) is not Character:
        return None
    sample = [cell for cell in column.data[:_SAMPLE].tolist() if cell and not cell.isspace()]
    if not any(_PLAIN.fullmatch(cell) or _remedy(cell, False) for cell in sample[:20]):
        return None

    def is_plain(cell: str) -> bool:
        return bool(_PLAIN.fullmatch(cell.translate({44: 46, 46: 44}) if dec == "," else cell))

    odd = [cell for cell in sample if not is_plain(cell)]
    unexplained = [cell for cell in odd if not _remedy(cell, False) and not _PLAIN.fullmatch(cell)]
    numeric = len(sample) - len(unexplained) - sum(bool(_NO_VALUE.fullmatch(cell)) for cell in odd)
    has_units = unexplained == sample[:1] and numeric > 1
    if not numeric or (len(unexplained) > len(sample) // 10 and not has_units):
        return None
    for row, cell in enumerate(column.data.tolist(), 1):
        if cell and not cell.isspace() and not is_plain(cell):
            remedy = 'add dec = "."' if _PLAIN.fullmatch(cell) else _remedy(cell, row == 1)
            shown = cell if len(cell) <= 40 else cell[:37] + "..."
            cause = f"column '{name}' is text, not numbers, because row {row} holds {shown!r}"
            return f"{cause}; {remedy}" if remedy else cause
    return None


def odd_spelling(name: str, column: Atomic) -> str | None:
    """Why text will not match what the user compares it with."""
    if type(column) is not Character:
        return None
    sample = {cell for cell in column.data[:_SAMPLE].tolist() if cell}
    if len(sample) > 1 and all(cell.startswith(" ") and cell[1:2] != " " for cell in sample):
        return "text keeps the space after each separator; add strip.white = TRUE to drop it"
    if sample and sample <= {"true", "false", "True", "False"}:
        return f"column '{name}' is text, as R's TRUE and FALSE have capitals; use as.logical()"
    return None


def empty_last_column(name: str, column: Atomic) -> str | None:
    """For a last column that has no name in the file."""
    if type(column) is Logical and len(column) and column.missing().all():
        return f"the last column, '{name}', is empty because the lines end in a separator"
    return None
