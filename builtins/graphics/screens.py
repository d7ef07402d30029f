"""Dividing a page into screens that can be drawn in any order."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.graphics import Device
from minir.runtime import builtin, invisible
from minir.values import NA, Double, Integer, RError, Value, as_array, is_matrix

from .canvas import canvas
from .regions import Four, Layout, within


class Screens:
    def __init__(self, device: Device) -> None:
        self.figures: dict[int, Four] = {}
        self.kept: dict[int, tuple[dict[str, Any], tuple[str, Four]]] = {}
        """The parameters and margins with which each screen was left."""
        self.number = 0

    def choose(self, number: int) -> None:
        state = canvas()
        self.kept[self.number] = state.par.copy(), state.regions.margins
        self.number = number
        par, state.regions.margins = self.kept[number]
        state.par = par | {"new": True}
        state.set("fig", self.figures[number])


def _screens() -> Screens:
    return canvas().device.state(Screens)


@builtin("split.screen")
def split_screen(
    figs: Double | None = None, screen: int | None = None, erase: bool = True
) -> Value:
    """Divide the page, or a screen, into rows and columns or into given rectangles."""
    screens, state = _screens(), canvas()
    if figs is None:
        return Integer(list(screens.figures)) if screens.figures else False
    if is_matrix(figs):
        parts = as_array(figs).tolist()
    else:
        grid = Layout.even(int(figs.data[0]), int(figs.data[1]))
        parts = [grid.figure(number + 1, 1, 1) for number in range(grid.figures)]
    if not screens.figures and erase:
        state.set("mfrow", (1, 1))
        state.next_figure()
    left, right, bottom, top = screens.figures.get(screen or screens.number, (0, 1, 0, 1))
    origin, size = np.repeat((left, bottom), 2), np.repeat((right - left, top - bottom), 2)
    numbers = [max(screens.figures, default=0) + at + 1 for at in range(len(parts))]
    for number, part in zip(numbers, parts, strict=True):
        screens.figures[number] = tuple((origin + size * part).tolist())
        screens.kept[number] = state.par.copy(), state.regions.margins
    screens.choose(numbers[0])
    return Integer(numbers)


@builtin("screen", visible=None)
def screen(n: int | None = None, new: bool = True) -> Value:
    """Show or choose the screen to draw in."""
    screens = _screens()
    if n is None or not screens.figures:
        return screens.number or False
    if n not in screens.figures:
        raise RError("invalid screen number")
    screens.choose(n)
    if new:
        erase_screen(n)
    return invisible(n)


@builtin("erase.screen", visible=False)
def erase_screen(n: int | None = None) -> None:
    """Paint a screen over in the background colour."""
    screens, state = _screens(), canvas()
    if (figure := screens.figures.get(n or screens.number)) is not None:
        state.rects(
            *within(state.regions.inner, figure), state.style(col=NA, xpd=NA), state.par["bg"]
        )
        state.par["new"] = True


@builtin("close.screen", visible=None)
def close_screen(n: Integer | None = None, all_screens: bool = False) -> Value:
    """Close screens, and give those that are left; FALSE if none is."""
    screens, state = _screens(), canvas()
    if all_screens or n is not None:
        closed = screens.figures if n is None else n.data.tolist()
        screens.figures = {
            number: at for number, at in screens.figures.items() if number not in closed
        }
    if screens.figures:
        if screens.number not in screens.figures:
            screens.choose(min(screens.figures))
        return Integer(list(screens.figures))
    if screens.number:
        state.par, state.regions.margins = screens.kept[0]
        state.par["new"], screens.number = False, 0
        state.set("mfrow", (1, 1))
        return invisible(False)
    return False
