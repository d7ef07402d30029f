"""The indexing operators as functions."""

from __future__ import annotations

from minir.runtime import Promise, builtin, call
from minir.runtime.extraction import extract, extract_field, extract_one
from minir.runtime.replacement import replace, replace_field, replace_one
from minir.values import MISSING, NO_DOTS, Dots, RError, Symbol, Value, as_logicals, type_of


def _is_on(option: Value) -> bool:
    return option is True or as_logicals(option)[:1].tolist() != [0]


def _object_and_subscripts(values: list[Value]) -> tuple[Value, list[Value]]:
    """Arguments count by position alone, so that `counts[x = 1, y = 2]` works."""
    return values[0] if values else None, values[1:]


def _replacement_parts(dots: Dots, value: Value) -> tuple[Value, list[Value], Value]:
    """The new value is the last argument, whether or not it is named."""
    if value is not MISSING or not dots.values:
        return *_object_and_subscripts(dots.values), value
    return *_object_and_subscripts(dots.values[:-1]), dots.values[-1]


def _field_name(name: Promise) -> str:
    if type(name.expr) is Symbol:
        return name.expr.name
    if type(name.expr) is str:
        return name.expr
    raise RError(f"invalid subscript type '{type_of(name.expr)}'")


@builtin(".subset", primitive=True)
@builtin("[", dispatch="internal", primitive=True)
def subset(dots: Dots = NO_DOTS, drop: Value = True) -> Value:
    """Pick elements by position, name or condition.

    ...: the object, then a subscript for each dimension. Negative positions leave elements out.
    drop: whether dimensions of extent one disappear.

    Example:
        x <- c(a = 10, b = 20, c = 30)
        x[x > 10]
    """
    return extract(*_object_and_subscripts(dots.values), _is_on(drop))


@builtin(".subset2", primitive=True)
@builtin("[[", dispatch="internal", primitive=True)
def element(dots: Dots = NO_DOTS, exact: Value = True, drop: Value = True) -> Value:
    """Take out a single element.

    ...: a list, vector or environment, then a position or name.
    exact: FALSE lets the start of a name match.

    Example:
        list(a = 1:3, b = "z")[["a"]]
    """
    is_exact = exact is True or as_logicals(exact)[:1].tolist() == [1]
    return extract_one(*_object_and_subscripts(dots.values), is_exact)


@builtin("$", dispatch="internal", primitive=True)
def dollar(x: Value, name: Promise) -> Value:
    """Take out an element of a list, a column of a data frame or a variable, by name."""
    return extract_field(x, _field_name(name))


@builtin("[<-", dispatch="internal", primitive=True)
def assign_subset(dots: Dots = NO_DOTS, value: Value = MISSING) -> Value:
    """Replace the elements that subscripts pick."""
    return replace(*_replacement_parts(dots, value))


@builtin("[[<-", dispatch="internal", primitive=True)
def assign_element(dots: Dots = NO_DOTS, value: Value = MISSING) -> Value:
    """Replace a single element; in a list, NULL removes it."""
    return replace_one(*_replacement_parts(dots, value))


@builtin("$<-", dispatch="internal", primitive=True)
def assign_dollar(x: Value, name: Promise, value: Value) -> Value:
    """Replace or add an element by name; in a list, NULL removes it."""
    return replace_field(x, _field_name(name), value)


@builtin("getElement")
def get_element(object: Value, name: Value) -> Value:
    """The element, or the slot, of exactly this name."""
    return call("slot" if type_of(object) == "S4" else "[[", object, name)
