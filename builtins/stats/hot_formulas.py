"""Native code for a formula that is evaluated again and again on a few numbers.

A sampler or an optimiser asks for the same density thousands of times, and on short vectors nearly
all the time goes on starting each of numpy's steps. The code is traced from the formula itself.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from minir.values import Double, Integer, Logical, Value, attrs_of, current
from minir.values.storage import any_missing

from .tracing import Trace

Formula = Callable[..., Any]
Kernel = Callable[[Any, int], int]

HOT_SECONDS = 0.04
"""The time that a formula must have taken on short vectors before LLVM is worth loading."""
_SHORT_CALL_SECONDS = 0.0001
_LONGEST = 400
_NUMBER = struct.Struct("d")
_first_byte, _address = ctypes.c_char.from_buffer, ctypes.byref


def _code(formula: Formula, valid: Formula, are_vectors: list[bool]) -> str:
    """A function of a buffer that holds the arguments in turn, and of their length.

    The results overwrite the first of the longest arguments. It gives 0 if any is not a number.
    """
    trace, place, args, targets = Trace(), "%buffer", [], []
    for is_vector in are_vectors:
        element = f"getelementptr double, ptr {place}, i64 {'%at' if is_vector else 0}"
        targets.append(trace.step(element, is_vector).name)
        args.append(trace.step(f"load double, ptr {targets[-1]}", is_vector))
        trace.require(args[-1] == args[-1])
        following = f"getelementptr double, ptr {place}, i64 {'%length' if is_vector else 1}"
        place = trace.step(following, False).name
    trace.require(valid(*args[1:]))
    result = formula(*args)
    trace.require(result == result)
    target = targets[are_vectors.index(True) if True in are_vectors else 0]
    lines = [
        "define i64 @run(ptr %buffer, i64 %length) nounwind {",
        *Trace.SCRATCH,
        *trace.slots,
        *trace.once,
        "br label %start",
        "start:",
        "br label %loop",
        "loop:",
        "%at = phi i64 [0, %start], [%next, %turn]",
        *trace.each,
        f"store double {result.name}, ptr {target}",
        "br label %turn",
        "turn:",
        "%next = add i64 %at, 1",
        "%more = icmp slt i64 %next, %length",
        "br i1 %more, label %loop, label %done",
        "done: ret i64 1",
        "fail: ret i64 0",
        "}",
    ]
    return "\n".join(lines)


class HotFormula:
    """A formula of a point and parameters, with `general` for its evaluation by numpy.

    That also takes every call that holds an NA or an invalid parameter, or that would warn.
    """

    def __init__(self, formula: Formula, valid: Formula, general: Formula) -> None:
        self.formula = formula
        self.valid = valid
        self.general = general
        self.seconds = 0.0
        self.kernels: dict[int, Kernel | None] = {}
        """By which arguments are vectors, as the bits that follow a leading one."""

    def evaluate(self, values: tuple[Value, ...]) -> Value:
        if self.seconds >= HOT_SECONDS and current().compiles:
            result = self._natively(values)
            if result is not None:
                return result
        start = perf_counter()
        result = self.general(self.formula, self.valid, values)
        self.seconds += min(perf_counter() - start, _SHORT_CALL_SECONDS)
        return result

    def _compiled(self, pattern: int) -> Kernel | None:
        try:
            code = _code(self.formula, self.valid, [bit == "1" for bit in f"{pattern:b}"[1:]])
            from minir.compiler.native.machine import assemble
        except (TypeError, ImportError, OSError):
            return None
        return assemble(code)

    def _natively(self, values: tuple[Value, ...]) -> Value:
        buffer, pattern, length, offset, attrs = bytearray(), 1, 1, 0, None
        for value in values:
            pattern, kind = pattern + pattern, type(value)
            if kind is float or kind is int:
                buffer += _NUMBER.pack(value)
                continue
            if kind is Double:
                data = value.data
            elif (kind is Integer or kind is Logical) and not any_missing(value):
                data = value.data.astype(float)
            else:
                return None
            if value.attrs and "class" in value.attrs:
                return None
            if len(data) != 1:
                if length == 1 and 1 < len(data) <= _LONGEST:
                    length, offset, attrs = len(data), len(buffer), value.attrs
                elif len(data) != length:
                    return None
                pattern += 1
            buffer += data.tobytes()
        if pattern not in self.kernels:
            self.kernels[pattern] = self._compiled(pattern)
        kernel = self.kernels[pattern]
        if kernel is None or not kernel(_address(_first_byte(buffer)), length):
            return None
        if length == 1 and not (attrs := attrs_of(values[0])):
            return _NUMBER.unpack_from(buffer)[0]
        return Double(np.frombuffer(buffer, float, length, offset), attrs)
