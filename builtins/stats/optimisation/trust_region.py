"""Minimising by a model that is trusted within a radius (Gay, 1983), and `nlminb`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.formatting.strings import quoted_list
from minir.runtime import builtin, match_choice, write
from minir.values import (
    EPSILON,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    List,
    RError,
    Value,
    as_doubles,
    as_float,
    dim_of,
    fields,
    keep_attrs,
    length_of,
    make_named,
    names_of,
    recycle,
    warn,
)

from .problem import Gradient, Objective, of_numbers
from .quadratic_model import Step, best_step, norm, secant_update

MESSAGES = {
    3: "X-convergence (3)",
    4: "relative convergence (4)",
    5: "both X-convergence and relative convergence (5)",
    6: "absolute function convergence (6)",
    7: "singular convergence (7)",
    8: "false convergence (8)",
    9: "function evaluation limit reached without convergence (9)",
    10: "iteration limit reached without convergence (10)",
    82: "See PORT documentation.  Code (82)",
}


class Limits(NamedTuple):
    """The `control` list of `nlminb`."""

    eval_max: float = 200
    iter_max: float = 150
    trace: float = 0
    abs_tol: float = 0.0
    rel_tol: float = 1e-10
    x_tol: float = EPSILON**0.5
    xf_tol: float = 100 * EPSILON
    step_min: float = 1.0
    step_max: float = 1.0
    sing_tol: float = 1e-10
    diff_g: float = 1e3 * EPSILON


class _Trial(NamedTuple):
    x: Array
    value: float
    step: Step


class Search:
    """`curvature` gives the Hessian; without it, that is learnt from the gradient's changes."""

    def __init__(
        self,
        f: Objective,
        gradient: Gradient | None,
        curvature: Gradient | None,
        box: tuple[Array, Array],
        scale: Array,
        limits: Limits,
    ) -> None:
        self.f, self.gradient, self.curvature = f, gradient, curvature
        self.box, self.is_boxed = box, bool(np.isfinite(box).any())
        self.scale, self.limits, self.radius = scale, limits, limits.step_min
        self.x, self.value, self.g = scale, 0.0, np.zeros(len(scale))
        self.hessian = np.diag(scale * scale)
        self.iterations = self.evaluations = self.gradients = 0

    def _difference(self, at: int) -> float:
        """A slope, by the forward or central step that Stewart (1967) chooses."""
        x, slope, bend = self.x.item(at), self.g.item(at), abs(self.hessian.item(at, at))
        size, steep = max(abs(x), 1 / self.scale.item(at)), abs(slope)
        low, high = self.box[0].item(at), self.box[1].item(at)
        h, is_central = size * EPSILON**0.5, False

        def moved(step: float) -> float:
            self.gradients += 1
            point = self.x.copy()
            point[at] = x + step
            return self.f(point)

        if slope and self.value and bend:
            noise = max(abs(self.value) * self.limits.diff_g, steep * abs(x) * EPSILON)
            if slope * slope > noise * bend:
                step = 2 * math.sqrt(noise / bend)
                step *= 1 - bend * step / (3 * bend * step + 4 * steep)
            else:
                step = 2 * (noise * steep / (bend * bend)) ** (1 / 3)
                step *= 1 - 2 * steep / (3 * bend * step + 4 * steep)
            step = max(step, least := 50 * EPSILON * size)
            h = math.copysign(step if step < 0.02 * size else h, slope)
            if bend * step > 0.002 * steep:
                step = 2000 * noise / (steep + math.sqrt(slope * slope + 2000 * bend * noise))
                step = max(step, least) if step < 0.02 * size else size * EPSILON ** (1 / 3)
                if is_central := low <= x - step and x + step <= high:
                    h = step
        if is_central:
            return (moved(h) - moved(-h)) / (2 * h)
        if not low <= x + h <= high:
            h = -h if low <= x - h <= high else max(high - x, low - x, key=abs)
        return h and (moved(h) - self.value) / h

    def _slopes(self) -> Array:
        if self.gradient is None:
            return np.array([self._difference(at) for at in range(len(self.x))])
        self.gradients += 1
        return self.gradient(self.x)

    def _step(self, radius: float) -> Step:
        scale, x = self.scale, self.x
        room = ((self.box[0] - x) * scale, (self.box[1] - x) * scale) if self.is_boxed else None
        hessian, is_exact = self.hessian / scale / scale[:, None], self.curvature is not None
        return best_step(hessian, self.g / scale, radius, room, is_exact)

    def _try(self) -> _Trial:
        step = self._step(self.radius)
        if not (step.length > 0 and step.gain > 0):
            return _Trial(self.x, self.value, step)
        x = self.x + step.move / self.scale
        if self.is_boxed:
            for end in self.box:
                x = np.where(step.move == (end - self.x) * self.scale, end, x)
        self.evaluations += 1
        return _Trial(x, self.f(x), step)

    def _verdict(self, trial: _Trial, is_fresh: bool, is_poor: bool) -> int:
        """The code of the test of convergence that a trial passes, or 0."""
        limits, step, size = self.limits, trial.step, abs(self.value)
        reach = (self.scale * (np.abs(trial.x) + np.abs(self.x))).max()
        change = reach and (self.scale * np.abs(trial.x - self.x)).max() / reach
        code = 8 if is_poor and not change >= limits.xf_tol else 0
        if abs(min(trial.value, self.value)) < limits.abs_tol:
            return 6
        if (self.value - trial.value) / 2 > step.gain:
            return code
        if step.newton_length >= 0:
            is_flat = 0 < step.newton_gain <= limits.rel_tol * size
            is_flat = is_flat or step.newton_gain == step.gain == 0
            is_still = step.is_newton and change <= limits.x_tol and is_fresh
            if is_flat or is_still:
                return int(2 + is_still + 2 * is_flat)
        least = limits.sing_tol * size
        if step.length <= limits.step_max:
            return 7 if step.gain <= least else code
        share = limits.step_max / step.length
        if code or step.is_newton or share * (2 - share) * step.gain >= least:
            return code
        return 7 if self._step(limits.step_max).gain <= limits.rel_tol * size else 0

    def _advance(self) -> tuple[_Trial, float | None, int]:
        """Try radii until a step is good enough.

        Gives the trial, the factor for the next radius if the trial decides it, and any verdict.
        """
        kept, growth = None, 0
        while self.evaluations < self.limits.eval_max:
            trial, stretch = self._try(), 1.0
            is_fresh = kept is None or trial.value < kept.value
            if kept and not is_fresh:
                trial, stretch = kept, trial.step.length / kept.step.length
            step, fall, factor, again = trial.step, self.value - trial.value, None, False
            if is_poor := not fall > 0.1 * step.gain:
                # Fletcher's rule: the minimum of a parabola along the step.
                share = max(0.1, step.slope / (step.slope + fall) / 2) if fall < 0 else 0.5
                factor, again = stretch * share, not (fall > 1e-4 * step.gain or growth > 0)
                growth -= again
            elif fall >= -0.75 * step.slope and growth >= 0 and is_fresh:
                is_straight = fall >= -0.875 * step.slope
                factor = 4.0 if is_straight else max(2.0, step.slope / (step.slope + fall) / 2)
                is_near = (
                    step.is_newton
                    or step.newton_length < 1.2 * step.length
                    or step.newton_gain < 1.2 * fall
                )
                growth, again = growth + 1, not (step.newton_length >= 0 and is_near)
            if (code := self._verdict(trial, is_fresh, is_poor)) or not again:
                return trial, factor, code
            kept, self.radius = trial if fall > 0 else kept, (factor or 1) * step.length
        return kept or _Trial(self.x, self.value, self._step(self.radius)), None, 9

    def _show(self) -> None:
        numbers = "".join(f" {number:#8g}" for number in self.x.tolist())
        write(f"{self.iterations:3}:{self.value:#14.8g}:{numbers}\n")

    def run(self, start: Array) -> int:
        """Search from a point; gives a key of `MESSAGES`."""
        if (self.box[0] > self.box[1]).any():
            self.x = start
            return 82
        self.x, self.evaluations, every = start.clip(*self.box), 1, int(self.limits.trace)
        self.value = self.f(self.x)
        self.g, code = self._slopes(), 0
        while not code:
            if every and self.iterations % every == 0:
                self._show()
            if self.iterations >= self.limits.iter_max:
                code = 10
                break
            self.iterations += 1
            if self.curvature:
                self.hessian = self.curvature(self.x)
            trial, factor, code = self._advance()
            if not trial.value < self.value:
                break
            move, previous, self.x, self.value = trial.x - self.x, self.g, trial.x, trial.value
            self.g = self._slopes()
            if factor is None:
                surprise = (self.hessian @ move + previous - self.g) / self.scale
                is_foreseen = not self.is_boxed and norm(surprise) <= 0.5 * norm(
                    self.g / self.scale
                )
                factor = 2 if is_foreseen or self.g.dot(move) < 0.75 * trial.step.slope else 1
            if not self.is_boxed or factor < 1 or factor * trial.step.length > self.radius:
                self.radius = factor * trial.step.length
            if not self.curvature:
                self.hessian = secant_update(self.hessian, move, self.g - previous)
        if every and self.iterations % every == 0:
            self._show()
        return code


