"""`%R` and `%%R` for Python notebooks, with rpy2's options."""

from __future__ import annotations

import re
import sys
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import display

from minir.values import RError

from ..engine import error_text
from ..session import Session
from .display import CellRecord, plot_bundle

_OPTION = re.compile(r"\s*(-[iowhur]|--(?:input|output|width|height|units|res))(?:=|\s+)(\S+)")
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


class RCellError(RError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of Python's traceback."""
        return [error_text(self)]


def _read_options(line: str) -> tuple[dict[str, list[str]], str]:
    """The leading options by their letter, and the R code after them."""
    options: dict[str, list[str]] = {}
    while found := _OPTION.match(line):
        options.setdefault(found[1].lstrip("-")[0], []).extend(filter(None, found[2].split(",")))
        line = line[found.end() :]
    return options, line


def _plot_shape(options: dict[str, list[str]]) -> tuple[tuple[float, float], float]:
    """The size in inches, and the resolution. The defaults are those of R's `png`."""
    try:
        dpi = float(options.get("r", ["72"])[-1])
        per_inch = (_PER_INCH | {"px": dpi})[options.get("u", ["px"])[-1]]
        width, height = (
            float(options[s][-1]) / per_inch if s in options else 480 / 72 for s in "wh"
        )
        if not (0 < min(width, height) <= max(width, height) <= 100 and 0 < dpi <= 1200):
            raise ValueError
    except (ValueError, LookupError, ZeroDivisionError):
        raise UsageError("-w, -h and -r take positive numbers, and -u px, in, cm or mm") from None
    return (width, height), dpi


class _NotebookSession(Session):
    def run_cell(self, code: str, options: dict[str, list[str]], gives_value: bool) -> Any:
        engine, record = self._engine, CellRecord(lambda bundle: display(bundle, raw=True))
        engine.plot_size, dpi = _plot_shape(options)
        try:
            if gives_value:
                self._in_r(lambda: engine.attempt(lambda: engine.value_of(code), record))
            else:
                self._in_r(lambda: engine.run(code, record))
        finally:
            self._value(engine.close_plots)
            sys.stdout.flush()
            for page in (*record.pages, *engine.take_pages()):
                record.publish(plot_bundle(page, dpi))
        if record.error is not None:
            raise RCellError(record.error.message, record.error.call, hint=record.error.hint)
        return self._python(record.value) if gives_value and record.is_visible else None


def register(shell: Any) -> None:
    session = _NotebookSession()

    def R(line: str, cell: str | None = None) -> Any:
        """Run R code: %R [options] CODE, or %%R [options] above a cell.

        -i a,b or -i name=expression: Python values to copy to R.
        -o a,b: R variables to copy back.
        -w, -h: the size of plots, in pixels unless -u says in, cm or mm. -r: pixels per inch.
        """
        options, code = _read_options(line)
        if cell is not None and code.strip().startswith("-"):
            raise UsageError(f"unknown option {code.split()[0]}; see %R?")
        for given in options.get("i", ()):
            name, _, expression = given.partition("=")
            session[name] = shell.ev(expression or name)
        whole = code if cell is None else f"{code}\n{cell}".removeprefix("\n")
        value = session.run_cell(whole, options, cell is None)
        for name in options.get("o", ()):
            try:
                shell.push({name: session[name]})
            except KeyError:
                raise UsageError(f"R has no variable '{name}' to copy back") from None
        return value

    # R's own braces and dollar signs must not be filled in with Python's variables.
    shell.register_magic_function(no_var_expand(R), "line_cell")
