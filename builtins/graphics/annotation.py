"""Adding text to a plot and its margins."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from minir.runtime import builtin
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Dots,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    default,
    fields,
    is_atomic,
    is_character,
    is_factor,
    is_scalar_na,
    length_of,
    names_of,
    recycle,
    wrap,
)

from ..grDevices.coordinates import coordinates, numbers_of
from ..grDevices.painter import together
from ..grDevices.styles import Label, Style, labels_of
from .areas import nth
from .canvas import Canvas, current_plot


def unless_na(value: Value) -> Value:
    return None if is_scalar_na(value) else value


@builtin("text", dispatch="generic", visible=False)
def text(
    x: Value,
    y: Value = None,
    labels: Value | Missing = MISSING,
    adj: Value = None,
    pos: Value = None,
    offset: float = 0.5,
    vfont: Value = None,
    cex: Value = 1.0,
    col: Value = None,
    font: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add text to the plot.

    x: the x coordinates.
    y: the y coordinates.
    labels: strings, or expressions to set as mathematics.
    pos: 1 below, 2 left of, 3 above or 4 right of the point.

    Example:
        plot(mpg ~ wt, mtcars)
        text(mtcars$wt, mtcars$mpg, rownames(mtcars), pos = 3, cex = 0.6)
    """
    if (
        labels is MISSING
        and y is not None
        and (is_character(y) or not is_atomic(y) or is_factor(y))
    ):
        labels, y = y, None
    state, places = current_plot(), coordinates(x, y, recycled=True)
    texts = labels_of(wrap(np.arange(1, len(places.x) + 1)) if labels is MISSING else labels)
    if not texts and labels is not None:
        if len(places.x) or labels is not MISSING:
            raise RError("zero-length 'labels' specified")
        return
    if not len(places.x):
        raise RError("no coordinates were supplied")
    if not texts:
        return
    if len(texts) > len(places.x) > 1:
        texts = texts[: len(places.x)]
    style = state.style(dots, cex=cex, col=col, font=unless_na(font))
    xs, ys, _ = together(state.x(places.x), state.y(places.y), np.arange(len(texts)))
    hadj, vadj = (
        [*as_doubles(adj)[:2], math.nan][:2] if length_of(adj) else (style["adj"], math.nan)
    )
    if length_of(pos):
        sides = recycle(as_doubles(pos), len(xs))
        if not np.isin(sides, (1, 2, 3, 4)).all():
            raise RError("invalid 'pos' value")
        sides, gap = sides.astype(int) - 1, offset * state.character[1] * 72 * state.par["cex"]
        xs, ys = (
            xs + gap * np.array([0, -1, 0, 1])[sides],
            ys + gap * np.array([-1, 0, 1, 0])[sides],
        )
        hadj, vadj = np.array([0.5, 1, 0.5, 0])[sides], np.array([0.8333, 0.3333, 0, 0.3333])[sides]
    state.texts(xs, ys, texts, style, hadj, vadj, style["srt"])


def is_parallel(side: int, las: int) -> bool:
    """Whether text in a margin runs along that side."""
    return las in (0, 1) if side % 2 else las in (0, 3)


def margin_text(
    state: Canvas,
    labels: Sequence[Label],
    side: int,
    line: float,
    at: Any,
    style: Style,
    hadj: float = math.nan,
    padj: Any = math.nan,
    outer: bool = False,
) -> None:
    """Labels at points along a side, some lines out from the plot."""
    parallel, bias = is_parallel(side, style["las"]), state.par["ylbias"]
    if parallel:
        line += (1 - bias if side in (1, 4) else bias) / state.par["mex"]
    if math.isnan(hadj):
        hadj = 0.5 if parallel else float(side < 3)
    padj = np.where(np.isnan(padj), 0 if parallel else 0.5, padj)
    out = edge(state, side, outer) + (1 if side > 2 else -1) * line * state.regions.line
    x, y = (at, out) if side % 2 else (out, at)
    state.texts(x, y, labels, style, hadj, padj, 0 if parallel == bool(side % 2) else 90)


def edge(state: Canvas, side: int, outer: bool = False) -> float:
    area = state.regions.inner if outer else state.regions.plot
    return (area.bottom, area.left, area.top, area.right)[side - 1]


def _along(state: Canvas, side: int, fraction: float, outer: bool) -> float:
    start, end = (edge(state, other, outer) for other in ((2, 4) if side % 2 else (1, 3)))
    return start + fraction * (end - start)


