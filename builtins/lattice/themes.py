"""Choosing a theme, and looking at it."""

from __future__ import annotations

import numpy as np

from minir.runtime import Builtin, builtin, call
from minir.values import (
    NO_DOTS,
    Dots,
    Double,
    Function,
    Value,
    as_int,
    length_of,
    make_factor,
    make_frame,
    wrap,
)

from ..stats.models.formula import to_formula
from .primitives import active_panel, look
from .settings import settings, standard


@builtin("standard.theme", "canonical.theme")
def standard_theme(name: Value = None, color: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The usual theme, or one in black, white and greys."""
    theme = standard()
    if not color:
        greys = call("grey", np.array([6, 12, 7, 11, 8, 10, 9]) / 15)
        for part in (
            "box.rectangle",
            "box.umbrella",
            "dot.symbol",
            "plot.line",
            "plot.symbol",
            "superpose.line",
            "superpose.symbol",
        ):
            theme[part] = theme[part] | {"col": "black"}
        theme["superpose.line"]["lty"], theme["superpose.symbol"]["pch"] = (
            Double(range(1, 8)),
            Double([1, 3, 6, 0, 5, 16, 17]),
        )
        theme["plot.polygon"]["col"], theme["superpose.polygon"]["col"] = "transparent", greys
        theme["regions"]["col"] = call("grey.colors", 100)
    return theme


@builtin("trellis.device", visible=False)
def trellis_device(
    device: Value = "dev.new",
    color: bool = True,
    theme: Value = None,
    new: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Open a device, and give it a theme."""
    if new:
        call(device, dots)
    settings().change(wrap(standard_theme(color=color)))
    settings().change(call(theme) if isinstance(theme, Function) else theme)


@builtin("show.settings", visible=False)
def show_settings(x: Value = None) -> None:
    """Draw a sample of each of the theme's symbols, lines and areas."""
    parts = [
        f"{kind}.{part}" for kind in ("superpose", "plot") for part in ("symbol", "line", "polygon")
    ]
    parts += ["dot.symbol", "box.rectangle", "add.line", "reference.line"]

    def sample(x: Value, dots: Dots = NO_DOTS) -> None:
        panel, part = active_panel(), parts[as_int(x) - 1]
        style, (left, right) = (
            look(part),
            panel.x(panel.xlim.mean() + np.ptp(panel.xlim) * np.array([-0.3, 0.3])),
        )
        count = length_of(style["col"])
        ys = panel.area.bottom + (panel.area.top - panel.area.bottom) * np.arange(1, count + 1) / (
            count + 1
        )
        if part.endswith("symbol"):
            panel.symbols(np.linspace(left, right, 7).repeat(count), np.tile(ys, 7), style)
        elif part.endswith("polygon"):
            panel.rects(left, ys - 5, right, ys + 5, style | {"col": style["border"]}, style["col"])
        else:
            panel.segments(left, ys, right, ys, style)

    rows = make_frame(
        {"at": np.arange(len(parts)) + 1, "part": make_factor(np.arange(len(parts)) + 1, parts)}
    )
    call(
        "print",
        call(
            "lattice::xyplot",
            to_formula("at ~ at | part"),
            rows,
            panel=Builtin(sample),
            xlab=None,
            ylab=None,
            scales={"draw": False},
            as_table=True,
            par_settings=x,
        ),
    )
