"""The variables of an SPSS, Stata or SAS file, as pyreadstat reads them."""

from __future__ import annotations

import io
import re
from typing import Any, NamedTuple

import numpy as np
import pyreadstat

from minir.runtime import call
from minir.values import NA_REAL, Atomic, Character, Double, RError, Value, make_named, set_attrs

from ..base.connections import path_of, read_bytes
from ..base.dates.clock import make_time
from ..base.locations import is_url, where_it_looked

DAY = 86400
EPOCHS = {"spss": 141428 * DAY, "stata": 3653 * DAY, "sas": 3653 * DAY}
"""Seconds from each program's origin of time to R's."""
_PROGRAMS = {"sav": "spss", "por": "spss", "dta": "stata", "sas7bdat": "sas", "xport": "sas"}
_TIME_FORMATS = {
    "spss": (r"DATETIME|YMDHMS", r"[AEJS]?DATE", r"D?TIME"),
    "stata": (r"%-?t[cC]", r"%-?t?d", r"(?!)"),
    "sas": (
        r"DATETIME|[EB]8601DT|IS8601DT",
        r"DATE|WEEKDATE|MMDDYY|DDMMYY|YYMMDD|[EB]8601DA|IS8601DA",
        r"TIME|HHMM|[EB]8601TM|IS8601TM",
    ),
}


class Variable(NamedTuple):
    name: str
    values: Atomic
    label: str | None
    format: str
    labels: dict[Any, str]
    label_set: str
    missing: list[tuple[Any, Any]]
    """The ranges of values that stand for a missing answer."""
    storage: str

    def named_labels(self) -> Value:
        kept = {code: text for code, text in self.labels.items() if self._is_code(code)}
        return make_named(type(self.values)(list(kept)), list(kept.values())) if kept else None

    def _is_code(self, code: Any) -> bool:
        return isinstance(code, str) == (type(self.values) is Character)

    def without_missing(self) -> Atomic:
        data = self.values.data.copy()
        for low, high in self.missing:
            data[(self.values.data >= low) & (self.values.data <= high)] = self.values.na
        return type(self.values)(data)


def file_bytes(file: Value, complaint: str) -> bytes:
    """`complaint` is the package's error for an absent file, with {} for the name."""
    path = path_of(file)
    if path is not None and not is_url(path) and not call("file.exists", path):
        raise RError(complaint.format(path), hint=where_it_looked(path))
    return read_bytes(file)


def read_variables(data: bytes, kind: str, **options: Any) -> tuple[list[Variable], Any]:
    """`kind` ends the name of a pyreadstat function. The second result is the file's metadata."""
    if _PROGRAMS[kind] == "spss" and kind != "por":
        options["user_missing"] = True
    try:
        columns, facts = getattr(pyreadstat, f"read_{kind}")(
            io.BytesIO(data), output_format="dict", disable_datetime_conversion=True, **options
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as fault:
        raise RError(f"Failed to parse the file as .{kind}: {fault}") from None
    variables: list[Variable] = []
    for name, cells in columns.items():
        storage = facts.readstat_variable_types[name]
        if storage == "string":
            values: Atomic = Character([cell if isinstance(cell, str) else "" for cell in cells])
        else:
            numbers = np.array(cells, float)
            values = Double(np.where(np.isnan(numbers), NA_REAL, numbers))
        layout = facts.original_variable_types.get(name) or ""
        variables.append(
            Variable(
                name=name,
                values=values,
                label=facts.column_names_to_labels.get(name),
                format="" if layout == "NULL" else layout.removesuffix("."),
                labels=facts.variable_value_labels.get(name, {}),
                label_set=facts.variable_to_label.get(name, ""),
                missing=[(span["lo"], span["hi"]) for span in facts.missing_ranges.get(name, ())],
                storage=storage,
            )
        )
    return variables, facts


def program_of(kind: str) -> str:
    return _PROGRAMS[kind]


def with_times(values: Atomic, layout: str, program: str) -> Value:
    """Numbers as dates or times, if their display format says that they are."""
    is_moment, is_date, is_clock = (re.match(form, layout) for form in _TIME_FORMATS[program])
    if type(values) is not Double:
        return values
    if is_moment:
        seconds = values.data / (1000 if program == "stata" else 1) - EPOCHS[program]
        return make_time(seconds, "UTC")
    if is_date:
        days = values.data / (DAY if program == "spss" else 1) - EPOCHS[program] // DAY
        return Double(days, {"class": "Date"})
    if is_clock:
        return set_attrs(values, {"class": Character(["hms", "difftime"]), "units": "secs"})
    return values
