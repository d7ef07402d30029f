"""Coefficient tables and analysis-of-variance tables, and the text around them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from minir.runtime import builtin, call, option, write
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_array,
    as_strings,
    dimnames_of,
    field,
    get_attr,
    is_matrix,
    make_frame,
    make_matrix,
    names_of,
    set_attr,
)

from ...base.printing import shown_digits
from ...base.scipy_parts import special

_COLUMNS = {
    name: Character(["Estimate", "Std. Error", f"{name} value", f"Pr(>|{name}|)"]) for name in "tz"
}


def _keeping_na(p: Array, *inputs: Any) -> Array:
    for values in inputs:
        p = np.where(np.isnan(values), values, p)
    return p


def f_tail(statistic: Any, df1: Any, df2: Any) -> Array:
    """The upper tail of the F distribution."""
    if np.ndim(df2) == 0 and df2 == math.inf:
        return chisq_tail(statistic * df1, df1)
    return _keeping_na(special.fdtrc(df1, df2, np.maximum(statistic, 0)), df1, statistic)


def chisq_tail(statistic: Any, df: Any) -> Array:
    """The upper tail of the chi-squared distribution."""
    return _keeping_na(special.chdtrc(df, np.maximum(statistic, 0)), df, statistic)


def coefficient_table(estimates: Array, errors: Array, names: Any, df: float = math.inf) -> Double:
    """Estimates with their t tests, or with z tests for infinite degrees of freedom."""
    statistics = estimates / errors
    below = -np.abs(statistics)
    tails = special.ndtr(below) if df == math.inf else special.stdtr(df, below)
    rows = names if names is None or type(names) is Character else Character(names)
    dimnames = List([rows if len(errors) else None, _COLUMNS["z" if df == math.inf else "t"]])
    values = np.concatenate((estimates, errors, statistics, tails + tails))
    return Double(values, {"dim": Integer((len(errors), 4)), "dimnames": dimnames})


def anova_table(columns: Mapping[str, Any], rows: Sequence[str], heading: Sequence[str]) -> Value:
    """A data frame of class "anova"."""
    table = make_frame(columns, Character(rows), ("anova", "data.frame"))
    return set_attr(table, "heading", Character(heading) if heading else None)


def after_na(values: Any) -> Array:
    """A column whose first row is empty."""
    return np.concatenate(([NA_REAL], values))


def shows_stars(signif_stars: Value) -> Value:
    return option("show.signif.stars") if signif_stars is MISSING else signif_stars


def formatted(value: Value, digits: int | None = None) -> str:
    """R's `format` of one value."""
    return as_strings(call("format", value, digits=digits))[0]


def rounded_text(value: Value, digits: int) -> str:
    """`format(signif(value, digits))`."""
    return formatted(call("signif", value, digits))


def print_numbers(values: Value, digits: int) -> None:
    """Print estimates in one format, two spaces apart."""
    call("print.default", call("format", values, digits=digits), print_gap=2, quote=False)


def print_coefficients(
    summary: Value, digits: int, stars: Value, dots: Dots, lead: str = "\n"
) -> None:
    """Print a summary's coefficient table, with a row of NA for each aliased coefficient."""
    table, flags = field(summary, "coefficients"), field(summary, "aliased")
    aliased = as_array(flags) > 0
    if not len(aliased):
        write("\nNo Coefficients\n")
        return
    write(f"{lead}Coefficients:")
    if aliased.any():
        write(f" ({aliased.sum()} not defined because of singularities)")
        full = np.full((len(aliased), 4), NA_REAL)
        full[~aliased] = as_array(table)
        table = make_matrix(full, names_of(flags), dimnames_of(table)[1])
    write("\n")
    call("printCoefmat", table, dots, digits=digits, signif_stars=shows_stars(stars), na_print="NA")


def print_correlation(
    summary: Value, symbolic: Value, digits: int, title: str = "Coefficients"
) -> None:
    """Print the correlations of the coefficients, if the summary has them."""
    correlation = field(summary, "correlation")
    if correlation is None or len(values := as_array(correlation)) < 2:
        return
    write(f"\nCorrelation of {title}:\n")
    if field(summary, "symbolic.cor") if symbolic is MISSING else symbolic:
        call("print", call("symnum", correlation, abbr_colnames=None))
        return
    texts = call("format", np.round(values, 2), nsmall=2, digits=digits)
    lower = np.where(np.tri(len(values), k=-1), as_array(texts, Character), "")
    names = dimnames_of(correlation)[0] or []
    call("print", make_matrix(lower[1:, :-1], names[1:], names[:-1]), quote=False)


def five_numbers(residuals: Value) -> Value:
    quartiles = call("quantile", residuals, na_rm=True)
    return set_attr(quartiles, "names", Character(["Min", "1Q", "Median", "3Q", "Max"]))


@builtin("print.anova", visible=False)
def print_anova(
    x: Value, digits: Value = MISSING, signif_stars: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Print an analysis-of-variance table."""
    heading = as_strings(get_attr(x, "heading"))
    if heading:
        call("cat", Character(heading), sep="\n")
    names = dimnames_of(x)[1] if is_matrix(x) else names_of(x)
    if names is None:
        raise RError("'anova' object must have colnames")

    def columns(pattern: str) -> set[int]:
        return {at for at, name in enumerate(names, 1) if re.search(pattern, name)}

    has_p = bool(re.match(r"Pr?\(", names[-1]))
    statistics = columns(r"^(. value|. test$|(F|Cp|Chisq)$)")
    rounded = set(range(1, len(names) + 1 - has_p)) - statistics - columns("Df$")
    call(
        "printCoefmat",
        x,
        dots,
        digits=shown_digits(digits, 2),
        signif_stars=shows_stars(signif_stars),
        has_Pvalue=has_p,
        P_values=has_p,
        cs_ind=None,
        zap_ind=Integer(sorted(rounded)),
        tst_ind=Integer(sorted(statistics)),
        na_print="",
    )
    return x


def print_call(fit: Value, lead: str = "Call:\n") -> None:
    write(lead)
    call("dput", field(fit, "call"), control=None)
