"""Building data frames from their columns."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from math import prod

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Symbol,
    Value,
    as_int,
    as_strings,
    automatic_rows,
    box,
    explicit_class,
    has_automatic_rows,
    is_character,
    is_data_frame,
    is_factor,
    is_object,
    length_of,
    make_factor,
    make_frame,
    make_list,
    names_of,
    row_count,
    row_names_of,
    set_class,
    warn,
)

from .columns import (
    FRAME_CLASS,
    column_names,
    has_repeats,
    is_bare_factor,
    repeat_rows,
    size_of,
    stored_rows,
    take_elements,
)
from .factor import as_factor, factor
from .paste import texts_of
from .strings.names import valid_names


@lru_cache(maxsize=256)
def legal_names(names: tuple[str, ...]) -> Character:
    """R's `make.names(unique = TRUE)`."""
    return Character(valid_names(list(names), unique=True))


def _written_name(expr: Value) -> str:
    if type(expr) is Symbol:
        return expr.name
    text = as_strings(call("deparse", expr, nlines=1))[0]
    return text[2:-1] if text.startswith("I(") and text.endswith(")") else text


def checked_rows(rows: Value) -> Atomic:
    """Row names that a caller gave, as they are stored."""
    rows = box(rows)
    plain = type(rows) is Integer and not is_object(rows)
    labels = Integer(rows.data) if plain else Character(texts_of(rows))
    if labels.missing().any():
        raise RError("row names contain missing values")
    if has_repeats(labels.data):
        repeated = [name for name, count in Counter(as_strings(labels)).items() if count > 1]
        raise RError(f"duplicate row.names: {', '.join(repeated)}")
    return stored_rows(labels)


def _inherited_rows(rows: Atomic | None, part: Value, number: int, check: bool) -> Atomic | None:
    if has_automatic_rows(part):
        return rows
    offered = row_names_of(part)
    if type(offered) is Character and not offered.data.any():
        return rows
    if check and type(rows) is Character and as_strings(rows) != as_strings(offered):
        raise RError(f"mismatch of row names in arguments of 'data.frame', item {number}")
    return offered if rows is None else rows


def _part_names(name: str, expr: Value, part: Value, fix_empty: bool) -> list[str]:
    inner, width = names_of(part), len(part.data)
    if width == 1:
        return inner or [name or (_written_name(expr) if fix_empty else "")]
    inner = inner or [str(number) for number in range(1, width + 1)]
    return [f"{name}.{label}" for label in inner] if name else inner


@builtin("data.frame")
def data_frame(
    dots: Dots = NO_DOTS,
    row_names: Value = MISSING,
    check_rows: bool = False,
    check_names: bool = True,
    fix_empty_names: bool = True,
    stringsAsFactors: bool = False,
) -> Value:
    """A table of data: columns of equal length, which may differ in type.

    ...: the columns, each as name = values. Shorter ones are repeated.
    row.names: labels for the rows, or the column that holds them.
    check.names: whether to turn the column names into distinct, valid variable names.
    stringsAsFactors: whether text columns become factors.

    Example:
        data.frame(name = c("Ana", "Bo"), age = c(31, 27))
    """
    names: list[str] = []
    columns: list[Value] = []
    sizes: list[int] = []
    rows = None
    for name, value, expr in zip(dots.names, dots.values, dots.exprs, strict=True):
        value = box(value)
        if isinstance(value, Atomic) and (not value.attrs or is_bare_factor(value)):
            convert = stringsAsFactors and type(value) is Character
            columns.append(as_factor(value) if convert else value)
            names.append(name or (_written_name(expr) if fix_empty_names else ""))
            sizes.append(len(value.data))
            continue
        if value is MISSING:
            raise RError("argument is missing, with no default")
        as_factors = stringsAsFactors if is_character(value) or type(value) is List else MISSING
        part = call("as.data.frame", value, optional=True, stringsAsFactors=as_factors)
        columns += part.data
        names += _part_names(name, expr, part, fix_empty_names)
        sizes.append(row_count(part))
        if row_names is MISSING:
            rows = _inherited_rows(rows, part, len(sizes), check_rows)
    count = max(sizes, default=0)
    if sizes and min(sizes) < count:
        if any(size == 0 or count % size for size in sizes):
            listing = ", ".join(map(str, dict.fromkeys(sizes)))
            raise RError(f"arguments imply differing number of rows: {listing}")
        columns = [repeat_rows(column, count) for column in columns]
    if fix_empty_names and "" in names:
        names = [name if name != "" else f"Var.{at}" for at, name in enumerate(names, 1)]
    labels = legal_names(tuple(names)) if check_names and names else Character(names)
    if "" in names:
        labels = Character([name and label for name, label in zip(names, labels.data, strict=True)])
    if rows is not None and len(rows) != count:
        warn("row names were found from a short variable and have been discarded")
        rows = None
    if row_names is not MISSING and row_names is not None:
        rows = row_names
        if sizes and length_of(rows) == 1 and count != 1:
            at = _row_name_column(rows, as_strings(labels))
            rows, labels = columns.pop(at), Character(np.delete(labels.data, at))
        if sizes and length_of(rows) != count:
            raise RError("row names supplied are of the wrong length")
    if not sizes and rows is None:
        return List([], {"names": labels, "row.names": automatic_rows(0), "class": FRAME_CLASS})
    stored = automatic_rows(count) if rows is None else checked_rows(rows)
    return List(columns, {"names": labels, "class": FRAME_CLASS, "row.names": stored})


