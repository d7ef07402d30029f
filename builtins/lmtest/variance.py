"""Tests of whether a regression's errors have constant variance."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    NA_REAL,
    Double,
    RError,
    Value,
    as_doubles,
    make_named,
    unsupported,
)

from ..base.householder import decompose
from ..stats.models.tables import chisq_tail, f_tail
from .regression import Regression, formula_matrix, prior_weights, result, row_names


@builtin("bptest")
def bptest(
    ctx: Context,
    formula: Value,
    varformula: Value = None,
    studentize: bool = True,
    data: Value = None,
    weights: Value = None,
) -> Value:
    """Breusch and Pagan's test of whether the error variance depends on the predictors.

    formula: a fitted linear model, or its formula.
    varformula: the variables that the variance may depend on; the predictors unless given.
    studentize: whether to use Koenker's version, which does not assume normal errors.

    Example:
        lmtest::bptest(lm(dist ~ speed, data = cars))
    """
    regression = Regression.of(formula, data)
    z = regression.x if varformula is None else formula_matrix(varformula, data)
    weights = prior_weights(formula) if weights is None else weights
    w = np.ones(len(regression.y)) if weights is None else as_doubles(weights)
    if len(z) != len(regression.y):
        own, other = row_names(regression.frame), row_names(call("model.frame", varformula, data))
        shared = np.isin(own, other)
        regression, w, z = regression.rows(shared), w[shared], z[np.isin(other, own)]
    if z.shape[1] < 2:
        raise RError(
            "the auxiliary variance regression requires at least an intercept and a regressor"
        )
    beta = decompose(regression.x, row_scales=np.sqrt(w)).coef(regression.y * np.sqrt(w), 0)
    squares = (regression.y - regression.x @ beta) ** 2
    n = np.count_nonzero(w)
    variance = w @ squares / n
    excess = (squares - variance) * np.sqrt(w)
    qr = decompose(z, row_scales=np.sqrt(w))
    explained = (qr.fitted(excess) ** 2).sum()
    statistic = explained * (
        n / ((squares - variance) ** 2).sum() if studentize else 0.5 / variance**2
    )
    p = make_named(Double([chisq_tail(statistic, qr.rank - 1)]), ["BP"])
    method = "studentized " * studentize + "Breusch-Pagan test"
    return result(ctx, method, ("BP", statistic), {"df": qr.rank - 1.0}, p)


@builtin("gqtest")
def gqtest(
    ctx: Context,
    formula: Value,
    point: float = 0.5,
    fraction: float = 0.0,
    alternative: Literal["greater", "two.sided", "less"] = "greater",
    order_by: Value = None,
    data: Value = None,
) -> Value:
    """Goldfeld and Quandt's comparison of the error variance in two parts of the data."""
    regression = Regression.of(formula, data, order_by)
    n, k = regression.x.shape
    if point > 1:
        gap = math.floor(fraction * n) if fraction < 1 else fraction
        first, second = point - math.ceil(gap / 2), point + math.ceil(gap / 2 + 0.01)
    else:
        gap = fraction / n if fraction >= 1 else fraction
        first, second = math.floor((point - gap / 2) * n), math.ceil((point + gap / 2) * n + 0.01)
    if second > n - k + 1 or first < k:
        raise RError("inadmissable breakpoint/too many central observations omitted")
    df1, df2 = float(n - second + 1 - k), float(first - k)
    early, late = regression.rows(slice(int(first))), regression.rows(slice(int(second) - 1, n))
    statistic = (late.rss() / df1) / (early.rss() / df2)
    above, below = f_tail(statistic, df1, df2), f_tail(1 / statistic, df2, df1)
    p, verb = {
        "greater": (above, "increases"),
        "less": (below, "decreases"),
        "two.sided": (2 * np.minimum(above, below), "changes"),
    }[alternative]
    claim = f"variance {verb} from segment 1 to 2"
    return result(
        ctx, "Goldfeld-Quandt test", ("GQ", statistic), {"df1": df1, "df2": df2}, p, claim
    )


@builtin("hmctest")
def hmctest(
    ctx: Context,
    formula: Value,
    point: float = 0.5,
    order_by: Value = None,
    simulate_p: bool = True,
    nsim: int = 1000,
    plot: bool = False,
    data: Value = None,
) -> Value:
    """Harrison and McCabe's test of the share of the squared residuals before a breakpoint."""
    if plot:
        raise unsupported("plot = TRUE")
    regression = Regression.of(formula, data, order_by)
    n, k = regression.x.shape
    cut = math.floor(point * n if point < 1 else point)
    if cut > n - k or cut < k:
        raise RError("inadmissable breakpoint")
    squares = regression.residuals() ** 2
    statistic, p = squares[:cut].sum() / squares.sum(), NA_REAL
    if simulate_p:
        draws = as_doubles(call("rnorm", n * nsim)).reshape(nsim, n)
        draws = (draws - draws.mean(axis=1, keepdims=True)) ** 2
        p = (draws[:, :cut].sum(axis=1) / draws.sum(axis=1) <= statistic).mean()
    return result(ctx, "Harrison-McCabe test", ("HMC", statistic), {}, p)
