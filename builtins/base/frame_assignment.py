"""Replacing parts of a data frame."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.formatting.strings import counted
from minir.runtime import Context, builtin, call
from minir.values import (
    BOXES,
    MISSING,
    Array,
    Atomic,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_array,
    as_integers,
    as_str,
    as_strings,
    automatic_rows,
    box,
    dim_of,
    has_automatic_rows,
    inherits,
    is_atomic,
    is_character,
    is_data_frame,
    is_matrix,
    is_numeric,
    is_object,
    length_of,
    names_of,
    row_count,
    row_names_of,
    set_attr,
    warn,
)

from .as_data_frame import from_matrix
from .columns import (
    column_names,
    column_width,
    has_columns,
    positions_in,
    rebuilt,
    repeat_rows,
    size_of,
    stored_rows,
    subscript,
    take_elements,
    take_rows,
    unique_names,
)
from .frame_indexing import simple_positions

_NO_MISSING = "missing values are not allowed in subscripted assignments of data frames"


def _misfit(size: int, count: int) -> RError:
    return RError(f"replacement has {counted(size, 'row')}, data has {count}")


def _without_names(value: Value) -> Value:
    attrs = getattr(value, "attrs", None)
    if attrs and names_of(value) is not None and is_atomic(value) and not inherits(value, "AsIs"):
        return set_attr(value, "names" if "names" in attrs else "dimnames", None)
    return box(value)


def _as_column(value: Value, count: int) -> Value:
    size = size_of(value)
    if size != count:
        if size > count or not size or count % size or has_columns(value):
            raise _misfit(size, count)
        value = repeat_rows(value, count)
    return _without_names(value)


def _set_column(frame: List, at: int, name: str, value: Value) -> List:
    columns, names = list(frame.data), column_names(frame)
    if value is None:
        del columns[at : at + 1], names[at : at + 1]
    elif at < len(columns):
        columns[at] = _as_column(value, row_count(frame))
        return rebuilt(frame, columns)
    else:
        columns.append(_as_column(value, row_count(frame)))
        names.append(name)
    return rebuilt(frame, columns, names)


@builtin("$<-.data.frame")
def set_named_column(x: List, name: Value, value: Value) -> Value:
    """Add, replace or (with NULL) remove the column of a name."""
    names, name = column_names(x), as_str(name)
    return _set_column(x, names.index(name) if name in names else len(names), name, value)


@builtin("[[<-.data.frame")
def set_frame_element(x: List, i: Value, j: Value = MISSING, value: Value = None) -> Value:
    """Replace one column, `x[[column]]`, or one cell, `x[[row, column]]`."""
    if j is MISSING:
        if length_of(i) != 1:
            plain = call("[[<-", set_attr(x, "class", None), i, value=value)
            return rebuilt(x, plain.data)
        if is_character(i):
            return set_named_column(x, i, value)
        picked, names = _target_columns(x, i)
        if not picked:
            raise RError("attempt to select less than one element in OneIndex <real>")
        return _set_column(x, picked[0], names[picked[0]], value)
    x, rows = _target_rows(x, i)
    picked, names = _target_columns(x, j)
    if len(rows) != 1 or len(picked) != 1:
        raise RError("only a single element should be replaced")
    if picked[0] >= len(x):
        raise RError(f"replacing element in non-existent column: {as_strings(j)[0]}")
    columns = list(x.data)
    columns[picked[0]] = box(call("[[<-", columns[picked[0]], int(rows[0]) + 1, value=value))
    return rebuilt(x, columns)


def _by_name(known: list[Any], wanted: list[Any]) -> tuple[list[int], list[Any]]:
    """The positions of names, and the known names with the new ones after them."""
    places = {name: at for at, name in reversed(list(enumerate(known)))}
    extended = list(known)
    for name in wanted:
        if name not in places:
            places[name] = len(extended)
            extended.append(name)
    return [places[name] for name in wanted], extended


def _by_number(index: Value, count: int) -> Array:
    if is_numeric(index) and (as_integers(index) >= 0).all():
        numbers = as_integers(index).astype(np.intp)
        return numbers[numbers > 0] - 1
    index = box(index)
    if type(index) is Logical:
        return positions_in(Logical(index.data), max(count, len(index)))
    return positions_in(index, count)


def _refuse_missing(index: Value) -> None:
    if isinstance(box(index), Vector) and box(index).missing().any():
        raise RError(_NO_MISSING)


def _target_rows(frame: List, index: Value) -> tuple[List, Array]:
    """The frame, with any rows that the subscript adds, and the rows that it picks."""
    count = row_count(frame)
    positions = simple_positions(index, count)
    if positions is not None:
        return frame, positions
    _refuse_missing(index)
    old = row_names_of(frame)
    if is_character(index):
        picked, labels = _by_name(as_strings(old), as_strings(index))
        positions, rows = np.array(picked, np.intp), Character(labels)
        total = len(labels)
    else:
        positions = _by_number(index, count)
        total = max(count, int(positions.max(initial=-1)) + 1)
        added = np.arange(count + 1, total + 1)
        if has_automatic_rows(frame) or (type(old) is Integer and old.data.max() <= count):
            rows = stored_rows(Integer(np.concatenate([old.data, added])))
        else:
            rows = Character(unique_names(as_strings(old) + as_strings(Integer(added))))
    if total == count:
        return frame, positions
    padded = np.concatenate([np.arange(count), np.full(total - count, -1)])
    return rebuilt(
        frame, [take_rows(column, padded) for column in frame.data], rows=rows
    ), positions


def _target_columns(frame: List, index: Value) -> tuple[list[int], list[Any]]:
    """The columns that a subscript picks, and the names with those of any that it adds."""
    names = column_names(frame)
    if type(index) is str and index in names:
        return [names.index(index)], names
    if (type(index) is int or type(index) is float) and 1 <= index <= len(names):
        return [int(index) - 1], names
    if index is MISSING:
        return list(range(len(names))), names
    _refuse_missing(index)
    if is_character(index):
        if "" in as_strings(index):
            raise RError('column name "" cannot match any column')
        picked, names = _by_name(names, as_strings(index))
    else:
        picked = _by_number(index, len(names)).tolist()
        added = sorted({at for at in picked if at >= len(names)})
        if added and added[-1] != len(names) + len(added) - 1:
            raise RError("new columns would leave holes after existing columns")
        names += [f"V{at + 1}" for at in added]
    if len(set(picked)) < len(picked):
        raise RError("duplicate subscripts for columns")
    return picked, names


def _write_rows(column: Value, rows: Array, value: Value) -> Value:
    column = box(column)
    same_type = BOXES.get(type(value), type(value)) is type(column)
    if same_type and isinstance(column, Atomic) and not column.attrs and not is_object(value):
        elements = box(value).data
        if len(elements) in (1, len(rows)):
            data = column.data.copy()
            data[rows] = elements
            return type(column)(data)
    if has_columns(column):
        return call("[<-", column, subscript(rows), MISSING, value=value)
    return box(call("[<-", column, subscript(rows), value=value))


def _split_vector(value: Value, count: int, width: int, whole: bool) -> list[Value]:
    """A vector or matrix as the replacement for each of `width` columns."""
    if width == 1:
        size = size_of(value)
        if (count or whole) and (
            size > count or (size and count % size) or (size < count and has_columns(value))
        ):
            raise _misfit(size, count)
        if count and not size:
            raise RError("replacement has length zero")
        return [value]
    size, need = length_of(value), count * width
    if size < need and (not size or need % size):
        raise RError(f"replacement has {counted(size, 'item')}, need {need}")
    if not need or (size == 1 and not is_object(value)):
        return [value] * width
    return from_matrix(call("matrix", value, count, width)).data


def _fit_list(values: list[Value], count: int, width: int) -> list[Value]:
    """A list's elements as the replacement for each of `width` columns."""
    fitted: list[Value] = []
    for number, value in enumerate(values, 1):
        size = size_of(value)
        if value is not None and size != count:
            told = f"replacement element {number}"
            if has_columns(value):
                raise RError(
                    f"{told} is a matrix/data frame of {counted(size, 'row')}, need {count}"
                )
            if size and size < count and count % size:
                raise RError(f"{told} has {counted(size, 'row')}, need {count}")
            if size > count:
                warn(f"{told} has {counted(size, 'row')} to replace {count} rows")
            value = repeat_rows(value, count)
        fitted.append(value)
    if len(fitted) > width:
        warn(f"provided {counted(len(fitted), 'variable')} to replace {width} variables")
    return [fitted[at % len(fitted)] if fitted else None for at in range(width)]


