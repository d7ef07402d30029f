"""Near equality of whole objects, with a description of how they differ."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Complex,
    Dots,
    Double,
    Environment,
    Function,
    List,
    RError,
    Value,
    as_doubles,
    as_strings,
    attrs_of,
    box,
    coerce,
    inherits,
    is_atomic,
    is_character,
    is_factor,
    is_numeric,
    length_of,
    make_list,
    names_of,
    type_of,
    unsupported,
)

from .attributes import read_attribute
from .classes import data_class, mode
from .identical import is_identical
from .ordering import sorted_strings
from .source_text import call_text

_TOLERANCE = math.sqrt(EPSILON)


def _verdict(differences: list[str]) -> Value:
    return Character(differences) if differences else True


def _messages(verdict: Value) -> list[str]:
    return as_strings(verdict) if is_character(verdict) else []


def _with(dots: Dots, name: str, value: Value) -> Dots:
    return Dots([*dots.values, value], [*dots.names, name])


def _name_differences(target: Value, current: Value) -> list[str]:
    left, right = names_of(target), names_of(current)
    if left is None and right is None:
        return []
    if left is None or right is None:
        has, lacks = ("target", "current") if right is None else ("current", "target")
        return [f"names for {has} but not for {lacks}"]
    found = _messages(all_equal_character(Character(left), Character(right)))
    return [f"Names: {text}" for text in found]


def _attribute_differences(target: Value, current: Value, dots: Dots) -> list[str]:
    found: list[str] = []
    if mode(target) != mode(current):
        found.append(f"Modes: {mode(target)}, {mode(current)}")
    if length_of(target) != length_of(current):
        found.append(f"Lengths: {length_of(target)}, {length_of(current)}")
    if dots.get("check.names") is not False:
        found += _name_differences(target, current)
    left, right = (
        [
            (name, read_attribute(x, name))
            for name in sorted_strings([*attrs_of(x).keys() - {"names"}])
        ]
        for x in (target, current)
    )
    if (left or right) and dots.get("check.attributes") is not False:
        lists = [make_list(pairs) if pairs else None for pairs in (left, right)]
        nested = _messages(call("all.equal", *lists, dots.without("check.names")))
        found += [f"Attributes: < {text} >" for text in nested]
    return found


@builtin("attr.all.equal")
def attr_all_equal(target: Value, current: Value, dots: Dots = NO_DOTS) -> Value:
    """How the attributes of two objects differ, or NULL."""
    found = _attribute_differences(target, current, dots)
    return Character(found) if found else None


def _class_difference(target: Value, current: Value, check_class: bool) -> list[str]:
    left, right = data_class(target), data_class(current)
    return [f"target is {left}, current is {right}"] if check_class and left != right else []


def _missing_difference(target: Atomic, current: Atomic) -> list[str]:
    left, right = target.missing(), current.missing()
    if (left == right).all():
        return []
    return [f"'is.NA' value mismatch: {right.sum()} in current {left.sum()} in target"]


def _without_lengths(found: list[str]) -> list[str]:
    return [text for text in found if "Lengths" not in text]


@generic("all.equal")
def all_equal(target: Value, current: Value, dots: Dots = NO_DOTS) -> None:
    """TRUE if two objects are equal but for rounding error, or else how they differ.

    target: any object.
    current: the object to compare with it.
    ...: options such as `tolerance` and `check.attributes`.

    Example:
        all.equal(0.1 + 0.2, 0.3)
    """


@builtin("all.equal.numeric")
def all_equal_numeric(
    target: Value,
    current: Value,
    tolerance: Value = _TOLERANCE,
    scale: Value = None,
    countEQ: bool = False,
    formatFUN: Value = MISSING,
    dots: Dots = NO_DOTS,
    check_attributes: bool = True,
    check_class: bool = True,
) -> Value:
    """Compare numbers by their mean relative difference."""
    if not is_numeric(tolerance):
        raise RError("'tolerance' should be numeric")
    if dots.get("giveErr"):
        raise unsupported("giveErr = TRUE")
    options = _with(_with(dots, "tolerance", tolerance), "scale", scale)
    found = _attribute_differences(target, current, options) if check_attributes else []
    if mismatch := _class_difference(target, current, check_class):
        return _verdict(found + mismatch)
    is_complex = type(target) is Complex
    if length_of(target) != length_of(current):
        lengths = f"lengths ({length_of(target)}, {length_of(current)}) differ"
        kind = "Complex" if is_complex else "Numeric"
        return _verdict([*_without_lengths(found), f"{kind}: {lengths}"])
    left, right = (coerce(x, Complex if is_complex else Double) for x in (target, current))
    if mismatch := _missing_difference(left, right):
        return _verdict(found + mismatch)
    differs = (left.data != right.data) & ~left.missing()
    if not differs.any():
        return _verdict(found)
    count = len(differs) if countEQ else differs.sum()
    gaps = np.abs(left.data[differs] - right.data[differs]) / count
    limit = as_doubles(tolerance)[0]
    if scale is None:
        size = np.abs(left.data[~left.missing() if countEQ else differs]).sum() / count
        is_relative = np.isfinite(size) and size > limit
        what, error = ("relative", gaps.sum() / size) if is_relative else ("absolute", gaps.sum())
    else:
        scales = np.resize(as_doubles(scale), len(differs))[differs]
        what = "absolute" if (np.abs(scales - 1) < 1e-7).all() else "scaled"
        error = (gaps / scales).sum()
    if not error <= limit:
        shown = call("format", error) if formatFUN is MISSING else call(formatFUN, error, what)
        found.append(f"Mean {what} {'Mod ' * is_complex}difference: {as_strings(shown)[0]}")
    return _verdict(found)


def _exact_differences(
    target: Value, current: Value, dots: Dots, check_attributes: bool, check_class: bool
) -> Value:
    found = _attribute_differences(target, current, dots) if check_attributes else []
    if mismatch := _class_difference(target, current, check_class):
        return _verdict(found + mismatch)
    is_text = is_character(target)
    m, n = length_of(target), length_of(current)
    shared = min(m, n)
    if m != n:
        scope = (
            f"string compare on first {shared}"
            if is_text
            else f"comparison on first {shared} components"
        )
        found = [*_without_lengths(found), f"Lengths ({m}, {n}) differ ({scope})"]
    if not shared:
        return _verdict(found)
    kind = type(box(target)) if is_atomic(target) else Character
    left, right = (kind(coerce(x, kind).data[:shared]) for x in (target, current))
    if mismatch := _missing_difference(left, right):
        return _verdict(found + mismatch)
    if count := int((left.data != right.data).sum()):
        found.append(f"{count} {'string' if is_text else 'element'} mismatch{'es' * (count > 1)}")
    return _verdict(found)


@builtin("all.equal.character", "all.equal.raw")
def all_equal_character(
    target: Value,
    current: Value,
    dots: Dots = NO_DOTS,
    check_attributes: bool = True,
    check_class: bool = True,
) -> Value:
    """Compare strings, truth values or bytes one by one."""
    return _exact_differences(target, current, dots, check_attributes, check_class)


@builtin("all.equal.factor")
def all_equal_factor(
    target: Value, current: Value, dots: Dots = NO_DOTS, check_attributes: bool = True
) -> Value:
    """Compare factors by their labels."""
    if not is_factor(current):
        return "'current' is not a factor"
    found = _attribute_differences(target, current, dots) if check_attributes else []
    labels = (Character(as_strings(x)) for x in (target, current))
    return _verdict(found + _messages(all_equal_character(next(labels), next(labels))))


@builtin("all.equal.list")
def all_equal_list(
    target: Value,
    current: Value,
    dots: Dots = NO_DOTS,
    check_attributes: bool = True,
    use_names: bool = True,
) -> Value:
    """Compare lists element by element."""
    found = _attribute_differences(target, current, dots) if check_attributes else []
    if not isinstance(current, List) and not isinstance(box(current), Atomic):
        return _verdict([*found, "current is not list-like"])
    left, right = coerce(target, List).data, coerce(current, List).data
    if len(left) != len(right):
        shared = min(len(left), len(right))
        found = [
            *_without_lengths(found),
            f"Length mismatch: comparison on first {shared} components",
        ]
    names, other_names = names_of(target), names_of(current)
    options = _with(_with(dots, "check.attributes", check_attributes), "use.names", use_names)
    for at, pair in enumerate(zip(left, right, strict=False)):
        is_named = use_names and names and other_names and names[at] == other_names[at] != ""
        label = f"“{names[at]}”" if names and is_named else at + 1
        nested = _messages(call("all.equal", *pair, options))
        found += [f"Component {label}: {text}" for text in nested]
    return _verdict(found)


@builtin("all.equal.language")
def all_equal_language(target: Value, current: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare code by its text."""
    found: list[str] = []
    if mode(target) != mode(current):
        found.append(f"Modes of target, current: {mode(target)}, {mode(current)}")
    left, right = call_text(target), call_text(current)
    if right.startswith(left) and left != right:
        found.append("target is a subset of current")
    elif left.startswith(right) and left != right:
        found.append("current is a subset of target")
    elif left != right:
        found.append("target, current do not match when deparsed")
    return _verdict(found)


