"""Looking at the workspace without running any of the user's code."""

from __future__ import annotations

from collections.abc import Iterator

from minir.runtime import Builtin, Promise
from minir.runtime.packages import Source, find_builtin, package_index
from minir.values import (
    UNBOUND,
    ActiveBinding,
    Call,
    Environment,
    Function,
    List,
    Symbol,
    Value,
    current,
    dimnames_of,
    field,
    is_call,
    is_data_frame,
    is_matrix,
    names_of,
)


def _settled(env: Environment, name: str) -> Value:
    binding = env.vars.get(name, UNBOUND)
    if type(binding) is ActiveBinding or (isinstance(binding, Promise) and not binding.forced):
        return UNBOUND
    return env.get(name, UNBOUND)


def peek(expr: Value, env: Environment) -> Value:
    """The value of a constant, a name, `a$b`, `a[["b"]]` or `pkg::name`; otherwise `UNBOUND`."""
    if type(expr) is Symbol:
        owner = env.owner(expr.name)
        return UNBOUND if owner is None else _settled(owner, expr.name)
    if type(expr) is not Call:
        return expr
    if is_call(expr, "(") and expr.args:
        return peek(expr.args[0], env)
    if not is_call(expr, "$", "[[", "::") or len(expr.args) != 2:
        return UNBOUND
    left, right = expr.args
    name = right.name if type(right) is Symbol and expr.name != "[[" else right
    if type(name) is not str:
        return UNBOUND
    if expr.name == "::":
        found = find_builtin(f"{left.name}::{name}") if type(left) is Symbol else None
        return UNBOUND if found is None else found
    whole = peek(left, env)
    if isinstance(whole, Environment):
        return _settled(whole, name)
    return field(whole, name, UNBOUND) if isinstance(whole, List) else UNBOUND


def peek_function(name: str, env: Environment) -> Function | None:
    for scope in env.chain():
        if name in scope.vars and may_be_function(scope, name):
            value = _settled(scope, name)
            return value if isinstance(value, Function) else None
    return None


def may_be_function(env: Environment, name: str) -> bool:
    """Whether a variable is a function, as far as can be told without loading it."""
    binding = env.vars[name]
    if type(binding) is Source:
        return binding.may_be_function
    return isinstance(binding.value if isinstance(binding, Promise) else binding, Function)


def working_forms(name: str, function: Function) -> dict[str, Function]:
    """A function, or the usual methods of a built-in generic, which show its real arguments."""
    if not isinstance(function, Builtin) or function.dispatch != "generic":
        return {name: function}
    kinds = ("default", "formula")
    methods = {kind: find_builtin(f"{function.name}.{kind}") for kind in kinds}
    return {name: methods["default"] or function} | {
        f"{name}.{kind}": method for kind, method in methods.items() if method and kind != "default"
    }


def member_names(value: Value) -> list[str]:
    """The names of a list's elements, an environment's variables or a matrix's columns."""
    if isinstance(value, Environment):
        return list(value.vars)
    names = dimnames_of(value)[1] if is_matrix(value) else names_of(value)
    return [name for name in names or () if name]


def workspace_frames() -> Iterator[tuple[str, Value]]:
    """The user's data frames, newest first."""
    env = current().global_env
    for name in reversed(list(env.vars)):
        if is_data_frame(value := _settled(env, name)):
            yield name, value


def packages_with(name: str) -> list[str]:
    """The built-in packages that declare a name, attached or not."""
    return [package for package, names in package_index().items() if name in names]


def is_attached(package: str) -> bool:
    labels = (env.label for env in current().search_path())
    return package == "base" or f"package:{package}" in labels


def subcalls(expr: Value) -> Iterator[Call]:
    """Every call in an expression, outermost first."""
    waiting = [expr]
    while waiting:
        if type(part := waiting.pop()) is Call:
            yield part
            waiting += (*reversed(part.args), part.function)
