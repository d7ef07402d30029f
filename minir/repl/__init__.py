"""The interactive prompt."""

from .loop import main

__all__ = ["main"]
