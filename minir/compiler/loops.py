"""Watching loops and functions, so that native code can take over the hot ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from minir.runtime.closures import Frame
from minir.runtime.control import loop_items
from minir.runtime.dispatch import apply
from minir.values import (
    INT_MAX,
    UNBOUND,
    Call,
    Definition,
    Double,
    Environment,
    Integer,
    Value,
    current,
)

from .analysis import has_loop, is_reflective, parts, weight

HOT_WORK = 300_000
"""Nodes of R code that compiled Python runs in about the time that LLVM needs to get going."""
_NEVER = 1 << 62
_WARM_UP = 3
"""Turns that run in Python first, so that variables have their lasting types."""


def loop_range(start: Value, end: Value, call: Call, env: Environment) -> Value:
    """`start:end` for a loop: a Python range where it can be."""
    are_numbers = type(start) in (int, float) and type(end) in (int, float)
    if are_numbers and not (start % 1 or end % 1) and abs(start) <= INT_MAX >= abs(end):
        step = 1 if start <= end else -1
        return range(int(start), int(end) + step, step)
    return apply(current().builtin(":"), (start, end), call.names, call, env)


class Site:
    """Code that runs natively once its `fuel`, counted in turns or calls, is used up."""

    def __init__(self, code: Value, outer: Site | None) -> None:
        self.code = code
        self.outer = outer
        self._at_once = current().compiles_at_once
        self._weight = weight(code)
        self._tank = 0 if self._at_once else HOT_WORK // self._weight
        self.fuel = self._tank
        self._has_waited = self._at_once
        self._region: Any = None
        self.patience = 0
        """Once the code is native: the turns of a loop that cost as much as entering it."""

    def _lets_outer_try(self) -> bool:
        """The first time that it is hot, an inner loop waits for an enclosing one to take over."""
        outers = [site for site in self._enclosing() if site.fuel < _NEVER // 2]
        if self._has_waited or not outers or -self.fuel > self._tank:
            return False
        for site in outers:
            site.fuel = -1
        self._has_waited, self.fuel = True, self._tank // 2
        return True

    def _enclosing(self) -> Iterator[Site]:
        site = self.outer
        while site is not None:
            yield site
            site = site.outer

    def run_natively(self, env: Environment, sequence: Value = None) -> Value:
        """The code's value; or `UNBOUND`, with nothing done."""
        if self._region is None:
            if self._lets_outer_try():
                return UNBOUND
            from .native.region import Region

            self._region = Region(self.code, isinstance(self, FunctionSite), self._at_once)
        self.fuel = -1
        if self._region.credit < 0:
            self.fuel, self.patience = _NEVER, 0
            return UNBOUND
        value = self._region.run(env, sequence)
        if not self._at_once:
            self.patience = 2 * self._region.crossing_cost // self._weight
        return value


class FunctionSite(Site):
    _whole_call: Any = None

    def native_result(self, frame: Frame) -> Value:
        """The body runs natively if it can; failing that, the call as a whole may."""
        if self._region is None or self._region.credit >= 0:
            return self.run_natively(frame)
        if self._whole_call is None:
            from .native.whole_calls import WholeCall

            self._whole_call = WholeCall(frame)
        self.fuel = -1 if self._whole_call.region.credit >= 0 else _NEVER
        return self._whole_call.run(frame)

    @classmethod
    def worth_watching(cls, definition: Definition, frame: Environment) -> FunctionSite | None:
        """Only a loop or recursion repays the cost of entering native code."""
        body, name = definition.body, frame.call.name if type(frame) is Frame else None
        is_recursive = any(type(part) is Call and part.name == name for part in parts(body))
        return (
            cls(body, None)
            if (is_recursive or has_loop(body)) and not is_reflective(body)
            else None
        )


class LoopSite(Site):
    @classmethod
    def of(cls, loop: Call, outer: Site | None) -> LoopSite:
        """A loop's one site. The rest of a loop that native code gave up is not tried again."""
        interpreter = current()
        generation, site = loop.__dict__.get("site", (None, None))
        if site is None or generation is not interpreter.generation:
            site = cls(loop, outer)
            loop.__dict__["site"] = interpreter.generation, site
            if "original" in loop.__dict__:
                site.fuel = _NEVER
        site.outer = outer
        return site

    def finishes_natively(self, env: Environment) -> bool:
        return self.run_natively(env) is not UNBOUND

    def items(self, sequence: Value, env: Environment) -> Iterable[Value]:
        """What a `for` loop has to visit in Python."""
        items = sequence if type(sequence) is range else loop_items(sequence, self.code)
        if self.fuel > _NEVER // 2 or type(sequence) not in (range, Integer, Double):
            return items
        if len(sequence) < self.patience and not self._has_inner:
            return items
        self.fuel -= len(sequence)
        if self.fuel < 0 or self._has_inner:
            return self._until_native(items, sequence, env)
        return items

    @cached_property
    def _has_inner(self) -> bool:
        return has_loop(self.code.args[-1])

    def _until_native(
        self, items: Iterable[Value], sequence: Any, env: Environment
    ) -> Iterator[Value]:
        is_warm = self._region is not None or self._at_once
        for at, item in enumerate(items):
            if self.fuel < 0 and (is_warm or at >= _WARM_UP or self._has_inner and at):
                rest = (
                    sequence[at:]
                    if type(sequence) is range
                    else type(sequence)(sequence.data[at:], sequence.attrs)
                )
                if self.run_natively(env, rest) is not UNBOUND:
                    return
            yield item
