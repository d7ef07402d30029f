"""`sapply` and its relatives as a native loop, when the function works on scalars."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from minir.runtime.builtin import Builtin
from minir.runtime.promises import Promise, force
from minir.values import (
    BOXES,
    UNBOUND,
    Call,
    Closure,
    Dots,
    Environment,
    Symbol,
    Value,
    Vector,
    current,
    make_call,
)

from .analysis import weight
from .loops import HOT_WORK
from .ownership import own

_INDEX, _RESULTS = Symbol("i"), Symbol("results")


def native_results(
    function: Closure,
    source: Vector,
    dots: Dots,
    done: Sequence[Value],
    caller: Environment,
) -> list[Value] | None:
    """The results of `FUN(X[[i]], ...)` that follow those already `done`; or `None`, with nothing
    done, where native code would not pay."""
    kind, count = type(done[-1]), len(source)
    is_hot = count * (weight(function.definition.body) + 20) > HOT_WORK
    if kind not in (bool, int, float) or not (is_hot or current().compiles_at_once):
        return None
    if any(isinstance(arg, Promise) and not arg.forced for arg in dots.values):
        return None
    from .native.region import Region

    exceptions: dict[int, Value] = {}

    def keep(value: Value) -> Value:
        """Native code lets a result of the usual type through, and leaves the others to this."""
        exceptions[env.get("i")] = value
        return kind()

    extras = {f"extra {at}": force(arg) for at, arg in enumerate(dots.values)}
    variables = {"X": source, "FUN": function, "keep": Builtin(keep, f"keep {kind.__name__}")}
    env = Environment(caller, {"results": BOXES[kind](np.zeros(count)), **variables, **extras})
    element = make_call("[[", Symbol("X"), _INDEX)
    call = Call(Symbol("FUN"), (element, *map(Symbol, extras)), ("", *dots.names))
    body = make_call("<-", make_call("[", _RESULTS, _INDEX), make_call("keep", call))
    own(env, "results", "[", env, False)
    region = Region(make_call("for", _INDEX, None, body), is_body=False, tolerates_exits=False)
    if region.run(env, range(len(done) + 1, count + 1)) is UNBOUND:
        return None
    results = env.get("results").items()
    for position, value in exceptions.items():
        results[position - 1] = value
    return results[len(done) :]
