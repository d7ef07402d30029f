"""R's `[`, `[[` and `$`, without dispatch. No result shares the storage of its input."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minir.values import (
    MISSING,
    Array,
    Atomic,
    Attributes,
    Call,
    Character,
    Environment,
    Integer,
    List,
    Pairlist,
    RError,
    S4Object,
    Symbol,
    Value,
    Vector,
    box,
    call_as_list,
    current,
    dim_of,
    dimnames_of,
    get_attr,
    is_character,
    keep_attrs,
    length_of,
    names_of,
    type_of,
    unbox,
    warn,
)
from minir.values.storage import largest, smallest

from .subscripts import (
    block_positions,
    margin_positions,
    out_of_bounds,
    partial_position,
    plain_positions,
    single_position,
    vector_positions,
)
from .text_index import name_position


def not_subsettable(x: Value) -> RError:
    return RError(f"object of type '{type_of(x)}' is not subsettable")


def list_as_call(parts: Value, attrs: Attributes | None = None) -> Call | None:
    """The call whose function and arguments are a list's elements."""
    if not len(parts.data):
        return None
    names = names_of(parts)
    return Call(parts.data[0], parts.data[1:], names and [n or "" for n in names[1:]], attrs)


def gather(x: Vector, positions: Array) -> Vector:
    """The elements at zero-based positions, without attributes; NA outside the vector."""
    data = x.data
    if len(positions) and (smallest(positions) < 0 or largest(positions) >= len(data)):
        return x.take(np.where(positions < len(data), positions, -1))
    if type(data) is list:
        return type(x)([data[at] for at in positions.tolist()])
    return type(x)(data.take(positions))


def pick(x: Vector, positions: Array) -> Vector:
    """The elements at zero-based positions, with their names."""
    result = gather(x, positions)
    if x.attrs:
        names = x.attrs.get("names")
        if names is None and length_of(x.attrs.get("dimnames")) == 1:
            names = x.attrs["dimnames"].data[0]
        if names is not None:
            result.attrs = {"names": gather(box(names), positions)}
    return result


def drop_extents(x: Vector) -> Vector:
    """An array without its dimensions of extent one."""
    dim = dim_of(x)
    if dim is None or 1 not in dim or x.attrs is None:
        return x
    kept = [axis for axis, extent in enumerate(dim) if extent != 1]
    dimnames = x.attrs.get("dimnames")
    attrs = {name: value for name, value in x.attrs.items() if name not in ("dim", "dimnames")}
    if len(kept) > 1:
        attrs["dim"] = pick(x.attrs["dim"], np.array(kept))
        if dimnames is not None and any(dimnames.data[axis] is not None for axis in kept):
            attrs["dimnames"] = pick(dimnames, np.array(kept))
    elif dimnames is not None:
        labels = [dimnames.data[axis] for axis in kept or range(len(dim))]
        labels = [part for part in labels if part is not None]
        if len(labels) == 1:
            attrs["names"] = labels[0]
    return x.with_attrs(attrs)


def _line_of_matrix(x: Vector, row: Value, column: Value, dim: tuple[int, ...]) -> Vector | None:
    """`x[i, ]` or `x[, j]` of a matrix without dimnames, when it is that simple."""
    if row is MISSING and type(column) in (int, float) and 1 <= column <= dim[1]:
        start = (int(column) - 1) * dim[0]
        return type(x)(x.data[start : start + dim[0]].copy())
    if column is MISSING and (type(row) is int or type(row) is float) and 1 <= row <= dim[0]:
        return type(x)(x.data[int(row) - 1 :: dim[0]].copy())
    return None


def _gather_block(
    x: Vector, indices: Sequence[Value], margins: list[Array], dim: tuple[int, ...]
) -> Vector:
    if not isinstance(x, Atomic):
        return gather(x, block_positions(margins, dim))
    shares: list[tuple[float, int]] = []
    for axis, positions in enumerate(margins):
        if indices[axis] is not MISSING:
            if not len(positions) or smallest(positions) < 0:
                return gather(x, block_positions(margins, dim))
            shares.append((len(positions) / dim[axis], axis))
    # numpy's axes run the other way. The most selective subscript goes first.
    block = (x.data if shares else x.data.copy()).reshape(dim[::-1])
    for _, axis in sorted(shares):
        block = block.take(margins[axis], len(dim) - 1 - axis)
    return type(x)(block.ravel())


