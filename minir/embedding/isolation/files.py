"""A sandbox's gateway. R works in a private mirror of the folder, made of links to its files;
a file becomes a private copy when R first changes it."""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Sequence
from typing import IO, Any

from minir.runtime.gateway import Gateway
from minir.runtime.packages import ROOT
from minir.values import RError

from .guard import MEGABYTE, Guard

_COST_OF_A_FILE = 4096


def is_within(path: str, *folders: str) -> bool:
    """Whether a resolved path is one of the folders or below one."""
    path = os.path.normcase(path) + os.sep
    return any(path.startswith(os.path.join(os.path.normcase(top), "")) for top in folders)


def _refusal(what: str) -> RError:
    return RError(f"the sandbox does not allow {what}", classes=("sandboxError",))


class _MeteredFile(io.FileIO):
    def __init__(self, path: str, mode: str, guard: Guard) -> None:
        super().__init__(path, mode.replace("b", ""))
        self._guard = guard

    def write(self, data: Any, /) -> int:
        hole = max(self.tell() - os.fstat(self.fileno()).st_size, 0)
        try:
            self._guard.spend_disk(hole + memoryview(data).nbytes)
        except BaseException:
            # Otherwise what is still buffered would fail again, at each flush.
            self.close()
            raise
        return super().write(data)


class ConfinedGateway(Gateway):
    """`scratch` and `folder` are resolved paths; `hidden` are parts of the folder kept from R."""

    def __init__(
        self, guard: Guard, scratch: str, folder: str | None, hidden: Sequence[str] = ()
    ) -> None:
        self.work, self._temporary = os.path.join(scratch, "work"), os.path.join(scratch, "tmp")
        super().__init__(self.work)
        self.environ = {"HOME": self.work, "TZ": "UTC", "LANG": "en_US.UTF-8"}
        self.guard, self.folder, self.hidden = guard, folder, hidden
        self._own = (self.work, self._temporary)
        self._visible = (*self._own, *([folder] if folder else []))
        self._mirrored: set[str] = set()
        self._has_written = False
        for place in self._own:
            os.makedirs(place)
        self.refresh()

    def refresh(self) -> None:
        """Show the files that the host has added, and give back the space of removed ones."""
        if self.folder is not None:
            self._mirror(self.folder, self.work)
        if self._has_written:
            self.guard.disk_left = self.guard.limits.disk_mb * MEGABYTE - self._used_bytes()

    def _used_bytes(self) -> int:
        paths = (
            os.path.join(folder, name)
            for top in self._own
            for folder, folders, files in os.walk(top)
            for name in (*folders, *files)
        )
        return sum(_COST_OF_A_FILE + os.lstat(p).st_size for p in paths if not os.path.islink(p))

    def _may_read(self, resolved: str) -> bool:
        return is_within(resolved, *self._visible) and not is_within(resolved, *self.hidden)

    def _mirror(self, source: str, place: str) -> None:
        for entry in os.scandir(source):
            link = os.path.join(place, entry.name)
            if link in self._mirrored or not self._may_read(os.path.realpath(entry.path)):
                continue
            self._mirrored.add(link)
            if os.path.lexists(link):
                continue
            if os.name != "nt":
                os.symlink(entry.path, link)
            elif entry.is_dir():  # Making links takes a privilege on Windows.
                os.mkdir(link)
                self._mirror(entry.path, link)
            else:
                shutil.copyfile(entry.path, link)

    def absolute(self, path: str) -> str:
        if path == os.devnull:
            path = os.path.join(self._temporary, "null")
        if path == "~" or path.startswith("~/"):
            path = self.work + path[1:]
        full = os.path.normpath(os.path.join(self.cwd, path))
        if self.folder is not None and is_within(full, self.folder):
            is_private = is_within(full, *self._own)
            return full if is_private else self.work + full[len(self.folder) :]
        return full

    def readable(self, path: str) -> str:
        full = self.absolute(path)
        resolved = "" if "\0" in full else os.path.realpath(full)
        if not (is_within(full, *self._own) and self._may_read(resolved)) and not (
            is_within(resolved, ROOT) and not resolved.endswith((".py", ".pyc"))
        ):
            raise _refusal(f"reading '{path}', which is outside its folder")
        return full

    def writable(self, path: str) -> str:
        full = self.absolute(path)
        top = next((top for top in self._own if is_within(full, top)), None)
        if top is None or "\0" in full or not self._may_read(os.path.realpath(full)):
            raise _refusal(f"writing '{path}', which is outside its scratch space")
        self._has_written, place = True, top
        for name in filter(None, full[len(top) :].split(os.sep)):
            place = os.path.join(place, name)
            if os.path.islink(place):
                self._make_private(place)
            elif not os.path.exists(place):
                self.guard.spend_disk(_COST_OF_A_FILE)
        return full

    def _make_private(self, link: str) -> None:
        source = os.path.realpath(link)
        if not self._may_read(source):
            raise _refusal("following a link out of its folder")
        is_file = os.path.isfile(source)
        self.guard.spend_disk(_COST_OF_A_FILE + (os.path.getsize(source) if is_file else 0))
        os.remove(link)
        if is_file:
            shutil.copyfile(source, link)
        elif os.path.isdir(source):
            os.mkdir(link)
            self._mirror(source, link)

    def open_for_writing(self, target: str, mode: str) -> IO[bytes]:
        buffered = io.BufferedRandom if "+" in mode else io.BufferedWriter
        return buffered(_MeteredFile(target, mode, self.guard))

    def allow_network(self, url: str) -> None:
        raise _refusal("network access")

    def allow_process(self, command: str) -> None:
        raise _refusal("starting programs")

    def ran_out_of_memory(self) -> None:
        self.guard.breach("memory")

    def tempdir(self) -> str:
        return self._temporary