def limits_of(control: Value) -> Limits:
    if length_of(control) and not (isinstance(control, List) and names_of(control)):
        raise RError("'control' argument must be a named list")
    known = ("maxiter", *(name.replace("_", ".") for name in Limits._fields))
    names = {name: match_choice(name, known) for name in fields(control)}
    if unknown := [name for name in names if names[name] is None]:
        plural = "s" * (len(names) > 1)
        warn(f"unrecognized control element{plural} named {quoted_list(unknown)} ignored")
    return Limits(
        **{
            full.replace("maxiter", "iter.max").replace(".", "_"): as_float(fields(control)[name])
            for name, full in names.items()
            if full
        }
    )


def _checked(function: Callable[[Array], Value], name: str, shape: tuple[int, ...]) -> Gradient:
    def derivatives(x: Array) -> Array:
        value = function(x)
        if name == "Hessian" and dim_of(value) != shape:
            raise RError(f"Hessian function must return a square numeric matrix of order {len(x)}")
        if name == "gradient" and length_of(value) != len(x):
            raise RError(f"gradient function must return a numeric vector of length {len(x)}")
        if np.isnan(numbers := as_doubles(value)).any():
            raise RError(f"NA/NaN {name} evaluation")
        return numbers.reshape(shape)

    return derivatives


