"""Choosing the power of one variable that makes its relation to another straight."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Value,
    as_doubles,
    as_strings,
    default,
    field,
    fields,
    inherits,
    is_call,
    make_frame,
    unsupported,
)

from ..base.language.frames import refuse
from ..graphics.areas import nth
from ..graphics.forwarding import forward
from ..MASS.fitting import numeric_function
from ..stats.models.anova import response_text
from ..stats.models.frame import model_frame, model_frame_of_fit
from .drawing import PALETTE, draw_points, gridded_plot, key_above, label_points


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
    key: Value = "auto",
    id: Value = False,
    col_lines: Value = MISSING,
    lty_lines: Value = MISSING,
    lwd_lines: Value = 2,
) -> Value:
    """Fit y, or a model's fitted values, to powers of x, or of its response; give each misfit."""
    refuse(dots, "subset", "na.action", "optimal")
    if robust:
        raise unsupported("robust = TRUE")
    unnamed = (value for name, value in dots.items() if not name)
    if inherits(x, "lm"):
        titles, y = (response_text(x), "yhat"), field(x, "fitted.values")
        x, labels = model_frame_of_fit(x).data[0], call("names", y)
    elif is_call(x, "~"):
        frame = model_frame(x, data or next(unnamed, None))
        titles, (y, x) = list(fields(frame))[::-1], frame.data
        labels = call("rownames", frame)
    else:
        titles, y = (ctx.label("x"), "y"), y or next(unnamed, None)
        labels = call("names", y)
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
    inks = call("rep_len", default(col_lines, Character(PALETTE)), len(powers))
    dashes = call("rep_len", default(lty_lines, Double([1, 2, 4, 5, 6])), len(powers))
    for at, power in enumerate(powers):
        curve = up - as_doubles(field(fit(power), "residuals"))
        forward(
            "lines",
            across[order],
            curve[order],
            col=nth(inks, at),
            lty=nth(dashes, at),
            lwd=lwd_lines,
        )

    label_points(across, up, as_strings(call("[", labels, known)), id, "x")
    style = {"lty": dashes, "lwd": lwd_lines, "cex": 0.85}
    if key == "auto":
        key_above(powers.round(2), inks, **style)
        forward("mtext", call("str2expression", 'hat(lambda) * ":"'), adj=0, line=0.2)
    elif key is not None and key is not False:
        forward("legend", key, legend=powers.round(2), col=inks, **style)
    return make_frame({"lambda": powers, "RSS": np.array([*map(misfit, powers)])})
