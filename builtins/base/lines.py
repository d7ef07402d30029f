"""Reading and writing lines of text."""

from __future__ import annotations

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    Character,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    is_character,
    length_of,
    warn,
)

from .connections import opened, reading, write_text
from .encodings import decode


def split_lines(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


@builtin("readLines")
def read_lines(
    con: Value = "",
    n: int = -1,
    ok: bool = True,
    warn_: bool = True,
    encoding: str = "unknown",
    skipNul: bool = False,
) -> Value:
    """The lines of a text file, one string each.

    con: a file name, URL or connection.
    n: the most lines to read; all of them if negative.
    encoding: how the file is encoded, if not as UTF-8.

    Example:
        f <- tempfile(); writeLines(c("a", "b"), f); readLines(f)
    """
    with reading(con) if is_character(con) else opened(con, "rt") as connection:
        text = decode(connection.take_lines(n), "" if connection.encoding else encoding)
    lines = split_lines(text.replace("\0", "") if skipNul else text)
    if "\0" in text and not skipNul:
        for at, line in enumerate(lines):
            if "\0" in line and warn_:
                warn(f"line {at + 1} appears to contain an embedded nul")
            lines[at] = line.partition("\0")[0]
    if warn_ and text and text[-1] not in "\r\n":
        warn(f"incomplete final line found on '{connection.description}'")
    if len(lines) < n and not ok:
        raise RError("too few lines read in readLines")
    return Character(lines)


@builtin("writeLines", visible=False)
def write_lines(text: Value, con: Value = "", sep: str = "\n", useBytes: bool = False) -> None:
    """Write strings as lines, to the console or a file.

    text: the strings.
    con: a file name or connection.
    sep: what follows each string.

    Example:
        writeLines(c("first", "second"))
    """
    if not is_character(text):
        raise RError("can only write character objects")
    lines = ["NA" if line is None else line for line in as_strings(text)]
    write_text(con, sep.join([*lines, ""]))


@builtin("write", visible=False)
def write_columns(
    x: Value, file: Value = "data", ncolumns: Value = MISSING, append: bool = False, sep: str = " "
) -> None:
    """Write values to a file, a fixed number to a line."""
    count = (1 if is_character(x) else 5) if ncolumns is MISSING else as_int(ncolumns, "ncolumns")
    separators = Character([sep] * (count - 1) + ["\n"])
    with current().console.capture() as captured:
        call("cat", x, sep=separators)
    text = captured.getvalue()
    write_text(file, text + "\n" if length_of(x) and not text.endswith("\n") else text, append)


@builtin("readline")
def readline(prompt: Character | None = None) -> str:
    """Ask the user for a line of text. In a script the answer is empty."""
    text = "".join(str(part) for part in as_strings(prompt)[:1])
    if not current().interactive:
        write(text + "\n")
        return ""
    return (current().console.read_line(text) or "").strip(" \t")
