"""Restarts: named ways to go on after a condition."""

from __future__ import annotations

from typing import cast

from minir.runtime import Builtin, Promise, builtin, call, visible, write
from minir.runtime.conditions import Restart, Unwind
from minir.values import (
    NO_DOTS,
    Dots,
    Function,
    List,
    RError,
    Value,
    current,
    field,
    inherits,
    make_list,
)


def _described(restart: Restart) -> Value:
    return make_list({"name": restart.name, "exit": None}, "restart")


def _named(r: Value) -> Restart | None:
    name = r if type(r) is str else field(r, "name")
    return next((restart for restart in reversed(current().restarts) if restart.name == name), None)


@builtin("withRestarts", visible=None)
def with_restarts(expr: Promise, dots: Dots = NO_DOTS) -> Value:
    """Evaluate code with named functions that a handler can jump to."""
    interpreter = current()
    outer = interpreter.restarts
    added = [Restart(name, function) for name, function in reversed(list(dots.items()))]
    interpreter.restarts = (*outer, *added)
    try:
        return expr.force()
    except Unwind as jump:
        if not any(jump.target is restart for restart in added):
            raise
        function, arguments = cast(Restart, jump.target).function, jump.value
    finally:
        interpreter.restarts = outer
    function = function if isinstance(function, Function) else field(function, "handler")
    return None if function is None else call(function, arguments)


@builtin("tryInvokeRestart", visible=False)
def try_invoke_restart(r: Value, dots: Dots = NO_DOTS) -> None:
    """Jump to a restart if there is one of that name."""
    restart = _named(r)
    if restart is not None or r == "abort":
        raise Unwind(restart, dots)


@builtin("invokeRestart")
def invoke_restart(r: Value, dots: Dots = NO_DOTS) -> None:
    """Jump to a restart, such as "muffleWarning"."""
    try_invoke_restart(r, dots)
    raise RError(f"no 'restart' '{r if type(r) is str else field(r, 'name')}' found")


@builtin("findRestart")
def find_restart(name: str, cond: Value = None) -> Value:
    """The innermost restart of a name, or NULL."""
    restart = _named(name)
    return restart and _described(restart)


@builtin("computeRestarts")
def compute_restarts(cond: Value = None) -> Value:
    """All the restarts that are available, innermost first."""
    return List([_described(r) for r in (*reversed(current().restarts), Restart("abort"))])


@builtin("print.restart", visible=False)
def print_restart(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a restart's name."""
    write(f"<restart: {field(x, 'name')} >\n")
    return x


@builtin("callCC", visible=None)
def call_with_exit(fun: Function) -> Value:
    """Call a function with another that, when called, ends it with a value."""

    def leave(v: Value = None) -> None:
        raise Unwind(leave, v)

    try:
        return call(fun, Builtin(leave))
    except Unwind as jump:
        if jump.target is not leave:
            raise
        return visible(jump.value)


@builtin("isRestart")
def is_restart(x: Value) -> bool:
    """Whether an object describes a restart."""
    return inherits(x, "restart")
