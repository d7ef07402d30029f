"""Sharing numpy's work on the parts of a large array among the processor's cores."""

from __future__ import annotations

import contextvars
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from minir.tuning import usable_cores

T = TypeVar("T")

_MOST_THREADS = 4
"""Memory keeps no more than a few busy."""


def in_threads(work: Callable[[int], T], parts: Iterable[int], is_worth_it: bool) -> Iterator[T]:
    """`map`, for work that calls no R code."""
    if not is_worth_it or sys.platform == "emscripten":
        yield from map(work, parts)
        return
    from concurrent.futures import ThreadPoolExecutor

    # The context holds numpy's setting to be silent about overflow.
    context = contextvars.copy_context()
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as pool:
        yield from pool.map(lambda part: context.copy().run(work, part), parts)
