"""The values that numbers, strings and reserved words spell."""

from __future__ import annotations

import math
import re

from minir.values import (
    INT_MAX,
    NA,
    NA_COMPLEX,
    NA_INT,
    NA_REAL,
    NA_STRING,
    Complex,
    Value,
    warn,
)
from minir.values.errors import ACTIVE_INTERPRETER

from .errors import Malformed

CONSTANTS: dict[str, Value] = {
    "TRUE": True,
    "FALSE": False,
    "NA": NA,
    "NA_integer_": NA_INT,
    "NA_real_": NA_REAL,
    "NA_character_": NA_STRING,
    "NA_complex_": Complex([NA_COMPLEX]),
    "Inf": math.inf,
    "NaN": math.nan,
}

_SIMPLE_ESCAPES = dict(zip("abfnrtv\\\"'` \n", "\a\b\f\n\r\t\v\\\"'` \n", strict=True))
_ESCAPE = (
    r"(?s)\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|[uU]\{[0-9a-fA-F]{1,8}\}"
    r"|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}|.)"
)


class BadEscape(Malformed):
    """`offset` counts from the start of the token."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset


def number_value(text: str) -> Value:
    suffix = text[-1]
    digits = text[:-1] if suffix in "Li" else text
    number = float.fromhex(digits) if digits[1:2] in ("x", "X") else float(digits)
    if suffix == "i":
        return Complex([complex(0, number)])
    if suffix != "L":
        return number
    if number.is_integer() and number <= INT_MAX:
        return int(number)
    if ACTIVE_INTERPRETER.get(None):
        if "." in digits and "e" not in digits.lower():
            warn(f"integer literal {text} contains decimal; using numeric value", None)
        else:
            warn(f"non-integer value {text} qualified with L; using numeric value", None)
    return number


def _escaped(match: re.Match[str]) -> str:
    escape = match[0][1:]
    letter = escape[0]
    if letter in _SIMPLE_ESCAPES:
        return _SIMPLE_ESCAPES[letter]
    offset = match.end()
    if letter not in "01234567xuU":
        raise BadEscape(f"'\\{letter}' is an unrecognized escape in character string", offset)
    if escape in ("x", "u", "U"):
        raise BadEscape(f"'\\{letter}' used without hex digits in character string", offset)
    code = int(escape, 8) if letter.isdigit() else int(escape[1:].strip("{}"), 16)
    if code == 0:
        raise BadEscape("nul character not allowed", offset)
    if letter in "uU":
        if code > 0x10FFFF:
            raise BadEscape(f"invalid \\Uxxxxxxxx value {code:6x}", offset)
        return chr(code)
    if code > 0xFF:
        raise BadEscape(f"\\{escape} exceeded maximum allowed octal value '\\377'", offset)
    return chr(code if code < 0x80 else 0xDC00 + code)


def string_value(text: str) -> str:
    """The contents of a quoted string, raw string or backquoted name."""
    if text[0] in "rR":
        opening = len(text) - len(text[2:].lstrip("-"))
        return text[opening + 1 : -opening]
    body = text[1:-1]
    if "\\" not in body:
        return body
    body = re.sub(_ESCAPE, _escaped, body)
    if body.isascii():
        return body
    # Escapes may spell a character as a surrogate pair, or as its bytes.
    body = body.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    try:
        return body.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return body
