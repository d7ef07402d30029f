"""Expectations about values."""

from __future__ import annotations

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Atomic,
    Character,
    Dots,
    Missing,
    RError,
    Value,
    as_bool,
    as_int,
    as_strings,
    box,
    class_of,
    inherits,
    is_character,
    is_numeric,
    is_object,
    length_of,
    type_of,
    unsupported,
)

from .running import record

_LONGEST_SHOWN = 80
_ORDERS = {
    "expect_lt": ("<", "less than"),
    "expect_lte": ("<=", "at most"),
    "expect_gt": (">", "greater than"),
    "expect_gte": (">=", "at least"),
}


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + "..."


def shown(value: Value) -> str:
    vector = box(value)
    if value is not None and (not isinstance(vector, Atomic) or is_object(vector)):
        return f"an object of class {'/'.join(class_of(value))}"
    if length_of(value) > 20:
        return f"{length_of(value)} values, starting {shown(type(vector)(vector.data[:3]))}"
    return _shortened(
        call("deparse1", call("signif", value, 7) if type_of(value) == "double" else value)
    )


def subject(ctx: Context, label: str | None = None) -> str:
    return label or f"`{_shortened(ctx.label('object'))}`"


@builtin("expect_equal", "expect_equivalent", visible=False, snake_case=True)
def expect_equal(
    ctx: Context,
    object: Value,
    expected: Value,
    dots: Dots = NO_DOTS,
    tolerance: float | Missing = MISSING,
    ignore_attr: Value = False,
    info: Value = None,
    label: str | None = None,
) -> Value:
    """Expect a value to equal another, but for rounding error.

    tolerance: the relative difference that is allowed.
    ignore_attr: whether names and other attributes may differ, as with `expect_equivalent`.
    info: advice to show when the expectation fails.
    """
    if is_character(ignore_attr):
        raise unsupported("'ignore_attr' as the names of attributes")
    loose = ctx.generic == "expect_equivalent" or as_bool(ignore_attr, "ignore_attr")
    pair = [expected, object]
    if loose:
        dots = dots.without("check.attributes")
        dots = Dots([*dots.values, False], [*dots.names, "check.attributes"])
        pair = [box(x).with_attrs(None) if is_numeric(x) else x for x in pair]
    # The expected value goes first, so that its class chooses how the two are compared.
    verdict = call("all.equal", *pair, dots.without("expected.label"), tolerance=tolerance)
    text = ""
    if verdict is not True:
        text = f"{subject(ctx, label)} is {shown(object)}, but should be {shown(expected)}."
        if not (length_of(object) == length_of(expected) == 1 and shown(object) != shown(expected)):
            text = "\n".join([text, *map(str, as_strings(verdict)[:5])])
    record(verdict is True, text, info)
    return object


@builtin("expect_identical", visible=False)
def expect_identical(
    ctx: Context, object: Value, expected: Value, info: Value = None, label: str | None = None
) -> Value:
    """Expect a value to be exactly another, in type and attributes too."""
    text = f"{subject(ctx, label)} is {shown(object)}, but should be exactly {shown(expected)}."
    record(call("identical", object, expected) is True, text, info)
    return object


@builtin("expect_true", "expect_false", "expect_null", visible=False)
def expect_constant(
    ctx: Context, object: Value, info: Value = None, label: str | None = None
) -> Value:
    """Expect TRUE, FALSE or NULL."""
    wanted = ctx.generic.removeprefix("expect_").upper()
    is_met = object is None if wanted == "NULL" else call(f"is{wanted}", object) is True
    record(is_met, f"{subject(ctx, label)} is {shown(object)}, but should be {wanted}.", info)
    return object


@builtin("expect_lt", "expect_lte", "expect_gt", "expect_gte", visible=False)
def expect_order(
    ctx: Context, object: Value, expected: Value, label: str | None = None, info: Value = None
) -> Value:
    """Expect a number to be less than, at most, greater than or at least another."""
    operator, words = _ORDERS[ctx.generic]
    is_met = is_character(object) == is_character(expected)
    is_met = is_met and call("isTRUE", call(operator, object, expected)) is True
    text = f"{subject(ctx, label)} is {shown(object)}, but should be {words} {shown(expected)}."
    record(is_met, text, info)
    return object


