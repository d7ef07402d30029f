"""Asking for compilation. minir compiles any code that runs often, so results never differ."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import Function, RError, Value, current


class _Level:
    value = 3


@builtin("cmpfun")
def compiled_function(f: Value, options: Value = None) -> Value:
    """The function itself, which minir compiles once it has been called a few times."""
    if not isinstance(f, Function):
        raise RError("cannot compile a non-function")
    return f


@builtin("enableJIT")
def enable_jit(level: int) -> int:
    """Record a level of compilation, and give the former one. minir compiles at any level."""
    state = current().state(_Level)
    former, state.value = state.value, state.value if level < 0 else level
    return former
