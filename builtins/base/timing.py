"""Time and memory used."""

from __future__ import annotations

import os
import sys
import time

import numpy as np

from minir.runtime import Promise, builtin, call
from minir.values import (
    NO_DOTS,
    Dots,
    RError,
    Value,
    as_doubles,
    current,
    make_matrix,
    make_named,
    set_class,
)

_STARTED = time.perf_counter()
_PARTS = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")


@builtin("proc.time", primitive=True)
def proc_time() -> Value:
    """The processor time and the time on the clock since minir started, in seconds."""
    used, elapsed = os.times(), time.perf_counter() - _STARTED
    user = time.process_time() - used.system
    seconds = np.round([user, used.system, elapsed, used.children_user, used.children_system], 3)
    return set_class(make_named(seconds, _PARTS), "proc_time")


@builtin("system.time")
def system_time(expr: Promise, gcFirst: bool = True) -> Value:
    """How long some code takes to run, in seconds.

    Example:
        t <- system.time(sort(runif(1000)))
    """
    start = proc_time()
    expr.force()
    return type(start)(np.maximum(proc_time().data - start.data, 0), start.attrs)


@builtin("summary.proc_time")
def summary_proc_time(object: Value, dots: Dots = NO_DOTS) -> Value:
    """User, system and elapsed time."""
    user, system, elapsed, *children = as_doubles(object).tolist()
    seconds = [user + np.nan_to_num(children[0]), system + np.nan_to_num(children[1]), elapsed]
    return set_class(make_named(seconds, ["user", "system", "elapsed"]), "summaryDefault", "table")


@builtin("print.proc_time", visible=False)
def print_proc_time(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print user, system and elapsed time."""
    call("print", set_class(summary_proc_time(x)), dots)
    return x


@builtin("Sys.sleep", visible=False)
def sys_sleep(time_: float) -> None:
    """Wait for some seconds."""
    if not time_ >= 0:
        raise RError("invalid 'time' value")
    current().console.flush()
    end = time.monotonic() + time_
    # Short naps let an interrupt or a time limit through.
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, 0.05))


def _peak_bytes() -> float:
    if sys.platform in ("win32", "emscripten"):
        return np.nan
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


@builtin("gc")
def collect_garbage(verbose: bool = False, reset: bool = False, full: bool = True) -> Value:
    """Free unused memory. Ncells counts Python's objects, and Vcells the process's peak memory."""
    import gc

    gc.collect()
    objects, words = sys.getallocatedblocks(), _peak_bytes() / 8
    rows = [
        [count, round(count * size / 2**20, 1)] * 3 for count, size in ((objects, 56), (words, 8))
    ]
    titles = ["used", "(Mb)", "gc trigger", "(Mb)", "max used", "(Mb)"]
    return make_matrix(np.array(rows, float), ["Ncells", "Vcells"], titles)
