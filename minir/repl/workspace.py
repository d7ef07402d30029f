"""The interpreter behind the prompt. Whatever goes wrong, its variables stay."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from minir.graphics import Devices
from minir.runtime.builtin import blamed
from minir.runtime.conditions import Jump, Quit
from minir.runtime.console import Console
from minir.runtime.interpreter import Interpreter
from minir.runtime.toplevel import flush_warnings, report_error, run_expression
from minir.syntax.errors import RSyntaxError
from minir.syntax.parser import parse, parse_each
from minir.teaching.completion import Completions, Signature, complete, signature_at
from minir.teaching.frontend import FrontEnd, Table
from minir.values import RError, as_bool, as_strings

from .interrupts import interruptible
from .loop import is_plain_terminal
from .plots import Plots

if TYPE_CHECKING:
    from .loop import Reader

_RED, _PLAIN = "\x1b[31m", "\x1b[0m"
_WIDTHS = range(10, 10_001)


class Workspace:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._line = ""
        """What has been written since the last line end."""
        self._is_reporting = False
        self._has_colour = not is_plain_terminal() and not os.environ.get("NO_COLOR")
        self._columns = 0
        console = Console(self._write, self._write_error, self._read_line, sys.stdout.flush)
        self.interpreter = Interpreter(console, interactive=True)
        self.interpreter.base_env.vars.update({".Last.value": None})
        self._plots = Plots(self._announce, reader.put_back)
        self.interpreter.state(Devices).open_default = self._plots.open_device
        front_end = self.interpreter.state(FrontEnd)
        front_end.history, front_end.edit = reader.history, self._edit
        front_end.view = None if is_plain_terminal() else self._view

    def _track(self, text: str) -> None:
        _, newline, rest = text.rpartition("\n")
        self._line = (rest if newline else self._line + rest).rpartition("\r")[2][-1000:]

    def _write(self, text: str) -> None:
        self._track(text)
        sys.stdout.write(text)
        if self._line:
            sys.stdout.flush()

    def _write_error(self, text: str) -> None:
        self._track(text)
        is_red = self._is_reporting and self._has_colour and sys.stderr.isatty()
        sys.stderr.write(f"{_RED}{text}{_PLAIN}" if is_red else text)
        sys.stderr.flush()
        self._is_reporting = False

    def _end_line(self) -> None:
        if self._line:
            self._write("\n")
        sys.stdout.flush()

    def _announce(self, text: str) -> None:
        self._end_line()
        self._write(text + "\n")

    def _read_line(self, prompt: str) -> str | None:
        self._plots.show()
        if self._line and not is_plain_terminal():
            # The editor draws from the left margin, so it takes over a question that cat() began.
            prompt = self._line + prompt
            sys.stdout.write("\r")
        sys.stdout.flush()
        self._line = ""
        try:
            return self._reader.read_line(prompt)
        except EOFError:
            return None

    def _view(self, table: Table) -> None:
        from .viewer import Viewer

        self._end_line()
        Viewer(table).run()

    def _edit(self, path: str) -> None:
        environ = self.interpreter.gateway.environ
        chosen = as_strings(self.interpreter.options.get("editor"))[:1]
        usual = "notepad" if os.name == "nt" else "nano" if shutil.which("nano") else "vi"
        command = "".join(chosen) or environ.get("VISUAL") or environ.get("EDITOR") or usual
        try:
            subprocess.run(
                [*shlex.split(command, posix=os.name != "nt"), path], env=environ, check=True
            )
        except (OSError, ValueError, subprocess.CalledProcessError):
            hint = 'Name another with options(editor = "nano").'
            raise RError(f"problem with running editor {command}", hint=hint) from None

    def prompts(self) -> tuple[str, str]:
        options = self.interpreter.options
        first, later = (options.get(name) for name in ("prompt", "continue"))
        return first if type(first) is str else "> ", later if type(later) is str else "+ "

    def is_unfinished(self, code: str) -> bool:
        with self.interpreter.active():
            try:
                parse(code)
            except RSyntaxError as error:
                return error.incomplete
        return False

    def command_starts(self, code: str) -> set[int]:
        """The lines that do not continue a command."""
        lines = code.split("\n")
        starts, done = set(range(1, len(lines) + 1)), 0
        with self.interpreter.active():
            try:
                for _, line, text in parse_each(code):
                    done = line + text.count("\n")
                    starts -= set(range(line + 1, done + 1))
            except RSyntaxError:
                rest = (n for n in range(done, len(lines)) if lines[n].strip()[:1] not in ("", "#"))
                starts -= set(range(next(rest, done) + 2, len(lines) + 1))
        return starts

    def complete(self, text: str, cursor: int) -> Completions:
        with self.interpreter.active():
            try:
                return complete(text, cursor)
            except Exception as fault:
                blamed(fault, None)
                return Completions(cursor, [])

    def signature(self, text: str, cursor: int) -> Signature | None:
        with self.interpreter.active():
            try:
                return signature_at(text, cursor)
            except Exception as fault:
                blamed(fault, None)
                return None

    def _follow_width(self) -> None:
        """Set the width option when the window changes; until then the user's own choice holds."""
        columns = shutil.get_terminal_size().columns
        if columns != self._columns and columns in _WIDTHS:
            self.interpreter.options["width"] = self._columns = columns

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """Report any failure in the scope, and go on."""
        try:
            yield
        except Exception as fault:
            error = blamed(fault, None)
            if not isinstance(error, RError):
                raise
            self._end_line()
            self._is_reporting = True
            report_error(error)

    def _run_each(self, code: str) -> None:
        """As in R, an error drops the rest of its line, and later lines of a paste still run."""
        failed_line = 0
        keeps_source = as_bool(self.interpreter.options.get("keep.source") or False)
        for expr, line, text in parse_each(code, keeps_source):
            if line > failed_line:
                last_failure, failed_line = failed_line, line + text.count("\n")
                with self._surviving():
                    run_expression(expr)
                    failed_line = last_failure
                    flush_warnings()

    def run(self, code: str) -> int | None:
        """Run what was entered; give the exit status if it asks to leave."""
        interpreter = self.interpreter
        self._follow_width()
        with interpreter.active():
            try:
                with interruptible():
                    with self._surviving():
                        self._run_each(code)
                    with self._surviving():
                        self._plots.show()
            except Quit as request:
                return request.value
            except (KeyboardInterrupt, Jump):
                self._write("\n")
                flush_warnings()
            finally:
                # An interrupt can arrive in the middle of the evaluator's own clean-up.
                interpreter.stack.clear()
                interpreter.restarts, interpreter.scope_origin = (), (0, None)
                self._end_line()
        return None

    def close(self) -> None:
        with self.interpreter.active(), self._surviving():
            try:
                self._plots.close()
            finally:
                self.interpreter.close()
