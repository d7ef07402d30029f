"""Native code for calls of builtins."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minir.runtime.matching import match_names
from minir.values import Call, RError, Symbol, Value

from . import state as words
from .arithmetic import OPERATIONS, normal_density
from .callbacks import callback
from .expressions import DRAWS
from .state import INTEGER
from .writer import ONE, ZERO, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

_SIZES = {"length": words.LENGTH, "nrow": words.ROWS, "ncol": words.COLUMNS}


def _matched(call: Call, **defaults: Any) -> list[Value]:
    """The arguments in the order of the parameters."""
    try:
        match = match_names(tuple(defaults), call.names)
    except RError:
        raise Unsupported from None
    if match.rest:
        raise Unsupported
    return [
        call.args[match.positions[name]] if name in match.positions else d
        for name, d in defaults.items()
    ]


def reserve_draws(out: Statements, count: int) -> str:
    """Check that the buffer has uniform numbers left, and give the position of the next."""
    out.effects |= DRAWS
    out.program.draws = True
    position = out.load("i64", words.DRAWN)
    is_short = out.op(
        f"icmp sgt i64 {out.op(f'add i64 {position}, {count}')}, {out.load('i64', words.DRAWABLE)}"
    )
    with out.when(is_short):
        out.store("i64", "1", words.STARVED)
        out.doubt("true")
    return position


def _draw(out: Statements, call: Call, is_normal: bool) -> Scalar:
    names = ("mean", "sd") if is_normal else ("min", "max")
    count, *parameters = _matched(call, n=None, **dict(zip(names, (0.0, 1.0), strict=True)))
    if type(count) not in (int, float) or count != 1:
        raise Unsupported
    first, second = (out.value(parameter).value for parameter in parameters)
    scale = second if is_normal else out.arithmetic("fsub", second, first)
    out.doubt(out.compare("ule", scale, ZERO))
    out.doubt(
        out.compare(
            "uge", out.arithmetic("fadd", out.intrinsic("fabs", first), scale), literal(1e300)
        )
    )
    out.program.draws_normals |= is_normal
    position = reserve_draws(out, 1 + is_normal)
    out.store("i64", out.op(f"add i64 {position}, {1 + is_normal}"), words.DRAWN)
    buffer = out.load("ptr", words.NORMALS if is_normal else words.UNIFORMS)
    standard = out.op(f"load double, ptr {out.address(position, buffer)}")
    return of_kind(out.arithmetic("fadd", first, out.arithmetic("fmul", scale, standard)))


def _size(out: Statements, name: str, expr: Value) -> Scalar:
    size = out.load("double", out.vector(expr).word + _SIZES[name])
    out.doubt(out.compare("olt", size, ZERO if name == "length" else ONE))
    return of_kind(size, INTEGER)


def _same_strings(out: Statements, call: Call, name: str) -> Scalar:
    left, right = (out.string(arg) for arg in call.args)
    out.settle()
    order = out.op(f"call i32 @PyUnicode_Compare(ptr {left}, ptr {right})")
    return out.logical(out.op(f"icmp {'eq' if name == '==' else 'ne'} i32 {order}, 0"))


def _inline(out: Statements, call: Call, name: str) -> Scalar:
    args = call.args
    if name in ("runif", "rnorm"):
        return _draw(out, call, name == "rnorm")
    if name == "dnorm":
        *numbers, is_log = _matched(call, x=None, mean=0.0, sd=1.0, log=False)
        if type(is_log) is not bool:
            raise Unsupported
        return normal_density(out, *(out.value(number) for number in numbers), is_log)  # pyright: ignore
    if any(call.names):
        raise Unsupported
    if name in ("[", "[[") and len(args) > 1:
        return out.element(call)
    if name in _SIZES and len(args) == 1:
        return _size(out, name, args[0])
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
        return callback(out, call, name, reserve_draws)
