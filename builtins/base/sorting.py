"""Sorting and ranking."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, call_with
from minir.runtime.extraction import extract
from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    NO_DOTS,
    Atomic,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Raw,
    RError,
    Value,
    Vector,
    as_bool,
    as_doubles,
    as_integers,
    as_logicals,
    as_strings,
    box,
    get_attr,
    inherits,
    is_atomic,
    is_call,
    is_character,
    is_data_frame,
    is_factor,
    is_object,
    keep_attrs,
    length_of,
    make_list,
    names_of,
    row_count,
    set_names,
)
from minir.values.storage import any_missing

from .conversion import dispatched_length
from .ordering import (
    average_ranks,
    order_positions,
    partial_order,
    sort_key,
    sorted_values,
    stable_order,
    tie_bounds,
)

Method = Literal["auto", "shell", "quick", "radix"]


def _na_placement(na_last: Value) -> bool | None:
    truth = as_logicals(na_last).tolist()
    if not truth:
        raise RError("invalid 'na.last' value")
    return None if truth[0] == NA_INTEGER else bool(truth[0])


@builtin("order")
def order(
    dots: Dots = NO_DOTS,
    na_last: Value = True,
    decreasing: Value = False,
    method: Literal["auto", "shell", "radix"] = "auto",
) -> Value:
    """The positions that put a vector in order; `d[order(d$x), ]` sorts a data frame.

    ...: the vector to sort by, then others that break its ties.
    na.last: where missing values go: TRUE last, FALSE first, NA nowhere.
    decreasing: whether the greatest come first.
    method: "radix" compares strings by character code.

    Example:
        order(c(30, 10, 20))
    """
    keys = dots.values
    if not keys:
        return None
    for number, key in enumerate(keys, 1):
        if not isinstance(box(key), Vector):
            raise RError(f"argument {number} is not a vector")
    if type(decreasing) is not bool:
        directions = as_logicals(decreasing).tolist()
        if not directions or NA_INTEGER in directions:
            raise RError("'decreasing' elements must be TRUE or FALSE")
        if len(directions) not in (1, len(keys)):
            raise RError("length(decreasing) must match the number of order arguments")
        decreasing = [bool(direction) for direction in directions * len(keys)][: len(keys)]
    placement = True if na_last is True else _na_placement(na_last)
    return Integer(order_positions(keys, decreasing, placement, method != "radix") + 1)


@builtin("sort.list")
def sort_list(
    ctx: Context,
    x: Value,
    partial: Value = None,
    na_last: Value = True,
    decreasing: bool = False,
    method: Method = "auto",
) -> Integer:
    """The positions that put one vector in order."""
    if ctx.dispatch:
        # The name makes this look like the method of `sort` for a list.
        raise RError("'x' must be atomic")
    if partial is not None:
        raise RError("argument 'partial != NULL' is not used (yet)")
    if not is_atomic(x) and not is_object(x):
        raise RError(
            "'x' must be atomic for 'sort.list', method \"shell\" and \"quick\"\n"
            "Have you called 'sort' on a list?"
        )
    return Integer(order_positions([x], decreasing, _na_placement(na_last), method != "radix") + 1)


def _sort_partly(vector: Atomic, places: list[int], na_last: bool | None) -> Atomic:
    present, absent = (~vector.missing()).nonzero()[0], vector.missing().nonzero()[0]
    for place in places:
        if not 1 <= place <= len(present):
            raise RError(f"'partial' index {place} outside bounds")
    positions = present[partial_order(sort_key(vector.take(present)), [at - 1 for at in places])]
    if na_last is not None:
        positions = np.concatenate((positions, absent) if na_last else (absent, positions))
    return vector.take(positions)


@builtin("sort.int")
def sort_int(
    x: Value,
    partial: Value = None,
    na_last: Value = NA,
    decreasing: bool = False,
    method: Method = "auto",
    index_return: bool = False,
) -> Value:
    """Sort a plain vector; `index.return` gives the positions too."""
    if x is None:
        return None
    vector = box(x)
    if not isinstance(vector, Atomic):
        raise RError("'x' must be atomic")
    placement = None if na_last is NA else _na_placement(na_last)
    if type(vector) is Raw:
        raise RError("raw vectors cannot be sorted")
    if partial is not None:
        if decreasing or index_return or is_factor(x):
            raise RError("unsupported options for partial sorting")
        return _sort_partly(vector, as_integers(partial).tolist(), placement)
    if not vector.attrs and placement is None and not index_return:
        return sorted_values(vector, decreasing, method != "radix")
    positions = order_positions([vector], decreasing, placement, method != "radix")
    result = call("[", x, positions + 1) if is_object(x) else extract(x, [Integer(positions + 1)])
    if not index_return:
        return result
    if placement is None and any_missing(vector):
        positions = positions - vector.missing().cumsum()[positions]
    return make_list({"x": result, "ix": positions + 1})


@builtin("sort", dispatch="generic")
def sort(x: Value, decreasing: Value = False, na_last: Value = NA, dots: Dots = NO_DOTS) -> Value:
    """The elements in order.

    x: a vector, factor or table.
    decreasing: whether the greatest come first.
    na.last: where missing values go: TRUE last, FALSE first, NA nowhere.

    Example:
        sort(c(3, 1, 2), decreasing = TRUE)
    """
    if type(decreasing) is not bool and (type(decreasing) is not Logical or len(decreasing) != 1):
        raise RError(
            "'decreasing' must be a length-1 logical vector.\nDid you intend to set 'partial'?"
        )
    if is_object(x):
        return call("[", x, order(Dots([x]), na_last, decreasing))
    if dots or type(decreasing) is not bool:
        return call("sort.int", x, dots, na_last=na_last, decreasing=decreasing)
    return sort_int(x, None, na_last, decreasing)


@builtin("sort_by.data.frame")
@builtin("sort_by", dispatch="generic")
def sort_by(x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """Sort a vector, or the rows of a data frame, by other variables."""
    if not is_data_frame(x):
        return call("[", x, call("order", Dots(y.data if isinstance(y, List) else [y]), dots))
    if inherits(y, "formula"):
        if is_call(y.args[-1], "list"):
            y = call("eval", y.args[-1], x, get_attr(y, ".Environment"))
        else:
            y = call("model.frame", y, x, na_action=None)
    rows = call("order", Dots(y.data if isinstance(y, List) else [y]), dots)
    return call_with("[", [x, rows, MISSING, False], ("", "", "", "drop"))


def _ranks_by_comparison(x: Value) -> Integer:
    """The ranks of an object's elements, from its own `==` and `>` methods."""
    elements = [call("[", x, at + 1) for at in range(dispatched_length(x))]

    def compare(left: int, right: int) -> int:
        if as_bool(call("==", elements[left], elements[right])):
            return 0
        return 1 if as_bool(call(">", elements[left], elements[right])) else -1

    ascending = sorted(range(len(elements)), key=cmp_to_key(compare))
    ranks = np.ones(len(elements), np.int32)
    for place, (previous, at) in enumerate(zip(ascending, ascending[1:], strict=False), 2):
        ranks[at] = place if compare(previous, at) else ranks[previous]
    return Integer(ranks)


