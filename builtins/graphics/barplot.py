"""Bar charts and pie charts."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from minir.runtime import Promise, builtin, call, invisible, visible
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Function,
    List,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_strings,
    box,
    default,
    dim_of,
    dimnames_of,
    fields,
    is_character,
    is_factor,
    is_matrix,
    is_numeric,
    length_of,
    make_matrix,
    names_of,
    recycle,
    warn,
    wrap,
)

from ..grDevices.styles import labels_of
from .areas import nth
from .canvas import canvas
from .forwarding import formula_frame, forward, limits_or, with_defaults


def _bar_edges(
    heights: Array, width: Array, space: Value, beside: bool, grouped: bool
) -> tuple[Array, Array]:
    """The right edge and the width of each bar."""
    rows, columns = heights.shape
    if not len(width):
        raise RError("invalid 'width' argument")
    gaps = (
        np.array([0, 1] if grouped else [0.2]) if space is None else as_doubles(space)
    ) * width.mean()
    if beside and len(gaps) == 2:
        gaps = np.tile([gaps[1], *[gaps[0]] * (rows - 1)], columns)
    widths = np.tile(recycle(width, rows), columns) if beside else recycle(width, columns)
    return np.cumsum(recycle(gaps, len(widths)) + widths, dtype=np.longdouble).astype(float), widths


@builtin("barplot", dispatch="generic", visible=None)
def barplot(
    height: Value,
    width: Value = 1.0,
    space: Value = None,
    names_arg: Value = None,
    legend_text: Value = None,
    beside: bool = False,
    horiz: bool = False,
    density: Value = None,
    angle: Value = 45.0,
    col: Value = None,
    border: Value = None,
    main: Value = None,
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    xlim: Value = None,
    ylim: Value = None,
    xpd: Value = True,
    log: str = "",
    axes: bool = True,
    axisnames: bool = True,
    cex_axis: Value = None,
    cex_names: Value = None,
    inside: Value | Missing = MISSING,
    plot: bool = True,
    axis_lty: Value = 0.0,
    offset: Value = 0.0,
    add: bool = False,
    ann: bool | Missing = MISSING,
    args_legend: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw bars, and return where their middles are.

    height: the bars' heights; each column of a matrix is a stack or a group.
    beside: whether a column's bars stand side by side.
    horiz: whether the bars lie flat.
    names.arg: the labels under the bars.
    legend.text: TRUE for a legend of the row names.

    Example:
        barplot(table(mtcars$am, mtcars$cyl), beside = TRUE, legend.text = TRUE)
    """
    if inside is not MISSING:
        warn("argument 'inside' is not used (yet)")
    matrix, shape = is_matrix(height), dim_of(height)
    if not matrix and (len(shape) != 1 if shape else not as_bool(call("is.vector", height))):
        raise RError("'height' must be a vector or a matrix")
    if any(is_character(sizes) or isinstance(sizes, List | Function) for sizes in (height, width)):
        raise RError("non-numeric argument to binary operator")
    if is_factor(width):
        raise RError("NAs not allowed in 'xlim'")
    if not length_of(height):
        raise RError("need finite 'xlim' values")
    heights = as_array(height) if matrix else as_doubles(height)[:, None]
    right, widths = _bar_edges(
        heights, as_doubles(width), space, beside or not matrix, beside and matrix
    )
    beside, (rows, columns) = beside or not matrix, heights.shape
    middles = right - widths / 2
    result = make_matrix(middles.reshape(columns, rows).T) if beside else middles
    offsets = recycle(recycle(as_doubles(offset), rows if beside else columns), len(right))
    value_limits, floor = xlim if horiz else ylim, 0.0
    if logged := ("x" if horiz else "y") in log:
        if np.nanmin(heights) + offsets.min() <= 0:
            raise RError("log scale error: at least one 'height + offset' value <= 0")
        floor = 0.9 * np.nanmin(heights) if value_limits is None else as_doubles(value_limits)[0]
    if not plot:
        return visible(result)
    tops = heights.T.reshape(-1, 1) if beside else heights.T.cumsum(axis=1)
    levels = np.column_stack((np.full(len(tops), floor), tops))
    spanned = tops if beside else levels
    value_limits = limits_or(
        value_limits,
        offsets[:, None] + spanned,
        offsets[:, None] + spanned * (0.9 if logged else -0.01),
    )
    place_limits = limits_or(ylim if horiz else xlim, right - widths, right)
    state, order = canvas(), -1 if horiz else 1
    if not add:
        forward("plot.new")
        tight = with_defaults(dots, **{"xaxs" if horiz else "yaxs": "i"})
        forward("plot.window", *[place_limits, value_limits][::order], log, tight)
    col = default(col, call("gray.colors", rows) if matrix else "grey")
    looks = {"col": col, "angle": angle, "density": density, "border": border}
    if not beside:
        looks = {
            name: call("rep_len", v, rows) if length_of(v) > 1 else v for name, v in looks.items()
        }
    levels, pieces = levels + offsets[:, None], tops.shape[1]
    near = [(right - widths).repeat(pieces), levels[:, :-1].ravel()][::order]
    forward(
        "rect", *near, *[right.repeat(pieces), levels[:, 1:].ravel()][::order], xpd=xpd, **looks
    )
    names = default(names_arg, call("colnames" if matrix else "names", height))
    if axisnames and names is not None:
        if length_of(names) not in (len(middles), columns):
            raise RError("incorrect number of names")
        at = (
            middles
            if length_of(names) == len(middles)
            else middles.reshape(columns, -1).mean(axis=1)
        )
        forward("axis", 1 + horiz, dots, at=at, labels=names, lty=axis_lty, cex_axis=cex_names)
    if type(box(legend_text)) is Logical:
        legend_text = call("rownames", height) if as_bool(legend_text) and matrix else None
    if legend_text is not None:
        key = {"legend": legend_text, "fill": col, "density": density, "angle": angle}
        key = {
            name: call("rep_len", v, length_of(legend_text))
            for name, v in key.items()
            if v is not None
        }
        if horiz == beside:
            key = {name: call("rev", value) for name, value in key.items()}
        x, y = (state.to_user(axis, state.span(axis)[1] - 7.2) for axis in "xy")
        forward("legend", **({"x": x, "y": y, "xjust": 1, "yjust": 1} | key | fields(args_legend)))
    if default(ann, not add and state.par["ann"]):
        forward("title", dots, main=main, sub=sub, xlab=xlab, ylab=ylab)
    if axes:
        forward("axis", 2 - horiz, dots, cex_axis=cex_axis)
    return invisible(result)


