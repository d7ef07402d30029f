"""What the string functions share: their input, missing values and attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import Atomic, Attributes, Character, Value, attrs_of, is_character

from ..paste import has_missing, texts_of


def text_attrs(x: Value) -> Attributes | None:
    """The attributes that a string function keeps: those of a value that was strings already."""
    return (attrs_of(x) or None) if is_character(x) else None


def map_texts(
    function: Callable[[str], Any],
    x: Value,
    attrs: Attributes | None = None,
    kind: type[Atomic] = Character,
) -> Value:
    """A function of each element of `as.character(x)`; NA gives NA."""
    if type(x) is str:
        return function(x)
    texts, na = texts_of(x), kind.na
    if has_missing(texts):
        return kind([na if text is None else function(text) for text in texts], attrs)
    return kind(np.fromiter(map(function, texts), kind.dtype, len(texts)), attrs)


def utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def from_utf8(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
