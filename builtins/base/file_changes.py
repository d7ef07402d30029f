"""Making, copying, moving and removing files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from itertools import cycle

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Logical,
    RError,
    Value,
    as_bool,
    as_int,
    as_str,
    as_strings,
    current,
    is_character,
    warn,
)

from .connections import read_text
from .file_listing import given_paths, matching_paths


def _writable(path: str) -> str:
    # An empty name must not stand for the working directory.
    return current().gateway.writable(path) if path else ""


def _readable(path: str) -> str:
    return current().gateway.readable(path) if path else ""


def _succeeds(complaint: str | None, action: Callable[..., object], *args: object) -> bool:
    try:
        action(*args)
    except OSError as fault:
        if complaint:
            warn(f"{complaint}, reason '{fault.strerror or fault}'")
        return False
    return True


def _permissions(mode: Value) -> int:
    return int(as_str(mode), 8) if is_character(mode) else as_int(mode, "mode")


@builtin("file.create")
def file_create(dots: Dots = NO_DOTS, showWarnings: bool = True) -> Value:
    """Make empty files, replacing any that exist."""

    def create(path: str) -> bool:
        complaint = f"cannot create file '{path}'" if showWarnings else None
        return _succeeds(complaint, lambda: open(_writable(path), "wb").close())

    return Logical([create(path) for path in given_paths(dots, "invalid filename argument")])


@builtin("dir.create", visible=False)
def dir_create(
    path: str, showWarnings: bool = True, recursive: bool = False, mode: Value = "0777"
) -> bool:
    """Make a folder; with `recursive`, the folders above it too."""
    if os.path.exists(_writable(path)):
        if showWarnings:
            warn(f"'{path}' already exists")
        return False
    complaint = f"cannot create dir '{path}'" if showWarnings else None
    make = os.makedirs if recursive else os.mkdir
    return _succeeds(complaint, make, _writable(path), _permissions(mode))


def _remove(path: str, deep: bool) -> None:
    if not os.path.isdir(path) or os.path.islink(path):
        os.remove(path)
    else:
        shutil.rmtree(path) if deep else os.rmdir(path)


@builtin("file.remove")
def file_remove(dots: Dots = NO_DOTS) -> Value:
    """Remove files, and say for each whether that worked."""
    paths = given_paths(dots, "invalid first filename")
    return Logical(
        [_succeeds(f"cannot remove file '{p}'", _remove, _writable(p), False) for p in paths]
    )


@builtin("unlink", visible=False)
def unlink(x: Value, recursive: bool = False, force: bool = False, expand: bool = True) -> int:
    """Remove files, and folders too if `recursive`. The result is 0 unless that failed."""
    failed = False
    for pattern in given_paths(Dots([x]), "invalid 'x' argument"):
        for path in matching_paths(pattern) if expand and pattern else [pattern]:
            host = _writable(path)
            is_folder = os.path.isdir(host) and not os.path.islink(host)
            is_kept = (
                os.path.basename(path.rstrip("/")) in (".", "..") or pattern.rstrip("/") == "~"
            )
            if is_folder and (is_kept or not recursive):
                failed = True
            elif os.path.lexists(host):
                failed |= not _succeeds(None, _remove, host, True)
    return int(failed)


@builtin("file.rename")
def file_rename(from_: Character, to: Character) -> Value:
    """Move or rename files."""
    if len(from_) != len(to):
        raise RError("'from' and 'to' are of different lengths")
    return Logical(
        [
            _succeeds(
                f"cannot rename file '{old}' to '{new}'", os.replace, _writable(old), _writable(new)
            )
            for old, new in zip(as_strings(from_), as_strings(to), strict=True)
        ]
    )


def _copy(source: str, target: str, overwrite: bool, recursive: bool, dates: bool) -> bool:
    origin, place = _readable(source), _writable(target)
    if os.path.isdir(origin):
        if not recursive or os.path.realpath(place).startswith(
            os.path.join(os.path.realpath(origin), "")
        ):
            return False
        os.makedirs(place, exist_ok=True)
        copied = [
            _copy(f"{source}/{name}", f"{target}/{name}", overwrite, True, dates)
            for name in os.listdir(origin)
        ]
        return all(copied)
    if not os.path.exists(origin) or (os.path.exists(place) and not overwrite):
        return False
    if os.path.exists(place) and os.path.samefile(origin, place):
        raise RError("file can't be copied both 'from' and 'to'")

    def copy() -> None:
        with open(origin, "rb") as file, current().gateway.replacing(target) as draft:
            shutil.copyfileobj(file, draft)
        (shutil.copystat if dates else shutil.copymode)(origin, place)

    return _succeeds(f"cannot create file '{target}'", copy)


@builtin("file.copy")
def file_copy(
    from_: Character,
    to: Character,
    overwrite: Value = MISSING,
    recursive: bool = False,
    copy_mode: bool = True,
    copy_date: bool = False,
) -> Value:
    """Copy files to new names, or into a folder."""
    sources, targets = as_strings(from_), as_strings(to)
    if sources and not targets:
        raise RError("no files to copy to")
    if len(targets) == 1 and os.path.isdir(_readable(targets[0])):
        targets = [f"{targets[0]}/{name}" for name in as_strings(call("basename", from_))]
    elif len(sources) > len(targets):
        raise RError("more 'from' files than 'to' files")
    replaces = recursive if overwrite is MISSING else as_bool(overwrite)
    pairs = zip(cycle(sources), targets)
    return Logical([_copy(old, new, replaces, recursive, copy_date) for old, new in pairs])


@builtin("file.append")
def file_append(file1: Character, file2: Character) -> Value:
    """Add the contents of `file2` to the end of `file1`."""

    def append(target: str, source: str) -> None:
        appending = current().gateway.open_for_writing
        with open(_readable(source), "rb") as file, appending(_writable(target), "ab") as longer:
            longer.write(file.read())

    counter = range(max(len(file1), len(file2)))
    pairs = zip(cycle(as_strings(file1)), cycle(as_strings(file2)), counter)
    return Logical([_succeeds(None, append, target, source) for target, source, _ in pairs])


@builtin("Sys.chmod", visible=False)
def sys_chmod(paths: Character, mode: Value = "0777", use__umask: bool = True) -> Value:
    """Set the permissions of files."""
    bits = _permissions(mode) & (~0o022 if use__umask else ~0)
    return Logical([_succeeds(None, os.chmod, _writable(path), bits) for path in as_strings(paths)])


@builtin("file.show", visible=False)
def file_show(
    dots: Dots = NO_DOTS,
    header: Value = "",
    title: Value = "",
    delete_file: bool = False,
    pager: Value = None,
    encoding: str = "",
) -> None:
    """Print text files."""
    for path in given_paths(dots):
        write(read_text(path, encoding) + "\n")
        if delete_file:
            unlink(path)
