"""File extensions and checksums."""

from __future__ import annotations

import hashlib
import re

from minir.runtime import builtin, call
from minir.values import Character, Value, as_strings, make_named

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
