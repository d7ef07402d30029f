"""Classifying points by the votes of their nearest neighbours."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA_INTEGER,
    Array,
    Double,
    RError,
    Value,
    as_array,
    length_of,
    levels_of,
    make_factor,
    set_attr,
    warn,
)

from ..base.random_stream import stream
from ..base.threads import in_threads

_NEAR_TIE = 1 + 1e-4
"""A squared distance within this factor of the kth counts as tied with it."""
_WORTH_A_TREE = 1e8
"""A k-d tree pays for its loading past this many pairs of points, doubled for each dimension."""
_GROUPS = 1024
_ONE_THREAD_WORK = 2**18
"""BLAS shares a larger product among threads, which only slows these."""


def _squared_distances(train: Array, points: Array) -> Array:
    total = np.zeros((len(points), len(train)))
    for column in range(train.shape[1]):
        total += np.subtract.outer(points[:, column], train[:, column]) ** 2
    return total


def _nearest(train: Array, test: Array, count: int) -> tuple[Array, Array]:
    """The squared distances and the rows of each point's nearest neighbours, nearest first."""
    if train.shape[1] <= 10 and len(train) * len(test) > _WORTH_A_TREE * 2 ** train.shape[1]:
        from scipy.spatial import KDTree

        distances, rows = KDTree(train).query(test, count, workers=-1)
        return np.square(distances).reshape(-1, count), np.reshape(rows, (-1, count))
    return _nearest_by_products(train, test, count)


