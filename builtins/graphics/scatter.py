"""`plot` for points, formulas, factors, tables and data frames."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, call, constant, evaluate, force
from minir.runtime.packages import find_builtin
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Dots,
    Double,
    Integer,
    LazyDots,
    List,
    Missing,
    RError,
    Value,
    Vector,
    as_bool,
    as_doubles,
    as_strings,
    default,
    dim_of,
    get_attr,
    is_character,
    is_factor,
    is_matrix,
    is_numeric,
    is_object,
    length_of,
    make_frame,
    names_of,
    row_count,
)

from ..grDevices.coordinates import coordinates
from ..stats.models.frame import data_scope
from .axes import table_places
from .canvas import canvas
from .forwarding import POINT_STYLE, as_written, formula_frame, forward, limits_or, with_defaults

constant("plot", find_builtin("base::plot"))


@builtin("plot.default", visible=False)
def plot_default(
    ctx: Context,
    x: Value,
    y: Value = None,
    type: Value = "p",
    xlim: Value = None,
    ylim: Value = None,
    log: Value = "",
    main: Value = None,
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    ann: bool | Missing = MISSING,
    axes: bool = True,
    frame_plot: bool | Missing = MISSING,
    panel_first: Promise | None = None,
    panel_last: Promise | None = None,
    asp: Value = NA_REAL,
    xgap_axis: float = NA_REAL,
    ygap_axis: float = NA_REAL,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw points or lines, with axes and titles."""
    xname = ctx.label("x") if xlab is None or (y is None and ylab is None) else None
    yname = ctx.label("y") if y is not None and ylab is None else None
    points = coordinates(x, y, xname, yname, "".join(as_strings(log)))
    xlim, ylim = limits_or(xlim, points.x), limits_or(ylim, points.y)
    frame = dots.without(*POINT_STYLE)
    forward("plot.new")
    forward("plot.window", xlim, ylim, log, asp, frame)
    force(panel_first)
    forward("plot.xy", points._asdict(), type, dots)
    force(panel_last)
    if axes:
        sources = (None, x) if y is None else (x, y)
        for side, source, gap in zip((1, 2), sources, (xgap_axis, ygap_axis), strict=True):
            forward("Axis", source if is_object(source) else None, frame, side=side, gap_axis=gap)
    if default(frame_plot, axes):
        forward("box", frame)
    if default(ann, canvas().par["ann"]):
        xlab, ylab = default(xlab, points.xlab), default(ylab, points.ylab)
        forward("title", frame, main=main, sub=sub, xlab=xlab, ylab=ylab)


def _formula_variables(
    formula: Value, data: Value, dots: Dots, subset: Value
) -> tuple[list[tuple[str, Value]], Dots]:
    """A formula's variables, and the other arguments evaluated among the data and subset too."""
    data = call("as.data.frame", data) if is_matrix(data) else default(data, None)

    def among_data(argument: Value) -> Value:
        if not isinstance(argument, Promise) or argument.forced or data is None:
            return force(argument)
        return evaluate(argument.expr, data_scope(data, argument.env))

    lazy = ("panel.first", "panel.last")
    values = [value if name in lazy else among_data(value) for name, value in dots.items()]
    frame = formula_frame(formula, data)
    if subset is not MISSING and (kept := among_data(subset)) is not None:
        count = row_count(frame)
        frame = call("[", frame, kept, MISSING, drop=False)
        values = [
            call("[", value, kept) if isinstance(value, Vector) and len(value) == count else value
            for value in values
        ]
    return list(zip(names_of(frame) or (), frame.data, strict=True)), Dots(values, dots.names)


@builtin("plot.formula", visible=False)
def plot_formula(
    formula: Value,
    data: Value = None,
    dots: LazyDots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    ask: bool = False,
) -> None:
    """Plot a formula's response against each of its other variables."""
    variables, extras = _formula_variables(formula, data, dots, subset)
    if len(formula.args) < 2:
        if len(variables) == 1:
            forward(
                "plot",
                call("data.frame", variables[0][1]),
                with_defaults(extras, xlab=variables[0][0]),
            )
        else:
            forward("plot", make_frame(variables), extras)
        return
    (yname, y), *predictors = variables
    for xname, x in predictors or [("Index", Integer(np.arange(1, length_of(y) + 1)))]:
        labels = {"xlab": xname, "ylab": yname}
        if is_factor(x) and as_bool(extras.get("horizontal", False)):
            labels = {"xlab": yname, "ylab": xname}
        function = "spineplot" if is_factor(y) else "plot"
        forward(function, x, y, with_defaults(extras, **labels))


