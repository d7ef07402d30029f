"""The QR decomposition by Householder reflections, with R's rule for the rank.

Columns keep their order; one that is negligible once the earlier ones are projected out moves to
the end. The result is stored in LINPACK's layout, as R's is. A small matrix is reduced by the same
BLAS operations in the same order as in R, because ties in rounded tables, and estimates that should
be zero, show the last bit. A large one goes to LAPACK, or if it is tall to `tall_qr.py`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from minir.values import (
    Array,
    Attributes,
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_integers,
    fields,
)

from .scipy_parts import blas, lapack
from .tall_qr import divide_in_place, tall_factors

_WORK_PER_COLUMN = 64
_SMALL_WORK = 200_000
_SMALL_COLUMNS = 60
_MANY_ROWS = 50_000
_FIELDS = Character(["qr", "rank", "qraux", "pivot"])


@lru_cache(maxsize=16)
def _upper_mask(rows: int, columns: int) -> Array:
    return np.asfortranarray(np.triu(np.ones((rows, columns))))


@lru_cache(maxsize=16)
def _small_identity(size: int) -> Array:
    return np.eye(size)


def identity(size: int) -> Array:
    """Do not write into the result."""
    return _small_identity(size) if size <= _SMALL_COLUMNS else np.eye(size)


def upper_triangle(a: Array) -> Array:
    """The rows of a matrix that its diagonal crosses, with zeros below the diagonal."""
    top = a[: a.shape[1]]
    return top * _upper_mask(*top.shape)


def triangle_inverse(r: Array) -> Array:
    """The inverse of a square matrix's upper triangle."""
    return blas().dtrsm(1.0, r, identity(len(r))) if len(r) else r


def reflect_in_place(a: Array) -> Array:
    """LAPACK's QR of a matrix stored by columns; gives the scales of the reflections."""
    n, p = a.shape
    scales = np.zeros(p)
    if n and p:
        reflected = lapack().dgeqrf(a, _WORK_PER_COLUMN * p, overwrite_a=True)
        scales[: min(n, p)] = reflected[1]
    return scales


def has_full_rank(r: Array, tol: float) -> bool:
    """Whether no diagonal element of a triangular factor is negligible within its column."""
    for at, column in enumerate(r.T[: len(r)].tolist()):
        if not abs(column[at]) > tol * math.hypot(*column[: at + 1]):
            return False
    return True


def _reduce_by_columns(a: Array, tol: float) -> QR:
    """Decompose a matrix stored by columns, in place, one reflection at a time."""
    n, p = a.shape
    flat, routines = a.ravel("F"), blas()
    norm, dot, axpy = routines.dnrm2, routines.ddot, routines.daxpy
    lengths = [norm(flat, n, column * n) for column in range(p)]
    if not math.isfinite(sum(lengths)):
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    order, heads, kept = list(range(p)), [0.0] * p, p
    for at in range(min(n, p)):
        corner, count = at * n + at, n - at
        size = norm(flat, count, corner)
        while at < kept and size < tol * (lengths[order[at]] or 1):
            a[:, at:] = np.roll(a[:, at:], -1, axis=1)
            order.append(order.pop(at))
            size, kept = norm(flat, count, corner), kept - 1
        if count == 1:
            heads[at:] = np.abs(a[at, at:]).tolist()
        elif size:
            first = flat.item(corner)
            size = -size if first < 0 else size
            routines.dscal(1 / size, flat, count, corner)
            flat[corner] = head = heads[at] = 1 + first * (1 / size)
            for start in range(corner + n, n * p, n):
                step = -dot(flat, flat, count, corner, 1, start) / head
                axpy(flat, flat, count, step, corner, 1, start)
            flat[corner] = -size
    return QR(a, np.array(heads), np.array(order), min(n, kept))


