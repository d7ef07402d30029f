"""Distances between observations, and classical scaling."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minir.runtime import Context, builtin, call, int_option, match_choice, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_int,
    as_strings,
    attrs_of,
    coerce,
    dimnames_of,
    field,
    get_attr,
    inherits,
    length_of,
    make_matrix,
    recycle,
    set_attrs,
    warn,
)

from .observations import labels_or_none, numbered, table_of

_METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")


def square_form(packed: Array, n: int, diagonal: float = 0.0) -> Array:
    """The symmetric matrix whose lower triangle holds these values, by columns."""
    matrix, above = np.full((n, n), diagonal), ~np.tri(n, dtype=bool)
    packed = recycle(packed, n * (n - 1) // 2)
    matrix[above] = packed
    matrix.T[above] = packed
    return matrix


def packed_form(matrix: Array) -> Array:
    return matrix.T[~np.tri(len(matrix), dtype=bool)]


def _measure(method: str, power: float, is_complete: bool) -> Callable[[Array, Array], Array]:
    """The distances from one observation to others; each is a column."""

    def total(terms: Array) -> Array:
        if is_complete and method != "canberra":
            return terms.sum(axis=0)
        counts = (~np.isnan(terms)).sum(axis=0)
        return np.where(counts, np.nansum(terms, axis=0) / (counts / len(terms)), NA_REAL)

    def canberra(a: Array, b: Array) -> Array:
        gaps = np.abs(a - b)
        return total(np.where(np.isinf(gaps), 1, gaps / (np.abs(a) + np.abs(b))))

    def binary(a: Array, b: Array) -> Array:
        known = np.isfinite(a) & np.isfinite(b)
        either, one = (known & ((a != 0) | (b != 0))).sum(0), (known & ((a != 0) ^ (b != 0))).sum(0)
        return np.where(known.any(axis=0), one / np.maximum(either, 1), NA_REAL)

    return {
        "euclidean": lambda a, b: np.sqrt(total(np.square(a - b))),
        "maximum": lambda a, b: np.nan_to_num(np.fmax.reduce(np.abs(a - b)), True, NA_REAL, np.inf),
        "manhattan": lambda a, b: total(np.abs(a - b)),
        "canberra": canberra,
        "binary": binary,
        "minkowski": lambda a, b: total(np.abs(a - b) ** power) ** (1 / power),
    }[method]


@builtin("dist")
def dist(
    ctx: Context,
    x: Value,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2.0,
) -> Value:
    """The distance between each pair of rows.

    x: a numeric matrix or data frame.
    method: "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski".
    p: the power of the Minkowski distance.

    Example:
        dist(scale(USArrests[1:4, ]))
    """
    name = "euclidean" if "euclidian".startswith(method) else match_choice(method, _METHODS)
    if name is None:
        raise RError("invalid distance method")
    if name == "minkowski" and not 0 < p < np.inf:
        raise RError("distance(): invalid p")
    table = table_of(x)
    columns, n = np.ascontiguousarray(table.values.T), len(table.values)
    if name == "binary" and np.isinf(columns).any():
        warn("treating non-finite values as NA")
    measure = _measure(name, p, bool(np.isfinite(columns).all()))
    packed, end = np.full(n * (n - 1) // 2, NA_REAL), 0
    for at in range(1, n if len(columns) else 0):
        start, end = end, end + n - at
        packed[start:end] = measure(columns[:, at - 1 : at], columns[:, at:])
    attrs = {"Size": n, "Labels": labels_or_none(table.rows), "Diag": diag, "Upper": upper}
    attrs |= {"method": name, "p": p if name == "minkowski" else None}
    return set_attrs(Double(packed), attrs | {"call": ctx.match_call(), "class": "dist"})


@builtin("as.dist", dispatch="generic")
def as_dist(ctx: Context, m: Value, diag: bool = False, upper: bool = False) -> Value:
    """The lower triangle of a square matrix, as distances."""
    if not inherits(m, "dist"):
        matrix = call("as.matrix", m)
        values, (rows, columns) = as_array(matrix), dimnames_of(matrix)
        if len(values) != values.shape[1]:
            warn("non-square matrix")
        made_by = ctx.match_call()
        made_by = type(made_by)(call("as.name", "as.dist.default"), made_by.args, made_by.names)
        attrs = {"Labels": labels_or_none(rows or columns), "Size": len(values), "call": made_by}
        below = np.tri(*values.shape, k=-1, dtype=bool).T.ravel()
        kind = Integer if type(matrix) is Integer else Double
        m = set_attrs(kind(coerce(matrix, kind).data[below]), attrs | {"class": "dist"})
    flags = {"Diag": diag, "Upper": upper}
    given = [name for name in flags if ctx.supplied(name.lower()) or name not in attrs_of(m)]
    return set_attrs(m, {name: flags[name] for name in given})


@builtin("as.matrix.dist")
def dist_matrix(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Distances as a full symmetric matrix."""
    n = as_int(get_attr(x, "Size"))
    labels = as_strings(get_attr(x, "Labels")) or numbered("", n)
    return make_matrix(square_form(as_doubles(x), n), labels, labels)


