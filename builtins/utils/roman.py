"""Roman numerals."""

from __future__ import annotations

from functools import cache

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    Value,
    as_integers,
    as_strings,
    is_character,
    keep_attrs,
    set_class,
    warn,
)

_LARGEST = 4999
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def _numeral(number: int) -> str:
    hundreds = _UNITS[number // 100 % 10].translate(str.maketrans("IVX", "CDM"))
    tens = _UNITS[number // 10 % 10].translate(str.maketrans("IVX", "XLC"))
    return "M" * (number // 1000) + hundreds + tens + _UNITS[number % 10]


@cache
def _values() -> dict[str, int]:
    strokes = {"I" * number: number for number in range(4, 7)}
    return {_numeral(number): number for number in range(1, _LARGEST + 1)} | strokes


def _read(text: str | None) -> int:
    if text and text.isdecimal():
        return int(text)
    if text and text.upper() not in _values():
        warn(f"invalid roman numeral: {text}")
    return _values().get((text or "").upper(), NA_INTEGER)


@builtin("as.roman")
def as_roman(x: Value) -> Value:
    """Whole numbers, or Roman numerals, as integers that show in Roman numerals."""
    numbers = map(_read, as_strings(x)) if is_character(x) else as_integers(x).tolist()
    return Integer([n if 0 < n <= _LARGEST else NA_INTEGER for n in numbers], {"class": "roman"})


@builtin("as.character.roman")
def roman_as_character(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The numerals."""
    return Character([_numeral(n) if n > 0 else None for n in as_integers(x).tolist()])


@builtin("format.roman")
def format_roman(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The numerals, padded to one width."""
    return call("format", roman_as_character(x), dots)


@builtin("print.roman", visible=False)
def print_roman(x: Value, quote: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Show the numerals."""
    call("print", roman_as_character(x).with_attrs(keep_attrs(x)), dots, quote=quote)
    return x


@builtin("[.roman", "rep.roman")
def roman_part(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Some of the numbers, or their repeats."""
    return set_class(call(ctx.function.name.rpartition(".")[0], set_class(x), dots), "roman")


@builtin("as.data.frame.roman")
def roman_frame(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Roman numbers as a column."""
    return call("as.data.frame.vector", x, dots)


@builtin("Ops.roman")
def roman_operator(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Compare Roman numbers, or calculate with them."""
    operands = [as_roman(e) if is_character(e) else e for e in (e1, e2) if e is not MISSING]
    result = call(ctx.generic, *map(set_class, operands))
    return as_roman(result) if ctx.generic in ("+", "-", "*", "/", "^", "%%", "%/%") else result


@builtin("Summary.roman")
def roman_summary(ctx: Context, dots: Dots, na_rm: bool = False) -> Value:
    """The sum, range or extremes of Roman numbers."""
    result = call(ctx.generic, *map(set_class, dots.values), na_rm=na_rm)
    return result if ctx.generic in ("any", "all") else as_roman(result)
