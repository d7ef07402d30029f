"""Diverting output and messages."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from minir.runtime import builtin
from minir.values import RError, Value, as_int, current, warn

from .connection_kinds import File, keep_open
from .connections import Connection, connection_of, connections, path_of

SinkType = Literal["output", "message"]
_MAX_SINKS = 20


class Diversion(NamedTuple):
    connection: Connection
    write: Callable[[str], object]
    closes: bool


class Sinks:
    """The diversions in force, innermost last."""

    def __init__(self) -> None:
        self.stacks: dict[str, list[Diversion]] = {"output": [], "message": []}

    def _writers(self, kind: str) -> list[Callable[[str], object]]:
        console = current().console
        return console.outputs if kind == "output" else console.errors

    def start(self, kind: str, connection: Connection, mode: str, split: bool = False) -> None:
        if len(self.stacks[kind]) >= _MAX_SINKS:
            raise RError("sink stack is full")
        closes = not connection.is_open
        if closes:
            keep_open(connection, mode)
        if not connection.can_write:
            raise RError("cannot write to connection")
        console, former = current().console, self._writers(kind)[-1]
        direct = connection.write
        if connection.kind == "terminal":
            is_output = connection.description == "stdout"
            direct = console.outputs[-1] if is_output else console.errors[0]

        def write(text: str) -> None:
            direct(text)
            if split:
                former(text)

        self.stacks[kind].append(Diversion(connection, write, closes))
        self._writers(kind).append(write)

    def end(self, kind: str) -> None:
        connection, write, closes = self.stacks[kind].pop()
        if write in self._writers(kind):
            self._writers(kind).remove(write)
        connection.close() if closes else connection.flush()

    def check_unused(self, connection: Connection) -> None:
        for kind, stack in self.stacks.items():
            if any(diversion.connection is connection for diversion in stack):
                raise RError(f"cannot close '{kind}' sink connection")

    def close(self) -> None:
        for kind, stack in self.stacks.items():
            while stack:
                self.end(kind)


def sink_target(file: Value) -> Connection:
    path = path_of(file)
    return connection_of(file) if path is None else File(path)


@builtin("sink", visible=False)
def sink(
    file: Value = None, append: bool = False, type: SinkType = "output", split: bool = False
) -> None:
    """Send output to a file or connection, until `sink()` is called with none.

    file: a file name or a connection.
    append: whether to add to the file.
    split: whether output also goes where it went before.

    Example:
        sink(tempfile()); print(1); sink()
    """
    connections()
    sinks = current().state(Sinks)
    if type == "message":
        if file is not None and path_of(file) is not None:
            raise RError("'file' must be NULL or an already open connection")
        if sinks.stacks[type]:
            sinks.end(type)
        if file is not None and as_int(file) != 2:
            sinks.start(type, connection_of(file), "wt")
    elif file is not None:
        sinks.start(type, sink_target(file), "a" if append else "w", split)
    elif sinks.stacks[type]:
        sinks.end(type)
    else:
        warn("no sink to remove")


@builtin("sink.number")
def sink_number(type: SinkType = "output") -> int:
    """How many diversions of output there are, or the connection that messages go to."""
    stack = current().state(Sinks).stacks[type]
    if type == "output":
        return len(stack)
    table = connections().table
    return next((at for at in table if stack and table[at] is stack[-1].connection), 2)
