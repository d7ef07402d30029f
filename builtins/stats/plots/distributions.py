"""Plots of distributions: quantile plots, densities and step functions."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    LazyDots,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_str,
    default,
    field,
    fields,
    get_attr,
    given_or,
    is_character,
    is_factor,
    length_of,
)

from ...graphics.canvas import canvas
from ...graphics.forwarding import POINT_STYLE, forward, limits_or, only, with_defaults


@builtin("qqnorm", dispatch="generic", visible=False)
def qqnorm(
    y: Value,
    ylim: Value = None,
    main: Value = "Normal Q-Q Plot",
    xlab: Value = "Theoretical Quantiles",
    ylab: Value = "Sample Quantiles",
    plot_it: bool = True,
    datax: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Plot a sample against the quantiles of the normal distribution.

    y: the sample.
    datax: whether the sample goes on the x axis.

    Example:
        qqnorm(precip)
        qqline(precip)
    """
    if is_factor(y) and plot_it:
        raise RError("‘range’ not meaningful for factors")
    if isinstance(y, List):
        call("range", y)  # These refuse a data frame or a list, in R's words.
        call("order", y)
    if is_character(y) and plot_it:
        raise RError("invalid 'ylim' value")
    sample = as_doubles(y)
    count = int((~np.isnan(sample)).sum())
    if not count:
        raise RError("y is empty or has only NAs")
    scores = np.full(len(sample), NA_REAL)
    scores[np.argsort(sample, kind="stable")[:count]] = as_doubles(
        call("qnorm", call("ppoints", count))
    )
    x = Double(scores)
    if plot_it and datax:
        forward("plot.default", y, x, dots, main=main, xlab=ylab, ylab=xlab, xlim=ylim)
    elif plot_it:
        forward("plot.default", x, y, dots, main=main, xlab=xlab, ylab=ylab, ylim=ylim)
    return {"x": y, "y": x} if datax else {"x": x, "y": y}


@builtin("qqline", visible=False)
def qqline(
    y: Value,
    datax: bool = False,
    distribution: Function | Missing = MISSING,
    probs: Double | Missing = MISSING,
    qtype: int = 7,
    dots: Dots = NO_DOTS,
) -> None:
    """Add the line through the quartiles to a quantile plot.

    y: the sample.
    distribution: the quantile function that it is compared with.

    Example:
        qqnorm(precip)
        qqline(precip, col = "red")
    """
    shares = given_or(probs, Double([0.25, 0.75]))
    if len(shares) != 2:
        raise RError("length(probs) == 2 is not TRUE")
    sample = as_doubles(call("quantile", y, shares, names=False, type=qtype, na_rm=True))
    xs, ys = [as_doubles(call(given_or(distribution, "qnorm"), shares)), sample][
        :: -1 if datax else 1
    ]
    slope = (ys[1] - ys[0]) / (xs[1] - xs[0])
    forward("abline", ys[0] - slope * xs[0], slope, dots)


@builtin("qqplot", visible=False)
def qqplot(
    ctx: Context,
    x: Value,
    y: Value,
    plot_it: bool = True,
    xlab: Value | Missing = MISSING,
    ylab: Value | Missing = MISSING,
    dots: Dots = NO_DOTS,
    conf_level: float | None = None,
    conf_args: Value = None,
) -> Value:
    """Plot the quantiles of one sample against those of another, with a band if asked."""
    result = {"x": call("sort", x), "y": call("sort", y)}
    sizes, band = [length_of(sample) for sample in result.values()], fields(conf_args)
    if conf_level is not None:
        exact = default(band.get("exact"), sizes[0] * sizes[1] < 10_000)
        method = {
            "exact": exact,
            "simulate": band.get("simulate.p.value", False),
            "B": band.get("B", 2000),
        }
        distance = call("qsmirnov", conf_level, sizes=Double(sizes), **method)
        result |= _shift_band(sizes[0], as_doubles(result["y"]), distance)
    for name, values in result.items():
        if (size := length_of(values)) > min(sizes):
            thinned = np.interp(
                np.linspace(1, size, min(sizes)), np.arange(1, size + 1), as_doubles(values)
            )
            result[name] = Double(np.where(np.isnan(thinned), NA_REAL, thinned))
    if plot_it:
        titles = {"xlab": given_or(xlab, ctx.label("x")), "ylab": given_or(ylab, ctx.label("y"))}
        forward(
            "plot",
            result["x"],
            result["y"],
            dots,
            **titles,
            **({} if conf_level is None else {"type": "n"}),
        )
    if plot_it and conf_level is not None:
        xs, (bottom, top) = as_doubles(result["x"]), canvas().limits("y")
        low, high = (
            np.nan_to_num(as_doubles(result[name]), nan=edge)
            for name, edge in (("lwr", bottom), ("upr", top))
        )
        forward(
            "polygon",
            np.append(xs, xs[::-1]),
            np.append(low, high[::-1]),
            col=band.get("col"),
            border=band.get("border"),
        )
        forward("points", result["x"], result["y"], only(dots, *POINT_STYLE))
    return result


