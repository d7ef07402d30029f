"""Calls, promises, dispatch and conditions: what builtins are written against."""

from .builtin import Builtin, builtin, constant, generic, invisible, visible
from .calls import call, call_with, evaluate
from .closures import Frame
from .conditions import catching_errors, message, muffling
from .console import write, write_lines
from .context import Context
from .dispatch import find_method
from .interpreter import Interpreter, int_option, option
from .lookup import find_function, match_function
from .matching import match_choice
from .parameters import REQUIRED, choose
from .promises import Promise, force

__all__ = [
    "REQUIRED",
    "Builtin",
    "Context",
    "Frame",
    "Interpreter",
    "Promise",
    "builtin",
    "call",
    "call_with",
    "catching_errors",
    "choose",
    "constant",
    "evaluate",
    "find_function",
    "find_method",
    "force",
    "generic",
    "int_option",
    "invisible",
    "match_choice",
    "match_function",
    "message",
    "muffling",
    "option",
    "visible",
    "write",
    "write_lines",
]
