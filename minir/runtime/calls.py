"""Evaluating R expressions, and calling R functions from Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from minir.values import (
    DOTS,
    MISSING,
    Call,
    Closure,
    Dots,
    Environment,
    Function,
    RError,
    Symbol,
    Value,
    current,
    wrap,
)

from .closures import call_closure
from .dispatch import apply
from .lookup import function_named, variable
from .parameters import r_name
from .promises import Promise, expression_of


def evaluate(expr: Value, env: Environment) -> Value:
    """The value of an expression. A call that keeps being evaluated is compiled."""
    interpreter = current()
    if type(expr) is Call:
        if expr.compiled_for is interpreter.generation:
            return expr.compiled(env)
        expr.evaluations += 1
        if expr.evaluations > interpreter.compile_after:
            return interpreter.compile(expr, env)(env)
        return apply_call(callee(expr, env), expr, env)
    interpreter.visible = True
    if type(expr) is Symbol:
        return variable(env, expr.name)
    return expr.force() if isinstance(expr, Promise) else expr


def callee(call: Call, env: Environment) -> Function:
    """The function that a call calls."""
    head = call.function
    if type(head) is Symbol:
        return function_named(env, head.name, call)
    if type(head) is str:
        return function_named(env, head, call)
    return callable_value(evaluate(head, env))


def callable_value(value: Value) -> Function:
    if not isinstance(value, Function):
        raise RError("attempt to apply non-function", current().frame_call())
    return value


def promise_arguments(call: Call, env: Environment) -> tuple[list[Value], tuple[str, ...]]:
    """A call's arguments as promises, with `...` spelt out, and their names."""
    args = [
        Promise(expr, env) if type(expr) is Call or type(expr) is Symbol else expr
        for expr in call.args
    ]
    if DOTS not in call.args:
        return args, call.names
    spliced: list[Value] = []
    names: list[str] = []
    for name, expr, arg in zip(call.names, call.args, args, strict=True):
        if expr is not DOTS:
            spliced.append(arg)
            names.append(name)
        elif isinstance(dots := env.find("..."), Dots):
            spliced += dots.values
            names += dots.names
        else:
            raise RError("'...' used in an incorrect context", current().frame_call())
    return spliced, tuple(names)


def apply_call(function: Function, call: Call, env: Environment) -> Value:
    """Call a function on the arguments that a call spells out."""
    if type(function) is Closure:
        args, names = promise_arguments(call, env)
        return call_closure(function, args, names, call, env)
    if getattr(function, "name", None) in _QUOTING:
        return apply(function, [Promise(expr, env) for expr in call.args], call.names, call, env)
    args, names = promise_arguments(call, env)
    return apply(function, args, names, call, env)


_QUOTING = frozenset(
    {"quote", "substitute", "expression", "missing", "~", "function", "alist", "$"}
)
"""Builtins that take their arguments as written, so that `...` stays a symbol."""


def call_with(
    function: Function | str,
    args: Sequence[Value],
    names: Sequence[str] | None = None,
    env: Environment | None = None,
    shown: Call | None = None,
) -> Value:
    """Call a function on R values or promises. `shown` is the call that errors show.

    A string names a built-in function ("paste", "MASS::lda"), whatever the user has defined.
    """
    interpreter = current()
    names = ("",) * len(args) if names is None else tuple(names)
    if shown is None:
        head = Symbol(function.rpartition("::")[2] if isinstance(function, str) else "FUN")
        shown = Call(head, [expression_of(arg) for arg in args], names)
    target = interpreter.builtin(function) if isinstance(function, str) else function
    return apply(target, list(args), names, shown, env or interpreter.calling_env)


def call(function: Function | str, /, *args: Any, **named: Any) -> Value:
    """Call an R function the way R code would: `call("paste", x, dots, sep="")`.

    Arguments go through `wrap`, a `Dots` is spliced in, `na_rm` means `na.rm`, and a named
    argument that is `MISSING` is left out.
    """
    values: list[Value] = []
    names: list[str] = []
    for arg in args:
        if isinstance(arg, Dots):
            values += arg.values
            names += arg.names
        else:
            values.append(arg if isinstance(arg, Promise) else wrap(arg))
            names.append("")
    for name, arg in named.items():
        if arg is not MISSING:
            values.append(arg if isinstance(arg, Promise) else wrap(arg))
            names.append(r_name(name))
    return call_with(function, values, names)
