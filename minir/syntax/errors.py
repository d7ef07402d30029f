"""Syntax errors, worded and laid out as R's."""

from __future__ import annotations

from minir.values import RError


class Malformed(Exception):
    """A fault in a token or construct, before the parser has said where it is."""

    def __init__(self, problem: str, part: int = 0) -> None:
        super().__init__(problem)
        self.part = part
        """Which part of the grammar's rule is at fault."""


def _column(line_before: str) -> int:
    return len(line_before.expandtabs()) + 1


class RSyntaxError(RError):
    """Text that is not R. `line` and `column` start at 1.

    `message` is that of `parse()`; `console_message` is that of R's prompt and of Rscript.
    `incomplete` says that more input could complete the text.
    """

    def __init__(
        self,
        problem: str,
        text: str,
        start: int,
        end: int,
        filename: str | None = None,
        incomplete: bool = False,
        since: int = 0,
    ) -> None:
        """`since` is where the unfinished top-level expression starts."""
        self.problem = problem
        self.text, self.start = text, start
        self.incomplete = incomplete
        self.line = text.count("\n", 0, start) + 1
        self.column = _column(text[text.rfind("\n", 0, start) + 1 : start])
        self.console_message = problem
        place = f"{filename or '<text>'}:{self.line}:{self.column}"
        if not problem.startswith("unexpected"):
            self.console_message = f"{problem} ({filename or '<input>'}:{self.line}:{self.column})"
            super().__init__(self.console_message, classes=("parseError",))
            return
        if problem.endswith("INCOMPLETE_STRING"):
            text = text.removesuffix("\n")
        lines = text[:end].split("\n")
        shown = [line.expandtabs() for line in lines[-2:]]
        numbered = enumerate(shown, len(lines) - len(shown) + 1)
        context = "\n".join(f"{number}: {line}" for number, line in numbered)
        caret = self.column
        if start == len(text):
            place, caret = f"{filename or '<text>'}:{len(lines) + 1}:0", 0
        elif len(shown) == 1 or "\n" not in text[since:end]:
            self.console_message += f' in "{shown[-1]}"'
        else:
            self.console_message += f' in:\n"{shown[0]}\n{shown[1]}"'
        pointer = "^".rjust(len(f"{len(lines)}: ") + caret + (len(shown) == 1))
        super().__init__(f"{place}: {problem}\n{context}\n{pointer}")
