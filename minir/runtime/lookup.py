"""Finding variables and functions."""

from __future__ import annotations

from minir.values import (
    MISSING,
    UNBOUND,
    Binding,
    Dots,
    Environment,
    Function,
    RError,
    Symbol,
    Value,
    current,
)

from .promises import dots_position, force


def missing_argument(env: Environment, name: str) -> RError:
    return RError(
        f'argument "{name}" is missing, with no default',
        getattr(env, "call", None),
        ("evalError", "missingArgError"),
    )


def dots_element(env: Environment, position: int) -> Value:
    dots = env.find("...")
    if not isinstance(dots, Dots):
        raise RError(f"..{position} used in an incorrect context, no ... to look in")
    if position > len(dots):
        noun = "element" if position == 1 else "elements"
        raise RError(f"the ... list contains fewer than {position} {noun}")
    return force(dots.values[position - 1])


def variable(env: Environment, name: str) -> Value:
    """The value of a symbol."""
    owner: Environment | None = env
    while owner is not None:
        if name in owner.vars:
            value = owner.vars[name]
            if isinstance(value, Binding):
                return value.read(owner, name)
            if value is MISSING:
                raise missing_argument(env, name)
            if name == "...":
                raise RError("'...' used in an incorrect context", current().frame_call())
            return value
        owner = owner.parent
    position = dots_position(name)
    if position:
        return dots_element(env, position)
    raise current().unknown_name(
        f"object '{name}' not found", name, env, getattr(env, "call", None)
    )


def _function_in(env: Environment, name: str) -> Function | None:
    value = env.vars[name]
    if isinstance(value, Binding) and getattr(value, "may_be_function", True):
        value = value.read(env, name)
    elif value is MISSING:
        raise missing_argument(env, name)
    return value if isinstance(value, Function) else None


def find_function(env: Environment | None, name: str) -> Function | None:
    """The nearest function of this name; other variables are skipped."""
    while env is not None:
        if name in env.vars:
            function = _function_in(env, name)
            if function is not None:
                return function
        if env.label == "R_GlobalEnv":
            cache = current().attached_functions
            function = cache.get(name, UNBOUND)
            if function is UNBOUND:
                function = cache[name] = find_function(env.parent, name)
            return function
        env = env.parent
    return None


def function_named(env: Environment, name: str, call: Value) -> Function:
    function = find_function(env, name)
    if function is None:
        raise current().unknown_name(f'could not find function "{name}"', name, env, call)
    return function


class NotAFunction(RError):
    """A value neither is a function nor names one."""


def match_function(value: Value, env: Environment, expr: Value = None) -> Function:
    """R's `match.fun`: a function, or the one that a string or symbol names.

    Failing that, `expr`, the code that gave the value, may name one, as after `sum <- 0`.
    """
    if isinstance(value, Function):
        return value
    name = value.name if type(value) is Symbol else value
    if type(name) is not str:
        if type(expr) is Symbol:
            return match_function(expr, env)
        text = current().deparse_simply(value if expr is None else expr)
        raise NotAFunction(f"'{text}' is not a function, character or symbol")
    function = find_function(env, name)
    if function is None:
        raise RError(f"object '{name}' of mode 'function' was not found")
    return function
