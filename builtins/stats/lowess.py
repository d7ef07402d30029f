"""Cleveland's robust locally weighted regression (1979)."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache

import numpy as np

from minir.runtime import builtin
from minir.values import MISSING, NA_REAL, Array, Missing, RError, Value

from ..grDevices.coordinates import coordinates

_BLOCK = 20_000
"""How many weights are worked on at once."""


def _anchors(x: Array, delta: float) -> Array:
    """Where lines are fitted; between points closer than `delta`, the fit is interpolated."""
    anchors, places = [0], x.tolist() if len(x) < 1000 else x
    while (last := bisect_right(places, places[anchors[-1]]) - 1) < len(x) - 1:
        anchors.append(max(last + 1, bisect_right(places, places[last] + delta) - 1))
    return np.array(anchors)


class _Block:
    """Some neighbouring anchors, with a row of weights for each."""

    def __init__(self, x: Array, anchors: Array, lefts: Array, size: int) -> None:
        here = x[anchors]
        reach = np.maximum(here - x[lefts], x[lefts + size - 1] - here)
        self.anchors, self.least = anchors, np.where(reach > 0, 0.001 * (x[-1] - x[0]), np.inf)
        self.near = slice(lefts[0], x.searchsorted((here + reach).max(), "right"))
        self.offsets, self.lefts = x[self.near] - here[:, None], lefts - lefts[0]
        distance, reach = np.abs(self.offsets), reach[:, None]
        scaled = distance / reach
        weights = 1 - scaled * scaled * scaled
        self.weights = weights * weights * weights
        self.weights[distance <= 0.001 * reach] = 1
        self.weights[distance > 0.999 * reach] = 0

    def fits(self, y: Array, robustness: Array) -> Array:
        values, trust = y[self.near], robustness[self.near]
        is_absent, leaning = np.isnan(values), self.weights * self.offsets
        sums = np.array([trust, np.where(is_absent, 0, trust * values)]).T
        (total, mean), (centre, product) = (self.weights @ sums).T, (leaning @ sums).T
        mean, centre = mean / total, centre / total
        spread = (leaning * self.offsets) @ trust / total - centre * centre
        slope = np.where(
            np.sqrt(spread) > self.least, (product / total - centre * mean) / spread, 0
        )
        fits = mean - slope * centre
        if is_absent.any():
            # The window starts at its left end even where that has no weight.
            places = np.flatnonzero(is_absent)
            is_before = (self.offsets[:, places] < 0) & (places >= self.lefts[:, None])
            fits[(is_before | (self.weights[:, places] > 0)).any(axis=1)] = np.nan
        return np.where(total > 0, fits, y[self.anchors])


def smooth(x: Array, y: Array, span: float, iterations: int, delta: float) -> Array:
    """The fitted values at sorted x."""
    size = max(2, min(len(x), int(span * len(x) + 1e-7)))
    if len(x) < 2:
        return y
    anchors, step = _anchors(x, delta), max(1, min(2 * size, _BLOCK // size))
    lefts = np.searchsorted(x[: len(x) - size] + x[size:], 2 * x[anchors], "left")

    @lru_cache(100 if size < _BLOCK else 0)
    def block(start: int) -> _Block:
        return _Block(x, anchors[start : start + step], lefts[start : start + step], size)

    robustness, fitted = np.ones(len(x)), y
    for _ in range(iterations + 1):
        fits = [block(start).fits(y, robustness) for start in range(0, len(anchors), step)]
        fitted = np.interp(x, x[anchors], np.concatenate(fits))
        errors = np.abs(y - fitted)
        middle = [(len(x) - 1) // 2, len(x) // 2]
        scale = 3 * np.partition(errors, middle)[middle].sum()
        if scale <= 1e-7 * errors.sum() / len(x):
            break
        robustness = np.where(errors <= 0.999 * scale, (1 - (errors / scale) ** 2) ** 2, 0)
        robustness[errors <= 0.001 * scale] = 1
    return fitted


@builtin("lowess", first="y")
def lowess(
    x: Value, y: Value = None, f: float = 2 / 3, iter: int = 3, delta: float | Missing = MISSING
) -> Value:
    """A smooth curve through points, little moved by outliers.

    x: the x coordinates, or anything that `plot` takes as points.
    y: the y coordinates.
    f: the share of the points that shapes each part of the curve.

    Example:
        plot(cars)
        lines(lowess(cars, f = 0.5))
    """
    xs, ys, _, _ = coordinates(x, y)
    if not len(xs):
        raise RError("invalid input")
    if not 0 < f < np.inf:
        raise RError("'f' must be finite and > 0")
    if iter < 0:
        raise RError("'iter' must be finite and >= 0")
    order = np.argsort(xs, kind="stable")
    xs, ys = xs[order], ys[order]
    reach: float = 0.01 * float(xs[-1] - xs[0]) if delta is MISSING else delta
    if not 0 <= reach < np.inf or np.isnan(xs[-1]):
        raise RError("'delta' must be finite and > 0")
    fitted = smooth(xs, ys, f, iter, reach)
    return {"x": xs, "y": np.where(np.isnan(fitted), NA_REAL, fitted)}
