"""Histograms."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call, choose, invisible, visible
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Function,
    Missing,
    RError,
    Value,
    as_bool,
    as_doubles,
    as_strings,
    default,
    field,
    given_or,
    is_character,
    is_numeric,
    length_of,
    make_list,
    warn,
)

from .forwarding import forward

_RULES = {
    "sturges": "nclass.Sturges",
    "fd": "nclass.FD",
    "freedman-diaconis": "nclass.FD",
    "scott": "nclass.scott",
}
_MOST_BREAKS = 1e6


def _break_points(x: Array, breaks: Value) -> Value:
    if is_character(breaks):
        breaks = call(_RULES[choose(as_strings(breaks)[0].lower(), tuple(_RULES))], x)
    elif isinstance(breaks, Function):
        breaks = call(breaks, x)
    if not is_numeric(breaks):
        raise RError("invalid 'breaks'" if length_of(breaks) > 1 else "invalid number of 'breaks'")
    if length_of(breaks) > 1:
        return call("sort", breaks)
    count = as_doubles(breaks)[0] if length_of(breaks) else 0
    if not 1 <= count < np.inf:
        raise RError("invalid number of 'breaks'")
    if count > _MOST_BREAKS:
        warn(f"'breaks = {count:g}' is too large and set to 1e6")
    return call("pretty", call("range", x), n=min(count, _MOST_BREAKS), min_n=1)


def _bin_counts(x: Array, edges: Array, right: bool, include_lowest: bool, fuzz: float) -> Array:
    widths = np.diff(edges)
    # A value that misses a break only by rounding counts as lying on it.
    scale = (
        np.sort(widths)[len(widths) // 2]
        if len(edges) > 5
        else np.ptp(x)
        if len(edges) <= 3 and len(x)
        else widths[widths > 0].min(initial=np.inf)
    )
    shifts = np.full(len(edges), fuzz * scale * (1 if right else -1))
    if include_lowest:
        shifts[0 if right else -1] *= -1
    ordered = np.sort(x)
    below = np.searchsorted(ordered, edges + shifts, "right" if right else "left")
    if include_lowest:
        at = 0 if right else -1
        below[at] = np.searchsorted(ordered, (edges + shifts)[at], "left" if right else "right")
    return np.diff(below)


@builtin("hist", dispatch="generic", visible=None)
def hist(
    ctx: Context,
    x: Value,
    breaks: Value | Missing = MISSING,
    freq: bool | None = None,
    probability: bool | Missing = MISSING,
    include_lowest: bool = True,
    right: bool = True,
    fuzz: float = 1e-7,
    density: Value = None,
    angle: Value = 45.0,
    col: Value = "lightgray",
    border: Value = None,
    main: Value | Missing = MISSING,
    xlim: Value = None,
    ylim: Value = None,
    xlab: Value | Missing = MISSING,
    ylab: Value | Missing = MISSING,
    axes: bool = True,
    plot: bool = True,
    labels: Value = False,
    nclass: Value = None,
    warn_unused: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """Count numbers in bins, and draw the counts as bars.

    x: the numbers.
    breaks: about how many bins, their edges, or "Sturges", "Scott" or "FD".
    freq: FALSE to draw densities, whose bars have a total area of 1.
    right: whether a bin includes its right edge.

    Example:
        hist(faithful$waiting, breaks = 20, main = "Old Faithful")
    """
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    numbers = as_doubles(x)
    numbers = numbers[np.isfinite(numbers)]
    if breaks is not MISSING and nclass is not None:
        warn("'nclass' not used when 'breaks' is specified")
    chosen = _break_points(numbers, given_or(breaks, default(nclass, "Sturges")))
    edges = as_doubles(chosen)
    widths = np.diff(edges)
    even = bool(np.ptp(widths) < 1e-7 * np.ptp(edges))
    if freq is not None and probability is not MISSING and freq == probability:
        raise RError("'probability' is an alias for '!freq', however they differ.")
    if not include_lowest and length_of(breaks) < 2:
        warn("'include.lowest' ignored as 'breaks' is not a vector")
        include_lowest = True
    counts = _bin_counts(numbers, edges, right, include_lowest, fuzz)
    if counts.sum() < len(numbers):
        raise RError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    parts = {"breaks": chosen, "counts": counts, "density": counts / (len(numbers) * widths)}
    parts |= {"mids": 0.5 * (edges[1:] + edges[:-1]), "xname": ctx.label("x"), "equidist": even}
    result = make_list(parts, "histogram")
    looks = {"density": density, "angle": angle, "col": col, "border": border, "main": main}
    looks |= {
        "xlim": xlim,
        "ylim": ylim,
        "xlab": xlab,
        "ylab": ylab,
        "axes": axes,
        "labels": labels,
    }
    if plot:
        freq = default(freq, even if probability is MISSING else not probability)
        forward("plot.histogram", result, dots, freq=freq, **looks)
        return invisible(result)
    unused = [f"‘{name}’" for name in ("freq", "probability", *looks) if ctx.supplied(name)]
    unused += ["‘...’"] * bool(dots)
    if unused and warn_unused:
        subject = "arguments {} are" if len(unused) > 1 else "argument {} is"
        warn(subject.format(", ".join(unused)) + " not made use of")
    return visible(result)


@builtin("plot.histogram", visible=False)
def plot_histogram(
    x: Value,
    freq: bool | Missing = MISSING,
    density: Value = None,
    angle: Value = 45.0,
    col: Value = "lightgray",
    border: Value = None,
    lty: Value = None,
    main: Value | Missing = MISSING,
    sub: Value = None,
    xlab: Value | Missing = MISSING,
    ylab: Value | Missing = MISSING,
    xlim: Value = None,
    ylim: Value = None,
    log: str = "",
    axes: bool = True,
    labels: Value = False,
    add: bool = False,
    ann: bool = True,
    dots: Dots = NO_DOTS,
) -> None:
    """Draw the result of `hist`."""
    even = as_bool(field(x, "equidist", True))
    freq = default(freq, even)
    if freq and not even:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    edges, heights = (
        as_doubles(field(x, "breaks")),
        as_doubles(field(x, "counts" if freq else "density")),
    )
    if len(edges) != len(heights) + 1:
        raise RError("'x' is wrongly structured")
    floor = heights[heights > 0].min() / 2 if "y" in log else 0.0
    if not add:
        name = "\n".join(as_strings(field(x, "xname")))
        forward("plot.new")
        forward(
            "plot.window",
            default(xlim, edges[[0, -1]]),
            default(ylim, (floor, heights.max())),
            log,
            dots,
        )
        if ann:
            titles = {"main": given_or(main, f"Histogram of {name}"), "xlab": given_or(xlab, name)}
            forward(
                "title",
                dots,
                sub=sub,
                ylab=given_or(ylab, "Frequency" if freq else "Density"),
                **titles,
            )
        if axes:
            forward("axis", 1, dots)
            ticks = as_doubles(forward("axTicks", 2))
            forward("axis", 2, dots, at=ticks[ticks == ticks.round()] if freq else None)
    forward(
        "rect",
        edges[:-1],
        floor,
        edges[1:],
        heights,
        col=col,
        border=border,
        angle=angle,
        density=density,
        lty=lty,
    )
    if is_character(labels) or as_bool(labels):
        texts = labels if is_character(labels) else heights.round(3)
        forward("text", field(x, "mids"), heights, labels=texts, adj=(0.5, -0.5))


@builtin("lines.histogram", visible=False)
def lines_histogram(x: Value, dots: Dots = NO_DOTS) -> None:
    """Add the bars of a histogram to the plot."""
    forward("plot.histogram", x, dots, add=True)
