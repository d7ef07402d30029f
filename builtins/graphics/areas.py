"""Adding rectangles, polygons, images and the box to a plot."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.graphics import Raster
from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    NA,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Integer,
    Logical,
    RError,
    Value,
    as_array,
    as_doubles,
    box,
    default,
    dim_of,
    inherits,
    is_character,
    length_of,
    recycle,
)

from ..grDevices.color_spaces import to_bytes
from ..grDevices.colors import color_codes, hex_colors
from ..grDevices.coordinates import coordinates
from ..grDevices.painter import finite_runs
from ..grDevices.styles import Style
from .canvas import Canvas, current_plot
from .lines import placed


def nth(value: Value, at: int) -> Value:
    """One element of a recycled argument."""
    return box(value).item(at % length_of(value)) if length_of(value) else None


def _hatch(state: Canvas, corners: Array, density: float, angle: float, style: Style) -> None:
    """Shade a polygon, whose corners are complex numbers, with `density` lines an inch."""
    turn = np.exp(1j * np.radians(angle))
    start = corners / turn
    end, step = np.roll(start, -1), 72 / density
    levels = np.arange(np.ceil(start.imag.min() / step), start.imag.max() / step)[:, None] * step
    crossed = (start.imag <= levels) != (end.imag <= levels)
    along = start.real + (levels - start.imag) / (end - start).imag * (end - start).real
    along = np.sort(np.where(crossed, along, np.nan), axis=1)
    ends = ((along + 1j * levels)[np.isfinite(along)] * turn).reshape(-1, 2)
    state.shapes(ends.real, ends.imag, style)


def _fill_areas(
    x: Array,
    y: Array,
    counts: Array,
    style: Style,
    col: Value,
    border: Value,
    density: Value,
    angle: Value,
) -> None:
    state = current_plot()
    densities = recycle(as_doubles(density), len(counts)) if length_of(density) else np.empty(0)
    hatched = densities >= 0
    if type(box(border)) is Logical and length_of(border) == 1:
        wanted = as_doubles(border)[0] == 1
        border = NA if not wanted else col if hatched.any() and col is not NA else None
    outline = {**style, "col": border if length_of(border) else style["fg"]}
    if not hatched.any():
        state.paths(x, y, counts, outline, col, closed=True)
        return
    fills = [NA if shaded else nth(col, at) for at, shaded in enumerate(hatched)]
    for at, corners in enumerate(np.split(x + 1j * y, counts.cumsum()[:-1])):
        if densities[at] > 0 and np.isfinite(corners).all():
            ink = style["fg"] if col is NA or col is None else nth(col, at)
            pen = {**style, "col": ink, "lty": nth(style["lty"], at)}
            _hatch(state, corners, densities[at], as_doubles(nth(angle, at))[0], pen)
    state.paths(x, y, counts, outline, call("as.list", fills), closed=True)


@builtin("rect", visible=False)
def rect(
    xleft: Value,
    ybottom: Value,
    xright: Value,
    ytop: Value,
    density: Value = None,
    angle: Value = 45.0,
    col: Value = NA,
    border: Value = None,
    lty: Value = None,
    lwd: Value = None,
    dots: Dots = NO_DOTS,
) -> None:
    """Add rectangles, filled with `col` or shaded with `density` lines an inch."""
    state = current_plot()
    x0, y0, x1, y1 = placed([xleft, ybottom, xright, ytop], state)
    x, y = np.column_stack((x0, x1, x1, x0)).ravel(), np.column_stack((y0, y0, y1, y1)).ravel()
    style = state.style(dots, lty=lty, lwd=lwd)
    _fill_areas(x, y, np.full(len(x0), 4), style, col, border, density, angle)


@builtin("polygon", visible=False)
def polygon(
    x: Value,
    y: Value = None,
    density: Value = None,
    angle: Value = 45.0,
    border: Value = None,
    col: Value = NA,
    lty: Value = None,
    dots: Dots = NO_DOTS,
    fillOddEven: bool = False,
) -> None:
    """Add polygons; a missing coordinate ends one and starts the next.

    x: the x coordinates of the corners.
    y: their y coordinates.
    col: the colour inside.
    border: the colour of the outline; NA draws none.

    Example:
        curve(dnorm, -3, 3)
        x <- seq(1, 3, 0.1)
        polygon(c(1, x, 3), c(0, dnorm(x), 0), col = "gray")
    """
    state, corners = current_plot(), coordinates(x, y)
    xs, ys, counts = finite_runs(state.x(corners.x), state.y(corners.y))
    style = state.style(dots, lty=lty)
    if fillOddEven and density is None:
        state.compound(
            xs, ys, counts, style | {"col": default(border, style["fg"])}, col, "evenodd"
        )
    else:
        _fill_areas(xs, ys, counts, style, col, border, density, angle)


@builtin("polypath", visible=False)
def polypath(
    x: Value,
    y: Value = None,
    border: Value = None,
    col: Value = NA,
    lty: Value = None,
    rule: Literal["winding", "evenodd"] = "winding",
    dots: Dots = NO_DOTS,
) -> None:
    """Add one shape made of several outlines, which can leave holes."""
    state, corners = current_plot(), coordinates(x, y)
    style = state.style(dots, lty=lty, col=default(border, state.par["fg"]))
    outlines = finite_runs(state.x(corners.x), state.y(corners.y))
    state.compound(*outlines, style, col, "nonzero" if rule == "winding" else rule)


_BOX_CORNERS = {"l": (3, 0, 1), "7": (3, 2, 1), "c": (2, 3, 0, 1), "[": (2, 3, 0, 1)}
_BOX_CORNERS |= {"]": (3, 2, 1, 0), "u": (3, 0, 1, 2), "o": (0, 1, 2, 3)}


@builtin("box", visible=False)
def draw_box(
    which: Literal["plot", "figure", "inner", "outer"] = "plot",
    lty: Value = "solid",
    dots: Dots = NO_DOTS,
) -> None:
    """Draw a box around the plot, the figure or the page."""
    state = current_plot()
    style = state.style(dots, lty=lty, col=dots.get("col", dots.get("fg", MISSING)))
    kind = style["bty"].lower() if which == "plot" else "o"
    if kind != "n":
        left, bottom, right, top = getattr(state.regions, "page" if which == "outer" else which)
        corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        x, y = corners[list(_BOX_CORNERS[kind])].T
        state.clip_to(None)
        state.shapes(x[None], y[None], style, closed=kind == "o")


@builtin("as.raster", dispatch="generic")
def as_raster(x: Value, max: float = 1.0, dots: Dots = NO_DOTS) -> Value:
    """An image from a matrix of colours or greys, or an array of red, green and blue."""
    if inherits(x, "raster"):
        return x
    if dim_of(x) is None:
        x = call("matrix", x, dots)
    shape = dim_of(x) or ()
    if len(shape) != 2 and (len(shape) != 3 or shape[2] not in (3, 4)):
        raise RError("a raster array must have exactly 3 or 4 planes")
    if is_character(x):
        colors = as_array(x, Character).ravel()
    else:
        planes = (as_array(x) / max).reshape(shape[0] * shape[1], math.prod(shape[2:])).T
        channels = [to_bytes(np.nan_to_num(plane)) for plane in planes]
        colors = hex_colors(channels * 3 if len(channels) == 1 else channels).data
        colors[np.isnan(planes).any(0)] = None
    return Character(colors, {"dim": Integer(shape[:2]), "class": "raster"})


@builtin("is.raster")
def is_raster(x: Value) -> bool:
    """Whether something is an image made by `as.raster`."""
    return inherits(x, "raster")


@builtin("as.matrix.raster")
def raster_as_matrix(x: Character, dots: Dots = NO_DOTS) -> Value:
    """An image's colours as a matrix."""
    return x.data.reshape(dim_of(x) or -1)


