"""Matrix products."""

from __future__ import annotations

import numpy as np

from minir.runtime.builtin import builtin
from minir.values import (
    NO_DOTS,
    Array,
    Atomic,
    Complex,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    box,
    coerce,
    dim_of,
    is_factor,
    is_matrix,
)

from .shapes import labels_of, shaped, titles_of


def _operands(x: Value, y: Value) -> tuple[type[Atomic], Array, Array]:
    """The result's type and both operands; one that is no matrix has one dimension."""
    vectors = box(x), box(y)
    if any(type(v) not in (Logical, Integer, Double, Complex) or is_factor(v) for v in vectors):
        raise RError("requires numeric/complex matrix/vector arguments")
    kind = Complex if Complex in map(type, vectors) else Double
    left, right = (
        coerce(v, kind).data.reshape(dim_of(v) or -1 if is_matrix(v) else -1, order="F")
        for v in vectors
    )
    return kind, left, right


def _side(x: Value, axis: int, size: int) -> tuple[Value, str | None]:
    """The labels and title that an operand gives to one dimension of the product."""
    labels, titles = labels_of(x), titles_of(x)
    if len(labels) == 1 and len(x) == size and (size > 1 or axis == 0):
        axis = 0
    elif len(labels) != 2:
        return None, None
    return labels[axis], titles[axis] if titles else None


def _product(x: Value, y: Value, flip_x: bool, flip_y: bool) -> Value:
    kind, left, right = _operands(x, y)
    left, right = left.T if flip_x else left, right.T if flip_y else right
    if left.ndim == right.ndim == 1:
        is_outer = flip_y or len(left) == 1
        left, right = (left[:, None], right[None]) if is_outer else (left[None], right[:, None])
    elif left.ndim == 1:
        left = left[None] if flip_x or len(left) == len(right) else left[:, None]
    elif right.ndim == 1:
        is_column = len(right) == left.shape[1] and (not flip_y or len(left) == 1)
        right = right[:, None] if is_column else right[None]
    if left.shape[1] != len(right):
        raise RError("non-conformable arguments")
    # The transposed product comes out by columns, as R stores it.
    product = (right.T @ left.T).T
    if np.isnan(product).any():
        product = np.einsum("ij,jk->ik", left, right)
    rows, row_title = _side(x, int(flip_x), len(product))
    columns, column_title = _side(y, int(not flip_y), product.shape[1])
    titled = (rows or columns) and (row_title is not None or column_title is not None)
    titles = [row_title or "", column_title or ""] if titled else None
    return shaped(kind, product, [rows, columns], titles)


@builtin("%*%", dispatch="matrixOps", primitive=True)
def multiply(x: Value, y: Value) -> Value:
    """The matrix product.

    Example:
        matrix(1:4, nrow = 2) %*% c(1, 1)
    """
    return _product(x, y, False, False)


@builtin("crossprod", dispatch="matrixOps", primitive=True)
def crossprod(x: Value, y: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The product `t(x) %*% y`; by default, of `x` with itself."""
    return _product(x, x if y is None else y, True, False)


@builtin("tcrossprod", dispatch="matrixOps", primitive=True)
def tcrossprod(x: Value, y: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The product `x %*% t(y)`; by default, of `x` with itself."""
    return _product(x, x if y is None else y, False, True)
