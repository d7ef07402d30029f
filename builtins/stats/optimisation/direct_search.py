"""Minimisers that need no derivatives."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce
from operator import add

import numpy as np

from minir.runtime import write
from minir.values import EPSILON, Array, RError

from ...base.random_stream import stream
from .problem import Control, Gradient, Minimum, Objective

_BIG = 1e35
_GOLDEN = (3 - math.sqrt(5)) / 2


def brent(
    f: Callable[[float], float],
    a: float,
    b: float,
    tol: float,
    eps: float = EPSILON**0.5,
    most: float = math.inf,
) -> float:
    """Brent's (1973) golden-section search with parabolic interpolation."""
    v = w = x = a + _GOLDEN * (b - a)
    fv = fw = fx = f(x)
    d = e = 0.0
    while True:
        middle, slack = (a + b) / 2, eps * abs(x) + tol / 3
        if abs(x - middle) <= 2 * slack - (b - a) / 2 or (most := most - 1) < 0:
            return x
        p = q = r = 0.0
        if abs(e) > slack:
            r, q = (x - w) * (fx - fv), (x - v) * (fx - fw)
            p, q = (x - v) * q - (x - w) * r, (q - r) * 2
            p, q = (-p, q) if q > 0 else (p, -q)
            r, e = e, d
        if abs(p) < abs(q * 0.5 * r) and q * (a - x) < p < q * (b - x):
            d = p / q
            if x + d - a < 2 * slack or b - (x + d) < 2 * slack:
                d = slack if x < middle else -slack
        else:
            e = (b if x < middle else a) - x
            d = _GOLDEN * e
        u = x + (d if abs(d) >= slack else slack if d > 0 else -slack)
        fu = f(u)
        if fu <= fx:
            a, b = (a, x) if u < x else (x, b)
            v, w, x, fv, fw, fx = w, x, u, fw, fx, fu
            continue
        a, b = (u, b) if u < x else (a, u)
        if fu <= fw or w == x:
            v, w, fv, fw = w, u, fw, fu
        elif fu <= fv or v in (x, w):
            v, fv = u, fu


def nelder_mead(f: Objective, start: Array, control: Control) -> Minimum:
    """Nelder and Mead's simplex, in the form of Nash (1990), algorithm 19."""
    alpha, beta, gamma = control.alpha, control.beta, control.gamma
    say = write if control.trace else len
    n, first, count = len(start), f(start), 1
    if control.maxit <= 0:
        return Minimum(start, first, 0, None, 0)
    say("  Nelder-Mead direct search function minimizer\n")
    if not math.isfinite(first):
        raise RError("function cannot be evaluated at initial parameters")

    # The points are lists, since they are too short for numpy to pay.
    def height(x: list[float]) -> float:
        nonlocal count
        count += 1
        return value if math.isfinite(value := f(np.array(x))) else _BIG

    def blend(share: float, a: list[float], rest: float, b: list[float]) -> list[float]:
        return [share * a[at] + rest * b[at] for at in range(n)]

    tolerance = control.reltol * (abs(first) + control.reltol)
    step = 0.1 * float(np.abs(start).max()) or 0.1
    say(f"function value for initial parameters = {first:f}\n")
    say(f"  Scaled convergence tolerance is {tolerance:g}\nStepsize computed as {step:f}\n")
    points: list[list[float]] = [start.tolist(), *(start + step * np.eye(n)).tolist()]
    values, low, size = [first] * (n + 1), 0, 10 * step * n
    action, failure = "BUILD", 0
    while True:
        if action in ("BUILD", "SHRINK"):
            values = [values[j] if j == low else height(points[j]) for j in range(n + 1)]
        high = low
        for j, value in enumerate(values):
            if value < values[low]:
                low = j
            if value > values[high]:
                high = j
        if values[high] <= values[low] + tolerance or values[low] <= control.abstol:
            break
        if control.trace:
            write(f"{action:16}{count:4} {values[high]:f} {values[low]:f}\n")
        centre = [reduce(add, column, -column[high]) / n for column in zip(*points, strict=True)]
        mirrored = blend(1 + alpha, centre, -alpha, points[high])
        reflected = height(mirrored)
        if reflected < values[low]:
            action, far = "EXTENSION", blend(gamma, mirrored, 1 - gamma, centre)
            value = height(far)
            if not value < reflected:
                action, far, value = "REFLECTION", mirrored, reflected
            points[high], values[high] = far, value
        else:
            action = "HI-REDUCTION"
            if reflected < values[high]:
                action, points[high], values[high] = "LO-REDUCTION", mirrored, reflected
            near = blend(1 - beta, points[high], beta, centre)
            if (value := height(near)) < values[high]:
                points[high], values[high] = near, value
            elif action == "HI-REDUCTION":
                shrunk = beta * (np.array(points) - points[low]) + points[low]
                action, points = "SHRINK", shrunk.tolist()
                previous, size = size, float(np.abs(shrunk - shrunk[low]).sum())
                if size >= previous:
                    say("Polytope size measure not decreasing\n")
                    failure = 10
                    break
        if count > control.maxit:
            break
    say(f"Exiting from Nelder Mead minimizer\n    {count} function evaluations used\n")
    failure = 1 if count > control.maxit else failure
    return Minimum(np.array(points[low]), values[low], count, None, failure)


def anneal(f: Objective, propose: Gradient | None, start: Array, control: Control) -> Minimum:
    """Simulated annealing with Bélisle's (1992) logarithmic cooling."""
    say, random = write if control.trace else len, stream()

    def height(x: Array) -> float:
        return value if math.isfinite(value := f(x)) else _BIG

    best = here = start
    lowest = level = height(start)
    say(f"sann objective function values\ninitial       value {lowest:f}\n")
    for stage, first in enumerate(range(1, control.maxit, control.tmax), 1):
        temperature = control.temp / math.log(first + 1.7182818)
        last = min(first + control.tmax, control.maxit)
        for _ in range(first, last):
            spread = 1 / control.temp * temperature
            trial = propose(here) if propose else here + spread * random.normals(len(here))
            value = height(trial)
            if value <= level or random.uniform() < math.exp(-(value - level) / temperature):
                here, level = trial, value
                if level <= lowest:
                    best, lowest = here, level
        if control.trace and stage % control.REPORT == 0:
            say(f"iter {last - 1:8} value {lowest:f}\n")
    say(f"final         value {lowest:f}\nsann stopped after {control.maxit - 1} iterations\n")
    return Minimum(best, lowest, control.maxit, None, 0)