def _set_cells(frame: List, index: Value, value: Value) -> List:
    """`frame[index] <- value` for a logical matrix, or a matrix of row and column numbers."""
    shape = (row_count(frame), sum(map(column_width, frame.data)))
    if is_numeric(index) and column_width(index) == 2:
        cells = as_array(index) - 1
        if not ((cells >= 0) & (cells < shape)).all():
            raise RError("subscript out of bounds")
        cells = cells.astype(np.intp)
        chosen = np.zeros(shape, bool)
        chosen[cells[:, 0], cells[:, 1]] = True
        if length_of(value) == len(cells):
            value = take_elements(value, np.lexsort(cells.T))
    elif type(index) is Logical and dim_of(index) == shape:
        chosen = as_array(index, Logical) == 1
    else:
        raise RError("unsupported matrix index in replacement")
    total, size = int(chosen.sum()), length_of(value)
    if total and size != 1 and (not size or total % size):
        raise RError("'value' is the wrong length")
    columns: list[Value] = []
    start = used = 0
    for column in frame.data:
        block = chosen[:, start : start + column_width(column)]
        start += block.shape[1]
        if count := int(block.sum()):
            part = (
                value if size == 1 else take_elements(value, np.arange(used, used + count) % size)
            )
            where = block if has_columns(column) else block[:, 0]
            column = box(call("[<-", column, where, value=part))
            used += count
        columns.append(column)
    return rebuilt(frame, columns)


