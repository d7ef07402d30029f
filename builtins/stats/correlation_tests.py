"""Tests of correlation between two variables, and along a series."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, generic
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Dots,
    Missing,
    RError,
    Value,
    as_doubles,
    is_na_real,
    is_numeric,
    length_of,
    row_count,
    warn,
)

from .covariance import Method, association
from .formula_samples import complete_pairs, formula_frame, frame_name, with_parts
from .htest import (
    Alternative,
    confidence_level,
    data_name,
    htest,
    interval,
    normal_p_value,
    sided,
)
from .probabilities import pchisq, pnorm, pt, qnorm


@generic("cor.test")
def cor_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Test whether two variables are correlated.

    x: a variable, or a formula `~ u + v`.
    ...: the second variable `y`, `method`, `alternative`, `conf.level`, `exact`.

    Example:
        cor.test(cars$speed, cars$dist)
    """


@builtin("cor.test.formula")
def cor_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `~ u + v`."""
    if type(formula) is not Call or len(formula.args) != 1:
        raise RError("'formula' missing or invalid")
    frame = formula_frame(formula, data, subset, na_action)
    if len(frame) != 2:
        raise RError("invalid formula")
    return with_parts(call("cor.test", *frame.data, dots), data_name=frame_name(frame, " and "))


@lru_cache(maxsize=8)
def _kendall_chances(n: int) -> Array:
    """The distribution of the number of concordant pairs."""
    chances = np.ones(1)
    for size in range(2, n + 1):
        chances = np.convolve(chances, np.full(size, 1 / size))
    return chances


def _kendall_z(x: Array, y: Array, tau: float, continuity: bool) -> float:
    n = len(x)
    sizes = [np.unique(values, return_counts=True)[1].astype(float) for values in (x, y)]
    pairs, triples = [t @ (t - 1) for t in sizes], [(t * (t - 1)) @ (t - 2) for t in sizes]
    score = tau * math.sqrt((n * (n - 1) - pairs[0]) * (n * (n - 1) - pairs[1])) / 2
    variance = (
        n * (n - 1) * (2 * n + 5) - sum(2 * b + 9 * a for a, b in zip(pairs, triples, strict=True))
    ) / 18
    variance += pairs[0] * pairs[1] / (2 * n * (n - 1)) + triples[0] * triples[1] / (
        9 * n * (n - 1) * (n - 2)
    )
    return float((score - continuity * np.sign(score)) / np.sqrt(variance))


@lru_cache(maxsize=8)
def _spearman_counts(n: int) -> Array:
    """How many orderings have each sum of squared rank differences."""
    counts = np.zeros((2**n, n * (n * n - 1) // 3 + 1))  # By the set of ranks used so far.
    counts[0, 0] = 1
    for used in range(2**n):
        for rank in (rank for rank in range(n) if not used >> rank & 1):
            cost = (rank - used.bit_count()) ** 2
            counts[used | 1 << rank, cost:] += counts[used, : counts.shape[1] - cost]
    return counts[-1].copy()


def _spearman_tail(s: int, n: int, lower: bool) -> float:
    """The chance that the sum of squared rank differences is below `s`, or at least `s` (AS 89)."""
    if s <= 0 or s > n * (n * n - 1) / 3:
        return float((s > 0) == lower)
    if n <= 9:
        counts = _spearman_counts(n)
        return (counts[:s] if lower else counts[s:]).sum() / math.factorial(n)
    b = 1 / n
    x = (6 * (s - 1) * b / (n * n - 1) - 1) * math.sqrt(n - 1)
    y = x * x
    inner = 0.0072 - 0.0831 * b + y * b * (0.0131 - 4.6e-4 * y)
    series = (
        0.2274
        + b * (0.2531 + 0.1745 * b)
        + y * (-0.0758 + b * (0.1033 + 0.3932 * b) - y * b * (0.0879 + 0.0151 * b - y * inner))
    )
    correction = x * b * series * math.exp(-y / 2)
    return min(max(pnorm(x, lower) + (-correction if lower else correction), 0.0), 1.0)


@builtin("cor.test.default")
def cor_test_default(
    ctx: Context,
    x: Value,
    y: Value = MISSING,
    alternative: Alternative = "two.sided",
    method: Method = "pearson",
    exact: bool | None = None,
    conf_level: Value = 0.95,
    continuity: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Pearson's, Kendall's or Spearman's test on two vectors."""
    for label, values in (("x", x), ("y", y)):
        if values is MISSING:
            raise RError('argument "y" is missing, with no default')
        if not is_numeric(values):
            raise RError(f"'{label}' must be a numeric vector")
    if length_of(x) != length_of(y):
        raise RError("'x' and 'y' must have the same length")
    first, second = complete_pairs(x, y)
    n, limits, parameter = len(first), MISSING, None
    if n < (3 if method == "pearson" else 2):
        raise RError("not enough finite observations")
    r = np.float64(association(first, second, method))
    if is_na_real(r):
        warn("the standard deviation is zero")
    if method != "pearson":
        exact = (method == "spearman" or n < 50) if exact is None else exact
        if exact and r == r and min(len({*first.tolist()}), len({*second.tolist()})) < n:
            warn("Cannot compute exact p-value with ties")
            exact = False
    if method == "pearson":
        title, label, null = "Pearson's product-moment correlation", "cor", "correlation"
        t = float(math.sqrt(n - 2) * r / np.sqrt(1 - r * r))
        statistic, parameter = {"t": t}, {"df": n - 2}
        p = sided(alternative, pt(t, n - 2.0), pt(t, n - 2.0, False))
        if n > 3:
            level = confidence_level(conf_level)
            reach = qnorm((1 + level) / 2 if alternative == "two.sided" else level) / math.sqrt(
                n - 3
            )
            low, high = np.tanh(np.arctanh(r) + [-reach, reach]) if r == r else (r, r)
            limits = interval(
                -1 if alternative == "less" else low, 1 if alternative == "greater" else high, level
            )
    elif method == "kendall":
        title, label, null = "Kendall's rank correlation tau", "tau", "tau"
        if r != r:
            statistic, p = {"T": NA_REAL}, NA_REAL
        elif exact:
            concordant, chances = round((r + 1) * n * (n - 1) / 4), _kendall_chances(n)
            statistic = {"T": float(concordant)}
            p = sided(alternative, chances[: concordant + 1].sum(), chances[concordant:].sum())
        else:
            statistic = {"z": _kendall_z(first, second, r, continuity)}
            p = normal_p_value(statistic["z"], alternative)
    else:
        title, label, null = "Spearman's rank correlation rho", "rho", "rho"
        scale = (n**3 - n) / 6
        s = (n**3 - n) * (1 - r) / 6
        if exact and n <= 1290 and r == r:
            tails = _spearman_tail(round(s), n, False), _spearman_tail(round(s) + 2, n, True)
        else:
            rho = 1 - s / (scale + continuity)
            t = rho / np.sqrt((1 - rho * rho) / (n - 2))
            tails = pt(t, n - 2), pt(t, n - 2, False)
        statistic, p = {"S": s}, sided(alternative, *tails)
    return htest(
        statistic=statistic,
        parameter=parameter,
        p_value=p,
        estimate={label: r},
        null_value={null: 0.0},
        alternative=alternative,
        method=title,
        data_name=data_name(ctx, "x", "y"),
        conf_int=limits,
    )


