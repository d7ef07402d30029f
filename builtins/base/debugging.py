"""Finding out where an error arose."""

from __future__ import annotations

from minir.runtime import Context, builtin, write_lines
from minir.syntax.deparse import deparse
from minir.values import (
    NO_DOTS,
    Call,
    Character,
    LazyDots,
    List,
    Pairlist,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    is_numeric,
    unsupported,
)


def _calls_of(error: RError) -> list[Value]:
    calls = list(error.calls)
    for inner in (error.origin, error.call):
        is_function = type(inner) is Call and (inner.name or "")[:1].isalpha()
        if is_function and inner not in calls and not hasattr(error, "sought"):
            return [*calls, inner]
    return calls


@builtin(".traceback")
def traceback_lines(x: Value = None, max_lines: int = -1) -> Value:
    """The calls that `traceback` shows, innermost first, each as lines of text."""
    interpreter = current()
    if is_numeric(x):
        running = [frame.call for frame in interpreter.stack] + [interpreter.builtin_call]
        calls = running[::-1][as_int(x) :]
    elif isinstance(x, List):
        calls = x.data
    else:
        calls = _calls_of(interpreter.last_error)[::-1] if interpreter.last_error else []
    lines = [
        Character(deparse(call, max_lines=max_lines)) if type(call) is Call else call
        for call in calls
    ]
    return Pairlist(lines) if lines else None


@builtin("traceback", visible=False)
def traceback(x: Value = None, max_lines: int = -1) -> Value:
    """Show the calls that were running at the last error, innermost first.

    x: a number, to show the calls running now but for so many.
    max.lines: the most lines to show of each call.

    Example:
        traceback()
    """
    calls = traceback_lines(x, max_lines)
    if calls is None:
        write_lines("No traceback available ")
        return None
    for number, call in zip(range(len(calls), 0, -1), calls.data, strict=True):
        first, *rest = as_strings(call)
        write_lines(f"{number}: {first}", *(" " * len(f"{number}: ") + line for line in rest))
    return calls


@builtin("browser", "debug", "debugonce", "recover")
def debugger(ctx: Context, dots: LazyDots = NO_DOTS) -> None:
    """R's step debugger, which minir does not have: use print() and traceback()."""
    error = unsupported(f"{ctx.generic}()")
    error.hint = "Show values with print() or str(), and after an error, call traceback()."
    raise error


@builtin("undebug", visible=False)
def undebug(dots: LazyDots = NO_DOTS) -> None:
    """Stop debugging a function. In minir none is being debugged, so this does nothing."""


@builtin("isdebugged")
def is_debugged(fun: Value, signature: Value = None) -> bool:
    """Whether a function is being debugged: in minir, never."""
    return False
