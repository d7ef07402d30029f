"""The ways of making normal numbers, other than inversion, that `RNGkind` can choose."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

Uniform = Callable[[], float]

_EDGE = 2.216035867166471
# From which first uniform each wedge is used, its start and width, the share that is accepted at
# once, and its height.
_WEDGES = (
    (0.958720824790463, _EDGE, -0.630834801921960, 0.755591531667601, 0.034240503750111),
    (0.911312780288703, 0.479727404222441, 1.105473661022070, 0.872834976671790, 0.049264496373128),
    (0.0, 0.479727404222441, -0.595507138015940, 0.805577924423817, 0.053377549506886),
)


def _box_muller(uniform: Uniform) -> list[float]:
    """Box and Muller's (1958) pair."""
    angle, radius = 2 * math.pi * uniform(), math.sqrt(-2 * math.log(uniform()))
    return [radius * math.sin(angle), radius * math.cos(angle)]


def _kinderman_ramage(uniform: Uniform) -> list[float]:
    """Kinderman and Ramage's (1976) triangle, wedges and tail, as Tirler et al. (2004) mend it."""
    u = uniform()
    if u < 0.884070402298758:
        return [_EDGE * (1.131131635444180 * u + uniform() - 1)]
    while u >= 0.973310954173898:
        v, square = uniform(), _EDGE * _EDGE - 2 * math.log(uniform())
        if v * v < _EDGE * _EDGE / square:
            return [math.sqrt(square) if u < 0.986655477086949 else -math.sqrt(square)]
    _, start, width, quick, height = next(wedge for wedge in _WEDGES if u >= wedge[0])
    while True:
        v, w = uniform(), uniform()
        t = start + width * min(v, w)
        excess = 0.398942280401433 * math.exp(-t * t / 2) - 0.180025191068563 * (_EDGE - t)
        if t >= 0 and (max(v, w) <= quick or height * abs(v - w) <= excess):
            return [t if v < w else -t]


class NormalMethod(NamedTuple):
    name: str
    code: int
    """The hundreds of the first element of `.Random.seed`."""
    draw: Callable[[Uniform], list[float]]
    """Gives some normals, which are used from the last."""


NORMAL_METHODS = (
    NormalMethod("Box-Muller", 2, _box_muller),
    NormalMethod("Kinderman-Ramage", 5, _kinderman_ramage),
)
