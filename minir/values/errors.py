"""R's errors and warnings as Python code raises them, and the interpreter that hears them."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from minir.runtime.interpreter import Interpreter

ACTIVE_INTERPRETER: ContextVar[Interpreter] = ContextVar("minir_interpreter")
current = ACTIVE_INTERPRETER.get
"""The interpreter that is running on this thread."""

CURRENT_CALL: Any = object()
"""Stands for the call of the builtin that is running."""


class RError(Exception):
    """An R error. `call` is what R shows after "Error in"; `None` shows no call."""

    condition: Any = None
    signalled = False
    calls: tuple[Any, ...] = ()
    """The calls that were running when the error was signalled, outermost first."""
    frames: tuple[Any, ...] = ()
    """The environments of those calls."""
    origin: Any = None
    """The innermost call that failed, whatever call the message names."""
    statement: Any = None
    """The top-level expression that failed."""
    location: str | None = None

    def __init__(
        self,
        message: str,
        call: Any = CURRENT_CALL,
        classes: tuple[str, ...] = ("simpleError",),
        hint: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.call = call
        self.classes = classes
        self.hint = hint


def unsupported(what: str) -> RError:
    """The error for something that R does and minir does not."""
    return RError(f"{what} is not supported in minir", classes=("unsupportedError",))


def warn(message: str, call: Any = CURRENT_CALL) -> None:
    """Signal an R warning."""
    current().warn(message, call)
