"""Principal components and clusters as tibbles."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    Character,
    Integer,
    RError,
    Value,
    as_array,
    as_doubles,
    dimnames_of,
    field,
    row_count,
)

from ..tibble.vectors import columns_of, make_tibble
from .tidiers import augmented, bare_table


@builtin("tidy.prcomp")
def tidy_components(x: Value, matrix: str = "u") -> Value:
    """A row for each score, each loading or each component."""
    if matrix in ("d", "eigenvalues", "pcs"):
        rows = as_array(field(call("summary", x), "importance"))
        columns = dict(zip(("std.dev", "percent", "cumulative"), rows, strict=True))
        return bare_table({"PC": np.arange(rows.shape[1]) + 1.0, **columns})
    is_scores = matrix in ("u", "samples", "scores", "x")
    if not is_scores and matrix not in ("v", "rotation", "loadings", "variables"):
        raise RError('`matrix` must be "scores", "loadings" or "eigenvalues".')
    table = field(x, "x" if is_scores else "rotation")
    values, names = as_array(table), dimnames_of(table)[0]
    rows, components = np.indices(values.shape).reshape(2, -1)
    labels = Character(names).take(rows) if names else Integer(rows + 1)
    return bare_table(
        {"row" if is_scores else "column": labels, "PC": components + 1.0, "value": values.ravel()}
    )


@builtin("augment.prcomp")
def augment_components(x: Value, data: Value = None, newdata: Value = None) -> Value:
    """The data beside each row's scores."""
    scores = call("as.data.frame", call("predict", x, newdata=newdata or MISSING))
    new = {f".fitted{name}": column for name, column in columns_of(scores).items()}
    return augmented(newdata or data or call("[", scores, 0), new, True)


@builtin("tidy.kmeans")
def tidy_clusters(x: Value) -> Value:
    """A row for each cluster."""
    centres = call("as.data.frame", field(x, "centers"))
    sizes = {name: field(x, name) for name in ("size", "withinss")}
    labels = call("factor", np.arange(row_count(centres)) + 1)
    return make_tibble(columns_of(centres) | sizes | {"cluster": labels})


@builtin("glance.kmeans")
def glance_clusters(x: Value) -> Value:
    """A clustering's sums of squares as one row."""
    names = ("totss", "tot.withinss", "betweenss", "iter")
    return bare_table({name: field(x, name) for name in names})


@builtin("augment.kmeans")
def augment_clusters(x: Value, data: Value) -> Value:
    """The data beside each row's cluster."""
    clusters = call("factor", as_doubles(field(x, "cluster")))
    return augmented(call("as.data.frame", data), {".cluster": clusters})
