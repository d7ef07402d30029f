"""Reading colours: names, hexadecimal strings and numbers into the palette."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from minir.graphics.display import TRANSPARENT
from minir.runtime import builtin, invisible
from minir.values import (
    MISSING,
    NA_INTEGER,
    Array,
    Character,
    List,
    Missing,
    RError,
    Value,
    as_integers,
    as_strings,
    box,
    current,
    factor_labels,
    is_atomic,
    is_character,
    is_factor,
    make_matrix,
    names_of,
    warn,
)

_R4 = (0x000000, 0xDF536B, 0x61D04F, 0x2297E6, 0x28E2E5, 0xCD0BBC, 0xF5C710, 0x9E9E9E)


@cache
def color_table(name: str) -> Any:
    with open(os.path.join(os.path.dirname(__file__), "colors.json"), "rb") as file:
        return json.load(file)[name]


class Palette:
    """The colours that numbers stand for."""

    def __init__(self) -> None:
        self.codes = np.array([rgb << 8 | 255 for rgb in _R4], np.uint32)


@lru_cache(2048)
def _named_code(text: str) -> int:
    if text.startswith("#"):
        digits = text[1:]
        if len(digits) not in (3, 4, 6, 8):
            raise RError("invalid RGB specification")
        if wrong := re.search("[^0-9a-fA-F]", digits):
            raise RError(f"invalid hex digit {wrong.group()} in RGB specification")
        digits = "".join(digit * 2 for digit in digits) if len(digits) < 6 else digits
        return int(digits.ljust(8, "F"), 16)
    if text in ("NA", "transparent"):
        return TRANSPARENT
    digits = color_table("names").get(text.lower().replace(" ", ""))
    if digits is None:
        raise RError(f"invalid color name '{text}'")
    return int(digits + "FF", 16)


def color_codes(colors: Value, background: int = TRANSPARENT) -> Array:
    """Colours as 0xRRGGBBAA. The number 0 stands for the background."""
    if isinstance(colors, List):
        return np.array([color_code(color, background) for color in colors.data], np.uint32)
    if is_character(colors):
        texts = as_strings(colors)
        known = {text: _text_code(text, background) for text in dict.fromkeys(texts)}
        return np.array([known[text] for text in texts], np.uint32)
    if colors is not None and not is_atomic(colors):
        raise RError("invalid color specification")
    numbers = as_integers(colors).astype(np.int64)
    absent = numbers == NA_INTEGER
    if (negative := numbers[(numbers < 0) & ~absent]).size:
        raise RError(f"numerical color values must be >= 0, found {negative[0]}")
    palette = current().state(Palette).codes
    codes = palette[(numbers - 1) % len(palette)]
    codes[numbers == 0] = background
    codes[absent] = TRANSPARENT
    return codes


def _text_code(text: str | None, background: int) -> int:
    if text is None:
        return TRANSPARENT
    number = re.match(r"\d+", text)
    return color_code(int(number.group()), background) if number else _named_code(text)


def color_code(color: Value, background: int = TRANSPARENT) -> int:
    codes = color_codes(color, background)
    return int(codes[0]) if len(codes) else TRANSPARENT


def color_name(code: int) -> str:
    """How `par` and `palette` spell a colour."""
    if code & 255 < 255:
        return f"#{code:08X}" if code & 255 else "transparent"
    digits = f"{code >> 8:06X}"
    names = (name for name, known in color_table("names").items() if known == digits)
    return next(names, "#" + digits)


def channels_of(codes: Array) -> Array:
    """Colours as rows of red, green, blue and alpha, from 0 to 255."""
    return codes.astype(">u4").view(np.uint8).reshape(-1, 4).astype(np.int32)


def hex_colors(channels: Iterable[Array]) -> Character:
    """Colour strings from three or four arrays of bytes."""
    rows = np.column_stack(list(channels)).astype(np.uint8)
    digits, width = rows.tobytes().hex().upper(), 2 * rows.shape[1]
    return Character(["#" + digits[at : at + width] for at in range(0, len(digits), width)])


@builtin("colors", "colours")
def colors(distinct: bool = False) -> Value:
    """The colour names that R knows."""
    table = color_table("names")
    if not distinct:
        return Character(list(table))
    firsts = {digits: name for name, digits in reversed(table.items())}
    return Character([name for name, digits in table.items() if firsts[digits] == name])


@builtin("col2rgb")
def col2rgb(col: Value, alpha: bool = False) -> Value:
    """The red, green and blue of colours, from 0 to 255."""
    names = names_of(col)
    col = factor_labels(col) if is_factor(col) else col
    if col is not None and "0" in as_strings(col):
        raise RError("numerical color values must be positive", None)
    channels = channels_of(color_codes(col)).T[: 3 + alpha]
    return make_matrix(channels, ["red", "green", "blue", "alpha"][: 3 + alpha], names)


def match_palette(name: str, names: Iterable[str]) -> str | None:
    """The palette that a name abbreviates, whatever its case and punctuation."""
    keys = {re.sub("[-, _.]", "", known).lower(): known for known in names}
    key = re.sub("[-, _.]", "", name).lower()
    found = [keys[key]] if key in keys else [keys[k] for k in keys if k.startswith(key)]
    if len(found) > 1:
        raise RError("'palette' is ambiguous")
    return found[0] if found else None


@builtin("palette", visible=None)
def palette(value: Value | Missing = MISSING) -> Value:
    """Show or set the colours that numbers stand for."""
    state = current().state(Palette)
    old = Character([color_name(code) for code in state.codes.tolist()])
    if value is MISSING:
        return old
    if not is_character(value):
        raise RError("invalid argument type")
    if len(box(value)) == 1:
        name = as_strings(value)[0]
        name = match_palette("R4" if name == "default" else name, color_table("fixed"))
        if name is None:
            raise RError("unknown palette (need >= 2 colors)")
        value = Character(color_table("fixed")[name]["colors"])
    if len(value) > 1024:
        warn("maximum number of colors is 1024")
    if len(value):
        state.codes = color_codes(value)[:1024]
    return invisible(old)