@builtin("[.raster")
def raster_part(x: Character, dots: Dots = NO_DOTS, drop: bool = False) -> Value:
    """Some rows and columns of an image."""
    part = call("[", raster_as_matrix(x), dots, drop=False)
    return as_raster(part) if dim_of(part) else part


@builtin("print.raster", visible=False)
def print_raster(x: Character, dots: Dots = NO_DOTS) -> Value:
    """Print an image's colours."""
    call("print", raster_as_matrix(x), dots)
    return x


@builtin("rasterImage", visible=False)
def raster_image(
    image: Value,
    xleft: Value,
    ybottom: Value,
    xright: Value,
    ytop: Value,
    angle: Value = 0.0,
    interpolate: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Add an image to the plot."""
    state, image = current_plot(), call("as.raster", image)
    if not length_of(image):
        raise RError("Empty raster")
    state.style(dots)
    pixels = color_codes(image).reshape(dim_of(image) or -1)
    places = np.transpose(placed([xleft, ybottom, xright, ytop], state))
    for at, (x0, y0, x1, y1) in enumerate(places[np.isfinite(places).all(1)].tolist()):
        state.add(Raster(x0, y0, x1 - x0, y1 - y0, pixels, float(nth(angle, at)), interpolate))


@builtin("plot.raster", visible=False)
def plot_raster(x: Value, dots: Dots = NO_DOTS, asp: Value = 1.0, add: bool = False) -> None:
    """Draw an image."""
    rows, columns = dim_of(x) or (0, 0)
    if not add:
        call("plot.new")
        call(
            "plot.window", np.array([0, columns]), np.array([0, rows]), asp=asp, xaxs="i", yaxs="i"
        )
    call("rasterImage", x, 0, 0, columns, rows, dots)
