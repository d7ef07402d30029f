"""Working along the margins of an array: `apply`, `sweep` and `outer`."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from minir.runtime import Context, Promise, builtin, call, call_with, match_function
from minir.values import (
    DOTS,
    MISSING,
    NO_DOTS,
    Call,
    Character,
    Function,
    Integer,
    LazyDots,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    Vector,
    as_strings,
    attrs_of,
    box,
    dim_of,
    get_attr,
    given_or,
    is_atomic,
    is_object,
    length_of,
    make_call,
    names_of,
    unbox,
    warn,
)

from .iteration import FUN as FUN_SYMBOL
from .iteration import INDEX, joined, names_attribute, results_over
from .shapes import (
    cells,
    frame_as_matrix,
    from_cells,
    labels_of,
    margin_axes,
    shape_attrs,
    shaped,
    titles_of,
)

_PRODUCT = make_call("tcrossprod", Symbol("X"), Symbol("Y"))
_SHAPING = make_call(
    "<-", make_call("dim", Symbol("robj")), make_call("c", Symbol("dX"), Symbol("dY"))
)
_EACH_SLICE = Call(FUN_SYMBOL, (make_call("[", Symbol("newX"), MISSING, INDEX), DOTS))


def _slices(x: Vector, axes: list[int], as_arrays: bool = False) -> Iterator[Value]:
    """The part of an array at each combination of positions along some axes."""
    data, labels, kind = cells(x), labels_of(x), type(x)
    rest = [axis for axis in range(data.ndim) if axis not in axes]
    shape = [data.shape[axis] for axis in rest]
    if len(rest) > 1 or (as_arrays and rest):
        attrs = shape_attrs(shape, [labels[axis] for axis in rest], titles_of(x, rest))
    else:
        attrs = {"names": labels[rest[0]]} if rest and labels[rest[0]] is not None else None
    count = math.prod(data.shape[axis] for axis in axes)
    rows = data.transpose((rest + axes)[::-1]).reshape(count, math.prod(shape))
    if isinstance(x, List):
        return (kind(row, attrs) for row in rows.tolist())
    slices = (kind(row, attrs) for row in np.ascontiguousarray(rows))
    return slices if rest else map(unbox, slices)


def _arranged(flat: Vector, shape: list[int], labels: list[Value], titles: Value) -> Value:
    if len(shape) > 1:
        return flat.with_attrs(shape_attrs(shape, labels, titles))
    return flat.with_attrs(None if labels[0] is None else {"names": labels[0]})


@builtin("apply")
def apply_(
    ctx: Context,
    X: Value,
    MARGIN: Value,
    FUN: Function,
    dots: LazyDots = NO_DOTS,
    simplify: bool = True,
) -> Value:
    """Call a function on each row or column of a matrix, or along any margins of an array.

    X: a matrix, array or data frame.
    MARGIN: 1 for rows, 2 for columns; several for an array.
    FUN: the function; `...` gives it further arguments.

    Example:
        apply(matrix(1:6, nrow = 2), 1, sum)
    """
    x = X
    if is_object(x) and (rank := length_of(call("dim", x))):
        x = call("as.matrix" if rank == 2 else "as.array", x)
    dim = dim_of(x)
    if dim is None:
        raise RError("dim(X) must have a positive length")
    if not (axes := margin_axes(x, MARGIN)):
        raise RError("'MARGIN' does not match dim(X)")
    shape, titles = [dim[axis] for axis in axes], titles_of(x, axes)
    labels = [labels_of(x)[axis] for axis in axes]
    if not math.prod(shape):
        blank = [1 if axis in axes else size for axis, size in enumerate(dim)]
        x = call("array", call("vector", x.kind, 1), Integer(blank))
    results = list(results_over(_slices(x, axes), FUN, dots, ctx.env, x, _EACH_SLICE))
    size, first = length_of(results[0]), results[0]
    if not math.prod(shape):
        return None if first is None else _arranged(call("[", first, 0), shape, labels, titles)
    is_recursive = first is not None and not is_atomic(first)
    if not simplify or is_recursive or any(length_of(result) != size for result in results):
        return _arranged(List(results), shape, labels, titles)
    flat = joined(results)
    if is_object(flat):
        flat = box(call("as.vector", flat))
    if size == 0:
        return flat
    if size == 1:
        return _arranged(flat, shape, labels, titles)
    names = names_of(first)
    if names is not None and any(names_of(result) != names for result in results):
        names = None
    rest = [axis for axis in range(len(dim)) if axis not in axes]
    if titles is not None:
        keeps_title = len(rest) == 1 and length_of(names and names_attribute(first)) == length_of(
            labels_of(x)[rest[0]]
        )
        titles = [(titles_of(x, rest) or [""])[0] if keeps_title else "", *titles]
    return _arranged(flat, [size, *shape], [names and names_attribute(first), *labels], titles)


@builtin("asplit")
def asplit(x: Value, MARGIN: Value, drop: bool = False) -> Value:
    """Split an array into a list of its rows, columns or slices."""
    x = frame_as_matrix(x)
    dim = dim_of(x)
    if dim is None:
        raise RError("dim(x) must have a positive length")
    axes = margin_axes(x, MARGIN, "x")
    labels = [labels_of(x)[axis] for axis in axes]
    attrs = shape_attrs([dim[axis] for axis in axes], labels, titles_of(x, axes))
    return List(list(_slices(x, axes, not drop)), attrs)


def _check_margin(extents: list[int], stats: Value) -> None:
    size, shape = length_of(stats), dim_of(stats)
    if size > math.prod(extents):
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif shape is not None:
        if [n for n in shape if n > 1] != [n for n in extents if n > 1]:
            warn("length(STATS) or dim(STATS) do not match dim(x)[MARGIN]")
    elif size:
        blocks = np.cumprod([1, *extents])
        if blocks[blocks >= size].min() % size or size % blocks[blocks <= size].max():
            warn("STATS does not recycle exactly across MARGIN")


def _combine(function: Function, left: Promise, right: Promise, dots: LazyDots) -> Value:
    shown = Call(FUN_SYMBOL, (left.expr, right.expr, DOTS))
    return call_with(function, [left, right, *dots.values], ("", "", *dots.names), shown=shown)


@builtin("sweep")
def sweep(
    ctx: Context,
    x: Value,
    MARGIN: Value,
    STATS: Value,
    FUN: Function | Missing = MISSING,
    check_margin: bool = True,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """Subtract, or otherwise apply, one value for each row or column.

    MARGIN: 1 for rows, 2 for columns.
    STATS: the values.
    FUN: the operation.

    Example:
        m <- matrix(1:6, nrow = 2)
        sweep(m, 2, colMeans(m))
    """
    dim = call("dim", x)
    if dim is None:
        raise RError("'dim' cannot be of length 0")
    outline = List([], {"dim": box(dim), "dimnames": get_attr(x, "dimnames")})
    axes, shape = margin_axes(outline, MARGIN, "x"), dim_of(outline) or ()
    if check_margin:
        _check_margin([shape[axis] for axis in axes], STATS)
    order = axes + [axis for axis in range(len(shape)) if axis not in axes]
    spread = call("array", STATS, Integer([shape[axis] for axis in order]))
    spread = shaped(type(spread), cells(spread).transpose(np.argsort(order)))
    written = make_call("aperm", make_call("array", Symbol("STATS"), Symbol("dims")))
    operands = Promise(Symbol("x"), ctx.env, x), Promise(written, ctx.env, spread)
    return _combine(match_function(given_or(FUN, "-"), ctx.env), *operands, dots)


def _outline(x: Value) -> tuple[tuple[int, ...], list[Value], list[str] | None]:
    dim = dim_of(x)
    if dim is None:
        return (length_of(x),), [names_attribute(x)], None
    return dim, labels_of(x), titles_of(x)


def _repeated(x: Value, times: int, each: int) -> Value:
    x = box(x)
    if is_object(x) or not isinstance(x, Vector) or names_of(x):
        return call("rep", x, times=times, each=each)
    return from_cells(type(x), cells(x, [1, len(x)]).repeat(each, 1).repeat(times, 0).T)


def _column(x: Value) -> Value:
    if isinstance(x, Vector) and not is_object(x):
        return x.with_attrs(shape_attrs((len(x), 1)))
    return call("matrix", call("as.vector", x))


@builtin("outer")
def outer(ctx: Context, X: Value, Y: Value, FUN: Value = "*", dots: LazyDots = NO_DOTS) -> Value:
    """The table of a function's values for every pair of elements of two vectors.

    FUN: a function that works on whole vectors; by default, the product.

    Example:
        outer(1:3, 1:4)
    """
    (x_shape, x_labels, x_titles), (y_shape, y_labels, y_titles) = _outline(X), _outline(Y)
    if type(FUN) is str and FUN == "*":
        if dots:
            raise RError('using ... with FUN = "*" is an error')
        result = call_with("tcrossprod", [_column(X), _column(Y)], shown=_PRODUCT)
    else:
        left = Promise(Symbol("X"), ctx.env, _repeated(X, length_of(Y), 1))
        right = Promise(Symbol("Y"), ctx.env, _repeated(Y, 1, length_of(X)))
        function = (
            FUN if isinstance(FUN, Function) else match_function(FUN, ctx.env, ctx.expr("FUN"))
        )
        result = _combine(function, left, right, dots)
    titles = None
    if x_titles or y_titles:
        titles = (x_titles or [""] * len(x_shape)) + (y_titles or [""] * len(y_shape))
    attrs = shape_attrs(x_shape + y_shape, x_labels + y_labels, titles)
    fits = isinstance(result, Vector) and len(result) == math.prod(x_shape + y_shape)
    if fits and attrs_of(result).keys() <= {"dim"}:
        return result.with_attrs(attrs)
    result = call_with("dim<-", [result, attrs["dim"]], shown=_SHAPING)
    return call("dimnames<-", result, attrs["dimnames"]) if "dimnames" in attrs else result


@builtin("%o%")
def outer_product(ctx: Context, X: Value, Y: Value) -> Value:
    """The product of every pair of elements of two vectors or arrays."""
    return outer(ctx, X, Y)


@builtin("kronecker", ".kronecker", "%x%")
def kronecker(
    ctx: Context,
    X: Value,
    Y: Value,
    FUN: Value = "*",
    make_dimnames: bool = False,
    dots: LazyDots = NO_DOTS,
) -> Value:
    """The Kronecker product of two arrays."""
    x, y = call("as.array", X), call("as.array", Y)
    rank = max(len(dim_of(x) or ()), len(dim_of(y) or ()))
    shapes = [((dim_of(part) or ()) + (1,) * rank)[:rank] for part in (x, y)]
    pairs = box(outer(ctx, x, y, FUN, dots))
    order = [axis + offset for axis in range(rank) for offset in (rank, 0)]
    data = cells(pairs, shapes[0] + shapes[1]).transpose(order)
    labels: list[Value] = []
    if make_dimnames and (get_attr(x, "dimnames") or get_attr(y, "dimnames")):
        for axis in range(rank):
            outers, inners = (
                as_strings((labels_of(part) + [None] * rank)[axis]) or [""] * shape[axis]
                for part, shape in zip((x, y), shapes, strict=True)
            )
            labels.append(Character([f"{a}:{b}" for a in outers for b in inners]))
    shape = [a * b for a, b in zip(*shapes, strict=True)]
    return from_cells(type(pairs), data, shape_attrs(shape, labels))
