"""Running R on a thread with a deep stack, while the caller's thread serves its callbacks."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

STACK_BYTES = (255 if sys.platform == "win32" or sys.maxsize < 2**32 else 512) * 2**20
"""Room for Python's recursion limit as R raises it. Only the part in use takes memory."""
_PATIENCE = 0.1
_STARTING = threading.Lock()
_ERRANDS: ContextVar[SimpleQueue[Callable[[], object] | None]] = ContextVar("errands")


def start_deep_thread(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, name="minir", daemon=True)
    with _STARTING:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    return thread


def raise_in(thread: threading.Thread, kind: type[BaseException]) -> None:
    """Raise an exception in another thread, once it next runs Python code."""
    if thread.ident is not None and thread.is_alive():
        identity = ctypes.c_ulong(thread.ident)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(kind))


def _settle(outcome: Future[T], work: Callable[[], T]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as fault:
        outcome.set_exception(fault)


def run_deeply(work: Callable[[], T]) -> T:
    """Do work that may recurse deeply, whatever the size of this thread's stack.

    An exception on this thread, such as Ctrl-C, interrupts the work and is raised once it ends.
    """
    if sys.platform == "emscripten":
        return work()
    errands: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
    outcome: Future[T] = Future()

    def serve() -> None:
        try:
            _ERRANDS.set(errands)
            _settle(outcome, work)
            errands.put(None)
        except KeyboardInterrupt:
            pass

    thread = start_deep_thread(serve)
    try:
        # A wait without end cannot be interrupted on Windows.
        while thread.is_alive() or not errands.empty():
            try:
                errand = errands.get(timeout=_PATIENCE)
            except Empty:
                continue
            if errand is None:
                break
            errand()
    except BaseException:
        while thread.is_alive() and not outcome.done():
            raise_in(thread, KeyboardInterrupt)
            thread.join(5 * _PATIENCE)
        raise
    thread.join()
    return outcome.result(0)


def tell_caller(errand: Callable[[], object]) -> None:
    """Have the thread that called `run_deeply` do something, without waiting for it."""
    errands = _ERRANDS.get(None)
    errand() if errands is None else errands.put(errand)


def ask_caller(errand: Callable[[], Any]) -> Any:
    """Have the thread that called `run_deeply` do something, and give the result."""
    outcome: Future[Any] = Future()
    tell_caller(lambda: _settle(outcome, errand))
    while not outcome.done():
        try:
            outcome.exception(_PATIENCE)
        except TimeoutError:
            continue
    return outcome.result()
