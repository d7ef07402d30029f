"""The terms, the overall fit and the fitted rows of a model, each as a tibble."""

from __future__ import annotations

import re
from functools import partial
from typing import Literal

import numpy as np

from minir.runtime import Promise, builtin, call, generic
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Call,
    Character,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    as_str,
    as_strings,
    box,
    current,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_factor,
    length_of,
    names_of,
    row_count,
    row_names_of,
    wrap,
)

from ..base.columns import named_columns
from ..base.hashing import match_positions
from ..tibble.building import as_tibble
from ..tibble.vectors import Columns, columns_of, make_tibble, recycled, stacked

_TERM_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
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
    "Res.Df": "df.residual",
    "RSS": "rss",
    "Sum of Sq": "sumsq",
    "Deviance": "deviance",
    "Resid. Df": "df.residual",
    "Resid. Dev": "residual.deviance",
}


@generic("tidy", "glance", "augment")
def tidier(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's terms (`tidy`), its overall fit (`glance`) or its rows (`augment`) as a tibble."""


def _bare(value: Value) -> Value:
    return type(box(value))(box(value).data)


def bare_table(columns: Columns) -> Value:
    return make_tibble(
        {name: _bare(wrap(value)) for name, value in columns.items() if value is not None}
    )


@builtin("tidy.lm", "tidy.glm", "tidy.nls")
def tidy_model(
    x: Value, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> Value:
    """A row for each coefficient."""
    table, terms = field(call("summary", x), "coefficients"), Character(names_of(call("coef", x)))
    rows = match_positions(terms, Character(dimnames_of(table)[0]))
    columns = {
        name: Double(column).take(rows).data
        for name, column in zip(_TERM_COLUMNS, as_array(table).T, strict=True)
    }
    if conf_int:
        limits = call(
            "suppressMessages",
            Promise(
                Call(current().builtin("confint"), [x, conf_level], ["", "level"]),
                current().calling_env,
            ),
        )
        columns["conf.low"], columns["conf.high"] = as_doubles(limits).reshape(2, -1)
    if exponentiate:
        columns = {
            name: column if name in _TERM_COLUMNS[1:] else np.exp(column)
            for name, column in columns.items()
        }
    return bare_table({"term": terms, **columns})


@builtin("tidy.summary.lm", "tidy.summary.glm")
def tidy_summary(x: Value) -> Value:
    """A row for each coefficient of a model's summary."""
    table = field(x, "coefficients")
    columns = dict(zip(_TERM_COLUMNS, as_array(table).T, strict=True))
    return bare_table({"term": Character(dimnames_of(table)[0]), **columns})


@builtin("tidy.pairwise.htest")
def tidy_pairwise(x: Value) -> Value:
    """A row for each pair of groups."""
    table = field(x, "p.value")
    places, values = np.nonzero(~np.isnan(as_array(table))), as_array(table)
    first, second = (
        Character(names).take(at) for names, at in zip(dimnames_of(table), places, strict=True)
    )
    return bare_table({"group1": first, "group2": second, "p.value": values[places]})


@builtin("tidy.power.htest")
def tidy_power(x: Value) -> Value:
    """A power calculation as one row."""
    names = ("n", "delta", "sd", "sig.level", "power", "p1", "p2")
    return bare_table({name: field(x, name) for name in names})


@builtin("tidy.anova")
def tidy_anova(x: Value) -> Value:
    """A row for each line of an analysis of variance."""
    terms = [term.strip() for term in as_strings(row_names_of(x))]
    models = re.findall(r"Model +\d+: (.*)", "\n".join(as_strings(get_attr(x, "heading"))))
    return bare_table(
        {"term": Character(models or terms)}
        | {_ANOVA_COLUMNS.get(name, name): column for name, column in named_columns(x)}
    )


@builtin("tidy.aov")
def tidy_aov(x: Value) -> Value:
    """A row for each term of an analysis of variance."""
    return tidy_anova(call("summary", x).data[0])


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


@builtin("tidy.htest", "glance.htest")
def tidy_test(x: Value) -> Value:
    """A test as one row."""
    estimates, parameters = as_doubles(field(x, "estimate")).tolist(), field(x, "parameter")
    method = as_str(field(x, "method"))
    columns: Columns = {}
    if len(estimates) == 1 or (len(estimates) == 2 and "Two Sample t-test" in method):
        columns["estimate"] = estimates[0] - sum(estimates[1:])
    if len(estimates) > 1:
        columns |= {f"estimate{at}": estimate for at, estimate in enumerate(estimates, 1)}
    if length_of(parameters) > 1:
        columns |= {
            name.replace("denom", "den").replace(" ", "."): value
            for name, value in fields(parameters).items()
        }
        parameters = None
    columns |= {
        "statistic": field(x, "statistic"),
        "p.value": field(x, "p.value"),
        "parameter": parameters,
    }
    columns |= dict(
        zip(("conf.low", "conf.high"), as_doubles(field(x, "conf.int")).tolist(), strict=False)
    )
    return bare_table(columns | {"method": method.strip(), "alternative": field(x, "alternative")})


@builtin("augment.htest")
def augment_test(x: Value) -> Value:
    """A row for each cell of a chi-squared test, with its shares, expected count and residuals."""
    if "Chi-squared test" not in as_strings(field(x, "method"))[0] or field(x, "observed") is None:
        raise RError("`augment.htest()` is only defined for chi squared hypothesis tests.")
    table = call("as.table", field(x, "observed"))
    columns = columns_of(call("as.data.frame", table, responseName=".observed"))
    margins: dict[str, int | None] = {".prop": None}
    if call("is.matrix", table):
        margins |= {".row.prop": 1, ".col.prop": 2}
    figures = {name: call("prop.table", table, margin) for name, margin in margins.items()}
    parts = {".expected": "expected", ".resid": "residuals", ".std.resid": "stdres"}
    figures |= {name: field(x, part) for name, part in parts.items()}
    return make_tibble(columns | {name: call("as.vector", v) for name, v in figures.items()})


def _likelihood(x: Value) -> Columns:
    return {
        name: call(name, x) for name in ("logLik", "AIC", "BIC", "deviance", "df.residual", "nobs")
    }


@builtin("glance.lm")
def glance_lm(x: Value) -> Value:
    """A linear model's fit as one row."""
    summary = fields(call("summary.lm", x))
    statistic, df, rest = as_doubles(summary.get("fstatistic")).tolist() or [NA_REAL] * 3
    test = {
        "statistic": statistic,
        "p.value": call("pf", statistic, df, rest, lower_tail=False),
        "df": df,
    }
    return bare_table(
        {name: summary[name] for name in ("r.squared", "adj.r.squared", "sigma")}
        | test
        | _likelihood(x)
    )


@builtin("glance.aov")
def glance_aov(x: Value) -> Value:
    """The fit of an analysis of variance as one row."""
    fit = columns_of(glance_lm(x))
    return bare_table(
        {name: fit[name] for name in ("logLik", "AIC", "BIC", "deviance", "nobs", "r.squared")}
    )


@builtin("glance.glm")
def glance_glm(x: Value) -> Value:
    """A generalised linear model's fit as one row."""
    return bare_table(
        {name: field(x, name) for name in ("null.deviance", "df.null")} | _likelihood(x)
    )


def augmented(frame: Value, new: Columns, labelled: bool = False) -> Value:
    """A table with more columns, and with its row names as a column if they say anything."""
    size = row_count(frame)
    labelled = labelled or as_strings(row_names_of(frame)) != [str(at + 1) for at in range(size)]
    columns = columns_of(as_tibble(frame, ".rownames" if labelled else None))
    plain = {name: value if is_factor(value) else _bare(value) for name, value in new.items()}
    return make_tibble(
        columns | {name: recycled(value, size, name) for name, value in plain.items()}
    )


@builtin("augment.lm", "augment.glm")
def augment_model(
    x: Value,
    data: Value = None,
    newdata: Value = None,
    type_predict: str | None = None,
    type_residuals: str | None = None,
    se__fit: bool = False,
    interval: Literal["none", "confidence", "prediction"] = "none",
    conf_level: float = 0.95,
) -> Value:
    """The data beside each row's fitted value, residual and influence."""
    frame = newdata or data or call("model.frame", x)
    predict = partial(call, "predict", x, newdata=newdata or MISSING, type=type_predict or MISSING)
    new = {".fitted": predict()}
    if interval != "none" and not inherits(x, "glm"):
        limits = as_array(predict(interval=interval, level=conf_level))
        new |= {".lower": Double(limits[:, 1]), ".upper": Double(limits[:, 2])}
    if se__fit:
        new[".se.fit"] = field(predict(se_fit=True), "se.fit")
    if newdata is None:
        new |= {
            ".resid": call("residuals", x, type=type_residuals or MISSING),
            ".hat": call("hatvalues", x),
            ".sigma": field(call("influence", x), "sigma"),
            ".cooksd": call("cooks.distance", x),
            ".std.resid": call("rstandard", x, type=type_residuals or MISSING),
        }
    elif not inherits(x, "glm") and set(
        as_strings(call("all.vars", response := call("formula", x).args[0]))
    ) <= set(columns_of(frame)):
        new[".resid"] = call("-", call("eval", response, newdata), new[".fitted"])
    return augmented(frame, new)
