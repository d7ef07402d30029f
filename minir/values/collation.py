"""The order of strings in the en_US locale."""

from __future__ import annotations

import unicodedata

# Spaces, punctuation, symbols and digits come before the letters, in this order.
_BEFORE_LETTERS = (
    "\t\n\v\f\r _-–—,;:!¡?¿.…·'‘’\"“”«»()[]{}§¶@*/\\&#%‰†•`´^°©®+±÷×<=>¬|~≤≥¢$£¥€0123456789"
)
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_WEIGHTS: dict[int, int | None] = dict.fromkeys(range(32)) | {
    ord(character): weight for weight, character in enumerate(_BEFORE_LETTERS + _LETTERS, 1)
}
_ACCENT_WEIGHTS = str.maketrans(
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304",
    "bcdefghijklmno",
)
_VARIANTS = str.maketrans(
    {
        "ß": "ss\u036f",
        "æ": "ae\u036f",
        "œ": "oe\u036f",
        "ø": "o\u0338",
        "ł": "l\u0338",
        "đ": "d\u0338",
    }
)


def collation_key(text: str) -> str:
    """A string that sorts as R sorts `text`: by letters, then accents, then lower case first."""
    if text.isascii():
        return f"{text.lower().translate(_WEIGHTS)}\0\0{text.swapcase()}"
    parts = unicodedata.normalize("NFKD", text.lower()).translate(_VARIANTS)
    letters = "".join(part for part in parts if not unicodedata.combining(part))
    accents = "".join(part if unicodedata.combining(part) else "a" for part in parts)
    return (
        f"{letters.translate(_WEIGHTS)}\0"
        f"{accents.rstrip('a').translate(_ACCENT_WEIGHTS)}\0{text.swapcase()}"
    )
