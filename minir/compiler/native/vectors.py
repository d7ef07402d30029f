"""Arithmetic on short vectors, fused into the loop that sums or stores it.

numpy's cost for each call is several times R's, which is all that counts on a few elements.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from minir.values import MISSING, Call, Character, Double, Symbol, Value

from . import state as words
from .arithmetic import OPERATIONS, normal_density
from .expressions import Memory
from .sampling import draw, matched, sample
from .slots import ELEMENT_TAGS
from .state import INTEGER, LOGICAL, SHORT
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

_VECTOR_TYPES = {tag: vector_type for vector_type, tag in ELEMENT_TAGS.items()}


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


def as_lazy(x: Scalar | Lazy) -> Lazy:
    return x if isinstance(x, Lazy) else Lazy(ONE, lambda k: x)


def _combined(out: Statements, call: Call) -> Lazy:
    items = [operand(out, arg) for arg in call.args]
    # What decides the result's type is known without reading a vector's elements.
    types = [of_kind(ZERO, kinds_of(out, x)) if isinstance(x, Lazy) else x for x in items]
    is_unsure = any(x.kinds.bit_count() > 1 and not x.tag.startswith("%") for x in types)
    if is_unsure or all(x.kinds == LOGICAL for x in types):
        raise Unsupported
    if all(x.kinds & LOGICAL for x in types):
        out.doubt(out.is_kind(types[0], LOGICAL))
    has_vectors = any(isinstance(x, Lazy) for x in items)
    memory, length = out.allocate(SHORT if has_vectors else len(items)), ZERO
    for x in items:
        start, length = length, out.arithmetic("fadd", length, as_lazy(x).length)
        out.doubt(out.compare("ugt", length, literal(SHORT)))
        out.settle()

        def put(k: str, x: Scalar | Lazy = x, start: str = start) -> None:
            out.store_at(memory, out.arithmetic("fadd", start, k), _at(x, k).value)

        out.repeat(x.length, put) if isinstance(x, Lazy) else put(ZERO)
    kind = out.like(ZERO, *types)
    return Lazy(length, lambda k: kind._replace(value=out.load_at(memory, k)))


def _all_but(out: Statements, left_out: Scalar, extent: str) -> Lazy:
    """The positions that a negative subscript keeps."""
    at = out.intrinsic("floor", left_out.value)
    out.doubt(out.compare("ult", at, ONE))
    out.doubt(out.compare("ugt", at, extent))

    def position(k: str) -> Scalar:
        counted = out.arithmetic("fadd", k, ONE)
        skipped = out.select(out.compare("oge", counted, at), ONE, ZERO)
        return of_kind(out.arithmetic("fadd", counted, skipped), INTEGER)

    return Lazy(out.arithmetic("fsub", extent, ONE), position)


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
        elif out.is_negation(arg):
            indices.append(_all_but(out, out.value(arg.args[0]), out.measure(slot, extent)))
        else:
            indices.append(operand(out, arg))
    vectors = [x for x in indices if isinstance(x, Lazy)]
    if not vectors or any(x.is_block for x in vectors):
        raise Unsupported
    indices = [
        _chosen(out, x, out.measure(slot, extent))
        if isinstance(x, Lazy) and kinds_of(out, x) == LOGICAL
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


def _elements(out: Statements, vector: Memory) -> Lazy:
    length = out.measure(vector, words.LENGTH)
    out.doubt(out.compare("olt", length, ZERO))
    out.doubt(out.compare("une", out.measure(vector, words.ROWS), ZERO))
    return Lazy(length, lambda k: out.number_at(vector, k, words.LENGTH))


def density_call(call: Call) -> tuple[list[Value], Callable[..., Scalar]]:
    """The numeric arguments of a call of `dnorm`, and the operation on them."""
    *numbers, is_log = matched(call, x=None, mean=0.0, sd=1.0, log=False)
    if type(is_log) is not bool:
        raise Unsupported
    return numbers, partial(normal_density, is_log=is_log)


def lazy(out: Statements, expr: Value) -> Lazy:
    """A vector without attributes."""
    if type(expr) is Symbol or out.is_syntax(expr, "$"):
        return _elements(out, _unlabelled(out, expr))
    if out.is_syntax(expr, "["):
        slot = _unlabelled(out, expr.args[0])
        positions = _positions(out, slot, expr)
        return positions._replace(
            at=lambda k: out.number_at(slot, positions.at(k).value, words.LENGTH)
        )
    name = out.builtin_name(expr)
    if name is None:
        return _elements(out, out.vector_call(expr))
    if name in ("runif", "rnorm"):
        return draw(out, expr, name, True)
    if name == "sample":
        return sample(out, expr, lambda population: lazy(out, population))
    if name == "dnorm":
        return _elementwise(out, *density_call(expr))
    counted = out.counted(expr, name)
    if counted is not None:
        count, first, step = counted
        return Lazy(
            count,
            lambda k: first._replace(
                value=out.arithmetic("fadd", first.value, out.arithmetic("fmul", k, step))
            ),
        )
    if any(expr.names):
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


def _computed(out: Statements, count: str, element: Callable[[str], str], buffer: int) -> str:
    """Work out every element first, since they may read what is about to be overwritten."""
    memory = out.scratch(buffer)
    out.repeat(count, lambda k: out.store_at(memory, k, element(k)))
    return memory


def local_vector(out: Statements, kinds: int) -> Memory:
    """Room on the stack for a vector, which is unusable until its length is set. Where the type
    is not certain, it is for doubles."""
    vector = Memory(out.allocate(words.VECTOR_WORDS), 0, _VECTOR_TYPES.get(kinds, Double))
    data = out.allocate(SHORT)
    sizes = {words.LENGTH: -1, words.CAPACITY: SHORT, words.IS_BARE: 1}
    with out.on_entry():
        out.store("ptr", data, words.DATA, vector.base)
        for word in range(words.LENGTH, words.VECTOR_WORDS):
            out.store("double", literal(sizes.get(word, 0)), word, vector.base)
    return vector


def kinds_of(out: Statements, vector: Lazy) -> int:
    """The tags that the elements may have, found by writing one's code and taking it back."""
    kinds = 0
    with suppress(Unsupported), out.tentatively():
        kinds = vector.at(ZERO).kinds
        raise Unsupported
    return kinds


