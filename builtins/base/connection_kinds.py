"""The kinds of connection: files, compressed files, URLs, text and raw vectors."""

from __future__ import annotations

import io
from typing import IO

from minir.runtime import Context, builtin
from minir.values import (
    MISSING,
    Binding,
    Character,
    Environment,
    Raw,
    RError,
    Value,
    as_str,
    as_strings,
    current,
    is_character,
)

from .compression import MAX_UNPACKED_BYTES, compress, decompress, too_large
from .connections import Connection, Terminal, connection_of, connections
from .encodings import encode
from .locations import cannot_open, is_url, local_path, saving, stored_bytes

_COMPRESSIONS = {"gzfile": "gzip", "bzfile": "bzip2", "xzfile": "xz"}


class File(Connection):
    """An open file is written as it goes; otherwise all is written at once, at the end."""

    file: IO[bytes] | None = None
    unpacks = True

    def start(self) -> None:
        path, compressed = self.description, self.kind in _COMPRESSIONS
        if self.can_write and is_url(path):
            raise RError("can only open URLs for reading")
        if self.can_read and path and not self.mode.startswith("w"):
            self.data = stored_bytes(path, compressed)
            if compressed or (self.unpacks and "b" not in self.mode):
                self.data = decompress(self.data)
        if self.can_write:
            self.file = io.BytesIO()
            self.written = len(self.data) if self.mode.startswith("a") else 0

    def write_through(self) -> None:
        if self.file is not None and self.description and self.kind not in _COMPRESSIONS:
            mode = self.mode[0] + ("+b" if self.mode[0] == "r" else "b")
            try:
                path = current().gateway.writable(local_path(self.description))
                self.file = current().gateway.open_for_writing(path, mode)
            except OSError as fault:
                self.is_open = False
                raise cannot_open(self.description, fault) from None

    def put(self, data: bytes) -> None:
        if self.file is None:
            raise RError("cannot write to connection")
        self.file.write(data)
        if self.can_read:
            self.data = self.data[: self.written] + data + self.data[self.written + len(data) :]
            self.written += len(data)

    def flush(self) -> None:
        if self.file is not None:
            self.file.flush()

    def close(self, keep: bool = True) -> Value:
        file, self.file = self.file, None
        super().close()
        if isinstance(file, io.BytesIO) and keep and self.description:
            with saving(self.description, self.mode.startswith("a")) as target:
                target.write(compress(file.getvalue(), _COMPRESSIONS.get(self.kind)))
        elif file is not None:
            file.close()
        return 0 if self.kind == "file" else None


def keep_open(connection: Connection, mode: str) -> None:
    """Open a connection for the user, who will close it."""
    connection.open(mode)
    if isinstance(connection, File):
        connection.write_through()


def _add(connection: Connection, kind: str, mode: str) -> Value:
    connection.kind = kind
    if mode:
        keep_open(connection, mode)
    return connections().add(connection)


def _description(value: Value) -> str:
    texts = as_strings(value) if is_character(value) else []
    if len(texts) != 1 or texts[0] is None:
        raise RError("invalid 'description' argument")
    return texts[0]


@builtin("file")
def file(
    description: Value = "",
    open: str = "",
    blocking: bool = True,
    encoding: str = "",
    raw: bool = False,
    method: Value = "default",
) -> Value:
    """A connection to a file or URL. With no description, a scratch file."""
    path = _description(description)
    if path == "stdin":
        terminal = Terminal(path, "r")
        terminal.kind = "file"
        return connections().add(terminal)
    connection = File(path, encoding)
    connection.unpacks = not raw
    return _add(connection, "url" if is_url(path) else "file", open or ("" if path else "w+"))


@builtin("url")
def url(
    description: Value,
    open: str = "",
    blocking: bool = True,
    encoding: str = "",
    method: Value = "default",
) -> Value:
    """A connection that reads a URL."""
    address = _description(description)
    if not is_url(address) and not address.startswith("file://"):
        raise RError("URL scheme unsupported by this method")
    return _add(File(address, encoding), "url" if is_url(address) else "file", open)


@builtin("gzfile", "bzfile", "xzfile")
def compressed_file(
    ctx: Context, description: Value, open: str = "", encoding: str = "", compression: int = 6
) -> Value:
    """A connection to a file compressed with gzip, bzip2 or xz."""
    connection = File(_description(description), encoding)
    connection.mode = "rb"
    return _add(connection, ctx.generic, open)


@builtin("gzcon")
def gzcon(con: Value, level: int = 6, allowNonCompressed: bool = True, text: bool = False) -> Value:
    """Make a connection unpack what it reads, and pack what it writes."""
    connection = connection_of(con)
    if connection.can_write:
        if not isinstance(connection, File):
            raise RError("can only write compressed data to a file")
        connection.close()
        connection.kind = "gzfile"
        connection.open(connection.mode)
        return con
    if not connection.is_open:
        connection.open("rb")
    connection.data, connection.at = decompress(connection.take()), 0
    return con


