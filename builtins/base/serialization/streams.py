"""The numbers and strings of a serialized object, in its binary and its text encoding."""

from __future__ import annotations

import re
import struct

import numpy as np

from minir.formatting.numbers import special_text
from minir.values import NA_INTEGER, NA_REAL, Array, RError

from .layout import ASCII, LATIN1, TEXT, UTF8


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


class BinaryOutput:
    def __init__(self, byte_order: str = ">") -> None:
        self.byte_order = byte_order
        self.parts: list[bytes] = [b"X\n" if byte_order == ">" else b"B\n"]
        self._integer = struct.Struct(byte_order + "i").pack

    def integers(self, *numbers: int) -> None:
        self.parts.extend(map(self._integer, numbers))

    def numbers(self, code: str, numbers: Array) -> None:
        self.parts.append(numbers.astype(self.byte_order + code).tobytes())

    def counted(self, data: bytes) -> bytes:
        return self._integer(len(data)) + data

    def _text(self, text: str | None) -> bytes:
        if text is None:
            return self._integer(TEXT) + self._integer(-1)
        flags = TEXT | (ASCII if text.isascii() else UTF8)
        return self._integer(flags) + self.counted(text.encode(errors="replace"))

    def texts(self, texts: list[str | None]) -> None:
        records = {text: self._text(text) for text in set(texts)}
        self.parts.append(b"".join([records[text] for text in texts]))


class TextOutput(BinaryOutput):
    def __init__(self) -> None:
        self.parts = [b"A\n"]
        self._integer = lambda number: b"NA\n" if number == NA_INTEGER else b"%d\n" % number

    def numbers(self, code: str, numbers: Array) -> None:
        if code == "i4":
            self.integers(*numbers.tolist())
        elif code == "u1":
            self.parts += [b"%02x\n" % byte for byte in numbers.tolist()]
        else:
            for number in np.ascontiguousarray(numbers).view("f8").tolist():
                text = f"{number:.17g}" if np.isfinite(number) else special_text(number)
                self.parts.append(text.encode() + b"\n")

    def counted(self, data: bytes) -> bytes:
        escaped = re.sub(rb"[^!#-&(->@-\[\]-~]", lambda found: b"\\%03o" % found[0][0], data)
        return self._integer(len(data)) + escaped + b"\n"
