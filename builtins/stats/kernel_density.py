"""Kernel density estimates and their bandwidths."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import Builtin, Context, builtin, call, generic, write_lines
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    field,
    fields,
    is_character,
    is_numeric,
    length_of,
    make_frame,
    make_list,
    warn,
)

from .covariance import variance_of
from .htest import data_name
from .quantiles import interquartile_range
from .roots import find_root

Kernel = Literal[
    "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine", "optcosine"
]
_PI = math.pi
_KERNELS: dict[str, tuple[float, Callable[[Array], Array], float]] = {
    # The half-width of the kernel of unit variance, its shape on (-1, 1), and its roughness.
    "epanechnikov": (math.sqrt(5), lambda u: 0.75 * (1 - u * u), 3 / 5),
    "rectangular": (math.sqrt(3), lambda u: np.full(len(u), 0.5), 1 / 2),
    "triangular": (math.sqrt(6), lambda u: 1 - u, 2 / 3),
    "biweight": (math.sqrt(7), lambda u: 15 / 16 * (1 - u * u) ** 2, 5 / 7),
    "cosine": (1 / math.sqrt(1 / 3 - 2 / _PI**2), lambda u: (1 + np.cos(_PI * u)) / 2, 3 / 4),
    "optcosine": (
        1 / math.sqrt(1 - 8 / _PI**2),
        lambda u: _PI / 4 * np.cos(_PI * u / 2),
        _PI**2 / 16,
    ),
    "gaussian": (1.0, lambda u: np.exp(-u * u / 2) / math.sqrt(2 * _PI), 0.5 / math.sqrt(_PI)),
}
_RULES = {"nrd0": "bw.nrd0", "nrd": "bw.nrd", "ucv": "bw.ucv", "bcv": "bw.bcv"}


def _spread(x: Double, quartile_ratio: float) -> tuple[float, float]:
    """The standard deviation, and the smaller of it and its estimate from the quartiles."""
    if len(x) < 2:
        raise RError("need at least 2 data points")
    sd = math.sqrt(variance_of(x.data))
    return sd, min(sd, interquartile_range(x) / quartile_ratio)


@builtin("bw.nrd0")
def bw_nrd0(x: Double) -> float:
    """Silverman's rule of thumb for a bandwidth."""
    sd, spread = _spread(x, 1.34)
    return 0.9 * (spread or sd or abs(x.data[0]) or 1) * len(x) ** -0.2


@builtin("bw.nrd")
def bw_nrd(x: Double) -> float:
    """Scott's rule of thumb for a bandwidth."""
    return 1.06 * _spread(x, 1.34)[1] * len(x) ** -0.2


def _pair_sum(x: Array, bins: int) -> Callable[[float, Callable[[Array], Array]], float]:
    """Sums a function of the squared distance in bandwidths over all pairs, on binned data."""
    if not np.isfinite(x).all():
        raise RError(f"non-finite x[{np.isfinite(x).argmin() + 1}] in bandwidth calculation")
    width = np.ptp(x) * 1.01 / bins
    if not width:
        raise RError("data are constant in bandwidth calculation")
    cells = np.trunc(x / width).astype(int)
    sizes = np.bincount(cells - cells.min()).astype(float)
    pairs = np.correlate(sizes, sizes, "full")[len(sizes) - 1 :]
    pairs[0] = (pairs[0] - len(x)) / 2

    def total(h: float, term: Callable[[Array], Array]) -> float:
        squares = (np.arange(len(pairs)) * width / h) ** 2
        return np.sum(term(squares) * pairs, where=squares < 1000)

    return total


def _cross_validated(
    x: Double, nb: int, lower: Value, upper: Value, tol: Value, biased: bool
) -> float:
    n, widest = len(x), 1.144 * _spread(x, 1)[0] * len(x) ** -0.2
    total = _pair_sum(x.data, nb)
    lower, upper = (
        0.1 * widest if lower is MISSING else lower,
        widest if upper is MISSING else upper,
    )
    tol = 0.1 * lower if tol is MISSING else tol

    def criterion(h: float) -> float:
        if biased:
            pairs = total(h, lambda d: np.exp(-d / 4) * (d * d - 12 * d + 12)) / 64
        else:
            pairs = total(h, lambda d: np.exp(-d / 4) - math.sqrt(8) * np.exp(-d / 2))
        return (0.5 + pairs / n) / (n * h * math.sqrt(_PI))

    best = field(call("optimize", Builtin(criterion), Double([lower, upper]), tol=tol), "minimum")
    if not lower + tol <= best <= upper - tol:
        warn("minimum occurred at one end of the range")
    return best


