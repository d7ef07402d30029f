"""Messages, which minir does not translate."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import Character, Dots, RError, Value

from ..paste import texts_of


@builtin("gettext")
def gettext(dots: Dots, domain: Value = None, trim: bool = True) -> Value:
    """Messages as strings."""
    return Character([text for value in dots.values for text in texts_of(value)])


@builtin("ngettext")
def ngettext(n: int, msg1: str, msg2: str, domain: Value = None) -> str:
    """The singular or the plural form of a message."""
    if n < 0:
        raise RError("invalid 'n' argument")
    return msg1 if n == 1 else msg2
