"""`join_by`, and the pairs of rows that meet its inequalities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minir.runtime import builtin
from minir.values import (
    NO_DOTS,
    Array,
    Call,
    Character,
    LazyDots,
    Logical,
    RError,
    Symbol,
    Value,
    as_logicals,
    as_str,
    as_strings,
    field,
    inherits,
    is_call,
    make_list,
    names_of,
    unsupported,
)

from ..base.columns import size_of
from ..base.joining import matching_rows
from ..rlang.quosures import capture_dots, squashed
from ..tibble.vectors import Columns, missing_mask, row_groups, stacked

_TESTS = {">=": np.greater_equal, ">": np.greater, "<=": np.less_equal, "<": np.less}
_RANGES = {
    "between": ((0, ">=", 1), (0, "<=", 2)),
    "within": ((0, ">=", 2), (1, "<=", 3)),
    "overlaps": ((0, "<=", 3), (1, ">=", 2)),
}
_PAIRS_AT_ONCE = 4_000_000


class Condition(NamedTuple):
    x: str
    y: str
    condition: str = "=="
    closest: bool = False


def _compared(left: Value, operator: str, right: Value) -> Condition:
    if is_call(left, "$") and left.args[0] is Symbol("y"):
        left, right, operator = right, left, operator.translate(str.maketrans("<>", "><"))
    names = [as_str(side.args[1] if is_call(side, "$") else side) for side in (left, right)]
    return Condition(names[0], names[1], operator)


def _conditions(expr: Value) -> list[Condition]:
    if type(expr) is not Call:
        return [_compared(expr, "==", expr)]
    name, args = expr.name or "", expr.args
    if name == "closest":
        return [found._replace(closest=True) for found in _conditions(args[0])]
    if name == "==" or name in _TESTS:
        return [_compared(args[0], name, args[1])]
    if name not in _RANGES:
        raise RError("Expressions must use a comparison, closest, between, within or overlaps.")
    if "bounds" in expr.names:
        raise unsupported("the argument 'bounds'")
    return [_compared(args[x], operator, args[y]) for x, operator, y in _RANGES[name]]


@builtin("join_by")
def join_by(dots: LazyDots = NO_DOTS) -> Value:
    """Say how a join matches: `name`, `left == right`, `left >= right`, `closest`, `between`."""
    quos = capture_dots(dots)
    if not quos or any(quo.name for quo in quos):
        raise RError("Must supply unnamed expressions.\nℹ Did you use `=` instead of `==`?")
    found = [condition for quo in quos for condition in _conditions(squashed(quo.expr))]
    parts = zip(Condition._fields, zip(*found, strict=True), strict=True)
    return make_list(
        {name: (Logical if name == "closest" else Character)(part) for name, part in parts},
        "dplyr_join_by",
    )


def conditions_of(by: Value) -> list[Condition]:
    if inherits(by, "dplyr_join_by"):
        texts = [as_strings(field(by, name)) for name in Condition._fields[:3]]
        closest = as_logicals(field(by, "closest")).tolist()
        return [Condition(*row) for row in zip(*texts, closest, strict=True)]
    names = as_strings(by)
    labels = names_of(by) or names
    return [Condition(own or name, name) for own, name in zip(labels, names, strict=True)]


def unequal_matches(
    probes: Array, table: Array, count: int, tests: list[Condition], left: Columns, right: Columns
) -> tuple[Array, Array]:
    """The pairs of rows with equal codes that also meet some inequalities."""
    ranks: list[Array] = []
    for test in tests:
        both = stacked([left[test.x], right[test.y]], test.x)
        ranks.append(
            np.where(missing_mask(both), np.nan, row_groups([both], size_of(both), True)[0])
        )
    size, step = len(probes), max(_PAIRS_AT_ONCE // int(np.bincount(table).max(initial=1)), 1)
    pairs = [np.empty((2, 0), np.intp)]
    for start in range(0, size, step):
        rows, found = matching_rows(probes[start : start + step], table, count)
        pair = np.stack([rows + start, found])
        for test, rank in zip(tests, ranks, strict=True):
            pair = pair[:, _TESTS[test.condition](rank[pair[0]], rank[pair[1] + size])]
        for test, rank in zip(tests, ranks, strict=True):
            if test.closest:
                gaps, least = np.abs(rank[pair[0]] - rank[pair[1] + size]), np.full(size, np.inf)
                np.minimum.at(least, pair[0], gaps)
                pair = pair[:, gaps == least[pair[0]]]
        pairs.append(pair)
    rows, found = np.concatenate(pairs, axis=1)
    return rows, found
