"""The criteria that `arima` minimises, and the parameters that it searches over."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minir.values import Array

from ...base.scipy_parts import lapack
from .arma import autocovariances, extended, padded, shock_covariances, with_one
from .filters import recursed
from .kalman import arima_space, likelihood_terms, run_filter

DIFFUSE = 1e4
"""An observation whose prediction has a larger variance only starts the differences off."""
_FEW_GAPS = 60


def stationary(free: Array) -> Array:
    """Any numbers as a stationary autoregression, through partial correlations (Jones, 1980)."""
    ar = free[:0]
    for partial in np.tanh(free).tolist():
        ar = extended(ar, partial)
    return ar


def unconstrained(ar: Array) -> Array:
    """The inverse of `stationary`."""
    partials = np.empty(len(ar))
    for at in reversed(range(len(ar))):
        partials[at] = last = ar[at]
        ar = (ar[:at] + last * ar[:at][::-1]) / (1 - last * last)
    return np.arctanh(partials)


def invertible(ma: Array) -> Array:
    """The moving average with the same autocorrelations and no root inside the unit circle."""
    roots = np.roots(with_one(ma)[::-1])
    inside = np.abs(roots) < 1
    if not inside.any():
        return ma
    return padded(np.real(np.poly(np.where(inside, roots, 1 / roots)))[1:], len(ma))


def _product(plain: Array, seasonal: Array, period: int) -> Array:
    if not len(seasonal):
        return plain
    spaced = np.zeros(len(seasonal) * period + 1)
    spaced[::period] = with_one(seasonal)
    return np.convolve(with_one(plain), spaced)[1:]


@dataclass
class Orders:
    """The shape of a seasonal ARIMA model, in the order of a fit's `arma`."""

    p: int
    q: int
    seasonal_p: int
    seasonal_q: int
    period: int
    d: int
    seasonal_d: int

    @cached_property
    def blocks(self) -> list[slice]:
        """Where the AR, MA, seasonal AR and seasonal MA coefficients lie."""
        ends = np.cumsum([0, self.p, self.q, self.seasonal_p, self.seasonal_q]).tolist()
        return [slice(*ends[at : at + 2]) for at in range(4)]

    @cached_property
    def count(self) -> int:
        return self.blocks[-1].stop

    @cached_property
    def lags(self) -> list[int]:
        return [1] * self.d + [self.period] * self.seasonal_d

    @cached_property
    def delta(self) -> Array:
        """The weights on the past that the differences take away."""
        weights = np.zeros(0)
        for lag in self.lags:
            weights = _product(weights, -np.ones(1), lag)
        return 0.0 - weights

    def differenced(self, x: Array) -> Array:
        for lag in self.lags:
            x = x[lag:] - x[:-lag]
        return x

    def polynomials(self, coef: Array) -> tuple[Array, Array]:
        """The AR and MA coefficients with the seasonal parts multiplied in."""
        ar, ma, seasonal_ar, seasonal_ma = (coef[block] for block in self.blocks)
        return 0.0 - _product(-ar, -seasonal_ar, self.period), _product(
            ma, seasonal_ma, self.period
        )

    def with_ar(self, coef: Array, change: Callable[[Array], Array]) -> Array:
        """The coefficients with each autoregressive part changed."""
        coef = coef.copy()
        for block in self.blocks[::2]:
            coef[block] = change(coef[block])
        return coef


def conditional_residuals(x: Array, orders: Orders, coef: Array, skipped: int) -> Array:
    """The shocks after the first `skipped` values, taking the earlier shocks as zero."""
    ar, ma = orders.polynomials(coef)
    changes = orders.differenced(x)
    if skipped >= len(x):
        return x[:0]
    moving = np.convolve(changes, with_one(-ar))[skipped - len(orders.delta) : len(changes)]
    return recursed(moving, -ma)


