"""What R's testthat package and the grader share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from minir.runtime import Builtin, catching_errors
from minir.runtime.conditions import Handler, Unwind, handling
from minir.values import RError, Value, current, inherits


@dataclass
class Check:
    """One `test_that`, and how it went."""

    name: str
    points: float
    hidden: bool = False
    failures: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return 0.0 if self.failures else self.points


class Checks:
    """A session's tests: `current().state(Checks)`."""

    def __init__(self) -> None:
        self.running: Check | None = None
        self.grader: Callable[[Check, Callable[[], None]], None] | None = None
        """Runs each test, and reports it."""


class Observation(NamedTuple):
    value: Value
    conditions: list[Value]
    """Warnings and messages."""
    error: RError | None

    def raise_error(self) -> None:
        """Pass any error on to the handlers from which it was kept."""
        if self.error is not None:
            self.error.signalled = False
            raise self.error


def observe(work: Callable[[], Value], kind: str = "condition") -> Observation:
    """Run R code, and keep its error, and its conditions of one kind, from anyone else."""
    conditions: list[Value] = []

    def keep(condition: Value) -> None:
        conditions.append(condition)
        name = "muffleWarning" if inherits(condition, "warning") else "muffleMessage"
        for restart in reversed(current().restarts):
            if restart.name == name:
                raise Unwind(restart)

    keeper = Builtin(keep)
    handlers = (
        Handler(x, keeper, False) for x in ("warning", "message") if kind in (x, "condition")
    )
    try:
        with catching_errors(), handling(*handlers):
            return Observation(work(), conditions, None)
    except RError as error:
        return Observation(None, conditions, error)
