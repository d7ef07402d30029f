"""The size of text. Every device lays text out with the metrics of the standard PDF fonts."""

from __future__ import annotations

import json
import os
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .display import Font


class Glyph(NamedTuple):
    """A character's place in a standard font, and its size in thousandths of the font's."""

    face: str
    """Empty for a character that no standard font has."""
    code: int
    width: int
    ascent: int
    descent: int


class Extent(NamedTuple):
    width: float
    ascent: float
    descent: float


def face_name(font: Font) -> str:
    """The name of the standard PDF font."""
    if font.family == "symbol":
        return "Symbol"
    if font.family == "serif":
        return "Times-" + ("Bold" * font.bold + "Italic" * font.italic or "Roman")
    style = "Bold" * font.bold + "Oblique" * font.italic
    return ("Courier" if font.family == "mono" else "Helvetica") + (style and "-" + style)


@cache
def _all_metrics() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "font_metrics.json"), "rb") as file:
        return {record.get("font"): record for record in json.load(file)}


@cache
def _metrics(face: str) -> dict[str, Any]:
    upright = face.replace("Oblique", "").removesuffix("-")
    return _all_metrics()["Courier" if face.startswith("Courier") else upright]


@lru_cache(4096)
def glyph(char: str, face: str) -> Glyph:
    for candidate in (face, "Symbol", "Helvetica"):
        found = _metrics(candidate)["glyphs"].get(char)
        if found:
            return Glyph(candidate, *found)
    if char.isspace():
        return glyph(" ", face)
    if unicodedata.category(char) in ("Mn", "Cc", "Cf"):
        return Glyph("", 0, 0, 0, 0)
    if unicodedata.east_asian_width(char) in "WF":
        return Glyph("", 0, 1000, 800, 100)
    plain = unicodedata.normalize("NFKD", char)[0]
    like = plain if plain.isascii() else "N" if char.isupper() else "n"
    return glyph(like, face)._replace(face="")


def kerning(pair: str, face: str) -> int:
    return _metrics(face)["kerning"].get(pair, 0)


@lru_cache(4096)
def measure(text: str, font: Font) -> Extent:
    """The size of one line of text, in points."""
    if not text:
        return Extent(0, 0, 0)
    face = face_name(font)
    _, _, widths, ascents, descents = zip(*(glyph(char, face) for char in text), strict=True)
    width = sum(widths) + sum(kerning(text[at : at + 2], face) for at in range(len(text) - 1))
    scale = 0.001 * font.size
    return Extent(width * scale, max(ascents) * scale, max(descents) * scale)


def symbol_text(text: str) -> str:
    """What characters show in the Symbol font, where "a" is alpha."""
    return text.translate({found[0]: char for char, found in _metrics("Symbol")["glyphs"].items()})
