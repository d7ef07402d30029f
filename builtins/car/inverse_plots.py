"""Choosing the power of one variable that makes its relation to another straight."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Value,
    as_doubles,
    default,
    field,
    fields,
    inherits,
    is_call,
    make_frame,
    unsupported,
)

from ..graphics.forwarding import forward
from ..MASS.fitting import numeric_function, refuse
from ..stats.models.anova import response_text
from ..stats.models.frame import model_frame, model_frame_of_fit
from .drawing import PALETTE, draw_points, gridded_plot


@builtin("inverseResponsePlot", "invResPlot", "invTranPlot")
def inverse_plot(
    ctx: Context,
    x: Value,
    dots: Dots = NO_DOTS,
    y: Value = None,
    data: Value = None,
    lambda_: Value = MISSING,
    family: Literal["bcPower", "yjPower"] = "bcPower",
    robust: bool = False,
    key: Value = True,
) -> Value:
    """Fit y, or a model's fitted values, to powers of x, or of its response; give each misfit."""
    refuse(dots, "subset", "na.action", "optimal")
    if robust:
        raise unsupported("robust = TRUE")
    unnamed = (value for name, value in dots.items() if not name)
    if inherits(x, "lm"):
        titles, x, y = (
            (response_text(x), "yhat"),
            model_frame_of_fit(x).data[0],
            field(x, "fitted.values"),
        )
    elif is_call(x, "~"):
        frame = model_frame(x, data or next(unnamed, None))
        titles, (y, x) = list(fields(frame))[::-1], frame.data
    else:
        titles, y = (ctx.label("x"), "y"), y or next(unnamed, None)
    known = call("complete.cases", x, y)
    across, up = (as_doubles(call("[", values, known)) for values in (x, y))
    given = as_doubles(default(lambda_, next(unnamed, Double([-1, 0, 1]))))

    def fit(power: Array) -> Value:
        return call("lm.fit", call("cbind", 1, call(f"car::{family}", across, power)), up)

    def misfit(power: Array) -> float:
        return call("sum", as_doubles(field(fit(power), "residuals")) ** 2)

    best = call("optimize", numeric_function(misfit), lower=-10.0, upper=10.0)
    powers, order = np.append(field(best, "minimum"), given), np.argsort(across)
    gridded_plot(across, up, dots.without(""), xlab=titles[0], ylab=titles[1])
    draw_points(across, up, dots)
    inks = tuple(np.resize(PALETTE[1:], len(powers)).tolist())
    for at, power in enumerate(powers):
        curve = up - as_doubles(field(fit(power), "residuals"))
        forward("lines", across[order], curve[order], col=inks[at], lty=at + 1, lwd=2)
    if key:
        style = {"col": inks, "lty": np.arange(len(inks)) + 1, "bty": "n", "horiz": True}
        forward("legend", "top", legend=powers.round(2), **style)
    return make_frame({"lambda": powers, "RSS": np.array([*map(misfit, powers)])})
