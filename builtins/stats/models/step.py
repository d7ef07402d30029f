"""Choosing a model by AIC, one term at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Character,
    Dots,
    Environment,
    Function,
    Integer,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_strings,
    field,
    fields,
    get_attr,
    make_frame,
    row_names_of,
    set_attr,
)

from ...base.source_text import call_text
from .formula import with_arguments
from .scope import TermSets, addable, droppable, relative_terms, term_sets
from .single_terms import refit
from .tables import after_na, anova_table, formatted

Direction = Literal["both", "backward", "forward"]
Neighbours = Callable[[Value, str, Character], Value]
"""Gives the table for a model, "-" or "+", and the terms to try."""


def _bounds(fit: Value, scope: Value) -> tuple[TermSets, TermSets | None]:
    if scope is MISSING:
        return {}, term_sets(fit)
    lower, upper = (
        (field(scope, "lower"), field(scope, "upper")) if type(scope) is List else (None, scope)
    )
    return (
        {} if lower is None else relative_terms(fit, lower),
        None if upper is None else relative_terms(fit, upper),
    )


def _best_change(tables: dict[str, Value], trace: bool) -> tuple[str | None, bool]:
    """The change with the least AIC, if there is one, and whether that is Mallows's Cp."""
    rows, parts = ["<none>"], []
    for sign, table in tables.items():
        rows += [f"{sign} {label}" for label in as_strings(row_names_of(table))[1:]]
        parts.append({name: as_doubles(c)[bool(parts) :] for name, c in fields(table).items()})
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    criterion = columns["Cp" if "Cp" in columns else "AIC"]
    order = [at for at in np.argsort(criterion, kind="stable").tolist() if columns["Df"][at] != 0]
    if trace:
        ranked = {name: column[order] for name, column in columns.items()}
        table = anova_table(ranked, [rows[at] for at in order], [])
        call("print", set_attr(table, "class", get_attr(next(iter(tables.values())), "class")))
    return rows[order[0]] if order[0] else None, "Cp" in columns


def _path_table(changes: list[str], models: list[Value], scores: list[Value], name: str) -> Value:
    sizes, criteria = np.array(scores).T
    misfits = [call("deviance", m) or call("[", call("extractAIC", m, k=0), 2) for m in models]
    deviances = np.array([as_float(misfit) for misfit in misfits])
    df = as_float(call("nobs", models[0], use_fallback=True)) - sizes
    columns = {
        "Step": Character(changes, {"class": "AsIs"}),
        "Df": after_na(np.diff(df)),
        "Deviance": after_na(np.abs(np.diff(deviances))),
        "Resid. Df": df,
        "Resid. Dev": deviances,
        name: criteria,
    }
    first, last = (as_strings(call("deparse", call("formula", models[at]))) for at in (0, -1))
    title = "Stepwise Model Path \nAnalysis of Deviance Table"
    heading = Character([title, "\nInitial Model:", *first, "\nFinal Model:", *last, "\n"])
    return set_attr(make_frame(columns, Integer(np.arange(len(df)) + 1)), "heading", heading)


def stepwise(
    fit: Value,
    scope: Value,
    direction: Direction | Missing,
    neighbours: Neighbours,
    criterion: Callable[[Value], Value],
    env: Environment,
    trace: bool,
    keep: Function | None,
    steps: float,
    name: str = "step",
) -> Value:
    """The search behind `step`. `criterion` gives a model's `extractAIC`."""
    if direction is MISSING:
        direction = "backward" if scope is MISSING else "both"
    if not isinstance(fit, List):
        raise RError("no 'nobs' method is available", hint="Give a fitted model: step(lm(y ~ x)).")
    lower, upper = _bounds(fit, scope)
    terms = call("terms", fit)
    made_by = with_arguments(field(fit, "call"), {"formula": terms})
    fit = call("[[<-", call("[[<-", fit, "formula", value=terms), "call", value=made_by)
    changes, models, scores, uses_cp = [""], [fit], [as_doubles(criterion(fit))], False
    if not np.isfinite(scores[0][1]):
        state = "not defined" if np.isnan(scores[0][1]) else "-infinity"
        raise RError(f"AIC is {state} for this model, so '{name}' cannot proceed")

    def announce(lead: str, model: Value, aic: float) -> None:
        if trace:
            write(
                f"{lead}:  AIC={formatted(round(aic, 2))}\n{call_text(call('formula', model))}\n\n"
            )

    announce("Start", fit, scores[0][1])
    while len(models) <= steps:
        present, tables, change = term_sets(fit), {}, None
        can_go, can_come = (
            droppable(present, lower),
            [] if upper is None else addable(present, upper),
        )
        if direction != "forward" and can_go:
            tables["-"] = neighbours(fit, "-", Character(can_go))
            idle = np.flatnonzero(as_doubles(field(tables["-"], "Df")) == 0)
            change = f"- {can_go[idle[-1] - 1]}" if len(idle) else None
        if change is None and direction != "backward" and can_come:
            tables["+"] = neighbours(fit, "+", Character(can_come))
        if change is None and tables:
            change, uses_cp = _best_change(tables, trace)
        if change is None:
            break
        fit = refit(fit, change, env)
        score = as_doubles(criterion(fit))
        announce("\nStep", fit, score[1])
        if score[1] >= scores[-1][1] + 1e-7:
            break
        changes, models, scores = [*changes, change], [*models, fit], [*scores, score]
    path = _path_table(changes, models, scores, "Cp" if uses_cp else "AIC")
    fit = call("[[<-", fit, "anova", value=path)
    if keep is None:
        return fit
    kept = [call("as.list", call(keep, m, s[1])) for m, s in zip(models, scores, strict=True)]
    return call("[[<-", fit, "keep", value=call("cbind", *kept, deparse_level=0))


@builtin("step")
def step(
    ctx: Context,
    object: Value,
    scope: Value = MISSING,
    scale: float = 0.0,
    direction: Direction | Missing = MISSING,
    trace: float = 1.0,
    keep: Function | None = None,
    steps: float = 1000.0,
    k: float = 2.0,
    dots: Dots = NO_DOTS,
) -> Value:
    """Drop and add terms one at a time while that lowers a model's AIC.

    object: the model to start from.
    scope: the formula of the largest model to try, or `list(lower =, upper =)`.
    direction: "backward", "forward" or "both".
    trace: 0 prints nothing on the way.
    k: the penalty for each parameter; `log(n)` gives BIC.

    Example:
        step(lm(mpg ~ wt + hp + drat, data = mtcars))
    """

    def neighbours(fit: Value, sign: str, labels: Character) -> Value:
        name = "drop1" if sign == "-" else "add1"
        return call(name, fit, labels, dots, scale=scale, trace=trace, k=k)

    def criterion(fit: Value) -> Value:
        return call("extractAIC", fit, scale, dots, k=k)

    return stepwise(
        object, scope, direction, neighbours, criterion, ctx.env, trace > 0, keep, steps
    )
