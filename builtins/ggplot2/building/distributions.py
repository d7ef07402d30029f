"""The stats that describe a distribution: counts, bins, densities, boxes and quantiles."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from minir.runtime import call
from minir.values import (
    Array,
    Dots,
    Function,
    List,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    coerce,
    current,
    field,
    is_character,
    names_of,
    recycle,
    unsupported,
    warn,
)

from ...rlang.quosures import as_function
from ...scales.bounds import finite_range
from .scales import Scale
from .tables import Settings, Table, height_of, objects, positions_by, tabled


class Task(NamedTuple):
    """What a stat knows besides the rows of one group."""

    params: Settings
    x: Scale
    y: Scale
    spacing: float
    """The smallest gap between the layer's x values."""


def _weights(data: Table) -> Array:
    return np.nan_to_num(data.get("weight", np.ones(height_of(data))))


def span_of(scale: Scale) -> Array:
    return scale.extent(expand=False) if scale.is_discrete else scale.limits()


def count_values(data: Table, task: Task) -> Table:
    x, which = np.unique(data["x"], return_inverse=True)
    count = np.bincount(which, _weights(data))
    return tabled(
        count=count,
        prop=count / abs(count).sum(),
        x=x,
        width=task.params.number("width", 0.9 * task.spacing),
    )


def count_places(data: Table, task: Task) -> Table:
    places, which = np.unique(data["x"] + 1j * data["y"], return_inverse=True)
    count = np.bincount(which, _weights(data))
    return tabled(x=places.real, y=places.imag, n=count, prop=count / count.sum())


def bin_edges(limits: Array, params: Settings) -> Array:
    low, high = limits
    width, boundary = params.number("binwidth"), params.number("boundary")
    centre, bins = params.number("center"), int(params.number("bins", 30))
    if math.isnan(width):
        if low == high:
            width = 0.1
        elif bins == 1:
            width, boundary = high - low, low
        else:
            width = (high - low) / (bins - 1)
            start = boundary if math.isnan(centre) else centre - width / 2
            if math.isnan(start):
                boundary = low - width / 2
            if (abs(limits % width - start % width) < 1e-12).any():
                width = (high - low) / bins
    if not width > 0:
        raise RError("`binwidth` must be a positive number.")
    if math.isnan(boundary):
        boundary = width / 2 if math.isnan(centre) else centre - width / 2
    origin = boundary + math.floor((low - boundary) / width) * width
    count = math.floor((high + (1 - 1e-8) * width - origin) / width + 1e-10)
    if count > 1e6:
        raise RError(
            "The number of histogram bins must be less than 1,000,000.\nDid you make "
            "`binwidth` too small?"
        )
    return origin + width * np.arange(max(count, 1) + 1)


def _bins_of(x: Array, edges: Array, right: bool = True) -> Array:
    """Each value's bin from 0, or -1; values within rounding error of an edge count as on it."""
    fuzz = np.full(len(edges), 1e-8 * np.median(np.diff(edges)) * (1 if right else -1))
    fuzz[0 if right else -1] *= -1
    found = np.searchsorted(edges + fuzz, x, "left" if right else "right") - 1
    return np.where(found < len(edges) - 1, found, -1)


def histogram(data: Table, task: Task) -> Table:
    params = Settings(task.params)
    for name in ("binwidth", "breaks"):
        if isinstance(params.get(name), Function):
            params[name] = call(params[name], data["x"])
    edges = (
        np.sort(task.x.transform.forward(params.numbers("breaks")))
        if "breaks" in params
        else bin_edges(span_of(task.x), params)
    )
    which = _bins_of(data["x"], edges, params.text("closed", "right") == "right")
    count = np.bincount(which + 1, _weights(data), len(edges))[1:]
    if params.flag("pad"):
        count, edges = np.pad(count, 1), np.pad(edges, 1, "reflect", reflect_type="odd")
    width, x = np.diff(edges), (edges[1:] + edges[:-1]) / 2
    density = count / width / abs(count).sum()
    return tabled(
        count=count,
        x=x,
        xmin=x - width / 2,
        xmax=x + width / 2,
        width=width,
        density=density,
        ncount=count / abs(count).max(),
        ndensity=density / abs(density).max(),
    )


def histogram_2d(data: Table, task: Task) -> Table:
    edges = []
    for at, scale in enumerate((task.x, task.y)):
        each = {
            name: float(recycle(as_doubles(value), 2)[at])
            for name, value in task.params.pick("bins", "binwidth").items()
        }
        edges.append(
            np.arange(len(scale.categories()) + 1) + 0.5
            if scale.is_discrete
            else bin_edges(span_of(scale), Settings(each | {"boundary": 0.0}))
        )
    across, up = edges
    count = np.zeros((len(across) - 1, len(up) - 1))
    np.add.at(count, (_bins_of(data["x"], across), _bins_of(data["y"], up)), _weights(data))
    j, i = np.nonzero(count.T if task.params.flag("drop", True) else np.ones_like(count.T))
    count = count[i, j]
    return tabled(
        x=(across[i] + across[i + 1]) / 2,
        y=(up[j] + up[j + 1]) / 2,
        width=np.diff(across)[i],
        height=np.diff(up)[j],
        count=count,
        ncount=count / count.max(),
        density=count / count.sum(),
    )


