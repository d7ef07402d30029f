"""Plots of decompositions, smoothers and the residuals of time-series models."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Promise, builtin, call, generic
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Dots,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    current,
    field,
    given_or,
    inherits,
    length_of,
)

from ...graphics.forwarding import forward, limits_or, with_defaults
from .plots import as_dots, parameters
from .times import column_names, columns_of, like, times_of, timing


@builtin("plot.decomposed.ts", visible=False)
def plot_decomposed(x: Value, dots: Dots = NO_DOTS) -> None:
    """Plot a series above its trend, seasonal and random parts."""
    table = np.column_stack(
        [as_doubles(field(x, name)) for name in ("x", "trend", "seasonal", "random")]
    )
    series = like(field(x, "trend"), table, ["observed", "trend", "seasonal", "random"])
    forward(
        "plot",
        series,
        with_defaults(dots, main=f"Decomposition of {as_str(field(x, 'type'))} time series"),
    )


@builtin("plot.stl", visible=False)
def plot_stl(
    x: Value,
    labels: Value = MISSING,
    set_pars: Value = MISSING,
    main: Value = None,
    range_bars: bool = True,
    dots: Dots = NO_DOTS,
    col_range: Value = "light gray",
) -> None:
    """Plot a series above its seasonal, trend and remainder parts."""
    parts = field(x, "time.series")
    times, columns = times_of(parts), [columns_of(parts).sum(axis=1), *columns_of(parts).T]
    names = ["data", *(column_names(parts) or ())] if labels is MISSING else as_strings(labels)
    usual = {"mar": (0, 6, 0, 6), "oma": (6, 0, 4, 0), "tck": -0.01, "mfrow": (4, 1)}
    half, step = min(np.ptp(column) for column in columns) / 2, np.ptp(times) / 64
    with parameters(**usual) if set_pars is MISSING else parameters(as_dots(set_pars)):
        for at, column in enumerate(columns):
            forward(
                "plot",
                times,
                column,
                dots,
                type="h" if at == 3 else "l",
                xlab="",
                ylab="",
                axes=False,
            )
            if range_bars:
                middle, right = (column.min() + column.max()) / 2, times[-1] + 1.4 * step
                forward(
                    "rect",
                    right - step / 2,
                    middle - half,
                    right,
                    middle + half,
                    col=col_range,
                    xpd=True,
                )
            if at == 0 and main is not None:
                forward("title", main=main, line=2, outer=as_doubles(call("par", "oma"))[2] > 0)
            if at == 3:
                forward("abline", h=0.0)
            call("box")
            for side, labelled in ((2, at % 2 == 0), (4, at % 2 == 1), (1, at == 3)):
                forward("axis", side, labels=labelled)
            if at < len(names):
                forward("mtext", names[at], side=2, line=3)
        forward("mtext", "time", side=1, line=3, xpd=NA)


@builtin("monthplot.stl", "monthplot.StructTS", visible=False)
def monthplot_component(
    x: Value,
    labels: Value = None,
    ylab: Value = MISSING,
    choice: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot one component of a fitted series by season."""
    name, usual = ("time.series", "seasonal") if inherits(x, "stl") else ("fitted", "sea")
    choice = given_or(choice, usual)
    component = call("[", field(x, name), MISSING, choice)
    forward("monthplot", component, dots, labels=labels, ylab=given_or(ylab, choice))


@builtin("plot.HoltWinters", visible=False)
def plot_holt_winters(
    x: Value,
    predicted_values: Value = NA,
    intervals: bool = True,
    separator: bool = True,
    col: Value = 1.0,
    col_predicted: Value = 2.0,
    col_intervals: Value = 4.0,
    col_separator: Value = 1.0,
    lty: Value = 1.0,
    lty_predicted: Value = 1.0,
    lty_intervals: Value = 1.0,
    lty_separator: Value = 3.0,
    ylab: Value = "Observed / Fitted",
    main: Value = "Holt-Winters filtering",
    ylim: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot a series with its exponential smoothing and any forecasts."""
    observed, fitted = field(x, "x"), field(x, "fitted")
    times, path, ahead = times_of(fitted), columns_of(fitted)[:, 0], np.zeros((0, 1))
    if length_of(predicted_values) > 1:
        ahead = columns_of(predicted_values)
        times, path = np.append(times, times_of(predicted_values)), np.append(path, ahead[:, 0])
    limits = limits_or(ylim, as_doubles(observed), path, ahead.ravel())
    style = {"col": col_predicted, "lty": lty_predicted, "ylab": ylab, "main": main, "ylim": limits}
    forward("plot", times, path, with_defaults(dots, type="l", xlab="Time"), **style)
    for edge in ahead.T[1:] if intervals else ():
        forward("lines", times[-len(edge) :], edge, col=col_intervals, lty=lty_intervals)
    forward("lines", observed, col=col, lty=lty)
    if separator and len(ahead):
        forward("abline", v=timing(observed)[1], lty=lty_separator, col=col_separator)


@generic("tsdiag")
def tsdiag(object: Value, gof_lag: int = 10, dots: Dots = NO_DOTS) -> Value:
    """Plot checks that a time-series model's residuals are white noise."""


@builtin("tsdiag.Arima", "tsdiag.StructTS", visible=False)
def plot_residual_checks(object: Value, gof_lag: int = 10, dots: Dots = NO_DOTS) -> None:
    """Plot standardised residuals, their autocorrelations, and Ljung-Box p-values."""
    residuals, lags = field(object, "residuals"), np.arange(1, gof_lag + 1)
    standard = call("/", residuals, math.sqrt(as_float(field(object, "sigma2", 1.0))))
    tests = (
        call(
            "Box.test",
            Promise(Symbol("rs"), current().calling_env, residuals),
            lag,
            type="Ljung-Box",
        )
        for lag in lags.tolist()
    )
    chances = np.array([as_float(field(test, "p.value")) for test in tests])
    with parameters(mfrow=(3, 1)):
        forward(
            "plot",
            times_of(standard),
            as_doubles(standard),
            type="h",
            main="Standardized Residuals",
            xlab="Time",
            ylab="",
        )
        forward("abline", h=0.0)
        forward("acf", residuals, main="ACF of Residuals", na_action="na.pass")
        forward(
            "plot",
            lags,
            chances,
            xlab="lag",
            ylab="p value",
            ylim=(0, 1),
            main="p values for Ljung-Box statistic",
        )
        forward("abline", h=0.05, lty=2, col="blue")
