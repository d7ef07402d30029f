"""Matching by edit distance: `agrep` and `adist`."""

from __future__ import annotations

from math import ceil
from typing import Any

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NA_INTEGER,
    NA_REAL,
    Character,
    Integer,
    Logical,
    Value,
    as_float,
    fields,
    length_of,
    make_array,
    make_matrix,
    names_of,
    set_attrs,
    unsupported,
)
from minir.values.storage import all_missing

from ..paste import texts_of
from .search import first_text

_EDITS = ("insertions", "deletions", "substitutions")


def _by_prefix(given: Value, names: tuple[str, ...]) -> dict[str, float]:
    parts = fields(given)
    return {n: as_float(value) for key, value in parts.items() for n in names if n.startswith(key)}


def _costs(costs: Value) -> list[float]:
    named = _by_prefix(costs, _EDITS)
    return [named.get(name, 1) for name in _EDITS]


def _matcher(pattern: str, limits: Value, costs: Value, ignore_case: bool, fixed: bool) -> Any:
    import regex

    given = _by_prefix(limits, ("cost", "all", *_EDITS)) or {"cost": as_float(limits)}
    weights = _costs(costs)
    if "cost" not in given:
        given.setdefault("all", 0.1)
    bounds = {
        name: ceil(x * len(pattern) * (max(weights) if name == "cost" else 1)) if x < 1 else int(x)
        for name, x in given.items()
    }
    most = bounds.get("all", bounds.get("cost", 0))
    rules = [f"{name[0]}<={bounds.get(name, most)}" for name in _EDITS] + [f"e<={most}"]
    if "cost" in bounds:
        terms = "+".join(f"{int(w)}{name[0]}" for w, name in zip(weights, _EDITS, strict=True))
        rules.append(f"{terms}<={bounds['cost']}")
    body = regex.escape(pattern) if fixed else pattern
    return regex.compile(f"(?:{body}){{{','.join(rules)}}}", regex.IGNORECASE * ignore_case).search


@builtin("agrepl")
def agrepl(
    pattern: Value,
    x: Value,
    max_distance: Value = 0.1,
    costs: Value = None,
    ignore_case: bool = False,
    fixed: bool = True,
    useBytes: bool = False,
) -> Value:
    """Whether each string holds something within a few edits of a pattern."""
    _refuse_bytes(useBytes, pattern, x)
    text = first_text(pattern, "pattern")
    search = None if text is None else _matcher(text, max_distance, costs, ignore_case, fixed)
    return Logical(
        [bool(t is not None and search(t)) if search else NA_INTEGER for t in texts_of(x)]
    )


@builtin("agrep")
def agrep(
    pattern: Value,
    x: Value,
    max_distance: Value = 0.1,
    costs: Value = None,
    ignore_case: bool = False,
    value: bool = False,
    fixed: bool = True,
    useBytes: bool = False,
) -> Value:
    """The positions of the strings that hold something within a few edits of a pattern."""
    _refuse_bytes(useBytes, pattern, x)
    if texts_of(pattern)[:1] == [None]:
        return all_missing(Character if value else Integer, length_of(x))
    found = np.flatnonzero(agrepl(pattern, x, max_distance, costs, ignore_case, fixed).data == 1)
    return Character(texts_of(x)).take(found) if value else Integer(found + 1)


def _edit(source: str, target: str, costs: list[float], partial: bool) -> tuple[float, str]:
    """The cheapest way to turn a string into another (or into a part of it), and its steps."""
    insert, delete, substitute = costs
    row = [(0.0, "") if partial else (at * insert, "I" * at) for at in range(len(target) + 1)]
    for letter in source:
        above, row = row, [(row[0][0] + delete, row[0][1] + "D")]
        for at, other in enumerate(target):
            if letter == other:
                row.append((above[at][0], above[at][1] + "M"))
                continue
            ways = (
                (row[at], insert, "I"),
                (above[at + 1], delete, "D"),
                (above[at], substitute, "S"),
            )
            (cost, steps), extra, step = min(ways, key=lambda way: way[0][0] + way[1])
            row.append((cost + extra, steps + step))
    return min(row) if partial else row[-1]


def _refuse_bytes(use_bytes: bool, *values: Value) -> None:
    if use_bytes and not all(t.isascii() for value in values for t in texts_of(value) if t):
        raise unsupported("'useBytes = TRUE' on text that is not ASCII")


@builtin("adist")
def adist(
    x: Value,
    y: Value = None,
    costs: Value = None,
    counts: bool = False,
    fixed: bool = True,
    partial: bool = False,
    ignore_case: bool = False,
    useBytes: bool = False,
) -> Value:
    """The edit distance between each string of `x` and each of `y`."""
    if not fixed or (partial and counts):
        raise unsupported("adist() with fixed = FALSE, or with both partial and counts,")
    _refuse_bytes(useBytes, x, y)
    y = x if y is None else y
    rows, columns = ([t and t.lower() if ignore_case else t for t in texts_of(v)] for v in (x, y))
    weights, shape, labels = _costs(costs), (len(rows), len(columns)), (names_of(x), names_of(y))
    edits = [
        (NA_REAL, None) if a is None or b is None else _edit(a, b, weights, partial)
        for a in rows
        for b in columns
    ]
    distances = make_matrix(np.array([cost for cost, _ in edits], float).reshape(shape), *labels)
    if not counts:
        return distances
    tallies = [[NA_INTEGER if s is None else s.count(kind) for kind in "IDS"] for _, s in edits]
    return set_attrs(
        distances,
        {
            "counts": make_array(
                np.reshape(tallies, (*shape, 3)), (*labels, ("ins", "del", "sub"))
            ),
            "trafos": make_matrix(np.array([s for _, s in edits], object).reshape(shape), *labels),
        },
    )
