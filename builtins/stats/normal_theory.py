"""Tests of the means and variances of normal samples."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.runtime import Context, Promise, builtin, call
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    List,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    inherits,
    is_character,
    is_factor,
    length_of,
    set_class,
    shared_names,
    warn,
)
from minir.values.storage import lies_between

from ..base.summaries import long_mean
from .covariance import mean_and_variance, variance_of
from .formula_samples import (
    Grouped,
    complete_pairs,
    finite,
    formula_frame,
    frame_name,
    grouped,
    known,
    single_number,
)
from .htest import (
    Alternative,
    confidence_level,
    data_name,
    htest,
    htest_attributes,
    interval,
    sided,
)
from .probabilities import pchisq, pf, pt, qf, qt

_T_TEST = htest_attributes(
    *("statistic", "parameter", "p_value", "conf_int", "estimate", "null_value", "stderr"),
    *("alternative", "method", "data_name"),
)
_T, _DF = shared_names(("t",)), shared_names(("df",))
_critical_value = lru_cache(maxsize=64)(qt)
"""A simulation asks for the same few again and again."""


def _summarise(sample: Value) -> tuple[int, float, float]:
    """The size, mean and variance of the known values."""
    if type(sample) is not Double and (
        is_character(sample) or is_factor(sample) or isinstance(sample, List)
    ):
        if isinstance(sample, List):
            sample = call("[", sample, call("!", call("is.na", sample)))
        return length_of(sample), as_float(call("mean", sample)), as_float(call("var", sample))
    numbers = as_doubles(sample)
    mean, variance = mean_and_variance(numbers)
    # Either some are missing, or the mean is rounding noise, as that of residuals is.
    if not mean * mean > 1e-20 * variance:
        numbers = known(sample)
        mean, variance = long_mean(numbers), variance_of(numbers)
    return len(numbers), mean, variance


def _summarise_differences(x: Value, y: Value) -> tuple[int, float, float]:
    if not (type(x) is type(y) is Double) and (is_factor(x) or is_factor(y)):
        return _summarise(call("-", x, y))  # Missing values, with a warning.
    differences = as_doubles(x) - as_doubles(y)
    if not lies_between(differences, -math.inf, math.inf):
        differences = np.subtract(*complete_pairs(x, y))
    return len(differences), *mean_and_variance(differences)


@builtin("t.test.default")
def t_test_default(
    ctx: Context,
    x: Value,
    y: Value = None,
    alternative: Alternative = "two.sided",
    mu: Value = 0.0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: Value = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """Student's t test on one or two vectors."""
    null, level = single_number(mu, "'mu' must be a single number"), confidence_level(conf_level)
    name = data_name(ctx, "x") if y is None else data_name(ctx, "x", "y")
    if x is None:
        warn("argument is not numeric or logical: returning NA")
        raise RError("'x' is NULL")
    if paired:
        if y is None:
            raise RError("'y' is missing for paired test")
        if length_of(x) != length_of(y):
            raise RError("not all arguments have the same length")
        nx, mx, vx = _summarise_differences(x, y)
        y = None
    else:
        nx, mx, vx = _summarise(x)
    if nx < 1 or (nx < 2 and (y is None or not var_equal)):
        raise RError("not enough 'x' observations")
    if y is None:
        df, error, my = nx - 1.0, math.sqrt(vx / nx), 0.0
        method, label = ("Paired", "mean difference") if paired else ("One Sample", "mean")
        estimate = Double((mx,), shared_names((label if paired else "mean of x",)))
    else:
        ny, my, vy = _summarise(y)
        if ny < 1 or (ny < 2 and not var_equal):
            raise RError("not enough 'y' observations")
        if nx + ny < 3:
            raise RError("not enough observations")
        method, label = f"{'' if var_equal else 'Welch'} Two Sample", "difference in means"
        estimate = Double((mx, my), shared_names(("mean of x", "mean of y")))
        if var_equal:
            df = nx + ny - 2.0
            pooled = (((nx - 1) * vx if nx > 1 else 0) + ((ny - 1) * vy if ny > 1 else 0)) / df
            error = math.sqrt(pooled * (1 / nx + 1 / ny))
        else:
            ex, ey = math.sqrt(vx / nx), math.sqrt(vy / ny)
            error = math.sqrt(ex * ex + ey * ey)
            df = error**4 / (ex**4 / (nx - 1) + ey**4 / (ny - 1)) if error else math.nan
    if error == error and (mx != mx or my != my):  # Numbers held as text have only a variance.
        raise RError("missing value where TRUE/FALSE needed")
    if error < 10 * EPSILON * max(abs(mx), abs(my)):
        raise RError("data are essentially constant")
    t = (mx - my - null) / error if error else -null * math.inf
    if alternative == "two.sided":
        p, reach = 2 * pt(-abs(t), df), _critical_value(1 - (1 - level) / 2, df)
    else:
        p, reach = pt(t, df, alternative == "less"), _critical_value(level, df)
    low = -math.inf if alternative == "less" else null + (t - reach) * error
    high = math.inf if alternative == "greater" else null + (t + reach) * error
    # Simulations call this test the most, so it does without the convenience of `htest`.
    parts = [Double((t,), _T), Double((df,), _DF), p, interval(low, high, level), estimate]
    parts += Double((null,), shared_names((label,))), error, alternative, f"{method} t-test", name
    return List(parts, _T_TEST)


