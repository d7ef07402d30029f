"""A layer's data as plain columns: numbers are doubles, and anything else is objects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from minir.values import (
    Array,
    Call,
    Expression,
    List,
    Symbol,
    Value,
    as_bool,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    box,
    fields,
    is_factor,
    type_of,
    wrap,
)

from ...grDevices.styles import labels_of
from ..catalogue import X_AESTHETICS, Y_AESTHETICS

Table = dict[str, Array]
_FLIPPED = dict(zip(X_AESTHETICS + Y_AESTHETICS, Y_AESTHETICS + X_AESTHETICS, strict=True)) | {
    "width": "height",
    "height": "width",
}


class Settings(dict[str, Value]):
    """The arguments of a layer, scale or other part, read as Python values."""

    def number(self, name: str, default: float = math.nan) -> float:
        return default if self.get(name) is None else as_float(self[name], name)

    def flag(self, name: str, default: bool = False) -> bool:
        return default if self.get(name) is None else as_bool(self[name], name)

    def text(self, name: str, default: str = "") -> str:
        return default if self.get(name) is None else as_str(self[name], name)

    def numbers(self, name: str, *default: float) -> Array:
        return np.array(default, float) if self.get(name) is None else as_doubles(self[name])

    def pick(self, *names: str) -> dict[str, Value]:
        """Those of the arguments that were given, to pass on."""
        return {name: self[name] for name in names if self.get(name) is not None}


def settings_of(part: Value) -> Settings:
    return Settings(fields(part))


def is_categorical(value: Value) -> bool:
    return is_factor(value) or type_of(value) in ("character", "logical")


def objects(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))


def as_column(value: Value) -> Array:
    if type(value) in (Call, Symbol, Expression):
        return objects(labels_of(value))
    if type_of(value) == "logical" and box(value).missing().all():
        return as_doubles(value)
    return objects(as_strings(value)) if is_categorical(value) else as_doubles(value)


def as_vector(column: Array) -> Value:
    if column.dtype == object and any(
        item is not None and type(item) is not str for item in column
    ):
        return List([wrap(item) for item in column])
    return wrap(column)


def absent(column: Array) -> Array:
    return (
        np.array([item is None for item in column.tolist()], bool)
        if column.dtype == object
        else np.isnan(column)
    )


def height_of(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def rows_of(table: Table, rows: Array | slice) -> Table:
    return {name: column[rows] for name, column in table.items()}


def positions_by(key: Array) -> list[Array]:
    """For each value of a key, in order, where it occurs."""
    order = np.argsort(key, kind="stable")
    return (
        np.split(order, np.flatnonzero(key[order][1:] != key[order][:-1]) + 1) if len(key) else []
    )


def split_by(table: Table, name: str) -> list[Table]:
    return [rows_of(table, rows) for rows in positions_by(table[name])] if table else []


def bound(tables: Iterable[Table]) -> Table:
    """Tables one after another, with the columns that they all have."""
    parts = [table for table in tables if height_of(table)]
    return {
        name: np.concatenate([part[name] for part in parts])
        for name in (parts[0] if parts else ())
        if all(name in part for part in parts)
    }


def tabled(**columns: Any) -> Table:
    """A table of numbers, with single values repeated."""
    arrays = np.broadcast_arrays(
        *(np.atleast_1d(np.asarray(column, float)) for column in columns.values())
    )
    return dict(zip(columns, arrays, strict=True))


def flipped(table: Table, flip: bool = True) -> Table:
    """A table with its x and y exchanged."""
    return {_FLIPPED.get(name, name): column for name, column in table.items()} if flip else table


def resolution(x: Array, whole: bool = False, zero: bool = False) -> float:
    """The smallest gap between values."""
    distinct = np.unique(x[np.isfinite(x)])
    if whole or len(distinct) < 2:
        return 1.0
    gaps = np.diff(np.union1d(distinct, [0]) if zero else distinct)
    return float(gaps[gaps > 1.5e-8].min(initial=gaps.max()))
