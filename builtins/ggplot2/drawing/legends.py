"""Legends and colour bars: what they list, and the glyphs of their keys."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import plotnine

from minir.values import (
    NA,
    Array,
    as_bool,
    as_str,
    fields,
    inherits,
    is_scalar_na,
    length_of,
    names_of,
    unbox,
    unsupported,
)

from ...grDevices.colors import color_codes
from ...grDevices.styles import labels_of
from ...grid.units import in_points
from ..aesthetics import standard_name, standardised
from ..building.pipeline import BuiltLayer, BuiltPlot
from ..building.scales import Scale
from ..building.tables import Settings, Table, as_vector, rows_of, settings_of
from ..catalogue import GEOMS, family_of
from ..themes import Look
from .geoms import boxed_labels, restyled
from .lettering import Tokens, in_cells
from .styling import nearest_side
from .surface import MILLIMETRE, Surface, hex_texts

_BAR_STEPS = 100


@dataclass
class Legend:
    title: Any
    labels: list[Any]
    given: Settings
    keys: dict[str, Array]
    """For each aesthetic, what each key shows."""
    values: Array
    scale: Scale
    is_bar: bool


def guide_of(built: BuiltPlot, aesthetic: str, scale: Scale) -> Settings:
    guide = fields(built.given["guides"]).get(aesthetic, scale.given.get("guide"))
    if guide is None:
        is_bar = aesthetic in ("colour", "fill") and not scale.is_discrete
        guide = "none" if scale.kind == "identity" else "colourbar" if is_bar else "legend"
    if inherits(guide, "Guide"):
        return settings_of(guide)
    kind = "none" if guide is False else standard_name(as_str(guide))
    if kind not in ("none", "legend", "colourbar", "axis"):
        raise unsupported(f'the guide "{kind}"')
    return Settings(kind=kind)


def title_for(built: BuiltPlot, aesthetic: str, scale: Scale) -> Any:
    """The title of an axis or legend; `None` for none."""
    usual = next(
        (text for name, text in built.titles.items() if family_of(name) == aesthetic), None
    )
    title = guide_of(built, aesthetic, scale).get(
        "title", scale.given.get("name", built.titles.get(aesthetic, usual))
    )
    return next(iter(labels_of(title)), None)


def _shows(layer: BuiltLayer, legend: Legend) -> bool:
    wish = layer.show_legend
    if names_of(wish):
        wish = next(
            (value for name, value in standardised(fields(wish)).items() if name in legend.keys), NA
        )
    if not is_scalar_na(unbox(wish)):
        return as_bool(wish)
    return any(name in layer.scaled and name in GEOMS[layer.geom].defaults for name in legend.keys)


def find_legends(built: BuiltPlot) -> list[Legend]:
    """One legend for each title and set of labels."""
    merged: dict[Any, Legend] = {}
    for aesthetic, scale in built.scales.items():
        given = guide_of(built, aesthetic, scale)
        if scale.is_position or given["kind"] == "none":
            continue
        values, labels = scale.ticks()
        if not len(values):
            continue
        title, is_bar = title_for(built, aesthetic, scale), given["kind"] == "colourbar"
        legend = merged.setdefault(
            (repr(title), repr(labels), is_bar),
            Legend(title, labels, given, {}, values, scale, is_bar),
        )
        legend.keys[aesthetic] = scale.map(values)
        legend.given = Settings(given | legend.given)
    shown = [
        legend for legend in merged.values() if any(_shows(layer, legend) for layer in built.layers)
    ]
    return sorted(shown, key=lambda legend: legend.given.number("order", 0) or 99)


def _key_styles(legend: Legend, layer: BuiltLayer) -> list[Table]:
    """A layer's style in each key; empty for a category that the layer does not have."""
    mapped = {
        name: column
        for name, column in legend.keys.items()
        if name in layer.scaled or layer.show_legend is True
    }
    single = copy.copy(layer)
    single.fixed = {name: value for name, value in layer.fixed.items() if length_of(value) == 1}
    table = restyled(
        single.with_defaults({"group": np.zeros(len(legend.labels))} | mapped),
        **standardised(fields(legend.given.get("override.aes"))),
    )
    present = [layer.scaled[name] for name in mapped if name in layer.scaled]
    is_filtered = legend.values.dtype == object and layer.show_legend is not True
    return [
        rows_of(table, slice(at, at + 1))
        if not is_filtered or any(value in met for met in present)
        else {}
        for at, value in enumerate(legend.values)
    ]


def _draw_key(surface: Surface, layer: BuiltLayer, style: Table) -> None:
    glyph = layer.params.text("key_glyph", GEOMS[layer.geom].key).replace("rect", "polygon")
    surface.params = Settings(layer.params | {"parse": False})
    middle, opaque = np.array([0.5 + 0.5j]), restyled(style, alpha=NA)

    def turned(place: complex) -> Array:
        return np.array([complex(place.imag, place.real) if layer.flip else place])

    def line(start: complex, end: complex, look: Table = style) -> None:
        surface.segments(turned(start), turned(end), look)

    if glyph == "polygon":
        style = (
            restyled(style, colour=NA, linewidth=0.0, linetype=1.0)
            if "linewidth" not in style
            else style
        )
        inset = surface.from_points((1 + 1j) * style["linewidth"] * MILLIMETRE / 2)
        surface.rectangles(inset, 1 + 1j - inset, style)
    elif glyph == "smooth":
        if layer.params.flag("se", True):
            surface.rectangles(middle * 0, middle * 2, restyled(style, colour=NA))
        line(0.1 + 0.5j, 0.9 + 0.5j, opaque)
    elif glyph in ("boxplot", "crossbar"):
        if glyph == "boxplot":
            line(0.5 + 0.1j, 0.5 + 0.25j, opaque)
            line(0.5 + 0.75j, 0.5 + 0.9j, opaque)
        surface.rectangles(turned(0.125 + 0.25j), turned(0.875 + 0.75j), style)
        line(0.125 + 0.5j, 0.875 + 0.5j, opaque)
    elif glyph in ("text", "label"):
        style = restyled(style, hjust=0.5, vjust=0.5, angle=0.0, label="a")
        if glyph == "label":
            boxed_labels(surface, middle, style)
        else:
            surface.letterings(middle, surface.set_labels(middle, style))
    elif glyph in _STROKES:
        line(*_STROKES[glyph])
    elif glyph not in ("point", "dotplot", "blank"):
        raise unsupported(f'the key glyph "{glyph}"')
    if glyph == "dotplot":
        surface.points(middle, restyled(style, shape=21.0, size=3.7, stroke=0.5))
    elif glyph in ("point", "pointrange"):
        surface.points(
            middle, style | {"size": style["size"] * (4 if glyph == "pointrange" else 1)}
        )


