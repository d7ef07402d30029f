"""Writing SPSS and Stata files."""

from __future__ import annotations

import os
import tempfile
from typing import Any

from minir.runtime import builtin
from minir.values import (
    RError,
    Value,
    as_doubles,
    as_strings,
    box,
    fields,
    get_attr,
    inherits,
    is_character,
    is_data_frame,
    is_factor,
    levels_of,
    names_of,
)

from ..base.connections import write_bytes

_TIME_LAYOUTS = {"spss": ("DATE11", "DATETIME20"), "stata": ("%td", "%tc")}


def _value_labels(column: Value) -> dict[Any, str]:
    if is_factor(column):
        return dict(enumerate(levels_of(column), 1))
    labels = get_attr(column, "labels")
    codes = [] if labels is None else box(labels).data.tolist()
    codes = [int(code) if isinstance(code, float) and code.is_integer() else code for code in codes]
    return dict(zip(codes, names_of(labels) or (), strict=True))


def _write(data: Value, path: Value, kind: str, **options: Any) -> Value:
    import pandas as pd
    import pyreadstat

    from .stat_files import DAY, EPOCHS, program_of

    if not is_data_frame(data):
        raise RError("`data` must be a data frame")
    program, columns = program_of(kind), fields(data)
    table: dict[str, Any] = {}
    layouts: dict[str, str] = {}
    for name, column in columns.items():
        if is_character(column):
            table[name] = pd.Series([text or "" for text in as_strings(column)], dtype=object)
        elif inherits(column, "Date"):
            days = as_doubles(column) + EPOCHS[program] // DAY
            table[name], layouts[name] = (
                days * (DAY if kind == "sav" else 1),
                _TIME_LAYOUTS[program][0],
            )
        elif inherits(column, "POSIXct"):
            seconds = as_doubles(column) + EPOCHS[program]
            table[name], layouts[name] = (
                seconds * (1 if kind == "sav" else 1000),
                _TIME_LAYOUTS[program][1],
            )
        else:
            table[name] = as_doubles(column)
    value_labels = {name: _value_labels(column) for name, column in columns.items()}
    titles = [(as_strings(get_attr(column, "label")) or [None])[0] for column in columns.values()]
    with tempfile.TemporaryDirectory() as folder:
        draft = os.path.join(folder, "draft")
        try:
            getattr(pyreadstat, f"write_{kind}")(
                pd.DataFrame(table),
                draft,
                column_labels=titles,
                variable_value_labels={name: each for name, each in value_labels.items() if each},
                variable_format=layouts,
                **options,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as fault:
            raise RError(f"Failed to create the file: {fault}") from None
        with open(draft, "rb") as file:
            write_bytes(path, file.read())
    return data


@builtin("write_sav", visible=False)
def write_sav(data: Value, path: Value) -> Value:
    """Write a data frame as an SPSS file. Factors become numbers with value labels."""
    declared = {name: get_attr(column, "na_values") for name, column in fields(data).items()}
    missing = {
        name: box(codes).data.tolist() for name, codes in declared.items() if codes is not None
    }
    for name, column in fields(data).items():
        if get_attr(column, "na_range") is not None:
            low, high = as_doubles(get_attr(column, "na_range")).tolist()
            missing.setdefault(name, []).append({"lo": low, "hi": high})
    return _write(data, path, "sav", missing_ranges=missing, row_compress=True)


@builtin("write_dta", visible=False)
def write_dta(data: Value, path: Value, version: int = 14) -> Value:
    """Write a data frame as a Stata file. Factors become numbers with value labels."""
    return _write(data, path, "dta", version=version)
