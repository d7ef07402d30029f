"""Pipes, which hand the value on their left to the call on their right."""

from __future__ import annotations

from minir.runtime import Builtin, Context, Promise, builtin, call, evaluate, visible
from minir.values import (
    NO_DOTS,
    Call,
    Dots,
    Environment,
    RError,
    Symbol,
    Value,
    fields,
    is_call,
    make_call,
)

_DOT = Symbol(".")


def _step(rhs: Value, env: Environment) -> Value:
    if is_call(rhs, "("):
        rhs = evaluate(rhs, env)
    if is_call(rhs, "function"):
        raise RError("Anonymous functions must be parenthesized.")
    if type(rhs) is not Call or is_call(rhs, "::", ":::"):
        return Call(rhs, [_DOT])
    if is_call(rhs, "{") or any(arg is _DOT for arg in rhs.args):
        return rhs
    return Call(rhs.function, (_DOT, *rhs.args), ("", *rhs.names))


def _without_assignment(chain: Call) -> Call:
    left, right = chain.args
    return make_call("%>%", left if chain.name == "%<>%" else _without_assignment(left), right)


def _piped(given: Promise, rhs: Promise) -> Value:
    return evaluate(_step(rhs.expr, rhs.env), Environment(rhs.env, {".": given}))


@builtin("%>%", visible=None)
def pipe(lhs: Promise, rhs: Promise) -> Value:
    """Pass a value to a call, as its first argument or wherever `.` stands.

    lhs: the value.
    rhs: the call.

    Example:
        library(magrittr)
        c(1, 4, 9) %>% sqrt() %>% sum()
    """
    start = lhs.expr
    while is_call(start, "%>%"):
        start = start.args[0]
    if is_call(start, "%<>%"):
        chain = make_call("%>%", _without_assignment(lhs.expr), rhs.expr)
        return evaluate(make_call("<-", start.args[0], chain), lhs.env)
    if start is not _DOT:
        return _piped(lhs, rhs)
    before = None if lhs.expr is _DOT else lhs.force()

    def sequence(value: Value) -> Value:
        return _piped(Promise(_DOT, rhs.env, call(before, value) if before else value), rhs)

    return visible(Builtin(sequence, visible=None))


@builtin("%<>%", visible=False)
def assignment_pipe(lhs: Promise, rhs: Promise) -> Value:
    """Pipe a variable into a call, and store the result in it."""
    return evaluate(make_call("<-", lhs.expr, make_call("quote", _piped(lhs, rhs))), lhs.env)


@builtin("%T>%")
def tee_pipe(lhs: Promise, rhs: Promise) -> Value:
    """Pipe a value into a call for its effect, and give the value back."""
    _piped(lhs, rhs)
    return lhs.force()


@builtin("%$%", visible=None)
def exposition_pipe(lhs: Value, rhs: Promise) -> Value:
    """Evaluate a call among the columns of a data frame."""
    return evaluate(rhs.expr, Environment(rhs.env, fields(lhs) | {".": lhs}))


_ALIASES = {
    "extract": "[",
    "extract2": "[[",
    "add": "+",
    "subtract": "-",
    "multiply_by": "*",
    "divide_by": "/",
    "raise_to_power": "^",
    "equals": "==",
    "not": "!",
    "is_in": "%in%",
    "is_greater_than": ">",
    "is_less_than": "<",
    "set_colnames": "colnames<-",
    "set_rownames": "rownames<-",
}


@builtin(
    "extract",
    "extract2",
    "add",
    "subtract",
    "multiply_by",
    "divide_by",
    "raise_to_power",
    "equals",
    "not",
    "is_in",
    "is_greater_than",
    "is_less_than",
    "set_colnames",
    "set_rownames",
)
def alias(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """An operator under a name that reads well in a pipeline."""
    return call(_ALIASES[ctx.generic], dots)
