"""Where output, messages, warnings and errors go."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from minir.values import CURRENT_CALL, RError, Value, current

Writer = Callable[[str], object]
_ONE_LINE = 75


class Console:
    """The two output streams, each with its stack of `sink` diversions, and the input."""

    def __init__(
        self,
        output: Writer,
        errors: Writer,
        read_line: Callable[[str], str | None] = lambda prompt: None,
        flush: Callable[[], object] = lambda: None,
    ) -> None:
        self.outputs = [output]
        self.errors = [errors]
        self.read_line = read_line
        """Shows a prompt and gives a line without its end, or `None` when input has ended."""
        self.flush = flush

    def write(self, text: str) -> None:
        self.outputs[-1](text)

    def write_error(self, text: str) -> None:
        self.flush()
        self.errors[-1](text)

    @contextmanager
    def capture(self) -> Iterator[io.StringIO]:
        """Collect what is written to standard output."""
        captured = io.StringIO()
        self.outputs.append(captured.write)
        try:
            yield captured
        finally:
            self.outputs.remove(captured.write)

    def warn_now(self, message: str, call: Value) -> None:
        self.write_error(_with_call("Warning in ", call, message, "Warning: ") + "\n")

    def show_warnings(self, warnings: Sequence[tuple[str, Value]], lead: str = "") -> None:
        if len(warnings) > 10:
            count = "50 or more" if len(warnings) >= 50 else len(warnings)
            which = "the first 50" if len(warnings) >= 50 else "them"
            self.write_error(f"{lead}There were {count} warnings (use warnings() to see {which})\n")
        elif warnings:
            self.write_error(lead + describe_warnings(warnings))


def _with_call(lead: str, call: Value, message: str, bare_lead: str = "", end: str = "") -> str:
    if call is None or call is CURRENT_CALL:
        return bare_lead + message + end
    head = f"{lead}{current().deparse_briefly(call)} :"
    is_long = len(head) + len(message.partition("\n")[0]) + 3 > _ONE_LINE
    return head + (f"{' ' if lead.startswith('Error') else ''}\n  " if is_long else " ") + message


def describe_error(error: RError) -> str:
    """An error as R shows it, with the line's end."""
    return _with_call("Error in ", error.call, error.message, "Error: ").removesuffix("\n") + "\n"


def describe_warnings(warnings: Sequence[tuple[str, Value]]) -> str:
    """Deferred warnings as R lists them."""
    many = len(warnings) > 1
    lines = [f"Warning message{'s' if many else ''}:"]
    for number, (message, call) in enumerate(warnings, 1):
        lead = f"{number}: " if many else ""
        lines.append(_with_call(f"{lead}In ", call, message, lead, " "))
    return "\n".join(lines) + "\n"


def write(text: str) -> None:
    """Write to R's standard output."""
    current().console.outputs[-1](text)


def write_lines(*lines: str) -> None:
    write("".join(line + "\n" for line in lines))