@builtin("bw.ucv", "bw.bcv")
def bw_cross_validation(
    ctx: Context,
    x: Double,
    nb: int = 1000,
    lower: float | Missing = MISSING,
    upper: float | Missing = MISSING,
    tol: float | Missing = MISSING,
) -> float:
    """A bandwidth by unbiased or by biased cross-validation."""
    return _cross_validated(x, nb, lower, upper, tol, ctx.generic == "bw.bcv")


@builtin("bw.SJ")
def bw_sheather_jones(
    x: Double,
    nb: int = 1000,
    lower: float | Missing = MISSING,
    upper: float | Missing = MISSING,
    method: Literal["ste", "dpi"] = "ste",
    tol: float | Missing = MISSING,
) -> float:
    """Sheather and Jones' (1991) bandwidth, from estimates of the density's derivatives."""
    n, scale, total = len(x), _spread(x, 1.349)[1], _pair_sum(x.data, nb)
    divisor, constant = n * (n - 1) * math.sqrt(2 * _PI), 1 / (2 * math.sqrt(_PI) * n)

    def second(h: float) -> float:
        return (2 * total(h, lambda d: np.exp(-d / 2) * (d * d - 6 * d + 3)) + 3 * n) / (
            divisor * h**5
        )

    pilot = 1.23 * scale * n ** (-1 / 9)
    sixth = total(pilot, lambda d: np.exp(-d / 2) * (d**3 - 15 * d * d + 45 * d - 15))
    third = (15 * n - 2 * sixth) / np.float64(divisor * pilot**7)
    if not 0 < third < math.inf:
        raise RError("sample is too sparse to find TD", None)
    if method == "dpi":
        return (constant / second((2.394 / (n * third)) ** (1 / 7))) ** 0.2
    alpha = 1.357 * (second(1.24 * scale * n ** (-1 / 7)) / third) ** (1 / 7)

    def excess(h: float) -> float:
        return (constant / second(alpha * h ** (5 / 7))) ** 0.2 - h

    widest, free = 1.144 * scale * n**-0.2, lower is MISSING or upper is MISSING
    ends = [0.1 * widest if lower is MISSING else lower, widest if upper is MISSING else upper]
    for attempt in range(100):
        if excess(ends[0]) * excess(ends[1]) <= 0:
            return find_root(
                excess, ends[0], ends[1], tol=0.1 * ends[0] if tol is MISSING else tol
            ).x
        if not free:
            break
        ends = [ends[0] / 1.2, ends[1]] if attempt % 2 else [ends[0], ends[1] * 1.2]
    raise RError("no solution in the specified range of bandwidths")


def _bandwidth(rule: Value, x: Array) -> float:
    if not is_character(rule):
        if length_of(rule) > 1:
            raise RError("the condition has length > 1", hint="density() takes one sample.")
        return as_float(rule, "bw")
    if len(x) < 2:
        raise RError("need at least 2 points to select a bandwidth automatically")
    name = as_str(rule).lower()
    if name in ("sj", "sj-ste", "sj-dpi"):
        return bw_sheather_jones(Double(x), method="dpi" if name == "sj-dpi" else "ste")
    if name not in _RULES:
        raise RError("unknown bandwidth rule")
    return call(_RULES[name], x)


