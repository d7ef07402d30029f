"""Cynthia Brewer's schemes, by name and size."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, constant
from minir.values import Character, Double, Logical, RError, Value, make_frame, warn

from ..grDevices.colors import color_table

_SCHEMES = color_table("brewer")


def _largest(name: str) -> int:
    return len(_SCHEMES[name]["schemes"]) + 2


constant(
    "brewer.pal.info",
    make_frame(
        {
            "maxcolors": Double([_largest(name) for name in _SCHEMES]),
            "category": Character([scheme["category"] for scheme in _SCHEMES.values()]),
            "colorblind": Logical([scheme["colorblind"] for scheme in _SCHEMES.values()]),
        },
        list(_SCHEMES),
    ),
)


@builtin("brewer.pal")
def brewer_pal(n: int, name: str) -> Character:
    """The colours of a ColorBrewer scheme, such as "Set1" or "Blues"."""
    if name not in _SCHEMES:
        raise RError(f"{name} is not a valid palette name for brewer.pal\n")
    if n < 3:
        warn("minimal value for n is 3, returning requested palette with 3 different levels\n")
    elif n > _largest(name):
        warn(
            f"n too large, allowed maximum for palette {name} is {_largest(name)}\n"
            "Returning the palette you asked for with that many colors\n"
        )
    scheme = _SCHEMES[name]["schemes"][min(max(n, 3), _largest(name)) - 3]
    return Character(["#" + digits for digits in scheme.split()])


@builtin("display.brewer.pal", visible=False)
def display_brewer_pal(n: int, name: str) -> None:
    """Draw the colours of a scheme."""
    colors = brewer_pal(n, name)
    places = np.arange(1.0, len(colors) + 1)
    kinds = {"div": "divergent", "qual": "qualitative", "seq": "sequential"}
    label = f"{name} ({kinds[_SCHEMES[name]['category']]})"
    call("image", places, 1.0, places[:, None], col=colors, xlab=label, ylab="", axes=False)


@builtin("display.brewer.all", visible=False)
def display_brewer_all(
    n: int | None = None,
    type: Literal["all", "div", "qual", "seq"] = "all",
    colorblindFriendly: bool = False,
) -> Value:
    """Draw the colours of all the schemes."""
    names = [
        name
        for name, scheme in _SCHEMES.items()
        if type in ("all", scheme["category"]) and (scheme["colorblind"] or not colorblindFriendly)
    ]
    call("plot.new")
    call("plot.window", Double([0, n or 12]), Double([0, len(names)]))
    for row, name in enumerate(names):
        colors = brewer_pal(min(n or 12, _largest(name)), name)
        left = np.arange(len(colors))
        call("rect", left, row, left + 1, row + 0.8, col=colors, border="light grey")
    call("text", -0.1, np.arange(len(names)) + 0.4, Character(names), xpd=True, adj=1)
