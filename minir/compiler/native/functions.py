"""R functions as native functions, one for each way in which they are called.

Such a function either finishes or bails out as a whole, and then its caller does too.
"""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from minir.runtime.closures import Plan
from minir.values import Call, Closure, Definition, Function, RError, Symbol, Value

from ..analysis import Strictness, assigned_names, is_ordinary, is_reflective, is_variable, parts
from . import state as words
from . import vectors
from .expressions import Alias, Memory
from .slots import ELEMENT_TAGS, Home, Place
from .writer import ZERO, Lazy, Scalar, Unsupported, constant, of_kind, tagged

if TYPE_CHECKING:
    from .statements import Statements

_RESULT = "{double, i64}"
_MAX_VARIANTS = 50
_STACK_WORDS_PER_CALL = 20 if sys.platform == "win32" else 100
"""A function with vectors on the stack counts as many calls towards the limit on depth."""


class Variant(NamedTuple):
    """A function, and which of its parameters are numbers or stand for something else."""

    definition: Definition
    scope: Home
    aliases: tuple[tuple[str, Alias], ...]
    numbers: tuple[str, ...]
    result: Memory | None = None
    """Where the function leaves its value, if that is a vector."""


def give(out: Statements, expr: Value) -> Scalar:
    """Return from a native function. What follows is never reached."""
    result = cast(Variant, out.key).result
    if result is None:
        _return(out, out.maybe_null(expr))
    elif out.is_syntax(expr, "{", "return") and expr.args:
        for statement in expr.args[:-1]:
            out.statement(statement)
        give(out, expr.args[-1])
    elif out.is_syntax(expr, "if") and len(expr.args) == 3:
        test, yes, no = expr.args
        out.choice(test, yes, no, partial(out.rarely, write=partial(give, out)))
    else:
        source = vectors.as_lazy(vectors.operand(out, expr))
        out.program.learn(
            vectors.kinds_of(out, source), "gives", cast(Variant, out.key)._replace(result=None)
        )
        vectors.replace(out, result, source)
        _return(out, constant(True))
    return of_kind(ZERO, 0)


def _return(out: Statements, x: Scalar) -> None:
    out.program.learn(x.kinds, "returns", out.key)
    pair = out.op(f"insertvalue {_RESULT} undef, double {x.value}, 0")
    out.leave(f"ret {_RESULT} {out.op(f'insertvalue {_RESULT} {pair}, i64 {x.tag}, 1')}")


def _argument(out: Statements, expr: Value) -> Alias | Scalar:
    if type(expr) is str:
        return expr
    if type(expr) is Symbol and expr.name in out.aliases:
        return out.aliases[expr.name]
    if is_variable(expr) and expr.name not in out.locals:
        place = out.place(expr)
        if isinstance(out.program.sample(place), Function):
            return out.function(expr.name)
        if not out.is_number(place):
            out.program.learn(1, "passed", place)
            return place
    x = vectors.operand(out, expr)
    return vectors.stored(out, x) if isinstance(x, Lazy) else x


def _arguments(out: Statements, call: Call, function: Closure) -> dict[str, Alias | Scalar]:
    try:
        plan = Plan(function.definition, call.args, call.names, call)
    except RError:
        raise Unsupported from None
    strict = Strictness(function.definition, function.env).forced
    arguments: dict[str, Alias | Scalar] = {}
    with_effects = 0
    for name, at in plan.given:
        effects, read = out.effects, out.places_read
        out.effects, out.places_read = 0, set()
        try:
            arguments[name] = _argument(out, call.args[at])
            # Evaluating an argument early must not show: through effects, or by missing any.
            is_exposed = any(out.program.fact("set by function", p) for p in out.places_read)
            with_effects += bool(out.effects)
            if ((out.effects or is_exposed) and name not in strict) or with_effects > 1:
                raise Unsupported
        finally:
            out.effects, out.places_read = effects | out.effects, read | out.places_read
    for name, default in plan.left_out:
        if type(default) not in words.TAGS:
            raise Unsupported
        arguments[name] = constant(default)
    return arguments


def _result_room(out: Statements, key: Variant) -> Memory:
    """Until a function's result has been seen, it is taken to be like its first vector."""
    kinds = out.program.fact("gives", key)
    for _, alias in key.aliases:
        if not kinds and isinstance(alias, (Memory, Place)):
            sample = (
                type(out.program.sample(alias)) if isinstance(alias, Place) else alias.vector_type
            )
            kinds = ELEMENT_TAGS.get(sample, 0)
    return vectors.local_vector(out, kinds)


