"""The shapes of letters, from the DejaVu fonts that come with matplotlib."""

from __future__ import annotations

import os
from functools import lru_cache

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path

from .display import Font

_FAMILIES = {"sans": "DejaVuSans", "serif": "DejaVuSerif", "mono": "DejaVuSansMono"}
_SIZE = 100


@lru_cache(16)
def _font_file(family: str, bold: bool, italic: bool) -> FT2Font:
    style = "Bold" * bold + ("Italic" if family == "serif" else "Oblique") * italic
    name = _FAMILIES.get(family, "DejaVuSans") + (style and "-" + style) + ".ttf"
    file = FT2Font(os.path.join(matplotlib.get_data_path(), "fonts", "ttf", name))
    file.set_size(_SIZE, 72)
    return file


@lru_cache(4096)
def _letter(char: str, family: str, bold: bool, italic: bool) -> tuple[Path, float]:
    file = _font_file(family, bold, italic)
    if not file.get_char_index(ord(char)):
        file = _font_file("sans", False, False)
    loaded = file.load_glyph(file.get_char_index(ord(char)), LoadFlags.NO_HINTING)
    vertices, codes = file.get_path()
    path = Path(vertices / _SIZE, codes) if len(codes) else Path(np.zeros((1, 2)), [Path.MOVETO])
    return path, loaded.linearHoriAdvance / 65536 / _SIZE


def outline(text: str, font: Font, width: float) -> Path:
    """A line of text as a path from the origin, narrowed or widened to a width."""
    parts, advance = [], 0.0
    for char in text:
        path, step = _letter(char, font.family, font.bold, font.italic)
        parts.append(Path(np.add(path.vertices, (advance, 0)), path.codes))
        advance += step
    whole = Path.make_compound_path(*parts)
    scale = (width / advance if advance else font.size, font.size)
    return Path(np.multiply(whole.vertices, scale), whole.codes)
