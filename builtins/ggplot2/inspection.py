"""Reading the numbers that a ggplot shows, laid out as ggplot2 lays them out."""

from __future__ import annotations

import numpy as np

from minir.runtime import Builtin, builtin, call
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    RError,
    Value,
    as_doubles,
    fields,
    make_factor,
    make_frame,
    make_list,
    set_attr,
    set_class,
)

from .building.facets import Panel
from .building.pipeline import BuiltLayer, BuiltPlot
from .building.scales import Scale
from .building.tables import Table, as_vector, height_of, positions_by
from .catalogue import family_of
from .drawing.views import View
from .plot import last_plot

_DISCRETE = ("mapped_discrete", "numeric")
_ORIENTED_STATS = ("count", "bin", "density", "smooth", "boxplot", "ecdf")


def _ranks_within(values: Array, key: Array) -> Array:
    ranks = np.empty(len(values))
    for rows in positions_by(key):
        ranks[rows] = np.unique(values[rows], return_inverse=True)[1] + 1
    return ranks


def _with_bookkeeping(layer: BuiltLayer) -> Table:
    """A layer's table with the columns that ggplot2's stats and positions leave behind."""
    table, count = dict(layer.table), height_of(layer.table)
    across, kind = "y" if layer.flip else "x", layer.position.text("kind")
    if layer.stat in _ORIENTED_STATS:
        table["flipped_aes"] = np.full(count, layer.flip)
    if layer.geom in ("bar", "col", "boxplot", "errorbar") and "width" not in layer.mapping:
        table.pop("height", None)
        table["width"] = np.full(count, layer.params.number("width", 0.9))
    if kind in ("dodge", "dodge2") and (across in layer.discrete or across not in layer.mapping):
        places = table[across].round()
        table["order"] = _ranks_within(table["group"], table["PANEL"] * (count + 1) + places)
        alone = len(np.unique(table["PANEL"] * (count + 1) + places)) == count
        if kind == "dodge2" and alone and f"{across}min" in table:
            table["xid"], table["newx"] = _ranks_within(places, table["PANEL"]), places
            table["new_width"] = table[f"{across}max"] - table[f"{across}min"]
    if layer.geom == "tile":
        for side in ("width", "height"):
            table.setdefault(side, np.full(count, layer.params.number(side, 1)))
    if layer.has_numeric_labels and "label" in table:
        table["label"] = as_doubles(as_vector(table["label"]))
    return table


def _column_order(layer: BuiltLayer, table: Table) -> list[str]:
    """What the mapping or the stat gave, then what positions added, then the defaults."""
    last = [
        name
        for name in layer.defaults | layer.fixed
        if name not in layer.mapping and family_of(name) not in ("x", "y", "group", "width")
    ]
    if layer.geom in ("bar", "col", "boxplot", "errorbar"):
        last.insert(-1 if layer.geom == "errorbar" else len(last), "width")
    last += ["width", "height"] * (layer.geom == "tile")
    names = [name for name in table if name not in last]
    if layer.stat == "identity":
        first = [name for name in layer.mapping if name in names and name != "group"]
        names = list(dict.fromkeys(first + names))
    elif layer.stat == "summary":
        names = list(dict.fromkeys(["y" if layer.flip else "x", "group", *names]))
    if "flipped_aes" in names:
        names.remove("flipped_aes")
        if layer.stat in _ORIENTED_STATS:
            carried = [name for name in layer.mapping if family_of(name) not in ("x", "y")]
            at = min(names.index(name) for name in (*carried, "PANEL") if name in names)
        else:
            at = max(names.index("PANEL"), names.index("group")) + 1
        names.insert(at, "flipped_aes")
    return names + [name for name in last if name in table]


def _layer_frame(layer: BuiltLayer, built: BuiltPlot) -> Value:
    if not height_of(layer.table):
        return make_frame({name: as_vector(values) for name, values in layer.table.items()})
    table = _with_bookkeeping(layer)
    columns = {name: as_vector(table[name]) for name in _column_order(layer, table)}
    for name in layer.defaults.keys() - layer.mapping.keys() - layer.fixed.keys():
        if table[name].dtype != object and np.isnan(table[name]).all():
            columns[name] = call("as.logical", columns[name])
        elif name == "linetype":
            columns[name] = call("as.integer", columns[name])
    for name in columns:
        if (axis := family_of(name)) in built.axes and built.axes[axis][0].is_discrete:
            columns[name] = set_class(columns[name], *_DISCRETE)
    levels = [str(n + 1) for n in range(len(built.facets.panels))]
    columns["PANEL"] = make_factor(table["PANEL"].astype(np.int32), levels)
    groups = table["group"].astype(np.int32)
    columns["group"] = Integer(groups)
    if (
        layer.stat == "identity"
        and layer.geom == "point"
        and layer.position.text("kind") == "identity"
    ):
        columns["group"] = set_attr(columns["group"], "n", len(np.unique(groups)))
    return make_frame(columns)