@generic("density")
def density(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A smooth estimate of the distribution that a sample comes from.

    x: the values.
    ...: the bandwidth `bw`, a multiplier `adjust` for it, `kernel`, `from`, `to`, `na.rm`.

    Example:
        density(faithful$eruptions)
    """


@builtin("density.default")
def density_default(
    ctx: Context,
    x: Value = MISSING,
    bw: Value = MISSING,
    adjust: float = 1.0,
    kernel: Kernel = "gaussian",
    weights: Double | None = None,
    window: Kernel = "gaussian",
    width: Value = MISSING,
    give_Rkern: bool = False,
    subdensity: bool = False,
    warnWbw: bool | Missing = MISSING,
    n: int = 512,
    from_: float | Missing = MISSING,
    to: float | Missing = MISSING,
    cut: float = 3.0,
    ext: float = 4.0,
    old_coords: bool = False,
    na_rm: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Spread the data over a grid and smooth it by the fast Fourier transform."""
    kernel = kernel if ctx.supplied("kernel") else window
    reach, shape, roughness = _KERNELS[kernel]
    if give_Rkern:
        return roughness / reach
    if not is_numeric(x):
        raise RError("argument 'x' must be numeric")
    values = as_doubles(x)
    if weights is not None and len(weights) != len(values):
        raise RError("'x' and 'weights' have unequal length")
    present, finite = ~np.isnan(values), np.isfinite(values)
    if not na_rm and not present.all():
        raise RError("'x' contains missing values")
    masses = np.full(len(values), 1 / max(present.sum(), 1)) if weights is None else weights.data
    if weights is not None:
        if not np.isfinite(masses[present]).all():
            raise RError("'weights' must all be finite")
        if (masses < 0).any():
            raise RError("'weights' must not be negative")
        if abs(masses.sum() - 1) < 1.5e-8:
            masses = masses / masses[present].sum()
        elif not subdensity:
            warn("sum(weights) != 1  -- will not get true density")
    values, masses = values[finite], masses[finite]
    if bw is MISSING and is_numeric(width):
        bw = as_float(width) / (4 if kernel == "gaussian" else 2 * reach)
    bw = bw if bw is not MISSING else "nrd0" if width is MISSING else width
    if (
        is_character(bw)
        and weights is not None
        and (np.ptp(masses) > 0 if warnWbw is MISSING else warnWbw)
    ):
        warn("Selecting bandwidth *not* using 'weights'")
    bw = adjust * _bandwidth(bw, values)
    if not 0 < bw < math.inf:
        raise RError("'bw' is not positive." if bw <= 0 else "non-finite 'bw'")
    start = values.min(initial=math.inf) - cut * bw if from_ is MISSING else from_
    end = values.max(initial=-math.inf) + cut * bw if to is MISSING else to
    if not math.isfinite(start + end):
        raise RError(f"non-finite '{'to' if math.isfinite(start) else 'from'}'")
    if n < 0:
        raise RError("'length.out' must be a non-negative number")
    size, low, high = 1 << (max(n, 512) - 1).bit_length(), start - ext * bw, end + ext * bw
    places = np.clip((values - low) / ((high - low) / (size - 1)), -1, size) + 1
    cells, shares = np.floor(places).astype(int), places % 1
    binned = np.bincount(cells, masses * (1 - shares), size + 3) + np.bincount(
        cells + 1, masses * shares, size + 3
    )
    step = (high - low) * (2 / (2 * size - 1) if old_coords else 1 / (size - 1))
    u = np.minimum(np.arange(2 * size), np.arange(2 * size, 0, -1)) * step / (bw * reach)
    heights = np.where((u < 1) | (kernel == "gaussian"), shape(u), 0) / (bw * reach)
    smooth = np.fft.irfft(np.fft.rfft(binned[1 : size + 1], 2 * size) * np.fft.rfft(heights))[:size]
    grid = np.linspace(start, end, n)
    parts = {"x": grid, "y": np.interp(grid, np.linspace(low, high, size), np.maximum(smooth, 0))}
    parts |= {"bw": bw, "n": int(present.sum()), "old.coords": old_coords, "call": ctx.match_call()}
    return make_list(parts | {"data.name": data_name(ctx, "x"), "has.na": False}, "density")


@builtin("print.density", visible=False)
def print_density(x: Value, digits: Value = None, dots: Dots = NO_DOTS) -> Value:
    """Print a density estimate's call, bandwidth and a summary of its curve."""
    parts = fields(x)
    bandwidth = call("formatC", parts["bw"], digits=digits)
    source = f"Data: {as_str(parts['data.name'])} ({as_str(parts['n'])} obs.);"
    write_lines("", "Call:", "\t" + "".join(as_strings(call("deparse", parts["call"]))), "")
    write_lines(f"{source}\tBandwidth 'bw' = {bandwidth}", "")
    call(
        "print",
        call("summary", make_frame({"x": parts["x"], "y": parts["y"]})),
        dots,
        digits=digits,
    )
    return x
