"""The text of each element of a vector, before it is laid out."""

from __future__ import annotations

from typing import NamedTuple

from minir.values import (
    NA_INTEGER,
    Array,
    Atomic,
    Character,
    Complex,
    Double,
    Environment,
    Integer,
    Logical,
)

from .numbers import choose_notation, write_complex, write_numbers
from .strings import escape, widest


class Style(NamedTuple):
    """The settings of one `print` or `format`."""

    digits: int = 7
    quote: bool = True
    na: str | None = None
    right: bool = False
    gap: int = 1
    width: int = 80
    max: int = 99999
    nsmall: int = 0
    scipen: int | None = None
    point: str | None = None


def label_texts(labels: list[str | None], na: str = "<NA>") -> list[str]:
    """Names and dimnames as they print."""
    return [na if label is None else escape(label) for label in labels]


def element_texts(kind: type[Atomic], data: Array, style: Style) -> tuple[list[str], int]:
    """The elements without padding, and their common width."""
    na = "NA" if style.na is None else style.na
    width = 0
    if kind is Double:
        notation = choose_notation(data, style.digits, style.nsmall, style.scipen)
        texts, width = write_numbers(data, notation, na, style.point), notation.width
    elif kind is Integer:
        texts = [na if number == NA_INTEGER else str(number) for number in data.tolist()]
    elif kind is Logical:
        texts = [na if x == NA_INTEGER else "TRUE" if x else "FALSE" for x in data.tolist()]
    elif kind is Character:
        quote = '"' if style.quote else ""
        na = "<NA>" if style.na is None and not quote else na
        texts = [na if text is None else escape(text, quote) for text in data.tolist()]
    elif kind is Complex:
        texts = write_complex(data, style.digits, style.nsmall, style.scipen, na, style.point)
    else:
        texts = [f"{byte:02x}" for byte in data.tolist()]
    return texts, max(width, widest(texts))


def environment_text(env: Environment) -> str:
    """An environment as `print` shows it."""
    return f"<environment: {env.label or f'0x{id(env):012x}'}>"
