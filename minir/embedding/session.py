"""An R session inside a Python program."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Self

from minir.runtime.conditions import Quit
from minir.runtime.console import Console
from minir.runtime.gateway import Gateway
from minir.runtime.interpreter import Interpreter
from minir.runtime.toplevel import run_source
from minir.values import RError


@dataclass
class Result:
    output: str
    messages: str
    error: RError | None


class Session:
    """An R workspace of its own."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._output: list[str] = []
        self._messages: list[str] = []
        console = Console(self._output.append, self._messages.append)
        self._interpreter = Interpreter(console, Gateway(folder and os.fspath(folder)))

    def run(self, code: str) -> Result:
        """Run R code up to its end or its first error."""
        self._output.clear()
        self._messages.clear()
        failure = None
        with self._interpreter.active():
            try:
                run_source(code)
            except RError as error:
                failure = error
            except Quit:
                pass
        return Result("".join(self._output), "".join(self._messages), failure)

    def close(self) -> None:
        self._interpreter.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
