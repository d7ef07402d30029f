"""What passes between a host and its worker: JSON, and the bytes of arrays. Never a pickle."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from minir.values import (
    BOXES,
    VECTOR_TYPES,
    Atomic,
    Character,
    List,
    RError,
    Value,
    box,
    type_of,
    unbox,
)

from ..to_python import RObject

Message = dict[str, Any]
MAX_DEPTH = 100
_HEAD = struct.Struct("<QQ")
_COST_OF_AN_OBJECT = 500
"""Roughly the bytes that the receiver spends on one R value, besides its elements."""
_COST_OF_A_STRING = 64


def send(pipe: IO[bytes], message: Message, arrays: Sequence[memoryview] = ()) -> None:
    text = json.dumps(message).encode()
    pipe.write(_HEAD.pack(len(text), sum(array.nbytes for array in arrays)) + text)
    for array in arrays:
        pipe.write(array)
    pipe.flush()


def _read(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


def receive(pipe: IO[bytes], max_bytes: float = float("inf")) -> tuple[Message, bytes]:
    text_size, data_size = _HEAD.unpack(_read(pipe, _HEAD.size))
    if text_size + data_size > max_bytes:
        raise ValueError("the message is too long")
    return json.loads(_read(pipe, text_size)), _read(pipe, data_size)


class TooLarge(ValueError):
    """A value is too large or too deeply nested to send."""


class Packer:
    """Turns R values into JSON, and collects their arrays. Only data is kept."""

    def __init__(self, max_bytes: float = float("inf")) -> None:
        self.arrays: list[memoryview] = []
        self._offset = 0
        self._room = max_bytes

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLarge("the value is too large to leave the sandbox")

    def pack(self, value: Value, depth: int = 0) -> Any:
        self._spend(_COST_OF_AN_OBJECT)
        if depth > MAX_DEPTH:
            raise TooLarge(f"the value is nested more than {MAX_DEPTH} deep")
        if value is None:
            return None
        if type(value) not in BOXES and not isinstance(value, (Atomic, List)):
            return {"other": type_of(value)}
        vector = box(value)
        attrs = {name: self.pack(part, depth + 1) for name, part in (vector.attrs or {}).items()}
        if isinstance(vector, List):
            items = [self.pack(item, depth + 1) for item in vector.data]
            return {"type": "list", "attrs": attrs, "items": items}
        if type(vector) is Character:
            self._spend(len(vector) * _COST_OF_A_STRING)
            texts = vector.data.tolist()
            self._spend(sum(map(len, filter(None, texts))))
            return {"type": "character", "attrs": attrs, "items": texts}
        self._spend(vector.data.nbytes)
        place = [self._offset, len(vector)]
        self.arrays.append(np.ascontiguousarray(vector.data).view(np.uint8).data)
        self._offset += vector.data.nbytes
        return {"type": vector.kind, "attrs": attrs, "place": place}


def unpack(packed: Any, data: bytes) -> Value:
    if packed is None:
        return None
    if "other" in packed:
        return RObject(str(packed["other"]))
    kind: Any = VECTOR_TYPES[packed["type"]]
    attrs = {name: unpack(part, data) for name, part in packed["attrs"].items()} or None
    if kind is List:
        return List([unpack(item, data) for item in packed["items"]], attrs)
    if kind is Character:
        return unbox(Character(packed["items"], attrs))
    offset, count = packed["place"]
    return unbox(kind(np.frombuffer(data, kind.dtype, count, offset), attrs))


def pack_error(error: RError | None) -> Message | None:
    """An error that `Engine.plain_error` gave, or a `LimitError`."""
    if error is None:
        return None
    parts = {"message": error.message, "call": error.call, "classes": error.classes}
    return parts | {"hint": error.hint, "limit": getattr(error, "limit", None)}
