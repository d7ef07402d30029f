"""The one way from R code to files, URLs, processes and environment variables."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO


class Gateway:
    """An interpreter's view of the host. A sandbox overrides the checks."""

    def __init__(self, folder: str | None = None) -> None:
        self.cwd = os.path.abspath(folder or os.getcwd())
        self.environ = dict(os.environ)
        self._tempdir: str | None = None

    def absolute(self, path: str) -> str:
        """A path from this interpreter's working directory; it grants no access."""
        return os.path.join(self.cwd, os.path.expanduser(path))

    def readable(self, path: str) -> str:
        """The host path at which to read, list or test a file."""
        return self.absolute(path)

    def writable(self, path: str) -> str:
        """The host path at which to write, make or remove a file."""
        return self.absolute(path)

    def allow_network(self, url: str) -> None:
        """Raise an R error if URLs may not be opened."""

    def allow_process(self, command: str) -> None:
        """Raise an R error if programs may not be started."""

    def ran_out_of_memory(self) -> None:
        """Hear of a failed allocation before R's handlers do."""

    def open_for_writing(self, target: str, mode: str) -> IO[bytes]:
        """Open a host path that `writable` gave, in a binary mode."""
        return open(target, mode)

    @contextmanager
    def replacing(self, path: str) -> Iterator[IO[bytes]]:
        """Write a whole file. The old one stays as it was unless the block ends well."""
        import shutil

        target = self.writable(path)
        if os.path.exists(target) and not (os.path.isfile(target) and os.access(target, os.W_OK)):
            # A device is written in place; a folder or a protected file gives its own error.
            with self.open_for_writing(target, "wb") as device:
                yield device
            return
        target = os.path.realpath(target)
        draft = f"{target}.{os.urandom(4).hex()}.part"
        try:
            with self.open_for_writing(draft, "xb") as file:
                yield file
            if os.path.exists(target):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            if os.path.exists(draft):
                os.remove(draft)

    def tempdir(self) -> str:
        if self._tempdir is None:
            import tempfile

            self._tempdir = tempfile.mkdtemp(prefix="Rtmp")
        return self._tempdir

    def close(self) -> None:
        if self._tempdir is not None:
            import shutil

            shutil.rmtree(self._tempdir, ignore_errors=True)
            self._tempdir = None
