"""Compiling a region, and running it in turns with the evaluator."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.runtime.calls import evaluate
from minir.runtime.closures import MAX_NESTED_CALLS
from minir.runtime.conditions import Break, Handler, Next, Unwind
from minir.runtime.control import truth
from minir.values import (
    UNBOUND,
    Call,
    Double,
    Environment,
    Integer,
    RError,
    Value,
    as_doubles,
    box,
    current,
    is_object,
    make_call,
)
from minir.values.storage import any_missing

from . import state as words
from .draws import Draws
from .program import (
    BREAK,
    NEXT,
    ONWARD,
    OTHERWISE,
    RETRY,
    RETURNED,
    START,
    WAYS_BACK,
    Exit,
    Numbering,
    Program,
    Step,
)
from .resumable import FIRST_LOOP, Resumable
from .state import State
from .writer import Unsupported

_MAX_COMPILATIONS = 4
_FIRST_CREDIT, _MAX_CREDIT = 50_000, 200_000
_ANY_CONDITION = (Handler("condition", None, True),)


def sequence_tag(sequence: Value) -> int:
    """The tag of a loop's elements; 0 if native code cannot visit them."""
    if type(sequence) is range:
        return words.INTEGER
    vector = box(sequence)
    if type(vector) is Double:
        return words.DOUBLE
    return (
        words.INTEGER
        if type(vector) is Integer and not (is_object(vector) or any_missing(vector))
        else 0
    )


def _set_loop(state: State, word: int, sequence: Value) -> None:
    state.integers[word + words.LOOP_TAG] = sequence_tag(sequence)
    state.doubles[word + words.LOOP_INDEX] = 0.0
    if type(sequence) is range:
        state.kept.pop(word + words.LOOP_DATA, None)
        state.integers[word + words.LOOP_DATA] = 0
        state.doubles[word + words.LOOP_START] = float(sequence.start)
        state.doubles[word + words.LOOP_STEP] = float(sequence.step)
    else:
        sequence = np.ascontiguousarray(as_doubles(sequence))
        state.kept.pop(word + words.LOOP_DATA, None)
        state.point(word + words.LOOP_DATA, sequence)
    state.doubles[word + words.LOOP_COUNT] = float(len(sequence))


def _rest_of_loop(state: State, step: Step) -> Value:
    loop = step.loop
    if loop is None or loop.name != "for":
        return loop
    index, count, first, stride = (state.doubles[step.word + at] for at in range(4))
    if index >= count:
        return None  # An empty loop would set its variable to NULL.
    listed: Any = state.kept.get(step.word + words.LOOP_DATA)
    is_listed = state.integers[step.word + words.LOOP_DATA]
    rest = listed[int(index) :] if is_listed else first + stride * np.arange(index, count)
    vector = (Double if state.integers[step.word + words.LOOP_TAG] == words.DOUBLE else Integer)(
        rest
    )
    return _with_sequence(loop, vector)


def _with_sequence(loop: Call, sequence: Value) -> Call:
    rest = Call(loop.function, (loop.args[0], make_call("quote", sequence), loop.args[2]))
    rest.__dict__["original"] = loop
    return rest


def _attempt(code: Value, env: Environment) -> tuple[int, Value]:
    """Evaluate code inside a loop: how it ended, and its value."""
    try:
        return ONWARD, evaluate(code, env)
    except (Break, Next) as jump:
        if jump.target is not env:
            raise
        return BREAK if type(jump) is Break else NEXT, None


def _finish(steps: Sequence[Step], way: int, value: Value, state: State, env: Environment) -> Value:
    """Leave the rest of the region to the evaluator."""
    for step in steps:
        if step.loop is not None:
            if way != BREAK:
                evaluate(_rest_of_loop(state, step), env)
            way, value, current().visible = ONWARD, None, False
        for statement in step.statements:
            if way == ONWARD:
                way, value = _attempt(statement, env)
    return value


