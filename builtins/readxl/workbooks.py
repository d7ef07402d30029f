"""Reading a sheet of an Excel workbook."""

from __future__ import annotations

import datetime as dt
import io
import math
import re
import zipfile
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from minir.runtime import builtin, call, message
from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    NA_REAL,
    Character,
    Double,
    List,
    Logical,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_str,
    as_strings,
    field,
    inherits,
    is_character,
    make_frame,
    make_list,
    warn,
)
from minir.values.number_text import parse_number

from ..base.compression import MAX_UNPACKED_BYTES, too_large
from ..base.connections import path_of, read_bytes
from ..base.dates.clock import make_time
from ..base.locations import is_url, where_it_looked

_TYPES = ("logical", "date", "numeric", "text")
_EXCEL_ORIGIN, _R_ORIGIN = dt.datetime(1899, 12, 30), dt.datetime(1970, 1, 1)
_DAY = dt.timedelta(days=1)
_BLANK = Character([""])
_CELL = r"\$?([A-Za-z]{1,3})\$?([1-9]\d{0,6})"
Limits = tuple[int | None, int | None, int | None, int | None]


def _workbook(path: Value) -> CalamineWorkbook:
    name = path_of(path)
    if name is not None and not is_url(name) and not call("file.exists", name):
        raise RError(f"`path` does not exist: ‘{name}’", None, hint=where_it_looked(name))
    data = io.BytesIO(read_bytes(path))
    try:
        entries = zipfile.ZipFile(data).infolist() if zipfile.is_zipfile(data) else []
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise too_large()
        data.seek(0)
        return CalamineWorkbook.from_filelike(data)
    except (CalamineError, zipfile.BadZipFile, OSError) as fault:
        raise RError(f"‘{name}’ cannot be read as an Excel workbook: {fault}", None) from None


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(letters.upper())))


def _limits(range_: Value) -> tuple[str | None, Limits]:
    """A range's sheet, and its first and last row and column."""
    if inherits(range_, "cell_limits"):
        ends = [*as_doubles(field(range_, "ul")), *as_doubles(field(range_, "lr"))]
        top, left, bottom, right = (None if end != end else int(end) for end in ends)
        return None, (top, bottom, left, right)
    found = re.fullmatch(rf"(?:'?(.+?)'?!)?{_CELL}(?::{_CELL})?", as_str(range_, "range"))
    if not found:
        raise RError(f"Can't guess format of this cell reference:\n{as_str(range_)}", None)
    sheet, left, top, right, bottom = found.groups()
    return sheet, (
        int(top),
        int(bottom or top),
        _column_number(left),
        _column_number(right or left),
    )


def _cells(workbook: CalamineWorkbook, sheet: Value) -> list[list[Any]]:
    names = workbook.sheet_names
    if is_character(sheet) and as_str(sheet) not in names:
        raise RError(
            f"Sheet '{as_str(sheet)}' not found", None, hint=f"Sheets: {', '.join(names)}."
        )
    position = (
        1
        if sheet is None
        else names.index(as_str(sheet)) + 1
        if is_character(sheet)
        else as_int(sheet)
    )
    if not 0 < position <= len(names):
        raise RError(
            f"Can't retrieve sheet in position {position}, only {len(names)} sheet(s) found.", None
        )
    try:
        found = workbook.get_sheet_by_index(position - 1, load_merged_cells=False)
        return found.to_python(skip_empty_area=False)
    except CalamineError as fault:
        raise RError(f"the sheet cannot be read: {fault}", None) from None


def _span(is_filled: Any, first: int | None, last: int | None) -> range:
    filled = np.flatnonzero(is_filled).tolist() or [0, -1]
    return range(
        filled[0] if first is None else first - 1, filled[-1] + 1 if last is None else last
    )


def _crop(rows: list[list[Any]], limits: Limits, skip: int) -> list[list[Any]]:
    """The rectangle within the limits; where there is none, it ends at the last filled cell."""
    filled = [at >= skip and any(cell != "" for cell in row) for at, row in enumerate(rows)]
    rows = [rows[at] if at < len(rows) else [] for at in _span(filled, *limits[:2])]
    width = max(map(len, rows), default=0)
    filled = [any(row[at] != "" for row in rows if row) for at in range(width)]
    columns = _span(filled, *limits[2:])
    return [[row[at] if at < len(row) else "" for at in columns] for row in rows]


def _kind(cell: Any) -> str:
    kinds = {bool: "logical", int: "numeric", float: "numeric", str: "text"}
    return kinds.get(type(cell), "date")


def _number(cell: Any) -> float | None:
    """A date is Excel's count of days."""
    if isinstance(cell, dt.timedelta):
        return cell / _DAY
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(_EXCEL_ORIGIN, cell)
    elif type(cell) is dt.date:
        cell = dt.datetime.combine(cell, dt.time())
    if isinstance(cell, dt.datetime):
        return (cell - _EXCEL_ORIGIN) / _DAY
    return parse_number(cell) if isinstance(cell, str) else float(cell)


def _text(cell: Any) -> str | None:
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell if cell is None or isinstance(cell, str) else repr(_number(cell)).removesuffix(".0")


