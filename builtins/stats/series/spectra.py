"""Estimating the spectral density of a series."""

from __future__ import annotations

import math
from typing import Any, Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, invisible, visible
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    List,
    RError,
    Symbol,
    Value,
    as_doubles,
    as_float,
    as_int,
    box,
    field,
    inherits,
    is_numeric,
    length_of,
    make_list,
    recycle,
)

from .correlation import usable
from .kernels import is_kernel, kernel_bandwidth, kernel_freedom, make_kernel, weights_of
from .times import column_names, columns_of, timing


def tapered(values: Array, shares: Array) -> Array:
    """Columns with a share of each end damped by a cosine bell."""
    if not ((shares >= 0) & (shares <= 0.5)).all():
        raise RError("'p' must be between 0 and 0.5")
    if len(shares) not in (1, values.shape[1]):
        raise RError("length of 'p' must be 1 or equal the number of columns of 'x'")
    result, n = values.copy(), len(values)
    for column, share in zip(result.T, recycle(shares, values.shape[1]), strict=True):
        m = math.floor(n * share)
        bell = 0.5 * (1 - np.cos(np.pi * np.arange(1, 2 * m, 2) / (2 * m)))
        column[:m] *= bell
        column[n - m :] *= bell[::-1]
    return result


@builtin("spec.taper")
def spec_taper(x: Value, p: Value = 0.1) -> Value:
    """Damp both ends of a series with a cosine bell."""
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    return Double(tapered(columns_of(x), as_doubles(p)).ravel(order="F"), box(x).attrs)


def _reported(parts: dict[str, Any], plot: bool, dots: Dots) -> Value:
    result = make_list(parts, "spec")
    if not plot:
        return visible(result)
    call("plot", result, dots)
    return invisible(result)


def _circular_smooth(values: Array, weights: Array) -> Array:
    if len(values) < len(weights):
        raise RError("'x' is shorter than kernel 'k'")
    shifts = range(-(len(weights) // 2), len(weights) // 2 + 1)
    total = np.zeros_like(values)
    for shift, weight in zip(shifts, weights, strict=True):
        total += weight * np.roll(values, shift, axis=0)
    return total


@builtin("spec.pgram", visible=None)
def spec_pgram(
    ctx: Context,
    x: Value,
    spans: Value = None,
    kernel: Value = None,
    taper: float = 0.1,
    pad: float = 0.0,
    fast: bool = True,
    demean: bool = False,
    detrend: bool = True,
    plot: bool = True,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """Estimate a spectrum by the periodogram, smoothed if `spans` or `kernel` is given."""
    x = usable(x, na_action)
    values, rate = columns_of(x), timing(x)[2]
    if spans is not None:
        kernel = (
            spans
            if is_kernel(spans)
            else make_kernel("modified.daniell", Double(as_doubles(spans) // 2))
        )
    if kernel is not None and not is_kernel(kernel):
        raise RError("must specify 'spans' or a valid kernel")
    n, width = values.shape
    if detrend or demean:
        values = values - values.mean(axis=0)
    if detrend:
        times = np.arange(n) - (n - 1) / 2
        values = values - np.outer(times, times @ values) / (times @ times)
    size = n + int(n * pad)
    size = as_int(call("nextn", size)) if fast else size
    waves = np.fft.fft(tapered(values, np.array([taper])), size, axis=0)
    power = waves[:, :, None] * waves[:, None, :].conj() / (n * rate)
    power[0] = 0.5 * (power[1 % size] + power[-1])
    freedom, bandwidth = 2.0, math.sqrt(1 / 12)
    if kernel is not None:
        power = _circular_smooth(power, weights_of(kernel))
        freedom, bandwidth = kernel_freedom(kernel), kernel_bandwidth(kernel)
    power, (later, earlier) = power[1 : size // 2 + 1], np.tril_indices(width, -1)
    own, cross = np.real(power.diagonal(axis1=1, axis2=2)), power[:, earlier, later]
    squares, fourths = 1 - 5 / 8 * taper * 2, 1 - 93 / 128 * taper * 2
    names = column_names(x)
    parts = {
        "freq": rate / size + np.arange(size // 2) * (rate / size),
        "spec": (own if width > 1 else own[:, 0]) / squares,
        "coh": np.abs(cross) ** 2 / (own[:, earlier] * own[:, later]) if width > 1 else None,
        "phase": np.angle(cross) if width > 1 else None,
        "kernel": kernel,
        "df": freedom / (fourths / squares**2) * (n / size),
        "bandwidth": bandwidth * rate / size,
        "n.used": size,
        "orig.n": n,
        "series": ctx.label("x"),
        "snames": names and Character(names),
        "method": "Raw Periodogram" if kernel is None else "Smoothed Periodogram",
    }
    return _reported(
        parts | {"taper": taper, "pad": pad, "detrend": detrend, "demean": demean}, plot, dots
    )


@builtin("spec.ar", visible=None)
def spec_ar(
    ctx: Context,
    x: Value,
    n_freq: int = 500,
    order: Value = None,
    plot: bool = True,
    na_action: Value = MISSING,
    method: str = "yule-walker",
    dots: Dots = NO_DOTS,
) -> Value:
    """Estimate a spectrum by that of a fitted autoregression."""
    fit = x
    if not isinstance(x, List):
        fit = call(
            "ar", x, order is None, order, method, na_action=na_action, series=ctx.label("x")
        )
    if not inherits(fit, "ar"):
        raise RError("'x' must be a time series or an ar() fit")
    if length_of(field(fit, "var.pred")) > 1:
        raise RError("multivariate case is not implemented yet")
    ar, rate = as_doubles(field(fit, "ar")), as_float(field(fit, "frequency"))
    cycles = as_doubles(call("seq", 0.0, 0.5, length_out=n_freq))
    response = 1 - np.exp(-2j * np.pi * np.outer(cycles, np.arange(1, len(ar) + 1))) @ ar
    density = as_float(field(fit, "var.pred")) / (rate * np.abs(response) ** 2)
    parts = {"freq": cycles * rate, "spec": density[:, None] if len(ar) else density}
    parts |= dict.fromkeys(("coh", "phase", "n.used"))
    return _reported(
        parts | {"series": field(fit, "series"), "method": f"AR ({len(ar)}) spectrum "}, plot, dots
    )


@builtin("spectrum", visible=None)
def spectrum(
    ctx: Context, x: Value, dots: Dots = NO_DOTS, method: Literal["pgram", "ar"] = "pgram"
) -> Value:
    """Estimate and plot how a series' variance is spread over frequencies."""
    return call(f"spec.{method}", Promise(Symbol("x"), ctx.env, x), dots)
