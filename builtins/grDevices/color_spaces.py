"""Making colours from coordinates: RGB, grey, HSV, HCL, and ramps between colours."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import REQUIRED, Builtin, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    dim_of,
    dimnames_of,
    is_data_frame,
    is_matrix,
    length_of,
    make_matrix,
    names_of,
    recycle,
    recycle_together,
    set_names,
)
from minir.values.number_text import number_text

from ..base.shapes import frame_as_matrix, frame_as_numbers
from .colors import channels_of, color_codes, hex_colors

_XYZ_TO_RGB = np.array(
    [
        [3.240479, -1.537150, -0.498535],
        [-0.969256, 1.875992, 0.041556],
        [0.055648, -0.204043, 1.057311],
    ]
)
_WHITE_U, _WHITE_V = 0.1978398, 0.4683363
_LAB_KAPPA, _LAB_EPSILON = 24389 / 27, 216 / 24389


def _recycled(*values: Value, alpha: Value = None) -> list[Array]:
    given = values if alpha is None or alpha is MISSING else (*values, alpha)
    return recycle_together(*(v if isinstance(v, np.ndarray) else as_doubles(v) for v in given))


def to_bytes(levels: Array, what: str = "color intensity") -> Array:
    wrong = levels[~((levels >= 0) & (levels <= 1))]
    if wrong.size:
        shown = "NA" if np.isnan(wrong[0]) else f"{wrong[0]:g}"
        raise RError(f"{what} {shown}, not in [0,1]")
    return (255 * levels + 0.5).astype(np.int32)


def _colors(levels: list[Array]) -> Character:
    alpha = [to_bytes(level, "alpha level") for level in levels[3:]]
    return hex_colors([*map(to_bytes, levels[:3]), *alpha])


@builtin("rgb")
def rgb(
    red: Value,
    green: Value | Missing = MISSING,
    blue: Value | Missing = MISSING,
    alpha: Value | Missing = MISSING,
    names: Value = None,
    maxColorValue: float = 1.0,
) -> Value:
    """Colours from their red, green and blue, and optionally their opacity.

    red: amounts of red, or a matrix with the three columns.
    green: amounts of green.
    blue: amounts of blue.
    alpha: opacities, where 0 is invisible.
    maxColorValue: the number that means full strength.

    Example:
        rgb(1, 0, 0, alpha = 0.5)
    """
    if green is MISSING and blue is MISSING and (is_matrix(red) or is_data_frame(red)):
        table = as_array(frame_as_numbers(red))
        if table.shape[1] < 3:
            raise RError("at least 3 columns needed")
        red, green, blue = table.T[:3]
    for name, given in (("green", green), ("blue", blue)):
        if given is MISSING:
            raise RError(f'argument "{name}" is missing, with no default')
    levels = _recycled(red, green, blue, alpha=alpha)
    if maxColorValue == 255:
        levels = [np.trunc(level) for level in levels]
        for at, level in enumerate(levels):
            if (wrong := level[~((level >= 0) & (level <= 255))]).size:
                shown = "NA" if np.isnan(wrong[0]) else number_text(float(wrong[0]), 0)
                raise RError(
                    f"{'alpha level' if at == 3 else 'color intensity'} {shown}, not in 0:255"
                )
    colors = _colors([level / maxColorValue for level in levels])
    return colors if names is None else set_names(colors, as_strings(names))


@builtin("gray", "grey")
def gray(level: Value, alpha: Value = None) -> Value:
    """Shades of grey, from 0 (black) to 1 (white)."""
    shades, *opacity = _recycled(level, alpha=alpha)
    if not ((shades >= 0) & (shades <= 1)).all():
        raise RError("invalid gray level, must be in [0,1].")
    return _colors([shades, shades, shades, *opacity])


@builtin("hsv")
def hsv(h: Value = 1.0, s: Value = 1.0, v: Value = 1.0, alpha: Value = None) -> Character:
    """Colours from hue, saturation and value, each from 0 to 1."""
    hue, saturation, value, *opacity = parts = _recycled(h, s, v, alpha=alpha)
    if any(((part < 0) | (part > 1) | np.isnan(part)).any() for part in parts):
        raise RError("invalid hsv color")
    fraction, sector = np.modf(hue * 6)
    low = value * (1 - saturation)
    falling, rising = value * (1 - saturation * fraction), value * (1 - saturation * (1 - fraction))
    cycle = [value, falling, low, low, rising, value]
    levels = [np.choose((sector.astype(int) - shift) % 6, cycle) for shift in (0, 2, 4)]
    return _colors([*levels, *opacity])


@builtin("rgb2hsv")
def rgb2hsv(r: Value, g: Value = None, b: Value = None, maxColorValue: float = 255.0) -> Value:
    """The hue, saturation and value of colours given by red, green and blue."""
    alone = g is None and b is None
    levels = (
        as_doubles(r).reshape(-1, 3).T if alone else np.array(_recycled(r, g, b))
    ) / maxColorValue
    if ((levels < 0) | (levels > 1)).any():
        raise RError("rgb values must be in [0, maxColorValue]")
    (red, green, blue), high, spread = levels, levels.max(0), np.ptp(levels, axis=0)
    sixths = [(green - blue) / spread, 2 + (blue - red) / spread, 4 + (red - green) / spread]
    hue = np.choose(levels.argmax(0), sixths) / 6 % 1
    table = np.nan_to_num(np.array([hue, spread / high, high]))
    named = (names_of(part) for part in (r, g, b) if length_of(part) == len(hue))
    labels = dimnames_of(r)[1] if is_matrix(r) else next(filter(None, named), None)
    return make_matrix(table, ["h", "s", "v"], labels)


def _gamma(linear: Array) -> Array:
    return np.where(linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


@builtin("hcl")
def hcl(
    h: Value = 0.0, c: Value = 35.0, l: Value = 85.0, alpha: Value = None, fixup: bool = True
) -> Character:
    """Colours from hue (an angle), chroma and luminance (0 to 100)."""
    hue, chroma, light, *opacity = _recycled(h, c, l, alpha=alpha)
    hue = np.radians(hue)
    if ((light < 0) | (light > 100) | (chroma < 0)).any():
        raise RError("invalid hcl color")
    y = np.where(light > 7.999592, ((light + 16) / 116) ** 3, light / 903.3)
    u = chroma * np.cos(hue) / (13 * light) + _WHITE_U
    v = chroma * np.sin(hue) / (13 * light) + _WHITE_V
    x = 9 * y * u / (4 * v)
    linear = np.nan_to_num(_XYZ_TO_RGB @ np.array([x, y, -x / 3 - 5 * y + 3 * y / v]))
    levels = np.trunc(255 * _gamma(linear) + 0.5)
    unusable = ~np.isfinite(hue + chroma + light) | (
        ((levels < 0) | (levels > 255)).any(0) & (not fixup)
    )
    alphas = [to_bytes(np.nan_to_num(part, nan=1), "alpha level") for part in opacity]
    return Character(
        np.where(unusable, np.array(None), hex_colors([*levels.clip(0, 255), *alphas]).data)
    )


@builtin("adjustcolor")
def adjustcolor(
    col: Value,
    alpha_f: float = 1.0,
    red_f: float = 1.0,
    green_f: float = 1.0,
    blue_f: float = 1.0,
    offset: Double | Missing = MISSING,
    transform: Double | Missing = MISSING,
) -> Value:
    """Colours made more transparent, or with their red, green or blue scaled."""
    scaling = (
        np.diag([red_f, green_f, blue_f, alpha_f]) if transform is MISSING else as_array(transform)
    )
    levels = scaling @ (channels_of(color_codes(col)).T / 255)
    if offset is not MISSING:
        levels += recycle(offset.data, levels.size).reshape(levels.shape, order="F")
    return _colors(list(levels.clip(0, 1)))


def _srgb_to_xyz() -> tuple[Array, Array]:
    """The matrix from linear sRGB to XYZ, and the D65 white."""
    primaries = np.array([[0.64, 0.30, 0.15], [0.33, 0.60, 0.06], [0.03, 0.10, 0.79]])
    white = np.array([0.3137, 0.3291, 1 - 0.3137 - 0.3291]) / 0.3291
    return primaries * np.linalg.solve(primaries, white), white


def _to_lab(levels: Array) -> Array:
    matrix, white = _srgb_to_xyz()
    linear = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    relative = linear @ matrix.T / white
    x, y, z = np.where(
        relative > _LAB_EPSILON, np.cbrt(relative), (_LAB_KAPPA * relative + 16) / 116
    ).T
    return np.column_stack((116 * y - 16, 500 * (x - y), 200 * (y - z)))


def _from_lab(lab: Array) -> Array:
    matrix, white = _srgb_to_xyz()
    y = (lab[:, 0] + 16) / 116
    roots = np.column_stack((y + lab[:, 1] / 500, y, y - lab[:, 2] / 200))
    relative = np.where(roots**3 > _LAB_EPSILON, roots**3, (116 * roots - 16) / _LAB_KAPPA)
    linear = relative * white @ np.linalg.inv(matrix).T
    levels = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return levels.round(5).clip(0, 1)


@builtin("convertColor")
def convert_color(
    color: Value,
    from_: Literal["sRGB", "Lab"] = REQUIRED,
    to: Literal["sRGB", "Lab"] = REQUIRED,
    scale_in: float = 1.0,
    scale_out: float = 1.0,
) -> Value:
    """Convert colours, one a row, between sRGB and Lab."""
    rows = as_array(frame_as_matrix(color)) / scale_in
    rows = rows if dim_of(color) or is_data_frame(color) else rows.reshape(1, -1)
    lab = _to_lab(rows) if from_ == "sRGB" else rows
    if to == "Lab":
        return make_matrix(lab * scale_out, None, ["L", "a", "b"])
    return make_matrix(_from_lab(lab) * scale_out)


@builtin("colorRamp")
def color_ramp(
    colors: Value,
    bias: float = 1.0,
    space: Literal["rgb", "Lab"] = "rgb",
    interpolate: Literal["linear", "spline"] = "linear",
    alpha: bool = False,
) -> Value:
    """A function from numbers between 0 and 1 to the red, green and blue along some colours."""
    if bias <= 0:
        raise RError("'bias' must be positive")
    stops = channels_of(color_codes(colors))[:, : 3 + alpha] / 255
    if not len(stops):
        raise RError("need at least two non-NA values to interpolate")
    stops = np.tile(stops, (2, 1)) if len(stops) == 1 else stops
    places = np.linspace(0, 1, len(stops)) ** bias
    if space == "Lab":
        stops[:, :3] = _to_lab(stops[:, :3])

    def along(at: Array, stop: Array) -> Array:
        if interpolate == "spline":
            return as_doubles(call(call("splinefun", places, stop), at))
        left = (np.searchsorted(places, at, "right") - 1).clip(0, len(places) - 2)
        share = (at - places[left]) / (places[left + 1] - places[left])
        inside = stop[left] + (stop[left + 1] - stop[left]) * share
        return np.where((at >= 0) & (at <= 1), inside, Double.na)

    def ramp(x: Double) -> Value:
        levels = np.column_stack([along(x.data, stop) for stop in stops.T])
        if space == "Lab":
            levels[:, :3] = _from_lab(levels[:, :3])
        return make_matrix(levels.clip(0, 1) * 255)

    return Builtin(ramp)


@builtin("colorRampPalette")
def color_ramp_palette(colors: Value, dots: Dots = NO_DOTS) -> Value:
    """A function that gives any number of colours, evenly spaced along the given ones."""
    ramp = call("colorRamp", colors, dots)

    def palette(n: float) -> Value:
        return hex_colors(as_array(call(ramp, np.linspace(0, 1, int(np.ceil(n))))).T)

    return Builtin(palette)
