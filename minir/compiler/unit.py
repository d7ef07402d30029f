"""The Python function that one piece of R code becomes, as it is being written.

R's names, strings and calls enter the function as entries of its globals, never as source text.
"""

from __future__ import annotations

import enum
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from minir.runtime import assignment, calls, closures, conditions, control, lookup
from minir.runtime.builtin import blamed, finished
from minir.runtime.context import Context
from minir.runtime.dispatch import apply, dispatch_frame
from minir.runtime.promises import Default, Promise
from minir.values import (
    INT_MAX,
    MISSING,
    NA,
    UNBOUND,
    Closure,
    Dots,
    Double,
    Environment,
    List,
    Value,
    current,
    is_object,
)

from . import ownership, support
from .loops import loop_range


class Want(enum.Enum):
    """What the surrounding code needs from an expression."""

    EFFECT = enum.auto()
    VALUE = enum.auto()
    RESULT = enum.auto()
    """The value, and whether it is visible."""


_HELPERS: list[Any] = [
    Closure,
    Context,
    Default,
    Dots,
    Double,
    Promise,
    apply,
    blamed,
    finished,
    is_object,
    loop_range,
    math.sqrt,
    assignment.outer_home,
    calls.apply_call,
    calls.callable_value,
    dispatch_frame,
    calls.evaluate,
    closures.Frame,
    closures.call_closure,
    closures.run_frame,
    conditions.Break,
    conditions.Next,
    conditions.Return,
    control.loop_items,
    control.operand_truth,
    control.switch_choice,
    control.truth,
    lookup.function_named,
    ownership.Owned,
    ownership.own,
    ownership.own_part,
    ownership.store,
    ownership.store_cells,
    ownership.store_element,
    ownership.store_field,
    support.borrowed,
    support.apply_to,
    support.reaches,
    support.has_methods,
    support.is_plain,
    support.read_cells,
    support.read_element,
    support.read_stretch,
    support.read_subset,
    support.resolve,
    support.resolve_holder,
    support.resolve_optional,
]
_GLOBALS: dict[str, Any] = {helper.__name__: helper for helper in _HELPERS} | {
    "MISSING": MISSING,
    "NA": NA,
    "UNBOUND": UNBOUND,
    "INT_MAX": INT_MAX,
    "HOLDERS": support.HOLDERS,
    "NUMBERS": support.NUMBERS,
    "POSITIONS": frozenset({int, float}),
    "VECTORS": support.ATOMICS | {List},
    "SCALARS": support.SCALARS,
    "VALUES": support.VALUES,
}

_FRAME = """\
def run(env):
    outer_call = R.builtin_call; outer_env = R.calling_env; R.calling_env = env
    try:
{body}
    except Exception as fault:
        raise blamed(fault, R.builtin_call)
    finally:
        R.builtin_call = outer_call; R.calling_env = outer_env
"""


class Unit:
    """Lines of Python, with their temporaries and constants. Generated code knows the
    interpreter as `R` and the environment as `env`."""

    def __init__(self) -> None:
        interpreter = current()
        self._globals = _GLOBALS | {
            "R": interpreter,
            "GLOBAL": interpreter.global_env,
            "ATTACHED": interpreter.attached_functions,
        }
        self._lines: list[str] = []
        self._constants: dict[int, str] = {}
        self._temporaries = 0
        self.depth = 0
        self.types: dict[str, type] = {}
        """The type of each operand that is a scalar constant."""

    def line(self, text: str) -> None:
        self._lines.append(" " * (8 + self.depth) + text)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header + ":")
        self.depth += 1
        count = len(self._lines)
        yield
        if len(self._lines) == count:
            self.line("pass")
        self.depth -= 1

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    @contextmanager
    def statement(self) -> Iterator[None]:
        """A stretch whose temporaries can be used again afterwards."""
        before = self._temporaries
        yield
        self._temporaries = before

    def assign(self, text: str) -> str:
        """A new temporary that holds the value of some Python code."""
        name = self.temporary()
        self.line(f"{name} = {text}")
        return name

    def constant(self, value: Any) -> str:
        name = self._constants.setdefault(id(value), f"k{len(self._constants)}")
        self._globals[name] = value
        if type(value) in support.SCALARS and value == value:
            self.types[name] = type(value)
        return name

    def finish(self) -> Callable[[Environment], Value]:
        exec(compile(_FRAME.format(body="\n".join(self._lines)), "<R>", "exec"), self._globals)
        return self._globals["run"]
