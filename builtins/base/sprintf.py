"""`sprintf`: C's formats, with R's vectors and missing values."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from minir.formatting.numbers import special_text
from minir.runtime import builtin
from minir.values import (
    INT_MAX,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_doubles,
    as_integers,
    as_strings,
    attrs_of,
    box,
    is_character,
    length_of,
    na_real_mask,
    type_of,
    warn,
)

from .paste import recycled, spelt_out, texts_of

_DIRECT_KINDS: dict[type, str] = {str: "s", int: "disfeEgG", float: "feEgG"}
_FIELD = r"(%%|%[^diosfeEgGxXaAcupn%]*.?)"
_PARTS = r"%(?:(\d+)\$)?([-+ #0']*)(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?([diosfeEgGxXaA])"


class _Field(NamedTuple):
    written: str
    argument: int
    flags: str
    width: str
    precision: str | None
    kind: str
    star: int | None
    """The argument that gives the width or precision."""

    @property
    def pattern(self) -> str:
        precision = "" if self.precision is None else "." + self.precision
        return f"%{self.flags}{self.width}{precision}{self.kind}"

    def with_star(self, size: int) -> _Field:
        if self.width != "*":
            return self._replace(precision=str(size) if size >= 0 else None, star=None)
        return self._replace(flags=self.flags + "-" * (size < 0), width=str(abs(size)), star=None)

    def padded(self, text: str) -> str:
        return (str.ljust if "-" in self.flags else str.rjust)(text, int(self.width or 0))


@lru_cache(maxsize=512)
def _parse(template: str) -> tuple[tuple[str, ...], tuple[_Field, ...], frozenset[int]]:
    """The text around the fields, the fields, and the arguments that they use."""
    literals, fields, used, following = [""], [], set(), 0
    for at, piece in enumerate(re.split(_FIELD, template)):
        if at % 2 == 0 or piece == "%%":
            literals[-1] += "%%" if at % 2 else piece
            continue
        match = re.fullmatch(_PARTS, piece)
        if match is None:
            raise RError(f"unrecognised format specification '{piece}'")
        position, flags, width, precision, kind = match.groups()
        stars = [part for part in (width, precision) if part and part[0] == "*"]
        if len(stars) > 1:
            raise RError("at most one asterisk '*' is supported in each conversion specification")
        star = None
        if stars:
            star = following if stars[0] == "*" else int(stars[0][1:-1]) - 1
            following += stars[0] == "*"
            width, precision = ("*", precision) if width[:1] == "*" else (width, "*")
            used.add(star)
        argument = int(position) - 1 if position else following
        following += not position
        used.add(argument)
        flags = flags.replace("'", "")
        fields.append(_Field(piece, argument, flags, width, precision, kind, star))
        literals.append("")
    return tuple(literals), tuple(fields), frozenset(used)


def hexadecimal_text(number: float, precision: int | None) -> str:
    """C's `%a`, which Python lacks."""
    mantissa, _, exponent = abs(number).hex()[2:].partition("p")
    if precision is None:
        mantissa = mantissa.rstrip("0").rstrip(".")
    elif precision < 13:
        digits = f"{round(float.fromhex(mantissa) * 16**precision):0{precision + 1}x}"
        mantissa = f"{digits[0]}.{digits[1:]}".rstrip(".")
    return f"{'-' * (number < 0)}0x{mantissa.ljust((precision or -2) + 2, '0')}p{exponent}"


def _real_text(number: float, field: _Field) -> str:
    if not isfinite(number):
        text = special_text(number)
        if number > 0 and "+" in field.flags:
            text = "+" + text
        elif " " in field.flags and not number < 0:
            text = " " + text
        return field.padded(text)
    if field.kind not in "aA":
        return field.pattern % number
    text = hexadecimal_text(number, None if field.precision is None else int(field.precision or 0))
    return field.padded(text.upper() if field.kind == "A" else text)


def _wrong_format(field: _Field, value: Value) -> RError:
    advice = {
        Character: "%s for character",
        Double: "%f, %e, %g or %a for numeric",
        Integer: "%d, %i, %o, %x, %X, %f, %e, %g, %a or %s for integer",
        Logical: "%d, %i or %s for logical",
    }.get(type(value))
    if advice is None:
        return RError("unsupported type")
    return RError(f"invalid format '{field.written}'; use format {advice} objects")


