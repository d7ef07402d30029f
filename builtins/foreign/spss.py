"""SPSS files."""

from __future__ import annotations

import math
from typing import Literal

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Value,
    as_bool,
    as_str,
    as_strings,
    is_character,
    make_frame,
    make_list,
    make_named,
    names_of,
    set_attr,
    set_attrs,
    unsupported,
    warn,
)

from ..haven.stat_files import Variable, file_bytes, read_variables

_CODE_PAGES = {"UTF-8": 65001, "WINDOWS-1252": 1252}


def _padded(variable: Variable, values: Atomic) -> Atomic:
    if type(values) is not Character or not variable.format[1:].isdigit():
        return values
    width = int(variable.format[1:])
    return Character([None if text is None else text.ljust(width) for text in values.data])


def _missing_rule(variable: Variable) -> Value:
    points = [low for low, high in variable.missing if low == high]
    span = next(([low, high] for low, high in variable.missing if low != high), None)
    if not variable.missing:
        return make_list({"type": "none"})
    kind = (
        ("one", "two", "three")[len(points) - 1] if span is None else "range" + "+1" * len(points)
    )
    return make_list({"type": kind, "value": type(variable.values)([*(span or ()), *points])})


def _as_factor(variable: Variable, values: Atomic, undeclared: str, trim: bool) -> Value:
    """`None` if the variable stays as it is."""
    labels = {code: variable.labels[code] for code in sorted(variable.labels)}
    others = sorted(set(values.data[~values.missing()].tolist()) - labels.keys())
    if others and undeclared == "no":
        return None
    if others:
        spelt = as_strings(type(values)(others))
        warn(f"Undeclared level(s) {', '.join(spelt)} added in variable: {variable.name}")
        labels |= dict(zip(others, spelt, strict=True))
    codes = sorted(labels) if undeclared == "sort" else list(labels)
    names = [labels[code].rstrip() if trim else labels[code] for code in codes]
    spelt = as_strings(type(values)(codes))
    names = [
        f"{name}_duplicated_{spelt[at]}" if name in names[:at] else name
        for at, name in enumerate(names)
    ]
    return call("factor", values, levels=type(values)(codes), labels=Character(names))


@builtin("read.spss")
def read_spss(
    file: Value,
    use_value_labels: bool = True,
    to_data_frame: bool = False,
    max_value_labels: float = math.inf,
    trim_factor_names: bool = False,
    reencode: Value = None,
    use_missings: Value = MISSING,
    add_undeclared_levels: Literal["sort", "append", "no"] = "sort",
    dots: Dots = NO_DOTS,
) -> Value:
    """Read an SPSS file into a list or a data frame.

    use.value.labels: whether variables with value labels become factors.
    to.data.frame: whether the result is a data frame.
    use.missings: whether values that the file declares missing become NA.

    Example:
        file <- system.file("files", "electric.sav", package = "foreign")
        head(foreign::read.spss(file, to.data.frame = TRUE))
    """
    if dots.get("duplicated.value.labels", "append") != "append":
        raise unsupported("'duplicated.value.labels'")
    data = file_bytes(file, "unable to open file: 'No such file or directory'")
    options = {"encoding": as_str(reencode)} if is_character(reencode) else {}
    variables, facts = read_variables(data, "sav" if data.startswith(b"$FL") else "por", **options)
    drops_missing = to_data_frame if use_missings is MISSING else as_bool(use_missings)
    columns: dict[str, Value] = {}
    tables: dict[str, Value] = {}
    for variable in variables:
        tables[variable.name] = call("rev", variable.named_labels())
        values = variable.without_missing() if drops_missing else variable.values
        if drops_missing:
            kept = [
                code
                for code in variable.labels
                if not any(a <= code <= b for a, b in variable.missing)
            ]
            variable = variable._replace(labels={code: variable.labels[code] for code in kept})
        column = None
        if (
            use_value_labels
            and variable.labels
            and len(set(values.data.tolist())) <= max_value_labels
        ):
            column = _as_factor(variable, values, add_undeclared_levels, trim_factor_names)
        if column is None:
            column = set_attr(
                _padded(variable, values), "value.labels", call("rev", variable.named_labels())
            )
        if to_data_frame and dots.get("stringsAsFactors") is True and is_character(column):
            column = call("factor", column)
        columns[variable.name] = column
    titles = make_named(Character([each.label or "" for each in variables]), list(columns))
    notes = {"variable.labels": titles if any(as_strings(titles)) else None}
    code_page = {"codepage": _CODE_PAGES.get(facts.file_encoding)}
    if to_data_frame:
        names = as_strings(call("make.names", Character(names_of(titles)), unique=True))
        return set_attrs(make_frame(zip(names, columns.values(), strict=True)), notes | code_page)
    rules = make_list({variable.name: _missing_rule(variable) for variable in variables})
    notes["missings"] = rules if any(variable.missing for variable in variables) else None
    return set_attrs(make_list(columns), {"label.table": make_list(tables)} | notes | code_page)
