"""Fields of text as numbers, truth values or strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minir.values import (
    INT_MAX,
    LOGICAL_WORDS,
    Atomic,
    Character,
    Complex,
    Double,
    Integer,
    Logical,
    Raw,
    RError,
    warn,
)
from minir.values.number_text import parse_complex, parse_number

_INTEGER = re.compile(r"\s*[-+]?[0-9]{1,30}")
_NOT_WHOLE = re.compile(r"[^-+0-9]")
_NOT_DECIMAL = re.compile(r"[^-+0-9.eE]")
_EXPECTED = {
    Logical: "a logical",
    Integer: "an integer",
    Double: "a real",
    Complex: "a complex",
    Raw: "a raw",
}


def _integer(text: str) -> int | None:
    return int(text) if _INTEGER.fullmatch(text) and abs(int(text)) <= INT_MAX else None


def _byte(text: str) -> int | None:
    return int(text, 16) if re.fullmatch(r"[0-9a-fA-F]{1,2}", text) else None


def _all(parse: Callable[[str], Any], texts: list[str]) -> list[Any] | None:
    values: list[Any] = []
    for text in texts:
        values.append(parse(text))
        if values[-1] is None:
            return None
    return values


def _plain_numbers(texts: list[str]) -> Atomic | None:
    """The usual case, without a look at each text."""
    joined = "".join(texts)
    if _NOT_DECIMAL.search(joined):
        return None
    try:
        numbers = np.array(list(map(float, texts)))
    except ValueError:
        return None
    is_whole = not _NOT_WHOLE.search(joined) and np.abs(numbers).max() <= INT_MAX
    return Integer(numbers) if is_whole else Double(numbers)


@dataclass(frozen=True)
class Converter:
    na_strings: Collection[str | None] = ("NA",)
    dec: str = "."
    numerals: str = "allow.loss"
    try_logical: bool = True

    def _pointed(self, texts: list[str]) -> list[str]:
        if self.dec == ".":
            return texts
        swap = str.maketrans(self.dec + ".", "." + self.dec)
        return [text.translate(swap) for text in texts]

    def strings(self, texts: Sequence[str | None]) -> Character:
        missing = set(self.na_strings)
        if missing.isdisjoint(texts):
            return Character(texts)
        return Character([None if text in missing else text for text in texts])

    def _present(self, texts: Sequence[str | None]) -> tuple[list[str], list[bool]]:
        missing = {*self.na_strings, ""}
        mask = [text is not None and text not in missing and not text.isspace() for text in texts]
        return [text for text, is_there in zip(texts, mask, strict=True) if is_there and text], mask

    @staticmethod
    def _spread(values: Atomic, mask: list[bool]) -> Atomic:
        if len(values) == len(mask):
            return values
        data = np.full(len(mask), values.na, values.dtype)
        data[np.array(mask, bool)] = values.data
        return type(values)(data)

    def _loses_digits(self, texts: list[str]) -> bool:
        for text in texts if self.numerals != "allow.loss" else ():
            digits = re.sub(r"[eE].*|\D", "", text)
            if digits and int(digits[:40]) > 2**53:
                if self.numerals == "no.loss":
                    return True
                warn(f'accuracy loss in conversion from "{text}" to numeric')
        return False

    def _numbers(self, texts: list[str]) -> Atomic | None:
        numbers = _plain_numbers(texts)
        if numbers is not None:
            return numbers
        if "NAN" in texts:
            return None
        for kind, parse in ((Integer, _integer), (Double, parse_number), (Complex, parse_complex)):
            values = _all(parse, texts)
            if values is not None and (kind is not Complex or "i" not in texts):
                return kind(values)
        return None

    def guess(self, texts: Sequence[str | None]) -> Atomic:
        """The simplest type that holds every text: R's `type.convert`."""
        present, mask = self._present(texts)
        words = ("T", "F", "TRUE", "FALSE")
        if not present or (self.try_logical and all(text in words for text in present)):
            return self._spread(Logical([LOGICAL_WORDS[text] for text in present]), mask)
        numbers = self._numbers(self._pointed(present))
        if numbers is None or self._loses_digits(present):
            return self.strings(texts)
        return self._spread(numbers, mask)

    def demand(self, texts: Sequence[str], kind: type[Atomic]) -> Atomic:
        """Texts as a given type, as `scan` reads them."""
        if kind is Character:
            return self.strings(texts)
        present, mask = self._present([text.strip(" \t") for text in texts])
        parsers: dict[type, Callable[[str], Any]] = {
            Logical: LOGICAL_WORDS.get,
            Integer: _integer,
            Double: parse_number,
            Complex: parse_complex,
            Raw: _byte,
        }
        pointed = self._pointed(present)
        numbers = _plain_numbers(pointed) if present and kind in (Double, Integer) else None
        if numbers is not None and numbers.rank <= kind.rank:
            return self._spread(kind(numbers.data), mask)
        values = list(map(parsers[kind], pointed))
        if None in values:
            culprit = present[values.index(None)]
            raise RError(f"scan() expected '{_EXPECTED[kind]}', got '{culprit}'")
        return self._spread(kind(values), mask)
