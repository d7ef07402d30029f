"""Calendar fields as text, by the `%` codes of `strftime`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.formatting.numbers import special_text
from minir.runtime import option
from minir.values import NA_INTEGER, Array, as_int

from ..constants import MONTHS
from .clock import Clock, read_clock
from .zones import DAY

WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
SHORTHANDS = {
    "F": "%Y-%m-%d",
    "T": "%H:%M:%S",
    "R": "%H:%M",
    "D": "%m/%d/%y",
    "x": "%m/%d/%Y",
    "X": "%I:%M:%S %p",
    "r": "%I:%M:%S %p",
    "c": "%a %d %b %Y %I:%M:%S %p %Z",
    "h": "%b",
    "n": "\n",
    "t": "\t",
}


def spelt_in_full(template: str) -> str:
    return re.sub(r"%(.)", lambda code: SHORTHANDS.get(code[1], code[0]), template)


def _named(names: tuple[str, ...], positions: Array, length: int | None = None) -> Array:
    return np.array([name[:length] for name in names], object)[positions]


def _week_thursday(clock: Clock) -> Clock:
    """ISO weeks belong to the year of their Thursday."""
    return read_clock((clock.days() - (clock.weekday() + 6) % 7 + 3) * float(DAY), "UTC")


def _offset_texts(clock: Clock) -> Array:
    offsets = clock.offset
    if NA_INTEGER in offsets:
        offsets = np.where(clock.known, clock.readings() - clock.instants(), 0).astype(int)
    texts = [f"{'-' if x < 0 else '+'}{abs(x) // 3600:02}{abs(x) // 60 % 60:02}" for x in offsets]
    return np.array(texts, object)


def _seconds(clock: Clock) -> Array:
    return np.where(clock.known, clock.second, 0)


_FIELDS: dict[str, tuple[str, Callable[[Clock], Array]]] = {
    "Y": ("%d", lambda c: c.year),
    "y": ("%02d", lambda c: c.year % 100),
    "C": ("%02d", lambda c: c.year // 100),
    "m": ("%02d", lambda c: c.month + 1),
    "d": ("%02d", lambda c: c.day),
    "e": ("%2d", lambda c: c.day),
    "j": ("%03d", lambda c: c.yearday() + 1),
    "H": ("%02d", lambda c: c.hour),
    "k": ("%2d", lambda c: c.hour),
    "I": ("%02d", lambda c: (c.hour + 11) % 12 + 1),
    "l": ("%2d", lambda c: (c.hour + 11) % 12 + 1),
    "M": ("%02d", lambda c: c.minute),
    "S": ("%02d", _seconds),
    "s": ("%d", lambda c: np.where(c.known, np.floor(c.instants()), 0)),
    "u": ("%d", lambda c: (c.weekday() + 6) % 7 + 1),
    "w": ("%d", Clock.weekday),
    "U": ("%02d", lambda c: (c.yearday() + 7 - c.weekday()) // 7),
    "W": ("%02d", lambda c: (c.yearday() + 7 - (c.weekday() + 6) % 7) // 7),
    "V": ("%02d", lambda c: _week_thursday(c).yearday() // 7 + 1),
    "G": ("%d", lambda c: _week_thursday(c).year),
    "g": ("%02d", lambda c: _week_thursday(c).year % 100),
    "B": ("%s", lambda c: _named(MONTHS, c.month)),
    "b": ("%s", lambda c: _named(MONTHS, c.month, 3)),
    "A": ("%s", lambda c: _named(WEEKDAYS, c.weekday())),
    "a": ("%s", lambda c: _named(WEEKDAYS, c.weekday(), 3)),
    "p": ("%s", lambda c: _named(("AM", "PM"), c.hour // 12)),
    "P": ("%s", lambda c: _named(("am", "pm"), c.hour // 12)),
    "Z": ("%s", lambda c: c.zone),
    "z": ("%s", _offset_texts),
}


def second_digits(digits: Any = None) -> int:
    digits = option("digits.secs") if digits is None else digits
    return 0 if digits is None else max(min(as_int(digits, "digits"), 6), 0)


def _column(code: str, clock: Clock, digits: int) -> tuple[str, Array] | None:
    if code.startswith("OS"):
        places = min(int(code[2:] or digits), 6)
        cut = np.floor(_seconds(clock) * 10**places) / 10**places
        return f"%0{places + 2 + (places > 0)}.{places}f", cut
    if code[-1] not in _FIELDS:
        return None
    pattern, read = _FIELDS[code[-1]]
    flag, width = code[0], code[:-1].strip("-_^EO")
    if pattern != "%s" and (flag in "-_" or width):
        width = width or pattern[1:-1]
        pattern = "%d" if flag == "-" else f"%{'0' * (flag != '_')}{width.lstrip('0')}d"
    values = read(clock)
    return pattern, np.array([str(x).upper() for x in values], object) if flag == "^" else values


def write_clock(clock: Clock, template: str, digits: int = 0) -> list[Any]:
    """Each reading in a format; NA where it is not known."""
    whole, columns = "", []
    for at, piece in enumerate(re.split(r"%(OS\d?|[-_^]?\d*[EO]?.)", spelt_in_full(template))):
        if at % 2 and (column := _column(piece, clock, digits)):
            whole += column[0]
            columns.append(column[1].tolist())
        else:
            whole += ("%" * (at % 2 and piece != "%") + piece).replace("%", "%%")
    rows = zip(*columns, strict=True) if columns else [()] * len(clock.known)
    texts: list[Any] = list(map(whole.__mod__, rows))
    for at in np.flatnonzero(~clock.known).tolist():
        texts[at] = special_text(clock.second[at]) if np.isinf(clock.second[at]) else None
    return texts


def usual_format(clock: Clock, digits: int) -> str:
    """The date alone if all the times are midnight, and no more decimals than are needed."""
    seconds = clock.second[clock.known]
    if not (seconds.any() or (clock.minute | clock.hour)[clock.known].any()):
        return "%Y-%m-%d"
    for places in range(digits):
        if (seconds - np.floor(seconds * 10**places) / 10**places < 1e-6).all():
            return f"%Y-%m-%d %H:%M:%OS{places}"
    return f"%Y-%m-%d %H:%M:%OS{digits}"
