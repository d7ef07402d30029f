"""The index of built-in packages, from which a module is loaded when one of its names is used."""

from __future__ import annotations

import importlib
import os
import re
from functools import cache

from minir.caching import read_cache, write_cache
from minir.values import UNBOUND, Binding, Environment, Value, current

from .builtin import DECLARED

DEFAULT_PACKAGES = ("stats", "graphics", "grDevices", "utils", "datasets", "methods", "base")
"""The packages on the search path at the start, in its order."""

ROOT: str = importlib.import_module("minir.builtins").__path__[0]
_CACHE = os.path.join(ROOT, "__pycache__", "declarations.marshal")
_DECLARATION = r'^@?(builtin|generic|constant)\(((?:\s*"[^"\n]+",?)+)([^)]*)'


def _declared_names(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        source = file.read()
    declared: list[str] = []
    for kind, literals, options in re.findall(_DECLARATION, source, re.MULTILINE):
        names = re.findall(r'"([^"]+)"', literals)
        declared += names[:1] if kind == "constant" else names
        if kind == "builtin" and 'dispatch="generic"' in options:
            declared += [f"{name}.default" for name in names]
    return declared


def scan() -> dict[str, tuple[tuple[int, int], list[str]]]:
    """Each file's time of change, size and declared names, read again only if it changed."""
    known = read_cache(_CACHE) or {}
    # An installed copy changes only as a whole, so there one file's time speaks for all.
    is_checkout = os.path.exists(os.path.join(ROOT, os.pardir, "pyproject.toml"))
    installed = os.stat(os.path.join(ROOT, "__init__.py"))
    stamp = known.get("__init__.py", [None])[0]
    if not is_checkout and stamp == (installed.st_mtime_ns, installed.st_size):
        return known
    files: dict[str, tuple[tuple[int, int], list[str]]] = {}
    folders = [ROOT]
    while folders:
        for entry in os.scandir(folders.pop()):
            relative = entry.path[len(ROOT) + 1 :]
            if entry.name.endswith(".py"):
                changed = entry.stat().st_mtime_ns, entry.stat().st_size
                is_fresh = relative in known and known[relative][0] == changed
                files[relative] = (
                    known[relative] if is_fresh else (changed, _declared_names(entry.path))
                )
            elif entry.name.endswith(".rds"):
                files[relative] = ((0, 0), [entry.name.removesuffix(".rds")])
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    if files != known:
        write_cache(_CACHE, files)
    return files


class Source(Binding):
    """A file of a built-in package: the binding of each name that it declares."""

    __slots__ = ("data", "module", "path")

    def __init__(self, relative: str) -> None:
        self.path = relative
        self.module = "minir.builtins." + relative.removesuffix(".py").replace(os.sep, ".")
        self.data: Value = UNBOUND

    @property
    def may_be_function(self) -> bool:
        return self.path.endswith(".py")

    def read(self, env: Environment | None, name: str) -> Value:
        if not self.may_be_function:
            if self.data is UNBOUND:
                self.data = current().call(".readPackageData", os.path.join(ROOT, self.path))
            return self.data
        if (self.module, name) not in DECLARED:
            importlib.import_module(self.module)
        return DECLARED[self.module, name]


@cache
def package_index() -> dict[str, dict[str, Source]]:
    """For each built-in package, where each of its names is declared."""
    index: dict[str, dict[str, Source]] = {name: {} for name in reversed(DEFAULT_PACKAGES)}
    for relative, (_, names) in scan().items():
        package, separator, _ = relative.partition(os.sep)
        if separator:
            index.setdefault(package, {}).update(dict.fromkeys(names, Source(relative)))
    return index


@cache
def _all_names() -> dict[str, Source]:
    names: dict[str, Source] = {}
    for sources in reversed(package_index().values()):
        names.update(sources)
    return names


def is_in_default_package(name: str) -> bool:
    source = _all_names().get(name)
    return source is not None and source.path.partition(os.sep)[0] in DEFAULT_PACKAGES


def find_builtin(name: str) -> Value:
    """The object of a name such as "sum" or "MASS::lda", attached or not; `None` if unknown.

    R's default packages come before the others.
    """
    source = _all_names().get(name)
    if source is None and "::" in name:
        package, _, name = name.partition("::")
        source = package_index().get(package, {}).get(name)
    return None if source is None else source.read(None, name)
