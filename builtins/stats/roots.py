"""Finding where a function of one variable is zero."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    EPSILON,
    MISSING,
    NA_INT,
    NO_DOTS,
    Dots,
    Double,
    Function,
    Missing,
    RError,
    Value,
    as_float,
    is_numeric,
    length_of,
    warn,
)

DEFAULT_TOLERANCE = EPSILON**0.25
Curve = Callable[[float], float]


class Root(NamedTuple):
    x: float
    iterations: int
    """-1 if the search did not converge."""
    precision: float
    extensions: int | None = None


def zeroin(f: Curve, a: float, b: float, fa: float, fb: float, tol: float, maxiter: int) -> Root:
    """Brent's (1973) method, between ends where the function has opposite signs."""
    if fa == 0 or fb == 0:
        return Root(a if fa == 0 else b, 0, 0.0)
    c, fc = a, fa
    for iteration in range(maxiter + 1):
        previous = b - a
        if abs(fc) < abs(fb):
            a, b, c, fa, fb, fc = b, c, b, fb, fc, fb
        slack, step = 2 * EPSILON * abs(b) + tol / 2, (c - b) / 2
        if abs(step) <= slack or fb == 0:
            return Root(b, iteration, abs(c - b))
        if abs(previous) >= slack and abs(fa) > abs(fb):
            width, s = c - b, fb / fa
            if a == c:
                p, q = width * s, 1 - s
            else:
                q, r = fa / fc, fb / fc
                p, q = s * (width * q * (q - r) - (b - a) * (r - 1)), (q - 1) * (r - 1) * (s - 1)
            p, q = (p, -q) if p > 0 else (-p, q)
            if p < 0.75 * width * q - abs(slack * q) / 2 and p < abs(previous * q / 2):
                step = p / q
        if abs(step) < slack:
            step = slack if step > 0 else -slack
        a, fa = b, fb
        b += step
        fb = _finite(f(b))
        if (fb > 0 and fc > 0) or (fb < 0 and fc < 0):
            c, fc = a, fa
    return Root(b, -1, -1.0)


def _finite(height: float) -> float:
    if math.isfinite(height):
        return float(height)
    if height < 0:
        warn("-Inf replaced by maximally negative value")
    else:
        warn(f"{'Inf' if height > 0 else 'NA/NaN'} replaced by maximum positive value")
    return -1.7976931348623157e308 if height < 0 else 1.7976931348623157e308


def find_root(
    f: Curve,
    lower: float,
    upper: float,
    extend: str = "no",
    tol: float = DEFAULT_TOLERANCE,
    maxiter: int = 1000,
    heights: tuple[float, float] | None = None,
    trace: int = 0,
) -> Root:
    """R's `uniroot`; `extend` is its `extendInt`."""
    ends, values = [lower, upper], [float(y) for y in heights or (f(lower), f(upper))]
    for name, value in zip(("lower", "upper"), values, strict=True):
        if value != value:
            raise RError(f"f.{name} = f({name}) is NA")
    steps = [0.01 * max(1e-4, abs(end)) for end in ends]
    sign, count = {"upX": 1, "downX": -1}.get(extend, 0), 0

    def widen(*sides: int) -> None:
        nonlocal count
        count += 1
        if count > maxiter:
            raise RError(f"no sign change found in {count - 1} iterations")
        for side in sides:
            end = ends[side] + (steps[side] if side else -steps[side])
            if math.isnan(value := float(f(end))):
                steps[side] /= 4
            else:
                ends[side], values[side] = end, value
            steps[side] *= 2
        if trace >= 2 and len(sides) == 2:
            write(f" .. modified lower,upper: ({ends[0]:15g},{ends[1]:15g})\n")
        elif trace >= 2:
            write(f" .. modified {'upper' if sides[0] else 'lower'}: {ends[sides[0]]:g}\n")

    is_short = (
        values[0] * values[1] > 0
        if extend == "yes"
        else sign * values[0] > 0 or sign * values[1] < 0
    )
    if trace and is_short:
        write(f"search in [{lower:g},{upper:g}]" + ("\n" if trace >= 2 else " ... "))
    while extend == "yes" and values[0] * values[1] > 0:
        widen(0, 1)
    while sign * values[0] > 0:
        widen(0)
    while sign * values[1] < 0:
        widen(1)
    if trace == 1 and is_short:
        write(f"extended to [{ends[0]:g}, {ends[1]:g}] in {count} steps\n")
    if np.sign(values[0]) * np.sign(values[1]) > 0:
        raise RError(
            "did not succeed extending the interval endpoints for f(lower) * f(upper) <= 0"
            if count
            else "f() values at end points not of opposite sign"
        )
    low, high = (min(max(y, -1.7976931348623157e308), 1.7976931348623157e308) for y in values)
    return zeroin(f, ends[0], ends[1], low, high, tol, maxiter)._replace(extensions=count or None)


@builtin("uniroot")
def uniroot(
    f: Function,
    interval: Double | Missing = MISSING,
    dots: Dots = NO_DOTS,
    lower: float | Missing = MISSING,
    upper: float | Missing = MISSING,
    f_lower: float | Missing = MISSING,
    f_upper: float | Missing = MISSING,
    extendInt: Literal["no", "yes", "downX", "upX"] = "no",
    check_conv: bool = False,
    tol: float = DEFAULT_TOLERANCE,
    maxiter: int = 1000,
    trace: int = 0,
) -> Value:
    """Find where a function crosses zero within an interval."""
    if interval is not MISSING:
        if len(interval) != 2:
            raise RError("'interval' must be a vector of length 2")
        lower = float(interval.data.min()) if lower is MISSING else lower
        upper = float(interval.data.max()) if upper is MISSING else upper
    if lower is MISSING or upper is MISSING:
        raise RError('argument "interval" is missing, with no default')
    if not lower < upper:
        raise RError("lower < upper  is not fulfilled")

    def curve(x: float) -> float:
        y = call(f, x, dots)
        if length_of(y) != 1 or not (is_numeric(y) or call("anyNA", y)):
            raise RError("invalid function value in 'zeroin'")
        return as_float(y)

    heights = (
        curve(lower) if f_lower is MISSING else f_lower,
        curve(upper) if f_upper is MISSING else f_upper,
    )
    root = find_root(curve, lower, upper, extendInt, tol, maxiter, heights, trace)
    if root.iterations < 0:
        complaint = f"_NOT_ converged in {maxiter} iterations"
        if check_conv:
            raise RError(complaint)
        warn(complaint)
    iterations = maxiter if root.iterations < 0 else root.iterations
    return {
        "root": root.x,
        "f.root": call(f, root.x, dots),
        "iter": iterations + (root.extensions or 0),
        "init.it": root.extensions or NA_INT,
        "estim.prec": root.precision,
    }
