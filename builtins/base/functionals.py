"""Folding, filtering and searching with a function."""

from __future__ import annotations

from collections.abc import Iterator

from minir.runtime import Context, Promise, builtin, call
from minir.runtime.dispatch import apply
from minir.values import (
    BOXES,
    DOTS,
    MISSING,
    NA_INT,
    NO_DOTS,
    Call,
    Closure,
    Definition,
    Environment,
    Function,
    List,
    Symbol,
    Value,
    as_logicals,
    length_of,
    make_call,
)

from .iteration import INDEX, all_results, as_sequence, direct_runner, results_over, simplified

_F = Symbol("f")
_ELEMENT = make_call("[[", Symbol("x"), INDEX)


@builtin("Reduce")
def reduce(
    ctx: Context,
    f: Function,
    x: Value,
    init: Value = MISSING,
    right: bool = False,
    accumulate: bool = False,
    simplify: bool = True,
) -> Value:
    """Combine the elements of a vector one after another with a function of two arguments.

    init: a value to start from.
    right: whether to start from the last element.
    accumulate: whether to return every intermediate result.

    Example:
        Reduce(`+`, 1:5, accumulate = TRUE)
    """
    step = -1 if right else 1
    elements = as_sequence(x).items()[::step]
    if init is MISSING:
        if not elements:
            return None
        init, *elements = elements
    so_far = Symbol("init")
    shown = Call(_F, (so_far, _ELEMENT)[::step])
    variables = {"f": f, "x": x}
    env = Environment(ctx.env, variables)
    results = [init]
    direct, count = direct_runner(f), length_of(x)
    for at, element in enumerate(elements, 1 + count - len(elements)):
        if direct and type(init) in BOXES and type(element) in BOXES:
            init = direct((element, init) if right else (init, element), shown.names, shown, env)
        else:
            variables["init"], variables["i"] = init, count - at + 1 if right else at
            args = [Promise(so_far, env, init), Promise(_ELEMENT, env, element)]
            init = apply(f, args[::step], shown.names, shown, env)
        if accumulate:
            results.append(init)
    if not accumulate:
        return init
    steps = List(results[::step])
    return simplified(steps) if simplify and set(map(length_of, results)) == {1} else steps


@builtin("Filter")
def filter_(ctx: Context, f: Function, x: Value) -> Value:
    """The elements for which a function gives TRUE.

    Example:
        Filter(function(n) n %% 2 == 0, 1:10)
    """
    verdicts = List(all_results(as_sequence(x), f, NO_DOTS, ctx.env))
    kept = (as_logicals(call("unlist", verdicts, use_names=False)) == 1).nonzero()[0]
    return call("[", x, kept + 1)


def _matches(ctx: Context, f: Function, x: Value, right: bool) -> Iterator[tuple[int, Value]]:
    numbered = list(enumerate(as_sequence(x).items(), 1))[:: -1 if right else 1]
    elements = (element for _, element in numbered)
    verdicts = results_over(elements, f, NO_DOTS, ctx.env, x, Call(_F, [_ELEMENT]))
    for pair, verdict in zip(numbered, verdicts, strict=True):
        if call("if", verdict, True, False):
            yield pair


@builtin("Position")
def position(
    ctx: Context, f: Function, x: Value, right: bool = False, nomatch: Value = NA_INT
) -> Value:
    """Where the first element is for which a function gives TRUE."""
    return next((at for at, _ in _matches(ctx, f, x, right)), nomatch)


@builtin("Find")
def find(ctx: Context, f: Function, x: Value, right: bool = False, nomatch: Value = None) -> Value:
    """The first element for which a function gives TRUE."""
    return next((element for _, element in _matches(ctx, f, x, right)), nomatch)


@builtin("Negate")
def negate(ctx: Context, f: Function) -> Value:
    """A function that gives the opposite answer."""
    body = make_call("!", Call(_F, [DOTS]))
    return Closure(Definition({"...": MISSING}, body), Environment(ctx.env, {"f": f}))
