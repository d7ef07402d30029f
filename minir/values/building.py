"""Making R values from Python and numpy data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .attributes import attrs_of
from .functions import Dots
from .language import MISSING
from .vectors import (
    BOXES,
    INT_MAX,
    Array,
    Atomic,
    Attributes,
    Character,
    Complex,
    Double,
    Integer,
    List,
    Logical,
    RObject,
    Value,
)

Labels = Sequence[Any] | Array | Character | None

_BY_DTYPE: dict[str, type[Atomic]] = {
    "b": Logical,
    "i": Integer,
    "u": Integer,
    "f": Double,
    "c": Complex,
    "O": Character,
    "U": Character,
}


def wrap(data: Any) -> Value:
    """Python data as an R value; an R value stays as it is.

    A numpy array becomes a vector, matrix or array by its dtype, a dict a named list, and a list
    or tuple a list (write `Character([...])` or `Double([...])` for an atomic vector).
    """
    if type(data) is int:
        return data if -INT_MAX <= data <= INT_MAX else float(data)
    if data is None or type(data) in BOXES or isinstance(data, (RObject, Dots)) or data is MISSING:
        return data
    if isinstance(data, np.ndarray):
        return make_array(data) if data.ndim > 1 else _BY_DTYPE[data.dtype.kind](data.reshape(-1))
    if isinstance(data, np.generic):
        return float(data) if isinstance(data, np.floating) else wrap(data.item())
    if isinstance(data, complex):
        return Complex([data])
    if isinstance(data, dict):
        return make_list(data)
    if isinstance(data, (list, tuple)):
        return List([wrap(element) for element in data])
    raise TypeError(f"{type(data).__name__} is not an R value")


def _labels(labels: Labels) -> Character | None:
    if labels is None or not len(labels):
        return None
    return labels if isinstance(labels, Character) else Character(labels)


def make_list(elements: Mapping[str, Any] | Iterable[tuple[str, Any]], *classes: str) -> List:
    """A named list, with a class if one is given. Each element goes through `wrap`."""
    pairs = list(elements.items() if isinstance(elements, (dict, Mapping)) else elements)
    attrs: Attributes = {"names": Character([name for name, _ in pairs])}
    if classes:
        attrs["class"] = Character(classes)
    return List([wrap(element) for _, element in pairs], attrs)


@lru_cache(maxsize=256)
def shared_strings(texts: tuple[str, ...]) -> Character:
    """A few strings that a call in a loop would make again and again."""
    return Character(texts)


@lru_cache(maxsize=512)
def shared_names(names: tuple[str, ...], classes: tuple[str, ...] = ()) -> Attributes:
    """The attributes for these names and classes, made once for a call in a loop."""
    attrs: Attributes = {"names": shared_strings(names)}
    return attrs | {"class": Character(classes)} if classes else attrs


def dots_list(dots: Dots) -> List:
    """R's `list(...)`."""
    return List(dots.values, shared_names(dots.names) if any(dots.names) else None)


def make_named(data: Any, names: Labels) -> Value:
    """An atomic vector with names, from an array or a Python sequence of numbers or strings."""
    vector = data if isinstance(data, Atomic) else wrap(np.asarray(data))
    labels = _labels(names)
    return vector if labels is None else vector.with_attrs(attrs_of(vector) | {"names": labels})


def make_dimnames(labels: Sequence[Labels], titles: Labels = None) -> List | None:
    """The `dimnames` attribute; `None` when nothing is labelled."""
    parts: list[Value] = [_labels(part) for part in labels]
    if titles is None and all(part is None for part in parts):
        return None
    return List(parts, None if titles is None else {"names": _labels(titles)})


def make_array(
    data: Array,
    labels: Sequence[Labels] = (),
    titles: Labels = None,
    vector_type: type[Atomic] | None = None,
) -> Atomic:
    """An R array from an n-dimensional numpy array. `titles` name the dimensions."""
    attrs: Attributes = {"dim": Integer(data.shape)}
    dimnames = make_dimnames(labels, titles)
    if dimnames is not None:
        attrs["dimnames"] = dimnames
    return (vector_type or _BY_DTYPE[data.dtype.kind])(data.ravel(order="F"), attrs)


def make_matrix(data: Array, rows: Labels = None, columns: Labels = None) -> Atomic:
    """An R matrix from a two-dimensional numpy array."""
    return make_array(data, (rows, columns))
