"""Several ggplots on one page."""

from __future__ import annotations

from functools import partial

import numpy as np

from minir.graphics import Clip, Font, Item
from minir.runtime import builtin, call
from minir.values import (
    NO_DOTS,
    Dots,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    fields,
    inherits,
    length_of,
    make_list,
    recycle,
    unsupported,
)

from ..ggplot2.drawing.lettering import lettered
from ..ggplot2.output import plot_items, show_page
from ..grDevices.styles import labels_of

_TITLE_ROOM = 18.0
_SIDES = ("top", "bottom", "left", "right")


@builtin("arrangeGrob", snake_case=True)
def arrange_grob(
    dots: Dots = NO_DOTS,
    grobs: List | None = None,
    layout_matrix: Value = None,
    nrow: int | None = None,
    ncol: int | None = None,
    widths: Value = None,
    heights: Value = None,
    top: Value = None,
    bottom: Value = None,
    left: Value = None,
    right: Value = None,
) -> Value:
    """Lay ggplots out in a grid, to draw or save later."""
    plots = dots.values if grobs is None else grobs.data
    for name, plot in zip(dots.names if grobs is None else [""] * len(plots), plots, strict=True):
        if not inherits(plot, "ggplot", "gtable"):
            raise unsupported(
                f"the argument `{name}`" if name else "arranging anything but ggplots"
            )
    if not plots:
        raise RError("there are no plots to arrange")
    if layout_matrix is None:
        nrow = nrow or (None if heights is None else length_of(heights))
        ncol = ncol or (None if widths is None else length_of(widths))
        rows = nrow or (-(-len(plots) // ncol) if ncol else as_int(call("n2mfrow", len(plots))))
        columns = ncol or -(-len(plots) // rows)
        if rows * columns < len(plots):
            raise RError("nrow * ncol >= n is not TRUE")
        layout_matrix = np.arange(1, rows * columns + 1).reshape(rows, columns)
    titles = dict(zip(_SIDES, (top, bottom, left, right), strict=True))
    return make_list(
        {"grobs": List(plots), "cells": layout_matrix, "widths": widths, "heights": heights}
        | titles,
        "gtable",
    )


def _edges(sizes: Value, count: int, start: float, end: float) -> list[float]:
    shares = np.ones(count) if sizes is None else recycle(as_doubles(sizes), count)
    return (start + (end - start) * np.concatenate([[0], shares.cumsum()]) / shares.sum()).tolist()


def arrangement_items(table: Value, area: Clip) -> list[Item]:
    if inherits(table, "ggplot"):
        return plot_items(table, area)
    given = fields(table)
    top, bottom, left, right = (_TITLE_ROOM * (given[side] is not None) for side in _SIDES)
    cells = as_array(given["cells"])
    across = _edges(given["widths"], cells.shape[1], area.left + left, area.right - right)
    down = _edges(given["heights"], cells.shape[0], area.top - top, area.bottom + bottom)
    items: list[Item] = []
    for plot, number in zip(given["grobs"].data, np.unique(cells[~np.isnan(cells)]), strict=False):
        rows, columns = np.nonzero(cells == number)
        items += arrangement_items(
            plot,
            Clip(
                across[columns.min()],
                down[rows.max() + 1],
                across[columns.max() + 1],
                down[rows.min()],
            ),
        )
    x, y, half = (area.left + area.right) / 2, (area.bottom + area.top) / 2, _TITLE_ROOM / 2
    places = (
        (x, area.top - half, 0),
        (x, area.bottom + half, 0),
        (area.left + half, y, 90),
        (area.right - half, y, -90),
    )
    for side, (x, y, angle) in zip(_SIDES, places, strict=True):
        if given[side] is not None:
            items += [
                area,
                *lettered(labels_of(given[side])[0], Font(12), angle=angle).items(complex(x, y)),
            ]
    return items


@builtin("print.gtable", "plot.gtable", "grid.draw", visible=False)
def draw_arrangement(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw an arrangement of ggplots on a new page."""
    show_page(partial(arrangement_items, x))
    return x


@builtin("grid.arrange", visible=False)
def grid_arrange(dots: Dots = NO_DOTS) -> Value:
    """Draw several ggplots on one page.

    ...: the plots; and `ncol`, `nrow`, `widths`, `heights`, `layout_matrix` or a title as `top`.

    Example:
        library(ggplot2)
        library(gridExtra)
        grid.arrange(qplot(speed, data = cars), qplot(dist, data = cars), ncol = 2)
    """
    return draw_arrangement(call("gridExtra::arrangeGrob", dots))
