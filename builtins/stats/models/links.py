"""The arithmetic of generalised linear models' links and distributions, on arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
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
from minir.values.storage import lies_between

from ...base.elementwise import from_libm
from ...base.scipy_parts import special

Parts = dict[str, Callable[..., Any]]
CURVES: dict[tuple[object, object], Callable[[Array], tuple[Array, Array]]] = {}
"""By a link's `linkinv` and `mu.eta`, the function that gives both results."""
FEW_ROWS = 200
"""Up to this many rows, a fit's rounding errors can be R's."""
_LOGIT_LIMIT = 30
_NORMAL_LIMIT = 8.125890664701906
"""The normal quantile of 1 - EPSILON."""
_CAUCHY_LIMIT = 1 / math.tan(math.pi * EPSILON)
_MODERATE = 1e4
"""Below this count or shape, a log-likelihood's textbook formula loses few digits."""
_ZERO, ONE, _HALF, _EPSILON, NEGLIGIBLE = map(np.array, (0.0, 1.0, 0.5, EPSILON, 1e-300))
"""numpy combines these with a short array in half the time that it takes over a float."""


def _with_r_digits(function: np.ufunc) -> Callable[[Array], Array]:
    exact = from_libm(function)
    return lambda x: exact(x) if len(x) <= FEW_ROWS else function(x)


_exp, _expm1, _log = map(_with_r_digits, (np.exp, np.expm1, np.log))


def every(flags: Array) -> bool:
    """`flags.all()`, at a fraction of its cost on short arrays."""
    return not flags.size or flags.item(flags.argmin())


@lru_cache(maxsize=2)
def ones(count: int) -> Array:
    """Do not write into the result."""
    return np.ones(count)


def always_valid(values: Array) -> bool:
    return True


def _positive(values: Array) -> bool:
    return lies_between(values, 0, math.inf)


def _logit(mu: Array) -> Array:
    if not lies_between(mu, 0, 1) and len(outside := mu[(mu < 0) | (mu > 1)]):
        raise RError(f"Value {outside[0]:g} out of range in (0, 1)")
    return _log(mu / (ONE - mu))


def _logistic_curve(eta: Array) -> tuple[Array, Array]:
    odds = _exp(eta)
    extreme = None
    if not lies_between(eta, -_LOGIT_LIMIT, _LOGIT_LIMIT):
        extreme = np.abs(eta) > _LOGIT_LIMIT
        odds[extreme] = EPSILON ** -np.sign(eta[extreme])
    total = odds + ONE
    mu = odds / total
    total *= total
    odds /= total
    if extreme is not None:
        odds[extreme] = EPSILON
    return mu, odds


def _floored(values: Array) -> Array:
    return np.maximum(values, _EPSILON)


def _exponential_curve(eta: Array) -> tuple[Array, Array]:
    mu = _floored(_exp(eta))
    return mu, mu


def _normal_probability(eta: Array) -> Array:
    is_moderate = lies_between(eta, -_NORMAL_LIMIT, _NORMAL_LIMIT)
    return special.ndtr(eta if is_moderate else np.clip(eta, -_NORMAL_LIMIT, _NORMAL_LIMIT))


def _link(linkfun: Any, linkinv: Any, slope: Any, valid: Any = always_valid) -> Parts:
    return {"linkfun": linkfun, "linkinv": linkinv, "mu.eta": slope, "valideta": valid}


def _curved_link(linkfun: Any, curve: Callable[[Array], tuple[Array, Array]]) -> Parts:
    """A link whose `curve` gives the means and their slopes more cheaply together than apart."""
    parts = _link(linkfun, lambda eta: curve(eta)[0], lambda eta: curve(eta)[1])
    CURVES[parts["linkinv"], parts["mu.eta"]] = curve
    return parts


def power_link(exponent: float) -> Parts:
    return _link(
        lambda mu: mu**exponent,
        lambda eta: _floored(eta ** (1 / exponent)),
        lambda eta: _floored(eta ** (1 / exponent - 1) / exponent),
        _positive,
    )