@builtin("barplot.formula", visible=None)
def barplot_formula(
    formula: Value,
    data: Value = None,
    subset: Promise | Missing = MISSING,
    na_action: Value = "na.omit",
    horiz: bool = False,
    xlab: Value = None,
    ylab: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Bars for a response, by one or two categories."""
    if len(formula.args) != 2:
        raise RError("'formula' missing or incorrect")
    frame = formula_frame(formula, data, subset, na_action)
    (response, *categories), names = frame.data, names_of(frame) or []
    if not 1 <= len(categories) <= 2:
        raise RError("formula must specify one or two categorical variables")
    if call("anyDuplicated", call("[", frame, -1)):
        raise RError("duplicated categorical values - try another formula or subset")
    if is_matrix(response):
        if len(categories) > 1:
            raise RError("formula must specify one categorical variable for a matrix response")
        order = as_doubles(call("order", categories[0])).astype(int) - 1
        labels = np.array(as_strings(categories[0]), object)[order]
        heights = make_matrix(as_array(response)[order].T, dimnames_of(response)[1], labels)
    else:
        heights = call("tapply", response, List(categories), "c")
        heights = heights if len(categories) > 1 else call("c", heights)
    titles = [names[-1], None if is_matrix(response) else names[0]][:: -1 if horiz else 1]
    return forward(
        "barplot",
        heights,
        dots,
        horiz=horiz,
        xlab=default(xlab, titles[0]),
        ylab=default(ylab, titles[1]),
    )


_PIE_COLORS = Character(["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"])


@builtin("pie", visible=False)
def pie(
    x: Value,
    labels: Value = None,
    edges: int = 200,
    radius: float = 0.8,
    clockwise: bool = False,
    init_angle: float | Missing = MISSING,
    density: Value = None,
    angle: Value = 45.0,
    col: Value = None,
    border: Value = None,
    lty: Value = None,
    main: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a pie chart.

    x: the sizes of the slices.
    labels: their names.

    Example:
        pie(table(mtcars$cyl), main = "Cylinders")
    """
    if not is_numeric(x) or not ((as_doubles(x) >= 0) & np.isfinite(as_doubles(x))).all():
        raise RError("'x' values must be positive.")
    sizes, state = as_doubles(x), canvas()
    texts = labels_of(
        default(labels, default(call("names", x), wrap(np.arange(1, len(sizes) + 1))))
    )
    forward("plot.new")
    inches = np.array(state.regions.sizes["pin"])
    across, up = inches / inches.min()
    forward("plot.window", (-across, across), (-up, up), asp=1)
    col = default(col, _PIE_COLORS if density is None else state.par["fg"])
    start = math.radians(default(init_angle, 90 * clockwise))
    turns = np.concatenate(([0], sizes.cumsum() / sizes.sum()))

    def rim(turn: Array) -> Array:
        return radius * np.exp(1j * (start + turn * (-math.tau if clockwise else math.tau)))

    for at, (first, last) in enumerate(pairwise(turns) if sizes.sum() else ()):
        corners = np.append(rim(np.linspace(first, last, max(2, int(edges * (last - first))))), 0)
        looks = {"density": density, "angle": angle, "border": border, "col": col, "lty": lty}
        forward("polygon", corners, **{name: nth(value, at) for name, value in looks.items()})
        if at < len(texts) and texts[at]:
            middle = rim(np.array([(first + last) / 2]))
            forward("lines", middle * (1, 1.05))
            adj = float(np.real(middle)[0] < 0)
            forward("text", 1.1 * middle, dots, labels=texts[at], xpd=True, adj=adj)
    forward("title", dots, main=main)
