"""The block of 64-bit words that native code and its driver share."""

from __future__ import annotations

from typing import Any

import numpy as np

# A scalar is a double beside a tag. A set of possible tags is their bitwise or; tag 0 means that
# native code cannot use the value, as with an integer NA, a vector or an unevaluated promise.
LOGICAL, INTEGER, DOUBLE, NULL = 1, 2, 4, 8
ASSIGNED = 16
"""Added to a variable's tag when native code sets it."""
TAGS: dict[type, int] = {bool: LOGICAL, int: INTEGER, float: DOUBLE}
UNBOXERS = {tag: kind for kind, tag in TAGS.items()}

(
    WORK,
    NEXT_POLL,
    MAX_DEPTH,
    RESULT,
    RESULT_TAG,
    DRAWN,
    DRAWABLE,
    UNIFORMS,
    NORMALS,
    EXPONENTIALS,
    EXPONENTIAL_ENDS,
    STARVED,
    SAVED_WORK,
    SAVED_DRAWN,
    UNDO_COUNT,
    UNDO_LOG,
    LAST_EXIT,
    FIRST_FREE,
) = range(18)

SCALAR_VALUE, SCALAR_TAG, SCALAR_SAVED_VALUE, SCALAR_SAVED_TAG, SCALAR_WORDS = range(5)
DATA, LENGTH, READABLE, WRITABLE, CAPACITY, ROWS, COLUMNS, IS_BARE, VECTOR_WORDS = range(9)
LOOP_INDEX, LOOP_COUNT, LOOP_START, LOOP_STEP, LOOP_TAG, LOOP_DATA, LOOP_WORDS = range(7)

SIZE = 4096
POLL_EVERY = 20_000_000
SHORT = 2048
"""The longest vector that native code works on as a whole; beyond it numpy is as quick."""
UNDO_ENTRIES = 1 << 20


class State:
    """The words, seen as integers and as doubles, and the objects that they point into."""

    def __init__(self) -> None:
        self._words = np.zeros(SIZE, np.int64)
        self.address = self._words.ctypes.data
        self.integers = self._words.data
        self.doubles: Any = self._words.view(np.float64).data
        self.kept: dict[int, object] = {}
        """For a word that holds an address, the object that owns the memory."""

    def scalar(self, word: int) -> bool | int | float:
        return UNBOXERS[self.integers[word + SCALAR_TAG] & ~ASSIGNED](self.doubles[word])

    def set_scalar(self, word: int, value: Any) -> int:
        """Store a value if it is a plain number, and give its tag."""
        tag = self.integers[word + SCALAR_TAG] = TAGS.get(type(value), 0)
        if tag:
            self.doubles[word] = float(value)
        return tag

    def point(self, word: int, array: np.ndarray) -> None:
        if self.kept.get(word) is not array:
            self.kept[word] = array
            self.integers[word] = array.__array_interface__["data"][0]
