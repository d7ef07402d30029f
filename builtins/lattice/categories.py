"""lattice's plots of numbers by category: dot plots, strip plots and bar charts."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    LazyDots,
    Value,
    as_bool,
    as_doubles,
    default,
    dim_of,
    fields,
    length_of,
    levels_of,
    names_of,
)

from ..graphics.forwarding import forced, forward, with_defaults
from ..grDevices.coordinates import numbers_of
from .distributions import by_category, one_sided
from .primitives import active_panel, look
from .scatter import series_key
from .settings import setting
from .trellis import Arguments, Variables, make_trellis, read_formula


def _table_variables(ctx: Context, table: Value, dots: Dots) -> Variables:
    """A table's counts by its first dimension; the last gives groups, and the others panels."""
    options = forced(dots).named()
    *factors, counts = fields(call("as.data.frame", call("as.table", table))).items()
    groups = factors.pop()[1] if options.pop("groups", True) and len(factors) > 1 else None
    horizontal = as_bool(options.get("horizontal", True))
    x, y = (counts, factors[0])[:: 1 if horizontal else -1]
    if ctx.generic == "barchart":
        options = {"origin": 0.0, "stack": True} | options
    return Variables(
        x[1], y[1], x[0], y[0], dict(factors[1:]), groups, np.ones(length_of(x[1]), bool), options
    )


def _stacks(places: Array, values: Array, codes: Array) -> tuple[Array, Array]:
    """Where each bar starts and ends, when positive and negative ones pile up apart."""
    starts, tops = np.zeros(len(values)), dict[tuple[float, bool], float]()
    for at in np.argsort(codes, kind="stable").tolist():
        if np.isfinite(values[at]):
            starts[at] = tops.get(pile := (float(places[at]), bool(values[at] > 0)), 0.0)
            tops[pile] = float(starts[at] + values[at])
    return starts, starts + values


@builtin("dotplot", "stripplot", "barchart", dispatch="generic")
def category_plot(ctx: Context, x: Value, data: Value = None, dots: LazyDots = NO_DOTS) -> Value:
    """Dots, strips of points or bars for `category ~ x | group`, a table or a named vector."""
    if dim_of(x):
        variables = _table_variables(ctx, x, dots)
    else:
        variables = read_formula(ctx, one_sided(ctx, x), data, dots)
        if variables.y is None and (names := names_of(variables.x)):
            variables = variables._replace(
                y=call("factor", Character(names), levels=Character(list(dict.fromkeys(names))))
            )
    variables, horizontal = by_category(variables)
    kind, order = ctx.generic.removesuffix(".default"), 1 if horizontal else -1

    def extent(packet: Arguments) -> tuple[Value, Value]:
        values, places = (packet["x"], packet["y"])[::order]
        if kind == "barchart":
            values = numbers_of(values)
            if packet.get("stack") and "groups" in packet:
                values = np.append(*_stacks(numbers_of(places), values, values))
            values = Double(np.append(values, as_doubles(packet.get("origin"))))
        return (values, places) if horizontal else (places, values)

    key = (
        {"points": False, "rectangles": True}
        if kind == "barchart"
        else series_key(variables.options)
    )
    return make_trellis(ctx, variables, f"panel.{kind}", extent, key, horizontal=horizontal)


@builtin("panel.dotplot", visible=False)
def panel_dotplot(
    x: Value,
    y: Value,
    horizontal: bool = True,
    dots: Dots = NO_DOTS,
    levels_fos: Value = MISSING,
    groups: Value = None,
) -> None:
    """Draw a panel's dots, on a line for each category."""
    places = default(levels_fos, np.unique(numbers_of(y if horizontal else x)))
    line = setting("dot.line", col=dots.get("col.line"), lty=dots.get("lty"), lwd=dots.get("lwd"))
    call("lattice::panel.abline", **{"h" if horizontal else "v": places}, **line)
    if groups is None:
        dots = with_defaults(
            dots, **{name: setting("dot.symbol")[name] for name in ("pch", "col", "cex")}
        )
    call("lattice::panel.xyplot", x, y, dots, groups=groups, horizontal=horizontal)


@builtin("panel.stripplot", visible=False)
def panel_stripplot(
    x: Value, y: Value, jitter_data: bool = False, horizontal: bool = True, dots: Dots = NO_DOTS
) -> None:
    """Draw a panel's points, shaken across their category if asked."""
    shaken = jitter_data or dots.get("jitter", False)
    forward(
        "lattice::panel.xyplot",
        x,
        y,
        dots.without("jitter"),
        horizontal=horizontal,
        **{"jitter_y" if horizontal else "jitter_x": shaken},
    )


@builtin("panel.barchart", visible=False)
def panel_barchart(
    x: Value,
    y: Value,
    box_ratio: float = 2.0,
    box_width: float | None = None,
    horizontal: bool = True,
    origin: float | None = None,
    reference: bool = True,
    stack: bool = False,
    groups: Value = None,
    dots: Dots = NO_DOTS,
    subscripts: Value = None,
) -> None:
    """Draw a panel's bars: side by side or stacked where there are groups."""
    panel, order = active_panel(), 1 if horizontal else -1
    values, places = (numbers_of(x), numbers_of(y))[::order]
    width, style = (
        default(box_width, box_ratio / (1 + box_ratio)),
        look("plot.polygon" if groups is None else "superpose.polygon", dots),
    )
    starts, fills = default(origin, (panel.xlim if horizontal else panel.ylim)[0]), style["col"]
    if groups is not None:
        factor = call("as.factor", groups)
        codes, count = as_doubles(call("[", factor, subscripts)), len(levels_of(factor))
        fills = call("[", call("rep_len", fills, count), codes)
        if stack:
            (starts, values), origin = _stacks(places, values, codes), 0.0
        else:
            width /= count
            places = places + width * (codes - (count + 1) / 2)
    if reference and origin is not None:
        call("lattice::panel.refline", **{"v" if horizontal else "h": origin})
    (x0, y0), (x1, y1) = (
        (starts, places - width / 2)[::order],
        (values, places + width / 2)[::order],
    )
    panel.rects(
        panel.x(x0), panel.y(y0), panel.x(x1), panel.y(y1), style | {"col": style["border"]}, fills
    )
