"""Reading parts of a data frame."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_bool,
    as_integers,
    as_strings,
    box,
    is_character,
    is_matrix,
    keep_attrs,
    row_count,
    row_names_of,
    warn,
)
from minir.values.storage import largest, smallest

from .columns import column_names, positions_in, take_frame, take_rows, unique_names


def simple_positions(index: Value, count: int) -> Array | None:
    """The positions for a subscript that is plainly within range; `None` for any other."""
    kind = type(index)
    if kind is int or kind is float:
        return np.array([int(index) - 1]) if 1 <= index <= count else None
    if kind is Logical:
        data = index.data
        return data.nonzero()[0] if len(data) == count and count and smallest(data) >= 0 else None
    if kind is Integer or kind is Double:
        data = index.data
        if len(data) and smallest(data) >= 1 and largest(data) <= count:
            return data.astype(np.intp) - 1
    return None


def _flat(index: Value) -> Value:
    return type(index)(index.data) if is_matrix(index) else index


def row_positions(frame: Value, index: Value) -> Array:
    """The rows that a subscript picks; a name may be abbreviated, and -1 is no row."""
    if not is_character(index):
        return positions_in(_flat(index), row_count(frame))
    labels = as_strings(row_names_of(frame))
    known = {label: at for at, label in enumerate(labels)}
    wanted = as_strings(index)
    if all(name in known for name in wanted):
        return np.array([known[name] for name in wanted], np.intp)
    found = call("pmatch", index, Character(labels), duplicates_ok=True)
    return np.maximum(as_integers(found), 0).astype(np.intp) - 1


def column_positions(frame: Value, index: Value) -> list[int]:
    """The columns that a subscript picks; -1 is no column."""
    width = len(frame.data)
    if type(index) in (int, float) and 1 <= index <= width:
        return [int(index) - 1]
    if is_character(index):
        names = column_names(frame)
        return [names.index(name) if name and name in names else -1 for name in as_strings(index)]
    positions = simple_positions(index, width)
    return (positions_in(_flat(index), width) if positions is None else positions).tolist()


def _pick_columns(frame: List, picked: list[int], order: tuple[str, str]) -> List:
    if -1 in picked:
        raise RError("undefined columns selected")
    names = column_names(frame)
    attrs = frame.attrs or {}
    labels = [names[at] for at in picked]
    if len(set(labels)) < len(labels):
        labels = unique_names(labels)
    kept = {"names": Character(labels)} if "names" in attrs else {}
    kept |= {name: attrs[name] for name in order if name in attrs}
    return List([frame.data[at] for at in picked], kept)


def _column_rows(frame: List, column: Value, i: Value) -> Value:
    if i is MISSING:
        return column
    plain = isinstance(column, Atomic) and not column.attrs
    if plain and type(i) in (int, float) and 1 <= i <= len(column.data):
        return column.item(int(i) - 1)
    positions = simple_positions(i, row_count(frame))
    if positions is not None:
        return take_rows(column, positions, False)
    return take_rows(column, row_positions(frame, i))


@builtin("[.data.frame", first="j")
def subset_frame(
    ctx: Context, x: List, i: Value = MISSING, j: Value = MISSING, drop: Value = MISSING
) -> Value:
    """Rows and columns of a data frame: `x[rows, columns]`, or `x[columns]`."""
    if len(ctx.args) - ("drop" in ctx.names) < 3:
        if drop is not MISSING:
            warn("'drop' argument will be ignored")
        if i is MISSING:
            return x
        if is_matrix(i):
            return call("[", call("as.matrix", x), i)
        return _pick_columns(x, column_positions(x, i), ("row.names", "class"))
    dropping = drop is MISSING or as_bool(drop, "drop")
    if j is not MISSING:
        picked = column_positions(x, j)
        if dropping and len(picked) == 1:
            if picked[0] >= 0:
                return _column_rows(x, x.data[picked[0]], i)
            if i is not MISSING:
                return None
        x = _pick_columns(x, picked, ("class", "row.names"))
    elif dropping and len(x.data) == 1:
        return _column_rows(x, x.data[0], i)
    if i is not MISSING:
        positions = simple_positions(i, row_count(x))
        gaps = positions is None
        x = take_frame(x, row_positions(x, i) if positions is None else positions, gaps)
    if drop is not MISSING and dropping and row_count(x) == 1:
        return List(x.data, keep_attrs(x, ("names",)))
    return x


@builtin("[[.data.frame")
def frame_element(x: List, dots: Dots = NO_DOTS, exact: Value = True) -> Value:
    """One column of a data frame, `x[[column]]`, or one cell, `x[[row, column]]`."""
    if not dots.values:
        raise RError("invalid subscript type 'symbol'")
    index = dots.values[-1]
    names = column_names(x)
    if type(index) is str and index in names:
        column = x.data[names.index(index)]
    elif (type(index) is int or type(index) is float) and 1 <= index <= len(names):
        column = x.data[int(index) - 1]
    elif len(dots) == 1 and is_matrix(index):
        return call("[[", call("as.matrix", x), index)
    else:
        column = call("[[", List(x.data, keep_attrs(x, ("names",))), index, exact=exact)
    if len(dots) == 1:
        return column
    row = dots.values[0]
    if is_character(row):
        row = Integer(row_positions(x, box(row)) + 1)
    return call("[[", column, row)
