"""Log-linear models and correspondence analysis of contingency tables."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Double,
    Integer,
    LazyDots,
    List,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_int,
    as_strings,
    current,
    default,
    dim_of,
    dimnames_of,
    field,
    fields,
    get_attr,
    inherits,
    is_call,
    is_data_frame,
    is_factor,
    is_numeric,
    length_of,
    make_dimnames,
    make_frame,
    make_list,
    make_matrix,
    names_of,
    row_count,
    set_attr,
    set_attrs,
    set_class,
    set_names,
    unsupported,
)

from ..base.language.frames import refuse
from ..graphics.forwarding import forward
from ..stats.models.accessors import like
from ..stats.models.expansion import code_text
from ..stats.models.formula import formula_env, make_formula, with_arguments
from ..stats.models.frame import model_frame
from ..stats.models.scope import term_sets
from ..stats.models.tables import after_na, chisq_tail, print_call


def _counts(formula: Value, data: Value) -> Value:
    """The table that a model describes; a data frame's rows are added up."""
    if formula.args[:-1] in ((), (Symbol("."),)) and not is_data_frame(data):
        return data
    frame = model_frame(formula, data)
    factors = dict(list(fields(frame).items())[1:])
    # Rows that share a cell are told apart by one more dimension.
    copies = call(
        "ave", np.arange(row_count(frame)), *factors.values(), FUN=current().builtin("seq_along")
    )
    counts = call(
        "tapply",
        frame.data[0],
        factors | ({".Within.": copies} if call("max", copies) > 1 else {}),
        "sum",
    )
    if call("anyNA", counts):
        raise unsupported("loglm() on a table with absent cells")
    return counts


@builtin("loglm")
def loglm(
    ctx: Context,
    formula: Value,
    data: Value,
    dots: Dots = NO_DOTS,
    start: Value = MISSING,
    fitted: bool = False,
    param: bool = True,
    eps: float = 0.1,
    iter: int = 40,
) -> Value:
    """Fit a log-linear model to a table, whose dimensions the formula names or numbers."""
    refuse(dots, "subset", "na.action")
    counts = _counts(formula, data)
    titles = names_of(get_attr(counts, "dimnames")) or []
    titles = [
        titles[at] if titles and titles[at] else str(at + 1)
        for at in range(len(dim_of(counts) or ()))
    ]
    counts = set_attr(
        counts, "dimnames", set_names(get_attr(call("provideDimnames", counts), "dimnames"), titles)
    )

    def named(expr: Value) -> Value:
        if is_call(expr, "^"):
            return Call(expr.function, [named(expr.args[0]), expr.args[1]])
        if type(expr) is Call:
            return Call(expr.function, [named(arg) for arg in expr.args])
        return Symbol(str(as_int(expr))) if is_numeric(expr) else expr

    terms = call(
        "terms",
        make_formula((*formula.args[:-1], named(formula.args[-1])), formula_env(formula)),
        data=make_frame(dict.fromkeys(titles, 0)),
    )
    sets = [{name.strip("`") for name in term} for term in term_sets(terms)]
    places = {str(at): at for at in range(1, len(titles) + 1)}
    places |= {title: at for at, title in enumerate(titles, 1)}
    if set().union(*sets) - places.keys():
        raise RError("'margin' must contain names or numbers corresponding to 'table'")
    margins = [
        Integer(sorted(places[name] for name in term))
        for term in sets
        if not any(term < other for other in sets)
    ]
    parts = fields(
        call(
            "loglin",
            counts,
            margins,
            start=start,
            fit=True,
            param=param,
            eps=eps,
            iter=iter,
            print=False,
        )
    )
    expected = parts.pop("fit")
    parts |= {
        "call": ctx.match_call(),
        "formula": formula,
        "deviance": parts["lrt"],
        "nobs": length_of(counts),
        "terms": terms,
    }
    return make_list(
        parts | {"fitted": expected, "frequencies": counts, "keeps.fitted": fitted}, "loglm"
    )


@builtin("formula.loglm")
def formula_loglm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A log-linear model's formula, with numbered dimensions as names."""
    return call("formula", field(x, "terms"))


@builtin("update.loglm")
def update_loglm(
    ctx: Context, object: Value, formula: Value = MISSING, dots: LazyDots = NO_DOTS
) -> Value:
    """Refit a log-linear model with changes."""
    changes = dict(zip(dots.names, dots.exprs, strict=True))
    if formula is not MISSING:
        changes["formula"] = call("update.formula", field(object, "terms"), formula)
    return evaluate(with_arguments(field(object, "call"), changes), ctx.env)


@builtin("print.loglm", "print.summary.loglm", visible=False)
def print_loglm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a log-linear model's tests of fit."""
    if inherits(x, "loglm"):
        print_call(x)
    else:
        write("Formula:\n")
        call("print", field(x, "terms"))
    statistics, df = np.array([field(x, "lrt"), field(x, "pearson")]), as_float(field(x, "df"))
    p = 1 - as_doubles(call("pchisq", statistics, df)) if df else np.ones(2)
    write("\nStatistics:\n")
    call(
        "print",
        make_matrix(
            np.column_stack((statistics, [df, df], p)),
            ["Likelihood Ratio", "Pearson"],
            ["X^2", "df", "P(> X^2)"],
        ),
    )
    return x


@builtin("summary.loglm")
def summary_loglm(object: Value, fitted: bool = False, dots: Dots = NO_DOTS) -> Value:
    """A log-linear model's terms and tests of fit."""
    if fitted:
        raise unsupported("fitted = TRUE")
    return set_class(object, "summary.loglm")


