"""The state that R's knitr package and the knitting of a document share."""

from __future__ import annotations

from minir.values import Value

CHUNK_DEFAULTS: dict[str, Value] = {
    "eval": True,
    "echo": True,
    "results": "markup",
    "tidy": False,
    "collapse": False,
    "prompt": False,
    "comment": "##",
    "highlight": True,
    "cache": False,
    "fig.keep": "high",
    "fig.show": "asis",
    "fig.align": "default",
    "fig.path": "figure/",
    "dpi": 72.0,
    "fig.width": 7.0,
    "fig.height": 7.0,
    "warning": True,
    "error": True,
    "message": True,
    "include": True,
}


class Knitting:
    """A session's knitr options: `current().state(Knitting)`."""

    def __init__(self) -> None:
        self.options: dict[str, dict[str, Value]] = {
            "chunk": CHUNK_DEFAULTS.copy(),
            "current": {},
            "knit": {},
        }
        self.output_format: str | None = None
        """"html" or "markdown" while a document is being knitted."""
        self.input: str | None = None
        self.should_exit = False
