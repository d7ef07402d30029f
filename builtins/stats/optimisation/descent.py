"""Minimisers that follow the gradient, in the forms of Nash (1990), algorithms 21 and 22."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import write
from minir.values import Array, RError

from .problem import Control, Gradient, Minimum, Objective, dot

_SHRINK = 0.2
_SUFFICIENT = 1e-4
_UPDATES = ("Fletcher Reeves", "Polak Ribiere", "Beale Sorenson")


def _is_same(a: Array, b: Array) -> bool:
    return (10 + a).tolist() == (10 + b).tolist()


def report_end(value: float, iterations: int, converged: bool) -> None:
    ending = "converged" if converged else f"stopped after {iterations} iterations"
    write(f"final  value {value:f} \n{ending}\n")


def bfgs(f: Objective, gradient: Gradient, start: Array, control: Control) -> Minimum:
    """The variable metric method, with backtracking to an acceptable point."""
    x, n = start, len(start)
    best = value = f(x)
    if control.maxit == 0:
        return Minimum(x, value, 1, 1, 0)
    if not math.isfinite(value):
        raise RError("initial value in 'vmmin' is not finite")
    if control.trace:
        write(f"initial  value {value:f} \n")
    g, inverse, lower = gradient(x), np.eye(n), np.tri(n, dtype=bool)
    evaluations = gradients = restarted = iterations = 1
    while True:
        if restarted == gradients:
            inverse = np.eye(n)
        origin, direction = x, -(inverse * g[:, None]).sum(axis=0)
        slope, step, stalled = dot(direction, g), 1.0, True
        if slope < 0:
            while not (stalled := _is_same(origin, x := origin + step * direction)):
                value, evaluations = f(x), evaluations + 1
                if math.isfinite(value) and value <= best + slope * step * _SUFFICIENT:
                    break
                step *= _SHRINK
            enough = abs(value - best) > control.reltol * (abs(best) + control.reltol)
            if not (enough and value > control.abstol):
                stalled, best = True, value
        if not stalled:
            best, previous, g = value, g, gradient(x)
            gradients, iterations = gradients + 1, iterations + 1
            move, change = step * direction, g - previous
            if (curvature := dot(move, change)) > 0:
                image = (inverse * change[:, None]).sum(axis=0)
                weight = 1 + dot(image, change) / curvature
                column = move[:, None]
                update = weight * column * move - image[:, None] * move - column * image
                inverse = inverse + np.where(lower, update, update.T) / curvature
            else:
                restarted = gradients
        elif restarted < gradients:
            stalled, restarted = False, gradients
        if control.trace and iterations % control.REPORT == 0:
            write(f"iter{iterations:4} value {value:f}\n")
        if iterations >= control.maxit or stalled:
            break
        if gradients - restarted > 2 * n:
            restarted = gradients
    if control.trace:
        report_end(best, iterations, iterations < control.maxit)
    return Minimum(x, best, evaluations, gradients, int(iterations >= control.maxit))


def _listed(x: Array) -> str:
    ends = ("\n" * (at % 7 == 0 and at < len(x)) for at in range(1, len(x) + 1))
    return "".join(f"{number:10.5f} {end}" for number, end in zip(x, ends, strict=True))


def conjugate_gradients(
    f: Objective, gradient: Gradient, start: Array, control: Control
) -> Minimum:
    """Conjugate gradients by the Fletcher-Reeves, Polak-Ribière or Beale-Sorenson update."""
    x = origin = start
    n, best = len(start), f(start)
    value, evaluations, gradients = best, 1, 0
    if control.maxit <= 0:
        return Minimum(x, best, 1, 1, 0)
    if not math.isfinite(best):
        raise RError("Function cannot be evaluated at initial parameters")
    if control.type not in (1, 2, 3):
        raise RError("unknown 'type' in \"CG\" method")
    tolerance = control.reltol * n * math.sqrt(control.reltol)
    say = write if control.trace else len
    say(f"  Conjugate gradients function minimizer\nMethod: {_UPDATES[control.type - 1]}\n")
    say(f"tolerance used in gradient test={tolerance:g}\n")
    while True:
        direction, previous = np.zeros(n), np.zeros(n)
        stride, cycle, stalled, top = 1.0, 0, False, math.inf
        while cycle < n and not stalled and top > tolerance:
            cycle, gradients = cycle + 1, gradients + 1
            if control.trace:
                write(f"{gradients - 1} {evaluations} {best:f}\nparameters {_listed(x)}\n")
            if gradients > control.maxit:
                return Minimum(origin, best, evaluations, gradients, 1)
            origin, g = x, gradient(x)
            top = dot(g, g if control.type == 1 else g - previous)
            bottom = dot(direction, g - previous) if control.type == 3 else dot(previous, previous)
            previous = g
            if not top > tolerance:
                stride, stalled = 1.0, True
                break
            direction = direction * (top / bottom if bottom > 0 else 1.0) - g
            slope, step = dot(direction, g), stride
            while not (stalled := _is_same(origin, x := origin + step * direction)):
                value, evaluations = f(x), evaluations + 1
                if math.isfinite(value) and value <= best + slope * step * _SUFFICIENT:
                    best = value
                    break
                step *= _SHRINK
                say("*")
            if stalled:
                break
            if (bend := 2 * (value - best - slope * step)) > 0:
                x = origin - slope * step * step / bend * direction
                best, value, evaluations = value, f(x), evaluations + 1
                say(" i< " if value < best else " i> ")
                if value < best:
                    best = value
                else:
                    x = origin + step * direction
            stride = min(1.7 * step, 1.0)
        if cycle == 1 and (stalled or top <= tolerance or best <= control.abstol):
            say("Exiting from conjugate gradients minimizer\n")
            say(f"    {evaluations} function evaluations used\n")
            say(f"    {gradients} gradient evaluations used\n")
            return Minimum(origin, best, evaluations, gradients, 0)
