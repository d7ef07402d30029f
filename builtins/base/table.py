"""Counting combinations of values."""

from __future__ import annotations

from math import prod
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    INT_MAX,
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Integer,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_integers,
    as_strings,
    dim_of,
    inherits,
    is_atomic,
    is_factor,
    is_numeric,
    is_object,
    length_of,
    levels_of,
    make_dimnames,
    make_factor,
    names_of,
    set_attrs,
    set_class,
    warn,
)

from .dimensions import provide_dimnames
from .factor import add_na, factor, level_codes, recode
from .paste import texts_of

TABLE_CLASS = Character(("table",))
_NOT_COUNTED = Character((None, "NaN"))


def cell_numbers(factors: list[Value], sizes: list[int]) -> Array:
    """Each observation's cell in the array that factors span; negative where one is NA."""
    if prod(sizes) > INT_MAX:
        raise RError("attempt to make a table with >= 2^31 elements")
    cells = factors[0].data.astype(np.intp)
    cells -= 1
    stride = 1
    # NA is so far below zero that no other factor's code can bring the sum back up.
    for part, size in zip(factors[1:], sizes, strict=False):
        stride *= size
        cells += np.multiply(part.data, stride, dtype=np.intp)
        cells -= stride
    return cells


def count_cells(factors: list[Value], titles: list[Any] | None) -> Integer:
    """The table of some factors."""
    labels = [levels_of(part) for part in factors]
    sizes = [len(part) for part in labels]
    cells = cell_numbers(factors, sizes)
    if len(cells) and cells.min() < 0:
        cells = cells[cells >= 0]
    dimnames = make_dimnames(labels, titles) or List([None] * len(labels))
    attrs = {"dim": Integer(sizes), "dimnames": dimnames, "class": TABLE_CLASS}
    return Integer(np.bincount(cells, minlength=prod(sizes)), attrs)


def _title(expr: Value, deparse_level: int) -> str:
    if deparse_level == 2:
        return as_strings(call("deparse", expr, nlines=1))[0]
    return expr.name if deparse_level == 1 and type(expr) is Symbol else ""


def _classify(values: Value, exclude: Value, use_na: str) -> Value:
    """One argument of `table` as the factor to count."""
    if exclude is MISSING:
        if not is_factor(values):
            values = factor(values, exclude=_NOT_COUNTED if use_na == "no" else None)
        return values if use_na == "no" else add_na(values, use_na == "ifany")
    coded = values if is_factor(values) else factor(values, exclude=None)
    unwanted = set(texts_of(exclude))
    if use_na != "no":
        coded = add_na(coded, use_na == "ifany")
    kept = [level for level in levels_of(coded) if level not in unwanted]
    codes = recode(coded.data, level_codes(levels_of(coded), kept))
    if use_na != "no" and None in unwanted and not is_factor(values):
        kept.append(None)
    return make_factor(codes, kept)


@builtin("table")
def table(
    dots: Dots = NO_DOTS,
    exclude: Value = MISSING,
    useNA: Literal["no", "ifany", "always"] | Missing = MISSING,
    dnn: Value = MISSING,
    deparse_level: int = 1,
) -> Value:
    """Count how often each value, or each combination of values, occurs.

    ...: vectors or factors of equal length, or one data frame.
    exclude: values to leave out.
    useNA: whether to count missing values: "no", "ifany" or "always".
    dnn: names for the table's dimensions.

    Example:
        table(mtcars$cyl, mtcars$am)
    """
    excludes_na = exclude is not MISSING and None in texts_of(exclude)
    if useNA is MISSING:
        useNA = "no" if exclude is MISSING or excludes_na else "ifany"
    elif excludes_na and useNA != "no":
        warn("'exclude' containing NA and 'useNA' != \"no\"' are a bit contradicting")
    parts = dots.values
    titles = [
        name or _title(expr, deparse_level)
        for name, expr in zip(dots.names, dots.exprs, strict=True)
    ]
    given = None if dnn is MISSING else texts_of(dnn)
    titles = titles if given is None else given
    if len(parts) == 1 and type(parts[0]) is List and not inherits(parts[0], "POSIXlt"):
        inner, parts = names_of(parts[0]), parts[0].data
        if inner and (given is None or len(given) != len(parts)):
            titles = inner
        elif len(titles) != len(parts):
            titles = [f"{titles[0] if titles else ''}.{at}" for at in range(1, len(parts) + 1)]
    if not parts:
        raise RError("nothing to tabulate")
    # Each argument is measured before it is classified, but for the first.
    if is_atomic(parts[0]) and len({call("length", part) for part in parts}) > 1:
        raise RError("all arguments must have the same length")
    factors = [_classify(part, exclude, useNA) for part in parts]
    if len({len(part) for part in factors}) > 1:
        raise RError("all arguments must have the same length")
    if len(titles) > len(parts):
        raise RError(
            f"'names' attribute [{len(titles)}] must be the same length "
            f"as the vector [{len(parts)}]"
        )
    return count_cells(factors, titles + [None] * (len(parts) - len(titles)) if titles else None)


@builtin("tabulate")
def tabulate(bin: Value, nbins: int | Missing = MISSING) -> Value:
    """How often each of the whole numbers 1, 2, ..., `nbins` occurs."""
    if not is_numeric(bin) and not is_factor(bin):
        raise RError("'bin' must be numeric or a factor")
    numbers = as_integers(bin)
    if nbins is MISSING:
        nbins = int(numbers.max(initial=1))
    if nbins < 0:
        raise RError("invalid 'nbins' argument")
    numbers = numbers[(numbers > 0) & (numbers <= nbins) & (numbers != NA_INTEGER)]
    return Integer(np.bincount(numbers, minlength=nbins + 1)[1:])


@builtin("is.table")
def is_table(x: Value) -> bool:
    """Whether an object is a table."""
    return inherits(x, "table")


@builtin("as.table", dispatch="generic")
def as_table(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A matrix, array or vector of counts as a table.

    x: the counts.

    Example:
        as.table(matrix(c(12, 5, 7, 9), nrow = 2))
    """
    if inherits(x, "table"):
        return x
    if dim_of(x) is None:
        if not is_numeric(x):
            raise RError("cannot coerce to a table")
        dimnames = make_dimnames([names_of(x)])
        x = set_attrs(x, {"names": None, "dim": Integer([length_of(x)]), "dimnames": dimnames})
    classes = as_strings(x.attrs["class"]) if is_object(x) else []
    return set_class(provide_dimnames(x), "table", *classes)


@builtin("[.table")
def subset_table(
    ctx: Context, x: Value, i: Value = MISSING, dots: Dots = NO_DOTS, drop: Value = True
) -> Value:
    """Part of a table, which is a table again unless it has lost its dimensions."""
    part = ctx.next_method()
    return set_class(part, "table") if dim_of(part) or not dim_of(x) else part