def mean_square(residuals: Array) -> float:
    seen = residuals[~np.isnan(residuals)]
    return seen.dot(seen) / np.float64(len(seen))


class ExactLikelihood:
    """The Gaussian likelihood of an ARIMA model, with the variance profiled out.

    A series with few gaps takes Ansley's (1979) route: after the differences and the autoregression
    are applied, its covariance is a band, whose Cholesky factor gives the errors and variances
    of the Kalman filter without a loop in Python.
    """

    def __init__(self, orders: Orders, kappa: float) -> None:
        self.orders, self.kappa = orders, kappa
        d = len(orders.delta)
        reach = padded(orders.delta, 2 * d)[np.add.outer(np.arange(d), np.arange(d))]
        self.prior = kappa * reach @ reach.T
        self.head = d + orders.p + orders.seasonal_p * orders.period
        self.rows, self.columns = np.tril_indices(self.head)

    def _band(self, ar: Array, ma: Array, n: int) -> Array:
        head, d, rows, columns = self.head, len(self.prior), self.rows, self.columns
        depth, theta = max(head, len(ma) + 1), with_one(ma)
        band = np.empty((depth, n), order="F")
        band[:] = padded(np.correlate(theta, theta, "full")[len(ma) :], depth)[:, None]
        if head:
            band[:, :head] = padded(shock_covariances(ar, ma), depth)[:, None]
            corner = np.zeros((head, head))
            corner[:d, :d] = self.prior
            among = autocovariances(ar, ma, head)[rows - columns]
            band[rows - columns, columns] = among + corner[rows, columns]
        return band

    def _banded_terms(self, x: Array, ar: Array, ma: Array) -> tuple[float, float] | None:
        """As `terms`; `None` where the band does not apply."""

        n, head, gaps = len(x), self.head, np.flatnonzero(np.isnan(x))
        if n <= head or len(gaps) > _FEW_GAPS:
            return None
        factor, failed = lapack().dpbtrf(self._band(ar, ma, n), lower=1, overwrite_ab=1)
        counted = factor[0] ** 2 < DIFFUSE
        if failed or not counted.any() or (len(gaps) and not counted[gaps[0] :].all()):
            return None
        # Each missing value is a regression on an indicator (Gomez, Maravall and Pena, 1999).
        columns = np.zeros((n, 1 + len(gaps)), order="F")
        columns[:, 0] = x
        columns[gaps, 0], columns[gaps, np.arange(len(gaps)) + 1] = 0, 1
        differences, autoregression = with_one(-self.orders.delta), with_one(-ar)
        for column in columns.T:
            column[:] = np.convolve(column, differences)[:n]
            column[head:] = np.convolve(column, autoregression)[head:n]
        white = lapack().dtbtrs(factor, columns, uplo="L")[0][counted]
        errors, logs = white[:, 0], 2 * np.log(factor[0, counted]).sum()
        if len(gaps):
            products = white[:, 1:].T @ white[:, 1:]
            errors = errors - white[:, 1:] @ np.linalg.solve(products, errors @ white[:, 1:])
            logs += np.linalg.slogdet(products)[1]
        count = len(errors) - len(gaps)
        return errors.dot(errors) / count, logs / count

    def terms(self, x: Array, coef: Array) -> tuple[float, float]:
        """The estimated variance of the shocks, and the mean log variance relative to it."""
        ar, ma = self.orders.polynomials(coef)
        try:
            if found := self._banded_terms(x, ar, ma):
                return found
            run = run_filter(x, arima_space(ar, ma, self.orders.delta, self.kappa))
        except np.linalg.LinAlgError:
            return math.inf, math.inf
        counted = run.variances < DIFFUSE
        if not counted.any():
            return math.nan, math.nan
        return likelihood_terms(run.errors[counted], run.variances[counted])

    def __call__(self, x: Array, coef: Array) -> float:
        scale, log_variance = self.terms(x, coef)
        return float(0.5 * (np.log(scale) + log_variance))
