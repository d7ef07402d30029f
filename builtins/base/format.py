"""`format` for the basic types, and `encodeString`."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from minir.formatting.elements import Style, element_texts, environment_text
from minir.formatting.marks import Marks, add_marks
from minir.formatting.numbers import choose_notation, setting
from minir.formatting.strings import counted, display_width, escape, pad, pad_all, widest
from minir.runtime import builtin, call, call_with
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Atomic,
    Call,
    Character,
    Complex,
    Dots,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Symbol,
    Value,
    as_bool,
    as_int,
    as_str,
    as_strings,
    attrs_of,
    box,
    class_of,
    factor_labels,
    get_attr,
    is_factor,
    is_object,
    is_scalar_na,
    keep_attrs,
    length_of,
    warn,
)

from .paste import spelt_out
from .printing import checked_digits, code_lines, is_formal_instance

Justify = Literal["left", "right", "centre", "none"]
_FORCING_PENALTY = 310


def _escaped_width(text: str) -> int:
    return display_width(escape(text))


def justified(texts: list[Any], width: int, justify: str) -> list[Any]:
    """Strings padded so that they print equally wide; NA stays NA."""
    if justify == "none":
        return texts
    if None not in texts:
        joined = "".join(texts)
        if joined.isprintable() and "\\" not in joined:
            return pad_all(texts, width, justify)
    width = max([width, *(_escaped_width(text) for text in texts if text is not None)])
    return [
        text if text is None else pad(text, width, justify, _escaped_width(text)) for text in texts
    ]


def make_marks(
    big: str,
    big_interval: int,
    small: str,
    small_interval: int,
    point: str | Missing,
    zero: Value,
    drop_zeros: bool,
    replace_zero: bool = False,
) -> Marks:
    """The marks that the arguments of `format`, `formatC` and `prettyNum` ask for."""
    point = as_str(setting("OutDec", ".")) if point is MISSING else point
    if big and big == point:
        warn(f"'big.mark' and 'decimal.mark' are both '{point}', which could be confusing")
    if type(zero) is bool:
        zero = "0" if zero else " "
    zero = None if zero is None else as_str(zero, "zero.print")
    return Marks(big, big_interval, small, small_interval, point, zero, drop_zeros, replace_zero)


def _penalty(scientific: Value) -> int | None:
    if scientific is NA or is_scalar_na(scientific):
        return None
    if length_of(scientific) != 1:
        raise RError("invalid 'scientific' parameter")
    if type(box(scientific)) is Logical:
        return -_FORCING_PENALTY if as_bool(scientific) else _FORCING_PENALTY
    return as_int(scientific, "scientific")


def _list_texts(x: List, settings: dict[str, Value], dots: Dots) -> list[Any]:
    texts = []
    for element in x.data:
        if element is None:
            texts.append("NULL")
            continue
        flat = call("unlist", element) if type(element) is List else element
        values = [flat, *settings.values(), *dots.values]
        parts = as_strings(call_with("format.default", values, ("", *settings, *dots.names)))
        texts.append(parts[0] if len(parts) == 1 else ", ".join(spelt_out(parts)))
    return texts


@builtin("format", dispatch="generic")
def format_default(
    x: Value,
    trim: Value = MISSING,
    digits: Value = None,
    nsmall: int = 0,
    justify: Justify = "left",
    width: int | None = None,
    na_encode: bool = True,
    scientific: Value = NA,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | Missing = MISSING,
    zero_print: Value = None,
    drop0trailing: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Values as strings of one width, ready to show.

    x: the values.
    trim: TRUE leaves out the spaces before numbers.
    digits: the significant digits that each number gets at least.
    nsmall: the fewest decimals.
    justify: the side on which strings line up.
    width: the least width.
    na.encode: whether a missing string becomes "NA".
    scientific: TRUE or FALSE to choose the notation, or a penalty like the option `scipen`.
    big.mark: the mark between thousands.
    decimal.mark: the decimal mark.
    zero.print: the text for zero.
    drop0trailing: whether to leave out zeros at the end of the decimals.

    Example:
        format(1234567.891, big.mark = ",", nsmall = 2)
        format(c(1, 10, 100))
    """
    trim = trim if trim is MISSING else as_bool(trim, "trim")
    x = box(x)
    if is_factor(x):
        x = factor_labels(x).with_attrs(keep_attrs(x))
    if isinstance(x, (Call, Function, Expression)):
        return Character(code_lines(x))
    if isinstance(x, Environment):
        return environment_text(x)
    if type(x) is Symbol or x is MISSING:
        return call("deparse", x, backtick=False)
    if x is None:
        return "NULL"
    if is_formal_instance(x) and not isinstance(x, (Atomic, List)):
        name, package = class_of(x)[0], as_str(get_attr(get_attr(x, "class"), "package"))
        slots = counted(len(attrs_of(x)) - 1, "slot")
        return f"<S4 class ‘{name}’ [package “{package}”] with {slots}>"
    attrs = keep_attrs(x)
    if isinstance(x, List):
        settings = {"trim": trim is not False, "digits": digits, "nsmall": nsmall}
        settings |= {"justify": justify, "width": width, "na.encode": na_encode}
        settings |= {"scientific": scientific, "big.mark": big_mark, "zero.print": zero_print}
        settings |= {"drop0trailing": drop0trailing, "small.mark": small_mark}
        if decimal_mark is not MISSING:
            settings["decimal.mark"] = decimal_mark
        return Character(_list_texts(x, settings, dots), attrs)
    if type(x) is Character:
        texts = x.data.tolist()
        texts = justified(spelt_out(texts) if na_encode else texts, width or 0, justify)
        return Character(texts, attrs)
    if not isinstance(x, Atomic):
        raise RError('Found no format() method for class "' + as_str(call("class", x)) + '"')
    if not 0 <= nsmall <= 20:
        raise RError("invalid 'nsmall' argument")
    digits = None if is_scalar_na(digits) else digits
    digits = checked_digits(digits, "invalid value {} for 'digits' argument")

    style = Style(digits, nsmall=nsmall, scipen=_penalty(scientific), point=".")
    texts, common = element_texts(type(x), x.data, style)
    common = max(width or 0, 0 if trim is True else common)
    if len(texts) > 1 or common > len("".join(texts)):
        texts = [text.rjust(common) for text in texts]
    marks = make_marks(
        big_mark, big_interval, small_mark, small_interval, decimal_mark, zero_print, drop0trailing
    )
    return Character(add_marks(texts, marks, "none" if trim is True else "common"), attrs)


