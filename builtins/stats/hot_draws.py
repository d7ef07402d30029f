"""Native code for a rejection sampler that has made many draws, traced from the sampler itself.

A draw on which the code fails is made again, from the same place in the stream, by the sampler.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from functools import cache
from itertools import repeat
from time import perf_counter
from typing import Any

import numpy as np

from minir.values import Array, current

from ..base.random_stream import RandomStream
from .special_functions import Numbers

Sampler = Callable[..., float]

HOT_SECONDS = 0.1
"""The time in the sampler after which it is compiled; twice as much again, and it is retraced."""
_TRIALS = 500
_FEW = 8
_BLOCK = 4096
_TRACING = threading.Lock()

# The state is 64-bit words: the position in the stream, the number of draws made, the address and
# length of each of the stream's tables, and then a row for each draw: its result and parameters.
_TABLES, _ROWS = 2, 12
_CODE = """
define internal ptr @place(ptr %s, i64 %table, i64 %at) nounwind {{
  %tables = getelementptr i64, ptr %s, i64 {tables}
  %address = getelementptr [2 x i64], ptr %tables, i64 %table, i64 0
  %size = getelementptr [2 x i64], ptr %tables, i64 %table, i64 1
  %first = load ptr, ptr %address
  %length = load i64, ptr %size
  %place = getelementptr i64, ptr %first, i64 %at
  %within = icmp ult i64 %at, %length
  %result = select i1 %within, ptr %place, ptr null
  ret ptr %result
}}
define internal void @finish(ptr %s, ptr %out, double %number, ptr %cursor) nounwind {{
  %position = load i64, ptr %cursor
  store double %number, ptr %out
  store i64 %position, ptr %s
  ret void
}}
define internal i1 @draw(ptr %s, ptr %out) nounwind {{
  %cursor = alloca i64
  %position = load i64, ptr %s
  store i64 %position, ptr %cursor
  {parameters}
  br label %start
  {paths}
fail:
  ret i1 false
}}
define i64 @run(ptr %s, i64 %count) nounwind {{
entry:
  %word = getelementptr i64, ptr %s, i64 1
  %made = load i64, ptr %word
  %rows = getelementptr i64, ptr %s, i64 {rows}
  br label %loop
loop:
  %at = phi i64 [%made, %entry], [%next, %turn]
  %row = getelementptr [{width} x double], ptr %rows, i64 %at
  %drawn = call i1 @draw(ptr %s, ptr %row)
  br i1 %drawn, label %turn, label %stop
turn:
  %next = add i64 %at, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %loop, label %done
stop:
  ret i64 %at
done:
  ret i64 %count
}}
"""


class _HotSampler:
    def __init__(self, draw: Sampler) -> None:
        self.draw = draw
        self.seconds = 0.0
        """Spent in the sampler since it was last traced."""
        self.patience = 1.0
        self.paths: Any = None
        self.kernel: Callable[[Any, int], int] | None = None

    def _slowly(self, random: RandomStream, count: int, columns: list[Any]) -> Array:
        start = perf_counter()
        numbers = np.fromiter(map(self.draw, repeat(random), *columns), float, count)
        self.seconds += perf_counter() - start
        return numbers

    def _trace(self, rows: list[list[float]]) -> None:
        from .path_tracing import Paths

        self.seconds, self.patience = 0.0, 2 * self.patience
        width = len(rows[0])
        loads = (
            f"%q{at} = getelementptr double, ptr %out, i64 {at + 1}\n"
            f"%p{at} = load double, ptr %q{at}"
            for at in range(width)
        )
        with _TRACING:
            paths, self.paths = self.paths or Paths(), None  # An interrupt may leave it half done.
            trials = (rows[trial * len(rows) // _TRIALS] for trial in range(_TRIALS))
            followed = sum(paths.follow(self.draw, row) for row in trials)
            parts = {"parameters": "\n".join(loads), "paths": "\n".join(paths.code())}
            self.paths = paths
        if followed < _TRIALS / 2:
            return
        try:
            from minir.compiler.native.machine import assemble
        except (ImportError, OSError):
            return
        self.kernel = assemble(_CODE.format(**parts, tables=_TABLES, rows=_ROWS, width=width + 1))

    def block(self, random: RandomStream, count: int, parameters: list[Numbers]) -> Array:
        is_due = self.seconds >= HOT_SECONDS * self.patience
        if count < _FEW or not (self.kernel or is_due) or not current().compiles:
            columns = [repeat(p) if type(p) is float else p.tolist() for p in parameters]
            return self._slowly(random, count, columns)
        state = np.empty(_ROWS + count * (len(parameters) + 1), np.int64)
        rows = state[_ROWS:].view(float).reshape(count, -1)
        for at, parameter in enumerate(parameters, 1):
            rows[:, at] = parameter
        if is_due:
            self._trace(rows[:, 1:].tolist())
        address, made, batch = ctypes.byref(ctypes.c_char.from_buffer(state.data)), 0, 1
        while made < count:
            before = made
            if self.kernel:
                state[:_ROWS] = random.position, made, *random.table_addresses()
                made, random.position = self.kernel(address, count), state.item(0)
            if made < count:
                # Where the code keeps failing, it is tried less and less often.
                batch = min(1 if made > before else 2 * batch, count - made)
                part = rows[made : made + batch]
                part[:, 0] = self._slowly(random, batch, part[:, 1:].T.tolist())
                made += batch
        return rows[:, 0].copy()


_hot_sampler = cache(_HotSampler)


def draws(draw: Sampler, random: RandomStream, count: int, parameters: list[Numbers]) -> Array:
    """Results of `draw(random, *parameters)`; each parameter is a float, or one for each draw."""
    sampler = _hot_sampler(draw)
    if count <= _BLOCK:
        return sampler.block(random, count, parameters)
    numbers = np.empty(count)
    for start in range(0, count, _BLOCK):
        part = slice(start, start + _BLOCK)
        given = [p if type(p) is float else p[part] for p in parameters]
        numbers[part] = sampler.block(random, len(numbers[part]), given)
    return numbers
