"""Checking that code signals a condition."""

from __future__ import annotations

from minir.runtime import Builtin, Context, Promise, builtin, call, message
from minir.runtime.conditions import Handler, Unwind, handling, message_of
from minir.values import MISSING, NO_DOTS, Dots, List, RError, Value, as_strings, class_of, inherits


def _signalled(expr: Promise) -> list[Value]:
    """The conditions of some code, up to its first error. Warnings are not shown."""
    conditions: list[Value] = []

    def note(condition: Value) -> None:
        conditions.append(condition)
        if inherits(condition, "warning"):
            call("tryInvokeRestart", "muffleWarning")

    ending = Handler("error", None, True)
    try:
        with handling(ending, Handler("condition", Builtin(note), False)):
            expr.force()
    except Unwind as jump:
        if jump.target is not ending:
            raise
    return conditions


def _matching(ctx: Context, conditions: list[Value], classes: list[str]) -> list[Value]:
    found = [condition for condition in conditions if inherits(condition, *classes)]
    if found:
        return found
    wanted = " or ".join(classes)
    if not conditions:
        raise RError(f"Failed to get {wanted} in evaluating {ctx.label('expr')}")
    got = ", ".join(dict.fromkeys(class_of(condition)[0] for condition in conditions))
    raise RError(f"Got {got} in evaluating {ctx.label('expr')}; wanted {wanted}")


@builtin("assertError", "assertWarning", visible=False)
def assert_signals(
    ctx: Context, expr: Promise, classes: Value = MISSING, verbose: bool = False
) -> Value:
    """Stop unless some code gives an error, or a warning."""
    kind = ctx.function.name.removeprefix("assert").lower()
    conditions = _signalled(expr)
    found = _matching(ctx, conditions, [kind] if classes is MISSING else as_strings(classes))
    if kind == "warning" and inherits(conditions[-1], "error"):
        raise RError(f"Got warning in evaluating {ctx.label('expr')}, but also an error")
    if verbose:
        message(f"Asserted {kind}: {message_of(found[0])}")
    return List(conditions)


@builtin("assertCondition", visible=False)
def assert_condition(
    ctx: Context, expr: Promise, dots: Dots = NO_DOTS, verbose: bool = False
) -> Value:
    """Stop unless some code signals a condition of one of the given classes."""
    classes = [name for value in dots.values for name in as_strings(value)] or ["condition"]
    conditions = _signalled(expr)
    found = _matching(ctx, conditions, classes)
    if verbose:
        caught = [f"“{name}”" for name in classes if any(inherits(c, name) for c in found)]
        message(f"assertCondition: caught {', '.join(caught)}")
    return List(conditions)
