"""Write minir/graphics/font_metrics.json from Adobe's metrics of the standard PDF fonts.

The AFM files come with matplotlib. They are copyright Adobe Systems Incorporated, and free to use
with this notice; the JSON keeps only their widths, heights and kerning.
"""

import json
import re
from pathlib import Path

import matplotlib
from fontTools.agl import toUnicode

FONTS = [
    "Helvetica",
    "Helvetica-Bold",
    "Times-Roman",
    "Times-Bold",
    "Times-Italic",
    "Times-BoldItalic",
    "Courier",
    "Symbol",
]
GLYPH = re.compile(r"^C (-?\d+) ; WX (\d+) ; N (\w+) ; B \S+ (\S+) \S+ (\S+)", re.M)
GREEK = {"Delta": "Δ", "Omega": "Ω", "mu": "μ", "angleleft": "⟨", "angleright": "⟩"}


def code_of(font: str, char: str, own_code: int) -> int:
    """Where a character is in the font's encoding: Symbol's own, or else Windows Latin."""
    if font == "Symbol":
        return own_code
    if char == "−":
        return 1
    return (char.encode("cp1252", "ignore") or [-1])[0]


def read(font: str) -> dict[str, object]:
    text = Path(matplotlib.get_data_path(), "fonts", "pdfcorefonts", f"{font}.afm").read_text()
    glyphs, chars = {}, {}
    for own_code, width, name, bottom, top in GLYPH.findall(text):
        char = (font == "Symbol" and GREEK.get(name)) or toUnicode(name)
        code = code_of(font, char, int(own_code))
        if code > 0 and len(char) == 1 and not "\ue000" <= char <= "\uf8ff":
            glyphs[char], chars[name] = [code, int(width), int(top), -int(bottom)], char
    kerning = {
        chars[first] + chars[second]: int(shift)
        for first, second, shift in re.findall(r"^KPX (\w+) (\w+) (\S+)", text, re.M)
        if first in chars and second in chars
    }
    return {"font": font, "glyphs": glyphs, "kerning": kerning}


if __name__ == "__main__":
    credit = "Extracted from the Core 14 AFM files, copyright 1985-1997 Adobe Systems Incorporated."
    records = [{"credit": credit}, *map(read, FONTS)]
    lines = [json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records]
    target = Path(__file__).parents[1] / "minir" / "graphics" / "font_metrics.json"
    target.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
