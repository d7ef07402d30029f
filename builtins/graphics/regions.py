"""How a page divides into outer margins, figures, margins and plot regions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.graphics import Clip
from minir.values import Array

Four = tuple[float, ...]


class Layout(NamedTuple):
    """A grid of figure numbers. A negative width or height is in inches, not a share."""

    cells: Array
    widths: Array
    heights: Array
    respect: bool = False

    @staticmethod
    def even(rows: int, columns: int, by_column: bool = False) -> Layout:
        cells = np.arange(1, rows * columns + 1).reshape(
            (rows, columns), order="F" if by_column else "C"
        )
        return Layout(cells, np.ones(columns), np.ones(rows))

    @property
    def figures(self) -> int:
        return int(self.cells.max())

    def figure(self, number: int, width: float, height: float) -> Four:
        """A figure's left, right, bottom and top, as fractions of a space this many inches."""
        sides = ((self.widths, width), (self.heights, height))
        units = [
            (room + sizes[sizes < 0].sum()) / (sizes[sizes > 0].sum() or np.inf)
            for sizes, room in sides
        ]
        if self.respect and min(units) > 0:
            units = [min(units)] * 2
        edges = []
        for (sizes, room), unit in zip(sides, units, strict=True):
            steps = np.concatenate(([0], np.where(sizes < 0, -sizes, sizes * unit).cumsum())) / room
            edges.append(steps + (1 - steps[-1]) / 2)
        rows, columns = np.nonzero(self.cells == number)
        across, down = (side.tolist() for side in edges)
        return (
            across[columns.min()],
            across[columns.max() + 1],
            1 - down[rows.max() + 1],
            1 - down[rows.min()],
        )


def within(outer: Clip, fractions: Four) -> Clip:
    left, right, bottom, top = fractions
    width, height = outer.right - outer.left, outer.top - outer.bottom
    x, y = outer.left, outer.bottom
    return Clip(x + left * width, y + bottom * height, x + right * width, y + top * height)


def _inset(margins: Four, width: float, height: float) -> Four:
    bottom, left, top, right = margins
    return left / width, 1 - right / width, bottom / height, 1 - top / height


def _centred(across: float, up: float, x: float = 0.5, y: float = 0.5) -> Four:
    return x - across / 2, x + across / 2, y - up / 2, y + up / 2


class Regions:
    """Each region can be set in several units; the last that was set is the one that holds."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.layout = Layout.even(1, 1)
        self.number = 1
        self.outer: tuple[str, Four] = ("oma", (0.0, 0.0, 0.0, 0.0))
        self.margins: tuple[str, Four] = ("mar", (5.1, 4.1, 4.1, 2.1))
        self.fixed_figure: tuple[str, Four] | None = None
        self.fixed_plot: tuple[str, Four] | None = None
        self.measure(0.2, False)

    def measure(self, line: float, square: bool) -> None:
        """Work out every region, given the height in inches of a line of margin."""
        unit, given = self.outer
        if unit == "omd":
            left, right, bottom, top = given
            omi = (
                bottom * self.height,
                left * self.width,
                (1 - top) * self.height,
                (1 - right) * self.width,
            )
        else:
            omi = tuple(size * line for size in given) if unit == "oma" else given
        omd = _inset(omi, self.width, self.height)
        width, height = self.width * (omd[1] - omd[0]), self.height * (omd[3] - omd[2])
        if self.fixed_figure is None:
            fig = tuple(round(edge, 15) for edge in self.layout.figure(self.number, width, height))
        else:
            kind, fig = self.fixed_figure
            fig = _centred(fig[0] / width, fig[1] / height) if kind == "fin" else fig
        width, height = width * (fig[1] - fig[0]) or 1e-12, height * (fig[3] - fig[2]) or 1e-12
        mai = (
            tuple(size * line for size in self.margins[1])
            if self.margins[0] == "mar"
            else self.margins[1]
        )
        plt = _inset(mai, width, height)
        if self.fixed_plot is not None:
            kind, plt = self.fixed_plot
            plt = _centred(plt[0] / width, plt[1] / height) if kind == "pin" else plt
        elif square:
            side = min(width * (plt[1] - plt[0]), height * (plt[3] - plt[2]))
            plt = _centred(
                side / width, side / height, (plt[0] + plt[1]) / 2, (plt[2] + plt[3]) / 2
            )
        self.line = line * 72
        self.page = Clip(0, 0, self.width * 72, self.height * 72)
        self.inner = within(self.page, omd)
        self.figure = within(self.inner, fig)
        self.plot = within(self.figure, plt)
        self.sizes: dict[str, Four] = {
            "oma": tuple(size / line for size in omi),
            "omi": omi,
            "omd": omd,
            "fig": fig,
            "fin": (width, height),
            "mar": tuple(size / line for size in mai),
            "mai": mai,
            "plt": plt,
            "pin": (width * (plt[1] - plt[0]), height * (plt[3] - plt[2])),
        } | dict((self.outer, self.margins))

    def problem(self) -> str | None:
        """Why nothing can be plotted, if that is so."""
        omd, fig, plt = (self.sizes[name] for name in ("omd", "fig", "plt"))
        if omd[0] >= omd[1] or omd[2] >= omd[3]:
            return "outer margins too large (figure region too small)"
        if min(fig) < -1e-7 or max(fig) > 1 + 1e-7:
            return "figure region too large"
        if plt[0] >= plt[1] or plt[2] >= plt[3]:
            return "figure margins too large"
        return "plot region too large" if min(plt) < -1e-7 or max(plt) > 1 + 1e-7 else None
