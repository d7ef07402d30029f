"""Ready-made sets of colours."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, constant
from minir.values import (
    MISSING,
    Array,
    Character,
    Missing,
    RError,
    Value,
    as_doubles,
    make_named,
    recycle,
    warn,
)

from .color_spaces import gray, hcl, hsv, to_bytes
from .colors import color_table, match_palette

constant(
    "blues9",
    Character(
        [
            "#F7FBFF",
            "#DEEBF7",
            "#C6DBEF",
            "#9ECAE1",
            "#6BAED6",
            "#4292C6",
            "#2171B5",
            "#08519C",
            "#08306B",
        ]
    ),
)


def _joined(rev: bool, *parts: Character) -> Character:
    colors = np.concatenate([part.data for part in parts])
    return Character(colors[::-1] if rev else colors)


def _steps(start: float, end: float, count: int) -> Array:
    return np.linspace(start, end, max(count, 0))


@builtin("rainbow")
def rainbow(
    n: int,
    s: Value = 1.0,
    v: Value = 1.0,
    start: float = 0.0,
    end: float | Missing = MISSING,
    alpha: Value = None,
    rev: bool = False,
) -> Value:
    """Colours evenly spaced around the colour wheel.

    n: how many.
    alpha: their opacity, from 0 to 1.

    Example:
        rainbow(4)
    """
    if n < 1:
        return Character([])
    end = max(1, n - 1) / n if end is MISSING else end
    if start == end or not (0 <= start <= 1 and 0 <= end <= 1):
        raise RError("'start' and 'end' must be distinct and in [0, 1].")
    return _joined(rev, hsv(_steps(start, (start > end) + end, n) % 1, s, v, alpha))


@builtin("heat.colors")
def heat_colors(n: int, alpha: Value = None, rev: bool = False) -> Value:
    """Colours from red through yellow towards white."""
    pale = max(n, 0) // 4
    fading = _steps(1 - 1 / (2 * pale), 1 / (2 * pale), pale) if pale else np.empty(0)
    return _joined(
        rev, hsv(_steps(0, 1 / 6, n - pale), 1.0, 1.0, alpha), hsv(1 / 6, fading, 1.0, alpha)
    )


@builtin("terrain.colors")
def terrain_colors(n: int, alpha: Value = None, rev: bool = False) -> Value:
    """Colours from green through brown to near white, as on a map."""
    low, high = n // 2, n - n // 2 + 1
    lowland = hsv(_steps(4 / 12, 2 / 12, low), 1.0, _steps(0.65, 0.9, low), alpha)
    ends = ((2 / 12, 0), (1, 0), (0.9, 0.95))
    hue, saturation, value = (_steps(start, end, high)[1:] for start, end in ends)
    return _joined(rev, lowland, hsv(hue, saturation, value, alpha))


@builtin("topo.colors")
def topo_colors(n: int, alpha: Value = None, rev: bool = False) -> Value:
    """Colours from blue through green to sand, as on a map."""
    third = max(n, 0) // 3
    return _joined(
        rev,
        hsv(_steps(43 / 60, 31 / 60, n - 2 * third), 1.0, 1.0, alpha),
        hsv(_steps(23 / 60, 11 / 60, third), 1.0, 1.0, alpha),
        hsv(_steps(10 / 60, 6 / 60, third), _steps(1, 0.3, third), 1.0, alpha),
    )


@builtin("cm.colors")
def cm_colors(n: int, alpha: Value = None, rev: bool = False) -> Value:
    """Colours from cyan through white to magenta."""
    even, half = n % 2 == 0, n // 2
    cyan = _steps(0.5, 0.5 / half if even and half else 0, half + 1 - even)
    magenta = _steps(0, 0.5, n - half + even)[1:]
    return _joined(rev, hsv(0.5, cyan, 1.0, alpha), hsv(10 / 12, magenta, 1.0, alpha))


@builtin("gray.colors", "grey.colors")
def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: Value = None,
    rev: bool = False,
) -> Value:
    """Greys from dark to light."""
    return _joined(rev, gray(_steps(start**gamma, end**gamma, n) ** (1 / gamma), alpha))


@builtin("hcl.pals")
def hcl_pals(
    type: Literal["qualitative", "sequential", "diverging", "divergingx"] | None = None,
) -> Value:
    """The names of the palettes of `hcl.colors`."""
    table = color_table("hcl")
    return Character([name for kind in table if type in (None, kind) for name in table[kind]])


def _trajectory(at: Array, **given: float | None) -> Array:
    """Hue, chroma and luminance from the end `1` (at 1) to the end `2` (at 0)."""
    p = {name: number for name, number in given.items() if number is not None}
    h2, c1, c2, peak = p.get("h2", p["h1"]), p["c1"], p.get("c2", 0), p.get("cmax")
    along = at ** p.get("p1", 1)
    chroma = c2 - (c2 - c1) * along
    if peak is not None and peak not in (c1, c2):
        turn = 1 / (1 + abs(peak - c1) / abs(peak - c2))
        falling = peak - (peak - c1) * abs((along - turn) / (1 - turn))
        chroma = np.where(along <= turn, c2 - (c2 - peak) * along / turn, falling)
    light = p["l2"] - (p["l2"] - p["l1"]) * at ** p.get("p2", p.get("p1", 1))
    return np.array([h2 - (h2 - p["h1"]) * at, chroma, light])


@builtin("hcl.colors")
def hcl_colors(
    n: int, palette: str = "viridis", alpha: Value = None, rev: bool = False, fixup: bool = True
) -> Value:
    """Colours from a palette that changes evenly to the eye; `hcl.pals()` lists the palettes."""
    if n < 1:
        return Character([])
    table = color_table("hcl")
    kinds = {name: kind for kind in table for name in table[kind]}
    name = match_palette(palette, kinds)
    if name is None:
        raise RError("'palette' does not correspond to any given palette")
    kind, p = kinds[name], table[kinds[name]][name]
    if kind == "qualitative":
        hues = _steps(p["h1"], p.get("h2", p["h1"] + 360 * (n - 1) / n), n)
        return _joined(rev, hcl(hues, float(p["c1"]), float(p["l1"]), alpha, fixup))
    if kind == "sequential":
        path = _trajectory(_steps(1, 0, n), **p)
    else:
        if kind == "diverging":
            first = p | {"h2": None, "c2": None}
            second = first | {"h1": p["h2"]}
        else:
            first = p | {"cmax": p.get("cmax1")}
            mirror = {"h1": "h3", "c1": "c3", "l1": "l3", "p1": "p3", "p2": "p4"}
            second = p | {near: p.get(far, p.get(near)) for near, far in mirror.items()}
            second |= {"cmax": p.get("cmax2"), "p2": p.get("p4", p.get("p2", p.get("p1")))}
        at = np.abs(_steps(1, -1, n)[: (n + 1) // 2]) * (n > 1)
        path = np.hstack(
            (_trajectory(at, **first)[:, : n // 2], _trajectory(at, **second)[:, ::-1])
        )
    return _joined(rev, hcl(path[0], path[1], path[2], alpha, fixup))


@builtin("palette.pals")
def palette_pals() -> Value:
    """The names of the palettes of `palette.colors`."""
    return Character(list(color_table("fixed")))


@builtin("palette.colors")
def palette_colors(
    n: int | None = None,
    palette: str = "Okabe-Ito",
    alpha: Value = None,
    recycle_: bool = False,
    names: bool = False,
) -> Value:
    """Colours from a fixed palette for telling groups apart."""
    name = match_palette(palette, color_table("fixed"))
    if name is None:
        raise RError("'palette' does not correspond to any given palette")
    entry = color_table("fixed")[name]
    size = len(entry["colors"])
    if n is not None and n > size and not recycle_:
        warn(f"'n' set to {size}, the maximum available for {name} palette")
        n = size
    chosen = np.arange(size if n is None else n) % size
    colors = [entry["colors"][at] for at in chosen]
    if alpha is not None:
        opacity = recycle(to_bytes(as_doubles(alpha), "alpha level"), len(colors))
        colors = [f"{color}{byte:02X}" for color, byte in zip(colors, opacity, strict=True)]
    labels = [entry["names"][at] for at in chosen] if names and entry["names"] else None
    return make_named(Character(colors), labels)
