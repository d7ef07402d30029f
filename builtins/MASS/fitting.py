"""What the fitting functions of MASS and car share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from minir.runtime import Builtin, Context, builtin, call, force, write, write_lines
from minir.runtime.dispatch import as_call_of
from minir.runtime.matching import match_names
from minir.values import (
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Function,
    Value,
    as_float,
    as_str,
    as_strings,
    field,
    fields,
    get_attr,
    make_frame,
    make_list,
    row_count,
    set_attr,
    set_attrs,
)

from ..stats.models.design import Design
from ..stats.models.expansion import code_text
from ..stats.models.lm import Fields


def in_frame_order(frame: Value) -> Fields:
    """The components that let a fit to a model frame predict and pad its results."""
    terms = get_attr(frame, "terms")
    return {"xlevels": call(".getXlevels", terms, frame), "na.action": get_attr(frame, "na.action")}


def without_nulls(parts: Fields, *classes: str) -> Value:
    return make_list({name: part for name, part in parts.items() if part is not None}, *classes)


def matched_as(ctx: Context, *formals: str) -> Fields:
    """The arguments as a method with these parameters takes them: by position or short name too."""
    positions = match_names((*formals, "..."), ctx.names).positions
    return {name: force(ctx.args[at]) for name, at in positions.items()}


def generic_call(ctx: Context) -> Call:
    """The matched call under the generic's name."""
    name = ctx.generic.removesuffix(".default").removesuffix(".formula")
    return as_call_of(name, ctx.match_call())


def without_intercept(design: Design) -> Design:
    kept = [at for at, name in enumerate(design.names) if name != "(Intercept)"]
    return design._replace(
        x=design.x[:, kept],
        names=[design.names[at] for at in kept],
        assign=[design.assign[at] for at in kept],
    )


def print_missing(fit: Value, lead: str = "") -> None:
    if note := as_str(call("naprint", field(fit, "na.action"))):
        write(f"{lead}({note})\n")


def numeric_function(function: Callable[[Array], Any]) -> Function:
    """A function of an array as an R function, for the optimisers."""

    def of_vector(x: Double) -> Value:
        return function(x.data)

    return Builtin(of_vector)


def likelihood(value: float, df: Value, nobs: Value) -> Value:
    return set_attrs(value, {"df": df, "nobs": nobs, "class": "logLik"})


def nested_models(models: list[Value]) -> tuple[list[Value], Character, Character, str]:
    """Models from the smallest up, their right sides, the names of the tests, and the response."""
    models = sorted(models, key=lambda fit: -as_float(field(fit, "df.residual")))
    formulas = [call("formula", fit) for fit in models]
    tests = ["", *(f"{at} vs {at + 1}" for at in range(1, len(models)))]
    sides = Character([code_text(formula.args[1]) for formula in formulas])
    return models, sides, Character(tests), code_text(formulas[0].args[0])


def comparison_table(columns: Fields, title: str, response: str) -> Value:
    table = make_frame(columns, None, ("Anova", "data.frame"))
    return set_attr(table, "heading", Character([f"{title}\n", f"Response: {response}"]))


@builtin("print.Anova", visible=False)
def print_comparison(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a table of likelihood ratio tests."""
    write_lines(*as_strings(get_attr(x, "heading")))
    texts = [
        (name, call("replace", call("format", column, justify="right"), call("is.na", column), ""))
        for name, column in fields(x).items()
    ]
    call("print", make_frame(texts))
    return x


def print_lower_triangle(correlation: Value, digits: Value) -> None:
    if correlation is None or row_count(correlation) < 2:
        return
    write("\nCorrelation of Coefficients:\n")
    below = call("lower.tri", correlation)
    texts = call(
        "replace",
        correlation,
        below,
        call("format", call("round", call("[", correlation, below), digits)),
    )
    texts = call("replace", texts, call("!", below), "")
    call("print", call("[", texts, -1, -row_count(texts), drop=False), quote=False)