class ZipMember(Connection):
    archive = member = ""

    def start(self) -> None:
        import zipfile

        if self.can_write:
            raise RError("unz connections can only be opened for reading")
        try:
            with zipfile.ZipFile(io.BytesIO(stored_bytes(self.archive))) as archive:
                if archive.getinfo(self.member).file_size > MAX_UNPACKED_BYTES:
                    raise too_large()
                self.data = archive.read(self.member)
        except KeyError:
            raise RError(
                f"cannot locate file '{self.member}' in zip file '{self.archive}'"
            ) from None
        except (zipfile.BadZipFile, RuntimeError):
            raise RError(f"cannot open zip file '{self.archive}'") from None


@builtin("unz")
def unz(description: str, filename: str, open: str = "", encoding: str = "") -> Value:
    """A connection that reads one file of a zip archive."""
    connection = ZipMember(f"{description}:{filename}", encoding)
    connection.archive, connection.member = description, filename
    return _add(connection, "unz", open)


def text_source(lines: Value, description: str = "text") -> Connection:
    """An open connection that reads the elements of a character vector as lines."""
    if not is_character(lines):
        raise RError("invalid 'text' argument")
    connection = Connection(description)
    connection.kind, connection.is_open = "textConnection", True
    connection.data = encode("".join(f"{'NA' if s is None else s}\n" for s in as_strings(lines)))
    return connection


class TextSink(Connection, Binding):
    """Collects lines. Until it is closed, it is itself the variable that holds them."""

    kind = "textConnection"

    def __init__(self, variable: str | None, env: Environment) -> None:
        super().__init__(variable or "NULL")
        self.variable, self.env = variable, env
        self.text = io.StringIO()
        self.mode, self.is_open = "w", True

    def write(self, text: str) -> None:
        self.text.write(text)

    def lines(self, unfinished: bool = True) -> Character:
        *lines, rest = self.text.getvalue().split("\n")
        return Character([*lines, rest] if rest and unfinished else lines)

    def read(self, env: Environment, name: str) -> Value:
        return self.lines(unfinished=False)

    def close(self, keep: bool = True) -> Value:
        if self.variable is not None:
            self.env.set(self.variable, self.lines())
        super().close()


@builtin("textConnection")
def text_connection(
    ctx: Context,
    object: Value,
    open: str = "r",
    local: bool = False,
    name: Value = MISSING,
    encoding: Value = "",
) -> Value:
    """A connection that reads a character vector, or writes lines to a variable of that name."""
    if open in ("", "r", "rt"):
        label = ctx.label("object") if name is MISSING else as_str(name)
        return connections().add(text_source(object, label))
    if open[0] not in "wa":
        raise RError("unsupported mode")
    variable = None if object is None else as_str(object, "text")
    sink = TextSink(variable, ctx.env if local else current().global_env)
    if variable is not None:
        if open[0] == "a":
            sink.write("".join(f"{line}\n" for line in as_strings(sink.env.find(variable, None))))
        sink.env.set(variable, sink)
    return connections().add(sink)


@builtin("textConnectionValue")
def text_connection_value(con: Value) -> Value:
    """The lines written to a text connection so far."""
    connection = connection_of(con)
    if not isinstance(connection, TextSink):
        raise RError("'con' is not an output textConnection")
    return connection.lines(unfinished=connection.variable is None)


@builtin("rawConnection")
def raw_connection(ctx: Context, object: Value, open: str = "r") -> Value:
    """A connection that reads or writes bytes in memory."""
    if not isinstance(object, Raw):
        raise RError("invalid 'raw' argument")
    connection = File("")
    handle = _add(connection, "rawConnection", open if "b" in open else open + "b")
    if connection.can_write and not open.startswith("w"):
        connection.put(object.data.tobytes())
    elif not connection.can_write:
        connection.data = object.data.tobytes()
    return handle


@builtin("rawConnectionValue")
def raw_connection_value(con: Value) -> Value:
    """The bytes written to a raw connection so far."""
    file = getattr(connection_of(con), "file", None)
    if not isinstance(file, io.BytesIO):
        raise RError("'con' is not an output rawConnection")
    return Raw(bytearray(file.getvalue()))


class Pipe(Connection):
    """The command runs when the connection opens for reading, or closes after writing."""

    def start(self) -> None:
        self.given: list[bytes] = []
        if self.can_read:
            self.status, self.data = self.run()

    def run(self) -> tuple[int, bytes]:
        from .system import run_command

        status, output, errors = run_command(self.description, b"".join(self.given), 0, False)
        current().console.write_error(errors.decode(errors="replace"))
        return status, output

    def put(self, data: bytes) -> None:
        self.given.append(data)

    def close(self, keep: bool = True) -> Value:
        super().close()
        if not self.can_read:
            self.status, output = self.run()
            current().console.write(output.decode(errors="replace"))
        return self.status


@builtin("pipe")
def pipe(description: str, open: str = "", encoding: str = "") -> Value:
    """A connection to the output or input of a shell command."""
    return _add(Pipe(description, encoding), "pipe", open)
