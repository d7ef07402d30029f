"""Loops that numpy cannot run, since each turn needs the one before.

Such a function is written once, in the plain Python that `loop_code.py` describes. It runs as it
is, on lists, until it has done enough work to pay for loading LLVM, and as native code from then
on. The results are the same to the last bit.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from minir.values import Array, current

Input: TypeAlias = Sequence[Any]
"""An array of float64 or int64 that the function only reads."""
Output: TypeAlias = list[Any]
"""One that it also writes, which must be C-contiguous."""

HOT_STEPS = 300_000
_first_byte = ctypes.c_char.from_buffer


def _address(array: Array) -> int:
    try:
        return ctypes.addressof(_first_byte(array.data))
    except (TypeError, ValueError):  # The quick way takes no empty or read-only array.
        return array.ctypes.data


class HotLoop:
    """Decorates a function of numbers and arrays that returns a number or nothing.

    `fixed` are functions of the same kind, which it always takes as its last arguments.
    """

    def __init__(self, function: Callable[..., Any], *fixed: Callable[..., Any]) -> None:
        self.function = function
        self.fixed = fixed
        kinds = list(function.__annotations__.values())
        self.outputs = [at for at, kind in enumerate(kinds) if kind == "Output"]
        self.steps = 0
        self.kernels: dict[tuple[str, ...], Callable[[Any, int], int] | None] = {}

    def __call__(self, steps: int, *args: Any) -> float:
        """`steps` is a rough count of the innermost turns that this call will take."""
        self.steps += steps
        interpreter = current()
        if interpreter.compiles and (self.steps >= HOT_STEPS or interpreter.compiles_at_once):
            result = self._natively(args)
            if result is not None:
                return result
        plain = [arg.tolist() if type(arg) is np.ndarray else arg for arg in args]
        try:
            result = self.function(*plain, *self.fixed)
        except ZeroDivisionError:
            # numpy's numbers divide by zero as native code does.
            result = self.function(
                *(np.float64(x) if type(x) is float else x for x in args), *self.fixed
            )
        else:
            for at in self.outputs:
                args[at][...] = plain[at] or 0
        return float(result or 0)

    def _compiled(self, kinds: tuple[str, ...]) -> Callable[[Any, int], int] | None:
        from .loop_code import loop_code

        try:
            from minir.compiler.native.machine import assemble

            return assemble(loop_code(self.function, kinds, *self.fixed))
        except (ImportError, OSError):
            return None

    def _natively(self, args: tuple[Any, ...]) -> float | None:
        kinds, layout, words, arrays = [], "d", [0.0], []
        for arg in args:
            if type(arg) is np.ndarray:
                arrays.append(array := np.ascontiguousarray(arg))
                kinds.append(array.dtype.char + "[]" * array.ndim)
                layout += "q" * (1 + array.ndim)
                words += (_address(array), *array.shape)
            else:
                kinds.append("d" if isinstance(arg, float) else "q")
                layout += kinds[-1]
                words.append(arg)
        if (key := tuple(kinds)) not in self.kernels:
            self.kernels[key] = self._compiled(key)
        if (kernel := self.kernels[key]) is None:
            return None
        buffer = bytearray(struct.pack(layout, *words))
        if not kernel(ctypes.byref(_first_byte(buffer)), 0):
            raise IndexError(f"index out of range in {self.function.__name__}")
        return struct.unpack_from("d", buffer)[0]