@builtin("format.factor")
def format_factor(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A factor's labels, padded to one width."""
    return call("format.default", factor_labels(x).with_attrs(keep_attrs(x)), dots)


@builtin("format.AsIs")
def format_as_is(x: Value, width: int | None = 12, dots: Dots = NO_DOTS) -> Value:
    """A column protected by `I` as strings; each element of a list is cut to `width`."""
    if not isinstance(x, List):
        return call("format.default", x, dots)
    texts = []
    for element in x.data:
        flat = call("unlist", element) if isinstance(element, List) else element
        parts = flat if flat is None else call("format", flat, dots.without("trim"), trim=True)
        texts.append(as_str(call("toString", parts, width=width)))
    return Character(pad_all(texts, 0, "right"), keep_attrs(x))


@builtin("format.info")
def format_info(x: Atomic, digits: Value = None, nsmall: int = 0) -> Value:
    """The width, the decimals and the exponent's size that `format` would use."""
    style = Style(checked_digits(digits), quote=False, nsmall=nsmall)
    if type(x) is Complex:
        parts = [
            format_info(Double(part), digits, nsmall)
            for part in (np.real(x.data), abs(np.imag(x.data)))
        ]
        return call("c", *parts)
    texts, width = element_texts(type(x), x.data, style)
    if type(x) is not Double:
        return width
    notation = choose_notation(x.data, style.digits, nsmall)
    exponent = max(len(text.partition("e")[2]) - 2 for text in texts) if notation.scientific else 0
    return Integer([width, notation.decimals, exponent])


@builtin("encodeString")
def encode_string(
    x: Value,
    width: Value = 0,
    quote: str = "",
    na_encode: bool = True,
    justify: Justify = "left",
) -> Value:
    """Strings with their special characters escaped, as `print` shows them."""
    na = ("NA" if quote else "<NA>") if na_encode else None
    texts = [na if text is None else escape(text, quote[:1]) for text in as_strings(x)]
    if width is None or is_scalar_na(width):
        known = [escape(text, quote[:1]) for text in as_strings(x) if text is not None]
        size = max(widest(known), 2 * (len(known) < len(texts) and na_encode))
    else:
        size = as_int(width, "width")
    padded = [text if text is None else pad(text, size, justify) for text in texts]
    return Character(padded, keep_attrs(x) if is_object(x) else attrs_of(x) or None)
