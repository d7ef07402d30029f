"""The r functions: random numbers from each distribution."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    INT_MAX,
    MISSING,
    NA_INTEGER,
    NA_REAL,
    Array,
    Double,
    Integer,
    RError,
    Value,
    Vector,
    as_doubles,
    box,
    is_atomic,
    is_character,
    is_data_frame,
    is_factor,
    recycle,
    warn,
)
from minir.values.storage import largest

from ..base.elementwise import from_libm
from ..base.random_stream import RandomStream, stream
from . import continuous_variates as continuous
from . import discrete_variates as discrete
from .hot_draws import HOT_DRAWS, Sampler, draws, one_at_a_time
from .parameter_forms import gamma_scale, is_given_by_mean, reciprocal
from .special_functions import Numbers, all_between

_INF = math.inf


def _count(n: Value) -> int:
    if type(n) is not float and type(n) is not int:
        if not isinstance(box(n), Vector) or (is_data_frame(n) and len(n) == 1):
            raise RError("invalid arguments")
        n = as_doubles(n).item(0) if len(box(n)) == 1 else len(n)
    if not 0 <= n < 2**52:
        raise RError("invalid arguments")
    return int(n)


def _parameter(value: Value, count: int) -> Numbers:
    """A float, or an array with one element for each draw."""
    if type(value) is float or type(value) is int:
        return float(value)
    if not is_atomic(value) or is_character(value) or is_factor(value):
        raise RError("invalid arguments")
    numbers = as_doubles(value)
    return (
        recycle(numbers, count)
        if len(numbers) > 1
        else numbers.item(0)
        if len(numbers)
        else NA_REAL
    )


def _shifted(
    count: int,
    draw: Callable[[RandomStream, int], Array],
    location: Numbers,
    scale: Numbers,
    valid: Numbers,
) -> Double:
    """`location + scale * draw`; where that is a constant or undefined, nothing is drawn."""
    if (
        valid is True
        and type(scale) is float
        and scale
        and type(location) is float
        and abs(location) < _INF
    ):
        numbers = draw(stream(), count)
        numbers = numbers * scale if scale != 1 or numbers.base is not None else numbers
        if location:
            numbers += location
        return Double(numbers)
    valid = np.broadcast_to(valid & ~np.isnan(location), count)
    varying = valid & (scale != 0) & np.isfinite(location)
    standard = np.zeros(count)
    standard[varying] = draw(stream(), int(varying.sum()))
    if not valid.all():
        warn("NAs produced")
    return Double(np.where(valid, location + scale * standard, math.nan))


def _each(
    n: Value,
    draw: Sampler,
    *values: Value,
    whole: bool = False,
    bulk: Callable[..., Array] | None = None,
) -> Value:
    """One draw after another; `bulk(random, count, *parameters)` makes many in its own way."""
    count, random = _count(n), stream()
    parameters = [v if type(v) is float else _parameter(v, count) for v in values]
    if count == 1 and np.ndarray not in map(type, parameters):
        number = draw(random, *parameters)
        if number <= INT_MAX:
            return int(number) if whole else number
        numbers = np.array([number], float)
    elif bulk:
        numbers = bulk(random, count, *parameters)
    else:
        numbers = draws(draw, random, count, *parameters)
    if numbers.dtype.kind == "b" or (count and largest(numbers) <= INT_MAX):
        return Integer(numbers) if whole else Double(numbers)
    undefined = np.isnan(numbers)
    if undefined.any():
        warn("NAs produced")
    if whole and not (numbers > INT_MAX).any():
        return Integer(np.where(undefined, NA_INTEGER, numbers))
    return Double(numbers)


@builtin("runif")
def runif(n: Value, min: Value = 0.0, max: Value = 1.0) -> Value:
    """Random numbers spread evenly over a range.

    n: how many.
    min: the lower end.
    max: the upper end.

    Example:
        runif(3, 0, 10)
    """
    if n == 1 and type(min) is float is type(max) and -_INF < min < max < _INF:
        return min + (max - min) * stream().uniform()
    count = _count(n)
    low, high = _parameter(min, count), _parameter(max, count)
    valid = (low > -_INF) & (low <= high) & (high < _INF)
    return _shifted(count, RandomStream.uniforms, low, high - low, valid)


@builtin("rnorm")
def rnorm(n: Value, mean: Value = 0.0, sd: Value = 1.0) -> Value:
    """Random numbers from the normal distribution.

    n: how many.
    mean: the centre.
    sd: the standard deviation.

    Example:
        rnorm(3, mean = 100, sd = 15)
    """
    if n == 1 and type(mean) is float is type(sd) and 0 < sd < _INF and -_INF < mean < _INF:
        return mean + sd * stream().normal()
    count = _count(n)
    mean, sd = _parameter(mean, count), _parameter(sd, count)
    return _shifted(count, RandomStream.normals, mean, sd, (sd >= 0) & (sd < _INF))


@builtin("rlnorm")
def rlnorm(n: Value, meanlog: Value = 0.0, sdlog: Value = 1.0) -> Value:
    """Random numbers whose logarithms are normal."""
    return call("exp", rnorm(n, meanlog, sdlog))


def _exponential(random: RandomStream) -> float:
    return random.exponential()


def _exponentials(random: RandomStream, count: int) -> Array:
    is_worth_compiling = count > 10 * HOT_DRAWS
    return draws(_exponential, random, count) if is_worth_compiling else random.exponentials(count)


@builtin("rexp")
def rexp(n: Value, rate: Value = 1.0) -> Value:
    """Random waiting times, with mean `1 / rate`."""
    if n == 1 and type(rate) is float and 0 < rate < _INF:
        return 1 / rate * stream().exponential()
    count = _count(n)
    scale = _parameter(reciprocal(rate), count)
    return _shifted(count, _exponentials, 0.0, scale, (scale >= 0) & (scale < _INF))


def _logistics(random: RandomStream, count: int) -> Array:
    uniforms = random.uniforms(count)
    return from_libm(np.log)(uniforms / (1 - uniforms))


@builtin("rlogis")
def rlogis(n: Value, location: Value = 0.0, scale: Value = 1.0) -> Value:
    """Random numbers from the logistic distribution."""
    count = _count(n)
    scale = _parameter(scale, count)
    return _shifted(count, _logistics, _parameter(location, count), scale, abs(scale) < _INF)


def _cauchys(random: RandomStream, count: int) -> Array:
    return np.tan(math.pi * random.uniforms(count))


@builtin("rcauchy")
def rcauchy(n: Value, location: Value = 0.0, scale: Value = 1.0) -> Value:
    """Random numbers from the Cauchy distribution."""
    count = _count(n)
    location, scale = _parameter(location, count), _parameter(scale, count)
    return _shifted(count, _cauchys, location, scale, (scale >= 0) & (scale < _INF))


def _weibull(random: RandomStream, shape: float, scale: float) -> float:
    if not (0 < shape < _INF and 0 < scale < _INF):
        return 0.0 if scale == 0 else math.nan
    return _weibull_from(-math.log(random.uniform()), shape, scale).item()


def _weibull_from(exponentials: Numbers, shape: Numbers, scale: Numbers) -> Numbers:
    return scale * np.float_power(exponentials, 1 / shape)


def _weibulls(random: RandomStream, count: int, shape: Numbers, scale: Numbers) -> Array:
    if not (all_between(shape, 0, _INF) and all_between(scale, 0, _INF)):
        return one_at_a_time(_weibull, random, count, shape, scale)
    return _weibull_from(-from_libm(np.log)(random.uniforms(count)), shape, scale)


@builtin("rweibull")
def rweibull(n: Value, shape: Value, scale: Value = 1.0) -> Value:
    """Random numbers from the Weibull distribution."""
    return _each(n, _weibull, shape, scale, bulk=_weibulls)


@builtin("rgamma")
def rgamma(n: Value, shape: Value, rate: Value = MISSING, scale: Value = MISSING) -> Value:
    """Random numbers from the gamma distribution."""
    return _each(n, continuous.gamma, shape, gamma_scale(rate, scale))


@builtin("rchisq")
def rchisq(n: Value, df: Value, ncp: Value = MISSING) -> Value:
    """Random numbers from the chi-squared distribution."""
    if ncp is MISSING:
        return _each(n, continuous.chi_squared, df)
    return _each(n, discrete.noncentral_chi_squared, df, ncp)


@builtin("rt")
def rt(n: Value, df: Value, ncp: Value = MISSING) -> Value:
    """Random numbers from Student's t distribution."""
    if ncp is MISSING:
        return _each(n, continuous.student, df)
    return call("/", rnorm(n, ncp), call("sqrt", call("/", rchisq(n, df), df)))


