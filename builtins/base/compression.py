"""gzip, bzip2 and xz."""

from __future__ import annotations

import importlib
import io
import zlib
from typing import Literal

from minir.runtime import builtin
from minir.values import Raw, RError, Value, as_strings, is_character

MAX_UNPACKED_BYTES = 2**31
_MODULES = {"gzip": "gzip", "bzip2": "bz2", "xz": "lzma"}
_SIGNATURES = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "xz"} | {
    b"BZh%d1AY&SY" % level: "bzip2" for level in range(1, 10)
}


def compression_of(data: bytes) -> str | None:
    return next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)


def too_large() -> RError:
    return RError(f"the data unpack to more than minir's limit of {MAX_UNPACKED_BYTES >> 30} GB")


def decompress(data: bytes) -> bytes:
    """The contents of a compressed file; other bytes as they are."""
    kind = compression_of(data)
    if kind is None:
        return data
    module = importlib.import_module(_MODULES[kind])
    unpacked = io.BytesIO()
    try:
        with module.open(io.BytesIO(data)) as file:
            while block := file.read(1 << 22):
                unpacked.write(block)
                if unpacked.tell() > MAX_UNPACKED_BYTES:
                    raise too_large()
    except (OSError, EOFError, zlib.error, getattr(module, "LZMAError", OSError)) as fault:
        raise RError(f"error reading from connection: the {kind} data are damaged") from fault
    return unpacked.getvalue()


def compress(data: bytes, kind: str | None) -> bytes:
    if kind == "gzip":
        return zlib.compress(data, 6 if len(data) < 1 << 20 else 1, wbits=31)
    return importlib.import_module(_MODULES[kind]).compress(data) if kind else data


@builtin("memCompress")
def mem_compress(from_: Value, type: Literal["gzip", "bzip2", "xz", "none"] = "gzip") -> Value:
    """Compress bytes or text in memory."""
    if is_character(from_):
        data = "\n".join(map(str, as_strings(from_))).encode()
    elif isinstance(from_, Raw):
        data = from_.data.tobytes()
    else:
        raise RError("'from' must be raw or character")
    if type != "none":
        data = zlib.compress(data) if type == "gzip" else compress(data, type)
    return Raw(bytearray(data))


@builtin("memDecompress")
def mem_decompress(
    from_: Raw,
    type: Literal["unknown", "gzip", "bzip2", "xz", "none"] = "unknown",
    asChar: bool = False,
) -> Value:
    """Undo `memCompress`."""
    data = from_.data.tobytes()
    if type in ("gzip", "unknown") and data.startswith(b"x\x9c"):
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(data, MAX_UNPACKED_BYTES)
        except zlib.error as fault:
            raise RError("the gzip data are damaged") from fault
        if unpacker.unconsumed_tail:
            raise too_large()
    elif type != "none":
        if type != "unknown" and compression_of(data) is None:
            raise RError(f"the data are not compressed with {type}")
        data = decompress(data)
    return data.decode(errors="replace") if asChar else Raw(bytearray(data))