@builtin("coef.loglm")
def coef_loglm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The parameters of a log-linear model."""
    return field(object, "param")


@builtin("fitted.loglm")
def fitted_loglm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The expected counts."""
    return _expected(object, "fitted values")


def _expected(fit: Value, wanted: str) -> Value:
    if not field(fit, "keeps.fitted"):
        write(f"Re-fitting to get {wanted}\n")
    return set_attrs(field(fit, "fitted"), {"class": None, "call": None})


@builtin("residuals.loglm")
def residuals_loglm(
    object: Value,
    type: Literal["deviance", "pearson", "response"] = "deviance",
    dots: Dots = NO_DOTS,
) -> Value:
    """How far each count is from its expected value."""
    y, mu = as_doubles(field(object, "frequencies")), as_doubles(field(object, "fitted"))
    deviances = 2 * abs(y * np.log(y / mu + (y == 0)) - (y - mu))
    values = {
        "deviance": np.sign(y - mu) * np.sqrt(deviances),
        "pearson": (y - mu) / np.sqrt(mu),
        "response": y - mu,
    }
    return like(
        np.where(mu > 0, values[type], 0), _expected(object, "frequencies and fitted values")
    )


@builtin("extractAIC.loglm")
def extract_aic_loglm(
    fit: Value, scale: Value = 0.0, k: float = 2.0, dots: Dots = NO_DOTS
) -> Value:
    """The number of parameters and the AIC."""
    size = field(fit, "nobs") - field(fit, "df")
    return Double([size, field(fit, "deviance") + k * size])


@builtin("anova.loglm")
def anova_loglm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare nested log-linear models."""
    if not (dots := dots.without("test")):
        return object
    models = sorted([object, *dots.values], key=lambda fit: -field(fit, "df"))
    deviances, df = (
        np.array([*(field(fit, name) for fit in models), 0.0]) for name in ("deviance", "df")
    )
    gain, spent = after_na(-np.diff(deviances)), after_na(-np.diff(df))
    table = make_matrix(
        np.column_stack((deviances, df, gain, spent, chisq_tail(gain, spent))),
        [*(f"Model {at + 1}" for at in range(len(models))), "Saturated"],
        ["Deviance", "df", "Delta(Dev)", "Delta(df)", "P(> Delta(Dev)"],
    )
    return set_attrs(
        table, {"class": "anova.loglm", "formulae": List([field(fit, "formula") for fit in models])}
    )


@builtin("print.anova.loglm", visible=False)
def print_anova_loglm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a comparison of log-linear models."""
    write("LR tests for hierarchical log-linear models\n\n")
    for at, formula in enumerate(get_attr(x, "formulae").data):
        write(f"Model {at + 1}:\n {code_text(formula)} \n")
    write("\n")
    table = as_array(x).copy()
    table[:, -1] = as_doubles(call("round", table[:, -1], 5))
    call("print", make_matrix(table, *dimnames_of(x)), na_print="")
    return x


@builtin("corresp", dispatch="generic")
def corresp(
    x: Value, y: Value = None, nf: int = 1, dots: Dots = NO_DOTS, data: Value = None
) -> Value:
    """Scores for a table's rows and columns that correlate as much as possible."""
    if is_call(x, "~"):
        x = call("xtabs", x, default(data, y))
    elif is_factor(x):
        x = call("table", x, y)
    x = call("as.matrix", x)
    shares = as_array(x) / as_array(x).sum()
    across, down = shares.sum(1), shares.sum(0)
    if not (across.all() and down.all()):
        raise RError("empty row or column in table")
    left, roots, right = np.linalg.svd(
        (shares - np.outer(across, down)) / np.sqrt(np.outer(across, down)), full_matrices=False
    )
    labels = [
        given or [f"{side} {at + 1}" for at in range(size)]
        for given, side, size in zip(dimnames_of(x), "RC", shares.shape, strict=True)
    ]
    rows, columns = (
        call("drop", make_matrix(vectors[:, :nf] / np.sqrt(margin)[:, None], names))
        for vectors, margin, names in zip((left, right.T), (across, down), labels, strict=True)
    )
    titles = names_of(get_attr(x, "dimnames")) or []
    table = set_attr(
        x, "dimnames", make_dimnames(labels, titles if any(titles) else ["Row", "Column"])
    )
    return make_list(
        {"cor": roots[:nf], "rscore": rows, "cscore": columns, "Freq": table}, "correspondence"
    )


@builtin("print.correspondence", visible=False)
def print_correspondence(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the correlations and scores."""
    write(
        f"First canonical correlation(s): "
        f"{' '.join(as_strings(call('format', field(x, 'cor'))))} \n"
    )
    for title, part in zip(
        fields(get_attr(field(x, "Freq"), "dimnames")), ("rscore", "cscore"), strict=True
    ):
        write(f"\n {title} scores:\n")
        call("print", field(x, part), dots)
    return x


@builtin("biplot.correspondence", "plot.correspondence", visible=False)
def biplot_correspondence(
    x: Value, type: Literal["symmetric", "rows", "columns"] = "symmetric", dots: Dots = NO_DOTS
) -> None:
    """Draw the rows and columns on the first two dimensions."""
    if len(roots := as_doubles(field(x, "cor"))[:2]) < 2:
        raise RError("biplot is only possible if nf >= 2")
    rows, columns = (
        make_matrix(
            as_array(field(x, part))[:, :2] * (1 if type == other else roots),
            dimnames_of(field(x, part))[0],
            ["", ""],
        )
        for part, other in (("rscore", "columns"), ("cscore", "rows"))
    )
    forward("biplot", rows, columns, dots, var_axes=False)
    forward("points", 0, 0, pch=3, cex=3)
