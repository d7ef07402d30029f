"""Splitting a series into trend, season and remainder."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import Context, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_float,
    as_str,
    field,
    fields,
    is_character,
    is_matrix,
    length_of,
    make_list,
    make_matrix,
    make_named,
    recycle,
    unsupported,
)

from ...base.printing import shown_digits
from ..models.tables import print_call
from .correlation import usable
from .filters import convolved
from .partial_sort import middle_pair
from .times import column_count, like, periods_of, starting, timing

Seasonality = Literal["additive", "multiplicative"]


def classical_parts(
    x: Array, rate: float, kind: Seasonality, weights: Array | None = None
) -> tuple[Array, Array]:
    """The moving-average trend, and the mean seasonal effect from the first value's period on."""
    if rate <= 1 or length_of(call("na.omit", starting(x, 1.0, rate))) < 2 * rate:
        raise RError("time series has no or less than 2 periods")
    period = int(rate)
    even = np.ones(period) if rate % 2 else np.array([0.5, *[1.0] * (period - 1), 0.5])
    trend = convolved(x, even / rate if weights is None else weights, 2)
    rest = x - trend if kind == "additive" else x / trend
    figure = np.array([call("mean", rest[at::period], na_rm=True) for at in range(period)])
    middle = call("mean", figure)
    return trend, figure - middle if kind == "additive" else figure / middle


@builtin("decompose")
def decompose(x: Value, type: Seasonality = "additive", filter: Double | None = None) -> Value:
    """Split a seasonal series into trend, seasonal and random parts by moving averages.

    type: whether the parts add or multiply.

    Example:
        decompose(AirPassengers, type = "multiplicative")$figure
    """
    if column_count(x) > 1:
        raise unsupported("decomposing several series at once")
    values = as_doubles(x)
    trend, figure = classical_parts(values, timing(x)[2], type, filter.data if filter else None)
    season = recycle(figure, len(values))
    rest = values - season - trend if type == "additive" else values / season / trend
    parts = {"seasonal": like(x, season), "trend": like(x, trend), "random": like(x, rest)}
    return make_list({"x": x, **parts, "figure": figure, "type": type}, "decomposed.ts")


