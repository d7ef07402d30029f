"""Numbers to text and back, as `as.character` and `as.numeric` do it."""

from __future__ import annotations

import math
import re

from .errors import ACTIVE_INTERPRETER
from .vectors import NA_REAL, is_na_real

_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_HEXADECIMAL = re.compile(r"[-+]?0[xX][0-9a-fA-F]+\.?[0-9a-fA-F]*([pP][-+]?\d+)?")
_WORDS = re.compile(r"[-+]?(inf|infinity|nan)", re.IGNORECASE)


def parse_number(text: str) -> float | None:
    """The number that a string spells (NA for blanks), or `None` if it spells none."""
    text = text.strip()
    if _DECIMAL.fullmatch(text):
        return float(text)
    if not text:
        return NA_REAL
    if _HEXADECIMAL.fullmatch(text):
        return float.fromhex(text)
    return float(text) if _WORDS.fullmatch(text) else None


def scientific_penalty() -> int:
    """The option `scipen`."""
    interpreter = ACTIVE_INTERPRETER.get(None)
    penalty = interpreter.options.get("scipen") if interpreter else 0
    return int(penalty) if isinstance(penalty, (int, float)) else 0


def number_text(number: float, penalty: int = 0) -> str | None:
    """A double to 15 significant digits, in the narrower notation; `None` for NA."""
    if 0.001 <= abs(number) < 99999 and penalty >= 0:
        return f"{number:.15g}"
    if not math.isfinite(number):
        if number != number:
            return None if is_na_real(number) else "NaN"
        return "Inf" if number > 0 else "-Inf"
    if number == 0:
        return "0"
    mantissa, exponent = f"{number:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    scientific = f"{mantissa}e{exponent}"
    digits = len(mantissa.lstrip("-").replace(".", ""))
    fixed = f"{number:.{max(digits - 1 - int(exponent), 0)}f}"
    return fixed if len(fixed) <= len(scientific) + penalty else scientific


def complex_text(number: complex, penalty: int = 0) -> str | None:
    real, imaginary = number_text(number.real, penalty), number_text(abs(number.imag), penalty)
    if real is None or imaginary is None:
        return None
    return f"{real}{'-' if number.imag < 0 else '+'}{imaginary}i"


def parse_complex(text: str) -> complex | None:
    """The complex number that a string spells, or `None`."""
    real = parse_number(text)
    if real is not None:
        return complex(real, 0)
    try:
        return complex(text.strip()[:-1] + "j") if text.strip().endswith("i") else None
    except ValueError:
        return None
