"""Handing marks to plotnine's geoms, as plain columns of numbers, colours and tokens."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine
from matplotlib.axes import Axes

from minir.runtime import call
from minir.values import Array, RError, recycle

from ...grDevices.colors import color_codes
from ...grDevices.styles import labels_of, line_patterns
from ...grid.units import in_points
from ...scales.palettes import translucent
from ..building.tables import (
    Settings,
    Table,
    absent,
    as_column,
    as_vector,
    height_of,
    objects,
    positions_by,
    rows_of,
    settings_of,
)
from .lettering import Lettering, Tokens, lettered, make_font

MILLIMETRE = 72.27 / 25.4
"""ggplot2's sizes are millimetres. This gives a font size; three quarters of it, a line's width."""
_SHAPE_NAMES = dict(
    zip(
        [
            "square open",
            "circle open",
            "triangle open",
            "plus",
            "cross",
            "diamond open",
            "triangle down open",
            "square cross",
            "asterisk",
            "diamond plus",
            "circle plus",
            "star",
            "square plus",
            "circle cross",
            "square triangle",
            "square",
            "circle small",
            "triangle",
            "diamond",
            "circle",
            "bullet",
            "circle filled",
            "square filled",
            "diamond filled",
            "triangle filled",
            "triangle down filled",
        ],
        range(26),
        strict=True,
    )
)
_JUSTIFICATIONS = {
    "left": 0,
    "bottom": 0,
    "right": 1,
    "top": 1,
    "center": 0.5,
    "centre": 0.5,
    "middle": 0.5,
}
_PLOTNINE_WIDTH = math.sqrt(math.pi)


class _Placed(plotnine.coord_cartesian):
    """The coordinates of marks that a `View` has placed already."""

    def transform(self, data: Any, panel_params: Any, munch: bool = False) -> Any:
        return data


def colour_codes(table: Table, name: str, fades: bool = True) -> Array:
    codes = color_codes(as_vector(table[name]))
    return (
        np.where(
            absent(table[name]) | (codes & 255 == 0), codes, translucent(codes, table["alpha"])
        )
        if fades and "alpha" in table
        else codes
    )


def hex_texts(codes: Array) -> Array:
    distinct, which = np.unique(codes, return_inverse=True)
    return objects([f"#{code:08X}" for code in distinct.tolist()])[which]


def dash_style(pattern: str | None, linewidth: float) -> Any:
    """A line type in matplotlib's terms."""
    unit = 0.75 * max(linewidth * MILLIMETRE, 1)
    return (0, tuple(unit * int(digit, 16) for digit in pattern)) if pattern else "solid"


def _strokes(table: Table, fades: bool = True) -> dict[str, Any]:
    patterns, widths = (
        line_patterns(as_vector(table["linetype"])),
        np.nan_to_num(table["linewidth"]),
    )
    colours = np.where(
        [pattern is None for pattern in patterns], 0, colour_codes(table, "colour", fades)
    )
    styles = objects(list(map(dash_style, patterns, widths.tolist())))
    return {
        "color": hex_texts(colours),
        "size": widths * 0.75 * MILLIMETRE / _PLOTNINE_WIDTH,
        "linetype": styles,
    }


def _symbols(shapes: Array) -> Array:
    if shapes.dtype != object:
        return shapes
    if unknown := [name for name in shapes if name and len(name) > 1 and name not in _SHAPE_NAMES]:
        raise RError(f'Shape aesthetic contains invalid value: "{unknown[0]}".')
    return np.array(
        [
            _SHAPE_NAMES.get(name) if name in _SHAPE_NAMES else ord(name) if name else np.nan
            for name in shapes
        ],
        float,
    )


def _justification(column: Array, places: Array) -> Array:
    if column.dtype != object:
        return column
    inward = (1 + np.sign(places - 0.5)) / 2
    return np.array(
        [
            (_JUSTIFICATIONS | {"inward": way, "outward": 1 - way}).get(word, 0.5)
            for word, way in zip(column, inward, strict=True)
        ]
    )


