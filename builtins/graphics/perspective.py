"""Surfaces in perspective."""

from __future__ import annotations

import math
from itertools import combinations, product
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Missing,
    RError,
    Value,
    default,
    make_matrix,
)

from ..grDevices.colors import channels_of, hex_colors
from ..grDevices.contours import surface
from ..grDevices.scales import tick_layout, tick_places
from ..grDevices.styles import Style, labels_of
from .annotation import part_style
from .axes import number_labels
from .canvas import Canvas, canvas
from .forwarding import forward, limits_or

_CORNERS = np.array(list(product((0, 1), repeat=3)))


def _turn(first: int, second: int, degrees: float) -> Array:
    matrix, cos, sin = np.eye(4), math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    matrix[np.ix_((first, second), (first, second))] = (cos, sin), (-sin, cos)
    return matrix


def _shift(offsets: Array) -> Array:
    matrix = np.eye(4)
    matrix[3, :3] = offsets
    return matrix


class _Scene:
    """A box of limits, seen through a matrix that multiplies rows of x, y, z and 1."""

    def __init__(self, state: Canvas, limits: Array, view: Array) -> None:
        self.state, self.limits, self.view = state, limits, view

    def projected(self, points: Array) -> Array:
        seen = points @ self.view[:3] + self.view[3]
        return seen[..., :3] / seen[..., 3:]

    def in_box(self, shares: Array) -> Array:
        return self.limits[:, 0] + shares * np.ptp(self.limits, axis=1)

    def on_page(self, shares: Array) -> Array:
        """Places in the box, from 0 to 1, as complex numbers in points."""
        seen = self.projected(self.in_box(shares))
        return self.state.x(seen[..., 0]) + 1j * self.state.y(seen[..., 1])

    def edges(self) -> tuple[Array, Array]:
        """The box's edges that border a far face, and the others."""
        eye = np.linalg.solve(self.view[:3, [0, 1, 3]].T, -self.view[3, [0, 1, 3]])
        far = np.column_stack((eye > self.limits[:, 0], eye < self.limits[:, 1]))
        edges = np.array(
            [pair for pair in combinations(_CORNERS, 2) if np.abs(pair[0] - pair[1]).sum() == 1]
        )
        behind = np.array([far[np.arange(3), start][start == end].any() for start, end in edges])
        return self.on_page(edges[behind]), self.on_page(edges[~behind])

    def draw_axis(self, axis: int, title: Value, style: Style, ticks: int | None) -> None:
        floor = _CORNERS[_CORNERS[:, 2] == 0]
        places = self.on_page(floor)
        start = floor[np.real(places).argmin() if axis == 2 else np.imag(places).argmin()].astype(
            float
        )
        step, start[axis] = np.eye(3)[axis], 0
        outward = (2 * start - 1) * (1 - step) * 0.03
        ends = self.on_page(np.array([start, start + step]))
        angle = (math.degrees(np.angle(ends[1] - ends[0])) + 90) % 180 - 90
        middle = self.on_page(
            start + step / 2 + outward * (1.5 if ticks is None else 2.5 + axis // 2)
        )
        self.state.texts(
            np.real(middle),
            np.imag(middle),
            labels_of(title),
            part_style(self.state, style, "lab"),
            0.5,
            0.5,
            angle,
        )
        if ticks is None:
            tail, tip = self.on_page(start + outward + np.outer((0.1, 0.9), step))[:, None]
            self.state.segments(tail.real, tail.imag, tip.real, tip.imag, style)
            self.state.arrow_heads(tail, tip, 7.2, 10, style)
            return
        low, high = self.limits[axis].tolist()
        at = tick_places(tick_layout(low, high, ticks, False), (low, high), False)
        feet = start + np.outer((at - low) / (high - low), step)
        near, far, label = (self.on_page(feet + reach * outward) for reach in (0, 1, 1.6))
        self.state.segments(np.real(near), np.imag(near), np.real(far), np.imag(far), style)
        self.state.texts(
            np.real(label),
            np.imag(label),
            number_labels(at),
            part_style(self.state, style, "axis"),
            0.5,
            0.5,
        )


@builtin("persp", dispatch="generic", visible=False)
def persp(
    ctx: Context,
    x: Value | Missing = MISSING,
    y: Value | Missing = MISSING,
    z: Value | Missing = MISSING,
    xlim: Value = None,
    ylim: Value = None,
    zlim: Value = None,
    xlab: Value = None,
    ylab: Value = None,
    zlab: Value = None,
    main: Value = None,
    sub: Value = None,
    theta: float = 0.0,
    phi: float = 15.0,
    r: float = math.sqrt(3),
    d: float = 1.0,
    scale: bool = True,
    expand: float = 1.0,
    col: Value = "white",
    border: Value = None,
    ltheta: float = -135.0,
    lphi: float = 0.0,
    shade: float = NA_REAL,
    box: bool = True,
    axes: bool = True,
    nticks: int = 5,
    ticktype: Literal["simple", "detailed"] = "simple",
    dots: Dots = NO_DOTS,
) -> Value:
    """Draw a surface in three dimensions, and return the matrix for `trans3d`."""
    xs, ys, heights = surface(x, y, z)
    if heights.shape != (len(xs), len(ys)) or min(heights.shape) < 2:
        raise RError("invalid 'z' argument")
    limits = np.array([limits_or(xlim, xs), limits_or(ylim, ys), limits_or(zlim, heights)])
    for name, (low, high) in zip("xyz", limits, strict=True):
        if not -np.inf < low < high < np.inf:
            raise RError(f"invalid '{name}' limits")
    halves = np.ptp(limits, axis=1) / 2
    scaling = np.array([1, 1, expand]) / (halves if scale else halves.max())
    lens = np.eye(4)
    lens[2, 3] = -1 / d
    view = (
        _shift(-limits.mean(axis=1))
        @ np.diag([*scaling, 1])
        @ _turn(1, 2, -90)
        @ _turn(2, 0, -theta)
    )
    view = view @ _turn(1, 2, phi) @ _shift(np.array([0, 0, -r - d])) @ lens
    state = canvas()
    scene = _Scene(state, limits, view)
    forward("plot.new")
    outline = scene.projected(scene.in_box(_CORNERS))
    forward("plot.window", *((side.min(), side.max()) for side in outline.T[:2]), asp=1)
    style, (behind, in_front) = state.style(dots), scene.edges()
    if box:
        state.shapes(np.real(behind), np.imag(behind), style)
        titles = [ctx.label(name) if ctx.supplied(name) else name.upper() for name in "xyz"]
        for axis, given in enumerate((xlab, ylab, zlab) if axes else ()):
            scene.draw_axis(
                axis,
                default(given, titles[axis]),
                state.style(dots, xpd=True),
                nticks if ticktype == "detailed" else None,
            )
    grid = np.stack([*np.meshgrid(xs, ys), heights.T], axis=-1)
    facets = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(
        -1, 4, 3
    )
    fills = channels_of(state.colors(col, len(facets)))
    if math.isfinite(shade):
        light = np.array([0, -1, 0, 1]) @ _turn(1, 2, -lphi) @ _turn(0, 1, ltheta)
        normals = np.cross(
            (facets[:, 1] - facets[:, 3]) * scaling, (facets[:, 2] - facets[:, 0]) * scaling
        )
        facing = np.nan_to_num(normals @ light[:3] / np.linalg.norm(normals, axis=1))
        fills[:, :3] = fills[:, :3] * ((0.5 * (facing + 1)) ** (shade if shade > 0 else 1))[:, None]
    order = np.argsort(-(facets[:, :, :2].mean(axis=1) @ view[:2, 3]), kind="stable")
    seen, style = scene.projected(facets[order]), state.style(dots)
    edge = style | {"col": default(border, style["fg"])}
    state.shapes(
        state.x(seen[..., 0]), state.y(seen[..., 1]), edge, hex_colors(fills[order].T), True
    )
    if box:
        state.shapes(np.real(in_front), np.imag(in_front), style | {"lty": "dotted"})
    forward("title", dots, main=main, sub=sub)
    return make_matrix(view)
