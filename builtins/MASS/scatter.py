"""Estimates of a multivariate centre and covariance that resist outliers."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    default,
    dimnames_of,
    make_matrix,
    make_named,
    recycle,
    warn,
)

from ..stats.models.lm import Fields
from .fitting import without_nulls
from .subsets import Subsets

_CONCENTRATIONS = 4


def _ellipsoids(x: Array, members: Array) -> tuple[Array, Array]:
    """For each row of flags, the covariance's log determinant and each point's squared distance.

    The determinant is NaN where the members lie in a plane.
    """
    shares = members / members.sum(1, keepdims=True)
    weights = members / (members.sum(1, keepdims=True) - 1)

    def products(a: Array, b: Array) -> Array:
        return np.einsum("ti,ti,ti->t", weights, a, b)[:, None]

    # Gram-Schmidt on the columns, for all the rows of flags at once.
    axes, logs = list[Array](), np.zeros(len(members))
    for column in x.T:
        gaps = column - (shares @ column)[:, None]
        whole = products(gaps, gaps)
        for axis in axes:
            gaps -= products(gaps, axis) * axis
        variances = products(gaps, gaps)
        variances[variances <= 1e-14 * whole + 1e-28] = np.nan
        axes.append(gaps / np.sqrt(variances))
        logs += np.log(variances[:, 0])
    return logs, np.einsum("kti,kti->ti", axes, axes)


def _tightest(x: Array, kept: int, method: str, subsets: Subsets) -> tuple[float, Array]:
    """The least volume or determinant of `kept` points, and which they are."""
    least, best = math.inf, np.empty(0, bool)
    for batch in subsets.batches(x.size):
        members = np.zeros((len(batch), len(x)), bool)
        np.put_along_axis(members, batch, True, axis=1)
        criteria, distances = _ellipsoids(x, members)
        subsets.singular += int(np.isnan(criteria).sum())
        criteria, distances = criteria[~np.isnan(criteria)], distances[~np.isnan(criteria)]
        limits = np.partition(distances, kept - 1)[:, [kept - 1]]
        members = distances <= limits
        criteria += x.shape[1] * np.log(limits[:, 0])
        moving = np.arange(len(members))
        for step in range(_CONCENTRATIONS if method == "mcd" else 0):
            limits = np.partition(distances, kept - 1)[:, [kept - 1]]
            sizes, distances = _ellipsoids(x, distances <= limits)
            members[moving] = distances <= limits * (1 + 1e-12)
            improves = sizes < 0.999 * criteria[moving] if step else ~np.isnan(sizes)
            criteria[moving[np.isnan(sizes)]] = math.inf
            moving, distances = moving[improves], distances[improves]
            criteria[moving] = sizes[improves]
        if len(criteria) and criteria[at := criteria.argmin()] < least:
            least, best = float(criteria[at]), members[at]
    if least == math.inf:
        raise RError("'x' is probably collinear")
    return least, best


@builtin("cov.rob")
def cov_rob(
    x: Value,
    cor: bool = False,
    quantile_used: int | Missing = MISSING,
    method: Literal["mve", "mcd", "classical"] = "mve",
    nsamp: Value = "best",
    seed: Value = MISSING,
) -> Value:
    """The centre and covariance of the points near the tightest half of the data."""
    x = call("as.matrix", x)
    if not np.isfinite(data := as_array(x)).all():
        raise RError("missing or infinite values are not allowed")
    (n, p), names, search = data.shape, dimnames_of(x)[1], Fields()
    if n <= p:
        raise RError(f"at least {p + 1} cases are needed")
    if method != "classical":
        kept = default(quantile_used, (n + p + 1) // 2)
        if not p < kept < n:
            bound = f"least {p + 1}" if kept <= p else f"most {n - 1}"
            raise RError(f"'quantile' must be at {bound}")
        spreads = np.ptp(np.quantile(data, [0.25, 0.75], axis=0), axis=0)
        if not spreads.all():
            raise RError("at least one column has IQR 0")
        subsets = Subsets(n, p + 1, nsamp, seed)
        least, best = _tightest(data / spreads, kept, method, subsets)
        search = {
            "msg": subsets.report(),
            "crit": least + 2 * np.log(spreads).sum() + p * math.log(p) * (method == "mve"),
            "best": Integer(np.flatnonzero(best) + 1),
        }
        distances = _ellipsoids(data / spreads, best[None])[1][0]
        factor = call("qchisq", 0.975, p) / call("qchisq", kept / n, p)
        data = data[distances < factor * np.quantile(distances, kept / n)]
    covariance = call("var", make_matrix(data, None, names))
    parts = {"center": make_named(data.mean(0), names), "cov": covariance} | search
    return without_nulls(parts | {"cor": call("cov2cor", covariance) if cor else None, "n.obs": n})


@builtin("cov.mve", "cov.mcd")
def named_method(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """The minimum volume ellipsoid or minimum covariance determinant; see `cov.rob`."""
    return call("MASS::cov.rob", dots, method=ctx.generic[-3:])


@builtin("cov.trob")
def cov_trob(
    ctx: Context,
    x: Value,
    wt: Value = MISSING,
    cor: bool = False,
    center: Value = True,
    nu: float = 5.0,
    maxit: int = 25,
    tol: float = 0.01,
) -> Value:
    """The centre and scatter of a multivariate t distribution, which resist outliers."""
    x = call("as.matrix", x)
    if not np.isfinite(data := as_array(x)).all():
        raise RError("missing or infinite values in 'x'")
    (n, p), names = data.shape, dimnames_of(x)[1]
    prior = recycle(as_doubles(default(wt, 1.0)), n)
    centre = prior @ data / prior.sum() if center is True else recycle(as_doubles(center), p)
    weights, gaps, steps = prior * (1 + p / nu), data - centre, 0
    while steps < maxit:
        old, gaps, steps = weights, data - centre, steps + 1
        distances = (gaps @ as_array(call("solve", gaps.T * old @ gaps / old.sum())) * gaps).sum(1)
        weights = prior * (nu + p) / (nu + distances)
        centre = weights @ data / weights.sum() if center is True else centre
        if (abs(weights - old) < tol).all():
            break
    else:
        warn("Probable convergence failure")
    scatter = make_matrix(gaps.T * weights @ gaps / prior.sum(), names, names)
    parts = {
        "cov": scatter,
        "center": make_named(centre, names),
        "n.obs": n,
        "wt": default(wt, None),
    }
    return without_nulls(
        parts
        | {
            "cor": call("cov2cor", scatter) if cor else None,
            "call": ctx.match_call(),
            "iter": steps - 1,
        }
    )
