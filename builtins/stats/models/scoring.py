"""Fisher scoring: maximum likelihood for generalised linear models by reweighted least squares."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import write
from minir.values import EPSILON, Array, RError, Value, as_bool, as_float, fields, warn
from minir.values.storage import largest, smallest

from ...base.householder import has_full_rank, reflect_in_place, upper_triangle
from ...base.scipy_parts import lapack
from ...base.summaries import long_sum
from ...base.tall_qr import scaled_condition
from .family import Family
from .links import (
    CURVES,
    FEW_ROWS,
    LINKS,
    NEGLIGIBLE,
    ONE,
    always_valid,
    binomial_deviances,
    is_binary,
)
from .lm import checked_decomposition
from .tables import formatted

_BLOCK_ROWS = 2048
"""How many rows are reduced at a time, so that they stay in the processor's cache."""
_NEARLY_ZERO = 1e-9
_WELL_CONDITIONED = 1e6
"""The condition number up to which normal equations are trusted with a step."""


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


class Solution(NamedTuple):
    coefficients: Array
    """Zero where aliased."""
    rank: int
    eta: Array
    mu: Array
    slope: Array | None
    """The derivative of `mu` by `eta`, if it is at hand."""
    deviance: float
    deviance_at: Callable[[Array], float]
    """The deviance of any other means."""
    working: Array
    """The working response of the last step."""
    roots: Array
    """The square roots of its weights."""
    iterations: int
    converged: bool
    boundary: bool


def _deviance_function(problem: Problem, as_r: bool) -> Callable[[Array], float]:
    y, weights, _, family, _ = problem
    if as_r or family.deviances is not binomial_deviances:
        return lambda mu: float(long_sum(family.deviances(y, mu, weights)))
    failed = ONE - y
    if is_binary(y):
        # With outcomes of 0 and 1, only the probability of what happened is needed.
        signs = y - failed
        return lambda mu: -2 * float(weights.dot(np.log(signs * mu + failed)))
    successes, failures = weights * y, weights * failed
    return lambda mu: (
        2
        * float(
            successes.dot(np.log(y / mu + NEGLIGIBLE))
            + failures.dot(np.log(failed / (ONE - mu) + NEGLIGIBLE))
        )
    )


def _weighted(x: Array, z: Array, roots: Array) -> Array:
    """The columns and then the response, weighted, and stored by columns."""
    rows = np.empty((x.shape[1] + 1, len(x)))
    rows[:-1], rows[-1] = x.T, z
    rows *= roots
    return rows.T


def _triangle(rows: Array) -> Array:
    reflect_in_place(rows)
    return upper_triangle(rows)


def _corrected(x: Array, z: Array, roots: Array, blocks: list[slice], near: Array) -> Array | None:
    """Coefficients from the normal equations, if those are well conditioned.

    They are solved for the step from `near`, so their rounding error shrinks with the steps.
    """
    products = np.zeros((len(near) + 1,) * 2)
    for block in blocks:
        rows = _weighted(x[block], z[block] - x[block] @ near, roots[block])
        products += rows.T @ rows
    if scaled_condition(products[:-1, :-1]) > _WELL_CONDITIONED:
        return None
    return near + lapack().dposv(products[:-1, :-1], products[:-1, -1])[1]


def _fit_as_r(
    x: Array, z: Array, roots: Array, tol: float, near: Array | None
) -> tuple[Array, int]:
    """Weighted least squares by R's operations in R's order: the coefficients and the rank."""
    used = np.flatnonzero(roots)
    if not len(used):
        warn("no observations informative at iteration 1")
        warn("glm.fit: algorithm did not converge", None)
        raise RError("object 'fit' not found", hint="every row has a weight of zero")
    weighted = (z * roots)[used]
    qr = checked_decomposition(x[used], weighted, tol, roots[used])
    return qr.coef(weighted, 0), qr.rank


def _fit_quickly(
    x: Array, z: Array, roots: Array, tol: float, near: Array | None
) -> tuple[Array, int]:
    """The same but for rounding. `near` holds the last step's coefficients, if there was one."""
    n, p = x.shape
    if n > _BLOCK_ROWS:
        blocks = [slice(first, first + _BLOCK_ROWS) for first in range(0, n, _BLOCK_ROWS)]
        beta = _corrected(x, z, roots, blocks, np.zeros(p) if near is None else near)
        if beta is not None:
            return beta, p
        # The blocks' triangular factors, stacked, pose the same problem in fewer rows.
        stack = np.concatenate([_triangle(_weighted(x[b], z[b], roots[b])) for b in blocks])
        x, z, roots = stack[:, :p], stack[:, p], np.ones(len(stack))
    if n >= p:
        r, beta, _ = lapack().dgels((x.T * roots).T, z * roots)
        if has_full_rank(r[:p], tol):
            return beta[:p], p
    return _fit_as_r(x, z, roots, tol, near)


