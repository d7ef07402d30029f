"""Connections, and reading or writing whatever a `file =` argument names.

`read_text`, `read_bytes`, `write_text` and `write_bytes` take a path, a URL or a connection.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from minir.values import (
    Character,
    Integer,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    inherits,
    is_character,
    length_of,
)

from .encodings import codec_of, decode, encode
from .locations import contents_of, saving

MAX_CONNECTIONS = 128
LINE = re.compile(rb"([^\r\n]*)(\r\n|\r|\n|)")


class Connection:
    """A source or sink of bytes. Input is held whole in `data`, of which `at` bytes are used."""

    kind = "file"

    def __init__(self, description: str, encoding: str = "") -> None:
        self.description = description
        self.encoding = "" if codec_of(encoding) == "utf-8" else encoding
        self.mode = "r"
        self.is_open = False
        self.data, self.at = b"", 0

    @property
    def can_read(self) -> bool:
        return self.mode.startswith("r") or "+" in self.mode

    @property
    def can_write(self) -> bool:
        return not self.mode.startswith("r") or "+" in self.mode

    @property
    def is_spent(self) -> bool:
        return not self.is_open or not (self.can_write or self.at < len(self.data))

    def open(self, mode: str) -> None:
        if not re.fullmatch(r"[rwa][tb+]{0,2}", mode):
            raise RError("invalid 'open' argument")
        former, self.mode = self.mode, mode
        self.data, self.at = b"", 0
        try:
            self.start()
        except BaseException:
            self.mode = former
            raise
        if self.encoding and "b" not in mode:
            self.data = decode(self.data, self.encoding).encode()
        self.is_open = True

    def start(self) -> None:
        """Fill `data`, or get ready for `put`."""

    def want(self, lines: int = -1) -> None:
        """Make sure that `data` holds this many more lines (all, for -1), if there are any."""

    def put(self, data: bytes) -> None:
        raise RError("cannot write to this connection")

    def flush(self) -> None:
        pass

    def close(self, keep: bool = True) -> Value:
        """`keep` is false when what was written is incomplete."""
        self.is_open, self.data, self.at = False, b"", 0

    def write(self, text: str) -> None:
        self.put(encode(text, self.encoding))

    def take(self, count: int = -1) -> bytes:
        """The next bytes; all that are left for -1."""
        self.want()
        taken = self.data[self.at : None if count < 0 else self.at + count]
        self.at += len(taken)
        return taken

    def take_lines(self, count: int = -1) -> bytes:
        """The next lines, with their ends."""
        if count < 0:
            return self.take()
        self.want(count)
        start = self.at
        for _, line in zip(range(count), LINE.finditer(self.data, start), strict=False):
            self.at = line.end()
        return self.data[start : self.at]

    def push_back(self, data: bytes) -> None:
        if self.data.endswith(data, 0, self.at):
            self.at -= len(data)
        else:
            self.data, self.at = data + self.data[self.at :], 0


class Terminal(Connection):
    kind = "terminal"

    def __init__(self, description: str, mode: str) -> None:
        super().__init__(description)
        self.mode, self.is_open = mode, True

    def want(self, lines: int = -1) -> None:
        held = self.data[self.at :].splitlines(keepends=True)
        while lines < 0 or len(held) < lines:
            line = current().console.read_line("")
            if line is None:
                break
            held.append(encode(line + "\n"))
        self.data, self.at = b"".join(held), 0

    def write(self, text: str) -> None:
        console = current().console
        (console.write if self.description == "stdout" else console.write_error)(text)

    def put(self, data: bytes) -> None:
        self.write(data.decode(errors="replace"))

    def flush(self) -> None:
        current().console.flush()


class Connections:
    """A session's connections, by number."""

    def __init__(self) -> None:
        self.table: dict[int, Connection] = {
            0: Terminal("stdin", "r"),
            1: Terminal("stdout", "w"),
            2: Terminal("stderr", "w"),
        }

    def add(self, connection: Connection) -> Value:
        """Give a connection its number."""
        if len(self.table) >= MAX_CONNECTIONS:
            # GNU R's garbage collector frees the connections that scripts forget.
            for number in [at for at, old in self.table.items() if at > 2 and old.is_spent][:1]:
                del self.table[number]
        number = next((at for at in range(MAX_CONNECTIONS) if at not in self.table), None)
        if number is None:
            raise RError(f"all {MAX_CONNECTIONS} connections are in use")

        self.table[number] = connection
        return self.handle(number)

    def handle(self, number: int) -> Value:
        return Integer([number], {"class": Character([self.table[number].kind, "connection"])})

    def close(self) -> None:
        for number in [number for number in self.table if number > 2]:
            connection = self.table.pop(number)
            if connection.is_open:
                connection.close()


def connections() -> Connections:
    return current().state(Connections)


def connection_of(value: Value) -> Connection:
    if not inherits(value, "connection"):
        raise RError("'con' is not a connection")
    connection = connections().table.get(as_int(value))
    if connection is None:
        raise RError("invalid connection")
    return connection


def path_of(value: Value) -> str | None:
    """The path that a `file =` argument gives; `None` if it is a connection."""
    if inherits(value, "connection"):
        return None
    if not is_character(value):
        raise RError("'file' must be a character string or connection")
    if length_of(value) != 1 or as_strings(value)[0] is None:
        raise RError("invalid 'description' argument")
    return as_strings(value)[0]


@contextmanager
def opened(value: Value, mode: str) -> Iterator[Connection]:
    """A connection that is ready to use. One that was closed is closed again afterwards."""
    connection = connection_of(value)
    if connection.is_open:
        if mode[0] == "r" and not connection.can_read:
            raise RError("cannot read from this connection")
        if mode[0] != "r" and not connection.can_write:
            raise RError("cannot write to this connection")
        yield connection
        return
    former = connection.mode
    connection.open(mode)
    ended_well = False
    try:
        yield connection
        ended_well = True
    finally:
        connection.close(ended_well)
        connection.mode = former


@contextmanager
def reading(source: Value, encoding: str = "", argument: str = "encoding") -> Iterator[Connection]:
    """A path, URL or connection as an open connection to UTF-8 text; "" is the console."""
    path = path_of(source)
    if path is None:
        with opened(source, "rt") as connection:
            yield connection
    elif path in ("", "stdin"):
        yield connections().table[0]
    else:
        connection = Connection(path)
        connection.data = contents_of(path)
        if codec_of(encoding) != "utf-8":
            connection.data = decode(connection.data, encoding, argument).encode()
        yield connection


def read_text(source: Value, encoding: str = "") -> str:
    """All the text of a path, URL or connection, with "\\n" at the ends of lines."""
    with reading(source, encoding) as connection:
        return decode(connection.take()).replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(source: Value) -> bytes:
    """All the bytes of a path, URL or connection, unpacked if the file is compressed."""
    path = path_of(source)
    if path is not None:
        return contents_of(path)
    with opened(source, "rb") as connection:
        return connection.take()


def write_text(target: Value, text: str, append: bool = False, encoding: str = "") -> None:
    """Write to a path or connection; "" is standard output."""
    path = path_of(target)
    if path in ("", "/dev/stdout"):
        current().console.write(text)
    elif path == "/dev/stderr":
        current().console.write_error(text)
    elif path is None:
        with opened(target, "at" if append else "wt") as connection:
            connection.write(text)
    else:
        write_bytes(path, encode(text, encoding), append)


def write_bytes(target: Value, data: bytes, append: bool = False) -> None:
    path = path_of(target)
    if path is None:
        with opened(target, "wb") as connection:
            connection.put(data)
    else:
        with saving(path, append) as file:
            file.write(data)
