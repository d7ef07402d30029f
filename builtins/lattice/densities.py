"""lattice's density, violin and quantile plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    LazyDots,
    RError,
    Symbol,
    Value,
    as_doubles,
    default,
    field,
    fields,
    is_numeric,
    levels_of,
    make_list,
    names_of,
    unsupported,
)

from ..graphics.areas import nth
from ..grDevices.coordinates import numbers_of
from ..grDevices.painter import finite_runs
from .distributions import one_sided
from .primitives import active_panel, draw_series, look
from .scatter import series_key
from .trellis import Arguments, make_trellis, read_formula

_DENSITY_OPTIONS = ("bw", "adjust", "kernel", "window", "width", "n", "from", "to", "cut")


def _curve(x: Array, arguments: Arguments) -> tuple[Array, Array]:
    """A kernel density estimate; empty for fewer than two values."""
    x = x[np.isfinite(x)]
    if len(x) < 2:
        return np.empty(0), np.empty(0)
    options = fields(arguments.get("darg")) | {
        name: arguments[name] for name in _DENSITY_OPTIONS if name in arguments
    }
    curve = call("density", x, **options)
    return as_doubles(field(curve, "x")), as_doubles(field(curve, "y"))


def _samples(packet: Arguments) -> list[Array]:
    """A packet's values, group by group."""
    if packet.get("groups") is None:
        return [numbers_of(packet["x"])]
    return [
        as_doubles(part)
        for part in call(
            "split", numbers_of(packet["x"]), call("[", packet["groups"], packet["subscripts"])
        ).data
    ]


@builtin("densityplot", dispatch="generic")
def densityplot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """Kernel density estimates of `~ x | group`, with the values marked below."""
    variables = read_formula(ctx, one_sided(ctx, x), data, dots)._replace(y=None, ylab="Density")
    if "weights" in variables.options:
        raise unsupported("'weights' in densityplot()")

    def extent(packet: Arguments) -> tuple[Value, Value]:
        xs, ys = zip(*(_curve(sample, packet) for sample in _samples(packet)), strict=True)
        return Double(np.concatenate([numbers_of(packet["x"]), *xs])), Double(
            np.concatenate([[0], *ys])
        )

    return make_trellis(
        ctx, variables, "panel.densityplot", extent, {"points": False, "lines": True}
    )


def _by_groups(function: str, x: Value, groups: Value, dots: Dots, **named: Value) -> None:
    call("lattice::panel.superpose", x, dots, groups=groups, panel_groups=function, **named)


def _inks(dots: Dots) -> tuple[dict[str, Any], dict[str, Any]]:
    return look("plot.symbol", dots, col=dots.get("col.symbol")), look(
        "plot.line", dots, col=dots.get("col.line")
    )


@builtin("panel.densityplot", visible=False)
def panel_densityplot(
    x: Value,
    dots: Dots = NO_DOTS,
    plot_points: Value = "jitter",
    ref: bool = False,
    groups: Value = None,
) -> None:
    """Draw a panel's density curve."""
    if ref:
        call("lattice::panel.refline", h=0.0)
    if groups is not None:
        return _by_groups("panel.densityplot", x, groups, dots, plot_points=plot_points)
    values, (symbol, line) = numbers_of(x), _inks(dots)
    draw_series(*_curve(values, dots.named()), "l", symbol, line)
    if plot_points == "rug":
        call("lattice::panel.rug", values, col=line["col"])
    elif plot_points and len(values):
        reach = 0.01 * np.ptp(active_panel().ylim) * (plot_points == "jitter")
        draw_series(
            values, as_doubles(call("runif", len(values), -reach, reach)), "p", symbol, line
        )


@builtin("panel.mathdensity", visible=False)
def panel_mathdensity(
    dmath: Value = "dnorm", args: Value = None, n: int = 50, dots: Dots = NO_DOTS
) -> None:
    """Add a theoretical density to the panel."""
    x = np.linspace(active_panel().xlim[0], active_panel().xlim[1], n)
    y = call(dmath, x, Dots(args.data, names_of(args)) if args else NO_DOTS)
    draw_series(x, as_doubles(y), "l", {}, look("reference.line", dots, col=dots.get("col.line")))


