"""A worker process: it locks itself in, then answers its host's requests until they end."""

from __future__ import annotations

import gc
import importlib
import os
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Sequence
from typing import IO, NoReturn

from ..threads import STACK_BYTES, start_deep_thread
from . import lockdown, wire
from .guard import MEGABYTE, MEMORY_STATUS, Guard, Limits

_OWN_NEEDS = 16 * MEGABYTE


class Post:
    """What a service has to work with."""

    def __init__(self, settings: wire.Message, replies: IO[bytes]) -> None:
        self.guard = Guard(Limits(*settings["limits"]))
        self.scratch: str = settings["scratch"]
        self.folder: str | None = settings["folder"]
        self.hidden: list[str] = settings["hidden"]
        self._replies = replies

    def tell(self, message: wire.Message, arrays: Sequence[memoryview] = ()) -> None:
        wire.send(self._replies, message, arrays)


def _lock_in(post: Post) -> None:
    library_home = os.path.join(post.scratch, "libraries")
    os.mkdir(library_home)
    os.chdir(library_home)
    os.environ["HOME"] = os.environ["MPLCONFIGDIR"] = tempfile.tempdir = library_home
    sys.dont_write_bytecode = True
    readable = [*lockdown.program_folders(), *([post.folder] if post.folder else [])]
    lockdown.landlock(readable, post.scratch)
    lockdown.audit(readable, post.scratch, post.hidden)


def serve(requests: IO[bytes], replies: IO[bytes], is_forked: bool = False) -> NoReturn:
    """The first message holds the settings, and names the module whose `Service` answers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    settings, _ = wire.receive(requests)
    module = importlib.import_module(settings["service"])
    post, limited = Post(settings, replies), threading.Event()
    baseline = lockdown.data_in_use() + STACK_BYTES + _OWN_NEEDS
    gc.set_threshold(50_000, 20, 100)
    _lock_in(post)

    def answer() -> None:
        status = 1
        try:
            limited.wait()
            service = module.Service(post)
            while True:
                request = wire.receive(requests)
                post.guard.busy.set()
                service.answer(*request)
                post.guard.busy.clear()
        except (EOFError, BrokenPipeError):
            if is_forked:
                # The template finds the scratch space through this process, and then ends it.
                threading.Event().wait()
            shutil.rmtree(post.scratch, ignore_errors=True)
        except MemoryError:
            status = MEMORY_STATUS
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(status)

    thread = start_deep_thread(answer)
    is_over_memory = lockdown.limit_resources(post.guard.limits, baseline)
    limited.set()
    post.guard.watch(thread, is_over_memory)


def main() -> NoReturn:
    """Serve on the standard streams, where workers are not forked from a template."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    wire.send(replies, {})
    serve(sys.stdin.buffer, replies)
