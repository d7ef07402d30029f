"""Arithmetic on short vectors, fused into the loop that sums or stores it.

numpy's cost for each call is several times R's, which is all that counts on a few elements.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from minir.values import INT_MAX, MISSING, Call, Character, Symbol, Value

from . import state as words
from .arithmetic import OPERATIONS, normal_density
from .expressions import Memory
from .sampling import draw, matched, sample
from .slots import ELEMENT_TAGS
from .state import DOUBLE, INTEGER, LOGICAL, SHORT
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

REDUCTIONS = ("sum", "mean", "max", "min", "any", "all", "var", "sd")
_VECTOR_TYPES = {tag: vector_type for vector_type, tag in ELEMENT_TAGS.items()}
_LONG_DOUBLE = {63: "x86_fp80", 112: "fp128"}.get(np.finfo(np.longdouble).nmant, "double")


def operand(out: Statements, expr: Value) -> Scalar | Lazy:
    with suppress(Unsupported), out.tentatively():
        return out.value(expr)
    return lazy(out, expr)


def _at(x: Scalar | Lazy, index: str) -> Scalar:
    return x.at(index) if isinstance(x, Lazy) else x


def _elementwise(out: Statements, args: Sequence[Value], operation: Callable[..., Scalar]) -> Lazy:
    operands = [operand(out, arg) for arg in args]
    vectors = [x for x in operands if isinstance(x, Lazy)]
    if not vectors or (len(vectors) > 1 and any(x.is_block for x in vectors)):
        raise Unsupported
    for other in vectors[1:]:
        out.doubt(out.compare("une", other.length, vectors[0].length))
    return vectors[0]._replace(at=lambda k: operation(out, *(_at(x, k) for x in operands)))


def _combined(out: Statements, call: Call) -> Lazy:
    items = [out.value(arg) for arg in call.args]
    if not items or all(x.kinds == LOGICAL for x in items):
        raise Unsupported
    if all(x.kinds & LOGICAL for x in items):
        out.doubt(out.is_kind(items[0], LOGICAL))
    memory, kind = out.allocate(len(items)), out.like(ZERO, *items)
    for at, x in enumerate(items):
        out.store("double", x.value, at, memory)
    return Lazy(literal(len(items)), lambda k: kind._replace(value=out.load_at(memory, k)))


def _chosen(out: Statements, mask: Lazy, extent: str) -> Lazy:
    """`which`, for a logical subscript."""
    out.doubt(out.compare("une", mask.length, extent))
    positions, counter = out.allocate(SHORT + 1), out.allocate(1)
    out.store("double", ZERO, 0, counter)

    def note(k: str) -> None:
        count = out.load("double", 0, counter)
        out.store_at(positions, count, out.arithmetic("fadd", k, ONE))
        out.store("double", out.arithmetic("fadd", count, mask.at(k).value), 0, counter)

    out.repeat(mask.length, note)
    return Lazy(
        out.load("double", 0, counter), lambda k: of_kind(out.load_at(positions, k), INTEGER)
    )


def _positions(out: Statements, slot: Memory, call: Call) -> Lazy:
    """The flat positions that some subscripts pick."""
    if any(call.names) or len(call.args) not in (2, 3):
        raise Unsupported
    extents = (words.LENGTH,) if len(call.args) == 2 else (words.ROWS, words.COLUMNS)
    indices: list[Scalar | Lazy] = []
    for arg, extent in zip(call.args[1:], extents, strict=True):
        if arg is MISSING:
            size = out.measure(slot, extent)
            out.doubt(out.compare("olt", size, ONE))
            indices.append(Lazy(size, lambda k: of_kind(out.arithmetic("fadd", k, ONE), INTEGER)))
        else:
            indices.append(operand(out, arg))
    vectors = [x for x in indices if isinstance(x, Lazy)]
    if not vectors or any(x.is_block for x in vectors):
        raise Unsupported
    indices = [
        _chosen(out, x, out.measure(slot, extent))
        if isinstance(x, Lazy) and _kinds(out, x) == LOGICAL
        else x
        for x, extent in zip(indices, extents, strict=True)
    ]
    vectors = [x for x in indices if isinstance(x, Lazy)]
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


def _unlabelled(out: Statements, expr: Value) -> Memory:
    slot = out.vector(expr)
    # Elements are read late, by when a function in another operand could have changed them.
    may_change = not slot.is_local and out.program.fact("set by function", out.place(expr))
    if slot.vector_type is Character or may_change:
        raise Unsupported
    out.doubt(out.compare("oeq", out.measure(slot, words.IS_BARE), ZERO))
    return slot


def lazy(out: Statements, expr: Value) -> Lazy:
    """A vector without attributes."""
    if type(expr) is Symbol or out.is_syntax(expr, "$"):
        whole = _unlabelled(out, expr)
        out.doubt(out.compare("une", out.measure(whole, words.ROWS), ZERO))
        length = out.measure(whole, words.LENGTH)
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
    if name == "sample":
        return sample(out, expr, lambda population: lazy(out, population))
    if name == "dnorm":
        *numbers, is_log = matched(expr, x=None, mean=0.0, sd=1.0, log=False)
        if type(is_log) is not bool:
            raise Unsupported
        return _elementwise(out, numbers, partial(normal_density, is_log=is_log))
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
    return _elementwise(out, expr.args, operation)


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


def _computed(out: Statements, count: str, element: Callable[[str], str], buffer: int) -> str:
    """Work out every element first, since they may read what is about to be overwritten."""
    memory = out.scratch(buffer)
    out.repeat(count, lambda k: out.store_at(memory, k, element(k)))
    return memory


def _local_vector(out: Statements, kinds: int) -> Memory:
    """Room on the stack for a vector, which is unusable until its length is set."""
    if kinds not in _VECTOR_TYPES:
        raise Unsupported
    vector, data = (
        Memory(out.allocate(words.VECTOR_WORDS), 0, _VECTOR_TYPES[kinds]),
        out.allocate(SHORT),
    )
    sizes = {words.LENGTH: -1, words.CAPACITY: SHORT, words.IS_BARE: 1}
    with out.on_entry():
        out.store("ptr", data, words.DATA, vector.base)
        for word in range(words.LENGTH, words.VECTOR_WORDS):
            out.store("double", literal(sizes.get(word, 0)), word, vector.base)
    return vector


def _kinds(out: Statements, vector: Lazy) -> int:
    out.doubt(out.compare("olt", vector.length, ONE))
    return vector.at(ZERO).kinds


def stored(out: Statements, source: Lazy) -> Memory:
    """A vector worked out in full, to be passed to a function."""
    if source.is_block:
        raise Unsupported
    vector = _local_vector(out, _kinds(out, source))
    out.repeat(source.length, lambda k: out.store_number(vector, k, source.at(k).value))
    out.set_length(vector, source.length)
    return vector


def assignment(out: Statements, call: Call) -> None:
    """`v <- vector`, or `m[i, ] <- vector`."""
    target, is_whole = call.args[0], type(call.args[0]) is Symbol
    if call.name == "<<-" or not (is_whole or out.is_syntax(target, "[")):
        raise Unsupported
    source = lazy(out, call.args[1]) if is_whole else operand(out, call.args[1])
    if isinstance(source, Lazy) and source.is_block:
        raise Unsupported
    if isinstance(source, Lazy) and is_whole and target.name in out.locals:
        if out.program.fact("kinds", out.key, target.name):
            raise Unsupported
        kinds = _kinds(out, source)
        # A type that is not known yet will be on the next attempt.
        out.aliases[target.name] = _local_vector(out, kinds if kinds in _VECTOR_TYPES else DOUBLE)
        del out.locals[target.name]
    slot = out.written_vector(target if is_whole else target.args[0], is_whole=is_whole)
    own_tag = ELEMENT_TAGS[slot.vector_type]

    def element(k: str) -> str:
        x = _at(source, k)
        out.doubt(out.op(f"icmp {'ne' if is_whole else 'ugt'} i64 {x.tag}, {own_tag}"))
        return x.value

    if isinstance(source, Lazy) and is_whole:
        count = source.length
        out.doubt(out.compare("olt", count, ONE))
        out.doubt(out.compare("ugt", count, out.measure(slot, words.CAPACITY)))
        values = _computed(out, count, element, 0)
        out.set_length(slot, count)
        out.repeat(count, lambda k: out.store_number(slot, k, out.load_at(values, k)))
        return
    positions = _positions(out, slot, target)
    if isinstance(source, Lazy):
        out.doubt(out.compare("une", source.length, positions.length))
    out.doubt(out.compare("olt", positions.length, ONE))

    def writable(k: str) -> str:
        position = positions.at(k).value
        out.doubt(out.compare("uge", position, out.measure(slot, words.WRITABLE)))
        return position

    values = _computed(out, positions.length, element, 0)
    places = _computed(out, positions.length, writable, 1)
    out.repeat(
        positions.length,
        lambda k: out.store_number(slot, out.load_at(places, k), out.load_at(values, k)),
    )
