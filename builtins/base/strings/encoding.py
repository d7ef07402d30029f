"""Strings as code points, bytes and numerals.

Every string is Unicode; a byte that is not UTF-8 is held as Python's surrogateescape holds it.
"""

from __future__ import annotations

import codecs
import re
from typing import Any

from minir.runtime import builtin
from minir.values import (
    INT_MAX,
    NA,
    NA_INT,
    NA_INTEGER,
    NA_STRING,
    Character,
    Integer,
    List,
    Logical,
    Raw,
    RError,
    Value,
    as_strings,
    is_character,
    warn,
)

from ..paste import recycled, spelt_out, texts_of
from .elementwise import from_utf8, text_attrs, utf8

_SURROGATES = range(0xD800, 0xE000)
_TRANSLITERATIONS = dict(
    zip(
        "‘’“”–—…ßæÆøØœŒ€×",
        ("'", "'", '"', '"', "-", "--", "...", "ss", "ae", "AE", "o", "O", "oe", "OE", "EUR", "x"),
        strict=True,
    )
)


def _is_valid(text: str | None) -> bool:
    return text is None or text.isascii() or not re.search("[\udc80-\udcff]", text)


def _strings(x: Value, error: str = "a character vector argument expected") -> list[Any]:
    if not is_character(x):
        raise RError(error)
    return as_strings(x)


def _one_string(x: Value) -> str | None:
    texts = _strings(x, "argument must be a character vector of length 1")
    if not texts:
        raise RError("argument must be a character vector of length 1")
    if len(texts) > 1:
        ignored = "all but the first element will be ignored"
        warn(f"argument should be a character vector of length 1\n{ignored}")
    return texts[0]


@builtin("utf8ToInt")
def utf8_to_int(x: Value) -> Value:
    """The code point of each character of a string."""
    text = _one_string(x)
    return NA_INT if text is None or not _is_valid(text) else Integer(list(map(ord, text)))


@builtin("intToUtf8")
def int_to_utf8(x: Integer, multiple: bool = False, allow__surrogate__pairs: bool = False) -> Value:
    """Code points as one string, or as one string each."""
    codes = x.data.tolist()
    if allow__surrogate__pairs and not multiple and all(0 <= code <= 0x10FFFF for code in codes):
        paired = "".join(map(chr, codes)).encode("utf-16", "surrogatepass")
        codes = list(map(ord, paired.decode("utf-16", "surrogatepass")))
    texts: list[Any] = [
        chr(code).strip("\0") if 0 <= code <= 0x10FFFF and code not in _SURROGATES else None
        for code in codes
    ]
    return Character(texts) if multiple else NA_STRING if None in texts else "".join(texts)


@builtin("charToRaw")
def char_to_raw(x: Value) -> Value:
    """The bytes of a string."""
    return Raw(list(utf8(spelt_out([_one_string(x)])[0])))


@builtin("rawToChar")
def raw_to_char(x: Value, multiple: bool = False) -> Value:
    """Bytes as one string, or as one string each."""
    if type(x) is not Raw:
        raise RError("argument 'x' must be a raw vector")
    if multiple:
        return Character([from_utf8(bytes([byte])).strip("\0") for byte in x.data])
    text = from_utf8(x.data.tobytes()).rstrip("\0")
    if "\0" in text:
        raise RError("embedded nul in string: '" + text.replace("\0", "\\0") + "'")
    return text


@builtin("validUTF8", "validEnc")
def valid_utf8(x: Value) -> Value:
    """Whether each string's bytes are UTF-8."""
    return Logical([_is_valid(text) for text in _strings(x, "invalid 'x' argument")])


@builtin("Encoding")
def encoding(x: Value) -> Value:
    """The encoding of each string: "UTF-8", or "unknown" for ASCII and for loose bytes."""
    plain = [text is None or text.isascii() or not _is_valid(text) for text in _strings(x)]
    return Character(["unknown" if is_plain else "UTF-8" for is_plain in plain])


