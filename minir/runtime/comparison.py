"""R's comparison and logical operators, without dispatch."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import (
    MISSING,
    NA,
    NA_INTEGER,
    Array,
    Atomic,
    Call,
    Character,
    Complex,
    Double,
    Integer,
    List,
    Logical,
    Raw,
    RError,
    Symbol,
    Value,
    Vector,
    as_logicals,
    box,
    coerce,
    current,
    keep_attrs,
    recycle,
    unbox,
)
from minir.values.collation import collation_key
from minir.values.storage import any_missing

from .operands import aligned, result_attrs

Operator = Callable[[Value, Value], Value]

_TRUTH_TYPES = {Logical, Integer, Double, Complex}


def _comparable(value: Value, name: str) -> Vector:
    if type(value) is Symbol:
        return Character([value.name])
    if value is MISSING:
        return Character([""])
    if type(value) is Call:
        return Character([current().call("deparse1", value)])
    vector = Logical(()) if value is None else box(value)
    if not isinstance(vector, Vector):
        raise RError(f"comparison ({name}) is possible only for atomic and list types")
    return vector


def _common_type(x: Vector, y: Vector) -> tuple[Atomic, Atomic]:
    kinds = [type(vector) for vector in (x, y) if isinstance(vector, Atomic)]
    if not kinds:
        raise RError("comparison of these types is not implemented")
    target = max(kinds, key=lambda kind: kind.rank)
    return coerce(x, target), coerce(y, target)


def _collation_keys(vector: Atomic) -> Array:
    texts = vector.data.tolist()
    keys = {text: collation_key(text or "") for text in set(texts)}
    return np.array([keys[text] for text in texts], object)


def _comparison(name: str, compare: Callable[[Any, Any], Any]) -> Operator:
    orders = name not in ("==", "!=")

    def general(x: Value, y: Value) -> Value:
        x, y = _comparable(x, name), _comparable(y, name)
        attrs = result_attrs(x, y, False) if x.attrs or y.attrs else None
        if not len(x.data) or not len(y.data):
            return Logical((), attrs)
        if isinstance(x, List) or (type(x) is not type(y) and {type(x), type(y)} - _TRUTH_TYPES):
            x, y = _common_type(x, y)
        if orders and Complex in (type(x), type(y)):
            raise RError("invalid comparison with complex values")
        if orders and type(x) is Character:
            truth = compare(*aligned(_collation_keys(x), _collation_keys(y)))
        else:
            truth = compare(*aligned(x.data, y.data))
        truth = truth.astype(np.int32)
        for operand in (x, y):
            if any_missing(operand):
                truth[recycle(operand.missing(), len(truth))] = NA_INTEGER
        return unbox(Logical(truth, attrs))

    def operate(x: Value, y: Value) -> Value:
        left, right = type(x), type(y)
        if right is float or right is int or right is bool:
            if left is float or left is int or left is bool:
                return compare(x, y) if x == x and y == y else NA
            if (
                (left is Double or left is Integer)
                and not x.attrs
                and y == y
                and not any_missing(x)
            ):
                return Logical(compare(x.data, y))
        elif left is right and (left is Double or left is Integer):
            is_plain = not (x.attrs or y.attrs or any_missing(x) or any_missing(y))
            if is_plain and len(x.data) == len(y.data):
                return Logical(compare(x.data, y.data))
        elif left is Character and right is str:
            if not (orders or x.attrs or any_missing(x)):
                return Logical(compare(x.data, np.array(y, object)))
        elif left is str and right is str:
            return compare(collation_key(x), collation_key(y)) if orders else compare(x, y)
        return general(x, y)

    return operate


COMPARISONS: dict[str, Operator] = {
    "==": _comparison("==", operator.eq),
    "!=": _comparison("!=", operator.ne),
    "<": _comparison("<", operator.lt),
    ">": _comparison(">", operator.gt),
    "<=": _comparison("<=", operator.le),
    ">=": _comparison(">=", operator.ge),
}


def _connective(combine: Callable[[Any, Any], Any], decisive: int) -> Operator:
    """`&` or `|`; one `decisive` operand settles the result even when the other is NA."""

    def operate(x: Value, y: Value) -> Value:
        if type(x) is bool and type(y) is bool:
            return combine(x, y)
        if type(x) is not Logical or type(y) is not Logical:
            x, y = (Logical(()) if operand is None else box(operand) for operand in (x, y))
            if type(x) is Raw and type(y) is Raw:
                return Raw(combine(*aligned(x.data, y.data)), result_attrs(x, y, False))
            if type(x) not in _TRUTH_TYPES or type(y) not in _TRUTH_TYPES:
                raise RError("operations are possible only for numeric, logical or complex types")
            x, y = coerce(x, Logical), coerce(y, Logical)
        attrs = result_attrs(x, y, False) if x.attrs or y.attrs else None
        left, right = aligned(x.data, y.data)
        truth = combine(left, right)
        if any_missing(x) or any_missing(y):
            truth[(left < 0) | (right < 0)] = NA_INTEGER
            truth[(left == decisive) | (right == decisive)] = decisive
        return unbox(Logical(truth, attrs))

    return operate


logical_and = _connective(operator.and_, 0)
logical_or = _connective(operator.or_, 1)


def logical_not(x: Value) -> Value:
    if type(x) is bool:
        return not x
    vector = box(x)
    if type(vector) is Raw:
        return Raw(~vector.data, vector.attrs)
    if type(vector) not in _TRUTH_TYPES:
        if isinstance(vector, Vector) and not len(vector):
            return Logical(())
        raise RError("invalid argument type")
    truth = as_logicals(vector)
    attrs = vector.attrs if type(vector) is Logical else keep_attrs(vector)
    flipped = truth ^ 1
    if any_missing(vector):
        flipped[truth < 0] = NA_INTEGER
    return unbox(Logical(flipped, attrs))
