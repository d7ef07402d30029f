"""`integrate`: QUADPACK's adaptive scheme (Piessens et al., 1983), a whole rule at each call."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, option, write
from minir.values import (
    EPSILON,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    RError,
    Value,
    as_doubles,
    as_str,
    field,
    make_list,
    type_of,
)

from .problem import LARGEST, dot, of_numbers


def _rule(*rows: tuple[float, float, float]) -> Array:
    """Nodes, Kronrod weights and Gauss weights: the centre, then each node beside its mirror."""
    return np.array([rows[0], *((s * x, k, g) for x, k, g in rows[1:] for s in (-1, 1))]).T


_KRONROD_21 = _rule(
    (0.0, 0.149445554002916905665, 0.0),
    (0.973906528517171720078, 0.032558162307964727479, 0.066671344308688137594),
    (0.865063366688984510732, 0.075039674810919952767, 0.149451349150580593146),
    (0.679409568299024406234, 0.109387158802297641899, 0.219086362515982043996),
    (0.433395394129247190799, 0.134709217311473325928, 0.269266719309996355091),
    (0.148874338981631210885, 0.147739104901338491375, 0.295524224714752870174),
    (0.995657163025808080736, 0.011694638867371874278, 0.0),
    (0.930157491355708226001, 0.054755896574351996031, 0.0),
    (0.780817726586416897064, 0.093125454583697605535, 0.0),
    (0.562757134668604683339, 0.123491976262065851078, 0.0),
    (0.294392862701460198131, 0.142775938577060080797, 0.0),
)
_KRONROD_15 = _rule(
    (0.0, 0.209482141084727828013, 0.417959183673469387755),
    (0.991455371120812639207, 0.022935322010529224964, 0.0),
    (0.949107912342758524526, 0.063092092629978553291, 0.129484966168869693271),
    (0.864864423359769072790, 0.104790010322250183840, 0.0),
    (0.741531185599394439864, 0.140653259715525918745, 0.279705391489276667901),
    (0.586087235467691130294, 0.169004726639267902827, 0.0),
    (0.405845151377397166907, 0.190350578064785409913, 0.381830050505118944950),
    (0.207784955007898467601, 0.204432940075298892414, 0.0),
)
_OUTCOMES = (
    "OK",
    "maximum number of subdivisions reached",
    "roundoff error was detected",
    "extremely bad integrand behaviour",
    "roundoff error is detected in the extrapolation table",
    "the integral is probably divergent",
)


class _Piece(NamedTuple):
    a: float
    b: float
    area: float
    error: float
    absolute: float
    spread: float


def _piece(f: Callable[[Array], Array], rule: Array, a: float, b: float) -> _Piece:
    def weigh(weights: Array, values: Array) -> float:
        return dot(weights[::2], np.concatenate([values[:1], values[1::2] + values[2::2]]))

    half = (b - a) / 2
    heights = f((a + b) / 2 + half * rule[0])
    fine, absolute = weigh(rule[1], heights), weigh(rule[1], np.abs(heights)) * abs(half)
    spread = weigh(rule[1], np.abs(heights - fine / 2)) * abs(half)
    error = abs((fine - weigh(rule[2], heights)) * half)
    if spread and error:
        error = spread * min(1.0, error * 200 / spread) ** 1.5
    return _Piece(a, b, fine * half, max(50 * EPSILON * absolute, error), absolute, spread)


class _EpsilonTable:
    """Wynn's epsilon algorithm, which finds the limit of a sequence of areas."""

    def __init__(self, *areas: float) -> None:
        self.table, self.recent = list(areas), list[float]()

    def extend(self, area: float) -> tuple[float, float]:
        table = [*self.table, area]
        size = kept = len(table)
        limit, error, steps = area, LARGEST, (size - 1) // 2
        table += [0.0, area]
        table[size - 1] = LARGEST
        for step, at in zip(range(steps), range(size - 1, 0, -2), strict=False):
            e0, e1, e2, e3 = table[at - 2], table[at - 1], table[at + 2], table[at]
            close = [abs(e1 - e) <= max(abs(e1), abs(e)) * EPSILON for e in (e0, e2, e3)]
            if close[0] and close[1]:
                self.table = table[:size]
                return e2, max(abs(e2 - e1) + abs(e1 - e0), 5 * EPSILON * abs(e2))
            table[at] = e1
            total = 0.0 if any(close) else 1 / (e1 - e3) + 1 / (e2 - e1) - 1 / (e1 - e0)
            if abs(total * e1) <= 1e-4:
                kept = 2 * step + 1
                break
            table[at] = e1 + 1 / total
            if (change := abs(e2 - e1) + abs(table[at] - e2) + abs(e1 - e0)) <= error:
                limit, error = table[at], change
        for at in range(1 - size % 2, size, 2):
            table[at] = table[at + 2]
        self.table = table[size - min(kept, 49) : size]
        error = (
            sum(abs(limit - old) for old in self.recent[-3:]) if len(self.recent) > 2 else LARGEST
        )
        self.recent.append(limit)
        return limit, max(error, 5 * EPSILON * abs(limit))


