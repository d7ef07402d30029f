"""An R session in a locked-in process."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from minir.graphics import Page
from minir.values import RError

from .isolation import wire
from .isolation.guard import GRACE_SECONDS, Limits
from .isolation.processes import Worker, WorkerLost
from .results import LimitError, Plot, Result
from .to_python import to_python
from .to_r import to_r
from .workspace import Listener, Workspace, checked_folder

_SERVICE = "minir.embedding.isolation.service"
_SECONDS_TO_REPLY = 10
_RESTARTED = "The sandbox was restarted, so its earlier variables and files are gone.\n"


def _refuse(thing: Any) -> NoReturn:
    raise TypeError(f"only data can enter a sandbox, not {type(thing).__name__}")


def _error(packed: wire.Message | None) -> RError | None:
    if packed is None:
        return None
    if packed["limit"]:
        return LimitError(packed["message"], packed["limit"])
    return RError(packed["message"], packed["call"], tuple(packed["classes"]), packed["hint"])


class Sandbox(Workspace):
    """An R workspace for code that you do not trust; `Session` has the same methods.

    seconds, output_mb: limits on each call. memory_mb, disk_mb: limits on the workspace.
    folder: the only files that R can read. What it writes goes to a private copy.
    """

    def __init__(
        self,
        seconds: float = 10,
        memory_mb: float = 1024,
        folder: str | os.PathLike[str] | None = None,
        *,
        output_mb: float = 1,
        disk_mb: float = 50,
        on_output: Listener | None = None,
        plot_size: tuple[float, float] = (7, 7),
    ) -> None:
        self._limits = Limits(seconds, memory_mb, output_mb, disk_mb).checked()
        self._folder = None if folder is None else checked_folder(folder)
        self._on_output, self._plot_size = on_output, plot_size
        self._turn = threading.Lock()
        self._is_closed = False
        self._notice = ""
        self._worker = Worker(_SERVICE, self._limits, self._folder)

    def _ask(
        self,
        action: str,
        text: str,
        values: Sequence[Any] = (),
        names: Sequence[str] = (),
        on_output: Listener | None = None,
    ) -> Result:
        if not isinstance(text, str):
            raise TypeError(f"expected a string, not {type(text).__name__}")
        packer, listener, output = wire.Packer(), on_output or self._on_output, list[str]()
        request = {"do": action, "text": text, "names": names, "plot_size": self._plot_size}
        request["values"] = [packer.pack(to_r(value, _refuse)) for value in values]

        def hear(message: wire.Message) -> None:
            output.append(message["output"])
            if listener is not None:
                listener(output[-1])

        with self._turn:
            if self._is_closed:
                raise ValueError("the sandbox is closed")
            if not self._worker.close.alive:
                self._worker = Worker(_SERVICE, self._limits, self._folder)
                self._notice = _RESTARTED
            notice = ""
            if action == "run":
                notice, self._notice = self._notice, ""
            patience = self._limits.seconds + GRACE_SECONDS + _SECONDS_TO_REPLY
            try:
                reply, data = self._worker.ask(request, packer.arrays, patience, hear)
            except WorkerLost as loss:
                return Result("".join(output), notice, error=self._limits.error(loss.limit, True))
        return Result(
            "".join(output),
            notice + reply["messages"],
            reply["warnings"],
            _error(reply["error"]),
            [Plot(Page.from_data(page)) for page in reply["pages"]],
            partial(to_python, wire.unpack(reply["value"], data), lambda other: other),
        )

    def run(self, code: str, on_output: Listener | None = None) -> Result:
        return self._ask("run", code, on_output=on_output)

    def eval(self, code: str) -> Any:
        return self._ask("eval", code).checked_value()

    def call(self, function: str, /, *args: Any, **named: Any) -> Any:
        names = [""] * len(args) + list(named)
        return self._ask("call", function, [*args, *named.values()], names).checked_value()

    def __setitem__(self, name: str, data: Any) -> None:
        self._ask("assign", name, [data]).checked_value()

    def close(self) -> None:
        self._is_closed = True
        self._worker.close()
