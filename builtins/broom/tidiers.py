"""The terms and the fitted rows of a model, and tests, as tibbles."""

from __future__ import annotations

from functools import partial
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, generic, muffling
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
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
    dim_of,
    dimnames_of,
    field,
    fields,
    inherits,
    is_factor,
    length_of,
    make_matrix,
    names_of,
    row_count,
    row_names_of,
    wrap,
)

from ..base.hashing import match_positions
from ..tibble.building import as_tibble
from ..tibble.vectors import Columns, columns_of, make_tibble, recycled

_TERM_COLUMNS = ("estimate", "std.error", "statistic", "p.value")


@generic("tidy", "glance", "augment")
def tidier(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's terms (`tidy`), its overall fit (`glance`) or its rows (`augment`) as a tibble."""


def _bare(value: Value) -> Value:
    return type(box(value))(box(value).data)


def bare_table(columns: Columns) -> Value:
    return make_tibble(
        {name: _bare(wrap(value)) for name, value in columns.items() if value is not None}
    )


def _estimates(fit: Value) -> Value:
    """A matrix of estimates, their standard errors and, where a summary has them, their tests."""
    if inherits(fit, "coeftest"):
        return fit
    if inherits(fit, "mlm"):
        return call("lmtest::coeftest", fit)
    if inherits(fit, "multinom"):
        beta = as_doubles(call("t", call("coef", fit)))
        errors = np.sqrt(as_array(call("vcov", fit)).diagonal())
        z, names = beta / errors, as_strings(field(fit, "coefnames"))
        classes = as_strings(field(fit, "lab") or field(fit, "lev"))[1:]
        table = np.column_stack((beta, errors, z, 2 * as_doubles(call("pnorm", -abs(z)))))
        return make_matrix(table, [f"{label}:{name}" for label in classes for name in names])
    if inherits(fit, "Arima", "fitdistr"):
        errors = call("sqrt", call("diag", call("vcov", fit)))
        return call("cbind", call("[", call("coef", fit), call("names", errors)), errors)
    return field(call("summary", fit), "coefficients")


@builtin(
    "tidy.lm",
    "tidy.glm",
    "tidy.nls",
    "tidy.polr",
    "tidy.multinom",
    "tidy.coeftest",
    "tidy.Arima",
    "tidy.fitdistr",
)
def tidy_model(
    x: Value, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> Value:
    """A row for each coefficient."""
    table, terms = _estimates(x), names_of(call("coef", x)) or []
    if inherits(x, "polr", "mlm", "multinom"):
        terms = dimnames_of(table)[0] or []
    rows = match_positions(Character(terms), Character(dimnames_of(table)[0]))
    columns = {
        name: Double(column).take(rows).data
        for name, column in zip(_TERM_COLUMNS, as_array(table).T, strict=False)
    }
    if conf_int:
        method = "confint.default" if inherits(x, "rlm") else "confint"
        with muffling("message"):
            limits = call(method, x, level=conf_level)
        # A multinomial fit has a table of limits for each class.
        tables = as_doubles(limits).reshape(-1, 2, (dim_of(limits) or (1,))[0])
        limits = np.hstack(list(tables))
        padding = np.full((2, len(terms) - limits.shape[1]), NA_REAL)
        columns["conf.low"], columns["conf.high"] = np.hstack((limits, padding))
    if exponentiate:
        columns = {
            name: column if name in _TERM_COLUMNS[1:] else np.exp(column)
            for name, column in columns.items()
        }
    if inherits(x, "polr"):
        is_slope = np.arange(len(terms)) < length_of(call("coef", x))
        columns["coef.type"] = np.where(is_slope, "coefficient", "scale")
    labels = {"term": Character(terms)}
    if inherits(x, "mlm", "multinom"):
        responses, _, terms = zip(*(term.partition(":") for term in terms), strict=True)
        title = "response" if inherits(x, "mlm") else "y.level"
        labels = {title: Character(responses), "term": Character(terms)}
    return bare_table(labels | columns)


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
    parts = {name: value for name in names if (value := field(x, name)) is not None}
    size = max(map(length_of, parts.values()))
    return bare_table({name: recycled(value, size, name) for name, value in parts.items()})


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


@builtin("tidy.durbinWatsonTest", "glance.durbinWatsonTest")
def tidy_durbin_watson(x: Value) -> Value:
    """A row for each lag of car's Durbin-Watson test."""
    parts = {"statistic": "dw", "p.value": "p", "autocorrelation": "r"}
    labels = {"method": "Durbin-Watson Test", "alternative": field(x, "alternative")}
    size = length_of(field(x, "dw"))
    return bare_table(
        {name: field(x, part) for name, part in parts.items()}
        | {name: recycled(label, size, name) for name, label in labels.items()}
    )


@builtin("tidy.boot")
def tidy_bootstrap(
    x: Value,
    conf_int: bool = False,
    conf_level: float = 0.95,
    conf_method: Literal["perc", "bca", "basic", "norm"] = "perc",
) -> Value:
    """A row for each bootstrapped statistic."""
    t, original = as_array(field(x, "t")), field(x, "t0")
    columns = {
        "term": call("names", original),
        "statistic": original,
        "bias": np.nanmean(t, 0) - as_doubles(original),
        "std.error": np.nanstd(t, 0, ddof=1),
    }
    if conf_int:
        limits = call("car::confint.boot", x, level=conf_level, type=conf_method)
        columns["conf.low"], columns["conf.high"] = as_array(limits).T
    return bare_table(columns)


@builtin("tidy.acf")
def tidy_autocorrelations(x: Value) -> Value:
    """A row for each lag."""
    return bare_table({name: field(x, name) for name in ("lag", "acf")})


@builtin("tidy.density")
def tidy_density(x: Value) -> Value:
    """A row for each point of a density's curve."""
    return bare_table({name: field(x, name) for name in "xy"})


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
        if inherits(x, "glm"):
            errors = call("residuals", x, type=type_residuals or MISSING)
        else:
            observed = call("model.response", call("model.frame", x))
            errors = call("-", call("naresid", field(x, "na.action"), observed), new[".fitted"])
        new |= {
            ".resid": errors,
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


@builtin("augment.nls", "augment.loess")
def augment_curve(x: Value, data: Value = None, newdata: Value = None) -> Value:
    """The data beside each row's fitted value and residual."""
    if newdata is not None:
        return augmented(newdata, {".fitted": call("predict", x, newdata)})
    if data is None and inherits(x, "nls"):
        variables = call("as.list", call(field(field(x, "m"), "getEnv")))
        names = call(
            "setdiff", call("all.vars", call("formula", x)), call("names", call("coef", x))
        )
        data = call("as.data.frame", call("[", variables, names))
    frame = data or call("model.frame", x)
    return augmented(frame, {".fitted": call("fitted", x), ".resid": call("residuals", x)})