class Region:
    """A loop or a function's body. It earns credit for native work and pays for each crossing;
    with none left it is given up."""

    def __init__(
        self, code: Value, is_body: bool, tolerates_exits: bool, resumes: bool = True
    ) -> None:
        """Without `resumes`, the region is one step, and an exit means that it has not run."""
        self._resumes = resumes
        self._tolerates_exits = tolerates_exits
        self._code = code
        self._is_body = is_body
        self._numbering = Numbering()
        self._first_loop = self._numbering.words(FIRST_LOOP, words.LOOP_WORDS)
        self._facts: dict[tuple[Any, ...], int] = {}
        self._compilations = 0
        self._states: list[State] = []
        self._native: Any = None
        self.credit = _FIRST_CREDIT
        self.crossing_cost = 0
        """The work, in nodes of R code, that compiled Python does in the time of one exit."""

    def _compile(self, env: Environment) -> bool:
        self._compilations += 1
        self._native = None
        if self._compilations > _MAX_COMPILATIONS:
            return False
        while True:
            program = Program(env, self._numbering, self._facts)
            writer = Resumable(program, self._code, self._is_body)
            try:
                text = writer.write(self._code)
            except Unsupported:
                return False
            if not program.has_learnt:
                break
        if (writer.exits_every_turn and not self._tolerates_exits) or not program.is_consistent():
            return False
        from .machine import assemble

        self.crossing_cost = 100 + 20 * len(program.scalars) + 60 * len(program.vectors)
        self._native = _Native(program, assemble("".join(program.texts) + text))
        return True

    def _compiles(self, env: Environment) -> bool:
        """Native code is only ever quicker, so whatever keeps it from being made costs just time:
        LLVM may be missing, or the code too deep. The forced mode of the tests shows faults."""
        try:
            return self._compile(env)
        except (ImportError, OSError, RuntimeError):
            if self._tolerates_exits:
                raise
            return False

    def _enter(self, state: State, env: Environment) -> bool:
        """Copy the variables in, compiling anew if the code does not fit them."""
        while self._native is None or not self._native.load(state, env):
            if self.credit < 0 or not self._compiles(env):
                self.credit = -1
                return False
        return self.credit >= 0

    def run(self, env: Environment, sequence: Value = None) -> Value:
        """Run the whole region and give its value; or give `UNBOUND`, having done nothing."""
        state = self._states.pop() if self._states else State()
        try:
            if sequence is not None:
                if not sequence_tag(sequence):
                    self.credit = -1
                    return UNBOUND
                kinds = self._facts.get(("items",), 0)
                if not kinds & sequence_tag(sequence):
                    self._facts["items",], self._native = kinds | sequence_tag(sequence), None
                _set_loop(state, self._first_loop, sequence)
            return self._alternate(state, env) if self._enter(state, env) else UNBOUND
        finally:
            state.kept.clear()
            self._states.append(state)

    def _alternate(self, state: State, env: Environment) -> Value:
        interpreter, entry = current(), START
        while True:
            native = self._native
            number, gain = native.run(state, env, entry)
            if self.credit >= 0:
                self.credit = min(self.credit + gain - self.crossing_cost, _MAX_CREDIT)
            if number < 0:
                interpreter.visible = number == RETURNED
                return state.scalar(words.RESULT) if number == RETURNED else None
            exit: Exit = native.program.exits[number]
            if state.integers[words.STARVED] and native.draws.widen():
                way, value, next_code = (
                    RETRY,
                    None,
                    (exit.owner if exit.kind != "statement" else None) or exit.code,
                )
            elif not self._resumes:
                return UNBOUND
            else:
                way, value, next_code = self._take_step(exit, state, env)
                if exit.kind == "result" and way == ONWARD:
                    return value
            if way is None or not self._enter(state, env):
                if not self._resumes:
                    return UNBOUND
                return self._give_up(exit, way, value, next_code, state, env)
            entry = number * WAYS_BACK + way

    def _take_step(
        self, exit: Exit, state: State, env: Environment
    ) -> tuple[int | None, Value, Value]:
        """Evaluate an exit's code: the way back in (if there is one), the value, and what the
        evaluator would run next."""
        way, value = _attempt(exit.code, env)
        if way != ONWARD or exit.owner is None:
            return way, value, UNBOUND
        if exit.kind == "test":
            way = ONWARD if truth(value, exit.owner) else OTHERWISE
            return way, None, (*exit.owner.args, UNBOUND)[way]
        rest = _with_sequence(exit.owner, value)
        if not sequence_tag(value):
            return None, None, rest
        _set_loop(state, exit.word, value)
        return ONWARD, None, rest

    def _give_up(
        self,
        exit: Exit,
        way: int | None,
        value: Value,
        next_code: Value,
        state: State,
        env: Environment,
    ) -> Value:
        self.credit = -1
        is_loop_test = exit.kind == "test" and exit.owner is not None and exit.owner.name == "while"
        if is_loop_test and way in (RETRY, OTHERWISE):
            way = BREAK if way == OTHERWISE else ONWARD
        elif next_code is not UNBOUND:
            way, value = _attempt(next_code, env)
        elif way == OTHERWISE:
            way, current().visible = ONWARD, False
        return _finish(exit.steps, way or ONWARD, value, state, env)