@builtin("expect_length", visible=False)
def expect_length(ctx: Context, object: Value, n: int) -> Value:
    """Expect a number of elements."""
    length = as_int(call("length", object))
    record(length == n, f"{subject(ctx)} has length {length}, but should have length {n}.")
    return object


@builtin("expect_type", visible=False)
def expect_type(ctx: Context, object: Value, type: str) -> Value:
    """Expect what `typeof` gives."""
    found = type_of(object)
    record(found == type, f"{subject(ctx)} has type '{found}', but should have type '{type}'.")
    return object


@builtin("expect_s3_class", "expect_s4_class", "expect_is", visible=False)
def expect_class(
    ctx: Context, object: Value, class_: Character, exact: bool = False, info: Value = None
) -> Value:
    """Expect one of some classes; with `exact`, all of them in order."""
    wanted, found = as_strings(class_), class_of(object)
    is_met = (
        bool(set(wanted) & set(found)) if ctx.generic == "expect_is" else inherits(object, *wanted)
    )
    text = f"has class {'/'.join(found)}, but should have class {'/'.join(map(str, wanted))}"
    record(found == wanted if exact else is_met, f"{subject(ctx)} {text}.", info)
    return object


@builtin("expect_named", visible=False)
def expect_named(
    ctx: Context,
    object: Value,
    expected: Value = MISSING,
    ignore_order: bool = False,
    ignore_case: bool = False,
    info: Value = None,
    label: str | None = None,
) -> Value:
    """Expect names, or these names."""
    names = call("names", object)
    if expected is MISSING:
        record(names is not None, f"{subject(ctx, label)} has no names.", info)
        return object
    found, wanted = (
        [str(text).lower() if ignore_case else str(text) for text in as_strings(texts)]
        for texts in (names, expected)
    )
    is_met = sorted(found) == sorted(wanted) if ignore_order else found == wanted
    text = (
        f"The names of {subject(ctx, label)} are {shown(names)}, but should be {shown(expected)}."
    )
    record(is_met, text, info)
    return object


@builtin("expect_setequal", "expect_contains", "expect_in", visible=False)
def expect_members(ctx: Context, object: Value, expected: Value) -> Value:
    """Expect the same elements in any order, at least these elements, or only these."""
    problems = []
    for name, words, pair in (
        ("expect_in", "lacks", (expected, object)),
        ("expect_contains", "should not have", (object, expected)),
    ):
        if ctx.generic != name and length_of(others := call("setdiff", *pair)):
            problems.append(f"{words} {shown(others)}")
    record(not problems, f"{subject(ctx)} {' and '.join(problems)}.")
    return object


@builtin("expect_mapequal", visible=False)
def expect_mapequal(ctx: Context, object: Value, expected: Value) -> Value:
    """Expect the same names with equal values, in any order."""
    if call("names", expected) is None:
        raise RError("'expected' must have names")
    names = call("names", expected)
    is_met = sorted(map(str, as_strings(call("names", object)))) == sorted(
        map(str, as_strings(names))
    )
    is_met = is_met and call("all.equal", expected, call("[", object, names)) is True
    record(is_met, f"{subject(ctx)} does not have the expected names and values.")
    return object


@builtin("expect_match", "expect_no_match", visible=False)
def expect_match(
    ctx: Context,
    object: Value,
    regexp: str,
    dots: Dots = NO_DOTS,
    all: bool = True,
    info: Value = None,
    label: str | None = None,
) -> Value:
    """Expect text to match a regular expression, or not to; `...` goes to `grepl`."""
    wanted, is_met = ctx.generic == "expect_match", False
    if is_character(object) and length_of(object):
        fits = [(x == "TRUE") == wanted for x in as_strings(call("grepl", regexp, object, dots))]
        is_met = False not in fits if all else True in fits
    should = "should match" if wanted else "should not match"
    record(is_met, f'{subject(ctx, label)} is {shown(object)}, but {should} "{regexp}".', info)
    return object
