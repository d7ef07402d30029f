"""Building a plot: aesthetics, then stats, then positions, then scales."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Call,
    Environment,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_strings,
    box,
    class_of,
    field,
    fields,
    get_attr,
    inherits,
    is_atomic,
    is_character,
    is_data_frame,
    length_of,
    make_frame,
    recycle,
    row_count,
    wrap,
)

from ...base.grouping import combine_codes, distinct_values
from ...grDevices.styles import labels_of
from ...rlang.quosures import as_function, squashed
from ..aesthetics import in_columns, quoted, stage_of, title_of
from ..catalogue import GEOMS, SCALED, STATS, family_of
from ..layers import fortified, make_layer
from ..themes import Look
from .distributions import Task
from .facets import Facets, Panel
from .positions import adjusted, with_extents
from .scales import Scale, default_scale
from .statistics import computed, prepared
from .tables import (
    Settings,
    Table,
    as_column,
    as_vector,
    bound,
    flipped,
    height_of,
    is_categorical,
    objects,
    positions_by,
    resolution,
    settings_of,
    split_by,
)

_ONE_VARIABLE = ("count", "bin", "density", "ecdf")
_RANGED = ("errorbar", "linerange", "pointrange", "crossbar", "ribbon")
_EITHER_WAY = ("bar", "col", "boxplot", "violin", *_RANGED)


class BuiltLayer:
    def __init__(self, layer: Value, plot: Settings, look: Look) -> None:
        given = settings_of(layer)
        self.geom, self.stat, self.function = map(given.text, ("geom", "stat", "constructor"))
        self.params, self.position = settings_of(given["params"]), settings_of(given["position"])
        self.fixed = fields(given["aes_params"])
        self.show_legend = given["show.legend"]
        base = settings_of(look.setting("geom"))
        factors = {
            "size": base.number("size") / 11,
            "linewidth": base.number("linewidth") / 0.5,
            "stroke": base.number("linewidth") / 0.5,
        }
        self.defaults = {
            name: value * factors[name] if name in factors else value
            for name, value in GEOMS[self.geom].defaults.items()
        }
        mapping = fields(plot["mapping"]) if given.flag("inherit.aes") else {}
        if "size" in mapping and self.geom in ("line", "path") and "linewidth" not in mapping:
            mapping["linewidth"] = mapping["size"]
        own = fields(given["mapping"])
        mapping = own | mapping | own
        self.mapping = {
            name: expr
            for name, expr in mapping.items()
            if expr is not None and name not in self.fixed
        }
        self.data = plot["data"] if given["data"] is None else given["data"]
        if self.data is not None and not is_data_frame(self.data):
            self.data = fortified(call(as_function(self.data), plot["data"]))
        self.table: Table = {}
        self.discrete: set[str] = set()
        """The position aesthetics that were categories."""
        self.unscaled: set[str] = set()
        self.scaled: dict[str, set[Any]] = {}
        """The aesthetics that a legend explains, and the categories that each has here."""
        self.flip = False
        self.has_numeric_labels = False

    def staged(self, stage: str) -> dict[str, Value]:
        return {name: expr for name, expr in self.mapping.items() if stage_of(expr) == stage}

    def spacing(self) -> dict[str, float]:
        return {
            axis: resolution(self.table.get(axis, np.empty(0)), axis in self.discrete)
            for axis in "xy"
        }

    def runs_along_y(self) -> bool:
        """Whether the layer's usual x and y are exchanged."""
        has = {*self.table, *self.fixed}
        if self.params.text("orientation", "auto") in ("x", "y"):
            return self.params.text("orientation") == "y"
        if self.stat in _ONE_VARIABLE:
            return "y" in has and "x" not in has
        if self.stat == "boxplot" and ("x" in has) != ("y" in has):
            return "x" in has
        if self.geom in _RANGED and self.stat == "identity":
            return "xmin" in has and "ymin" not in has
        if (
            self.geom not in _EITHER_WAY
            and self.stat != "summary"
            and self.position.text("kind") in ("identity", "jitter")
        ):
            return False
        return self.discrete & {"x", "y"} == {"y"}

    def with_defaults(self, table: Table) -> Table:
        """A table with the aesthetics that were not mapped."""
        count = height_of(table)
        table = table | {
            name: as_column(value).repeat(count)
            for name, value in self.defaults.items()
            if name not in table
        }
        columns = (
            {name: as_vector(column) for name, column in table.items()}
            if self.staged("scale")
            else {}
        )
        later = {name: in_columns(expr, columns) for name, expr in self.staged("scale").items()}
        for name, value in (later | self.fixed).items():
            if family_of(name) not in ("x", "y", "group"):
                table[name] = _column_of_length(name, value, count)
        return table


