"""What each built-in data set holds, from the table in its folder's CREDITS.md."""

from __future__ import annotations

import os
from functools import cache
from typing import NamedTuple

from minir.runtime.packages import ROOT


class DataNote(NamedTuple):
    title: str
    variables: tuple[tuple[str, str], ...]
    source: str


@cache
def data_notes(package: str) -> dict[str, DataNote]:
    """A row is name, contents, variables and source. Variables are `name: meaning; ...`, or
    "as `other`" for those of another data set in the table."""
    path = os.path.join(ROOT, package, "data", "CREDITS.md")
    if not os.path.exists(path):
        return {}
    with open(path, encoding="utf-8") as file:
        lines = [line.split("|")[1:-1] for line in file if line.startswith("| `")]
    rows = {row[0].strip("` "): [cell.strip() for cell in row[1:]] for row in lines}
    notes: dict[str, DataNote] = {}
    for name, (title, *described, source) in rows.items():
        text = "".join(described)
        text = rows[text[4:-1]][1] if text.startswith("as `") else text
        pairs = (entry.partition(": ") for entry in text.split("; ") if entry)
        notes[name] = DataNote(title, tuple((key, meaning) for key, _, meaning in pairs), source)
    return notes
