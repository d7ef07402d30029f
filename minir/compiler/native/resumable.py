"""Native code for a region: a loop or a function's body, which runs in an R environment.

Each statement and each test is a step that either completes or changes nothing. When one cannot
complete, native code exits, the evaluator takes that step, and native code resumes after it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from minir.values import Call, Value, is_call

from ..analysis import ASSIGNMENTS, LOOPS, assigned_names, has_loop, is_variable, parts
from . import state as words
from .program import (
    BREAK,
    DONE,
    NEXT,
    ONWARD,
    OTHERWISE,
    RETRY,
    RETURNED,
    WAYS_BACK,
    Exit,
    Program,
    Step,
)
from .state import DOUBLE, INTEGER
from .statements import Statements
from .writer import Unsupported

T = TypeVar("T")
FIRST_LOOP = "first loop"
_NOTHING = object()
"""The missing `else`."""


class Resumable(Statements):
    def __init__(self, program: Program, code: Value, is_body: bool) -> None:
        super().__init__(program, 0, assigned_names(code))
        self.entries: dict[int, str] = {}
        self.is_body = is_body
        self.steps: tuple[Step, ...] = ()
        self.is_certain = True
        """Whether the code at hand runs on each turn of its loop, or each call of its function."""
        self.exits_every_turn = False
        self.has_inner_loop = False

    def write(self, code: Value) -> str:
        self.start("begin")
        if self.is_body:
            self._result(code)
        elif code.name == "for":
            # The driver sets the words of the region's own loop.
            word = self.program.numbering.words(FIRST_LOOP, words.LOOP_WORDS)
            self._loop(
                code, word, lambda: self.for_loop(code, word, "%s", self.program.fact("items"))
            )
        else:
            self.statement(code)
        self.jump("done")
        self.start("done")
        self.emit(f"ret i64 {DONE}")
        self.start("bail")
        self.emit(f"ret i64 {DONE}")
        cases = " ".join(f"i64 {entry}, label %{label}" for entry, label in self.entries.items())
        self.lines.insert(0, f"switch i64 %entry, label %begin [{cases}]")
        return self.text("i64 @run(ptr %s, i64 %entry)")

    def _step(self, exit: Exit, write: Callable[[], T], ways: dict[int, str]) -> T | None:
        """One step, and the ways back in after the evaluator has taken it instead."""
        number, begin, leaving = len(self.program.exits), self.label(), self.label()
        self.program.exits.append(exit)
        self.jump(begin)
        self.start(leaving)
        self.store("i64", str(number), words.LAST_EXIT)
        self.emit(f"ret i64 {number}")
        self.start(begin)
        if self.loops:
            ways = ways | {BREAK: self.loops[-1][0], NEXT: self.loops[-1][1]}
        self.entries |= {
            number * WAYS_BACK + way: label for way, label in (ways | {RETRY: begin}).items()
        }
        self.bail, self.effects, first_line = leaving, 0, len(self.lines)
        calls_before = self.calls
        try:
            with self.tentatively():
                result = write()
                self.settle()
        except Unsupported:
            self.leave(f"br label %{leaving}")
            self.exits_every_turn |= self.is_certain and not self.has_inner_loop
            return None
        finally:
            self.bail = "bail"
        if self.effects or self.calls > calls_before:
            self.program.exits[number] = exit._replace(has_checkpoint=True)
            rest = self.lines[first_line:]
            del self.lines[first_line:]
            self._checkpoint()
            self.lines += rest
        return result

    def _checkpoint(self) -> None:
        copies = [(words.WORK, words.SAVED_WORK), (words.DRAWN, words.SAVED_DRAWN)]
        for place in self.program.places("set by function"):
            if self.program.fact("kinds", place):
                word = self.program.scalar(place).word
                copies += [(word + at, word + at + words.SCALAR_SAVED_VALUE) for at in (0, 1)]
        for source, target in copies:
            self.store("i64", self.load("i64", source), target)
        self.store("i64", "0", words.UNDO_COUNT)

    def _within(self, step: Step, write: Callable[[], object]) -> None:
        outer, self.steps = self.steps, (step, *self.steps)
        write()
        self.steps = outer

    def _loop(self, loop: Call, word: int, write: Callable[[], object]) -> None:
        outer = self.is_certain, self.has_inner_loop
        self.is_certain, self.has_inner_loop = True, has_loop(loop.args[-1])
        self._within(Step((), loop, word), write)
        self.is_certain, self.has_inner_loop = outer

    def _test(self, owner: Call, yes: str, no: str) -> None:
        exit = Exit("test", owner.args[0], owner, self.steps)
        test = self._step(
            exit, lambda: self.truth(self.value(exit.code)), {ONWARD: yes, OTHERWISE: no}
        )
        self.branch(test or "true", yes, no)

    def _branches(self, call: Call, write: Callable[[Value], None]) -> None:
        labels, onward = (self.label(), self.label()), self.label()
        self._test(call, *labels)
        was_certain, self.is_certain = self.is_certain, False
        for label, way in zip(labels, (*call.args[1:], _NOTHING), strict=False):
            self.start(label)
            write(way)
            self.jump(onward)
        self.is_certain = was_certain and not any(is_call(part, "next") for part in parts(call))
        self.start(onward)

    def _block(self, statements: tuple[Value, ...], write_last: Callable[[Value], None]) -> None:
        for at, statement in enumerate(statements[:-1], 1):
            self._within(Step(statements[at:]), partial(self.statement, statement))
        write_last(statements[-1])

    def _for(self, loop: Call) -> None:
        word, ready = self.program.numbering.words(id(loop), words.LOOP_WORDS), self.label()
        exit = Exit("sequence", loop.args[1], loop, self.steps, word)
        kinds = self._step(exit, lambda: self.sequence(exit.code, word, "%s"), {ONWARD: ready})
        self.jump(ready)
        self.start(ready)
        self._loop(loop, word, lambda: self.for_loop(loop, word, "%s", kinds or INTEGER | DOUBLE))

    def _while(self, loop: Call) -> None:
        head, body, end = self.label(), self.label(), self.label()
        self.jump(head)
        self.start(head)
        self.count_work(loop)
        if loop.name == "while":
            self._test(loop, body, end)
        else:
            self.jump(body)
        self.loop_body(loop, body, head, end)

    def statement(self, expr: Value) -> None:
        if expr is _NOTHING:
            return
        if self.is_syntax(expr, "{") and expr.args:
            self._block(expr.args, self.statement)
        elif self.is_syntax(expr, "if"):
            self._branches(expr, self.statement)
        elif self.is_syntax(expr, "for") and is_variable(expr.args[0]):
            self._for(expr)
        elif self.is_syntax(expr, "while", "repeat"):
            self._loop(expr, 0, lambda: self._while(expr))
        elif self.is_syntax(expr, "return") and self.is_body and len(expr.args) == 1:
            self._result(expr.args[0], is_early=True)
        elif self.is_syntax(expr, "break", "next") and self.loops:
            super().statement(expr)
        else:
            onward = self.label()
            write = self.any_assignment if self.is_syntax(expr, *ASSIGNMENTS) else self.maybe_null
            self._step(
                Exit("statement", expr, None, self.steps), lambda: write(expr), {ONWARD: onward}
            )
            self.jump(onward)
            self.start(onward)

    def _result(self, expr: Value, is_early: bool = False) -> None:
        """The code that gives the function's value."""
        if self.is_syntax(expr, "{") and expr.args and not is_early:
            self._block(expr.args, self._result)
        elif self.is_syntax(expr, "if") and not is_early:
            self._branches(expr, self._result)
        elif expr is _NOTHING or (
            self.is_syntax(expr, *LOOPS, "return") and not is_early and len(expr.args)
        ):
            self.statement(expr)
        else:
            self._step(Exit("result", expr, None, ()), lambda: self._give(expr), {})
            self.leave(f"ret i64 {RETURNED}")

    def _give(self, expr: Value) -> None:
        self.may_be_invisible = False
        result = self.value(expr)
        if self.may_be_invisible:
            raise Unsupported
        self.store("double", result.value, words.RESULT)
        self.store("i64", result.tag, words.RESULT_TAG)
