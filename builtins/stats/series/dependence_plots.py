"""Plots of autocorrelations, spectra and kernels."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, message
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    default,
    field,
    get_attr,
    given_or,
    warn,
)

from ...graphics.forwarding import forward, limits_or, with_defaults
from .kernels import weights_of
from .plots import parameters
from .spectra import tapered
from .times import column_count, columns_of, timing

_MEASURES = {"correlation": "ACF", "covariance": "ACF (cov)", "partial": "Partial ACF"}


@builtin("plot.acf", visible=False)
def plot_acf(
    x: Value,
    ci: float = 0.95,
    type: str = "h",
    xlab: Value = "Lag",
    ylab: Value = None,
    ylim: Value = None,
    main: Value = None,
    ci_col: Value = "blue",
    ci_type: Literal["white", "ma"] = "white",
    max_mfrow: int = 6,
    ask: Value = None,
    mar: Value = MISSING,
    oma: Value = MISSING,
    mgp: Value = MISSING,
    xpd: Value = MISSING,
    cex_main: Value = MISSING,
    verbose: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot correlations by lag, with the limits that white noise would mostly keep within."""
    table, lags, kind = (
        as_array(field(x, "acf")),
        as_array(field(x, "lag")),
        as_str(field(x, "type")),
    )
    width, limited = table.shape[1], ci > 0 and kind != "covariance"
    names = as_strings(default(field(x, "snames"), f"Series  {as_str(field(x, 'series'))}"))
    limit = (
        as_float(call("qnorm", (1 + ci) / 2)) / math.sqrt(as_float(field(x, "n.used")))
        if limited
        else 0.0
    )
    widening = limited and ci_type == "ma" and kind == "correlation"
    if widening and lags[0, 0, 0] != 0:
        warn('can use ci.type="ma" only if first lag is 0')
        widening = False
    bands = limit * np.sqrt(np.cumsum(np.insert(2 * table[1:] ** 2, 0, 1, axis=0), axis=0))[:-1]
    reach = bands.max(initial=limit) if widening else limit
    heights = limits_or(ylim, table.ravel(), np.array([-reach, reach] if limited else []))
    side, crowded = min(width, max_mfrow), width > 2
    layout = {
        "mfrow": (side, side),
        "mar": given_or(mar, (3, 2, 2, 0.8) if crowded else MISSING),
        "oma": given_or(oma, (1, 1.2, 1, 1) if crowded else MISSING),
        "mgp": given_or(mgp, (1.5, 0.6, 0) if crowded else MISSING),
        "xpd": given_or(xpd, NA if crowded else MISSING),
    }
    with parameters(**(layout if width > 1 else {})):
        if verbose and width > 1:
            numbers = ",".join(map(str, range(1, width + 1)))
            message(f"Page [1,1]: i ={numbers}; j ={numbers}")
        for i, j in np.ndindex(width, width):
            titles = {
                "xlab": xlab,
                "ylab": "" if j else default(ylab, _MEASURES[kind]),
                "main": default(main, names[i] if i == j else f"{names[i]} & {names[j]}"),
                "cex_main": given_or(cex_main, 1.0 if crowded else MISSING),
            }
            forward("plot", lags[:, i, j], table[:, i, j], dots, type=type, ylim=heights, **titles)
            forward("abline", h=0.0)
            if widening and i == j:
                for sign in (1, -1):
                    forward("lines", lags[1:, i, j], sign * bands[:, i, j], col=ci_col, lty=2)
            elif limited:
                forward("abline", h=(limit, -limit), col=ci_col, lty=2)


def _interval_factors(freedom: float, coverage: float) -> Array:
    """What a spectrum is multiplied by at the two ends of its confidence interval."""
    below = as_float(call("pchisq", freedom, freedom))
    tails = np.array([1 - (1 - coverage) * (1 - below), (1 - coverage) * below])
    return freedom / as_doubles(call("qchisq", tails, freedom))


def _heading(x: Value) -> str:
    return f"Series: {as_str(field(x, 'series'))}\n{as_str(field(x, 'method'))}"


@builtin("plot.spec", visible=False)
def plot_spectrum(
    x: Value,
    add: bool = False,
    ci: float = 0.95,
    log: Literal["yes", "dB", "no"] = "yes",
    xlab: Value = "frequency",
    ylab: Value = None,
    type: str = "l",
    ci_col: Value = "blue",
    ci_lty: Value = 3.0,
    main: Value = None,
    sub: Value = None,
    plot_type: Literal["marginal", "coherency", "phase"] = "marginal",
    dots: Dots = NO_DOTS,
) -> Value:
    """Plot a spectrum, with a cross that shows its bandwidth and confidence interval."""
    if plot_type != "marginal":
        forward(
            f"plot.spec.{plot_type}",
            x,
            dots,
            ci=ci,
            xlab=xlab,
            ylab=default(ylab, MISSING),
            type=type,
            main=main,
            ci_col=ci_col,
            ci_lty=ci_lty,
        )
        return x
    cycles, density = as_doubles(field(x, "freq")), columns_of(field(x, "spec"))
    density = 10 * np.log10(density) if log == "dB" else density
    if add:
        forward("matplot", cycles, density, dots, type=type, add=True)
        return x
    ylab = default(ylab, "spectrum (dB)" if log == "dB" else "spectrum")
    forward(
        "matplot",
        cycles,
        density,
        dots,
        xlab=xlab,
        ylab=ylab,
        type=type,
        log="y" if log == "yes" else "",
    )
    if field(x, "df") is not None:
        bandwidth = as_float(field(x, "bandwidth"))
        sub = default(sub, f"bandwidth = {as_str(call('format', bandwidth, digits=3))}")
        if ci > 0 and log != "no":
            factors, place = (
                _interval_factors(as_float(field(x, "df")), ci),
                cycles.max() - bandwidth,
            )
            ends = (
                density.max() + 10 * np.log10(np.append(factors, 1) / factors[1])
                if log == "dB"
                else density.max() * np.append(factors, 1) / factors[1]
            )
            forward("lines", (place, place), ends[:2], col=ci_col)
            forward("lines", place + np.array([-0.5, 0.5]) * bandwidth, ends[[2, 2]], col=ci_col)
    forward("title", main=default(main, _heading(x)), sub=sub)
    return x


