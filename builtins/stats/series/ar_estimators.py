"""The ways of estimating an autoregression of each order."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    RError,
    warn,
)

from ..optimisation.optim import minimise
from .arma import with_one
from .correlation import lengthened, sample_covariances, whittle
from .filters import lagged_rows
from .likelihood import half_log, stationary


class Fit(NamedTuple):
    """An autoregression of one order. `ar` is indexed by lag, response and predictor."""

    ar: Array
    variance: Array
    aic: float
    shift: float = 0.0
    """How far the estimated mean is from the sample's."""
    intercept: Array | None = None
    errors: Array | None = None


def _aic(variance: Array, n: int, parameters: int) -> float:
    return n * np.linalg.slogdet(variance)[1] + 2 * parameters


def yule_walker(x: Array, last: int, n: int) -> list[Fit]:
    covariances, width = sample_covariances(x, last), x.shape[1]
    if not covariances[0].diagonal().all():
        raise RError("zero-variance series")
    return [
        Fit(
            ar,
            variance * n / np.float64(n - width * (order + 1)),
            _aic(variance, n, ar.size),
        )
        for order, (ar, variance) in enumerate(zip(*whittle(covariances), strict=True))
    ]


def _reflections(ahead: Array, behind: Array, variance: Array) -> tuple[Array, Array]:
    """The partial coefficients that leave the errors ahead and behind least in determinant."""
    inverse, cross, width = np.linalg.inv(variance), ahead.T @ behind, len(variance)
    early, late = behind.T @ behind, inverse @ ahead.T @ ahead @ inverse
    partial = mirror = np.zeros((width, width))
    weight = inverse
    for _ in range(20):
        system = np.kron(weight, early) + np.kron(late, variance @ weight @ variance)
        target = weight @ cross + inverse @ cross @ weight @ variance
        before, partial = partial, np.linalg.solve(system, target.ravel()).reshape(width, width)
        mirror = variance @ partial.T @ inverse
        if width == 1 or np.allclose(partial, before, rtol=1e-11, atol=0):
            break
        errors = np.vstack([ahead - behind @ partial.T, behind - ahead @ mirror.T])
        weight = np.linalg.inv(errors.T @ errors)
    return partial, mirror


def burg(x: Array, last: int, var_method: int) -> list[Fit]:
    n, width = x.shape
    ahead, behind, variance = x, x, x.T @ x / n
    if not variance.diagonal().all():
        raise RError("zero-variance series")
    ar = reverse = np.zeros((0, width, width))
    fits = [Fit(ar, variance, _aic(variance, n, 0))]
    for order in range(1, last + 1):
        ahead, behind = ahead[1:], behind[:-1]
        partial, mirror = _reflections(ahead, behind, variance)
        ahead, behind = ahead - behind @ partial.T, behind - ahead @ mirror.T
        ar, reverse = lengthened(ar, reverse, partial, mirror)
        if var_method == 1:
            variance = variance - partial @ mirror @ variance
        else:
            variance = (ahead.T @ ahead + behind.T @ behind) / (2 * (n - order))
        fits.append(Fit(ar, variance, _aic(variance, n, ar.size)))
    return fits


def least_squares(x: Array, orders: range, intercept: bool) -> list[Fit]:
    (n, width), fits = x.shape, []
    scale = x.std(axis=0, ddof=1)
    for order in orders:
        lagged = (x / scale)[lagged_rows(n, order + 1)].reshape(n - order, -1)
        y = lagged[:, :width]
        design = np.column_stack([np.ones((len(y), int(intercept))), lagged[:, width:]])
        products = design.T @ design
        if products.size and call("$", call("qr", products), "rank") < len(products):
            warn(
                f"model order:  {order} singularities in the computation of the projection "
                f"matrix results are only valid up to model order {order - 1}"
            )
            break
        inverse = np.linalg.inv(products)
        coef = inverse @ design.T @ y
        misses = y - design @ coef
        variance = misses.T @ misses / len(y)
        units = scale / np.concatenate([np.ones(int(intercept)), np.tile(scale, order)])[:, None]
        errors = np.sqrt(np.outer(inverse.diagonal(), variance.diagonal()))
        aic = _aic(variance, n, coef.size)
        coef = coef * units
        ar, constant = coefficient_blocks(coef[int(intercept) :]), coef[0] if intercept else None
        fits.append(Fit(ar, variance * np.outer(scale, scale), aic, 0.0, constant, errors * units))
    return fits


def coefficient_blocks(rows: Array) -> Array:
    return rows.reshape(-1, rows.shape[1], rows.shape[1]).transpose(0, 2, 1)


def _likelihood_terms(x: Array, free: Array) -> tuple[float, float]:
    """The variance of the shocks, and the mean log variance of the predictions relative to it.

    Once that is within 1% of the limit, the whole autoregression predicts from a past of zeros:
    the quick recursion of Gardner, Harvey and Phillips (1980), which R's estimates rest on.
    """
    errors, logs = np.convolve(x, with_one(-stationary(free)))[: len(x)], 0.0
    variances = 1 / np.cumprod(1 - np.tanh(free[::-1]) ** 2)[::-1]
    for at, variance in enumerate(variances.tolist()):
        if at and variance < 1.01:
            break
        errors[at] = (x[at] - stationary(free[:at]) @ x[:at][::-1]) / math.sqrt(variance)
        logs += math.log(variance)
    return float(errors @ errors) / len(x), logs / len(x)


def maximum_likelihood(x: Array, order: int, demean: bool) -> Fit:
    def terms(free: Array) -> tuple[float, float]:
        return _likelihood_terms(x - free[order:].sum(), free[:order])

    def criterion(free: Array) -> float:
        variance, logs = terms(free)
        return half_log(variance) + logs / 2

    steps = np.append(np.ones(order), [x.std(ddof=1) / math.sqrt(len(x))] * demean)
    found = minimise(criterion, 0 * steps, None, "BFGS", parscale=steps, reltol=1e-8)
    if found.convergence:
        warn(f"possible convergence problem: optim gave code = {found.convergence}")
    ar, shift = stationary(found.par[:order]), found.par[order:].sum()
    aic = 2 * len(x) * found.value + 2 * order
    return Fit(ar.reshape(-1, 1, 1), np.full((1, 1), terms(found.par)[0]), aic, shift)
