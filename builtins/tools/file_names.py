"""File extensions and checksums."""

from __future__ import annotations

import hashlib
import re

from minir.runtime import builtin, call
from minir.values import Character, RError, Value, as_strings, make_named

from ..base.locations import stored_bytes
from ..base.paths import each_path


@builtin("file_ext")
def file_ext(x: Character) -> Value:
    """The extension of each file name, without its dot."""
    return each_path(x, lambda path: "".join(re.findall(r"\.([^\W_]+)$", path)))


@builtin("file_path_sans_ext")
def file_path_sans_ext(x: Character, compression: bool = False) -> Value:
    """Each file name without its extension; with `compression`, without .gz and its like first."""

    def shorten(path: str) -> str:
        path = re.sub(r"\.(gz|bz2|xz)$", "", path) if compression else path
        return re.sub(r"(?<=[^.])\.[^\W_]+$", "", path)

    return each_path(x, shorten)


@builtin("md5sum")
def md5sum(files: Character) -> Value:
    """The MD5 checksum of each file; NA for one that does not exist."""
    sums = [
        hashlib.md5(stored_bytes(path)).hexdigest() if path and call("file.exists", path) else None
        for path in as_strings(files)
    ]
    return make_named(Character(sums), files)


@builtin("file_path_as_absolute")
def file_path_as_absolute(x: str) -> Value:
    """The full path of a file that exists."""
    if not call("file.exists", x):
        raise RError(f"file '{x}' does not exist")
    return call("normalizePath", x)


@builtin("list_files_with_exts")
def list_files_with_exts(
    dir: Value, exts: Character, all_files: bool = False, full_names: bool = True
) -> Value:
    """The files of a folder that have one of some extensions."""
    pattern = f"\\.({'|'.join(as_strings(exts))})$"
    return call("list.files", dir, pattern, all_files=all_files, full_names=full_names)
