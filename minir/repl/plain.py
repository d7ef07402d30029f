"""Reading code on a terminal that cannot move its cursor."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from .history import entries, open_history

if TYPE_CHECKING:
    from .loop import Repl


class PlainReader:
    def __init__(self, repl: Repl) -> None:
        self._repl = repl
        self._history = open_history()

    def read_line(self, prompt: str) -> str:
        sys.stdout.write(prompt)
        sys.stdout.flush()
        self._repl.loader.start()
        try:
            return input()
        except (EOFError, KeyboardInterrupt):
            sys.stdout.write("\n")
            raise

    def read_code(self, prompt: str, continuation: str) -> str:
        code = self.read_line(prompt)
        while self._repl.workspace.is_unfinished(code):
            try:
                code += "\n" + self.read_line(continuation)
            except EOFError:
                break
        if code.strip():
            self._history.append_string(code)
        return code

    def history(self) -> list[str]:
        return entries(self._history)

    def put_back(self, typed: str) -> None:
        """Nothing else reads from a plain terminal."""
