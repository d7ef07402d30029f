"""Running a script as Rscript does."""

from __future__ import annotations

import sys

from minir.runtime.conditions import Quit
from minir.runtime.console import Console
from minir.runtime.interpreter import Interpreter
from minir.runtime.toplevel import flush_warnings, report_error, run_source
from minir.values import RError


def _read_line(prompt: str) -> str | None:
    sys.stdout.write(prompt)
    line = sys.stdin.readline()
    return line.removesuffix("\n") if line else None


def run_script(code: str, path: str | None, arguments: list[str], echo: bool) -> int:
    """Run code on the standard streams, and give the exit status."""
    interpreter = Interpreter(
        Console(sys.stdout.write, sys.stderr.write, _read_line, sys.stdout.flush)
    )
    interpreter.command_line += ["--no-echo", "--no-restore"]
    interpreter.command_line += [f"--file={path}"] if path else []
    interpreter.command_line += ["--args", *arguments] if arguments else []
    status = 0
    with interpreter.active():
        try:
            try:
                run_source(code, path, echo)
            except Quit as request:
                flush_warnings()
                status = request.value
            except RError as error:
                report_error(error)
                interpreter.console.write_error("Execution halted\n")
                status = 1
            finally:
                interpreter.close()
        except RError as error:
            report_error(error)
            status = 1
    return status
