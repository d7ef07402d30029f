"""lattice's level and contour plots."""

from __future__ import annotations

import numpy as np

from minir.graphics import Clip
from minir.runtime import Context, builtin, call, evaluate
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    LazyDots,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    default,
    dim_of,
    dimnames_of,
    field,
    fields,
    get_attr,
    is_call,
    is_factor,
    length_of,
    levels_of,
    make_call,
    make_factor,
    make_list,
    names_of,
    unsupported,
    wrap,
)

from ..graphics.forwarding import forced
from ..grDevices.coordinates import numbers_of
from ..stats.models.formula import formula_env, make_formula
from ..stats.models.frame import data_scope
from ..stats.models.tables import formatted
from .primitives import Panel, active_panel, look
from .scales import TICK, Scale
from .settings import setting
from .trellis import Arguments, Variables, make_trellis, read_formula


def _edges(places: Array) -> Array:
    """The borders of cells that are centred on sorted places."""
    if len(places) < 2:
        return np.append(places - 0.5, places + 0.5)
    middles = (places[1:] + places[:-1]) / 2
    return np.concatenate(([2 * places[0] - middles[0]], middles, [2 * places[-1] - middles[-1]]))


def _distinct(values: Value) -> Array:
    numbers = numbers_of(values)
    return np.unique(numbers[np.isfinite(numbers)])


def _matrix_variables(matrix: Value, dots: Dots) -> tuple[Variables, Value]:
    options, heights = {"aspect": "iso"} | forced(dots).named(), as_array(matrix)
    if heights.ndim != 2:
        raise unsupported("a level plot of an array that is not a matrix")
    x, y = (
        make_factor(index.ravel("F") + 1, names)
        if names
        else Double(
            as_doubles(options.get(f"{side}.values", wrap(np.arange(size) + 1)))[index.ravel("F")]
        )
        for index, names, size, side in zip(
            np.indices(heights.shape),
            dimnames_of(matrix),
            heights.shape,
            ("row", "column"),
            strict=True,
        )
    )
    titles = names_of(get_attr(matrix, "dimnames")) or ["row", "column"]
    return Variables(
        x, y, titles[0], titles[1], {}, None, np.ones(heights.size, bool), options
    ), Double(as_doubles(matrix))


def _formula_variables(
    ctx: Context, formula: Value, data: Value, dots: Dots
) -> tuple[Variables, Value]:
    if not is_call(formula, "~") or len(formula.args) != 2:
        raise RError("'x' must be a matrix or a formula such as z ~ x * y")
    height, right = formula.args
    plane, *given = right.args if is_call(right, "|") else (right,)
    if not is_call(plane, "*", "+"):
        raise RError("'x' must be a matrix or a formula such as z ~ x * y")
    across, env = (
        make_call("|", plane.args[0], *given) if given else plane.args[0],
        formula_env(formula),
    )
    return read_formula(ctx, make_formula((plane.args[1], across), env), data, dots), Double(
        as_doubles(evaluate(height, data_scope(data, env)))
    )


