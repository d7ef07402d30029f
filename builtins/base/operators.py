"""The arithmetic, comparison and logical operators as functions."""

from __future__ import annotations

from collections.abc import Callable

from minir.runtime import Promise, builtin, call
from minir.runtime.arithmetic import BINARY, UNARY
from minir.values import MISSING, Logical, RError, Value, box


def _operator(name: str, purpose: str) -> Callable[..., Value]:
    binary, unary = BINARY[name], UNARY.get(name)

    def operate(e1: Value, e2: Value = MISSING) -> Value:
        if e2 is not MISSING:
            return binary(e1, e2)
        if unary is None:
            raise RError("invalid unary operator")
        return unary(e1)

    operate.__doc__ = f"{purpose}, element by element; the shorter operand is recycled."
    return operate


builtin("+", dispatch="Ops", primitive=True)(_operator("+", "Add"))
builtin("-", dispatch="Ops", primitive=True)(_operator("-", "Subtract or negate"))
builtin("*", dispatch="Ops", primitive=True)(_operator("*", "Multiply"))
builtin("/", dispatch="Ops", primitive=True)(_operator("/", "Divide"))
builtin("^", dispatch="Ops", primitive=True)(_operator("^", "Raise to a power"))
builtin("%%", dispatch="Ops", primitive=True)(_operator("%%", "The remainder of a division"))
builtin("%/%", dispatch="Ops", primitive=True)(_operator("%/%", "Divide and round down"))
builtin("==", dispatch="Ops", primitive=True)(_operator("==", "Test for equality"))
builtin("!=", dispatch="Ops", primitive=True)(_operator("!=", "Test for a difference"))
builtin("<", dispatch="Ops", primitive=True)(_operator("<", "Test for less than"))
builtin(">", dispatch="Ops", primitive=True)(_operator(">", "Test for greater than"))
builtin("<=", dispatch="Ops", primitive=True)(_operator("<=", "Test for at most"))
builtin(">=", dispatch="Ops", primitive=True)(_operator(">=", "Test for at least"))
builtin("&", dispatch="Ops", primitive=True)(_operator("&", "Test that both are true"))
builtin("|", dispatch="Ops", primitive=True)(_operator("|", "Test that either is true"))


@builtin("!", dispatch="Ops", primitive=True)
def not_(x: Value) -> Value:
    """Turn TRUE into FALSE and FALSE into TRUE."""
    return UNARY["!"](x)


@builtin("xor")
def xor(x: Value, y: Value) -> Value:
    """Whether exactly one of two values is true, element by element."""
    return call("&", call("|", x, y), call("!", call("&", x, y)))


def _is_single(x: Value, truth: int) -> bool:
    vector = box(x)
    return type(vector) is Logical and vector.data.tolist() == [truth]


@builtin("isTRUE")
def is_true(x: Value) -> bool:
    """Whether a value is a single TRUE, and so neither NA nor a longer vector.

    x: any value.

    Example:
        isTRUE(all.equal(0.1 + 0.2, 0.3))
    """
    return x is True or _is_single(x, 1)


@builtin("isFALSE")
def is_false(x: Value) -> bool:
    """Whether a value is a single FALSE."""
    return x is False or _is_single(x, 0)


@builtin("%||%")
def or_else(x: Value, y: Promise) -> Value:
    """The first value, unless it is NULL, and then the second."""
    return y.force() if x is None else x
