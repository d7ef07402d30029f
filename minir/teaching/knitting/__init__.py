"""R Markdown and Quarto documents as HTML or Markdown."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path


def knit(
    document: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    keep_going: bool = False,
    on_note: Callable[[str], object] = lambda note: None,
) -> Path:
    """Run a document's R code and write one HTML file, or Markdown if `output` ends in .md.

    A failing chunk raises `RError` and writes nothing, unless it has `error = TRUE` or
    `keep_going` is set. `on_note` hears of anything that was left out.
    """
    # R's knitr package imports a part of this one, and should not pay for the rest.
    from .writing import write_document

    source = Path(document)
    target = source.with_suffix(".html") if output is None else Path(output)
    write_document(source, target, keep_going, on_note)
    return target
