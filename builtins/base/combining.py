"""Joining values into vectors and lists."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    BOXES,
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Expression,
    Integer,
    List,
    Pairlist,
    RError,
    Value,
    Vector,
    as_int,
    coerce,
    dots_list,
    is_factor,
    length_of,
    names_of,
    set_attrs,
    set_class,
)

_NUMBERS = {float, int, bool}
_SCALARS = frozenset(BOXES)
_ATOMS = _SCALARS | set(BOXES.values())
_DOUBLES = {Double, *_NUMBERS}
_DATA, _RANK = attrgetter("data"), attrgetter("rank")


def _leaves(values: Sequence[Value]) -> list[Value]:
    leaves: list[Value] = []
    for value in values:
        if isinstance(value, List):
            leaves += _leaves(value.data)
        else:
            leaves.append(value)
    return leaves


def concatenate(values: Sequence[Value], kinds: set[type] | None = None) -> Vector | None:
    """The elements of all the values in their common type, without attributes.

    `kinds` are the values' Python types, if the caller knows them.
    """
    kinds = kinds or set(map(type, values))
    if len(kinds) == 1 and (kind := type(values[0])) in _ATOMS:
        if kind in BOXES:
            return BOXES[kind](values)
        return kind(np.concatenate(list(map(_DATA, values))))
    if float in kinds and kinds <= _NUMBERS:
        return Double(values)
    if Double in kinds and kinds <= _DOUBLES:
        return Double(np.concatenate([v.data if type(v) is Double else (v,) for v in values]))
    parts = [
        value if isinstance(value, Vector) else BOXES.get(type(value), List)([value])
        for value in values
        if value is not None
    ]
    if not parts:
        return None
    target = type(max(parts, key=_RANK))
    if issubclass(target, List):
        elements: list[Value] = []
        for part in parts:
            elements += part.items()
        return Expression(elements) if target is Expression else List(elements)
    return target(np.concatenate([coerce(part, target).data for part in parts]))


def _labels(value: Value, recursive: bool) -> list[Any]:
    """The name of each element that a value gives to a combination; "" where it has none."""
    if not isinstance(value, Vector):
        return [] if value is None else [""]
    names = names_of(value)
    if recursive and isinstance(value, List):
        return _combined_names(value.data, names or [""] * len(value), True)
    return names or [""] * len(value.data)


def _untagged_count(value: Value, recursive: bool) -> int:
    """How many elements would be numbered after a value's name."""
    if not (recursive and isinstance(value, List)):
        return len(value) if isinstance(value, Vector) else int(value is not None)
    pairs = zip(names_of(value) or [""] * len(value), value.data, strict=True)
    return sum(_untagged_count(element, True) for name, element in pairs if name == "")


def _combined_names(values: Sequence[Value], tags: Sequence[Any], recursive: bool) -> list[Any]:
    names: list[Any] = []
    for tag, value in zip(tags, values, strict=True):
        labels = _labels(value, recursive)
        if tag == "":
            names += labels
        elif "" in labels and _untagged_count(value, recursive) == 1:
            names += [tag if label == "" else f"{tag}.{label or 'NA'}" for label in labels]
        else:
            stem = tag or "NA"
            names += [
                f"{stem}{number}" if label == "" else f"{stem}.{label or 'NA'}"
                for number, label in enumerate(labels, 1)
            ]
    return names


def _has_names(values: Sequence[Value], recursive: bool) -> bool:
    for value in values:
        if isinstance(value, Vector) and (
            (value.attrs and names_of(value) is not None)
            or (recursive and isinstance(value, List) and _has_names(value.data, True))
        ):
            return True
    return False


def combine(
    values: Sequence[Value],
    tags: Sequence[Any] | None = None,
    recursive: bool = False,
    use_names: bool = True,
) -> Value:
    """R's `c`, without dispatch; `tags` are the names of the arguments."""
    kinds = set(map(type, values))
    recursive = recursive and not kinds <= _ATOMS
    result = concatenate(_leaves(values)) if recursive else concatenate(values, kinds)
    if kinds <= _SCALARS:
        if result and use_names and tags is not None:
            result.attrs = {"names": Character(tags)}
    elif result and use_names and (tags is not None or _has_names(values, recursive)):
        names = _combined_names(values, tags or [""] * len(values), recursive)
        result.attrs = {"names": Character(names)}
    return result


def check_not_empty(dots: Dots) -> None:
    if MISSING in dots.values:
        raise RError(f"argument {dots.values.index(MISSING) + 1} is empty")


@builtin("c", dispatch="internal", primitive=True)
def c(dots: Dots = NO_DOTS, recursive: bool = False, use_names: bool = True) -> Value:
    """Join values into one vector, of the most general of their types.

    ...: the values; a name given to one becomes its element's name.
    recursive: whether to flatten lists too.
    use.names: whether to keep names.

    Example:
        c(low = 1, high = 5, 10)
    """
    check_not_empty(dots)
    return combine(dots.values, dots.names if any(dots.names) else None, recursive, use_names)


@builtin("list", primitive=True)
def list_(dots: Dots = NO_DOTS) -> List:
    """Collect values of any kind in a list.

    ...: the elements, with or without names.

    Example:
        list(name = "Ada", scores = c(90, 85))
    """
    check_not_empty(dots)
    return dots_list(dots)


@builtin("pairlist")
def pairlist(dots: Dots = NO_DOTS) -> Value:
    """Collect values in the kind of list that holds a function's parameters."""
    return coerce(dots_list(dots), Pairlist) if dots else None


@builtin("unlist", dispatch="internal")
def unlist(x: Value, recursive: bool = True, use_names: bool = True) -> Value:
    """Flatten a list into a vector.

    x: a list; anything else is returned as it is.
    recursive: whether to flatten lists within the list.
    use.names: whether to name the elements after where they were.

    Example:
        unlist(list(a = 1, b = c(2, 3)))
    """
    if not isinstance(x, List) or type(x) is Expression:
        return x
    result = combine(x.data, names_of(x), recursive, use_names)
    if type(result) is Integer and type(x.data[0]) is not int:
        leaves = _leaves(x.data) if recursive else x.data
        if all(map(is_factor, leaves)):
            from .factor import join_factors  # Every script needs `c`; few need factors.

            joined = set_class(join_factors(list(leaves)), "factor")
            return set_attrs(joined, result.attrs or {})
    return result


@builtin("append")
def append(x: Value, values: Value, after: Value = MISSING) -> Value:
    """Add elements to a vector.

    x: a vector or list.
    values: what to add.
    after: the position after which to add it; by default the end.

    Example:
        append(1:5, 99, after = 2)
    """
    length = length_of(x)
    position = length if after is MISSING else as_int(after, "after")
    if position == 0 and length:
        return call("c", values, x)
    if position >= length:
        return call("c", x, values)
    before, rest = Integer(range(1, position + 1)), Integer(range(position + 1, length + 1))
    return call("c", call("[", x, before), values, call("[", x, rest))
