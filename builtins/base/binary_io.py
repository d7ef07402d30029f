"""Reading and writing bytes."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from minir.runtime import builtin, invisible, visible
from minir.values import (
    MISSING,
    NA_INT,
    VECTOR_TYPES,
    Atomic,
    Character,
    Integer,
    Raw,
    RError,
    Value,
    as_integers,
    as_strings,
    box,
    is_character,
    length_of,
    type_of,
    warn,
)

from .connections import Connection, opened, path_of, write_bytes
from .encodings import decode, encode
from .locations import stored_bytes

_SIZES = {
    "raw": ("u", (1,)),
    "logical": ("i", (4, 1, 2, 8)),
    "integer": ("i", (4, 1, 2, 8)),
    "double": ("f", (8, 4)),
    "complex": ("c", (16,)),
}
_MODE_NAMES = {"numeric": "double", "int": "integer"}


@contextmanager
def _binary_source(con: Value) -> Iterator[Connection]:
    path = "" if isinstance(con, Raw) else path_of(con)
    if path is None:
        with opened(con, "rb") as connection:
            yield connection
    else:
        connection = Connection(path)
        connection.data = con.data.tobytes() if isinstance(con, Raw) else stored_bytes(path)
        yield connection


def _dtype(kind: str, size: Integer, endian: str, signed: bool = True) -> np.dtype[np.generic]:
    if endian not in ("big", "little", "swap"):
        raise RError("invalid 'endian' argument")
    letter, sizes = _SIZES[kind]
    width = sizes[0] if size.missing().all() else int(size.data[0])
    if width not in sizes:
        raise RError(f"size {width} is unknown on this machine")
    is_big = sys.byteorder == "little" if endian == "swap" else endian == "big"
    letter = "u" if not signed and width <= 2 else letter
    return np.dtype(f"{'>' if is_big else '<'}{letter}{width}")


def _deliver(con: Value, data: bytes) -> Value:
    if isinstance(con, Raw):
        return visible(Raw(bytearray(data)))
    write_bytes(con, data)
    return invisible(None)


@builtin("readBin")
def read_bin(
    con: Value,
    what: Value,
    n: int = 1,
    size: Integer = NA_INT,
    signed: bool = True,
    endian: str = sys.byteorder,
) -> Value:
    """Read `n` values of a type from the bytes of a file, connection or raw vector."""
    name = as_strings(what)[0] if is_character(what) and length_of(what) == 1 else ""
    name = _MODE_NAMES.get(name, name)
    kind = name if name in (*_SIZES, "character") else type_of(what)
    if kind not in (*_SIZES, "character") or n < 0:
        raise RError(f"invalid '{'n' if n < 0 else 'what'}' argument")
    with _binary_source(con) as connection:
        if kind == "character":
            *texts, rest = connection.take().split(b"\0", n)
            connection.push_back(rest)
            return Character([decode(text) for text in texts])
        dtype = _dtype(kind, size, endian, signed)
        data = connection.take(n * dtype.itemsize)
    return VECTOR_TYPES[kind](np.frombuffer(data, dtype, len(data) // dtype.itemsize).copy())


@builtin("writeBin", visible=None)
def write_bin(
    object: Value,
    con: Value,
    size: Integer = NA_INT,
    endian: str = sys.byteorder,
    useBytes: bool = False,
) -> Value:
    """Write a vector's bytes to a file or connection, or give them as a raw vector."""
    vector = box(object)
    if not isinstance(vector, Atomic) or set(vector.attrs or ()) - {"names"}:
        raise RError("can only write vector objects")
    if isinstance(vector, Character):
        return _deliver(con, b"".join(encode(f"{'NA' if s is None else s}\0") for s in vector.data))
    return _deliver(con, vector.data.astype(_dtype(vector.kind, size, endian)).tobytes())


@builtin("readChar")
def read_char(con: Value, nchars: Integer, useBytes: bool = False) -> Value:
    """Read strings of given numbers of characters."""
    if (nchars.data < 0).any():
        raise RError("invalid 'nchars' argument")
    texts: list[str] = []
    with _binary_source(con) as connection:
        for count in nchars.data.tolist():
            data = connection.take(count if useBytes else 4 * count)
            if count and not data:
                break
            used = data.decode(errors="surrogateescape")[:count].encode(errors="surrogateescape")
            connection.push_back(data[len(used) :])
            if b"\0" in used:
                warn("truncating string with embedded nuls")
            texts.append(decode(used.partition(b"\0")[0]))
    return Character(texts)


@builtin("writeChar", visible=None)
def write_char(
    object: Value, con: Value, nchars: Value = MISSING, eos: str | None = "", useBytes: bool = False
) -> Value:
    """Write strings, each followed by `eos` and a zero byte unless `eos` is NULL."""
    if not is_character(object):
        raise RError("can only write character objects")
    texts = ["NA" if text is None else text for text in as_strings(object)]
    if nchars is not MISSING:
        counts = as_integers(nchars).tolist()
        texts = [
            text[:count].ljust(count, "\0") for text, count in zip(texts, counts, strict=False)
        ]
    return _deliver(
        con, encode("".join(text + ("" if eos is None else eos + "\0") for text in texts))
    )