@builtin("rf")
def rf(n: Value, df1: Value, df2: Value, ncp: Value = MISSING) -> Value:
    """Random numbers from the F distribution."""
    if ncp is MISSING:
        return _each(n, continuous.fisher, df1, df2)
    return call("/", call("/", rchisq(n, df1, ncp), df1), call("/", rchisq(n, df2), df2))


@builtin("rbeta")
def rbeta(n: Value, shape1: Value, shape2: Value, ncp: Value = MISSING) -> Value:
    """Random numbers from the beta distribution."""
    if ncp is MISSING:
        return _each(n, continuous.beta, shape1, shape2)
    top = rchisq(n, call("*", 2.0, shape1), ncp)
    return call("/", top, call("+", top, rchisq(n, call("*", 2.0, shape2))))


@builtin("rbinom")
def rbinom(n: Value, size: Value, prob: Value) -> Value:
    """Random counts of successes.

    n: how many counts.
    size: the number of trials behind each.
    prob: each trial's chance of success.

    Example:
        rbinom(5, size = 10, prob = 0.5)
    """
    return _each(n, discrete.binomial, size, prob, whole=True, bulk=discrete.binomials)


@builtin("rpois")
def rpois(n: Value, lambda_: Value) -> Value:
    """Random counts from the Poisson distribution with mean `lambda`."""
    return _each(n, discrete.poisson, lambda_, whole=True, bulk=discrete.poissons)


