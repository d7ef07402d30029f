"""Lazy arguments."""

from __future__ import annotations

from minir.values import (
    MISSING,
    UNBOUND,
    Binding,
    Call,
    Dots,
    Environment,
    RError,
    Symbol,
    Value,
    current,
)

_UNDER_EVALUATION = object()


class Promise(Binding):
    """An expression that is evaluated in `env` when first needed, and only once."""

    __slots__ = ("env", "expr", "value")

    def __init__(self, expr: Value, env: Environment, value: Value = UNBOUND) -> None:
        self.expr = expr
        self.env = env
        self.value = value

    @property
    def forced(self) -> bool:
        return self.value is not UNBOUND and self.value is not _UNDER_EVALUATION

    def force(self) -> Value:
        value = self.value
        if value is UNBOUND:
            expr, env = self.expr, self.env
            self.value = _UNDER_EVALUATION
            try:
                interpreter = current()
                if type(expr) is Call and expr.compiled_for is interpreter.generation:
                    value = expr.compiled(env)
                else:
                    value = interpreter.evaluate(expr, env)
            finally:
                self.value = value
        elif value is _UNDER_EVALUATION:
            raise RError(
                "promise already under evaluation: recursive default argument reference or "
                "earlier problems?",
                current().frame_call(),
            )
        return value

    def read(self, env: Environment, name: str) -> Value:
        value = self.value
        return self.force() if value is UNBOUND or value is _UNDER_EVALUATION else value


class Default(Promise):
    """The default of a parameter that the caller left out."""

    __slots__ = ()


def force(argument: Value) -> Value:
    """The value of an argument, which may or may not be a promise."""
    return argument.force() if isinstance(argument, Promise) else argument


def expression_of(argument: Value) -> Value:
    """What the caller wrote for an argument."""
    return argument.expr if isinstance(argument, Promise) else argument


def dots_position(name: str) -> int | None:
    """For a name such as `..2`, its number."""
    return int(name[2:]) if name.startswith("..") and name[2:].isdecimal() else None


def is_missing(env: Environment, name: str, default_counts: bool = True) -> bool:
    """R's `missing`: it follows an argument that was only passed along."""
    position = dots_position(name)
    binding = env.vars.get("..." if position else name)
    if isinstance(binding, Dots):
        if len(binding) < (position or 1):
            return True
        binding = binding.values[position - 1] if position else None
    if type(binding) is Default:
        return default_counts
    return binding is MISSING or (
        type(binding) is Promise and binding.env is not env and passes_on_nothing(binding)
    )


def passes_on_nothing(argument: Value) -> bool:
    """Whether an argument just names a parameter that its own caller left out."""
    return (
        type(argument) is Promise
        and argument.value is UNBOUND
        and type(argument.expr) is Symbol
        and is_missing(argument.env, argument.expr.name, False)
    )