@builtin("all.equal.formula")
def all_equal_formula(target: Value, current: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare formulas by their text."""
    if not inherits(current, "formula"):
        return "'current' is not a formula"
    if length_of(target) != length_of(current):
        sides = [str(length_of(x) == 3).upper() for x in (target, current)]
        return f"target, current differ in having response: {sides[0]}, {sides[1]}"
    return call_text(target) == call_text(current) or "formulas differ in contents"


@builtin("all.equal.default", "all.equal.environment", "all.equal.function")
def all_equal_default(target: Value, current: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare two objects in the way that suits the type of the first."""
    if target is None:
        return _verdict(_class_difference(target, current, True))
    if isinstance(target, Environment):
        if not isinstance(current, Environment):
            return "'current' is not an environment"
        if target is current:
            return True
        contents = (call("as.list.environment", x, sorted=True) for x in (target, current))
        return call("all.equal.list", *contents, dots)
    if isinstance(target, Function) and not isinstance(current, Function):
        return "'current' is not a function"
    if isinstance(target, Function) or type_of(target) in ("symbol", "language", "expression"):
        return all_equal_language(target, current)
    if isinstance(target, List):
        return call("all.equal.list", target, current, dots)
    if type_of(target) in ("integer", "double", "complex"):
        return call("all.equal.numeric", target, current, dots)
    if type_of(target) == "S4":
        return is_identical(target, current) or _verdict(
            _attribute_differences(target, current, dots)
        )
    return call("all.equal.raw", target, current, dots)
