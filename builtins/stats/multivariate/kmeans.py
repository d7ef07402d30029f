"""k-means clustering."""

from __future__ import annotations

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

from ...base.summaries import long_sum
from .observations import numbered, table_of
from .transfers import MOST_QUICK_PASSES, assign, hartigan_wong, macqueen


class _Clustering(NamedTuple):
    groups: Array
    centres: Array
    within: Array
    iterations: int
    fault: int | None


def _search(x: Array, start: Array, algorithm: str, most: int) -> _Clustering:
    n, k, centres = len(x), len(start), np.array(start, order="C")
    sizes, groups = np.zeros(k), np.full((2, n), -1, np.int64)
    steps, rounds, fault = 5 * x.size * k, 1, None
    assign(steps, x, centres, sizes, groups)
    if algorithm == "Hartigan-Wong":
        if not sizes.all():
            raise RError("empty cluster: try a better set of initial centers", None)
        state = groups, np.zeros(n), np.zeros((2, k), np.int64)
        rounds, fault = int(hartigan_wong(steps, x, centres, sizes, *state, most)), 0
    elif algorithm == "MacQueen":
        rounds = int(macqueen(steps, x, centres, sizes, groups[0], most))
    else:
        while (rounds := rounds + 1) <= most and assign(steps // 5, x, centres, sizes, groups):
            pass
    # Starts that end alike are told apart by rounding, so the order of this sum shows.
    order = "F" if algorithm == "Hartigan-Wong" else "C"
    owners = groups[0].repeat(x.shape[1]).reshape(x.shape)
    within = np.bincount(owners.ravel(order), np.square(x - centres[groups[0]]).ravel(order), k)
    if rounds < 0:
        warn(f"Quick-TRANSfer stage steps exceeded maximum (= {MOST_QUICK_PASSES * n})", None)
        rounds, fault = -rounds, 4
    if not sizes.all():
        warn("empty cluster: try a better set of initial centers", None)
    if rounds > most:
        warn(f"did not converge in {most} iteration{'s' * (most > 1)}", None)
        fault = 2
    return _Clustering(groups[0], centres, within, rounds, fault)


def _distinct(rows: Array) -> Array:
    keys = np.add(rows, 0.0, order="C").view(f"V{8 * rows.shape[1]}")
    return rows[np.sort(np.unique(keys, return_index=True)[1])] if rows.size else rows[:1]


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
    starts, points = _starts(values, centers, nstart), np.ascontiguousarray(values)
    k = len(starts[0])
    if iter_max < 1:
        raise RError("'iter.max' must be positive")
    if not np.isfinite(values).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    method = "MacQueen" if k == 1 else algorithm
    if not k or (method == "Hartigan-Wong" and k >= len(values)):
        raise RError("number of cluster centres must lie between 1 and nrow(x)", None)
    attempts = (_search(points, start, method, iter_max) for start in starts)
    found = min(attempts, key=lambda attempt: long_sum(attempt.within))
    within = long_sum(found.within)
    total = call("sum", np.square(values - as_doubles(call("colMeans", values))))
    parts = {
        "cluster": make_named(found.groups + 1, rows),
        "centers": make_matrix(found.centres, numbered("", k), columns),
        "totss": total,
        "withinss": found.within,
        "tot.withinss": within,
        "betweenss": total - within,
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
