"""Writing down, as LLVM code, the paths that a sampler takes on some trial draws.

The sampler runs on numbers that know their value and note each step. Every comparison forks the
code; a fork that no trial took, or a step that cannot be written down, jumps to `fail`.
"""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable
from functools import cache
from random import Random
from types import FrameType, FunctionType, SimpleNamespace
from typing import Any

from .tracing import literal

_MOST_FORKS = 200


class _Stretch:
    """Steps that follow each other without a fork."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.lines: list[str] = []
        self.is_written = False
        self.test: str | None = None
        self.after: dict[bool, _Stretch] = {}


class Paths:
    """The paths so far. While one is being followed, it stands in for the random stream.

    The code has the position in the stream at `%cursor`, and the parameters as `%p0`, `%p1`...
    It gets the address of an element of the stream's tables from `@place`, and ends in `@finish`.
    """

    def __init__(self) -> None:
        self._stretches = [_Stretch("start")]
        self._trials = Random(0)
        self._here, self._steps, self._forks = self._stretches[0], 0, 0
        self._loops: dict[FrameType, _Stretch] = {}

    def follow(self, draw: Callable[..., float], parameters: list[float]) -> bool:
        """Make one trial draw; true if it could be followed to its end."""
        self._here, self._steps, self._forks = self._stretches[0], 0, 0
        args = [_Noted(self, f"%p{at}", value) for at, value in enumerate(parameters)]
        try:
            result = _name(_on_noted_numbers(draw)(self, *args))
            self._write(f"call void @finish(ptr %s, ptr %out, double {result}, ptr %cursor)")
            self._write("ret i1 true")
        except (TypeError, AttributeError, ArithmeticError, ValueError):
            self._write("br label %fail")
            result = None
        self._here.is_written = True
        self._loops.clear()
        return result is not None

    def code(self) -> list[str]:
        lines: list[str] = []
        for stretch in self._stretches:
            lines += [f"{stretch.label}:", *stretch.lines]
            if stretch.test:
                yes, no = (
                    getattr(stretch.after.get(way), "label", "fail") for way in (True, False)
                )
                lines.append(f"br i1 {stretch.test}, label %{yes}, label %{no}")
        return lines

    def _write(self, line: str) -> None:
        if not self._here.is_written:
            self._here.lines.append(line)

    def step(self, code: str) -> str:
        self._steps += 1
        name = f"%{self._here.label}.{self._steps}"
        self._write(f"{name} = {code}")
        return name

    def fork(self, code: str, outcome: bool) -> bool:
        here, test = self._here, self.step(code)
        self._forks += 1
        if self._forks > _MOST_FORKS or (here.is_written and not here.test):
            raise TypeError("the path ends here")
        here.test, here.is_written = test, True
        if outcome not in here.after:
            here.after[outcome] = _Stretch(f"s{len(self._stretches)}")
            self._stretches.append(here.after[outcome])
        self._here, self._steps = here.after[outcome], 0
        return outcome

    def attempt(self) -> None:
        """Start a loop, or go back to its start."""
        frame = sys._getframe(1)
        if frame in self._loops:
            self._write(f"br label %{self._loops[frame].label}")
            self._here.is_written = True
            self._here, self._steps = self._loops[frame], 0
        else:
            self.fork("or i1 true, true", True)
            self._loops[frame] = self._here

    def _advance(self, count: int) -> str:
        """The position, which is then moved on."""
        position = self.step("load i64, ptr %cursor")
        self._write(f"store i64 {self.step(f'add i64 {position}, {count}')}, ptr %cursor")
        return position

    def _fetch(self, table: str | int, at: str, kind: str = "double") -> str:
        place = self.step(f"call ptr @place(ptr %s, i64 {table}, i64 {at})")
        test = self.step(f"icmp ne ptr {place}, null")
        self._write(f"br i1 {test}, label {test}.found, label %fail\n{test[1:]}.found:")
        return self.step(f"load {kind}, ptr {place}")

    def uniform(self) -> _Noted:
        return _Noted(self, self._fetch(0, self._advance(1)), self._trials.random())

    def normal(self) -> _Noted:
        position = self._advance(2)
        table = self.step(f"add i64 {self.step(f'and i64 {position}, 1')}, 1")
        name = self._fetch(table, self.step(f"lshr i64 {position}, 1"))
        return _Noted(self, name, self._trials.gauss())

    def exponential(self) -> _Noted:
        position = self._advance(0)
        name = self._fetch(3, position)
        self._write(f"store i64 {self._fetch(4, position, 'i64')}, ptr %cursor")
        return _Noted(self, name, self._trials.expovariate(1))


def _name(x: Any) -> str:
    return x.name if type(x) is _Noted else literal(x)


def _value(x: Any) -> float:
    return x.value if type(x) is _Noted else x


def _arithmetic(form: str, operate: Callable[[float, float], float]) -> tuple[Any, Any]:
    def forward(x: Any, y: Any) -> _Noted:
        paths = (x if type(x) is _Noted else y).paths
        value = float(operate(_value(x), _value(y)))
        return _Noted(paths, paths.step(form.format(_name(x), _name(y))), value)

    return forward, lambda y, x: forward(x, y)


def _comparison(code: str, compare: Callable[[float, float], bool]) -> Any:
    return lambda x, y: x.paths.fork(
        f"fcmp {code} double {x.name}, {_name(y)}", compare(x.value, _value(y))
    )


def _function(form: str, function: Callable[[float], float]) -> Any:
    def noted(x: Any) -> Any:
        if type(x) is not _Noted:
            return function(x)
        return _Noted(x.paths, x.paths.step(form.format(x.name)), float(function(x.value)))

    return noted


def _called(name: str, function: Callable[[float], float]) -> Any:
    return _function(f"call double @{name}(double {{}})", function)


class _Noted:
    """A number, and its name in the code."""

    def __init__(self, paths: Paths, name: str, value: float) -> None:
        self.paths = paths
        self.name = name
        self.value = value

    __add__, __radd__ = _arithmetic("fadd double {}, {}", operator.add)
    __sub__, __rsub__ = _arithmetic("fsub double {}, {}", operator.sub)
    __mul__, __rmul__ = _arithmetic("fmul double {}, {}", operator.mul)
    __truediv__, __rtruediv__ = _arithmetic("fdiv double {}, {}", operator.truediv)
    __pow__, __rpow__ = _arithmetic("call double @pow(double {}, double {})", math.pow)
    __neg__ = _function("fneg double {}", operator.neg)
    __abs__ = _called("llvm.fabs.f64", abs)
    __lt__, __le__ = _comparison("olt", operator.lt), _comparison("ole", operator.le)
    __gt__, __ge__ = _comparison("ogt", operator.gt), _comparison("oge", operator.ge)
    __eq__, __ne__ = _comparison("oeq", operator.eq), _comparison("une", operator.ne)

    def __bool__(self) -> bool:
        return self != 0


_FUNCTIONS = {name: _called(name, getattr(math, name)) for name in ("log", "exp", "expm1")} | {
    name: _called(f"llvm.{name}.f64", getattr(math, name)) for name in ("sqrt", "floor")
}
_MATH = SimpleNamespace(
    **_FUNCTIONS,
    nan=math.nan,
    pi=math.pi,
    isnan=lambda x: x != x,
    copysign=lambda size, sign: abs(size) if sign >= 0 else -abs(size),
)


_NAMESPACES: dict[str, dict[str, Any]] = {}


@cache
def _on_noted_numbers(function: Any) -> Callable[..., Any]:
    """The same code, among functions of `math` that take noted numbers, and without caches."""
    function = getattr(function, "__wrapped__", function)
    names = _NAMESPACES.setdefault(function.__module__, {})
    if not names:
        names.update(function.__globals__, math=_MATH, **_FUNCTIONS)
        for name, value in function.__globals__.items():
            is_function = type(getattr(value, "__wrapped__", value)) is FunctionType
            if is_function and value.__module__.endswith("_variates"):
                names[name] = _on_noted_numbers(value)
    return FunctionType(function.__code__, names, None, function.__defaults__)
