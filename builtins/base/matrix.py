"""Making and rearranging matrices and arrays."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, call_with
from minir.values import (
    INT_MAX,
    MISSING,
    NA,
    NA_INTEGER,
    NO_DOTS,
    Array,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Raw,
    RError,
    Value,
    Vector,
    as_doubles,
    as_integers,
    as_strings,
    attrs_of,
    box,
    coerce,
    current,
    dim_of,
    get_attr,
    is_character,
    is_matrix,
    is_numeric,
    is_object,
    keep_attrs,
    length_of,
    recycle,
    set_attrs,
    type_of,
    warn,
)

from .iteration import names_attribute
from .shapes import bare_shape, cells, from_cells, labels_of, shape_attrs, shaped, titles_of

_SHAPE = ("dim", "dimnames", "names")


def _contents(data: Value) -> Vector:
    data = box(data)
    if is_object(data) or not (data is None or isinstance(data, Vector)):
        data = box(call("as.vector", data))
    if not isinstance(data, Vector):
        raise RError(f"'data' must be of a vector type, was '{type_of(data)}'")
    return data


def _filled(data: Vector, size: int) -> Array:
    if size > INT_MAX:
        raise RError("too many elements specified")
    if not len(data):
        data = data.take(np.array([-1]))
    return recycle(cells(data, [-1]) if isinstance(data, List) else data.data, size)


def _with_dimnames(array: Value, dimnames: Value) -> Value:
    if not length_of(dimnames):
        return array
    return call_with("dimnames<-", [array, dimnames], shown=current().builtin_call)


def _extent(value: Value, name: str) -> int:
    if (type(value) is int or type(value) is float) and 0 <= value <= INT_MAX:
        return int(value)
    if not is_numeric(value) and type_of(value) != "logical":
        raise RError("non-numeric matrix extent")
    number = as_doubles(value)[0] if length_of(value) else math.nan
    if not abs(number) <= INT_MAX:
        raise RError(f"invalid '{name}' value (too large or NA)")
    if number <= -1:
        raise RError(f"invalid '{name}' value (< 0)")
    return int(number)


def _check_fit(size: int, rows: int, columns: int) -> None:
    if size <= 1:
        return
    if rows * columns % size:
        for count, what in ((rows, "rows"), (columns, "columns")):
            if max(size, count) % min(size, count):
                return warn(
                    f"data length [{size}] is not a sub-multiple or multiple "
                    f"of the number of {what} [{count}]"
                )
    if not rows * columns:
        warn("non-empty data for zero-extent matrix")
    elif rows * columns % size:
        warn(f"data length differs from size of matrix: [{size} != {rows} x {columns}]")


@builtin("matrix")
def matrix(
    data: Value = NA,
    nrow: Value = MISSING,
    ncol: Value = MISSING,
    byrow: bool = False,
    dimnames: Value = None,
) -> Value:
    """Arrange values in rows and columns.

    data: the values, recycled if there are too few.
    nrow: the number of rows.
    ncol: the number of columns.
    byrow: whether to fill row by row, not column by column.
    dimnames: a list of the row names and the column names.

    Example:
        matrix(1:6, nrow = 2, byrow = TRUE)
    """
    values = _contents(data)
    size = len(values)
    rows = None if nrow is MISSING else _extent(nrow, "nrow")
    columns = None if ncol is MISSING else _extent(ncol, "ncol")
    if rows is None or columns is None:
        given = next((extent for extent in (rows, columns) if extent is not None), 1)
        if size and not given:
            raise RError("data is too long")
        other = -(-size // given) if given else 0
        rows, columns = (other, given) if rows is None else (given, other)
    _check_fit(size, rows, columns)
    grid = _filled(values, rows * columns).reshape((rows, columns), order="C" if byrow else "F")
    return _with_dimnames(shaped(type(values), grid), dimnames)


@builtin("array")
def array(data: Value = NA, dim: Value = MISSING, dimnames: Value = None) -> Value:
    """Arrange values along any number of dimensions.

    dim: the extent of each dimension.
    dimnames: a list of the labels along each dimension.

    Example:
        array(1:8, c(2, 2, 2))
    """
    values = _contents(data)
    extents = Integer([len(values)]) if dim is MISSING else coerce(dim, Integer)
    if not len(extents):
        raise RError("'dims' cannot be of length 0")
    sizes = extents.data.tolist()
    if NA_INTEGER in sizes:
        raise RError("'dim' cannot be NA")
    if min(sizes) < 0:
        raise RError("negative length vectors are not allowed")
    attrs = {"dim": extents.with_attrs(keep_attrs(extents, ("names",)))}
    flat = _filled(values, math.prod(sizes))
    return _with_dimnames(from_cells(type(values), flat, attrs), dimnames)


@builtin("as.matrix", dispatch="generic")
def as_matrix(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Turn a data frame or a vector into a matrix.

    x: the data. If any column is not numeric, all become text.

    Example:
        as.matrix(data.frame(a = 1:2, b = 3:4))
    """
    if is_matrix(x):
        return x
    values = _contents(x)
    return values.with_attrs(shape_attrs((len(values), 1), [names_attribute(x), None]))