@builtin("Encoding<-")
def set_encoding(x: Value, value: Character) -> Value:
    """Say how strings' bytes are to be read; "latin1" converts them."""
    texts = _strings(x)
    if not len(value):
        raise RError("'value' must be of positive length")
    pairs = zip(texts, recycled(as_strings(value), len(texts)), strict=True)
    read = [t and utf8(t).decode("latin-1") if name == "latin1" else t for t, name in pairs]
    return Character(read, text_attrs(x))


@builtin("enc2utf8", "enc2native", primitive=True)
def to_native(x: Value) -> Value:
    """Strings in UTF-8, as they are already."""
    _strings(x, "argument is not a character vector")
    return x


def _substitute(character: str, source: str, sub: str, transliterate: bool) -> str:
    if transliterate:
        from unicodedata import normalize

        plain = normalize("NFKD", character).encode("ascii", "ignore").decode()
        return _TRANSLITERATIONS.get(character, plain or "?")
    if sub in ("Unicode", "c99") and _is_valid(character):
        return f"<U+{ord(character):04X}>" if sub == "Unicode" else f"\\u{ord(character):04x}"
    data = character.encode(source, "surrogateescape")
    is_spelt = sub in ("byte", "Unicode", "c99")
    return "".join(f"<{byte:02x}>" for byte in data) if is_spelt else sub * len(data)


@builtin("iconv")
def iconv(
    x: Value, from_: str = "", to: str = "", sub: Value = NA, mark: bool = True, toRaw: bool = False
) -> Value:
    """Convert strings from one encoding to another; NA where that cannot be done."""
    try:
        source, target = (
            codecs.lookup(name.partition("//")[0] or "utf-8").name for name in (from_, to)
        )
    except LookupError:
        raise RError(f"unsupported conversion from '{from_}' to '{to}'") from None
    filler = "" if "//IGNORE" in to else as_strings(sub)[0]
    transliterate = "//TRANSLIT" in to

    def convert(data: bytes) -> bytes | None:
        pieces = []
        for character in data.decode(source, "surrogateescape"):
            if not character.encode(target, "ignore"):
                if filler is None and not transliterate:
                    return None
                character = _substitute(character, source, filler or "", transliterate)
            pieces.append(character)
        return "".join(pieces).encode(target)

    if isinstance(x, List):
        if not all(part is None or type(part) is Raw for part in x.data):
            raise RError("'x' must be a character vector or a list of NULL or raw vectors")
        inputs = [None if part is None else part.data.tobytes() for part in x.data]
    else:
        inputs = [None if text is None else utf8(text) for text in texts_of(x)]
    outputs = [None if data is None else convert(data) for data in inputs]
    if toRaw:
        return List([None if data is None else Raw(list(data)) for data in outputs], text_attrs(x))
    shown = target if target == "iso8859-1" and mark else "utf-8"
    texts = [None if data is None else data.decode(shown, "surrogateescape") for data in outputs]
    return Character(texts, text_attrs(x))


def _whole_number(text: str, base: int) -> int:
    match = re.fullmatch(r"\s*([-+]?)(0[xX](?=.))?([0-9a-zA-Z]+)", text, re.ASCII)
    if match is None or (match[2] and base not in (0, 16)):
        return NA_INTEGER
    try:
        number = int(
            match[1] + match[3], base or (16 if match[2] else 8 if match[3][0] == "0" else 10)
        )
    except ValueError:
        return NA_INTEGER
    return number if abs(number) <= INT_MAX else NA_INTEGER


@builtin("strtoi")
def strtoi(x: Value, base: int = 0) -> Value:
    """Numerals in some base as integers; base 0 knows "0x" and a leading zero, as C does."""
    if base == 1 or not 0 <= base <= 36:
        raise RError("invalid 'base' argument")
    return Integer([NA_INTEGER if t is None else _whole_number(t, base) for t in texts_of(x)])
