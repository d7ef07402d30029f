"""Simple tables for documents."""

from __future__ import annotations

import itertools
import re

from minir.runtime import Promise, builtin, call, call_with, int_option, option, write
from minir.teaching.knitting.settings import Knitting
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_bool,
    as_int,
    as_str,
    as_strings,
    current,
    dim_of,
    fields,
    get_attr,
    inherits,
    is_data_frame,
    is_matrix,
    is_numeric,
    is_object,
    is_scalar_na,
    make_frame,
    names_of,
    row_count,
    unsupported,
)

from . import layouts

_ALIASES = {"markdown": "pipe", "pandoc": "simple"}
_TEXT_LAYOUTS = {"pipe": layouts.pipe, "simple": layouts.simple, "rst": layouts.rst}
_LATEX_SETTINGS = ("longtable", "valign", "position", "centering", "vline", "toprule", "linesep")


def _two_way(x: Value) -> Value:
    if is_matrix(x) or is_data_frame(x):
        return x
    if dim_of(x) is not None or isinstance(x, List):
        return call("as.data.frame", Promise(Symbol("x"), current().calling_env, x))
    return make_frame(
        {"x": call("as.vector", x) if is_numeric(x) else call("unname", x)}, names_of(x)
    )


def _columns(x: Value) -> list[Value]:
    if is_data_frame(x):
        if any((dim_of(c) or ())[1:] not in ((), (1,)) for c in x.data):
            raise unsupported("kable() of a data frame with a matrix as a column")
        return x.data
    plain = call("unclass", x)
    count = (dim_of(x) or (0, 0))[1]
    return [call_with("[", [plain, MISSING, at + 1]) for at in range(count)]


def _cells(column: Value, digits: float, format_args: dict[str, Value]) -> list[str]:
    if is_numeric(column):
        args = {"trim": True} | format_args
        shown = call_with("format", [call("round", column, digits), *args.values()], ["", *args])
    else:
        shown = call("format", column, trim=True, justify="none")
    gap = option("knitr.kable.NA")
    texts = [(text or "").strip() for text in as_strings(shown)]
    absent = as_strings(call("is.na", column))
    if gap is None:
        return ["NA" if text == "<NA>" else text for text in texts]
    return [as_str(gap) if no == "TRUE" else text for text, no in zip(texts, absent, strict=True)]


def _sides(align: Value, columns: list[Value]) -> list[str]:
    if align is MISSING:
        return ["r" if is_numeric(column) else "l" for column in columns]
    sides = list("".join(map(str, as_strings(align)))) or ["l"]
    if not set(sides) <= set("lcr"):
        raise RError("'align' must be a character vector of possible values 'l', 'r', and 'c'")
    return list(itertools.islice(itertools.cycle(sides), len(columns)))


def _labels(labels: Value) -> list[str] | None:
    return None if labels is None else ["NA" if x is None else x for x in as_strings(labels)]


def _table(
    x: Value, digits: Double, row_names: Value, col_names: Value, align: Value, format_args: Value
) -> layouts.Table:
    x = _two_way(x)
    columns, settings = _columns(x), fields(format_args) if format_args is not None else {}
    places = itertools.cycle(digits.data.tolist())
    cells = [_cells(column, next(places), settings) for column in columns]
    header = _labels(call("colnames", x) if is_scalar_na(col_names) else col_names)
    sides, labels = _sides(align, columns), _labels(call("rownames", x))
    numbered = [str(number + 1) for number in range(row_count(x))]
    if is_scalar_na(row_names):
        row_names = labels is not None and labels != numbered
    corner = []
    if as_bool(row_names, "row.names") and labels is not None:
        cells, sides, corner = [labels, *cells], ["l", *sides], [" "]
    if header is not None and len(header) != len(cells):
        header = [*corner, *header]
        if len(header) != len(cells):
            raise RError("length of 'dimnames' [2] not equal to array extent")
    return layouts.Table(header, [list(row) for row in zip(*cells, strict=True)], sides, None)


def _laid_out(table: layouts.Table, style: str, escape: bool, dots: Dots) -> list[str]:
    if style in _TEXT_LAYOUTS:
        if escape and current().state(Knitting).output_format == "html":
            # On a page, a cell that looks like a tag must stay text.
            table = table.changed(lambda text: re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text))
        return _TEXT_LAYOUTS[style](table, as_int(dots.get("padding", int(style != "rst"))))
    if style not in ("html", "latex"):
        raise unsupported(f'kable(format = "{style}")')
    if escape:
        escaped = layouts.escape_html if style == "html" else layouts.escape_latex
        table = table.changed(escaped)._replace(caption=table.caption and escaped(table.caption))
    if style == "html":
        return [layouts.html_table(table, as_str(dots.get("table.attr", "")))]
    for name in (name for name in _LATEX_SETTINGS if name in dots.names):
        raise unsupported(f"kable()'s '{name}'")
    return [layouts.latex(table, as_bool(dots.get("booktabs", False)))]


@builtin("kable")
def kable(
    x: Value,
    format: str | Missing = MISSING,
    digits: Double | Missing = MISSING,
    row_names: Value = NA,
    col_names: Value = NA,
    align: Value = MISSING,
    caption: Character | None = None,
    label: Value = None,
    format_args: Value = None,
    escape: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """A data frame or matrix as a table for a document.

    format: "pipe" (Markdown), "simple", "html", "latex" or "rst".
    digits: the decimal places to round to, for all columns or for each.
    col.names: headings in place of the column names.
    align: "l", "c" or "r", for all columns or for each.
    caption: the table's title.

    Example:
        knitr::kable(head(cars, 3), caption = "Stopping distances")
    """
    knitting = current().state(Knitting)
    style = as_str(option("knitr.table.format", "pipe")) if format is MISSING else format
    style = _ALIASES.get(style, style)
    if knitting.output_format == "html" and style in ("simple", "latex"):
        style = "pipe"
    places = Double([int_option("digits")]) if digits is MISSING else digits
    if not len(places):
        raise RError("invalid 'digits' argument")
    shared = knitting.options["current"]
    titles = as_strings(caption or shared.get("tab.cap") or shared.get("tbl.cap"))
    title = titles[0] if titles else None
    lines: list[str] = []
    is_several = (
        isinstance(x, List) and (not is_object(x) or inherits(x, "list")) and not is_data_frame(x)
    )
    for part in x.data if is_several and dim_of(x) is None else [x]:
        table = _table(part, places, row_names, col_names, align, format_args)
        table = table if lines else table._replace(caption=title)
        lines += [""] * bool(lines) + _laid_out(table, style, escape, dots)
    return Character(lines, {"format": style, "class": "knitr_kable"})


@builtin("print.knitr_kable", visible=False)
def print_kable(x: Value, dots: Dots = NO_DOTS) -> None:
    """Print a table's markup."""
    lead = "" if get_attr(x, "format") in ("html", "latex") else "\n\n"
    write(lead + "".join(f"{line}\n" for line in as_strings(x)))
