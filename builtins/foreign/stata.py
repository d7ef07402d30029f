"""Stata files, and SAS transport files."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Integer,
    Value,
    as_strings,
    coerce,
    make_frame,
    make_list,
    set_attrs,
    unsupported,
)

from ..haven.stat_files import Variable, file_bytes, read_variables, with_times

_ABSENT = "unable to open file: 'No such file or directory'"
_TYPE_CODES = {"int8": 251, "int16": 252, "int32": 253, "float": 254, "double": 255}
_VERSIONS = {110: 7, 113: 8, 114: 10, 115: 12}


def _column(variable: Variable, dates: bool, factors: Value) -> Value:
    values, labels = variable.values, variable.named_labels()
    timed = with_times(values, variable.format, "stata") if dates else values
    if timed is not values:
        return timed
    if labels is not None and factors is not False:
        is_covered = set(values.data[~values.missing()].tolist()) <= variable.labels.keys()
        if is_covered or factors is not True:
            return call(
                "factor", values, levels=call("unname", labels), labels=call("names", labels)
            )
    return coerce(values, Integer) if variable.storage.startswith("int") else values


@builtin("read.dta")
def read_dta(
    file: Value,
    convert_dates: bool = True,
    convert_factors: Value = True,
    missing_type: bool = False,
    convert_underscore: bool = False,
    warn_missing_labels: bool = True,
) -> Value:
    """Read a Stata file into a data frame.

    convert.dates: whether dates become Date and POSIXct values.
    convert.factors: whether variables whose values all have labels become factors.
    """
    if missing_type:
        raise unsupported("missing.type = TRUE")
    data = file_bytes(file, _ABSENT)
    variables, facts = read_variables(data, "dta")
    columns = [
        (
            each.name.replace("_", "." if convert_underscore else "_"),
            _column(each, convert_dates, convert_factors),
        )
        for each in variables
    ]
    tables = {
        each.label_set: coerce(each.named_labels(), Integer) for each in variables if each.labels
    }
    widths = facts.variable_storage_width
    frame = make_frame(columns, [str(row + 1) for row in range(facts.number_rows)])
    notes = {
        "datalabel": facts.file_label or "",
        "time.stamp": f"{facts.creation_time:%d %b %Y %H:%M}" if facts.creation_time else "",
        "formats": Character([each.format for each in variables]),
        "types": Integer(
            [_TYPE_CODES.get(each.storage, widths[each.name] - 1) for each in variables]
        ),
        "val.labels": Character([each.label_set for each in variables]),
        "var.labels": Character([each.label or "" for each in variables]),
        "version": _VERSIONS.get(data[0], 13),
        "label.table": make_list(tables) if tables else None,
    }
    return set_attrs(frame, notes)


@builtin("write.dta", visible=False)
def write_dta(dataframe: Value, file: Value, version: int = 7) -> None:
    """Write a data frame as a Stata file. Dots in names become underscores."""
    names = Character([name.replace(".", "_") for name in as_strings(call("names", dataframe))])
    call("haven::write_dta", set_attrs(dataframe, {"names": names}), file, version=max(version, 8))


@builtin("read.xport")
def read_xport(file: Value, dots: Dots = NO_DOTS) -> Value:
    """Read a SAS transport file into a data frame."""
    variables, _ = read_variables(file_bytes(file, _ABSENT), "xport")
    return call(
        "data.frame",
        Dots([each.values for each in variables], [each.name for each in variables]),
        dots,
    )
