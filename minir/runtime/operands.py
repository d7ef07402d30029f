"""How the two operands of an operator share a length and attributes."""

from __future__ import annotations

from minir.values import (
    Array,
    Attributes,
    RError,
    Vector,
    as_doubles,
    dim_of,
    length_of,
    recycle,
    warn,
)

_SHAPE = ("names", "dim", "dimnames")
BARE_SHAPES = frozenset({("names",), ("dim",), ("dim", "dimnames")})
"""Attributes that a result takes as they are, if the other operand has none and is no longer."""


def aligned(left: Array, right: Array) -> tuple[Array, Array]:
    """Two arrays recycled as far as numpy needs to combine them."""
    m, n = len(left), len(right)
    if m == n or m == 1 or n == 1:
        return left, right
    if not m or not n:
        return left[:0], right[:0]
    if max(m, n) % min(m, n):
        warn("longer object length is not a multiple of shorter object length")
    return (left, recycle(right, m)) if m > n else (recycle(left, n), right)


def _without_lone_dim(attrs: Attributes, order: str, other_length: int) -> Attributes:
    if other_length:
        warn(
            f"Recycling array of length 1 in {order} arithmetic is deprecated.\n"
            "  Use c() or as.vector() instead."
        )
    return {name: value for name, value in attrs.items() if name not in ("dim", "dimnames")}


def _series_attrs(x: Vector, y: Vector, left: Attributes, right: Attributes) -> Attributes:
    if "tsp" in left and "tsp" in right:
        if (as_doubles(left["tsp"]) != as_doubles(right["tsp"])).any():
            raise RError("non-conformable time-series")
    elif len(x) < len(y) if "tsp" in left else len(y) < len(x):
        raise RError("time-series/vector length mismatch")
    series = left if "tsp" in left else right
    return {name: series[name] for name in ("tsp", "class") if name in series}


def result_attrs(x: Vector, y: Vector, arithmetic: bool) -> Attributes | None:
    """The attributes of `x op y`. Only arithmetic keeps more than shape and time base."""
    left, right = x.attrs or {}, y.attrs or {}
    if not left and not right:
        return None
    m, n = len(x.data), len(y.data)
    if m >= n > 0 and not right and tuple(left) in BARE_SHAPES:
        return left
    if n >= m > 0 and not left and tuple(right) in BARE_SHAPES:
        return right
    if m == n and left.keys() == right.keys() and tuple(left) in BARE_SHAPES:
        if dim_of(x) != dim_of(y):
            raise RError("non-conformable arrays")
        return left
    length = max(m, n) if m and n else 0
    if arithmetic and ("dim" in left) != ("dim" in right):
        if "dim" in left and m == 1 and n != 1:
            left = _without_lone_dim(left, "array-vector", n)
        elif "dim" in right and n == 1 and m != 1:
            right = _without_lone_dim(right, "vector-array", m)
    attrs: Attributes = {}
    if arithmetic:
        for source, size in ((right, n), (left, m)):
            if size == length:
                attrs.update({name: kept for name, kept in source.items() if name not in _SHAPE})
    if "dim" in left or "dim" in right:
        if "dim" in left and "dim" in right and dim_of(x) != dim_of(y):
            raise RError("non-conformable arrays")
        shaped, size = (left, m) if "dim" in left else (right, n)
        if size == length:
            attrs["dim"] = shaped["dim"]
            dimnames = left.get("dimnames", right.get("dimnames"))
            if dimnames is not None:
                attrs["dimnames"] = dimnames
        elif length:
            raise RError(
                f"dims [product {size}] do not match the length of object [{length}]", None
            )
    else:
        for source in (left, right):
            if "names" in source and length_of(source["names"]) == length:
                attrs["names"] = source["names"]
                break
    if "tsp" in left or "tsp" in right:
        attrs.update(_series_attrs(x, y, left, right))
    return attrs or None
