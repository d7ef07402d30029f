"""What can be known about R code without running it."""

from __future__ import annotations

from collections.abc import Iterator

from minir.runtime.builtin import Builtin
from minir.runtime.promises import Promise
from minir.values import (
    DOTS,
    UNBOUND,
    ActiveBinding,
    Binding,
    Call,
    Definition,
    Environment,
    Function,
    Symbol,
    Value,
    current,
    is_call,
)

ASSIGNMENTS = ("<-", "=", "<<-")
LOOPS = ("for", "while", "repeat")
OPERATORS = frozenset(
    {
        "+",
        "-",
        "*",
        "/",
        "^",
        "%%",
        "%/%",
        "==",
        "!=",
        "<",
        ">",
        "<=",
        ">=",
        "&",
        "|",
        "!",
        ":",
        "(",
    }
)
_SUBSCRIPTS = frozenset({"[", "[[", "$"})
_PURE_BUILTINS = frozenset(
    {
        "abs",
        "c",
        "ceiling",
        "cos",
        "exp",
        "floor",
        "is.na",
        "is.null",
        "length",
        "log",
        "max",
        "min",
        "round",
        "sin",
        "sqrt",
        "sum",
    }
)
"""Primitives that evaluate all their arguments and, on plain values, do nothing but compute."""
_REFLECTION = frozenset(
    {
        "substitute",
        "missing",
        "eval",
        "evalq",
        "environment",
        "sys.frame",
        "sys.function",
        "match.call",
        "UseMethod",
        "NextMethod",
        "delayedAssign",
    }
)


def parts(expr: Value) -> Iterator[Value]:
    """An expression and everything inside it."""
    pending = [expr]
    while pending:
        part = pending.pop()
        yield part
        if type(part) is Call:
            pending.append(part.function)
            pending += part.args


def has_loop(expr: Value) -> bool:
    return any(is_call(part, *LOOPS) for part in parts(expr))


def weight(expr: Value) -> int:
    """A measure of the work of running some code once: its number of nodes."""
    return sum(1 for _ in parts(expr))


def root_name(place: Value) -> str | None:
    """The variable that an assignment to `place` changes."""
    while type(place) is Call and place.args:
        place = place.args[0]
    return place.name if type(place) is Symbol else place if type(place) is str else None


def assigned_names(expr: Value, operators: tuple[str, ...] = ("<-", "=", "for")) -> set[str]:
    names = {
        root_name(part.args[0]) for part in parts(expr) if is_call(part, *operators) and part.args
    }
    return {name for name in names if name}


def is_reflective(expr: Value) -> bool:
    return any(type(part) is Symbol and part.name in _REFLECTION for part in parts(expr))


def is_variable(expr: Value) -> bool:
    return type(expr) is Symbol and not expr.name.startswith("..")


def is_ordinary(call: Call) -> bool:
    """Whether a call's arguments are just those that it spells out."""
    return DOTS not in call.args


def known_function(env: Environment, name: str) -> Function | None:
    """The function that a name finds now, if that can be told without running R code."""
    for scope in env.chain():
        value = scope.vars.get(name, UNBOUND)
        if type(value) is ActiveBinding or (isinstance(value, Promise) and not value.forced):
            return None
        if isinstance(value, Promise):
            value = value.value
        elif isinstance(value, Binding) and getattr(value, "may_be_function", False):
            value = value.read(scope, name)
        if isinstance(value, Function):
            return value
    return None


def _is_pure_name(name: str | None, env: Environment) -> bool:
    if name in OPERATORS or name in _SUBSCRIPTS:
        return name not in current().redefined_syntax
    if name not in _PURE_BUILTINS:
        return False
    function = known_function(env, name)
    return type(function) is Builtin and function.name == name


def operands(call: Call) -> tuple[Value, ...]:
    """The arguments that a pure call evaluates."""
    return call.args[:1] if call.name == "$" else call.args


def pure_reads(expr: Value, env: Environment) -> list[str] | None:
    """The variables of an expression that only computes, or `None` if it may do more."""
    if type(expr) is Symbol:
        return [expr.name] if is_variable(expr) else None
    if type(expr) is not Call:
        return []
    if not _is_pure_name(expr.name, env):
        return None
    names: list[str] = []
    for operand in operands(expr):
        inner = pure_reads(operand, env)
        if inner is None:
            return None
        names += inner
    return names


class Strictness:
    """Which parameters a function is sure to evaluate before anything else can happen, and
    whether anything else happens at all."""

    def __init__(self, definition: Definition, env: Environment) -> None:
        self._env = env
        self._formals = definition.formals
        self._overwritten: set[str] = set()
        self.forced: set[str] = set()
        self.only_computes = self._visit(definition.body, True)

    def _visit(self, expr: Value, is_certain: bool) -> bool:
        """Walk in the order of evaluation; false at the first thing that may have an effect."""
        if type(expr) is Symbol:
            if is_certain and expr.name not in self._overwritten:
                self.forced.add(expr.name)
            return is_variable(expr) and type(self._formals.get(expr.name)) is not Call
        if type(expr) is not Call:
            return True
        name, args = expr.name, expr.args
        if name in current().redefined_syntax:
            return False
        if name == "{":
            for statement in args:
                if not self._visit(statement, is_certain):
                    return False
                is_certain = is_certain and not any(is_call(p, "return") for p in parts(statement))
            return True
        if name in ("if", "&&", "||") and args:
            return self._visit(args[0], is_certain) and all(self._visit(a, False) for a in args[1:])
        if name in ("<-", "=") and len(args) == 2 and type(args[0]) is Symbol:
            is_quiet = self._visit(args[1], is_certain)
            self._overwritten.add(args[0].name)
            return is_quiet
        if name == "return" or _is_pure_name(name, self._env):
            return all(self._visit(operand, is_certain) for operand in operands(expr))
        function = known_function(self._env, name) if name and name not in self._formals else None
        if (
            type(function) is Builtin
            and (function.eager or function.dispatch)
            and expr.names
            and not any(expr.names)
        ):
            self._visit(args[0], is_certain)
        return False
