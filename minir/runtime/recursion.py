"""Room for R's recursion in Python's."""

from __future__ import annotations

import _thread
import sys
from collections.abc import Callable
from typing import TypeVar

from .closures import MAX_NESTED_CALLS

T = TypeVar("T")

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


def with_frame_room(function: Callable[..., T], *args: object) -> T:
    """Call a function with megabytes of room for Python frames.

    CPython keeps frames in 16 kB pieces that it maps and unmaps as calls cross their edges, which
    can double the time of a recursion. A frame that claims a little over a power of two gets a
    piece twice that size, and the calls below it use the rest.
    """
    return function(*args)


with_frame_room.__code__ = with_frame_room.__code__.replace(co_stacksize=1 << 18)
