"""Aesthetic mappings: capturing them, and evaluating them among a data frame's columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from minir.runtime import Context, Promise, builtin, call, catching_errors, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Environment,
    Function,
    LazyDots,
    Missing,
    RError,
    Symbol,
    Value,
    as_str,
    current,
    fields,
    get_attr,
    inherits,
    is_call,
    is_character,
    make_list,
)

from ..rlang.masks import Mask, nearest
from ..rlang.quosures import Quo, as_quo, capture, capture_dots, squashed

_SYNONYMS = {
    "col": "colour",
    "fg": "colour",
    "bg": "fill",
    "pch": "shape",
    "cex": "size",
    "lty": "linetype",
    "lwd": "linewidth",
    "srt": "angle",
    "adj": "hjust",
    "min": "ymin",
    "max": "ymax",
}
_OLD_STAT = re.compile(r"\.\.([a-zA-Z._]+)\.\.")
_MAPPING = ("ggplot2::mapping", "uneval", "gg")


def standard_name(name: str) -> str:
    return _SYNONYMS.get(name, name.replace("color", "colour"))


def standardised(given: dict[str, Value]) -> dict[str, Value]:
    return {standard_name(name): value for name, value in given.items()}


def quoted(expr: Value, env: Environment) -> Value:
    """An expression with its environment; a constant stays as it is."""
    if inherits(expr, "quosure") or type(expr) not in (Call, Symbol):
        return expr
    return Quo(expr, env).as_value()


def captured(promise: Promise) -> Value:
    return quoted(*capture(promise)[:2])


def make_mapping(aesthetics: dict[str, Value]) -> Value:
    return make_list(standardised(aesthetics), *_MAPPING)


@builtin("aes")
def aes(
    x: Promise | Missing = MISSING, y: Promise | Missing = MISSING, dots: LazyDots = NO_DOTS
) -> Value:
    """Say which variables set which visual properties of a ggplot.

    x: the variable along the horizontal axis.
    y: the variable along the vertical axis.
    ...: other properties, such as `colour`, `fill`, `size`, `shape` and `group`.

    Example:
        library(ggplot2)
        ggplot(mtcars, aes(wt, mpg, colour = factor(cyl))) + geom_point()
    """
    given = [
        capture(arg)._replace(name=name) for name, arg in (("x", x), ("y", y)) if arg is not MISSING
    ]
    return make_mapping(
        {
            quo.name: quoted(quo.expr, quo.env)
            for quo in given + capture_dots(dots)
            if quo.expr is not MISSING
        }
    )


@builtin("aes_string", "aes_", "aes_q")
def aes_string(ctx: Context, x: Value = MISSING, y: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """A mapping whose expressions are given as strings (`aes_string`), or already quoted."""

    def read(value: Value) -> Value:
        if ctx.generic == "aes_string" and is_character(value):
            value = call("str2lang", value)
        return quoted(value.args[-1] if is_call(value, "~") else value, ctx.env)

    return make_mapping(
        {name: read(arg) for name, arg in [("x", x), ("y", y), *dots.items()] if arg is not MISSING}
    )


@builtin("print.ggplot2::mapping", visible=False)
def print_mapping(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Show a mapping, one aesthetic a line."""
    mapping = fields(x)
    width = max(map(len, mapping), default=0) + 2
    lines = []
    for name, value in mapping.items():
        text = as_str(call("deparse1", squashed(value)))
        lines.append(
            f"* {f'`{name}`':{width}} -> {f'`{text}`' if inherits(value, 'quosure') else text}"
        )
    write_lines("Aesthetic mapping: ", *(lines or ["<empty>"]))
    return x


@builtin("after_stat", "after_scale", "stat")
def after_stat(x: Value) -> Value:
    """In a mapping, use what the layer's statistic (or its scales) computed."""
    return x


def _parts(expr: Value) -> Iterator[Value]:
    yield expr
    if type(expr) is Call:
        for arg in expr.args:
            yield from _parts(arg)


def stage_of(quosure: Value) -> str:
    """When an aesthetic is evaluated: "start", "stat" or "scale"."""
    for part in _parts(quosure):
        if is_call(part, "after_scale"):
            return "scale"
        if is_call(part, "after_stat", "stat") or (
            type(part) is Symbol and _OLD_STAT.fullmatch(part.name)
        ):
            return "stat"
    return "start"


def _plain(expr: Value) -> Value:
    """An expression as a title shows it."""
    expr = squashed(expr)
    if type(expr) is not Call:
        old = _OLD_STAT.fullmatch(expr.name) if type(expr) is Symbol else None
        return Symbol(old[1]) if old else expr
    if is_call(expr, "after_stat", "stat", "after_scale"):
        return _plain(expr.args[0])
    if is_call(expr, "$", "[[") and expr.args[0] is Symbol(".data"):
        return Symbol(as_str(expr.args[1]))
    return Call(expr.function, [_plain(arg) for arg in expr.args], expr.names)


def title_of(quosure: Value, aesthetic: str) -> str:
    expr = _plain(quosure)
    if type(expr) is Symbol:
        return expr.name
    return as_str(call("deparse1", expr)) if type(expr) is Call else aesthetic


def in_columns(quosure: Value, columns: dict[str, Value]) -> Value:
    """The value of a captured expression, in which columns are variables."""
    if not inherits(quosure, "quosure"):
        return quosure
    helpers = dict.fromkeys(("after_stat", "after_scale", "stat"), current().builtin("after_stat"))
    old_names = {f"..{name}..": value for name, value in columns.items()}
    env = Environment(get_attr(quosure, ".Environment"), helpers | old_names)
    try:
        with catching_errors():
            value = Mask(columns).value(as_quo(quosure.args[0], env))
    except RError as error:
        missing = re.fullmatch("object '(.*)' not found", error.message)
        if not missing:
            raise RError(error.message, error.call, error.classes) from None
        raise _no_column(missing[1], columns) from None
    if isinstance(value, Function):
        raise _no_column(title_of(quosure, ""), columns)
    return value


def _no_column(name: str, columns: Iterable[str]) -> RError:
    return RError(
        f"object '{name}' not found: the data has no such column.{nearest(name, columns)}"
    )
