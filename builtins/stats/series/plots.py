"""Plots of series against time, against their lags, and by season."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, builtin, call, match_function
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_bool,
    as_doubles,
    as_float,
    as_integers,
    as_str,
    box,
    default,
    fields,
    given_or,
    is_character,
    length_of,
    make_list,
)

from ...graphics.forwarding import POINT_STYLE, forward, limits_or, only, with_defaults
from .printing import period_names
from .times import (
    as_ts,
    column_count,
    column_names,
    columns_of,
    is_ts,
    periods_of,
    times_of,
    timing,
)
from .windows import bound

_AXIS_STYLE = ("cex.axis", "col.axis", "font.axis", "las", "xaxt", "yaxt", "tck", "tcl")
_TITLE_STYLE = ("cex.main", "col.main", "font.main")


@contextmanager
def parameters(given: Dots = NO_DOTS, /, **named: Any) -> Iterator[None]:
    """Graphical parameters that last for a block."""
    old = forward("par", given, **named) if given or named else None
    try:
        yield
    finally:
        if old is not None:
            call("par", old)


def as_dots(settings: Value) -> Dots:
    given = fields(settings)
    return Dots([*given.values()], [*given])


def _style(dots: Dots, series: int) -> Dots:
    """The colour, line type and so on of one of several series."""
    style = only(dots, *POINT_STYLE)
    picked = [value and box(value).item(series % length_of(value)) for value in style.values]
    return Dots(picked, style.names)


def _overlaid(x: Value, label: Value, dots: Dots) -> None:
    times, values = times_of(x), columns_of(x)
    dots = with_defaults(dots, type="l", xlab="Time", ylab=label)
    if values.shape[1] == 1:
        forward("plot.default", times, values[:, 0], dots)
        return
    shown = values[values > 0] if "y" in as_str(dots.get("log", "")) else values.ravel()
    frame = dots.without(*POINT_STYLE)
    forward(
        "plot.default",
        times,
        values[:, 0],
        frame,
        type="n",
        ylim=limits_or(dots.get("ylim"), shown),
    )
    for at, column in enumerate(values.T):
        forward("lines.default", times, column, _style(dots, at), type=dots.get("type"))


def _panels(x: Value, panel: Value, across: int, flip: bool, axes: bool, dots: Dots) -> None:
    times, values = times_of(x), columns_of(x)
    count = values.shape[1]
    down, names = math.ceil(count / across), column_names(x)
    ticks, annotate = only(dots, *_AXIS_STYLE), as_bool(dots.get("ann", True))
    for at, column in enumerate(values.T):
        forward(
            "plot.default",
            times,
            column,
            only(dots, "log", "xlim"),
            axes=False,
            xlab="",
            ylab="",
            type="n",
        )
        forward(panel, times, column, with_defaults(only(dots, *POINT_STYLE, "type"), type="l"))
        if as_bool(dots.get("frame.plot", axes)):
            call("box")
        side, lowest = 4 if flip and at % 2 else 2, (at + 1) % down == 0 or at + 1 == count
        if axes:
            forward("axis", side, ticks, xpd=NA)
        if axes and lowest:
            forward("axis", 1, ticks, xpd=NA)
        if annotate:
            forward("mtext", names[at] if names else f"Series {at + 1}", side, line=3)
        if annotate and lowest:
            forward("mtext", dots.get("xlab", "Time"), 1, line=3, xpd=NA)


def _scatter(x: Value, y: Value, labels: Value, lines: Value, dots: Dots) -> None:
    if column_count(x) > 1 or column_count(y) > 1:
        raise RError("scatter plots only for univariate time series")
    if is_ts(x) and is_ts(y):
        pair = bound(Dots([x, y], ["x", "y"]), False)
        if pair is None:
            raise RError("non-intersecting series")
        x, y = (Double(column) for column in columns_of(pair).T)
    xs, ys = as_doubles(x), as_doubles(y)
    labels = given_or(labels, len(xs) <= 150)
    labelled = is_character(labels) or as_bool(labels)
    forward("plot.default", xs, ys, dots, type="n" if labelled else dots.get("type", "p"))
    if labelled:
        texts = labels if is_character(labels) else np.arange(1, len(xs) + 1)
        forward("text", xs, ys, only(dots, "col", "cex"), labels=texts)
    if as_bool(given_or(lines, labelled)):
        forward("lines", xs, ys, only(dots, "col", "lty", "lwd"), type="c" if labelled else "l")


@builtin("plot.ts", visible=False)
def plot_ts(
    ctx: Context,
    x: Value,
    y: Value = None,
    plot_type: Literal["multiple", "single"] = "multiple",
    xy_labels: Value = MISSING,
    xy_lines: Value = MISSING,
    panel: Value = "lines",
    nc: int | Missing = MISSING,
    yax_flip: bool = False,
    mar_multi: Value = MISSING,
    oma_multi: Value = MISSING,
    axes: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot series against time, or one series against another."""
    if y is not None:
        dots = with_defaults(dots, xlab=ctx.label("x"), ylab=ctx.label("y"), axes=axes)
        _scatter(x, y, xy_labels, xy_lines, dots)
        return
    x = as_ts(x)
    if (count := column_count(x)) == 1 or plot_type == "single":
        names = column_names(x)
        _overlaid(
            x, names[0] if names and count == 1 else ctx.label("x"), with_defaults(dots, axes=axes)
        )
        return
    if count > 10:
        raise RError('cannot plot more than 10 series as "multiple"')
    across = given_or(nc, 2 if count > 4 else 1)
    margins = given_or(mar_multi, (0, 5.1, 0, 5.1 if yax_flip else 2.1))
    layout = (math.ceil(count / across), across)
    with parameters(mar=margins, oma=given_or(oma_multi, (6, 0, 5, 0)), mfcol=layout):
        _panels(x, panel, across, yax_flip, axes, dots)
        if as_bool(dots.get("ann", True)):
            main = dots.get("main", ctx.label("x"))
            forward(
                "title",
                with_defaults(
                    only(dots, *_TITLE_STYLE), cex_main=1.2 / as_float(call("par", "cex"))
                ),
                main=main,
                outer=True,
            )


