"""Integers that show in base 16 or 8."""

from __future__ import annotations

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    RError,
    Value,
    as_doubles,
    as_integers,
    box,
    inherits,
    is_character,
    is_numeric,
    keep_attrs,
    length_of,
    set_class,
    type_of,
)


def _class_name(ctx: Context) -> str:
    return ctx.function.name.rpartition(".")[2]


def _numerals(x: Value) -> list[str | None]:
    kind = "x" if inherits(x, "hexmode") else "o"
    return [None if n == NA_INTEGER else format(n % 2**32, kind) for n in as_integers(x).tolist()]


@builtin("as.hexmode", "as.octmode")
def as_based(ctx: Context, x: Value) -> Value:
    """Whole numbers, or their numerals, as integers that show in base 16 or 8."""
    name = _class_name(ctx)
    if is_character(x):
        numbers = box(call("strtoi", x, 16 if name == "hexmode" else 8))
        if (numbers.missing() == box(x).missing()).all():
            return set_class(numbers, name)
    elif is_numeric(x) and not (as_doubles(x) % 1 > 0).any():
        return set_class(x if type_of(x) == "integer" else call("as.integer", x), name)
    raise RError(f"'x' cannot be coerced to class \"{name}\"")


@builtin("format.hexmode", "format.octmode")
def format_based(
    x: Value, width: int | None = None, upper_case: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """The numerals, padded with zeros to one width."""
    texts = [text and text.upper() if upper_case else text for text in _numerals(x)]
    size = max([width or 0, *(len(text) for text in texts if text)])
    return Character([text and text.zfill(size) for text in texts], keep_attrs(x))


@builtin("as.character.hexmode", "as.character.octmode")
def based_as_character(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The numerals."""
    return Character(_numerals(x))


@builtin("print.hexmode", "print.octmode", visible=False)
def print_based(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show the numerals."""
    if length_of(x):
        call("print", format_based(x), dots)
    else:
        write(f"<0-length {_class_name(ctx)}>\n")
    return x


@builtin("[.hexmode", "[.octmode")
def subset_based(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Some of the numbers."""
    return set_class(call("[", set_class(x), dots), _class_name(ctx))


@builtin("&.hexmode", "&.octmode", "|.hexmode", "|.octmode", "!.hexmode", "!.octmode")
def bitwise(ctx: Context, a: Value, b: Value = MISSING) -> Value:
    """Combine or invert the numbers bit by bit."""
    name = _class_name(ctx)
    operands = [set_class(call(f"as.{name}", x)) for x in (a, b) if x is not MISSING]
    function = {"&": "bitwAnd", "|": "bitwOr", "!": "bitwNot"}[ctx.function.name[0]]
    return set_class(call(function, *operands), name)
