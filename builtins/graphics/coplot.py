"""Conditioning plots."""

from __future__ import annotations

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    default,
    fields,
    get_attr,
    is_call,
    is_character,
    is_factor,
    is_matrix,
    length_of,
    levels_of,
    make_matrix,
)

from ..stats.models.frame import data_scope
from .areas import nth
from .canvas import canvas
from .forwarding import forward, limits_or
from .regions import Layout


@builtin("co.intervals")
def co_intervals(x: Double, number: int = 6, overlap: float = 0.5) -> Value:
    """Overlapping ranges that each hold about as many of the values."""
    values = np.sort(x.data[~np.isnan(x.data)])
    if number < 1 or len(values) < 2:
        raise RError("need at least one interval and two values")
    size = len(values) / (number * (1 - overlap) + overlap)
    starts = np.arange(number) * (1 - overlap) * size
    ends = np.column_stack([values[np.rint(starts + step).astype(int) - 1] for step in (1, size)])
    gaps = np.diff(values)
    margin = 0.5 * gaps[gaps > 0].min() if gaps.any() else 0
    return make_matrix(ends[np.append(True, np.diff(ends, axis=0).any(axis=1))] + (-margin, margin))


class _Given(NamedTuple):
    name: str
    values: Array
    ranges: Array
    levels: list[str]


def _given(name: str, variable: Value, chosen: Value, number: Value, overlap: Value) -> _Given:
    variable = call("as.factor", variable) if is_character(variable) else variable
    if chosen is None and not is_factor(variable):
        chosen = call("co.intervals", variable, number, overlap)
    if is_matrix(chosen):
        return _Given(name, as_doubles(variable), as_array(chosen), [])
    levels = levels_of(variable)
    middles = (
        np.arange(1.0, len(levels) + 1)
        if chosen is None
        else as_doubles(
            call("match", chosen, Character(levels)) if is_character(chosen) else chosen
        )
    )
    return _Given(name, as_doubles(variable), middles[:, None] + (-0.5, 0.5), levels)


def _draw_given(given: _Given, upright: bool, fills: Value) -> None:
    kind, usual = ("fac", "gray95") if given.levels else ("num", "gray80")
    order, steps = -1 if upright else 1, np.arange(1, len(given.ranges) + 1)
    (low, high), span = given.ranges.T, (given.ranges.min(), given.ranges.max())
    canvas().set("mar", (0, 4, 0, 0) if upright else (4, 0, 0, 0))
    forward("plot.new")
    span = call("extendrange", r=Double(span), f=0.01)
    forward("plot.window", *[span, (0.5, len(steps) + 0.5)][::order], xaxs="i", yaxs="i")
    if not given.levels:
        forward("grid", *[None, NA][::order], lty="solid")
    forward(
        "rect",
        *[low, steps - 0.3][::order],
        *[high, steps + 0.3][::order],
        col=fields(fills).get(kind, usual),
    )
    if given.levels:
        names = Character([given.levels[int(edge) - 1] for edge in high])
        forward("text", *[low + 0.5, steps][::order], names, srt=90 * upright)
    else:
        forward("axis", 3 + upright)
        forward("axis", 1 + upright, labels=False)
    forward("box")


