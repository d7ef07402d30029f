"""Arithmetic on short vectors, fused into the loop that sums or stores it.

numpy's cost for each call is several times R's, which is all that counts on a few elements.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from minir.values import INT_MAX, MISSING, Call, Character, Symbol, Value

from . import state as words
from .arithmetic import OPERATIONS
from .sampling import draw
from .slots import ELEMENT_TAGS, VectorSlot
from .state import DOUBLE, INTEGER, LOGICAL, SHORT
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

REDUCTIONS = ("sum", "mean", "max", "min", "any", "all")
_LONG_DOUBLE = {63: "x86_fp80", 112: "fp128"}.get(np.finfo(np.longdouble).nmant, "double")


def _repeat(out: Statements, count: str, write: Callable[[str], object]) -> None:
    """A loop over the positions of a short vector."""
    out.doubt(out.compare("ugt", count, literal(SHORT)))
    counter, head, body, end = out.allocate(1), out.label(), out.label(), out.label()
    out.store("double", ZERO, 0, counter)
    out.jump(head)
    out.start(head)
    index = out.load("double", 0, counter)
    out.branch(out.compare("olt", index, count), body, end)
    out.start(body)
    write(index)
    out.store("double", out.arithmetic("fadd", index, ONE), 0, counter)
    out.jump(head)
    out.start(end)


def _operand(out: Statements, expr: Value) -> Scalar | Lazy:
    with suppress(Unsupported), out.tentatively():
        return out.value(expr)
    return lazy(out, expr)


def _at(x: Scalar | Lazy, index: str) -> Scalar:
    return x.at(index) if isinstance(x, Lazy) else x


def _elementwise(out: Statements, call: Call, operation: Callable[..., Scalar]) -> Lazy:
    operands = [_operand(out, arg) for arg in call.args]
    vectors = [x for x in operands if isinstance(x, Lazy)]
    if not vectors or (len(vectors) > 1 and any(x.is_block for x in vectors)):
        raise Unsupported
    for other in vectors[1:]:
        out.doubt(out.compare("une", other.length, vectors[0].length))
    return vectors[0]._replace(at=lambda k: operation(out, *(_at(x, k) for x in operands)))


def _combined(out: Statements, call: Call) -> Lazy:
    items = [out.value(arg) for arg in call.args]
    if not items or any(x.kinds & LOGICAL for x in items):
        raise Unsupported
    memory, kind = out.allocate(len(items)), out.like(ZERO, *items)
    for at, x in enumerate(items):
        out.store("double", x.value, at, memory)
    return Lazy(literal(len(items)), lambda k: kind._replace(value=out.load_at(memory, k)))


def _positions(out: Statements, slot: VectorSlot, call: Call) -> Lazy:
    """The flat positions that some subscripts pick."""
    if any(call.names) or len(call.args) not in (2, 3):
        raise Unsupported
    extents = (words.LENGTH,) if len(call.args) == 2 else (words.ROWS, words.COLUMNS)
    indices: list[Scalar | Lazy] = []
    for arg, extent in zip(call.args[1:], extents, strict=True):
        if arg is MISSING:
            size = out.load("double", slot.word + extent)
            out.doubt(out.compare("olt", size, ONE))
            indices.append(Lazy(size, lambda k: of_kind(out.arithmetic("fadd", k, ONE), INTEGER)))
        else:
            indices.append(_operand(out, arg))
    vectors = [x for x in indices if isinstance(x, Lazy)]
    if not vectors or any(x.is_block for x in vectors):
        raise Unsupported
    if len(vectors) == 1:
        return Lazy(
            vectors[0].length, lambda k: of_kind(out.position(slot, [_at(x, k) for x in indices]))
        )
    rows, columns = vectors

    def in_block(k: str) -> Scalar:
        column = out.intrinsic("floor", out.arithmetic("fdiv", k, rows.length))
        row = out.arithmetic("fsub", k, out.arithmetic("fmul", column, rows.length))
        return of_kind(out.position(slot, [rows.at(row), columns.at(column)]))

    return Lazy(out.arithmetic("fmul", rows.length, columns.length), in_block, is_block=True)


def _unlabelled(out: Statements, expr: Value) -> VectorSlot:
    slot = out.vector(expr)
    if slot.vector_type is Character:
        raise Unsupported
    out.doubt(out.compare("oeq", out.load("double", slot.word + words.IS_BARE), ZERO))
    return slot


def lazy(out: Statements, expr: Value) -> Lazy:
    """A vector without attributes."""
    if type(expr) is Symbol or out.is_syntax(expr, "$"):
        whole = _unlabelled(out, expr)
        out.doubt(out.compare("une", out.load("double", whole.word + words.ROWS), ZERO))
        length = out.load("double", whole.word + words.LENGTH)
        return Lazy(length, lambda k: out.number_at(whole, k, words.LENGTH))
    if out.is_syntax(expr, "["):
        slot = _unlabelled(out, expr.args[0])
        positions = _positions(out, slot, expr)
        return positions._replace(
            at=lambda k: out.number_at(slot, positions.at(k).value, words.LENGTH)
        )
    name = out.builtin_name(expr)
    if name in ("runif", "rnorm"):
        return draw(out, expr, name, True)
    counted = out.counted(expr, name)
    if counted is not None:
        count, first, step = counted
        return Lazy(
            count,
            lambda k: first._replace(
                value=out.arithmetic("fadd", first.value, out.arithmetic("fmul", k, step))
            ),
        )
    if name is None or any(expr.names):
        raise Unsupported
    if name == "c":
        return _combined(out, expr)
    if (name, len(expr.args)) in (("numeric", 1), ("rep", 2)):
        element = out.value(expr.args[0]) if name == "rep" else of_kind(ZERO)
        return Lazy(out.count(expr.args[-1]), lambda k: element)
    operation = OPERATIONS.get((name, len(expr.args)))
    if operation is None or name in ("max", "min", "is.null"):
        raise Unsupported
    return _elementwise(out, expr, operation)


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


def reduction(out: Statements, call: Call, name: str) -> Scalar:
    vector = lazy(out, call.args[0])
    out.doubt(out.compare("olt", vector.length, ONE))
    first = vector.at(ZERO)
    if name in ("sum", "mean"):
        total = _Total(out)
        _repeat(out, vector.length, lambda k: total.add(total.widened(vector.at(k).value)))
        result = total.read()
        if name == "mean":
            count = total.widened(vector.length)
            result = rough = total.operate("fdiv", result, count)
            if first.kinds & DOUBLE:
                error = _Total(out)
                _repeat(
                    out,
                    vector.length,
                    lambda k: error.add(
                        error.operate("fsub", error.widened(vector.at(k).value), rough)
                    ),
                )
                corrected = total.operate("fadd", rough, total.operate("fdiv", error.read(), count))
                result = out.select(out.is_kind(first, DOUBLE), corrected, rough, _LONG_DOUBLE)
        number = (
            of_kind(total.narrowed(result))
            if name == "mean"
            else out.like(total.narrowed(result), first)
        )
        limit = out.select(out.is_kind(number, INTEGER), literal(INT_MAX), literal(1e308))
        out.doubt(out.compare("ugt", out.intrinsic("fabs", number.value), limit))
        return number
    is_logical = name in ("any", "all")
    if is_logical and first.kinds != LOGICAL:
        raise Unsupported
    best, better = out.allocate(1), OPERATIONS["max" if name in ("max", "any") else "min", 2]
    out.store("double", first.value, 0, best)
    _repeat(
        out,
        vector.length,
        lambda k: out.store(
            "double", better(out, of_kind(out.load("double", 0, best)), vector.at(k)).value, 0, best
        ),
    )
    value = out.load("double", 0, best)
    return of_kind(value, LOGICAL) if is_logical else out.like(value, first)


def _computed(out: Statements, count: str, element: Callable[[str], str], buffer: int) -> str:
    """Work out every element first, since they may read what is about to be overwritten."""
    memory = out.scratch(buffer)
    _repeat(out, count, lambda k: out.store_at(memory, k, element(k)))
    return memory


def assignment(out: Statements, call: Call) -> None:
    """`v <- vector`, or `m[i, ] <- vector`, as a step of the region's own code."""
    target, is_whole = call.args[0], type(call.args[0]) is Symbol
    if call.name == "<<-" or not (is_whole or out.is_syntax(target, "[")):
        raise Unsupported
    source = lazy(out, call.args[1]) if is_whole else _operand(out, call.args[1])
    slot = out.program.vector(out.place(target if is_whole else target.args[0]))
    if slot.vector_type is Character or (isinstance(source, Lazy) and source.is_block):
        raise Unsupported
    slot.is_written, own_tag = True, ELEMENT_TAGS[slot.vector_type]

    def element(k: str) -> str:
        x = _at(source, k)
        out.doubt(out.op(f"icmp {'ne' if is_whole else 'ugt'} i64 {x.tag}, {own_tag}"))
        return x.value

    if isinstance(source, Lazy) and is_whole:
        slot.is_replaced, count = True, source.length
        out.doubt(out.compare("olt", count, ONE))
        out.doubt(out.compare("ugt", count, out.load("double", slot.word + words.CAPACITY)))
        values = _computed(out, count, element, 0)
        out.set_length(slot, count)
        _repeat(out, count, lambda k: out.store_number(slot, k, out.load_at(values, k)))
        return
    positions = _positions(out, slot, target)
    if isinstance(source, Lazy):
        out.doubt(out.compare("une", source.length, positions.length))
    out.doubt(out.compare("olt", positions.length, ONE))

    def writable(k: str) -> str:
        position = positions.at(k).value
        out.doubt(out.compare("uge", position, out.load("double", slot.word + words.WRITABLE)))
        return position

    values = _computed(out, positions.length, element, 0)
    places = _computed(out, positions.length, writable, 1)
    _repeat(
        out,
        positions.length,
        lambda k: out.store_number(slot, out.load_at(places, k), out.load_at(values, k)),
    )
