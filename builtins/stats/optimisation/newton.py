"""`nlm`, by the line-search method of Dennis and Schnabel (1983)."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    EPSILON,
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Missing,
    RError,
    Value,
    as_doubles,
    attrs_of,
    get_attr,
    length_of,
    recycle,
)

from ...base.scipy_parts import blas
from .optim import finite_height
from .problem import LARGEST, Objective, dot, of_numbers


def _backtrack(
    f: Objective, x: Array, value: float, step: Array, slope: float, least: float
) -> tuple[float, float]:
    """The share of a step that lowers the function enough (0 if none does), and the new value."""
    share, earlier = 1.0, None
    while (new := f(x + share * step)) > value + slope * 1e-4 * share:
        if share < least:
            return 0.0, value
        if new >= LARGEST:
            share, earlier = share * 0.1, None
            continue
        if earlier is None:
            guess = -share * slope / (((new - value) / share - slope) * 2)
        else:
            before, height = earlier
            near, far = new - value - share * slope, height - value - before * slope
            gap, now, then = np.float64(1 / (share - before)), share * share, before * before
            a, b = (
                3 * gap * (near / now - far / then),
                gap * (far * share / then - near * before / now),
            )
            square = b * b - a * slope
            root = np.sqrt(square) * (1 if (square > b * b) == (a >= 0) else -1)
            guess = min(share / 2, float((root - b) / a))
        share, earlier = max(share * 0.1, guess), (share, new)
    return share, new


def _solve(factor: Array, right: Array) -> Array:
    """Solve `L L' x = right` by substitution."""
    x, n, routines = right.copy(), len(right), blas()
    for at in range(n):
        x[at] /= factor[at, at]
        if at + 1 < n:
            routines.daxpy(factor[at + 1 :, at], x, n - at - 1, -x[at], 0, 1, at + 1)
    for at in reversed(range(n)):
        rest = routines.ddot(factor[at + 1 :, at], x[at + 1 :]) if at + 1 < n else 0.0
        x[at] = (x[at] - rest) / factor[at, at]
    return x


def _updated(factor: Array, u: Array, v: Array) -> Array:
    """The triangular factor of `factor + v u'`, by plane rotations."""
    rows, weights = factor.T.copy(), np.trim_zeros(u, "b").tolist()

    def rotate(at: int, a: float, b: float) -> float:
        if not a:
            rows[[at, at + 1]] = rows[[at + 1, at]]
            return b
        length, upper, lower = float(np.hypot(a, b)), rows[at], rows[at + 1]
        cosine, sine = a / length, b / length
        rows[at], rows[at + 1] = cosine * upper + sine * lower, cosine * lower - sine * upper
        return length

    for at in reversed(range(len(weights) - 1)):
        weights[at] = rotate(at, weights[at], weights[at + 1])
    rows[0] += sum(weights[:1]) * v
    for at in range(len(weights) - 1):
        rotate(at, rows.item(at, at), rows.item(at + 1, at))
        rows[at + 1, at] = 0
    return rows.T


def _positive_factor(hessian: Array) -> Array:
    """The Cholesky factor of a matrix, after any shift that it needs to have one."""
    low, high = np.linalg.eigvalsh(hessian)[[0, -1]]
    shift = max(0.0, (high - low) * EPSILON**0.5 - low) if high else 1 - low
    return np.linalg.cholesky(hessian + 2 * shift * np.eye(len(hessian)))


def _second_differences(f: Objective, x: Array, value: float, steps: Array) -> Array:
    steps = (x + steps) - x
    moves = np.diag(steps)
    single, matrix = [f(x + move) for move in moves], np.empty_like(moves)
    for i, j in zip(*np.triu_indices(len(x)), strict=True):
        change = (value - single[i]) + (f(x + (moves[i] + moves[j])) - single[j])
        matrix[i, j] = matrix[j, i] = change / (steps[i] * steps[j])
    return matrix


def _show(iteration: int, **parts: Array | float | None) -> None:
    write(f"iteration = {iteration}\n")
    titles = {"step": "Step:", "x": "Parameter:", "value": "Function Value", "g": "Gradient:"}
    for name, numbers in parts.items():
        if numbers is not None:
            write(f"{titles[name]}\n")
            call("print", numbers)
    write("\n")


_ENDINGS = (
    "Relative gradient close to zero.\nCurrent iterate is probably solution.",
    "Successive iterates within tolerance.\nCurrent iterate is probably solution.",
    "Last global step failed to locate a point lower than x.\n"
    "Either x is an approximate local minimum of the function,\n"
    "the function is too non-linear for this algorithm,\nor steptol is too large.",
    "Iteration limit exceeded.  Algorithm failed.",
    "Maximum step size exceeded 5 consecutive times.\n"
    "Either the function is unbounded below,\nbecomes asymptotic to a finite value\n"
    "from above in some direction,\nor stepmx is too small.",
)


@builtin("nlm")
def nlm(
    f: Function,
    p: Double,
    dots: Dots = NO_DOTS,
    hessian: bool = False,
    typsize: Double | Missing = MISSING,
    fscale: float = 1.0,
    print_level: int = 0,
    ndigit: int = 12,
    gradtol: float = 1e-6,
    stepmax: float | Missing = MISSING,
    steptol: float = 1e-6,
    iterlim: int = 100,
    check_analyticals: bool = True,
) -> Value:
    """Minimise a function by Newton-like steps."""
    x, n, function = p.data, len(p), of_numbers(f, dots, name="f")
    if not np.isfinite(x).all():
        raise RError("missing value in parameter")
    if print_level not in (0, 1, 2):
        raise RError("'print.level' must be in {0,1,2}")
    size = np.ones(n) if typsize is MISSING else np.abs(recycle(typsize.data, n))
    if stepmax is MISSING:
        stepmax = max(1000 * math.sqrt(dot(x / size, x / size)), 1000.0)
    noise = max(10.0**-ndigit, EPSILON)

    @lru_cache(5)
    def evaluate(key: bytes) -> tuple[float, Value]:
        result = function(np.frombuffer(key))
        return finite_height(result, "'nlm' optimizer"), result

    def height(at: Array) -> float:
        if not np.isfinite(at).all():
            raise RError("non-finite value supplied by 'nlm'")
        return evaluate(at.tobytes())[0]

    def supplied(at: Array, name: str) -> Array:
        return as_doubles(get_attr(evaluate(at.tobytes())[1], name))

    def slopes(at: Array, level: float, how: str) -> Array:
        if how == "analytic":
            return supplied(at, "gradient")
        steps = noise ** (0.5 if how == "forward" else 1 / 3) * np.maximum(np.abs(at), size)
        moves = np.diag(steps)
        if how == "forward":
            return np.array([height(at + move) - level for move in moves]) / steps
        return np.array([height(at + move) - height(at - move) for move in moves]) / (2 * steps)

    def is_flat() -> bool:
        relative = np.abs(g) * np.maximum(np.abs(x), size) / max(abs(value), fscale)
        return relative.max() <= gradtol

    first = attrs_of(function(x))
    how = "analytic" if length_of(first.get("gradient")) == n else "forward"
    is_newton = how == "analytic" and length_of(first.get("hessian")) == n * n
    value = height(x)
    g, move, iteration, longest, is_fresh = slopes(x, value, how), np.zeros(n), 0, 0, True
    if how == "analytic" and check_analyticals:
        typical = np.maximum(np.abs(g), max(abs(value), fscale) / np.maximum(np.abs(x), size))
        if (np.abs(g - slopes(x, value, "forward")) > typical * max(0.01, noise**0.5)).any():
            raise RError("probable coding error in analytic gradient")
    factor, code = np.diag(1 / size), int(is_flat())
    while not code:
        if print_level == 2 or (print_level and not iteration):
            _show(iteration, step=move, x=x, value=value, g=g)
        iteration += 1
        if is_newton:
            factor = _positive_factor(supplied(x, "hessian").reshape(n, n))
        while True:
            step = _solve(factor, -g)
            length = math.sqrt(dot(step / size, step / size))
            step = step * (stepmax / length) if length > stepmax else step
            least = steptol / (np.abs(step) / np.maximum(np.abs(x), size)).max()
            share, value = _backtrack(height, x, value, step, blas().ddot(g, step), least)
            if share or how != "forward":
                break
            how = "central"
            g = slopes(x, value, how)
        if not share:
            code = 3
            break
        origin, previous, x = x, g, x + share * step
        move, g = x - origin, slopes(x, value, how)
        longest = longest + 1 if share == 1 and length > 0.99 * stepmax else 0
        is_still = (np.abs(move) / np.maximum(np.abs(x), size)).max() <= steptol
        endings = {1: is_flat(), 2: is_still, 4: iteration >= iterlim, 5: longest >= 5}
        code = next((number for number, applies in endings.items() if applies), 0)
        change = g - previous
        bend = blas().ddot(move, change)
        if not code and bend >= EPSILON**0.5 * np.linalg.norm(move) * np.linalg.norm(change):
            u = (factor * move[:, None]).sum(axis=0)
            ratio = math.sqrt(bend / blas().ddot(u, u))
            if is_fresh:
                u, factor, ratio, is_fresh = u * ratio, factor * ratio, 1.0, False
            image, slack = (
                (factor.T * u[:, None]).sum(axis=0),
                noise if how == "analytic" else noise**0.5,
            )
            if (np.abs(change - image) >= slack * np.maximum(np.abs(g), np.abs(previous))).any():
                factor = _updated(factor, u * (ratio / bend), change - ratio * image)
    if print_level:
        _show(iteration, x=x, value=value, g=g)
        write(f"{_ENDINGS[code - 1]}\n\n")
    result = {"minimum": value, "estimate": x, "gradient": g}
    if hessian:
        steps = np.maximum(x, size) * 10 ** (-ndigit / 3)
        result["hessian"] = _second_differences(height, x, value, steps)
    return result | {"code": code, "iterations": iteration}
