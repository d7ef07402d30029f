"""Marks in numbers that are already text: thousands, the decimal mark, zeros."""

from __future__ import annotations

import re
from typing import NamedTuple

_NUMBER = r"([^\d.]*)(\d*)(?:\.(\d*))?(.*)"


class Marks(NamedTuple):
    big: str = ""
    big_interval: int = 3
    small: str = ""
    small_interval: int = 5
    point: str = "."
    zero: str | None = None
    drop_zeros: bool = False
    replace_zero: bool = False


def _grouped(digits: str, mark: str, size: int) -> str:
    return mark.join([digits[at : at + size] for at in range(0, len(digits), size)])


def _is_zero(text: str) -> bool:
    try:
        return float(text) == 0
    except ValueError:
        return False


def write_zero(text: str, zero: str, replace: bool) -> str:
    """A zero's text with `zero` in the place of its first digit."""
    if replace:
        return zero
    start = max(min(text.index("0"), len(text) - len(zero)), 0)
    return (text[:start] + zero).ljust(len(text))[: len(text)]


def _marked(text: str, marks: Marks) -> str:
    if marks.zero is not None and _is_zero(text):
        return write_zero(text, marks.zero, marks.replace_zero)
    match = re.fullmatch(_NUMBER, text, re.DOTALL)
    if match is None:
        return text
    lead, whole, fraction, rest = match.groups()
    if marks.big:
        whole = _grouped(whole[::-1], marks.big[::-1], marks.big_interval)[::-1]
    if marks.drop_zeros and fraction is not None:
        fraction = fraction if rest.startswith("e") else fraction.rstrip("0") or None
        rest = re.sub(r"^e[-+]0+$", "", rest)
    if rest.endswith("i") and rest[0] in "+-":
        rest = _marked(rest, marks._replace(zero=None))
    if fraction is None:
        return lead + whole + rest
    if marks.small:
        fraction = _grouped(fraction, marks.small, marks.small_interval)
    return lead + whole + marks.point + fraction + rest


def add_marks(texts: list[str], marks: Marks, preserve_width: str = "none") -> list[str]:
    """R's `prettyNum` of strings whose decimal mark is a full stop."""
    if not (marks.big or marks.small or marks.drop_zeros) and marks.zero is None:
        return texts if marks.point == "." else [text.replace(".", marks.point) for text in texts]
    marked = [_marked(text, marks) for text in texts]
    if preserve_width == "none":
        return marked
    if preserve_width == "common":
        if all(len(new) <= len(old) for new, old in zip(marked, texts, strict=True)):
            return marked
        width = max(map(len, marked))
        return [text.rjust(width) for text in marked]
    return [
        new.lstrip(" ").rjust(len(old)) if len(new) > len(old) else new
        for new, old in zip(marked, texts, strict=True)
    ]
