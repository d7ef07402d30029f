"""`plot` for a fitted model: which diagnostic plots to draw, and their captions."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_strings,
    default,
    field,
    given_or,
    inherits,
    length_of,
    make_call,
)

from ...graphics.areas import nth
from ...graphics.canvas import canvas
from ...graphics.forwarding import forward
from .diagnostics import LEVERAGE, Diagnostics

_ODDS = make_call("/", LEVERAGE, make_call("(", make_call("-", 1.0, LEVERAGE)))
_CAPTIONS = List(
    [
        "Residuals vs Fitted",
        "Q-Q Residuals",
        "Scale-Location",
        "Cook's distance",
        "Residuals vs Leverage",
        make_call("*", "Cook's dist vs Leverage* ", _ODDS),
    ]
)


def _model_caption(fit: Value) -> str:
    made = field(fit, "call")
    if made is None:
        return ""
    if "formula" in made.names:
        made = Call(made.function, [made.args[made.names.index("formula")]])
    first, *rest = as_strings(call("deparse", made, width_cutoff=80))
    return f"{first[:75]} ..." if rest or len(first) > 75 else first


@builtin("plot.lm", visible=False)
def plot_lm(
    x: Value,
    which: Double | Missing = MISSING,
    caption: Value | Missing = MISSING,
    panel: Value = None,
    sub_caption: Value = None,
    main: Value = "",
    ask: bool = False,
    dots: Dots = NO_DOTS,
    id_n: int | None = 3,
    labels_id: Value | Missing = MISSING,
    cex_id: float = 0.75,
    qqline: bool = True,
    cook_levels: Value | Missing = MISSING,
    cook_col: Value = 8.0,
    cook_lty: Value = 2.0,
    cook_legendChanges: Value | Missing = MISSING,
    add_smooth: bool = True,
    iter_smooth: int | None = None,
    label_pos: Value | Missing = MISSING,
    cex_caption: float = 1.0,
    cex_oma_main: float = 1.25,
    extend_ylim_f: Value = 0.08,
) -> None:
    """Draw plots that check a model's assumptions.

    x: the fitted model.
    which: any of 1 (residuals against fitted values), 2 (normal quantiles), 3 (spread),
        4 (Cook's distances), 5 (residuals against leverage) and 6 (distances against leverage).
    id.n: how many extreme cases to label.

    Example:
        par(mfrow = c(2, 2))
        plot(lm(dist ~ speed, data = cars))
    """
    chosen = sorted(set((1, 2, 3, 5) if which is MISSING else which.data.tolist()))
    if not all(1 <= number <= 6 for number in chosen):
        raise RError("'which' must be in 1:6")
    if inherits(x, "mlm"):
        raise RError("'plot.mlm' is not implemented yet")
    settings = {
        "main": main,
        "panel": panel,
        "smooth": add_smooth,
        "iterations": iter_smooth,
        "count": id_n or 0,
    }
    settings |= {
        "cex": cex_id,
        "sides": given_or(label_pos, Double([4, 2])),
        "extend": extend_ylim_f,
        "qqline": qqline,
    }
    settings |= {
        "levels": given_or(cook_levels, Double([0.5, 1])),
        "pen": {"col": cook_col, "lty": cook_lty},
    }
    plots = Diagnostics(
        x, labels_id, dots, settings | {"legend": given_or(cook_legendChanges, List([]))}
    )
    if not 0 <= (id_n or 0) <= len(plots.fitted):
        raise RError(f"'id.n' must be in {{1,..,{len(plots.fitted)}}}")
    state, captions, sub_caption = (
        canvas(),
        given_or(caption, _CAPTIONS),
        default(sub_caption, _model_caption(x)),
    )
    alone = state.regions.layout.figures == 1
    simple = {
        1: plots.against_fitted,
        2: plots.quantiles,
        3: plots.spread,
        4: plots.distances,
        6: plots.distance_against_leverage,
    }
    for number in map(int, chosen):
        heading = nth(captions, number - 1) if length_of(captions) >= number else None
        if number in simple:
            simple[number]()
        elif np.ptp(plots.leverage) > 1e-10 * plots.leverage.mean():
            plots.against_leverage(plots.standardized())
        elif plots.against_levels(plots.standardized()):
            heading = (
                "Constant Leverage:\n Residuals vs Factor Levels" if caption is MISSING else heading
            )
        else:
            continue
        if alone:
            forward("title", dots, sub=sub_caption)
        if heading is not None:
            forward("mtext", heading, 3, 0.25, cex=cex_caption)
    if not alone and state.get("oma")[2] >= 1:
        forward("mtext", sub_caption, outer=True, cex=cex_oma_main)
