"""Turning subscripts into zero-based positions, where -1 stands for NA."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.values import (
    MISSING,
    NA_INTEGER,
    Array,
    Character,
    Double,
    Integer,
    Logical,
    RError,
    Symbol,
    Value,
    box,
    dim_of,
    dimnames_of,
    names_of,
    recycle,
    type_of,
)
from minir.values.storage import largest, smallest

from .text_index import first_positions, name_position

Names = list[Any] | None

_FAR = 2.0**62
# numpy takes twice as long over a Python number or type as over these.
_POSITION = np.dtype(np.intp)
_ONE = np.array(1, _POSITION)


def out_of_bounds(message: str = "subscript out of bounds") -> RError:
    return RError(message, classes=("subscriptOutOfBoundsError",))


def _invalid_type(index: Value) -> RError:
    return RError(f"invalid subscript type '{type_of(index)}'")


def _whole_numbers(index: Value) -> Array:
    """Numeric subscripts truncated, with `NA_INTEGER` for NA and infinities."""
    data = index.data
    if type(index) is Double:
        data = np.where(np.isfinite(data), data.clip(NA_INTEGER + 1, _FAR), NA_INTEGER)
    return data.astype(np.intp)


def _numeric_positions(index: Value, length: int) -> Array:
    data = index.data
    if not len(data) or (smallest(data) >= 1 and (type(index) is Integer or largest(data) < _FAR)):
        return data.astype(np.intp) - 1
    numbers = _whole_numbers(index)
    missing = numbers == NA_INTEGER
    if not ((numbers < 0) & ~missing).any():
        return np.maximum(numbers[numbers != 0] - 1, -1)
    if missing.any() or largest(numbers) > 0:
        raise RError("only 0's may be mixed with negative subscripts")
    kept = np.ones(length + 1, bool)
    kept[-numbers[numbers >= -length]] = False
    return kept[1:].nonzero()[0]


def _logical_positions(mask: Array, length: int) -> Array:
    if not len(mask):
        return np.empty(0, np.intp)
    if len(mask) < length:
        mask = recycle(mask, length)
    positions = mask.astype(bool).nonzero()[0]
    if smallest(mask) < 0:
        positions[mask[positions] < 0] = -1
    return positions


def plain_positions(index: Value, length: int) -> Array | None:
    """The positions of the commonest vector subscripts: a whole mask, or numbers of one sign
    within `length`, with no NA. Any other subscript gives `None`."""
    kind = type(index)
    if kind is Logical:
        mask = index.data
        if 0 < len(mask) == length and mask.item(mask.argmin()) >= 0:
            return mask.astype(bool).nonzero()[0]
    elif kind is Integer or kind is Double:
        data = index.data
        if len(data):
            least, most = data.item(data.argmin()), data.item(data.argmax())
            if least >= 1 and most <= length:
                return data.astype(_POSITION) - _ONE
            if most <= -1 and least >= -length:
                return _all_but(data.astype(_POSITION), length)
    elif kind is int or kind is float:
        if 1 <= index <= length:
            return np.array([int(index) - 1])
        if -length <= index <= -1:
            return _all_but(int(index), length)
    return None


def _all_but(negatives: Array | int, length: int) -> Array:
    dropped = np.zeros(length, bool)
    dropped[~negatives] = True
    return (~dropped).nonzero()[0]


def name_positions(wanted: Sequence[str | None], names: Names) -> Array:
    """Where each name first occurs, or -1. Empty and NA names match nothing."""
    if not names:
        return np.full(len(wanted), -1, np.intp)
    if len(wanted) <= 2:
        return np.array([names.index(w) if w and w in names else -1 for w in wanted], np.intp)
    first = first_positions(names)
    return np.array([first.get(name, -1) if name else -1 for name in wanted], np.intp)


def positions_of(index: Value, length: int, names: Names = None) -> Array:
    """The positions that one subscript picks; they may lie beyond `length`."""
    if index is MISSING:
        return np.arange(length)
    kind = type(index)
    if (kind is int or kind is float) and 1 <= index < _FAR:
        return np.array([int(index) - 1])
    index = box(index)
    kind = type(index)
    if kind is Integer or kind is Double:
        return _numeric_positions(index, length)
    if kind is Logical:
        return _logical_positions(index.data, length)
    if kind is Character:
        return name_positions(index.data.tolist(), names)
    if index is None:
        return np.empty(0, np.intp)
    raise _invalid_type(index)


def _cell_positions(index: Value, x: Value, dim: tuple[int, ...]) -> Array:
    """The cells of an array that the rows of a matrix name."""
    columns = index.data.reshape((len(dim), -1))
    if type(index) is Character:
        found = [
            name_positions(column.tolist(), labels) + 1
            for column, labels in zip(columns, dimnames_of(x), strict=True)
        ]
        numbers = np.where(index.missing(), NA_INTEGER, np.concatenate(found))
        if not numbers.all():
            raise out_of_bounds()
    else:
        numbers = _whole_numbers(index)
    cells = np.ones(columns.shape[1], np.intp)
    stride = 1
    for column, extent in zip(numbers.reshape(columns.shape), dim, strict=True):
        # The first NA or zero of a row settles it.
        is_open = cells > 0
        if (is_open & (column < 0) & (column != NA_INTEGER)).any():
            raise RError("negative values are not allowed in a matrix subscript")
        if (is_open & (column > extent)).any():
            raise out_of_bounds()
        cells = np.where(
            is_open, np.where(column > 0, cells + (column - 1) * stride, column), cells
        )
        stride *= extent
    return np.maximum(cells[cells != 0] - 1, -1)


def is_cell_index(x: Value, index: Value) -> bool:
    """Whether a subscript is a matrix with a column for each of an array's dimensions."""
    if type(index) not in (Integer, Double, Character) or not index.attrs:
        return False
    shape, dim = dim_of(index), dim_of(x)
    return shape is not None and dim is not None and len(shape) == 2 and shape[1] == len(dim)