def _shift_band(count: int, y: Array, distance: float) -> dict[str, Value]:
    """Doksum and Sievers' (1976) band: the y whose share is within a distance of each x's."""
    shares, padded = np.arange(1, count + 1) / count, np.concatenate(([NA_REAL], y, [NA_REAL]))
    ranks = (
        np.ceil((shares - distance) * len(y) - 1e-9),
        np.floor((shares - 1 / count + distance) * len(y) + 1 + 1e-9),
    )
    lower, upper = (Double(padded[rank.clip(0, len(y) + 1).astype(int)]) for rank in ranks)
    return {"lwr": lower, "upr": upper}


@builtin("plot.density", visible=False)
def plot_density(
    x: Value,
    main: Value = None,
    xlab: Value = None,
    ylab: Value = "Density",
    type: Value = "l",
    zero_line: bool = True,
    dots: LazyDots = NO_DOTS,
) -> None:
    """Draw a kernel density estimate."""
    xlab = default(
        xlab, f"N = {as_str(field(x, 'n'))}   Bandwidth = {as_doubles(field(x, 'bw'))[0]:.4g}"
    )
    main = default(main, call("sub", ".default", "", call("deparse", field(x, "call")), fixed=True))
    forward("plot.default", x, dots, main=main, xlab=xlab, ylab=ylab, type=type)
    if zero_line:
        forward("abline", h=0, lwd=0.25, col="gray")


@builtin("plot.stepfun", visible=False)
def plot_stepfun(
    ctx: Context,
    x: Value,
    xval: Double | None = None,
    xlim: Double | None = None,
    ylim: Value = None,
    xlab: Value = "x",
    ylab: Value = "f(x)",
    main: Value = None,
    add: bool = False,
    verticals: bool = True,
    do_points: bool | Missing = MISSING,
    pch: Value = None,
    col: Value = None,
    col_points: Value = None,
    cex_points: Value = None,
    col_hor: Value = None,
    col_vert: Value = None,
    lty: Value = None,
    lwd: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw a step function."""
    steps = x if isinstance(x, Function) else call("ecdf", x)
    knots = as_doubles(call("knots", steps)) if xval is None else xval.data
    if xlim is None and not add:
        margin = (
            max(0.08 * np.ptp(knots), np.median(np.diff(knots)))
            if len(knots) > 1
            else abs(knots[0]) / 16
        )
        low, high = knots.min() - margin, knots.max() + margin
    else:
        low, high = canvas().limits("x") if xlim is None else xlim.data
        margin = high - low
    knots = knots[(knots >= low - margin) & (knots <= high + margin)]
    ends = np.concatenate(([low - margin], knots, [high + margin]))
    levels, at_knots = (
        as_doubles(call(steps, (ends[1:] + ends[:-1]) / 2)),
        as_doubles(call(steps, knots)),
    )
    if not add:
        main = default(main, call("deparse", default(get_attr(steps, "call"), ctx.call)))
        forward(
            "plot",
            NA_REAL,
            NA_REAL,
            dots,
            type="n",
            xlim=(low, high),
            ylim=limits_or(ylim, levels, at_knots),
            xlab=xlab,
            ylab=ylab,
            main=main,
        )
    forward(
        "segments", ends[:-1], levels, ends[1:], levels, col=default(col_hor, col), lty=lty, lwd=lwd
    )
    if default(do_points, len(knots) < 1000):
        forward(
            "points",
            knots,
            at_knots,
            pch=pch,
            cex=default(cex_points, dots.get("cex", canvas().par["cex"])),
            col=default(col_points, col),
        )
    if verticals:
        forward(
            "segments",
            knots,
            levels[:-1],
            knots,
            levels[1:],
            col=default(col_vert, col),
            lty=lty,
            lwd=lwd,
        )
    return {"t": ends, "y": levels}


@builtin("lines.stepfun", visible=False)
def lines_stepfun(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Add a step function to the plot."""
    return forward("plot", x, dots, add=True)


@builtin("plot.ecdf", visible=False)
def plot_ecdf(x: Value, dots: Dots = NO_DOTS, col_01line: Value = "gray70") -> None:
    """Draw an empirical distribution function."""
    forward("plot.stepfun", x, with_defaults(dots, ylab="Fn(x)", verticals=False, pch=19))
    forward("abline", h=(0, 1), col=col_01line, lty=2)