def _labels_at(labels: Value, index: Value, positions: Array) -> Vector:
    labels = box(labels)
    return labels if index is MISSING and not labels.attrs else gather(labels, positions)


def _extract_block(x: Vector, indices: Sequence[Value], drop: bool) -> Vector:
    dim = dim_of(x)
    if dim is None or len(dim) != len(indices):
        raise RError("incorrect number of dimensions")
    dimnames = get_attr(x, "dimnames")
    if drop and dimnames is None and len(dim) == 2:
        line = _line_of_matrix(x, indices[0], indices[1], dim)
        if line is not None:
            return line
    margins = margin_positions(x, indices, dim)
    result = _gather_block(x, indices, margins, dim)
    extents = list(map(len, margins))
    if drop and dimnames is None and extents.count(1) >= len(extents) - 1:
        return result
    result.attrs = {"dim": Integer(extents, keep_attrs(get_attr(x, "dim")))}
    if dimnames is not None:
        labels = [
            None if part is None or not len(positions) else _labels_at(part, index, positions)
            for part, index, positions in zip(dimnames.data, indices, margins, strict=True)
        ]
        if drop and len(extents) == 2 and 1 in extents:
            # Of a single cell's two labels, neither is its name.
            kept = labels if extents == [1, 1] else [labels[extents[0] == 1]]
            kept = [part for part in kept if part is not None]
            result.attrs = {"names": kept[0]} if len(kept) == 1 else None
            return result
        result.attrs["dimnames"] = List(labels, dimnames.attrs)
    return drop_extents(result) if drop and 1 in extents else result


def _extract_vector(x: Vector, index: Value, drop: bool) -> Vector:
    if index is MISSING:
        attrs = {k: v for k, v in (x.attrs or {}).items() if k not in ("class", "tsp")}
        return type(x)(x.data.copy(), attrs or None)
    result = pick(x, vector_positions(x, index))
    if x.attrs and length_of(x.attrs.get("dim")) == 1 and (len(result) > 1 or not drop):
        names = get_attr(result, "names")
        result.attrs = {"dim": Integer([len(result)], keep_attrs(x.attrs["dim"]))}
        if names is not None and "dimnames" in x.attrs:
            result.attrs["dimnames"] = List([names], x.attrs["dimnames"].attrs)
    return result


def _plain_part(data: Array, index: Value) -> Array | None:
    """The elements that one of the commonest subscripts picks; `None` for any other."""
    if type(index) is int or type(index) is float:
        if 1 <= index <= len(data):
            return data[int(index) - 1 : int(index)].copy()
        if -len(data) <= index <= -1:
            return np.concatenate((data[: -int(index) - 1], data[-int(index) :]))
    elif (positions := plain_positions(index, len(data))) is not None:
        return data[positions]
    return None


def _extract_plainly(x: Atomic, index: Value) -> Value:
    """`x[index]` where it is simple and the only attribute, if any, is names; or `None`."""
    if not x.attrs:
        if (type(index) is int or type(index) is float) and 1 <= index <= len(x.data):
            return x.item(int(index) - 1)
        part = _plain_part(x.data, index)
        return None if part is None else type(x)(part)
    if len(x.attrs) == 1 and type(names := x.attrs.get("names")) is Character:
        index = name_position(x, index) + 1 if type(index) is str else index
        if (part := _plain_part(x.data, index)) is not None:
            return type(x)(part, {"names": Character(_plain_part(names.data, index))})
    return None


def extract(x: Value, indices: Sequence[Value], drop: bool = True) -> Value:
    """`x[indices]`; an empty subscript is `MISSING`."""
    if isinstance(x, Atomic):
        if len(indices) == 1:
            result = _extract_plainly(x, indices[0])
            if result is not None:
                return result
    elif x is None:
        return None
    elif type(x) is Call:
        return list_as_call(extract(call_as_list(x), indices))
    else:
        x = List(x.data, x.attrs) if type(x) is Pairlist else box(x)
        if not isinstance(x, Vector):
            raise not_subsettable(x)
    if len(indices) > 1:
        return unbox(_extract_block(x, indices, drop))
    return unbox(_extract_vector(x, indices[0] if indices else MISSING, drop))


