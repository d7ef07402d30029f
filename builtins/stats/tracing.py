"""Running a formula on stand-ins for numbers, which write its steps down as LLVM code.

Each step gives numpy's result to the last bit: arithmetic is IEEE's, and any other function is
numpy's own inner loop. What cannot be written down raises `TypeError`.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from minir.values import Array

_ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
_COMPARISONS = {
    "less": "olt",
    "less_equal": "ole",
    "greater": "ogt",
    "greater_equal": "oge",
    "equal": "oeq",
    "not_equal": "une",
}
_EXACT = {"absolute": "fabs", "sqrt": "sqrt", "rint": "rint", "floor": "floor", "trunc": "trunc"}
_LOGIC = {"bitwise_and": "and", "bitwise_or": "or"}
_POINTER_OF = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)


@cache
def _inner_loop(function: Any) -> tuple[list[int], object]:
    """The addresses of a ufunc's loop, context and data, and the capsule that keeps them alive."""
    try:
        _, capsule = function._resolve_dtypes_and_context((np.dtype(float),) * function.nargs)
        function._get_strided_loop(capsule)
        pointer_of = _POINTER_OF(("PyCapsule_GetPointer", ctypes.pythonapi))
        address = pointer_of(capsule, b"numpy_1.24_ufunc_call_info")
    except (AttributeError, ValueError) as fault:
        raise TypeError("this numpy does not lend its loops") from fault
    return list((ctypes.c_size_t * 3).from_address(address)), capsule


def literal(number: float) -> str:
    return "0x" + struct.pack(">d", float(number)).hex()


def _pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


class Trace:
    """The code so far: steps to take once, and steps to take for each element.

    Both may jump to the label `fail`, and use the stack space that `SCRATCH` declares.
    """

    SCRATCH = [
        *(f"%{name} = alloca [3 x i64]" for name in ("places", "strides")),
        *(f"%cell{at} = alloca [8 x double]" for at in range(3)),
        *(f"%place{at} = getelementptr i64, ptr %places, i64 {at}" for at in range(3)),
        *(f"%stride{at} = getelementptr i64, ptr %strides, i64 {at}" for at in range(3)),
        "%count = alloca i64",
    ]

    def __init__(self) -> None:
        self.slots: list[str] = []
        self.once: list[str] = []
        self.each: list[str] = []
        self.branch: list[str] | None = None
        """Where all steps go while a branch is open."""
        self._count = 0

    def label(self) -> str:
        self._count += 1
        return f"t{self._count}"

    def lines(self, is_vector: bool) -> list[str]:
        if is_vector and self.branch is self.once:
            raise TypeError("a vector in a branch on single numbers")
        return self.branch if self.branch is not None else self.each if is_vector else self.once

    def step(self, code: str, is_vector: bool, is_truth: bool = False) -> Traced:
        name = "%" + self.label()
        self.lines(is_vector).append(f"{name} = {code}")
        return Traced(self, name, is_vector, is_truth)

    def number(self, x: Any) -> str:
        if type(x) is not Traced:
            return literal(x)
        return (
            self.step(f"uitofp i1 {x.name} to double", x.is_vector).name if x.is_truth else x.name
        )

    def require(self, condition: Any) -> None:
        """Fail unless a condition holds."""
        label = self.label()
        self.lines(_any_vector(condition)).extend(
            [f"br i1 {_truth(condition)}, label %{label}, label %fail", f"{label}:"]
        )

    def call(self, function: np.ufunc, operands: tuple[Any, ...]) -> Traced:
        is_vector, numbers = _any_vector(*operands), [self.number(x) for x in operands]
        if function.nout != 1 or len(operands) > 2:
            raise TypeError(function.__name__)
        loop, context, data = map(_pointer, _inner_loop(function)[0])
        lines = self.lines(is_vector)
        for at, number in enumerate(numbers):
            lines.append(f"store double {number}, ptr %cell{at}")
            # numpy takes short cuts with an operand that is a single number.
            is_single = is_vector and not _any_vector(operands[at])
            lines.append(f"store i64 {0 if is_single else 8}, ptr %stride{at}")
        lines.append(f"store i64 8, ptr %stride{len(numbers)}")
        # A loop may move the pointers that it is given.
        lines += [f"store ptr %cell{at}, ptr %place{at}" for at in range(function.nargs)]
        lines.append("store i64 1, ptr %count")
        self.step(
            f"call i32 {loop}(ptr {context}, ptr %places, ptr %count, ptr %strides, ptr {data})",
            is_vector,
        )
        return self.step(f"load double, ptr %cell{len(numbers)}", is_vector)


