"""Drawing the resamples of a bootstrap (Davison and Hinkley 1997, chapters 2 and 9)."""

from __future__ import annotations

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Double,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    as_integers,
    is_matrix,
    length_of,
    make_matrix,
)

from ..base.grouping import Groups
from ..stats.models.lm import Fields

_DRAWS_AT_ONCE = 100_000


def current_seed() -> Value:
    workspace = call("globalenv")
    if workspace.get(".Random.seed") is None:
        call("runif", 1)
    return workspace.get(".Random.seed")


def strata_rows(strata: Value) -> list[Array]:
    distinct, codes = np.unique(as_integers(call("as.factor", strata)), return_inverse=True)
    return Groups(codes, len(distinct)).positions()


def drawn(rows: Array, size: int, replace: bool, prob: Array | None = None) -> Array:
    return rows[as_integers(call("sample.int", len(rows), size, replace, prob)) - 1]


def _ordinary(groups: list[Array], positions: Array, weights: Array | None = None) -> None:
    """Fill each stratum's columns, one after another."""
    count = len(positions)
    width = max(1, _DRAWS_AT_ONCE // max(count, 1))
    for rows in groups:
        prob = None if weights is None else weights[rows]
        for first in range(0, len(rows), width):
            columns = rows[first : first + width]
            draws = drawn(rows, count * len(columns), True, prob) if len(rows) > 1 else rows
            positions[:, columns] = draws.reshape(len(columns), -1).T


def _antithetic(groups: list[Array], positions: Array, influence: Array) -> None:
    """The second half mirrors the first, trading each row for the one of opposite rank."""
    half, order = len(positions) // 2, np.argsort(influence, kind="stable")
    _ordinary(groups, positions[:half])
    ranks = np.argsort(order)
    for value in np.unique(influence):
        if len(tied := np.flatnonzero(influence == value)) > 1:
            ranks[tied] = drawn(ranks[tied], len(tied), False)
    positions[half : 2 * half] = np.argsort(ranks)[::-1][ranks][positions[:half]]
    _ordinary(groups, positions[2 * half :])


def resamples(parts: Fields) -> Array:
    """One row of positions, from 0, for each replicate that a bootstrap's fields describe."""
    groups, sim, counts = strata_rows(parts["strata"]), parts["sim"], as_integers(parts["R"])
    positions = np.empty((count := counts.sum(), length_of(parts["strata"])), np.int32)
    if is_matrix(weights := parts.get("weights")):
        blocks = np.split(positions, np.cumsum(counts)[:-1])
        for block, chances in zip(blocks, as_array(weights), strict=True):
            _ordinary(groups, block, chances)
    elif sim == "antithetic":
        _antithetic(groups, positions, as_doubles(parts["L"]))
    elif sim == "ordinary":
        _ordinary(groups, positions)
    else:
        for rows in groups:
            if len(rows) == 1:
                positions[:, rows] = rows
            elif sim == "permutation":
                positions[:, rows] = [drawn(rows, len(rows), False) for _ in range(count)]
            else:
                shuffled = drawn(np.tile(rows, count), count * len(rows), False)
                positions[:, rows] = shuffled.reshape(count, -1)
    return positions


def importance_weights(given: Value, strata: Value, count: int) -> Value:
    """A row of chances for each of the distributions, summing to one within each stratum."""
    weights = np.atleast_2d(as_array(given)).copy()
    if weights.shape != (count, length_of(strata)):
        raise RError("dimensions of 'R' and 'weights' do not match")
    for rows in strata_rows(strata):
        weights[:, rows] /= weights[:, rows].sum(1, keepdims=True)
    return make_matrix(weights)


def stratum_sizes(strata: Value) -> Array:
    """The size of each row's stratum."""
    codes = as_integers(call("as.factor", strata))
    return np.bincount(codes)[codes]


def as_asked(positions: Array, stype: str, sizes: Array) -> Value:
    """A resample as the indices, frequencies or weights that a statistic takes."""
    if stype == "i":
        return Integer(positions + 1)
    counts = np.bincount(positions, minlength=len(sizes))
    return Integer(counts) if stype == "f" else Double(counts / sizes)
