"""What the reshaping verbs share."""

from __future__ import annotations

from collections.abc import Iterable

from minir.runtime import Promise, call
from minir.values import RError, Value, as_str

from ..rlang.quosures import capture
from ..tibble.building import is_tibble
from ..tibble.vectors import Columns, like, make_tibble


def without(columns: Columns, names: Iterable[str]) -> Columns:
    dropped = set(names)
    return {name: column for name, column in columns.items() if name not in dropped}


def tibble_like(model: Value, columns: Columns, size: int) -> Value:
    """A tibble that keeps the model's grouping."""
    return like(model, columns, size) if is_tibble(model) else make_tibble(columns, size)


def joined_columns(first: Columns, second: Columns) -> Columns:
    for name in first.keys() & second.keys():
        raise RError(f"Names must be unique.\n✖ `{name}` is duplicated.")
    return first | second


def written_name(given: Promise | None, default: str) -> str:
    return default if given is None else as_str(capture(given).expr)


def converted(column: Value) -> Value:
    return call("type.convert", call("as.character", column), as_is=True)
