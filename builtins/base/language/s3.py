"""S3 dispatch from R code."""

from __future__ import annotations

from minir.runtime import Context, Frame, builtin
from minir.runtime.builtin import with_promises
from minir.runtime.conditions import Return
from minir.runtime.dispatch import (
    call_next_method,
    dispatch_frame,
    guess_dispatch,
)
from minir.values import MISSING, NO_DOTS, LazyDots, RError, Value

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
    return call_next_method(dispatch, args, frame.names, dots.named(), frame.call, frame)
