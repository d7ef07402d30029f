"""Symmetric smoothing kernels."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    field,
    get_attr,
    inherits,
    is_character,
    is_matrix,
    is_numeric,
    make_list,
    make_matrix,
    row_count,
    set_attrs,
)

from ...base.printing import shown_digits
from .filters import convolved
from .times import column_names, columns_of, is_ts, starting, timing


def weights_of(kernel: Value) -> Array:
    """A kernel's weights from `-m` to `m`."""
    if not inherits(kernel, "tskernel"):
        raise RError("'k' is not a kernel")
    half = as_doubles(field(kernel, "coef"))
    return np.concatenate([half[:0:-1], half])


def _from_weights(weights: Array, name: str) -> Value:
    m = len(weights) // 2
    if abs(weights.sum() - 1) > 1e-5:
        raise RError("coefficients do not add to 1")
    return set_attrs(make_list({"coef": weights[m:], "m": m}), {"name": name, "class": "tskernel"})


def _daniell(widths: list[int], modified: bool) -> Array:
    weights = np.ones(1)
    for m in widths:
        flat = np.ones(2 * m + 1)
        flat[[0, -1]] = 0.5 if modified else 1.0
        weights = np.convolve(weights, flat / flat.sum())
    return weights


@builtin("kernel")
def make_kernel(coef: Value, m: Value = 2.0, r: Value = MISSING, name: str = "unknown") -> Value:
    """A smoothing kernel, by name or from its weights at lags 0, 1, ..."""
    if not is_character(coef):
        half = as_doubles(coef)
        if not len(half):
            raise RError("'coef' does not have the correct length")
        return _from_weights(np.concatenate([half[:0:-1], half]), name)
    sizes = as_doubles(m)
    if not is_numeric(m) or not len(sizes) or (sizes != sizes.round()).any() or (sizes < 0).any():
        raise RError("'m' must be numeric with non-negative integers")
    widths, kind = sizes.astype(int).tolist(), as_str(coef)
    listing = ",".join(map(str, widths))
    if kind in ("daniell", "modified.daniell"):
        title = "Daniell" if kind == "daniell" else "mDaniell"
        return _from_weights(_daniell(widths, kind != "daniell"), f"{title}({listing})")
    if kind not in ("dirichlet", "fejer"):
        raise RError("unknown named kernel")
    if r is MISSING:
        raise RError('argument "r" is missing, with no default')
    order, least = as_float(r), int(kind == "fejer")
    if order < least:
        raise RError(f"'r' is less than {least}")
    angles = 2 * np.pi * np.arange(1, widths[0] + 1) / (2 * widths[0] + 1)
    if kind == "fejer":
        half = np.append(order, np.sin(order * angles / 2) ** 2 / np.sin(angles / 2) ** 2 / order)
    else:
        half = np.append(2 * order + 1, np.sin((order + 0.5) * angles) / np.sin(angles / 2))
    weights = np.concatenate([half[:0:-1], half])
    return _from_weights(weights / weights.sum(), f"{kind.title()}({listing},{order:g})")


@builtin("is.tskernel")
def is_kernel(k: Value) -> bool:
    """Whether an object is a smoothing kernel."""
    return inherits(k, "tskernel")


@builtin("df.kernel")
def kernel_freedom(k: Value) -> float:
    """The equivalent degrees of freedom of a kernel."""
    return 2 / (weights_of(k) ** 2).sum()


@builtin("bandwidth.kernel")
def kernel_bandwidth(k: Value) -> float:
    """The equivalent bandwidth of a kernel."""
    weights = weights_of(k)
    return math.sqrt((1 / 12 + (np.arange(len(weights)) - len(weights) // 2) ** 2) @ weights)


@builtin("[.tskernel")
def kernel_at(k: Value, i: Value) -> Value:
    """A kernel's weights at given lags."""
    return call("[", field(k, "coef"), np.abs(as_doubles(i)) + 1)


@builtin("print.tskernel", visible=False)
def print_kernel(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a kernel's weights."""
    weights = weights_of(x)
    lags = call("format", np.arange(len(weights)) - len(weights) // 2)
    texts = call("format", weights, digits=shown_digits(digits))
    write(f"{as_str(get_attr(x, 'name'))} \n")
    call("writeLines", call("paste0", "coef[", lags, "] = ", texts))
    return x


@builtin("kernapply", dispatch="generic")
def kernapply(x: Value, k: Value, circular: bool = False, dots: Dots = NO_DOTS) -> Value:
    """Smooth a series, or another kernel, with a kernel."""
    weights = weights_of(k)
    if is_kernel(x):
        return _from_weights(np.convolve(weights_of(x), weights), "unknown")
    if row_count(x) < len(weights):
        raise RError("'x' is shorter than kernel 'k'")
    lost = 0 if circular else len(weights) // 2
    smooth = convolved(columns_of(x), weights, 2, circular)[lost : row_count(x) - lost]
    if is_ts(x):
        first, _, rate = timing(x)
        return starting(
            smooth if is_matrix(x) else smooth[:, 0], first + 2 * lost / rate, rate, column_names(x)
        )
    return make_matrix(smooth, None, column_names(x)) if is_matrix(x) else smooth[:, 0]
