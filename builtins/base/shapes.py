"""Vectors of any type as numpy arrays, and back, for the functions that rearrange them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Attributes,
    Character,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_integers,
    as_strings,
    box,
    dim_of,
    get_attr,
    is_character,
    is_data_frame,
    length_of,
    names_of,
)


def cells(x: Vector, shape: Sequence[int] | None = None) -> Array:
    """The elements, of a list too, as an array shaped by `dim`."""
    data = np.fromiter(x.data, object, len(x.data)) if isinstance(x, List) else x.data
    return data.reshape(shape or dim_of(x) or -1, order="F")


def from_cells(kind: type[Vector], data: Array, attrs: Attributes | None = None) -> Value:
    flat = data.ravel(order="F")
    return kind(flat.tolist() if issubclass(kind, List) else flat, attrs)


dim_attribute = lru_cache(maxsize=64)(Integer)
"""The `dim` of a shape, shared by the many small matrices that a loop makes."""


@lru_cache(maxsize=64)
def bare_shape(shape: tuple[int, ...]) -> Attributes:
    """The attributes of an unlabelled array. Arithmetic is quicker when operands share them."""
    return {"dim": dim_attribute(shape)}


def _labels(part: Value) -> Value:
    return box(part) if length_of(part) else None


def shape_attrs(
    shape: Sequence[int], labels: Sequence[Value] = (), titles: Sequence[str] | None = None
) -> Attributes:
    """`dim` and, if anything is labelled, `dimnames`. Each of `labels` is an R value."""
    attrs: Attributes = {"dim": dim_attribute(tuple(shape))}
    if titles or labels.count(None) < len(labels):
        parts = [
            part if part is None or type(part) is Character and len(part.data) else _labels(part)
            for part in labels
        ]
        attrs["dimnames"] = List(parts, {"names": Character(titles)} if titles else None)
    return attrs


def shaped(
    kind: type[Vector],
    data: Array,
    labels: Sequence[Value] = (),
    titles: Sequence[str] | None = None,
) -> Value:
    return from_cells(kind, data, shape_attrs(data.shape, labels, titles))


def labels_of(x: Value) -> list[Value]:
    """The labels along each dimension, as R values."""
    dimnames = get_attr(x, "dimnames")
    return [None] * length_of(get_attr(x, "dim")) if dimnames is None else list(dimnames.data)


def titles_of(x: Value, axes: Sequence[int] | None = None) -> list[str] | None:
    """The names of the dimensions, or of some of them."""
    dimnames = get_attr(x, "dimnames")
    titles = names_of(dimnames) if dimnames is not None and dimnames.attrs else None
    return titles if titles is None or axes is None else [titles[axis] for axis in axes]


def frame_as_matrix(x: Value) -> Value:
    return call("as.matrix", x) if is_data_frame(x) else box(x)


def frame_as_numbers(x: Value) -> Value:
    """A data frame as `data.matrix` codes it; anything else as it is."""
    return call("data.matrix", x) if is_data_frame(x) else x


def margin_axes(x: Value, margin: Value, name: str = "X") -> list[int]:
    """The zero-based axes that a `MARGIN` gives by number or by name."""
    if is_character(margin):
        titles = titles_of(x)
        if titles is None:
            raise RError(f"'{name}' must have named dimnames")
        if not set(as_strings(margin)) <= set(titles):
            raise RError("not all elements of 'MARGIN' are names of dimensions")
        return [titles.index(title) for title in as_strings(margin)]
    numbers, rank = as_integers(margin).tolist(), len(dim_of(x) or ())
    if numbers and -rank <= min(numbers) and max(numbers) < 0:
        return [axis for axis in range(rank) if -axis - 1 not in numbers]
    if not all(1 <= number <= rank for number in numbers) or len(set(numbers)) < len(numbers):
        raise RError(f"'MARGIN' does not match dim({name})")
    return [number - 1 for number in numbers]
