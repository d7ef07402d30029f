"""Sandwich covariances for errors that are correlated in time."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Function,
    RError,
    Value,
    as_doubles,
    as_float,
    make_matrix,
    unsupported,
)

from ..base.language.frames import refuse
from ..lmtest.regression import row_order
from .estimators import sandwich_of, score_matrix

Kernel = Literal["Quadratic Spectral", "Truncated", "Bartlett", "Parzen", "Tukey-Hanning"]
_CONSTANTS = {
    "Quadratic Spectral": 1.3221,
    "Truncated": 0.6611,
    "Bartlett": 1.1447,
    "Parzen": 2.6614,
    "Tukey-Hanning": 1.7462,
}
"""The factor of each kernel's best bandwidth (Andrews 1991)."""


def _kernel_weights(x: Array, kernel: str) -> Array:
    x = np.abs(x)
    if kernel == "Quadratic Spectral":
        y = 6 * math.pi * x / 5
        return np.where(x < 1e-4, 1, 3 / y**2 * (np.sin(y) / y - np.cos(y)))
    inside = {
        "Truncated": 1,
        "Bartlett": 1 - x,
        "Parzen": np.where(x < 0.5, 1 - 6 * x**2 + 6 * x**3, 2 * (1 - x) ** 3),
        "Tukey-Hanning": (1 + np.cos(math.pi * x)) / 2,
    }
    return np.where(x > 1, 0.0, inside[kernel])


class _Series:
    """A model's scores in time order, less a vector autoregression of order `prewhite`."""

    def __init__(self, fit: Value, order_by: Value, prewhite: int, dots: Dots) -> None:
        if dots.get("diagnostics") or dots.get("ar.method", "ols") != "ols":
            raise unsupported('diagnostics, or an ar.method other than "ols",')
        if dots.get("approx", "AR(1)") != "AR(1)":
            raise unsupported('an approximation other than "AR(1)"')
        refuse(dots, "weights", "tol")
        scores, self.names = score_matrix(fit)
        self.fit, self.prewhite, (self.n, k) = fit, prewhite, scores.shape
        if self.n <= k + prewhite:
            raise RError("too few observations to estimate the errors' correlation")
        if order_by is not None:
            scores = scores[row_order(order_by, dots.get("data"))]
        self.recolour = np.eye(k)
        if prewhite:
            lags = np.column_stack(
                [scores[prewhite - lag : -lag] for lag in range(1, prewhite + 1)]
            )
            beta = np.linalg.lstsq(lags, scores[prewhite:])[0]
            scores = scores[prewhite:] - lags @ beta
            self.recolour = np.linalg.inv(np.eye(k) - beta.reshape(-1, k, k).sum(axis=0).T)
        self.scores = scores
        self.slopes = scores[:, [name != "(Intercept)" or k == 1 for name in self.names]]

    def newey_west_bandwidth(self) -> float:
        total = self.slopes.sum(axis=1)
        lags = np.arange(1, math.floor((3 if self.prewhite else 4) * (self.n / 100) ** (2 / 9)) + 1)
        products = np.array([total[lag:] @ total[:-lag] for lag in lags])
        ratio = 2 * lags @ products / (total @ total + 2 * products.sum())
        return _CONSTANTS["Bartlett"] * (ratio**2 * self.n) ** (1 / 3)

    def andrews_bandwidth(self, kernel: str) -> float:
        now, before = (part - part.mean(axis=0) for part in (self.slopes[1:], self.slopes[:-1]))
        rho = (now * before).sum(axis=0) / (before**2).sum(axis=0)
        weights = ((now - rho * before) ** 2).sum(axis=0) ** 2 / (1 - rho) ** 4
        is_first_order = kernel == "Bartlett"
        terms = 4 * rho**2 / ((1 - rho**2) ** 2 if is_first_order else (1 - rho) ** 4)
        alpha = np.average(terms, weights=weights)
        return _CONSTANTS[kernel] * (len(self.scores) * alpha) ** (
            1 / 3 if is_first_order else 1 / 5
        )

    def andrews_weights(self, kernel: str, bandwidth: float | None = None) -> Array:
        width = bandwidth or self.andrews_bandwidth(kernel)
        weights = _kernel_weights(np.arange(len(self.scores)) / width, kernel)
        return weights[: np.flatnonzero(np.abs(weights) > 1e-7)[-1] + 1]

    def covariance(self, weights: Array, adjust: bool, sandwich: bool) -> Value:
        u = self.scores
        half = weights[0] / 2 * u.T @ u
        for lag, weight in enumerate(weights[1 : len(u)].tolist(), 1):
            half += weight * u[:-lag].T @ u[lag:]
        total = self.recolour @ (half + half.T) @ self.recolour.T
        inner = make_matrix(total / (self.n - adjust * u.shape[1]), self.names, self.names)
        return sandwich_of(self.fit, None, inner) if sandwich else inner


@builtin("bwNeweyWest")
def bw_newey_west(
    x: Value,
    order_by: Value = None,
    kernel: Literal["Bartlett"] = "Bartlett",
    dots: Dots = NO_DOTS,
    prewhite: int = 1,
) -> float:
    """Newey and West's automatic bandwidth."""
    return _Series(x, order_by, prewhite, dots).newey_west_bandwidth()


@builtin("bwAndrews")
def bw_andrews(
    x: Value,
    order_by: Value = None,
    kernel: Kernel = "Quadratic Spectral",
    dots: Dots = NO_DOTS,
    prewhite: int = 1,
) -> float:
    """Andrews's automatic bandwidth."""
    return _Series(x, order_by, prewhite, dots).andrews_bandwidth(kernel)


@builtin("NeweyWest")
def newey_west(
    x: Value,
    lag: int | None = None,
    order_by: Value = None,
    prewhite: int = 1,
    adjust: bool = False,
    dots: Dots = NO_DOTS,
    sandwich: bool = True,
    verbose: bool = False,
) -> Value:
    """Newey and West's covariance, which allows for correlated errors up to some lag."""
    series = _Series(x, order_by, prewhite, dots)
    lag = math.floor(series.newey_west_bandwidth()) if lag is None else lag
    if verbose:
        write(f"\nLag truncation parameter chosen: {lag} \n")
    return series.covariance(1 - np.arange(lag + 1) / (lag + 1), adjust, sandwich)


@builtin("kernHAC")
def kern_hac(
    x: Value,
    order_by: Value = None,
    prewhite: int = 1,
    bw: Value = None,
    kernel: Kernel = "Quadratic Spectral",
    dots: Dots = NO_DOTS,
    adjust: bool = True,
    sandwich: bool = True,
) -> Value:
    """Andrews's kernel covariance for correlated errors."""
    if isinstance(bw, Function):
        bw = call(bw, x, dots, order_by=order_by, kernel=kernel, prewhite=prewhite)
    series = _Series(x, order_by, prewhite, dots)
    return series.covariance(series.andrews_weights(kernel, bw and as_float(bw)), adjust, sandwich)


@builtin("vcovHAC", dispatch="generic")
def vcov_hac(
    x: Value,
    order_by: Value = None,
    prewhite: int = 0,
    weights: Value = None,
    adjust: bool = True,
    dots: Dots = NO_DOTS,
    sandwich: bool = True,
) -> Value:
    """The covariance for correlated errors of unequal variance, with any weights for the lags."""
    series = _Series(x, order_by, prewhite, dots)
    if isinstance(weights, Function):
        weights = call(weights, x, order_by=order_by, prewhite=prewhite)
    lags = series.andrews_weights("Quadratic Spectral") if weights is None else as_doubles(weights)
    return series.covariance(lags, adjust, sandwich)
