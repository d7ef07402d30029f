"""minir: R for learning and teaching statistics."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minir.embedding.session import Result, Session
    from minir.values import RError

__all__ = ["RError", "Result", "Session"]

_HOMES = {"RError": "values", "Result": "embedding.session", "Session": "embedding.session"}


def __getattr__(name: str) -> Any:
    # Loaded on demand, so that the command line starts without them.
    if name not in _HOMES:
        raise AttributeError(f"module 'minir' has no attribute '{name}'")
    return getattr(importlib.import_module(f"minir.{_HOMES[name]}"), name)
