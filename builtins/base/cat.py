"""`cat`: values written as plain text."""

from __future__ import annotations

from itertools import cycle

from minir.formatting.elements import Style, element_texts
from minir.formatting.numbers import format_number
from minir.formatting.strings import display_width
from minir.runtime import builtin, int_option, write
from minir.values import (
    MISSING,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_int,
    as_strings,
    box,
    is_character,
    type_of,
    warn,
)


def _texts(value: Value, position: int) -> list[str]:
    kind = type(value)
    if kind is str:
        return [value]
    if kind is float:
        return [format_number(value)]
    if kind is int:
        return [str(value)]
    if kind is Symbol:
        return [value.name]
    if kind is Character:
        return ["NA" if text is None else text for text in value.data.tolist()]
    if kind is Double:
        return list(map(format_number, value.data.tolist()))
    value = box(value)
    if kind is Complex:
        style = Style(int_option("digits"))
        return [element_texts(kind, one, style)[0][0] for one in value.data.reshape(-1, 1)]
    if isinstance(value, Atomic):
        return element_texts(type(value), value.data, Style())[0]
    if isinstance(value, List) and not len(value):
        return []
    if value is MISSING:
        raise RError("argument is missing, with no default")
    raise RError(f"argument {position} (type '{type_of(value)}') cannot be handled by 'cat'")


def _filled(texts: list[str | None], separators: list[str], width: int, labels: list[str]) -> str:
    leads = cycle([label + " " for label in labels] or [""])
    pieces = [next(leads)] if texts else []
    used = display_width("".join(pieces))
    for at, text in enumerate(texts):
        before = separators[(at - 1) % len(separators)] if at else ""
        if text is None:
            pieces.append(before)
            continue
        size = len(text.encode(errors="replace")) + display_width(before or separators[0])
        if at and used + size > width:
            lead = next(leads)
            before, used = before + "\n" + lead, display_width(lead)
        pieces += (before, text)
        used += size
    return "".join(pieces)


@builtin("cat", visible=False)
def cat(
    dots: Dots,
    file: Value = "",
    sep: Value = " ",
    fill: Value = False,
    labels: Value = None,
    append: bool = False,
) -> None:
    """Write values one after another, with no quotes, indices or line end of its own.

    ...: the values.
    file: a path or connection; "" is the console.
    sep: what goes between the values.
    fill: TRUE, or a width, to break the text into lines.
    labels: what each line starts with, when `fill` is used.
    append: whether to add to the file instead of replacing it.

    Example:
        cat("The mean is", mean(1:10), "\\n")
    """
    if not is_character(sep):
        raise RError("invalid 'sep' specification")
    separators = _texts(sep, 0) or [""]
    texts: list[str | None] = []
    failure = None
    for position, value in enumerate(dots.values, 1):
        if value is not None:
            try:
                parts = _texts(value, position)
            except RError as error:
                failure = error
                texts += [None] * (position > 1) * (2 - bool(texts))
                break
            if position > 1 and not texts:
                texts.append(None)
            texts += parts or ([None] if position > 1 else [])
    width = 0
    if fill is not False:
        is_switch = type(box(fill)) is Logical
        width = as_int(fill, "fill") * (int_option("width") if is_switch else 1)
        if width <= 0 and not is_switch:
            warn("non-positive 'fill' argument will be ignored")
    if width > 0:
        text = _filled(texts, separators, width, as_strings(labels))
    elif len(separators) == 1:
        text = separators[0].join([part or "" for part in texts])
    else:
        pairs = zip(texts, cycle(separators))
        text = "".join([piece or "" for pair in pairs for piece in pair][:-1])
    if failure is None and (width > 0 or "\n" in "".join(separators)):
        text += "\n"
    if file == "":
        write(text)
    else:
        from .connections import write_text

        write_text(file, text, append)
    if failure:
        raise failure