def _column(field: _Field, value: Value) -> tuple[str, list[Any]]:
    """A Python format, and the items for it, that write one argument."""

    if field.kind == "s":
        texts = spelt_out(texts_of(value))
        if (field.width or field.precision) and not "".join(texts).isascii():
            # Widths count bytes, as in C.
            pattern = field.pattern.encode()
            return "%s", [(pattern % text.encode()).decode(errors="ignore") for text in texts]
        return field.pattern, texts
    if field.kind in "dioxX":
        value = box(value)
        if type(value) is Double:
            known = value.data[~na_real_mask(value.data)]
            if ((known != np.rint(known)) | (np.abs(known) > INT_MAX)).any():
                raise _wrong_format(field, value)
        elif type(value) is not Integer and (type(value) is not Logical or field.kind not in "di"):
            raise _wrong_format(field, value)
        data = as_integers(value)
        numbers = (data if field.kind in "di" else data.view(np.uint32)).tolist()
        if field.kind == "o" and "#" in field.flags:
            return "%s", [field.padded(f"0{number:o}") for number in numbers]
        if NA_INTEGER not in data:
            return field.pattern, numbers
        pairs = zip(numbers, data == NA_INTEGER, strict=True)
        return "%s", [field.padded("NA") if gap else field.pattern % x for x, gap in pairs]

    if type(box(value)) not in (Double, Integer, Logical, List):
        raise _wrong_format(field, box(value))
    data = as_doubles(value)
    if field.kind not in "aA" and np.isfinite(data).all():
        return field.pattern, data.tolist()
    return "%s", [_real_text(number, field) for number in data.tolist()]


def _starred_column(field: _Field, value: Value, sizes: Value, count: int) -> list[str]:
    if type(box(sizes)) not in (Double, Integer):
        raise RError("argument for '*' conversion specification must be a number of length 1")
    texts = []
    for at, size in enumerate(recycled(as_integers(sizes).tolist(), count)):
        pattern, items = _column(field.with_star(size), _element(value, at))
        texts.append(pattern % items[0])
    return texts


def _element(value: Value, at: int) -> Value:
    if not isinstance(value, Vector):
        return value
    one = value.take(np.array([at % len(value)]))
    return one.with_attrs({k: v for k, v in attrs_of(value).items() if k in ("class", "levels")})


def _fill(template: str, values: list[Value], count: int) -> list[str]:
    literals, fields, used = _parse(template)
    if used and max(used) >= len(values):
        numbered = [field for field in fields if "$" in field.written]
        absent = f"reference to non-existent argument {max(used) + 1}"
        raise RError(absent if numbered else "too few arguments")
    whole = literals[0]
    columns: list[Iterable[Any]] = []
    for field, literal in zip(fields, literals[1:], strict=True):
        value = values[field.argument]
        if field.star is None:
            pattern, items = _column(field, value)
        else:
            pattern, items = "%s", _starred_column(field, value, values[field.star], count)
        whole += pattern + literal
        columns.append(recycled(items, count))
    return list(map(whole.__mod__, zip(*columns, strict=True))) if fields else [whole % ()] * count


@lru_cache(maxsize=512)
def _direct_format(template: str, types: tuple[type, ...]) -> str | None:
    """The template as a Python format, if that suits single values of these types as they are."""
    literals, fields, _ = _parse(template)
    if [field.argument for field in fields] != list(range(len(types))):
        return None
    pairs = zip(fields, types, strict=True)
    if any(f.star is not None or f.kind not in _DIRECT_KINDS.get(kind, "") for f, kind in pairs):
        return None
    return literals[0] + "".join(
        f.pattern + text for f, text in zip(fields, literals[1:], strict=True)
    )


@builtin("sprintf")
def sprintf(fmt: Value, dots: Dots = NO_DOTS) -> Value:
    """Fill the fields of a template with values.

    fmt: the template: `%d` takes a whole number, `%.2f` a number with two decimals, `%s`
        anything as text, and `%%` is a per cent sign. `%8s` and `%-8s` pad to a width.
    ...: the values; vectors give one string for each element.

    Example:
        sprintf("%s scored %.1f%%", c("Ana", "Bo"), c(91.25, 78))
    """
    if type(fmt) is str and (whole := _direct_format(fmt, tuple(map(type, dots.values)))):
        items = tuple(dots.values)
        if all(item.isascii() if type(item) is str else isfinite(item) for item in items):
            return whole % items
    if not is_character(fmt):
        raise RError("'fmt' is not a character vector")
    templates, values = spelt_out(as_strings(fmt)), dots.values
    lengths = [len(templates), *map(length_of, values)]
    if 0 in lengths:
        return Character(())
    count = max(lengths)
    for at, value in enumerate(values):
        if type_of(value) in ("language", "symbol"):
            raise RError(f"invalid type of argument[{at + 1}]: '{type_of(value)}'")
    if count > 1 and any(count % length for length in lengths):
        raise RError("arguments cannot be recycled to the same length")
    if len(templates) == 1:
        texts = _fill(templates[0], values, count)
        used = _parse(templates[0])[2]
    else:
        texts = [
            _fill(template, [_element(value, at) for value in values], 1)[0]
            for at, template in enumerate(recycled(templates, count))
        ]
        used = frozenset().union(*(_parse(template)[2] for template in templates))
    if unused := len(values) - len(used):
        which = "one argument" if unused == 1 else f"{unused} arguments"
        where = f" '{templates[0]}'" if len(templates) == 1 else ""
        warn(f"{which} not used by format{where}")
    if count == 1 and type(fmt) is str:
        return texts[0]
    return Character(texts, attrs_of(fmt) or None if len(templates) == count else None)


@builtin("gettextf")
def gettextf(fmt: Value, dots: Dots = NO_DOTS, domain: Value = None, trim: bool = True) -> Value:
    """`sprintf` for messages, which minir does not translate."""
    return sprintf(fmt, dots)