def _nearest_by_products(train: Array, test: Array, count: int) -> tuple[Array, Array]:
    """|a - b|^2 = |a|^2 - 2ab + |b|^2, in single precision, shortlists the rows to measure."""
    centre, train = train.mean(axis=0), np.ascontiguousarray(train)
    unit = max(abs(train - centre).max(), abs(test - centre).max()) or 1.0
    known, unknown = (train - centre) / unit, (test - centre) / unit
    lengths = (known * known).sum(axis=1)
    # The rows are dealt into groups, one from each layer; rows far away fill the last layer.
    groups, width = min(len(train), max(_GROUPS, 8 * count)), train.shape[1] + 1
    right = np.zeros((len(train) + -len(train) % groups, width), np.float32)
    right[:, -1] = 1e30
    right[: len(train)] = np.column_stack([-2 * known, lengths])
    layers = np.ascontiguousarray(right.reshape(-1, groups, width).transpose(0, 2, 1))
    left = np.column_stack([unknown, np.ones(len(test))]).astype(np.float32)
    errors = 5e-7 * (width + 2) * (lengths.max() + (unknown * unknown).sum(axis=1))
    step = max(1, min(max(16, _ONE_THREAD_WORK // (groups * width)), 2_000_000 // len(train)))
    distances, rows = np.empty((len(test), count)), np.empty((len(test), count), int)

    def search(start: int) -> None:
        block = slice(start, start + step)
        ranks = left[block] @ layers
        # The nearest row of each group bounds the search, and leaves few groups to look into.
        least = ranks.min(axis=0)
        bounds = (np.partition(least, count - 1)[:, count - 1] + errors[block]).astype(np.float32)
        owners, close = np.divmod(np.flatnonzero(least <= bounds[:, None]), groups)
        pairs, layer = np.nonzero(bounds[owners, None] >= ranks[:, owners, close].T)
        owners, found = owners[pairs], layer * groups + close[pairs]
        exact = ((train[found] - test[block][owners]) ** 2).sum(axis=1)
        firsts = owners.searchsorted(np.arange(len(least)))
        chosen = np.lexsort((exact, owners))[firsts[:, None] + np.arange(count)]
        distances[block], rows[block] = exact[chosen], found[chosen]

    starts = range(0, len(test), step)
    list(
        in_threads(search, starts, len(starts) >= 50 and step * groups * width <= _ONE_THREAD_WORK)
    )
    return distances, rows


def _tied_voters(distances: Array, k: int, use_all: bool) -> list[int]:
    """The rows that vote when several tie for the last place.

    R meets the rows in order and keeps a list that grows only at an exact tie, so which near
    ties count depends on that order.
    """
    nearest, rows = [np.inf] * k, [-1] * k
    start, end = 0, 16
    while start < len(distances):
        close = np.flatnonzero(distances[start:end] <= nearest[k - 1] * _NEAR_TIE) + start
        for row, distance in zip(close.tolist(), distances[close].tolist(), strict=True):
            if distance <= nearest[k - 1] * _NEAR_TIE and distance < np.inf:
                at = bisect_right(nearest, distance)
                nearest.insert(at, distance)
                rows.insert(at, row)
                if nearest[-1] > nearest[k - 1]:
                    del nearest[-1], rows[-1]
        start, end = end, 4 * end
    if len(rows) >= 999:
        raise RError("too many ties in knn")
    rows = rows[: bisect_right(nearest, nearest[k - 1] * _NEAR_TIE)]
    if use_all:
        return rows
    sure = bisect_left(nearest, nearest[k - 1] * (2 - _NEAR_TIE))
    places, voters, random = k - sure, rows[:k], stream()
    for seen, rival in enumerate(rows[k:] if places > 1 else (), places + 1):
        if seen * random.uniform() < places:
            at = 2 * sure + int(random.uniform() * places)
            if at < k:
                voters[at] = rival
    return voters


def _classify(
    train: Array, test: Array, cl: Value, k: int, least: int, prob: bool, use_all: bool
) -> Value:
    """`test` is `train` itself for cross-validation, in which a row does not vote on itself."""
    own, classes = int(test is train), call("as.factor", cl)
    codes, levels = classes.data - 1, levels_of(classes)
    if k > len(train) - own:
        warn(f"k = {k} exceeds number {len(train) - own} of patterns")
        k = len(train) - own
    if k < 1:
        raise RError(f"k = {k} must be at least 1")
    votes = np.zeros((len(test), len(levels)), int)
    tied = np.zeros(len(test), bool)
    if len(test):
        distances, rows = _nearest(train, test, min(k + own + 1, len(train)))
        if distances.shape[1] > k + own:
            tied = distances[:, -1] <= distances[:, -2] * _NEAR_TIE**2
        np.add.at(votes, (np.arange(len(test))[:, None], codes[rows[:, : k + own]]), 1)
        if own:
            votes[np.arange(len(test)), codes] -= 1
    random, winners, shares = stream(), [], []
    for point, (tally, is_tied) in enumerate(zip(votes.tolist(), tied.tolist(), strict=True)):
        if is_tied:
            distances = _squared_distances(train, test[point : point + 1])[0]
            if own:
                distances[point] = np.inf
            voters = _tied_voters(distances, k, use_all)
            tally = np.bincount(codes[voters], minlength=len(levels)).tolist()
        total = sum(tally)
        best, winner, ties = least - 1 + total - k if least > 0 else 0, NA_INTEGER, 1
        for code, count in enumerate(tally, 1):
            if count > best:
                best, winner, ties = count, code, 1
            elif count == best and count >= least:
                ties += 1
                if ties * random.uniform() < 1:
                    winner = code
        winners.append(winner)
        shares.append(best / total)
    result = make_factor(np.array(winners), levels)
    return set_attr(result, "prob", Double(shares)) if prob else result


def _points(value: Value) -> Array:
    matrix = call("as.matrix", value)
    if call("anyNA", matrix):
        raise RError("no missing values are allowed")
    points = as_array(matrix)
    if not np.isfinite(points).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 6)")
    return points


def _training(train: Value, cl: Value) -> Array:
    points = _points(train)
    if call("anyNA", cl):
        raise RError("no missing values are allowed")
    if length_of(cl) != len(points):
        raise RError("'train' and 'class' have different lengths")
    return points


@builtin("knn")
def knn(
    train: Value,
    test: Value,
    cl: Value,
    k: int = 1,
    l: int = 0,
    prob: bool = False,
    use_all: bool = True,
) -> Value:
    """Give each test row the commonest class among its nearest training rows.

    train: the rows whose classes are known.
    test: the rows to classify.
    cl: the classes of the training rows.
    k: how many neighbours vote; a tied vote is settled at random.

    Example:
        class::knn(iris[-1, 1:4], iris[1, 1:4], iris$Species[-1], k = 3)
    """
    known = _training(train, cl)
    unknown = _points(test).T if call("dim", test) is None else _points(test).view()
    if unknown.shape[1] != known.shape[1]:
        raise RError("dims of 'test' and 'train' differ")
    return _classify(known, unknown, cl, k, l, prob, use_all)


@builtin("knn.cv")
def knn_cv(
    train: Value, cl: Value, k: int = 1, l: int = 0, prob: bool = False, use_all: bool = True
) -> Value:
    """Classify each training row by its nearest other rows."""
    known = _training(train, cl)
    return _classify(known, known, cl, k, l, prob, use_all)


@builtin("knn1")
def nearest_class(train: Value, test: Value, cl: Value) -> Value:
    """Give each test row the class of its nearest training row."""
    return knn(train, test, cl)
