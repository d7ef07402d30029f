"""lattice's plots of one variable's distribution: histograms and box plots."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call, choose
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Double,
    LazyDots,
    Value,
    as_bool,
    as_doubles,
    default,
    field,
    is_call,
    is_factor,
    length_of,
    levels_of,
    make_call,
    make_factor,
)

from ..graphics.areas import nth
from ..grDevices.coordinates import numbers_of
from ..grDevices.painter import together
from ..grDevices.summaries import box_summary
from .primitives import active_panel, look
from .trellis import Arguments, Variables, make_trellis, read_formula

_HEIGHT_TITLES = {"percent": "Percent of Total", "count": "Count", "density": "Density"}


def one_sided(ctx: Context, x: Value) -> Value:
    """A formula as it is, and plain numbers as `~ x`."""
    return x if is_call(x, "~") else make_call("~", ctx.expr("x"))


@builtin("do.breaks")
def do_breaks(endpoints: Double, nint: int) -> Value:
    """The edges of equal bins between two ends."""
    return endpoints.data[0] + np.diff(endpoints.data) * np.arange(nint + 1) / nint


def _bars(x: Value, breaks: Value, kind: str) -> tuple[Array, Array]:
    if not np.isfinite(numbers_of(x)).any():
        return np.empty(0), np.empty(0)
    counted = call("hist", numbers_of(x), breaks=default(breaks, "Sturges"), plot=False)
    heights = as_doubles(field(counted, "density" if kind == "density" else "counts"))
    return as_doubles(field(counted, "breaks")), heights * (
        100 / length_of(x) if kind == "percent" else 1
    )


@builtin("histogram", dispatch="generic")
def histogram(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """Histograms of `~ x | group`, in percentages, counts or densities as `type` says."""
    variables = read_formula(ctx, one_sided(ctx, x), data, dots)
    options, values = variables.options, numbers_of(variables.x)[variables.kept]
    breaks = options.get("breaks")
    if "breaks" not in options and is_factor(variables.x):
        breaks = Double(np.arange(len(levels_of(variables.x)) + 1) + 0.5)
    elif "breaks" not in options:
        ends = options.get("endpoints", call("extendrange", values[np.isfinite(values)], f=0.04))
        breaks = call(
            "lattice::do.breaks",
            ends,
            options.get("nint", options.get("n", round(np.log2(len(values)) + 1))),
        )
    uneven = length_of(breaks) < 2 or not np.allclose(np.diff(as_doubles(breaks), 2), 0)
    kind = choose(options.get("type", "density" if uneven else "percent"), tuple(_HEIGHT_TITLES))

    def extent(packet: Arguments) -> tuple[Value, Value]:
        edges, heights = _bars(packet["x"], breaks, kind)
        return packet["x"] if is_factor(packet["x"]) else Double(edges), Double([0, *heights])

    variables = variables._replace(y=None, ylab=_HEIGHT_TITLES[kind])
    return make_trellis(ctx, variables, "panel.histogram", extent, breaks=breaks, type=kind)


@builtin("panel.histogram", visible=False)
def panel_histogram(
    x: Value,
    breaks: Value = None,
    type: Literal["density", "percent", "count"] = "density",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a panel's histogram."""
    panel, style, (edges, heights) = (
        active_panel(),
        look("plot.polygon", dots),
        _bars(x, breaks, type),
    )
    panel.rects(
        panel.x(edges[:-1]),
        panel.y(0),
        panel.x(edges[1:]),
        panel.y(heights),
        style | {"col": style["border"]},
        style["col"],
    )


def by_category(variables: Variables) -> tuple[Variables, bool]:
    """The variables with a factor on one axis, and whether that is the y axis."""
    if variables.y is None:
        variables = variables._replace(y=make_factor(np.ones(length_of(variables.x)), [""]))
    horizontal = as_bool(
        variables.options.get("horizontal", is_factor(variables.y) or not is_factor(variables.x))
    )
    plain = {"y" if horizontal else "x": {"tck": 0.0, "alternating": False}}
    variables = variables._replace(scales=plain)
    if horizontal:
        return variables._replace(
            y=call("as.factor", variables.y),
            ylab=None if is_factor(variables.y) else variables.ylab,
        ), True
    return variables._replace(
        x=call("as.factor", variables.x), xlab=None if is_factor(variables.x) else variables.xlab
    ), False


@builtin("bwplot", dispatch="generic")
def bwplot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """Box plots of `factor ~ x | group` or `y ~ factor | group`."""
    variables, horizontal = by_category(read_formula(ctx, one_sided(ctx, x), data, dots))
    return make_trellis(
        ctx,
        variables,
        "panel.bwplot",
        lambda packet: (packet["x"], packet["y"]),
        horizontal=horizontal,
    )


@builtin("panel.bwplot", visible=False)
def panel_bwplot(
    x: Value,
    y: Value,
    box_ratio: float = 1.0,
    box_width: float | None = None,
    horizontal: bool = True,
    pch: Value = None,
    col: Value = None,
    cex: Value = None,
    fill: Value = None,
    varwidth: bool = False,
    notch: bool = False,
    dots: Dots = NO_DOTS,
    coef: float = 1.5,
    do_out: bool = True,
) -> None:
    """Draw a panel's boxes and whiskers."""
    panel, order = active_panel(), 1 if horizontal else -1
    values, groups = (numbers_of(x), numbers_of(y))[::order]
    places, sizes = np.unique(groups[~np.isnan(groups)], return_counts=True)

    def on_page(along: Any, across: Any) -> tuple[Array, Array]:
        xs, ys = together(along, across)[::order]
        return panel.x(xs), panel.y(ys)

    for at, (place, size) in enumerate(zip(places, sizes, strict=True)):
        own = values[groups == place]
        (low, lower, median, upper, high), _, (start, end), beyond = box_summary(own, coef)
        half = (
            default(box_width, box_ratio / (1 + box_ratio))
            / 2
            * (np.sqrt(size / sizes.max()) if varwidth else 1)
        )
        along = [lower, max(start, lower), median, min(end, upper), upper]
        reach = half * np.array([1, 1, 0.5 if notch else 1, 1, 1])
        box, umbrella = look("box.rectangle", fill=nth(fill, at)), look("box.umbrella")
        panel.paths(
            *on_page(along + along[::-1], place + np.append(reach, -reach)),
            np.array([10]),
            box,
            box["bg"],
            True,
        )
        panel.segments(*on_page([low, high], place), *on_page([lower, upper], place), umbrella)
        panel.segments(
            *on_page([low, high], place - half), *on_page([low, high], place + half), umbrella
        )
        if pch == "|":
            panel.polyline(*on_page(median, place + reach[2] * np.array([-1, 1])), box)
        else:
            panel.symbols(
                *on_page(median, place), look("box.dot", pch=pch, col=nth(col, at), cex=cex)
            )
        if do_out:
            panel.symbols(*on_page(own[beyond], place), look("plot.symbol"))
