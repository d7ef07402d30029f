"""Minitab portable worksheets."""

from __future__ import annotations

import re

from minir.runtime import builtin
from minir.values import NA_REAL, Double, Integer, RError, Value, make_list, set_attr, warn

from ..base.connections import read_text

_HEADING = re.compile(r"^%([ \d-]{7})([ \d-]{7})([ \d-]{7})([ \d-]{7}) ?(.{0,8}).*\n", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?\d*\.?\d+(?:E[-+]\d\d)?|\*")
_MATRIX, _SETTINGS = 4, 100


@builtin("read.mtp")
def read_mtp(file: Value) -> Value:
    """Read the numeric columns, matrices and constants of a Minitab portable worksheet."""
    text = read_text(file, "latin1")
    if not text.startswith("Minitab Portable Worksheet"):
        raise RError(f"file '{file}' is not in Minitab Portable Worksheet format")
    parts = _HEADING.split(text)[1:]
    entries: list[tuple[str, Value]] = []
    for kind, _, count, layout, name, body in zip(*[iter(parts)] * 6, strict=True):
        if not all(re.fullmatch(r" *-?\d+ *", number) for number in (kind, count, layout)):
            raise RError(f"the heading of '{name.strip()}' is damaged")
        if int(kind) >= _SETTINGS:
            continue
        if int(layout) < 0:
            warn(f"the text column '{name.strip()}' is left out")
            continue
        cells = _NUMBER.findall(body)[: int(count)]
        rows = int(layout) if int(kind) == _MATRIX else 0
        if len(cells) != int(count) or (rows and len(cells) % rows):
            raise RError(f"the column '{name.strip()}' ends too soon")
        # Minitab held single precision, of which six digits are real.
        values = Double([NA_REAL if cell == "*" else float(f"{float(cell):.6g}") for cell in cells])
        if rows:
            values = set_attr(values, "dim", Integer([rows, len(cells) // rows]))
        entries.append((name.strip(), values))
    return make_list(entries)