class QR:
    """A decomposition. `pivot` counts from zero; a right side `y` is a vector or a matrix."""

    __slots__ = ("pivot", "qr", "qraux", "rank")

    def __init__(self, qr: Array, qraux: Array, pivot: Array, rank: int) -> None:
        self.qr = qr
        self.qraux = qraux
        self.pivot = pivot
        self.rank = rank

    @classmethod
    def of(cls, value: Value) -> QR:
        """The decomposition that an R object of class "qr" holds."""
        parts = fields(value)
        pivot = as_integers(parts["pivot"]) - 1
        return cls(as_array(parts["qr"]), as_doubles(parts["qraux"]), pivot, as_int(parts["rank"]))

    def matrix(self, attrs: Attributes | None = None) -> Double:
        """The `qr` component. `attrs` are the decomposed matrix's; column names get pivoted."""
        attrs = attrs or {"dim": Integer(self.qr.shape)}
        dimnames = attrs.get("dimnames")
        if self.rank < len(self.pivot) and dimnames is not None and dimnames.data[1] is not None:
            rows, columns = dimnames.data
            pivoted = columns if type(columns) is str else columns.take(self.pivot)
            attrs = attrs | {"dimnames": List([rows, pivoted], dimnames.attrs)}
        return Double(self.qr.ravel("F"), attrs)

    def as_list(self, attrs: Attributes | None = None) -> List:
        """The object that R's `qr` returns."""
        parts = [self.matrix(attrs), self.rank, Double(self.qraux), Integer(self.pivot + 1)]
        return List(parts, {"names": _FIELDS, "class": "qr"})

    @property
    def kept(self) -> Array:
        """The columns that are not aliased."""
        return self.pivot[: self.rank]

    def r(self) -> Array:
        """The triangular factor of the kept columns."""
        return upper_triangle(self.qr[:, : self.rank])

    def r_inverse(self) -> Array:
        return triangle_inverse(self.qr[: self.rank, : self.rank])

    def q(self) -> Array:
        """An orthonormal basis of the kept columns."""
        n, k = len(self.qr), self.rank
        scales = self.qraux[:k].copy()
        scales[n - 1 :] = 0
        basis = np.asfortranarray(self.qr[:, :k] / np.where(scales, scales, 1))
        if k:
            work = _WORK_PER_COLUMN * k
            basis = lapack().dorgqr(basis, scales, work, overwrite_a=True)[0]
        return basis

    def _reflect(self, y: Array, direction: int) -> Array:
        result, n = np.array(y, float, order="F"), len(self.qr)
        flat, routines = result.ravel("F"), blas()
        heads = self.qraux[: min(self.rank, n - 1)].tolist()
        for at in range(len(heads))[::direction]:
            if not (head := heads[at]):
                continue
            if n > _MANY_ROWS:
                # Copying the column to put its head in would take a third of the time.
                tail = self.qr[at + 1 :, at]
                for start in range(at, len(flat), n):
                    step = (
                        -flat[start] - routines.ddot(tail, flat, len(tail), offy=start + 1) / head
                    )
                    flat[start] += step * head
                    routines.daxpy(tail, flat, len(tail), step, offy=start + 1)
            else:
                mirror = self.qr[:, at].copy()
                mirror[at] = head
                for start in range(at, len(flat), n):
                    step = -routines.ddot(mirror, flat, n - at, at, 1, start) / head
                    routines.daxpy(mirror, flat, n - at, step, at, 1, start)
        return result

    def _back_substitute(self, effects: Array) -> Array:
        result, rank = np.array(effects[: self.rank], order="F"), self.rank
        flat, axpy = result.ravel("F"), blas().daxpy
        for at in range(rank - 1, -1, -1):
            column = self.qr[:, at]
            for start in range(0, len(flat), rank):
                flat[start + at] = value = flat[start + at] / column[at]
                if at:
                    axpy(column, flat, at, -value, 0, 1, start)
        return result

    def qty(self, y: Array) -> Array:
        return self._reflect(y, 1)

    def qy(self, y: Array) -> Array:
        return self._reflect(y, -1)

    def solve(self, effects: Array, aliased: float) -> Array:
        """The coefficients in the columns' first order, from the result of `qty`."""
        kept = self._back_substitute(effects)
        if self.rank == len(self.pivot):
            return kept
        coefficients = np.full((len(self.pivot), *effects.shape[1:]), aliased, float)
        coefficients[self.kept] = kept
        return coefficients

    def unexplained(self, effects: Array) -> Array:
        """The residuals, from the result of `qty`."""
        rest = effects.copy()
        rest[: self.rank] = 0
        return self.qy(rest)

    def coef(self, y: Array, aliased: float = Double.na) -> Array:
        return self.solve(self.qty(y), aliased)

    def resid(self, y: Array) -> Array:
        return self.unexplained(self.qty(y))

    def fitted(self, y: Array) -> Array:
        effects = self.qty(y)
        effects[self.rank :] = 0
        return self.qy(effects)


def decompose(
    x: Array,
    tol: float = 1e-7,
    row_scales: Array | None = None,
    remake: Callable[[], Array] | None = None,
) -> QR:
    """Decompose a matrix, each row multiplied first by its element of `row_scales`.

    Given `remake`, which makes the matrix afresh, `x` is overwritten to save memory.
    """
    n, p = x.shape

    def working_copy(columns: Array) -> Array:
        if row_scales is None:
            return np.array(columns, float, order="F")
        return np.multiply(columns, row_scales[:, None], order="F")

    a = np.asfortranarray(x, float) if remake and row_scales is None else working_copy(x)
    if 0 < n * p * p <= _SMALL_WORK and p <= _SMALL_COLUMNS:
        return _reduce_by_columns(a, tol)
    tall = tall_factors(a)
    if tall is not None:
        if has_full_rank(tall.r, tol):
            divide_in_place(a, tall.divisor)
            a[:p] = np.tril(tall.top, -1) + tall.r
            return QR(a, tall.top.diagonal().copy(), np.arange(p), p)
        del a
        a = working_copy(remake() if remake else x)
    scales = reflect_in_place(a)
    r = upper_triangle(a)
    pivot, rank = np.arange(p), min(n, p)
    if rank and not has_full_rank(r, tol):
        ordered = _reduce_by_columns(np.array(r, order="F"), tol)
        pivot, rank = ordered.pivot, ordered.rank
        if (np.diff(pivot) < 0).any():
            del a
            a = working_copy((remake() if remake else x)[:, pivot])
            scales = reflect_in_place(a)
            r = upper_triangle(a)
    # LINPACK reflects a column that is triangular already, which LAPACK leaves alone.
    for at, scale in enumerate(scales[: max(n - 1, 0)].tolist()):
        if not scale and r[at, at]:
            scales[at] = 2
            a[at, at:] *= -1
            r[at] *= -1
    a[: len(r)] -= upper_triangle(a)
    a *= scales
    a[: len(r)] += r
    if 0 < n <= p:
        scales[n - 1 :] = np.abs(a[-1, n - 1 :])
    return QR(a, scales, pivot, rank)
