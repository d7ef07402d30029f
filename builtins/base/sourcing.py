"""Running the code in a file: `source`, `sys.source` and `withAutoprint`."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from minir.runtime import Context, Promise, builtin, int_option, option, write
from minir.runtime.toplevel import print_value
from minir.syntax.deparse import DEFAULT_CONTROL, deparse
from minir.syntax.parser import Statement, parse_each
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Environment,
    List,
    Missing,
    RError,
    Value,
    as_bool,
    as_str,
    as_strings,
    current,
    is_call,
    make_list,
    unsupported,
    warn,
)

from .connections import path_of, read_text
from .language.evaluation import evaluate_in
from .locations import is_url


class Echo(NamedTuple):
    """How each command is shown before it runs."""

    prompt: str
    continuation: str
    as_written: bool = False
    spaced: bool = True
    limit: float = math.inf
    cutoff: int = 60
    control: frozenset[str] = frozenset({"showAttributes"})

    def show(self, comments: list[str], code: list[str]) -> None:
        lines = [self.prompt + line for line in (*comments, *code[:1])]
        text = "\n".join(lines + [self.continuation + line for line in code[1:]])
        if len(text) > self.limit:
            text = text[: int(self.limit)]
            is_in_string = text.replace('\\"', "").count('"') % 2
            text += ' ..." ... [TRUNCATED] ' if is_in_string else " .... [TRUNCATED] "
        write("\n" * self.spaced + text + "\n")


class _Listing:
    """The lines of a script, handed out as its statements run."""

    def __init__(self, text: str, skipped: int) -> None:
        self.lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        self.shown = skipped

    def show(self, echo: Echo, first: int, last: int) -> None:
        comments = self.lines[self.shown : first - 1]
        code = self.lines[max(self.shown, first - 1) : last]
        while comments and not comments[0].strip():
            del comments[0]
        if comments or code:
            echo.show(comments, code)
        self.shown = max(self.shown, last)


def _run(
    statements: Iterable[Statement],
    path: str | None,
    env: Environment,
    echo: Echo | None,
    prints: bool,
    listing: _Listing | None = None,
) -> Value:
    result = None
    for expr, line, text in statements:
        if echo and listing:
            listing.show(echo, line, line + text.count("\n"))
        elif echo:
            echo.show([], deparse(expr, echo.cutoff, echo.control, backtick=True))
        try:
            value = evaluate_in(expr, env)
            result = make_list({"value": value, "visible": current().visible})
            if prints and current().visible:
                print_value(value, env)
        except RError as error:
            error.location = error.location or (path and f"{path}:{line}")
            error.statement = error.statement or expr
            raise
    if echo and listing:
        listing.show(echo, len(listing.lines) + 1, len(listing.lines))
    return result


def run_text(
    text: str,
    path: str | None,
    env: Environment,
    echo: Echo | None = None,
    prints: bool = False,
    keep_source: bool = True,
    skipped: int = 0,
) -> Value:
    """Parse all of a script and then run it; give the last value and whether it is visible."""
    statements = list(parse_each(text, keep_source, path))
    listing = _Listing(text, skipped) if echo and echo.as_written else None
    return _run(statements, path, env, echo, prints, listing)


@contextmanager
def _beside(path: str | None, wanted: bool) -> Iterator[None]:
    """A scope in which the working directory is that of a file."""
    gateway = current().gateway
    former = gateway.cwd
    if wanted and (path is None or is_url(path)):
        warn(f"'chdir = TRUE' makes no sense for a {'URL' if path else 'connection'}")
    elif wanted and path:
        gateway.cwd = os.path.realpath(os.path.dirname(gateway.absolute(path)))
    try:
        yield
    finally:
        if wanted:
            gateway.cwd = former


def _target(local: Value, ctx: Context) -> Environment:
    if isinstance(local, Environment):
        return local
    if type(local) is not bool:
        raise RError("'local' must be TRUE, FALSE or an environment")
    return ctx.env if local else current().global_env


def _statements(exprs: Value) -> list[Statement]:
    return [Statement(expr, 0, "") for expr in (exprs.data if isinstance(exprs, List) else [exprs])]


@builtin("source", visible=False)
def source(
    ctx: Context,
    file: Value = MISSING,
    local: Value = False,
    echo: bool = False,
    print_eval: bool | Missing = MISSING,
    exprs: Value = MISSING,
    spaced: bool | Missing = MISSING,
    verbose: bool = False,
    prompt_echo: str | Missing = MISSING,
    max_deparse_length: float = 150,
    width_cutoff: int = 60,
    deparseCtrl: Value = "showAttributes",
    chdir: bool = False,
    catch_aborts: bool = False,
    encoding: str = "native.enc",
    continue_echo: str | Missing = MISSING,
    skip_echo: int = 0,
    keep_source: bool | Missing = MISSING,
) -> Value:
    """Run the R code in a file. Results are not shown unless the code prints them.

    file: a path, URL or connection.
    local: TRUE to run in the caller's environment, or an environment; by default, the workspace.
    echo: whether to show each command and its result.
    print.eval: whether to show results.
    chdir: whether to work in the file's folder meanwhile.

    Example:
        script <- tempfile(fileext = ".R")
        writeLines(c("x <- 1:10", "mean(x)"), script)
        source(script, echo = TRUE)
    """
    if verbose or catch_aborts:
        raise unsupported("'verbose = TRUE'" if verbose else "'catch.aborts = TRUE'")
    if (file is MISSING) == (exprs is MISSING):
        absent = 'argument "file" is missing, with no default'
        raise RError(absent if file is MISSING else "specify either 'file' or 'exprs' but not both")
    keeps = as_bool(option("keep.source", False)) if keep_source is MISSING else keep_source
    style = Echo(
        as_str(option("prompt")) if prompt_echo is MISSING else prompt_echo,
        as_str(option("continue")) if continue_echo is MISSING else continue_echo,
        keeps,
        exprs is MISSING if spaced is MISSING else spaced,
        max_deparse_length,
        width_cutoff,
        frozenset(as_strings(deparseCtrl)),
    )
    env, shown = _target(local, ctx), style if echo else None
    prints = echo if print_eval is MISSING else print_eval
    if exprs is not MISSING:
        return _run(_statements(exprs), None, env, shown, prints)
    text, path = (
        read_text(file, "" if encoding in ("native.enc", "unknown") else encoding),
        path_of(file),
    )
    with _beside(path, chdir):
        return run_text(text, path, env, shown, prints, keeps, skip_echo)


@builtin("sys.source", visible=False)
def sys_source(
    file: str,
    envir: Environment | Missing = MISSING,
    chdir: bool = False,
    keep_source: bool = False,
    keep_parse_data: Value = False,
    toplevel_env: Value = None,
) -> None:
    """Run the R code in a file, in a given environment."""
    if not os.path.isfile(current().gateway.readable(file)):
        raise RError(f"'{file}' is not an existing file")
    text, env = read_text(file), current().base_env if envir is MISSING else envir
    with _beside(file, chdir):
        run_text(text, file, env, keep_source=keep_source)


@builtin("withAutoprint", visible=False)
def with_autoprint(
    ctx: Context,
    exprs: Promise,
    evaluated: bool = False,
    local: Value = True,
    print__: bool = True,
    echo: bool = True,
    max_deparse_length: float = math.inf,
    width_cutoff: int | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Run the commands in braces as the prompt would, showing each one and its result."""
    code = exprs.force() if evaluated else exprs.expr
    cutoff = max(20, int_option("width")) if width_cutoff is MISSING else width_cutoff
    prompts = as_str(option("prompt")), as_str(option("continue"))
    control = DEFAULT_CONTROL - {"niceNames"}
    spaced = as_bool(dots.get("spaced", False))
    style = Echo(*prompts, False, spaced, max_deparse_length, cutoff, control)
    parts = List(list(code.args)) if is_call(code, "{") else code
    return _run(_statements(parts), None, _target(local, ctx), style if echo else None, print__)
