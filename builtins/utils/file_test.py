"""Tests on files, as a shell spells them."""

from __future__ import annotations

from minir.runtime import builtin, call
from minir.values import RError, Value

_ACCESS = {"-x": 1, "-w": 2, "-r": 4}


@builtin("file_test")
def file_test(op: str, x: Value, y: Value = None) -> Value:
    """Whether each path is a file ("-f"), a folder ("-d"), newer than `y` ("-nt"), and so on."""
    if op == "-d":
        return call("dir.exists", x)
    if op == "-f":
        return call(">", call("file.exists", x), call("dir.exists", x))
    if op in ("-nt", "-ot"):
        is_so = call(">" if op == "-nt" else "<", call("file.mtime", x), call("file.mtime", y))
        return call("%in%", is_so, True)
    if op in _ACCESS:
        return call("==", call("file.access", x, _ACCESS[op]), 0)
    raise RError(f"test '{op}' is not available")
