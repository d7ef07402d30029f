"""Strings on a terminal: escapes, widths, padding and names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

RESERVED_WORDS = frozenset(
    ("if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE")
    + ("NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_")
)
_ESCAPES = dict(zip("\a\b\f\n\r\t\v\0\\", (f"\\{letter}" for letter in "abfnrtv0\\"), strict=True))


def _escape_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\{code:03o}"
    if 0xDC80 <= code <= 0xDCFF:
        # A byte that is not UTF-8, as Python's surrogateescape holds it.
        return f"\\x{code - 0xDC00:02x}"
    from unicodedata import category

    if category(character) in ("Zs", "Cf", "Co"):
        return character
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def escape(text: str, quote: str = "") -> str:
    """A string as `print` shows it, between quotes if one is given."""
    if not text.isprintable() or "\\" in text:
        text = "".join(map(_escape_character, text))
    return quote + text.replace(quote, "\\" + quote) + quote if quote else text


def display_width(text: str) -> int:
    """The columns that a string takes."""
    if text.isascii():
        return len(text) if text.isprintable() else sum(map(str.isprintable, text))
    from wcwidth import wcwidth

    return sum(max(wcwidth(character), 0) for character in text)


def widest(texts: Sequence[str]) -> int:
    measure = len if "".join(texts).isascii() else display_width
    return max(map(measure, texts), default=0)


def pad(text: str, width: int, justify: str = "left", size: int | None = None) -> str:
    """A string filled with spaces to a width; `justify` is left, right, centre or none."""
    if size is None:
        size = len(text) if text.isascii() else display_width(text)
    room = width - size
    if room <= 0 or justify == "none":
        return text
    if justify == "left":
        return text + " " * room
    before = room if justify == "right" else room // 2
    return " " * before + text + " " * (room - before)


def pad_all(texts: Sequence[str], width: int = 0, justify: str = "left") -> list[str]:
    """Strings filled to their common width, which is at least `width`."""
    width = max(width, widest(texts))
    if justify in ("left", "right") and "".join(texts).isascii():
        fill = str.ljust if justify == "left" else str.rjust
        return [fill(text, width) for text in texts]
    return [pad(text, width, justify) for text in texts]


def is_syntactic(name: str) -> bool:
    """Whether a name can be written without backticks."""
    if not name or name in RESERVED_WORDS:
        return False
    if not (name[0].isalpha() or (name[0] == "." and not name[1:2].isdigit())):
        return False
    return name.replace(".", "a").replace("_", "a").isalnum()


def backtick(name: str) -> str:
    """A name as code spells it."""
    return name if is_syntactic(name) else escape(name, "`")


def _words(paragraph: str) -> list[tuple[str, int]]:
    """Each word with the spaces after it: two where a sentence ended with two."""
    pieces = paragraph.replace("\t", " ").replace("\n", " ").split(" ")
    words: list[tuple[str, int]] = []
    for piece in pieces:
        if piece:
            words.append((piece, 1))
        elif words:
            last = words[-1][0]
            if (last[:-1] if last[-1] in ")\"'" else last).endswith((".", "?", "!")):
                words[-1] = (last, 2)
    return words


def wrap_paragraph(paragraph: str, width: float, indent: int = 0, exdent: int = 0) -> list[str]:
    """R's `strwrap` of one paragraph: lines narrower than `width`."""
    lines: list[str] = []
    line, used, spaces = " " * indent, indent, 0
    for word, following in _words(paragraph):
        size = display_width(word)
        if spaces and used + spaces + size + 1 > width:
            lines.append(line)
            line, used, spaces = " " * exdent, exdent, 0
        line += " " * spaces + word
        used += spaces + size
        spaces = following
    return [*lines, line if spaces else ""]


def counted(count: int, unit: str) -> str:
    """Such as "1 row" or "2 rows"."""
    return f"{count} {unit}{'' if count == 1 else 's'}"


def quoted_list(names: Iterable[str]) -> str:
    """Names as messages list them."""
    return ", ".join(f"‘{name}’" for name in names)