def _check_length(name: str, length: int, count: int) -> None:
    if length not in (1, count):
        raise RError(
            f"Aesthetics must be either length 1 or the same as the data ({count}).\nFix "
            f"the following mappings: `{name}`."
        )


def _column_of_length(name: str, value: Value, count: int) -> Array:
    column = objects(labels_of(value)) if name == "label" else as_column(value)
    _check_length(name, len(column), count)
    return recycle(column, count)


class BuiltPlot:
    def __init__(self, plot: Value) -> None:
        if not inherits(plot, "ggplot"):
            raise RError("`plot` must be a ggplot.")
        self.given = given = settings_of(plot)
        self.coordinates, self.look = settings_of(given["coordinates"]), Look(given["theme"])
        self.layers = [
            BuiltLayer(layer, given, self.look)
            for layer in given["layers"].data or [make_layer("geom_blank", None, None, {})]
        ]
        self.scales = {
            name: Scale(name, scale)
            for scale in given["scales"].data
            for name in as_strings(field(scale, "aesthetics"))
        }
        self.facets = Facets(
            given["facet"],
            [
                given["data"],
                *(layer.data for layer in self.layers if layer.data is not given["data"]),
            ],
        )
        self.titles: dict[str, Value] = {}
        with np.errstate(all="ignore"):
            self._build()
        self.titles |= fields(given["labels"])

    def _build(self) -> None:
        for layer in self.layers:
            self._evaluate(layer)
        self.axes = {
            axis: [
                copy.copy(self.scales.get(axis) or default_scale(axis, 0.0))
                for _ in range(max(getattr(panel, axis) for panel in self.facets.panels) + 1)
            ]
            for axis in "xy"
        }
        self._place()
        for layer in self.layers:
            self._compute(layer)
        for layer in self.layers:
            self._arrange(layer)
        for scale in (*self.axes["x"], *self.axes["y"]):
            scale.range = np.empty(0)
        self._place()
        mapped = [
            (layer, name)
            for layer in self.layers
            for name in SCALED
            if name in layer.table and name not in layer.unscaled
        ]
        for layer, name in mapped:
            column = layer.table[name]
            self.scales[name].train(column)
            layer.scaled[name] = set(column.tolist() if column.dtype == object else ())
        for layer, name in mapped:
            layer.table[name] = self.scales[name].map(layer.table[name])
        for layer in self.layers:
            if height_of(layer.table):
                layer.table = layer.with_defaults(layer.table)

    def axis(self, name: str, panel: Panel) -> Scale:
        return self.axes[name][getattr(panel, name)]

    def _column(self, layer: BuiltLayer, name: str, value: Value) -> Array:
        """An aesthetic's values on its scale, which is made if the plot has none."""
        family = family_of(name)
        if name == "label":
            layer.has_numeric_labels = class_of(value)[0] in ("numeric", "integer")
            return objects(labels_of(value))
        if not is_atomic(value):
            raise RError(
                f"The `{name}` aesthetic must be a vector, not an object of class "
                f"<{class_of(value)[0]}>."
            )
        if family not in ("x", "y", *SCALED) or (inherits(value, "AsIs") and family in SCALED):
            layer.unscaled.add(name)
            return as_column(value)
        if family not in self.scales:
            if family in "xy" and not is_categorical(value) and np.isinf(as_doubles(value)).all():
                return as_doubles(value)
            self.scales[family] = default_scale(family, value)
        if is_categorical(value):
            layer.discrete.add(name)
        return self.scales[family].accept(value)

    def _name(self, mapping: dict[str, Value]) -> None:
        for name, expr in mapping.items():
            if name != family_of(name) and name.endswith("intercept"):
                continue
            column = (
                field(self.given["data"], squashed(expr).name)
                if type(squashed(expr)) is Symbol
                else None
            )
            label = get_attr(column, "label")
            self.titles.setdefault(name, label if is_character(label) else title_of(expr, name))

    def _evaluate(self, layer: BuiltLayer) -> None:
        self._name(layer.mapping)
        mapping, columns = layer.staged("start"), fields(layer.data)
        if layer.stat == "function":
            mapping.pop("y", None)
        values = {name: in_columns(expr, columns) for name, expr in mapping.items()}
        values |= {
            name: value
            for name, value in layer.fixed.items()
            if family_of(name) in ("x", "y", "group")
        }
        values = {
            name: call("as.POSIXct", value) if inherits(value, "POSIXlt") else value
            for name, value in values.items()
            if value is not None
        }
        longest = max(map(length_of, values.values()), default=int(layer.stat == "function"))
        count = row_count(layer.data) if columns else longest
        rows, panels = self.facets.assign(
            layer.data if columns else make_frame({"row": np.arange(count)})
        )
        for name, value in sorted(
            values.items(), key=lambda item: {"x": 0, "y": 1}.get(item[0], 2)
        ):
            column = self._column(layer, name, value)
            _check_length(name, len(column), count)
            layer.table[name] = recycle(column, count)[rows]
        keys = (
            [values["group"]]
            if "group" in values
            else [
                value for name, value in values.items() if name != "label" and is_categorical(value)
            ]
        )
        group = np.full(count, -1.0)
        if keys and count:
            codes, levels = zip(*(distinct_values(box(key)) for key in keys), strict=True)
            group = (
                combine_codes(
                    [recycle(code, count) for code in codes], [length_of(level) for level in levels]
                )[0]
                + 1.0
            )
        layer.table |= {"PANEL": panels, "group": group[rows]}
        # A value fixed for each row follows its row through sorting and facets.
        for name, value in list(layer.fixed.items()):
            if (
                length_of(value) == count > 1
                and name not in values
                and layer.stat == "identity"
                and type(value) is not Call
            ):
                layer.table[name] = _column_of_length(name, layer.fixed.pop(name), count)[rows]
                layer.unscaled.add(name)

    def _place(self) -> None:
        """Train each panel's axes, then turn categories into places and drop what is off them."""
        shares = []
        for axis, scales in self.axes.items():
            numbers = np.array([0, *(getattr(panel, axis) for panel in self.facets.panels)])
            for table in (layer.table for layer in self.layers if height_of(layer.table)):
                which = numbers[table["PANEL"].astype(int)]
                parts = [(scales[which[rows[0]]], rows) for rows in positions_by(which)]
                shares += [(table, name, parts) for name in table if family_of(name) == axis]
        for table, name, parts in shares:
            for scale, rows in parts:
                scale.train(table[name][rows])
        for table, name, parts in shares:
            placed = np.empty(len(table[name]))
            for scale, rows in parts:
                placed[rows] = scale.map(table[name][rows])
            table[name] = placed

    def _compute(self, layer: BuiltLayer) -> None:
        if not height_of(layer.table):
            return
        flip = layer.flip = layer.runs_along_y()
        across, up = "yx" if flip else "xy"
        if layer.stat != "identity":
            table = prepared(
                layer.stat, flipped(layer.table, flip), layer.params, across in layer.discrete
            )
            spacing, results = layer.spacing()[across], []
            for part in split_by(table, "PANEL"):
                panel = self.facets.panels[int(part["PANEL"][0]) - 1]
                results.append(
                    computed(
                        layer.stat,
                        part,
                        Task(layer.params, self.axis(across, panel), self.axis(up, panel), spacing),
                    )
                )
            layer.table = flipped(bound(results), flip)
            if flip and "height" in layer.table:
                layer.table["width"] = layer.table.pop("height")
        usual = dict(pair.split("=") for pair in STATS[layer.stat].mapping.split())
        mapping = {
            {"x": across, "y": up}.get(name, name): quoted(Symbol(column), Environment(None))
            for name, column in usual.items()
        }
        mapping = {
            name: expr
            for name, expr in mapping.items()
            if name not in layer.fixed and (name not in layer.mapping or layer.stat == "function")
        }
        if layer.stat == "bindot" and layer.params.text("binaxis", "x") == "x":
            self.titles.setdefault("y", "count")
        self._name(mapping)
        mapping |= layer.staged("stat")
        if mapping and height_of(layer.table):
            columns = {name: as_vector(column) for name, column in layer.table.items()}
            for axis in {"x", "y"} & columns.keys():
                columns[axis] = wrap(self.axes[axis][0].transform.inverse(layer.table[axis]))
            for name, expr in mapping.items():
                layer.table[name] = recycle(
                    self._column(layer, name, in_columns(expr, columns)), height_of(layer.table)
                )

    def _arrange(self, layer: BuiltLayer) -> None:
        if not height_of(layer.table):
            return
        table, spacing = flipped(layer.table, layer.flip), layer.spacing()
        if layer.flip and "height" in table:
            table["width"] = table.pop("height")
        if missing := [
            name
            for name in GEOMS[layer.geom].required.split()
            if name not in table and name not in layer.fixed
        ]:
            names = " and ".join(flipped(dict.fromkeys(missing, np.empty(0)), layer.flip))
            raise RError(
                f"`{layer.function}()` requires the following missing aesthetics: {names}."
            )
        own = {"x": spacing["y"], "y": spacing["x"]} if layer.flip else spacing
        layer.table = flipped(with_extents(layer.geom, table, layer.params, own), layer.flip)
        layer.table = adjusted(layer.table, layer.position, layer.flip, spacing)
        if layer.geom in (*_EITHER_WAY, "line", "smooth", "area", "density"):
            layer.table["flipped_aes"] = np.full(height_of(layer.table), layer.flip)
