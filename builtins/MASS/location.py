"""M-estimates of location and scale (Huber 1981)."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    MISSING,
    Double,
    Missing,
    RError,
    Value,
    default,
)

from .robust import clipped_variance


@builtin("huber")
def huber(y: Double, k: float = 1.5, tol: float = 1e-6) -> Value:
    """Huber's estimate of location, with the MAD as its scale."""
    values = y.data[~y.missing()]
    centre, scale = float(np.median(values)), call("mad", values)
    if scale == 0:
        raise RError("cannot estimate scale: MAD is zero for this sample")
    while (
        abs((moved := np.clip(values, centre - k * scale, centre + k * scale).mean()) - centre)
        >= tol * scale
    ):
        centre = moved
    return {"mu": centre, "s": scale}


@builtin("hubers")
def hubers(
    y: Double,
    k: float = 1.5,
    mu: float | Missing = MISSING,
    s: float | Missing = MISSING,
    initmu: float | Missing = MISSING,
    tol: float = 1e-6,
) -> Value:
    """Huber's joint estimates of location and scale; either may be given."""
    values = y.data[~y.missing()]
    centre, scale = (
        default(mu, default(initmu, float(np.median(values)))),
        default(s, call("mad", values)),
    )
    for _ in range(30 if scale else 0):
        clipped = np.clip(values, centre - k * scale, centre + k * scale)
        moved = default(mu, clipped.mean())
        spread = default(
            s,
            math.sqrt(
                ((clipped - moved) ** 2).sum()
                / (len(values) - (mu is MISSING))
                / clipped_variance(k)
            ),
        )
        if max(abs(moved - centre), abs(spread - scale)) < tol * scale:
            break
        centre, scale = moved, spread
    return {"mu": centre, "s": scale}
