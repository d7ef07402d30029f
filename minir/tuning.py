"""Settings for a process that minir has to itself. A host program's are never touched."""

from __future__ import annotations

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def starting_up() -> Iterator[None]:
    """Wrap the first imports in this."""
    # Idle BLAS threads otherwise spin, and take time from the one that works.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # A virtual machine gives idle huge pages back to its host, and is slow to get them again.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    if not os.environ.get("MINIR_DEBUG"):
        # A library's advice to Python programmers means nothing to someone writing R.
        warnings.simplefilter("ignore")
    # Importing makes many objects and no garbage, so collecting meanwhile only costs time.
    gc.disable()
    yield
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    if sys.platform == "linux":
        import ctypes

        # Reusing the memory of large temporaries saves the page faults of fresh memory.
        mallopt = getattr(ctypes.CDLL(None), "mallopt", lambda option, size: 0)
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)
