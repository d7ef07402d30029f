"""Plots that compare groups."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Function,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    default,
    fields,
    get_attr,
    given_or,
    inherits,
    is_character,
    is_factor,
    is_numeric,
    names_of,
)

from ...graphics.forwarding import forward, limits_or, only, with_defaults


@builtin("interaction.plot", visible=False)
def interaction_plot(
    ctx: Context,
    x_factor: Value,
    trace_factor: Value,
    response: Value,
    fun: Value = "mean",
    type: Literal["l", "p", "b", "o", "c"] = "l",
    legend: bool = True,
    trace_label: Value | Missing = MISSING,
    fixed: bool = False,
    xlab: Value | Missing = MISSING,
    ylab: Value | Missing = MISSING,
    ylim: Value = None,
    lty: Value = None,
    col: Value = 1.0,
    pch: Value = None,
    xpd: Value = True,
    leg_bg: Value | Missing = MISSING,
    leg_bty: str = "n",
    xtick: bool = False,
    xaxt: Value = None,
    axes: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Plot the mean response at each level of one factor, with a line for each level of another.

    x.factor: the factor along the x axis.
    trace.factor: the factor whose levels make the lines.
    response: the numbers to average.

    Example:
        with(ToothGrowth, interaction.plot(dose, supp, len))
    """
    cells = call("tapply", response, List([x_factor, trace_factor]), fun)
    means, names = as_array(cells), call("rownames", cells)
    if not means.size:
        raise RError("no groups to plot")
    places, traces = np.arange(1.0, len(means) + 1), means.shape[1]
    if inherits(x_factor, "ordered") and is_numeric(
        numbers := call("type.convert", names, as_is=True)
    ):
        places = as_doubles(numbers)
    span, traced = np.ptp(places), call("colnames", cells)
    margin = 0.2 / len(places) * span
    longest = max(len(name) for name in as_strings(traced))
    xlim = (places.min() - margin, places.max() + margin + (0.2 + 0.02 * longest) * span * legend)
    looks = {
        "lty": default(lty, np.arange(traces, 0, -1)),
        "col": col,
        "pch": default(pch, Character(list("1234567890abcdefghij"))),
    }
    summary = ctx.label("fun") if ctx.supplied("fun") else "mean"
    titles = {
        "xlab": given_or(xlab, ctx.label("x.factor")),
        "ylab": given_or(ylab, f"{summary} of  {ctx.label('response')}"),
    }
    low, high = limits_or(ylim, means)
    forward(
        "matplot",
        places,
        cells,
        with_defaults(dots, xlim=xlim),
        type=type,
        ylim=(low, high),
        axes=axes,
        xaxt="n",
        **titles,
        **looks,
    )
    if axes and xaxt != "n":
        forward(
            "axis",
            1,
            only(dots, "las", "cex.axis", "col.axis"),
            at=places,
            labels=names,
            tick=xtick,
        )
    if legend:
        order = np.arange(1, traces + 1) if fixed else np.argsort(-means[-1], kind="stable") + 1
        looks = {
            name: call("[", call("rep_len", value, traces), order) for name, value in looks.items()
        }
        looks |= {"pch": None} if type in "lc" else {"lty": None} if type == "p" else {}
        left, top = places.max() + 0.05 * span, high - 0.1 * (high - low)
        forward(
            "text",
            left,
            high - 0.05 * (high - low),
            f"   {given_or(trace_label, ctx.label('trace.factor'))}",
            adj=0,
            xpd=xpd,
        )
        forward(
            "legend",
            left,
            top,
            call("[", traced, order),
            bty=leg_bty,
            bg=leg_bg,
            xpd=default(xpd, True),
            **looks,
        )


@builtin("plot.TukeyHSD", visible=False)
def plot_tukey(x: List, dots: Dots = NO_DOTS) -> None:
    """Draw the confidence interval of each difference between two means."""
    for term, table in zip(names_of(x) or (), x.data, strict=True):
        middle, low, high = as_array(table).T[:3]
        rows = np.arange(len(middle), 0.0, -1)
        forward(
            "plot",
            np.append(low, high),
            np.tile(rows, 2),
            dots,
            type="n",
            axes=False,
            xlab="",
            ylab="",
        )
        forward("axis", 1, dots)
        forward("axis", 2, dots, at=rows, labels=call("rownames", table))
        forward("abline", h=rows, lty=1, lwd=0.5, col="lightgray")
        forward("abline", dots, v=0, lty=2, lwd=0.5)
        forward("segments", low, rows, high, rows, dots)
        marks, heights = np.concatenate((middle, low, high)), np.tile(rows, 3)
        forward("segments", marks, heights - 0.1, marks, heights + 0.1, dots)
        level = 100 * as_float(get_attr(x, "conf.level"))
        forward(
            "title",
            main=f"{level:.2g}% family-wise confidence level\n",
            xlab=f"Differences in mean levels of {term}",
        )
        forward("box")


@builtin("plot.design", visible=False)
def plot_design(
    ctx: Context,
    x: Value,
    y: Value = None,
    fun: Function | Missing = MISSING,
    data: Value = None,
    dots: Dots = NO_DOTS,
    ylim: Value = None,
    xlab: Value = "Factors",
    ylab: Value = None,
    main: Value = None,
    xtick: bool = False,
) -> None:
    """Draw the mean response at each level of each factor, side by side."""
    if inherits(x, "formula") or inherits(y, "formula"):
        x, y = call("model.frame", *((x, data) if inherits(x, "formula") else (y, x))), None
    columns = fields(x)
    factors = {name: column for name, column in columns.items() if is_factor(column)}
    responses = {name: column for name, column in columns.items() if is_numeric(column)}
    if y is not None:
        responses = (
            {n: columns[n] for n in as_strings(y)} if is_character(y) else {ctx.label("y"): y}
        )
    if not factors or not responses:
        raise RError("there must be at least one factor and one numeric variable")
    summary, label = ("mean", "mean") if fun is MISSING else (fun, ctx.label("fun"))
    for name, response in responses.items():
        heights = [call("tapply", response, factor, summary) for factor in factors.values()]
        places = np.arange(1.0, len(factors) + 1)
        forward(
            "plot",
            np.array([0, len(factors) + 1.0]),
            call("range", List(heights), na_rm=True) if ylim is None else ylim,
            dots,
            type="n",
            xaxt="n",
            xlab=xlab,
            ylab=f"{label} of {name}" if ylab is None else ylab,
            main=main,
        )
        overall = call(summary, response)
        forward("segments", 0.5, overall, len(factors) + 0.5, overall)
        for place, levels in zip(places, heights, strict=True):
            marks = as_doubles(levels)
            forward("segments", place, np.nanmin(marks), place, np.nanmax(marks))
            forward("segments", place - 0.05, marks, place + 0.05, marks)
            forward("text", place - 0.1, marks, call("names", levels), adj=1)
        forward("axis", 1, at=places, labels=Character(list(factors)), tick=xtick)
