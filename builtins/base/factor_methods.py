"""How factors are indexed, combined, compared and converted."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, call_with
from minir.values import (
    MISSING,
    NA_INTEGER,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    attrs_of,
    box,
    factor_labels,
    inherits,
    is_factor,
    keep_attrs,
    length_of,
    levels_of,
    make_factor,
    set_attrs,
    warn,
)

from .columns import is_bare_factor, take_rows
from .factor import join_factors, level_codes, recode
from .factor_levels import drop_factor_levels
from .frame_indexing import simple_positions
from .paste import texts_of


def _codes(x: Value) -> Integer:
    return Integer(x.data, keep_attrs(x))


def _like(codes: Value, x: Value) -> Value:
    """Codes taken from a factor, as a factor again."""
    kept = attrs_of(x)
    return set_attrs(codes, {name: kept.get(name) for name in ("contrasts", "levels", "class")})


@builtin("[.factor")
def subset_factor(x: Value, dots: Dots = NO_DOTS, drop: bool = False) -> Value:
    """Some elements of a factor, with all its levels unless `drop` is TRUE."""
    simple = len(dots.values) == 1 and is_bare_factor(x)
    positions = simple_positions(dots.values[0], len(x.data)) if simple else None
    if positions is None:
        part = _like(call("[", _codes(x), dots), x)
    else:
        part = take_rows(x, positions, False)
    return drop_factor_levels(part) if drop else part


@builtin("[[.factor")
def factor_element(x: Value, dots: Dots = NO_DOTS) -> Value:
    """One element of a factor."""
    return _like(call("[[", _codes(x), dots), x)


@builtin("[<-.factor", "[[<-.factor")
def set_factor_elements(ctx: Context, x: Value, dots: Dots = NO_DOTS, value: Value = None) -> Value:
    """Replace elements of a factor; a value that is not a level becomes NA."""
    labels = texts_of(value)
    codes = level_codes(labels, levels_of(x))
    if any(c == NA_INTEGER and label is not None for c, label in zip(codes, labels, strict=True)):
        warn("invalid factor level, NA generated")
    changed = call(ctx.generic.removesuffix(".factor"), _codes(x), dots, value=Integer(codes))
    shape = ("names", "dim", "dimnames")
    return set_attrs(changed, {name: kept for name, kept in x.attrs.items() if name not in shape})


@builtin("length<-.factor")
def set_factor_length(x: Value, value: Value) -> Value:
    """Shorten a factor, or pad it with NA."""
    return _like(call("length<-", _codes(x), value), x)


@builtin("is.na<-.factor")
def set_factor_missing(x: Value, value: Value) -> Value:
    """Make some elements of a factor missing."""
    return _like(call("[<-", _codes(x), value, value=Integer([NA_INTEGER])), x)


@builtin("rep.factor")
def repeat_factor(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Repeat the elements of a factor."""
    return set_attrs(call("rep", _codes(x), dots), keep_attrs(x, ("class", "levels")) or {})


@builtin("c.factor")
def combine_factors(dots: Dots = NO_DOTS, recursive: bool = True) -> Value:
    """Join factors end to end."""
    plain = [_codes(part) if is_factor(part) else part for part in dots.values]
    joined = call_with("c", plain, dots.names)
    if not all(map(is_factor, dots.values)):
        return joined
    result = join_factors(dots.values)
    return Integer(result.data, attrs_of(joined) | attrs_of(result))


@builtin("as.character.factor")
def factor_as_text(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The label of each element."""
    return factor_labels(x)


@builtin("as.logical.factor")
def factor_as_logical(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The labels read as TRUE and FALSE."""
    return call("as.logical", factor_labels(x))


@builtin("as.list.factor")
def factor_as_list(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A list of factors of one element."""
    attrs = keep_attrs(x, ("levels", "class"))
    return List([Integer([code], attrs) for code in x.data.tolist()], keep_attrs(x, ("names",)))


@builtin("as.vector.factor")
def factor_as_vector(x: Value, mode: str = "any") -> Value:
    """The labels; or the codes, for a numeric mode."""
    if mode == "list":
        return factor_as_list(x)
    source = factor_labels(x) if mode in ("any", "character", "logical") else Integer(x.data)
    return call("as.vector", source, mode)


@builtin("xtfrm.factor")
def factor_sort_key(x: Value) -> Value:
    """The codes, by which a factor sorts."""
    return Integer(x.data)


@builtin("Math.factor")
def factor_math(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Refuse mathematics on a factor."""
    raise RError(f"‘{ctx.generic}’ not meaningful for factors")


@builtin("Summary.factor")
def factor_summary(ctx: Context, dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """Refuse sums and extremes of a factor."""
    raise RError(f"‘{ctx.generic}’ not meaningful for factors")


@builtin("Summary.ordered")
def ordered_summary(ctx: Context, dots: Dots = NO_DOTS, na_rm: bool = False) -> Value:
    """The lowest and highest levels that occur in ordered factors."""
    name, parts = ctx.generic, dots.values
    if name not in ("max", "min", "range"):
        raise RError(f"'{name}' not defined for ordered factors")
    told = f"'{name}' is only meaningful for ordered factors if all arguments "
    if not all(inherits(part, "ordered") for part in parts):
        raise RError(told + "are ordered factors")
    if any(levels_of(part) != levels_of(parts[0]) for part in parts):
        raise RError(told + "have the same level sets")
    extreme = box(call(name, join_factors(parts).with_attrs(None), na_rm=na_rm)).data
    return make_factor(
        np.where(np.isfinite(extreme), extreme, NA_INTEGER), levels_of(parts[0]), True
    )


def _all_missing(e1: Value, e2: Value) -> Vector:
    return Logical(np.full(max(length_of(e1), length_of(e2)), NA_INTEGER))


def _compare_codes(operator: str, e1: Value, e2: Value, absent: int) -> Value:
    """Compare by position among the levels; `absent` is the code of a value that is no level."""
    levels = levels_of(e1 if is_factor(e1) else e2)

    def positions(operand: Value) -> Value:
        if type(operand) is str and operand in levels:
            return levels.index(operand) + 1
        if is_factor(operand):
            own, codes = levels_of(operand), box(operand).data
            return Integer(codes if own == levels else recode(codes, level_codes(own, levels)))
        labels = texts_of(operand)
        codes = np.array(level_codes(labels, levels), np.int32)
        codes[codes == NA_INTEGER] = absent
        codes[Character(labels).missing()] = NA_INTEGER
        return Integer(codes, keep_attrs(operand) if absent == 0 else None)

    return call(operator, positions(e1), positions(e2))


@builtin("Ops.factor", "Ops.ordered")
def factor_operator(ctx: Context, e1: Value, e2: Value = MISSING) -> Value:
    """Compare factors by their labels, and ordered factors by rank."""
    operator = ctx.generic
    factors = [operand for operand in (e1, e2) if is_factor(operand)]
    ranked = all(inherits(operand, "ordered") for operand in factors)
    if operator in ("==", "!="):
        if len(factors) == 2 and set(levels_of(e1)) != set(levels_of(e2)):
            raise RError("level sets of factors are different")
        return _compare_codes(operator, e1, e2, 0)
    if ranked and operator in ("<", ">", "<=", ">="):
        if len(factors) == 2 and levels_of(e1) != levels_of(e2):
            raise RError("level sets of factors are different")
        return _compare_codes(operator, e1, e2, NA_INTEGER)
    if ranked:
        warn(f"'{operator}' is not meaningful for ordered factors")
    else:
        warn(f"‘{operator}’ not meaningful for factors")
    return _all_missing(e1, None if e2 is MISSING else e2)
