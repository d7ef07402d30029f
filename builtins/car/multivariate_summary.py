"""The summary of a multivariate `Anova`: each term's tests, and the corrections for sphericity."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Dots,
    Missing,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_strings,
    default,
    field,
    fields,
    length_of,
    make_list,
    make_matrix,
    set_class,
    unsupported,
    warn,
)

from ..base.printing import shown_digits
from ..stats.models.lm import Fields
from ..stats.models.tables import f_tail
from ..stats.sphericity import mauchly
from .multivariate import chosen_statistics

_UNIVARIATE = ("Sum Sq", "num Df", "Error SS", "den Df", "F value", "Pr(>F)")
_CORRECTED = ("GG eps", "Pr(>F[GG])", "HF eps", "Pr(>F[HF])")


def _matrix(rows: dict[str, list[float]], columns: tuple[str, ...]) -> Value:
    return make_matrix(np.reshape([*rows.values()], (-1, len(columns))), list(rows), columns)


def _univariate_tests(parts: Fields) -> Fields:
    """The F tests that assume sphericity, Mauchly's test of it, and the corrected p-values."""
    tests, corrected, spherical, error_df = {}, {}, {}, as_float(parts["error.df"])
    for label, df in zip(as_strings(parts["terms"]), as_doubles(parts["df"]), strict=True):
        contrasts, own, error = (as_array(field(parts[n], label)) for n in ("P", "SSP", "SSPE"))
        gram, p = contrasts.T @ contrasts, len(own)
        squares, scaled = np.linalg.solve(gram, own).trace(), np.linalg.solve(gram, error)
        df1, df2 = df * p, error_df * p
        ratio = squares / df1 / (scaled.trace() / df2)
        tests[label] = [squares, df1, scaled.trace(), df2, ratio, f_tail(ratio, df1, df2)]
        if p == 1 or call("[[", parts["singular"], label):
            continue
        greenhouse = scaled.trace() ** 2 / (p * (scaled * scaled.T).sum())
        huynh = ((error_df + 1) * p * greenhouse - 2) / (p * (error_df - p * greenhouse))
        tails = [f_tail(ratio, df1 * share, df2 * share) for share in (greenhouse, min(huynh, 1))]
        corrected[label] = [greenhouse, tails[0], huynh, tails[1]]
        spherical[label] = [*mauchly(scaled, error_df, len(contrasts))]
    if as_doubles(parts["singular"]).any():
        warn(
            "one or more error SSP matrix:\n"
            "corresponding non-sphericity tests and corrections not available"
        )
    if any(row[2] > 1 for row in corrected.values()):
        warn("HF eps > 1 treated as 1")
    return {
        "univariate.tests": set_class(_matrix(tests, _UNIVARIATE), "anova"),
        "pval.adjustments": _matrix(corrected, _CORRECTED),
        "sphericity.tests": set_class(_matrix(spherical, ("Test statistic", "p-value")), "anova"),
    }


@builtin("summary.Anova.mlm")
def summary_multivariate(
    object: Value,
    test_statistic: Value = None,
    univariate: bool | Missing = MISSING,
    multivariate: bool = True,
    p_adjust_method: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Every multivariate test of each term and, for repeated measures, the univariate tests."""
    parts, tests = fields(object), {}
    if p_adjust_method is not None or (univariate is True and not parts["repeated"]):
        raise unsupported("the summary of each response apart")
    for label, df in zip(as_strings(parts["terms"]), as_doubles(parts["df"]), strict=True):
        hypothesis = {
            "SSPH": field(parts["SSP"], label),
            "SSPE": field(parts["SSPE"], label, parts["SSPE"]),
            "P": field(parts.get("P"), label),
            "test": chosen_statistics(test_statistic),
            "df": df,
            "df.residual": parts["error.df"],
            "title": label,
        }
        tests[label] = make_list(hypothesis, "linearHypothesis.mlm")
    result: Fields = {
        "type": parts["type"],
        "repeated": parts["repeated"],
        "multivariate.tests": tests if multivariate else None,
    } | dict.fromkeys(("univariate.tests", "pval.adjustments", "sphericity.tests"))
    if default(univariate, parts["repeated"]):
        result |= _univariate_tests(parts)
    return make_list(result | {"SSPE": parts["SSPE"]}, "summary.Anova.mlm")


@builtin("print.summary.Anova.mlm", visible=False)
def print_summary_multivariate(
    x: Value,
    digits: Value = MISSING,
    SSP: bool = True,
    SSPE: bool | Missing = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Print the tests of each term."""
    parts, digits = fields(x), shown_digits(digits, 0)
    if parts["multivariate.tests"] is not None:
        write(f"\nType {parts['type']}{' Repeated Measures' * parts['repeated']} MANOVA Tests:\n")
        if default(SSPE, SSP) and not parts["repeated"]:
            write("\nSum of squares and products for error:\n")
            call("print", parts["SSPE"], digits=digits)
        for label, tests in fields(parts["multivariate.tests"]).items():
            write(f"\n{'-' * 42}\n \nTerm: {label} \n")
            call("print", tests, digits=digits, SSP=SSP, SSPE=False)
    if parts["univariate.tests"] is not None:
        write(f"\nUnivariate Type {parts['type']} Repeated-Measures ANOVA Assuming Sphericity\n\n")
        call("print", parts["univariate.tests"])
    if length_of(corrected := parts["pval.adjustments"]):
        write("\n\nMauchly Tests for Sphericity\n\n")
        call("print", parts["sphericity.tests"])
        write("\n\nGreenhouse-Geisser and Huynh-Feldt Corrections\n")
        write(" for Departure from Sphericity\n\n")
        first, second = (
            call("[", corrected, MISSING, np.arange(2) + at, drop=False) for at in (1, 3)
        )
        call("print", set_class(first, "anova"))
        write("\n")
        call("print", second)
    return x
