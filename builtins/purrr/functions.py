"""Functions that make, or repeat, other functions."""

from __future__ import annotations

from functools import reduce
from typing import Literal

from minir.runtime import (
    Builtin,
    Context,
    Promise,
    builtin,
    call,
    call_with,
    evaluate,
)
from minir.values import (
    NO_DOTS,
    Call,
    Character,
    Dots,
    Function,
    LazyDots,
    List,
    Value,
    as_str,
    make_call,
)

from ..rlang.quosures import as_function, capture_dots, dots_values
from .mapping import as_mapper


@builtin("possibly", "safely")
def guarded(ctx: Context, _f: Value, otherwise: Value = None, quiet: bool = True) -> Value:
    """A function that gives a default, or the error, where the original would stop."""
    function, reports = as_function(_f), ctx.generic == "safely"

    def attempt(dots: Dots = NO_DOTS) -> Value:
        def failed(error: Value) -> Value:
            return {"result": otherwise, "error": error} if reports else otherwise

        def run() -> Value:
            result = call(function, dots)
            return {"result": result, "error": None} if reports else result

        return call("tryCatch", Promise(Call(Builtin(run)), ctx.env), error=Builtin(failed))

    return Builtin(attempt)


@builtin("quietly")
def quietly(ctx: Context, _f: Value) -> Value:
    """A function that gives back its output, warnings and messages instead of showing them."""
    function = as_function(_f)

    def attempt(dots: Dots = NO_DOTS) -> Value:
        results: list[Value] = []
        heard: dict[str, list[str | None]] = {"warning": [], "message": []}

        def recorder(kind: str) -> Value:
            def record(condition: Value) -> Value:
                heard[kind].append(as_str(call("conditionMessage", condition)))
                return call("invokeRestart", f"muffle{kind.title()}")

            return Builtin(record)

        def run() -> None:
            results.append(call(function, dots))

        def listen() -> None:
            handlers = {kind: recorder(kind) for kind in heard}
            call("withCallingHandlers", Promise(Call(Builtin(run)), ctx.env), **handlers)

        quiet = make_call("invisible", Call(Builtin(listen)))
        lines = call("capture.output", Promise(quiet, ctx.env))
        return {
            "result": results[0],
            "output": call("paste", lines, collapse="\n"),
            "warnings": Character(heard["warning"]),
            "messages": Character(heard["message"]),
        }

    return Builtin(attempt)


@builtin("negate")
def negate(_p: Value) -> Value:
    """The opposite of a test."""
    return call("Negate", as_mapper(_p))


@builtin("partial")
def partial(_f: Value, dots: LazyDots = NO_DOTS) -> Value:
    """A function with some arguments filled in; they are evaluated at each call."""
    function, given = as_function(_f), capture_dots(dots)

    def filled(dots: Dots = NO_DOTS) -> Value:
        first = Dots([Promise(quo.expr, quo.env) for quo in given], [quo.name for quo in given])
        return call(function, first, dots)

    return Builtin(filled)


@builtin("compose")
def compose(dots: Dots, _dir: Literal["backward", "forward"] = "backward") -> Value:
    """One function that applies several, by default from the last to the first."""
    first, *rest = map(as_function, dots.values[:: -1 if _dir == "backward" else 1])

    def composed(dots: Dots = NO_DOTS) -> Value:
        return reduce(lambda value, function: call(function, value), rest, call(first, dots))

    return Builtin(composed)


@builtin("rerun")
def rerun(_n: int, expr: Promise) -> Value:
    """A list of the values of code that is run several times."""
    return List([evaluate(expr.expr, expr.env) for _ in range(_n)])


@builtin("rbernoulli")
def rbernoulli(n: Value, p: Value = 0.5) -> Value:
    """Random TRUE or FALSE values."""
    return call(">", call("runif", n), call("-", 1.0, p))


@builtin("exec")
def execute(_fn: Function, dots: LazyDots = NO_DOTS) -> Value:
    """Call a function, or its name, on arguments that may be spliced in with `!!!`."""
    pairs = dots_values(dots)
    return call_with(_fn, [value for _, value in pairs], [name for name, _ in pairs])
