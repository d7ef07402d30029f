"""The host's side of a worker: starting it, asking it, and ending it."""

from __future__ import annotations

import atexit
import contextlib
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import IO, Any

from . import wire
from .guard import MEGABYTE, MEMORY_STATUS, Limits

FORKS = sys.platform == "linux"
"""Elsewhere system libraries are not safe to fork, and each worker is a fresh Python."""
NUMBER = struct.Struct("q")
"""To the template: 0 with two pipes, for a new worker's id; or an id, to end it for its status."""
SCRATCH_PREFIX = "minir-sandbox-"
_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME", "MINIR_COMPILE", "MINIR_DEBUG")
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


def remove_scratch(scratch: str) -> None:
    # R code may have taken away its own folders' permissions.
    for folder, names, _ in os.walk(scratch):
        for path in (os.path.join(folder, name) for name in names):
            if not os.path.islink(path):
                with contextlib.suppress(OSError):
                    os.chmod(path, 0o700)
    shutil.rmtree(scratch, ignore_errors=True)


def _start_python(module: str, stdin: Any, stdout: int) -> subprocess.Popen[bytes]:
    environ = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    environ |= dict.fromkeys(_ONE_THREAD, "1") | {"TZ": "UTC", "PYTHONUTF8": "1"}
    environ["PYTHONPATH"] = os.pathsep.join(os.path.abspath(path) for path in sys.path)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__package__}.{module} import main; main()"],
        stdin=stdin,
        stdout=stdout,
        stderr=None if "MINIR_DEBUG" in environ else subprocess.DEVNULL,
        env=environ,
        start_new_session=True,
    )


class _Template:
    def __init__(self) -> None:
        self.line, other_end = socket.socketpair()
        with other_end:
            self.process = _start_python("template", other_end, subprocess.DEVNULL)
        self._lock = threading.Lock()
        atexit.register(self.close)

    def ask(self, number: int, pipes: Sequence[int] = ()) -> int:
        with self._lock:
            try:
                socket.send_fds(self.line, [NUMBER.pack(number)], pipes)
                return NUMBER.unpack(self.line.recv(NUMBER.size))[0]
            except struct.error:
                raise OSError("the sandbox's template process has ended") from None
            except KeyboardInterrupt:
                # The answer that is still due would be taken for the next question's.
                self.line.close()
                raise

    def close(self) -> None:
        if self.line.fileno() >= 0:
            self.line.close()
            self.process.wait()


class _Templates:
    """The process's one template, started when first needed."""

    def __init__(self) -> None:
        self._template: _Template | None = None
        self._lock = threading.Lock()

    def get(self) -> _Template:
        with self._lock:
            known = self._template
            if known is None or known.line.fileno() < 0 or known.process.poll() is not None:
                known = self._template = _Template()
            return known

    def forget(self) -> None:
        """A forked host must not keep its parent's template alive, nor talk to it."""
        if self._template is not None:
            self._template.line.close()
        self.__init__()


_TEMPLATES = _Templates()
if sys.platform == "linux":
    os.register_at_fork(after_in_child=_TEMPLATES.forget)


def _start() -> tuple[IO[bytes], IO[bytes], int, Callable[[], int]]:
    """A new worker's requests, replies and id, and a function that ends it for its status."""
    if not FORKS:
        process = _start_python("worker", subprocess.PIPE, subprocess.PIPE)
        assert process.stdin is not None and process.stdout is not None
        return process.stdin, process.stdout, process.pid, lambda: process.kill() or process.wait()
    template = _TEMPLATES.get()
    (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
    pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
    try:
        pid = template.ask(0, (their_requests, their_replies))
    finally:
        os.close(their_requests)
        os.close(their_replies)
    return *pipes, pid, lambda: template.ask(pid)


class WorkerLost(Exception):
    """The worker is gone. `limit` is the likely reason, or "crash"."""

    def __init__(self, limit: str) -> None:
        self.limit = limit


def _clean_up(
    owner: int, end: Callable[[], int], pipes: Sequence[IO[bytes]], scratch: str
) -> int | None:
    if os.getpid() != owner:
        return None
    status = None
    with contextlib.suppress(OSError):
        status = end()
    for pipe in pipes:
        with contextlib.suppress(OSError):
            pipe.close()
    remove_scratch(scratch)
    return status


class Worker:
    """A locked-in process in which the `Service` of the named module answers requests."""

    def __init__(
        self, service: str, limits: Limits, folder: str | None, hidden: Sequence[str] = ()
    ) -> None:
        self._requests, self._replies, self.pid, end = _start()
        scratch = os.path.realpath(tempfile.mkdtemp(prefix=SCRATCH_PREFIX))
        pipes = (self._requests, self._replies)
        self.close = weakref.finalize(self, _clean_up, os.getpid(), end, pipes, scratch)
        self._max_bytes = (limits.memory_mb + 6 * limits.output_mb) * MEGABYTE
        self._overdue = False
        settings = {"service": service, "limits": limits, "scratch": scratch}
        settings["folder"] = folder and os.path.realpath(folder)
        settings["hidden"] = [os.path.realpath(path) for path in hidden]
        try:
            wire.receive(self._replies)
            wire.send(self._requests, settings)
        except (EOFError, OSError):
            self.close()
            raise OSError("the sandbox did not start; MINIR_DEBUG=1 shows why") from None

    def _end_overdue(self) -> None:
        self._overdue = True
        with contextlib.suppress(OSError):
            os.kill(self.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def ask(
        self,
        request: wire.Message,
        arrays: Sequence[memoryview],
        patience: float,
        hear: Callable[[wire.Message], object],
    ) -> tuple[wire.Message, bytes]:
        """The final reply, which has the key "done". `hear` gets those before it.

        The worker keeps its own time; `patience` is for one that has stopped doing so.
        """
        timer = threading.Timer(patience, self._end_overdue)
        timer.daemon = True
        try:
            timer.start()
            self._exchange(lambda: wire.send(self._requests, request, arrays))
            while True:
                reply = self._exchange(lambda: wire.receive(self._replies, self._max_bytes))
                if "done" in reply[0]:
                    return reply
                hear(reply[0])
        except BaseException:
            timer.cancel()
            self.close()
            raise
        finally:
            timer.cancel()

    def _exchange(self, transfer: Callable[[], Any]) -> Any:
        try:
            return transfer()
        except (EOFError, OSError, ValueError, RecursionError):
            status = self.close()
        if self._overdue or status == -getattr(signal, "SIGALRM", 0):
            raise WorkerLost("time")
        raise WorkerLost("memory" if status == MEMORY_STATUS else "crash")
