"""The arithmetic of generalised linear models' links and distributions, on arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.runtime import call
from minir.values import (
    EPSILON,
    NA_REAL,
    Array,
    RError,
    Value,
    as_array,
    as_doubles,
    is_character,
    is_factor,
    warn,
)

from ...base.scipy_parts import special

Parts = dict[str, Callable[..., Any]]
_LOGIT_LIMIT = 30
_NORMAL_LIMIT = 8.125890664701906
"""The normal quantile of 1 - EPSILON."""
_CAUCHY_LIMIT = 1 / math.tan(math.pi * EPSILON)


def every(flags: Array) -> bool:
    """`flags.all()`, at a fraction of its cost on short arrays."""
    return np.count_nonzero(flags) == flags.size


def always_valid(values: Array) -> bool:
    return True


def _positive(values: Array) -> bool:
    return every((values > 0) & (values < math.inf))


def _logit(mu: Array) -> Array:
    outside = (mu < 0) | (mu > 1)
    if np.count_nonzero(outside):
        raise RError(f"Value {mu[outside][0]:g} out of range in (0, 1)")
    return np.log(mu / (1 - mu))


def _may_be_extreme(eta: Array) -> bool:
    return not eta.dot(eta) <= _LOGIT_LIMIT**2


def _logistic(eta: Array) -> Array:
    odds = np.exp(eta)
    if _may_be_extreme(eta):
        extreme = np.abs(eta) > _LOGIT_LIMIT
        odds[extreme] = EPSILON ** -np.sign(eta[extreme])
    return odds / (odds + 1.0)


def _logistic_slope(eta: Array) -> Array:
    odds = np.exp(eta)
    total = odds + 1.0
    odds /= total * total
    if _may_be_extreme(eta):
        odds[np.abs(eta) > _LOGIT_LIMIT] = EPSILON
    return odds


def _floored(values: Array) -> Array:
    return np.maximum(values, EPSILON)


def _link(linkfun: Any, linkinv: Any, slope: Any, valid: Any = always_valid) -> Parts:
    return {"linkfun": linkfun, "linkinv": linkinv, "mu.eta": slope, "valideta": valid}


def power_link(exponent: float) -> Parts:
    return _link(
        lambda mu: mu**exponent,
        lambda eta: _floored(eta ** (1 / exponent)),
        lambda eta: _floored(eta ** (1 / exponent - 1) / exponent),
        _positive,
    )


LINKS: dict[str, Parts] = {
    "logit": _link(_logit, _logistic, _logistic_slope),
    "probit": _link(
        lambda mu: special.ndtri(mu),
        lambda eta: special.ndtr(np.clip(eta, -_NORMAL_LIMIT, _NORMAL_LIMIT)),
        lambda eta: _floored(np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)),
    ),
    "cauchit": _link(
        lambda mu: np.tan(math.pi * (mu - 0.5)),
        lambda eta: np.arctan2(1, -np.clip(eta, -_CAUCHY_LIMIT, _CAUCHY_LIMIT)) / math.pi,
        lambda eta: _floored(1 / (math.pi * (1 + eta * eta))),
    ),
    "cloglog": _link(
        lambda mu: np.log(-np.log(1 - mu)),
        lambda eta: np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON),
        lambda eta: _floored(np.exp(np.minimum(eta, 700) - np.exp(eta))),
    ),
    "identity": _link(np.positive, np.positive, np.ones_like),
    "log": _link(np.log, lambda eta: _floored(np.exp(eta)), lambda eta: _floored(np.exp(eta))),
    "sqrt": _link(np.sqrt, np.square, lambda eta: 2 * eta, _positive),
    "1/mu^2": _link(
        lambda mu: 1 / mu**2, lambda eta: 1 / np.sqrt(eta), lambda eta: -0.5 / eta**1.5, _positive
    ),
    "inverse": _link(
        np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2, lambda eta: _positive(np.abs(eta))
    ),
}


def _y_log_ratio(y: Array, mu: Array) -> Array:
    return y * np.log(y / mu + (y == 0))


def binomial_deviances(y: Array, mu: Array, wt: Array) -> Array:
    return 2 * wt * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu))


def _gamma_deviances(y: Array, mu: Array, wt: Array) -> Array:
    # Only quasi families meet a response of zero.
    return np.maximum(-2 * wt * (np.log(np.where(y == 0, 1, y) / mu) - (y - mu) / mu), 0)


def _variance(variance: Any, deviances: Any, valid: Any) -> Parts:
    return {"variance": variance, "dev.resids": deviances, "validmu": valid}


VARIANCES: dict[str, Parts] = {
    "constant": _variance(np.ones_like, lambda y, mu, wt: wt * (y - mu) ** 2, always_valid),
    "mu(1-mu)": _variance(
        lambda mu: mu * (1.0 - mu), binomial_deviances, lambda mu: every((mu > 0) & (mu < 1))
    ),
    "mu": _variance(
        np.positive, lambda y, mu, wt: 2 * wt * (_y_log_ratio(y, mu) - (y - mu)), _positive
    ),
    "mu^2": _variance(np.square, _gamma_deviances, _positive),
    "mu^3": _variance(
        lambda mu: mu**3, lambda y, mu, wt: wt * (y - mu) ** 2 / (y * mu**2), always_valid
    ),
}


def _gaussian_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    return len(y) * (np.log(2 * math.pi * dev / len(y)) + 1) + 2 - np.log(wt).sum()


def _binomial_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    trials = n if np.count_nonzero(n > 1) else wt
    if every((trials == 1) & (y * y == y)):
        return -2 * wt.dot(np.log(np.abs(1 - y - mu)))
    densities = as_doubles(call("dbinom", np.round(trials * y), np.round(trials), mu, log=True))
    return -2 * np.where(trials > 0, wt / trials, 0).dot(densities)


def _poisson_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    return -2 * wt.dot(as_doubles(call("dpois", y, mu, log=True)))


def _gamma_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    scale = dev / wt.sum()
    return 2 - 2 * wt.dot(as_doubles(call("dgamma", y, 1 / scale, scale=mu * scale, log=True)))


def _inverse_gaussian_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    return wt.sum() * (1 + np.log(2 * math.pi * dev / wt.sum())) + 3 * wt.dot(np.log(y)) + 2


AIC: dict[str, Callable[..., Any]] = {
    "gaussian": _gaussian_aic,
    "binomial": _binomial_aic,
    "poisson": _poisson_aic,
    "Gamma": _gamma_aic,
    "inverse.gaussian": _inverse_gaussian_aic,
    "quasi": lambda y, n, mu, wt, dev: NA_REAL,
}

Start = tuple[Array, Array, Array, Array]
"""The response, weights, numbers of trials and first means that a fit starts from."""


def _is_fractional(counts: Array) -> bool:
    return bool(np.count_nonzero(np.abs(counts - np.rint(counts)) > 1e-3))


def _binomial_start(name: str, response: Value, weights: Array) -> Start:
    y = (response.data != 1).astype(float) if is_factor(response) else as_array(response)
    if y.size == len(y):
        y = np.where(weights == 0, 0, y.ravel())
        if np.count_nonzero((y < 0) | (y > 1)):
            raise RError("y values must be 0 <= y <= 1")
        successes = weights * y
        if name == "binomial" and _is_fractional(successes):
            warn("non-integer #successes in a binomial glm!")
        return y, weights, np.ones(len(y)), (successes + 0.5) / (weights + 1)
    if y.shape[1] != 2:
        raise RError(
            f"for the '{name}' family, y must be a vector of 0 and 1's\n"
            "or a 2 column matrix where col 1 is no. successes and col 2 is no. failures"
        )
    if name == "binomial" and _is_fractional(y):
        warn("non-integer counts in a binomial glm!")
    trials = y.sum(axis=1)
    shares = np.where(trials == 0, 0, y[:, 0] / trials)
    return shares, weights * trials, trials, (trials * shares + 0.5) / (trials + 1)


def starting_values(
    name: str, link: str, response: Value, weights: Array, has_start: bool
) -> Start:
    """Check a response for the family (or quasi variance) of this name, and guess the means."""
    if is_character(response) and name.endswith("binomial"):
        raise RError("y values must be 0 <= y <= 1")
    if name.endswith("binomial"):
        return _binomial_start(name, response, weights)
    if is_factor(response):
        raise RError("missing value where TRUE/FALSE needed", hint="the response must be numeric")
    y = means = as_doubles(response)
    if len(y) != len(weights):
        raise RError("(subscript) logical subscript too long")
    if name.endswith("poisson"):
        if np.count_nonzero(y < 0):
            label = "Poisson" if name == "poisson" else "quasiPoisson"
            raise RError(f"negative values not allowed for the '{label}' family")
        means = y + 0.1
    elif name == "Gamma" and (y <= 0).any():
        raise RError("non-positive values not allowed for the 'Gamma' family")
    elif name == "inverse.gaussian" and (y <= 0).any():
        raise RError("positive values only are allowed for the 'inverse.gaussian' family")
    elif name == "gaussian" and not has_start:
        if (link == "inverse" and not y.all()) or (link == "log" and (y <= 0).any()):
            raise RError("cannot find valid starting values: please specify some")
    elif name == "mu(1-mu)":
        means = np.clip(y, 0.001, 0.999)
    elif name.startswith("mu"):
        means = y + 0.1 * (y == 0)
    return y, weights, np.ones(len(y)), means
