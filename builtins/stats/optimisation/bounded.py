"""L-BFGS-B: limited-memory quasi-Newton steps within a box (Byrd, Lu, Nocedal and Zhu, 1995)."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import write
from minir.values import EPSILON, Array, RError, unsupported

from ...base.householder import identity, upper_triangle
from ...base.scipy_parts import lapack
from .descent import report_end
from .problem import Control, Gradient, Minimum, Objective, dot


class _Probe(NamedTuple):
    step: float
    value: float
    slope: float

    def tilted(self, slope: float) -> _Probe:
        return _Probe(self.step, self.value - self.step * slope, self.slope - slope)


def _cubic(a: _Probe, b: _Probe) -> tuple[float, float]:
    """The two terms from which the minimum of the cubic through two probes follows."""
    theta = 3 * (a.value - b.value) / (b.step - a.step) + a.slope + b.slope
    scale = max(abs(theta), abs(a.slope), abs(b.slope))
    square = (theta / scale) ** 2 - a.slope / scale * (b.slope / scale)
    return theta, math.copysign(scale * math.sqrt(max(0, square)), b.step - a.step)


def _cubic_minimum(a: _Probe, b: _Probe) -> float:
    theta, gamma = _cubic(a, b)
    ratio = (gamma - a.slope + theta) / (gamma - a.slope + gamma + b.slope)
    return a.step + ratio * (b.step - a.step)


def _next_step(
    best: _Probe, far: _Probe, new: _Probe, bracketed: bool, low: float, high: float
) -> float:
    """The four cases of Moré and Thuente's (1994) choice of a trial step."""
    width, limit = new.step - best.step, high if new.step > best.step else low
    if new.value > best.value:
        cubic = _cubic_minimum(best, new)
        square = (
            best.step + best.slope / ((best.value - new.value) / width + best.slope) / 2 * width
        )
        is_nearer = abs(cubic - best.step) < abs(square - best.step)
        return cubic if is_nearer else cubic + (square - cubic) / 2
    turned = new.slope * best.slope < 0
    if not turned and abs(new.slope) >= abs(best.slope):
        return _cubic_minimum(new, far) if bracketed else limit
    secant = new.step - new.slope / (new.slope - best.slope) * width
    if turned:
        cubic = _cubic_minimum(new, best)
        return cubic if abs(cubic - new.step) > abs(secant - new.step) else secant
    theta, gamma = _cubic(new, best)
    ratio = (gamma - new.slope + theta) / (gamma + (best.slope - new.slope) + gamma)
    cubic = new.step - ratio * width if ratio < 0 and gamma != 0 else limit
    if not bracketed:
        return max(
            low, min(high, cubic if abs(cubic - new.step) > abs(secant - new.step) else secant)
        )
    step = cubic if abs(cubic - new.step) < abs(secant - new.step) else secant
    return (min if width > 0 else max)(new.step + 0.66 * (far.step - new.step), step)


def _line_search(probe: Callable[[float], _Probe], start: _Probe, step: float, most: float) -> bool:
    """Probe until the strong Wolfe conditions hold; False after twenty tries."""
    wanted, best, far = 1e-3 * start.slope, start, start
    bracketed, early, low, high, widths = False, True, 0.0, 5 * step, (2 * most, most)
    for _ in range(20):
        new = probe(step)
        is_lower = new.value <= start.value + step * wanted
        early = early and not (is_lower and new.slope >= 0)
        if (
            (bracketed and (step <= low or step >= high or high - low <= 0.1 * high))
            or (step == most and is_lower and new.slope <= wanted)
            or (step == 0 and (not is_lower or new.slope >= wanted))
            or (is_lower and abs(new.slope) <= -0.9 * start.slope)
        ):
            return True
        tilt = wanted if early and new.value <= best.value and not is_lower else 0.0
        old, fresh = best.tilted(tilt), new.tilted(tilt)
        step = _next_step(old, far.tilted(tilt), fresh, bracketed, low, high)
        if fresh.value > old.value:
            far, bracketed = new, True
        elif fresh.slope * old.slope < 0:
            best, far, bracketed = new, best, True
        else:
            best = new
        if bracketed:
            width = abs(far.step - best.step)
            if width >= 0.66 * widths[0]:
                step = best.step + 0.5 * (far.step - best.step)
            widths, (low, high) = (widths[1], width), sorted((best.step, far.step))
        else:
            low, high = step + 1.1 * (step - best.step), step + 4 * (step - best.step)
        step = min(max(step, 0.0), most)
        if bracketed and (step <= low or step >= high or high - low <= 0.1 * high):
            step = best.step
    return False


