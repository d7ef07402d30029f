"""Changing the order and the names of a factor's levels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    NA,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Function,
    Integer,
    LazyDots,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    attrs_of,
    box,
    current,
    field,
    get_attr,
    inherits,
    is_character,
    is_factor,
    keep_attrs,
    length_of,
    levels_of,
    set_class,
    warn,
)

from ..base.grouping import Groups
from ..base.hashing import unique_values
from ..base.ordering import order_positions, stable_order
from ..rlang.quosures import as_function, dots_values
from ..tibble.vectors import columns_of, make_tibble, missing_mask, rows_of, stacked


def _factor(f: Value) -> Value:
    if not is_factor(f) and not is_character(f):
        raise RError("`.f` must be a factor or character vector.")
    return f if is_factor(f) else call("factor", f)


def _relabelled(f: Value, labels: Sequence[Any], order: Iterable[Any] | None = None) -> Value:
    """A factor whose levels have new labels, which may repeat, in a given order."""
    levels = list(dict.fromkeys(labels if order is None else order))
    places = {label: at for at, label in enumerate(levels, 1)}
    codes = Integer([places.get(label, NA_INTEGER) for label in labels]).take(
        np.maximum(f.data, 0) - 1
    )
    return codes.with_attrs(attrs_of(f) | {"levels": Character(levels)})


def _reordered(f: Value, order: Array) -> Value:
    levels = levels_of(f)
    return _relabelled(f, levels, [levels[at] for at in order.tolist()])


def _groups(f: Value) -> Groups:
    return Groups(np.maximum(f.data, 0) - 1, len(levels_of(f)))


def _check_known(f: Value, names: Iterable[Any]) -> None:
    if unknown := [name for name in names if name not in levels_of(f)]:
        warn(f"Unknown levels in `f`: {', '.join(unknown)}", None)


@builtin("fct_rev", "fct_infreq", "fct_inorder", "fct_inseq", "fct_drop")
def fct_order(ctx: Context, f: Value, ordered: bool | None = None) -> Value:
    """Order levels backwards, by frequency, by appearance or by number; or drop unused ones."""
    f = _factor(f)
    places = np.arange(len(levels_of(f)))
    order = {
        "fct_rev": lambda: places[::-1],
        "fct_infreq": lambda: stable_order(-_groups(f).sizes),
        "fct_inorder": lambda: np.concatenate(
            [unique_values(Integer(f.data[f.data > 0])).data - 1, places]
        ),
        "fct_inseq": lambda: stable_order(as_doubles(get_attr(f, "levels"))),
        "fct_drop": lambda: np.flatnonzero(_groups(f).sizes),
    }
    f = _reordered(f, order[ctx.generic]())
    return f if ordered is None else set_class(f, *["ordered"] * ordered, "factor")


@builtin("as_factor")
def as_factor_in_order(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A vector as a factor; strings get their levels in order of appearance."""
    if inherits(x, "haven_labelled", "data.frame"):
        return call("haven::as_factor", x, dots)
    return call("factor", x, levels=call("unique", x)) if is_character(x) else call("as.factor", x)


@builtin("fct_reorder", snake_case=True)
def fct_reorder(
    _f: Value,
    _x: Value,
    _fun: Value = "median",
    dots: Dots = NO_DOTS,
    _na_rm: bool = True,
    _desc: bool = False,
) -> Value:
    """Order levels by a summary of another variable."""
    f, function = _factor(_f), as_function(_fun)
    if length_of(_x) != len(f):
        raise RError("`.f` and `.x` must have the same length.")
    parts = [
        rows_of(part, np.flatnonzero(~missing_mask(part))) if _na_rm else part
        for part in _groups(f).split(box(_x))
    ]
    return _reordered(
        f,
        order_positions(
            [stacked([call(function, part, dots) if len(part) else NA for part in parts])], _desc
        ),
    )


@builtin("fct_relevel")
def fct_relevel(_f: Value, dots: Dots = NO_DOTS, after: float = 0) -> Value:
    """Move some levels to the front, or after a position."""
    f = _factor(_f)
    levels = levels_of(f)
    is_function = len(dots) == 1 and isinstance(dots.values[0], Function)
    names = as_strings(call(dots.values[0], Character(levels)) if is_function else call("c", dots))
    _check_known(f, names)
    rest, at = [level for level in levels if level not in names], int(min(after, len(levels)))
    return _relabelled(
        f, levels, rest[:at] + [name for name in names if name in levels] + rest[at:]
    )


@builtin("fct_recode", "fct_collapse", snake_case=True)
def fct_recode(_f: Value, dots: LazyDots = NO_DOTS, other_level: str | None = None) -> Value:
    """Rename or merge levels, given as `new = "old"`."""
    f = _factor(_f)
    new = {old: name for name, olds in dots_values(dots) for old in as_strings(olds)}
    _check_known(f, new)
    labels = [new.get(level, other_level or level) for level in levels_of(f)]
    return _relabelled(
        f,
        labels,
        sorted(
            (label for label in labels if label != "NULL"), key=lambda label: label == other_level
        ),
    )


@builtin("fct_relabel")
def fct_relabel(_f: Value, _fun: Value, dots: Dots = NO_DOTS) -> Value:
    """Rename levels with a function."""
    f = _factor(_f)
    return _relabelled(f, as_strings(call(as_function(_fun), get_attr(f, "levels"), dots)))


