"""Sums, means, variances and extremes of short vectors."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from minir.values import INT_MAX, Call

from .arithmetic import OPERATIONS
from .state import DOUBLE, INTEGER, LOGICAL
from .vectors import lazy
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

REDUCTIONS = ("sum", "mean", "max", "min", "any", "all", "var", "sd")
_LONG_DOUBLE = {63: "x86_fp80", 112: "fp128"}.get(np.finfo(np.longdouble).nmant, "double")


class _Total:
    """A sum kept in long double, as R keeps it."""

    def __init__(self, out: Statements) -> None:
        self._out = out
        self._memory = out.allocate(2)
        out.store(_LONG_DOUBLE, self.widened(ZERO), 0, self._memory)

    def widened(self, value: str) -> str:
        return (
            value
            if _LONG_DOUBLE == "double"
            else self._out.op(f"fpext double {value} to {_LONG_DOUBLE}")
        )

    def narrowed(self, value: str) -> str:
        return (
            value
            if _LONG_DOUBLE == "double"
            else self._out.op(f"fptrunc {_LONG_DOUBLE} {value} to double")
        )

    def operate(self, instruction: str, x: str, y: str) -> str:
        return self._out.op(f"{instruction} {_LONG_DOUBLE} {x}, {y}")

    def read(self) -> str:
        return self._out.load(_LONG_DOUBLE, 0, self._memory)

    def add(self, value: str) -> None:
        self._out.store(_LONG_DOUBLE, self.operate("fadd", self.read(), value), 0, self._memory)


def _variance(out: Statements, vector: Lazy) -> Scalar:
    if vector.is_block:
        raise Unsupported
    total, squares = _Total(out), _Total(out)
    out.repeat(vector.length, lambda k: total.add(total.widened(vector.at(k).value)))
    mean = total.widened(
        total.narrowed(total.operate("fdiv", total.read(), total.widened(vector.length)))
    )

    def add_square(k: str) -> None:
        deviation = total.operate("fsub", total.widened(vector.at(k).value), mean)
        squares.add(total.operate("fmul", deviation, deviation))

    out.repeat(vector.length, add_square)
    freedom = total.widened(out.arithmetic("fsub", vector.length, ONE))
    variance = of_kind(total.narrowed(total.operate("fdiv", squares.read(), freedom)))
    out.refuse_nan(variance)
    return variance


def _sum_or_mean(out: Statements, vector: Lazy, first: Scalar, is_mean: bool) -> Scalar:
    total = _Total(out)
    out.repeat(vector.length, lambda k: total.add(total.widened(vector.at(k).value)))
    result, count = total.read(), total.widened(vector.length)
    if is_mean:
        result = total.operate("fdiv", result, count)
    if is_mean and first.kinds & DOUBLE:
        rough, error = result, _Total(out)

        def add_error(k: str) -> None:
            error.add(error.operate("fsub", error.widened(vector.at(k).value), rough))

        out.repeat(vector.length, add_error)
        corrected = total.operate("fadd", rough, total.operate("fdiv", error.read(), count))
        result = out.select(out.is_kind(first, DOUBLE), corrected, rough, _LONG_DOUBLE)
    value = total.narrowed(result)
    number = of_kind(value) if is_mean else out.like(value, first)
    limit = out.select(out.is_kind(number, INTEGER), literal(INT_MAX), literal(1e308))
    out.doubt(out.compare("ugt", out.intrinsic("fabs", value), limit))
    return number


def _extreme(out: Statements, vector: Lazy, first: Scalar, name: str) -> str:
    best = out.allocate(1)
    out.store("double", first.value, 0, best)

    def compare(k: str) -> None:
        better = OPERATIONS[name, 2](out, of_kind(out.load("double", 0, best)), vector.at(k))
        out.store("double", better.value, 0, best)

    out.repeat(vector.length, compare)
    return out.load("double", 0, best)


def reduction(out: Statements, call: Call, name: str) -> Scalar:
    vector = lazy(out, call.args[0])
    out.doubt(out.compare("olt", vector.length, ONE))
    first = vector.at(ZERO)
    if name in ("var", "sd"):
        variance = _variance(out, vector)
        return variance if name == "var" else OPERATIONS["sqrt", 1](out, variance)
    if name in ("sum", "mean"):
        return _sum_or_mean(out, vector, first, name == "mean")
    if name in ("max", "min"):
        return out.like(_extreme(out, vector, first, name), first)
    if first.kinds != LOGICAL:
        raise Unsupported
    return of_kind(_extreme(out, vector, first, "max" if name == "any" else "min"), LOGICAL)
