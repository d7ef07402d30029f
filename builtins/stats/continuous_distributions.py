"""The d, p and q functions of the continuous distributions that have no non-central form."""

from __future__ import annotations

from minir.runtime import builtin
from minir.values import MISSING, Value

from .continuous_families import (
    BOUNDED_UNIFORM,
    EXPONENTIAL,
    GAMMA,
    LOG_NORMAL,
    UNIFORM,
    WEIBULL,
)
from .parameter_forms import gamma_scale, reciprocal
from .symmetric_families import CAUCHY, LOGISTIC, NORMAL


@builtin("dnorm")
def dnorm(x: Value, mean: Value = 0.0, sd: Value = 1.0, log: bool = False) -> Value:
    """The density of the normal distribution.

    x: the values.
    mean: the centre.
    sd: the standard deviation.
    log: whether to give the logarithm.

    Example:
        dnorm(1.96)
    """
    return NORMAL.d(log, x, mean, sd)


@builtin("pnorm")
def pnorm(
    q: Value, mean: Value = 0.0, sd: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the normal distribution.

    q: the values.
    mean: the centre.
    sd: the standard deviation.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        pnorm(1.96)
    """
    return NORMAL.p(lower_tail, log_p, q, mean, sd)


@builtin("qnorm")
def qnorm(
    p: Value, mean: Value = 0.0, sd: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the normal distribution.

    p: the probabilities.
    mean: the centre.
    sd: the standard deviation.
    lower.tail: FALSE for the chance of a larger value.
    log.p: whether probabilities are logarithms.

    Example:
        qnorm(0.975)
    """
    return NORMAL.q(lower_tail, log_p, p, mean, sd)


@builtin("dlnorm")
def dlnorm(x: Value, meanlog: Value = 0.0, sdlog: Value = 1.0, log: bool = False) -> Value:
    """The density of the log-normal distribution."""
    return LOG_NORMAL.d(log, x, meanlog, sdlog)


@builtin("plnorm")
def plnorm(
    q: Value, meanlog: Value = 0.0, sdlog: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the log-normal distribution."""
    return LOG_NORMAL.p(lower_tail, log_p, q, meanlog, sdlog)


@builtin("qlnorm")
def qlnorm(
    p: Value, meanlog: Value = 0.0, sdlog: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the log-normal distribution."""
    return LOG_NORMAL.q(lower_tail, log_p, p, meanlog, sdlog)


@builtin("dlogis")
def dlogis(x: Value, location: Value = 0.0, scale: Value = 1.0, log: bool = False) -> Value:
    """The density of the logistic distribution."""
    return LOGISTIC.d(log, x, location, scale)


@builtin("plogis")
def plogis(
    q: Value,
    location: Value = 0.0,
    scale: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the logistic distribution."""
    return LOGISTIC.p(lower_tail, log_p, q, location, scale)


@builtin("qlogis")
def qlogis(
    p: Value,
    location: Value = 0.0,
    scale: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the logistic distribution."""
    return LOGISTIC.q(lower_tail, log_p, p, location, scale)


@builtin("dcauchy")
def dcauchy(x: Value, location: Value = 0.0, scale: Value = 1.0, log: bool = False) -> Value:
    """The density of the Cauchy distribution."""
    return CAUCHY.d(log, x, location, scale)


@builtin("pcauchy")
def pcauchy(
    q: Value,
    location: Value = 0.0,
    scale: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the Cauchy distribution."""
    return CAUCHY.p(lower_tail, log_p, q, location, scale)


@builtin("qcauchy")
def qcauchy(
    p: Value,
    location: Value = 0.0,
    scale: Value = 1.0,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the Cauchy distribution."""
    return CAUCHY.q(lower_tail, log_p, p, location, scale)


@builtin("dunif")
def dunif(x: Value, min: Value = 0.0, max: Value = 1.0, log: bool = False) -> Value:
    """The density of the uniform distribution."""
    return UNIFORM.d(log, x, min, max)


@builtin("punif")
def punif(
    q: Value, min: Value = 0.0, max: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the uniform distribution."""
    return BOUNDED_UNIFORM.p(lower_tail, log_p, q, min, max)


@builtin("qunif")
def qunif(
    p: Value, min: Value = 0.0, max: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the uniform distribution."""
    return BOUNDED_UNIFORM.q(lower_tail, log_p, p, min, max)


@builtin("dexp")
def dexp(x: Value, rate: Value = 1.0, log: bool = False) -> Value:
    """The density of the exponential distribution."""
    return EXPONENTIAL.d(log, x, 1.0, reciprocal(rate))


@builtin("pexp")
def pexp(q: Value, rate: Value = 1.0, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Cumulative probabilities of the exponential distribution."""
    return EXPONENTIAL.p(lower_tail, log_p, q, 1.0, reciprocal(rate))


@builtin("qexp")
def qexp(p: Value, rate: Value = 1.0, lower_tail: bool = True, log_p: bool = False) -> Value:
    """Quantiles of the exponential distribution."""
    return EXPONENTIAL.q(lower_tail, log_p, p, 1.0, reciprocal(rate))


@builtin("dweibull")
def dweibull(x: Value, shape: Value, scale: Value = 1.0, log: bool = False) -> Value:
    """The density of the Weibull distribution."""
    return WEIBULL.d(log, x, shape, scale)


@builtin("pweibull")
def pweibull(
    q: Value, shape: Value, scale: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Cumulative probabilities of the Weibull distribution."""
    return WEIBULL.p(lower_tail, log_p, q, shape, scale)


@builtin("qweibull")
def qweibull(
    p: Value, shape: Value, scale: Value = 1.0, lower_tail: bool = True, log_p: bool = False
) -> Value:
    """Quantiles of the Weibull distribution."""
    return WEIBULL.q(lower_tail, log_p, p, shape, scale)


@builtin("dgamma")
def dgamma(
    x: Value, shape: Value, rate: Value = MISSING, scale: Value = MISSING, log: bool = False
) -> Value:
    """The density of the gamma distribution."""
    return GAMMA.d(log, x, shape, gamma_scale(rate, scale))


@builtin("pgamma")
def pgamma(
    q: Value,
    shape: Value,
    rate: Value = MISSING,
    scale: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Cumulative probabilities of the gamma distribution."""
    return GAMMA.p(lower_tail, log_p, q, shape, gamma_scale(rate, scale))


@builtin("qgamma")
def qgamma(
    p: Value,
    shape: Value,
    rate: Value = MISSING,
    scale: Value = MISSING,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Value:
    """Quantiles of the gamma distribution."""
    return GAMMA.q(lower_tail, log_p, p, shape, gamma_scale(rate, scale))