def _any_vector(*operands: Any) -> bool:
    return any(type(x) is Traced and x.is_vector for x in operands)


def _truth(x: Any) -> str:
    if type(x) is Traced and x.is_truth:
        return x.name
    if not isinstance(x, (bool, np.bool_)):
        raise TypeError("not a truth value")
    return "true" if x else "false"


class Traced(NDArrayOperatorsMixin):
    """A stand-in for a numpy scalar or, if `is_vector`, for each element of an array."""

    def __init__(self, trace: Trace, name: str, is_vector: bool, is_truth: bool = False) -> None:
        self.trace = trace
        self.name = name
        self.is_vector = is_vector
        self.is_truth = is_truth

    def __bool__(self) -> NoReturn:
        raise TypeError("the value is not known yet")

    def __array__(self, *args: Any, **named: Any) -> NoReturn:
        raise TypeError("the value is not known yet")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Traced:
        # An operator such as `+=` passes `out`; a new value serves as well, as for a scalar.
        if method != "__call__" or kwargs.keys() - {"out"}:
            raise TypeError(method)
        trace, name, is_vector = self.trace, ufunc.__name__, _any_vector(*inputs)
        if name == "invert":
            return trace.step(f"xor i1 {_truth(self)}, true", is_vector, True)
        if name in _LOGIC:
            return trace.step(
                f"{_LOGIC[name]} i1 {', '.join(map(_truth, inputs))}", is_vector, True
            )
        numbers = [trace.number(x) for x in inputs]
        if name in _COMPARISONS:
            code = f"fcmp {_COMPARISONS[name]} double {', '.join(numbers)}"
            return trace.step(code, is_vector, True)
        if name in _ARITHMETIC:
            return trace.step(f"{_ARITHMETIC[name]} double {', '.join(numbers)}", is_vector)
        if name == "negative":
            return trace.step(f"fneg double {numbers[0]}", is_vector)
        if name in _EXACT:
            return self.from_libm(f"llvm.{_EXACT[name]}.f64")
        if name == "power" and not is_vector:
            return trace.step(f"call double @pow(double {numbers[0]}, double {numbers[1]})", False)
        return trace.call(ufunc, inputs)

    def from_libm(self, name: str) -> Traced:
        code = f"call double @{name}(double {self.trace.number(self)})"
        return self.trace.step(code, self.is_vector)

    def pick(self, yes: Any, no: Any) -> Traced:
        trace = self.trace
        code = f"select i1 {_truth(self)}, double {trace.number(yes)}, double {trace.number(no)}"

        return trace.step(code, _any_vector(self, yes, no))

    def look_up(self, table: Array) -> Traced:
        """The element at this position of a table that is never freed."""
        trace, is_vector = self.trace, self.is_vector
        trace.require((self >= 0) & (self < len(table)))
        at = trace.step(f"fptosi double {self.name} to i64", is_vector).name
        code = f"getelementptr double, ptr {_pointer(table.ctypes.data)}, i64 {at}"
        return trace.step(f"load double, ptr {trace.step(code, is_vector).name}", is_vector)

    def patch(self, result: Any, function: Callable[..., Any], args: tuple[Any, ...]) -> Traced:
        """A branch. If it cannot be written down, the code fails where it would be taken."""
        trace, is_vector = self.trace, _any_vector(self, result, *args)
        if self.is_vector:
            args = tuple(Traced(trace, trace.number(arg), True) for arg in args)
        usual, slot, taken, done = trace.number(result), *(trace.label() for _ in range(3))
        trace.slots.append(f"%{slot} = alloca double")
        outer, lines = trace.branch, trace.lines(is_vector)
        lines += [
            f"store double {usual}, ptr %{slot}",
            f"br i1 {_truth(self)}, label %{taken}, label %{done}",
            f"{taken}:",
        ]
        trace.branch, start = lines, len(lines)
        try:
            number = trace.number(function(*args))
            lines += [f"store double {number}, ptr %{slot}", f"br label %{done}"]
        except TypeError:
            lines[start:] = ["br label %fail"]
        trace.branch = outer
        lines.append(f"{done}:")
        return trace.step(f"load double, ptr %{slot}", is_vector)