@builtin("level.colors")
def level_colors(
    x: Double, at: Double, col_regions: Value = None, colors: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """The colour of the interval that each value falls in."""
    codes, count = call("cut", x.data, at, include_lowest=True, labels=False), len(at) - 1
    palette = default(col_regions, setting("regions")["col"])
    palette = palette or call("hcl.colors", 100, "YlGnBu", rev=True)
    if isinstance(palette, Function):
        palette = call(palette, count)
    elif length_of(palette) > count:
        palette = call("[", palette, np.round(np.linspace(1, length_of(palette), count)))
    return call("[", call("rep_len", palette, count), codes) if colors else codes


@builtin("levelplot", "contourplot", dispatch="generic")
def levelplot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """A surface, `z ~ x * y | group` or a matrix, in colours or contour lines."""
    variables, z = (
        _matrix_variables(x, dots) if dim_of(x) else _formula_variables(ctx, x, data, dots)
    )
    lines = ctx.generic.startswith("contourplot")
    options = {"contour": lines, "labels": lines, "region": not lines} | variables.options
    ends, cuts = (
        call("extendrange", _distinct(z), f=0.07),
        as_int(options.get("cuts", 7 if lines else 15)),
    )
    if "at" not in options:
        options["at"] = (
            call("pretty", ends, cuts)
            if options.get("pretty", lines)
            else call("seq", *as_doubles(ends), length_out=cuts + 2)
        )

    def extent(packet: Arguments) -> tuple[Value, Value]:
        xs, ys = (Double(_edges(_distinct(packet[axis]))) for axis in "xy")
        return xs, ys

    scales = {
        axis: {"axs": "i"}
        | (
            {
                "at": Double(np.arange(len(levels_of(values))) + 1),
                "labels": Character(levels_of(values)),
            }
            if is_factor(values)
            else {}
        )
        for axis, values in (("x", variables.x), ("y", variables.y))
    }
    key = _key_settings(options.pop("colorkey", options["region"]), options)
    plot = make_trellis(
        ctx, variables._replace(options=options, scales=scales), "panel.levelplot", extent, z=z
    )
    return make_list(fields(plot) | {"colorkey": key}, "trellis")


def _key_settings(wanted: Value, options: Arguments) -> Value:
    return (
        None
        if wanted is False or wanted is None
        else {"at": options["at"], "col": options.get("col.regions")} | fields(wanted)
    )


@builtin("panel.levelplot", "panel.contourplot", "panel.levelplot.raster", visible=False)
def panel_levelplot(
    x: Value,
    y: Value,
    z: Double,
    subscripts: Integer,
    at: Double,
    dots: Dots = NO_DOTS,
    contour: bool = False,
    region: bool = True,
    labels: Value = False,
    col_regions: Value = None,
    border: Value = "transparent",
) -> None:
    """Draw a panel's coloured cells and contour lines."""
    panel, xs, ys = active_panel(), _distinct(x), _distinct(y)
    known = np.isfinite(numbers_of(x) + numbers_of(y))
    i, j, heights = (
        xs.searchsorted(numbers_of(x)[known]),
        ys.searchsorted(numbers_of(y)[known]),
        z.data[subscripts.data - 1][known],
    )
    if region:
        across, up = panel.x(_edges(xs)), panel.y(_edges(ys))
        panel.rects(
            across[i],
            up[j],
            across[i + 1],
            up[j + 1],
            look("add.line", col=border),
            level_colors(Double(heights), at, col_regions),
        )
    if contour and min(len(xs), len(ys)) > 1:
        grid = np.full((len(xs), len(ys)), NA_REAL)
        grid[i, j] = heights
        for line in call("contourLines", xs, ys, grid, levels=at).data:
            u, v = panel.x(as_doubles(field(line, "x"))), panel.y(as_doubles(field(line, "y")))
            panel.polyline(u, v, look("add.line", dots))
            if labels is not False and len(u) > 5:
                middle = len(u) // 2
                angle = np.degrees(
                    np.arctan((v[middle + 1] - v[middle]) / (u[middle + 1] - u[middle]))
                )
                panel.texts(
                    u[middle],
                    v[middle],
                    [formatted(field(line, "level"))],
                    look("add.text", cex=field(labels, "cex")),
                    0.5,
                    0,
                    np.nan_to_num(angle),
                )


class ColorKey:
    """The bar that shows what a level plot's colours mean."""

    _BAR = 18.0

    def __init__(self, page: Panel, key: Value) -> None:
        self.page, self.at = page, Double(as_doubles(field(key, "at")))
        self.colors = level_colors(Double(self.at.data[1:]), self.at, field(key, "col"))
        self.space: str = field(key, "space", "right")
        self.axis = "y" if self.space in ("left", "right") else "x"
        self.scale = Scale(
            self.axis,
            Double(self.at.data[[0, -1]]),
            field(key, "labels") if isinstance(field(key, "labels"), List) else None,
        )
        self.width = self.height = self._BAR + self.scale.room(page, True)

    def draw_beside(self, x: float, y: float, panels: Clip) -> None:
        """Draw the bar along the panels, with its room centred on a point."""
        far, upright = self.space in ("right", "top"), self.axis == "y"
        centre = x if upright else y
        low = centre - self.width / 2 + TICK if far else centre + self.width / 2 - TICK - self._BAR
        high = low + self._BAR
        area = (
            Clip(low, panels.bottom, high, panels.top)
            if upright
            else Clip(panels.left, low, panels.right, high)
        )
        bar = Panel(self.page.device, area, self.scale.ends, self.scale.ends)
        bar.clip, cuts = None, (bar.y if upright else bar.x)(self.at.data)
        corners = (low, cuts[:-1], high, cuts[1:]) if upright else (cuts[:-1], low, cuts[1:], high)
        bar.rects(*corners, look("axis.line", col="transparent"), self.colors)
        bar.rects(*area, look("axis.line"))
        self.scale.draw(bar, far, high if far else low, True)
