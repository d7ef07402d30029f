"""Making factors."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from minir.runtime import REQUIRED, builtin, call
from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_bool,
    as_int,
    box,
    inherits,
    is_data_frame,
    is_factor,
    is_numeric,
    is_object,
    length_of,
    levels_of,
    make_factor,
    names_of,
    recycle,
    set_names,
    warn,
)

from .grouping import combine_codes, value_slots
from .hashing import match_positions
from .paste import texts_of


def recode(codes: Array, targets: Any) -> Array:
    """A factor's codes, each replaced by its entry of `targets`; NA stays NA."""
    return np.array([NA_INTEGER, *targets], np.int32).take(codes, mode="clip")


def level_codes(labels: list[Any], levels: list[Any]) -> list[int]:
    """The code of each label among the levels, or `NA_INTEGER`."""
    known = dict(zip(reversed(levels), range(len(levels), 0, -1), strict=True))
    return [known.get(label, NA_INTEGER) for label in labels]


def refuse_repeated_levels(levels: list[Any]) -> None:
    if len(set(levels)) < len(levels):
        at = next(at for at, code in enumerate(level_codes(levels, levels), 1) if code != at)
        raise RError(f"factor level [{at}] is duplicated")


@builtin("factor")
def factor(
    x: Value = None,
    levels: Value = MISSING,
    labels: Value = MISSING,
    exclude: Value = NA,
    ordered: Value = MISSING,
    nmax: Value = NA,
) -> Integer:
    """A categorical variable: each value is one of a fixed set of levels.

    x: the values.
    levels: the possible values, in the order wanted; by default those of x, sorted.
    labels: new names for the levels.
    exclude: values that become NA; NULL makes NA a level.
    ordered: whether the levels have a rank.

    Example:
        factor(c("low", "high", "low"), levels = c("low", "high"))
    """
    x = Character(()) if x is None else box(x)
    if not isinstance(x, Vector):
        raise RError("unique() applies only to vectors")
    if is_data_frame(x):
        raise RError("cannot xtfrm data frames")
    slots, numbers, values = value_slots(x, sort=levels is MISSING)
    texts = texts_of(values)
    if type(values) in (Logical, Integer) and not is_object(values) and is_numeric(levels):
        spellings, found = texts_of(levels), match_positions(values, box(levels)).tolist()
        texts = [text if at < 0 else spellings[at] for text, at in zip(texts, found, strict=True)]
    chosen = list(dict.fromkeys(texts)) if levels is MISSING else texts_of(levels)
    unwanted = {None} if exclude is NA else set(texts_of(exclude))
    chosen = [level for level in chosen if level not in unwanted]
    targets = level_codes(texts, chosen)
    if labels is MISSING:
        if levels is not MISSING:
            refuse_repeated_levels(chosen)
    elif len(names := texts_of(labels)) == len(chosen):
        chosen = list(dict.fromkeys(names))
        targets = recode(np.array(targets, np.int32), level_codes(names, chosen))
    elif len(names) == 1:
        chosen = [f"{names[0]}{at}" for at in range(1, len(chosen) + 1)]
    else:
        raise RError(f"invalid 'labels'; length {len(names)} should be 1 or {len(chosen)}")
    ranked = inherits(x, "ordered") if ordered is MISSING else as_bool(ordered, "ordered")
    result = make_factor(np.array(targets, np.int32).take(numbers).take(slots), chosen, ranked)
    element_names = None if inherits(x, "POSIXlt") else names_of(x)
    if element_names is None:
        return result
    return Integer(result.data, {"names": Character(element_names)} | (result.attrs or {}))


@builtin("as.factor")
def as_factor(x: Value) -> Integer:
    """A vector as a factor whose levels are its sorted values; a factor stays as it is.

    x: the values.

    Example:
        as.factor(mtcars$cyl)
    """
    return x if is_factor(x) else factor(x)


@builtin("is.factor")
def is_a_factor(x: Value) -> bool:
    """Whether an object is a factor."""
    return is_factor(x)


@builtin("ordered")
def ordered_factor(x: Value = None, dots: Dots = NO_DOTS) -> Value:
    """A factor whose levels have a rank; see `factor`."""
    return call("factor", x, dots, ordered=True)


@builtin("is.ordered")
def is_ordered(x: Value) -> bool:
    """Whether an object is an ordered factor."""
    return inherits(x, "ordered")


@builtin("as.ordered", dispatch="generic")
def as_ordered(x: Value) -> Value:
    """A vector as an ordered factor."""
    return x if inherits(x, "ordered") else factor(x, ordered=True)


@builtin("addNA")
def add_na(x: Value, ifany: bool = False) -> Integer:
    """A factor in which a missing value is a level of its own."""
    coded = as_factor(x)
    levels, missing = levels_of(coded), coded.missing()
    if (ifany or None in levels) and not missing.any():
        return coded
    levels = levels if None in levels else [*levels, None]
    codes = np.where(missing, levels.index(None) + 1, coded.data)
    return set_names(make_factor(codes, levels, inherits(x, "ordered")), names_of(x))


@builtin("gl")
def generate_levels(
    n: int,
    k: int = REQUIRED,
    length: Value = MISSING,
    labels: Value = MISSING,
    ordered: bool = False,
) -> Value:
    """A factor that runs through `n` levels, each `k` times in a row."""
    if n < 0 or k < 0:
        raise RError("invalid 'times' value")
    codes = np.arange(1, n + 1).repeat(k)
    if length is not MISSING and len(codes):
        codes = recycle(codes, as_int(length, "length"))
    names = Integer(np.arange(1, n + 1)) if labels is MISSING else labels
    return make_factor(codes, texts_of(names), ordered)


def zero_based(coded: Value) -> Array:
    """A factor's codes counted from 0, with -1 for NA."""
    return np.maximum(coded.data, 0) - 1


@builtin("interaction")
def interaction(
    dots: Dots = NO_DOTS, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Integer:
    """One factor with a level for each combination of the levels of several."""
    parts = dots.values[0].data if len(dots) == 1 and type(dots.values[0]) is List else dots.values
    if not parts:
        raise RError("No factors specified")
    factors = [as_factor(part) for part in parts]
    count = max(map(len, factors)) if all(map(len, factors)) else 0
    if any(count % max(length_of(part), 1) for part in factors):
        warn("longer object length is not a multiple of shorter object length")
    step = 1 if lex_order else -1
    keys = [recycle(zero_based(part), count) for part in factors]
    levels = [levels_of(part) for part in factors]
    if len(factors) > 1:
        levels = [["NA" if level is None else level for level in part] for part in levels]
    codes, cells = combine_codes(keys[::step], [len(part) for part in levels][::step], drop)
    if drop:
        picked = zip(levels, cells[::step], strict=True)
        combinations = zip(
            *([part[at] for at in cell.tolist()] for part, cell in picked), strict=True
        )
    else:
        combinations = (labels[::step] for labels in product(*levels[::step]))
    names = [labels[0] if len(labels) == 1 else sep.join(labels) for labels in combinations]
    merged = list(dict.fromkeys(names))
    return make_factor(recode(codes + 1, level_codes(names, merged)), merged)


def join_factors(factors: list[Value]) -> Integer:
    """Factors end to end, under the union of their levels."""
    each = [levels_of(part) for part in factors]
    levels = list(dict.fromkeys(level for part in each for level in part))
    codes = [
        recode(part.data, level_codes(own, levels)) for part, own in zip(factors, each, strict=True)
    ]
    ranked = all(inherits(part, "ordered") for part in factors) and each.count(levels) == len(each)
    return make_factor(np.concatenate(codes), levels, ranked)