def dot_stacks(data: Table, task: Task) -> Table:
    along = task.params.text("binaxis", "x")
    limits = span_of(task.x if along == "x" else task.y)
    width = task.params.number("binwidth", (limits[1] - limits[0]) / 30)
    values, stacks = np.sort(data[along]), []
    if task.params.text("method") == "histodot":
        edges = bin_edges(limits, task.params)
        width = float(edges[1] - edges[0])
        stacks = [
            np.full(len(rows), edges[_bins_of(values[rows[:1]], edges)[0]] + width / 2)
            for rows in positions_by(_bins_of(values, edges))
        ]
        values = values[:0]
    while len(values):
        end = max(1, np.searchsorted(values, values[0] + width))
        stacks.append(values[:end])
        values = values[end:]
    centres = np.concatenate([np.full(len(stack), (stack[0] + stack[-1]) / 2) for stack in stacks])
    count = np.concatenate([np.full(len(stack), len(stack)) for stack in stacks])
    places = {"x": centres, "y": 0.0} if along == "x" else {"x": data["x"].mean(), "y": centres}
    return tabled(
        **places,
        binwidth=width,
        count=count,
        countidx=np.concatenate([np.arange(len(stack)) + 1 for stack in stacks]),
    )


def _density(x: Array, data: Table, params: Settings, limits: Array) -> Table:
    if len(x) < 2:
        warn("Groups with fewer than two data points have been dropped.", None)
        return {}
    bandwidth = params.get("bw", "nrd0")
    if is_character(bandwidth):
        bandwidth = call("bw." + as_str(bandwidth).replace("sj", "SJ"), x)
    weights = _weights(data)
    fit = call(
        "density",
        x,
        weights=weights / weights.sum(),
        bw=bandwidth,
        from_=limits[0],
        to=limits[1],
        **params.pick("adjust", "kernel", "n"),
    )
    density = as_doubles(field(fit, "y"))
    scaled = density / density.max()
    return tabled(
        x=as_doubles(field(fit, "x")),
        density=density,
        scaled=scaled,
        ndensity=scaled,
        count=density * len(x),
        wdensity=density * weights.sum(),
        n=len(x),
    )


def density_curve(data: Table, task: Task) -> Table:
    return _density(
        data["x"],
        data,
        task.params,
        finite_range(data["x"]) if task.params.flag("trim") else span_of(task.x),
    )


def _place_and_width(data: Table, task: Task, share: float) -> tuple[float, float]:
    low, high = finite_range(data["x"]) if "x" in data else (0, 0)
    return (low + high) / 2, (high - low) * 0.9 or task.params.number("width", share * task.spacing)


def violin_outline(data: Table, task: Task) -> Table:
    limits = finite_range(data["y"])
    if not task.params.flag("trim", True) and len(data["y"]) > 1:
        bandwidth = task.params.get("bw", "nrd0")
        limits = limits + np.array([-3, 3]) * as_float(
            call(f"bw.{as_str(bandwidth)}", data["y"]) if is_character(bandwidth) else bandwidth
        )
    curve = _density(data["y"], data, task.params, limits)
    x, width = _place_and_width(data, task, 0.9)
    return curve and curve | tabled(y=curve["x"], x=x, width=width)


def box_statistics(data: Table, task: Task) -> Table:
    if "weight" in data:
        raise unsupported("a weighted box plot")
    y = data["y"]
    _, lower, middle, upper, _ = five = as_doubles(call("quantile", y))
    reach = task.params.number("coef", 1.5) * (upper - lower)
    outside = (y < lower - reach) | (y > upper + reach)
    low, high = finite_range(np.concatenate([five[1:4], y[~outside]]))
    notch = 1.58 * (upper - lower) / math.sqrt(len(y))
    x, width = _place_and_width(data, task, 0.75)
    return (
        tabled(ymin=low, lower=lower, middle=middle, upper=upper, ymax=high)
        | {"outliers": objects([y[outside]])}
        | tabled(
            notchupper=middle + notch,
            notchlower=middle - notch,
            x=x,
            width=width,
            relvarwidth=math.sqrt(len(y)),
        )
    )


def cumulative_shares(data: Table, task: Task) -> Table:
    x = (
        np.linspace(data["x"].min(), data["x"].max(), int(task.params.number("n")))
        if "n" in task.params
        else as_doubles(call("unique", data["x"]))
    )
    if task.params.flag("pad", True):
        x = np.concatenate([[-np.inf], x, [np.inf]])
    order = np.argsort(data["x"])
    totals = np.concatenate([[0], _weights(data)[order].cumsum()])
    shares = totals[np.searchsorted(data["x"][order], x, "right")] / totals[-1]
    return tabled(x=x, y=shares, ecdf=shares)


def call_listed(function: Value, first: Any, others: Value) -> Value:
    """Call a function on a value and a list of further arguments."""
    others = coerce(others, List)
    return call(as_function(function), first, Dots(others.data, names_of(others)))


def _theoretical(shares: Array, params: Settings) -> Array:
    return as_doubles(
        call_listed(
            params.get("distribution", current().builtin("qnorm")), shares, params.get("dparams")
        )
    )


def quantile_pairs(data: Table, task: Task) -> Table:
    shares = task.params.numbers("quantiles", *as_doubles(call("ppoints", len(data["sample"]))))
    return tabled(sample=np.sort(data["sample"]), theoretical=_theoretical(shares, task.params))


def quantile_line(data: Table, task: Task) -> Table:
    shares = task.params.numbers("line.p", 0.25, 0.75)
    x, y = _theoretical(shares, task.params), as_doubles(call("quantile", data["sample"], shares))
    ends = finite_range(quantile_pairs(data, task)["theoretical"])
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return tabled(
        x=ends, y=y[0] + (ends - x[0]) * slope, slope=slope, intercept=y[0] - slope * x[0]
    )
