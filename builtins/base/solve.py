"""Linear systems, determinants and Cholesky factors."""

from __future__ import annotations

import math
import sys

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Complex,
    Dots,
    Double,
    Integer,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    box,
    dim_of,
    field,
    inherits,
    is_matrix,
    make_list,
    make_named,
    set_attrs,
    warn,
)

from . import scipy_parts
from .householder import identity
from .shapes import labels_of, shaped
from .stoppable import stoppable


def _type_letter(*arrays: Array) -> str:
    return "z" if "c" in (arrays[0].dtype.kind, arrays[-1].dtype.kind) else "d"


def lapack(name: str, *arrays: Array) -> Value:
    """The LAPACK routine, such as "getrf", for the type of one or two arrays."""
    return getattr(scipy_parts.lapack(), _type_letter(*arrays) + name)


def numeric_matrix(x: Value, name: str = "a") -> Array:
    """A matrix of doubles or complex numbers; a vector is one column."""
    return _numbers(x if is_matrix(x) else call("as.matrix", x), name)


def _numbers(x: Value, name: str) -> Array:
    if type(x) not in (Logical, Integer, Double, Complex):
        raise RError(f"'{name}' must be a numeric matrix")
    return as_array(x, Complex if type(x) is Complex else Double)


def labelled(data: Array, rows: Value, columns: Value) -> Value:
    return shaped(Complex if data.dtype.kind == "c" else Double, data, [rows, columns])


def one_norm(a: Array) -> float:
    return float(np.abs(a).sum(axis=0).max(initial=0))


def _solution(a: Array, b: Array, tol: float) -> Array:
    if not b.size:
        return b
    factors, _, x, zero_at = stoppable(lapack("gesv", a, b), a, b)
    if zero_at:
        raise RError(
            f"Lapack routine dgesv: system is exactly singular: U[{zero_at},{zero_at}] = 0"
        )
    size = lapack("lange", a)("1", a)
    if size < math.inf and (rcond := lapack("gecon", factors)(factors, size)[0]) < tol:
        raise RError(f"system is computationally singular: reciprocal condition number = {rcond:g}")
    return x


@builtin("solve", dispatch="generic")
def solve(a: Value, b: Value = MISSING, tol: float = EPSILON, dots: Dots = NO_DOTS) -> Value:
    """Solve the linear system `a %*% x = b`; without `b`, invert `a`.

    a: a square matrix.
    b: a vector or matrix of right-hand sides.

    Example:
        solve(matrix(c(2, 1, 1, 3), nrow = 2), c(3, 5))
    """
    a = a if is_matrix(a) else call("as.matrix", a)
    left = _numbers(a, "a")
    size = len(left)
    if not size:
        raise RError("'a' is 0-diml")
    if left.shape[1] != size:
        raise RError(f"'a' ({size} x {left.shape[1]}) must be square")
    rows, columns = labels_of(a)
    if b is MISSING:
        return labelled(_solution(left, identity(size), tol), columns, rows)
    right = numeric_matrix(b, "b")
    if len(right) != size:
        raise RError(
            f"'b' ({len(right)} x {right.shape[1]}) must be compatible with 'a' ({size} x {size})"
        )
    x = _solution(left, right, tol)
    if dim_of(b) is None and not inherits(b, "data.frame"):
        return make_named(x[:, 0], box(columns))
    return labelled(x, columns, labels_of(b if is_matrix(b) else call("as.matrix", b))[1])


@generic("determinant")
def determinant(x: Value, logarithm: bool = True, dots: Dots = NO_DOTS) -> None:
    """The size and the sign of a matrix's determinant."""


@builtin("determinant.matrix")
def matrix_determinant(x: Value, logarithm: bool = True, dots: Dots = NO_DOTS) -> Value:
    """The size, by default as a logarithm, and the sign of a matrix's determinant."""
    a = numeric_matrix(x)
    if len(a) != a.shape[1]:
        raise RError("'x' must be a square matrix")
    if a.dtype.kind == "c":
        raise RError("'determinant' not currently defined for complex matrices")
    sign, size = stoppable(np.linalg.slogdet, a)
    modulus = Double([size if logarithm else np.exp(size)], {"logarithm": logarithm})
    return make_list({"modulus": modulus, "sign": -1 if sign < 0 else 1}, "det")


