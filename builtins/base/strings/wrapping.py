"""Breaking text into lines."""

from __future__ import annotations

import re
from typing import Literal

from minir.formatting.strings import display_width, pad, wrap_paragraph
from minir.runtime import builtin, int_option
from minir.values import (
    MISSING,
    Character,
    List,
    Missing,
    RError,
    Value,
    as_strings,
    dim_of,
    names_of,
)

from ..paste import spelt_out, texts_of


def wrap_text(text: str, width: float, indent: int = 0, exdent: int = 0) -> list[str]:
    """The lines of a text whose paragraphs are set apart by empty lines."""
    paragraphs = re.split(r"\n[ \t\n]*\n", text)
    if len(paragraphs) > 1 and not paragraphs[-1]:
        paragraphs.pop()
    return [
        line for part in paragraphs for line in ("", *wrap_paragraph(part, width, indent, exdent))
    ][1:]


@builtin("strwrap")
def strwrap(
    x: Value,
    width: float | Missing = MISSING,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    simplify: bool = True,
    initial: str | Missing = MISSING,
) -> Value:
    """Break paragraphs into lines.

    x: the paragraphs.
    width: the column that no line reaches.
    indent: the spaces before each paragraph's first line.
    exdent: the spaces before the other lines.
    prefix: what each line starts with.

    Example:
        writeLines(strwrap("The quick brown fox jumps over the lazy dog.", 20))
    """
    width = 0.9 * int_option("width") if width is MISSING else width
    wrapped: list[list[str]] = []
    for text in spelt_out(texts_of(x)):
        lead = prefix if wrapped or initial is MISSING else initial
        first, *rest = wrap_text(text, width - display_width(prefix), indent, exdent)
        wrapped.append([lead + first, *(prefix + line for line in rest)])
    if simplify:
        return Character([line for lines in wrapped for line in lines])
    return List([Character(lines) for lines in wrapped])


@builtin("formatDL")
def format_description_list(
    x: Value,
    y: Value = MISSING,
    style: Literal["table", "list"] = "table",
    width: float | Missing = MISSING,
    indent: float | None = None,
) -> Value:
    """Items with their descriptions, as a two-column table or as a list."""
    if y is not MISSING:
        items, texts = texts_of(x), texts_of(y)
    elif isinstance(x, List) and len(x) == 2 and names_of(x) is None:
        items, texts = map(texts_of, x.data)
    elif (dim_of(x) or (0,))[-1] == 2:
        cells = as_strings(x)
        items, texts = cells[: len(cells) // 2], cells[len(cells) // 2 :]
    else:
        items, texts = names_of(x) or [], texts_of(x)
    if len(items) != len(texts):
        raise RError("'x' and 'y' must have the same length")
    width = 0.9 * int_option("width") if width is MISSING else width
    indent = max(width / (3 if style == "table" else 9), 3) if indent is None else indent
    if indent > 0.5 * width:
        raise RError("incorrect values of 'indent' and 'width'")
    lines: list[str] = []
    margin = "\n" + " " * int(indent)
    for item, text in zip(spelt_out(items), spelt_out(texts), strict=True):
        if style == "list":
            lines.append("\n".join(wrap_text(f"{item}: {text}", width, 0, int(indent))))
        else:
            stub = pad(item, int(indent)) if display_width(item) <= indent - 3 else item + margin
            lines.append(stub + margin.join(wrap_text(text, width - indent)))
    return Character(lines)
