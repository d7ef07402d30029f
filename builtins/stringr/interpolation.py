"""Filling the `{code}` parts of a string."""

from __future__ import annotations

import re
import textwrap

from minir.runtime import Context, builtin, call, evaluate, write_lines
from minir.values import (
    NO_DOTS,
    Character,
    Dots,
    Environment,
    Value,
    as_str,
    as_strings,
    box,
    explicit_class,
    fields,
    set_class,
)


def interpolated(template: str, env: Environment) -> Character:
    parts: list[Value] = []
    for code, text in re.findall(
        r"\{(?!\{)((?:[^{}]|\{[^{}]*\})*)\}|(\{\{|\}\}|[^{}]+|\})", template
    ):
        parts.append(
            evaluate(call("str2lang", code), env)
            if code
            else text[0]
            if text in ("{{", "}}")
            else text
        )
    return box(call("paste0", *parts or [""], recycle0=True))


@builtin("str_glue")
def str_glue(ctx: Context, dots: Dots = NO_DOTS, _sep: str = "") -> Value:
    """A string with the value of each `{expression}` put in."""
    template = _sep.join(as_str(value) for name, value in dots.items() if not name)
    if "\n" in template:
        first, _, rest = template.partition("\n")
        rest = textwrap.dedent(rest).removesuffix("\n")
        template = f"{first}\n{rest}" if first.strip() else rest
    return set_class(
        interpolated(template, Environment(ctx.env, dots.named())), "glue", "character"
    )


@builtin("str_glue_data")
def str_glue_data(ctx: Context, _x: Value, dots: Dots = NO_DOTS, _sep: str = "") -> Value:
    """As `str_glue`, with the columns of some data as variables."""
    columns = fields(_x)
    return str_glue(ctx, Dots([*columns.values(), *dots.values], [*columns, *dots.names]), _sep)


@builtin("print.glue", visible=False)
def print_glue(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print filled strings as plain lines."""
    write_lines(*(text or "" for text in as_strings(x)))
    return x


@builtin("[.glue")
def subset_glue(ctx: Context, x: Value, dots: Dots = NO_DOTS) -> Value:
    """Some of a vector of filled strings."""
    return set_class(ctx.next_method(), *explicit_class(x))
