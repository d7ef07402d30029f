"""`write_csv` and its relatives."""

from __future__ import annotations

import re

from minir.runtime import Context, builtin, call
from minir.values import Character, Double, List, RError, Value, as_strings, inherits, is_object

from ..base.columns import column_names
from ..base.connections import write_text
from ..base.paste import texts_of
from ..tibble.vectors import columns_of
from .delimited import DELIMITERS


def _fields(column: Value, delim: str, na: str) -> list[str]:
    if inherits(column, "POSIXt"):
        texts = as_strings(call("format", column, "%Y-%m-%dT%H:%M:%SZ", tz="UTC"))
    elif type(column) is Double and not is_object(column):
        texts = [
            None
            if number != number
            else repr(number)
            .removesuffix(".0")
            .replace("inf", "Inf")
            .replace("e-0", "e-")
            .replace("e+", "e")
            for number in column.data.tolist()
        ]
        texts = [text and text.replace(".", ",") for text in texts] if delim == ";" else texts
    elif isinstance(column, List):
        raise RError("`x` must not contain list or matrix columns.")
    else:
        texts = texts_of(column)
    special = re.compile(f'[{re.escape(delim)}"\n\r]').search
    return [
        na
        if text is None
        else '"' + text.replace('"', '""') + '"'
        if special(text) or (text and text == na)
        else text
        for text in texts
    ]


def _table_text(x: Value, delim: str, na: str, col_names: bool) -> str:
    rows = list(
        zip(*(_fields(column, delim, na) for column in columns_of(x).values()), strict=True)
    )
    heading = [_fields(Character(column_names(x)), delim, "")] if col_names else []
    return "".join(delim.join(row) + "\n" for row in [*heading, *rows])


@builtin("write_csv", "write_csv2", "write_tsv", snake_case=True, visible=False)
def write_known(
    ctx: Context,
    x: Value,
    file: Value = None,
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
    path: Value = None,
) -> Value:
    """Write a table as comma, semicolon or tab separated values, without row names."""
    return write_delim(
        x, path if file is None else file, DELIMITERS[ctx.generic[6:]], na, append, col_names
    )


@builtin("write_excel_csv", visible=False)
def write_for_excel(x: Value, file: Value, na: str = "NA") -> Value:
    """Write comma separated values after the mark by which Excel knows UTF-8."""
    write_text(file, "\ufeff" + _table_text(x, ",", na, True), False)
    return x


@builtin("write_delim", snake_case=True, visible=False)
def write_delim(
    x: Value,
    file: Value,
    delim: str = " ",
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
) -> Value:
    """Write a table as delimited text, without row names."""
    write_text(
        file, _table_text(x, delim, na, not append if col_names is None else col_names), append
    )
    return x


@builtin("format_csv", "format_tsv", snake_case=True)
def format_delimited(ctx: Context, x: Value, na: str = "NA", col_names: bool = True) -> str:
    """A table as delimited text."""
    return _table_text(x, DELIMITERS[ctx.generic[7:]], na, col_names)
