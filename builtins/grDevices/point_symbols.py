"""The shapes of the plotting symbols 0 to 25."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.graphics import Paths, Pen
from minir.graphics.display import TRANSPARENT
from minir.values import Array

Outline = list[tuple[float, float]]

_K = 4 * (math.sqrt(2) - 1) / 3
_QUARTER = np.array([1 + _K * 1j, _K + 1j, 1j])
CIRCLE = np.concatenate([[1], *(_QUARTER * 1j**turn for turn in range(4))])
"""The unit circle as Bézier curves, in complex numbers."""

# The triangle, and the filled square and diamond, have the circle's area.
_TIP = math.sqrt(4 * math.pi / (3 * math.sqrt(3)))
_HALF, _ROOT2 = _TIP * math.sqrt(3) / 2, math.sqrt(2)


def _square(r: float) -> Outline:
    return [(-r, -r), (r, -r), (r, r), (-r, r)]


def _diamond(r: float) -> Outline:
    return [(-r, 0), (0, r), (r, 0), (0, -r)]


def _triangle(tip: float, base: float, half: float = _HALF) -> Outline:
    return [(0, tip), (half, -base), (-half, -base)]


def _plus(r: float) -> list[Outline]:
    return [[(-r, 0), (r, 0)], [(0, -r), (0, r)]]


_CROSS: list[Outline] = [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]
_UP, _DOWN = _triangle(_TIP, _TIP / 2), _triangle(-_TIP, -_TIP / 2)
_SHAPES: list[list[Outline | float]] = [
    [_square(1)],
    [1.0],
    [_UP],
    [*_plus(_ROOT2)],
    [*_CROSS],
    [_diamond(_ROOT2)],
    [_DOWN],
    [_square(1), *_CROSS],
    [*_CROSS, *_plus(_ROOT2)],
    [_diamond(_ROOT2), *_plus(_ROOT2)],
    [1.0, *_plus(1)],
    [_triangle(_TIP, 0.75 * _TIP), _triangle(-_TIP, -0.75 * _TIP)],
    [_square(1), *_plus(1)],
    [1.0, *_CROSS],
    [_square(1), _triangle(1, 1, 1)],
    [_square(1)],
    [1.0],
    [_UP],
    [_diamond(1)],
    [1.0],
    [2 / 3],
    [1.0],
    [_square(math.sqrt(math.pi / 4))],
    [_diamond(math.sqrt(math.pi / 2))],
    [_UP],
    [_DOWN],
]
"""A number is a circle of that radius."""
DOT = ord(".")


@lru_cache(256)
def figure(pch: int, radius: float, color: int, background: int, pen: Pen) -> tuple[Paths, ...]:
    """A symbol around the origin."""
    stroke = TRANSPARENT if 15 <= pch <= 18 or pch == DOT else color
    fill = TRANSPARENT if pch < 15 else background if 21 <= pch <= 25 else color
    paints = np.array([stroke], np.uint32), np.array([fill], np.uint32)
    parts = []
    for shape in [_square(1)] if pch == DOT else _SHAPES[pch]:
        round_ = not isinstance(shape, list)
        points: Array = radius * (
            np.array(shape) @ [1, 1j] if isinstance(shape, list) else shape * CIRCLE
        )
        count = np.array([len(points)])
        parts.append(
            Paths(np.real(points), np.imag(points), count, *paints, pen, len(points) > 2, round_)
        )
    return tuple(parts)
