"""Recoding variables and looking at data."""

from __future__ import annotations

import math
import re

import numpy as np

from minir.runtime import Context, builtin, call, catching_errors, evaluate, message
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Environment,
    Function,
    Missing,
    RError,
    Value,
    as_doubles,
    as_strings,
    default,
    fields,
    is_character,
    is_data_frame,
    is_factor,
    is_matrix,
    row_count,
    warn,
)
from minir.values.number_text import parse_number

from ..stats.models.accessors import like


@builtin("recode", "Recode")
def recode(
    ctx: Context,
    var: Value,
    recodes: str,
    as_factor: bool | Missing = MISSING,
    as_numeric: bool = True,
    levels: Value = MISSING,
    to_value: str = "=",
    interval: str = ":",
    separator: str = ";",
) -> Value:
    """Replace values by the first rule that fits, as in "1:3 = 'low'; 4 = 'high'; else = NA"."""
    was_factor = is_factor(var)
    result = var = call("as.character", var) if was_factor else var
    scope = Environment(ctx.env, {"lo": -math.inf, "hi": math.inf})

    def value_of(text: str) -> Value:
        try:
            with catching_errors():
                return evaluate(call("str2lang", text), scope)
        except RError as error:
            raise RError(f"\n  in recode term: {rule}\n  message: {error.message}") from None

    for rule in reversed(
        [rule for rule in re.sub("[\n\t]", " ", recodes).split(separator) if rule.strip()]
    ):
        old, _, new = rule.partition(to_value)
        if old.strip() == "else":
            chosen = True
        elif interval in old:
            low, high = map(value_of, old.split(interval, 1))
            chosen = call("which", call("&", call(">=", var, low), call("<=", var, high)))
        else:
            chosen = call("%in%", var, value_of(old))
        result = call("replace", result, chosen, value_of(new))
    if default(as_factor, was_factor):
        return call("factor", result, levels=levels)
    if (
        as_numeric
        and is_character(result)
        and all(text is None or parse_number(text) is not None for text in as_strings(result))
    ):
        return call("as.numeric", result)
    return result


@builtin("some", dispatch="generic")
def some(x: Value, n: int = 10, dots: Dots = NO_DOTS) -> Value:
    """A random few of the rows or elements, in their order."""
    rows = call("sort", call("sample.int", row_count(x), min(n, row_count(x))))
    return (
        call("[", x, rows, dots.get("cols", MISSING), drop=False)
        if is_data_frame(x) or is_matrix(x)
        else call("[", x, rows)
    )


@builtin("logit")
def logit(p: Value, percents: bool | Missing = MISSING, adjust: float | Missing = MISSING) -> Value:
    """The log odds of proportions or percentages, moved in from 0 and 1 if they reach them."""
    shares = as_doubles(p)
    if default(percents, bool((shares > 1).any())):
        if percents is MISSING:
            message("Note: largest value of p > 1 so values of p interpreted as percents")
        shares = shares / 100
    if ((shares < 0) | (shares > 1)).any():
        raise RError("p must be in the range 0 to 1")
    if adjust is MISSING and np.isin(shares, (0, 1)).any():
        warn("proportions remapped to (0.025, 0.975)")
        adjust = 0.025
    shares = 0.5 + (1 - 2 * default(adjust, 0)) * (shares - 0.5)
    return like(np.log(shares / (1 - shares)), p)


@builtin("Tapply")
def tapply_formula(
    formula: Value,
    fun: Function,
    data: Value = MISSING,
    na_action: Value = "na.pass",
    dots: Dots = NO_DOTS,
    targs: Value = None,
) -> Value:
    """`tapply` for a formula `y ~ group + other`."""
    frame, extra = call("model.frame", formula, data=data, na_action=na_action), fields(targs)
    return call("tapply", frame.data[0], call("[", frame, MISSING, -1), fun, dots, **extra)