LINKS: dict[str, Parts] = {
    "logit": _curved_link(_logit, _logistic_curve),
    "probit": _link(
        lambda mu: special.ndtri(mu),
        _normal_probability,
        lambda eta: _floored(np.exp(-eta * eta / 2) / math.sqrt(2 * math.pi)),
    ),
    "cauchit": _link(
        lambda mu: np.tan(math.pi * (mu - 0.5)),
        lambda eta: np.arctan2(1, -np.clip(eta, -_CAUCHY_LIMIT, _CAUCHY_LIMIT)) / math.pi,
        lambda eta: _floored(1 / (math.pi * (1 + eta * eta))),
    ),
    "cloglog": _link(
        lambda mu: _log(-_log(1 - mu)),
        lambda eta: np.clip(-_expm1(-_exp(eta)), EPSILON, 1 - EPSILON),
        lambda eta: _floored((rate := _exp(np.minimum(eta, 700))) * _exp(-rate)),
    ),
    "identity": _link(np.positive, np.positive, lambda eta: ones(len(eta))),
    "log": _curved_link(_log, _exponential_curve),
    "sqrt": _link(np.sqrt, np.square, lambda eta: 2 * eta, _positive),
    "1/mu^2": _link(
        lambda mu: 1 / mu**2, lambda eta: 1 / np.sqrt(eta), lambda eta: -0.5 / eta**1.5, _positive
    ),
    "inverse": _link(
        np.reciprocal, np.reciprocal, lambda eta: -1 / eta**2, lambda eta: _positive(np.abs(eta))
    ),
}


def _y_log_ratio(y: Array, mu: Array) -> Array:
    """Zero where `y` is."""
    terms = y * _log(y / mu + NEGLIGIBLE)
    return terms if lies_between(terms, -math.inf, math.inf) else np.where(y == 0, 0, terms)


def binomial_deviances(y: Array, mu: Array, wt: Array) -> Array:
    return (wt + wt) * (_y_log_ratio(y, mu) + _y_log_ratio(ONE - y, ONE - mu))


def _gamma_deviances(y: Array, mu: Array, wt: Array) -> Array:
    if _positive(y):
        return (wt + wt) * ((y - mu) / mu - _log(y / mu))
    # Only quasi families meet a response of zero.
    return np.maximum(2 * wt * ((y - mu) / mu - _log(np.where(y == 0, 1, y) / mu)), 0)


def _variance(variance: Any, deviances: Any, valid: Any) -> Parts:
    return {"variance": variance, "dev.resids": deviances, "validmu": valid}


VARIANCES: dict[str, Parts] = {
    "constant": _variance(
        lambda mu: ones(len(mu)), lambda y, mu, wt: wt * (y - mu) ** 2, always_valid
    ),
    "mu(1-mu)": _variance(
        lambda mu: mu * (ONE - mu), binomial_deviances, lambda mu: lies_between(mu, 0, 1)
    ),
    "mu": _variance(
        np.positive, lambda y, mu, wt: (wt + wt) * (_y_log_ratio(y, mu) - (y - mu)), _positive
    ),
    "mu^2": _variance(np.square, _gamma_deviances, _positive),
    "mu^3": _variance(
        lambda mu: mu**3, lambda y, mu, wt: wt * (y - mu) ** 2 / (y * mu**2), always_valid
    ),
}


def _is_whole(values: Array) -> bool:
    return every(np.rint(values) == values)


def is_binary(values: Array) -> bool:
    return every((values * (ONE - values)) == _ZERO)


def _gaussian_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    return len(y) * (np.log(2 * math.pi * dev / len(y)) + 1) + 2 - np.log(wt).sum()


