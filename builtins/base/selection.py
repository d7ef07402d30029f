"""Choosing elements by a condition."""

from __future__ import annotations

import numpy as np

from minir.runtime import Promise, builtin, call
from minir.runtime.extraction import gather
from minir.runtime.replacement import replace
from minir.values import (
    BOXES,
    NA_INTEGER,
    Array,
    Atomic,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_bool,
    box,
    coerce,
    dim_of,
    get_attr,
    is_atomic,
    is_factor,
    names_of,
    recycle,
    set_attrs,
    set_names,
    type_of,
    warn,
)
from minir.values.storage import all_missing


@builtin("arrayInd")
def array_indices(
    ind: Integer, _dim: Integer, _dimnames: Value = None, useNames: bool = False
) -> Value:
    """The row, column and further subscripts of positions in an array."""
    if not _dim:
        raise RError("'.dim' must give the extent of at least one dimension")
    columns: list[Array] = []
    rest, unknown = ind.data.astype(np.int64) - 1, ind.missing()
    for extent in _dim.data.tolist():
        unknown = unknown | (extent in (0, NA_INTEGER))
        rest, place = np.divmod(rest, max(extent, 1))
        columns.append(np.where(unknown, NA_INTEGER, place + 1))
    rank = len(columns)
    result = Integer(np.concatenate(columns), {"dim": Integer([len(ind), rank])})
    if not useNames:
        return result
    titles = names_of(_dimnames)
    if not titles or not any(titles):
        titles = ["row", "col"] if rank == 2 else [f"dim{axis + 1}" for axis in range(rank)]
    rows = _dimnames.data[0] if _dimnames and len(ind) else None
    rows = rows and gather(box(rows), np.maximum(columns[0], 0) - 1)
    return set_attrs(result, {"dimnames": List([rows, Character(titles)])})


@builtin("which")
def which(x: Value, arr_ind: Value = False, useNames: bool = True) -> Value:
    """The positions at which a condition is TRUE.

    x: a logical vector or matrix; NA counts as FALSE.
    arr.ind: whether to give a matrix's rows and columns.
    useNames: whether to keep names.

    Example:
        which(c(5, 12, 8, 20) > 10)
    """
    vector = box(x)
    if type(vector) is not Logical:
        raise RError("argument to 'which' is not logical")
    positions = (vector.data > 0).nonzero()[0]
    result = Integer(positions + 1)
    if not vector.attrs:
        return result
    if (dim := dim_of(vector)) and as_bool(arr_ind, "arr.ind"):
        return array_indices(result, Integer(dim), get_attr(vector, "dimnames"), useNames)
    names = names_of(vector)
    return set_names(result, Character(names).data[positions]) if names and useNames else result


def _branch(value: Value, length: int) -> Vector:
    """A branch of `ifelse` as a plain vector, of this length or of length one."""
    vector = box(value)
    if vector is None:
        warn("'x' is NULL so the result will be NULL")
        raise RError("replacement has length zero")
    if not isinstance(vector, Vector):
        raise RError(f"attempt to replicate an object of type '{type_of(value)}'")
    if not len(vector.data):
        return all_missing(type(vector), 1)
    if len(vector.data) in (1, length):
        return vector
    return gather(vector, recycle(np.arange(len(vector.data)), length))


@builtin("ifelse")
def ifelse(test: Value, yes: Promise, no: Promise) -> Value:
    """For each element of a condition, one value where it is TRUE and another where FALSE.

    test: the condition; NA gives NA.
    yes: the values for TRUE.
    no: the values for FALSE.

    Example:
        ifelse(c(45, 80) >= 50, "pass", "fail")
    """
    if type(test) is bool:
        value = (yes if test else no).force()
        if type(value) in BOXES:
            return value
    if type(test) is not Logical:
        if is_factor(test):
            raise RError("invalid to change the storage mode of a factor")
        test = coerce(test, Logical) if is_atomic(test) else box(call("as.logical", test))
    length = len(test.data)
    masks = (test.data > 0, test.data == 0)
    counts = [np.count_nonzero(mask) for mask in masks]
    taken = [
        (mask, _branch(promise.force(), length))
        for mask, count, promise in zip(masks, counts, (yes, no), strict=True)
        if count
    ]
    if len(taken) == 2:
        first, second = taken[0][1], taken[1][1]
        if type(first) is type(second) and isinstance(first, Atomic):
            chosen = np.where(masks[0], first.data, second.data)
            if sum(counts) < length:
                chosen[test.data < 0] = first.na
            return type(first)(chosen, test.attrs)
    result = test
    for mask, branch in taken:
        positions = mask.nonzero()[0]
        values = branch if len(branch.data) == 1 else gather(branch, positions)
        result = replace(result, [Integer(positions + 1)], values)
    return result


@builtin("replace")
def replace_(x: Promise, list: Promise, values: Value) -> Value:
    """A copy of a vector with some elements replaced.

    x: a vector.
    list: the subscript that picks them.
    values: the new values.

    Example:
        replace(1:5, 2, 0)
    """
    return call("[<-", x.force(), list.force(), value=values)  # R's order, for random draws.