@builtin("Pair")
def pair(x: Value, y: Value) -> Value:
    """Two paired variables, as the response of a formula for a paired test."""
    return set_class(call("cbind", x=x, y=y), "Pair")


def _residual_variance(fit: Value) -> tuple[int, np.float64]:
    df = int(as_float(call("df.residual", fit)))
    return df, np.sum(as_doubles(call("$", fit, "residuals")) ** 2) / df


@builtin("var.test.default")
def var_test_default(
    ctx: Context,
    x: Value,
    y: Value,
    ratio: Value = 1.0,
    alternative: Alternative = "two.sided",
    conf_level: Value = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """The F test on two vectors, or on the residuals of two linear models."""
    complaint = "'ratio' must be a single positive number"
    null, level = single_number(ratio, complaint), confidence_level(conf_level)
    if not 0 < null < math.inf:
        raise RError(complaint)
    sides = []
    for name, sample in (("x", x), ("y", y)):
        if inherits(sample, "lm"):
            sides.append(_residual_variance(sample))
        elif is_factor(sample):
            return call("var", sample)
        elif is_character(sample) or len(numbers := finite(sample)) < 2:
            raise RError(f"not enough '{name}' observations")
        else:
            sides.append((len(numbers) - 1, np.float64(variance_of(numbers))))
    (m, vx), (n, vy) = sides
    estimate = vx / vy
    below = pf(estimate / null, m, n)
    alpha = (1 - level) / (2 if alternative == "two.sided" else 1)
    low = 0 if alternative == "less" else estimate / qf(1 - alpha, m, n)
    high = math.inf if alternative == "greater" else estimate / qf(alpha, m, n)
    return htest(
        statistic={"F": estimate / null},
        parameter={"num df": m, "denom df": n},
        p_value=sided(alternative, below, 1 - below),
        conf_int=interval(low, high, level),
        estimate={"ratio of variances": estimate},
        null_value={"ratio of variances": null},
        alternative=alternative,
        method="F test to compare two variances",
        data_name=data_name(ctx, "x", "y"),
    )


def group_moments(samples: list[Array]) -> tuple[Array, Array, Array]:
    """The sizes, means and variances."""
    means, variances = np.reshape([mean_and_variance(sample) for sample in samples], (-1, 2)).T
    return np.array([len(sample) for sample in samples], float), means, variances


@builtin("bartlett.test.default")
def bartlett_test_default(
    ctx: Context, x: Value, g: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Bartlett's test on values and their groups, or on a list of samples or linear models."""
    if isinstance(x, List) and len(x) > 1 and all(inherits(fit, "lm") for fit in x.data):
        df, variances = np.array([_residual_variance(fit) for fit in x.data]).T
        name = data_name(ctx, "x")
    else:
        if is_factor(x):
            return call("var", x)
        data = grouped(ctx, x, g)
        samples = data.samples()
        if isinstance(x, List):
            samples = [sample[np.isfinite(sample)] for sample in samples]
        sizes, _, variances = group_moments(samples)
        df, name = sizes - 1, data.name
    if (df <= 0).any():
        raise RError("there must be at least 2 observations in each group")
    total, k = df.sum(), len(df)
    statistic = total * np.log(df @ variances / total) - df @ np.log(variances)
    statistic /= 1 + ((1 / df).sum() - 1 / total) / (3 * (k - 1))
    return htest(
        statistic={"Bartlett's K-squared": statistic},
        parameter={"df": k - 1.0},
        p_value=pchisq(statistic, k - 1, False),
        data_name=name,
        method="Bartlett test of homogeneity of variances",
    )


@builtin("oneway.test")
def oneway_test(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    var_equal: bool = False,
) -> Value:
    """Compare the means of several groups, by default without assuming equal variances."""
    frame = formula_frame(formula, data, subset, na_action)
    if len(formula.args) != 2 or len(frame) < 2:
        raise RError("'formula' missing or incorrect")
    groups = call("factor", call("interaction", *frame.data[1:]))
    if groups.data.max() < 2:
        raise RError("not enough groups")
    placed = groups.data > 0
    samples = Grouped(as_doubles(frame.data[0])[placed], groups.data[placed] - 1, "").samples()
    sizes, means, variances = group_moments(samples)
    if (sizes < 2).any():
        raise RError("not enough observations")
    if is_factor(frame.data[0]):
        return call("var", frame.data[0])
    k = len(sizes)
    if var_equal:
        df = sizes.sum() - k
        weights, correction = sizes / ((sizes - 1) @ variances / df), 1
    else:
        weights = sizes / variances
        spread = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
        df, correction = 1 / (3 * spread), 1 + 2 * (k - 2) * spread
    statistic = weights @ (means - weights @ means / weights.sum()) ** 2 / ((k - 1) * correction)
    response, _, terms = frame_name(frame, "\0").partition("\0")
    name = f"{response} and {call('deparse1', formula.args[1]) if len(frame) > 2 else terms}"
    return htest(
        statistic={"F": statistic},
        parameter={"num df": k - 1.0, "denom df": df},
        p_value=pf(statistic, k - 1, df, False),
        method="One-way analysis of means"
        + ("" if var_equal else " (not assuming equal variances)"),
        data_name=name,
    )
