"""How high-level functions hand their arguments on to the functions that draw."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime import Context, Promise, call, call_with, force
from minir.runtime.parameters import r_name
from minir.values import (
    DOTS,
    MISSING,
    Array,
    Call,
    Dots,
    Symbol,
    Value,
    as_doubles,
    default,
    is_matrix,
    wrap,
)

from ..grDevices.coordinates import finite_range

POINT_STYLE = ("col", "bg", "pch", "cex", "lty", "lwd")
"""What styles the data, and not the axes, box and titles."""
TITLES = ("main", "sub", "xlab", "ylab")


def forward(function: Value, /, *args: Any, **named: Any) -> Value:
    """Call an R function. `named` overrides any `Dots`, and a tuple is a vector."""
    given = {r_name(name): value for name, value in named.items() if value is not MISSING}
    pairs = [("", arg) for arg in args if not isinstance(arg, Dots)]
    for dots in (arg for arg in args if isinstance(arg, Dots)):
        pairs += [pair for pair in dots.items() if pair[0] not in given and pair[1] is not MISSING]
    pairs += given.items()
    values = [
        value
        if isinstance(value, Promise)
        else wrap(np.array(value) if type(value) is tuple else value)
        for _, value in pairs
    ]
    shown = Call(Symbol(function if isinstance(function, str) else "panel"), [DOTS])
    return call_with(function, values, [name for name, _ in pairs], shown=shown)


def with_defaults(dots: Dots, **defaults: Any) -> Dots:
    """The arguments, and the defaults for those that are not among them."""
    added = {
        r_name(name): value for name, value in defaults.items() if r_name(name) not in dots.names
    }
    return Dots([*dots.values, *added.values()], [*dots.names, *added])


def only(dots: Dots, *names: str) -> Dots:
    return dots.without(*(name for name in dots.names if name not in names))


def forced(dots: Dots) -> Dots:
    return Dots([force(value) for value in dots.values], dots.names, dots.exprs)


def as_written(ctx: Context, name: str, value: Value) -> Value:
    """An argument to hand on, still knowing the expression that labels it."""
    return Promise(ctx.expr(name), ctx.env, value) if ctx.supplied(name) else value


def limits_or(given: Value, *arrays: Array) -> Any:
    """Axis limits as given, or else the range of the finite data."""
    return finite_range(*arrays) if given is None or given is MISSING else as_doubles(given)


def formula_frame(
    formula: Value, data: Value, subset: Value = MISSING, na_action: Value = None
) -> Value:
    """The variables of a plotting formula; rows with missing values stay unless told otherwise."""
    data = call("as.data.frame", data) if is_matrix(data) else default(data, None)
    return call(
        "model.frame", formula, data=data, subset=subset, na_action=default(na_action, "na.pass")
    )
