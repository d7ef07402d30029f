"""Random numbers in native code, read from the stream's buffer."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from minir.runtime.matching import match_names
from minir.values import MISSING, Call, RError, Symbol, Value

from . import state as words
from .expressions import DRAWS
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements

_LONGEST_EXPONENTIAL = 20
"""More uniform numbers than one exponential draw takes."""


def is_one(expr: Value) -> bool:
    return type(expr) in (int, float) and expr == 1


def matched(call: Call, **defaults: Any) -> list[Value]:
    """A call's arguments in the order of the given parameters."""
    try:
        match = match_names(tuple(defaults), call.names)
    except RError:
        raise Unsupported from None
    if match.rest:
        raise Unsupported
    given = {name: call.args[at] for name, at in match.positions.items()}
    return list((defaults | given).values())


def reserve_draws(out: Statements, count: str) -> str:
    """Check that the buffer has this many uniform numbers left; give the position of the next."""
    out.effects |= DRAWS
    out.program.draws = True
    position = out.load("i64", words.DRAWN)
    end = out.op(f"add i64 {position}, {count}")
    with out.when(out.op(f"icmp sgt i64 {end}, {out.load('i64', words.DRAWABLE)}")):
        out.store("i64", "1", words.STARVED)
        out.doubt("true")
    return position


def draw(out: Statements, call: Call, name: str, is_vector: bool) -> Lazy:
    """`runif` or `rnorm`."""
    is_normal = name == "rnorm"
    defaults = {"mean": 0.0, "sd": 1.0} if is_normal else {"min": 0.0, "max": 1.0}
    wanted, *parameters = matched(call, n=None, **defaults)
    if not is_vector and not is_one(wanted):
        raise Unsupported
    count = out.count(wanted) if is_vector else ONE
    out.doubt(out.compare("ugt", count, literal(words.SHORT)))
    first, second = (out.value(parameter).value for parameter in parameters)
    scale = second if is_normal else out.arithmetic("fsub", second, first)
    out.doubt(out.compare("ule", scale, ZERO))
    out.doubt(
        out.compare(
            "uge", out.arithmetic("fadd", out.intrinsic("fabs", first), scale), literal(1e300)
        )
    )
    out.settle()
    out.program.draws_normals |= is_normal
    width = literal(2 if is_normal else 1)
    used = out.op(f"fptosi double {out.arithmetic('fmul', count, width)} to i64")
    position = reserve_draws(out, used)
    out.store("i64", out.op(f"add i64 {position}, {used}"), words.DRAWN)
    buffer = out.address(position, out.load("ptr", words.NORMALS if is_normal else words.UNIFORMS))

    def at(index: str) -> Scalar:
        standard = out.load_at(buffer, out.arithmetic("fmul", index, width))
        return of_kind(out.arithmetic("fadd", first, out.arithmetic("fmul", scale, standard)))

    return Lazy(count, at)


def exponential(out: Statements, call: Call) -> Scalar:
    """`rexp(1)`, from the stream's table of what would be drawn at each position."""
    wanted, rate = matched(call, n=None, rate=1.0)
    if not is_one(wanted):
        raise Unsupported
    scale = out.arithmetic("fdiv", ONE, out.value(rate).value)
    out.doubt(out.compare("ule", scale, ZERO))
    out.doubt(out.compare("uge", scale, literal(1e300)))
    out.program.draws_exponentials = True
    position = reserve_draws(out, str(_LONGEST_EXPONENTIAL))
    out.store(
        "i64", out.load("i64", position, out.load("ptr", words.EXPONENTIAL_ENDS)), words.DRAWN
    )
    standard = out.load("double", position, out.load("ptr", words.EXPONENTIALS))
    return of_kind(out.arithmetic("fmul", scale, standard))


def _index(out: Statements, count: str) -> str:
    """A whole number below `count`, which is at most 2^15, by rejection."""
    highest = out.whole(out.arithmetic("fsub", count, ONE))
    mask = highest
    for shift in (1, 2, 4, 8):
        mask = out.op(f"or i64 {mask}, {out.op(f'lshr i64 {mask}, {shift}')}")
    again, onward = out.label(), out.label()
    out.jump(again)
    out.start(again)
    position = reserve_draws(out, "1")
    out.store("i64", out.op(f"add i64 {position}, 1"), words.DRAWN)
    uniform = out.load("double", position, out.load("ptr", words.UNIFORMS))
    number = out.op(f"and i64 {out.whole(out.arithmetic('fmul', uniform, literal(65536)))}, {mask}")
    out.branch(out.op(f"icmp sgt i64 {number}, {highest}"), again, onward)
    out.start(onward)
    return out.op(f"sitofp i64 {number} to double")


def sample(
    out: Statements, call: Call, vector_of: Callable[[Value], Lazy], is_single: bool = False
) -> Lazy:
    """`sample` without weights."""
    x, size, replace = matched(call, x=None, size=MISSING, replace=False)
    if type(replace) is Symbol and replace.name in ("T", "F"):
        chosen = out.program.sample(out.place(replace))
        out.doubt(out.compare("une", out.value(replace).value, literal(chosen is True)))
        replace = chosen is True
    if type(replace) is not bool or (is_single and not is_one(size)):
        raise Unsupported
    try:
        with out.tentatively():
            population = Lazy(
                out.count(x), lambda k: of_kind(out.arithmetic("fadd", k, ONE), words.INTEGER)
            )
    except Unsupported:
        population = vector_of(x)
    count = population.length
    wanted = count if size is MISSING else out.count(size)
    out.doubt(out.compare("olt", count, literal(2)))
    out.doubt(out.compare("ogt", count, literal(1 << 15)))
    out.program.draws_indices = True
    if is_single:
        index = _index(out, count)
        return Lazy(ONE, lambda k: population.at(index))
    drawn = out.allocate(words.SHORT)
    if replace:
        out.repeat(wanted, lambda k: out.store_at(drawn, k, _index(out, count)))
    else:
        out.doubt(out.compare("ogt", wanted, count))
        left = out.allocate(words.SHORT)
        out.repeat(count, lambda k: out.store_at(left, k, k))

        def take(k: str) -> None:
            remaining = out.arithmetic("fsub", count, k)
            index = _index(out, remaining)
            out.store_at(drawn, k, out.load_at(left, index))
            out.store_at(left, index, out.load_at(left, out.arithmetic("fsub", remaining, ONE)))

        out.repeat(wanted, take)
    return Lazy(wanted, lambda k: population.at(out.load_at(drawn, k)))