_STROKES = {
    "path": (0.1 + 0.5j, 0.9 + 0.5j),
    "abline": (0j, 1 + 1j),
    "vline": (0.5 + 0j, 0.5 + 1j),
    "linerange": (0.5 + 0.1j, 0.5 + 0.9j),
    "pointrange": (0.5 + 0.1j, 0.5 + 0.9j),
}


class Keys:
    """Stands for the geoms in plotnine's legend: it sizes the keys and notes where each goes."""

    def __init__(self, legend: Legend, layers: list[BuiltLayer], look: Look) -> None:
        self.styles = [
            (layer, _key_styles(legend, layer)) for layer in layers if _shows(layer, legend)
        ]
        self.least = [
            _length(legend.given, f"key{side}", look.length(f"legend.key.{side}"))
            for side in ("width", "height")
        ]
        self.areas: list[Any] = []

    def legend_key_size(self, row: Any, *_: Any) -> tuple[float, float]:
        styles = (styles[int(row["key"])] for _, styles in self.styles)
        size = (
            max(
                sum(
                    float(np.nan_to_num(style[name][0]))
                    for name in ("size", "linewidth")
                    if name in style
                )
                for style in styles
            )
            * 72
            / 25.4
        )
        return max(self.least[0], size), max(self.least[1], size)

    def draw_legend(self, row: Any, area: Any, layer: Any) -> None:
        self.areas.append(area)

    def paint(self, surface_of: Callable[[Any], Surface]) -> None:
        for at, area in enumerate(self.areas):
            for layer, styles in self.styles:
                if styles[at]:
                    _draw_key(surface_of(area), layer, styles[at])


def _length(given: Settings, name: str, usual: float) -> float:
    if name not in given:
        return usual
    return (
        float(in_points(given[name])[0])
        if inherits(given[name], "unit")
        else given.number(name) * 14.4
    )


def plotnine_guide(
    legend: Legend, built: BuiltPlot, look: Look, tokens: Tokens
) -> tuple[Any, Keys | None]:
    """The guide for plotnine to lay out, and the keys to paint once it has."""
    given, position = legend.given, legend.given.get("position", look.setting("legend.position"))
    usual = look.setting("legend.direction") or (
        "horizontal" if position in ("top", "bottom") else "vertical"
    )
    direction = given.text("direction", as_str(usual))
    title_style = look.element("legend.title") if legend.title is not None else {}
    extra: dict[str, Any] = {
        "legend_title_position": given.get("title.position"),
        "legend_text_position": given.get("label.position"),
    }
    extra = {name: as_str(value) for name, value in extra.items() if value is not None}
    hjust = given.number("title.hjust", Settings(title_style).number("hjust", 0))
    extra["legend_title"] = (
        plotnine.element_text(ha=nearest_side(hjust)) if title_style else plotnine.element_blank()
    )
    if not given.flag("ticks", True):
        extra["legend_ticks"] = plotnine.element_blank()
    shared: dict[str, Any] = {
        "title": tokens.add(in_cells([legend.title], title_style)[0]),
        "direction": direction,
        "reverse": given.flag("reverse"),
        "position": given.text("position") or None,
    }
    labels = [
        tokens.add(cell)
        for cell in in_cells(legend.labels, look.element("legend.text"), shared=False)
    ]
    if legend.is_bar:
        width, height = look.length("legend.key.width"), look.length("legend.key.height")
        width, height = (width, 5 * height) if direction == "vertical" else (5 * width, height)
        extra |= {
            "legend_key_width": _length(given, "barwidth", width),
            "legend_key_height": _length(given, "barheight", height),
        }
        guide: Any = plotnine.guide_colorbar(
            display="rectangles", theme=plotnine.theme(**extra), **shared
        )
        low, high = legend.scale.limits()
        steps = np.linspace(low, high, int(given.number("nbin", _BAR_STEPS)))
        guide.bar = pd.DataFrame(
            {"color": hex_texts(color_codes(as_vector(legend.scale.map(steps)))), "value": steps}
        )
        guide.key = pd.DataFrame({"value": legend.values, "label": labels})
        return guide, None
    rows, columns = (int(given.number(name, 0)) or None for name in ("nrow", "ncol"))
    if direction == "vertical" and not rows and not columns:
        columns = -(-len(labels) // 20)
    guide = plotnine.guide_legend(
        nrow=rows,
        ncol=columns,
        byrow=given.flag("byrow", look.setting("legend.byrow") is True),
        theme=plotnine.theme(**extra),
        **shared,
    )
    keys = Keys(legend, built.layers, look)
    guide.key = pd.DataFrame({"label": labels, "key": range(len(labels))})
    guide._layer_parameters = [SimpleNamespace(geom=keys, data=guide.key, layer=None)]
    return guide, keys
