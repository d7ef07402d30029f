"""Binding data frames by rows and by columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_strings,
    attrs_of,
    automatic_rows,
    box,
    coerce,
    has_automatic_rows,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    is_object,
    length_of,
    levels_of,
    make_factor,
    make_frame,
    names_of,
    row_count,
    row_names_of,
    type_of,
    unbox,
    warn,
)

from .as_data_frame import from_matrix
from .columns import (
    column_names,
    has_columns,
    rebuilt,
    repeat_rows,
    size_of,
    stored_rows,
    take_elements,
    take_rows,
    unique_names,
)
from .data_frame import data_frame
from .factor import join_factors, level_codes
from .paste import texts_of


@builtin("cbind.data.frame")
def bind_frame_columns(
    dots: Dots = NO_DOTS,
    deparse_level: int = 1,
    row_names: Value = MISSING,
    stringsAsFactors: bool = False,
) -> Value:
    """Put data frames, matrices and vectors side by side as one data frame."""
    return data_frame(dots, row_names, check_names=False, stringsAsFactors=stringsAsFactors)


def _stack_factors(parts: list[Value], closed: Sequence[bool]) -> Value:
    """Factors and text add their values to the levels; anything else must be a level already."""
    levels = list(levels_of(parts[0]))
    for part, is_closed in zip_longest(parts, closed):
        if is_factor(part):
            levels += levels_of(part)
        elif is_character(part) and not is_closed:
            levels += [text for text in as_strings(part) if text is not None]
    levels = list(dict.fromkeys(levels))
    coded = [make_factor(np.empty(0), levels)]
    for part in parts:
        if not is_factor(part):
            codes = make_factor(np.array(level_codes(texts_of(part), levels)), levels)
            if (codes.missing() & ~box(part).missing()).any():
                warn("invalid factor level, NA generated")
            part = codes
        coded.append(part)
    ranked = all(inherits(part, "ordered") for part in parts if is_factor(part))
    return make_factor(join_factors(coded).data, levels, ranked)


def stack_columns(parts: list[Value], closed: Sequence[bool] = ()) -> Value:
    """Pieces of one column, end to end. The first decides the class.

    The text of a piece marked `closed` adds no levels to a factor.
    """
    first = box(parts[0])
    if has_columns(first):
        return call("rbind", *parts)
    if is_factor(first):
        return _stack_factors(parts, closed)
    parts = [Character(texts_of(part)) if is_factor(part) else box(part) for part in parts]
    if not is_object(first) or all(attrs_of(part) == attrs_of(first) for part in parts):
        target = max((type(part) for part in parts), key=lambda kind: kind.rank)
        pieces = [coerce(part, target).data for part in parts]
        attrs = {name: kept for name, kept in attrs_of(first).items() if name not in _POSITIONAL}
        if issubclass(target, Atomic):
            return target(np.concatenate(pieces), attrs or None)
        return target([element for piece in pieces for element in piece], attrs or None)
    sizes = [size_of(part) for part in parts]
    column = take_rows(first, np.concatenate([np.arange(sizes[0]), np.full(sum(sizes[1:]), -1)]))
    start = sizes[0]
    for part, size in zip(parts[1:], sizes[1:], strict=True):
        column = call("[<-", column, np.arange(start + 1, start + size + 1), value=part)
        start += size
    return column


_POSITIONAL = ("names", "dim", "dimnames", "tsp")


def _arranged(part: Value, names: list[Any]) -> list[Value]:
    """A data frame's or list's elements in the order of the result's columns."""
    own = names_of(part)
    if own is None or own == names or not any(own):
        return part.data
    if sorted(own) != sorted(names):
        raise RError("names do not match previous names")
    return [part.data[own.index(name)] for name in names]


def _pieces(part: Value, names: list[Any], number: int) -> tuple[list[Value], int]:
    """What an argument adds to each column, and how many rows that is."""
    if is_data_frame(part):
        if len(part.data) != len(names):
            raise RError("numbers of columns of arguments do not match")
        return _arranged(part, names), row_count(part)
    if isinstance(part, List):
        sizes = {size_of(element) for element in part.data}
        if len(sizes) > 1:
            raise RError("invalid list argument: all variables should have the same length")
        if len(part) != len(names) and names_of(part):
            raise RError("names do not match previous names")
        elements = _arranged(part, names)
        return [elements[at % len(elements)] for at in range(len(names))], sizes.pop()
    size = length_of(part)
    if len(names) % size:
        warn(
            f"number of columns of result, {len(names)}, is not a multiple of vector length "
            f"{size} of arg {number}"
        )
    return [take_elements(part, np.array([at % size])) for at in range(len(names))], 1


