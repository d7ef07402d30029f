"""The walls behind the gateway, should a builtin or a library go round it."""

from __future__ import annotations

import ctypes
import importlib
import os
import site
import struct
import sys
import zoneinfo
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

import minir
from minir.runtime.packages import ROOT

from .files import is_within
from .guard import MEGABYTE, Limits

_FORBIDDEN_EVENTS = (
    "os.exec",
    "os.fork",
    "os.kill",
    "os.link",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "os.system",
    "pickle.find_class",
    "socket.",
    "subprocess.",
    "webbrowser.",
)
_CHANGES = frozenset({"chmod", "chown", "mkdir", "remove", "rename", "rmdir", "truncate", "utime"})
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# Linux's Landlock: the system calls, and the rights that each version of it knows.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_FILE_RIGHTS = {1: 2**13 - 1, 2: 2**14 - 1, 3: 2**15 - 1, 4: 2**15 - 1, 5: 2**16 - 1}
_EXECUTE, _READ = 0b1, 0b1100
_TCP = _SIGNALS_AND_ABSTRACT_SOCKETS = 0b11
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38


@cache
def program_folders() -> list[str]:
    """Where Python, its libraries, time zones and fonts are."""
    grammar = importlib.import_module("minir.grammar").__path__[0]
    packages = (minir.__path__[0], ROOT, grammar, os.path.dirname(np.__path__[0]))
    prefixes = {sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}
    folders = [
        *packages,
        *site.getsitepackages(),
        *(path for path in sys.path if path.endswith("-packages")),
        *(os.path.join(top, name) for top in prefixes for name in ("lib", "lib64", "Lib", "DLLs")),
        *zoneinfo.TZPATH,
        *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts"),
    ]
    return sorted({os.path.realpath(folder) for folder in folders if os.path.isdir(folder)})


def audit(readable: Sequence[str], scratch: str, hidden: Sequence[str]) -> None:
    """From now on, Python itself refuses other files, sockets and processes."""

    def check(path: Any, writing: bool, follow: bool = True) -> None:
        if isinstance(path, int):
            return
        folder, name = os.path.split(os.path.abspath(os.fsdecode(path or ".")))
        resolved = os.path.join(os.path.realpath(folder), name)
        resolved = os.path.realpath(resolved) if follow else resolved
        if not is_within(resolved, scratch) and (
            writing or not is_within(resolved, *readable) or is_within(resolved, *hidden)
        ):
            raise PermissionError(13, "Refused by the sandbox")

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            check(args[0], bool(args[2] & _WRITING))
        elif event in ("os.listdir", "os.scandir"):
            check(args[0], False)
        elif event.startswith("os.") and event[3:] in _CHANGES:
            for path in args[: 2 if event == "os.rename" else 1]:
                check(path, True, follow=event[3:] not in ("remove", "rename"))
        elif event.startswith(_FORBIDDEN_EVENTS):
            raise PermissionError(13, "Refused by the sandbox")

    sys.addaudithook(hook)


@cache
def _libc() -> Any:
    return ctypes.CDLL(None)


def _system_call(number: int, *args: int | bytes | None) -> int:
    widened = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in (number, *args)]
    return _libc().syscall(*widened)


def landlock_version() -> int:
    """Zero where the kernel has none."""
    return max(_system_call(_CREATE_RULESET, None, 0, 1), 0) if sys.platform == "linux" else 0


def landlock(readable: Sequence[str], scratch: str) -> None:
    """Have the kernel confine this thread and those that it starts."""
    version = landlock_version()
    if sys.platform != "linux" or not version:
        return
    rights = _FILE_RIGHTS[min(version, 5)]
    scopes = _SIGNALS_AND_ABSTRACT_SOCKETS * (version >= 6)
    handled = struct.pack("QQQ", rights, _TCP * (version >= 4), scopes)
    ruleset = _system_call(_CREATE_RULESET, handled, len(handled), 0)
    for folder, allowed in [*((f, _READ) for f in readable), (scratch, rights & ~_EXECUTE)]:
        descriptor = os.open(folder, os.O_PATH)
        _system_call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, descriptor), 0)
        os.close(descriptor)
    _libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if _system_call(_RESTRICT_SELF, ruleset, 0):
        raise OSError("the kernel refused to confine the sandbox")
    os.close(ruleset)


def end_with_parent() -> None:
    if sys.platform == "linux":
        _libc().prctl(_PR_SET_PDEATHSIG, 9, 0, 0, 0)


def data_in_use() -> int:
    """The bytes that count against Linux's limit on a process's data."""
    if sys.platform != "linux":
        return 0
    with open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[5]) * os.sysconf("SC_PAGE_SIZE")


def limit_resources(limits: Limits, baseline: int) -> Callable[[], bool]:
    """Set the kernel's limits. Gives a test for too much memory, for systems that have no limit."""
    if sys.platform == "win32":
        return lambda: False
    import resource

    def lower(kind: int, amount: int) -> None:
        ceiling = resource.getrlimit(kind)[1]
        amount = amount if ceiling == resource.RLIM_INFINITY else min(amount, ceiling)
        resource.setrlimit(kind, (amount, amount))

    memory = int(limits.memory_mb * MEGABYTE)
    lower(resource.RLIMIT_CORE, 0)
    lower(resource.RLIMIT_NOFILE, 256)
    lower(resource.RLIMIT_FSIZE, int(limits.disk_mb * MEGABYTE) + 1)
    if sys.platform == "linux":
        lower(resource.RLIMIT_DATA, baseline + memory)
        return lambda: False

    def peak() -> int:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    most = peak() + memory
    return lambda: peak() > most
