"""Cleveland's robust locally weighted regression (1979)."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin
from minir.values import MISSING, NA_REAL, Array, Missing, RError, Value

from ..grDevices.coordinates import coordinates


def _anchors(x: Array, delta: float) -> list[int]:
    """Where lines are fitted; between points closer than `delta`, the fit is interpolated."""
    anchors = [0]
    while (last := int(np.searchsorted(x, x[anchors[-1]], "right")) - 1) < len(x) - 1:
        anchors.append(max(last + 1, int(np.searchsorted(x, x[last] + delta, "right")) - 1))
    return anchors


def _local_fit(x: Array, y: Array, robustness: Array, at: int, left: int, size: int) -> float:
    reach = max(x[at] - x[left], x[left + size - 1] - x[at])
    near = slice(left, np.searchsorted(x, x[at] + reach, "right"))
    distance = np.abs(x[near] - x[at])
    scaled = distance / reach
    weights = 1 - scaled * scaled * scaled
    weights = np.where(distance <= 0.001 * reach, 1, weights * weights * weights)
    weights *= robustness[near] * (distance <= 0.999 * reach)
    if weights.sum() <= 0:
        return y[at]
    weights /= weights.sum()
    centre = weights @ x[near]
    offsets = x[near] - centre
    spread = weights @ (offsets * offsets)
    if reach > 0 and np.sqrt(spread) > 0.001 * (x[-1] - x[0]):
        weights *= (x[at] - centre) / spread * offsets + 1
    return weights @ y[near]


def smooth(x: Array, y: Array, span: float, iterations: int, delta: float) -> Array:
    """The fitted values at sorted x."""
    size = max(2, min(len(x), int(span * len(x) + 1e-7)))
    if len(x) < 2:
        return y
    anchors = _anchors(x, delta)
    lefts = np.searchsorted(x[: len(x) - size] + x[size:], 2 * x[anchors], "left").tolist()
    robustness, fitted = np.ones(len(x)), y
    for _ in range(iterations + 1):
        fits = [
            _local_fit(x, y, robustness, at, left, size)
            for at, left in zip(anchors, lefts, strict=True)
        ]
        fitted = np.interp(x, x[anchors], fits)
        errors = np.abs(y - fitted)
        scale = 6 * np.median(errors)
        if not scale > 1e-7 * errors.mean():
            break
        robustness = np.where(errors <= 0.001 * scale, 1, (1 - (errors / scale) ** 2) ** 2)
        robustness[errors > 0.999 * scale] = 0
    return fitted


@builtin("lowess")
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