def _convert(cells: list[Any], kind: str, name: str) -> Value:
    if kind == "text":
        return Character([_text(cell) for cell in cells])
    if kind == "list":
        return List([NA if cell is None else _convert([cell], _kind(cell), name) for cell in cells])
    numbers = np.full(len(cells), NA_REAL)
    for at, cell in enumerate(cells):
        if isinstance(cell, str) and kind != "numeric":
            number = {"TRUE": 1.0, "FALSE": 0.0}.get(cell.upper()) if kind == "logical" else None
        else:
            number = NA_REAL if cell is None else _number(cell)
        if number is None:
            warn(f"Expecting {kind} in column '{name}', row {at + 1}: got '{cell}'", None)
        else:
            numbers[at] = number
    if kind == "logical":
        return Logical(np.where(np.isnan(numbers), NA_INTEGER, numbers != 0))
    if kind == "numeric":
        return Double(numbers)
    # Excel's calendar has a 29 February 1900, so earlier days are one off.
    days = numbers + (numbers < 1) - (_R_ORIGIN - _EXCEL_ORIGIN).days
    seconds = np.where(np.isnan(numbers), NA_REAL, np.round(days * 86400, 4))
    return make_time(seconds, "UTC")


def _repaired(names: list[str], repair: Value) -> list[str]:
    if not is_character(repair):
        return as_strings(call(repair, Character(names)))
    if as_str(repair) == "minimal":
        return names
    new = [
        f"{name}...{at}" if not name or names.count(name) > 1 else name
        for at, name in enumerate(names, 1)
    ]
    if as_str(repair).startswith("universal"):
        new = [re.sub(r"^(?=\d)", "...", re.sub(r"[^\w.]", ".", name)) for name in new]
    changes = [
        f"• `{old}` -> `{name}`" for old, name in zip(names, new, strict=True) if old != name
    ]
    if changes and as_str(repair) == "check_unique":
        raise RError("Names must be unique and not empty.")
    if changes and not as_str(repair).endswith("quiet"):
        message("\n".join(["New names:", *changes]))
    return new


@builtin("read_excel", "read_xlsx", "read_xls", snake_case=True)
def read_excel(
    path: Value,
    sheet: Value = None,
    range: Value = None,
    col_names: Value = True,
    col_types: Character | None = None,
    na: Character = _BLANK,
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float = math.inf,
    guess_max: Value = MISSING,
    progress: Value = False,
    _name_repair: Value = "unique",
) -> Value:
    """Read a sheet of an Excel workbook into a tibble.

    sheet: its name or position; the first by default.
    range: the cells to read, such as "B3:D87".
    col_names: whether the first row holds the names, or the names themselves.
    col_types: for each column "guess", "logical", "numeric", "date", "text", "list" or "skip".
    na: the spellings of a missing value.
    skip: how many rows to pass over first.

    Example:
        dim(readxl::read_excel(readxl::readxl_example("datasets.xlsx"), sheet = "quakes"))
    """
    own_sheet, limits = (None, (None, None, None, None)) if range is None else _limits(range)
    rows = _crop(_cells(_workbook(path), own_sheet or sheet), limits, skip if range is None else 0)
    if trim_ws:
        rows = [[cell.strip(" \t") if type(cell) is str else cell for cell in row] for row in rows]
    width = len(rows[0]) if rows else 0
    names = (
        [_text(cell) or "" for cell in rows.pop(0)] if col_names is True and rows else [""] * width
    )
    rows = rows[: int(n_max)] if range is None and n_max < math.inf else rows
    kinds = as_strings(col_types) or ["guess"]
    kinds = kinds * width if len(kinds) == 1 else kinds
    if len(kinds) != width:
        raise RError(f"Sheet has {width} columns, but `col_types` has length {len(kinds)}.", None)
    if not set(kinds) <= {*_TYPES, "guess", "list", "skip"}:
        raise RError("Illegal column type", None)
    kept = [at for at, kind in enumerate(kinds) if kind != "skip"]
    names = as_strings(col_names) if is_character(col_names) else names
    if len(names) not in (width, len(kept)):
        raise RError(f"Sheet has {width} columns, but `col_names` has length {len(names)}.", None)
    names = _repaired([names[at] for at in kept] if len(names) == width else names, _name_repair)
    missing = {"", *as_strings(na)}
    missing |= {parse_number(text) for text in missing if text}
    sample = 1000 if guess_max is MISSING else int(min(as_float(guess_max), len(rows)))
    columns: list[tuple[str, Value]] = []
    for name, at in zip(names, kept, strict=True):
        cells = [None if row[at] in missing else row[at] for row in rows]
        seen = {_kind(cell) for cell in cells[:sample] if cell is not None}
        kind = max(seen, key=_TYPES.index, default="logical") if kinds[at] == "guess" else kinds[at]
        columns.append((name, _convert(cells, kind, name)))
    return make_frame(columns, None, ("tbl_df", "tbl", "data.frame"))


@builtin("excel_sheets")
def excel_sheets(path: Value) -> Value:
    """The names of a workbook's sheets."""
    return Character(_workbook(path).sheet_names)


def _cell_limits(rows: Value, columns: Value) -> Value:
    ends = [(as_doubles(part)[0], as_doubles(part)[-1]) for part in (rows, columns)]
    corners = {"ul": Double([end[0] for end in ends]), "lr": Double([end[1] for end in ends])}
    return make_list(corners, "cell_limits", "list")


@builtin("cell_rows")
def cell_rows(x: Value) -> Value:
    """A `range` of whole rows."""
    return _cell_limits(x, NA)


@builtin("cell_cols")
def cell_cols(x: Value) -> Value:
    """A `range` of whole columns, by number or letter."""
    if is_character(x):
        x = Double([_column_number(part) for text in as_strings(x) for part in text.split(":")])
    return _cell_limits(NA, x)


@builtin("readxl_example")
def readxl_example(path: Value = None) -> Value:
    """The path of an example workbook or, with no name, the names of the examples."""
    if path is None:
        return call("list.files", call("system.file", "extdata", package="readxl"))
    return call("system.file", "extdata", path, package="readxl", mustWork=True)