@builtin("nlminb")
def nlminb(
    start: Double,
    objective: Function,
    gradient: Function | None = None,
    hessian: Value = None,
    dots: Dots = NO_DOTS,
    scale: Value = 1.0,
    control: Value = None,
    lower: Value = -math.inf,
    upper: Value = math.inf,
) -> Value:
    """Minimise a smooth function, between bounds if they are given."""
    names, n, limits = keep_attrs(start, ("names",)), len(start), limits_of(control)
    function = of_numbers(objective, dots, names, "objective")
    if not n:
        raise RError("'d' must be a nonempty numeric (double) vector")

    def height(x: Array) -> float:
        if math.isnan(value := as_float(function(x))):
            warn("NA/NaN function evaluation")
            return math.inf
        return value

    slopes = gradient and _checked(of_numbers(gradient, dots, names, "gradient"), "gradient", (n,))
    bends = None
    if gradient and hessian is not None:
        if not isinstance(hessian, Function):
            raise RError("'hessian' must be a function")
        bends = _checked(of_numbers(hessian, dots, names, "hessian"), "Hessian", (n, n))
    units, low, high = (recycle(as_doubles(part), n) for part in (scale, lower, upper))
    if min(limits) < 0:
        name = Limits._fields[limits.index(min(limits))].replace("_", ".")
        raise RError(f"'control' component '{name}' = {min(limits):g}, is out of range")
    if not (units > 0).all():
        raise RError("'scale' must be positive")
    search = Search(height, slopes, bends, (low, high), units, limits)
    code = search.run(start.data)
    counts = Integer([search.evaluations, search.gradients])
    return {
        "par": Double(search.x, names),
        "objective": search.value,
        "convergence": int(code > 6),
        "iterations": search.iterations,
        "evaluations": make_named(counts, ["function", "gradient"]),
        "message": MESSAGES[code],
    }
