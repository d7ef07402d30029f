"""The criteria that `arima` minimises, and the parameters that it searches over."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minir.values import Array

from ...base.elementwise import from_libm
from ...base.hot_loops import HotLoop, Input, Output
from ..optimisation.problem import dot
from .arma import extended, padded, with_one
from .kalman import Start, arima_space, likelihood_terms, run_filter

DIFFUSE = 1e4
"""An observation whose prediction has a larger variance only starts the differences off."""


def stationary(free: Array) -> Array:
    """Any numbers as a stationary autoregression, through partial correlations (Jones, 1980)."""
    ar = free[:0]
    for partial in free.tolist():
        ar = extended(ar, math.tanh(partial))
    return ar


def unconstrained(ar: Array) -> Array:
    """The inverse of `stationary`."""
    partials = np.empty(len(ar))
    for at in reversed(range(len(ar))):
        partials[at] = last = ar[at]
        ar = (ar[:at] + last * ar[:at][::-1]) / (1 - last * last)
    return from_libm(np.arctanh)(partials)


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


@HotLoop
def _shocks(x: Input, ar: Input, ma: Input, skipped: int, shocks: Output) -> None:
    for at in range(skipped, len(x)):
        shock = x[at]
        for lag, weight in enumerate(ar):
            shock -= weight * x[at - lag - 1]
        for lag in range(min(at - skipped, len(ma))):
            shock -= ma[lag] * shocks[at - lag - 1]
        shocks[at] = shock


def conditional_residuals(x: Array, orders: Orders, coef: Array, skipped: int) -> Array:
    """The shocks after the first `skipped` values, taking the earlier shocks as zero."""
    (ar, ma), changes = orders.polynomials(coef), orders.differenced(x)
    shocks, skipped = np.zeros(len(changes)), skipped - len(orders.delta)
    _shocks(len(x) * (3 + len(ar) + len(ma)), changes, ar, ma, skipped, shocks)
    return shocks[skipped:]


def mean_square(residuals: Array) -> float:
    seen = residuals[~np.isnan(residuals)]
    return dot(seen, seen) / len(seen) if len(seen) else math.nan


def exact_terms(
    x: Array, orders: Orders, coef: Array, kappa: float, start: Start
) -> tuple[float, float]:
    """The estimated variance of the shocks, and the mean log variance relative to it."""
    try:
        model = arima_space(*orders.polynomials(coef), orders.delta, kappa, start)
    except np.linalg.LinAlgError:
        return math.inf, math.inf
    return likelihood_terms(run_filter(x, model), DIFFUSE)


def half_log(scale: float) -> float:
    return 0.5 * (math.log(scale) if scale > 0 else np.log(scale))