@builtin("points.formula", "lines.formula", "text.formula", visible=False)
def add_formula(
    ctx: Context,
    formula: Value,
    data: Value = None,
    dots: LazyDots = NO_DOTS,
    subset: Promise | Missing = MISSING,
) -> None:
    """Add points, a line or text at the places that a formula gives."""
    variables, extras = _formula_variables(formula, data, dots, subset)
    if len(variables) > 2:
        raise RError("cannot handle more than one 'x' coordinate")
    if len(formula.args) < 2:
        raise RError("must have a response variable")
    forward(ctx.generic.partition(".")[0], *(values for _, values in reversed(variables)), extras)


@builtin("plot.factor", visible=None)
def plot_factor(
    ctx: Context,
    x: Value,
    y: Value | Missing = MISSING,
    legend_text: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Bars for a factor; box plots or a spine plot for a variable against it."""
    if y is MISSING:
        return forward("barplot", call("table", x), dots, legend_text=legend_text)
    if is_factor(y):
        labelled = with_defaults(dots, xlab="x", ylab="y")
        return forward("spineplot", x, y, labelled, yaxlabels=legend_text)
    if is_numeric(y):
        if length_of(x) != length_of(y):
            raise RError("variable lengths differ (found for 'x')")
        labels = ("y", "x") if as_bool(dots.get("horizontal", False)) else ("x", "y")
        return forward(
            "boxplot", call("split", y, x), with_defaults(dots, xlab=labels[0], ylab=labels[1])
        )
    return forward("plot.default", as_written(ctx, "x", x), as_written(ctx, "y", y), dots)


@builtin("plot.table", visible=False)
def plot_table(
    ctx: Context,
    x: Value,
    type: Value = "h",
    ylim: Value = None,
    lwd: Value = 2.0,
    xlab: Value = None,
    ylab: Value = None,
    frame_plot: bool | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> None:
    """Spikes for a one-way table, and a mosaic for a larger one."""
    if not length_of(x):
        raise RError("invalid table 'x'")
    if len(dim_of(x) or ()) > 1:
        forward("mosaicplot", x, with_defaults(dots, main=ctx.label("x")), xlab=xlab, ylab=ylab)
        return
    places, counts = table_places(x), as_doubles(x)
    numeric = as_strings(Double(places)) == names_of(x) or not np.array_equal(
        places, np.arange(len(places)) + 1
    )
    titles = {
        "xlab": default(xlab, (names_of(get_attr(x, "dimnames")) or [""])[0]),
        "ylab": default(ylab, ctx.label("x")),
    }
    ylim, framed = default(ylim, (0, counts.max())), default(frame_plot, numeric)
    forward(
        "plot",
        places,
        counts,
        dots,
        type=type,
        ylim=ylim,
        lwd=lwd,
        frame_plot=framed,
        xaxt="n",
        **titles,
    )
    if as_bool(dots.get("axes", True)):
        looks = dots.without(*POINT_STYLE, "axes", "log")
        forward("axis", 1, looks, at=places, labels=call("names", x))


@builtin("points.table", "lines.table", visible=False)
def add_table(
    x: Value, y: Value = None, type: Value = "h", lwd: Value = 2.0, dots: Dots = NO_DOTS
) -> None:
    """Add the spikes of a one-way table."""
    if len(dim_of(x) or ()) != 1:
        raise RError("only for 1-D table")
    places, heights = (table_places(x), as_doubles(x)) if y is None else (as_doubles(x), y)
    forward("points", places, heights, dots, type=type, lwd=lwd)


@builtin("plot.data.frame", visible=False)
def plot_data_frame(x: List, dots: LazyDots = NO_DOTS) -> None:
    """A strip chart of one column, a scatter plot of two, or all the pairs of more."""
    if len(x) > 2:
        forward("pairs", call("data.matrix", x), dots)
        return
    names = names_of(x) or [None, None]
    if len(x) == 2:
        forward("plot", *x.data, with_defaults(dots, xlab=names[0], ylab=names[1]))
    elif is_numeric(column := x.data[0]):
        forward("stripchart", column, dots)
    else:
        forward("plot", call("as.factor", column) if is_character(column) else column, dots)
