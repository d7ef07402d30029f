"""What files there are, and facts about them."""

from __future__ import annotations

import glob
import os
import stat
from collections.abc import Callable, Iterator

from minir.runtime import builtin, call
from minir.values import (
    NA_INTEGER,
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_strings,
    current,
    is_character,
    make_frame,
    make_named,
    set_class,
)

from .paths import with_slashes

_HERE = Character(["."])


def given_paths(dots: Dots, complaint: str = "invalid 'file' argument") -> list[str]:
    """The file names in `...`; NA is a name that no file has."""
    if not all(is_character(part) for part in dots.values if part is not None):
        raise RError(complaint)
    return [path or "" for part in dots.values for path in as_strings(part)]


def _holds(test: Callable[[str], bool], path: str) -> bool:
    return bool(path) and test(current().gateway.readable(path))


@builtin("file.exists")
def file_exists(dots: Dots = NO_DOTS) -> Value:
    """Whether each file or folder exists.

    Example:
        file.exists("no such file.csv")
    """
    return Logical([_holds(os.path.exists, path) for path in given_paths(dots)])


@builtin("dir.exists")
def dir_exists(paths: Value) -> Value:
    """Whether each folder exists."""
    names = given_paths(Dots([paths]), "invalid filename argument")
    return Logical([_holds(os.path.isdir, path) for path in names])


def _walk(folder: str, prefix: str, hidden: bool, deep: bool) -> Iterator[tuple[str, bool]]:
    """The paths below a folder, each with whether it is a folder."""
    try:
        entries = list(os.scandir(current().gateway.readable(folder)))
    except OSError:
        return
    for entry in entries:
        if hidden or not entry.name.startswith("."):
            is_folder = os.path.isdir(entry.path)
            yield prefix + entry.name, is_folder
            if deep and is_folder:
                yield from _walk(f"{folder}/{entry.name}", f"{prefix}{entry.name}/", hidden, deep)


@builtin("list.files", "dir")
def list_files(
    path: Character = _HERE,
    pattern: Character | None = None,
    all_files: bool = False,
    full_names: bool = False,
    recursive: bool = False,
    ignore_case: bool = False,
    include_dirs: bool = False,
    no___: bool = False,
) -> Value:
    """The names of the files in a folder.

    pattern: a regular expression that the names must match.
    full.names: whether each name starts with the folder's.
    recursive: whether to look in the folders inside too.

    Example:
        list.files(tempdir(), pattern = "csv$")
    """
    found: list[str] = []
    for folder in (folder for folder in as_strings(path) if _holds(os.path.isdir, folder)):
        prefix = os.path.expanduser(folder) + "/" if full_names else ""
        entries = _walk(folder, prefix, all_files, recursive)
        found += [
            name for name, is_folder in entries if include_dirs or not (recursive and is_folder)
        ]
        if all_files and not recursive and not no___:
            found += [prefix + ".", prefix + ".."]
    if pattern is not None and len(pattern) and found:
        names = Character([name.rpartition("/")[2] for name in found])
        matches = call("grepl", pattern.data[0], names, ignore_case=ignore_case)
        found = [
            name for name, fits in zip(found, as_strings(matches), strict=True) if fits == "TRUE"
        ]
    return call("sort", Character(found))


@builtin("list.dirs")
def list_dirs(path: Character = _HERE, full_names: bool = True, recursive: bool = True) -> Value:
    """The names of the folders in a folder."""
    found: list[str] = []
    for folder in (folder for folder in as_strings(path) if _holds(os.path.isdir, folder)):
        found += [folder if full_names else ""] if recursive else []
        entries = _walk(folder, f"{folder}/" if full_names else "", True, recursive)
        found += [name for name, is_folder in entries if is_folder]
    return call("sort", Character(found))


def matching_paths(pattern: str) -> list[str]:
    gateway = current().gateway
    gateway.readable(pattern)
    found = sorted(glob.glob(os.path.expanduser(pattern), root_dir=gateway.cwd), key=str.lower)
    return [with_slashes(path) for path in found if _holds(os.path.lexists, path)]


@builtin("Sys.glob")
def sys_glob(paths: Character, dirmark: bool = False) -> Value:
    """The paths that match patterns with * and ?."""
    found = [path for pattern in as_strings(paths) if pattern for path in matching_paths(pattern)]
    return Character([path + "/" * (dirmark and _holds(os.path.isdir, path)) for path in found])


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(current().gateway.readable(path)) if path else None
    except (OSError, ValueError):
        return None


def _owner_name(number: int, is_group: bool) -> str | None:
    try:
        import grp
        import pwd

        return grp.getgrgid(number).gr_name if is_group else pwd.getpwuid(number).pw_name
    except (ImportError, KeyError):
        return None


@builtin("file.info")
def file_info(dots: Dots = NO_DOTS, extra__cols: bool = True) -> Value:
    """A data frame of the sizes, times and permissions of files."""
    paths = given_paths(dots, "invalid filename argument")
    facts = [_status(path) for path in paths]

    def times(name: str) -> Value:
        seconds = Double([getattr(fact, f"st_{name}") if fact else NA_REAL for fact in facts])
        return set_class(seconds, "POSIXct", "POSIXt")

    modes = Integer([stat.S_IMODE(fact.st_mode) if fact else NA_INTEGER for fact in facts])
    columns: dict[str, Value] = {
        "size": Double([fact.st_size if fact else NA_REAL for fact in facts]),
        "isdir": Logical([stat.S_ISDIR(fact.st_mode) if fact else NA_INTEGER for fact in facts]),
        "mode": set_class(modes, "octmode"),
    } | {name: times(name) for name in ("mtime", "ctime", "atime")}
    if extra__cols:
        columns |= {
            "uid": Integer([fact.st_uid % 2**31 if fact else NA_INTEGER for fact in facts]),
            "gid": Integer([fact.st_gid % 2**31 if fact else NA_INTEGER for fact in facts]),
            "uname": Character([fact and _owner_name(fact.st_uid, False) for fact in facts]),
            "grname": Character([fact and _owner_name(fact.st_gid, True) for fact in facts]),
        }
    return make_frame(columns, paths)


@builtin("file.size")
def file_size(dots: Dots = NO_DOTS) -> Value:
    """The sizes of files, in bytes."""
    return file_info(dots, False).data[0]


@builtin("file.mode")
def file_mode(dots: Dots = NO_DOTS) -> Value:
    """The permissions of files."""
    return file_info(dots, False).data[2]


@builtin("file.mtime")
def file_mtime(dots: Dots = NO_DOTS) -> Value:
    """When files last changed."""
    return file_info(dots, False).data[3]


@builtin("file.access")
def file_access(names: Character, mode: int = 0) -> Value:
    """0 for each file that exists (mode 0) or can be run (1), written (2) or read (4); else -1."""
    allowed = [_holds(lambda path: os.access(path, mode), name) for name in as_strings(names)]
    return make_named(Integer([is_allowed - 1 for is_allowed in allowed]), names)
