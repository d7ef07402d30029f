"""Resistant smoothers: running medians, and Tukey's (1977) smoothers and line."""

from __future__ import annotations

import bisect
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_str,
    attrs_of,
    field,
    get_attr,
    inherits,
    is_numeric,
    make_list,
    set_attrs,
    unsupported,
    warn,
)

from ...base.printing import shown_digits
from ...base.source_text import call_text
from ...grDevices.coordinates import coordinates
from ..models.tables import print_numbers

_BIG = 8.8888888888e300


def _running(values: list[float], half: int) -> list[float]:
    window, result = sorted(values[: 2 * half]), values.copy()
    for at in range(half, len(values) - half):
        bisect.insort(window, values[at + half])
        result[at] = window[half]
        del window[bisect.bisect_left(window, values[at - half])]
    return result


def _middle(values: list[float]) -> float:
    """The low median of the known values, but the mean of two out of three."""
    known = sorted(value for value in values if value == value) or [np.nan]
    return sum(known) / 2 if len(known) == 2 else known[(len(known) - 1) // 2]


def _end_value(own: float, next_: float, after: float) -> float:
    """Tukey's rule: the middle of a value, its neighbour, and the line through two neighbours."""
    return _middle([own, next_, 3 * next_ - 2 * after])


@builtin("smoothEnds")
def smooth_ends(y: Value, k: int = 3) -> Value:
    """Smooth the ends of a sequence by ever shorter medians."""
    values = as_doubles(y)
    result, n = values.copy(), len(values)
    if k < 2 or n < 3:
        return y
    for source, target in ((values, result), (values[::-1], result[::-1])):
        for at in range(1, min(k // 2, (n + 1) // 2)):
            target[at] = _middle(source[: 2 * at + 1].tolist())
    result[0], result[-1] = _end_value(*result[:3]), _end_value(*result[::-1][:3])
    return Double(result, attrs_of(y) or None)


@builtin("runmed")
def runmed(
    x: Double,
    k: int,
    endrule: Literal["median", "keep", "constant"] = "median",
    algorithm: Value = None,
    na_action: Literal["+Big_alternate", "-Big_alternate", "na.omit", "fail"] = "+Big_alternate",
    print_level: int = 0,
) -> Value:
    """The median of each window of `k` values."""
    if print_level:
        raise unsupported("'print.level'")
    if k < 0:
        raise RError("'k' must be positive")
    if k % 2 == 0:
        warn(f"'k' must be odd!  Changing 'k' to {(k := k + 1)}")
    if k > len(x) > 0:
        warn(f"'k' is bigger than 'n'!  Changing 'k' to {(k := 1 + 2 * ((len(x) - 1) // 2))}")
    values, absent, half = x.data.copy(), x.missing(), k // 2
    if na_action == "fail" and absent.any():
        raise RError('runmed(x, .., na.action="na.fail"): have NAs in x')
    values[absent] = (-1.0) ** np.arange(absent.sum()) * (-_BIG if na_action[0] == "-" else _BIG)
    kept = ~absent if na_action == "na.omit" else np.ones(len(x), bool)
    medians = np.array(_running(values[kept].tolist(), half))
    if endrule == "constant" and 0 < 2 * half < len(medians):
        medians[:half], medians[-half:] = medians[half], medians[-half - 1]
    values[kept] = medians
    result = Double(np.where(absent & (np.abs(values) == _BIG), x.data, values))
    return set_attrs(smooth_ends(result, k) if endrule == "median" else result, {"k": k})


def _threes(x: list[float], tukey_ends: bool, repeat: bool = True) -> tuple[list[float], int]:
    """Medians of three, until nothing changes, and how many passes changed something."""
    y, passes = x.copy(), 0
    while (new := _running(y, 1)) != y and (repeat or not passes):
        y, passes = new, passes + 1
    if tukey_ends and len(x) > 2:
        y[0] = _end_value(x[0], y[1], y[2])
        y[-1] = _end_value(x[-1], y[-2], y[-3])
    return y, passes or int(y != x)


def _split(x: list[float], ends: bool) -> tuple[list[float], int]:
    """Smooth each peak or trough that is two values wide as if it were two ends."""
    y, n, changed = x.copy(), len(x), False

    def is_flat(at: int) -> bool:
        return x[at] == x[at + 1] and (x[at - 1] - x[at]) * (x[at + 2] - x[at]) > 0

    if ends and n > 5 and is_flat(3):
        y[1], y[2], changed = x[0], _end_value(*x[2:5]), True
    for at in filter(is_flat, range(2, n - 3)):
        for place, step in ((at, -1), (at + 1, 1)):
            y[place] = _end_value(x[place], x[place + step], x[place + 2 * step])
            changed = changed or y[place] != x[place]
    if ends and n > 4 and is_flat(n - 4):
        y[-2], y[-3], changed = x[-1], _end_value(x[-3], x[-4], x[-5]), True
    return y, int(changed)


def _tukey(x: list[float], kind: str, tukey_ends: bool, ends: bool) -> tuple[list[float], int]:
    if kind == "S":
        return _split(x, ends)
    y, count = _threes(x, tukey_ends, kind != "3")
    while kind.startswith("3RS"):
        z, changed = _split(y, ends)
        if kind == "3RSS":
            return (_split(z, ends)[0], count + 1) if changed else (y, count)
        z, passes = _threes(z, tukey_ends)
        if kind == "3RS3R":
            return (z, count + passes + 1) if changed else (y, count)
        y, count = z, count + 1
        if not (changed or passes) or count > len(x):
            break
    return y, count


@builtin("smooth")
def smooth(
    ctx: Context,
    x: Value,
    kind: Literal["3RS3R", "3RSS", "3RSR", "3R", "3", "S"] = "3RS3R",
    twiceit: bool = False,
    endrule: Literal["Tukey", "copy"] = "Tukey",
    do_ends: bool = False,
) -> Value:
    """Tukey's smoothers, made of running medians of three."""
    if not is_numeric(x):
        raise RError("attempt to smooth non-numeric values")
    if np.isnan(values := as_doubles(x)).any():
        raise RError("attempt to smooth NA values")
    splits = kind.startswith("3RS")
    options = (kind, endrule == "Tukey", do_ends and not splits)
    result, count = _tukey(values.tolist(), *options)
    if twiceit:
        rough, more = _tukey((values - result).tolist(), *options)
        result, count = np.add(result, rough), count + more
    shown = {"Tukey": "copy", "copy": "Tukey"}[endrule] if splits and not do_ends else endrule
    attrs = {"kind": kind, "twiced": twiceit}
    attrs |= {"changed": bool(count)} if kind == "S" else {"iter": count, "endrule": shown}
    classes = call("c", "tukeysmooth", "ts") if inherits(x, "ts") else "tukeysmooth"
    attrs |= {"call": ctx.match_call(), "tsp": get_attr(x, "tsp"), "class": classes}
    return set_attrs(Double(result), attrs)


def _describe(x: Value, made_by: str) -> None:
    write(f"{as_str(get_attr(x, 'kind'))} Tukey smoother resulting from{made_by}")
    if get_attr(x, "twiced"):
        write(" __twiced__ ")
    if (count := get_attr(x, "iter")) is not None:
        write(f" used {count} iterations\n")
    else:
        write(f"{'' if get_attr(x, 'changed') else 'NOT'} changed\n")


@builtin("print.tukeysmooth", visible=False)
def print_smooth(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a smoothed sequence."""
    _describe(x, f"  {call_text(get_attr(x, 'call'))} \n")
    call("print", as_doubles(x), dots)
    return x


@builtin("summary.tukeysmooth")
def summary_smooth(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Describe a smoothed sequence."""
    _describe(object, f"\n {call_text(get_attr(object, 'call'))} ;  n = {len(object)} \n")
    return call("summary", as_doubles(object), dots)


@builtin("line", first="y")
def line(ctx: Context, x: Value, y: Value = None, iter: int = 1) -> Value:
    """Tukey's resistant line, through the medians of the outer thirds."""
    xs, ys, *_ = coordinates(x, y)
    known = ~np.isnan(xs + ys)
    xs, ys = xs[known], ys[known]
    if len(xs) < 2:
        raise RError("insufficient observations")
    low, high = np.quantile(xs, [1 / 3, 2 / 3], method="midpoint")

    def rise(values: Array) -> float:
        return np.median(values[xs >= high]) - np.median(values[xs <= low])

    slope = 0.0
    for _ in range(iter):
        slope += rise(ys - slope * xs) / rise(xs)
    intercept = np.median(ys - slope * xs)
    fitted = intercept + slope * xs
    parts = {"call": ctx.call, "coefficients": Double([intercept, slope])}
    return make_list(parts | {"residuals": ys - fitted, "fitted.values": fitted}, "tukeyline")


@builtin("print.tukeyline", visible=False)
def print_line(x: Value, digits: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a resistant line."""
    write(f"\nCall:\n{call_text(field(x, 'call'))}\n\nCoefficients:\n")
    print_numbers(field(x, "coefficients"), shown_digits(digits))
    write("\n")
    return x
