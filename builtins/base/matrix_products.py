"""Matrix products."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin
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
    get_attr,
    is_factor,
    names_of,
)

from .shapes import bare_shape, shaped
from .stoppable import LARGE, stoppable


def _operand(x: Value, kind: type[Atomic], flip: bool) -> Array:
    """A matrix, transposed if asked; anything else has one dimension."""
    if type(x) is not kind:
        if type(x := box(x)) not in (Logical, Integer, Double) or (x.attrs and is_factor(x)):
            raise RError("requires numeric/complex matrix/vector arguments")
        x = coerce(x, kind)
    dim = x.attrs and x.attrs.get("dim")
    if type(dim) is not Integer or len(dim.data) != 2:
        return x.data
    transposed = x.data.reshape(dim.data.item(1), dim.data.item(0))
    return transposed if flip else transposed.T


def _side(x: Value, dimnames: Value, axis: int, size: int) -> tuple[Value, str | None]:
    """The labels and title that an operand gives to one dimension of the product."""
    if dimnames is None:
        return None, None
    labels, titles = dimnames.data, dimnames.attrs and names_of(dimnames)
    if len(labels) == 1 and len(x) == size and (size > 1 or axis == 0):
        axis = 0
    elif len(labels) != 2:
        return None, None
    return labels[axis], titles[axis] if titles else None


def _product(x: Value, y: Value, flip_x: bool, flip_y: bool) -> Value:
    kind = Complex if type(x) is Complex or type(y) is Complex else Double
    left, right = _operand(x, kind, flip_x), _operand(y, kind, flip_y)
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
    if left.size + right.size < LARGE:
        product = right.T.dot(left.T).T
    else:
        product = stoppable(np.ndarray.dot, right.T, left.T).T
    x_labels, y_labels = get_attr(x, "dimnames"), get_attr(y, "dimnames")
    if x_labels is None and y_labels is None:
        return kind(product.ravel("F"), bare_shape(product.shape))
    rows, row_title = _side(x, x_labels, int(flip_x), len(product))
    columns, column_title = _side(y, y_labels, int(not flip_y), product.shape[1])
    titled = (rows or columns) and (row_title is not None or column_title is not None)
    titles = [row_title or "", column_title or ""] if titled else None
    return shaped(kind, product, [rows, columns], titles)


@builtin("%*%", dispatch="matrixOps", primitive=True)
def multiply(x: Value, y: Value) -> Value:
    """The matrix product.

    x, y: matrices or vectors; x has as many columns as y has rows.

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
