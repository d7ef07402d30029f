"""Watching loops and functions, so that native code can take over the hot ones."""

from __future__ import annotations

from collections.abc import Iterable

from minir.runtime.control import loop_items
from minir.runtime.dispatch import apply
from minir.values import INT_MAX, Call, Definition, Environment, Value, current


def loop_range(start: Value, end: Value, call: Call, env: Environment) -> Value:
    """`start:end` for a loop: a Python range where it can be."""
    if type(start) in (int, float) and type(end) in (int, float):
        if abs(start) <= INT_MAX and abs(end) <= INT_MAX and not start % 1 and not end % 1:
            step = 1 if start <= end else -1
            return range(int(start), int(end) + step, step)
    return apply(current().builtin(":"), (start, end), call.names, call, env)


class FunctionSite:
    @classmethod
    def worth_watching(cls, definition: Definition) -> FunctionSite | None:
        return None


class LoopSite:
    def __init__(self, call: Call, outer: object) -> None:
        self.call = call
        self.fuel = 2**60

    def items(self, sequence: Value, env: Environment) -> Iterable[Value]:
        return sequence if type(sequence) is range else loop_items(sequence, self.call)
