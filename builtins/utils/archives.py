"""Downloads, and zip and tar archives. No member of an archive is written outside its folder."""

from __future__ import annotations

import io
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from minir.runtime import builtin, call, invisible, visible
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_strings,
    current,
    make_frame,
    names_of,
    warn,
)

from ..base.compression import MAX_UNPACKED_BYTES, decompress, too_large
from ..base.locations import fetch, is_url, saving, stored_bytes

MAX_MEMBERS = 50_000


class Member(NamedTuple):
    name: str
    contents: bytes | None
    """`None` for a folder."""
    changed: str = ""


def _check_size(sizes: list[int]) -> None:
    if len(sizes) > MAX_MEMBERS:
        raise RError(f"the archive holds more than minir's limit of {MAX_MEMBERS} files")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise too_large()


def _zip_members(data: bytes) -> Iterator[Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size([entry.file_size for entry in archive.infolist()])
        for entry in archive.infolist():
            changed = "{}-{}-{} {}:{}".format(*entry.date_time)
            yield Member(entry.filename, None if entry.is_dir() else archive.read(entry), changed)


def _tar_members(data: bytes) -> Iterator[Member]:
    with tarfile.open(fileobj=io.BytesIO(decompress(data)), mode="r:") as archive:
        _check_size([entry.size for entry in archive.getmembers()])
        for entry in archive.getmembers():
            if not entry.isfile() and not entry.isdir():
                raise RError(f"the archive is refused: '{entry.name}' is a link or a device")
            file = archive.extractfile(entry)
            yield Member(entry.name + "/" * entry.isdir(), file.read() if file else None)


def archive_members(data: bytes, name: str) -> list[Member]:
    try:
        return list(_zip_members(data) if data.startswith(b"PK") else _tar_members(data))
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, RuntimeError, EOFError) as fault:
        raise RError(f"'{name}' is not a zip or tar archive that can be read ({fault})") from None


def extract(members: list[Member], folder: str) -> list[str]:
    """Write members below a folder, or none of them if one would land outside it."""
    gateway = current().gateway
    root = os.path.realpath(gateway.writable(folder))
    for member in members:
        place = os.path.realpath(os.path.join(root, member.name))
        is_odd = re.search(r"^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)", member.name)
        if is_odd or os.path.commonpath([root, place]) != root:
            raise RError(f"the archive is refused: '{member.name}' would land outside its folder")
    written: list[str] = []
    for name, contents, _ in members:
        path = f"{folder}/{name}"
        try:
            os.makedirs(
                gateway.writable(path if contents is None else os.path.dirname(path)), exist_ok=True
            )
        except OSError as fault:
            raise RError(f"cannot make the folder for '{path}': {fault.strerror}") from None
        if contents is not None:
            with saving(path) as file:
                file.write(contents)
            written.append(path)
    return written


def _chosen(members: list[Member], files: Value) -> list[Member]:
    wanted = as_strings(files)
    if not set(wanted) <= {member.name for member in members}:
        warn("requested file not found in the archive")
    return [member for member in members if not wanted or member.name in wanted]


@builtin("unzip", visible=None)
def unzip(
    zipfile: str,
    files: Value = None,
    list: bool = False,
    overwrite: bool = True,
    junkpaths: bool = False,
    exdir: str = ".",
    unzip: Value = "internal",
    setTimes: bool = False,
) -> Value:
    """Unpack a zip archive, or `list` what it holds."""
    members = archive_members(stored_bytes(zipfile), zipfile)
    if list:
        times = Character([member.changed for member in members])
        columns = {
            "Name": Character([member.name for member in members]),
            "Length": Double([len(member.contents or b"") for member in members]),
            "Date": call("as.POSIXct", times, tz="UTC", format="%Y-%m-%d %H:%M"),
        }
        return visible(make_frame(columns))
    members = _chosen(members, files)
    if junkpaths:
        members = [
            m._replace(name=os.path.basename(m.name)) for m in members if m.contents is not None
        ]
    if not overwrite:
        members = [m for m in members if not call("file.exists", f"{exdir}/{m.name}")]
    return invisible(Character(extract(members, exdir)))


@builtin("untar", visible=None)
def untar(
    tarfile: str, files: Value = None, list: bool = False, exdir: str = ".", dots: Dots = NO_DOTS
) -> Value:
    """Unpack a tar archive, or `list` what it holds."""
    members = archive_members(stored_bytes(tarfile), tarfile)
    if list:
        return visible(Character([member.name for member in members]))
    extract(_chosen(members, files), exdir)
    return invisible(0)


@builtin("download.file", visible=False)
def download_file(
    url: Character,
    destfile: Character,
    method: Value = "auto",
    quiet: bool = False,
    mode: str = "w",
    cacheOK: bool = True,
    extra: Value = None,
    headers: Character | None = None,
    dots: Dots = NO_DOTS,
) -> int:
    """Save the contents of a URL in a file.

    url: the address.
    destfile: the file to write; it stays as it was if the download fails.
    quiet: whether to hide the progress bar.
    """
    if len(url) != len(destfile) or url.missing().any() or destfile.missing().any():
        raise RError("lengths of 'url' and 'destfile' must match")
    fields = dict(zip(names_of(headers) or (), as_strings(headers), strict=False))
    for address, path in zip(as_strings(url), as_strings(destfile), strict=True):
        if not is_url(address) and not address.startswith("file://"):
            raise RError(f"scheme not supported in URL '{address}'")
        data = fetch(address, not quiet, fields) if is_url(address) else stored_bytes(address)
        with saving(path, mode.startswith("a")) as file:
            file.write(data)
    return 0
