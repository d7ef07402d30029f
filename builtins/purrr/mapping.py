"""`map` and its relatives."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import reduce
from typing import Literal

import numpy as np

from minir.runtime import (
    Builtin,
    Context,
    builtin,
    call,
    call_with,
    invisible,
    visible,
)
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    Vector,
    as_bool,
    as_doubles,
    as_int,
    as_str,
    attrs_of,
    box,
    coerce,
    current,
    field,
    is_atomic,
    is_character,
    is_object,
    length_of,
    make_call,
    make_list,
    names_of,
    set_names,
    type_of,
)

from ..base.combining import concatenate
from ..dplyr.joins import bound_columns, bound_rows
from ..rlang.quosures import as_function
from ..stringr.matching import in_step
from ..tibble.building import as_tibble
from ..tibble.vectors import stacked

_TYPES: dict[str, type[Atomic]] = {"lgl": Logical, "int": Integer, "dbl": Double, "chr": Character}


@builtin("pluck")
def pluck(_x: Value, dots: Dots = NO_DOTS, _default: Value = None) -> Value:
    """An element deep inside a list, or a default if it is not there."""
    for key in dots.values:
        is_there = (
            as_str(key) in (names_of(_x) or ())
            if is_character(key)
            else 0 < abs(as_int(key)) <= length_of(_x)
        )
        if not is_there:
            return _default
        _x = call(
            "[[",
            _x,
            key if is_character(key) or as_int(key) > 0 else length_of(_x) + 1 + as_int(key),
        )
    return _default if _x is None else _x


@builtin("as_mapper")
def as_mapper(_f: Value) -> Value:
    """A function from a formula, or from the name or position of an element to take."""
    if not isinstance(box(_f), Vector):
        return as_function(_f)

    def take(x: Value, _default: Value = None) -> Value:
        return pluck(x, Dots(box(_f).items()), _default)

    return Builtin(take)


def _elements(x: Value) -> list[Value]:
    return coerce(call("as.list", x) if is_object(x) else x, List).data


def _collected(name: str, results: list[Value], source: Value, id: Value) -> Value:
    kind, names = name.partition("_")[2], names_of(source)
    current().visible = "walk" not in name
    if "walk" in name:
        return source
    if kind in ("df", "dfr", "dfc"):
        tables = [
            (label, result)
            for label, result in zip(names or [""] * len(results), results, strict=True)
            if result is not None
        ]
        if kind == "dfc":
            return bound_columns(tables)
        is_columns = bool(names) and not any(names_of(table) for _, table in tables)
        return as_tibble(make_list(tables)) if is_columns else bound_rows(tables, id)
    if not kind:
        return set_names(List(results), names)
    for at, result in enumerate(results, 1):
        if length_of(result) != 1:
            raise RError(f"ℹ In index: {at}.\n! Result must be length 1, not {length_of(result)}.")
    if kind == "vec":
        return set_names(stacked(results), names)
    target, joined = (
        _TYPES[kind],
        coerce(List(results), _TYPES[kind]) if not results else box(concatenate(results)),
    )
    fits = (
        type(joined) is target
        or joined.missing().all()
        or (
            isinstance(joined, Atomic)
            and Character not in (target, type(joined))
            and (as_doubles(coerce(joined, target)) == as_doubles(joined))[~joined.missing()].all()
        )
    )
    if not fits:
        words = {"double": "a number", "integer": "an integer", "character": "a string"}
        found, wanted = (words.get(kind, f"a {kind}") for kind in (type_of(joined), target.kind))
        raise RError(f"Can't coerce from {found} to {wanted}.")
    return set_names(coerce(joined, target), names)


def _mapped(
    ctx: Context, inputs: Sequence[Value], labels: Sequence[str], f: Value, dots: Dots
) -> Value:
    function, rest = as_mapper(f), dots.without(".id", ".progress")
    shown = make_call(".f", make_call("[[", Symbol(".x"), Symbol("i")), DOTS)
    results = [
        call_with(function, [*row, *rest.values], [*labels, *rest.names], shown=shown)
        for row in in_step(*map(_elements, inputs))
    ]
    result = _collected(
        ctx.generic,
        results,
        inputs[0] if length_of(inputs[0]) == len(results) else None,
        dots.get(".id"),
    )
    return invisible(result) if "walk" in ctx.generic else visible(result)


@builtin(
    "map",
    "map_lgl",
    "map_int",
    "map_dbl",
    "map_chr",
    "map_vec",
    "map_df",
    "map_dfr",
    "map_dfc",
    "walk",
    visible=None,
)
def map_one(ctx: Context, _x: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Call a function on each element; the name's ending says what the results are made into."""
    return _mapped(ctx, [_x], [""], _f, dots)


