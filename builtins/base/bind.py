"""Joining vectors and matrices by columns or rows."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, Promise, builtin, find_method
from minir.runtime.dispatch import apply, classes_to_try
from minir.syntax.deparse import deparse_line
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Array,
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    LazyDots,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    Vector,
    as_strings,
    box,
    coerce,
    dim_of,
    is_object,
    length_of,
    recycle,
    type_of,
    warn,
)
from minir.values.storage import any_missing

from .iteration import names_attribute
from .shapes import cells, labels_of, shaped


def _method(generic: str, dots: Dots, env: Environment) -> Function | None:
    for value in dots.values:
        if is_object(value) and (found := find_method(generic, classes_to_try(value), env)):
            return found[0]
    return None


def _call_method(
    method: Function, generic: str, dots: Dots, level: int, caller: Environment
) -> Value:
    args = [
        Promise(expr, caller, value) for expr, value in zip(dots.exprs, dots.values, strict=True)
    ]
    names = dots.names
    env = Environment(caller, {"...": LazyDots(args, names), "deparse.level": level})
    if level != 1 and "deparse.level" in method.formals():
        args, names = [*args, level], (*names, "deparse.level")
    return apply(method, args, names, Call(Symbol(generic), (Symbol("deparse.level"), DOTS)), env)


def _title(name: str, expr: Value, level: int) -> str:
    if name or level < 1:
        return name
    if type(expr) is Symbol:
        return expr.name
    text = deparse_line(expr) if level == 2 else ""
    return text if len(text) <= 10 else text[:10] + "..."


def _shared_extent(parts: list[Value], dims: list[tuple[int, ...]], axis: int, what: str) -> int:
    """The number of rows that bound columns share, or the reverse."""
    extents = [(at, dim[axis]) for at, dim in enumerate(dims, 1) if len(dim) == 2]
    for at, extent in extents:
        if extent != extents[0][1]:
            raise RError(f"number of {what} of matrices must match (see arg {at})")
    return extents[0][1] if extents else max(map(length_of, parts))


def _plain_kind(values: list[Value]) -> type[Atomic] | None:
    """The type of bare vectors of one length, as a simulation's results are, that simply stack."""
    size = length_of(values[0])
    if not all(isinstance(v, Atomic) and not v.attrs and len(v.data) == size for v in values):
        return None
    kinds = set(map(type, values))
    if kinds == {Double, Integer}:
        return None if any(type(v) is Integer and any_missing(v) for v in values) else Double
    return kinds.pop() if len(kinds) == 1 else None


def bind(dots: Dots, by_rows: bool, level: int = 1) -> Value:
    """`cbind` or `rbind` without dispatch."""
    if dots and (plain := _plain_kind(dots.values)):
        given = list(map(_title, dots.names, dots.exprs, [level] * len(dots)))
        rows = np.array([value.data for value in dots.values])
        return _laid_out(plain, rows, Character(given) if any(given) else None, None, by_rows)
    parts = list(map(box, dots.values))
    kind: type[Vector] | None = None
    for at, part in enumerate(parts):
        if part is None:
            continue
        if part is MISSING:
            raise RError("argument is missing, with no default")
        if by_rows and isinstance(part, Function):
            raise RError(f"cannot coerce type '{type_of(part)}' to vector of type 'list'")
        if type(part) in (Symbol, Call) or isinstance(part, Function):
            part = parts[at] = List([part])
        elif not isinstance(part, Vector):
            raise RError(f"cannot create a matrix from type '{type_of(part)}'")
        if kind is None or part.rank > kind.rank:
            kind = type(part)
    if kind is None:
        return None
    kind = List if issubclass(kind, List) and kind is not Expression else kind
    shared, what = int(by_rows), "columns" if by_rows else "rows"
    dims = [dim_of(part) or () for part in parts]
    size = _shared_extent(parts, dims, shared, what)
    blocks: list[Array] = []
    titles: list[str | None] = []
    matrix_labels = vector_labels = None
    has_titles = warned = False
    for at, part in enumerate(parts):
        if len(dims[at]) == 2:
            data, labels = cells(coerce(part, kind), dims[at]), labels_of(part)
            blocks.append(data if by_rows else data.T)
            own = labels[1 - shared]
            titles += (own is not None and as_strings(own)) or [""] * len(blocks[-1])
            has_titles |= own is not None
            matrix_labels = matrix_labels or labels[shared]
        elif (length := length_of(part)) or not size:
            if length and (length > size or size % length) and not warned:
                warned = True
                warn(
                    f"number of {what} of result is not a multiple of vector length (arg {at + 1})"
                )
            data = cells(coerce(Logical(()) if part is None else part, kind), [-1])
            blocks.append(recycle(data, size)[None])
            titles.append(_title(dots.names[at], dots.exprs[at], level))
            has_titles |= titles[-1] != ""
            if vector_labels is None and length == size:
                vector_labels = names_attribute(part)

    joined = np.empty((len(titles), size), blocks[0].dtype, order="F" if by_rows else "C")
    np.concatenate(blocks, out=joined)
    own = Character(titles) if has_titles else None
    return _laid_out(kind, joined, own, matrix_labels or vector_labels, by_rows)


def _laid_out(kind: type[Vector], rows: Array, own: Value, shared: Value, by_rows: bool) -> Value:
    return shaped(kind, rows, [own, shared]) if by_rows else shaped(kind, rows.T, [shared, own])


def _bind_or_dispatch(ctx: Context, generic: str, dots: Dots, level: int) -> Value:
    method = _method(generic, dots, ctx.env)
    if method is None:
        return bind(dots, generic == "rbind", level)
    return _call_method(method, generic, dots, level, ctx.env)


@builtin("cbind")
def cbind(ctx: Context, dots: Dots = NO_DOTS, deparse_level: int = 1) -> Value:
    """Join vectors, matrices or data frames side by side, as columns.

    ...: the parts, with equally many rows. A vector's name becomes its column's name.

    Example:
        cbind(id = 1:3, score = c(70, 85, 90))
    """
    return _bind_or_dispatch(ctx, "cbind", dots, deparse_level)


@builtin("rbind")
def rbind(ctx: Context, dots: Dots = NO_DOTS, deparse_level: int = 1) -> Value:
    """Join vectors, matrices or data frames one below another, as rows.

    ...: the parts, with equally many columns. Data frames are matched by column name.

    Example:
        rbind(before = c(1, 2), after = c(3, 4))
    """
    return _bind_or_dispatch(ctx, "rbind", dots, deparse_level)