def _adapt(
    measure: Callable[[float, float], _Piece],
    a: float,
    b: float,
    most: int,
    tol: tuple[float, float],
) -> tuple[float, float, int, int]:
    """The integral, its error, the number of pieces, and which of `_OUTCOMES` applies."""

    def bound(area: float) -> float:
        return max(tol[0], tol[1] * abs(area))

    whole = measure(a, b)
    pieces, area, errors = [whole], whole.area, whole.error
    outcome = 1 if most == 1 else 2 if bound(area) < errors <= 100 * EPSILON * whole.absolute else 0
    if outcome or errors == 0 or (errors <= bound(area) and errors != whole.spread):
        return area, errors, 1, outcome
    table, limit, error = _EpsilonTable(area), area, LARGEST
    small, wide_errors, wanted, correction = abs(b - a) * 0.375, 0.0, 0.0, 0.0
    extrapolating, exhausted, stalls, growths, failures, at = False, False, [0, 0], 0, 0, 0
    while True:
        old = pieces[at]
        middle = (old.a + old.b) / 2
        halves = measure(old.a, middle), measure(middle, old.b)
        new_area, new_error = halves[0].area + halves[1].area, halves[0].error + halves[1].error
        area, errors = area + new_area - old.area, errors + new_error - old.error
        pieces[at], other = halves[::-1] if halves[1].error > halves[0].error else halves
        pieces.append(other)
        if all(half.spread != half.error for half in halves):
            same = abs(old.area - new_area) <= 1e-5 * abs(new_area)
            stalls[extrapolating] += same and new_error >= 0.99 * old.error
            growths += len(pieces) > 10 and new_error > old.error
        outcome = 1 if len(pieces) == most else 2 if sum(stalls) >= 10 or growths >= 20 else 0
        if max(abs(old.a), abs(old.b)) <= (1 + 100 * EPSILON) * (abs(middle) + 2.3e-305):
            outcome = 3
        if errors <= bound(area):
            error = LARGEST
        if outcome or errors <= bound(area):
            break
        ranked = sorted(range(len(pieces)), key=lambda index: -pieces[index].error)
        at = ranked[0]
        if len(pieces) == 2:
            wide_errors, wanted = errors, bound(area)
            table.table.append(area)
        if len(pieces) == 2 or exhausted:
            continue
        wide_errors += (new_error if abs(middle - old.a) > small else 0) - old.error
        # Only as many pieces are looked at as could still be halved.
        ranked = ranked[: most + 3 - len(pieces)]
        wide = [index for index in ranked if abs(pieces[index].b - pieces[index].a) > small]
        if not extrapolating and at in wide:
            continue
        extrapolating = True
        if wide and stalls[1] < 5 and wide_errors > wanted:
            at = wide[0]
            continue
        guess, doubt = table.extend(area)
        failures += 1
        if failures > 5 and error < 1e-3 * errors:
            outcome = 4
        if doubt < error:
            failures, limit, error, correction, wanted = 0, guess, doubt, wide_errors, bound(guess)
        if outcome or error <= wanted:
            break
        exhausted, extrapolating = len(table.table) == 1, False
        small, wide_errors = small / 2, errors
    if error < LARGEST and stalls[1] >= 5:
        error, outcome = error + correction, outcome or 2
    is_worse = error / abs(limit) > errors / abs(area) if limit and area else error > errors
    if error == LARGEST or (outcome and is_worse):
        return (
            dot(np.array([piece.area for piece in pieces]), np.ones(1)),
            errors,
            len(pieces),
            outcome,
        )
    changes_sign = abs(whole.area) < (1 - 50 * EPSILON) * whole.absolute
    cancels = changes_sign and max(abs(limit), abs(area)) <= 0.01 * whole.absolute
    if area and not cancels and (not 0.01 <= limit / area <= 100 or errors > abs(area)):
        outcome = 5
    return limit, error, len(pieces), outcome


