"""Summaries for `stat_summary`, and ways to cut a variable into groups."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    RError,
    Value,
    as_doubles,
    as_float,
    as_integers,
    make_frame,
    type_of,
)

from ..scales.bounds import finite_range
from ..scales.breaks import spaced_breaks
from .building.distributions import bin_edges
from .building.tables import Settings, resolution


def _known(x: Double) -> Array:
    return x.data[~np.isnan(x.data)]


def _interval(middle: float, low: float, high: float) -> Value:
    return make_frame({"y": middle, "ymin": low, "ymax": high})


def _around_mean(x: Array, multiple: float) -> Value:
    mean, spread = as_float(call("mean", x)), multiple * as_float(call("sd", x))
    return _interval(mean, mean - spread, mean + spread)


@builtin("mean_se")
def mean_se(x: Double, mult: float = 1.0) -> Value:
    """The mean, and the mean less and plus its standard error."""
    return _around_mean(_known(x), mult / math.sqrt(len(_known(x)) or 1))


@builtin("mean_sdl")
def mean_sdl(x: Double, mult: float = 2.0) -> Value:
    """The mean, and the mean less and plus some standard deviations."""
    return _around_mean(_known(x), mult)


@builtin("mean_cl_normal")
def mean_cl_normal(x: Double, conf_int: float = 0.95) -> Value:
    """The mean with its t confidence interval."""
    count = len(_known(x))
    return mean_se(x, as_float(call("qt", (1 + conf_int) / 2, count - 1)) if count > 1 else NA_REAL)


def _central(values: Array, share: float) -> list[float]:
    return as_doubles(call("quantile", values, Double([(1 - share) / 2, (1 + share) / 2]))).tolist()


@builtin("mean_cl_boot")
def mean_cl_boot(x: Double, conf_int: float = 0.95, B: int = 1000) -> Value:
    """The mean with its bootstrap percentile interval."""
    known = _known(x)
    drawn = as_integers(call("sample.int", len(known), len(known) * B, True)).reshape(B, -1)
    return _interval(as_float(call("mean", known)), *_central(known[drawn - 1].mean(1), conf_int))


@builtin("median_hilow")
def median_hilow(x: Double, conf_int: float = 0.95) -> Value:
    """The median, and the quantiles that enclose the middle of the data."""
    return _interval(as_float(call("median", _known(x))), *_central(_known(x), conf_int))


@builtin("cut_number")
def cut_number(x: Double, n: int, dots: Dots = NO_DOTS) -> Value:
    """Cut numbers into groups of about equal size."""
    breaks = as_doubles(call("quantile", _known(x), np.linspace(0, 1, n + 1)))
    if len(np.unique(breaks)) <= n:
        raise RError(f"Insufficient data values to produce {n} bins.")
    return call("cut", x, breaks, dots, include_lowest=True)


@builtin("cut_interval")
def cut_interval(
    x: Double, n: int | None = None, length: float | None = None, dots: Dots = NO_DOTS
) -> Value:
    """Cut numbers into groups of equal range."""
    if (n is None) == (length is None):
        raise RError("Specify exactly one of `n` and `length`.")
    low, high = finite_range(x.data)
    return call(
        "cut",
        x,
        spaced_breaks(x, length) if n is None else np.linspace(low, high, n + 1),
        dots,
        include_lowest=True,
    )


@builtin("cut_width")
def cut_width(
    x: Double,
    width: float,
    center: Value = None,
    boundary: Value = None,
    closed: Literal["right", "left"] = "right",
    dots: Dots = NO_DOTS,
) -> Value:
    """Cut numbers into groups of a given width."""
    edges = bin_edges(
        finite_range(x.data), Settings(binwidth=width, center=center, boundary=boundary)
    )
    return call("cut", x, edges, dots, include_lowest=True, right=closed == "right")


@builtin("resolution")
def smallest_gap(x: Value, zero: bool = True) -> float:
    """The smallest gap between the values of a variable."""
    return resolution(as_doubles(x), type_of(x) == "integer", zero)
