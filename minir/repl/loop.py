"""Reading and running in turn. The interpreter loads while the first line is typed."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from typing import TYPE_CHECKING, Protocol

from .loading import Loader

if TYPE_CHECKING:
    from .workspace import Workspace

GREETING = "minir: R for learning statistics. help() shows how to start, and q() leaves.\n"


class Reader(Protocol):
    def read_code(self, prompt: str, continuation: str) -> str:
        """Complete code. Raises `EOFError` at Ctrl-D and `KeyboardInterrupt` at Ctrl-C."""
        ...

    def read_line(self, prompt: str) -> str: ...

    def history(self) -> list[str]: ...

    def put_back(self, typed: str) -> None:
        """Take keys that were read from the terminal by something else."""
        ...


def is_plain_terminal() -> bool:
    return not sys.stdout.isatty() or os.environ.get("TERM", "").lower() in ("dumb", "unknown")


class Repl:
    def __init__(self) -> None:
        self.loader = Loader()
        self._workspace: Workspace | None = None
        self.reader: Reader
        if is_plain_terminal():
            from .plain import PlainReader

            self.reader = PlainReader(self)
        else:
            from .editor import Editor

            self.reader = Editor(self)

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            self.loader.wait_for_interpreter()
            from .workspace import Workspace

            self._workspace = Workspace(self.reader)
        return self._workspace

    def run(self) -> int:
        prompts, status = ("> ", "+ "), None
        while status is None:
            try:
                code = self.reader.read_code(*prompts)
                workspace = self.workspace
                with self.loader.paused():
                    status = workspace.run(code)
                prompts = workspace.prompts()
            except KeyboardInterrupt:
                continue
            except EOFError:
                status = 0
        return status

    def close(self) -> None:
        self.loader.stop()
        if self._workspace is not None:
            self._workspace.close()


def main() -> int:
    """Run the prompt until the user leaves, and give the exit status."""
    sys.stdout.write(GREETING)
    sys.stdout.flush()
    with contextlib.closing(Repl()) as repl:
        status = repl.run()
    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        # An interrupted step of linear algebra is still running, and Python would wait for it.
        sys.stdout.flush()
        os._exit(status)
    return status