@builtin("format.dist")
def format_dist(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Distances as strings."""
    return call("format", call("as.vector", x), dots)


@builtin("labels.dist")
def labels_dist(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The names of the observations."""
    return get_attr(object, "Labels")


@builtin("print.dist", visible=False)
def print_dist(
    x: Value,
    diag: bool | None = None,
    upper: bool | None = None,
    digits: int | None = None,
    justify: Value = "none",
    right: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print distances as a triangle."""
    if not length_of(x):
        write("dist(0)\n")
        return x
    diag, upper = (
        bool(as_doubles(get_attr(x, name)).any()) if given is None else given
        for name, given in (("Diag", diag), ("Upper", upper))
    )
    matrix = call("format", dist_matrix(x), digits=digits or int_option("digits"), justify=justify)
    cells, labels = as_array(matrix, Character).copy(), dimnames_of(matrix)[0] or []
    if not upper:
        cells[~np.tri(len(cells), dtype=bool)] = ""
    if not diag:
        np.fill_diagonal(cells, "")
    rows, columns = np.s_[:, :] if diag or upper else np.s_[1:, :-1]
    table = make_matrix(cells[rows, columns], labels[rows], labels[columns])
    call("print", table, dots, quote=False, right=right)
    return x


def _double_centred(matrix: Array) -> Array:
    for _ in range(2):
        matrix = (matrix - np.ascontiguousarray(matrix.T).sum(axis=0)[:, None] / len(matrix)).T
    return matrix


def symmetric_eigen(matrix: Array) -> tuple[Array, Array]:
    """Eigenvalues from the largest down, and eigenvectors with the signs that `eigen` gives."""
    parts = call("eigen", matrix, symmetric=True)
    return as_doubles(field(parts, "values")), as_array(field(parts, "vectors"))


@builtin("cmdscale")
def cmdscale(
    d: Value,
    k: int = 2,
    eig: bool = False,
    add: bool = False,
    x_ret: bool = False,
    list__: bool | Missing = MISSING,
) -> Value:
    """Points in `k` dimensions whose distances best match the given ones."""
    if call("anyNA", d):
        raise RError("NA values not allowed in 'd'")
    if get_attr(d, "Size") is None:
        distances, labels, _ = table_of(d)
        if len(distances) != distances.shape[1]:
            raise RError("distances must be result of 'dist' or a square matrix")
    else:
        distances = square_form(coerce(d, Double).data, as_int(get_attr(d, "Size")))
        labels = as_strings(get_attr(d, "Labels"))
    n, constant = len(distances), 0.0
    if not 1 <= k < n:
        raise RError("'k' must be in {1, 2, ..  n - 1}")
    centred = _double_centred(distances**2)
    if add:
        blocks = [[np.zeros((n, n)), -centred], [-np.eye(n), _double_centred(2 * distances)]]
        constant = float(np.linalg.eigvals(np.block(blocks)).real.max())
        centred = _double_centred((distances + constant * (1 - np.eye(n))) ** 2)
    values, vectors = symmetric_eigen(-centred / 2)
    if (kept := int((values[:k] > 0).sum())) < k:
        warn(f"only {kept} of the first {k} eigenvalues are > 0")
    points = make_matrix(vectors[:, :kept] * np.sqrt(values[:kept]), labels)
    if not ((eig or add or x_ret) if list__ is MISSING else list__):
        return points
    return {
        "points": points,
        "eig": values if eig else None,
        "x": centred if x_ret else None,
        "ac": constant,
        "GOF": values[:kept].sum() / np.array([np.abs(values).sum(), values[values > 0].sum()]),
    }
