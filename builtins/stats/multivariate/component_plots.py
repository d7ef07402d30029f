"""Scree plots and biplots."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Integer,
    RError,
    Value,
    as_doubles,
    default,
    field,
    given_or,
    inherits,
    make_matrix,
    warn,
)

from ...graphics.forwarding import forward, limits_or
from .observations import numbered, table_of


@builtin("screeplot", dispatch="generic", visible=False)
def screeplot(
    ctx: Context,
    x: Value,
    npcs: int | None = None,
    type: Literal["barplot", "lines"] = "barplot",
    main: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot the variance of each principal component."""
    spread = field(x, "sdev")
    places = np.arange(npcs or min(10, len(as_doubles(spread)))) + 1
    variances = call("[", call("^", spread, 2.0), places)
    titles = {"main": given_or(main, ctx.label("x")), "ylab": "Variances"}
    if type == "barplot":
        forward("barplot", variances, dots, **titles)
        return
    forward("plot", places, variances, dots, type="b", axes=False, xlab="", **titles)
    call("axis", 2)
    call("axis", 1, at=places, labels=default(call("names", variances), True))


@builtin("plot.prcomp", "plot.princomp", visible=False)
def plot_components(ctx: Context, x: Value, main: Value = MISSING, dots: Dots = NO_DOTS) -> None:
    """Plot the variance of each principal component."""
    call("screeplot.default", x, dots, main=given_or(main, ctx.label("x")))


@builtin("biplot", dispatch="generic", visible=False)
def biplot(
    x: Value,
    y: Value = None,
    var_axes: bool = True,
    col: Value = MISSING,
    cex: Value = MISSING,
    xlabs: Value = None,
    ylabs: Value = None,
    expand: float = 1.0,
    xlim: Value = None,
    ylim: Value = None,
    arrow_len: float = 0.1,
    main: Value = None,
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot observations and variables together, each on its own pair of axes."""
    (points, rows, titles), (tips, variables, _) = table_of(x), table_of(y)
    if points.shape[1] != 2 or tips.shape[1] != 2 or not len(points) or not len(tips):
        raise RError("'x' and 'y' must be matrices with two columns")
    pairs = [call("rep_len", given_or(*pair), 2) for pair in ((col, Integer([1, 2])), (cex, 1.0))]
    styles = [{"col": pairs[0].item(at), "cex": pairs[1].item(at)} for at in (0, 1)]
    near, far = (np.array([-abs(np.nanmin(m, 0)), abs(np.nanmax(m, 0))]) for m in (points, tips))
    if xlim is None and ylim is None:
        near = np.array([[near.min()] * 2, [near.max()] * 2])
    ratio = float((far / near).max()) / expand
    across, up = limits_or(xlim, near[:, 0]), limits_or(ylim, near[:, 1])
    names = titles or ["", ""]
    text = {
        "xlab": default(xlab, names[0]),
        "ylab": default(ylab, names[1]),
        "main": main,
        "sub": sub,
    }
    saved = call("par", pty="s")
    try:
        if main is not None:
            margins = call("par", mar=as_doubles(call("par", "mar")) + [0, 0, 1, 0])
            saved = call("c", saved, margins)
        forward("plot", points, dots, type="n", xlim=across, ylim=up, **text)
        labels = default(xlabs, Character(rows or numbered("", len(points))))
        forward("text", points, dots, labels=labels, **styles[0])
        call("par", new=True)
        limits = {"xlim": np.multiply(across, ratio), "ylim": np.multiply(up, ratio)}
        forward("plot", tips, dots, axes=False, type="n", xlab="", ylab="", **limits)
        for side in (3, 4):
            forward("axis", side, dots, col=styles[1]["col"])
        call("box", col=styles[0]["col"])
        labels = default(ylabs, Character(variables or numbered("Var ", len(tips))))
        forward("text", tips, dots, labels=labels, **styles[1])
        if var_axes:
            forward("arrows", 0.0, 0.0, *(0.8 * tips.T), col=styles[1]["col"], length=arrow_len)
    finally:
        call("par", saved)


@builtin("biplot.prcomp", "biplot.princomp", visible=False)
def biplot_components(
    x: Value,
    choices: Integer | None = None,
    scale: float = 1.0,
    pc_biplot: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Gabriel's biplot of two principal components."""
    choices = choices or Integer([1, 2])
    if len(choices) != 2:
        raise RError("length of choices must be 2")
    names = ("x", "rotation") if inherits(x, "prcomp") else ("scores", "loadings")
    if field(x, names[0]) is None:
        raise RError("object has no scores")
    points, tips = (table_of(call("[", field(x, name), True, choices)) for name in names)
    if not 0 <= scale <= 1:
        warn("'scale' is outside [0, 1]")
    root = len(points.values) ** 0.5
    stretch = (as_doubles(field(x, "sdev"))[choices.data - 1] * root) ** scale
    stretch /= root if pc_biplot else 1
    matrices = (
        make_matrix(points.values / stretch, *points[1:]),
        make_matrix(tips.values * stretch, *tips[1:]),
    )
    call("biplot.default", *matrices, dots)
