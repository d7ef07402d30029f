"""Joining two data frames on common columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from minir.formatting.strings import quoted_list
from minir.runtime import Promise, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    as_bool,
    as_integers,
    as_strings,
    automatic_rows,
    box,
    current,
    is_character,
    is_factor,
    is_numeric,
    length_of,
    make_frame,
    row_count,
    row_names_of,
    warn,
)

from .columns import column_names, rebuilt, take_rows
from .data_frame import as_is
from .frame_binding import stack_columns
from .grouping import distinct_values
from .hashing import match_positions
from .joining import matching_rows, shared_keys
from .ordering import order_positions, stable_order
from .paste import texts_of


def _shell_order(keys: Array) -> Array:
    """The order in which Shell's sort, with Knuth's gaps, leaves whole numbers from zero up.

    It is not stable, and decides the order of the rows that share a key in R's `merge`. A pass
    sorts each chain of elements a gap apart, so all its chains are sorted at once, as matrix rows.
    """
    count = len(keys)
    gap = 1
    while gap <= count // 9:
        gap = 3 * gap + 1
    top = int(keys.max(initial=0)) + 1
    order = np.arange(count, dtype=np.int32)
    keys = keys.astype(np.int32)
    while gap:
        length = -(-count // gap)
        bits = length.bit_length()
        chains = np.full(length * gap, top, np.int32 if top << bits < 2**30 else np.int64)
        chains[:count] = keys
        chains = np.ascontiguousarray(chains.reshape(length, gap).T)
        chains <<= bits
        chains |= np.arange(length, dtype=chains.dtype)
        chains.sort()
        packed = chains.T.copy()
        keys = packed.ravel()[:count] >> bits
        packed &= (1 << bits) - 1
        packed *= gap
        packed += np.arange(gap, dtype=packed.dtype)
        order = order.take(packed.ravel()[:count])
        gap //= 3
    return order


def _key_order(keys: Array, keep_lone: bool) -> tuple[Array, Array]:
    """The rows whose key is 0, which match nothing, and the others in the order of their keys."""
    sizes = np.bincount(keys, minlength=1)
    tied = sizes[0 if keep_lone else 1 :].max(initial=0) > 1
    order = _shell_order(keys) if tied else stable_order(keys)
    return order[: sizes[0] if keep_lone else 0], order[sizes[0] :]


def _key_columns(by: Value, frame: List) -> list[int]:
    """The key's columns; -1 stands for the row names."""
    if by is None:
        return []
    names, by = column_names(frame), box(by)
    if is_character(by) or is_factor(by):
        known = ["row.names", *names]
        wanted = as_strings(by)
        wrong = sum(known.count(name) != 1 for name in wanted)
        if wrong:
            what = "a uniquely valid column" if wrong == 1 else "uniquely valid columns"
            raise RError(f"'by' must specify {what}")
        picked = [known.index(name) - 1 for name in wanted]
    elif is_numeric(by):
        picked = [number - 1 for number in as_integers(by).tolist()]
        if any(not -1 <= at < len(names) for at in picked):
            raise RError("'by' must match numbers of columns")
    elif type(by) is Logical:
        if len(by) != len(names):
            raise RError("'by' must match number of columns")
        picked = (by.data == 1).nonzero()[0].tolist()
    else:
        raise RError("'by' must specify one or more columns as numbers, names or logical")
    return list(dict.fromkeys(picked))


def _with_row_names(frame: List, keys: list[int]) -> tuple[List, list[int]]:
    if -1 not in keys:
        return frame, keys
    labels = as_is(Character(as_strings(row_names_of(frame))))
    wider = rebuilt(frame, [labels, *frame.data], ["Row.names", *column_names(frame)])
    return wider, [at + 1 for at in keys]


def _key_ranks(columns: list[Value]) -> Array:
    """The order of distinct keys in an inner join: a factor, or several columns, sort as text."""
    if len(columns) == 1:
        key = Character(texts_of(columns[0])) if is_factor(columns[0]) else columns[0]
        return order_positions([key])
    texts: list[Value] = []
    for column in columns:
        codes, values = distinct_values(column, sort=False)
        texts.append(Character(texts_of(values)).take(codes))
    return order_positions([call("paste", *texts, sep="\r")])


