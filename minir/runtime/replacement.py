"""R's `[<-`, `[[<-` and `$<-`, without dispatch. Each gives a changed copy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.values import (
    BOXES,
    MISSING,
    Array,
    Atomic,
    Attributes,
    Call,
    Character,
    Environment,
    Expression,
    Integer,
    List,
    Logical,
    Pairlist,
    Raw,
    RError,
    S4Object,
    Symbol,
    Value,
    Vector,
    attrs_of,
    box,
    call_as_list,
    coerce,
    dim_of,
    is_character,
    keep_attrs,
    length_of,
    names_of,
    recycle,
    type_of,
    warn,
)
from minir.values.storage import all_missing, largest, smallest

from .extraction import (
    cell_position,
    check_single,
    extract_one,
    list_as_call,
    not_subsettable,
    pick,
)
from .subscripts import (
    block_positions,
    is_cell_index,
    margin_positions,
    out_of_bounds,
    plain_positions,
    single_position,
    vector_positions,
)
from .text_index import name_position, with_text_added

_NOT_A_MULTIPLE = "number of items to replace is not a multiple of replacement length"
_NO_NAS = "NAs are not allowed in subscripted assignments"
_EMPTY = "replacement has length zero"
_SHAPE = ("dim", "dimnames")


def _same_type(x: Vector, value: Value) -> tuple[Vector, Vector]:
    """The target and the new values, in the type that holds both."""
    value = box(value)
    if type(x) is type(value):
        return x, value
    if not isinstance(value, Vector) and isinstance(x, List):
        return x, coerce(value, List)
    if not isinstance(value, Vector) or (
        Raw in (type(x), type(value)) and isinstance(x, Atomic) and isinstance(value, Atomic)
    ):
        raise RError(
            f"incompatible types (from {x.kind} to {type_of(value)}) in subassignment type fix"
        )
    if isinstance(x, Atomic) and isinstance(value, List):
        x = x.with_attrs(keep_attrs(x, ("names",)))
    target = type(x) if x.rank >= value.rank else type(value)
    return coerce(x, target), coerce(value, target)


def _without_shape(x: Vector) -> Attributes:
    return {name: value for name, value in attrs_of(x).items() if name not in _SHAPE}


def _stretched(x: Vector, length: int, new_names: Sequence[Any] = ()) -> Vector:
    """A copy of at least this length; `new_names` label the added elements."""
    added = length - len(x.data)
    if added <= 0:
        return type(x)(x.data.copy(), x.attrs)
    filler = all_missing(type(x), added).data
    data = x.data + filler if isinstance(x, List) else np.concatenate((x.data, filler))
    if not x.attrs and not new_names:
        return type(x)(data)
    attrs = _without_shape(x)
    attrs.pop("tsp", None)
    if len(new_names) == 1 and type(old := attrs.get("names")) is Character:
        attrs["names"] = Character(with_text_added(old.data, new_names[0]))
    elif (names := names_of(x)) is not None or new_names:
        attrs["names"] = Character([*(names or [""] * len(x.data)), *(new_names or [""] * added)])
    return type(x)(data, attrs or None)


def _store(target: Vector, positions: Array, value: Vector) -> Vector:
    """Write into a fresh copy, recycling the values and skipping NA positions."""
    if smallest(positions) < 0:
        positions = positions[positions >= 0]
    if isinstance(target, List):
        count = len(value.data)
        for step, at in enumerate(positions.tolist()):
            target.data[at] = value.data[step % count]
    else:
        data = value.data
        target.data[positions] = data if len(data) == 1 else recycle(data, len(positions))
    return target


def _deleted(x: Vector, positions: Array) -> Vector:
    kept = np.ones(len(x.data), bool)
    kept[positions[(positions >= 0) & (positions < len(kept))]] = False
    if kept.all():
        return type(x)(x.data.copy(), x.attrs)
    rest = pick(x, kept.nonzero()[0])
    return rest.with_attrs(_without_shape(x) | attrs_of(rest))


def _target_positions(x: Vector, index: Value) -> tuple[Array, int, list[Any]]:
    """The positions to write, the length that `x` then needs, and the names that it gains."""
    positions = vector_positions(x, index)
    length = len(x.data)
    new_names: list[Any] = []
    if is_character(index) and not is_cell_index(x, index):
        added: dict[str, int] = {}
        wanted = box(index).data
        for step in (positions < 0).nonzero()[0].tolist():
            name = wanted[step]
            if not name or name not in added:
                added[name] = length + len(new_names)
                new_names.append(name)
            positions[step] = added[name]
    if type(index) is Logical:
        length = max(length, len(index.data))
    elif len(positions):
        length = max(length, int(largest(positions)) + 1)
    return positions, length, new_names


def _replace_vector(x: Vector, index: Value, value: Value) -> Vector:
    positions, length, new_names = _target_positions(x, index)
    if value is None and isinstance(x, List):
        return _deleted(_stretched(x, length, new_names), positions)
    if value is not None:
        x, value = _same_type(x, value)
    count = length_of(value)
    if not len(positions):
        return _stretched(x, length)
    if value is None or not count:
        raise RError(_EMPTY)
    if count > 1:
        if smallest(positions) < 0:
            raise RError(_NO_NAS)
        if len(positions) % count:
            warn(_NOT_A_MULTIPLE)
    return _store(_stretched(x, length, new_names), positions, value)


def _replace_block(x: Vector, indices: Sequence[Value], value: Value) -> Vector:
    dim = dim_of(x)
    if dim is None or len(dim) != len(indices):
        raise RError("incorrect number of subscripts" + (" on matrix" if len(indices) == 2 else ""))
    positions = block_positions(margin_positions(x, indices, dim), dim)
    if value is not None:
        x, value = _same_type(x, value)
    result = type(x)(x.data.copy(), x.attrs)
    if not len(positions):
        return result
    count = length_of(value)
    if value is None or not count:
        raise RError(_NOT_A_MULTIPLE if value is None else _EMPTY)
    if len(positions) % count:
        raise RError(_NOT_A_MULTIPLE)
    if count > 1 and smallest(positions) < 0:
        raise RError(_NO_NAS)
    return _store(result, positions, value)


def _replace_plainly(x: Atomic, index: Value, value: Value) -> Atomic | None:
    """`x[index] <- value` when nothing grows, recycles or changes type; otherwise `None`."""
    is_scalar = BOXES.get(type(value)) is type(x)
    if not (is_scalar or type(value) is type(x)) or is_cell_index(x, index):
        return None
    if type(index) is str:
        index = name_position(x, index) + 1
    positions = plain_positions(index, len(x.data))
    if positions is None or not (is_scalar or len(value.data) == len(positions)):
        return None
    data = x.data.copy()
    data[positions] = value if is_scalar else value.data
    return type(x)(data, x.attrs)


def _emptied(result: Vector) -> Value:
    return None if type(result) is Pairlist and not result.data else result


def replace(x: Value, indices: Sequence[Value], value: Value) -> Value:
    """`x[indices] <- value`; an empty subscript is `MISSING`."""
    if isinstance(x, Atomic) and len(indices) == 1:
        changed = _replace_plainly(x, indices[0], value)
        if changed is not None:
            return changed
    elif type(x) is Call:
        return list_as_call(replace(call_as_list(x), indices, value), x.attrs)
    if x is None:
        if not length_of(value):
            return None
        value = box(value)
        x = value.take(np.empty(0, np.intp)) if isinstance(value, Vector) else List([])
    x = List(x.data, x.attrs) if type(x) is Pairlist else box(x)
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if not len(x.data) and not length_of(value) and (value is None or type(value) is type(x)):
        return type(x)(x.data.copy(), x.attrs)
    if len(indices) > 1:
        return _replace_block(x, indices, value)
    return _replace_vector(x, indices[0] if indices else MISSING, value)


def _set_element(x: Vector, at: int, value: Value, new_names: Sequence[Any] = ()) -> Value:
    if isinstance(x, List):
        if value is None:
            return _emptied(_deleted(x, np.array([at])))
        element = value
    elif isinstance(box(value), Atomic):
        x, value = _same_type(x, value)
        element = value.data[0]
    else:
        x, element = coerce(x, Expression if type(value) is Expression else List), value
    result = _stretched(x, at + 1, new_names)
    result.data[at] = element
    return result


def _replace_nested(x: Vector, path: Vector, value: Value) -> Value:
    if not isinstance(x, List):
        raise RError("attempt to select more than one element in vectorIndex")
    at = single_position(path.item(0), len(x), names_of(x))
    if not 0 <= at < len(x):
        raise RError("no such index at level 1\n")
    inner = replace_one(extract_one(x, (at + 1,)), (type(path)(path.data[1:]),), value)
    return _set_element(x, at, inner)


def replace_one(x: Value, indices: Sequence[Value], value: Value) -> Value:
    """`x[[indices]] <- value`. An environment changes in place."""
    if isinstance(x, Environment):
        if len(indices) != 1 or not is_character(indices[0]) or length_of(indices[0]) != 1:
            raise RError("wrong args for environment subassignment")
        return replace_field(x, box(indices[0]).data[0] or "NA", value)
    if type(x) is Call:
        return list_as_call(replace_one(call_as_list(x), indices, value), x.attrs)
    if x is None and value is None:
        return None
    x = List([]) if x is None else box(x)
    if type(x) is S4Object:
        raise RError('[[<- defined for objects of type "S4" only for subclasses of environment')
    if not isinstance(x, Vector):
        raise not_subsettable(x)
    if isinstance(x, Atomic) and length_of(value) != 1:
        raise RError("more elements supplied than there are to replace" if value else _EMPTY)
    if not indices or indices[0] is MISSING:
        raise RError("missing subscript", classes=("MissingSubscriptError",))
    if len(indices) > 1:
        dim = dim_of(x)
        if dim is None or len(dim) != len(indices):
            raise RError("[[ ]] improper number of subscripts")
        at = cell_position(x, indices, dim)
        if at < 0:
            raise out_of_bounds("[[ ]] subscript out of bounds")
        if value is None:
            raise RError("incompatible types (from NULL to list) in [[ assignment")
        return _set_element(x, at, value)
    index = indices[0]
    if isinstance(index, Vector) and len(index) > 1:
        return _replace_nested(x, index, value)
    check_single(index, "OneIndex")
    index = index.name if type(index) is Symbol else index
    by_name = is_character(index)
    if type(index) is str:
        at = name_position(x, index)
    else:
        at = single_position(index, len(x), names_of(x) if by_name else None, routine="OneIndex")
    if at >= 0:
        return _set_element(x, at, value)
    if type(index) in (Logical, Integer):
        amount = "less" if len(x) < 2 else "more"
        raise RError(f"attempt to select {amount} than one element in integerOneIndex")
    if not by_name:
        raise out_of_bounds("[[ ]] subscript out of bounds")
    return _set_element(x, len(x), value, [box(index).data[0]])


def replace_field(x: Value, name: str, value: Value) -> Value:
    """`x$name <- value`. An environment changes in place."""
    if isinstance(x, List):
        if (at := name_position(x, name)) >= 0:
            return _set_element(x, at, value)
        return _set_element(x, len(x.data), value, [name])
    if isinstance(x, Environment):
        if not name:
            raise RError("attempt to use zero-length variable name")
        x.set(name, value)
        return x
    if x is None:
        return None if value is None else replace_field(List([]), name, value)
    if type(x) is Call:
        return list_as_call(replace_field(call_as_list(x), name, value), x.attrs)
    if type(x) is S4Object:
        raise RError("no method for assigning subsets of this S4 class")
    if not isinstance(box(x), Atomic):
        raise not_subsettable(x)
    warn("Coercing LHS to a list")
    return replace_field(coerce(x, List), name, value)