def _binomial_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    trials = wt if n is wt or lies_between(n, -math.inf, 1 + EPSILON) else n
    if lies_between(trials, 1 - EPSILON, 1 + EPSILON) and is_binary(y):
        return -2 * wt.dot(np.log(np.abs(ONE - y - mu)))
    successes, size = np.rint(trials * y), np.rint(trials)
    if lies_between(trials, 0, _MODERATE) and lies_between(mu, 0, 1):
        failures, factorial = size - successes, special.gammaln
        ways = factorial(size + ONE) - factorial(successes + ONE) - factorial(failures + ONE)
        return -2 * (wt / trials).dot(ways + successes * np.log(mu) + failures * np.log1p(-mu))
    densities = as_doubles(call("dbinom", successes, size, mu, log=True))
    return -2 * np.where(trials > 0, wt / trials, 0).dot(densities)


def _poisson_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    if lies_between(y, -1, _MODERATE) and _positive(mu) and _is_whole(y):
        return -2 * wt.dot(y * np.log(mu) - mu - special.gammaln(y + ONE))
    return -2 * wt.dot(as_doubles(call("dpois", y, mu, log=True)))


def _gamma_aic(y: Array, n: Array, mu: Array, wt: Array, dev: Any) -> Any:
    scale = dev / np.add.reduce(wt)
    if np.ndim(scale) == 0 and 1 / _MODERATE < scale < math.inf and _positive(y) and _positive(mu):
        shape, scaled = 1 / scale, y / (mu * scale)
        return 2 - 2 * wt.dot(shape * np.log(scaled) - scaled - np.log(y) - math.lgamma(shape))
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
    return not _is_whole(counts) and bool((np.abs(counts - np.rint(counts)) > 1e-3).any())


def _binomial_start(name: str, response: Value, weights: Array) -> Start:
    y = (response.data != 1).astype(float) if is_factor(response) else as_array(response)
    if y.ndim == 1 and weights is ones(len(y)) and is_binary(y):
        return y, weights, weights, (y + _HALF) * _HALF
    if y.size == len(y):
        y = np.where(weights == 0, 0, y.ravel())
        if np.count_nonzero((y < 0) | (y > ONE)):
            raise RError("y values must be 0 <= y <= 1")
        successes = weights * y
        if name == "binomial" and _is_fractional(successes):
            warn("non-integer #successes in a binomial glm!")
        return y, weights, ones(len(y)), (successes + _HALF) / (weights + ONE)
    if y.shape[1] != 2:
        raise RError(
            f"for the '{name}' family, y must be a vector of 0 and 1's\n"
            "or a 2 column matrix where col 1 is no. successes and col 2 is no. failures"
        )
    if name == "binomial" and _is_fractional(y):
        warn("non-integer counts in a binomial glm!")
    trials = y[:, 0] + y[:, 1]
    shares = y[:, 0] / trials
    if not _positive(trials):
        shares[trials == 0] = 0
    return shares, weights * trials, trials, (trials * shares + _HALF) / (trials + ONE)


def starting_values(
    name: str, link: str, response: Value, weights: Array, has_start: bool
) -> Start:
    """Check a response for the family (or quasi variance) of this name, and guess the means."""
    if is_character(response) and name.endswith("binomial"):
        raise RError("y values must be 0 <= y <= 1")
    if name.endswith("binomial"):
        return _binomial_start(name, response, weights)
    if is_factor(response):
        hint = "The response must be numeric. For logistic regression, add family = binomial."
        if name != "gaussian":
            warn(f"‘{'<' if name.endswith('poisson') else '<='}’ not meaningful for factors")
            raise RError("missing value where TRUE/FALSE needed", hint=hint)
        for _ in range(3):
            warn("‘-’ not meaningful for factors")
        raise RError("NA/NaN/Inf in 'y'", hint=hint)
    y = means = as_doubles(response)
    if len(y) != len(weights):
        raise RError("(subscript) logical subscript too long")
    if name.endswith("poisson"):
        if np.count_nonzero(y < 0):
            label = "Poisson" if name == "poisson" else "quasiPoisson"
            raise RError(f"negative values not allowed for the '{label}' family")
        means = y + 0.1
    elif name == "Gamma" and np.count_nonzero(y <= 0):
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
    return y, weights, ones(len(y)), means
