"""Drawing on a device, in points, with R's graphical parameters. Base graphics and lattice
share it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from minir.graphics import Clip, Device, Font, Item, Paths, Pen, Stamps, Text
from minir.graphics.display import TRANSPARENT
from minir.graphics.fonts import measure, symbol_text
from minir.values import NA_INTEGER, Array, Value, as_doubles, as_integers, length_of, recycle, warn

from .colors import color_codes
from .point_symbols import CIRCLE, DOT, figure
from .styles import Label, Style, line_patterns, make_pen, symbol_codes

_NO_PAINT = np.array([TRANSPARENT], np.uint32)
_FAR = 1e6
"""Coordinates are kept within this many points of the page, which every viewer can handle."""
_FAMILIES = {"serif": "serif", "Times": "serif", "mono": "mono", "Courier": "mono"}


def together(*arrays: Any) -> list[Array]:
    """Numbers or arrays recycled to one length; all are empty if one is."""
    flat = [np.ravel(np.asarray(array, float)) for array in arrays]
    lengths = [len(array) for array in flat]
    return [recycle(array, max(lengths) if min(lengths) else 0) for array in flat]


def finite_runs(x: Array, y: Array) -> tuple[Array, Array, Array]:
    """The vertices in runs of two or more finite points, and the length of each run."""
    good = np.isfinite(x) & np.isfinite(y)
    if len(x) > 1 and good.all():
        return x, y, np.array([len(x)])
    padded = np.concatenate(([False], good, [False]))
    good &= padded[:-2] | padded[2:]
    edges = np.flatnonzero(np.diff(good, prepend=False, append=False))
    return x[good], y[good], edges[1::2] - edges[::2]


def _distinct_rows(parts: list[Array], count: int) -> tuple[list[list[float]], Array]:
    """The combinations that occur when arrays are recycled, and the pattern that they repeat in."""
    period = min(count, math.lcm(*map(len, parts)))
    key = np.zeros(period, np.int64)
    for part in parts if period > 1 else ():
        if len(part) > 1:
            codes = recycle(np.unique(part, return_inverse=True)[1], period)
            key = np.unique(key * (codes.max() + 1) + codes, return_inverse=True)[1]
    firsts = np.unique(key, return_index=True)[1].tolist() if period > 1 else [0]
    return [[part.item(at % len(part)) for part in parts] for at in firsts], key


class Painter:
    def __init__(self, device: Device, clip: Clip | None = None) -> None:
        self.device = device
        self.clip = clip
        self.background = device.background

    def add(self, item: Item) -> None:
        self.device.draw(item, self.clip)

    def colors(self, value: Value, count: int) -> Array:
        codes = color_codes(value, self.background)
        return recycle(codes if len(codes) else _NO_PAINT, count)

    def _pens(self, style: Style, count: int) -> Iterator[tuple[Pen | None, Array]]:
        """Each pen in use, and which items use it."""
        patterns, widths = line_patterns(style["lty"]), as_doubles(style["lwd"]).tolist() or [1]
        period = min(count, math.lcm(len(patterns), len(widths)))
        kinds: dict[tuple[str | None, float], int] = {}
        keys = ((patterns[at % len(patterns)], widths[at % len(widths)]) for at in range(period))
        which = recycle(np.array([kinds.setdefault(key, len(kinds)) for key in keys]), count)
        for (pattern, width), kind in kinds.items():
            yield make_pen(style, pattern, width), which == kind

    def paths(
        self,
        x: Array,
        y: Array,
        counts: Array,
        style: Style,
        fill: Value = None,
        closed: bool = False,
        curved: bool = False,
    ) -> None:
        """Lines or shapes, outlined in `col`; those with a missing vertex are left out."""
        if not len(counts):
            return
        stroke, fills = self.colors(style["col"], len(counts)), self.colors(fill, len(counts))
        starts = np.cumsum(counts) - counts
        whole = np.logical_and.reduceat(np.isfinite(x) & np.isfinite(y), starts)
        for pen, chosen in self._pens(style, len(counts)):
            outline = stroke if pen else np.full_like(stroke, TRANSPARENT)
            chosen = chosen & whole & ((outline | fills) & 255 > 0)
            if chosen.any():
                vertices = np.repeat(chosen, counts)
                xs, ys = x[vertices].clip(-_FAR, _FAR), y[vertices].clip(-_FAR, _FAR)
                paints = outline[chosen], fills[chosen]
                self.add(Paths(xs, ys, counts[chosen], *paints, pen or Pen(), closed, curved))

    def shapes(
        self, x: Array, y: Array, style: Style, fill: Value = None, closed: bool = False
    ) -> None:
        """One path for each row of two matrices."""
        self.paths(x.ravel(), y.ravel(), np.full(len(x), x.shape[1]), style, fill, closed)

    def _first_pen(self, style: Style) -> Pen | None:
        return make_pen(
            style, line_patterns(style["lty"])[0], [*as_doubles(style["lwd"]).tolist(), 1][0]
        )

    def polyline(self, x: Array, y: Array, style: Style) -> None:
        """One line in one style, broken at missing points."""
        x, y, counts = finite_runs(x, y)
        pen, color = self._first_pen(style), self.colors(style["col"], 1)
        if pen and len(counts):
            self.add(Paths(x.clip(-_FAR, _FAR), y.clip(-_FAR, _FAR), counts, color, _NO_PAINT, pen))

    def compound(
        self, x: Array, y: Array, counts: Array, style: Style, fill: Value, rule: str
    ) -> None:
        """One shape of several outlines."""
        pen = self._first_pen(style)
        paints = self.colors(style["col"] if pen else None, 1), self.colors(fill, 1)
        x, y = x.clip(-_FAR, _FAR), y.clip(-_FAR, _FAR)
        if len(counts):
            self.add(Paths(x, y, counts, *paints, pen or Pen(), True, False, rule))

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, style: Style) -> None:
        x0, y0, x1, y1 = together(x0, y0, x1, y1)
        self.shapes(np.column_stack((x0, x1)), np.column_stack((y0, y1)), style)

    def rects(self, x0: Any, y0: Any, x1: Any, y1: Any, style: Style, fill: Value = None) -> None:
        x0, y0, x1, y1 = together(x0, y0, x1, y1)
        self.shapes(
            np.column_stack((x0, x1, x1, x0)), np.column_stack((y0, y0, y1, y1)), style, fill, True
        )

    def circles(self, x: Any, y: Any, radius: Any, style: Style, fill: Value = None) -> None:
        x, y, radius = together(x, y, radius)
        points = ((x + 1j * y)[:, None] + radius[:, None] * CIRCLE).ravel()
        self.paths(points.real, points.imag, np.full(len(x), len(CIRCLE)), style, fill, True, True)

    def arrow_heads(
        self, tails: Array, tips: Array, length: float, angle: float, style: Style
    ) -> None:
        """Heads at the tips of arrows, whose ends are given as complex numbers."""
        back = length * (tails - tips) / np.abs(tails - tips)
        turn = np.exp(1j * math.radians(angle))
        points = np.column_stack((tips + back * turn, tips, tips + back / turn))
        self.shapes(np.real(points), np.imag(points), style)

    def points(self, x: Array, y: Array, style: Style, radius: float | None = None) -> None:
        """Plotting symbols; `radius` is a circle's when `cex` is 1."""
        count = len(x)
        parts = [
            symbol_codes(style["pch"]),
            as_doubles(style["cex"]),
            color_codes(style["col"], self.background),
            self.colors(style["bg"], max(1, length_of(style["bg"]))),
            as_doubles(style["lwd"]),
        ]
        if not count or not all(len(part) for part in parts):
            return
        kinds, key = _distinct_rows(parts, count)
        which = np.where((np.abs(x) < _FAR) & (np.abs(y) < _FAR), recycle(key, count), -1)
        unit: float = radius or 0.225 * style["ps"]
        figures, slots = [], np.full(len(kinds) + 1, -1)
        for kind, (pch, cex, color, fill, lwd) in enumerate(kinds):
            if pch == NA_INTEGER or not 0 < cex < np.inf:
                continue
            if pch <= 25 or pch == DOT:
                size = max(0.36 * cex, 0.5) if pch == DOT else unit * cex
                pen = make_pen(style, "", lwd) or Pen()
                slots[kind] = len(figures)
                figures.append(figure(int(pch), size, int(color), int(fill), pen))
            elif pch < 32:
                warn(f"unimplemented pch value '{int(pch)}'")
            else:
                font = self.font(style, cex, int(as_integers(style["font"])[0]))
                for at in np.flatnonzero(which == kind).tolist():
                    self.label(x[at], y[at], chr(int(pch)), font, int(color), 0.5, math.nan)
        which = slots[which]
        if (shown := which >= 0).any():
            self.add(Stamps(x[shown], y[shown], which[shown], tuple(figures)))

    def font(self, style: Style, cex: float, face: int) -> Font:
        size = float(cex * style["ps"])
        # R's pdf device rounds sizes to whole points, and scripts see it in `strwidth`.
        size = math.floor(size + 0.5) if self.device.name == "pdf" else size
        family = _FAMILIES.get(style["family"] or self.device.family, "sans")
        return Font(size, face in (2, 4), face in (3, 4), family)

    def fonts(self, style: Style, count: int) -> list[Font]:
        sizes, faces = as_doubles(style["cex"]), as_integers(style["font"])
        sizes = np.where(np.isfinite(sizes), sizes, 1)
        pairs = list(
            zip(recycle(sizes, count).tolist(), recycle(faces, count).tolist(), strict=True)
        )
        known = {pair: self.font(style, *pair) for pair in set(pairs)}
        return [known[pair] for pair in pairs]

    def sizes(self, labels: Sequence[Label], style: Style) -> tuple[Array, Array]:
        """The widths and heights of labels."""
        fonts = self.fonts(style, len(labels))
        sizes = [self._size(*pair, style["lheight"]) for pair in zip(labels, fonts, strict=True)]
        widths, heights = np.reshape(sizes, (-1, 2)).T
        return widths, heights

    def texts(
        self,
        x: Any,
        y: Any,
        labels: Sequence[Label],
        style: Style,
        hadj: Any = 0.5,
        vadj: Any = math.nan,
        angle: Any = 0.0,
    ) -> None:
        """Labels, recycled over places. A `vadj` of NaN centres the letters' own extent."""
        columns = together(x, y, hadj, vadj, angle, np.arange(len(labels)))
        count = len(columns[0])
        if not count:
            return
        colors, fonts = self.colors(style["col"], count).tolist(), self.fonts(style, count)
        symbolic = (recycle(as_integers(style["font"]), count) == 5).tolist()
        for at, (left, up, across, rise, turn, which) in enumerate(np.transpose(columns).tolist()):
            label = labels[int(which)]
            if label is not None and abs(left) < _FAR and abs(up) < _FAR:
                label = symbol_text(label) if symbolic[at] and isinstance(label, str) else label
                across = 0.5 if math.isnan(across) else across
                self.label(
                    left, up, label, fonts[at], colors[at], across, rise, turn, style["lheight"]
                )

    def label(
        self,
        x: float,
        y: float,
        label: Label,
        font: Font,
        color: int,
        hadj: float,
        vadj: float,
        angle: float = 0.0,
        lheight: float = 1.0,
    ) -> None:
        if not color & 255 or font.size <= 0:
            return
        origin, turn = (
            complex(x, y),
            complex(math.cos(math.radians(angle)), math.sin(math.radians(angle))),
        )
        if isinstance(label, str):
            lines = self._lines(label)
            height = measure("M", font).ascent
            if math.isnan(vadj):
                extent, vadj = measure(lines[0], font), 0.5
                height = height if len(lines) > 1 else extent.ascent - extent.descent
            for row, line in enumerate(lines):
                rise = ((1 - vadj) * (len(lines) - 1) - row) * 1.2 * lheight * font.size
                at = origin + turn * 1j * (rise - vadj * height)
                if line:
                    self.add(Text(at.real, at.imag, line, font, color, angle, hadj))
            return
        from .plotmath import typeset

        box, vadj = (
            typeset(label, font, self.device.name == "pdf"),
            0.5 if math.isnan(vadj) else vadj,
        )
        origin += turn * complex(-hadj * box.width, box.descent - vadj * (box.ascent + box.descent))
        for right, up, text, piece_font in box.texts:
            at = origin + turn * complex(right, up)
            if text.strip():
                self.add(Text(at.real, at.imag, text, piece_font, color, angle))
        for stroke in box.strokes:
            points = origin + turn * (np.array(stroke) @ [1, 1j])
            paint = np.array([color], np.uint32)
            self.add(Paths(points.real, points.imag, np.array([len(points)]), paint, _NO_PAINT))

    def _size(self, label: Label, font: Font, lheight: float) -> tuple[float, float]:
        if label is None:
            return 0, 0
        if isinstance(label, str):
            lines = self._lines(label)
            height = (len(lines) - 1) * 1.2 * lheight * font.size + measure("M", font).ascent
            return max(measure(line, font).width for line in lines), height
        from .plotmath import typeset

        box = typeset(label, font, self.device.name == "pdf")
        return box.width, box.ascent + box.descent

    def _lines(self, text: str) -> list[str]:
        # R's pdf device sets every hyphen as a minus sign.
        text = text.replace("-", "−") if self.device.name == "pdf" else text
        return unicodedata.normalize("NFC", text).split("\n")
