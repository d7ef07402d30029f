"""What car's plots share: grids, labelled points, smooths, ellipses and arrays of panels."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from minir.runtime import (
    Context,
    builtin,
    call,
    catching_errors,
    invisible,
    muffling,
    visible,
)
from minir.values import (
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_str,
    as_strings,
    default,
    field,
    fields,
    is_character,
    is_scalar_na,
    make_frame,
    make_list,
    make_named,
    unsupported,
    warn,
)

from ..graphics.forwarding import forward, only, with_defaults
from ..stats.models.formula import to_formula
from ..stats.models.lm import Fields

PALETTE = ("black", "blue", "magenta", "cyan", "orange", "gray", "green3", "red")
Chooser = str | Array
"""Which points stand out: "x", "y", "r" (residuals), "mahal", or a score for each."""


@builtin("carPalette")
def car_palette() -> Value:
    """The colours of car's plots."""
    return Character(PALETTE)


def label_of(ctx: Context, name: str) -> str:
    return ctx.label(name) if ctx.supplied(name) else ""


def settings_of(given: Value, **defaults: Value) -> Fields | None:
    """An argument that is FALSE, TRUE or a list of changes to its defaults."""
    return None if given is False or given is None else defaults | fields(given)


def gridded_plot(x: Any, y: Any, dots: Dots = NO_DOTS, **defaults: Value) -> None:
    """An empty plot with a grid; `defaults` give way to the caller's arguments."""
    forward(
        "plot",
        x,
        y,
        with_defaults(dots.without("labels", "grid", "col", "pch", "cex", "lwd"), **defaults),
        type="n",
    )
    if dots.get("grid", True):
        forward("grid", lty=1, equilogs=False)
        call("box")


def draw_points(x: Any, y: Any, dots: Dots = NO_DOTS) -> None:
    forward("points", x, y, only(dots, "col", "bg", "pch", "cex"))


def key_above(labels: Any, col: Any, horiz: bool = True, **style: Any) -> None:
    """A legend of lines in the top margin."""
    left, _, _, top = as_doubles(call("par", "usr"))
    style |= {"col": col, "fill": col, "border": col, "bty": "n", "horiz": horiz, "xpd": NA}
    forward("legend", left, top, legend=labels, yjust=0, **style)


def _scores(x: Array, y: Array, method: Chooser) -> Array:
    if not isinstance(method, str):
        return abs(method)
    if method == "mahal":
        return (np.linalg.qr(np.column_stack((np.ones(len(x)), x, y)))[0] ** 2).sum(1)
    if method not in ("x", "y", "r"):
        raise unsupported(f'the labelling method "{method}"')
    return abs(y) if method == "r" else abs(x - x.mean() if method == "x" else y - y.mean())


def label_points(
    x: Array, y: Array, labels: Any, id: Value, *methods: Chooser, col: Value = "black"
) -> list[int]:
    """Label the points that stand out, and return their positions."""
    options = settings_of(id, n=2, cex=1.0, col=col)
    if options is None or options.get("method") in ("none", "identify"):
        return []
    if (given := options.get("method")) is not None:
        methods = tuple(
            as_str(one) if is_character(one) else as_doubles(one)
            for one in (given.data if isinstance(given, List) else [given])
        )
    ranked = (
        np.argsort(-_scores(x, y, method), kind="stable")[: as_int(options["n"])].tolist()
        for method in methods
    )
    chosen = list(dict.fromkeys(at for best in ranked for at in best))
    if options.get("location", "lr") != "lr":
        raise unsupported('a location of labels other than "lr"')
    labels = as_strings(options["labels"]) if "labels" in options else labels
    for at in chosen:
        forward(
            "text",
            x[at],
            y[at],
            labels[at] if labels else str(at + 1),
            pos=4 if x[at] <= (x.min() + x.max()) / 2 else 2,
            cex=options["cex"],
            col=options["col"],
            xpd=True,
            offset=0.25,
        )
    return chosen


