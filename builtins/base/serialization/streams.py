"""The numbers and strings of a serialized object, in its binary and its text encoding."""

from __future__ import annotations

import re
import struct

import numpy as np

from minir.values import NA_INTEGER, NA_REAL, Array, RError

from .layout import LATIN1


def damaged(why: str) -> RError:
    return RError(f"error reading from connection: the file is damaged ({why})")


class BinaryInput:
    """Reads from bytes, and never sets aside more memory than the bytes that are left."""

    def __init__(self, data: bytes, start: int, byte_order: str = ">") -> None:
        self.data, self.at, self.byte_order = data, start, byte_order
        self.encoding = "utf-8"
        self._integer = struct.Struct(byte_order + "i").unpack_from

    def claim(self, count: int, width: int = 1) -> int:
        if count < 0 or count * width > len(self.data) - self.at:
            raise damaged("it claims more data than it holds")
        return count

    def integer(self) -> int:
        self.at += 4
        return self._integer(self.data, self.at - 4)[0]

    def numbers(self, code: str, count: int) -> Array:
        dtype = np.dtype(self.byte_order + code)
        numbers = np.frombuffer(self.data, dtype, self.claim(count, dtype.itemsize), self.at)
        self.at += numbers.nbytes
        return numbers.astype(code)

    def characters(self, count: int) -> bytes:
        self.at += self.claim(count)
        return self.data[self.at - count : self.at]

    def text(self, flags: int) -> str | None:
        count = self.integer()
        if count == -1:
            return None
        encoding = "latin-1" if flags & LATIN1 else "utf-8" if flags >> 12 else self.encoding
        return self.characters(count).decode(encoding, "replace")

    def texts(self, count: int) -> list[str | None]:
        data, header = self.data, struct.Struct(self.byte_order + "4xi").unpack_from
        known: dict[bytes, str | None] = {}
        texts: list[str | None] = []
        at = self.at
        for _ in range(self.claim(count, 8)):
            size = header(data, at)[0]
            end = at + 8 + size if size > 0 else at + 8
            record = data[at:end]
            if record not in known:
                self.at = at
                known[record] = self.text(self.integer())
            texts.append(known[record])
            at = end
        self.at = at
        return texts


class TextInput(BinaryInput):
    """The encoding of `ascii = TRUE`: one number or escaped string a line."""

    _WORD = re.compile(rb"([^\r\n]*)\r?\n")

    def _word(self) -> bytes:
        found = self._WORD.match(self.data, self.at)
        if not found:
            raise damaged("it ends too soon")
        self.at = found.end()
        return found[1]

    def integer(self) -> int:
        word = self._word()
        return NA_INTEGER if word == b"NA" else int(word)

    def _double(self) -> float:
        word = self._word().decode()
        return NA_REAL if word == "NA" else float.fromhex(word) if "x" in word else float(word)

    def numbers(self, code: str, count: int) -> Array:
        self.claim(count)
        if code == "u1":
            return np.array([int(self._word(), 16) for _ in range(count)], code)
        if code == "i4":
            return np.array([self.integer() for _ in range(count)], code)
        count *= 2 if code == "c16" else 1
        return np.array([self._double() for _ in range(count)], "f8").view(code)

    def characters(self, count: int) -> bytes:
        return self._word().replace(rb"\?", rb"\077").decode("unicode_escape").encode("latin-1")

    def texts(self, count: int) -> list[str | None]:
        return [self.text(self.integer()) for _ in range(self.claim(count))]
