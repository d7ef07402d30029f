"""Getting the bytes at a path or URL, and the errors when that fails."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from minir.runtime import option
from minir.values import RError, as_float, current, warn

from .compression import MAX_UNPACKED_BYTES, decompress


def is_url(path: str) -> bool:
    return bool(re.match(r"(https?|ftps?)://", path))


def local_path(path: str) -> str:
    if "\0" in path:
        raise RError("invalid 'description' argument")
    return path.removeprefix("file://")


def where_it_looked(path: str) -> str:
    """Advice for a file that does not exist: the place that was tried, and any near name."""
    import difflib

    gateway = current().gateway
    folder, name = os.path.split(os.path.normpath(gateway.readable(path)))
    advice = f"Looked for '{name}' in {folder}"
    advice += "." if os.path.isdir(folder) else ", a folder that does not exist."
    near: dict[str, str] = {}
    for shown in dict.fromkeys((os.path.dirname(path), "", "data")):
        try:
            entries = sorted(os.listdir(gateway.readable(shown or ".")))
        except (OSError, RError):
            continue
        for entry in entries:
            near.setdefault(entry.lower(), f"{shown}/{entry}" if shown else entry)
    closest = difflib.get_close_matches(name.lower(), near, 1, 0.75)
    return advice + (f" Did you mean '{near[closest[0]]}'?" if closest else "")


def cannot_open(path: str, fault: OSError, compressed: bool = False) -> RError:
    """Warn of the reason, as R does, and give the error to raise."""
    reason = "it is a directory" if isinstance(fault, IsADirectoryError) else fault.strerror
    if compressed:
        warn(f"cannot open compressed file '{path}', probable reason '{reason}'")
    else:
        warn(f"cannot open file '{path}': {reason}")
    hint = where_it_looked(path) if isinstance(fault, FileNotFoundError) else None
    return RError("cannot open the connection", hint=hint)


def fetch(url: str, progress: bool = False, headers: dict[str, str] | None = None) -> bytes:
    """The contents of a URL, within `getOption("timeout")` seconds."""
    from .downloads import download

    return download(url, as_float(option("timeout", 60)), MAX_UNPACKED_BYTES, progress, headers)


def stored_bytes(path: str, compressed: bool = False) -> bytes:
    """The bytes at a path or URL, as they are stored."""
    if is_url(path):
        return fetch(path)
    try:
        with open(current().gateway.readable(local_path(path)), "rb") as file:
            return file.read()
    except OSError as fault:
        raise cannot_open(path, fault, compressed) from None


def contents_of(path: str, compressed: bool = False) -> bytes:
    """The bytes at a path or URL, unpacked if they are compressed."""
    return decompress(stored_bytes(path, compressed))


@contextmanager
def saving(path: str, append: bool = False, compressed: bool = False) -> Iterator[IO[bytes]]:
    """A file to write. Unless it is appended to, the old file stays whole if the block fails."""
    gateway = current().gateway
    path = local_path(path)
    try:
        with (
            gateway.open_for_writing(gateway.writable(path), "ab")
            if append
            else gateway.replacing(path)
        ) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise cannot_open(path, fault, compressed) from None