@builtin("rgeom")
def rgeom(n: Value, prob: Value) -> Value:
    """Random counts of the failures before a first success."""
    return _each(n, discrete.geometric, prob, whole=True)


@builtin("rnbinom")
def rnbinom(n: Value, size: Value, prob: Value = MISSING, mu: Value = MISSING) -> Value:
    """Random counts from the negative binomial distribution."""
    if is_given_by_mean(prob, mu):
        return _each(n, discrete.negative_binomial_by_mean, size, mu)
    return _each(n, discrete.negative_binomial, size, prob, whole=True)


@builtin("rhyper")
def rhyper(nn: Value, m: Value, n: Value, k: Value) -> Value:
    """Random counts of the white balls among k drawn from m white and n black."""
    return _each(nn, discrete.hypergeometric, m, n, k, whole=True, bulk=discrete.hypergeometrics)


@builtin("rsignrank")
def rsignrank(nn: Value, n: Value) -> Value:
    """Random values of Wilcoxon's signed rank statistic."""
    return _each(
        nn, discrete.signed_rank_statistic, n, whole=True, bulk=discrete.signed_rank_statistics
    )


@builtin("rwilcox")
def rwilcox(nn: Value, m: Value, n: Value) -> Value:
    """Random values of Wilcoxon's rank sum statistic."""
    return _each(
        nn, discrete.rank_sum_statistic, m, n, whole=True, bulk=discrete.rank_sum_statistics
    )
