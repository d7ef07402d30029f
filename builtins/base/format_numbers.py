"""`formatC`, `prettyNum` and `format.pval`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import floor, isfinite, log10
from typing import Literal

from minir.formatting.marks import add_marks, write_zero
from minir.formatting.numbers import format_number, format_numbers, special_text
from minir.formatting.strings import pad
from minir.runtime import builtin, call, int_option
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Value,
    as_doubles,
    as_str,
    as_strings,
    attrs_of,
    box,
    coerce,
    factor_labels,
    is_character,
    is_factor,
    is_matrix,
    is_object,
    keep_attrs,
    length_of,
    set_class,
    type_of,
    warn,
)

from .format import make_marks
from .paste import spelt_out

_FORMATS = ("f", "e", "E", "g", "G", "fg", "s", "d")


def _significant_fixed(number: float, flag: str, width: int, digits: int) -> str:
    """The format "fg": significant digits, but never an exponent."""
    if number == 0:
        return "0"
    digits = 4 if digits < 0 else max(digits, 1)
    general = f"%{flag}{width}.{digits}g" % number
    if "e" not in general:
        return general
    power = int(general.partition("e")[2])
    if power >= 0:
        return f"%{flag}{width}.0f" % number
    text = f"%{flag}{width}.{digits - 1 - power}f" % number
    return text if "#" in flag else text.rstrip("0")


def c_format(
    numbers: Sequence[float], kind: str, digits: int = -1, width: int = 0, flag: str = ""
) -> list[str]:
    """Numbers in one of `formatC`'s formats; a negative `digits` means the default."""
    flag = flag.replace("'", "")
    if width < 0:
        flag, width = flag + "-", -width
    side = "left" if "-" in flag else "right"
    if kind == "d":
        write = f"%{flag}{width or ''}d".__mod__
    elif kind == "fg":
        write = partial(_significant_fixed, flag=flag, width=width, digits=digits)
    else:
        precision = f".{digits}" if digits >= 0 else ".4"
        write = f"%{flag}{width or ''}{precision}{kind}".__mod__
    return [write(x) if isfinite(x) else pad(special_text(x), width, side) for x in numbers]


@builtin("formatC")
def format_c(
    x: Value,
    digits: int | None = None,
    width: int | None = None,
    format: str | None = None,
    flag: str = "",
    mode: str | None = None,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | Missing = MISSING,
    preserve_width: Literal["individual", "common", "none"] = "individual",
    zero_print: Value = None,
    replace_zero: bool = True,
    drop0trailing: bool = False,
) -> Value:
    """Format each number by itself, in the style of C.

    x: the numbers or strings.
    digits: the decimals (format "f" or "e") or the significant digits ("g" or "fg").
    width: the least width.
    format: "d" for whole numbers, "f" fixed, "e" scientific, "g" whichever is shorter.
    flag: "0" pads with zeros, "-" aligns on the left, "+" always shows the sign.
    big.mark: the mark between thousands.

    Example:
        formatC(c(3.14159, 1234.5), format = "f", digits = 2, big.mark = ",")
    """
    if is_object(x):
        if not isinstance(x, Atomic):
            warn("class of 'x' was discarded")
        x = set_class(x)
    x = box(x)
    attrs = attrs_of(x) or None
    if not length_of(x):
        return Character(())
    if not isinstance(x, Atomic):
        raise RError(f"default method not implemented for type '{type_of(x)}'")
    if format is not None and format not in _FORMATS:
        listing = '{"f","e","E","g","G", "fg", "s"}'
        raise RError(f"'format' must be one of {listing}")
    if set(flag) - set("0+- #'I"):
        raise RError("'flag' should contain only characters from [0+- #'I]")
    if type(x) is Character and format not in (None, "s"):
        warn('coercing argument to "character" for format="s"')
    if type(x) is Character or format == "s":
        if type(x) is not Character:
            warn('coercing argument to "character" for format="s"')
        texts = spelt_out(as_strings(x))
        size = max(abs(width or 0), *map(len, texts))
        side = "left" if "-" in flag or (width or 0) < 0 else "right"
        return Character([pad(text, size, side) for text in texts], attrs)
    if type(x) is Complex or (type(x) is Logical and format is None):
        raise RError("unsupported type ")
    kind = format or ("d" if type(x) is Integer and mode in (None, "integer") else "g")
    if digits is not None and digits < 0 and not width:
        width = 6 + (width is None)
    elif width is None:
        width = 0 if digits is None else digits + 1
    elif width == 0:
        width = digits or 0
    precision = -1 if digits is None else digits
    numbers = as_doubles(coerce(x, Integer) if kind == "d" else x)
    texts = c_format(numbers.tolist(), kind, precision, width, flag)
    marks = make_marks(
        big_mark,
        big_interval,
        small_mark,
        small_interval,
        decimal_mark,
        zero_print,
        drop0trailing,
        replace_zero,
    )
    return Character(add_marks(texts, marks, preserve_width), attrs)


