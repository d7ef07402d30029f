"""Fisher scoring: maximum likelihood for generalised linear models by reweighted least squares."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import write
from minir.values import EPSILON, Array, RError, Value, as_bool, as_float, fields, warn

from ...base.householder import decompose, has_full_rank, reflect_in_place, upper_triangle
from ...base.scipy_parts import blas
from .family import Family
from .links import LINKS, always_valid, binomial_deviances, every
from .tables import formatted

_BLOCK_ROWS = 2048
"""How many rows are reduced at a time, so that they stay in the processor's cache."""


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False

    @classmethod
    def of(cls, control: Value) -> Control:
        given = fields(control)
        return cls(
            as_float(given.get("epsilon", 1e-8)),
            int(as_float(given.get("maxit", 25))),
            as_bool(given.get("trace", False)),
        )

    @property
    def tol(self) -> float:
        return min(1e-7, self.epsilon / 1000)


class Problem(NamedTuple):
    """A response with what stays the same whichever columns explain it."""

    y: Array
    weights: Array
    offset: Array | None
    family: Family
    control: Control

    def deviance_function(self) -> Callable[[Array], float]:
        y, weights, _, family, _ = self
        if family.deviances is binomial_deviances and every(y * y == y):
            # With outcomes of 0 and 1, only the probability of what happened is needed.
            failed, signs = 1 - y, y + y - 1
            return lambda mu: -2 * float(weights.dot(np.log(signs * mu + failed)))
        return lambda mu: float(np.add.reduce(family.deviances(y, mu, weights)))


class Solution(NamedTuple):
    coefficients: Array
    """Zero where aliased."""
    rank: int
    eta: Array
    mu: Array
    deviance: float
    working: Array
    """The working response of the last step."""
    roots: Array
    """The square roots of its weights."""
    iterations: int
    converged: bool
    boundary: bool


def _reduced(x: Array, z: Array, roots: Array | float) -> Array:
    """The weighted columns and response, after LAPACK's reflections."""
    rows = np.empty((x.shape[1] + 1, len(x)))
    rows[:-1], rows[-1] = x.T, z
    rows *= roots
    reflect_in_place(rows.T)
    return rows.T


def _weighted_fit(x: Array, z: Array, roots: Array, tol: float) -> tuple[Array, int]:
    """Coefficients and rank, from the triangular factor of each block of rows, stacked."""
    n, p = x.shape
    if n <= _BLOCK_ROWS:
        r = _reduced(x, z, roots)
    else:
        blocks = (slice(first, first + _BLOCK_ROWS) for first in range(0, n, _BLOCK_ROWS))
        stack = np.concatenate([upper_triangle(_reduced(x[b], z[b], roots[b])) for b in blocks])
        r = _reduced(stack[:, :p], stack[:, p], 1.0)
    if n >= p and has_full_rank(r[:p, :p], tol):
        return blas().dtrsv(r[:p, :p], r[:p, p]), p
    r = upper_triangle(r)
    if not np.isfinite(r).all():
        raise RError(f"NA/NaN/Inf in '{'y' if np.isfinite(r[:, :p]).all() else 'x'}'")
    qr = decompose(r[:, :p], tol)
    return qr.coef(r[:, p], 0), qr.rank


def _working_values(problem: Problem, eta: Array, mu: Array) -> tuple[Array, Array]:
    """The working response and the roots of its weights; rows without information get zeros."""
    y, weights, offset, family, _ = problem
    slope, variance = family.mu_eta(eta), family.variance(mu)
    z = (y - mu) / slope
    z += eta if offset is None else eta - offset
    roots = np.sqrt(weights * slope * slope / variance)
    if not math.isfinite(z.dot(roots)):
        used = weights > 0
        if np.isnan(variance[used]).any():
            raise RError("NAs in V(mu)")
        if not variance[used].all():
            raise RError("0s in V(mu)")
        if np.isnan(slope[used]).any():
            raise RError("NAs in d(mu)/d(eta)")
        used &= slope != 0
        z, roots = np.where(used, z, 0), np.where(used, roots, 0)
    return z, roots


def _warn_of_extremes(family: Family, mu: Array) -> None:
    edge = 10 * EPSILON
    if family.name == "binomial" and np.count_nonzero((mu < edge) | (mu > 1 - edge)):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred", None)
    if family.name == "poisson" and np.count_nonzero(mu < edge):
        warn("glm.fit: fitted rates numerically 0 occurred", None)


def score(x: Array, problem: Problem, eta: Array, start: Array | None = None) -> Solution:
    """Iterate from a linear predictor; `start` holds its coefficients, if it has any."""
    _, _, offset, family, control = problem
    deviance_at = problem.deviance_function()
    # The logistic function gives nothing but valid probabilities.
    is_bounded = family.linkinv is LINKS["logit"]["linkinv"] and family.name == "binomial"
    validmu = always_valid if is_bounded else family.validmu

    def predictions(beta: Array) -> tuple[Array, Array, float]:
        eta = x.dot(beta) if offset is None else x.dot(beta) + offset
        mu = family.linkinv(eta)
        return eta, mu, deviance_at(mu)

    beta = np.zeros(x.shape[1])
    if not len(beta):
        eta, mu, deviance = predictions(beta)
        if not family.valideta(eta):
            raise RError("invalid linear predictor values in empty model", None)
        if not family.validmu(mu):
            raise RError("invalid fitted means in empty model", None)
        return Solution(
            beta, 0, eta, mu, deviance, *_working_values(problem, eta, mu), 0, True, True
        )
    mu = family.linkinv(eta)
    if not (family.validmu(mu) and family.valideta(eta)):
        raise RError("cannot find valid starting values: please specify some", None)
    deviance, previous = deviance_at(mu), start
    iteration, rank, converged, boundary = 0, 0, False, False
    z = roots = eta
    while not converged and iteration < control.maxit:
        iteration += 1
        before = deviance
        z, roots = _working_values(problem, eta, mu)
        beta, rank = _weighted_fit(x, z, roots, control.tol)
        eta, mu, deviance = predictions(beta)
        if control.trace:
            write(f"Deviance = {formatted(deviance)} Iterations - {iteration}\n")
        halvings, reason = 0, None
        while not (math.isfinite(deviance) and family.valideta(eta) and validmu(mu)):
            if previous is None:
                raise RError(
                    "no valid set of coefficients has been found: please supply starting values",
                    None,
                )
            cause = ": out of bounds" if math.isfinite(deviance) else " due to divergence"
            if cause != reason:
                warn(f"step size truncated{cause}", None)
                halvings, reason = 0, cause
            halvings += 1
            if halvings > control.maxit:
                loop = 1 + math.isfinite(deviance)
                raise RError(f"inner loop {loop}; cannot correct step size", None)
            beta, boundary = (beta + previous) / 2, True
            eta, mu, deviance = predictions(beta)
        if halvings and control.trace:
            write(f"Step halved: new deviance = {formatted(deviance)}\n")
        converged = abs(deviance - before) / (0.1 + abs(deviance)) < control.epsilon
        previous = beta
    if not converged:
        warn("glm.fit: algorithm did not converge", None)
    if boundary:
        warn("glm.fit: algorithm stopped at boundary value", None)
    _warn_of_extremes(family, mu)
    return Solution(beta, rank, eta, mu, deviance, z, roots, iteration, converged, boundary)
