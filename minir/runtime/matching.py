"""Matching a call's arguments to a function's parameters: by name, by prefix, by position."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from minir.values import DOTS, MISSING, Call, Dots, Environment, RError, Symbol, Value, current

from .promises import expression_of


class Match(NamedTuple):
    positions: dict[str, int]
    """For each matched parameter, in the function's order, the position of its argument."""
    rest: tuple[int, ...]
    """The arguments left over, which go to `...`."""


@lru_cache(maxsize=4096)
def match_names(formals: tuple[str, ...], names: tuple[str, ...]) -> Match:
    leading = formals[: formals.index("...")] if "..." in formals else formals
    matched: dict[str, int] = {}
    for at, name in enumerate(names):
        if name in formals and name != "...":
            if name in matched:
                raise RError(f'formal argument "{name}" matched by multiple actual arguments')
            matched[name] = at
    open_formals = [formal for formal in leading if formal not in matched]
    for at, name in enumerate(names):
        if not name or name in formals:
            continue
        candidates = [formal for formal in open_formals if formal.startswith(name)]
        if len(candidates) > 1:
            raise RError(f"argument {at + 1} matches multiple formal arguments")
        if candidates:
            if candidates[0] in matched:
                raise RError(
                    f'formal argument "{candidates[0]}" matched by multiple actual arguments'
                )
            matched[candidates[0]] = at
    unnamed = (at for at, name in enumerate(names) if not name)
    matched.update(zip([f for f in open_formals if f not in matched], unnamed, strict=False))
    used = set(matched.values())
    return Match(
        {formal: matched[formal] for formal in formals if formal in matched},
        tuple(at for at in range(len(names)) if at not in used),
    )


def match_arguments(
    formals: tuple[str, ...], args: Sequence[Value], names: tuple[str, ...], call: Value
) -> Match:
    """Match, or raise R's error for the call."""
    try:
        match = match_names(formals, names)
    except RError as error:
        error.call = call
        raise
    if match.rest and "..." not in formals:
        exprs = [expression_of(args[at]) for at in match.rest]
        listing = Call(Symbol("f"), exprs, [names[at] for at in match.rest])
        plural = "s" if len(exprs) > 1 else ""
        raise RError(f"unused argument{plural} {current().deparse_simply(listing)[1:]}", call)
    return match


def written_arguments(call: Call, env: Environment) -> tuple[Sequence[Value], tuple[str, ...]]:
    """A call's arguments and their names as `match.call` shows them: `...` from `env` is spelt
    out as constants and `..1`, `..2`."""
    exprs: list[Value] = []
    names: list[str] = []
    for name, expr in zip(call.names, call.args, strict=True):
        if expr is not DOTS:
            exprs.append(expr)
            names.append(name)
        elif isinstance(dots := env.find("..."), Dots):
            for position, arg in enumerate(map(expression_of, dots.values), 1):
                exprs.append(Symbol(f"..{position}") if type(arg) in (Symbol, Call) else arg)
            names += dots.names
    return exprs, tuple(names)


def matched_call(
    function: Value,
    formals: tuple[str, ...],
    args: Sequence[Value],
    names: tuple[str, ...],
) -> Call:
    """R's `match.call`: a call of `function` with every argument under its full name."""
    match = match_arguments(formals, args, names, None)
    pairs: list[tuple[str, Value]] = []
    for formal in formals:
        if formal == "...":
            pairs += [(names[at], args[at]) for at in match.rest]
        elif formal in match.positions and args[match.positions[formal]] is not MISSING:
            pairs.append((formal, args[match.positions[formal]]))
    return Call(function, [expression_of(arg) for _, arg in pairs], [name for name, _ in pairs])


def match_choice(text: str, choices: Sequence[str]) -> str | None:
    """The choice that a string is, or uniquely begins."""
    if text in choices:
        return text
    candidates = [choice for choice in choices if text and choice and choice.startswith(text)]
    return candidates[0] if len(candidates) == 1 else None