@builtin("integrate")
def integrate(
    ctx: Context,
    f: Function,
    lower: Double,
    upper: Double,
    dots: Dots = NO_DOTS,
    subdivisions: int = 100,
    rel_tol: float = EPSILON**0.25,
    abs_tol: float | None = None,
    stop_on_error: bool = True,
    keep_xy: bool = False,
    aux: Value = None,
) -> Value:
    """The area under a function, which must take a vector and return one as long.

    f: the function.
    lower: where the area starts; it may be `-Inf`.
    upper: where it ends; it may be `Inf`.

    Example:
        integrate(dnorm, -1.96, 1.96)
    """
    tol = (rel_tol if abs_tol is None else abs_tol, rel_tol)
    if subdivisions < 1 or (tol[0] <= 0 and rel_tol < 50 * EPSILON):
        raise RError("invalid parameter values")
    for name, end in (("lower", lower), ("upper", upper)):
        if len(end) != 1:
            raise RError(f"length({name}) == 1 is not TRUE")
    a, b, curve = lower.data.item(), upper.data.item(), of_numbers(f, dots, name="f")
    if math.isnan(a) or math.isnan(b):
        raise RError("a limit is NA or NaN")

    def heights(x: Array) -> Array:
        values = curve(x)
        if len(numbers := as_doubles(values)) != len(x):
            raise RError("evaluation of function gave a result of wrong length")
        if type_of(values) not in ("double", "integer"):
            raise RError("evaluation of function gave a result of wrong type")
        if not np.isfinite(numbers).all():
            raise RError("non-finite function value")
        return numbers

    def folded(t: Array) -> Array:
        x = (1 - t) / t
        if math.isinf(a) and math.isinf(b):
            return (heights(x) + heights(-x)) / t / t
        return heights(a + x if math.isfinite(a) else b - x) / t / t

    if math.isfinite(a) and math.isfinite(b):
        found = _adapt(lambda *ends: _piece(heights, _KRONROD_21, *ends), a, b, subdivisions, tol)
    else:
        found = _adapt(lambda *ends: _piece(folded, _KRONROD_15, *ends), 0, 1, subdivisions, tol)
    if found[3] and stop_on_error:
        raise RError(_OUTCOMES[found[3]])
    parts = {"value": found[0], "abs.error": found[1], "subdivisions": found[2]}
    return make_list(
        parts | {"message": _OUTCOMES[found[3]], "call": ctx.match_call()}, "integrate"
    )


@builtin("print.integrate", visible=False)
def print_integrate(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Print an integral with the bound on its error."""
    if (outcome := as_str(field(x, "message"))) != "OK":
        write(f"failed with message ‘{outcome}’\n")
        return x
    value = call("format", field(x, "value"), digits=digits or option("digits"))
    write(f"{value} with absolute error < {call('format', field(x, 'abs.error'), digits=2)}\n")
    return x
