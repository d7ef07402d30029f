"""Random vectors and matrices: multinomial counts, tables with given margins, Wishart matrices."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from minir.runtime import REQUIRED, builtin
from minir.values import (
    Array,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    dim_of,
    make_array,
    make_matrix,
    names_of,
)

from ..base.random_stream import stream
from ..base.sampling import normalised_weights
from .continuous_variates import chi_squared
from .count_loops import fill_tables, multinomial_counts

_BLOCK = 32768


def log_factorials(top: int) -> Array:
    return np.concatenate([[0.0], np.log(np.arange(1, top + 1)).cumsum()])


def random_tables(count: int, rows: list[int], columns: list[int]) -> Iterator[Array]:
    """Batches of tables with these margins; each batch is indexed by table, row and column."""
    random, logs = stream(), log_factorials(sum(rows))
    step = max(1, _BLOCK // (len(rows) * len(columns)))
    for done in range(0, count, step):
        tables = np.zeros((min(step, count - done), len(rows), len(columns)), np.int64)
        random.feed(
            fill_tables, tables[:, 1:, 1:].size, tables, *map(np.array, (rows, columns)), logs
        )
        yield tables


@builtin("r2dtable")
def r2dtable(n: int, r: Integer, c: Integer) -> Value:
    """Random two-way tables with given row and column totals."""
    for name, margin in (("r", r), ("c", c)):
        if len(margin) < 2 or (margin.data < 0).any():
            raise RError(f"invalid argument '{name}'")
    if n < 0:
        raise RError("invalid argument 'n'")
    if r.data.sum() != c.data.sum():
        raise RError("arguments 'r' and 'c' must have the same sums")
    batches = random_tables(n, r.data.tolist(), c.data.tolist())
    return List([make_matrix(table) for batch in batches for table in batch])


@lru_cache(maxsize=8)
def _shares(packed: bytes) -> Array:
    """The chance of each category but the last, among it and the later ones."""
    if not (weights := np.frombuffer(packed)).any():
        raise RError("no positive probabilities")
    chances = normalised_weights(weights).astype(np.longdouble)
    remaining = np.subtract.accumulate(np.concatenate([[chances.cumsum()[-1]], chances[:-1]]))
    return np.where(chances > 0, np.minimum(chances / remaining, 1), 0).astype(float)[:-1]


@builtin("rmultinom")
def rmultinom(n: int, size: int, prob: Double) -> Value:
    """Random ways for `size` trials to fall into categories; each column is one draw."""
    if n < 0 or size < 0:
        raise RError("invalid first argument 'n'" if n < 0 else "invalid second argument 'size'")
    shares, random = _shares(prob.data.tobytes()), stream()
    counts = np.zeros((n, len(prob)), np.int64)
    step = max(1, _BLOCK // len(prob))
    for start in range(0, n, step):
        rows = counts[start : start + step]
        random.feed(multinomial_counts, 3 * rows.size, rows, size, shares)
    return make_matrix(counts.T, names_of(prob))


@builtin("dmultinom")
def dmultinom(
    x: Double, size: float | None = None, prob: Double = REQUIRED, log: bool = False
) -> float:
    """The probability of one set of counts in categories."""
    if len(x) != len(prob):
        raise RError("x[] and prob[] must be equal length vectors.")
    if not np.isfinite(prob.data).all() or (prob.data < 0).any() or not prob.data.any():
        raise RError("probabilities must be finite, non-negative and not all 0")
    counts, chances = np.trunc(x.data + 0.5), prob.data / prob.data.sum()
    if (counts < 0).any():
        raise RError("'x' must be non-negative")
    if size is not None and size != counts.sum():
        raise RError("size != sum(x), i.e. one is wrong")
    terms = [k * np.log(p) - math.lgamma(k + 1) for k, p in zip(counts, chances, strict=True) if k]
    logarithm = math.lgamma(counts.sum() + 1) + sum(terms)
    return logarithm if log else math.exp(logarithm)


@builtin("rWishart")
def r_wishart(n: int, df: float, Sigma: Value) -> Value:
    """Random matrices of sums of squares and products of normal vectors."""
    dim = dim_of(Sigma) or ()
    if len(dim) != 2 or dim[0] != dim[1]:
        raise RError("'scal' must be a square, real matrix")
    if not df >= dim[0]:
        raise RError("inconsistent degrees of freedom and dimension")
    try:
        root = np.linalg.cholesky(as_array(Sigma).T).T
    except np.linalg.LinAlgError:
        raise RError("'scal' matrix is not positive-definite") from None
    random, factors = stream(), np.zeros((max(n, 1), *dim))
    for factor in factors:
        for column in range(dim[0]):
            factor[column, column] = math.sqrt(chi_squared(random, df - column))
            factor[:column, column] = random.normals(column)
    factors = factors @ root
    return make_array((factors.transpose(0, 2, 1) @ factors).transpose(1, 2, 0))
