"""Printing and saving ggplots."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from minir.graphics import Clip, Devices, Item
from minir.runtime import Builtin, builtin, call, message, write_lines
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Dots,
    RError,
    Value,
    as_bool,
    as_doubles,
    as_float,
    as_str,
    class_of,
    current,
    field,
    inherits,
    unsupported,
)

from .building.pipeline import BuiltPlot
from .plot import History, last_plot

_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_DEVICES = {
    "pdf": "pdf",
    "svg": "svg",
    "png": "png",
    "jpeg": "jpeg",
    "jpg": "jpeg",
    "tiff": "tiff",
    "tif": "tiff",
    "bmp": "bmp",
}


def plot_items(plot: Value, area: Clip) -> list[Item]:
    """What draws a plot in a part of a page."""
    built = BuiltPlot(plot)
    from .drawing.figure import figure_items

    return figure_items(built, area)


def show_page(draw: Callable[[Clip], list[Item]]) -> None:
    """Put a picture on a new page of the current device, or nothing if it fails."""
    device = current().state(Devices).active()
    items = draw(Clip(0, 0, device.width * 72, device.height * 72))
    device.new_page()
    clip = None
    for item in items:
        if isinstance(item, Clip):
            clip = item
        else:
            device.draw(item, clip)


@builtin("print.ggplot", "plot.ggplot", visible=False)
def print_plot(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Draw a ggplot on a new page."""
    if dots.named().get("vp") is not None:
        raise unsupported("drawing a ggplot in a viewport")
    current().state(History).last = x
    show_page(partial(plot_items, x))
    return x


@builtin("print.gg", visible=False)
def print_part(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Name a part of a ggplot."""
    if inherits(x, "Layer"):
        write_lines(
            f"geom_{as_str(field(x, 'geom'))}",
            f"stat_{as_str(field(x, 'stat'))}",
            f"position_{field(field(x, 'position'), 'kind')}",
        )
    else:
        write_lines(f"<{class_of(x)[0]}>")
    return x


def _arranged(table: Value, area: Clip) -> list[Item]:
    from ..gridExtra.arrangement import arrangement_items

    return arrangement_items(table, area)


@builtin("ggsave", visible=False, snake_case=True)
def ggsave(
    filename: str,
    plot: Value = None,
    device: Value = None,
    path: str | None = None,
    scale: float = 1.0,
    width: float = NA_REAL,
    height: float = NA_REAL,
    units: Literal["in", "cm", "mm", "px"] = "in",
    dpi: Value = 300.0,
    limitsize: bool = True,
    bg: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Save a ggplot to a file, in the format that its extension names.

    filename: the file, ending in .pdf, .png, .svg, .jpeg, .tiff or .bmp.
    plot: the plot; by default, the last one.
    width: in `units`; by default, that of the current device. `height` likewise.

    Example:
        library(ggplot2)
        ggsave(tempfile(fileext = ".pdf"), qplot(speed, data = cars), width = 4, height = 3)
    """
    plot = last_plot() if plot is None else plot
    if not inherits(plot, "ggplot", "gtable"):
        raise RError("`plot` must be a ggplot.")
    filename = filename if path is None else os.path.join(path, filename)
    kind = (
        device.name
        if isinstance(device, Builtin)
        else os.path.splitext(filename)[1][1:]
        if device is None
        else as_str(device)
    )
    kind = kind.lower().removeprefix("cairo_")
    if kind not in _DEVICES:
        raise unsupported(f'saving a plot as "{kind}"')
    resolution = {"screen": 72, "print": 300, "retina": 320}.get(as_str(dpi)) or as_float(dpi)
    size = np.array([width, height]) / _PER_INCH.get(units, resolution)
    devices = current().state(Devices)
    previous, options = devices.number, dots.named()
    if np.isnan(size).any():
        size = np.where(np.isnan(size), 7 if previous == 1 else as_doubles(call("dev.size")), size)
        shown = size * scale * _PER_INCH.get(units, resolution)
        message(f"Saving {shown[0]:.3g} x {shown[1]:.3g} {units} image\n")
    size *= scale
    if limitsize and size.max() >= 50:
        raise RError(
            "Dimensions exceed 50 inches (`height` and `width` are specified in inches not pixels)."
        )
    if as_bool(options.pop("create.dir", False)):
        call("dir.create", os.path.dirname(filename) or ".", showWarnings=False, recursive=True)
    # Drawn before the file is opened, so that a plot that fails leaves an old file whole.
    area = Clip(0, 0, size[0] * 72, size[1] * 72)
    items = plot_items(plot, area) if inherits(plot, "ggplot") else _arranged(plot, area)
    pixels = {} if kind in ("pdf", "svg") else {"units": "in", "res": resolution}
    call(
        _DEVICES[kind],
        filename,
        width=size[0],
        height=size[1],
        bg=MISSING if bg is None else bg,
        **pixels,
        **options,
    )
    try:
        show_page(lambda _: items)
    finally:
        call("dev.off")
        if previous > 1:
            call("dev.set", previous)
    return filename
