"""The elements of atomic vectors as R code."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np

from minir.formatting.strings import escape
from minir.values import (
    NA_INTEGER,
    Atomic,
    Character,
    Complex,
    Double,
    Integer,
    Logical,
    is_na_real,
    na_real_mask,
)
from minir.values.number_text import number_text, scientific_penalty

Control = Collection[str]
"""The options of `deparse` that are in force, such as "keepInteger"."""


def double_text(number: float, control: Control) -> str:
    if math.isfinite(number):
        if "hexNumeric" in control:
            mantissa, exponent = number.hex().split("p")
            return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}"
        if "digits17" in control:
            return f"{number:.17g}"
    return number_text(number, scientific_penalty()) or "NA"


def _complex_text(number: complex, control: Control) -> str:
    if is_na_real(number.real) and is_na_real(number.imag):
        return "NA_complex_" if "keepNA" in control else "NA"
    real = double_text(number.real, control)
    if not math.isfinite(number.real) or not math.isfinite(number.imag):
        return f"complex(real={real}, imaginary={double_text(number.imag, control)})"
    return f"{real}{'-' if number.imag < 0 else '+'}{double_text(abs(number.imag), control)}i"


def range_text(vector: Atomic) -> str | None:
    """`from:to`, for integers that rise or fall by one."""
    data = vector.data
    if type(vector) is not Integer or len(data) < 2 or NA_INTEGER in data:
        return None
    steps = np.diff(data.astype(np.int64))
    return f"{data[0]}:{data[-1]}" if abs(steps[0]) == 1 and (steps == steps[0]).all() else None


def element_texts(vector: Atomic, control: Control, limit: int | None = None) -> list[str]:
    """The first `limit` elements. NA carries its type only where no other element shows it."""
    elements = vector.data[:limit].tolist()
    if type(vector) is Logical:
        return ["NA" if truth == NA_INTEGER else "TRUE" if truth else "FALSE" for truth in elements]
    if type(vector) is Complex:
        return [_complex_text(number, control) for number in elements]
    if type(vector) is Double:
        if "keepNA" in control and is_na_real(elements[0]) and na_real_mask(vector.data).all():
            return ["NA_real_"] * len(elements)
        return [double_text(number, control) for number in elements]
    if type(vector) is Character:
        if "keepNA" in control and elements[0] is None and vector.missing().all():
            return ["NA_character_"] * len(elements)
        return ["NA" if text is None else escape(text, '"') for text in elements]
    if type(vector) is Integer:
        suffix = "L" if "keepInteger" in control else ""
        if (suffix or "keepNA" in control) and vector.missing().all():
            return ["NA_integer_"] * len(elements)
        return ["NA" if number == NA_INTEGER else f"{number}{suffix}" for number in elements]
    return [f"0x{byte:02x}" for byte in elements]
