"""Putting the levels of a factor in another order."""

from __future__ import annotations

from typing import Any

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Function,
    Missing,
    RError,
    Value,
    as_int,
    as_integers,
    as_strings,
    inherits,
    is_character,
    is_factor,
    length_of,
    levels_of,
    make_factor,
    names_of,
    set_attr,
    set_names,
)

from ..base.factor import as_factor, level_codes, recode


def _in_order(coded: Value, levels: list[Any], ordered: bool) -> Value:
    codes = recode(coded.data, level_codes(levels_of(coded), levels))
    return set_names(make_factor(codes, levels, ordered), names_of(coded))


@builtin("relevel", dispatch="generic")
def relevel(x: Value, ref: Value, dots: Dots = NO_DOTS) -> Value:
    """A factor with another first level, which is the one that models compare the others with.

    x: an unordered factor.
    ref: the level to put first.

    Example:
        relevel(factor(c("drug", "placebo")), ref = "placebo")
    """
    if inherits(x, "ordered"):
        raise RError("'relevel' only for unordered factors")
    if not is_factor(x):
        raise RError("'relevel' only for (unordered) factors")
    if length_of(ref) != 1:
        raise RError("'ref' must be of length one")
    levels = levels_of(x)
    if is_character(ref):
        name = as_strings(ref)[0]
        if name not in levels:
            raise RError("'ref' must be an existing level")
        at = levels.index(name)
    else:
        at = as_int(ref, "ref") - 1
        if not 0 <= at < len(levels):
            raise RError(f"ref = {at + 1} must be in 1L:{len(levels)}")
    return _in_order(x, [levels[at], *levels[:at], *levels[at + 1 :]], False)


builtin("relevel.factor")(relevel)


@builtin("reorder", dispatch="generic")
def reorder(
    x: Value,
    X: Value,
    FUN: Function | Missing = MISSING,
    dots: Dots = NO_DOTS,
    order: bool | Missing = MISSING,
    decreasing: bool = False,
) -> Value:
    """A factor whose levels are sorted by a summary, by default the mean, of another variable."""
    coded = as_factor(x)
    scores = call("tapply", X, coded, "mean" if FUN is MISSING else FUN, dots)
    ranking = as_integers(call("order", scores, decreasing=decreasing))
    levels = levels_of(coded)
    ordered = inherits(x, "ordered") if order is MISSING else order
    return set_attr(_in_order(coded, [levels[at - 1] for at in ranking], ordered), "scores", scores)
