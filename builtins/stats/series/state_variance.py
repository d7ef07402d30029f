"""The variance of the state of a stationary ARMA process."""

from __future__ import annotations

import numpy as np

from minir.values import Array

from ...base.hot_loops import HotLoop, Input, Output
from .arma import autocovariances, padded, psi_weights, with_one
from .filters import distances

_MOST_FOR_EQUATIONS = 30
"""The size of state past which the equations, one for each pair of elements, take too long."""


def _include(equation: Output, weights: Output, triangle: Output) -> None:
    """Rotate an equation into a triangular system, without square roots (Gentleman, 1974).

    The system has an exact solution, so what is left of the equation needs no weight of its own.
    """
    for at, row in enumerate(triangle):
        x, before = equation[at], weights[at]
        if x:
            weights[at] = after = before + x * x
            cosine, sine = before / after, x / after
            for later in range(at + 1, len(row)):
                old, new = row[later], equation[later]
                equation[later], row[later] = new - x * old, cosine * old + sine * new
            if not before:
                return


@HotLoop
def _solve(ar: Input, shock: Input, places: Input, rows: Output, triangle: Output) -> None:
    """Solve P = T P T' + V for the elements that `places` numbers; the result is `rows[0]`."""
    equation, size, count = rows[0], len(ar), len(triangle)
    for j in range(size):
        for i in range(j, size):
            for at in range(count):
                equation[at] = 0.0
            equation[count], equation[places[0][0]] = shock[i] * shock[j], -ar[i] * ar[j]
            if j + 1 < size:
                equation[places[0][j + 1]] = -ar[i]
            if i + 1 < size:
                equation[places[0][i + 1]] -= ar[j]
                equation[places[j + 1][i + 1]] = -1.0
            equation[places[j][i]] += 1
            _include(equation, rows[1], triangle)
    for at in reversed(range(count)):
        row = triangle[at]
        equation[at] = row[count]
        for later in reversed(range(at + 1, count)):
            equation[at] -= row[later] * equation[later]


def _by_equations(ar: Array, shock: Array) -> Array:
    """As Gardner, Harvey and Phillips (1980) do, with the first row's elements last."""
    size, count = len(ar), len(ar) * (len(ar) + 1) // 2
    first = np.minimum.outer(np.arange(size), np.arange(size))
    places = (first * (2 * size + 1 - first) // 2 + distances(size) - size) % count
    rows = np.zeros((2, count + 1))
    _solve(20 + 5 * count * count, ar, shock, places, rows, np.zeros((count, count + 1)))
    return rows[0][places]


def state_variance(ar: Array, ma: Array, size: int, by_equations: bool) -> Array:
    """The state is a sum of past values and shocks, whose covariances are the other route."""
    shock = padded(with_one(ma), size)
    if not len(ar):
        variance = np.outer(shock, shock)
        for at in reversed(range(size - 1)):
            variance[at, :-1] += variance[at + 1, 1:]
        return variance
    if size == 1:
        return 1 / (1 - ar[None] * ar)
    if by_equations and size <= _MOST_FOR_EQUATIONS:
        return _by_equations(padded(ar, size), shock)
    sums = np.add.outer(np.arange(size), np.arange(size))
    on_values, on_shocks = padded(ar, 2 * size)[sums], padded(shock, 2 * size)[sums]
    among = autocovariances(ar, ma, size)[distances(size)]
    between = np.triu(np.append(0.0, psi_weights(ar, ma, size))[distances(size)])
    mixed = on_values @ between @ on_shocks.T
    return on_values @ among @ on_values.T + mixed + mixed.T + on_shocks @ on_shocks.T
