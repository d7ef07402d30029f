"""The numbers behind histograms and box plots."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import builtin, call
from minir.values import (
    NA_REAL,
    Array,
    Atomic,
    Double,
    RError,
    Value,
    as_doubles,
    as_float,
    is_character,
    is_factor,
    length_of,
    make_named,
    names_of,
)


@builtin("nclass.Sturges")
def nclass_sturges(x: Value) -> Value:
    """Sturges' number of histogram bins."""
    return np.ceil(np.log2(length_of(x)) + 1)


@builtin("nclass.scott")
def nclass_scott(x: Double) -> Value:
    """Scott's number of histogram bins."""
    width = 3.5 * math.sqrt(as_float(call("var", x.data))) * np.power(len(x), -1 / 3)
    return max(1.0, np.ceil(np.ptp(x.data) / width)) if width > 0 else 1


@builtin("nclass.FD")
def nclass_fd(x: Double, digits: int = 5) -> Value:
    """Freedman and Diaconis' number of histogram bins."""
    if not len(x):
        raise RError("'x' is empty")
    rounded, tail = as_doubles(call("signif", x.data, digits)), 1 / 4
    width = 2 * np.ptp(np.quantile(rounded, [tail, 1 - tail]))
    while width == 0 and (tail := tail / 2) >= 1 / 512:
        width = np.ptp(np.quantile(rounded, [tail, 1 - tail])) / (1 - 2 * tail)
    width = width or 3.5 * math.sqrt(as_float(call("var", x.data)))
    return np.ceil(np.ptp(x.data) / width * len(x) ** (1 / 3)) if width > 0 else 1


def box_summary(numbers: Array, coef: float) -> tuple[Array, int, Array, Array]:
    """The whiskers, hinges and median; the count; the notch's ends; and where the outliers are."""
    if coef < 0:
        raise RError("'coef' must not be negative")
    present = ~np.isnan(numbers)
    count = int(present.sum())
    stats = (
        np.array(as_doubles(call("fivenum", numbers[present]))) if count else np.full(5, NA_REAL)
    )
    spread = stats[3] - stats[1]
    beyond = (numbers < stats[1] - coef * spread) | (numbers > stats[3] + coef * spread)
    beyond = (np.isinf(numbers) if np.isnan(spread) else beyond) & (coef > 0)
    if beyond.any() and (inside := numbers[present & ~beyond]).size:
        stats[[0, 4]] = inside.min(), inside.max()
    return (
        stats,
        count,
        stats[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(count),
        np.flatnonzero(beyond),
    )


@builtin("boxplot.stats")
def boxplot_stats(x: Atomic, coef: float = 1.5, do_conf: bool = True, do_out: bool = True) -> Value:
    """The numbers that a box plot shows: whiskers, hinges and median, and the outliers."""
    if is_character(x) or is_factor(x):
        raise RError("non-numeric argument to binary operator")
    stats, count, notch, beyond = box_summary(as_doubles(x), coef)
    outliers = call("[", x, beyond + 1) if do_out and coef else Double([])
    stats = make_named(stats, names_of(call("fivenum", x)) if names_of(x) else None)
    return {"stats": stats, "n": count, "conf": notch if do_conf else None, "out": outliers}
