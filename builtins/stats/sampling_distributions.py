"""The d, p and q functions of the t, chi-squared, F and beta distributions."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import MISSING, Double, Value, attrs_of

from .continuous_families import BETA, FISHER, GAMMA, STUDENT
from .distribution import numbers_of
from .noncentral_families import (
    NONCENTRAL_BETA,
    NONCENTRAL_CHI_SQUARED,
    NONCENTRAL_FISHER,
)
from .noncentral_student import NONCENTRAL_STUDENT


def _half(df: Value) -> Value:
    if type(df) in (int, float):
        return df / 2
    return Double(numbers_of(df) / 2, attrs_of(df) or None)


@builtin("dt")
def dt(x: Value, df: Value, ncp: Value = MISSING, log: bool = False) -> Value:
    """The density of the t distribution.

    x: the values.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    log: whether to give the logarithm.

    Example:
        dt(2, df = 10)
    """
    if ncp is not MISSING:
        return NONCENTRAL_STUDENT.d(log, x, df, ncp)
    return STUDENT.d(log, x, df)


@builtin("pt")
def pt(
    q: Value, df: Value, ncp: Value = MISSING, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the t distribution.

    q: the values.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        pt(2, df = 10)
    """
    if ncp is not MISSING:
        return NONCENTRAL_STUDENT.p(lower_tail, log_p, q, df, ncp)
    return STUDENT.p(lower_tail, log_p, q, df)


@builtin("qt")
def qt(
    p: Value, df: Value, ncp: Value = MISSING, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the t distribution.

    p: the probabilities.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qt(0.975, df = 10)
    """
    if ncp is not MISSING:
        return NONCENTRAL_STUDENT.q(lower_tail, log_p, p, df, ncp)
    return STUDENT.q(lower_tail, log_p, p, df)


@builtin("dchisq")
def dchisq(x: Value, df: Value, ncp: Value = MISSING, log: bool = False) -> Value:
    """The density of the chi-squared distribution.

    x: the values.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    log: whether to give the logarithm.

    Example:
        dchisq(3.84, df = 1)
    """
    if ncp is not MISSING:
        return NONCENTRAL_CHI_SQUARED.d(log, x, df, ncp)
    return GAMMA.d(log, x, _half(df), 2.0)


@builtin("pchisq")
def pchisq(
    q: Value, df: Value, ncp: Value = MISSING, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the chi-squared distribution.

    q: the values.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        pchisq(3.84, df = 1)
    """
    if ncp is not MISSING:
        return NONCENTRAL_CHI_SQUARED.p(lower_tail, log_p, q, df, ncp)
    return GAMMA.p(lower_tail, log_p, q, _half(df), 2.0)


@builtin("qchisq")
def qchisq(
    p: Value, df: Value, ncp: Value = MISSING, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the chi-squared distribution.

    p: the probabilities.
    df: the degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qchisq(0.95, df = 1)
    """
    if ncp is not MISSING:
        return NONCENTRAL_CHI_SQUARED.q(lower_tail, log_p, p, df, ncp)
    return GAMMA.q(lower_tail, log_p, p, _half(df), 2.0)


@builtin("df")
def df(x: Value, df1: Value, df2: Value, ncp: Value = MISSING, log: bool = False) -> Value:
    """The density of the F distribution.

    x: the values.
    df1: the numerator's degrees of freedom.
    df2: the denominator's degrees of freedom.
    ncp: the non-centrality, for power calculations.
    log: whether to give the logarithm.

    Example:
        df(3.5, 2, 20)
    """
    if ncp is not MISSING:
        return NONCENTRAL_FISHER.d(log, x, df1, df2, ncp)
    return FISHER.d(log, x, df1, df2)


@builtin("pf")
def pf(
    q: Value,
    df1: Value,
    df2: Value,
    ncp: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the F distribution.

    q: the values.
    df1: the numerator's degrees of freedom.
    df2: the denominator's degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        pf(3.5, 2, 20)
    """
    if ncp is not MISSING:
        return NONCENTRAL_FISHER.p(lower_tail, log_p, q, df1, df2, ncp)
    return FISHER.p(lower_tail, log_p, q, df1, df2)


@builtin("qf")
def qf(
    p: Value,
    df1: Value,
    df2: Value,
    ncp: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the F distribution.

    p: the probabilities.
    df1: the numerator's degrees of freedom.
    df2: the denominator's degrees of freedom.
    ncp: the non-centrality, for power calculations.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qf(0.95, 2, 20)
    """
    if ncp is not MISSING:
        return NONCENTRAL_FISHER.q(lower_tail, log_p, p, df1, df2, ncp)
    return FISHER.q(lower_tail, log_p, p, df1, df2)


@builtin("dbeta")
def dbeta(x: Value, shape1: Value, shape2: Value, ncp: Value = MISSING, log: bool = False) -> Value:
    """The density of the beta distribution."""
    if ncp is not MISSING:
        return NONCENTRAL_BETA.d(log, x, shape1, shape2, ncp)
    return BETA.d(log, x, shape1, shape2)


@builtin("pbeta")
def pbeta(
    q: Value,
    shape1: Value,
    shape2: Value,
    ncp: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the beta distribution."""
    if ncp is not MISSING:
        return NONCENTRAL_BETA.p(lower_tail, log_p, q, shape1, shape2, ncp)
    return BETA.p(lower_tail, log_p, q, shape1, shape2)


@builtin("qbeta")
def qbeta(
    p: Value,
    shape1: Value,
    shape2: Value,
    ncp: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the beta distribution."""
    if ncp is not MISSING:
        return NONCENTRAL_BETA.q(lower_tail, log_p, p, shape1, shape2, ncp)
    return BETA.q(lower_tail, log_p, p, shape1, shape2)