@builtin("xtfrm.default")
@builtin("xtfrm", dispatch="internal", primitive=True)
def xtfrm(x: Value) -> Value:
    """Numbers that sort as an object's elements do."""
    if is_data_frame(x):
        raise RError("cannot xtfrm data frames")
    vector = box(x)
    if type(vector) in (Double, Integer):
        return vector.with_attrs(None if is_factor(x) else keep_attrs(x))
    if isinstance(vector, List) and is_object(x):
        return _ranks_by_comparison(x)
    return rank(vector.with_attrs(None), "keep", "min") if vector else Integer(())


@builtin("rank")
def rank(
    x: Value,
    na_last: Value = True,
    ties_method: Literal["average", "first", "last", "random", "max", "min"] = "average",
) -> Value:
    """The place of each value in sorted order.

    x: a vector.
    na.last: how missing values rank: TRUE last, FALSE first, NA left out, "keep" as NA.
    ties.method: what equal values get; by default the mean of their places.

    Example:
        rank(c(10, 30, 20, 20))
    """
    if isinstance(x, List) and not is_object(x):
        raise RError("unimplemented type 'list' in 'greater'\n")
    if is_data_frame(x) and row_count(x) == 1:
        x = call("unlist", x)
    key = sort_key(Logical(()) if x is None else x)
    missing = np.isnan(key)
    key = key[~missing]
    if ties_method == "average":
        ranks = average_ranks(key)
    elif ties_method in ("min", "max"):
        ranks = tie_bounds(key)[ties_method == "max"]
    else:
        if ties_method == "random":
            ascending = np.lexsort((as_doubles(call("runif", len(key))), key))
        elif ties_method == "last":
            ascending = len(key) - 1 - stable_order(key[::-1])
        else:
            ascending = stable_order(key)
        ranks = np.empty(len(key), np.int32)
        ranks[ascending] = np.arange(1, len(key) + 1)
    result_type = Double if ties_method == "average" else Integer
    names = names_of(x)
    gaps = len(missing) - len(key)
    if not gaps:
        return set_names(result_type(ranks), names)
    keeps = is_character(na_last) and as_strings(na_last) == ["keep"]
    placement = keeps or _na_placement(na_last)
    if placement is None:
        return set_names(result_type(ranks), names and np.array(names, object)[~missing])
    full = np.empty(len(missing), result_type.dtype)
    full[~missing] = ranks if placement else ranks + gaps
    full[missing] = result_type.na if keeps else np.arange(1, gaps + 1) + placement * len(key)
    return set_names(result_type(full), names)


@builtin("is.unsorted")
def is_unsorted(x: Value, na_rm: bool = False, strictly: bool = False) -> Value:
    """Whether any element is smaller than the one before it."""
    if length_of(x) <= 1:
        return False
    if not is_atomic(x) and not is_object(x):
        return NA
    key = sort_key(x)
    if np.isnan(key).any():
        if not na_rm:
            return NA
        key = key[~np.isnan(key)]
    return bool((key[1:] <= key[:-1] if strictly else key[1:] < key[:-1]).any())
