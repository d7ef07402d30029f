"""Text read into calendar fields, by the `%` codes of `strptime`."""

from __future__ import annotations

import re
import time
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from minir.values import NA_INTEGER, NA_REAL, Array, RError, warn

from ..constants import MONTHS
from .clock import Clock, day_number, read_clock
from .writing import WEEKDAYS, spelt_in_full
from .zones import DAY, instants_of, is_universal, zone_name

_NUMBERS = {
    "Y": (4, 0, 9999),
    "y": (2, 0, 99),
    "C": (2, 0, 99),
    "m": (2, 1, 12),
    "d": (2, 1, 31),
    "j": (3, 1, 366),
    "H": (2, 0, 24),
    "I": (2, 1, 12),
    "M": (2, 0, 59),
    "S": (2, 0, 61),
    "u": (1, 1, 7),
    "w": (1, 0, 6),
    "U": (2, 0, 53),
    "W": (2, 0, 53),
    "V": (2, 0, 53),
    "g": (2, 0, 99),
    "G": (4, 0, 9999),
}
"""For each numeric code: its most digits, its least value and its greatest."""
_SAME = {"e": "d", "k": "H", "l": "I", "B": "b", "A": "a"}
_NAMES = {"b": MONTHS, "a": WEEKDAYS, "p": ("AM", "PM")}
_OTHERS = {"OS": r"\s*+(\d++(?:\.\d*+)?+)", "z": r" *+(Z|[-+]\d\d(?::?\d\d)?+)", "s": r"(\d++)"}
_FOR_READING = {"%c": "%a %b %e %H:%M:%S %Y", "%x": "%y/%m/%d", "%X": "%H:%M:%S"}


@lru_cache(maxsize=64)
def _reader(template: str) -> tuple[re.Pattern[str], list[str]]:
    source, codes = "", []
    template = spelt_in_full(re.sub("%.", lambda m: _FOR_READING.get(m[0], m[0]), template))
    for code, literal in re.findall(r"%(OS\d?|[EO]?.)|(.)", template, re.DOTALL):
        if literal or code == "%":
            source += r"\s*+" if literal.isspace() else re.escape(literal or "%")
            continue
        letter = str(code[-1])
        code = "OS" if code.startswith("OS") else _SAME.get(letter, letter)
        if code == "Z":
            raise RError("use of %Z for input is not supported")
        if code in _NUMBERS:
            source += rf" *+(\d{{1,{_NUMBERS[code][0]}}}+)"
        elif code in _NAMES:
            names = "|".join(f"{name}|{name[:3]}" for name in _NAMES[code])
            source += f"((?i:(?>{names})))"
        else:
            source += _OTHERS.get(code, "((?!))")
        codes.append(code)
    return re.compile(source, re.ASCII), codes


def _offset(text: str) -> float:
    digits = text[1:].replace(":", "").ljust(4, "0")
    if int(digits) > 1400:
        warn("values for %z outside +/-1400 are an error")
    if int(digits) > 1400 or int(digits[2:]) > 59:
        return np.nan
    return (int(digits[:2]) * 3600 + int(digits[2:]) * 60) * (-1 if text[0] == "-" else 1)


def _meaning(code: str, text: str | None) -> float:
    if text is None:
        return np.nan
    if code in _NAMES:
        return [name[:3].lower() for name in _NAMES[code]].index(text[:3].lower())
    return _offset(text) if code == "z" else float(text)


def _values(code: str, texts: tuple[Any, ...]) -> Array:
    """The numbers that one code's texts stand for; NaN where there is none or it is too large."""
    meanings = {text: _meaning(code, text) for text in set(texts)}
    values = np.array(list(map(meanings.__getitem__, texts)), float)
    if code in _NUMBERS:
        values[(values < _NUMBERS[code][1]) | (values > _NUMBERS[code][2])] = np.nan
    return values


