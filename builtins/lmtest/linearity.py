"""Tests of a regression's functional form."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NO_DOTS,
    Dots,
    Double,
    RError,
    Value,
    as_array,
    as_doubles,
    is_factor,
    is_numeric,
    make_named,
)

from ..base.householder import decompose, upper_triangle
from ..base.scipy_parts import special
from ..stats.models.tables import f_tail
from .coefficients import covariance_of
from .regression import Regression, result


@builtin("resettest", "reset")
def resettest(
    ctx: Context,
    formula: Value,
    power: Double | None = None,
    type: Literal["fitted", "regressor", "princomp"] = "fitted",
    data: Value = None,
    vcov: Value = None,
    dots: Dots = NO_DOTS,
) -> Value:
    """Ramsey's test of whether powers of the fitted values or predictors improve a model."""

    regression = Regression.of(formula, data)
    n, k = regression.x.shape
    if type == "fitted":
        bases = (regression.y - regression.residuals())[:, None]
    else:
        columns = regression.frame.data[1:]
        bases = np.column_stack(
            [as_array(c) for c in columns if is_numeric(c) and not is_factor(c)]
        )
    if type == "princomp":
        bases = bases @ np.linalg.eigh(np.atleast_2d(np.cov(bases.T)))[1][:, -1:]
    powers = np.column_stack([bases**p for p in ((2, 3) if power is None else power.data)])
    df1, df2 = powers.shape[1], n - k - powers.shape[1]
    larger = regression._replace(x=np.column_stack([regression.x, powers]))
    if vcov is None:
        statistic = df2 / df1 * (regression.rss() - larger.rss()) / larger.rss()
    else:
        fit = larger.fit()
        beta = as_doubles(call("coef", fit))[k:]
        covariance = as_array(covariance_of(fit, vcov, dots))[k:, k:]
        statistic = beta @ np.linalg.solve(covariance, beta) / df1
    p = f_tail(statistic, df1, df2)
    # With `vcov`, lmtest reports the smaller model's degrees of freedom beside the same p-value.
    shown = {"df1": df1, "df2": df2 if vcov is None else n - k}
    return result(ctx, "RESET test", ("RESET", statistic), shown, p)


@builtin("raintest")
def raintest(
    ctx: Context,
    formula: Value,
    fraction: float = 0.5,
    order_by: Value = None,
    center: Value = None,
    data: Value = None,
) -> Value:
    """Utts's rainbow test: does a model fit the middle of the data better than the whole?"""
    by_distance = order_by == "mahalanobis"
    regression = Regression.of(formula, data, None if by_distance else order_by)
    n, k = regression.x.shape
    if by_distance:
        x = regression.x
        centred = x - (x.mean(axis=0) if center is None else as_doubles(center))
        distances = np.linalg.norm(centred @ decompose(x).r_inverse(), axis=1)
        middle = regression.rows(np.argsort(distances, kind="stable")[: math.floor(fraction * n)])
    else:
        centre = 0.5 if center is None else as_doubles(center)[0]
        centre = centre / n if centre > 1 else centre
        first = math.ceil(1 + (n - 1) * (centre - fraction / 2))
        middle = regression.rows(slice(first - 1, first - 1 + math.floor(fraction * n)))
    df1, df2 = n - len(middle.y), len(middle.y) - k
    statistic = (regression.rss() - middle.rss()) / df1 / (middle.rss() / df2)
    p = f_tail(statistic, df1, df2)
    return result(ctx, "Rainbow test", ("Rain", statistic), {"df1": df1, "df2": df2}, p)


@builtin("harvtest")
def harvtest(ctx: Context, formula: Value, order_by: Value = None, data: Value = None) -> Value:
    """Harvey and Collier's t test of whether the recursive residuals have mean zero."""
    x, y, _, _ = Regression.of(formula, data, order_by)
    n, k = x.shape
    if (rank := decompose(x[:k]).rank) < k:
        raise RError(
            f"element ({rank + 1}, {rank + 1}) is zero, so the inverse cannot be computed",
            hint=f"The first {k} rows must determine the coefficients: try order.by.",
        )
    # The triangular factor of the rows so far, with the response as a last column.
    r = upper_triangle(decompose(np.column_stack([x[:k], y[:k]])).qr)
    recursive = np.empty(n - k)
    for at in range(k, n):
        reach = np.linalg.solve(r[:, :k].T, x[at])
        recursive[at - k] = (y[at] - reach @ r[:, k]) / math.sqrt(1 + reach @ reach)
        r = upper_triangle(decompose(np.vstack([r, np.append(x[at], y[at])])).qr)[:k]
    statistic = abs(recursive.mean()) * math.sqrt(n - k) / recursive.std(ddof=1)
    p = make_named(Double([2 * special.stdtr(n - k - 1, -statistic)]), ["HC"])
    return result(ctx, "Harvey-Collier test", ("HC", statistic), {"df": n - k - 1.0}, p)
