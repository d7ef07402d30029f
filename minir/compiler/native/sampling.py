"""Random numbers in native code, read from the stream's buffer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minir.runtime.matching import match_names
from minir.values import Call, RError, Value

from . import state as words
from .expressions import DRAWS
from .writer import ONE, ZERO, Lazy, Scalar, Unsupported, literal, of_kind

if TYPE_CHECKING:
    from .statements import Statements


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
    if not is_vector and (type(wanted) not in (int, float) or wanted != 1):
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
