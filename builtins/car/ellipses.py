"""Data ellipses and joint confidence regions."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    field,
    inherits,
    make_matrix,
    unsupported,
)

from ..base.language.frames import refuse
from ..graphics.forwarding import forward
from ..stats.models.intervals import chosen_names
from .drawing import draw_points, ellipse_points, gridded_plot, label_of
from .hypotheses import estimates_of, supplied_covariance


@builtin("dataEllipse", visible=False)
def data_ellipse(
    ctx: Context,
    x: Double,
    y: Double | None = None,
    levels: Value = MISSING,
    dots: Dots = NO_DOTS,
    add: bool = False,
    plot_points: bool = True,
    col: Value = "blue",
    fill: bool = False,
    fill_alpha: float = 0.3,
) -> Value:
    """Ellipses that hold given shares of a bivariate normal sample."""
    refuse(dots, "draw", "log", "segments", "data")
    if dots.get("robust") or "groups" in dots.names or "weights" in dots.names:
        raise unsupported("a robust, weighted or grouped dataEllipse()")
    points, shares = (
        as_array(x) if y is None else np.column_stack((x.data, y.data)),
        as_doubles(default(levels, Double([0.5, 0.95]))),
    )
    radii = np.sqrt(2 * as_doubles(call("qf", shares, 2, len(points) - 1)))
    if not add:
        gridded_plot(points[:, 0], points[:, 1], dots, xlab=ctx.label("x"), ylab=label_of(ctx, "y"))
    if plot_points:
        draw_points(points[:, 0], points[:, 1], dots)
    outlines = [
        _outline(points.mean(0), np.cov(points.T), radius, col, fill * fill_alpha)
        for radius in radii
    ]
    return (
        outlines[0]
        if len(outlines) == 1
        else dict(zip(as_strings(Double(shares)), outlines, strict=True))
    )


def _outline(centre: Array, shape: Array, radius: float, col: Value, alpha: float) -> Value:
    points = ellipse_points(centre, shape, radius)
    forward("polygon", points, border=col, lwd=2, col=call("adjustcolor", col, alpha))
    forward("points", centre[0], centre[1], pch=19, cex=1.5, col=col)
    return make_matrix(points, None, ["x", "y"])


@builtin("confidenceEllipse", visible=False)
def confidence_ellipse(
    model: Value,
    which_coef: Value = MISSING,
    dots: Dots = NO_DOTS,
    levels: float = 0.95,
    Scheffe: bool = False,
    col: Value = "blue",
    fill: bool = False,
    fill_alpha: float = 0.3,
    add: bool = False,
) -> Value:
    """The joint confidence region of two coefficients."""
    refuse(dots, "L", "dfn", "chisq", "draw", "segments")
    supplied = supplied_covariance(model, dots.get("vcov.", dots.get("vcov")))
    beta, covariance, names = estimates_of(model, supplied)
    dots = dots.without("vcov.", "vcov")
    chosen = [
        names.index(name)
        for name in chosen_names(
            names, default(which_coef, Integer([1, 2] if len(names) == 2 else [2, 3]))
        )
    ]
    count, df = (
        len(beta) - 1 if Scheffe else 2,
        math.inf if inherits(model, "glm") else field(model, "df.residual"),
    )
    region = (
        beta[chosen],
        covariance[np.ix_(chosen, chosen)],
        math.sqrt(count * call("qf", levels, count, df)),
    )
    if not add:
        xs, ys = ellipse_points(*region).T
        gridded_plot(
            xs,
            ys,
            dots,
            xlab=f"{names[chosen[0]]} coefficient",
            ylab=f"{names[chosen[1]]} coefficient",
        )
    return _outline(*region, col, fill * fill_alpha)
