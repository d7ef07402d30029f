"""The `minir` command."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys
from typing import NoReturn

from minir.tuning import starting_up

USAGE = """\
usage: minir                      open the R prompt
       minir [options] FILE [ARGS...]    run a script ("-" is standard input)
       minir [options] -e CODE [-e CODE...] [ARGS...]
       minir knit LAB.Rmd         turn R Markdown into one HTML file
       minir grade CHECKS.R SUBMISSIONS/    grade a class's scripts
       minir kernel install       add minir to Jupyter

options:
  --echo      show each command above its output
  --version   show the version
  --help      show this text
"""
_SUBCOMMANDS = {
    "grade": "minir.teaching.grading.command",
    "kernel": "minir.embedding.jupyter.command",
    "knit": "minir.teaching.knitting.writing",
}
"""For each subcommand, the module whose `main(arguments)` runs it and gives the exit status."""
_RSCRIPT_OPTIONS = (
    "--vanilla",
    "--no-save",
    "--no-restore",
    "--no-echo",
    "--slave",
    "--quiet",
    "-q",
    "--no-init-file",
    "--no-site-file",
    "--no-environ",
)
"""Accepted and without effect: minir reads no start-up files and saves no workspace unasked."""


def _refuse(problem: str) -> NoReturn:
    sys.stderr.write(f"minir: {problem}\n")
    raise SystemExit(2)


def _run(arguments: list[str]) -> int:
    # argparse is not used: its import alone would cost a tenth of the start-up time.
    if arguments and arguments[0] in _SUBCOMMANDS:
        return importlib.import_module(_SUBCOMMANDS[arguments[0]]).main(arguments[1:])
    expressions: list[str] = []
    echo = False
    while arguments and arguments[0].startswith("-") and arguments[0] != "-":
        option = arguments.pop(0)
        if option == "-e":
            expressions.append(arguments.pop(0) if arguments else _refuse("-e needs R code"))
        elif option == "--echo":
            echo = True
        elif option in ("--help", "-h"):
            sys.stdout.write(USAGE)
            return 0
        elif option == "--version":
            from importlib.metadata import version

            print(f"minir {version('minir')}, following GNU R 4.5.3")
            return 0
        elif option not in _RSCRIPT_OPTIONS:
            if not expressions:
                _refuse(f"unknown option {option}; see minir --help")
            arguments.insert(0, option)
            break
    if not expressions and not arguments and sys.stdin.isatty():
        return importlib.import_module("minir.repl").main()

    with starting_up():
        from minir.script import run_script

    if expressions:
        return run_script("\n".join(expressions), None, arguments, echo)
    path = arguments.pop(0) if arguments else "-"
    try:
        with open(
            sys.stdin.fileno() if path == "-" else path, encoding="utf-8-sig", closefd=path != "-"
        ) as file:
            code = file.read()
    except OSError as error:
        _refuse(f"cannot open file '{path}': {error.strerror}")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        _refuse(f"line {line} of '{path}' is not UTF-8 text; save the file as UTF-8")
    return run_script(code, None if path == "-" else path, arguments, echo)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        if sys.platform == "win32" and len(sys.argv) > 1:
            # There the main thread's stack is too small for R's 5,000 nested calls.
            from minir.embedding.threads import run_deeply

            status = run_deeply(lambda: _run(sys.argv[1:]))
        else:
            status = _run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except KeyboardInterrupt:
        status = 130
    # The session has closed its files, so there is nothing for a last collection to do.
    gc.freeze()
    raise SystemExit(status)
