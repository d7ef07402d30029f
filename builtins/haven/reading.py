"""Reading SPSS, Stata and SAS files into tibbles."""

from __future__ import annotations

import math

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    MISSING,
    Character,
    Double,
    Missing,
    Value,
    make_frame,
    set_attr,
    set_attrs,
    unsupported,
)

from .labelled import labelled_class
from .stat_files import Variable, file_bytes, program_of, read_variables, with_times

TIBBLE = ("tbl_df", "tbl", "data.frame")
_ABSENT = "'{}' does not exist."


def _column(variable: Variable, program: str, user_na: bool) -> Value:
    values = variable.values if user_na else variable.without_missing()
    column = with_times(values, variable.format, program)
    column = set_attrs(
        column, {"label": variable.label, f"format.{program}": variable.format or None}
    )
    labels = variable.named_labels()
    if user_na and variable.missing:
        points = [low for low, high in variable.missing if low == high]
        spans = [end for span in variable.missing if span[0] != span[1] for end in span]
        attrs = {
            "na_values": type(values)(points) if points else None,
            "na_range": Double(spans) if spans else None,
            "class": Character(["haven_labelled_spss", *labelled_class(values).data]),
        }
        return set_attrs(column, attrs | {"labels": labels})
    return (
        set_attrs(column, {"class": labelled_class(values), "labels": labels}) if labels else column
    )


def _read(
    file: Value,
    kind: str,
    encoding: str | None,
    chosen: Promise | Missing,
    skip: int,
    n_max: float,
    user_na: bool = False,
) -> Value:
    options = {"encoding": encoding} if encoding else {}
    variables, facts = read_variables(file_bytes(file, _ABSENT), kind, **options)
    rows = slice(skip, skip + int(n_max) if 0 <= n_max < math.inf else None)
    variables = [
        each._replace(values=type(each.values)(each.values.data[rows])) for each in variables
    ]
    columns = [(each.name, _column(each, program_of(kind), user_na)) for each in variables]
    frame = set_attr(make_frame(columns, None, TIBBLE), "label", facts.file_label or None)
    if chosen is MISSING or chosen.expr is None:
        return frame
    return call("dplyr::select", frame, chosen)


@builtin("read_sav", "read_spss", "read_por", snake_case=True)
def read_sav(
    ctx: Context,
    file: Value,
    encoding: str | None = None,
    user_na: bool = False,
    col_select: Promise | Missing = MISSING,
    skip: int = 0,
    n_max: float = math.inf,
) -> Value:
    """Read an SPSS file. Variables with value labels are labelled vectors: see `as_factor`.

    user_na: whether to keep the values that the file declares missing.

    Example:
        head(haven::read_sav(system.file("examples", "iris.sav", package = "haven"))$Species)
    """
    is_portable = ctx.generic == "read_por" or (type(file) is str and file.lower().endswith(".por"))
    return _read(file, "por" if is_portable else "sav", encoding, col_select, skip, n_max, user_na)


@builtin("read_dta", "read_stata", snake_case=True)
def read_dta(
    file: Value,
    encoding: str | None = None,
    col_select: Promise | Missing = MISSING,
    skip: int = 0,
    n_max: float = math.inf,
) -> Value:
    """Read a Stata file. Variables with value labels are labelled vectors: see `as_factor`."""
    return _read(file, "dta", encoding, col_select, skip, n_max)


@builtin("read_sas", snake_case=True)
def read_sas(
    data_file: Value,
    catalog_file: Value = None,
    encoding: str | None = None,
    col_select: Promise | Missing = MISSING,
    skip: int = 0,
    n_max: float = math.inf,
) -> Value:
    """Read a SAS data file."""
    if catalog_file is not None:
        raise unsupported("'catalog_file'")
    return _read(data_file, "sas7bdat", encoding, col_select, skip, n_max)


@builtin("read_xpt", snake_case=True)
def read_xpt(
    file: Value, col_select: Promise | Missing = MISSING, skip: int = 0, n_max: float = math.inf
) -> Value:
    """Read a SAS transport file."""
    return _read(file, "xport", None, col_select, skip, n_max)
