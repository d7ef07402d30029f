"""Native code for control flow and assignment."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from minir.values import (
    INT_MAX,
    Call,
    Double,
    Symbol,
    Value,
    is_call,
)

from ..analysis import (
    ASSIGNMENTS,
    LOOPS,
    parts,
    weight,
)
from . import state as words
from . import vectors
from .expressions import Expressions, Memory
from .functions import closure_call, give
from .library import builtin_call
from .slots import Home
from .state import INTEGER, NULL
from .writer import ONE, ZERO, Scalar, Unsupported, literal, of_kind


class Statements(Expressions):
    loops: tuple[tuple[str, str], ...] = ()
    """Where `break` and `next` lead in each enclosing loop."""
    may_be_invisible = False
    calls = 0

    def for_function(self, scope: Home, assigned: set[str]) -> Statements:
        return Statements(self.program, scope, assigned)

    def call(self, call: Call) -> Scalar:
        if self.is_syntax(call, "if") and len(call.args) > 1:
            otherwise = call.args[2] if len(call.args) > 2 else None
            return self.choice(call.args[0], call.args[1], otherwise, self.rarely)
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
        return closure_call(self, call)[0]

    def vector_call(self, expr: Value) -> Memory:
        room = closure_call(self, expr, wants_vector=True)[1] if type(expr) is Call else None
        if room is None:
            raise Unsupported
        return room

    def _in_function(self, call: Call) -> Scalar | None:
        """The forms that are expressions only in a function, where nothing needs to resume."""
        if self.is_syntax(call, *ASSIGNMENTS):
            self.may_be_invisible = True
            return self.assignment(call)
        if self.is_syntax(call, "return") and len(call.args) < 2:
            return give(self, call.args[0] if call.args else None)
        if self.is_syntax(call, *LOOPS, "break", "next"):
            self.statement(call)
            return of_kind(ZERO, NULL)
        if self.builtin_name(call) == "invisible" and len(call.args) < 2:
            self.may_be_invisible = True
            return self.maybe_null(call.args[0] if call.args else None)
        return None

    def _for_effect(self, expr: Value) -> Scalar:
        self.statement(expr)
        return of_kind(ZERO, NULL)

    def rarely(self, expr: Value, write: Callable[[Value], Scalar] | None = None) -> Scalar:
        """Code under a condition, which bails out if it cannot be native, as with `stop()`."""
        with suppress(Unsupported), self.tentatively():
            return (write or self.maybe_null)(expr)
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
        source = call.args[1]
        # A chain is one step, so only its innermost part may bail out.
        is_chain = (
            self.is_syntax(source, *ASSIGNMENTS)
            and type(call.args[0]) is Symbol
            and call.name != "<<-"
        )
        result = self.assignment(source) if is_chain else self.value(source)
        self.assign(call.args[0], result, call.name == "<<-")
        return result

    def any_assignment(self, call: Call) -> None:
        with suppress(Unsupported), self.tentatively():
            self.assignment(call)
            return
        vectors.assignment(self, call)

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
            self.any_assignment(expr)
        elif is_call(expr, "break", "next"):
            raise Unsupported
        elif self.is_syntax(expr, "{"):
            for statement in expr.args:
                self.statement(statement)
        elif self.is_syntax(expr, "if") and len(expr.args) > 1:
            test, yes, no = (*expr.args, None)[:3]
            self.choice(test, yes, no, partial(self.rarely, write=self._for_effect))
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
        size = self.measure(self.vector(expr), word)
        self.doubt(self.compare("olt", size, ZERO if word == words.LENGTH else ONE))
        return size

    def sequence(self, expr: Value, word: int, base: str) -> int:
        """Set a `for` loop's words from its sequence, and give the tags of its elements."""
        counted, data = self.counted(expr, self.builtin_name(expr)), "null"
        if counted is None:
            slot = self.vector(expr)
            may_change = (
                not self.key
                or slot.is_local
                or self.program.fact("set by function", self.place(expr))
            )
            if may_change or slot.vector_type is not Double:
                raise Unsupported
            counted = self.size(expr, words.LENGTH), of_kind(ZERO), ONE
            data = self.data(slot)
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
