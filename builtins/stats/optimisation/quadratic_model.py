"""Quadratic models of a function, and their best steps within a radius and a box."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from minir.values import Array

from ...base.scipy_parts import lapack

_BIAS = 0.8
_LEAST_CURVATURE = 0.1


class Step(NamedTuple):
    """Lengths are in scaled units. `gain` is the fall that the model predicts."""

    move: Array
    length: float
    slope: float
    gain: float
    is_newton: bool
    newton_length: float
    """Negative if the model has no minimum."""
    newton_gain: float


def norm(v: Array) -> float:
    return math.sqrt(v.dot(v))


def _gain(hessian: Array, g: Array, move: Array) -> float:
    return -float(g.dot(move) + move.dot(hessian).dot(move) / 2)


def _dogleg(hessian: Array, g: Array, newton: Array, radius: float) -> Array:
    """The double dogleg of Dennis and Mei (1979), for a Newton step that is too long."""
    cauchy, share = -g * (g.dot(g) / g.dot(hessian).dot(g)), radius / norm(newton)
    relaxed = 1 - _BIAS * (1 - g.dot(cauchy) / g.dot(newton))
    if share >= relaxed:
        return share * newton
    if norm(cauchy) >= radius:
        return -g * (radius / norm(g))
    leg = relaxed * newton - cauchy
    along, spare = cauchy.dot(leg), radius * radius - cauchy.dot(cauchy)
    return cauchy + leg * (spare / (along + np.sqrt(along * along + leg.dot(leg) * spare)))


def _hook(hessian: Array, g: Array, radius: float) -> Array:
    """The model's minimum about as far away as the radius (Moré and Sorensen, 1983)."""
    values, vectors = np.linalg.eigh(hessian)
    pull, floor = g @ vectors, max(0.0, -values[0])
    shift = floor and floor + 1e-8 * (np.abs(values).max() + norm(g) / radius)
    shift = shift or float(values[0] <= 0) * 1e-8 * norm(g) / radius
    move = -pull / (values + shift)
    for _ in range(50):
        if not (length := norm(move)) > 1.1 * radius:
            break
        shift += (length / radius - 1) * length**2 / (move * move / (values + shift)).sum()
        move = -pull / (values + shift)
    if floor and norm(move) < 0.9 * radius:
        move[0] = math.copysign(math.sqrt(radius**2 - move[1:].dot(move[1:])), move[0])
    return vectors @ np.nan_to_num(move)


def _free_step(
    hessian: Array, g: Array, radius: float, is_exact: bool
) -> tuple[Array, Array | None]:
    """The step, and the Newton step if there is one."""
    _, newton, failed = lapack().dposv(hessian, -g)
    if failed:
        return _hook(hessian, g, radius), None
    if norm(newton) <= radius * (1.1 if is_exact else 1):
        return newton, newton
    return _hook(hessian, g, radius) if is_exact else _dogleg(hessian, g, newton, radius), newton


def best_step(
    hessian: Array, g: Array, radius: float, room: tuple[Array, Array] | None, is_exact: bool
) -> Step:
    """`room` is how far each variable may fall and rise. One that gets there stays there."""
    if room is None:
        move, newton = _free_step(hessian, g, radius, is_exact)
        is_newton, pull, gain = move is newton, g, _gain(hessian, g, move)
    else:
        free = ~(((room[0] >= 0) & (g >= 0)) | ((room[1] <= 0) & (g <= 0)))
        move, pull, is_newton, newtons = np.zeros(len(g)), g[free], True, []
        # After a bound, R's dogleg takes the model's change of gradient with the wrong sign.
        gain, sign = 0.0, 1 if is_exact else -1
        while free.any() and (rest := radius - norm(move)) > 0:
            part, slopes = hessian[free][:, free], (g + sign * hessian @ move)[free]
            leg, newton = _free_step(part, slopes, rest, is_exact)
            newtons.append(newton)
            is_newton = leg is newton
            limits = np.where(leg < 0, room[0][free], room[1][free])
            shares = np.where(leg, (limits - move[free]) / leg, np.inf)
            leg = min(1.0, shares[at := shares.argmin()]) * leg
            move[free] += leg
            gain += _gain(part, slopes, leg)
            if not shares[at] < 1:
                break
            stopped = np.flatnonzero(free)[at]
            move[stopped], free[stopped] = limits[at], False
            is_newton = not free.any()
        newton = newtons[0] if newtons else pull
    best = (-1.0, 0.0) if newton is None else (norm(newton), -float(pull.dot(newton)) / 2)
    return Step(move, norm(move), float(g.dot(move)), gain, is_newton, *best)


def secant_update(hessian: Array, move: Array, change: Array) -> Array:
    """The BFGS update, damped as Powell (1978) does so that it stays positive definite."""
    image = hessian @ move
    expected, found = move.dot(image), move.dot(change)
    if not expected > 0:
        return hessian
    if found < _LEAST_CURVATURE * expected:
        share = (1 - _LEAST_CURVATURE) * expected / (expected - found)
        change, found = share * change + (1 - share) * image, _LEAST_CURVATURE * expected
    return hessian + change[:, None] * (change / found) - image[:, None] * (image / expected)