def cell_position(x: Value, indices: Sequence[Value], dim: tuple[int, ...]) -> int:
    """The flat position of `x[[i, j, ...]]`, or -1 when it is outside the array."""
    position, stride = 0, 1
    for index, extent, labels in zip(indices, dim, dimnames_of(x), strict=True):
        check_single(index)
        at = single_position(index, extent, labels)
        if not 0 <= at < extent:
            return -1
        position += at * stride
        stride *= extent
    return position


def check_single(index: Value, routine: str = "get1index") -> None:
    if index is MISSING:
        raise RError("missing subscript", classes=("MissingSubscriptError",))
    count = length_of(index)
    if count != 1 and (index is None or isinstance(index, Vector)):
        amount = "more" if count else "less"
        raise RError(f"attempt to select {amount} than one element in {routine}")


def _extract_nested(x: Value, path: Vector, exact: bool) -> Value:
    steps = path.items()
    for level, step in enumerate(steps[:-1], 1):
        x = call_as_list(x) if type(x) is Call else x
        if not isinstance(x, List):
            if level == 1:
                raise RError("attempt to select more than one element in vectorIndex")
            raise RError(f"recursive indexing failed at level {level}\n")
        at = single_position(step, len(x), names_of(x), exact)
        if not 0 <= at < len(x):
            raise RError(f"no such index at level {level}\n")
        x = x.data[at]
    return extract_one(x, (steps[-1],), exact)


def extract_one(x: Value, indices: Sequence[Value], exact: bool = True) -> Value:
    """`x[[indices]]`."""
    if not isinstance(x, Vector):
        if x is None:
            return None
        if isinstance(x, Environment):
            if len(indices) != 1 or not is_character(indices[0]) or length_of(indices[0]) != 1:
                raise RError("wrong arguments for subsetting an environment")
            return x.get(box(indices[0]).data[0] or "NA")
        if type(x) is S4Object:
            raise RError("this S4 class is not subsettable")
        x = call_as_list(x) if type(x) is Call else box(x)
        if not isinstance(x, Vector):
            raise not_subsettable(x)
    if len(indices) != 1:
        dim = dim_of(x)
        if not indices:
            raise RError("no index specified")
        if dim is None or len(dim) != len(indices):
            raise RError("incorrect number of subscripts")
        at = cell_position(x, indices, dim)
        if at < 0:
            raise out_of_bounds()
        return x.item(at)
    index = indices[0]
    if (type(index) is int or type(index) is float) and 1 <= index <= len(x.data):
        return x.item(int(index) - 1)
    if type(index) is str and exact:
        at = name_position(x, index)
    elif isinstance(index, Vector) and len(index) > 1:
        return _extract_nested(x, index, exact)
    else:
        check_single(index)
        by_name = type(index) in (str, Character, Symbol)
        at = single_position(index, len(x.data), names_of(x) if by_name else None, exact)
    if 0 <= at < len(x.data):
        return x.item(at)
    if at < 0 and isinstance(x, List):
        return None
    raise out_of_bounds()


def extract_field(x: Value, name: str) -> Value:
    """`x$name`."""
    if isinstance(x, List):
        if (at := name_position(x, name)) < 0:
            at = partial_position(name, names_of(x))
            if at >= 0 and current().options.get("warnPartialMatchDollar") is True:
                warn(f"partial match of '{name}' to '{(names_of(x) or ())[at]}'")
        return None if at < 0 else x.data[at]
    if isinstance(x, Environment):
        return x.get(name)
    if x is None:
        return None
    if type(x) is Call:
        return extract_field(call_as_list(x), name)
    if isinstance(box(x), Atomic):
        raise RError("$ operator is invalid for atomic vectors")
    if type(x) is S4Object:
        raise RError("$ operator not defined for this S4 class")
    raise not_subsettable(x)
