"""The d, p and q functions of the discrete distributions."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import MISSING, Value

from .discrete_families import (
    BINOMIAL,
    ENDLESS_BINOMIAL,
    GEOMETRIC,
    HYPERGEOMETRIC,
    NEGATIVE_BINOMIAL,
    NEGATIVE_BINOMIAL_BY_MEAN,
    POISSON,
)
from .parameter_forms import is_given_by_mean
from .rank_families import RANK_SUM, SIGNED_RANK


@builtin("dbinom")
def dbinom(x: Value, size: Value, prob: Value, log: bool = False) -> Value:
    """Probabilities of single values of the binomial distribution.

    x: the values.
    size: the number of trials.
    prob: each trial's chance of success.
    log: whether to give the logarithm.

    Example:
        dbinom(3, size = 10, prob = 0.4)
    """
    return ENDLESS_BINOMIAL.d(log, x, size, prob)


@builtin("pbinom")
def pbinom(
    q: Value, size: Value, prob: Value, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the binomial distribution.

    q: the values.
    size: the number of trials.
    prob: each trial's chance of success.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        pbinom(3, size = 10, prob = 0.4)
    """
    return BINOMIAL.p(lower_tail, log_p, q, size, prob)


@builtin("qbinom")
def qbinom(
    p: Value, size: Value, prob: Value, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the binomial distribution.

    p: the probabilities.
    size: the number of trials.
    prob: each trial's chance of success.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qbinom(0.5, size = 10, prob = 0.4)
    """
    return BINOMIAL.q(lower_tail, log_p, p, size, prob)


@builtin("dpois")
def dpois(x: Value, lambda_: Value, log: bool = False) -> Value:
    """Probabilities of single values of the Poisson distribution.

    x: the values.
    lambda: the mean count.
    log: whether to give the logarithm.

    Example:
        dpois(2, lambda = 3)
    """
    return POISSON.d(log, x, lambda_)


@builtin("ppois")
def ppois(q: Value, lambda_: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Cumulative probabilities of the Poisson distribution.

    q: the values.
    lambda: the mean count.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        ppois(2, lambda = 3)
    """
    return POISSON.p(lower_tail, log_p, q, lambda_)


@builtin("qpois")
def qpois(p: Value, lambda_: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Quantiles of the Poisson distribution.

    p: the probabilities.
    lambda: the mean count.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qpois(0.5, lambda = 3)
    """
    return POISSON.q(lower_tail, log_p, p, lambda_)


@builtin("dgeom")
def dgeom(x: Value, prob: Value, log: bool = False) -> Value:
    """Probabilities of single values of the geometric distribution."""
    return GEOMETRIC.d(log, x, prob)


@builtin("pgeom")
def pgeom(q: Value, prob: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Cumulative probabilities of the geometric distribution."""
    return GEOMETRIC.p(lower_tail, log_p, q, prob)


@builtin("qgeom")
def qgeom(p: Value, prob: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Quantiles of the geometric distribution."""
    return GEOMETRIC.q(lower_tail, log_p, p, prob)


@builtin("dnbinom")
def dnbinom(
    x: Value, size: Value, prob: Value = MISSING, mu: Value = MISSING, log: bool = False
) -> Value:
    """Probabilities of single values of the negative binomial distribution."""
    if is_given_by_mean(prob, mu):
        return NEGATIVE_BINOMIAL_BY_MEAN.d(log, x, size, mu)
    return NEGATIVE_BINOMIAL.d(log, x, size, prob)


@builtin("pnbinom")
def pnbinom(
    q: Value,
    size: Value,
    prob: Value = MISSING,
    mu: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the negative binomial distribution."""
    if is_given_by_mean(prob, mu):
        return NEGATIVE_BINOMIAL_BY_MEAN.p(lower_tail, log_p, q, size, mu)
    return NEGATIVE_BINOMIAL.p(lower_tail, log_p, q, size, prob)


@builtin("qnbinom")
def qnbinom(
    p: Value,
    size: Value,
    prob: Value = MISSING,
    mu: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the negative binomial distribution."""
    if is_given_by_mean(prob, mu):
        return NEGATIVE_BINOMIAL_BY_MEAN.q(lower_tail, log_p, p, size, mu)
    return NEGATIVE_BINOMIAL.q(lower_tail, log_p, p, size, prob)


@builtin("dhyper")
def dhyper(x: Value, m: Value, n: Value, k: Value, log: bool = False) -> Value:
    """Probabilities of single values of the hypergeometric distribution."""
    return HYPERGEOMETRIC.d(log, x, m, n, k)


@builtin("phyper")
def phyper(
    q: Value, m: Value, n: Value, k: Value, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the hypergeometric distribution."""
    return HYPERGEOMETRIC.p(lower_tail, log_p, q, m, n, k)


@builtin("qhyper")
def qhyper(
    p: Value, m: Value, n: Value, k: Value, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the hypergeometric distribution."""
    return HYPERGEOMETRIC.q(lower_tail, log_p, p, m, n, k)


@builtin("dsignrank")
def dsignrank(x: Value, n: Value, log: bool = False) -> Value:
    """Probabilities of single values of the Wilcoxon signed rank distribution."""
    return SIGNED_RANK.d(log, x, n)


@builtin("psignrank")
def psignrank(q: Value, n: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Cumulative probabilities of the Wilcoxon signed rank distribution."""
    return SIGNED_RANK.p(lower_tail, log_p, q, n)


@builtin("qsignrank")
def qsignrank(p: Value, n: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Quantiles of the Wilcoxon signed rank distribution."""
    return SIGNED_RANK.q(lower_tail, log_p, p, n)


@builtin("dwilcox")
def dwilcox(x: Value, m: Value, n: Value, log: bool = False) -> Value:
    """Probabilities of single values of the Wilcoxon rank sum distribution."""
    return RANK_SUM.d(log, x, m, n)


@builtin("pwilcox")
def pwilcox(q: Value, m: Value, n: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Cumulative probabilities of the Wilcoxon rank sum distribution."""
    return RANK_SUM.p(lower_tail, log_p, q, m, n)


@builtin("qwilcox")
def qwilcox(p: Value, m: Value, n: Value, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Quantiles of the Wilcoxon rank sum distribution."""
    return RANK_SUM.q(lower_tail, log_p, p, m, n)