def _solve(matrix: Array, right: Array) -> Array:
    if not len(right):
        return right
    *_, solution, failed = lapack().dgesv(matrix, right)
    if failed:
        raise np.linalg.LinAlgError
    return solution


class _Model:
    """The Hessian's approximation `theta I - W inverse(K) W'`, from recent moves and changes."""

    def __init__(self, pairs: list[tuple[Array, Array]], n: int) -> None:
        self.theta, self.w, self.k = 1.0, np.zeros((n, 0)), np.zeros((0, 0))
        if pairs:
            s, y = (np.array(part) for part in zip(*pairs, strict=True))
            products, m = s @ y.T, len(s)
            self.theta = dot(y[-1], y[-1]) / products[-1, -1]
            self.w, self.k = np.concatenate([y, self.theta * s]).T, np.empty((2 * m, 2 * m))
            self.k[:m, :m], self.k[m:, m:] = -products * identity(m), self.theta * (s @ s.T)
            self.k[m:, :m] = products - upper_triangle(products)
            self.k[:m, m:] = self.k[m:, :m].T

    def times(self, v: Array) -> Array:
        return self.theta * v - self.w @ _solve(self.k, v @ self.w)

    def solve(self, free: Array, v: Array) -> Array:
        w, theta = self.w[free], self.theta
        return (v + w @ _solve(self.k - w.T @ w / theta, v @ w) / theta) / theta


def _room(x: Array, direction: Array, lower: Array, upper: Array) -> Array:
    """How far each coordinate may go along a direction."""
    return np.where(direction == 0, np.inf, (np.where(direction < 0, lower, upper) - x) / direction)


def _target(
    model: _Model, x: Array, g: Array, lower: Array, upper: Array, boxed: bool
) -> tuple[Array, int, int]:
    """The generalised Cauchy point, then the model's minimum over the variables still free.

    Also gives the number of segments that led to the first, and of the bounds active there.
    """
    point, free, segments = x.copy(), np.ones(len(x), bool), 0
    if boxed or not len(model.k):
        breaks, elapsed = _room(x, -g, lower, upper), 0.0
        free = (breaks > 0) & ~((g == 0) & ((x <= lower) | (x >= upper)))
        direction = np.where(free, -g, 0.0)
        segments, moving = int(direction.any()), int(np.count_nonzero(direction))
        while direction.any():
            image, at = model.times(direction), int(np.where(free, breaks, np.inf).argmin())
            length = max(-(dot(g, direction) + dot(image, point - x)) / dot(direction, image), 0)
            if not free[at] or length < breaks[at] - elapsed:
                point += length * direction
                break
            point += (breaks[at] - elapsed) * direction
            point[at] = lower[at] if direction[at] < 0 else upper[at]
            direction[at], free[at], elapsed = 0.0, False, breaks[at]
            segments += moving < len(x) or bool(direction.any())
    if len(model.k) and free.any():
        direction = np.zeros(len(x))
        direction[free] = model.solve(free, -(g + model.times(point - x) if boxed else g)[free])
        room = _room(point, direction, lower, upper)
        at = room.argmin()
        point += min(max(room[at], 0), 1) * direction
        if room[at] < 1:
            point[at] = lower[at] if direction[at] < 0 else upper[at]
    return point, segments, len(x) - int(np.count_nonzero(free))


