"""Long steps of linear algebra that Ctrl-C need not wait for."""

from __future__ import annotations

import contextvars
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from minir.values import Array, current

T = TypeVar("T")

LARGE = 250_000
_PATIENCE = 0.1


def stoppable(step: Callable[..., T], *arrays: Array, **settings: Any) -> T:
    """Call a pure function of arrays. At the prompt a large call gets a thread of its own, since
    Python hears no interrupt inside LAPACK; if it is interrupted, it runs out unheeded."""
    is_large = arrays[0].size >= LARGE or arrays[-1].size >= LARGE
    if not is_large or not current().interactive or sys.platform == "emscripten":
        return step(*arrays, **settings)
    results: list[T] = []
    faults: list[Exception] = []
    done = threading.Event()

    def work() -> None:
        try:
            results.append(step(*arrays, **settings))
        except Exception as fault:
            faults.append(fault)
        done.set()

    threading.Thread(target=contextvars.copy_context().run, args=(work,)).start()
    while not done.wait(_PATIENCE):
        continue
    if faults:
        raise faults[0]
    return results[0]