def closure_call(
    out: Statements, call: Call, wants_vector: bool = False
) -> tuple[Scalar, Memory | None]:
    """The call's value as a number, and where it is if it is wanted as a vector."""
    function = out.function(call.name) if call.name and is_ordinary(call) else None
    if type(function) is not Closure:
        raise Unsupported
    program, body = out.program, function.definition.body
    # Arguments in a `...` that the body never mentions are never evaluated.
    symbols = (part for part in parts(body) if type(part) is Symbol)
    if is_reflective(body) or not all(map(is_variable, symbols)):
        raise Unsupported
    aliases: dict[str, Alias] = {}
    numbers: dict[str, Scalar] = {}
    pointers = ""
    for at, (name, argument) in enumerate(_arguments(out, call, function).items()):
        if isinstance(argument, Scalar):
            numbers[name] = argument
        elif isinstance(argument, Memory):
            aliases[name] = argument._replace(base=f"%vector{at}")
            pointers += f", ptr {argument.base}"
        else:
            aliases[name] = argument
    key = Variant(
        function.definition, program.home_of(function.env), tuple(aliases.items()), tuple(numbers)
    )
    room = _result_room(out, key) if wants_vector else None
    if room is not None:
        key, pointers = (
            key._replace(result=room._replace(base="%result")),
            f"{pointers}, ptr {room.base}",
        )
    for name, x in numbers.items():
        program.learn(x.kinds, "kinds", key, name)
    symbol = _native_function(out, key)
    out.effects |= program.fact("effects", key)
    out.places_read |= {
        p for p in program.places("set by function") if program.fact("reads", key, p)
    }
    out.calls += 1
    out.may_be_invisible |= bool(program.fact("may be invisible", key))
    out.settle()
    operands = "".join(f", double {x.value}, i64 {x.tag}" for x in numbers.values())
    pair = out.op(f"call {_RESULT} {symbol}(ptr %s, i64 {out.depth}{operands}{pointers})")
    value, tag = (out.op(f"extractvalue {_RESULT} {pair}, {at}") for at in (0, 1))
    out.doubt(out.op(f"icmp eq i64 {tag}, 0"))
    out.settle()
    kinds = program.fact("returns", key)
    return tagged(value, tag, kinds), room


def _write_body(out: Statements, key: Variant) -> None:
    for name in sorted(out.assigned.intersection(out.aliases)):
        out.aliases[name] = vectors.stored(out, vectors.lazy(out, Symbol(name)))
    for name in sorted({*key.numbers, *out.assigned}.difference(out.aliases)):
        out.locals[name] = base = out.allocate(2)
        at = key.numbers.index(name) if name in key.numbers else None
        out.store("double", ZERO if at is None else f"%value{at}", 0, base)
        out.store("i64", "0" if at is None else f"%tag{at}", words.SCALAR_TAG, base)
    out.depth = "%deeper"
    out.doubt(out.op(f"icmp sgt i64 %deeper, {out.load('i64', words.MAX_DEPTH)}"))
    out.count_work(key.definition.body)
    give(out, key.definition.body)
    out.entry.append(f"%deeper = add i64 %depth, {1 + out.stack_words // _STACK_WORDS_PER_CALL}")
    out.jump("bail")
    out.start("bail")
    out.emit(f"ret {_RESULT} zeroinitializer")


def _native_function(caller: Statements, key: Variant) -> str:
    program = caller.program
    if program.fact("unsupported", key) or len(program.functions) > _MAX_VARIANTS:
        raise Unsupported
    if key in program.functions:
        return program.functions[key]
    symbol = program.functions[key] = f"@f{len(program.functions)}"
    out = caller.for_function(key.scope, assigned_names(key.definition.body))
    out.key, out.aliases = key, dict(key.aliases)
    try:
        _write_body(out, key)
    except Unsupported:
        program.learn(1, "unsupported", key)
        raise
    program.learn(out.effects, "effects", key)
    program.learn(out.may_be_invisible, "may be invisible", key)
    for place in out.places_read:
        program.learn(1, "reads", key, place)
    numbers = "".join(f", double %value{at}, i64 %tag{at}" for at in range(len(key.numbers)))
    vectors_passed = (*(alias for _, alias in key.aliases), key.result)
    pointers = "".join(f", ptr {x.base}" for x in vectors_passed if isinstance(x, Memory))
    program.texts.append(
        out.text(f"internal {_RESULT} {symbol}(ptr %s, i64 %depth{numbers}{pointers})")
    )
    return symbol