@builtin("lines.ts", visible=False)
def lines_ts(x: Value, dots: Dots = NO_DOTS) -> None:
    """Add a series to a plot."""
    forward("lines.default", times_of(x), as_doubles(x), dots)


@builtin("ts.plot", visible=False)
def ts_plot(dots: Dots = NO_DOTS, gpars: Value = None) -> None:
    """Plot several series on the same axes."""
    settings = only(
        dots, "xlab", "ylab", "xlim", "ylim", "main", "sub", "col", "lty", "lwd", "type", "log"
    )
    series = dots.without(*settings.names)
    if not series:
        raise RError("need one or more time series")
    label = (
        call("deparse1", series.exprs[0])
        if len(series) == 1 and column_count(series.values[0]) == 1
        else ""
    )
    x = bound(Dots([as_ts(value) for value in series.values], series.names, series.exprs), True)
    _overlaid(x, label, as_dots(make_list(fields(gpars) | settings.named())))


@builtin("lag.plot", visible=False)
def lag_plot(
    ctx: Context,
    x: Value,
    lags: int = 1,
    layout: Value = None,
    set_lags: Value = None,
    main: Value = None,
    asp: Value = 1.0,
    diag: bool = True,
    diag_col: Value = "gray",
    type: str = "p",
    oma: Value = None,
    ask: Value = None,
    do_lines: bool | Missing = MISSING,
    labels: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot a series against lagged copies of itself."""
    series = call("as.ts", x)
    values, names = columns_of(series), column_names(series) or [ctx.label("x")]
    shifts = range(1, lags + 1) if set_lags is None else as_integers(set_lags).tolist()
    joined, count = given_or(do_lines, len(values) <= 150), len(shifts) * len(names)
    grid = {
        "mfrow": default(layout, call("n2mfrow", count)),
        "mar": (3.1, 3.1, 0.5, 0.5),
        "mgp": (1.8, 0.6, 0),
        "oma": default(oma, (1, 1, 1 if main is None else 4, 1)),
    }
    with parameters(**(grid if count > 1 else {})):
        for column, name in zip(values.T, names, strict=True):
            limits = limits_or(None, column)
            for shift in shifts:
                rows = np.arange(max(-shift, 0), len(column) - max(shift, 0))
                style = with_defaults(
                    dots,
                    xlim=limits,
                    ylim=limits,
                    xlab=f"lag {shift}",
                    ylab=name,
                    asp=asp,
                    type=type,
                )
                _scatter(
                    Double(column[rows + shift]),
                    Double(column[rows]),
                    given_or(labels, joined),
                    joined,
                    style,
                )
                if diag:
                    forward("abline", 0.0, 1.0, lty=2, col=diag_col)
        if main is not None:
            forward("title", main=main, outer=count > 1)


@builtin("monthplot", dispatch="generic", visible=False)
def monthplot(
    ctx: Context,
    x: Value,
    labels: Value = None,
    ylab: Value = MISSING,
    times: Value = None,
    phase: Value = None,
    base: Value = "mean",
    axes: bool = True,
    type: Literal["l", "h"] = "l",
    box: bool = True,
    add: bool = False,
    col: Value = MISSING,
    lty: Value = MISSING,
    lwd: Value = MISSING,
    col_base: Value = MISSING,
    lty_base: Value = MISSING,
    lwd_base: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot each season's values over the years, side by side."""
    y, when = as_doubles(x), times_of(x) if times is None else as_doubles(times)
    count = length_of(labels) or (round(timing(x)[2]) if is_ts(x) else 12)
    if phase is None:
        places = periods_of(x) + 1 if is_ts(x) else (when - 1) % count + 1
    elif labels is None:
        labels = call("unique", phase)
        places, count = as_doubles(call("match", phase, labels)), length_of(labels)
    else:
        places = as_doubles(phase)
    if labels is None:
        usual = {12: [name[0] for name in period_names(12)], 4: ["Q1", "Q2", "Q3", "Q4"]}
        labels = Character(usual[count]) if is_ts(x) and count in usual else np.arange(1, count + 1)
    if not len(when):
        raise RError("'x' must have one or more observations")
    across = (when - when.min()) / np.ptp(when) * 0.9 - 0.45 + places
    if not add:
        frame = with_defaults(
            dots, xlim=(0.55, count + 0.45), xlab="", ylab=given_or(ylab, ctx.label("x"))
        )
        forward("plot.default", across, y, frame, type="n", axes=False, frame_plot=box)
        if axes:
            forward("axis", 1, at=np.arange(1, count + 1), labels=labels)
            forward("axis", 2)
    style = {"col": col, "lty": lty, "lwd": lwd}
    base_style = {
        "col": given_or(col_base, col),
        "lty": given_or(lty_base, lty),
        "lwd": given_or(lwd_base, lwd),
    }
    for place in np.unique(places).tolist():
        chosen, level = places == place, 0.0
        if base is not None:
            level = call(match_function(base, ctx.env), y[chosen])
            forward("segments", place - 0.45, level, place + 0.45, level, **base_style)
        if type == "h":
            forward("segments", across[chosen], level, across[chosen], y[chosen], **style)
        else:
            forward("lines", across[chosen], y[chosen], **style)