def named_positions(chosen: Sequence[int], labels: Any, numbers: Array | None = None) -> Value:
    """What a plot returns for the points that it labelled."""
    positions = [at + 1 if numbers is None else int(numbers[at]) + 1 for at in chosen]
    names = [labels[at] for at in chosen] if labels else None
    if not chosen:
        return invisible(None)
    return visible(
        make_named(Integer(positions), None if names == [str(at) for at in positions] else names)
    )


def band(x: Array, low: Array, high: Array, col: Value) -> None:
    known = np.isfinite(low + high)
    x, low, high = x[known], low[known], high[known]
    forward(
        "polygon",
        np.append(x, x[::-1]),
        np.append(high, low[::-1]),
        col=call("adjustcolor", col, 0.15),
        border=col,
    )


def local_fit(
    x: Array, y: Array, grid: Array, span: Value, family: str = "symmetric", degree: int = 1
) -> tuple[Array, Array]:
    fit = call(
        "loess",
        to_formula("y ~ x"),
        make_list({"x": x, "y": y}),
        span=span,
        degree=degree,
        family=family,
    )
    return as_doubles(call("predict", fit, make_frame({"x": grid}))), as_doubles(
        field(fit, "residuals")
    )


def smooth_line(
    x: Array, y: Array, smooth: Value, col: Value, lty: int = 1, spread: bool = False, log: str = ""
) -> None:
    """A local regression, and the band of its positive and negative residuals' sizes."""
    if (options := settings_of(smooth, span=2 / 3, spread=spread, family="symmetric")) is None:
        return
    x, y = np.log(x) if "x" in log else x, np.log(y) if "y" in log else y
    grid = np.linspace(x.min(), x.max(), 50)
    shown, back = np.exp(grid) if "x" in log else grid, np.exp if "y" in log else np.asarray
    try:
        with catching_errors(), muffling("warning"):
            curve, errors = local_fit(x, y, grid, options["span"], options["family"])
            forward(
                "lines",
                shown,
                back(curve),
                lwd=options.get("lwd.smooth", 2),
                lty=options.get("lty.smooth", lty),
                col=options.get("col.smooth", col),
            )
            if options.get("var", options["spread"]):
                down, up = (
                    np.sqrt(
                        np.maximum(
                            local_fit(
                                x[side], errors[side] ** 2, grid, options["span"], "gaussian"
                            )[0],
                            0,
                        )
                    )
                    for side in (errors <= 0, errors > 0)
                )
                band(shown, back(curve - down), back(curve + up), col)
    except RError:
        warn("could not fit smooth")


def fitted_line(x: Array, y: Array, robust: bool = False) -> Array:
    """The intercept and slope."""
    return as_doubles(
        field(
            call("MASS::rlm" if robust else "lm.fit", np.column_stack((np.ones(len(x)), x)), y),
            "coefficients",
        )
    )


def ellipse_points(centre: Array, shape: Array, radius: float, segments: int = 51) -> Array:
    angles = np.linspace(0, 2 * math.pi, segments + 1)
    return centre + radius * np.column_stack((np.cos(angles), np.sin(angles))) @ as_array(
        call("chol", shape)
    )


@contextmanager
def panels(count: int, layout: Value, title: Value, headroom: float = 1.5) -> Iterator[None]:
    """Divide the page among several plots, under one title."""
    if count == 1 or is_scalar_na(layout):
        yield
        return
    shape = ((1, 2), (2, 2), (2, 2), (3, 2), (3, 2), (3, 3))[min(count, 7) - 2]
    old = forward(
        "par", mfrow=default(layout, shape), oma=(0, 0, headroom, 0), mar=(5.1, 4.1, 1.1, 2.1)
    )
    try:
        yield
        forward("mtext", title, side=3, outer=True, cex=1.2)
    finally:
        call("par", old)