@builtin("coplot", visible=False)
def coplot(
    ctx: Context,
    formula: Value,
    data: Value = None,
    given_values: Value = None,
    panel: Value = "points",
    rows: int | None = None,
    columns: int | None = None,
    show_given: Value = True,
    col: Value = 1.0,
    pch: Value = 1.0,
    xlab: Value = None,
    ylab: Value = None,
    subscripts: bool = False,
    number: Value = 6.0,
    overlap: Value = 0.5,
    xlim: Value = None,
    ylim: Value = None,
    dots: Dots = NO_DOTS,
    bar_bg: Value = None,
) -> Value:
    """Plot y against x in a panel for each range of one or two other variables: `y ~ x | a * b`."""
    if not is_call(formula, "~") or len(formula.args) != 2 or not is_call(formula.args[1], "|"):
        raise RError("invalid conditioning formula")
    x_expr, condition = formula.args[1].args
    exprs = [
        x_expr,
        formula.args[0],
        *(condition.args if is_call(condition, "*", "+") else [condition]),
    ]
    scope = data_scope(data, get_attr(formula, ".Environment") or ctx.env)
    variables, names = (
        [evaluate(expr, scope) for expr in exprs],
        [call("deparse1", expr) for expr in exprs],
    )
    if len({length_of(variable) for variable in variables}) > 1:
        raise RError("incompatible variable lengths")
    x, y = (as_doubles(call("as.factor", v) if is_character(v) else v) for v in variables[:2])
    chosen = [*(given_values.data if isinstance(given_values, List) else [given_values]), None]
    givens = [
        _given(names[at + 2], v, chosen[at], nth(number, at), nth(overlap, at))
        for at, v in enumerate(variables[2:])
    ]
    members = [[(g.values >= low) & (g.values <= high) for low, high in g.ranges] for g in givens]
    subsets = (
        members[0] if len(givens) == 1 else [a & b for b, a in product(members[1], members[0])]
    )
    if len(givens) == 2:
        rows, columns = len(members[1]), len(members[0])
    rows = rows or (
        math.ceil(len(subsets) / columns) if columns else round(math.sqrt(len(subsets)))
    )
    columns = columns or math.ceil(len(subsets) / rows)
    shown = [at < len(givens) and bool(nth(show_given, at)) for at in (0, 1)]
    cells = np.zeros((rows + shown[0], columns + shown[1]), int)
    cells[shown[0] :, :columns] = np.arange(1, rows * columns + 1).reshape(rows, columns)[::-1]
    cells[: shown[0], :columns] = cells.max() + 1
    cells[shown[0] :, columns:] = cells.max() + 1
    heights = np.array([0.25 * rows + 0.5] * shown[0] + [1] * rows)
    widths = np.array([1] * columns + [0.25 * columns + 0.25] * shown[1])
    state, limits = canvas(), (limits_or(xlim, x), limits_or(ylim, y))
    oma = (5, 5, 5, 5) if len(givens) == 2 else (5, 6, 5, 4)
    with state.temporarily(mfrow=(1, 1), oma=oma, mar=(0.0,) * 4):
        state.arrange(Layout(cells, widths, heights))
        state.par["cex"] = 0.66
        for at in range(rows * columns):
            forward("plot.new")
            forward("plot.window", *limits)
            if at >= len(subsets):
                continue
            (row, column), kept = divmod(at, columns), subsets[at]
            if kept.any():
                forward("grid", lty="solid")
                looks = {
                    name: call("[", call("rep_len", v, len(x)), kept)
                    for name, v in (("col", col), ("pch", pch))
                }
                forward(
                    call("match.fun", panel),
                    x[kept],
                    y[kept],
                    dots,
                    subscripts=kept if subscripts else MISSING,
                    **looks,
                )
            edges = (
                row == 0,
                column == 0,
                row == rows - 1,
                column == columns - 1 or at == len(subsets) - 1,
            )
            labelled = (column % 2 == 1, row % 2 == 0, column % 2 == 0, row % 2 == 1)
            for side in np.flatnonzero(edges).tolist():
                forward("axis", side + 1, labels=labelled[side])
            forward("box")
        for at, (given, titles) in enumerate(zip([*givens, None], (xlab, ylab), strict=False)):
            middle = (widths[:columns].sum() / widths.sum(), rows / heights.sum())[at] / 2
            forward("mtext", default(nth(titles, 0), names[at]), 1 + at, 3.5, outer=True, at=middle)
            if given is not None:
                title = nth(titles, 1) if length_of(titles) > 1 else f"Given : {given.name}"
                forward("mtext", title, 3 + at, 2.5, outer=True, at=middle)
                if shown[at]:
                    _draw_given(given, bool(at), bar_bg)
    lost = np.flatnonzero(np.isnan(x + y + sum(given.values for given in givens))) + 1
    if len(lost):
        write(f"\n Missing rows: {', '.join(map(str, lost))} \n")
    return lost if len(lost) else None
