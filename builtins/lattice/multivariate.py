"""lattice's scatter plot matrices, parallel coordinates and time series."""

from __future__ import annotations

import numpy as np

from minir.graphics import Clip
from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Environment,
    Integer,
    LazyDots,
    Symbol,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_strings,
    current,
    default,
    is_call,
    levels_of,
    make_factor,
    make_list,
    recycle,
    row_count,
    unsupported,
    wrap,
)

from ..graphics.axes import number_labels
from ..grDevices.styles import labels_of
from ..stats.models.formula import make_formula
from .primitives import Drawing, Panel, active_panel, look
from .scales import TICK
from .scatter import series_key
from .trellis import Variables, call_panel, make_trellis, read_formula


def _columns(ctx: Context, x: Value, data: Value, dots: Dots) -> tuple[Variables, Value]:
    """The rows and conditions of `~ frame | group`, and the frame."""
    formula = x if is_call(x, "~") else make_formula((Symbol("x"),), Environment(ctx.env, {"x": x}))
    variables = read_formula(ctx, formula, data, dots)
    frame = call("data.matrix", call("as.data.frame", variables.x))
    return variables._replace(x=Integer(np.arange(row_count(frame)) + 1), y=None), frame


@builtin("splom", dispatch="generic")
def splom(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """A scatter plot of each pair of a data frame's columns."""
    variables, frame = _columns(ctx, x, data, dots)
    options = {"aspect": 1.0, "between": make_list({"x": 0.5, "y": 0.5})} | variables.options
    options["pair.panel"] = options.pop("panel", "panel.splom")
    hidden, ends = {"draw": False, "axs": "i"}, Double([0.5, as_array(frame).shape[1] + 0.5])
    variables = variables._replace(
        xlab="Scatter Plot Matrix", options=options, scales={"x": hidden, "y": hidden}
    )
    return make_trellis(
        ctx, variables, "panel.pairs", lambda packet: (ends, ends), series_key(options), z=frame
    )


@builtin("panel.splom", visible=False)
def panel_splom(dots: Dots = NO_DOTS) -> None:
    """Draw one pair of a scatter plot matrix."""
    call("lattice::panel.xyplot", dots)


def _draw_diagonal(cell: Panel, name: Value, ticks: int, dots: Dots) -> None:
    """A variable's name, with half of its scale along each edge."""
    left, bottom, right, top = cell.area
    cell.texts(
        (left + right) / 2,
        (bottom + top) / 2,
        labels_of(name),
        look("add.text", cex=dots.get("varname.cex")),
        0.5,
        0.5,
    )
    at = as_doubles(call("pretty", cell.xlim, ticks)) if ticks else np.empty(0)
    at = at[(at > cell.xlim[0]) & (at < cell.xlim[1])]
    style, line, labels = (
        look("axis.text", cex=dots.get("axis.text.cex")),
        look("axis.line"),
        number_labels(at),
    )
    for inward, x, y in ((1, left, bottom), (-1, right, top)):
        half = np.flatnonzero(inward * (at - cell.xlim.mean()) <= 0.05 * np.ptp(cell.xlim))
        rest = np.flatnonzero(inward * (at - cell.xlim.mean()) >= -0.05 * np.ptp(cell.xlim))
        cell.segments(cell.x(at[half]), y, cell.x(at[half]), y + inward * TICK, line)
        cell.texts(
            cell.x(at[half]),
            y + 2 * inward * TICK,
            [labels[one] for one in half],
            style,
            0.5,
            float(inward < 0),
        )
        cell.segments(x, cell.y(at[rest]), x + inward * TICK, cell.y(at[rest]), line)
        cell.texts(
            x + 2 * inward * TICK,
            cell.y(at[rest]),
            [labels[one] for one in rest],
            style,
            float(inward < 0),
            0.5,
        )


@builtin("panel.pairs", visible=False)
def panel_pairs(
    z: Value,
    subscripts: Integer,
    dots: Dots = NO_DOTS,
    pair_panel: Value = "panel.splom",
    varnames: Value = MISSING,
    pscales: int = 5,
    as_matrix: bool = False,
) -> None:
    """Draw a panel's matrix of scatter plots."""
    if "diag.panel" in dots.names:
        raise unsupported("'diag.panel' in splom()")
    whole, drawing, values = active_panel(), current().state(Drawing), as_array(z)
    limits = [
        as_doubles(call("extendrange", column[np.isfinite(column)], f=0.07)) for column in values.T
    ]
    names, values = default(varnames, call("colnames", z)), values[subscripts.data - 1]
    for i, j in np.ndindex(len(limits), len(limits)):
        row = len(limits) - 1 - i if as_matrix else i
        area = Clip(whole.x(j + 0.5), whole.y(row + 0.5), whole.x(j + 1.5), whole.y(row + 1.5))
        drawing.panel = cell = Panel(whole.device, area, limits[j], limits[i])
        if i == j:
            _draw_diagonal(cell, call("[", names, i + 1), pscales, dots)
        else:
            points = {
                "x": Double(values[:, j]),
                "y": Double(values[:, i]),
                "subscripts": subscripts,
                "i": i + 1,
                "j": j + 1,
            }
            call_panel(
                dots.get("upper.panel" if row > j else "lower.panel", pair_panel),
                dots.named() | points,
            )
        whole.rects(*area, look("axis.line"))
    drawing.panel = whole


@builtin("parallelplot", dispatch="generic")
def parallelplot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """Each row of a data frame as a line across its rescaled columns."""
    variables, frame = _columns(ctx, x, data, dots)
    names, values = call("colnames", frame), as_array(frame)
    horizontal, places = (
        as_bool(variables.options.get("horizontal.axis", True)),
        Double(np.arange(values.shape[1]) + 1),
    )
    order, ends = 1 if horizontal else -1, Double([0, 1])
    scales = (
        {"at": ends, "labels": Character(["Min", "Max"])},
        {"at": places, "labels": names, "alternating": False},
    )[::order]
    variables = variables._replace(xlab=None, scales=dict(zip("xy", scales, strict=True)))
    shares = (values - np.nanmin(values, 0)) / (np.nanmax(values, 0) - np.nanmin(values, 0))
    return make_trellis(
        ctx,
        variables,
        "panel.parallel",
        lambda packet: (ends, places) if horizontal else (places, ends),
        {"points": False, "lines": True},
        z=wrap(shares),
    )


@builtin("panel.parallel", visible=False)
def panel_parallel(
    z: Value,
    subscripts: Integer,
    dots: Dots = NO_DOTS,
    groups: Value = None,
    horizontal_axis: bool = True,
) -> None:
    """Draw a panel's lines in parallel coordinates."""
    panel, shares, style = (
        active_panel(),
        as_array(z)[subscripts.data - 1],
        look("superpose.line", dots),
    )
    places = np.arange(shares.shape[1]) + 1.0
    call("lattice::panel.refline", **{"h" if horizontal_axis else "v": places})
    if groups is not None:
        factor = call("as.factor", groups)
        style["col"] = call(
            "[",
            call("rep_len", style["col"], len(levels_of(factor))),
            factor.data[subscripts.data - 1],
        )
    xs, ys = (shares, np.tile(places, (len(shares), 1)))[:: 1 if horizontal_axis else -1]
    panel.shapes(panel.x(xs), panel.y(ys), style)


@builtin("xyplot.ts")
def xyplot_series(
    ctx: Context, x: Value, data: Value = None, dots: Dots = NO_DOTS, superpose: bool = False
) -> Value:
    """Time series as lines, one above another or superposed."""
    if "cut" in dots.names or "screens" in dots.names:
        raise unsupported("'cut' or 'screens' for a time series")
    values, names = as_doubles(x), as_strings(call("colnames", x))
    series = make_factor(np.arange(len(values)) // row_count(x) + 1, names) if names else None
    apart, options = (
        bool(names) and not superpose,
        {"type": "l", "auto.key": superpose} | dots.named(),
    )
    if apart:
        options = {"as.table": True, "layout": Double([1, len(names)])} | options
    times = Double(recycle(as_doubles(call("time", x)), len(values)))
    scales = {} if superpose else {"y": {"relation": "free"}}
    variables = Variables(
        times,
        Double(values),
        "Time",
        None,
        {"": series} if apart else {},
        series if superpose else None,
        np.ones(len(values), bool),
        options,
        scales,
    )
    return make_trellis(
        ctx,
        variables,
        "panel.xyplot",
        lambda packet: (packet["x"], packet["y"]),
        series_key(options),
    )