def replace(out: Statements, vector: Memory, source: Lazy) -> None:
    """Make a vector hold other elements of its own type."""
    count, tag = source.length, ELEMENT_TAGS[vector.vector_type]
    if source.is_block:
        raise Unsupported
    if kinds_of(out, source) != tag:
        out.doubt(out.compare("olt", count, ONE))
    out.doubt(out.compare("ugt", count, out.measure(vector, words.CAPACITY)))
    out.doubt(out.compare("olt", out.measure(vector, words.CAPACITY), ONE))

    def element(k: str) -> str:
        x = source.at(k)
        out.doubt(out.op(f"icmp ne i64 {x.tag}, {tag}"))
        return x.value

    values = _computed(out, count, element, 0)
    out.set_length(vector, count)
    out.repeat(count, lambda k: out.store_number(vector, k, out.load_at(values, k)))


def stored(out: Statements, source: Lazy) -> Memory:
    """A vector worked out in full, on the stack."""
    vector = local_vector(out, kinds_of(out, source))
    replace(out, vector, source)
    return vector


def assignment(out: Statements, call: Call) -> None:
    """`v <- vector`, or `m[i, ] <- vector`."""
    target, is_whole = call.args[0], type(call.args[0]) is Symbol
    if call.name == "<<-" or not (is_whole or out.is_syntax(target, "[")):
        raise Unsupported
    if is_whole:
        whole = lazy(out, call.args[1])
        if target.name in out.locals:
            if out.program.fact("kinds", out.key, target.name):
                raise Unsupported
            out.aliases[target.name] = local_vector(out, kinds_of(out, whole))
            del out.locals[target.name]
        replace(out, out.written_vector(target, is_whole=True), whole)
        return
    source, slot = operand(out, call.args[1]), out.written_vector(target.args[0])

    def element(k: str) -> str:
        x = _at(source, k)
        out.doubt(out.op(f"icmp ugt i64 {x.tag}, {ELEMENT_TAGS[slot.vector_type]}"))
        return x.value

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
