"""The results of hypothesis tests: building and printing them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from minir.formatting.strings import wrap_paragraph
from minir.runtime import Context, builtin, call, int_option, write, write_lines
from minir.syntax.deparse import deparse_line
from minir.values import (
    MISSING,
    NO_DOTS,
    Attributes,
    Dots,
    Double,
    Integer,
    List,
    Missing,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_strings,
    fields,
    is_numeric,
    length_of,
    names_of,
    shared_names,
    wrap,
)

from .probabilities import pchisq, pnorm

Alternative = Literal["two.sided", "less", "greater"]
_READY = frozenset({float, str, Double})

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def named(numbers: Mapping[str, Any]) -> Value:
    """A named vector; it is an integer one if all the numbers are Python `int`s."""
    values = [*numbers.values()]
    whole = type(values[0]) is int and all(type(value) is int for value in values)
    return (Integer if whole else Double)(values, shared_names((*numbers,)))


@lru_cache(maxsize=64)
def htest_attributes(*keys: str) -> Attributes:
    return shared_names(tuple(key.replace("_", ".") for key in keys), ("htest",))


def htest(**parts: Any) -> List:
    """An `htest`. `p_value` is `p.value`, a dict is a named vector, and MISSING is left out."""
    kept = {key: part for key, part in parts.items() if part is not MISSING}
    values = [
        part if type(part) in _READY else named(part) if type(part) is dict else wrap(part)
        for part in kept.values()
    ]
    return List(values, htest_attributes(*kept))


def chi_squared_htest(title: str, statistic: float, df: float, method: str, name: str) -> List:
    return htest(
        statistic={title: statistic},
        parameter={"df": df},
        p_value=pchisq(statistic, df, False),
        method=method,
        data_name=name,
    )


def interval(low: float, high: float, level: float) -> Double:
    return Double([low, high], {"conf.level": level})


def confidence_level(level: Value) -> float:
    if type(level) is not float:
        level = as_float(level) if is_numeric(level) and length_of(level) == 1 else -1
    if not 0 <= level <= 1:
        raise RError("'conf.level' must be a single number between 0 and 1")
    return level


def data_name(ctx: Context, *parameters: str) -> str:
    """What the caller wrote for some arguments, as in "x and y"."""
    texts = []
    for parameter in parameters:
        expr = ctx.expr(parameter)
        texts.append(expr.name if type(expr) is Symbol else deparse_line(expr))
    return " and ".join(texts)


def sided(alternative: str, below: float, above: float) -> float:
    """A p-value from the chances of a statistic at most, and at least, the observed one."""
    if alternative == "two.sided":
        return min(2 * min(below, above), 1.0)
    return below if alternative == "less" else above


def normal_p_value(z: float, alternative: str) -> float:
    return sided(alternative, pnorm(z), pnorm(z, False))


def _wrapped(text: str, prefix: str = "") -> list[str]:
    lines = wrap_paragraph(text, 0.9 * int_option("width"))
    return [prefix + line if line else "" for line in lines]


def _formatted(value: Value, digits: int) -> list[str]:
    return as_strings(call("format", value, digits=digits))


def _equations(value: Value, digits: int) -> list[str]:
    texts = _formatted(value, max(1, digits - 2))
    labels = names_of(value) or [""] * len(texts)
    return [f"{label} = {text}" for label, text in zip(labels, texts, strict=True)]


@builtin("print.htest", visible=False)
def print_htest(
    x: Value, digits: int | Missing = MISSING, prefix: str = "\t", dots: Dots = NO_DOTS
) -> Value:
    """Print a test's result as a short report."""
    digits = int_option("digits") if digits is MISSING else digits

    def part(name: str) -> Value:
        return call("$", x, name)

    results: list[str] = []
    if part("statistic") is not None:
        results += _equations(part("statistic"), digits)
    if (parameter := part("parameter")) is not None:
        results += _equations(parameter, digits)
    if part("p.value") is not None:
        for text in as_strings(call("format.pval", part("p.value"), digits=max(1, digits - 3))):
            results.append(f"p-value {text}" if text.startswith("<") else f"p-value = {text}")
    titles = [line for text in as_strings(part("method")) for line in _wrapped(text, prefix)]
    name = "".join(as_strings(part("data.name")))
    write_lines("", *titles, "", f"data:  {name}", *(_wrapped(", ".join(results)) or [""]))
    if part("alternative") is not None:
        claim, null = "".join(as_strings(part("alternative"))), part("null.value")
        if length_of(null) == 1:
            label = "".join(names_of(null) or ())
            call(
                "cat",
                f"alternative hypothesis: true {label} is {_RELATIONS.get(claim, '')} ",
                null,
                "\n",
                sep="",
            )
        else:
            write_lines(f"alternative hypothesis: {claim}")
            if null is not None:
                write_lines("null values:")
                call("print", null, dots, digits=digits)
    if (limits := part("conf.int")) is not None:
        level = call("format", call("*", 100.0, call("attr", limits, "conf.level")))
        ends = " ".join(_formatted(Double(as_doubles(limits)[:2]), digits))
        write_lines(f"{''.join(as_strings(level))} percent confidence interval:", f" {ends}")
    if part("estimate") is not None:
        write_lines("sample estimates:")
        call("print", part("estimate"), dots, digits=digits)
    write("\n")
    return x


@builtin("print.power.htest", visible=False)
def print_power_htest(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a power calculation."""
    parts = fields(x)
    method, note = parts.pop("method", None), parts.pop("note", None)
    texts = _formatted(wrap(parts), int_option("digits") if digits is MISSING else digits)
    width = max(15, *map(len, parts))
    lines = [f"{name:>{width}} = {text}" for name, text in zip(parts, texts, strict=True)]
    notes = [] if note is None else [f"NOTE: {''.join(as_strings(note))}", ""]
    write_lines("", f"     {' '.join(as_strings(method))} ", "", *lines, "", *notes)
    return x