def vector_positions(x: Value, index: Value) -> Array:
    """The positions that `x[index]` picks."""
    if x.attrs:
        if is_cell_index(x, index):
            return _cell_positions(index, x, dim_of(x) or ())
        if type(index) is str:
            return np.array([name_position(x, index)])
        if type(index) is Character:
            return positions_of(index, len(x.data), names_of(x))
    return positions_of(index, len(x.data))


def margin_positions(x: Value, indices: Sequence[Value], dim: tuple[int, ...]) -> list[Array]:
    """The positions that each subscript of `x[i, j, ...]` picks along its dimension."""
    margins: list[Array] = []
    for axis, (index, extent) in enumerate(zip(indices, dim, strict=True)):
        if index is MISSING:
            margins.append(np.arange(extent))
            continue
        if (positions := plain_positions(index, extent)) is not None:
            margins.append(positions)
            continue
        by_name = type(index) is str or type(index) is Character
        if by_name and "dimnames" not in x.attrs:
            raise RError("no 'dimnames' attribute for array")
        if type(index) is Logical and len(index.data) > extent:
            raise RError("(subscript) logical subscript too long")
        positions = positions_of(index, extent, dimnames_of(x)[axis] if by_name else None)
        if len(positions) and (largest(positions) >= extent or by_name and smallest(positions) < 0):
            raise out_of_bounds()
        margins.append(positions)
    return margins


def block_positions(margins: Sequence[Array], dim: tuple[int, ...]) -> Array:
    """The flat positions, by columns, of the block that `margins` pick."""
    cells = margins[0]
    stride = 1
    for positions, extent in zip(margins[1:], dim, strict=False):
        stride *= extent
        cells = ((positions * stride)[:, None] + cells).ravel()
    if len(cells) and any(smallest(positions) < 0 for positions in margins):
        known = margins[0] >= 0
        for positions in margins[1:]:
            known = ((positions >= 0)[:, None] & known).ravel()
        cells = np.where(known, cells, -1)
    return cells


def partial_position(name: str, names: Names) -> int:
    """Where a name occurs, or else the only name that starts with it; -1 when neither does."""
    if not names:
        return -1
    if name in names:
        return names.index(name)
    starts = [at for at, full in enumerate(names) if full and full.startswith(name)]
    return starts[0] if len(starts) == 1 else -1


def single_position(
    index: Value, length: int, names: Names, exact: bool = True, routine: str = "get1index"
) -> int:
    """The position that a `[[` subscript of length one picks; -1 for NA or an unknown name."""
    if type(index) is Symbol:
        index = index.name
    elif type(index) in (Integer, Logical, Double, Character):
        index = index.item(0)
        if type(index) in (Integer, Logical, Character):
            return -1
    if type(index) is str:
        if not exact and index:
            return partial_position(index, names)
        return names.index(index) if index and names and index in names else -1
    if type(index) not in (int, float, bool):
        raise _invalid_type(index)
    if not math.isfinite(index):
        return -1
    if index >= 1:
        return int(index) - 1
    if length == 2 and -3 < index <= -1:
        return 2 + int(index)
    amount = "less" if index > -1 or length < 2 else "more"
    if type(index) is not float:
        raise RError(f"attempt to select {amount} than one element in integerOneIndex")
    if index < 0 and routine == "get1index":
        raise RError("invalid negative subscript in get1index <real>")
    raise RError(f"attempt to select {amount} than one element in {routine} <real>")
