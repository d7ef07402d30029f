"""The Kalman filter's recursions.

A wide prior cancels six digits, so that the order of each sum shows in the seventh digit of a fit.
The transition is given by the rows, columns and weights of its non-zero elements, row by row, and
the observation by the places and weights of those of its own.
"""

from __future__ import annotations

from ...base.hot_loops import HotLoop, Input, Output


def _clear(row: Output) -> None:
    for at in range(len(row)):
        row[at] = 0.0


def _copy(source: Input, target: Output) -> None:
    for at, value in enumerate(source):
        target[at] = value


def _move(rows: Input, columns: Input, weights: Input, source: Input, target: Output) -> None:
    _clear(target)
    for row, column, weight in zip(rows, columns, weights, strict=False):
        target[row] += weight * source[column]


def _predict_variance(
    rows: Input, columns: Input, weights: Input, matrices: Output, moved: Output
) -> bool:
    """Pn = T P T' + V. Gives whether that left it as it was."""
    spread, ahead, noise, half, changes = matrices[0], matrices[1], matrices[2], matrices[3], 0
    for line in half:
        _clear(line)
    for row, column, weight in zip(rows, columns, weights, strict=False):
        line = half[row]
        for at, value in enumerate(spread[column]):
            line[at] += weight * value
    for line, added, target in zip(half, noise, ahead, strict=False):
        _move(rows, columns, weights, line, moved)
        for at, value in enumerate(moved):
            value += added[at]
            changes, target[at] = changes + (value != target[at]), value
    return not changes


def _predict_arma_variance(ar: Input, matrices: Output) -> bool:
    """The same, quicker, for a transition with `ar` in its first column that shifts the rest."""
    spread, ahead, noise, size, changes = matrices[0], matrices[1], matrices[2], len(ar), 0
    first = spread[0]
    for i, target in enumerate(ahead):
        for j, value in enumerate(noise[i]):
            value += ar[i] * ar[j] * first[0]
            if i + 1 < size and j + 1 < size:
                value += spread[i + 1][j + 1]
            if j + 1 < size:
                value += ar[i] * first[j + 1]
            if i + 1 < size:
                value += ar[j] * first[i + 1]
            changes, target[j] = changes + (value != target[j]), value
    return not changes


def _observe(places: Input, seen: Input, row: Input, total: float) -> float:
    for place, weight in zip(places, seen, strict=False):
        total += weight * row[place]
    return total


@HotLoop
def filter_steps(
    y: Input,
    rows: Input,
    columns: Input,
    weights: Input,
    ar: Input,
    places: Input,
    seen: Input,
    error_variance: float,
    fresh: int,
    vectors: Output,
    matrices: Output,
    found: Output,
    states: Output,
    spreads: Output,
) -> None:
    """`vectors` holds the state and two spare rows, and `matrices` P, Pn, V and a spare one.

    `found` gets the errors and their variances; `states` and `spreads` may have no rows.
    `ar` is empty unless the model is a stationary ARMA.
    """
    state, moved, link, spread, ahead = vectors[0], vectors[1], vectors[2], matrices[0], matrices[1]
    is_settled, was_seen, variance = False, False, 0.0
    for step, value in enumerate(y):
        if step > fresh and not is_settled:
            # Once the variances stop changing, only the state needs updating.
            if len(ar):
                is_settled = _predict_arma_variance(ar, matrices) and was_seen
            else:
                is_settled = _predict_variance(rows, columns, weights, matrices, moved) and was_seen
        _move(rows, columns, weights, state, moved)
        was_seen = value == value
        if was_seen:
            if not is_settled:
                for at, line in enumerate(ahead):
                    link[at] = _observe(places, seen, line, 0.0)
                variance = _observe(places, seen, link, error_variance)
                for part, line, target in zip(link, ahead, spread, strict=False):
                    for at, other in enumerate(link):
                        target[at] = line[at] - part * other / variance
            error = -_observe(places, seen, moved, -value)
            for at, part in enumerate(link):
                state[at] = moved[at] + part * error / variance
            found[0][step], found[1][step] = error, variance
        else:
            is_settled = False
            _copy(moved, state)
            for line, target in zip(ahead, spread, strict=False):
                _copy(line, target)
        if len(states):
            _copy(state, states[step])
        if len(spreads):
            for line, target in zip(ahead, spreads[step], strict=False):
                _copy(line, target)
