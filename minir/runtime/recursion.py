"""Python's recursion limit, which is raised only while some interpreter runs."""

from __future__ import annotations

import _thread
import sys

from .closures import MAX_NESTED_CALLS

_PYTHON_FRAMES_PER_CALL = 40
_NEEDED = MAX_NESTED_CALLS * _PYTHON_FRAMES_PER_CALL


class _DeepRecursion:
    """The limit is the whole process's, so the last interpreter to stop puts it back."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self._users = 0
        self._usual = _NEEDED

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, _NEEDED))
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and sys.getrecursionlimit() == _NEEDED:
                sys.setrecursionlimit(self._usual)


DEEP_RECURSION = _DeepRecursion()
