"""One value a mark: dot charts and strip charts."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    default,
    dim_of,
    is_matrix,
    is_numeric,
    is_object,
    length_of,
    levels_of,
    names_of,
    warn,
    wrap,
)

from ..grDevices.coordinates import numbers_of
from .areas import nth
from .boxplot import grouped_response
from .canvas import canvas
from .forwarding import TITLES, formula_frame, forward, limits_or


@builtin("dotchart", visible=False)
def dotchart(
    x: Value,
    labels: Value = None,
    groups: Value = None,
    gdata: Value = None,
    offset: float = 1 / 8,
    ann: bool = True,
    xaxt: Value = None,
    frame_plot: bool = True,
    log: str = "",
    cex: float | Missing = MISSING,
    pt_cex: Value = None,
    pch: Value = 21.0,
    gpch: Value = 21.0,
    bg: Value = None,
    color: Value = None,
    gcolor: Value = None,
    lcolor: Value = "gray",
    xlim: Value = None,
    main: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw each value as a dot on a labelled line."""
    if not is_numeric(x):
        raise RError("'x' must be a numeric vector or matrix")
    if is_matrix(x):
        rows = as_array(x).shape[0]
        labels = call(
            "rep_len",
            default(labels, default(call("rownames", x), wrap(np.arange(1, rows + 1)))),
            length_of(x),
        )
        groups = default(groups, call("col", x, as_factor=True))
    elif dim_of(x) or is_object(x):
        warn("'x' is neither a vector nor a matrix: using as.numeric(x)")
    values, labels, state = as_doubles(x), default(labels, call("names", x)), canvas()
    order, heights, titles = np.arange(len(values)), np.arange(1.0, len(values) + 1), None
    if groups is not None:
        groups = call("as.factor", groups)
        order, titles = np.argsort(-as_doubles(groups), kind="stable"), Character(levels_of(groups))
        codes = as_doubles(groups)[order]
        heights += 2 * np.append(0, np.diff(codes) != 0).cumsum()
    size = default(cex, state.par["cex"])
    with state.temporarily(cex=size, mai=state.get("mai")):
        forward("plot.new")
        inches = [
            as_doubles(call("strwidth", texts, "inches")).max(initial=0)
            for texts in (labels, titles)
        ]
        indent = offset * (titles is not None)
        room, (bottom, left, top, right) = max(inches[0] + indent, inches[1]), state.get("mai")
        if room:
            state.set(
                "mai",
                (bottom, max(left, right + room + 0.1 + 0.2 * (ylab is not None)), top, right),
            )
        forward(
            "plot.window",
            limits_or(xlim, values),
            (0, heights.max(initial=0) + 1 + (titles is not None)),
            log,
            yaxs="i",
        )

        def sorted_(value: Value) -> Value:
            return call("[", call("rep_len", value, len(values)), order + 1)

        ink, line = sorted_(default(color, state.par["fg"])), state.get("csi")
        if labels is not None:
            forward(
                "mtext",
                call("[", labels, order + 1),
                2,
                (room + 0.1 - indent) / line,
                dots,
                at=heights,
                adj=0,
                col=ink,
                las=2,
                cex=size,
            )
        forward("abline", h=heights, lty="dotted", col=lcolor)
        scale = as_doubles(default(pt_cex, size)) / size
        forward(
            "points",
            values[order],
            heights,
            pch=sorted_(pch),
            col=ink,
            bg=default(bg, state.par["bg"]),
            cex=scale,
        )
        if titles is not None:
            tops = np.array(
                [
                    heights[as_doubles(groups)[order] == at + 1].max(initial=-9) + 1
                    for at in range(len(titles))
                ]
            )
            gcolor = default(gcolor, state.par["fg"])
            forward(
                "mtext",
                titles,
                2,
                (room + 0.1) / line,
                dots,
                at=tops,
                adj=0,
                col=gcolor,
                las=2,
                cex=size,
            )
            if gdata is not None:
                forward("abline", h=tops, lty="dotted")
                forward("points", gdata, tops, pch=gpch, col=gcolor, bg=bg, cex=scale)
        forward("axis", 1, xaxt=xaxt)
        if frame_plot:
            forward("box")
        if ann:
            forward("title", dots, main=main, xlab=xlab)
            forward("title", dots, ylab=ylab, line=max((room + 0.2) / line, state.par["mgp"][0]))


@builtin("stripchart", dispatch="generic", visible=False)
def stripchart(
    x: Value,
    method: Literal["overplot", "jitter", "stack"] = "overplot",
    jitter: float = 0.1,
    offset: float = 1 / 3,
    vertical: bool = False,
    group_names: Value = None,
    add: bool = False,
    at: Double | None = None,
    xlim: Value = None,
    ylim: Value = None,
    ylab: Value = None,
    xlab: Value = None,
    dlab: Value = "",
    glab: Value = "",
    log: str = "",
    pch: Value = 0.0,
    col: Value = None,
    cex: float | Missing = MISSING,
    axes: bool = True,
    frame_plot: bool | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw every value of each group along a line."""
    groups = [numbers_of(group) for group in (x.data if isinstance(x, List) else [x])]
    count, state, order = len(groups), canvas(), -1 if vertical else 1
    places, size = (
        np.arange(1.0, count + 1) if at is None else at.data,
        default(cex, state.par["cex"]),
    )
    if len(places) != count:
        raise RError(f"'at' must have length equal to the number {count} of groups")
    if not add:
        more = {
            "overplot": (0, 0),
            "jitter": (-2 * jitter, 2 * jitter) if count > 1 else (-5 * jitter, 5 * jitter),
            "stack": (0, 0.5) if count > 1 else (-1, 1),
        }
        limits = [limits_or(None, *groups), np.add((1, count), more[method])][::order]
        forward("plot.new")
        forward("plot.window", default(xlim, limits[0]), default(ylim, limits[1]), log, dots)
        if default(frame_plot, axes):
            forward("box")
        if axes:
            names = default(
                group_names,
                default(
                    call("names", x) if isinstance(x, List) else None, wrap(np.arange(1, count + 1))
                ),
            )
            if count > 1:
                forward("axis", 2 - vertical, dots.without(*TITLES), at=places, labels=names)
            forward("axis", 1 + vertical, dots.without(*TITLES))
        titles = [dlab, glab][::order]
        forward("title", dots, xlab=default(xlab, titles[0]), ylab=default(ylab, titles[1]))
    step = size * offset * state.get("cxy")[not vertical]
    for number, values in enumerate(groups):
        shifts = np.zeros(len(values))
        if method == "jitter":
            shifts = as_doubles(call("runif", len(values), -jitter, jitter))
        elif method == "stack":
            values = np.sort(values)
            shifts = step * (np.arange(len(values)) - np.searchsorted(values, values))
        looks = {"col": nth(col, number), "pch": nth(pch, number), "cex": size}
        forward("points", *[values, places[number] + shifts][::order], dots, **looks)


@builtin("stripchart.formula", visible=False)
def stripchart_formula(
    x: Value,
    data: Value = None,
    dlab: Value = None,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = None,
) -> None:
    """Strip charts of a response in the groups that a formula gives."""
    if len(x.args) != 2:
        raise RError("formula missing or incorrect")
    frame = formula_frame(x, data, subset, na_action)
    forward(
        "stripchart",
        grouped_response(frame),
        dots,
        dlab=default(dlab, (names_of(frame) or [""])[0]),
    )
