"""S3 dispatch from R code."""

from __future__ import annotations

from minir.runtime import Context, Frame, Promise, builtin
from minir.runtime.builtin import with_promises
from minir.runtime.conditions import Return
from minir.runtime.dispatch import (
    call_next_method,
    dispatch_frame,
    guess_dispatch,
)
from minir.runtime.matching import match_names
from minir.values import MISSING, NO_DOTS, LazyDots, RError, Symbol, Value

from .frames import frame_numbered


@builtin("UseMethod", primitive=True, visible=None)
def use_method_(ctx: Context, generic: Value, object: Value = MISSING) -> Value:
    """Hand the current call to the method for the class of its first argument."""
    frame = ctx.env
    if not isinstance(frame, Frame):
        raise RError("UseMethod called from outside a function")
    if type(generic) is not str:
        raise RError("'generic' argument must be a character string")
    raise Return(frame, dispatch_frame(generic, frame, object))


@builtin("NextMethod", visible=None)
def next_method(
    ctx: Context, generic: str | None = None, object: Value = None, dots: LazyDots = NO_DOTS
) -> Value:
    """From inside a method, call the method for the next class."""
    frame = frame_numbered(0, ctx.env)
    if not isinstance(frame, Frame):
        raise RError("NextMethod called from outside a method dispatch")
    args = list(with_promises(frame.args, frame.call, frame.caller))
    dispatch = frame.dispatch or guess_dispatch(frame.call.name or "", args, generic)
    # An argument goes on as the method's own parameter, with any change made to that.
    for formal, at in match_names(tuple(frame.function.formals()), frame.names).positions.items():
        if dispatch.generic in ("$", "$<-") and at == 1:
            args[at] = frame.get(formal)
        elif args[at] is not MISSING:
            args[at] = Promise(Symbol(formal), frame)
    extras = [arg for name, arg in dots.items() if not name and not any(arg is old for old in args)]
    names = frame.names + ("",) * len(extras)
    return call_next_method(dispatch, args + extras, names, dots.named(), frame.call, frame)
