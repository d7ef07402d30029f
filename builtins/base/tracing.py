"""Reporting the calls of a function."""

from __future__ import annotations

from minir.runtime import (
    Builtin,
    Context,
    Promise,
    builtin,
    invisible,
    match_function,
    visible,
    write,
)
from minir.runtime.dispatch import apply
from minir.values import (
    NO_DOTS,
    UNBOUND,
    Call,
    Closure,
    Definition,
    Environment,
    Function,
    LazyDots,
    Symbol,
    Value,
    as_integers,
    as_str,
    current,
    is_call,
    make_call,
    unsupported,
)


class _Traced:
    """The functions that are being traced: where each is bound, and what it was."""

    def __init__(self) -> None:
        self.originals: dict[str, tuple[Environment, Value]] = {}


def _name(what: Promise) -> str:
    is_function = type(what.expr) is Symbol and isinstance(what.force(), Function)
    return as_str(what.expr if is_function else what.force(), "what")


def _announcing(name: str, function: Function) -> Function:
    def announce(ctx: Context, dots: LazyDots = NO_DOTS) -> Value:
        shown = ctx.call if type(function) is Closure else Symbol(name)
        write(f"trace: {current().deparse_simply(shown)}\n")
        return apply(function, dots.values, dots.names, ctx.call, ctx.env)

    return Builtin(announce, name, visible=None)


@builtin(".announceTrace", visible=False)
def announce_trace(ctx: Context, place: str) -> None:
    """Say which call the tracer is about to run in."""
    write(f"Tracing {current().deparse_simply(getattr(ctx.env, 'call', None))} {place} \n")


def _step(tracer: Value, place: str, announced: bool) -> Call:
    code = (
        Call(Symbol(tracer) if type(tracer) is str else tracer)
        if isinstance(tracer, (Function, str))
        else tracer
    )
    return make_call("{", *[make_call(".announceTrace", place)] * announced, code)


@builtin("trace", visible=None)
def trace(
    ctx: Context,
    what: Promise,
    tracer: Value = None,
    exit: Value = None,
    at: Value = None,
    print: bool = True,
) -> Value:
    """Report each call of a function, or run some code when it starts or ends.

    what: a function, or its name.
    tracer, exit: quoted code, or a function, to run at the start and at the end.
    at: the steps of the body before which `tracer` runs, in place of the start.
    """
    name, originals = _name(what), current().state(_Traced).originals
    untrace(what)
    function = match_function(name, ctx.env)
    home = ctx.env.owner(name) if type(function) is Closure else None
    home = home or current().global_env
    if tracer is None and exit is None:
        originals[name] = home, home.get(name, UNBOUND)
        return invisible(home.set(name, _announcing(name, function)))
    if type(function) is not Closure:
        raise unsupported("a tracer in a built-in function")
    body = function.definition.body
    steps = list(body.args) if is_call(body, "{") else [body]
    for number in sorted(as_integers(at).tolist(), reverse=True):
        steps.insert(number - 2, _step(tracer, f"step {number}", print))
    if tracer is not None and at is None:
        steps.insert(0, _step(tracer, "on entry", print))
    if exit is not None:
        steps.insert(0, make_call("on.exit", _step(exit, "on exit", print)))
    originals[name] = home, function
    home.set(name, Closure(Definition(function.formals(), make_call("{", *steps)), function.env))
    return visible(name)


@builtin("untrace", visible=False)
def untrace(what: Promise) -> None:
    """Stop tracing a function."""
    name = _name(what)
    if traced := current().state(_Traced).originals.pop(name, None):
        home, original = traced
        if original is UNBOUND:
            del home.vars[name]
        else:
            home.set(name, original)


@builtin("tracemem")
def tracemem(x: Value) -> str:
    """The address of an object. Unlike R, minir does not go on to report its copies."""
    current().console.write_error("tracemem: minir does not report copies\n")
    return f"<{id(getattr(x, 'data', x)):#x}>"


@builtin("untracemem", visible=False)
def untracemem(x: Value) -> None:
    """The counterpart of `tracemem`. As minir reports no copies, there is nothing to stop."""