def lbfgsb(
    f: Objective, gradient: Gradient, start: Array, lower: Array, upper: Array, control: Control
) -> Minimum:
    """The minimum of a smooth function between bounds."""
    if (lower > upper).any():
        return Minimum(start, 0.0, 0, 0, 52, "ERROR: NO FEASIBLE SOLUTION")
    if control.trace > 3:
        raise unsupported('a trace above 3 for method "L-BFGS-B"')
    count, iterations, pairs, segments, active, skipped = 0, 0, [], 0, 0, 0
    limited = np.isfinite([lower, upper])
    boxed, closed = bool(limited.any()), bool(limited.all())

    def evaluate(at: Array) -> tuple[Array, float, Array]:
        nonlocal count
        count += 1
        if not math.isfinite(height := f(at)):
            raise RError("L-BFGS-B needs finite values of 'fn'")
        return at, height, gradient(at)

    def probe(step: float) -> _Probe:
        nonlocal latest
        latest = evaluate(target if step == 1 else (step * direction + x).clip(lower, upper))
        return _Probe(step, latest[1], dot(latest[2], direction))

    def finish(code: int, text: str) -> Minimum:
        if control.trace > 1 and code != 1:
            write(
                f"\niterations {iterations}\nfunction evaluations {count}\n"
                f"segments explored during Cauchy searches {segments}\n"
                f"BFGS updates skipped {skipped}\n"
                f"active bounds at final generalized Cauchy point {active}\n"
                f"norm of the final projected gradient {steepness:g}\n"
                f"final function value {value:g}\n\n" + f"F = {value:g}\n" * (control.trace > 2)
            )
        if control.trace:
            report_end(value, iterations, code == 0)
        return Minimum(x, value, count, count, code, text)

    x = np.clip(start, lower, upper)
    if control.trace > 1:
        write(f"N = {len(x)}, M = {control.lmm} machine precision = {EPSILON:g}\n")
        write(
            "The initial X is infeasible.  Restart with its projection.\n" * bool((x - start).any())
        )
        write("This problem is unconstrained.\n" * (not boxed))
    if control.trace > 2:
        write(f"At X0, {((x == lower) | (x == upper)).sum()} variables are exactly at the bounds\n")
    x, value, g = latest = evaluate(x)
    previous = math.inf
    while True:
        steepness = np.abs(np.minimum(np.maximum(g, x - upper), x - lower) if boxed else g).max()
        if control.trace > 2 and iterations % control.REPORT == 0:
            gap = " " * bool(iterations)
            write(f"At iterate {iterations:5}  f{gap}= {value:12.5g}  ")
            write(f"|proj g|= {gap}{steepness:12.5g}\n")
        if iterations > control.maxit:
            return finish(1, "NEW_X")
        if steepness <= control.pgtol:
            return finish(0, "CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL")
        scale = max(abs(previous), abs(value), 1)
        if iterations and previous - value <= EPSILON * control.factr * scale:
            return finish(0, "CONVERGENCE: REL_REDUCTION_OF_F <= FACTR*EPSMCH")
        try:
            target, explored, active = _target(_Model(pairs, len(x)), x, g, lower, upper, boxed)
            direction, most, segments = target - x, 1e10, segments + explored
            if boxed:
                room = float(_room(x, direction, lower, upper).min())
                most = min(most, max(room, 0)) if iterations else 1.0
            step = 1.0 if iterations or closed else 1 / math.sqrt(dot(direction, direction))
            origin = _Probe(0.0, value, dot(g, direction))
            found = origin.slope < 0 and _line_search(probe, origin, min(step, most), most)
        except (np.linalg.LinAlgError, ZeroDivisionError):
            found = False
        if not found:
            if not pairs:
                return finish(52, "ERROR: ABNORMAL_TERMINATION_IN_LNSRCH")
            pairs = []
            continue
        move, change = latest[0] - x, latest[2] - g
        if dot(move, change) > -EPSILON * dot(g, move):
            pairs = [*pairs, (move, change)][-control.lmm :]
        else:
            skipped += 1
        previous, (x, value, g), iterations = value, latest, iterations + 1
        if control.trace == 1 and iterations % control.REPORT == 0:
            write(f"iter {iterations:4} value {value:f}\n")
