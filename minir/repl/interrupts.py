"""Ctrl-C while R code runs."""

from __future__ import annotations

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from minir.runtime.conditions import signal as signal_condition
from minir.values import List, current, set_class

_RETRY_SECONDS = 0.05


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


@contextmanager
def interruptible() -> Iterator[None]:
    """A scope in which Ctrl-C signals R's "interrupt" condition, and then stops the code."""
    retries: list[threading.Timer] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        # A library that is stopped halfway through loading cannot be loaded again.
        if _is_importing(frame):
            retries.append(threading.Timer(_RETRY_SECONDS, _thread.interrupt_main))
            retries[-1].start()
            return
        # Only a handler that asks for interrupts by name may keep Ctrl-C from stopping the code.
        if any(handler.condition_class == "interrupt" for handler in current().handlers):
            signal_condition(set_class(List([]), "interrupt", "condition"))
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        for retry in retries:
            retry.cancel()
        signal.signal(signal.SIGINT, usual)