def _series(x: Value) -> Array:
    if row_count(x) != length_of(x):
        raise RError("x is not a vector or univariate time series")
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    if not length_of(x):
        raise RError("'ts' object must have one or more observations")
    return as_doubles(x)


@builtin("Box.test")
def box_test(
    ctx: Context,
    x: Value,
    lag: float = 1.0,
    type_: Literal["Box-Pierce", "Ljung-Box"] = "Box-Pierce",
    fitdf: float = 0.0,
) -> Value:
    """Test whether a series' first autocorrelations are all zero."""
    series = _series(x)
    if not 0 <= lag < np.inf:
        raise RError("'lag.max' must be at least 0")
    centred, n = series - np.nanmean(series), np.count_nonzero(~np.isnan(series))
    products = [centred[k:] * centred[: max(len(series) - k, 0)] for k in range(int(lag) + 1)]
    covariances = np.array(
        [np.nansum(p) / (np.count_nonzero(p == p) + k) for k, p in enumerate(products)]
    )
    squares = (covariances[1:] / covariances[0]) ** 2
    if not 1 <= lag < len(series):
        squares = np.array([NA_REAL])
    if type_ == "Ljung-Box":
        squares = squares * (n + 2) / (n - np.arange(1, int(lag) + 1))
    method = "Box-Ljung test" if type_ == "Ljung-Box" else "Box-Pierce test"
    statistic = n * squares.sum()
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": lag - fitdf},
        p_value=1 - pchisq(statistic, lag - fitdf),  # R loses the far tail in this way.
        method=method,
        data_name=data_name(ctx, "x"),
    )


