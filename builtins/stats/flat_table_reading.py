"""Reading a flat table from text."""

from __future__ import annotations

import math

from minir.runtime import builtin, call
from minir.values import (
    Character,
    RError,
    Value,
    as_doubles,
    as_strings,
    fields,
    make_list,
    make_matrix,
    set_attrs,
)

from .flat_table import Variables


def _words(line: str, sep: str, quote: str) -> list[str]:
    words = call("scan", text=line, what="", sep=sep, quote=quote, quiet=True)
    return [word for word in as_strings(words) if word != ""]


def _labels_down(body: list[list[str]], titles: list[str], width: int) -> Variables:
    """Each line holds the labels that have changed, which are those of the last variables."""
    levels: list[dict[str, None]] = [{} for _ in titles]
    for words in body:
        labels = words[: len(words) - width]
        if not 1 <= len(labels) <= len(titles):
            raise RError("unknown ftable format")
        for seen, label in zip(levels[-len(labels) :], labels, strict=True):
            seen[label] = None
    return [(title, list(seen)) for title, seen in zip(titles, levels, strict=True)]


def _as_list(variables: Variables) -> Value:
    return make_list([(name, Character(labels)) for name, labels in variables])


@builtin("read.ftable")
def read_flat_table(
    file: Value,
    sep: str = "",
    quote: str = '"',
    row_var_names: Value = None,
    col_vars: Value = None,
    skip: int = 0,
) -> Value:
    """Read a table laid out as `write.ftable` writes it."""
    texts = as_strings(call("readLines", file))[skip:]
    lines = [words for text in texts if (words := _words(text, sep, quote))]
    if not lines:
        raise RError("unknown ftable format")

    if row_var_names is not None and col_vars is not None:
        titles, body = as_strings(row_var_names), lines
        across = [(name, as_strings(labels)) for name, labels in fields(col_vars).items()]
    elif len(lines[0]) == 1 and len(lines) > 2:
        depth = len(lines[1]) - min(map(len, lines[2:]), default=0) + 1
        titles, body, across = lines[1][:depth], lines[2:], [(lines[0][0], lines[1][depth:])]
    else:
        # The first line of counts, which has every row label, follows the row variables' names.
        top = next(
            (
                at
                for at in range(1, len(lines) - 1)
                if len(lines[at + 1]) == len(lines[at]) + len(lines[at - 1]) - 1
            ),
            0,
        )
        if not top:
            raise RError(
                "'row.var.names' missing"
                if row_var_names is None
                else "'col.vars' missing or incorrect"
            )
        titles, body = lines[top], lines[top + 1 :]
        across = [(words[0], list(dict.fromkeys(words[1:]))) for words in lines[:top]]
    width = math.prod(len(labels) for _, labels in across)
    down = _labels_down(body, titles, width)
    counts = as_doubles(Character([word for words in body for word in words[-width:]]))
    attrs = {"class": "ftable", "row.vars": _as_list(down), "col.vars": _as_list(across)}
    return set_attrs(make_matrix(counts.reshape(-1, width)), attrs)
