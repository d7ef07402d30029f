"""k-means clustering."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_doubles,
    as_float,
    as_int,
    as_integers,
    as_strings,
    field,
    length_of,
    make_list,
    make_matrix,
    make_named,
    unsupported,
    warn,
)

from .observations import numbered, table_of


class _Clustering(NamedTuple):
    groups: Array
    iterations: int
    fault: int | None


def _squares(x: Array, centres: Array) -> Array:
    """The squared distance from each centre (row) to each point; both are given as columns."""
    if x.shape[1] < 2000:
        return np.square(centres[:, :, None] - x[:, None, :]).sum(axis=0)
    return np.array([np.square(x - centre[:, None]).sum(axis=0) for centre in centres.T])


def _means(x: Array, groups: Array, k: int) -> Array:
    return np.array([np.bincount(groups, row, k) for row in x]) / np.bincount(groups, minlength=k)


def _sweep(start: int, stop: int, scan: Callable[[int, int], int]) -> int:
    """Visit points in order, in blocks that grow while none moves; the last that moved, or -1.

    `scan` moves the first point of a block that should move, and returns its place or -1.
    """
    width, last = 64, -1
    while start < stop:
        moved = scan(start, min(start + width, stop))
        if moved < 0:
            start, width = start + width, width * 2
        else:
            start, width, last = moved + 1, 32 + 2 * (moved - start), moved
    return last


class _Transfers:
    """Points in groups, whose centres follow at once when a point moves."""

    def __init__(self, x: Array, centres: Array) -> None:
        self.x, self.n, self.k = x, x.shape[1], centres.shape[1]
        ranks = _squares(x, centres).argsort(axis=0, kind="stable")
        self.own, self.second = ranks[0].copy(), ranks[min(1, self.k - 1)].copy()
        self.sizes = np.bincount(self.own, minlength=self.k).tolist()
        self.centres, self.places = _means(x, self.own, self.k), np.arange(self.n)
        self.gain, self.cost = np.empty(self.k), np.empty(self.k)
        for group in range(self.k):
            self._resize(group, 0)

    def _resize(self, group: int, change: int) -> None:
        size = self.sizes[group] = self.sizes[group] + change
        self.gain[group], self.cost[group] = size / (size - 1) if size > 1 else 0, size / (size + 1)

    def move(self, at: int, target: int) -> list[int]:
        source, point, centres = self.own.item(at), self.x[:, at], self.centres
        leaving, joining = self.sizes[source], self.sizes[target]
        centres[:, source] = (centres[:, source] * leaving - point) / (leaving - 1)
        centres[:, target] = (centres[:, target] * joining + point) / (joining + 1)
        self._resize(source, -1)
        self._resize(target, 1)
        self.own[at], self.second[at] = target, source
        return [source, target]


def _hartigan_wong(x: Array, centres: Array, most: int) -> _Clustering:
    """Algorithm AS 136 (Hartigan and Wong, 1979)."""
    state = _Transfers(x, centres)
    n, live, steps = state.n, np.full(state.k, state.n), 0
    if 0 in state.sizes:
        raise RError("empty cluster: try a better set of initial centers", None)

    def optimal(start: int, stop: int) -> int:
        own, second = state.own[start:stop], state.second[start:stop]
        squares, places = _squares(x[:, start:stop], state.centres), state.places[: stop - start]
        savings, costs = squares[own, places] * state.gain[own], squares * state.cost[:, None]
        usual = costs[second, places]
        costs[np.maximum(live[:, None], live[own]) <= state.places[start:stop]] = np.inf
        costs[own, places] = np.inf
        best = costs.argmin(axis=0)
        lowest = costs[best, places]
        best = np.where((lowest < usual) & (state.gain[own] > 0), best, second)
        moving = np.minimum(lowest, usual) < savings
        if not moving[at := int(moving.argmax())]:
            second[:] = best
            return -1
        second[:at] = best[:at]
        live[state.move(start + at, best.item(at))] = n + start + at
        return start + at

    def quick(start: int, stop: int) -> int:
        own, second, block = state.own[start:stop], state.second[start:stop], x[:, start:stop]
        here = np.square(block - state.centres.take(own, 1)).sum(axis=0)
        there = np.square(block - state.centres.take(second, 1)).sum(axis=0)
        # The margin keeps rounding from sending a tied point back and forth.
        moving = there * state.cost[second] < here * state.gain[own] * (1 - 1e-14)
        if not moving[at := int(moving.argmax())]:
            return -1
        changed.update(state.move(start + at, second.item(at)))
        return start + at

    for iteration in range(1, most + 1):
        if _sweep(0, n, optimal) < 0:
            return _Clustering(state.own, iteration, 0)
        live -= n
        changed: set[int] = set()
        steps = 0
        while _sweep(0, n, quick) >= 0:
            if (steps := steps + 1) >= 50:
                warn(f"Quick-TRANSfer stage steps exceeded maximum (= {50 * n})", None)
                return _Clustering(state.own, iteration, 4)
        if state.k == 2:
            return _Clustering(state.own, iteration, 0)
        live[list(changed)] = n
    return _Clustering(state.own, most + 1, 2)


def _lloyd(x: Array, centres: Array, most: int) -> _Clustering:
    groups = np.full(x.shape[1], -1)
    for iteration in range(1, most + 1):
        previous, groups = groups, np.fmin(_squares(x, centres), np.inf).argmin(axis=0)
        if (groups == previous).all():
            return _Clustering(groups, iteration, None)
        centres = _means(x, groups, centres.shape[1])
    return _Clustering(groups, most + 1, 2)


def _macqueen(x: Array, centres: Array, most: int) -> _Clustering:
    state = _Transfers(x, centres)

    def nearest(start: int, stop: int) -> int:
        best = np.fmin(_squares(x[:, start:stop], state.centres), np.inf).argmin(axis=0)
        moving = best != state.own[start:stop]
        if not moving[at := int(moving.argmax())]:
            return -1
        state.move(start + at, best.item(at))
        return start + at

    for iteration in range(1, most + 1):
        if _sweep(0, state.n, nearest) < 0:
            return _Clustering(state.own, iteration, None)
    return _Clustering(state.own, most + 1, 2)


def _distinct(rows: Array) -> Array:
    return rows[np.sort(np.unique(rows + 0.0, axis=0, return_index=True)[1])]


def _starts(values: Array, centers: Value, count: int) -> list[Array]:
    """The first centres of each attempt, as rows."""
    if length_of(centers) != 1:
        given = table_of(centers).values
        if len(_distinct(given)) < len(given):
            raise RError("initial centers are not distinct")
        if len(given) > len(values):
            raise RError("more cluster centers than data points")
        if given.shape[1] != values.shape[1]:
            raise RError("must have same number of columns in 'x' and 'centers'")
        return [given]
    k = as_int(centers)
    if count == 1:
        drawn = values[as_integers(call("sample.int", len(values), k)) - 1]
        if len(_distinct(drawn)) == k:
            return [drawn]
    if len(pool := _distinct(values)) < k:
        raise RError("more cluster centers than distinct data points.")
    return [pool[as_integers(call("sample.int", len(pool), k)) - 1] for _ in range(max(count, 1))]


@builtin("kmeans")
def kmeans(
    x: Value,
    centers: Value = None,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: Literal["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"] = "Hartigan-Wong",
    trace: bool = False,
) -> Value:
    """Split the rows into groups that lie close around their means.

    x: a numeric matrix or data frame.
    centers: the number of groups, or a matrix of first centres.
    nstart: how many random starts to try; the best is kept.

    Example:
        set.seed(1)
        kmeans(iris[, 1:4], centers = 3, nstart = 10)$size
    """
    values, rows, columns = table_of(x)
    if centers is None:
        raise RError("'centers' must be a number or a matrix")
    if trace:
        raise unsupported("'trace'")
    starts, points = _starts(values, centers, nstart), np.ascontiguousarray(values.T)
    k = len(starts[0])
    if iter_max < 1:
        raise RError("'iter.max' must be positive")
    if not np.isfinite(values).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    methods = {"Hartigan-Wong": _hartigan_wong, "MacQueen": _macqueen}
    method = _macqueen if k == 1 else methods.get(algorithm, _lloyd)
    if not k or (method is _hartigan_wong and k >= len(values)):
        raise RError("number of cluster centres must lie between 1 and nrow(x)", None)

    def attempt(start: Array) -> tuple[_Clustering, Array, Array]:
        found = method(points, np.ascontiguousarray(start.T), iter_max)
        if len(np.unique(found.groups)) < k:
            warn("empty cluster: try a better set of initial centers", None)
        if found.fault == 2:
            warn(f"did not converge in {iter_max} iteration{'s' * (iter_max > 1)}", None)
        centres = _means(points, found.groups, k)
        squares = np.square(points - centres[:, found.groups]).ravel()
        return found, centres.T, np.bincount(np.tile(found.groups, len(points)), squares, k)

    found, centres, within = min(map(attempt, starts), key=lambda tried: call("sum", tried[2]))
    total = call("sum", np.square(values - as_doubles(call("colMeans", values))))
    parts = {
        "cluster": make_named(found.groups + 1, rows),
        "centers": make_matrix(centres, numbered("", k), columns),
        "totss": total,
        "withinss": within,
        "tot.withinss": call("sum", within),
        "betweenss": total - call("sum", within),
        "size": np.bincount(found.groups, minlength=k),
        "iter": found.iterations,
        "ifault": found.fault,
    }
    return make_list(parts, "kmeans")


@builtin("print.kmeans", visible=False)
def print_kmeans(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the clusters' sizes, means, members and spread."""
    sizes = as_strings(field(x, "size"))
    write(f"K-means clustering with {len(sizes)} clusters of sizes {', '.join(sizes)}\n")
    for title, name in (
        ("Cluster means", "centers"),
        ("Clustering vector", "cluster"),
        ("Within cluster sum of squares by cluster", "withinss"),
    ):
        write(f"\n{title}:\n")
        call("print", field(x, name), dots)
    share = 100 * as_doubles(field(x, "betweenss")) / as_float(field(x, "totss"))
    write(
        call("sprintf", " (between_SS / total_SS = %5.1f %%)\n\nAvailable components:\n\n", share)
    )
    call("print", call("names", x))
    if field(x, "ifault") == 2:
        write("Warning: did *not* converge in specified number of iterations\n")
    return x


@builtin("fitted.kmeans")
def fitted_kmeans(
    object: Value, method: Literal["centers", "classes"] = "centers", dots: Dots = NO_DOTS
) -> Value:
    """The centre, or the number, of each observation's cluster."""
    groups = field(object, "cluster")
    return (
        groups
        if method == "classes"
        else call("[", field(object, "centers"), groups, True, drop=False)
    )
