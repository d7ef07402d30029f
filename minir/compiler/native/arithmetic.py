"""Operators and mathematical functions on scalars. Wherever R would warn, fail or give an
integer or logical NA, native code bails out and general code gives R's answer."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from minir.values import INT_MAX

from .state import DOUBLE, INTEGER, TAGS
from .writer import LIBM, ONE, ZERO, Scalar, Writer, constant, literal, of_kind

Operation = Callable[..., Scalar]


def _sum_or_product(instruction: str, out: Writer, x: Scalar, y: Scalar) -> Scalar:
    result = out.like(out.arithmetic(instruction, x.value, y.value), x, y)
    if not result.kinds & INTEGER:
        return result
    is_integer = out.is_kind(result, INTEGER)
    too_big = out.compare("ogt", out.intrinsic("fabs", result.value), literal(INT_MAX))
    out.doubt(out.both(is_integer, too_big))
    if instruction != "fmul":
        return result
    # Integers have no negative zero.
    unsigned = out.arithmetic("fadd", result.value, ZERO)
    return result._replace(value=out.select(is_integer, unsigned, result.value))


def _number(out: Writer, value: str) -> Scalar:
    out.doubt(out.compare("uno", value, value))
    return of_kind(value)


def _is_fractional(out: Writer, value: str) -> str:
    return out.compare("une", out.intrinsic("floor", value), value)


def _power(out: Writer, x: Scalar, y: Scalar) -> Scalar:
    square = out.arithmetic("fmul", x.value, x.value)
    if y.value == literal(2):
        return of_kind(square)
    for operand in (x, y):
        out.doubt(out.compare("ueq", out.intrinsic("fabs", operand.value), literal(math.inf)))
    general = out.op(f"call double @pow(double {x.value}, double {y.value})")
    return _number(out, out.select(out.compare("oeq", y.value, literal(2)), square, general))


def _divide_whole(wants_remainder: bool, out: Writer, x: Scalar, y: Scalar) -> Scalar:
    """`%%` or `%/%`, for a positive divisor and operands small enough to be exact."""
    out.doubt(out.compare("uge", out.intrinsic("fabs", x.value), literal(2.0**53)))
    out.doubt(out.compare("ule", y.value, ZERO))
    out.doubt(out.compare("uge", y.value, literal(2.0**53)))
    unsure = [_is_fractional(out, z.value) for z in (x, y) if z.kinds & DOUBLE]
    quick, slow, onward = out.label(), out.label(), out.label()
    out.branch(out.any_of("false", *unsure), slow, quick)
    out.start(quick)
    quotient = out.intrinsic("trunc", out.arithmetic("fdiv", x.value, y.value))
    exact = out.arithmetic("fsub", x.value, out.arithmetic("fmul", quotient, y.value))
    out.jump(onward)
    out.start(slow)
    inexact = out.op(f"call double @fmod(double {x.value}, double {y.value})")
    out.jump(onward)
    out.start(onward)
    rest = out.op(f"phi double [{exact}, %{quick}], [{inexact}, %{slow}]")
    is_negative = out.compare("olt", rest, ZERO)
    if wants_remainder:
        return out.like(out.arithmetic("fadd", rest, out.select(is_negative, y.value, ZERO)), x, y)
    whole = out.intrinsic(
        "rint", out.arithmetic("fdiv", out.arithmetic("fsub", x.value, rest), y.value)
    )
    return out.like(out.arithmetic("fsub", whole, out.select(is_negative, ONE, ZERO)), x, y)


def _comparison(relation: str, out: Writer, x: Scalar, y: Scalar) -> Scalar:
    if (x.kinds | y.kinds) & DOUBLE:
        out.doubt(out.compare("uno", x.value, y.value))
    return out.logical(out.compare(relation, x.value, y.value))


def _logic(instruction: str, out: Writer, x: Scalar, y: Scalar) -> Scalar:
    return out.logical(out.op(f"{instruction} i1 {out.truth(x)}, {out.truth(y)}"))


def _extreme(relation: str, out: Writer, x: Scalar, y: Scalar) -> Scalar:
    out.doubt(out.compare("uno", x.value, y.value))
    return out.like(out.select(out.compare(relation, y.value, x.value), y.value, x.value), x, y)


def _as_integer(out: Writer, x: Scalar) -> Scalar:
    out.doubt(out.compare("uge", out.intrinsic("fabs", x.value), literal(INT_MAX + 1)))
    return of_kind(out.arithmetic("fadd", out.intrinsic("trunc", x.value), ZERO), INTEGER)


def _only(kind: int, out: Writer, x: Scalar) -> Scalar:
    out.doubt(out.op(f"icmp ne i64 {x.tag}, {kind}"))
    return of_kind(x.value, kind)


def _sign(out: Writer, x: Scalar) -> Scalar:
    out.refuse_nan(x)
    negative = out.select(out.compare("olt", x.value, ZERO), literal(-1), ZERO)
    return of_kind(out.select(out.compare("ogt", x.value, ZERO), ONE, negative))


def _libm(name: str, out: Writer, x: Scalar) -> Scalar:
    return _number(out, out.op(f"call double @{name}(double {x.value})"))


def _intrinsic(name: str, out: Writer, x: Scalar) -> Scalar:
    return _number(out, out.intrinsic(name, x.value))


def normal_density(out: Writer, x: Scalar, mean: Scalar, sd: Scalar, is_log: bool) -> Scalar:
    out.doubt(out.compare("ule", sd.value, ZERO))
    z = out.arithmetic("fdiv", out.arithmetic("fsub", x.value, mean.value), sd.value)
    half_square = out.arithmetic("fmul", out.arithmetic("fmul", literal(0.5), z), z)
    if is_log:
        total = out.arithmetic("fadd", literal(0.918938533204672741780329736406), half_square)
        total = out.arithmetic("fadd", total, _libm("log", out, sd).value)
        return _number(out, out.op(f"fneg double {total}"))
    # Far out, the general function works harder for its last digits.
    out.doubt(out.compare("uge", out.intrinsic("fabs", z), literal(5)))
    height = _libm("exp", out, of_kind(out.op(f"fneg double {half_square}")))
    scaled = out.arithmetic("fmul", literal(0.398942280401432677939946059934), height.value)
    return of_kind(out.arithmetic("fdiv", scaled, sd.value))


_RELATIONS = {"==": "oeq", "!=": "one", "<": "olt", ">": "ogt", "<=": "ole", ">=": "oge"}
_INTRINSICS = {
    "sqrt": "sqrt",
    "floor": "floor",
    "ceiling": "ceil",
    "trunc": "trunc",
    "round": "rint",
}

OPERATIONS: dict[tuple[str, int], Operation] = {
    ("+", 2): partial(_sum_or_product, "fadd"),
    ("-", 2): partial(_sum_or_product, "fsub"),
    ("*", 2): partial(_sum_or_product, "fmul"),
    ("/", 2): lambda out, x, y: of_kind(out.arithmetic("fdiv", x.value, y.value)),
    ("^", 2): _power,
    ("%%", 2): partial(_divide_whole, True),
    ("%/%", 2): partial(_divide_whole, False),
    ("&", 2): partial(_logic, "and"),
    ("|", 2): partial(_logic, "or"),
    ("xor", 2): partial(_logic, "xor"),
    ("max", 2): partial(_extreme, "ogt"),
    ("min", 2): partial(_extreme, "olt"),
    ("(", 1): lambda out, x: x,
    ("+", 1): lambda out, x: out.like(x.value, x),
    ("-", 1): lambda out, x: _sum_or_product("fmul", out, constant(-1), x),
    ("!", 1): lambda out, x: out.logical(out.op(f"xor i1 {out.truth(x)}, true")),
    ("abs", 1): lambda out, x: out.like(out.intrinsic("fabs", x.value), x),
    ("sign", 1): _sign,
    **{(f"keep {kind.__name__}", 1): partial(_only, tag) for kind, tag in TAGS.items()},
    ("is.na", 1): lambda out, x: out.logical(out.compare("uno", x.value, x.value)),
    ("is.null", 1): lambda out, x: constant(False),
    ("as.integer", 1): _as_integer,
    ("as.numeric", 1): lambda out, x: of_kind(x.value),
    ("as.double", 1): lambda out, x: of_kind(x.value),
    **{(name, 2): partial(_comparison, relation) for name, relation in _RELATIONS.items()},
    **{(name, 1): partial(_intrinsic, intrinsic) for name, intrinsic in _INTRINSICS.items()},
    **{(name, 1): partial(_libm, name) for name in LIBM},
}
"""By R name and number of arguments."""