@builtin("[<-.data.frame")
def set_frame_part(
    ctx: Context, x: List, i: Value = MISSING, j: Value = MISSING, value: Value = MISSING
) -> Value:
    """Replace rows and columns of a data frame, which grows if it must."""
    if len(ctx.args) < 4:
        if value is MISSING:
            value = j
        if is_matrix(i):
            return _set_cells(x, i, value)
        i, j = MISSING, i
    rows = None
    if i is not MISSING:
        x, rows = _target_rows(x, i)
    picked, names = _target_columns(x, j)
    if not picked:
        return x
    count = row_count(x) if rows is None else len(rows)
    if isinstance(value, List) and (not is_object(value) or is_data_frame(value)):
        if not x.data and not count and rows is None and value.data:
            count = max(map(size_of, value.data))
            x = rebuilt(x, [], rows=automatic_rows(count))
        parts = _fit_list(value.data, count, len(picked))
        for at, label in zip(picked, names_of(value) or (), strict=False):
            if at >= len(x) and not is_character(j):
                names[at] = label
    elif value is None and rows is None:
        parts = [None] * len(picked)
    else:
        parts = _split_vector(value, count, len(picked), rows is None)
    columns: list[Value] = x.data + [None] * (len(names) - len(x.data))
    for at, part in zip(picked, parts, strict=True):
        if rows is None:
            columns[at] = None if part is None else _without_names(repeat_rows(part, count))
        else:
            if columns[at] is None:
                columns[at] = take_rows(_without_names(part), np.full(row_count(x), -1))
            if count:
                columns[at] = _write_rows(columns[at], rows, part)
    kept = [at for at, column in enumerate(columns) if column is not None]
    if len(kept) == len(columns) == len(x.data):
        return rebuilt(x, columns)
    return rebuilt(x, [columns[at] for at in kept], unique_names([names[at] for at in kept]))
