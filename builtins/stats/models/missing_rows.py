"""Accounting for the rows that a model left out because of missing values."""

from __future__ import annotations

import numpy as np

from minir.formatting.strings import counted
from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    Value,
    as_integers,
    box,
    dim_of,
    dimnames_of,
    field,
    get_attr,
    inherits,
    length_of,
    names_of,
    row_count,
    set_attr,
)


@builtin("naresid", "napredict", dispatch="generic")
def restore_rows(omit: Value, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Put NA in the places of the rows that `na.exclude` left out."""
    if omit is None or x is None or not inherits(omit, "exclude"):
        return x
    left_out = as_integers(omit) - 1
    count = row_count(x)
    kept = np.delete(np.arange(count + len(left_out)), left_out)
    positions = np.full(count + len(left_out), NA_INTEGER)
    positions[kept] = np.arange(1, count + 1)
    is_matrix = len(dim_of(x) or ()) == 2
    old = dimnames_of(x)[0] if is_matrix else names_of(x)
    others = (MISSING,) * is_matrix
    padded = call("[", box(x), Integer(positions), *others, drop=False)
    if old is None:
        return padded
    labels = np.empty(len(positions), object)
    labels[kept], labels[left_out] = old, names_of(omit) or ""
    if is_matrix:
        columns = get_attr(x, "dimnames").data[1]
        return set_attr(padded, "dimnames", List([Character(labels), columns]))
    return set_attr(padded, "names", Character(labels))


def for_all_rows(fit: Value, values: Value) -> Value:
    """Values for a fit's rows, with NA for any that `na.exclude` left out."""
    return restore_rows(field(fit, "na.action"), values)


def unpadded(model: Value) -> Value:
    """A model whose results leave out the rows with missing values."""
    return call("[[<-", model, "na.action", value=None)


@builtin("naprint", dispatch="generic")
def describe_left_out(x: Value, dots: Dots = NO_DOTS) -> str:
    """The sentence that says how many rows were left out."""
    if not inherits(x, "omit", "exclude"):
        return ""
    count = length_of(x)
    return f"{counted(count, 'observation')} deleted due to missingness"


@builtin("na.action", dispatch="generic")
def na_action_of(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The rows that were left out of a model or data frame."""
    return field(object, "na.action", get_attr(object, "na.action"))


def write_left_out(x: Value) -> None:
    if left_out := describe_left_out(field(x, "na.action")):
        write(f"  ({left_out})\n")
