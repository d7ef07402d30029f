"""R's choice of one width, one number of decimals and one notation for a set of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from minir.values import Array, Value, as_int, is_na_real
from minir.values.errors import ACTIVE_INTERPRETER

_MOST_DECIMALS = 350
_LARGEST_EXACT_POWER = 22
_MANY = 200


def setting(name: str, default: Value) -> Value:
    """An option of the running session."""
    interpreter = ACTIVE_INTERPRETER.get(None)
    value = interpreter.options.get(name) if interpreter else None
    if value is None:
        return default
    return as_int(value, name) if type(default) is int else value


class Notation(NamedTuple):
    """How a set of numbers is written. `width` covers the finite ones."""

    width: int
    decimals: int
    scientific: bool


def _extremes(numbers: Array, digits: int) -> list[float]:
    """A few of many finite numbers, which need the same notation as all of them do."""
    sizes = np.abs(numbers)
    nonzero = sizes[sizes > 0]
    ends = [numbers.min(), numbers.max(), sizes.min()]
    if not len(nonzero):
        return [0.0]
    if digits > 12 or nonzero.min() < 1e-280:
        return np.unique(numbers).tolist()
    powers = np.floor(np.log10(nonzero)).astype(np.int64)
    scaled = nonzero * 10.0 ** (digits - 1 - powers)
    mantissas = np.rint(scaled)
    doubtful = np.abs(np.abs(scaled - mantissas) - 0.5) < scaled * 1e-14
    whole = mantissas.astype(np.int64)
    significant = np.full(len(whole), digits)
    pending = np.flatnonzero(whole % 10 == 0)
    for place in range(2, digits + 2):
        significant[pending] -= 1
        pending = pending[whole[pending] % 10**place == 0]
    significant[doubtful] = 0
    ends += [nonzero.min(), nonzero[significant.argmax()], nonzero[(significant - powers).argmax()]]
    return [*map(float, ends), *np.unique(nonzero[doubtful]).tolist()]


def choose_notation(
    numbers: Sequence[float] | Array, digits: int, nsmall: int = 0, scipen: int | None = None
) -> Notation:
    """The fewest decimals that show each number to `digits` significant digits, in fixed
    notation unless that is more than `scipen` wider than scientific."""
    places = max(digits, 1) - 1
    if len(numbers) > _MANY:
        data = np.asarray(numbers)
        data = data[np.isfinite(data)]
        numbers = _extremes(data, places + 1) if len(data) else ()
    elif isinstance(numbers, np.ndarray):
        numbers = numbers.tolist()
    left = right = most = negative = 0
    long_exponent = False
    pattern = f"%.{places}e"
    for number in numbers:
        if not isfinite(number):
            continue
        size = abs(number)
        mantissa, _, exponent = (pattern % size).partition("e")
        power = int(exponent)
        significant = max(len(mantissa.rstrip("0")) - 1, 1)
        whole = power + 1 if power > 0 else 1
        if significant <= 1 and 0 < power <= _LARGEST_EXACT_POWER:
            # Rounding may have carried into a digit that fixed notation does not show.
            whole -= size < 10.0**power - 0.5 / 10.0 ** max(digits - power, 0)
        if number < 0:
            negative = 1
            whole += 1
        if whole > left:
            left = whole
        if significant > most:
            most = significant
        if significant - power - 1 > right:
            right = significant - power - 1
        if not -100 < power < 100:
            long_exponent = True
    if not left:
        return Notation(0, 0, False)
    right = min(right, _MOST_DECIMALS)
    scientific_width = negative + (most > 1) + most + 4 + long_exponent
    penalty = setting("scipen", 0) if scipen is None else scipen
    if left + right + (right > 0) > scientific_width + penalty:
        return Notation(scientific_width, most - 1, True)
    right = max(right, nsmall)
    return Notation(left + right + (right > 0), right, False)


def special_text(number: float, na: str = "NA") -> str:
    """NA, NaN or an infinity."""
    if number != number:
        return na if is_na_real(number) else "NaN"
    return "Inf" if number > 0 else "-Inf"


def write_numbers(
    numbers: Sequence[float] | Array, notation: Notation, na: str = "NA", point: str | None = None
) -> list[str]:
    """Numbers in a notation, without padding. `point` is the decimal mark."""
    pattern = f"%.{notation.decimals}{'e' if notation.scientific else 'f'}"
    listed = numbers.tolist() if isinstance(numbers, np.ndarray) else numbers
    # Adding zero drops the sign of a negative zero.
    texts = [pattern % (x + 0.0) if isfinite(x) else special_text(x, na) for x in listed]
    point = setting("OutDec", ".") if point is None else point
    if point == ".":
        return texts
    return [text if text is na else text.replace(".", str(point)) for text in texts]


def format_numbers(
    numbers: Sequence[float] | Array,
    digits: int | None = None,
    nsmall: int = 0,
    scipen: int | None = None,
    trim: bool = False,
) -> list[str]:
    """R's `format` of a double vector."""
    digits = as_int(setting("digits", 7) if digits is None else digits)
    notation = choose_notation(numbers, digits, nsmall, scipen)
    texts = write_numbers(numbers, notation)
    if trim:
        return texts
    width = max(notation.width, max(map(len, texts), default=0))
    return [text.rjust(width) for text in texts]


def format_number(number: float, digits: int | None = None, nsmall: int = 0) -> str:
    """R's `format` of one double, which is also how `cat` and `print` show it."""
    return format_numbers((float(number),), digits, nsmall, None, True)[0]


def write_complex(
    numbers: Array,
    digits: int,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
    point: str | None = None,
) -> list[str]:
    """Complex numbers, with one notation for the real parts and one for the imaginary."""
    listed = numbers.tolist()
    known = [not (is_na_real(z.real) or is_na_real(z.imag)) for z in listed]
    real, imaginary = (
        write_numbers(part, choose_notation(part[known], digits, nsmall, scipen), na, point)
        for part in (np.real(numbers), np.abs(np.imag(numbers)))
    )
    width = max((len(text) for text, kept in zip(imaginary, known, strict=True) if kept), default=0)
    return [
        f"{first}{'-' if z.imag < 0 else '+'}{second.rjust(width)}i" if kept else na
        for z, first, second, kept in zip(listed, real, imaginary, known, strict=True)
    ]
