"""Importing in the background, while the user types."""

from __future__ import annotations

import importlib
import threading
import time
from contextlib import AbstractContextManager

_INTERPRETER = ("minir.repl.workspace", "minir.teaching.completion")
_LIBRARIES = (
    "scipy.special",
    "scipy.linalg",
    "pandas",
    "matplotlib",
    "matplotlib.backends.backend_agg",
)


class Loader:
    """Imports one module at a time, and none while R code runs: two threads that import the same
    package at once can each be handed it half made."""

    def __init__(self) -> None:
        self.has_interpreter = threading.Event()
        self._importing = threading.Lock()
        self._thread = threading.Thread(target=self._load, daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _load(self) -> None:
        try:
            for name in _INTERPRETER:
                importlib.import_module(name)
        finally:
            self.has_interpreter.set()
        for name in _LIBRARIES:
            # The pause lets code that was typed ahead go first.
            time.sleep(0.2)
            with self._importing:
                importlib.import_module(name)

    def wait_for_interpreter(self) -> None:
        self.start()
        self.has_interpreter.wait()

    def paused(self) -> AbstractContextManager[object]:
        return self._importing

    def stop(self) -> None:
        self._importing.acquire()
