"""Times of day, which are held as seconds since midnight."""

from __future__ import annotations

import math
import re
from typing import Any

from minir.runtime import builtin, call, write_lines
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Character,
    Dots,
    Double,
    Value,
    as_doubles,
    as_str,
    as_strings,
    set_class,
)

TIME_OF_DAY = r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AaPp][Mm])?"


def _seconds(text: str | None) -> float:
    parts = re.fullmatch(TIME_OF_DAY, text or "")
    if not parts:
        return NA_REAL
    hour = int(parts[1]) % 12 + 12 * (parts[4].lower() == "pm") if parts[4] else int(parts[1])
    return hour * 3600 + int(parts[2]) * 60 + float(parts[3] or 0)


def times_of_day(texts: list[Any], form: Value) -> Value:
    if form:
        texts = as_strings(call("format", call("strptime", Character(texts), form, "UTC"), "%T"))
    attrs = {"units": "secs", "class": Character(["hms", "difftime"])}
    return Double([_seconds(text) for text in texts], attrs)


@builtin("as.character.hms")
def time_texts(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Times of day as hours, minutes and seconds."""

    def written(seconds: float) -> str:
        minutes, rest = divmod(round(abs(seconds), 6), 60)
        text = f"{'-' * (seconds < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:09.6f}"
        return text.rstrip("0").removesuffix(".")

    return Character([written(s) if math.isfinite(s) else None for s in as_doubles(x).tolist()])


@builtin("format.hms")
def format_times(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Times of day as text of one width."""
    return call("format", time_texts(x), justify="right")


@builtin("str.hms", visible=False)
def str_times(object: Double, dots: Dots = NO_DOTS) -> None:
    """Show the first times of day."""
    texts = [text or "NA" for text in as_strings(time_texts(Double(object.data[:4])))]
    extent = (
        f" [1:{len(object)}]" if len(object) > 1 and dots.get("give.length") is not False else ""
    )
    rest = " ..." * (len(object) > len(texts))
    write_lines(
        f" 'hms' num{extent or ' ' * (len(object) > 1)} {' '.join(texts)}{rest}",
        f'{as_str(dots.get("indent.str", " "))}- attr(*, "units")= chr "secs"',
    )


@builtin("mean.hms")
def mean_time(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The mean of times of day, in seconds."""
    return call("mean", set_class(x, "difftime"), dots)


@builtin("print.hms", visible=False)
def print_times(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print times of day, one a line."""
    write_lines(*as_strings(format_times(x)))
    return x
