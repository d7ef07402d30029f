"""Signalling conditions, and the jumps that handlers, restarts and loops make."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from minir.values import (
    CURRENT_CALL,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    explicit_class,
    field,
    make_list,
)

from .inner_calls import blamed_call

MAX_KEPT_WARNINGS = 50


class Jump(BaseException):
    """A transfer of control to `target`. Not an `Exception`, so that no clean-up swallows it."""

    def __init__(self, target: object = None, value: Value = None) -> None:
        self.target = target
        self.value = value


class Return(Jump):
    """`return`, aimed at an environment."""


class Break(Jump):
    """`break`, aimed at the environment of its loop."""


class Next(Jump):
    """`next`, aimed at the environment of its loop."""


class Unwind(Jump):
    """A jump to an exiting `Handler` or to a `Restart`."""


class Quit(Jump):
    """`quit`; the value is the exit status."""


class Handler(NamedTuple):
    condition_class: str
    function: Value
    exiting: bool


class Restart(NamedTuple):
    name: str
    function: Value = None


_ERROR_BARRIER = Handler("error", None, True)


def make_condition(message: str, call: Value, *classes: str) -> Value:
    return make_list(
        {"message": message, "call": blamed_call(message, call)}, *classes, "condition"
    )


def message_of(condition: Value) -> str:
    return "".join(text or "" for text in as_strings(field(condition, "message")))


def signal(condition: Value) -> None:
    """Run the handlers of a condition, innermost first; an exiting one does not come back."""
    interpreter = current()
    handlers = interpreter.handlers
    classes = explicit_class(condition)
    try:
        for at in range(len(handlers) - 1, -1, -1):
            handler = handlers[at]
            if handler.condition_class not in classes:
                continue
            if handler is _ERROR_BARRIER:
                return
            if handler.exiting:
                raise Unwind(handler, condition)
            interpreter.handlers = handlers[:at]
            try:
                interpreter.call(handler.function, condition)
            except RError as error:
                signal_error(error)
                raise
    finally:
        interpreter.handlers = handlers


def signal_error(error: RError) -> None:
    """Tell the handlers of an error, once. Python code raises errors without doing so, and the
    first R function or handler scope that the error leaves calls this."""
    if error.signalled:
        return
    error.signalled = True
    interpreter = current()
    if error.message.startswith("cannot allocate"):
        interpreter.gateway.ran_out_of_memory()
    if error.call is CURRENT_CALL:
        error.call = interpreter.frame_call()
    error.frames = tuple(interpreter.stack)
    error.calls = tuple(frame.call for frame in error.frames)
    if error.condition is None:
        error.condition = make_condition(error.message, error.call, *error.classes, "error")
    signal(error.condition)


def signal_with_restart(condition: Value, restart_name: str) -> bool:
    """Signal a condition that a restart can muffle; true when none did."""
    interpreter = current()
    if not interpreter.handlers:
        return True
    restart = Restart(restart_name)
    restarts = interpreter.restarts
    interpreter.restarts = (*restarts, restart)
    try:
        signal(condition)
    except Unwind as jump:
        if jump.target is not restart:
            raise
        return False
    finally:
        interpreter.restarts = restarts
    return True


def signal_warning(condition: Value, immediate: bool = False) -> None:
    if not signal_with_restart(condition, "muffleWarning"):
        return
    interpreter = current()
    level = as_int(interpreter.options.get("warn", 0))
    text, call = message_of(condition), field(condition, "call")
    if level >= 2:
        raise RError(f"(converted from warning) {text}", call)
    if level == 1 or immediate:
        interpreter.console.warn_now(text, call)
    elif level == 0 and len(interpreter.warnings) < MAX_KEPT_WARNINGS:
        interpreter.warnings.append((text, call))


def signal_message(condition: Value) -> None:
    if signal_with_restart(condition, "muffleMessage"):
        current().console.write_error(message_of(condition))


def message(text: str) -> None:
    """R's `message`: a line on standard error that handlers can see and muffle."""
    signal_message(make_condition(text + "\n", current().builtin_call, "simpleMessage", "message"))


@contextmanager
def handling(*handlers: Handler, origin: Value = None) -> Iterator[None]:
    """A scope with more handlers; the last one is tried first. `origin` is the call that
    conditions name when they arise directly in the scope."""
    interpreter = current()
    outer, outer_origin = interpreter.handlers, interpreter.scope_origin
    interpreter.handlers = (*outer, *handlers)
    if origin is not None:
        interpreter.scope_origin = (len(interpreter.stack), origin)
    try:
        yield
    except RError as error:
        if error.call is CURRENT_CALL:
            error.call = interpreter.builtin_call
        signal_error(error)
        raise
    finally:
        interpreter.handlers, interpreter.scope_origin = outer, outer_origin


def catching_errors() -> AbstractContextManager[None]:
    """Python code that catches `RError` from R code runs it in this scope, which keeps the
    error from the user's own handlers."""
    return handling(_ERROR_BARRIER)


@contextmanager
def muffling(condition_class: str = "warning") -> Iterator[None]:
    """`suppressWarnings` (or, for "message", `suppressMessages`) around Python code."""
    muffler = current().builtin(f".muffle{condition_class.title()}")
    with handling(Handler(condition_class, muffler, False)):
        yield


def stray_jump(jump: Jump) -> RError:
    """The error for a `return`, `break` or `next` that nothing was there to catch."""
    what = "function to return from" if isinstance(jump, Return) else "loop for break/next"
    tail = "jumping" if isinstance(jump, Return) else "jump"
    return RError(f"no {what}, {tail} to top level", None)