@builtin("panel.violin", visible=False)
def panel_violin(
    x: Value,
    y: Value,
    box_ratio: float = 1.0,
    box_width: float | None = None,
    horizontal: bool = True,
    varwidth: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw each category's density, mirrored about its line."""
    panel, order, style = active_panel(), 1 if horizontal else -1, look("plot.polygon", dots)
    values, places = (numbers_of(x), numbers_of(y))[::order]
    curves = {place: _curve(values[places == place], dots.named()) for place in np.unique(places)}
    tallest = max((heights.max(initial=0) for _, heights in curves.values()), default=0)
    for at, (place, (along, heights)) in enumerate(curves.items()):
        reach = (
            heights
            / (tallest if varwidth else heights.max(initial=0))
            * default(box_width, box_ratio / (1 + box_ratio))
            / 2
        )
        xs, ys = (np.append(along, along[::-1]), place + np.append(reach, -reach[::-1]))[::order]
        panel.paths(
            *finite_runs(panel.x(xs), panel.y(ys)),
            style | {"col": style["border"]},
            nth(style["col"], at),
            True,
        )


def _quantile_pairs(x: Array, distribution: Value, f_value: Value) -> tuple[Array, Array]:
    x = np.sort(x[~np.isnan(x)])
    if not len(x):
        return x, x
    chances = f_value if is_numeric(f_value) else call(default(f_value, "ppoints"), len(x))
    return as_doubles(
        call(default(distribution, "qnorm"), chances)
    ), x if f_value is None else np.quantile(x, as_doubles(chances))


@builtin("qqmath", dispatch="generic")
def qqmath(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """The sorted values of `~ x | group` against the quantiles of a `distribution`."""
    variables = read_formula(ctx, one_sided(ctx, x), data, dots)
    name = call(
        "deparse1",
        dict(zip(dots.names, dots.exprs, strict=True)).get("distribution", Symbol("qnorm")),
    )

    def extent(packet: Arguments) -> tuple[Value, Value]:
        xs, ys = zip(
            *(
                _quantile_pairs(sample, packet.get("distribution"), packet.get("f.value"))
                for sample in _samples(packet)
            ),
            strict=True,
        )
        return Double(np.concatenate(xs)), Double(np.concatenate(ys))

    return make_trellis(
        ctx,
        variables._replace(y=None, xlab=name, ylab=variables.xlab),
        "panel.qqmath",
        extent,
        series_key(variables.options),
    )


@builtin("panel.qqmath", visible=False)
def panel_qqmath(
    x: Value,
    f_value: Value = None,
    distribution: Value = "qnorm",
    groups: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a panel's quantile plot."""
    if groups is not None:
        return _by_groups(
            "panel.qqmath", x, groups, dots, f_value=f_value, distribution=distribution
        )
    call("lattice::panel.xyplot", *_quantile_pairs(numbers_of(x), distribution, f_value), dots)


@builtin("panel.qqmathline", visible=False)
def panel_qqmathline(
    x: Value,
    y: Value = None,
    distribution: Value = "qnorm",
    probs: Value = MISSING,
    groups: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add the line through the quartiles to a quantile plot."""
    if groups is not None:
        return _by_groups(
            "panel.qqmathline", x, groups, dots, distribution=distribution, probs=probs
        )
    call(
        "lattice::panel.lmline",
        *_quantile_pairs(
            numbers_of(default(y, x)), distribution, default(probs, Double([0.25, 0.75]))
        ),
        dots,
    )


@builtin("prepanel.qqmathline")
def prepanel_qqmathline(x: Value, distribution: Value = "qnorm", dots: Dots = NO_DOTS) -> Value:
    """The limits that a quantile plot needs."""
    return dict(
        zip(("xlim", "ylim"), _quantile_pairs(numbers_of(x), distribution, None), strict=True)
    )


def _two_samples(x: Value, y: Value) -> tuple[Array, Array]:
    values, codes = numbers_of(x), numbers_of(y)
    samples = [values[(codes == code) & ~np.isnan(values)] for code in (1, 2)]
    chances = call("ppoints", max(map(len, samples)), a=1.0)
    first, second = (as_doubles(call("quantile", sample, chances)) for sample in samples)
    return first, second


@builtin("qq", dispatch="generic")
def qq(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """The quantiles of one sample against another's, from `two_levels ~ x | group`."""
    variables = read_formula(ctx, x, data, dots)
    factor = call("factor", call("[", variables.y, variables.kept))
    if len(levels := levels_of(factor)) != 2:
        raise RError("y must have exactly 2 levels")
    variables = variables._replace(
        y=call("factor", variables.y, levels=Character(levels)), xlab=levels[0], ylab=levels[1]
    )
    parts = fields(
        make_trellis(ctx, variables, "panel.qq", lambda packet: (packet["x"], packet["x"]))
    )
    parts["panel.args"] = [
        dict(zip("xy", _two_samples(field(packet, "x"), field(packet, "y")), strict=True))
        for packet in parts["panel.args"].data
    ]
    return make_list(parts, "trellis")


@builtin("panel.qq", visible=False)
def panel_qq(dots: Dots = NO_DOTS) -> None:
    """Draw two samples' quantiles and the line of equality."""
    call("lattice::panel.refline", 0.0, 1.0)
    call("lattice::panel.xyplot", dots)
