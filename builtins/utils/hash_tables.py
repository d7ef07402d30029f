"""Hash tables, whose keys can be any objects."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Literal

from minir.runtime import builtin, call, write_lines
from minir.values import (
    NO_DOTS,
    Dots,
    Environment,
    Function,
    List,
    RError,
    Value,
    current,
    inherits,
    set_class,
    unsupported,
)

from ..base.hashing import frozen


class _Table(Environment):
    """An environment, so that copies of a table share it. Each variable is a key and its value,
    which keeps the entries in a saved table."""

    def __init__(self, variables: dict[str, Value]) -> None:
        super().__init__(current().empty_env, variables)
        self.places: dict[Hashable, str] = {
            frozen(self.get(name).data[0]): name for name in variables
        }
        self.last_place = max(map(int, variables), default=0)


def _table(h: Value) -> _Table:
    if not inherits(h, "hashtab"):
        raise RError("not a proper hash table object")
    holder = h.data[0]
    if not isinstance(holder, Environment):
        raise unsupported("a hash table that GNU R saved")
    table = holder.get("entries")
    if not isinstance(table, _Table):
        holder.set("entries", table := _Table(dict(table.vars)))
    return table


@builtin("hashtab")
def hash_table(type: Literal["identical", "address"] = "identical", size: Value = None) -> Value:
    """A new, empty hash table. Keys match when they are identical."""
    if type == "address":
        raise unsupported('type = "address"')
    holder = Environment(current().empty_env, {"entries": _Table({})})
    return set_class(List([holder]), "hashtab")


@builtin("gethash", "[[.hashtab")
def get_entry(h: Value, key: Value, nomatch: Value = None) -> Value:
    """The value of a key."""
    table = _table(h)
    place = table.places.get(frozen(key))
    return nomatch if place is None else table.get(place).data[1]


@builtin("sethash", visible=False)
def set_entry(h: Value, key: Value, value: Value) -> Value:
    """Give a key a value."""
    table = _table(h)
    table.last_place += 1
    table.set(table.places.setdefault(frozen(key), str(table.last_place)), List([key, value]))
    return value


@builtin("[[<-.hashtab")
def assign_entry(h: Value, key: Value, value: Value) -> Value:
    """Give a key a value."""
    set_entry(h, key, value)
    return h


@builtin("remhash", visible=False)
def remove_entry(h: Value, key: Value) -> bool:
    """Remove a key, and say whether it was there."""
    table = _table(h)
    return table.vars.pop(table.places.pop(frozen(key), ""), None) is not None


@builtin("clrhash", visible=False)
def clear_table(h: Value) -> None:
    """Remove every key."""
    table = _table(h)
    table.places.clear()
    table.vars.clear()


@builtin("numhash", "length.hashtab")
def count_entries(h: Value) -> int:
    """How many keys a table has."""
    return len(_table(h).places)


@builtin("maphash", visible=False)
def visit_entries(h: Value, FUN: Function) -> None:
    """Call a function on each key and its value, oldest first."""
    table = _table(h)
    for entry in [table.get(place) for place in table.vars]:
        call(FUN, *entry.data)


@builtin("is.hashtab")
def is_table(x: Value) -> bool:
    """Whether an object is a hash table."""
    return inherits(x, "hashtab")


@builtin("print.hashtab", visible=False)
def print_table(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show a table's address and size."""
    write_lines(f'<hashtable {id(_table(x)):#x}: count = {count_entries(x)}, type = "identical">')
    return x
