"""A nonlinear model, and the Gauss-Newton search for its parameters (Bates and Watts, 1988)."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, int_option, write
from minir.values import (
    EPSILON,
    NA_REAL,
    UNBOUND,
    Array,
    Character,
    Double,
    Environment,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    attrs_of,
    get_attr,
    make_matrix,
    recycle,
    set_attr,
    type_of,
)

from ...base.householder import decompose
from ..optimisation.trust_region import MESSAGES, Limits, Search


def _finite(expr: Value, env: Environment) -> Array:
    if not np.isfinite(values := as_doubles(evaluate(expr, env))).all():
        raise RError("Missing value or an infinity produced when evaluating the model")
    return values


def differences(
    expr: Value, names: list[str], env: Environment, signs: Array, eps: float, central: bool
) -> Array:
    """The derivatives of an expression by each element of the named variables."""
    here, columns = _finite(expr, env), []
    for name, sign in zip(names, np.resize(signs, len(names)), strict=True):
        if (original := env.find(name)) is UNBOUND:
            raise RError(f"object '{name}' not found")
        if type_of(original) != "double":
            kind = "integer, not numeric" if type_of(original) == "integer" else "not numeric"
            raise RError(f"variable '{name}' is {kind}")
        values = as_doubles(original)
        for move in np.diag(sign * eps * np.where(values == 0, 1, np.abs(values))):
            moved = (Double(values + side * move, attrs_of(original) or None) for side in (1, -1))
            ends = (_finite(expr, Environment(env, {name: value})) for value in moved)
            change = next(ends) - (next(ends) if central else here)
            columns.append(change / (move.sum() * (1 + central)))
    return np.array(columns).T


@builtin("numericDeriv")
def numeric_deriv(
    ctx: Context,
    expr: Value,
    theta: Character,
    rho: Environment | None = None,
    dir: Value = 1.0,
    eps: float | None = None,
    central: bool = False,
) -> Value:
    """An expression's value, with its gradient by differences as an attribute."""
    env, step = rho or ctx.env, eps or EPSILON ** (1 / (2 + central))
    slopes = differences(expr, as_strings(theta), env, as_doubles(dir), step, central)
    return set_attr(evaluate(expr, env), "gradient", make_matrix(slopes))


class Settings(NamedTuple):
    maxiter: float = 50.0
    tol: float = 1e-5
    minFactor: float = 1 / 1024
    printEval: bool = False
    warnOnly: bool = False
    scaleOffset: float = 0.0
    nDcentral: bool = False


class Point(NamedTuple):
    """A model at some parameters. The residuals and the gradient carry the weights."""

    parameters: Array
    linear: Array
    value: Value
    residuals: Array
    gradient: Array
    """By the parameters, and then by the linear coefficients."""
    projected: tuple[Array, Array] | None = None
    """For a partly linear model, the gradient and the residuals in the basis of its columns."""

    @property
    def deviance(self) -> float:
        return float(np.square(self.residuals).sum(dtype=np.longdouble))


class Model(NamedTuple):
    """The right side of a formula; if `is_partly_linear`, it gives columns to regress on."""

    expr: Value
    env: Environment
    start: dict[str, Value]
    response: Array
    roots: Array
    settings: Settings
    is_partly_linear: bool = False

    def assign(self, parameters: Array) -> None:
        end = 0
        for name, first in self.start.items():
            begin, end = end, end + len(as_doubles(first))
            self.env.set(name, Double(parameters[begin:end].copy(), attrs_of(first) or None))

    def at(self, parameters: Array) -> Point:
        self.assign(parameters)
        value, n, roots = evaluate(self.expr, self.env), len(self.response), self.roots[:, None]
        if (given := get_attr(value, "gradient")) is not None:
            slopes = as_array(given).reshape(-1, len(parameters), order="F")
            labels = as_strings(call("colnames", given))
            if labels != list(self.start) and sorted(labels) == sorted(self.start):
                slopes = slopes[:, [labels.index(name) for name in self.start]]
        else:
            central = self.settings.nDcentral
            step = EPSILON ** (1 / (2 + central))
            slopes = differences(self.expr, list(self.start), self.env, np.ones(1), step, central)
        if not self.is_partly_linear:
            residuals = self.roots * (self.response - np.resize(as_doubles(value), n))
            return Point(parameters, np.zeros(0), value, residuals, roots * slopes)
        columns = as_doubles(value).reshape(n, -1, order="F")
        slopes = slopes.reshape(n, -1, len(parameters), order="F") * roots[:, :, None]
        qr = decompose(roots * columns)
        effects = qr.qty(self.roots * self.response)
        linear, residuals = qr.solve(effects, NA_REAL), qr.unexplained(effects)
        gradient = np.array([part.dot(linear) for part in slopes.transpose(2, 0, 1)]).T
        # Golub and Pereyra's (1973) derivative of the projected residuals.
        turned, coupling = qr.qty(gradient), np.einsum("nlp,n", slopes, residuals)
        turned[: qr.rank], effects[: qr.rank] = qr.r_inverse().T @ coupling[qr.kept], 0
        whole, fitted = np.hstack([gradient, roots * columns]), Double(columns @ linear)
        return Point(parameters, linear, fitted, residuals, whole, (turned, effects))