@builtin("det")
def det(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The determinant of a square matrix.

    Example:
        det(matrix(c(2, 1, 1, 3), nrow = 2))
    """
    parts = call("determinant", x, dots, logarithm=True)
    size = as_doubles(field(parts, "modulus")).item()
    return field(parts, "sign") * (
        math.inf if size > math.log(sys.float_info.max) else math.exp(size)
    )


def _pivoted_cholesky(x: Value, a: Array, tol: float) -> Value:
    factor, pivot, rank, deficient = lapack("pstrf", a)(a, tol=tol)
    if deficient:
        warn("the matrix is either rank-deficient or not positive definite")
    factor = np.triu(factor)
    factor[rank:, rank + 1 :] = 0
    rows, columns = labels_of(x)
    result = labelled(factor, rows, columns and box(columns).take(pivot - 1))
    return set_attrs(result, {"pivot": Integer(pivot), "rank": int(rank)})


@builtin("chol", dispatch="generic")
def chol(x: Value, pivot: bool = False, tol: float = -1, dots: Dots = NO_DOTS) -> Value:
    """The upper triangular Cholesky factor of a positive definite matrix."""
    x = call("as.matrix", x)
    a = numeric_matrix(x)
    if a.dtype.kind == "c":
        raise RError("complex matrices not permitted at present")
    if len(a) != a.shape[1]:
        raise RError("'a' must be a square matrix")
    if not len(a):
        raise RError("'a' must have dims > 0")
    if pivot:
        return _pivoted_cholesky(x, a, tol)
    try:
        return Double(stoppable(np.linalg.cholesky, a, upper=True).ravel(order="F"), x.attrs)
    except np.linalg.LinAlgError:
        order = lapack("potrf", a)(a)[1]
        raise RError(f"the leading minor of order {order} is not positive") from None


@builtin("chol2inv")
def chol2inv(x: Value, size: int | Missing = MISSING) -> Value:
    """The inverse of a matrix, from its Cholesky factor."""
    a = numeric_matrix(x, "x")
    size = int(a.shape[1]) if size is MISSING else size
    if size < 1:
        raise RError("'size' argument must be a positive integer")
    for extent, name in zip(a.shape[::-1], ("ncol", "nrow"), strict=True):
        if size > extent:
            raise RError(f"'size' cannot exceed {name}(x) = {extent}")
    inverse, zero_at = lapack("potri", a)(a[:size, :size])
    if zero_at:
        raise RError(f"element ({zero_at}, {zero_at}) is zero, so the inverse cannot be computed")
    return np.triu(inverse) + np.triu(inverse, 1).T


@builtin("backsolve")
def backsolve(
    r: Value, x: Value, k: int | Missing = MISSING, upper_tri: bool = True, transpose: bool = False
) -> Value:
    """Solve a triangular system, by default an upper one."""
    a, b = numeric_matrix(r, "r"), numeric_matrix(x, "x")
    k = int(a.shape[1]) if k is MISSING else k
    if not 0 < k <= min(*a.shape, len(b)):
        raise RError("invalid 'k' argument")
    if len(zeros := np.flatnonzero(a.diagonal()[:k] == 0)):
        raise RError(f"singular matrix in 'backsolve'. First zero in diagonal [{zeros[0] + 1}]")
    trsm = getattr(scipy_parts.blas(), _type_letter(a, b) + "trsm")
    solution = trsm(1, a[:k, :k], b[:k], lower=not upper_tri, trans_a=transpose)
    return solution if is_matrix(x) else solution.ravel(order="F")


@builtin("forwardsolve")
def forwardsolve(
    l: Value, x: Value, k: int | Missing = MISSING, upper_tri: bool = False, transpose: bool = False
) -> Value:
    """Solve a triangular system, by default a lower one."""
    return backsolve(l, x, k, upper_tri, transpose)