def _row_name_column(rows: Value, names: list[str]) -> int:
    if is_character(rows):
        name = as_strings(rows)[0]
        at = names.index(name) if name in names else -1
    else:
        at = as_int(rows) - 1
    if not 0 <= at < len(names):
        raise RError("'row.names' should specify one of the variables")
    return at


@builtin("is.data.frame")
def is_frame(x: Value) -> bool:
    """Whether an object is a data frame."""
    return is_data_frame(x)


@builtin("list2DF")
def list_to_frame(x: List | None = None, nrow: int = 0) -> Value:
    """A data frame whose columns are a list's elements, unconverted."""
    x = x or List([])
    sizes = {size_of(column) for column in x.data}
    if len(sizes) > 1:
        raise RError("all variables should have the same length")
    pairs = zip(column_names(x), x.data, strict=True)
    return make_frame(pairs, automatic_rows(max(sizes, default=nrow)))


@builtin("I")
def as_is(x: Value) -> Value:
    """Mark a value to be used as it is: in a formula as arithmetic, in a data frame unconverted.

    x: any value.

    Example:
        data.frame(id = 1:2, scores = I(list(1:3, 4:5)))
    """
    return set_class(x, *dict.fromkeys(["AsIs", *explicit_class(x)]))


@builtin("expand.grid")
def expand_grid(
    dots: Dots = NO_DOTS, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True
) -> Value:
    """A data frame with a row for each combination of values; the first varies fastest.

    ...: vectors, or one list of them.
    stringsAsFactors: whether text becomes factors.

    Example:
        expand.grid(dose = c(1, 2), drug = c("A", "B"))
    """
    if len(dots) == 1 and type(dots.values[0]) is List:
        dots = Dots(dots.values[0].data, column_names(dots.values[0]))
    names = [name or f"Var{at}" for at, name in enumerate(dots.names, 1)]
    sizes = [size_of(value) if is_object(value) else length_of(value) for value in dots.values]
    count, run = prod(sizes) if sizes else 0, 1
    columns: list[Value] = []
    for value, size in zip(dots.values, sizes, strict=True):
        if stringsAsFactors and is_character(value):
            value = factor(value, call("unique", value)) if count else make_factor(np.empty(0), [])
        positions = np.arange(count) // max(run, 1) % max(size, 1)
        if value is not None:
            columns.append(take_elements(value, positions))
        run *= size
    kept = [name for name, value in zip(names, dots.values, strict=True) if value is not None]
    attrs: dict[str, Value] = {"names": Character(kept)}
    if KEEP_OUT_ATTRS and names:
        labels = [
            (name, _grid_labels(name, value) if count else None)
            for name, value in zip(names, dots.values, strict=True)
        ]
        dim = Integer(sizes, {"names": Character(dots.names)} if any(dots.names) else None)
        attrs["out.attrs"] = make_list({"dim": dim, "dimnames": make_list(labels)})
    return List(columns, attrs | {"class": FRAME_CLASS, "row.names": automatic_rows(count)})


def _grid_labels(name: str, value: Value) -> Value:
    numeric = not is_factor(value) and call("is.numeric", value)
    return call("paste0", name, "=", call("format", value) if numeric else value)