@builtin("plot.spec.coherency", "plot.spec.phase", visible=False)
def plot_cross_spectrum(
    ctx: Context,
    x: Value,
    ci: float = 0.95,
    xlab: Value = "frequency",
    ylab: Value = MISSING,
    ylim: Value = None,
    type: str = "l",
    main: Value = None,
    ci_col: Value = "blue",
    ci_lty: Value = 3.0,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot the squared coherency or the phase of each pair of series, with confidence limits."""
    if field(x, "coh") is None:
        raise RError("the spectrum of a single series has no coherency or phase")
    is_phase, freedom = ctx.function.name.endswith("phase"), as_float(field(x, "df"))
    cycles, coherency = as_doubles(field(x, "freq")), np.sqrt(columns_of(field(x, "coh")))
    if is_phase:
        middle, quantile = columns_of(field(x, "phase")), as_float(call("qt", ci, 2 * freedom - 2))
        margin = np.arcsin(
            np.minimum(0.9999, quantile * np.sqrt((coherency**-2 - 1) / (2 * freedom - 2)))
        )
        edges, name, heights = [middle - margin, middle + margin], "phase", (-np.pi, np.pi)
    else:
        margin = as_float(call("qnorm", (1 + ci) / 2)) / math.sqrt(freedom)
        angle, middle = np.arctanh(np.minimum(coherency, 0.99999)), coherency**2
        edges = [np.maximum(0, np.tanh(angle + shift)) ** 2 for shift in (-margin, margin)]
        name, heights = "squared coherency", (0, 1)
    topic = "Phase spectrum" if is_phase else "Squared Coherency"
    pairs, title = middle.shape[1], f"Series: {as_str(field(x, 'series'))} --  {topic}"
    with parameters(**({"mfrow": call("n2mfrow", pairs)} if pairs > 1 else {})):
        for at in range(pairs):
            titles = {"xlab": xlab, "ylab": given_or(ylab, name), "main": default(main, title)}
            forward(
                "plot",
                cycles,
                middle[:, at],
                dots,
                type=type,
                ylim=default(ylim, heights),
                **titles,
            )
            for edge in edges:
                forward("lines", cycles, edge[:, at], lty=ci_lty, col=ci_col)


@builtin("cpgram", visible=False)
def cumulative_periodogram(
    ctx: Context, ts: Value, taper: float = 0.1, main: Value = MISSING, ci_col: Value = "blue"
) -> None:
    """Plot the cumulative periodogram, with the band that white noise would keep within."""
    if column_count(ts) > 1:
        raise RError("only implemented for univariate time series")
    values, rate = as_doubles(ts), timing(ts)[2]
    values = values[~np.isnan(values)]
    if len(values) < 3:
        raise RError("a cumulative periodogram needs at least 3 observations")
    power = (
        np.abs(np.fft.rfft(tapered((values - values.mean())[:, None], np.array([taper]))[:, 0]))
        ** 2
    )
    power = np.append(0.0, power[1 : (len(values) + 1) // 2])
    root, top = math.sqrt(len(power) - 1), rate / 2
    critical = 1.358 / (root + 0.12 + 0.11 / root)
    with parameters(pty="s"):
        frame = {
            "xlim": (0, top),
            "ylim": (0, 1),
            "xaxs": "i",
            "yaxs": "i",
            "xlab": "frequency",
            "ylab": "",
        }
        forward(
            "plot",
            np.arange(len(power)) * rate / len(values),
            power.cumsum() / power.sum(),
            type="s",
            **frame,
        )
        forward("lines", (0, top * (1 - critical)), (critical, 1), col=ci_col, lty=2)
        forward("lines", (top * critical, top), (0, 1 - critical), col=ci_col, lty=2)
        forward("title", main=given_or(main, f"Series:  {ctx.label('ts')}"))


@builtin("plot.tskernel", visible=False)
def plot_kernel(x: Value, dots: Dots = NO_DOTS) -> None:
    """Plot a kernel's weights."""
    weights = weights_of(x)
    style = with_defaults(dots, type="h", xlab="k", ylab="W[k]", main=get_attr(x, "name"))
    forward("plot", np.arange(len(weights)) - len(weights) // 2, weights, style)
