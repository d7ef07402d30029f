"""Inside a worker: running one submission, and then the checks."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from minir.embedding.engine import Engine, Record, error_text
from minir.embedding.isolation import wire
from minir.embedding.isolation.files import ConfinedGateway
from minir.embedding.isolation.service import MeteredRecord
from minir.embedding.isolation.worker import Post
from minir.runtime import Builtin, call, evaluate
from minir.runtime.toplevel import run_expression
from minir.syntax.parser import parse_each
from minir.values import Call, RError, Value, make_call

from .bridge import Bridge
from .checks import Check, Checks
from .statements import steps_of

MAX_NOTES = 50
_LONGEST_TEXT = 2000
_SLOW_STEPS = 3
"""After this many times the limit, an expression gets a tenth of it; after twice as long, none."""


class _StudentGateway(ConfinedGateway):
    """Scripts name files as they lie on the student's computer, so the last part is what counts."""

    def readable(self, path: str) -> str:
        name = re.split(r"[/\\]", path)[-1]
        near = os.path.join(self.work, name)
        if name != path and os.path.isfile(near):
            try:
                if os.path.exists(super().readable(path)):
                    return super().readable(path)
            except RError:
                pass
            return super().readable(near)
        return super().readable(path)


class _JudgeGateway(_StudentGateway):
    """The checks see the course's own data, and else any file that the student wrote."""

    students: ConfinedGateway

    def readable(self, path: str) -> str:
        own = super().readable(path)
        if os.path.exists(own) or os.path.isabs(path):
            return own
        return self.students.readable(path)


class Service:
    """Tells the host of each step before it starts, so that one that ends the worker can be
    left out of another try."""

    def __init__(self, post: Post) -> None:
        self.post, self.guard = post, post.guard
        theirs = _StudentGateway(post.guard, post.scratch, post.folder, post.hidden)
        ours = _JudgeGateway(post.guard, os.path.join(post.scratch, "checks"), post.folder)
        ours.students = theirs
        self.student, self.judge = Engine(theirs), Engine(ours)
        self.checks: list[Check] = []
        self.notes: list[str] = []
        self.lost: dict[str, str] = {}

    def _step(
        self, name: str, work: Callable[[], object], seconds: float | None = None
    ) -> str | None:
        """Why the work was stopped, if it was."""
        limit = self.lost.get(name)
        if limit is None:
            self.post.tell({"step": name})
            limit = self.guard.limited(work, seconds)
        return limit and f"Stopped: {self.guard.limits.error(limit).message}"

    def _note(self, text: str) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(text[:_LONGEST_TEXT])

    def _run_submission(self, code: str, is_document: bool) -> None:
        seconds, started = self.guard.limits.seconds, time.monotonic()
        for number, (line, expr) in enumerate(steps_of(code, is_document)):
            spent = (time.monotonic() - started) / seconds
            if spent > 2 * _SLOW_STEPS:
                self._note(f"Line {line}: the script took too long, and was not run from here on")
                return
            if isinstance(expr, RError):
                self._note(f"Line {line}: {expr.message}")
                continue
            record = MeteredRecord(self.guard)
            work = partial(self.student.attempt, partial(run_expression, expr), record)
            stop = self._step(f"line {number}", work, seconds / (10 if spent > _SLOW_STEPS else 1))
            if problem := stop or (record.error and error_text(record.error)):
                self._note(f"Line {line}: {problem}")

    def _grade(self, check: Check, run: Callable[[], None]) -> None:
        def work() -> None:
            with self.judge.recording(MeteredRecord(self.guard)):
                run()

        self.checks.append(check)
        with self.guard.paused():
            if stop := self._step(f"check {len(self.checks)}", work):
                check.failures.append(stop)
        check.failures = [text[:_LONGEST_TEXT] for text in check.failures[:5]]

    def _run_checks(self, code: str) -> None:
        bridge = Bridge(self.student, self.judge, set(re.findall(r"[\w.]+", code)))
        self.judge.interpreter.state(Checks).grader = self._grade
        self.judge.attempt(lambda: call("library", "testthat"), Record())

        def run(expr: Value) -> None:
            bridge.refresh()
            run_expression(Call(Builtin(lambda: evaluate(expr, bridge.scope))), lambda *_: None)

        for number, statement in enumerate(parse_each(code)):
            expr, record = statement.expr, MeteredRecord(self.guard)
            if type(expr) is Call and (expr.name or "").startswith("expect_"):
                expr = make_call("test_that", f"Check on line {statement.line}", expr)
            work = partial(self.judge.attempt, partial(run, expr), record)
            stop = self._step(f"set-up {number}", work)
            if problem := stop or (record.error and record.error.message):
                self._note(f"Line {statement.line} of the checks: {problem}")

    def answer(self, request: wire.Message, data: bytes) -> None:
        self.lost = request["lost"]
        self._run_submission(request["code"], request["is_document"])
        self._run_checks(request["checks"])
        self.post.tell(
            {"done": True, "checks": list(map(asdict, self.checks)), "notes": self.notes}
        )