@builtin("prettyNum")
def pretty_num(
    x: Value,
    big_mark: str = "",
    big_interval: int = 3,
    small_mark: str = "",
    small_interval: int = 5,
    decimal_mark: str | Missing = MISSING,
    input_d_mark: str | Missing = MISSING,
    preserve_width: Literal["common", "individual", "none"] = "common",
    zero_print: Value = None,
    replace_zero: bool = False,
    drop0trailing: bool = False,
    is_cmplx: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Numbers as strings with marks, such as commas between thousands."""
    marks = make_marks(
        big_mark,
        big_interval,
        small_mark,
        small_interval,
        decimal_mark,
        zero_print,
        drop0trailing,
        replace_zero,
    )
    if is_character(x):
        point = marks.point if input_d_mark is MISSING else input_d_mark
        texts = [text.replace(point, ".") for text in spelt_out(as_strings(x))]
    else:
        x = factor_labels(x) if is_factor(x) else x
        items = coerce(x, List).data
        texts = [as_str(call("format", item, dots, decimal_mark=".")) for item in items]
        preserve_width = "none"
        x = x.with_attrs(keep_attrs(x, ("names",))) if is_matrix(x) else x
    return Character(add_marks(texts, marks, preserve_width), attrs_of(set_class(x)) or None)


@builtin(".format.zeros")
def format_zeros(
    x: Character, zero_print: str, nx: Value = MISSING, replace: bool = False
) -> Value:
    """Formatted numbers with another text for the zeros."""
    pairs = zip(x.data, as_doubles(x if nx is MISSING else nx), strict=True)
    texts = [write_zero(text, zero_print, replace) if x == 0 else text for text, x in pairs]
    return Character(texts, x.attrs)


def format_p_values(
    values: Sequence[float] | Array,
    digits: int,
    eps: float = EPSILON,
    na: str = "NA",
    dots: Dots = NO_DOTS,
) -> list[str]:
    """R's `format.pval`."""

    def formatted(numbers: list[float], digits: int) -> list[str]:
        if not len(dots):
            return format_numbers(numbers, digits)
        return as_strings(call("format", Double(numbers), dots, digits=digits))

    texts = [na] * len(values)
    groups: dict[bool, list[int]] = {}
    for at, p in enumerate(values):
        if p >= eps:
            power = floor(log10(p)) if 0 < p < 1 else -50 if p <= 0 else 0
            groups.setdefault(power >= -3 or (power == -4 and digits > 1), []).append(at)
    width = 0
    for group in groups.values():
        written = formatted([float(values[at]) for at in group], digits)
        for at, text in zip(group, written, strict=True):
            texts[at] = text
            width = max(width, len(text))
    digits = max(1, digits - 2)
    if groups and digits > 1 and digits + 6 > width:
        digits = max(1, width - 7)
    bound = ("<" if digits == 1 and width <= 6 else "< ") + format_number(eps, digits)
    return [bound if p < eps else text for p, text in zip(values, texts, strict=True)]


@builtin("format.pval")
def format_pval(
    pv: Double,
    digits: int | Missing = MISSING,
    eps: float = EPSILON,
    na_form: str = "NA",
    dots: Dots = NO_DOTS,
) -> Value:
    """P-values as strings; those below `eps` show as "< eps"."""
    digits = max(1, int_option("digits") - 2) if digits is MISSING else digits
    return Character(format_p_values(pv.data, digits, eps, na_form, dots))