# Fuller's (1976) percentage points of the t statistic with a trend, by sample size.
_UNIT_ROOT_SIZES = (25, 50, 100, 250, 500, 100000)
_UNIT_ROOT_POINTS = {
    0.01: (4.38, 4.15, 4.04, 3.99, 3.98, 3.96),
    0.025: (3.95, 3.80, 3.73, 3.69, 3.68, 3.66),
    0.05: (3.60, 3.50, 3.45, 3.43, 3.42, 3.41),
    0.10: (3.24, 3.18, 3.15, 3.13, 3.13, 3.12),
    0.90: (1.14, 1.19, 1.22, 1.23, 1.24, 1.25),
    0.95: (0.80, 0.87, 0.90, 0.92, 0.93, 0.94),
    0.975: (0.50, 0.58, 0.62, 0.64, 0.65, 0.66),
    0.99: (0.15, 0.24, 0.28, 0.31, 0.32, 0.33),
}


@builtin("PP.test")
def pp_test(ctx: Context, x: Value, lshort: bool = True) -> Value:
    """The Phillips-Perron test of whether a series has a unit root."""
    series = _series(x)
    if not np.isfinite(series).all():
        raise RError("NA/NaN/Inf in 'x'")
    n = len(series) - 1
    design = np.column_stack([np.ones(n), np.arange(1, n + 1) - n / 2, series[:-1]])
    coefficients, _, rank, _ = np.linalg.lstsq(design, series[1:])
    if rank < 3:
        raise RError("singularities in regression")
    residuals, cross = series[1:] - design @ coefficients, design.T @ design
    short = residuals @ residuals / n
    t = (coefficients[2] - 1) / np.sqrt(short * n / (n - 3) * np.linalg.inv(cross)[2, 2])
    lags = int((4 if lshort else 12) * (n / 100) ** 0.25)
    long = short + 2 / n * sum(
        (1 - k / (lags + 1)) * (residuals[k:] @ residuals[:-k]) for k in range(1, lags + 1)
    )
    statistic = np.sqrt(short / long) * t - n**3 * (long - short) / (
        4 * np.sqrt(3 * np.linalg.det(cross) * long)
    )
    points = [-np.interp(n, _UNIT_ROOT_SIZES, row) for row in _UNIT_ROOT_POINTS.values()]
    return htest(
        statistic={"Dickey-Fuller": statistic},
        parameter={"Truncation lag parameter": float(lags)},
        p_value=np.interp(statistic, points, list(_UNIT_ROOT_POINTS)),
        method="Phillips-Perron Unit Root Test",
        data_name=data_name(ctx, "x"),
    )
