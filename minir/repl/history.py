"""Where the commands that were typed are kept."""

from __future__ import annotations

import contextlib
import os

from prompt_toolkit.history import FileHistory, History, InMemoryHistory


class _LastingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        # A full disk must not keep a command from running.
        with contextlib.suppress(OSError, UnicodeError):
            super().store_string(string)


def open_history() -> History:
    """The history file, which only its owner can read; kept in memory if it cannot be written."""
    shared = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA") or "~/.local/share"
    path = os.environ.get("MINIR_HISTORY") or os.path.join(shared, "minir", "history")
    path = os.path.abspath(os.path.expanduser(path))
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
    except OSError:
        return InMemoryHistory()
    return _LastingHistory(path)


def entries(history: History) -> list[str]:
    """Every command, oldest first."""
    return list(history.load_history_strings())[::-1]
