"""One line that names the likely fix for an error. No hint is better than a wrong one."""

from __future__ import annotations

import re
from collections.abc import Callable

from minir.runtime.builtin import blamed
from minir.syntax.errors import RSyntaxError
from minir.values import Call, RError, Symbol, Value, current, is_call

from .hints_evidence import Evidence
from .hints_names import hint_for_name
from .hints_syntax import hint_for_syntax
from .hints_values import hint_for_values
from .peeking import subcalls

_NOT_FOUND = re.compile(
    r"""object '(?P<object>.+?)' not found|could not find function "(?P<called>.+)"|"""
    r"object '(?P<passed>.+)' of mode 'function' was not found"
)


def hint_for(error: RError) -> str | None:
    """The hint for an error, in the interpreter that raised it. It runs no R code of the user's."""
    return error.hint or _guarded(lambda: _guess(error))


def _guarded(guess: Callable[[], str | None]) -> str | None:
    # Calls can have any shape, and a failure to advise must not hide the error itself.
    try:
        return guess()
    except Exception as fault:
        blamed(fault, None)
        return None


def _guess(error: RError) -> str | None:
    if isinstance(error, RSyntaxError):
        return hint_for_syntax(error)
    evidence = Evidence.of(error)
    if _is_users_own(error):
        return None
    if found := _NOT_FOUND.fullmatch(error.message):
        kind = found.lastgroup or "object"
        return hint_for_name(found[kind], kind != "object", evidence)
    return hint_for_values(error.message, evidence)


def hint_for_warning(message: str, call: Value) -> str | None:
    """The hint for a warning that nearly always means a mistake."""
    evidence = Evidence(call, None, None, current().global_env)
    return _guarded(lambda: hint_for_values(message, evidence, warning=True))


def _is_users_own(error: RError) -> bool:
    return is_call(error.origin, "stop")


def _failing_line(error: RError) -> int | None:
    """The line of the innermost call that is known to have failed, in the running function."""
    body = list(subcalls(error.frames[-1].function.definition.body))
    suspects = [call for call in (error.call, error.origin) if type(call) is Call]
    # A method's call is a copy of its generic's, with the same arguments.
    found = [
        part
        for call in suspects
        for part in body
        if part is call or (call.args and part.args is call.args)
    ]
    if (name := getattr(error, "sought", None)) and error.message.startswith("object"):
        near = subcalls(found[0]) if found else body
        found = [part for part in near if any(arg is Symbol(name) for arg in part.args)]
    return found[0].line if found and found[0].name != "{" else None


def place_of_error(error: RError) -> str | None:
    """Where an error arose: the statement of a script, and the line inside a function."""
    places = [f"at {error.location}"] if error.location else []
    line = _failing_line(error) if error.frames else None
    if line and not (error.location or ":1").endswith(f":{line}"):
        name = error.frames[-1].call.name
        places.append(f"in {'a function' if name in (None, 'FUN') else name + '()'} at line {line}")
    return ", ".join(places) or None
