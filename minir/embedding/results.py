"""What a run gives back."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minir.values import RError

if TYPE_CHECKING:
    from minir.graphics import Page


MAX_PIXELS = 50_000_000


class LimitError(RError):
    """A sandbox stopped the code. `limit` is "time", "memory", "output", "disk" or "crash"."""

    def __init__(self, message: str, limit: str = "crash", workspace_lost: bool = False) -> None:
        super().__init__(message, None, ("limitError",))
        self.limit = limit
        self.workspace_lost = workspace_lost


class Plot:
    """One finished picture."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def svg(self) -> str:
        return self._page.to_svg()

    def png(self, dpi: float = 96) -> bytes:
        # R code chooses the page's size, and must not make its host run out of memory.
        if self._page.width * self._page.height * (dpi / 72) ** 2 > MAX_PIXELS:
            raise ValueError(f"the plot would have more than {MAX_PIXELS:,} pixels")
        return self._page.to_image("png", dpi)

    def pdf(self) -> bytes:
        return self._page.to_pdf()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .svg, .png or .pdf file."""
        makers = {".svg": lambda: self.svg().encode(), ".png": self.png, ".pdf": self.pdf}
        make = makers.get(Path(path).suffix.lower())
        if make is None:
            raise ValueError(f"cannot save a plot as '{path}': use .svg, .png or .pdf")
        Path(path).write_bytes(make())

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass
class Result:
    """What R code printed, said, drew and gave, up to its end or its first error."""

    output: str = ""
    messages: str = ""
    warnings: list[str] = field(default_factory=list)
    error: RError | None = None
    plots: list[Plot] = field(default_factory=list)
    _convert: Callable[[], Any] = field(default=lambda: None, repr=False, compare=False)

    @cached_property
    def value(self) -> Any:
        """The last expression's value, in Python; `None` after an error."""
        return self._convert()

    def checked_value(self) -> Any:
        """The value, or else the error raised."""
        if self.error is not None:
            raise self.error
        return self.value