def is_singular(gradient: Array) -> bool:
    """Whether a column all but depends on those before it."""
    return decompose(gradient).rank < gradient.shape[1]


def newton_step(point: Point, free: Array, offset: float) -> tuple[Array, float]:
    """The increment of the free parameters, and the relative offset that measures convergence."""
    gradient, residuals = point.projected or (point.gradient, point.residuals)
    step, count = np.zeros(len(free)), int(free.sum())
    if not count:
        return step, 0.0
    qr = decompose(gradient[:, free])
    effects = qr.qty(residuals)
    step[free] = qr.solve(effects, math.nan)
    total, weight = count + len(point.linear), 1.0
    if point.projected:
        # R measures as many directions as there are linear coefficients, per degree of freedom.
        count, weight = len(point.linear), (len(effects) - total) / total
    rest = np.square(effects[count:]).sum() + (len(effects) - count) * offset**2
    return step, float(np.sqrt(weight * np.square(effects[:count]).sum() / rest))


def trace_line(point: Point, offset: float, is_scaled: bool = False) -> None:
    digits = int_option("digits")
    numbers = " ".join(f"{x:.{digits}g}" for x in (*point.parameters, *point.linear))
    width = digits + 4 + 2 * is_scaled
    write(f"{point.deviance:<#{width}.{digits}g} ({offset:.2e}): par = ({numbers})\n")


class Outcome(NamedTuple):
    point: Point
    iterations: int
    offset: float
    code: int = 0
    message: str = "converged"
    evaluations: int = 0

    @property
    def has_converged(self) -> bool:
        return not self.code or self.message in MESSAGES.values()


def gauss_newton(model: Model, point: Point, free: Array, trace: bool = False) -> Outcome:
    """Step, halving where the sum of squares would rise, until the residuals are orthogonal."""
    settings, factor, most = model.settings, 1.0, int(model.settings.maxiter)
    offset, evaluations = math.nan, 0
    for iteration in range(most):
        step, offset = newton_step(point, free, settings.scaleOffset)
        if trace:
            trace_line(
                point._replace(parameters=point.parameters[free]),
                offset,
                bool(settings.scaleOffset),
            )
        if offset <= settings.tol or not free.any():
            return Outcome(point, iteration, offset)
        before = evaluations
        while factor >= settings.minFactor:
            if np.isnan(step).any():
                return Outcome(point, iteration, offset, 1, "singular gradient")
            trial = model.at(point.parameters + factor * step)
            if not model.is_partly_linear and is_singular(trial.gradient[:, free]):
                return Outcome(trial, iteration, offset, 1, "singular gradient")
            evaluations += 1
            if settings.printEval:
                write(
                    f"  It. {iteration + 1:3}, fac= {factor:11.6g}, eval (no.,total): "
                    f"({evaluations - before:2},{evaluations:3}): new dev = {trial.deviance:g}\n"
                )
            if trial.deviance <= point.deviance:
                point, factor = trial, min(2 * factor, 1.0)
                break
            factor /= 2
        else:
            text = f"step factor {factor:g} reduced below 'minFactor' of {settings.minFactor:g}"
            return Outcome(point, iteration, offset, 2, text)
    return Outcome(point, most, offset, 3, f"number of iterations exceeded maximum of {most}")


def bounds_of(lower: Value, upper: Value, count: int) -> tuple[Array, Array]:
    low, high = (recycle(as_doubles(call("unlist", bound)), count) for bound in (lower, upper))
    return low, high


def bounded_fit(model: Model, point: Point, box: tuple[Array, Array], trace: bool) -> Outcome:
    """Gauss-Newton steps within a trust region and between bounds."""

    def half_squares(x: Array) -> float:
        model.assign(x)
        misses = model.roots * (model.response - as_doubles(evaluate(model.expr, model.env)))
        return float(np.fmin(misses @ misses / 2, math.inf))

    def slopes(x: Array) -> Array:
        nonlocal point
        point = model.at(x)
        return -point.residuals @ point.gradient

    def curvature(x: Array) -> Array:
        return point.gradient.T @ point.gradient

    scale = np.maximum(np.linalg.norm(point.gradient, axis=0), 1e-6)
    limits = Limits(iter_max=model.settings.maxiter, trace=trace)
    search = Search(half_squares, slopes, curvature, box, scale, limits)
    code = search.run(point.parameters)
    text = "Convergence failure: " * (code > 6) + MESSAGES[code]
    return Outcome(point, search.iterations, math.nan, code, text, search.evaluations)
