"""A worker's limits, and how it stops R code that passes one."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn

from ..results import LimitError
from ..threads import raise_in

GRACE_SECONDS = 1.0
"""How long code that is over its time may take to stop, before the worker is ended."""
MEMORY_STATUS = 77
"""The exit status of a worker that ended itself for lack of memory."""
MEGABYTE = 2**20
_TICK = 0.02


class Limits(NamedTuple):
    seconds: float = 10
    memory_mb: float = 1024
    output_mb: float = 1
    disk_mb: float = 50

    def checked(self) -> Limits:
        for name, amount in self._asdict().items():
            if not 0 < amount < 1e7:
                raise ValueError(f"{name} must be a positive number below ten million")
        return self

    def error(self, limit: str, workspace_lost: bool = False) -> LimitError:
        text = {
            "time": f"reached the time limit of {self.seconds:g} s",
            "memory": f"reached the memory limit of {self.memory_mb:g} MB",
            "output": f"reached the output limit of {self.output_mb:g} MB",
            "disk": f"reached the limit of {self.disk_mb:g} MB on written files",
            "crash": "the sandbox's process ended unexpectedly",
        }[limit]
        return LimitError(text + "; the workspace was lost" * workspace_lost, limit, workspace_lost)


class Breach(BaseException):
    """Unwinds R code. It is no R condition, so no handler hears it."""


def _end_process_after(seconds: float) -> None:
    """Works even while a library holds Python's lock. Zero calls it off."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


class Guard:
    """R's thread calls `limited`, and the main thread `watch`."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.breached: str | None = None
        """The first limit passed in this step. Clean-up code cannot take it back."""
        self.output_left = 0.0
        self.disk_left = limits.disk_mb * MEGABYTE
        self.busy = threading.Event()
        self._running = False
        self._deadline = 0.0
        self._lock = threading.Lock()

    def breach(self, limit: str) -> NoReturn:
        self.breached = self.breached or limit
        raise Breach

    def spend_output(self, size: int) -> None:
        self.output_left -= size
        if self.output_left < 0:
            self.breach("output")

    def spend_disk(self, size: int) -> None:
        if size > self.disk_left:
            self.breach("disk")
        self.disk_left -= size

    def limited(self, work: Callable[[], object], seconds: float | None = None) -> str | None:
        """Do one step of work, and name the limit that it passed, if any."""
        seconds = seconds or self.limits.seconds
        self.breached, self.output_left = None, self.limits.output_mb * MEGABYTE
        _end_process_after(seconds + GRACE_SECONDS)
        try:
            try:
                self._deadline, self._running = time.monotonic() + seconds, True
                work()
            finally:
                self._running = False
                # An interrupt that is on its way arrives here at the latest.
                with self._lock:
                    _end_process_after(0)
        except MemoryError:
            self.breached = self.breached or "memory"
        except Breach:
            _end_process_after(0)
        return self.breached

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Within a step, a scope for steps with limits of their own."""
        self._running = False
        with self._lock:
            left, kept = self._deadline - time.monotonic(), (self.breached, self.output_left)
        try:
            yield
        finally:
            self.breached, self.output_left = kept
            _end_process_after(max(left, 0) + GRACE_SECONDS)
            self._deadline, self._running = time.monotonic() + left, True

    def watch(self, thread: threading.Thread, is_over_memory: Callable[[], bool]) -> NoReturn:
        while True:
            self.busy.wait()
            time.sleep(_TICK)
            if is_over_memory():
                os._exit(MEMORY_STATUS)
            with self._lock:
                if self._running and time.monotonic() > self._deadline:
                    # Each interrupt gets time to unwind; `on.exit` code may call for another.
                    self.breached, self._deadline = self.breached or "time", time.monotonic() + 0.2
                    raise_in(thread, Breach)
