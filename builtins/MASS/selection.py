"""Choosing a model's terms by AIC."""

from __future__ import annotations

from typing import Literal

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Function,
    Missing,
    Value,
    field,
    fields,
    inherits,
    set_class,
    set_names,
)

from ..stats.models.single_terms import headed, refitted_table, terms_to_add, terms_to_drop
from ..stats.models.step import Direction, stepwise


@builtin("dropterm", "addterm", dispatch="generic")
def single_terms(
    ctx: Context,
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    test: Literal["none", "Chisq", "F"] = "none",
    k: float = 2.0,
    sorted: bool = False,
    trace: Value = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare a model with those that have one term fewer (`dropterm`) or more (`addterm`)."""
    sign = 1 if ctx.function.name.startswith("add") else -1
    if inherits(object, "negbin") or not inherits(object, "lm"):
        labels = (terms_to_add if sign > 0 else terms_to_drop)(object, scope)
        table = headed(
            object, labels, refitted_table(object, labels, sign, scale, test, k, trace), sign, scale
        )
    else:
        table = call(
            "add1" if sign > 0 else "drop1", object, scope=scope, scale=scale, test=test, k=k
        )
    titles = {"Pr(>F)": "Pr(F)", "Pr(>Chi)": "Pr(Chi)"} | (
        {} if inherits(object, "glm") else {"F value": "F Value"}
    )
    table = set_names(table, [titles.get(name, name) for name in fields(table)])
    return (
        call("[", table, call("order", field(table, "AIC", field(table, "Cp"))), MISSING)
        if sorted
        else table
    )


@builtin("stepAIC")
def step_aic(
    ctx: Context,
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    direction: Direction | Missing = MISSING,
    trace: float = 1.0,
    keep: Function | None = None,
    steps: float = 1000.0,
    use_start: bool = False,
    k: float = 2.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """Drop and add terms one at a time while that lowers a model's AIC; see `step`."""

    def neighbours(fit: Value, sign: str, labels: Character) -> Value:
        return call(
            "MASS::dropterm" if sign == "-" else "MASS::addterm", fit, labels, scale=scale, k=k
        )

    def criterion(fit: Value) -> Value:
        return call("extractAIC", fit, scale, k=k)

    settings = (ctx.env, trace > 0, keep, steps, "stepAIC")
    fit = stepwise(object, scope, direction, neighbours, criterion, *settings)
    path = field(fit, "anova")
    path = call("[[<-", path, "Step", value=set_class(field(path, "Step")))
    path = call("[[<-", path, "Df", value=call("abs", field(path, "Df")))
    return call("[[<-", fit, "anova", value=set_class(path, "Anova", "data.frame"))
