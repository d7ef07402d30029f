"""File names, and the working directory."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Logical,
    RError,
    Value,
    as_str,
    as_strings,
    current,
    is_character,
    length_of,
    warn,
)

from .locations import where_it_looked

_SEPARATORS = "/\\" if os.name == "nt" else "/"
_TEMPORARY_STEM, _NO_EXTENSION = Character(["file"]), Character([""])


def with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def each_path(paths: Value, change: Callable[[str], str], complaint: str = "") -> Character:
    if not is_character(paths):
        raise RError(complaint or "a character vector argument expected")
    return Character([None if path is None else change(path) for path in as_strings(paths)])


@builtin("file.path")
def file_path(dots: Dots = NO_DOTS, fsep: str = "/") -> Value:
    """Join folder and file names into a path.

    Example:
        file.path("data", c("a.csv", "b.csv"))
    """
    if not all(length_of(part) for part in dots.values):
        return Character([])
    return call("paste", Dots(dots.values), sep=fsep)


@builtin("basename")
def basename(path: Value) -> Value:
    """The last part of each path."""
    return each_path(path, lambda text: os.path.basename(text.rstrip(_SEPARATORS)))


def _parent(path: str) -> str:
    stem = os.path.expanduser(path).rstrip(_SEPARATORS)
    return with_slashes(os.path.dirname(stem) or ".") if stem else path[:1]


@builtin("dirname")
def dirname(path: Value) -> Value:
    """Each path without its last part."""
    return each_path(path, _parent)


@builtin("path.expand")
def path_expand(path: Value) -> Value:
    """Paths with a leading ~ spelt out as the home folder."""

    def expand(text: str) -> str:
        return with_slashes(current().gateway.absolute(text)) if re.match(r"~(/|$)", text) else text

    return each_path(path, expand, "invalid 'path' argument")


@builtin("normalizePath")
def normalize_path(path: Character, winslash: str = "\\", mustWork: Logical = NA) -> Value:
    """The full, plain form of each path."""
    full: list[str | None] = []
    for number, text in enumerate(as_strings(path), 1):
        host = current().gateway.readable(text) if text else ""
        if os.path.exists(host):
            full.append(os.path.realpath(host).replace("\\", winslash if os.name == "nt" else "\\"))
            continue
        full.append(text)
        complaint = f'path[{number}]="{text}": No such file or directory'
        if mustWork.missing().all():
            warn(complaint)
        elif mustWork.data[0]:
            raise RError(complaint)
    return Character(full)


@builtin("getwd")
def getwd() -> str:
    """The working directory, where files without a full path are looked for.

    Example:
        basename(getwd())
    """
    return with_slashes(current().gateway.cwd)


_OTHER_COMPUTER = "That folder is on another computer: put your own here, or drop this setwd()."


def _is_on_another_computer(path: str) -> bool:
    """Whether a path starts in a home folder or on a drive that is not here."""
    home = re.match(r"([A-Za-z]:)?[/\\](Users|home|Volumes)[/\\][^/\\]+|[A-Za-z]:[/\\]", path)
    return home is not None and not os.path.isdir(current().gateway.readable(home[0]))


@builtin("setwd", visible=False)
def setwd(dir: Value) -> str:
    """Change the working directory, and give the former one.

    dir: the folder's path, with forward slashes.

    Example:
        old <- setwd(tempdir()); setwd(old)
    """
    if not is_character(dir) or length_of(dir) != 1:
        raise RError("character argument expected")
    gateway, former, path = current().gateway, getwd(), as_str(dir)
    if not path or not os.path.isdir(gateway.readable(path)):
        hint = _OTHER_COMPUTER if _is_on_another_computer(path) else where_it_looked(path)
        raise RError("cannot change working directory", hint=hint)
    gateway.cwd = os.path.realpath(gateway.absolute(path))
    return former


@builtin("nullfile")
def null_file() -> str:
    """The name of the file that discards what is written to it."""
    return os.devnull


@builtin("tempdir")
def tempdir(check: bool = False) -> str:
    """A folder for this session, which is removed when it ends."""
    return with_slashes(current().gateway.tempdir())


@builtin("tempfile")
def tempfile(
    pattern: Character = _TEMPORARY_STEM,
    tmpdir: Value = MISSING,
    fileext: Character = _NO_EXTENSION,
) -> Value:
    """A file name that is not in use, in the session's temporary folder.

    fileext: the end of the name, such as ".csv".

    Example:
        f <- tempfile(fileext = ".csv"); write.csv(cars, f)
    """
    parts = [
        as_strings(part) for part in (tempdir() if tmpdir is MISSING else tmpdir, pattern, fileext)
    ]
    for part, name in zip(parts, ("tempdir", "pattern", "fileext"), strict=True):
        if not part:
            raise RError(f"no '{name}'")
    chosen = ([part[at % len(part)] for part in parts] for at in range(max(map(len, parts))))
    return Character([f"{folder}/{stem}{os.urandom(6).hex()}{end}" for folder, stem, end in chosen])


@builtin("file.choose")
def file_choose(new: bool = False) -> str:
    """Ask the user for the name of a file."""
    interpreter = current()
    answer = interpreter.console.read_line("Enter file name: ") if interpreter.interactive else None
    if not answer or not answer.strip():
        hint = 'A script cannot ask for a file: give its name, as in read.csv("data.csv").'
        raise RError("file choice cancelled", hint=None if interpreter.interactive else hint)
    return answer.strip().strip("\"'")