def _paired_rows(
    left: list[Value], right: list[Value], keep: tuple[bool, bool], sort: bool, excluded: Value
) -> tuple[Array, Array, Array]:
    """The result's rows in x and in y (-1 for none), and then the rows of y that stand alone."""
    keys = shared_keys(left, right)
    count = len(keys.firsts)
    common = (keys.firsts < len(keys.left)) & (np.bincount(keys.right, minlength=count) > 0)
    if excluded is not None:
        if len(left) > 1:
            raise RError("'incomparables' is supported only for merging on a single column")
        common[keys.left[match_positions(box(left[0]), box(excluded)) >= 0]] = False
    numbers = common.cumsum() * common
    x_keys, y_keys = numbers.take(keys.left), numbers.take(keys.right)
    x_lone, x_order = _key_order(x_keys, keep[0])
    y_lone, y_order = _key_order(y_keys, keep[1])
    if sort and not len(x_lone) and not len(y_lone):
        ranking = _key_ranks([take_rows(column, keys.firsts[common], False) for column in left])
        ranks = np.zeros(len(ranking) + 1, np.intp)
        ranks[ranking + 1] = np.arange(len(ranking))
        x_order = x_order.take(stable_order(ranks.take(x_keys.take(x_order))))
    x_at, y_at = matching_rows(x_keys.take(x_order), y_keys.take(y_order), count + 1)
    x_rows = np.concatenate([x_order.take(x_at), x_lone])
    return x_rows, np.concatenate([y_order.take(y_at), np.full(len(x_lone), -1)]), y_lone


def _result_names(
    keys: list[Any], x: list[Any], y: list[Any], ends: list[str], no_dups: bool
) -> list[str]:
    clashing = set(x) & set(y)
    names = keys + [name + ends[0] if name in clashing else name for name in x]
    names += [
        name + ends[1] if name in clashing or (no_dups and name in keys) else name for name in y
    ]
    repeated = [name for at, name in enumerate(names) if name in names[:at]]
    if len(repeated) > 1:
        warn(f"column names {quoted_list(repeated)} are duplicated in the result")
    elif repeated:
        warn(f"column name {quoted_list(repeated)} is duplicated in the result")
    return names


def _as_frame(value: Value, name: str) -> List:
    return call("as.data.frame", Promise(Symbol(name), current().calling_env, value))


@builtin("merge", dispatch="generic")
def merge(x: Value, y: Value, dots: Dots = NO_DOTS) -> Value:
    """Join two data frames by pairing the rows that agree in their common columns.

    x, y: the data frames.
    by: the columns to match on; by.x and by.y if their names differ.
    all: whether to keep rows without a partner; all.x and all.y for one side.

    Example:
        merge(data.frame(id = 1:3, age = c(31, 27, 45)), data.frame(id = 2:3, sbp = c(118, 135)))
    """
    return call("merge", _as_frame(x, "x"), _as_frame(y, "y"), dots)


@builtin("merge.data.frame")
def merge_frames(
    x: Value,
    y: Value,
    by: Value = MISSING,
    by_x: Value = MISSING,
    by_y: Value = MISSING,
    all: bool = False,
    all_x: Value = MISSING,
    all_y: Value = MISSING,
    sort: bool = True,
    suffixes: Value = MISSING,
    no_dups: bool = True,
    incomparables: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Join two data frames; see `merge`."""
    x, y = _as_frame(x, "x"), _as_frame(y, "y")
    if by is MISSING:
        by = Character([name for name in dict.fromkeys(column_names(x)) if name in column_names(y)])
    x, x_keys = _with_row_names(x, _key_columns(by if by_x is MISSING else by_x, x))
    y, y_keys = _with_row_names(y, _key_columns(by if by_y is MISSING else by_y, y))
    if len(x_keys) != len(y_keys):
        raise RError("'by.x' and 'by.y' specify different numbers of columns")
    keep = (
        all if all_x is MISSING else as_bool(all_x),
        all if all_y is MISSING else as_bool(all_y),
    )
    left, right = [x.data[at] for at in x_keys], [y.data[at] for at in y_keys]
    if x_keys:
        x_rows, y_rows, y_lone = _paired_rows(left, right, keep, sort, incomparables)
    else:
        y_rows, x_rows = np.indices((row_count(y), row_count(x))).reshape(2, -1)
        y_lone = x_rows[:0]
    keys = [take_rows(column, x_rows, False) for column in left]
    keep = (bool((y_rows < 0).any()), len(y_lone) > 0)
    if len(y_lone):
        lone = [take_rows(column, y_lone, False) for column in right]
        keys = [stack_columns(list(pair)) for pair in zip(keys, lone, strict=True)]
        x_rows = np.concatenate([x_rows, np.full(len(y_lone), -1)])
        y_rows = np.concatenate([y_rows, y_lone])
    if keys and sort and any(keep):
        order = order_positions(keys)
        keys = [take_rows(column, order, False) for column in keys]
        x_rows, y_rows = x_rows.take(order), y_rows.take(order)
    x_rest = [at for at in range(length_of(x)) if at not in x_keys]
    y_rest = [at for at in range(length_of(y)) if at not in y_keys]
    x_names, y_names = column_names(x), column_names(y)
    names = _result_names(
        [x_names[at] for at in x_keys],
        [x_names[at] for at in x_rest],
        [y_names[at] for at in y_rest],
        [".x", ".y"] if suffixes is MISSING else [*as_strings(suffixes), "NA", "NA"],
        no_dups,
    )
    columns = keys + [take_rows(x.data[at], x_rows, keep[1]) for at in x_rest]
    columns += [take_rows(y.data[at], y_rows, keep[0]) for at in y_rest]
    return rebuilt(make_frame({}), columns, names, automatic_rows(len(x_rows)))
