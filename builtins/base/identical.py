"""Exact equality of whole objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minir.runtime import Builtin, builtin
from minir.values import (
    Array,
    Atomic,
    Call,
    Closure,
    Complex,
    Double,
    List,
    S4Object,
    Value,
    attrs_of,
    box,
    get_attr,
    na_real_mask,
    row_names_of,
    unsupported,
)


class Strictness(NamedTuple):
    zeros_alike: bool = True
    nans_alike: bool = True
    any_attribute_order: bool = True
    any_environment: bool = False


_USUAL = Strictness()


def _same_doubles(x: Array, y: Array, rules: Strictness) -> bool:
    if rules.zeros_alike:
        at = (x != y).tobytes().find(1)
        if at < 0 or x[at] == x[at]:
            return at < 0
    x, y = np.ascontiguousarray(x), np.ascontiguousarray(y)
    same_bits = x.view(np.int64) == y.view(np.int64)
    same = same_bits | (x == y) if rules.zeros_alike else same_bits
    if same.all() or not rules.nans_alike:
        return bool(same.all())
    return bool((same | (np.isnan(x) & np.isnan(y) & (na_real_mask(x) == na_real_mask(y)))).all())


def _same_elements(x: Sequence[Value], y: Sequence[Value], rules: Strictness) -> bool:
    return len(x) == len(y) and all(is_identical(a, b, rules) for a, b in zip(x, y, strict=True))


def _same_attributes(x: Value, y: Value, rules: Strictness) -> bool:
    left, right = (
        {name: value for name, value in attrs_of(side).items() if name != "srcref"}
        for side in (x, y)
    )
    if left.keys() != right.keys() or not (rules.any_attribute_order or list(left) == list(right)):
        return False
    if "row.names" in left:
        left["row.names"], right["row.names"] = row_names_of(x), row_names_of(y)
    return all(is_identical(value, right[name], rules) for name, value in left.items())


def is_identical(x: Value, y: Value, rules: Strictness = _USUAL) -> bool:
    """R's `identical`."""
    if x is y or (type(x) is type(y) and type(x) in (str, int, bool)):
        return x is y or x == y
    if type(x) is float is type(y) and x == x and rules.zeros_alike:
        return x == y
    x, y = box(x), box(y)
    if type(x) is not type(y):
        return False
    if (attrs_of(x) or attrs_of(y)) and not _same_attributes(x, y, rules):
        return False
    if isinstance(x, Atomic):
        if len(x.data) != len(y.data):
            return False
        if type(x) is Double:
            return _same_doubles(x.data, y.data, rules)
        if type(x) is Complex:
            return all(_same_doubles(f(x.data), f(y.data), rules) for f in (np.real, np.imag))
        return not np.count_nonzero(x.data != y.data)
    if isinstance(x, List):
        return _same_elements(x.data, y.data, rules)
    if type(x) is Call:
        parts = (x.function, *x.args), (y.function, *y.args)
        return x.names == y.names and _same_elements(*parts, rules)
    if type(x) is Closure:
        parts = ([*f.formals().values(), f.definition.body] for f in (x, y))
        return (
            (rules.any_environment or x.env is y.env)
            and list(x.formals()) == list(y.formals())
            and _same_elements(next(parts), next(parts), rules)
        )
    return x.function is y.function if type(x) is Builtin else type(x) is S4Object


@builtin("identical")
def identical(
    x: Value,
    y: Value,
    num_eq: bool = True,
    single_NA: bool = True,
    attrib_as_set: bool = True,
    ignore_bytecode: bool = True,
    ignore_environment: bool = False,
    ignore_srcref: bool = True,
    extptr_as_ref: bool = False,
) -> bool:
    """Whether two objects are exactly alike, in type and attributes too.

    x: any object.
    y: another.

    Example:
        identical(c(1, 2), 1:2)
    """
    if not ignore_srcref and any(get_attr(side, "srcref") is not None for side in (x, y)):
        raise unsupported("'ignore.srcref = FALSE' for functions that keep their source")
    rules = num_eq, single_NA, attrib_as_set, ignore_environment
    return is_identical(x, y, _USUAL if rules == _USUAL else Strictness(*rules))
