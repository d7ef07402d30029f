"""A ggplot2 theme as a plotnine theme. Text takes its style and margins from its token."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotnine
from plotnine.themes.elements import margin

from minir.runtime import choose
from minir.values import NA, Value, as_doubles, as_float, as_str, as_strings, is_character, recycle

from ...grDevices.colors import color_code
from ...grDevices.styles import line_patterns
from ...grid.units import in_points
from ..building.tables import Settings
from ..themes import Look
from .lettering import turned_justification
from .surface import MILLIMETRE, dash_style

_LINES = (
    "axis.line.x axis.line.y panel.grid.major.x panel.grid.major.y panel.grid.minor.x "
    "panel.grid.minor.y"
)
_RECTANGLES = (
    "plot.background panel.background panel.border strip.background.x strip.background.y "
    "legend.background legend.key legend.box.background"
)
_TEXTS = (
    "axis_text_x axis_text_y axis_title_x axis_title_y plot_title plot_subtitle plot_caption "
    "plot_tag strip_text"
)
_PLACES = {
    "left": (0, 0.5),
    "right": (1, 0.5),
    "top": (0.5, 1),
    "bottom": (0.5, 0),
    "center": (0.5, 0.5),
    "centre": (0.5, 0.5),
}


def _hex(colour: Value) -> str:
    return f"#{color_code(colour):08X}"


def _outline(style: Settings) -> dict[str, Any]:
    pattern, width = line_patterns(style["linetype"])[0], np.nan_to_num(style.number("linewidth"))
    return {
        "color": _hex(NA if pattern is None else style["colour"]),
        "size": width * 0.75 * MILLIMETRE,
        "linetype": dash_style(pattern, width),
    }


def _line(element: dict[str, Value]) -> Any:
    return (
        plotnine.element_line(**_outline(Settings(element)))
        if element
        else plotnine.element_blank()
    )


def _rectangle(name: str, element: dict[str, Value]) -> Any:
    if not element:
        return plotnine.element_blank()
    return plotnine.element_rect(
        fill=_hex(NA if name == "panel.border" else element["fill"]), **_outline(Settings(element))
    )


def _place(given: Value) -> Any:
    """A place such as "top" or `c(1, 0)`, as fractions across and up."""
    if not is_character(given):
        return tuple(recycle(as_doubles(given), 2).tolist())
    words = as_strings(given)
    return _PLACES[choose(words[0], tuple(_PLACES))][0], _PLACES[choose(words[-1], tuple(_PLACES))][
        1
    ]


def nearest_side(hjust: float) -> Any:
    """A justification, for the parts that plotnine aligns by name only."""
    return ("left", "center", "right")[round(2 * min(max(hjust, 0), 1))]


def legend_side(look: Look) -> str:
    position = look.setting("legend.position")
    return (
        choose(position, ("right", "left", "top", "bottom", "none", "inside"))
        if is_character(position)
        else "inside"
    )


def _legend_settings(look: Look) -> dict[str, Any]:
    side, across_up = legend_side(look), _place(look.setting("legend.justification") or "center")
    gap = as_float(look.element("text").get("size", 11.0)) / 2
    spaced: Any = dict.fromkeys("trbl", gap)
    settings = {
        "legend_position": side,
        "legend_title": plotnine.element_text(margin=spaced),
        "legend_text": plotnine.element_text(margin=spaced),
        "legend_margin": look.length("legend.margin"),
        "legend_box_margin": look.length("legend.box.margin"),
        "legend_spacing": look.length("legend.spacing"),
        "legend_key_spacing_x": look.length("legend.key.spacing.x", gap),
        "legend_key_spacing_y": look.length("legend.key.spacing.y"),
        "legend_box_just": "center" if side in ("top", "bottom") else "left",
        "legend_ticks": plotnine.element_line(color="white", size=0.4),
    }
    settings |= {
        f"legend_justification_{name}": across_up[name in ("left", "right")]
        for name in ("left", "right", "top", "bottom")
    }
    if side == "inside":
        given = look.setting(
            "legend.position.inside"
            if is_character(look.setting("legend.position"))
            else "legend.position"
        )
        settings |= {
            "legend_position_inside": across_up if given is None else _place(given),
            "legend_justification_inside": across_up,
        }
    for name in ("legend.box", "legend.box.just", "legend.title.position", "legend.text.position"):
        if look.setting(name) is not None:
            settings[name.replace(".", "_")] = as_str(look.setting(name))
    return settings


def plotnine_theme(
    look: Look, size: complex, aspect: float | None, is_polar: bool, room: dict[str, float]
) -> Any:
    """`room` is the space that axes take at the top and right, where plotnine has none."""
    width = size.real
    settings: dict[str, Any] = {
        name.replace(".", "_"): _line({} if is_polar else look.element(name))
        for name in _LINES.split()
    }
    settings |= {
        name.replace(".", "_"): _rectangle(name, look.element(name)) for name in _RECTANGLES.split()
    }
    settings |= {
        name: plotnine.element_text(margin=margin(), rotation=0) for name in _TEXTS.split()
    }
    for axis in "xy":
        ticks = look.element(f"axis.ticks.{axis}")
        settings[f"axis_ticks_major_{axis}"] = _line(ticks)
        settings[f"axis_ticks_length_major_{axis}"] = look.length(
            f"axis.ticks.length.{axis}"
        ) * bool(ticks)
        settings[f"panel_spacing_{axis}"] = look.length(f"panel.spacing.{axis}") / width
    for name in ("plot.title", "plot.subtitle", "plot.caption", "axis.title.x", "axis.title.y"):
        across, up = turned_justification(Settings(look.element(name)))
        settings[name.replace(".", "_")].properties |= (
            {"va": up} if name.endswith("y") else {"ha": across}
        )
    for text in (settings["plot_subtitle"].properties, settings["plot_caption"].properties):
        text["ha"] = nearest_side(text["ha"])
    settings["strip_text_y"] = plotnine.element_text(rotation=0)
    settings["strip_text_x"] = plotnine.element_text(
        ha=turned_justification(Settings(look.element("strip.text.x")))[0]
    )
    margins = recycle(in_points(look.setting("plot.margin")), 4) + [0, room.get("margin", 0), 0, 0]
    settings |= {
        f"plot_margin_{side}": gap / width
        for side, gap in zip(("top", "right", "bottom", "left"), margins.tolist(), strict=True)
    }
    for name in ("plot.title.position", "plot.caption.position", "plot.tag.position"):
        if look.setting(name) is not None:
            settings[name.replace(".", "_")] = as_str(look.setting(name))
    ratio = look.setting("aspect.ratio")
    settings |= _legend_settings(look) | {
        "legend_box_spacing": (look.length("legend.box.spacing") + room.get("legend", 0)) / width
    }
    settings |= {
        "dpi": 72,
        "figure_size": (width / 72, size.imag / 72),
        "aspect_ratio": aspect if ratio is None else as_float(ratio),
    }
    return plotnine.theme_gray() + plotnine.theme(**settings)