@builtin("as.array", dispatch="generic")
def as_array(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Turn a vector into an array of one dimension."""
    if dim_of(x) is not None:
        return x
    return set_attrs(x, {"names": None} | shape_attrs([length_of(x)], [names_attribute(x)]))


@builtin("t", dispatch="generic")
def transpose(x: Value) -> Value:
    """Swap the rows and columns of a matrix.

    x: a matrix or data frame; a vector becomes one row.

    Example:
        t(matrix(1:6, nrow = 2))
    """
    x, dim = box(x), dim_of(x)
    if isinstance(x, Atomic) and dim and len(dim) == 2 and len(attrs_of(x)) == 1:
        return type(x)(x.data.reshape(shape := dim[::-1]).ravel("F"), bare_shape(shape))
    if not isinstance(x, Vector) or len(dim or ()) > 2:
        raise RError("argument is not a matrix")
    titles = titles_of(x)
    if dim is not None and len(dim) == 2:
        data, attrs = (
            cells(x, dim).T,
            shape_attrs(dim[::-1], labels_of(x)[::-1], titles and titles[::-1]),
        )
    else:
        data = cells(x)
        attrs = shape_attrs((1, len(x)), [None, names_attribute(x)], titles and ["", *titles])
    others = {name: attr for name, attr in attrs_of(x).items() if name not in _SHAPE}
    return from_cells(type(x), data, others | attrs)


@builtin("aperm", dispatch="generic")
def aperm(a: Value, perm: Value = None, resize: bool = True, dots: Dots = NO_DOTS) -> Value:
    """Put the dimensions of an array in another order; by default, reverse them."""
    dim, titles = dim_of(a), titles_of(a)
    if dim is None:
        raise RError("invalid first argument, must be an array")
    if length_of(perm) not in (0, len(dim)):
        raise RError(f"'perm' is of wrong length {length_of(perm)} (!= {len(dim)})")
    if is_character(perm):
        if titles is None:
            raise RError("'a' does not have named dimnames")
        for at, title in enumerate(as_strings(perm), 1):
            if title not in titles:
                raise RError(f"'perm[{at}]' does not match a dimension name")
        order = [titles.index(title) for title in as_strings(perm)]
    else:
        order = [n - 1 for n in as_integers(perm).tolist()] or list(range(len(dim)))[::-1]
    if not all(0 <= axis < len(dim) for axis in order):
        raise RError("value out of range in 'perm'")
    if len(set(order)) < len(order):
        raise RError("invalid 'perm' argument")
    data = cells(a).transpose(order)
    if not resize:
        return from_cells(type(a), data, shape_attrs(dim))
    return shaped(type(a), data, [labels_of(a)[axis] for axis in order], titles_of(a, order))


@builtin("aperm.table")
def aperm_table(
    a: Value, perm: Value = None, resize: bool = True, keep_class: bool = True, dots: Dots = NO_DOTS
) -> Value:
    """Put the dimensions of a table in another order."""
    result = aperm(a, perm, resize)
    return set_attrs(result, {"class": get_attr(a, "class")}) if keep_class else result


@builtin("drop")
def drop(x: Value) -> Value:
    """Remove the dimensions that have only one level."""
    dim = dim_of(x)
    if dim is None or 1 not in dim:
        return x
    kept, labels = [axis for axis, size in enumerate(dim) if size != 1], labels_of(x)
    if len(kept) > 1:
        labels = [labels[axis] for axis in kept]
        titles = titles_of(x, kept) if any(part is not None for part in labels) else None
        shape = shape_attrs([dim[axis] for axis in kept], labels, titles)
        return set_attrs(x, {"dimnames": None} | shape)
    candidates = [labels[kept[0]]] if kept else [part for part in labels if part is not None]
    names = candidates[0] if len(candidates) == 1 else None
    return set_attrs(x, {"dim": None, "dimnames": None, "names": names})


def _diagonal_of(x: Vector, use_names: bool) -> Value:
    diagonal = cells(x).diagonal()
    rows, columns = (as_strings(part)[: len(diagonal)] for part in labels_of(x))
    named = use_names and rows and rows == columns
    return from_cells(type(x), diagonal.copy(), {"names": Character(rows)} if named else None)


@builtin("diag")
def diag(
    x: Value = MISSING, nrow: Value = MISSING, ncol: Value = MISSING, names: bool = True
) -> Value:
    """The diagonal of a matrix, or a matrix with a given diagonal.

    x: a matrix, a vector for the diagonal, or the size of an identity matrix.

    Example:
        diag(3)
    """
    sized = nrow is not MISSING or ncol is not MISSING
    if is_matrix(x):
        if sized:
            raise RError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        return _diagonal_of(x, names)
    if len(dim_of(x) or ()) > 2:
        raise RError("'x' is an array, but not one-dimensional.")
    if x is MISSING:
        x = 1.0
    elif length_of(x) == 1 and not sized:
        x, nrow = 1.0, x if type(x) in (int, float) and 0 <= x <= INT_MAX else coerce(x, Integer)
    rows = length_of(x) if nrow is MISSING else _extent(nrow, "nrow")
    columns = rows if ncol is MISSING else _extent(ncol, "ncol")
    if type(values := box(x)) not in (Logical, Integer, Complex, Raw):
        values = coerce(values, Double)
    count = min(rows, columns)
    if count and not len(values):
        raise RError("'x' must have positive length")
    data = np.zeros(rows * columns, values.dtype)
    data[: count * (rows + 1) : rows + 1] = recycle(values.data, count)
    return type(values)(data, shape_attrs((rows, columns)))


@builtin("diag<-")
def set_diag(x: Value, value: Value) -> Value:
    """Replace the diagonal of a matrix."""
    dim = as_integers(call("dim", x))
    if len(dim) != 2:
        raise RError("only matrix diagonals can be replaced")
    if length_of(value) not in (1, min(dim)):
        raise RError("replacement diagonal has wrong length")
    positions = np.arange(1, min(dim) + 1)
    return call("[<-", x, np.column_stack([positions, positions]), value=value)


@builtin("mat.or.vec")
def matrix_or_vector(nr: Value, nc: int) -> Value:
    """A matrix of zeros, or a vector of them where there is one column."""
    return call("numeric", nr) if nc == 1 else call("matrix", 0.0, nr, nc)


@builtin(".row", ".col")
def positions_in_shape(ctx: Context, dim: Value) -> Value:
    """`row` or `col` for a matrix of the given dimensions."""
    return call(ctx.function.name[1:], call("array", NA, dim))
