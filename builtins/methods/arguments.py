"""Questions about functions and their arguments."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, call, find_function
from minir.runtime.promises import is_missing
from minir.values import NO_DOTS, Function, Value, as_str


@builtin("hasArg")
def has_arg(ctx: Context, name: Promise) -> bool:
    """Whether the running function was given an argument, even through `...`."""
    wanted, frame = as_str(name.expr, "name"), ctx.env
    if wanted in getattr(frame, "function", ctx.function).formals() and wanted in frame.vars:
        return not is_missing(frame, wanted)
    return wanted in frame.get("...", NO_DOTS).names


@builtin("formalArgs")
def formal_args(def_: Function) -> Value:
    """The names of a function's parameters."""
    return call("names", call("formals", def_))


@builtin("existsFunction")
def exists_function(ctx: Context, name: str) -> bool:
    """Whether a function of some name is in scope."""
    return find_function(ctx.env, name) is not None
