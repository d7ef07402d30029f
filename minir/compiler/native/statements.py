"""Native code for control flow, and for R functions that work on scalars.

Such a function either finishes or bails out as a whole, and then its caller does too.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from minir.runtime.closures import Plan
from minir.values import (
    INT_MAX,
    Call,
    Closure,
    Double,
    Function,
    RError,
    Symbol,
    Value,
    is_call,
)

from ..analysis import (
    ASSIGNMENTS,
    LOOPS,
    Strictness,
    assigned_names,
    is_ordinary,
    is_reflective,
    is_variable,
    parts,
    weight,
)
from . import state as words
from .expressions import Expressions
from .library import builtin_call
from .slots import Place
from .state import INTEGER, NULL
from .writer import ONE, ZERO, Scalar, Unsupported, constant, literal, of_kind

_RESULT = "{double, i64}"


class Statements(Expressions):
    loops: tuple[tuple[str, str], ...] = ()
    """Where `break` and `next` lead in each enclosing loop."""
    may_be_invisible = False
    calls = 0

    def call(self, call: Call) -> Scalar:
        if self.is_syntax(call, "if") and len(call.args) > 1:
            otherwise = call.args[2] if len(call.args) > 2 else None
            return self.choice(call.args[0], call.args[1], otherwise, self._rarely)
        if self.is_syntax(call, "{") and call.args and (self.key or len(call.args) == 1):
            for statement in call.args[:-1]:
                self.statement(statement)
            return self.maybe_null(call.args[-1])
        if self.key:
            result = self._in_function(call)
            if result is not None:
                return result
        name = self.builtin_name(call)
        if name is not None:
            return builtin_call(self, call, name)
        function = self.function(call.name) if call.name and is_ordinary(call) else None
        if type(function) is not Closure:
            raise Unsupported
        return self._closure_call(call, function)

    def _in_function(self, call: Call) -> Scalar | None:
        """The forms that are expressions only in a function, where nothing needs to resume."""
        if self.is_syntax(call, *ASSIGNMENTS):
            self.program.learn(1, "may be invisible", self.key)
            return self.assignment(call)
        if self.is_syntax(call, "return") and len(call.args) < 2:
            self._return(self.maybe_null(call.args[0] if call.args else None))
            return of_kind(ZERO, 0)
        if self.is_syntax(call, *LOOPS, "break", "next"):
            self.statement(call)
            return of_kind(ZERO, NULL)
        if self.builtin_name(call) == "invisible" and len(call.args) < 2:
            self.program.learn(1, "may be invisible", self.key)
            return self.maybe_null(call.args[0] if call.args else None)
        return None

    def _rarely(self, expr: Value) -> Scalar:
        """Code under a condition, which bails out if it cannot be native, as with `stop()`."""
        with suppress(Unsupported), self.tentatively():
            return self.maybe_null(expr)
        if not any(
            is_call(part, "stop", "warning", "cat", "print", "message") for part in parts(expr)
        ):
            raise Unsupported
        self.doubt("true")
        return of_kind(ZERO, 0)

    def choice(
        self, test: Value, yes: Value, no: Value, write: Callable[[Value], Scalar]
    ) -> Scalar:
        labels, onward = (self.label(), self.label()), self.label()
        self.branch(self.truth(self.value(test)), *labels)
        arrivals: list[tuple[Scalar, str]] = []
        for label, way in zip(labels, (yes, no), strict=True):
            self.start(label)
            result = write(way)
            self.jump(onward)
            arrivals.append((result, self.block))
        self.start(onward)
        return self.merged(arrivals)

    def assignment(self, call: Call) -> Scalar:
        result = self.value(call.args[1])
        self.assign(call.args[0], result, call.name == "<<-")
        return result

    def statement(self, expr: Value) -> None:
        if self.is_syntax(expr, "break", "next") and self.loops:
            self.leave(f"br label %{self.loops[-1][expr.name == 'next']}")
        elif self.is_syntax(expr, "for"):
            base = self.allocate(words.LOOP_WORDS)
            self.for_loop(expr, 0, base, self.sequence(expr.args[1], 0, base))
        elif self.is_syntax(expr, "while", "repeat"):
            head, body, end = self.label(), self.label(), self.label()
            self.jump(head)
            self.start(head)
            self.count_work(expr)
            self.branch(
                self.truth(self.value(expr.args[0])) if expr.name == "while" else "true", body, end
            )
            self.loop_body(expr, body, head, end)
        elif self.is_syntax(expr, *ASSIGNMENTS):
            self.assignment(expr)
        elif is_call(expr, "break", "next"):
            raise Unsupported
        else:
            self.maybe_null(expr)

    def count_work(self, code: Value) -> None:
        work = self.op(f"add i64 {self.load('i64', words.WORK)}, {weight(code)}")
        self.store("i64", work, words.WORK)
        with self.when(self.op(f"icmp sgt i64 {work}, {self.load('i64', words.NEXT_POLL)}")):
            self.doubt(self.op("call i1 @interrupted(ptr %s)"))

    def loop_body(self, loop: Call, body: str, head: str, end: str) -> None:
        self.start(body)
        self.loops = (*self.loops, (end, head))
        try:
            self.statement(loop.args[-1])
        finally:
            self.loops = self.loops[:-1]
        self.jump(head)
        self.start(end)

    def _whole(self, expr: Value) -> Scalar:
        x = self.value(expr)
        self.doubt(self.compare("une", self.intrinsic("floor", x.value), x.value))
        self.doubt(self.compare("ugt", self.intrinsic("fabs", x.value), literal(INT_MAX)))
        return x

    def count(self, expr: Value) -> str:
        count = self._whole(expr).value
        self.doubt(self.compare("olt", count, ZERO))
        return count

    def counted(self, expr: Value, name: str | None) -> tuple[str, Scalar, str] | None:
        """The length, first element and step of a regular sequence."""
        if name in (":", "seq") and expr.names == ("", ""):
            first, last = (self._whole(arg).value for arg in expr.args)
            span = self.arithmetic("fsub", last, first)
            step = self.select(self.compare("olt", span, ZERO), literal(-1), ONE)
            return (
                self.arithmetic("fadd", self.intrinsic("fabs", span), ONE),
                of_kind(first, INTEGER),
                step,
            )
        if name == "seq" and expr.names in (("", "", ""), ("", "", "by")):
            ends = [self._whole(arg) for arg in expr.args]
            first, last, step = (x.value for x in ends)
            steps = self.arithmetic("fdiv", self.arithmetic("fsub", last, first), step)
            self.doubt(self.compare("ule", steps, ZERO))
            self.doubt(self.compare("oeq", step, ZERO))
            return (
                self.arithmetic("fadd", self.intrinsic("floor", steps), ONE),
                self.like(first, *ends),
                step,
            )
        if name == "seq_len" and expr.names == ("",):
            return self.count(expr.args[0]), of_kind(ONE, INTEGER), ONE
        if name == "seq_along" and expr.names == ("",):
            return self.size(expr.args[0], words.LENGTH), of_kind(ONE, INTEGER), ONE
        return None

    def size(self, expr: Value, word: int) -> str:
        """A vector's length, or a matrix's number of rows or columns."""
        size = self.load("double", self.vector(expr).word + word)
        self.doubt(self.compare("olt", size, ZERO if word == words.LENGTH else ONE))
        return size

    def sequence(self, expr: Value, word: int, base: str) -> int:
        """Set a `for` loop's words from its sequence, and give the tags of its elements."""
        counted, data = self.counted(expr, self.builtin_name(expr)), "null"
        if counted is None:
            slot = self.vector(expr)
            may_change = not self.key or self.program.fact("set by function", slot.place)
            if may_change or slot.vector_type is not Double:
                raise Unsupported
            counted = self.size(expr, words.LENGTH), of_kind(ZERO), ONE
            data = self.load("ptr", slot.word + words.DATA)
        count, first, step = counted
        self.settle()
        for offset, value in enumerate((ZERO, count, first.value, step)):
            self.store("double", value, word + offset, base)
        self.store("i64", first.tag, word + words.LOOP_TAG, base)
        self.store("ptr", data, word + words.LOOP_DATA, base)
        return first.kinds

    def for_loop(self, loop: Call, word: int, base: str, kinds: int) -> None:
        """The loop itself, once its words are set."""
        head, turn, body, end = (self.label() for _ in range(4))
        self.jump(head)
        self.start(head)
        self.count_work(loop)
        index, count, first, step = (self.load("double", word + at, base) for at in range(4))
        self.branch(self.compare("olt", index, count), turn, end)
        self.start(turn)
        self.store("double", self.arithmetic("fadd", index, ONE), word + words.LOOP_INDEX, base)
        counted = self.arithmetic("fadd", first, self.arithmetic("fmul", index, step))
        data = self.load("ptr", word + words.LOOP_DATA, base)
        is_listed = self.op(f"icmp ne ptr {data}, null")
        listed, onward = self.label(), self.label()
        self.branch(is_listed, listed, onward)
        self.start(listed)
        element = self.load_at(data, index)
        self.jump(onward)
        self.start(onward)
        value = self.op(f"phi double [{counted}, %{turn}], [{element}, %{listed}]")
        self.assign(
            loop.args[0], Scalar(value, self.load("i64", word + words.LOOP_TAG, base), kinds), False
        )
        self.jump(body)
        self.loop_body(loop, body, head, end)

    def _return(self, x: Scalar) -> None:
        self.program.learn(x.kinds, "returns", self.key)
        pair = self.op(f"insertvalue {_RESULT} undef, double {x.value}, 0")
        self.leave(f"ret {_RESULT} {self.op(f'insertvalue {_RESULT} {pair}, i64 {x.tag}, 1')}")

    def _alias(self, expr: Value) -> Place | Function | None:
        """What an argument names, if that is a vector, list or function."""
        if type(expr) is Symbol and expr.name in self.aliases:
            return self.aliases[expr.name]
        if not is_variable(expr) or expr.name in self.locals:
            return None
        place = self.place(expr)
        if isinstance(self.program.sample(place), Function):
            return self.function(expr.name)
        if self.is_number(place):
            return None
        self.program.learn(1, "passed", place)
        return place

    def _closure_call(self, call: Call, function: Closure) -> Scalar:
        program, definition = self.program, function.definition
        try:
            plan = Plan(definition, call.args, call.names, call)
        except RError:
            raise Unsupported from None
        # Arguments in a `...` that the body never mentions are never evaluated.
        symbols = (part for part in parts(definition.body) if type(part) is Symbol)
        if is_reflective(definition.body) or not all(map(is_variable, symbols)):
            raise Unsupported
        strict = Strictness(definition, function.env).forced
        aliases: dict[str, Place | Function] = {}
        numbers: dict[str, Scalar] = {}
        effects, read, has_effects = self.effects, self.places_read, 0
        for name, at in plan.given:
            alias = self._alias(call.args[at])
            if alias is not None:
                aliases[name] = alias
                continue
            self.effects, self.places_read = 0, set()
            numbers[name] = self.value(call.args[at])
            # Evaluating an argument early must not show: through effects, or by missing any.
            is_exposed = any(program.fact("set by function", place) for place in self.places_read)
            has_effects += bool(self.effects)
            if ((self.effects or is_exposed) and name not in strict) or has_effects > 1:
                raise Unsupported
            effects, read = effects | self.effects, read | self.places_read
        for name, default in plan.left_out:
            if type(default) not in words.TAGS:
                raise Unsupported
            numbers[name] = constant(default)
        key = (definition, program.home_of(function.env), tuple(aliases.items()), tuple(numbers))
        for name, x in numbers.items():
            program.learn(x.kinds, "kinds", key, name)
        symbol = self._native_function(key, function, aliases, tuple(numbers))
        self.effects, self.places_read = effects | program.fact("effects", key), read
        self.places_read |= {
            place for place in program.scalars if program.fact("reads", key, place)
        }
        self.calls += 1
        self.may_be_invisible |= bool(program.fact("may be invisible", key))
        if self.key and self.may_be_invisible:
            program.learn(1, "may be invisible", self.key)
        self.settle()
        operands = "".join(f", double {x.value}, i64 {x.tag}" for x in numbers.values())
        pair = self.op(f"call {_RESULT} {symbol}(ptr %s, i64 {self.depth}{operands})")
        value, tag = (self.op(f"extractvalue {_RESULT} {pair}, {at}") for at in (0, 1))
        self.doubt(self.op(f"icmp eq i64 {tag}, 0"))
        self.settle()
        kinds = program.fact("returns", key)
        return Scalar(value, tag, kinds) if kinds.bit_count() > 1 else of_kind(value, kinds)

    def _native_function(
        self,
        key: tuple,
        function: Closure,
        aliases: dict[str, Place | Function],
        numbers: tuple[str, ...],
    ) -> str:
        program, body = self.program, function.definition.body
        if program.fact("unsupported", key):
            raise Unsupported
        if key in program.functions:
            return program.functions[key]
        symbol = program.functions[key] = f"@f{len(program.functions)}"
        out = Statements(program, key[1], assigned_names(body))
        out.key, out.aliases = key, aliases
        try:
            if not out.assigned.isdisjoint(aliases):
                raise Unsupported
            for name in sorted({*numbers, *out.assigned}):
                out.locals[name] = base = out.allocate(2)
                at = numbers.index(name) if name in numbers else None
                out.store("double", ZERO if at is None else f"%value{at}", 0, base)
                out.store("i64", "0" if at is None else f"%tag{at}", words.SCALAR_TAG, base)
            out.depth = out.op("add i64 %depth, 1")
            out.doubt(out.op(f"icmp sgt i64 {out.depth}, {out.load('i64', words.MAX_DEPTH)}"))
            out.count_work(body)
            out._return(out.maybe_null(body))
        except Unsupported:
            program.learn(1, "unsupported", key)
            raise
        out.jump("bail")
        out.start("bail")
        out.emit(f"ret {_RESULT} zeroinitializer")
        program.learn(out.effects, "effects", key)
        for place in out.places_read:
            program.learn(1, "reads", key, place)
        parameters = "".join(f", double %value{at}, i64 %tag{at}" for at in range(len(numbers)))
        program.texts.append(
            out.text(f"internal {_RESULT} {symbol}(ptr %s, i64 %depth{parameters})")
        )
        return symbol
