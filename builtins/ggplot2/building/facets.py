"""Which panels a plot has, and which rows go in each."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Character,
    RError,
    Value,
    as_integers,
    as_strings,
    fields,
    is_factor,
    length_of,
    levels_of,
    make_frame,
    names_of,
    row_count,
    unsupported,
)

from ...base.grouping import combine_codes, distinct_values
from ...grDevices.styles import labels_of
from ..aesthetics import in_columns
from ..panels import apply_labeller
from .tables import objects, settings_of

Key = tuple[str | None, ...]
_ALL = "(all)"


class Panel(NamedTuple):
    row: int
    column: int
    x: int
    """Which of the x scales the panel uses, from 0."""
    y: int
    key: Key
    """The value of each faceting variable: those of the rows, then those of the columns."""


def _names_in(expr: Value) -> set[str]:
    return set(as_strings(call("all.vars", expr)))


class Facets:
    def __init__(self, description: Value, frames: list[Value]) -> None:
        self.given = given = settings_of(description)
        self.kind = given.text("kind")
        self.down, self.across = fields(given.get("rows")), fields(given.get("cols"))
        self.variables = self.down | self.across
        self.free = {axis: given.text("scales") in ("free", f"free_{axis}") for axis in "xy"}
        self.panels = [Panel(1, 1, 0, 0, ())]
        if not self.variables:
            self.kind = ""
            return
        self._columns = {name for frame in frames for name in names_of(frame) or ()}
        values = [self._values(frame) for frame in frames if frame is not None]
        rows, columns = (
            self._combinations(list(side), values) for side in (self.down, self.across)
        )
        if self.kind == "wrap":
            self.panels = self._wrapped(columns)
            return
        if not given.flag("as.table", True):
            rows.reverse()
        if given.get("margins") is not None and given["margins"] is not False:
            if len(self.down) > 1 or len(self.across) > 1 or given["margins"] is not True:
                raise unsupported("`margins` for chosen variables, or several on one side,")
            rows, columns = ([*side, (_ALL,)] if side[0] else side for side in (rows, columns))
        self.panels = [
            Panel(i + 1, j + 1, j * self.free["x"], i * self.free["y"], row + column)
            for i, row in enumerate(rows)
            for j, column in enumerate(columns)
        ]

    def _values(self, frame: Value) -> dict[str, Value]:
        """Those faceting variables that a data frame has."""
        columns = fields(frame)
        return {
            name: call("rep", in_columns(expr, columns), length_out=row_count(frame))
            for name, expr in self.variables.items()
            if (_names_in(expr) & self._columns) <= columns.keys()
        }

    def _combinations(self, names: list[str], values: list[dict[str, Value]]) -> list[Key]:
        if not names:
            return [()]
        complete = [found for found in values if found.keys() >= set(names)]
        if not complete:
            raise RError(
                f"At least one layer must contain all faceting variables: {', '.join(names)}"
            )
        joined = [
            call("c", *(found[name] for found in complete))
            if len({is_factor(found[name]) for found in complete}) == 1
            else complete[0][name]
            for name in names
        ]
        count = min(map(length_of, joined))
        codes, levels = zip(*map(distinct_values, joined), strict=True)
        texts = [as_strings(call("as.character", level)) for level in levels]
        if not self.given.flag("drop", True):
            return list(
                itertools.product(
                    *(levels_of(value) or text for value, text in zip(joined, texts, strict=True))
                )
            )
        _, present = combine_codes([code[:count] for code in codes], [len(text) for text in texts])
        if not count:
            raise RError("Faceting variables must have at least one value.")
        return list(
            zip(
                *(objects(text)[code] for text, code in zip(texts, present, strict=True)),
                strict=True,
            )
        )

    def _wrapped(self, keys: list[Key]) -> list[Panel]:
        count, rows, columns = (
            len(keys),
            int(self.given.number("nrow", 0)),
            int(self.given.number("ncol", 0)),
        )
        downwards = self.given.text("dir") == "v"
        if not rows and not columns:
            columns, rows = as_integers(call("n2mfrow", count)).tolist()[:: -1 if downwards else 1]
        rows, columns = rows or -(-count // columns), columns or -(-count // rows)
        if rows * columns < count:
            raise RError(
                f"Need {count} panels, but together `nrow` and `ncol` only provide "
                f"{rows * columns}."
            )
        places = [
            (at % rows, at // rows) if downwards else divmod(at, columns) for at in range(count)
        ]
        return [
            Panel(i + 1, j + 1, at * self.free["x"], at * self.free["y"], keys[at])
            for at, (i, j) in enumerate(places)
        ]

    def assign(self, frame: Value) -> tuple[Array, Array]:
        """The rows to show, repeated if they belong in several panels, and the panel of each."""
        count = row_count(frame)
        if not self.variables:
            return np.arange(count), np.ones(count)
        found = {name: distinct_values(value) for name, value in self._values(frame).items()}
        numbers = {
            name: {text: at for at, text in enumerate(as_strings(call("as.character", levels)))}
            for name, (_, levels) in found.items()
        }
        members = []
        for panel in self.panels:
            belongs = np.ones(count, bool)
            for name, text in zip(self.variables, panel.key, strict=True):
                if name in found and text != _ALL:
                    belongs &= found[name][0] == numbers[name].get(text, -1)
            members.append(np.flatnonzero(belongs))
        rows = np.concatenate(members)
        panels = np.repeat(np.arange(1.0, len(members) + 1), [len(part) for part in members])
        order = np.argsort(rows, kind="stable") if len(rows) == count else slice(None)
        return rows[order], panels[order]

    def _keys(self, names: Iterable[str]) -> dict[str, Value]:
        order = list(self.variables)
        return {
            name: Character([panel.key[order.index(name)] for panel in self.panels])
            for name in names
        }

    def strips(self, names: Iterable[str]) -> list[list[Any]]:
        """For each panel, the lines of the strip for these variables."""
        texts = apply_labeller(
            self.given.get("labeller", "label_value"), make_frame(self._keys(names))
        )
        return [
            ["NA" if line is None else line for line in lines]
            for lines in zip(*map(labels_of, texts), strict=True)
        ]

    def as_frame(self) -> Value:
        row, column, x, y = np.array([panel[:4] for panel in self.panels]).T
        numbers = call("factor", np.arange(1, len(row) + 1))
        return make_frame(
            {"PANEL": numbers, "ROW": row, "COL": column}
            | self._keys(self.variables)
            | {"SCALE_X": x + 1, "SCALE_Y": y + 1}
        )
