"""Expectations about what code does: errors, warnings, messages and output."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, call
from minir.teaching.grading.checks import observe
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Value,
    as_strings,
    current,
    inherits,
    is_scalar_na,
)

from .expectations import subject
from .running import record

_ARTICLES = {"error": "an error", "warning": "a warning", "message": "a message"}


def _text(condition: Value) -> str:
    return "".join(map(str, as_strings(call("conditionMessage", condition)))).removesuffix("\n")


def _matches(text: str, regexp: Value, dots: Dots) -> bool:
    return regexp is None or is_scalar_na(regexp) or call("grepl", regexp, text, dots) is True


@builtin(
    "expect_error",
    "expect_warning",
    "expect_message",
    "expect_condition",
    "expect_no_error",
    "expect_no_warning",
    "expect_no_message",
    "expect_no_condition",
    visible=False,
)
def expect_condition(
    ctx: Context,
    object: Promise,
    regexp: Value = None,
    class_: Character | None = None,
    dots: Dots = NO_DOTS,
    info: Value = None,
    label: str | None = None,
) -> Value:
    """Expect code to give an error, warning or message, or not to.

    regexp: a pattern for its text; NA expects none at all.
    class: a class that the condition must have.
    """
    kind = ctx.generic.rpartition("_")[2]
    is_wanted = "_no_" not in ctx.generic and not is_scalar_na(regexp)
    seen = observe(object.force, kind)
    if seen.error is not None and kind not in ("error", "condition"):
        seen.raise_error()
    conditions = [*seen.conditions, *([seen.error.condition] if seen.error else [])]
    given = [condition for condition in conditions if inherits(condition, kind)]
    if seen.error is not None and is_wanted and regexp is None and class_ is None:
        # Work that was never done must not pass as work that rightly gives an error.
        sought = getattr(seen.error, "sought", None)
        if sought in as_strings(call("all.names", object.expr)):
            seen.raise_error()
    fitting = [
        condition
        for condition in given
        if (class_ is None or inherits(condition, *as_strings(class_)))
        and _matches(_text(condition), regexp, dots)
    ]
    noun = _ARTICLES.get(kind, "a condition")
    if not is_wanted:
        problem = f"should not give {noun}, but gave: {_text(fitting[0]) if fitting else ''}"
    elif given:
        problem = f"gave {noun}, but not the expected one: {_text(given[0])}"
    else:
        problem = f"should give {noun}, but did not."
    record(bool(fitting) == is_wanted, f"{subject(ctx, label)} {problem}", info)
    return fitting[0] if fitting and seen.error else seen.value


@builtin("expect_output", visible=False)
def expect_output(
    ctx: Context,
    object: Promise,
    regexp: Value = None,
    dots: Dots = NO_DOTS,
    info: Value = None,
    label: str | None = None,
) -> Value:
    """Expect code to print text that matches a pattern; NA expects it to print nothing."""
    with current().console.capture() as captured:
        value = object.force()
    text = captured.getvalue().removesuffix("\n")
    if is_scalar_na(regexp):
        is_met, should = not captured.getvalue(), "print nothing"
    else:
        is_met = bool(captured.getvalue()) and _matches(text, regexp, dots)
        should = "print something" if regexp is None else f'match "{as_strings(regexp)[0]}"'
    record(is_met, f'{subject(ctx, label)} printed "{text[:200]}", but should {should}.', info)
    return value


@builtin("expect_silent", visible=False)
def expect_silent(ctx: Context, object: Promise) -> Value:
    """Expect code to give no output, message or warning."""
    with current().console.capture() as captured:
        seen = observe(object.force)
    seen.raise_error()
    said = captured.getvalue() + "\n".join(map(_text, seen.conditions))
    record(
        not said and not seen.conditions, f"{subject(ctx)} should be silent, but gave: {said[:200]}"
    )
    return seen.value