def _working_values(
    problem: Problem, eta: Array, mu: Array, slope: Array | None
) -> tuple[Array, Array]:
    """The working response and the roots of its weights; rows without information get zeros."""
    y, weights, offset, family, _ = problem
    slope, variance = family.mu_eta(eta) if slope is None else slope, family.variance(mu)
    z = (y - mu) / slope
    z += eta if offset is None else eta - offset
    roots = slope * slope
    roots *= weights
    roots /= variance
    np.sqrt(roots, roots)
    if not math.isfinite(z.dot(roots)):
        used = weights > 0
        if np.isnan(variance[used]).any():
            raise RError("NAs in V(mu)")
        if not variance[used].all():
            raise RError("0s in V(mu)")
        if np.isnan(slope[used]).any():
            raise RError("NAs in d(mu)/d(eta)")
        used &= slope != 0
        if not np.isfinite(z[used]).all():
            raise RError("NA/NaN/Inf in 'y'")
        z, roots = np.where(used, z, 0), np.where(used, roots, 0)
    return z, roots


def _warn_of_extremes(family: Family, mu: Array) -> None:
    edge = 10 * EPSILON
    if family.name == "binomial" and (smallest(mu) < edge or largest(mu) > 1 - edge):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred", None)
    if family.name == "poisson" and smallest(mu) < edge:
        warn("glm.fit: fitted rates numerically 0 occurred", None)


def _shows_rounding(solution: Solution, y: Array) -> bool:
    """Whether a coefficient or residual is so nearly zero that its digits are rounding error."""
    if not solution.rank:
        return False
    sizes = sorted(map(abs, solution.coefficients.tolist()))
    if sizes[-solution.rank] < _NEARLY_ZERO * (sizes[-1] + 1):
        return True
    misses = np.abs(y - solution.mu)
    closest = misses.argmin()
    return misses.item(closest) < _NEARLY_ZERO * (abs(y.item(closest)) + 1)


def score(x: Array, problem: Problem, eta: Array, start: Array | None = None) -> Solution:
    """Iterate from a linear predictor; `start` holds its coefficients, if it has any.

    A saturated model of a table prints its rounding errors, so such a fit is made again in the
    slower way that gives R's.
    """
    is_small, trace = len(x) <= FEW_ROWS, problem.control.trace
    solution = _iterate(x, problem, eta, start, is_small and trace)
    if is_small and not (trace or solution.boundary) and _shows_rounding(solution, problem.y):
        solution = _iterate(x, problem, eta, start, True)
    if not solution.converged:
        warn("glm.fit: algorithm did not converge", None)
    if solution.boundary and x.shape[1]:
        warn("glm.fit: algorithm stopped at boundary value", None)
    if x.shape[1]:
        _warn_of_extremes(problem.family, solution.mu)
    return solution


def _iterate(x: Array, problem: Problem, eta: Array, start: Array | None, as_r: bool) -> Solution:
    _, _, offset, family, control = problem
    deviance_at, fit = _deviance_function(problem, as_r), _fit_as_r if as_r else _fit_quickly
    # The logistic function gives nothing but valid probabilities.
    is_bounded = family.linkinv is LINKS["logit"]["linkinv"] and family.name == "binomial"
    validmu = always_valid if is_bounded else family.validmu

    curve = CURVES.get((family.linkinv, family.mu_eta)) or (lambda eta: (family.linkinv(eta), None))
    tol = control.tol

    def predictions(beta: Array) -> tuple[Array, Array, Array | None, float]:
        eta = x.dot(beta) if offset is None else x.dot(beta) + offset
        mu, slope = curve(eta)
        return eta, mu, slope, deviance_at(mu)

    beta = np.zeros(x.shape[1])
    if not len(beta):
        eta, mu, slope, deviance = predictions(beta)
        if not family.valideta(eta):
            raise RError("invalid linear predictor values in empty model", None)
        if not family.validmu(mu):
            raise RError("invalid fitted means in empty model", None)
        z, roots = _working_values(problem, eta, mu, slope)
        return Solution(beta, 0, eta, mu, slope, deviance, deviance_at, z, roots, 0, True, True)
    mu, slope = curve(eta)
    if not (family.validmu(mu) and family.valideta(eta)):
        raise RError("cannot find valid starting values: please specify some", None)
    deviance, previous = deviance_at(mu), start
    iteration, rank, converged, boundary = 0, 0, False, False
    z = roots = eta
    while not converged and iteration < control.maxit:
        iteration += 1
        before = deviance
        z, roots = _working_values(problem, eta, mu, slope)
        beta, rank = fit(x, z, roots, tol, previous)
        eta, mu, slope, deviance = predictions(beta)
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
            eta, mu, slope, deviance = predictions(beta)
        if halvings and control.trace:
            write(f"Step halved: new deviance = {formatted(deviance)}\n")
        converged = abs(deviance - before) / (0.1 + abs(deviance)) < control.epsilon
        previous = beta

    return Solution(
        beta, rank, eta, mu, slope, deviance, deviance_at, z, roots, iteration, converged, boundary
    )
