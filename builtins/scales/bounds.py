"""Rescaling numbers, and what happens to those outside a range."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin
from minir.values import NA_REAL, Array, Double, Value, keep_attrs


def finite_range(x: Array) -> Array:
    """The smallest and largest finite values; empty if there are none."""
    finite = x[np.isfinite(x)]
    return np.array([finite.min(), finite.max()]) if len(finite) else finite


def fractions(x: Array, limits: Array) -> Array:
    """How far along a range each number is."""
    span = limits[1] - limits[0]
    return (x - limits[0]) / span if span else np.where(np.isnan(x), x, 0.5)


@builtin("rescale")
def rescale_numbers(x: Double, to: Double | None = None, from_: Double | None = None) -> Value:
    """Stretch numbers to a new range, by default from 0 to 1."""
    low, high = (0, 1) if to is None else to.data
    limits = finite_range(x.data) if from_ is None else from_.data
    scaled = low + (high - low) * fractions(x.data, limits) if len(limits) else x.data
    return Double(scaled, keep_attrs(x))


@builtin("squish", "oob_squish", "censor", "oob_censor", "oob_keep", "rescale_none")
def out_of_bounds(ctx: Context, x: Double, range: Double | None = None) -> Value:
    """Move numbers outside a range to its ends (squish), make them NA (censor), or keep them."""
    low, high = (0, 1) if range is None else range.data
    outside = np.isfinite(x.data) & ((x.data < low) | (x.data > high))
    if ctx.generic in ("oob_keep", "rescale_none"):
        return x
    instead = x.data.clip(low, high) if "squish" in ctx.generic else NA_REAL
    return Double(np.where(outside, instead, x.data), x.attrs)