@builtin(
    "map2",
    "map2_lgl",
    "map2_int",
    "map2_dbl",
    "map2_chr",
    "map2_vec",
    "map2_df",
    "map2_dfr",
    "map2_dfc",
    "walk2",
    visible=None,
)
def map_two(ctx: Context, _x: Value, _y: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Call a function on the elements of two vectors, pair by pair."""
    return _mapped(ctx, [_x, _y], ["", ""], _f, dots)


@builtin("imap", "imap_lgl", "imap_int", "imap_dbl", "imap_chr", "imap_dfr", "iwalk", visible=None)
def map_indexed(ctx: Context, _x: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Call a function on each element and its name or position."""
    return map_two(ctx, _x, call("names", _x) or call("seq_along", _x), _f, dots)


@builtin(
    "pmap",
    "pmap_lgl",
    "pmap_int",
    "pmap_dbl",
    "pmap_chr",
    "pmap_df",
    "pmap_dfr",
    "pwalk",
    visible=None,
)
def map_many(ctx: Context, _l: List, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Call a function on the elements of several vectors, in step."""
    return _mapped(ctx, _l.data, names_of(_l) or [""] * len(_l), _f, dots) if len(_l) else List([])


def _passes(x: Value, test: Value, dots: Dots = NO_DOTS) -> Array:
    function = as_mapper(test)
    return np.array([as_bool(call(function, item, dots), ".p") for item in _elements(x)], bool)


@builtin("keep", "discard", "every", "some", "none", "detect", "detect_index")
def by_test(ctx: Context, _x: Value, _p: Value, dots: Dots = NO_DOTS) -> Value:
    """The elements that pass or fail a test, the first that passes, or whether all or any do."""
    passes, name = _passes(_x, _p, dots), ctx.generic
    if name in ("keep", "discard"):
        return call("[", _x, passes == (name == "keep"))
    first = int(passes.argmax()) + 1 if passes.any() else 0
    return {
        "every": passes.all(),
        "some": first > 0,
        "none": not first,
        "detect_index": first,
        "detect": _elements(_x)[first - 1] if first else None,
    }[name]


def _changed(ctx: Context, x: Value, where: Array, f: Value, dots: Dots) -> Value:
    function = as_mapper(f)
    items = [
        call(function, item, dots) if chosen else item
        for item, chosen in zip(_elements(x), where, strict=True)
    ]
    if ctx.generic.startswith("map"):
        return set_names(List(items), names_of(x))
    return (
        List(items, attrs_of(x)) if isinstance(x, List) else set_names(stacked(items), names_of(x))
    )


@builtin("map_if", "modify_if")
def map_if(ctx: Context, _x: Value, _p: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Change the elements that pass a test."""
    return _changed(ctx, _x, _passes(_x, _p), _f, dots)


@builtin("map_at", "modify_at")
def map_at(ctx: Context, _x: Value, _at: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Change the elements with some names or positions."""
    places = set_names(Integer(np.arange(length_of(_x))), names_of(_x))
    return _changed(
        ctx, _x, np.isin(as_doubles(places), as_doubles(call("[", places, _at))), _f, dots
    )


@builtin("modify")
def modify(ctx: Context, _x: Value, _f: Value, dots: Dots = NO_DOTS) -> Value:
    """Change every element, keeping the kind of container."""
    return _changed(ctx, _x, np.ones(length_of(_x), bool), _f, dots)


@builtin("compact")
def compact(_x: Value) -> Value:
    """A list without its empty elements."""
    return call("[", _x, call(">", call("lengths", _x), 0))


@builtin("reduce", "accumulate")
def fold(
    ctx: Context,
    _x: Value,
    _f: Value,
    dots: Dots = NO_DOTS,
    _init: Value = MISSING,
    _dir: Literal["forward"] = "forward",
) -> Value:
    """Combine elements two at a time; `accumulate` keeps each step."""
    items, function = ([] if _init is MISSING else [_init]) + _elements(_x), as_function(_f)
    steps = itertools.accumulate(items, lambda so_far, item: call(function, so_far, item, dots))
    if ctx.generic == "reduce":
        if not items:
            raise RError("Must supply `.init` when `.x` is empty.")
        return reduce(lambda _, step: step, steps)
    results = list(steps)
    is_flat = results and all(is_atomic(step) and length_of(step) == 1 for step in results)
    return set_names(
        stacked(results) if is_flat else List(results), names_of(_x) if _init is MISSING else None
    )


@builtin("list_rbind", snake_case=True)
def list_rbind(x: List, names_to: str | None = None) -> Value:
    """Stack a list of tables."""
    table = _collected("map_dfr", x.data, x, names_to)
    return (
        call("[[<-", table, names_to, value=coerce(field(table, names_to), Integer))
        if names_to and not names_of(x)
        else table
    )


@builtin("list_cbind")
def list_cbind(x: List) -> Value:
    """Put a list of tables side by side."""
    return _collected("map_dfc", x.data, x, None)


@builtin("list_c", "flatten_dbl", "flatten_chr", "flatten_int", "flatten_lgl")
def list_c(x: List) -> Value:
    """The elements of a list as one vector."""
    return stacked(x.data)