def _bound_rows(parts: list[tuple[str, Value]], sizes: list[int]) -> Atomic:
    """The result's row names: numbers run on until some argument brings labels of its own."""
    if not any(
        isinstance(part, List) and (name or not has_automatic_rows(part)) for name, part in parts
    ):
        return automatic_rows(sum(sizes))
    labels: list[Any] = []
    running = True
    for (name, part), size in zip(parts, sizes, strict=True):
        own = row_names_of(part).data.tolist() if is_data_frame(part) else list(range(1, size + 1))
        onward = list(range(len(labels) + 1, len(labels) + size + 1))
        if name:
            own = [name] if size == 1 else [f"{name}.{label}" for label in own]
        elif not isinstance(part, List) or (running and own == list(range(1, size + 1))):
            own = onward
        running = running and own == onward
        labels += own
    if running:
        return automatic_rows(len(labels))
    if all(type(label) is int for label in labels) and len(set(labels)) == len(labels):
        return stored_rows(Integer(labels))
    return Character(unique_names([str(label) for label in labels], ""))


@builtin("rbind.data.frame")
def bind_frame_rows(
    dots: Dots = NO_DOTS,
    deparse_level: int = 1,
    make_row_names: bool = True,
    stringsAsFactors: bool = False,
    factor_exclude: Value = True,
) -> Value:
    """Stack data frames, lists and vectors as the rows of one data frame."""
    parts = [(name, box(part)) for name, part in dots.items() if length_of(part)]
    for _, part in parts:
        if not isinstance(part, Vector):
            raise RError(f"cannot create a row from type '{type_of(part)}'")
    parts = [
        (name, from_matrix(part, stringsAsFactors=stringsAsFactors) if is_matrix(part) else part)
        for name, part in parts
    ]
    filled = [
        (name, part)
        for name, part in parts
        if (size_of(part.data[0]) if isinstance(part, List) and part.data[0] is not None else 1)
    ]
    if not filled:
        return parts[0][1] if parts and is_data_frame(parts[0][1]) else make_frame({})
    model = next((part for _, part in filled if is_data_frame(part)), None)
    if model is None:
        return _bind_loose_rows(filled, make_row_names, stringsAsFactors)
    names = column_names(model)
    added = [_pieces(part, names, number) for number, (_, part) in enumerate(filled, 1)]
    sizes = [size for _, size in added]
    loose = [not is_data_frame(part) for _, part in filled]
    columns: list[Value] = []
    for at, pattern in enumerate(model.data):
        pieces = [repeat_rows(row[at], size) for row, size in added]
        if pieces[0] is pattern:
            column = stack_columns(pieces, loose)
        else:
            column = stack_columns(
                [take_rows(pattern, np.empty(0, np.intp)), *pieces], [False, *loose]
            )
        if is_factor(column) and unbox(factor_exclude) is not True:
            column = call("factor", column, Character(levels_of(column)), exclude=factor_exclude)
        columns.append(column)
    rows = _bound_rows(filled, sizes) if make_row_names else automatic_rows(sum(sizes))
    return rebuilt(model, columns, rows=rows)


def _bind_loose_rows(parts: list[tuple[str, Value]], name_rows: bool, as_factors: bool) -> Value:
    """Lists and vectors as rows. A column without a name is named after its values."""
    first = parts[0][1]
    names = column_names(first) if isinstance(first, List) else [""] * len(first)
    added = [_pieces(part, names, number) for number, (_, part) in enumerate(parts, 1)]
    columns = [stack_columns([row[at] for row, _ in added]) for at in range(len(names))]
    frame = data_frame(Dots(columns, names), stringsAsFactors=as_factors)
    sizes = [size for _, size in added]
    return rebuilt(frame, frame.data, rows=_bound_rows(parts, sizes) if name_rows else None)
