"""The QR decomposition by Householder reflections, with R's rule for the rank.

Columns keep their order; one that is negligible once the earlier ones are projected out moves to
the end. LAPACK does the arithmetic, and the result is stored in LINPACK's layout, as R's is.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.linalg import lapack_lite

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

_LAPACK: Any = lapack_lite
_WORK_PER_COLUMN = 64
_FIELDS = Character(["qr", "rank", "qraux", "pivot"])


@lru_cache(maxsize=16)
def _upper_mask(rows: int, columns: int) -> Array:
    return np.asfortranarray(np.triu(np.ones((rows, columns))))


def upper_triangle(a: Array) -> Array:
    """The rows of a matrix that its diagonal crosses, with zeros below the diagonal."""
    top = a[: a.shape[1]]
    return top * _upper_mask(*top.shape)


def reflect_in_place(a: Array) -> Array:
    """LAPACK's QR of a matrix stored by columns; gives the scales of the reflections."""
    n, p = a.shape
    scales = np.zeros(p)
    if n and p:
        size = _WORK_PER_COLUMN * p
        _LAPACK.dgeqrf(n, p, a.T, n, scales, np.empty(size), size, 0)
    return scales


def has_full_rank(r: Array, tol: float) -> bool:
    """Whether no diagonal element of a triangular factor is negligible within its column."""
    norms = np.hypot.reduce(r).tolist()
    return all(abs(d) > tol * norm for d, norm in zip(r.diagonal().tolist(), norms, strict=False))


def _column_order(r: Array, tol: float) -> tuple[list[int], int]:
    """The columns with the negligible ones last, and the rank."""
    norms = np.hypot.reduce(r)
    rest = r / np.where(norms > 0, norms, 1)
    order, dropped, rank = [], [], 0
    for column in range(r.shape[1]):
        norm = np.linalg.norm(rest[:, column])
        if rank < len(r) and (norm < tol or not norms[column]):
            dropped.append(column)
            continue
        order.append(column)
        if rank < len(r):
            rank += 1
            unit = rest[:, column] / (norm or 1)
            rest[:, column:] -= np.outer(unit, unit @ rest[:, column:])
    return order + dropped, rank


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
        return np.linalg.inv(self.r())

    def q(self) -> Array:
        """An orthonormal basis of the kept columns."""
        n, k = len(self.qr), self.rank
        scales = self.qraux[:k].copy()
        scales[n - 1 :] = 0
        basis = np.asfortranarray(self.qr[:, :k] / np.where(scales, scales, 1))
        if k:
            size = _WORK_PER_COLUMN * k
            _LAPACK.dorgqr(n, k, k, basis.T, n, scales, np.empty(size), size, 0)
        return basis

    def _reflect(self, y: Array, direction: int) -> Array:
        result = np.array(y, float)
        heads = self.qraux[: min(self.rank, len(self.qr) - 1)].tolist()
        for at in range(len(heads))[::direction]:
            if heads[at]:
                mirror, part = self.qr[at:, at].copy(), result[at:]
                mirror[0] = heads[at]
                step = mirror.dot(part) / heads[at]
                part -= mirror * step if y.ndim == 1 else np.outer(mirror, step)
        return result

    def qty(self, y: Array) -> Array:
        return self._reflect(y, 1)

    def qy(self, y: Array) -> Array:
        return self._reflect(y, -1)

    def solve(self, effects: Array, aliased: float) -> Array:
        """The coefficients in the columns' first order, from the result of `qty`."""
        kept = np.linalg.solve(self.r(), effects[: self.rank])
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


def decompose(x: Array, tol: float = 1e-7, row_scales: Array | None = None) -> QR:
    """Decompose a matrix, each row multiplied first by its element of `row_scales`."""
    n, p = x.shape

    def working_copy(columns: Array) -> Array:
        if row_scales is None:
            return np.array(columns, float, order="F")
        return np.multiply(columns, row_scales[:, None], order="F")

    a = working_copy(x)
    scales = reflect_in_place(a)
    r = upper_triangle(a)
    pivot, rank = np.arange(p), min(n, p)
    if rank and not has_full_rank(r, tol):
        if not np.isfinite(r).all():
            raise RError("NA/NaN/Inf in foreign function call (arg 1)")
        order, rank = _column_order(r, tol)
        if order != pivot.tolist():
            pivot = np.array(order)
            del a
            a = working_copy(x[:, pivot])
            scales = reflect_in_place(a)
            r = upper_triangle(a)
    # LINPACK reflects a column that is triangular already, which LAPACK leaves alone.
    for at, scale in enumerate(scales[: n - 1].tolist()):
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