@builtin("[.mapped_discrete")
def subset_places(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Some of the places that categories have on an axis."""
    return set_class(call("[", call("unclass", x), dots), *_DISCRETE)


def _break_readers(scale: Scale, shown: Array | None) -> dict[str, Value]:
    """On a panel's axis, the breaks that fall outside it are NA."""

    def breaks() -> Value:
        values = scale.ticks(shown, every=True).values
        if values.dtype == object:
            return set_attr(as_vector(values), "pos", Integer(scale.map(values).astype(np.int32)))
        if shown is None:
            return Double(values)
        return Double(np.where(np.isin(values, scale.ticks(shown).values), values, NA_REAL))

    def labels() -> Value:
        return Character(scale.ticks(shown, every=True).labels)

    readers: dict[str, Value] = {"get_breaks": Builtin(breaks), "get_labels": Builtin(labels)}
    return readers if shown is None else readers | {"breaks": breaks()}


def _limits(scale: Scale) -> Value:
    return Character(scale.categories()) if scale.is_discrete else Double(scale.limits())


def _scale_object(scale: Scale) -> Value:
    trained = Character(scale.levels) if scale.is_discrete else Double(scale.range)
    return make_list(
        {
            "range": make_list({"range": trained}),
            "limits": scale.given.get("limits"),
            "get_limits": Builtin(lambda: _limits(scale)),
            "is_discrete": Builtin(lambda: scale.is_discrete),
            "trans": make_list({"name": scale.transform.name}),
        }
        | _break_readers(scale, None)
    )


def _panel_parameters(built: BuiltPlot, panel: Panel) -> Value:
    view = View(built.coordinates, built.axis("x", panel), built.axis("y", panel))
    parts: dict[str, Value] = {}
    for side, axis in (("x", view.across), ("y", view.up)):
        scale, shown = view.scales[axis], view.ranges[axis]
        extents = {"limits": _limits(scale), "continuous_range": Double(shown)}
        parts[side] = make_list(extents | _break_readers(scale, shown))
        parts[f"{side}.range"] = Double(shown)
    return make_list(parts)


@builtin("ggplot_build")
def ggplot_build(plot: Value) -> Value:
    """Compute what a ggplot shows: `data` has a data frame for each layer."""
    built = BuiltPlot(plot)
    panels = built.facets.panels
    pairs: dict[tuple[int, int], int] = {}
    numbers = [pairs.setdefault((panel.x, panel.y), len(pairs) + 1) for panel in panels]
    layout = {
        "layout": make_frame(fields(built.facets.as_frame()) | {"COORD": Integer(numbers)}),
        "panel_params": [_panel_parameters(built, panel) for panel in panels],
    } | {
        f"panel_scales_{axis}": [_scale_object(scale) for scale in built.axes[axis]]
        for axis in "xy"
    }
    return make_list(
        {"data": _layer_frames(built), "layout": layout, "plot": plot},
        "ggplot2::ggplot_built",
        "ggplot_built",
        "ggplot2::gg",
        "S7_object",
    )


def _layer_frames(built: BuiltPlot) -> list[Value]:
    return [_layer_frame(layer, built) for layer in built.layers]


@builtin("layer_data", "get_layer_data")
def layer_data(plot: Value = None, i: int = 1) -> Value:
    """The numbers and colours that one layer of a ggplot draws."""
    return call("[[", _layer_frames(BuiltPlot(last_plot() if plot is None else plot)), i)


@builtin("layer_scales", "get_panel_scales")
def layer_scales(plot: Value = None, i: int = 1, j: int = 1) -> Value:
    """The x and y scales of the panel in row `i` and column `j`."""
    built = BuiltPlot(last_plot() if plot is None else plot)
    for panel in built.facets.panels:
        if (panel.row, panel.column) == (i, j):
            return {axis: _scale_object(built.axis(axis, panel)) for axis in "xy"}
    raise RError("subscript out of bounds")


@builtin("get_labs")
def get_labs(plot: Value = None) -> Value:
    """The titles of a ggplot, with those that its mappings give."""
    return BuiltPlot(last_plot() if plot is None else plot).titles
