"""The session's options, its command line, and ending it."""

from __future__ import annotations

from minir.runtime import Promise, builtin, invisible
from minir.runtime.conditions import Quit
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    List,
    Missing,
    RError,
    Value,
    as_int,
    as_strings,
    current,
    fields,
    is_character,
    is_numeric,
    length_of,
    make_list,
    unbox,
)

_WHOLE_NUMBERS = {
    "digits": (1, 22),
    "width": (10, 10000),
    "scipen": (-9, 9999),
    "warn": (-(2**31), 2**31),
    "max.print": (1, 2**31),
    "expressions": (25, 500000),
}


def _checked(name: str, value: Value) -> Value:
    if name not in _WHOLE_NUMBERS:
        return unbox(value)
    lowest, highest = _WHOLE_NUMBERS[name]
    is_number = (is_numeric(value) or type(value) is bool) and length_of(value) == 1
    if name == "scipen" and is_number:
        return min(max(as_int(value), lowest), highest)
    if not is_number or not lowest <= as_int(value) <= highest:
        if name in ("digits", "width", "expressions"):
            raise RError(f"invalid '{name}' parameter, allowed {lowest}...{highest}")
        raise RError(f"invalid value for '{name}'")
    return as_int(value)


@builtin("options", visible=None)
def options(dots: Dots = NO_DOTS) -> Value:
    """Read or change the settings that affect printing and computing.

    ...: settings as `name = value`, names to read, or a list that an earlier call gave.

    Example:
        old <- options(digits = 3)
        pi
        options(old)
    """
    table = current().options
    if not dots:
        return make_list(sorted(table.items(), key=lambda pair: pair[0].lower()))
    changes, previous = dots.named(), []
    for name, value in dots.items():
        if not name and isinstance(value, List):
            changes |= fields(value)
        elif not name and is_character(value):
            previous += [(asked, table.get(asked)) for asked in as_strings(value)[:1]]
        elif not name and value is not None:
            raise RError("invalid argument")
    is_query = bool(previous)
    for name, value in {name: _checked(name, value) for name, value in changes.items()}.items():
        previous.append((name, table.pop(name, None)))
        if value is not None:
            table[name] = value
    return make_list(previous) if is_query else invisible(make_list(previous))


@builtin("getOption")
def get_option(x: str, default: Promise | Missing = MISSING) -> Value:
    """The value of one setting, or a default if it is not set."""
    value = current().options.get(x)
    return default.force() if value is None and default is not MISSING else value


@builtin("interactive", primitive=True)
def interactive() -> bool:
    """Whether a person is typing at the prompt."""
    return current().interactive


@builtin("commandArgs")
def command_args(trailingOnly: bool = False) -> Value:
    """The words of the command line, or only those after the script's name."""
    words = current().command_line
    if trailingOnly:
        words = words[words.index("--args") + 1 :] if "--args" in words else []
    return Character(words)


@builtin("quit", "q")
def quit_(save: str = "default", status: int = 0, runLast: bool = True) -> None:
    """End the session; with `save = "yes"`, write the workspace to .RData first."""
    if save not in ("yes", "no", "ask", "default"):
        raise RError("unrecognized value of 'save'")
    if save == "yes":
        current().call("save.image")
    raise Quit(value=status)
