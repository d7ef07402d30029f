"""Choosing values by condition: `if_else`, `case_when`, `recode` and missing values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minir.runtime import Context, builtin, call, evaluate
from minir.values import (
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    LazyDots,
    RError,
    Value,
    as_integers,
    as_logicals,
    box,
    coerce,
    get_attr,
    inherits,
    is_call,
    is_character,
    is_factor,
    is_numeric,
    names_of,
    set_attr,
    set_names,
    type_of,
    warn,
)

from ..base.columns import size_of
from ..rlang.quosures import dots_values
from ..tibble.vectors import common_size, missing_mask, patched, rows_of, stacked


def _first_true(
    tests: Sequence[Array], values: Sequence[Value], default: Value, size: int
) -> Value:
    """For each position, the value of the first test that holds there."""
    options = [*values, NA if default is None else default]
    picks, start = np.full(size, -1), 0
    for test, value in zip([*tests, np.ones(1, bool)], options, strict=True):
        length = size_of(value)
        for found in (length, len(test)):
            if found not in (1, size):
                raise RError(f"Each condition and value must have size {size} or 1, not {found}.")
        rows = np.flatnonzero(test & (picks < 0))
        picks[rows] = start + (rows if length > 1 else 0)
        start += length
    return set_attr(rows_of(stacked(options), picks), "names", None)


def _truths(test: Value) -> Array:
    if type_of(test) != "logical":
        raise RError(f"A condition must be a logical vector, not a {type_of(test)} vector.")
    return as_logicals(test)


@builtin("if_else")
def if_else(condition: Value, true: Value, false: Value, missing: Value = None) -> Value:
    """Choose between two values of the same type, element by element.

    condition: the test.
    true: the values where it holds.
    false: the values where it does not.
    missing: the values where it is NA.

    Example:
        library(dplyr)
        if_else(c(3, -1, NA) > 0, "up", "down")
    """
    truths = _truths(condition)
    return set_names(
        _first_true([truths == 1, truths == 0], [true, false], missing, len(truths)),
        names_of(condition),
    )


def _cases(dots: Dots) -> tuple[list[Value], list[Value]]:
    formulas = [value for _, value in dots_values(dots) if value is not None]
    for at, formula in enumerate(formulas, 1):
        if not is_call(formula, "~") or len(formula.args) != 2:
            raise RError(f"Case {at} must be a two-sided formula.")
    sides = [
        [evaluate(side, get_attr(formula, ".Environment")) for side in formula.args]
        for formula in formulas
    ]
    return [left for left, _ in sides], [right for _, right in sides]


@builtin("case_when")
def case_when(dots: LazyDots = NO_DOTS, _default: Value = None) -> Value:
    """For each element, the value of the first `condition ~ value` that holds.

    ...: the cases, in order.
    .default: the value where none holds.

    Example:
        library(dplyr)
        mark <- c(45, 62, 81)
        case_when(mark >= 70 ~ "A", mark >= 50 ~ "B", .default = "fail")
    """
    tests, values = _cases(dots)
    return _first_true(
        [_truths(test) == 1 for test in tests], values, _default, common_size(tests + values)
    )


def _by_match(x: Value, dots: Dots, default: Value) -> Value:
    olds, values = _cases(dots)
    return _first_true(
        [as_logicals(call("%in%", x, old)) == 1 for old in olds], values, default, size_of(x)
    )


@builtin("case_match")
def case_match(_x: Value, dots: LazyDots = NO_DOTS, _default: Value = None) -> Value:
    """Translate values by `old ~ new` pairs."""
    return _by_match(_x, dots, _default)


@builtin("recode_values", "replace_values")
def recode_values(ctx: Context, x: Value, dots: LazyDots = NO_DOTS, default: Value = None) -> Value:
    """Translate values by `old ~ new` pairs; `replace_values` keeps the others."""
    return _by_match(x, dots, x if ctx.generic == "replace_values" else default)


@builtin("recode", "recode_factor")
def recode(
    ctx: Context,
    _x: Value,
    dots: LazyDots = NO_DOTS,
    _default: Value = None,
    _missing: Value = None,
    _ordered: bool = False,
) -> Value:
    """Replace values, given as `old = new`."""
    pairs = dots_values(dots)
    olds, values = (
        [name or str(at) for at, (name, _) in enumerate(pairs, 1)],
        [value for _, value in pairs],
    )
    source = box(get_attr(_x, "levels") if is_factor(_x) else _x)
    keys = coerce(Character(olds), Double) if is_numeric(source) else Character(olds)
    found, absent = as_integers(call("match", source, keys)), source.missing()
    default = _default
    if default is None and all(is_numeric(value) == is_numeric(source) for value in values):
        default = source
    elif default is None and ((found < 0) & ~absent).any():
        warn(
            "Unreplaced values treated as NA as `.x` is not compatible.\n"
            "Please specify replacements exhaustively or supply `.default`.",
            None,
        )
    tests = [absent, *(found == at + 1 for at in range(len(olds)))]
    new = _first_true(tests, [NA if _missing is None else _missing, *values], default, len(source))
    result = rows_of(new, np.maximum(_x.data, 0) - 1) if is_factor(_x) else new
    if ctx.generic == "recode_factor":
        return call(
            "factor", result, levels=call("unique", stacked([*values, new])), ordered=_ordered
        )
    if is_factor(_x) and is_character(new):
        return call("factor", result, levels=call("unique", new), ordered=inherits(_x, "ordered"))
    return result


@builtin("coalesce")
def coalesce(dots: LazyDots = NO_DOTS) -> Value:
    """For each position, the first value that is not missing."""
    values = [value for _, value in dots_values(dots) if value is not None]
    return _first_true(
        [~missing_mask(value) for value in values], values, None, common_size(values)
    )


@builtin("na_if")
def na_if(x: Value, y: Value) -> Value:
    """Turn a value into NA."""
    return patched(box(x), as_logicals(call("==", x, y)) == 1, NA)


@builtin("between")
def between(x: Value, left: Value, right: Value) -> Value:
    """Whether values lie between two bounds, which count as inside."""
    return call("&", call(">=", x, left), call("<=", x, right))


@builtin("near")
def near(x: Value, y: Value, tol: float = 2**-26) -> Value:
    """Whether numbers are equal but for rounding error."""
    return call("<", call("abs", call("-", x, y)), tol)