@builtin("mtext", visible=False)
def mtext(
    text: Value,
    side: Value = 3.0,
    line: Value = 0.0,
    outer: Value = False,
    at: Value = NA_REAL,
    adj: Value = NA_REAL,
    padj: Value = NA_REAL,
    cex: Value = NA_REAL,
    col: Value = NA_REAL,
    font: Value = NA_REAL,
    dots: Dots = NO_DOTS,
) -> None:
    """Write text in a margin: side 1 is the bottom, then clockwise."""
    state, labels = current_plot(), labels_of(text)
    given = {"side": side, "line": line, "outer": outer, "at": at, "adj": adj}
    given |= {"padj": padj, "cex": cex}
    for name, value in given.items():
        if not length_of(value):
            raise RError(f"zero-length '{name}' specified")
    numbers = together(np.arange(len(labels)), *map(numbers_of, given.values()))
    base = state.style(dots)
    for item, row in enumerate(np.transpose(numbers).tolist()):
        which, where, out, beyond, place, hadj, vadj, size = row
        where = where // 1
        if where not in (1, 2, 3, 4):
            raise RError("invalid 'side' value")
        where, beyond = int(where), bool(beyond)
        # Unlike other text, its size does not shrink with par("cex").
        style: dict[str, Any] = base | {"cex": 1.0 if math.isnan(size) else size}
        for name, value in (("col", col), ("font", font)):
            style[name] = default(unless_na(nth(value, item)), style[name])
        if math.isnan(place):
            share = hadj if is_parallel(where, style["las"]) and not math.isnan(hadj) else 0.5
            place = _along(state, where, share, beyond)
        else:
            axis = "x" if where % 2 else "y"
            place = _along(state, where, place, True) if beyond else state.to_points(axis, place)
        state.clip_to_margins(style, beyond)
        margin_text(state, [labels[int(which)]], where, out, place, style, hadj, vadj, beyond)


def part_style(state: Canvas, style: Style, part: str) -> dict[str, Any]:
    """The style of the main title, subtitle, axis titles or tick labels."""
    own = {name: style[f"{name}.{part}"] for name in ("col", "font")}
    return {**style, **own, "cex": state.par["cex"] * style[f"cex.{part}"]}


@builtin("title", visible=False)
def title(
    main: Value = None,
    sub: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    line: float | None = NA_REAL,
    outer: bool = False,
    dots: Dots = NO_DOTS,
) -> None:
    """Add a title, subtitle or axis titles to the plot.

    main: the title on top.
    xlab: the title of the x axis.
    ylab: the title of the y axis.
    outer: whether to write in the page's outer margin.

    Example:
        plot(cars, ann = FALSE)
        title("Stopping distance", xlab = "mph", ylab = "feet")
    """
    state = current_plot()
    base = state.style(dots) | {"las": 0}
    state.clip_to_margins(base, outer)
    line = None if line != line else line
    for value, part, side in (
        (main, "main", 3),
        (sub, "sub", 1),
        (xlab, "lab", 1),
        (ylab, "lab", 2),
    ):
        style = part_style(state, base, part)
        if type(value) is List:
            extras = {
                name: v for name, v in fields(value).items() if name in ("cex", "col", "font")
            }
            names = names_of(value) or [""] * len(value)
            value = next(
                (v for name, v in zip(names, value.data, strict=True) if name not in extras), None
            )
            style |= extras
            if "cex" in extras:
                style["cex"] = state.par["cex"] * as_doubles(extras["cex"]).item(0)
        labels = labels_of(value)
        labels = labels if all(isinstance(label, str | None) for label in labels) else labels[:1]
        at, adj = _along(state, side, style["adj"], outer), style["adj"]
        for row, label in enumerate(labels):
            above = len(labels) - 1 - row
            if part == "main":
                middle = state.regions.sizes["oma" if outer else "mar"][2] / 2
                out = default(line, middle) + above - (len(labels) - 1) / 2
                y = edge(state, 3, outer) + out * state.regions.line
                state.texts(at, y, [label], style, adj, 0.5 if line is None else 0)
            else:
                out = default(line, style["mgp"][0] + (part == "sub")) + (
                    row if side == 1 else above
                )
                margin_text(state, [label], side, out, at, style, adj, 0, outer)