def _calendar_days(found: dict[str, Array], known: Array, tz: str) -> tuple[Array, Array]:
    """The days that the fields name, and which exist. What is left out is taken from today."""
    count = len(known)
    if "Y" in found:
        year = found["Y"]
    elif "y" in found:
        century = found["C"] if "C" in found else np.where(found["y"] < 69, 20, 19)
        year = found["y"] + 100 * century
    else:
        year = np.full(count, read_clock(np.array([time.time()]), tz).year[0])
    month = found["m"] - 1 if "m" in found else found.get("b")
    first = day_number(year, year * 0, 1)
    weekday = found["u"] % 7 if "u" in found else found.get("w", found.get("a"))
    if month is None or "d" not in found:
        if "j" in found:
            days = first + found["j"] - 1
            return days, known & (days < day_number(year + 1, year * 0, 1))
        if weekday is not None and ("U" in found or "W" in found):
            shift = int("W" in found)
            start = first + (shift - first - 4) % 7
            days = start + (found["W" if shift else "U"] - 1) * 7 + (weekday - shift) % 7
            return days, known & (days >= first) & (days < day_number(year + 1, year * 0, 1))
        if month is not None:
            return first, known & False
        today = read_clock(np.array([time.time()]), tz)
        month, found = np.full(count, today.month[0]), {"d": today.day, **found}
    days = day_number(year, month, found["d"])
    return days, known & (days < day_number(year, month + 1, 1))


def _parsed(texts: list[Any], template: str, tz: str) -> tuple[Array, Array | None]:
    """Clock readings in seconds (NaN where the text does not fit), and their `%z` offsets."""
    pattern, codes = _reader(template)
    blank = (None,) * len(codes)
    rows = [m.groups() if t is not None and (m := pattern.match(t)) else blank for t in texts]
    columns = dict(zip(codes, map(_values, codes, zip(*rows, strict=True)), strict=False))
    if not columns:
        return np.full(len(texts), np.nan), None
    known = ~np.isnan(sum(columns.values()))
    found = {code: np.where(known, values, 1).astype(np.int64) for code, values in columns.items()}
    if "s" in found:
        return columns["s"], np.zeros(len(texts))
    days, known = _calendar_days(found, known, tz)
    hour = found["I"] % 12 + 12 * found.get("p", 0) if "I" in found else found.get("H", 0)
    rest = found.get("M", 0) * 60 + columns.get("OS", columns.get("S", 0))
    known &= (hour * 3600 + rest <= DAY) & (columns.get("OS", 0) <= 61)
    return np.where(known, days * DAY + hour * 3600 + rest, np.nan), columns.get("z")


class Readings(NamedTuple):
    """What strings say: seconds since 1970 by the clock, and offsets from UTC (or NaN)."""

    seconds: Array
    offsets: Array
    tz: str

    def dates(self) -> Array:
        return np.where(np.isfinite(self.seconds), self.seconds // DAY, self.seconds)

    def instants(self) -> Array:
        known = np.isfinite(self.seconds)
        open_season = np.full(len(known), -1)
        local = instants_of(np.where(known, self.seconds, 0), open_season, zone_name(self.tz))
        instants = np.where(np.isnan(self.offsets), local, self.seconds - self.offsets)
        return np.where(known, instants, self.seconds)

    def clock(self) -> Clock:
        settled, has_offset = read_clock(self.instants(), self.tz), ~np.isnan(self.offsets)
        if is_universal(zone_name(self.tz)):
            return settled
        plain = settled if has_offset.any() else read_clock(self.seconds, "UTC")
        offset = np.where(has_offset, self.offsets, NA_INTEGER).astype(int)
        return plain._replace(
            is_summer=settled.is_summer, zone=settled.zone, offset=offset, tz=self.tz
        )


def read_texts(texts: list[Any], templates: list[Any], tz: str) -> Readings:
    """R's `strptime`; the shorter of the strings and the formats is recycled."""
    if 0 < len(texts) < len(templates):
        texts = np.resize(np.array(texts, object), len(templates)).tolist()
    readings, offsets = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    layout = np.resize(np.array(templates, object), len(texts)) if len(templates) > 1 else None
    for template in set(templates) - {None}:
        at = slice(None) if layout is None else np.flatnonzero(layout == template)
        chosen = texts if layout is None else np.array(texts, object)[at].tolist()
        distinct = {text: place for place, text in enumerate(dict.fromkeys(chosen))}
        places = np.array(list(map(distinct.__getitem__, chosen)), int)
        values, shifts = _parsed(list(distinct), template, tz)
        for word, value in (("Inf", np.inf), ("-Inf", -np.inf)):
            if word in distinct:
                values[distinct[word]] = value
        readings[at] = values[places]
        if shifts is not None:
            offsets[at] = shifts[places]

    return Readings(np.where(np.isnan(readings), NA_REAL, readings), offsets, tz)
