"""Tests of whether a regression's errors are correlated in time."""

from __future__ import annotations

from typing import Literal

import numpy as np

from minir.runtime import Context, builtin
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_doubles,
    as_integers,
    field,
    fields,
    make_list,
    make_matrix,
    make_named,
    warn,
)

from ..base.householder import decompose
from ..base.scipy_parts import special
from ..stats.models.tables import chisq_tail, f_tail
from .regression import Regression, prior_weights, result


def _share_below(roots: Array, d: float, nodes: int) -> float:
    """P(sum((roots - d) z^2) < 0) for normal z, by Pan's (1964) Gauss-Chebyshev quadrature."""
    roots = np.sort(roots)
    ends = roots[roots < d]
    ends = np.append(ends, d) if len(ends) % 2 else ends
    low, high = ends[::2, None], ends[1::2, None]
    y = (high + low) / 2 - (high - low) / 2 * np.cos((np.arange(nodes) + 0.5) * np.pi / nodes)
    ratios = np.abs((d - y)[..., None] / (roots - y[..., None]))
    heights = np.sqrt(ratios.prod(axis=2) * (y - low) * (high - y)) / (d - y)
    return float(heights.mean(axis=1) @ (-1.0) ** np.arange(len(low)))


def _exact_tails(q: Array, d: float, nodes: int, tol: float) -> tuple[float, float]:
    steps = np.diff(np.eye(len(q)) - q @ q.T, axis=0)
    roots = np.linalg.eigvalsh(steps @ steps.T)
    roots = roots[roots > tol]
    # The quadrature runs over the side with fewer roots.
    if 2 * np.count_nonzero(roots < d) <= len(roots):
        below = _share_below(roots, d, nodes)
        return below, 1 - below
    above = _share_below(-roots, -d, nodes)
    return 1 - above, above


def _normal_tails(q: Array, d: float) -> tuple[float, float]:
    """The normal approximation, from the statistic's exact mean and variance."""
    n, k = q.shape
    steps = np.diff(q, axis=0)
    inner, bends = steps.T @ steps, np.diff(steps, axis=0, prepend=0, append=0)
    first = 2 * (n - 1) - inner.trace()
    second = 2 * (3 * n - 4) - 2 * (bends**2).sum() + (inner**2).sum()
    mean = first / (n - k)
    z = (d - mean) / np.sqrt(2 * (second - first * mean) / ((n - k) * (n - k + 2)))
    return special.ndtr(z), special.ndtr(-z)


@builtin("dwtest")
def dwtest(
    ctx: Context,
    formula: Value,
    order_by: Value = None,
    alternative: Literal["greater", "two.sided", "less"] = "greater",
    iterations: int = 15,
    exact: bool | None = None,
    tol: float = 1e-10,
    data: Value = None,
) -> Value:
    """Durbin and Watson's test of correlation between neighbouring errors."""
    weights = prior_weights(formula)
    if weights is not None and not np.allclose(as_doubles(weights), 1):
        raise RError("weighted regressions are not supported")
    regression = Regression.of(formula, data, order_by)
    n, k = regression.x.shape
    residuals, q = regression.residuals(), decompose(regression.x).q()
    d = (np.diff(residuals) ** 2).sum() / (residuals @ residuals)
    exact = n < 100 if exact is None else exact
    tails = _exact_tails(q, d, iterations, tol) if exact and n > 2 else None
    if tails is not None and not 0 <= tails[0] <= 1:
        warn("exact p value cannot be computed (not in [0,1]), approximate p value will be used")
        tails = None
    if n < 3:
        warn("not enough observations for computing a p value, set to 1")
    elif tails is None and n < max(5, k):
        warn("not enough observations for computing an approximate p value, set to 1")
    elif tails is None:
        tails = _normal_tails(q, d)
    below, above = tails or (1.0, 1.0)
    p, relation = {
        "greater": (below, "greater than"),
        "less": (above, "less than"),
        "two.sided": (min(2 * below, 2 * above, 1), "not"),
    }[alternative]
    return result(
        ctx, "Durbin-Watson test", ("DW", d), {}, p, f"true autocorrelation is {relation} 0"
    )


@builtin("bgtest")
def bgtest(
    ctx: Context,
    formula: Value,
    order: int = 1,
    order_by: Value = None,
    type: Literal["Chisq", "F"] = "Chisq",
    data: Value = None,
    fill: float = 0.0,
) -> Value:
    """Breusch and Godfrey's test of correlation between errors up to some lag."""
    regression = Regression.of(formula, data, order_by)
    residuals, k = regression.residuals(), regression.x.shape[1]
    lags = [np.append(np.full(lag, fill), residuals[:-lag]) for lag in range(1, order + 1)]
    x = np.column_stack([regression.x, *lags])
    complete = ~np.isnan(x).any(axis=1)
    residuals, qr = residuals[complete], decompose(x[complete])
    n, total, left = len(residuals), residuals @ residuals, (qr.resid(residuals) ** 2).sum()
    if type == "Chisq":
        statistic, df = n * (total - left) / total, {"df": order}
        p = chisq_tail(statistic, order)
    else:
        df = {"df1": order, "df2": n - k - order}
        statistic = (total - left) / order / (left / df["df2"])
        p = f_tail(statistic, order, df["df2"])
    names = [*regression.names, *(f"lag(resid)_{lag}" for lag in range(1, order + 1))]
    kept, inverse = [names[at] for at in qr.kept.tolist()], qr.r_inverse()
    method = f"Breusch-Godfrey test for serial correlation of order up to {order}"
    parts = fields(result(ctx, method, ("LM test", statistic), dict(df), p)) | {
        "coefficients": make_named(qr.coef(residuals), names),
        "vcov": make_matrix(inverse @ inverse.T * left / (n - qr.rank), kept, kept),
    }
    return make_list(parts, "bgtest", "htest")


@builtin("vcov.bgtest")
def vcov_bgtest(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance of the coefficients of the test's auxiliary regression."""
    return field(object, "vcov")


@builtin("df.residual.bgtest")
def df_residual_bgtest(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The residual degrees of freedom of the F version of the test."""
    df = as_integers(field(object, "parameter"))
    return df[1] if len(df) > 1 else None
