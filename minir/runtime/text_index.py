"""Finding one string among many, as a script does that uses a named vector as a dictionary."""

from __future__ import annotations

import numpy as np

from minir.values import Array, Character, Value, current, names_of

_SHORT = 50
_SCANS_PER_TABLE = 4
"""Building a hash table costs about as much as this many searches without one."""
_KEPT = 8


class _Index:
    """What has been learnt about an array of strings."""

    def __init__(self, texts: Array) -> None:
        self.texts = texts
        self.room = texts
        """An array that starts with `texts`; the rest of it is free."""
        self.scans = 0
        self.positions: dict[str | None, int] = {}


class _Recent(dict[int, _Index]):
    """The indices of the arrays last searched, by their identity, oldest first."""


def _index_of(texts: Array) -> _Index:
    recent = current().state(_Recent)
    index = recent[id(texts)] = recent.pop(id(texts), None) or _Index(texts)
    if len(recent) > _KEPT:
        del recent[next(iter(recent))]
    return index


def first_positions(texts: list[str | None]) -> dict[str | None, int]:
    return dict(zip(reversed(texts), range(len(texts) - 1, -1, -1), strict=True))


def text_position(texts: Array, text: str) -> int:
    """Where a string first occurs in an array that will not change, or -1."""
    if len(texts) > _SHORT:
        index = _index_of(texts)
        index.scans += 1
        if index.scans > _SCANS_PER_TABLE:
            index.positions = index.positions or first_positions(texts.tolist())
            return index.positions.get(text, -1)
    listed = texts.tolist()
    return listed.index(text) if text in listed else -1


def name_position(x: Value, name: str) -> int:
    """Where an element of this name is, or -1. The empty name matches nothing."""
    if not x.attrs or not name:
        return -1
    if type(names := x.attrs.get("names")) is Character:
        return text_position(names.data, name)
    listed = names_of(x) or ()
    return listed.index(name) if name in listed else -1


def with_text_added(texts: Array, text: str | None) -> Array:
    """An array with one more string. Adding again and again takes constant time a string."""
    count = len(texts)
    if count <= _SHORT:
        return np.array([*texts.tolist(), text], object)
    index, recent = _index_of(texts), current().state(_Recent)
    if len(index.room) == count:
        index.room = np.concatenate((texts, np.empty(count // 2, object)))
    index.room[count] = text
    if index.positions:
        index.positions.setdefault(text, count)
    index.texts = index.room[: count + 1]
    recent[id(index.texts)] = recent.pop(id(texts))
    return index.texts
