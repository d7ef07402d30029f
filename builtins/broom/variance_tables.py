"""Analyses of variance and of deviance as tibbles."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    Character,
    Value,
    as_array,
    as_strings,
    dimnames_of,
    field,
    fields,
    get_attr,
    row_count,
    row_names_of,
    unsupported,
)

from ..base.columns import named_columns
from ..tibble.vectors import Columns, columns_of, make_tibble, stacked
from .tidiers import bare_table

_ANOVA_COLUMNS = {
    "Df": "df",
    "Sum Sq": "sumsq",
    "Mean Sq": "meansq",
    "F value": "statistic",
    "F": "statistic",
    "Pr(>F)": "p.value",
    "Pr(>Chi)": "p.value",
    "Pr(>Chisq)": "p.value",
    "LR Chisq": "statistic",
    "Chisq": "statistic",
    "#Df": "X.Df",
    "Res.Df": "df.residual",
    "RSS": "rss",
    "Sum of Sq": "sumsq",
    "Deviance": "deviance",
    "Resid. Df": "df.residual",
    "Resid. Dev": "residual.deviance",
}


@builtin("tidy.anova")
def tidy_anova(x: Value) -> Value:
    """A row for each line of an analysis of variance."""
    terms = [term.strip() for term in as_strings(row_names_of(x))]
    heading = "\n".join(as_strings(get_attr(x, "heading")))
    columns = {_ANOVA_COLUMNS.get(name, name): column for name, column in named_columns(x)}
    if heading.startswith("Levene"):
        test = {name: call("[", columns[name], 1) for name in ("statistic", "p.value", "df")}
        return bare_table(test | {"df.residual": call("[", columns["df"], 2)})
    if (gaps := get_attr(x, "value")) is not None:
        return _tidy_hypotheses(gaps, get_attr(x, "vcov"), columns)
    models = re.findall(r"Model +\d+: (.*)", heading)
    return bare_table({"term": Character(models or terms)} | columns)


def _tidy_hypotheses(gaps: Value, vcov: Value, columns: Columns) -> Value:
    """A row for each equation of car's `linearHypothesis`, beside their joint test."""
    sides = [label.partition("=") for label in dimnames_of(gaps)[0] or ()]
    if not sides or not all(sign for _, sign, _ in sides):
        raise unsupported("tidy() of hypotheses that are not written as equations")
    equations = {
        "term": Character([" ".join(left.replace("*", " ").split()) for left, _, _ in sides]),
        "null.value": call("as.numeric", Character([right for _, _, right in sides])),
        "estimate": gaps,
        "std.error": call("sqrt", call("diag", vcov)),
    }
    order = dict.fromkeys(("statistic", "p.value", *columns))
    return bare_table(equations | {n: call("[", columns[n], np.full(len(sides), 2)) for n in order})


@builtin("tidy.aov")
def tidy_aov(x: Value, intercept: bool = False) -> Value:
    """A row for each term of an analysis of variance."""
    return tidy_anova(call("summary", x, intercept=intercept).data[0])


@builtin("tidy.aovlist")
def tidy_strata(x: Value) -> Value:
    """A row for each term in each error stratum."""
    tables = []
    for title, stratum in fields(call("summary", x)).items():
        table = tidy_anova(stratum.data[0])
        label = Character([title.removeprefix("Error: ")] * row_count(table))
        tables.append(make_tibble({"stratum": label} | columns_of(table)))
    return stacked(tables)


@builtin("tidy.manova")
def tidy_manova(
    x: Value, test: Literal["Pillai", "Wilks", "Hotelling-Lawley", "Roy"] = "Pillai"
) -> Value:
    """A row for each term of a multivariate analysis of variance."""
    table = field(call("summary", x, test=test), "stats")
    names = (
        "df",
        "hl" if "-" in test else test.lower(),
        "statistic",
        "num.df",
        "den.df",
        "p.value",
    )
    columns = dict(zip(names, as_array(table).T, strict=True))
    return bare_table({"term": Character(dimnames_of(table)[0]), **columns})


@builtin("tidy.TukeyHSD")
def tidy_tukey(x: Value) -> Value:
    """A row for each pair of means."""
    tables = []
    for term, table in fields(x).items():
        size, names = row_count(table), ("estimate", "conf.low", "conf.high", "adj.p.value")
        labels = {
            "term": Character([term] * size),
            "contrast": Character(dimnames_of(table)[0]),
            "null.value": np.zeros(size),
        }
        tables.append(bare_table(labels | dict(zip(names, as_array(table).T, strict=True))))
    return stacked(tables)
