"""Eigenvalues, singular values, norms and condition numbers."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import builtin, call, generic, write_lines
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Missing,
    RError,
    Value,
    as_array,
    as_str,
    dim_of,
    field,
    inherits,
    is_matrix,
    make_list,
    set_class,
    type_of,
    unsupported,
)

from .solve import lapack, numeric_matrix, one_norm
from .stoppable import stoppable


def _finite(x: Value) -> Array:
    a = numeric_matrix(x, "x")
    if not np.isfinite(a).all():
        raise RError("infinite or missing values in 'x'")
    return a


@generic("isSymmetric")
def is_symmetric(object: Value, dots: Dots = NO_DOTS) -> None:
    """Whether an object equals its transpose."""


@builtin("isSymmetric.matrix")
def is_symmetric_matrix(
    object: Value,
    tol: float = 100 * EPSILON,
    tol1: Value = MISSING,
    trans: str = "C",
    dots: Dots = NO_DOTS,
) -> bool:
    """Whether a matrix equals its transpose, names included, up to rounding."""
    if tol1 is not MISSING and tol1 is not None:
        raise unsupported("'tol1'")
    dim = dim_of(object) or ()
    if len(dim) != 2 or dim[0] != dim[1]:
        return False
    mirror = call("t", object)
    if type_of(object) == "complex" and trans == "C":
        mirror = call("Conj", mirror)
    return call("all.equal", object, mirror, dots, tolerance=tol) is True


def _is_hermitian(a: Array) -> bool:
    gaps = np.abs(a - a.conj().T)
    return bool(gaps.sum() <= 100 * EPSILON * np.abs(a[gaps > 0]).sum())


def _hermitian_spectrum(a: Array, only_values: bool) -> tuple[Array, Array | None]:
    """By the LAPACK routines that R uses, from the lower triangle; the least value is first."""
    name = "heev" if a.dtype.kind == "c" else "syevr"
    *sizes, _ = lapack(f"{name}_lwork", a)(len(a), lower=True)
    work = {key: int(size.real) for key, size in zip(("lwork", "liwork"), sizes, strict=False)}
    values, vectors, *_, fault = lapack(name, a)(a, compute_v=not only_values, lower=True, **work)
    if fault:
        raise RError(f"error code {fault} from Lapack routine '{name}'")
    return values, None if only_values else vectors


@builtin("eigen")
def eigen(x: Value, symmetric: bool | Missing = MISSING, only_values: bool = False) -> Value:
    """The eigenvalues of a square matrix, largest first, and its eigenvectors.

    symmetric: whether to read only the lower triangle; by default, found by looking.

    Example:
        eigen(matrix(c(2, 1, 1, 2), nrow = 2))
    """
    a = numeric_matrix(x, "x")
    if not len(a):
        raise RError("0 x 0 matrix")
    if len(a) != a.shape[1]:
        raise RError("non-square matrix in 'eigen'")
    a = _finite(x)
    if _is_hermitian(a) if symmetric is MISSING else symmetric:
        values, vectors = _hermitian_spectrum(a, only_values)
        order = np.arange(len(a))[::-1]
    else:
        found: Value = stoppable(np.linalg.eigvals if only_values else np.linalg.eig, a)
        found = (found, None) if only_values else found
        values, vectors = np.asarray(found[0]), None if only_values else np.asarray(found[1])
        if (
            a.dtype.kind != "c"
            and (np.abs(np.imag(values)) <= 10 * EPSILON * np.abs(np.real(values))).all()
        ):
            values, vectors = np.real(values), None if vectors is None else np.real(vectors)
        order = np.argsort(-np.abs(values), kind="stable")
    if vectors is None:
        return {"values": values[order], "vectors": None}
    return make_list({"values": values[order], "vectors": vectors[:, order]}, "eigen")


@builtin("print.eigen", visible=False)
def print_eigen(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print an eigendecomposition."""
    write_lines("eigen() decomposition")
    call("print", set_class(x), dots)
    return x


def _singular(x: Value, nu: int | Missing, nv: int | Missing, last: str) -> dict[str, Array]:
    a = _finite(x)
    if not a.size:
        raise RError("a dimension is zero")
    rank = int(min(a.shape))
    nu = rank if nu is MISSING else nu
    nv = rank if nv is MISSING else nv
    if not nu and not nv:
        return {"d": stoppable(np.linalg.svd, a, compute_uv=False)}
    u, d, vt = stoppable(np.linalg.svd, a, full_matrices=max(nu, nv) > rank)
    parts = {"d": d, "u": u[:, :nu], last: vt[:nv] if last == "vt" else vt[:nv].conj().T}
    return {name: part for name, part in parts.items() if part.size}


