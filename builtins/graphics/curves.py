"""Drawing functions."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.graphics import Devices
from minir.runtime import Context, Promise, builtin, call, evaluate
from minir.values import (
    NO_DOTS,
    Call,
    Dots,
    Double,
    Environment,
    Function,
    LazyDots,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    current,
    default,
    length_of,
    warn,
)

from .canvas import canvas
from .forwarding import forward, with_defaults


@builtin("curve", visible=False)
def curve(
    ctx: Context,
    expr: Promise,
    from_: float | None = None,
    to: float | None = None,
    n: int = 101,
    add: Value = False,
    type: Value = "l",
    xname: str = "x",
    xlab: Value = None,
    ylab: Value = None,
    log: str | None = None,
    xlim: Double | None = None,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Draw a function, or an expression in x.

    expr: a function's name, or an expression in x.
    from: where the curve starts.
    to: where it ends.
    add: whether to add it to the current plot.

    Example:
        curve(dnorm(x, sd = 2), -6, 6)
        curve(dt(x, df = 2), add = TRUE, lty = 2)
    """
    body = expr.expr
    if isinstance(body, Symbol):
        body = Call(body, [Symbol(xname)])
    elif not isinstance(body, Call) or xname not in as_strings(call("all.vars", body)):
        raise RError(f"'expr' must be a function, or a call or an expression containing '{xname}'")
    scope = Environment(ctx.env)

    def heights(x: Value) -> Value:
        scope.set(xname, x)
        return evaluate(body, scope)

    labels = with_defaults(
        dots, xlab=default(xlab, xname), ylab=default(ylab, call("deparse", body))
    )
    return _draw_curve(heights, from_, to, n, add, type, log, xlim, labels)


def _draw_curve(
    heights: Callable[[Value], Value],
    start: float | None,
    end: float | None,
    count: int,
    add: Value,
    kind: Value,
    log: str | None,
    xlim: Double | None,
    dots: Dots,
) -> Value:
    adding = as_doubles(add)[0]
    if current().state(Devices).number == 1 and adding != 0:
        if adding == 1:
            warn("'add' will be ignored as there is no existing plot")
        adding = 0
    state = canvas()
    ends = (0.0, 1.0)
    if xlim is not None:
        ends = xlim.data
    elif adding != 0:
        low, high = state.ends("x")
        margin = (high - low) / 27 if state.par["xaxs"] == "r" else 0
        ends = state.unlogged("x", np.array([low + margin, high - margin]))
    start, end = default(start, ends[0]), default(end, ends[1])
    log = default(log, "x" if adding != 0 and state.par["xlog"] else "")
    if "x" in (log or ""):
        if min(start or 0, end or 0) <= 0:
            raise RError("'from' and 'to' must be > 0 with log=\"x\"")
        x = call("exp", call("seq.int", call("log", start), call("log", end), length_out=count))
    else:
        x = call("seq.int", start, end, length_out=count)
    y = heights(x)
    if length_of(y) != length_of(x):
        raise RError("'expr' did not evaluate to an object of length 'n'")
    if adding == 1:
        forward("lines", x, y, dots, type=kind)
    else:
        forward("plot", x, y, dots, type=kind, xlim=xlim, log=log)
    return {"x": x, "y": y}


@builtin("plot.function", visible=False)
def plot_function(
    ctx: Context,
    x: Function,
    y: float | None = None,
    to: float | None = None,
    from_: float | None = None,
    xlim: Double | None = None,
    ylab: Value = None,
    dots: LazyDots = NO_DOTS,
    n: int = 101,
    add: Value = False,
    type: Value = "l",
    log: str | None = None,
) -> Value:
    """Draw a function of one number."""
    labels = with_defaults(dots, xlab="x", ylab=default(ylab, ctx.label("x")))
    return _draw_curve(
        lambda at: call(x, at), default(from_, y), to, n, add, type, log, xlim, labels
    )