class Surface:
    """A panel or a legend key: a rectangle of an `Axes` whose limits are 0 and 1."""

    def __init__(
        self, axes: Axes, tokens: Tokens, corner: complex = 0j, share: complex = 1 + 1j
    ) -> None:
        self.axes, self.tokens, self.corner, self.share = axes, tokens, corner, share
        self.size = complex(axes.bbox.width * share.real, axes.bbox.height * share.imag)
        self.params = Settings()
        """Those of the layer that is being drawn."""

    def from_points(self, lengths: Any) -> Any:
        return np.real(lengths) / self.size.real + 1j * np.imag(lengths) / self.size.imag

    def to_points(self, places: Array) -> Array:
        return np.real(places) * self.size.real + 1j * np.imag(places) * self.size.imag

    def _xy(self, places: Array, x: str = "x", y: str = "y") -> dict[str, Array]:
        return {
            x: self.corner.real + np.real(places) * self.share.real,
            y: self.corner.imag + np.imag(places) * self.share.imag,
        }

    def _draw(self, geom: Any, columns: dict[str, Any], **params: Any) -> None:
        ends = {
            "lineend": self.params.text("lineend", "butt").replace("square", "projecting"),
            "linejoin": self.params.text("linejoin", "round").replace("mitre", "miter"),
        }
        usual = {"zorder": 1, "raster": False} | ends
        geom.draw_group(
            pd.DataFrame(columns | {"alpha": 1.0}), None, _Placed(), self.axes, usual | params
        )

    def points(self, places: Array, style: Table) -> None:
        symbols, stroke = _symbols(style["shape"]), np.nan_to_num(style["stroke"]) * 96 / 25.4 / 2
        sizes = style["size"] * MILLIMETRE + stroke
        known = np.isfinite(places) & np.isfinite(sizes) & (symbols >= 0)
        drawn = known & ((symbols <= 25) | (symbols == ord(".")))
        if drawn.any():
            radii, widths = (
                np.where(symbols > 25, 0.4, 0.375 * sizes)[drawn],
                0.75 * stroke[drawn] / _PLOTNINE_WIDTH,
            )
            paints = {
                new: hex_texts(colour_codes(style, name)[drawn])
                for new, name in (("color", "colour"), ("fill", "fill"))
            }
            self._draw(
                plotnine.geom_point,
                self._xy(places[drawn])
                | paints
                | {"size": radii / _PLOTNINE_WIDTH - widths, "stroke": widths, "shape": "o"},
            )
            # With a single URL, matplotlib would take a short cut that does not pass it on.
            self.axes.collections[-1].set_urls([*symbols[drawn].tolist(), None])
        letters = np.flatnonzero(known & ~drawn)
        colours = colour_codes(style, "colour").tolist() if len(letters) else []
        self.letterings(
            places[letters],
            [lettered(chr(int(symbols[at])), make_font(sizes[at]), colours[at]) for at in letters],
        )

    def segments(self, starts: Array, ends: Array, style: Table, arrows: bool = True) -> None:
        known = np.isfinite(starts) & np.isfinite(ends)
        if not known.any():
            return
        starts, ends, style = starts[known], ends[known], rows_of(style, known)
        columns = self._xy(starts) | self._xy(ends, "xend", "yend") | _strokes(style)
        for rows in positions_by(np.array(list(map(str, columns["linetype"])))):
            self._draw(plotnine.geom_segment, rows_of(columns, rows))
        if arrows:
            self._arrowheads(np.array([starts, ends, starts, ends]), style)

    def paths(self, paths: Sequence[Array], style: Table) -> None:
        """Lines through places, each in the style of one row. They break where a place is NA."""
        if not paths:
            return
        strokes = _strokes(style)
        for at, path in enumerate(paths):
            for part in np.split(path, np.flatnonzero(np.isnan(path))):
                part = part[np.isfinite(part)]
                if len(part) > 1:
                    row = {
                        name: column[at : at + 1].repeat(len(part))
                        for name, column in strokes.items()
                    }
                    self._draw(plotnine.geom_path, self._xy(part) | row, constant=True)
                    self._arrowheads(part[[0, 1, -2, -1], None], rows_of(style, slice(at, at + 1)))

    def _arrowheads(self, ends: Array, style: Table) -> None:
        """`ends` has the first two and the last two places of each line."""
        arrow = settings_of(self.params.get("arrow"))
        if not arrow:
            return
        length, angle = (
            in_points(arrow["length"], self.size.real)[0],
            math.radians(arrow.number("angle")),
        )
        solid = style | {
            "linetype": np.ones(height_of(style)),
            "fill": recycle(as_column(self.params["arrow.fill"]), height_of(style))
            if "arrow.fill" in self.params
            else style["colour"],
        }
        for name, tips, tails in (("first", ends[0], ends[1]), ("last", ends[3], ends[2])):
            if arrow.text("ends") in (name, "both"):
                back = length * np.exp(1j * np.angle(self.to_points(tails - tips)))
                left, right = (
                    tips + self.from_points(back * np.exp(1j * turn)) for turn in (angle, -angle)
                )
                if arrow.text("type") == "closed":
                    self.polygons(list(np.column_stack([left, tips, right])), solid)
                else:
                    self.segments(left, tips, solid, False)
                    self.segments(right, tips, solid, False)

    def polygons(self, outlines: Sequence[Array], style: Table) -> None:
        if not outlines:
            return
        which = np.repeat(np.arange(len(outlines)), list(map(len, outlines)))
        paints = rows_of(
            _strokes(style, False) | {"fill": hex_texts(colour_codes(style, "fill"))}, which
        )
        self._draw(
            plotnine.geom_polygon, self._xy(np.concatenate(outlines)) | paints | {"group": which}
        )

    def rectangles(self, corners: Array, opposites: Array, style: Table) -> None:
        if len(corners):
            edges = self._xy(corners, "xmin", "ymin") | self._xy(opposites, "xmax", "ymax")
            self._draw(
                plotnine.geom_rect,
                edges | _strokes(style, False) | {"fill": hex_texts(colour_codes(style, "fill"))},
            )

    def set_labels(self, places: Array, style: Table, fades: bool = True) -> list[Lettering]:
        """The `label` column, set in each row's style."""
        per_unit = {"pt": 1, "cm": 10 * MILLIMETRE, "in": 72.27}.get(
            self.params.text("size.unit"), MILLIMETRE
        )
        fonts = [
            make_font(size * per_unit, str(face), family)
            for size, face, family in zip(
                style["size"].tolist(), style["fontface"], style["family"], strict=True
            )
        ]
        labels = [
            label
            if not self.params.flag("parse") or not isinstance(label, str)
            else labels_of(call("str2expression", label or '""'))[0]
            for label in style["label"]
        ]
        columns = (
            colour_codes(style, "colour", fades),
            style["angle"],
            _justification(style["hjust"], np.real(places)),
            _justification(style["vjust"], np.imag(places)),
            style["lineheight"],
        )
        return list(map(lettered, labels, fonts, *(column.tolist() for column in columns)))

    def letterings(self, places: Array, letterings: Sequence[Lettering]) -> None:
        if letterings:
            plain = {
                name: value
                for name, value in plotnine.geom_text.DEFAULT_AES.items()
                if name != "alpha"
            } | {"ha": "left", "va": "baseline"}
            tokens = [self.tokens.add(lettering._replace(size=0j)) for lettering in letterings]
            self._draw(
                plotnine.geom_text,
                plain | self._xy(places) | {"label": tokens},
                path_effects=None,
                adjust_text=None,
            )
