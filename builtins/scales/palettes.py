"""Colour palettes for discrete and continuous scales."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import Builtin, builtin, call
from minir.values import (
    MISSING,
    NA,
    Array,
    Character,
    Double,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_str,
    as_strings,
    is_character,
    keep_attrs,
    unsupported,
    warn,
)

from ..grDevices.colors import color_codes

_VIRIDIS = dict(
    zip("ABCDEH", ("magma", "inferno", "plasma", "viridis", "cividis", "turbo"), strict=True)
)
_D65 = np.array([0.95047, 1, 1.08883])
_BREWER = {
    "seq": (
        "Blues BuGn BuPu GnBu Greens Greys Oranges OrRd PuBu PuBuGn PuRd Purples RdPu Reds "
        "YlGn YlGnBu YlOrBr YlOrRd"
    ),
    "div": "BrBG PiYG PRGn PuOr RdBu RdGy RdYlBu RdYlGn Spectral",
    "qual": "Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3",
}


def _palette(colours: Callable[[int], Value], direction: float = 1) -> Value:
    def palette(n: int) -> Value:
        return call("rev", colours(n)) if direction < 0 else colours(n)

    return Builtin(palette)


@builtin("hue_pal", "pal_hue")
def hue_pal(
    h: Double | None = None,
    c: float = 100.0,
    l: float = 65.0,
    h_start: float = 0.0,
    direction: float = 1.0,
) -> Value:
    """A palette of evenly spaced hues: ggplot2's default."""
    low, high = (15, 375) if h is None else h.data

    def colours(n: int) -> Value:
        last = high - 360 / max(n, 1) if (high - low) % 360 < 1 else high
        return call("hcl", (np.linspace(low, last, n) + h_start) % 360, c, l)

    return _palette(colours, direction)


@builtin("grey_pal", "pal_grey")
def grey_pal(start: float = 0.2, end: float = 0.8) -> Value:
    """A palette of greys."""
    return _palette(lambda n: call("gray.colors", n, start, end))


@builtin("brewer_pal", "pal_brewer")
def brewer_pal(
    type: Literal["seq", "div", "qual"] = "seq", palette: Value = 1.0, direction: float = 1.0
) -> Value:
    """A ColorBrewer palette, by name or by number."""
    name = as_str(palette) if is_character(palette) else _BREWER[type].split()[as_int(palette) - 1]
    if name not in " ".join(_BREWER.values()).split():
        warn(f'Unknown palette: "{name}"', None)
        name = "Greens"
    return _palette(
        lambda n: call("[", call("RColorBrewer::brewer.pal", max(n, 3), name), np.arange(1, n + 1)),
        direction,
    )


def _blend(stops: Array, at: Array, where: Array) -> Array:
    """Levels of red, green and blue between those of the stops, on straight lines in Lab."""
    lab = as_array(call("convertColor", stops, "sRGB", "Lab"))
    mixed = np.column_stack([np.interp(at, where, channel) for channel in lab.T])
    return as_array(call("convertColor", mixed, "Lab", "sRGB"))


def gradient(colours: Value, at: Array, where: Array | None = None) -> Array:
    """The colours at fractions of the way along a gradient; `None` outside it."""
    stops = as_array(call("col2rgb", colours, alpha=True)).T / 255
    even = np.linspace(0, 1, len(stops))
    if where is not None:
        at = np.interp(at, where, np.linspace(0, 1, len(where)), np.nan, np.nan)
    result, known = np.full(len(at), None, object), (at >= 0) & (at <= 1)
    if known.any():
        distinct, positions = np.unique(at[known], return_inverse=True)
        opacity = MISSING if (stops[:, 3] == 1).all() else np.interp(distinct, even, stops[:, 3])
        texts = call("rgb", _blend(stops[:, :3], distinct, even), alpha=opacity)
        result[known] = np.array(as_strings(texts), object)[positions]
    return result


@builtin("viridis_pal", "pal_viridis")
def viridis_pal(
    alpha: float = 1.0,
    begin: float = 0.0,
    end: float = 1.0,
    direction: float = 1.0,
    option: str = "D",
) -> Value:
    """One of the viridis palettes, whose lightness changes evenly."""
    name = _VIRIDIS.get(option, option)
    if name not in _VIRIDIS.values():
        raise unsupported(f'the viridis option "{option}"')

    def colours(n: int) -> Value:
        from matplotlib import colormaps

        stops = call("rgb", colormaps[name](np.arange(256))[:, :3])
        at = np.linspace(*((end, begin) if direction < 0 else (begin, end)), n)
        ramp = call("colorRamp", stops, space="Lab", interpolate="spline")
        return call("rgb", as_array(call(ramp, at)) / 255, alpha=alpha)

    return _palette(colours)


@builtin("alpha")
def with_alpha(colour: Value, alpha: Value = NA) -> Value:
    """Colours with a new opacity, from 0 to 1."""
    codes, opacity = np.broadcast_arrays(color_codes(colour), as_doubles(alpha))
    return Character(
        [f"#{code:08X}" for code in translucent(codes, opacity).tolist()],
        keep_attrs(colour, ("names",)),
    )


def translucent(codes: Array, opacity: Array) -> Array:
    """Colour codes with their opacity replaced, except where it is NA."""
    levels = np.floor(np.nan_to_num(opacity).clip(0, 1) * 255 + 0.5).astype(np.uint32)
    return np.where(np.isnan(opacity), codes, codes & 0xFFFFFF00 | levels)


@builtin("muted")
def muted(colour: Value, l: float = 30.0, c: float = 70.0) -> Value:
    """Colours of the same hues, darker and greyer."""
    levels = as_array(call("col2rgb", colour)).T / 255
    lightness, a, b = as_array(call("convertColor", levels, "sRGB", "Lab")).T
    x, y, z = _D65[:, None] * ((lightness + 16) / 116 + np.array([a / 500, 0 * a, -b / 200])) ** 3
    white = _D65 @ [1, 15, 3]
    u, v = (
        4 * (x / (x + 15 * y + 3 * z) - _D65[0] / white),
        9 * (y / (x + 15 * y + 3 * z) - 1 / white),
    )
    return call("hcl", np.degrees(np.arctan2(v, u)) % 360, c, l)
