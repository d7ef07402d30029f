"""Kruskal's non-metric multidimensional scaling."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    Array,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    field,
    get_attr,
    make_matrix,
)

from .fitting import numeric_function


def _ranked_pairs(d: Value) -> tuple[Array, Array, Array]:
    """The two objects and the dissimilarity of each known pair, from the most alike."""
    matrix = as_array(call("as.matrix", d))
    if matrix.shape[0] != matrix.shape[1]:
        raise RError("distances must be result of 'dist' or a square matrix")
    first, second = np.triu_indices(len(matrix), 1)
    values = matrix[second, first]
    if len(bad := np.flatnonzero(values <= 0)):
        raise RError(
            f"zero or negative distance between objects {first[bad[0]] + 1} "
            f"and {second[bad[0]] + 1}"
        )
    order = np.argsort(values, kind="stable")[: (~np.isnan(values)).sum()]
    return first[order], second[order], values[order]


def _monotone(distances: Array) -> Array:
    return as_doubles(field(call("isoreg", distances), "yf"))


@builtin("isoMDS")
def iso_mds(
    d: Value,
    y: Value = MISSING,
    k: int = 2,
    maxit: int = 50,
    trace: bool = True,
    tol: float = 1e-3,
    p: float = 2.0,
) -> Value:
    """Points whose distances are as nearly as possible in the order of the dissimilarities."""
    first, second, _ = _ranked_pairs(d)
    start = as_array(call("cmdscale", d, k) if y is MISSING else y)

    def measured(flat: Array) -> tuple[Array, Array, Array]:
        points = flat.reshape(start.shape, order="F")
        gaps = points[first] - points[second]
        distances = np.linalg.norm(gaps, p, axis=1)
        return gaps, distances, distances - _monotone(distances)

    def stress(flat: Array) -> float:
        _, distances, errors = measured(flat)
        return 100 * math.sqrt(errors @ errors / (distances @ distances))

    def slopes(flat: Array) -> Array:
        gaps, distances, errors = measured(flat)
        misfit, size = errors @ errors, distances @ distances
        pulls = (
            (errors / misfit - distances / size)[:, None]
            * np.sign(gaps)
            * (abs(gaps) / distances[:, None]) ** (p - 1)
        )
        totals = [
            np.bincount(first, pull, len(start)) - np.bincount(second, pull, len(start))
            for pull in pulls.T
        ]
        return 100 * math.sqrt(misfit / size) * np.concatenate(totals)

    control = {"trace": int(trace), "REPORT": 5, "maxit": maxit, "reltol": tol, "abstol": 0.01}
    report = call(
        "optim",
        start.ravel("F"),
        numeric_function(stress),
        numeric_function(slopes),
        method="BFGS",
        control=control,
    )
    points = as_doubles(field(report, "par")).reshape(start.shape, order="F")
    return {
        "points": make_matrix(
            points, as_strings(default(get_attr(d, "Labels"), call("rownames", d)))
        ),
        "stress": field(report, "value"),
    }


@builtin("Shepard")
def shepard(d: Value, x: Value, p: float = 2.0) -> Value:
    """The sorted dissimilarities, the points' distances, and a monotone fit to them."""
    first, second, values = _ranked_pairs(d)
    distances = np.linalg.norm(as_array(x)[first] - as_array(x)[second], p, axis=1)
    return {"x": values, "y": distances, "yf": _monotone(distances)}