@builtin("svd")
def svd(x: Value, nu: int | Missing = MISSING, nv: int | Missing = MISSING) -> Value:
    """The singular value decomposition: `x` is `u %*% diag(d) %*% t(v)`."""
    return _singular(x, nu, nv, "v")


@builtin("La.svd")
def lapack_svd(x: Value, nu: int | Missing = MISSING, nv: int | Missing = MISSING) -> Value:
    """The singular value decomposition, with `v` transposed."""
    return _singular(x, nu, nv, "vt")


_NORM_TYPES = Character(["O", "I", "F", "M", "2"])
_NORM_ORDERS: dict[str, Value] = {"O": 1, "1": 1, "I": np.inf, "F": "fro", "E": "fro", "2": 2}


@builtin("norm")
def norm(x: Value, type: Value = _NORM_TYPES) -> Value:
    """A matrix norm: "O" by columns, "I" by rows, "F" Frobenius, "M" largest, "2" spectral."""
    type = as_str(type, "type")
    letter = type[:1].upper()
    if letter != "2" and not (is_matrix(x) and type_of(x) != "character"):
        raise RError("'A' must be a numeric matrix")
    if letter not in (*_NORM_ORDERS, "M"):
        raise RError(f"argument type[1]='{type}' must be one of 'M','1','O','I', 'F', 'E' or '2'")
    a = numeric_matrix(x)
    if not a.size or np.isnan(a).any():
        return np.abs(a).sum()
    return np.abs(a).max() if letter == "M" else np.linalg.norm(a, _NORM_ORDERS[letter])


def _triangle_of(decomposition: Value) -> Array:
    compact = as_array(field(decomposition, "qr"))
    return np.triu(compact[: min(compact.shape), : min(compact.shape)])


def _reciprocal_condition(a: Array, by_rows: bool) -> float:
    factors, _, zero_at = lapack("getrf", a)(a)
    size = one_norm(a.T if by_rows else a)
    return 0.0 if zero_at else lapack("gecon", a)(factors, size, "I" if by_rows else "1")[0]


@builtin("rcond")
def rcond(
    x: Value,
    norm: Literal["O", "I", "1"] = "O",
    triangular: bool = False,
    uplo: Literal["U", "L"] = "U",
    dots: Dots = NO_DOTS,
) -> Value:
    """An estimate of the reciprocal of a matrix's condition number."""
    a = numeric_matrix(x, "x")
    if len(a) != a.shape[1]:
        a = _triangle_of(call("qr", a if len(a) > a.shape[1] else a.T))
    elif triangular:
        a = np.triu(a) if uplo == "U" else np.tril(a)
    return _reciprocal_condition(a, norm == "I")


def _linpack_condition(t: Array) -> float:
    """The estimate of Cline, Moler, Stewart and Wilkinson (1979), for an upper triangle."""
    if not t.diagonal().all():
        return np.inf
    # Solve t(t) y = e, choosing each sign in e so that y grows.
    y, sign = np.zeros(len(t)), 1.0
    for k in range(len(t)):
        sign = -np.sign(y[k]) or sign
        choices = np.array([sign - y[k], -sign - y[k]])
        updated = y[k + 1 :] + np.outer(choices / t[k, k], t[k, k + 1 :])
        growth = np.abs(choices) + np.abs(updated).sum(axis=1)
        best = int(growth[0] < growth[1])
        y[k], y[k + 1 :] = choices[best] / t[k, k], updated[best]
    return float(one_norm(t) * np.abs(np.linalg.solve(t, y)).sum() / np.abs(y).sum())


@builtin("kappa.lm", "kappa.qr")
@builtin("kappa", dispatch="generic")
def kappa(
    z: Value,
    exact: bool = False,
    norm: str | None = None,
    method: Literal["qr", "direct"] = "qr",
    dots: Dots = NO_DOTS,
) -> Value:
    """The condition number of a matrix or a linear model; by default, a quick estimate."""
    if inherits(z, "lm", "qr"):
        a = _triangle_of(field(z, "qr") if inherits(z, "lm") else z)
    else:
        a = numeric_matrix(z, "z")
    if exact and norm in (None, "2"):
        values = np.linalg.svd(a, compute_uv=False)
        return values[0] / values[values > 0][-1]
    if exact:
        return call("norm", a, norm) * call("norm", call("solve", a), norm)
    if method == "direct":
        return np.float64(1) / call("rcond", a, norm or "O")
    if not inherits(z, "lm", "qr"):
        a = _triangle_of(call("qr", a if len(a) >= a.shape[1] else a.T))
    if norm == "I":
        return np.float64(1) / _reciprocal_condition(a, True)
    return _linpack_condition(a)