class _Native:
    """One compilation of a region."""

    def __init__(self, program: Program, function: Any) -> None:
        self.program = program
        self._function = function
        self._holds = program.guard()
        self._slots = [*program.scalars.values(), *program.vectors.values()]
        self._written = [slot for slot in self._slots if slot.is_written]
        self._shared = [
            slot.word
            for place, slot in program.scalars.items()
            if program.fact("set by function", place)
        ]
        self.draws: Any = Draws(program) if program.draws else None
        self._undo = np.empty(3 * words.UNDO_ENTRIES if program.needs_undo else 0, np.int64)
        program.roots = ()

    def load(self, state: State, env: Environment) -> bool:
        roots = (env, env.parent)
        if not self._holds(roots) or not all(slot.load(state, roots) for slot in self._slots):
            return False
        for callback in self.program.callbacks:
            callback.load(state, roots)
        return self.draws is None or self.draws.load(state)

    def run(self, state: State, env: Environment, entry: int) -> tuple[int, int]:
        """Run to the next exit; give its number, and the work done less the work wasted."""
        interpreter, integers = current(), state.integers
        integers[words.WORK] = integers[words.STARVED] = integers[words.SAVED_WORK] = 0
        integers[words.NEXT_POLL] = words.POLL_EVERY
        integers[words.MAX_DEPTH] = MAX_NESTED_CALLS - len(interpreter.stack)
        state.point(words.UNDO_LOG, self._undo)
        # A callback that warns or fails makes its step bail out; the evaluator then signals it.
        handlers, interpreter.handlers = interpreter.handlers, _ANY_CONDITION
        try:
            try:
                number = self._function(state.address, entry)
            except (RError, Unwind):
                number = integers[words.LAST_EXIT]
            gain = integers[words.WORK]
            if number >= 0 and self.program.exits[number].has_checkpoint:
                self._roll_back(state)
                gain = gain if integers[words.STARVED] else 2 * integers[words.SAVED_WORK] - gain
            return number, gain
        finally:
            interpreter.handlers = handlers
            for slot in self._written:
                slot.save(state, (env, env.parent))
            if self.draws is not None:
                self.draws.save(state)

    def _roll_back(self, state: State) -> None:
        integers = state.integers
        integers[words.DRAWN] = integers[words.SAVED_DRAWN]
        for word in self._shared:
            integers[word : word + 2] = integers[
                word + words.SCALAR_SAVED_VALUE : word + words.SCALAR_WORDS
            ]
        log = self._undo.ctypes.data
        for at in reversed(range(0, 3 * integers[words.UNDO_COUNT], 3)):
            ctypes.memmove(self._undo.item(at), log + 8 * (at + 2), self._undo.item(at + 1))
