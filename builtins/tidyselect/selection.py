"""Choosing columns by name, position, pattern or test."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from minir.runtime import Context, Promise, builtin, call, evaluate
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Environment,
    Function,
    Integer,
    Missing,
    RError,
    Symbol,
    Value,
    as_bool,
    as_integers,
    as_str,
    as_strings,
    coerce,
    current,
    is_call,
    is_character,
    is_factor,
    is_negation,
    is_numeric,
    make_call,
    names_of,
    type_of,
)

from ..base.columns import take_rows
from ..base.strings.patterns import compile_pattern
from ..rlang.masks import Mask, nearest, unmasked
from ..rlang.quosures import Quo, as_function, as_quo, capture, capture_dots

Selection = dict[str, str]
"""For each chosen column, in order, the name that it is to have."""


class _Choices:
    def __init__(self) -> None:
        self.stack: list[dict[str, Value]] = []


def _offered() -> dict[str, Value]:
    stack = current().state(_Choices).stack
    if not stack:
        raise RError("Selection helpers must be used within a *selecting* function.")
    return stack[-1]


def _by_value(value: Value, columns: dict[str, Value]) -> Selection:
    names = list(columns)
    if isinstance(value, Function):
        return {name: name for name in names if as_bool(call(value, columns[name]))}
    if value is None or value is MISSING:
        return {}
    if is_character(value) or is_factor(value):
        chosen = as_strings(value)
        for name in chosen:
            if name not in columns:
                raise _not_there(name or "NA", names)
    elif is_numeric(value):
        places = as_integers(value).tolist()
        for place in places:
            if abs(place) > len(names):
                raise RError(
                    "Can't select columns past the end.\n"
                    f"ℹ Location {abs(place)} doesn't exist.\n"
                    f"ℹ There are only {len(names)} columns."
                )
        if places and max(places) < 0:
            return {name: name for at, name in enumerate(names, 1) if -at not in places}
        chosen = [names[place - 1] for place in places if place > 0]
    else:
        raise RError(
            f"Can't select columns with a value of type {type_of(value)}.\n"
            "✖ It must be numeric or character."
        )
    labels = names_of(value) or chosen
    return {name: label or name for name, label in zip(chosen, labels, strict=False)}


def _union(quos: Sequence[Quo], columns: dict[str, Value]) -> Selection:
    chosen: Selection = {}
    for at, (expr, env, label) in enumerate(quos):
        if is_negation(expr):
            dropped = _walk(expr.args[0], env, columns)
            start = chosen if at else {name: name for name in columns}
            chosen = {name: new for name, new in start.items() if name not in dropped}
            continue
        found = _walk(expr, env, columns)
        for number, (name, new) in enumerate(found.items(), 1):
            if label:
                chosen[name] = label if len(found) == 1 else f"{label}{number}"
            elif name not in chosen or new != name:
                chosen[name] = new
    return chosen


def _not_there(name: str, known: Iterable[str]) -> RError:
    return RError(
        f"Can't select columns that don't exist.\n✖ Column `{name}` doesn't exist."
        + nearest(name, known),
        classes=("vctrs_error_subscript_oob", "rlang_error"),
    )


def _walk(expr: Value, env: Environment, columns: dict[str, Value]) -> Selection:
    expr, env, _ = as_quo(unmasked(expr), env)
    if type(expr) is Symbol:
        if expr.name in columns:
            return {expr.name: expr.name}
        value = env.find(expr.name, None)
        if value is None or (isinstance(value, Function) and not expr.name.startswith("is")):
            raise _not_there(expr.name, columns)
        return _by_value(value, columns)
    if is_call(expr, "("):
        return _walk(expr.args[0], env, columns)
    if is_call(expr, "c"):
        return _union(capture_dots(_arguments(expr, env)), columns)
    if is_call(expr, "$", "[[") and expr.args[0] is Symbol(".data"):
        return _by_value(as_str(expr.args[1]), columns)
    if is_call(expr, ":") and all(map(is_negation, expr.args)):
        expr = make_call("-", make_call(":", *(end.args[0] for end in expr.args)))
    if not is_call(expr, ":", "-", "!", "&", "|"):
        return _by_value(Mask({}).value(Quo(expr, env)), columns)
    if (
        len(expr.args) == 2
        and expr.name == "-"
        and not set(as_strings(call("all.vars", expr))) & set(columns)
    ):
        return _by_value(evaluate(expr, env), columns)
    left, *rest = [_walk(arg, env, columns) for arg in expr.args]
    if not rest:
        return {name: name for name in columns if name not in left}
    if expr.name == ":":
        names = list(columns)
        first, last = (names.index(next(iter(end))) for end in (left, rest[0]))
        span = names[min(first, last) : max(first, last) + 1]
        return {name: name for name in (span if first <= last else span[::-1])}
    if expr.name == "|":
        return left | rest[0]
    return {name: new for name, new in left.items() if (name in rest[0]) == (expr.name == "&")}


def _arguments(expr: Call, env: Environment) -> Dots:
    pairs: list[tuple[str, Value]] = []
    for name, arg in zip(expr.names, expr.args, strict=True):
        if arg is DOTS:
            pairs += [
                (key, item if isinstance(item, Promise) else Promise(item, env))
                for key, item in env.find("...").items()
            ]
        else:
            pairs.append((name, Promise(arg, env)))
    return Dots([value for _, value in pairs], [name for name, _ in pairs])


def select_columns(quos: Sequence[Quo], columns: dict[str, Value]) -> Selection:
    stack = current().state(_Choices).stack
    stack.append(columns)
    try:
        return _union(quos, columns)
    finally:
        stack.pop()


def chosen_names(given: Promise | Dots | Missing | None, columns: dict[str, Value]) -> list[str]:
    """The columns that an argument, or `...`, selects; none if it was left out."""
    if given is MISSING or given is None:
        return []
    return list(
        select_columns(
            capture_dots(given) if isinstance(given, Dots) else [capture(given)], columns
        )
    )


def chosen_name(given: Promise, columns: dict[str, Value]) -> str:
    names = chosen_names(given, columns)
    if len(names) != 1:
        raise RError("Must select exactly one column.")
    return names[0]


def _places(names: Iterable[str]) -> Integer:
    known = {name: at for at, name in enumerate(_offered(), 1)}
    return Integer([known[name] for name in names if name in known])


@builtin("starts_with", "ends_with", "contains", "matches")
def by_pattern(
    ctx: Context, match: Character, ignore_case: bool = True, perl: bool = False
) -> Value:
    """Select the columns whose names start with, end with, contain or match some text.

    match: the text; for `matches`, a regular expression.

    Example:
        library(dplyr)
        head(select(iris, starts_with("Sepal")))
    """
    found: list[str] = []
    for text in as_strings(match):
        literal = re.escape(text)
        source = {
            "starts_with": f"^{literal}",
            "ends_with": f"{literal}$",
            "contains": literal,
        }.get(ctx.generic, text)
        found += filter(compile_pattern(source, ignore_case, True).compiled.search, _offered())
    return _places(found)


@builtin("everything")
def everything() -> Value:
    """Select all columns."""
    return _places(_offered())


@builtin("last_col")
def last_col(offset: int = 0) -> int:
    """Select the last column, or one before it."""
    return len(_offered()) - offset


@builtin("num_range")
def num_range(prefix: str, range: Integer, suffix: str = "", width: int | None = None) -> Value:
    """Select columns such as x1, x2 and x3."""
    return _places(f"{prefix}{number:0{width or 1}}{suffix}" for number in range.data.tolist())


@builtin("all_of")
def all_of(x: Value) -> Value:
    """Select the columns that a vector names, all of which must exist."""
    return x


@builtin("any_of", "one_of")
def any_of(dots: Dots = NO_DOTS) -> Value:
    """Select those of some named columns that exist."""
    names, offered = coerce(call("c", dots), Character), _offered()
    return take_rows(names, np.flatnonzero([name in offered for name in names.data]))


@builtin("where")
def where(fn: Value) -> Value:
    """Select the columns for which a function gives TRUE."""
    return as_function(fn)
