"""scipy's compiled routines, loaded without the packages around them.

Importing `scipy.special` or `scipy.linalg` takes as long as a short script does in all, and nearly
all of that goes on Python code that minir never calls.
"""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import sys
import threading
from functools import cache
from typing import Any

_LOADING = threading.RLock()
_ALL_UFUNCS = ("_special_ufuncs", "_gufuncs", "_ufuncs_cxx", "_ellip_harm_2", "_ufuncs")


@cache
def _compiled(package: str, *modules: str) -> Any:
    """The last of some extension modules, each of which may import those before it.

    Where scipy is laid out otherwise, this gives `None`.
    """
    scipy = importlib.util.find_spec("scipy")
    if scipy is None or scipy.origin is None or f"scipy.{package}" in sys.modules:
        return None
    folder = os.path.join(os.path.dirname(scipy.origin), package)
    names = [f"scipy.{package}.{module}" for module in modules]
    with _LOADING:
        try:
            for name in names:
                spec = importlib.machinery.PathFinder.find_spec(name, [folder])
                if spec is None or spec.loader is None:
                    return None
                sys.modules[name] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(sys.modules[name])
            return sys.modules[names[-1]]
        except ImportError:
            return None
        finally:
            # A later import of the whole package must find nothing half done.
            if f"scipy.{package}" not in sys.modules:
                for name in names:
                    sys.modules.pop(name, None)


@cache
def blas() -> Any:
    """The routines of `scipy.linalg.blas`."""
    return _compiled("linalg", "_fblas") or importlib.import_module("scipy.linalg.blas")


@cache
def lapack() -> Any:
    """The routines of `scipy.linalg.lapack`."""
    return _compiled("linalg", "_flapack") or importlib.import_module("scipy.linalg.lapack")


class _DeferredSpecial:
    """`scipy.special`, of which no more is loaded than the functions in use need."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        function = self.__dict__[name] = (
            getattr(_compiled("special", "_special_ufuncs"), name, None)
            or getattr(_compiled("special", *_ALL_UFUNCS), name, None)
            or getattr(importlib.import_module("scipy.special"), name)
        )
        return function


special = _DeferredSpecial()
