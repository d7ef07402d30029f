"""The cells of a printed tibble: numbers to three significant digits, aligned on the point."""

from __future__ import annotations

import math
from typing import NamedTuple

from minir.formatting.strings import display_width, escape, pad, widest
from minir.runtime import call, option
from minir.values import (
    EPSILON,
    Atomic,
    Character,
    List,
    Logical,
    Value,
    as_doubles,
    as_int,
    as_strings,
    box,
    dim_of,
    get_attr,
    inherits,
    is_data_frame,
    is_factor,
    is_na_real,
    is_numeric,
    is_object,
    length_of,
    names_of,
    row_count,
)

from .typed_lists import is_list_of
from .vectors import type_label

_WIDEST_DECIMAL = 13
_FEWEST_CHARACTERS = 3


class Cells(NamedTuple):
    full: list[str]
    brief: list[str] | None = None
    """What is shown when the full texts have no room."""
    side: str = "left"
    can_cut: bool = False

    @property
    def least_width(self) -> int:
        width = widest(self.full)
        return min(width, _FEWEST_CHARACTERS if self.can_cut else widest(self.brief or self.full))

    def within(self, width: int) -> list[str]:
        texts = self.brief if self.brief and widest(self.full) > width else self.full
        return [pad(shortened(text, width), width, self.side) for text in texts]


def shortened(text: str, width: int) -> str:
    if display_width(text) <= width:
        return text
    text = text[: width - 1]
    while display_width(text) >= width:
        text = text[:-1]
    return text + "…"


def dimensions(frame: Value) -> str:
    return f"{row_count(frame):,} × {len(frame):,}"


def _is_whole(number: float) -> bool:
    gap = abs(number - round(number))
    return not gap or gap <= 2 * EPSILON * 2.0 ** round(math.log2(abs(number)))


def _exponent(number: float) -> int:
    """The power of ten of the first digit; noise just under a power does not count."""
    return math.floor(math.log10(abs(number)) + 1.2 * EPSILON)


def _decimal(number: float, digits: int) -> tuple[str, str]:
    """The text before the point, and the rest. A point stays to show that digits were dropped."""
    if not math.isfinite(number):
        return "NA" if is_na_real(
            number
        ) else "NaN" if number != number else "Inf" if number > 0 else "-Inf", ""
    places = max(digits - 1 - _exponent(number), 0) if number else 0
    while 0 < places < 300 and _is_whole(number * 10.0 ** (places - 1)):
        places -= 1
    rounded = round(number * 10.0**places) / 10.0**places if 0 < places < 20 else number
    whole, _, fraction = f"{rounded + 0.0:.{places}f}".partition(".")
    return whole, "" if not places and _is_whole(number) else "." + fraction


def _aligned(parts: list[tuple[str, str]]) -> list[str]:
    left, right = (max((len(part[side]) for part in parts), default=0) for side in (0, 1))
    return [whole.rjust(left) + rest.ljust(right) for whole, rest in parts]


def _scientific(numbers: list[float], digits: int) -> list[str]:
    powers = [
        int(f"{number:.{digits - 1}e}".partition("e")[2])
        if number and math.isfinite(number)
        else None
        for number in numbers
    ]
    mantissas = [
        number if power is None else math.copysign(10 ** (math.log10(abs(number)) - power), number)
        for number, power in zip(numbers, powers, strict=True)
    ]
    known = [power for power in powers if power is not None]
    size, plus = (
        max((len(str(abs(power))) for power in known), default=0),
        "+" * any(power < 0 for power in known),
    )
    tails = [
        "" if power is None else f"e{'-' if power < 0 else plus}{abs(power):{size}}"
        for power in powers
    ]
    texts = _aligned([_decimal(number, digits) for number in mantissas])
    return [text + tail.ljust(widest(tails)) for text, tail in zip(texts, tails, strict=True)]


def _numbers(column: Value) -> Cells:
    numbers, digits = as_doubles(column).tolist(), as_int(option("pillar.sigfig") or 3)
    decimal, scientific = (
        _aligned([_decimal(number, digits) for number in numbers]),
        _scientific(numbers, digits),
    )
    if widest(decimal) > _WIDEST_DECIMAL:
        return Cells(scientific, side="right")
    return Cells(decimal, scientific, "right")


def _summary(item: Value) -> tuple[str, str]:
    label = type_label(item)
    if is_data_frame(item):
        size = f" [{dimensions(item)}]"
    elif isinstance(box(item), Atomic) or (isinstance(item, List) and not is_object(item)):
        size = f" [{' × '.join(f'{n:,}' for n in dim_of(item) or [length_of(item)])}]"
    else:
        size = ""
    return f"<{label}{size}>", f"<{label}>"


def _labelled(column: Value) -> Cells:
    labels, bare = get_attr(column, "labels"), type(column)(column.data)
    known = dict(zip(as_strings(labels), names_of(labels) or (), strict=False))
    texts = cells_of(bare).full
    return Cells(
        [
            f"{text} [{known[key]}]" if key in known else text
            for text, key in zip(texts, as_strings(bare), strict=True)
        ],
        can_cut=True,
    )


def cells_of(column: Value) -> Cells:
    if inherits(column, "haven_labelled"):
        return _labelled(column)
    if is_factor(column) or type(column) is Character:
        texts = as_strings(column)
        is_unclear = any(
            text is not None
            and (not text or text != text.strip() or escape(text, '"') != f'"{text}"')
            for text in texts
        )
        quote = '"' if is_unclear else ""
        shown = [None if text is None else escape(text, quote) for text in texts]
        indent = " " * (is_unclear and widest([text or "" for text in shown]) > len("<NA>"))
        return Cells([f"{indent}<NA>" if text is None else text for text in shown], can_cut=True)
    if inherits(column, "hms"):
        times = as_strings(call("as.character", column))
        if all(text is None or text.endswith(":00") for text in times):
            times = [text and text[:-3] for text in times]
        return Cells(_aligned([(text or "NA", "") for text in times]))
    if is_numeric(column) and not inherits(
        column, "Period", "Duration", "Interval", "table", "mapped_discrete"
    ):
        return _numbers(column)
    if is_list_of(column):
        return Cells(
            [_summary(item)[0].partition(" ")[2][:-1] for item in column.data], side="right"
        )
    if isinstance(column, List) and not inherits(column, "POSIXlt"):
        summaries = [_summary(item) for item in column.data]
        return Cells([full for full, _ in summaries], [brief for _, brief in summaries])
    if inherits(column, "POSIXt"):
        texts = as_strings(call("format", column, "%Y-%m-%d %H:%M:%S"))
    else:
        texts = as_strings(column if type(column) is Logical else call("format", column))
    return Cells([text or "NA" for text in texts])
