"""Plain data kept between runs in a package's `__pycache__`, where that can be written."""

from __future__ import annotations

import contextlib
import marshal
import os
from typing import Any


def read_cache(path: str) -> Any:
    """What was last written, or `None`."""
    try:
        with open(path, "rb") as file:
            return marshal.loads(file.read())
    except (OSError, EOFError, ValueError, TypeError):
        return None


def write_cache(path: str, data: Any) -> None:
    with contextlib.suppress(OSError):
        draft = f"{path}.{os.getpid()}"
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(marshal.dumps(data))
        os.replace(draft, path)
