"""minir: R for learning and teaching statistics."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minir.embedding.results import LimitError, Plot, Result
    from minir.embedding.sandbox import Sandbox
    from minir.embedding.session import Session
    from minir.embedding.to_python import RObject
    from minir.teaching.grading import grade
    from minir.teaching.knitting import knit
    from minir.values import RError

__all__ = [
    "LimitError",
    "Plot",
    "RError",
    "RObject",
    "Result",
    "Sandbox",
    "Session",
    "grade",
    "knit",
]

_HOMES = {
    "LimitError": "embedding.results",
    "Plot": "embedding.results",
    "RError": "values",
    "RObject": "embedding.to_python",
    "Result": "embedding.results",
    "Sandbox": "embedding.sandbox",
    "Session": "embedding.session",
    "grade": "teaching.grading",
    "knit": "teaching.knitting",
}


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext minir` calls."""
    importlib.import_module("minir.embedding.jupyter.magics").register(shell)


# Python started in a checkout imports this folder, where `builtins` and `grammar` are its siblings.
_CHECKOUT = os.path.dirname(os.path.dirname(__file__))
if os.path.exists(os.path.join(_CHECKOUT, "grammar", "r.lark")):
    __path__.append(_CHECKOUT)


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that the command line starts without them.
    if name not in _HOMES:
        raise AttributeError(f"module 'minir' has no attribute '{name}'")
    return getattr(importlib.import_module(f"minir.{_HOMES[name]}"), name)
