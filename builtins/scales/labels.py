"""Numbers and dates as the labels of ticks."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Builtin, Context, builtin, call
from minir.values import (
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Expression,
    Value,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    keep_attrs,
    make_call,
    make_named,
    names_of,
    unsupported,
)

_COMMON: dict[str, Value] = {
    "accuracy": None,
    "scale": 1.0,
    "prefix": "",
    "suffix": "",
    "big.mark": "",
    "decimal.mark": ".",
    "trim": True,
    "scale_cut": None,
}
_STYLES: dict[str, dict[str, Value]] = {
    "number": {"big.mark": " "},
    "comma": {"big.mark": ","},
    "percent": {"scale": 100.0, "suffix": "%", "big.mark": " "},
    "dollar": {"big.mark": ",", "prefix": "$"},
    "currency": {"big.mark": ",", "prefix": "$"},
    "unit": {"unit": "m", "sep": " ", "big.mark": " "},
}


def _precision(x: Array) -> float:
    """The coarsest power of ten that tells the numbers apart."""
    distinct = np.unique(x[np.isfinite(x)])
    gap = np.diff(distinct).min() if len(distinct) > 1 else 0
    if gap < 1.5e-8:
        return 1
    step = 10.0 ** (math.floor(math.log10(gap)) - 1)
    return min(step * 10 if (np.round(distinct / step) % 10 == 0).all() else step, 1)


def _styled(style: str, x: Value, dots: Dots) -> Value:
    given = _COMMON | _STYLES[style]
    for at, (name, value) in enumerate(dots.items()):
        name = name or list(given)[at]
        if name not in given:
            raise unsupported(f"the argument `{name}` of a number format")
        given[name] = value
    numbers = as_doubles(x) * as_float(given["scale"])
    suffix = (
        as_str(given["sep"]) + as_str(given["unit"]) if style == "unit" else as_str(given["suffix"])
    )
    cuts = np.full(len(numbers), "", object)
    if given["scale_cut"] is not None:
        sizes = as_doubles(given["scale_cut"])
        which = np.maximum(np.searchsorted(sizes, abs(numbers), "right") - 1, 0)
        numbers, cuts = (
            numbers / np.maximum(sizes[which], 1),
            np.array(names_of(given["scale_cut"]))[which],
        )

    def accuracy(part: Array) -> float:
        if given["accuracy"] is not None:
            return as_float(given["accuracy"])
        if style in ("dollar", "currency") and given["scale_cut"] is None:
            finite = part[np.isfinite(part)]
            return 0.01 if (finite % 1 != 0).any() and finite.max() < 1e5 else 1
        return _precision(part)

    steps = {cut: accuracy(numbers[cuts == cut]) for cut in set(cuts)}
    marks = {ord(","): as_str(given["big.mark"]), ord("."): as_str(given["decimal.mark"])}

    def text(number: float, cut: str) -> str | None:
        if not math.isfinite(number):
            return None if math.isnan(number) else "Inf" if number > 0 else "-Inf"
        step = steps[cut]
        rounded = round(number / step) * step
        digits = f"{abs(rounded):,.{max(0, -math.floor(math.log10(step)))}f}".translate(marks)
        return "-" * (rounded < 0) + as_str(given["prefix"]) + digits + cut + suffix

    return Character(list(map(text, numbers.tolist(), cuts)), keep_attrs(x, ("names",)))


@builtin("number", "comma", "percent", "dollar")
def styled_numbers(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Numbers as text, with `accuracy`, `scale`, `prefix`, `suffix` and `big.mark`."""
    return _styled(ctx.generic, x, dots)


@builtin(
    "label_number",
    "label_comma",
    "label_percent",
    "label_dollar",
    "label_currency",
    "number_format",
    "comma_format",
    "percent_format",
    "dollar_format",
    "unit_format",
)
def number_labeller(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """A function that writes numbers, with `accuracy`, `scale`, `prefix`, `suffix`, `big.mark`."""
    style = ctx.generic.removeprefix("label_").removesuffix("_format")

    def labels(x: Value) -> Value:
        return _styled(style, x, dots)

    return Builtin(labels)


@builtin("cut_short_scale", snake_case=True)
def cut_short_scale(space: bool = False) -> Value:
    """The sizes at which labels change to K, M, B and T."""
    return make_named([0, 1e3, 1e6, 1e9, 1e12], [" " * space + name for name in ("", *"KMBT")])


@builtin("scientific")
def scientific(x: Value, digits: int = 3) -> Value:
    """Numbers in scientific notation."""
    return call("format", call("signif", x, digits), trim=True, scientific=True)


@builtin("label_scientific", "scientific_format")
def label_scientific(digits: int = 3) -> Value:
    """A function that writes numbers in scientific notation."""

    def labels(x: Value) -> Value:
        return scientific(x, digits)

    return Builtin(labels)


@builtin("label_date", "date_format")
def label_date(format: str = "%Y-%m-%d", tz: str = "UTC") -> Value:
    """A function that writes dates in a format of `strftime`."""

    def labels(x: Value) -> Value:
        return call("format", x, format=format, tz=tz)

    return Builtin(labels)


@builtin("label_wrap", "wrap_format")
def label_wrap(width: int) -> Value:
    """A function that breaks long labels into lines."""

    def labels(x: Character) -> Value:
        return Character(
            ["\n".join(as_strings(call("strwrap", text, width))) for text in x.items()]
        )

    return Builtin(labels)


@builtin("label_log")
def label_log(base: float = 10.0, digits: int = 3) -> Value:
    """A function that writes numbers as powers."""

    def labels(x: Double) -> Value:
        powers = np.log(x.data) / math.log(base)
        return Expression([make_call("^", base, float(f"{power:.{digits}g}")) for power in powers])

    return Builtin(labels)
