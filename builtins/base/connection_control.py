"""Opening, closing and asking about connections."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, generic, write
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    make_list,
    make_matrix,
    unsupported,
    warn,
)

from .connection_kinds import File, TextSink, keep_open
from .connections import Connection, connection_of, connections
from .encodings import encode
from .sinks import Sinks


@builtin("stdin", "stdout", "stderr")
def standard_stream(ctx: Context) -> Value:
    """The console's input, output or error stream."""
    return connections().handle(("stdin", "stdout", "stderr").index(ctx.generic))


@generic("open", "close", "seek")
def connection_generic(con: Value, dots: Dots = NO_DOTS) -> Value:
    """Open or close a connection, or move within it."""


@generic("flush")
def flush(con: Value) -> Value:
    """Write out what a connection holds back."""


@builtin("open.connection", visible=False)
def open_connection(
    con: Value, open: str = "r", blocking: bool = True, dots: Dots = NO_DOTS
) -> None:
    """Open a connection, so that each read or write goes on from the last."""
    connection = connection_of(con)
    if as_int(con) < 3:
        raise RError("cannot open standard connections")
    if connection.is_open:
        warn("connection is already open")
    else:
        keep_open(connection, open or connection.mode)


@builtin("close.connection", visible=False)
def close_connection(con: Value, type: str = "rw", dots: Dots = NO_DOTS) -> Value:
    """Close a connection and give up its number."""
    connection = connection_of(con)
    if as_int(con) < 3:
        raise RError("cannot close standard connections")
    current().state(Sinks).check_unused(connection)
    del connections().table[as_int(con)]
    return connection.close() if connection.is_open else None


@builtin("closeAllConnections", visible=False)
def close_all_connections() -> None:
    """End every diversion, and close every connection but the console's."""
    current().state(Sinks).close()
    connections().close()


@builtin("flush.connection", visible=False)
def flush_connection(con: Value) -> None:
    """Write out what a connection holds back."""
    connection_of(con).flush()


@builtin("isOpen")
def is_open(con: Value, rw: str = "") -> bool:
    """Whether a connection is open, for reading ("r") or writing ("w") if `rw` says so."""
    connection = connection_of(con)
    able = {"r": connection.can_read, "w": connection.can_write}.get(rw[:1], True)
    return connection.is_open and able


@builtin("isIncomplete")
def is_incomplete(con: Value) -> bool:
    """Whether a text connection holds an unfinished line."""
    connection = connection_of(con)
    return isinstance(connection, TextSink) and connection.text.getvalue()[-1:] not in ("", "\n")


@builtin("isSeekable")
def is_seekable(con: Value) -> bool:
    """Whether `seek` works on a connection."""
    return connection_of(con).kind in ("file", "gzfile", "rawConnection", "textConnection")


@builtin("isatty")
def isatty(con: Value) -> bool:
    """Whether a connection is a terminal that someone types at."""
    return as_int(con) < 3 and current().interactive


@builtin("seek.connection")
def seek(
    con: Value, where: float = NA_REAL, origin: str = "start", rw: str = "", dots: Dots = NO_DOTS
) -> float:
    """A connection's position in bytes, before moving it to `where`."""
    connection = connection_of(con)
    if not connection.is_open:
        raise RError("connection is not open")
    if rw.startswith("w") or not connection.can_read:
        if not isinstance(connection, File) or connection.file is None:
            raise unsupported("seek() on this connection")
        position = connection.file.tell()
        if where == where:
            connection.written = connection.file.seek(int(where), "sce".index(origin[0]))
        return float(position)
    position = connection.at
    if where == where:
        start = {"s": 0, "c": position, "e": len(connection.data)}.get(origin[:1], 0)
        connection.at = max(0, start + int(where))
    return float(position)


@builtin("pushBack", visible=False)
def push_back(
    data: Character, connection: Value, newLine: bool = True, encoding: Value = ""
) -> None:
    """Put lines back, to be read again."""
    source = connection_of(connection)
    if not source.is_open or not source.can_read:
        raise RError("can only push back on open readable connections")
    source.push_back(encode("".join(f"{line}\n" if newLine else line for line in as_strings(data))))


_FACTS = ("description", "class", "mode", "text", "opened", "can read", "can write")


def _facts(connection: Connection) -> list[str]:
    is_free = not connection.is_open and connection.kind != "url"
    return [
        connection.description,
        "url-libcurl" if connection.kind == "url" else connection.kind,
        connection.mode,
        "binary" if "b" in connection.mode and connection.is_open else "text",
        "opened" if connection.is_open else "closed",
        "yes" if connection.can_read else "no",
        "yes" if connection.can_write or is_free else "no",
    ]


@builtin("summary.connection")
def summary_connection(object: Value, dots: Dots = NO_DOTS) -> Value:
    """A connection's description, class, mode and state."""
    return make_list(zip(_FACTS, _facts(connection_of(object)), strict=True))


@builtin("print.connection", visible=False)
def print_connection(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a connection's description, class, mode and state."""
    if as_int(x) not in connections().table:
        write(
            "A connection, specifically, ‘" + as_strings(x.attrs["class"])[0] + "’, but invalid.\n"
        )
        return x
    write("A connection with")
    facts = np.array(_facts(connection_of(x)), object)[:, None]
    call("print", make_matrix(facts, _FACTS, [""]))
    return x


@builtin("showConnections")
def show_connections(all: bool = False) -> Value:
    """A table of the open connections."""
    table = connections().table
    shown = [at for at in sorted(table) if all or (at > 2 and table[at].is_open)]
    facts = np.array([_facts(table[at]) for at in shown], object).reshape(-1, len(_FACTS))
    titles = [title.replace("opened", "isopen") for title in _FACTS]
    return make_matrix(facts, [str(at) for at in shown], titles)


@builtin("getAllConnections")
def get_all_connections() -> Value:
    """The numbers of all connections."""
    return Integer(sorted(connections().table))


@builtin("getConnection")
def get_connection(what: int) -> Value:
    """The connection with a number."""
    if what not in connections().table:
        raise RError(f"there is no connection {what}")
    return connections().handle(what)
