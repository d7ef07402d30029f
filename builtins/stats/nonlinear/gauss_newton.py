"""A nonlinear model, and the Gauss-Newton search for its parameters (Bates and Watts, 1988)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, evaluate, int_option, write
from minir.values import (
    EPSILON,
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
    set_attr,
    type_of,
)

from ...base.householder import decompose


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
    coupling: Array | None = None
    """For a partly linear model, the residuals' products with the derivatives of its columns."""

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
        linear = decompose(roots * columns).coef(self.roots * self.response)
        residuals = self.roots * (self.response - columns @ linear)
        gradient = np.hstack([np.einsum("nlp,l", slopes, linear), roots * columns])
        coupling = np.einsum("nlp,n", slopes, residuals)
        return Point(parameters, linear, Double(columns @ linear), residuals, gradient, coupling)


def is_singular(gradient: Array) -> bool:
    """Whether a column all but depends on those before it."""
    return decompose(gradient).rank < gradient.shape[1]


def newton_step(point: Point, free: Array, offset: float) -> tuple[Array, float]:
    """The increment of the free parameters, and the relative offset that measures convergence."""
    gradient, residuals = point.gradient[:, : len(free)][:, free], point.residuals
    step, count = np.zeros(len(free)), gradient.shape[1]
    if not count:
        return step, 0.0
    if point.coupling is not None:
        # Golub and Pereyra's (1973) derivative of the projected residuals.
        linear = decompose(point.gradient[:, len(free) :])
        gradient, residuals = linear.qty(gradient), linear.qty(residuals)
        gradient[: linear.rank] = linear.r_inverse().T @ point.coupling[linear.kept][:, free]
    qr = decompose(gradient)
    effects = qr.qty(residuals)
    step[free] = qr.solve(effects, math.nan)
    total, weight = count + len(point.linear), 1.0
    if point.coupling is not None:
        # R measures as many directions as there are linear coefficients, per degree of freedom.
        count, weight = len(point.linear), (len(effects) - total) / total
    rest = np.square(effects[count:]).sum() + (len(effects) - count) * offset**2
    return step, float(np.sqrt(weight * np.square(effects[:count]).sum() / rest))


def trace_line(point: Point, offset: float) -> None:
    digits = int_option("digits")
    numbers = " ".join(f"{x:.{digits}g}" for x in (*point.parameters, *point.linear))
    write(f"{point.deviance:<#{digits + 4}.{digits}g} ({offset:.2e}): par = ({numbers})\n")


class Outcome(NamedTuple):
    point: Point
    iterations: int
    offset: float
    code: int = 0
    message: str = "converged"


def gauss_newton(
    model: Model, point: Point, free: Array, report: Callable[[Point, float], None] | None = None
) -> Outcome:
    """Step, halving where the sum of squares would rise, until the residuals are orthogonal."""
    settings, factor, most = model.settings, 1.0, int(model.settings.maxiter)
    offset = math.nan
    for iteration in range(most):
        step, offset = newton_step(point, free, settings.scaleOffset)
        if report:
            report(point, offset)
        if offset <= settings.tol or not free.any():
            return Outcome(point, iteration, offset)
        while factor >= settings.minFactor:
            if np.isnan(step).any():
                return Outcome(point, iteration, offset, 1, "singular gradient")
            trial = model.at(point.parameters + factor * step)
            if not model.is_partly_linear and is_singular(trial.gradient[:, free]):
                return Outcome(trial, iteration, offset, 1, "singular gradient")
            if trial.deviance <= point.deviance:
                point, factor = trial, min(2 * factor, 1.0)
                break
            factor /= 2
        else:
            text = f"step factor {factor:g} reduced below 'minFactor' of {settings.minFactor:g}"
            return Outcome(point, iteration, offset, 2, text)
    return Outcome(point, most, offset, 3, f"number of iterations exceeded maximum of {most}")


def marquardt(model: Model, point: Point, lower: Array, upper: Array) -> Outcome:
    """Damped steps that keep between bounds, until the sum of squares stops falling."""
    damping, most = 1e-3, max(int(model.settings.maxiter), 150)
    for iteration in range(most):
        x, pull = point.parameters, point.gradient.T @ point.residuals
        free = ~(((x <= lower) & (pull <= 0)) | ((x >= upper) & (pull >= 0)))
        gradient, step = point.gradient[:, free], np.zeros(len(x))
        sizes = np.diag(np.linalg.norm(gradient, axis=0))
        system = np.vstack([gradient, math.sqrt(damping) * sizes])
        step[free] = np.linalg.lstsq(system, np.pad(point.residuals, (0, len(sizes))))[0]
        if step @ pull <= 1e-14 * point.deviance or (np.abs(step) <= 1e-12 * np.abs(x)).all():
            return Outcome(point, iteration, math.nan, 0, "relative convergence (4)")
        model.assign(target := np.clip(x + step, lower, upper))
        misses = model.roots * (model.response - as_doubles(evaluate(model.expr, model.env)))
        if misses @ misses < point.deviance:
            point, damping = model.at(target), damping / 10
        else:
            damping *= 10
    text = "Convergence failure: iteration limit reached without convergence (10)"
    return Outcome(point, most, math.nan, 10, text)
