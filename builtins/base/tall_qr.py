"""The QR decomposition of a matrix with many rows, from its cross-products.

Reflections pass over a matrix once for each column, whereas cross-products take one pass. Their
Cholesky factor is R but for signs. To keep every digit, the columns are first made nearly
orthogonal (CholeskyQR2: Fukaya and others, 2014). The reflections then follow from the top rows
alone (Ballard and others, 2015).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from minir.values import Array

from .scipy_parts import blas
from .threads import in_threads

_FEWEST_ROWS = 8192
_BLOCK_ROWS = 512
"""Few enough for a block to stay in the processor's cache."""
_STRETCH = 1_000_000
"""About how many numbers a thread takes at a time."""
_ORTHOGONAL_ENOUGH = 30
"""The condition number of cross-products up to which their factor is as good as reflections'."""
_FAR_FROM_SINGULAR = 1e11


class TallFactors(NamedTuple):
    r: Array
    """With the signs that reflections give."""
    removed: Array
    """The matrix as it was left, times this triangle, is the matrix as it was given."""
    top: Array
    """The reflections' vectors in the top square of the matrix, in LINPACK's scale."""
    divisor: Array
    """The matrix as it was left, divided by this triangle, holds the vectors' other rows."""


def scaled_condition(products: Array) -> float:
    """The condition number of cross-products, were every column of length one."""
    lengths = np.sqrt(products.diagonal())
    if not (np.isfinite(products).all() and lengths.min() > 1e-100):
        return math.inf
    spectrum = np.linalg.eigvalsh(products / np.outer(lengths, lengths))
    return spectrum[-1] / spectrum[0] if spectrum[0] > 0 else math.inf


def _cross_products(a: Array) -> Array:
    p = a.shape[1]
    step = _BLOCK_ROWS * max(1, _STRETCH // (_BLOCK_ROWS * p))

    def of_stretch(first: int) -> Array:
        rows = a[first : first + step]
        whole = len(rows) - len(rows) % _BLOCK_ROWS
        blocks, rest = rows[:whole].T.reshape(p, -1, _BLOCK_ROWS).swapaxes(0, 1), rows[whole:]
        return (blocks @ blocks.swapaxes(1, 2)).sum(axis=0, dtype=np.longdouble) + rest.T @ rest

    # BLAS shares the products of wider blocks among threads itself.
    stretches = in_threads(of_stretch, range(0, len(a), step), a.size > 4 * _STRETCH and p < 32)
    return np.asarray(sum(stretches), float)


def divide_in_place(a: Array, triangle: Array) -> None:
    """Multiply a matrix stored by columns by the inverse of an upper triangle."""
    blas().dtrsm(1.0, triangle, a, side=1, overwrite_b=True)


def _orthogonalise(a: Array, products: Array) -> Array:
    """Take the earlier columns out of each, in place; gives the triangle that puts them back."""
    r = np.linalg.cholesky(products).T
    # A unit diagonal leaves an intercept's column whole, and so its sum of squares exact.
    r /= r.diagonal()[:, None].copy()
    divide_in_place(a, r)
    return r


def tall_factors(a: Array) -> TallFactors | None:
    """Factor a matrix stored by columns, which may be left divided by a triangle.

    Gives `None`, with the matrix as it was but for rounding, unless it is tall, finite and far
    from singular.
    """
    n, p = a.shape
    if not p or n < max(_FEWEST_ROWS, 20 * p):
        return None
    # A sample of the rows shows cheaply how to make the columns nearly orthogonal.
    products, removed = _cross_products(a[:: n // (10 * p + _BLOCK_ROWS)]), None
    if _ORTHOGONAL_ENOUGH < scaled_condition(products) < _FAR_FROM_SINGULAR:
        removed = _orthogonalise(a, products)
    condition = scaled_condition(products := _cross_products(a))
    if condition > _FAR_FROM_SINGULAR:
        if removed is not None:
            blas().dtrmm(1.0, removed, a, side=1, overwrite_b=True)
        return None
    removed = np.eye(p) if removed is None else removed
    if condition > _ORTHOGONAL_ENOUGH:
        removed = _orthogonalise(a, products) @ removed
        products = _cross_products(a)
    r = np.linalg.cholesky(products).T
    # Elimination turns the top of Q, less the signs, into the vectors times a triangle.
    rest, signs = a[:p] @ np.linalg.inv(r), np.empty(p)
    for at in range(p):
        signs[at] = 1 if rest[at, at] < 0 else -1
        rest[at, at] -= signs[at]
        rest[at + 1 :, at] /= rest[at, at]
        rest[at + 1 :, at + 1 :] -= np.outer(rest[at + 1 :, at], rest[at, at + 1 :])
    heads = np.abs(rest.diagonal())
    top = (np.tril(rest, -1) + np.eye(p)) * heads
    return TallFactors(
        r @ removed * signs[:, None], removed, top, np.triu(rest) @ r / heads[:, None]
    )
