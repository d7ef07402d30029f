"""Running top-level code: automatic printing, deferred warnings and reports of errors."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from types import ModuleType

from minir.syntax.errors import RSyntaxError
from minir.syntax.parser import parse_each
from minir.values import (
    Environment,
    RError,
    S4Object,
    Symbol,
    Value,
    as_bool,
    current,
    get_attr,
    is_object,
)

from .builtin import blamed
from .calls import call_with, evaluate
from .conditions import Jump, Quit, Unwind, signal_error, stray_jump
from .console import describe_error
from .promises import Promise
from .recursion import with_frame_room

Show = Callable[[Value, Environment], object]
"""What a front end does with the visible value of a top-level expression."""


def print_value(value: Value, env: Environment) -> None:
    """Print a result as the prompt does."""

    if type(value) is S4Object or get_attr(get_attr(value, "class"), "package") is not None:
        call_with("show", [Promise(Symbol("x"), env, value)], env=env)
    elif is_object(value):
        call_with("print", [Promise(Symbol("x"), env, value)], env=env)
    else:
        call_with("print.default", [value], env=env)


def run_expression(expr: Value, show: Show = print_value) -> Value:
    """Evaluate one top-level expression and print it if visible; any failure is an `RError`."""
    interpreter = current()
    env = interpreter.global_env
    try:
        try:
            value = with_frame_room(evaluate, expr, env)
            is_visible = interpreter.visible
            interpreter.base_env.vars.update({".Last.value": value})
            if is_visible:
                show(value, env)
            interpreter.visible = is_visible
            return value
        except Quit:
            raise
        except Unwind:
            return None
        except Jump as jump:
            raise stray_jump(jump) from None
        except Exception as fault:
            raise blamed(fault, None) from None
    except RError as error:
        signal_error(error)
        error.statement = error.statement or expr
        interpreter.last_error = error
        raise


def flush_warnings(lead: str = "") -> None:
    """Show the warnings that have been waiting."""
    interpreter = current()
    if interpreter.warnings:
        interpreter.last_warnings, interpreter.warnings = interpreter.warnings, []
        interpreter.console.show_warnings(interpreter.last_warnings, lead)
        if not lead and (hint := _hints().hint_for_warning(*interpreter.last_warnings[0])):
            interpreter.console.write_error(f"{hint}\n")


def run_source(
    text: str,
    filename: str | None = None,
    echo: bool = False,
    after_each: Callable[[], object] = flush_warnings,
    show: Show = print_value,
) -> Value:
    """Run code up to its end or its first error, and give the last value."""
    interpreter = current()
    value = None
    for statement in parse_each(text, as_bool(interpreter.options["keep.source"]), filename):
        if echo:
            interpreter.console.write("> " + statement.text.replace("\n", "\n+ ") + "\n")
        try:
            value = run_expression(statement.expr, show)
        except RError as error:
            if filename and not error.location:
                error.location = f"{filename}:{statement.line}"
            raise
        after_each()
    return value


def report_error(error: RError) -> None:
    """Show an error as R does, then where it happened and any hint."""
    console = current().console
    del console.errors[1:]
    if isinstance(error, RSyntaxError) and not error.signalled:
        console.write_error(f"Error: {error.console_message}\n")
        if error.message != error.console_message:
            console.write_error("".join(f"  {line}\n" for line in error.message.splitlines()))
    else:
        console.write_error(describe_error(error))
    flush_warnings("In addition: ")
    if place := _hints().place_of_error(error):
        console.write_error(f"  {place}\n")
    if hint := _hints().hint_for(error):
        console.write_error(f"{hint}\n")


def _hints() -> ModuleType:
    # Hints are built on the runtime, and a script that goes well never needs them.
    return importlib.import_module("minir.teaching.hints")
