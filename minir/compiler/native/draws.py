"""Lending the random stream's buffer to native code."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime.packages import find_builtin
from minir.values import Array

from . import state as words
from .program import Program
from .state import State

_FIRST_REFILL, _LARGEST_REFILL = 1 << 15, 1 << 22


class Draws:
    """A step that runs out of random numbers is undone, and tried again with a fuller buffer."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._current_stream = find_builtin(".randomStream").function
        self._stream: Any = None
        self._normals: tuple[Any, Array] = (None, np.empty(0))

    def load(self, state: State) -> bool:
        stream = self._stream = self._current_stream()
        if stream.normal_method:
            return False
        if self._program.draws_exponentials:
            values, ends = stream.exponentials_by_position()
            state.point(words.EXPONENTIALS, values.obj)
            state.point(words.EXPONENTIAL_ENDS, ends.obj)
        buffer = stream.buffer
        state.point(words.UNIFORMS, buffer)
        state.integers[words.DRAWN] = stream.position
        state.integers[words.DRAWABLE] = len(buffer)
        if self._program.draws_normals:
            if self._normals[0] is not buffer:
                self._normals = buffer, stream.normals_by_position()
            state.point(words.NORMALS, self._normals[1])
        for callback in self._program.callbacks:
            callback.stream = stream
        return not (self._program.draws_indices and stream.rounding)

    def save(self, state: State) -> None:
        self._stream.position = state.integers[words.DRAWN]

    def widen(self) -> bool:
        """Refill the buffer; false if one step wants more than is worth keeping."""
        left = len(self._stream.buffer) - self._stream.position
        if left > _LARGEST_REFILL:
            return False
        self._stream.refill(max(4 * left, _FIRST_REFILL))
        return True