def _lumped(f: Value, kept: Iterable[Any], other: str) -> Value:
    labels = [level if keep else other for level, keep in zip(levels_of(f), kept, strict=True)]
    return _relabelled(f, labels, sorted(labels, key=lambda label: label == other))


@builtin(
    "fct_lump", "fct_lump_n", "fct_lump_prop", "fct_lump_min", "fct_lump_lowfreq", snake_case=True
)
def fct_lump(
    ctx: Context,
    f: Value,
    n: float | None = None,
    prop: float | None = None,
    min: float | None = None,
    w: Value = None,
    other_level: str = "Other",
) -> Value:
    """Merge the rarer levels into one."""
    f = _factor(f)
    weights = np.ones(len(f)) if w is None else as_doubles(w)
    sizes = np.bincount(np.maximum(f.data, 0), weights, len(levels_of(f)) + 1)[1:]
    if ctx.generic == "fct_lump_min":
        return _lumped(f, sizes >= (min or n or 0), other_level)
    if share := prop or (n if ctx.generic == "fct_lump_prop" else None):
        return _lumped(
            f,
            sizes / weights.sum() > share if share > 0 else sizes / weights.sum() <= -share,
            other_level,
        )
    if n is not None:
        key = sizes if n < 0 else -sizes
        return _lumped(f, np.searchsorted(np.sort(key), key) < abs(n), other_level)
    falling = np.sort(sizes)[::-1]
    return _lumped(
        f, sizes >= falling[(falling > sizes.sum() - falling.cumsum()).argmax()], other_level
    )


@builtin("fct_other", snake_case=True)
def fct_other(
    f: Value, keep: Value = None, drop: Value = None, other_level: str = "Other"
) -> Value:
    """Merge the levels that are not kept, or those dropped, into one."""
    f, named = _factor(f), as_strings(drop if keep is None else keep)
    return _lumped(
        f, [(level in named) == (keep is not None) for level in levels_of(f)], other_level
    )


@builtin("fct_expand")
def fct_expand(f: Value, dots: Dots = NO_DOTS) -> Value:
    """Add levels."""
    f = _factor(f)
    return _relabelled(f, levels_of(f), levels_of(f) + as_strings(call("c", dots)))


@builtin("fct_na_value_to_level", "fct_explicit_na", snake_case=True)
def fct_name_missing(
    ctx: Context, f: Value, level: str | None = None, na_level: str | None = None
) -> Value:
    """Give missing values a level."""
    f, name = (
        _factor(f),
        level or na_level or ("(Missing)" if ctx.generic == "fct_explicit_na" else None),
    )
    if ctx.generic == "fct_explicit_na" and not f.missing().any():
        return f
    labels = [*levels_of(f), name]
    return _relabelled(Integer(np.where(f.missing(), len(labels), f.data), f.attrs), labels)


@builtin("fct_count")
def fct_count(f: Value, sort: bool = False, prop: bool = False) -> Value:
    """A tibble of the levels and their counts."""
    counts = call(
        "dplyr::count",
        make_tibble({"f": _factor(f)}),
        Promise(Symbol("f"), current().calling_env),
        sort=sort,
        _drop=False,
    )
    return (
        make_tibble(columns_of(counts) | {"p": call("proportions", field(counts, "n"))})
        if prop
        else counts
    )


@builtin("fct")
def strict_factor(x: Character, levels: Character | None = None) -> Value:
    """A factor with levels in order of appearance; a value outside given levels is an error."""
    f = call("factor", x, levels=unique_values(x) if levels is None else levels)
    if len(strays := np.flatnonzero(missing_mask(f) & ~x.missing())):
        raise RError(
            "All values of `x` must appear in `levels` or `na`\n"
            f'ℹ Missing level: "{x.data[strays[0]]}"'
        )
    return f


@builtin("fct_c")
def fct_c(dots: LazyDots = NO_DOTS) -> Value:
    """Join factors, and their levels."""
    return stacked([_factor(f) for _, f in dots_values(dots)])


@builtin("fct_cross", snake_case=True)
def fct_cross(dots: Dots = NO_DOTS, sep: str = ":", keep_empty: bool = False) -> Value:
    """A factor of the combinations of several."""
    factors = [_factor(f) for f in dots.values]
    return call("interaction", factors, sep=sep, drop=not keep_empty, **{"lex.order": True})


@builtin("fct_unique")
def fct_unique(f: Value) -> Value:
    """Each level once, in order, and NA if any value is missing."""
    f = _factor(f)
    codes = [*range(1, len(levels_of(f)) + 1), *[NA_INTEGER] * bool(f.missing().any())]
    return Integer(codes, keep_attrs(f, ("levels", "class")))


@builtin("fct_shift")
def fct_shift(f: Value, n: int = 1) -> Value:
    """Move the first `n` levels to the end."""
    f = _factor(f)
    return _reordered(f, np.roll(np.arange(len(levels_of(f))), -n))


@builtin("fct_reorder2", snake_case=True)
def fct_reorder_by_last(_f: Value, _x: Value, _y: Value, _desc: bool = True) -> Value:
    """Order levels by the `y` at their largest `x`, as the ends of lines are in a plot."""
    f, ends = _factor(_f), np.full(len(levels_of(_factor(_f))), np.nan)
    rows = order_positions([box(_x)])
    rows = rows[~(missing_mask(_x) | missing_mask(_y) | f.missing())[rows]]
    ends[f.data[rows] - 1] = as_doubles(_y)[rows]
    return _reordered(f, stable_order(-ends if _desc else ends))
