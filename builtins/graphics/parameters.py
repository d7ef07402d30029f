"""The graphical parameters: their defaults, and what each accepts."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from minir.values import (
    NA_INTEGER,
    NA_REAL,
    Logical,
    RError,
    Value,
    as_doubles,
    as_logicals,
    as_strings,
    is_atomic,
    is_character,
    length_of,
)

from ..grDevices.colors import color_code, color_name
from ..grDevices.styles import LINE_ENDS, LINE_JOINS, LINE_TYPES, line_patterns, option_named

_PARTS = ("axis", "lab", "main", "sub")
DEFAULTS: dict[str, Any] = {
    **{f"cex.{part}": 1.2 if part == "main" else 1.0 for part in _PARTS},
    **{f"col.{part}": "#000000" for part in _PARTS},
    **{f"font.{part}": 2 if part == "main" else 1 for part in _PARTS},
    **dict.fromkeys(("xlog", "ylog", "ask", "new", "xpd"), False),
    **dict.fromkeys(("cex", "lheight", "lwd", "mex", "smo"), 1.0),
    **dict.fromkeys(("xaxp", "yaxp"), (0.0, 1.0, 5.0)),
    **{"adj": 0.5, "ann": True, "bty": "o", "crt": 0.0, "err": 0, "family": "", "font": 1},
    **{"lab": (5, 5, 7), "las": 0, "lend": "round", "ljoin": "round", "lmitre": 10.0},
    **{"lty": "solid", "mgp": (3.0, 1.0, 0.0), "mkh": 0.001, "pch": 1, "pty": "m", "srt": 0.0},
    **{"tck": NA_REAL, "tcl": -0.5, "usr": (0.0, 1.0, 0.0, 1.0), "ylbias": 0.2},
    **{"xaxs": "r", "yaxs": "r", "xaxt": "s", "yaxt": "s"},
}
COLORS = {"bg", "col", "fg", *(f"col.{part}" for part in _PARTS)}
READ_ONLY = {"cin", "cra", "csi", "cxy", "din", "page"}
_LENGTHS: dict[str, int] = dict.fromkeys(
    ("fig", "mai", "mar", "oma", "omd", "omi", "plt", "usr"), 4
)
_LENGTHS |= dict.fromkeys(("fin", "pin", "mfrow", "mfcol"), 2)
_LENGTHS |= dict.fromkeys(("lab", "mgp", "xaxp", "yaxp"), 3)
NAMES = ["xlog", "ylog"]
NAMES += sorted({*DEFAULTS, *COLORS, *READ_ONLY, *_LENGTHS, "mfg", "ps"} - {"xlog", "ylog"})
ONLY_IN_PAR = READ_ONLY | {
    "ask",
    "lheight",
    "mex",
    "mfg",
    "new",
    "ps",
    "pty",
    "xlog",
    "ylog",
    "ylbias",
}
ONLY_IN_PAR |= set(_LENGTHS) - {"lab", "mgp", "xaxp", "yaxp"}
_LETTERS = {"bty": "oOlL7cC[]uUn", "pty": "ms", "xaxs": "seird", "yaxs": "seird"}
_LETTERS |= {"xaxt": "sltn", "yaxt": "sltn"}


def invalid(name: str) -> RError:
    return RError(f'invalid value specified for graphical parameter "{name}"')


def _acceptable(name: str, numbers: list[float]) -> bool:
    low, high = min(numbers), max(numbers)
    if not all(map(math.isfinite, numbers)):
        return name in ("tck", "tcl")
    if name in ("fig", "omd") and (numbers[0] >= numbers[1] or numbers[2] >= numbers[3]):
        return False
    if name in ("adj", "fig", "omd", "las"):
        return low >= 0 and high <= (3 if name == "las" else 1)
    if name.startswith(("cex", "font", "mf", "mex", "lheight")):
        return low > 0
    if name == "usr":
        return numbers[0] != numbers[1] and numbers[2] != numbers[3]
    return low >= 0 or name not in ("mar", "mai", "oma", "omi", "fin", "pin", "lab", "ps", "lwd")


def read_parameter(name: str, value: Value) -> Any:
    """A parameter's value, checked, as Python data."""
    lengths = (2, 4) if name == "mfg" else (_LENGTHS.get(name, 1),)
    if length_of(value) not in lengths and name != "pch":
        raise RError(f'graphical parameter "{name}" has the wrong length')
    if name in COLORS:
        return f"#{color_code(value):08X}"
    if name == "lty":
        pattern = line_patterns(value)[0]
        return next((known for known in LINE_TYPES if LINE_TYPES[known] == pattern), pattern)
    if name in ("lend", "ljoin"):
        return option_named(value, LINE_ENDS if name == "lend" else LINE_JOINS, name[1:])
    if name == "family" or (name == "pch" and is_character(value)):
        return (as_strings(value)[0] or "")[: None if name == "family" else 1]
    if name in _LETTERS:
        letter = (as_strings(value)[0] or " ")[0] if is_character(value) else " "
        if letter not in _LETTERS[name]:
            raise invalid(name)
        return letter
    if not is_atomic(value) or not length_of(value):
        raise invalid(name)
    if type(DEFAULTS.get(name)) is bool:
        flag = as_logicals(value)[0]
        return None if flag == NA_INTEGER and name == "xpd" else bool(flag > 0)
    numbers = as_doubles(value).tolist()
    if not _acceptable(name, numbers):
        raise invalid(name)
    if name.startswith(("mf", "font")) or name in ("lab", "las", "err", "ps", "pch"):
        numbers = [int(number) for number in numbers]
    return numbers[0] if lengths == (1,) else tuple(numbers)


def shown_parameter(name: str, value: Any) -> Value:
    """A parameter as `par` returns it."""
    if name in COLORS:
        return color_name(color_code(value))
    if value is None:
        return Logical([NA_INTEGER])
    return np.array(value) if isinstance(value, tuple) else value
