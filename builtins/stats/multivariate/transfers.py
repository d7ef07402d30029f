"""The k-means searches that move one point at a time, with the centres following at once."""

from __future__ import annotations

import math

from ...base.hot_loops import HotLoop, Input, Output

MOST_QUICK_PASSES = 50


def _square(point: Input, centre: Input) -> float:
    total = 0.0
    for a, b in zip(point, centre, strict=False):
        total += (a - b) * (a - b)
    return total


def _move(point: Input, centres: Output, sizes: Output, source: int, target: int) -> None:
    old, new, leaving, joining = centres[source], centres[target], sizes[source], sizes[target]
    for at, value in enumerate(point):
        old[at] = (old[at] * leaving - value) / (leaving - 1)
        new[at] = (new[at] * joining + value) / (joining + 1)
    sizes[source], sizes[target] = leaving - 1, joining + 1


def _saving(point: Input, centre: Input, size: float) -> float:
    """How much a group's sum of squares falls when a point leaves it."""
    return _square(point, centre) * (size / (size - 1))


def _optimal_pass(
    x: Input,
    centres: Output,
    sizes: Output,
    groups: Output,
    savings: Output,
    clocks: Output,
    quiet: int,
) -> int:
    """Offer each point every live group; gives the number of steps since a point last moved."""
    n, own, second, live, changed = len(x), groups[0], groups[1], clocks[0], clocks[1]
    for at, point in enumerate(x):
        source, usual, quiet = own[at], second[at], quiet + 1
        if sizes[source] > 1:
            if changed[source]:
                savings[at] = _saving(point, centres[source], sizes[source])
            best = usual
            cost = _square(point, centres[best]) * (sizes[best] / (sizes[best] + 1))
            for group, centre in enumerate(centres):
                if group != source and group != usual and at < max(live[source], live[group]):
                    share, square = sizes[group] / (sizes[group] + 1), _square(point, centre)
                    if square < cost / share:
                        best, cost = group, square * share
            second[at] = best
            if cost < savings[at]:
                _move(point, centres, sizes, source, best)
                own[at], second[at], quiet = best, source, 0
                live[source] = live[best] = n + at
                changed[source] = changed[best] = at + 1
        if quiet == n:
            break
    return quiet


def _quick_passes(
    x: Input, centres: Output, sizes: Output, groups: Output, savings: Output, clocks: Output
) -> int:
    """Offer each point its second group until none moves; gives how many moved, or -1."""
    n, own, second, live, changed = len(x), groups[0], groups[1], clocks[0], clocks[1]
    step = quiet = moves = 0
    while quiet < n:
        for at, point in enumerate(x):
            source, target, step, quiet = own[at], second[at], step + 1, quiet + 1
            if step >= MOST_QUICK_PASSES * n:
                return -1
            if sizes[source] > 1 and step <= changed[source]:
                savings[at] = _saving(point, centres[source], sizes[source])
            if sizes[source] > 1 and step < max(changed[source], changed[target]):
                share = sizes[target] / (sizes[target] + 1)
                if _square(point, centres[target]) < savings[at] / share:
                    _move(point, centres, sizes, source, target)
                    own[at], second[at], quiet, moves = target, source, 0, moves + 1
                    live[source] = live[target] = n
                    changed[source] = changed[target] = step + n
            if quiet == n:
                break
    return moves


@HotLoop
def hartigan_wong(
    x: Input,
    centres: Output,
    sizes: Output,
    groups: Output,
    savings: Output,
    clocks: Output,
    most: int,
) -> int:
    """Algorithm AS 136 (Hartigan and Wong, 1979); gives the number of rounds.

    That is negative if the quick passes ran too long. `groups` holds each point's own and second
    group, and `clocks` the step until which each group is live and that at which it last changed.
    """
    live, changed, rounds, quiet = clocks[0], clocks[1], 1, 0
    for group in range(len(centres)):
        live[group], changed[group] = len(x), -1
    while rounds <= most:
        quiet = _optimal_pass(x, centres, sizes, groups, savings, clocks, quiet)
        if quiet == len(x):
            break
        for group in range(len(centres)):
            live[group] -= len(x)
        moves = _quick_passes(x, centres, sizes, groups, savings, clocks)
        if moves < 0 or len(centres) == 2:
            rounds = -rounds if moves < 0 else rounds
            break
        for group in range(len(centres)):
            changed[group] = 0
        rounds, quiet = rounds + 1, 0 if moves else quiet
    _recentre(x, centres, sizes, groups[0])
    return rounds


def _shift(point: Input, centre: Output, sizes: Output, group: int, change: float) -> None:
    sizes[group] += change
    for at, value in enumerate(point):
        centre[at] += change * (value - centre[at]) / sizes[group]


@HotLoop
def macqueen(x: Input, centres: Output, sizes: Output, own: Output, most: int) -> int:
    """Move each point to its nearest centre (MacQueen, 1967); gives the number of rounds."""
    rounds = 1
    while rounds <= most:
        moves = 0
        for at, point in enumerate(x):
            best, least = own[at], math.inf
            for group, centre in enumerate(centres):
                square = _square(point, centre)
                if square < least:
                    best, least = group, square
            if best != own[at]:
                _shift(point, centres[own[at]], sizes, own[at], -1.0)
                _shift(point, centres[best], sizes, best, 1.0)
                own[at], moves = best, moves + 1
        if not moves:
            break
        rounds += 1
    return rounds


@HotLoop
def assign(x: Input, centres: Output, sizes: Output, groups: Output) -> int:
    """Find each point's two nearest centres, and move the centres to their points' means.

    Gives the number of points whose nearest centre changed.
    """
    own, second, moves = groups[0], groups[1], 0
    for at, point in enumerate(x):
        best, runner_up, least, next_least = 0, 0, math.inf, math.inf
        for group, centre in enumerate(centres):
            square = _square(point, centre)
            if square < least:
                best, runner_up, least, next_least = group, best, square, least
            elif square < next_least:
                runner_up, next_least = group, square
        moves += best != own[at]
        own[at], second[at] = best, runner_up
    _recentre(x, centres, sizes, own)
    return moves


def _recentre(x: Input, centres: Output, sizes: Output, own: Input) -> None:
    for group, centre in enumerate(centres):
        sizes[group] = 0.0
        for at in range(len(centre)):
            centre[at] = 0.0
    for point, group in zip(x, own, strict=False):
        centre = centres[group]
        sizes[group] += 1
        for at, value in enumerate(point):
            centre[at] += value
    for size, centre in zip(sizes, centres, strict=False):
        for at, value in enumerate(centre):
            centre[at] = value / size if size else math.nan
