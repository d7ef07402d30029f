"""Native code for calls of builtins."""

from __future__ import annotations

from typing import TYPE_CHECKING

from minir.values import Call, Symbol

from . import state as words
from .arithmetic import OPERATIONS
from .callbacks import callback
from .reductions import REDUCTIONS, reduction
from .sampling import draw, exponential, sample
from .state import INTEGER
from .vectors import density_call, lazy
from .writer import ZERO, Scalar, Unsupported, of_kind

if TYPE_CHECKING:
    from .statements import Statements

_SIZES = {"length": words.LENGTH, "nrow": words.ROWS, "ncol": words.COLUMNS}


def _same_strings(out: Statements, call: Call, name: str) -> Scalar:
    left, right = (out.string(arg) for arg in call.args)
    out.settle()
    order = out.op(f"call i32 @PyUnicode_Compare(ptr {left}, ptr {right})")
    return out.logical(out.op(f"icmp {'eq' if name == '==' else 'ne'} i32 {order}, 0"))


def _inline(out: Statements, call: Call, name: str) -> Scalar:
    args = call.args
    if name in ("runif", "rnorm"):
        return draw(out, call, name, False).at(ZERO)
    if name == "rexp":
        return exponential(out, call)
    if name == "sample":
        return sample(out, call, lambda population: lazy(out, population), True).at(ZERO)
    if name == "dnorm":
        numbers, density = density_call(call)
        return density(out, *map(out.value, numbers))
    if any(call.names):
        raise Unsupported
    if name in ("[", "[[") and len(args) > 1:
        return out.element(call)
    if name in _SIZES and len(args) == 1:
        return of_kind(out.size(args[0], _SIZES[name]), INTEGER)
    if name in REDUCTIONS and len(args) == 1:
        return reduction(out, call, name)
    if name == "ifelse" and len(args) == 3:
        return out.choice(args[0], args[1], args[2], out.value)
    if name in ("&&", "||") and len(args) == 2:
        right = Call(Symbol("!"), [Call(Symbol("!"), [args[1]])])
        ways = (right, False) if name == "&&" else (True, right)
        return out.choice(args[0], *ways, out.value)
    if name in ("==", "!=") and len(args) == 2:
        try:
            with out.tentatively():
                return _same_strings(out, call, name)
        except Unsupported:
            pass
    if name in ("max", "min") and len(args) > 2:
        result, *others = [out.value(arg) for arg in args]
        for other in others:
            result = OPERATIONS[name, 2](out, result, other)
        return result
    operation = OPERATIONS.get((name, len(args)))
    if operation is None:
        raise Unsupported
    return operation(out, *[out.value(arg) for arg in args])


def builtin_call(out: Statements, call: Call, name: str) -> Scalar:
    try:
        with out.tentatively():
            return _inline(out, call, name)
    except Unsupported:
        return callback(out, call, name)