class Smoother(NamedTuple):
    """One of the local regressions of STL (Cleveland, Cleveland, McRae and Terpenning, 1990)."""

    window: int
    degree: int
    jump: int

    def at(self, y: Array, weights: Array, places: Array, lefts: Array, fallback: Array) -> Array:
        """The fit at each place from the window that starts at its left end."""
        n, size = len(y), min(self.window, len(y))
        near = lefts[:, None] + np.arange(size)
        gaps = np.abs(near - places[:, None])
        reach = gaps.max(axis=1, keepdims=True) + max(self.window - n, 0) // 2
        kernel = 1 - (scaled := gaps / reach) * scaled * scaled
        kernel *= kernel * kernel
        kernel[gaps <= 0.001 * reach], kernel[gaps > 0.999 * reach] = 1, 0
        kernel *= weights[near]
        total = kernel.sum(axis=1, keepdims=True)
        kernel /= total
        if self.degree:
            centre = (kernel * near).sum(axis=1, keepdims=True)
            spread = (kernel * (near - centre) ** 2).sum(axis=1, keepdims=True)
            slope = np.where(
                np.sqrt(spread) > 0.001 * (n - 1), (places[:, None] - centre) / spread, 0
            )
            kernel *= slope * (near - centre) + 1
        return np.where(total[:, 0] > 0, (kernel * y[near]).sum(axis=1), fallback)

    def along(self, y: Array, weights: Array) -> Array:
        """The fit at every `jump`th value, joined by straight lines."""
        n = len(y)
        if n < 2:
            return y
        places = np.arange(0, n, min(self.jump, n - 1))
        lefts = np.clip(places - self.window // 2, 0, max(n - self.window, 0))
        if places[-1] != n - 1:
            places, lefts = np.append(places, n - 1), np.append(lefts, lefts[-1])
        return np.interp(np.arange(n), places, self.at(y, weights, places, lefts, y[places]))

    def beyond(self, y: Array, weights: Array) -> Array:
        """The fit from one step before the values to one step after."""
        inside, lefts = self.along(y, weights), np.array([0, max(len(y) - self.window, 0)])
        before, after = self.at(y, weights, np.array([-1, len(y)]), lefts, inside[[0, -1]])
        return np.concatenate([[before], inside, [after]])


def _robustness(remainder: Array) -> Array:
    sizes = np.abs(remainder)
    limit = 3 * sum(middle_pair(sizes.tolist()))
    weights = np.where(sizes <= 0.999 * limit, (1 - (sizes / limit) ** 2) ** 2, 0.0)
    return np.where(sizes <= 0.001 * limit, 1.0, weights)


def _loess_parts(
    y: Array, period: int, smoothers: list[Smoother], inner: int, outer: int
) -> tuple[Array, Array, Array]:
    of_season, of_trend, of_drift = smoothers
    n = len(y)
    season, trend, weights, cycles = np.zeros(n), np.zeros(n), np.ones(n), np.empty(n + 2 * period)
    for round_ in range(outer + 1):
        if round_:
            weights = _robustness(y - (trend + season))
        for _ in range(inner):
            level = y - trend
            for at in range(period):
                cycles[at::period] = of_season.beyond(level[at::period], weights[at::period])
            drift = cycles
            for size in (period, period, 3):
                drift = np.convolve(drift, np.ones(size), "valid") / size
            season = cycles[period:-period] - of_drift.along(drift, np.ones(n))
            trend = of_trend.along(y - season, weights)
    return season, trend, weights


def _next_odd(number: float) -> int:
    return round(number) | 1


@builtin("stl")
def stl(
    ctx: Context,
    x: Value,
    s_window: Value,
    s_degree: int = 0,
    t_window: float | None = None,
    t_degree: int = 1,
    l_window: float | Missing = MISSING,
    l_degree: int | Missing = MISSING,
    s_jump: float | Missing = MISSING,
    t_jump: float | Missing = MISSING,
    l_jump: float | Missing = MISSING,
    robust: bool = False,
    inner: int | Missing = MISSING,
    outer: int | Missing = MISSING,
    na_action: Value = MISSING,
) -> Value:
    """Split a seasonal series into seasonal, trend and remainder parts by local regression.

    s.window: "periodic" for an unchanging season, or the number of cycles to smooth it over.
    robust: whether outliers count for less.

    Example:
        plot(stl(nottem, "periodic"))
    """
    x = usable(x, na_action)
    if is_matrix(x):
        raise RError("only univariate series are allowed")
    y, rate, periodic = as_doubles(x), timing(x)[2], is_character(s_window)
    if rate < 2 or len(y) <= 2 * rate:
        raise RError("series is not periodic or has less than two periods")
    if periodic and not "periodic".startswith(as_str(s_window)):
        raise RError("unknown string value for s.window")
    if np.isnan(y).any():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    degrees = [0 if periodic else s_degree, t_degree, t_degree if l_degree is MISSING else l_degree]
    for name, degree in zip("stl", degrees, strict=True):
        if degree not in (0, 1):
            raise RError(f"{name}.degree must be 0 or 1")
    span = 10.0 * len(y) + 1 if periodic else as_float(s_window)
    windows = [
        span,
        _next_odd(math.ceil(1.5 * rate / (1 - 1.5 / span))) if t_window is None else t_window,
        _next_odd(rate) if l_window is MISSING else l_window,
    ]
    jumps = [
        math.ceil(window / 10) if jump is MISSING else jump
        for window, jump in zip(windows, (s_jump, t_jump, l_jump), strict=True)
    ]
    smoothers = [
        Smoother(max(3, int(window)) | 1, degree, max(1, int(jump)))
        for window, degree, jump in zip(windows, degrees, jumps, strict=True)
    ]
    inner = (1 if robust else 2) if inner is MISSING else inner
    outer = (15 if robust else 0) if outer is MISSING else outer
    season, trend, weights = _loess_parts(y, int(rate), smoothers, inner, outer)
    if periodic:
        groups = np.unique(periods_of(x), return_inverse=True)[1]
        season = (np.bincount(groups, season) / np.bincount(groups))[groups]
    table = np.column_stack([season, trend, y - season - trend])
    parts = {
        "time.series": like(x, table, ["seasonal", "trend", "remainder"]),
        "weights": weights,
        "call": ctx.match_call(),
        "win": make_named(Double(windows), list("stl")),
        "deg": make_named(Integer(degrees), list("stl")),
        "jump": make_named(Double(jumps), list("stl")),
    }
    return make_list(parts | {"inner": inner, "outer": outer}, "stl")


@builtin("print.stl", visible=False)
def print_stl(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print the parts of a decomposed series."""
    print_call(x, " Call:\n ")
    write("\nComponents\n")
    call("print", field(x, "time.series"), dots)
    return x


@builtin("summary.stl", visible=False)
def summary_stl(object: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print the sizes of the parts of a decomposed series, and the settings used."""
    digits, parts = (
        shown_digits(digits),
        field(object, "time.series"),
    )
    print_call(object, " Call:\n ")
    write("\n Time.series components:\n")
    call("print", call("summary", parts, dots, digits=digits))
    write(" IQR:\n")
    table = as_array(parts)
    ranges = np.array([call("IQR", column) for column in (*table.T, table.sum(axis=1))])
    shares = call("round", 100 * ranges / ranges[-1], 1)
    rows = [call("format", ranges, digits=digits), call("format", shares)]
    titles = ["STL.seasonal", "STL.trend", "STL.remainder", "data"]
    cells = np.array([row.data for row in rows])
    call("print", make_matrix(cells, ["", "   %"], titles), quote=False)
    if (as_doubles(field(object, "weights")) == 1).all():
        write("\n Weights: all == 1\n")
    else:
        write("\n Weights:\n")
        call("print", call("summary", field(object, "weights"), dots, digits=digits))
    write("\n Other components: ")
    call("str", dict(list(fields(object).items())[3:]), give_attr=False)
    return object
