"""Native code for a sampler that has made many draws, translated from the sampler itself.

A sampler takes the stream and up to three floats. It keeps to the Python that `loop_code.py`
describes, and asks the stream only for single uniforms, normals and exponentials.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from minir.values import Array, current

from ..base.hot_loops import Input, Output
from ..base.random_stream import LentUniforms, RandomStream, normal_by_inversion
from .special_functions import Numbers

Sampler = Callable[..., float]
Kernel = Callable[[Any, int], int]

HOT_DRAWS = 40_000
"""About as many as Python makes in the time that it takes to load LLVM and compile."""
_FEW, _BLOCK, _MOST_PARAMETERS = 3, 8192, 3
_POSITION, _WANTS_EXPONENTIALS, _MADE, _LAST_END = range(4)


class _LentStream(LentUniforms):
    """The stream as native code reads it; reading past the end of a table stops the code."""

    def __init__(self, uniforms: Input, used: Output, exponentials: Input, ends: Input) -> None:
        super().__init__(uniforms, used)
        self.exponentials = exponentials
        self.ends = ends

    def normal(self) -> float:
        return normal_by_inversion(self)

    def exponential(self) -> float:
        at, self.used[_WANTS_EXPONENTIALS] = self.used[_POSITION], 1
        self.used[_POSITION] = self.ends[at]
        return self.exponentials[at]


def _fill(
    numbers: Output,
    uniforms: Input,
    exponentials: Input,
    ends: Input,
    used: Output,
    rows: Input,
    draw: Sampler,
) -> None:
    random = _LentStream(uniforms, used, exponentials, ends)
    for at in range(used[_MADE], len(numbers)):
        numbers[at] = draw(random, *rows[at])
        used[_MADE], used[_LAST_END] = at + 1, used[_POSITION]


@cache
def _kernel(draw: Sampler) -> Kernel | None:
    from ..base.loop_code import loop_code

    try:
        from minir.compiler.native.machine import assemble
    except (ImportError, OSError):
        return None
    return assemble(loop_code(_fill, ("d[]", "d[]", "d[]", "q[]", "q[]", "d[][]"), draw))


class _Workspace:
    """A session's arguments of `_fill`, kept since packing them takes longer than a few draws."""

    def __init__(self) -> None:
        self.draws: dict[Sampler, int] = {}
        self.numbers, self.rows = np.empty(_BLOCK), np.empty((_BLOCK, _MOST_PARAMETERS))
        self.columns = list(self.rows.T)
        self.used = (ctypes.c_int64 * 4)()
        self.tables: list[int] = []
        self.words = (ctypes.c_int64 * 14)()
        self.words[1] = self.numbers.ctypes.data
        self.words[9:] = ctypes.addressof(self.used), 4, self.rows.ctypes.data, *self.rows.shape

    def run(self, kernel: Kernel, random: RandomStream, count: int, *parameters: Any) -> Array:
        """The result is overwritten by the next run."""
        words, used = self.words, self.used
        for column, parameter in zip(self.columns, parameters, strict=False):
            column[:count] = parameter
        words[2], used[_MADE] = count, 0
        while True:
            if (tables := random.table_addresses()) is not self.tables:
                words[3:9] = self.tables = tables
            used[_POSITION] = used[_LAST_END] = random.position
            is_done = kernel(words, 0)
            random.position = used[_LAST_END]
            if is_done:
                return self.numbers[:count]
            if not used[_WANTS_EXPONENTIALS] or tables[-1]:
                random.refill()
            else:
                random.exponentials_by_position()
            used[_WANTS_EXPONENTIALS] = 0


def one_at_a_time(draw: Sampler, random: RandomStream, count: int, *parameters: Numbers) -> Array:
    """Like `draws`, for a sampler in any Python."""
    columns = [repeat(p) if type(p) is float else p.data for p in parameters]
    return np.fromiter(map(draw, repeat(random, count), *columns), float, count)


def draws(draw: Sampler, random: RandomStream, count: int, *parameters: Numbers) -> Array:
    """Results of `draw(random, *parameters)`; each parameter is a float, or one for each draw."""
    interpreter = current()
    space = interpreter.state(_Workspace)
    total = space.draws[draw] = space.draws.get(draw, 0) + count
    is_hot = total >= HOT_DRAWS and count >= _FEW and interpreter.compiles
    if not is_hot or random.normal_method or not (kernel := _kernel(draw)):
        return one_at_a_time(draw, random, count, *parameters)
    if count <= _BLOCK:
        return space.run(kernel, random, count, *parameters).copy()
    numbers = np.empty(count)
    for start in range(0, count, _BLOCK):
        part = slice(start, start + _BLOCK)
        given = [p if type(p) is float else p[part] for p in parameters]
        numbers[part] = space.run(kernel, random, len(numbers[part]), *given)
    return numbers
