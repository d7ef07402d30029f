"""Autocorrelations, partial autocorrelations and cross-correlations."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Context, Promise, builtin, call, invisible, match_function, visible, write
from minir.values import (
    MISSING,
    NA_INT,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    RError,
    Symbol,
    Value,
    as_array,
    as_doubles,
    as_str,
    as_strings,
    box,
    current,
    field,
    fields,
    is_matrix,
    is_numeric,
    make_array,
    make_call,
    make_list,
    make_named,
    row_count,
)

from .arma import levinson, nonsingular, partials_of
from .times import as_ts, column_names, columns_of, timing
from .windows import bound


def usable(x: Value, na_action: Value) -> Value:
    """A numeric series, after the treatment of missing values (by default, an error)."""
    action = "na.fail" if na_action is MISSING else match_function(na_action, current().calling_env)
    series = as_ts(call("as.ts", x))
    x = call(action, Promise(make_call("as.ts", Symbol("x")), current().calling_env, series))
    if not is_numeric(x):
        raise RError("'x' must be numeric")
    return x


def centred(values: Array) -> Array:
    return values - np.nanmean(values, axis=0, dtype=np.longdouble).astype(float)


def sample_covariances(values: Array, last: int) -> Array:
    """At [lag, i, j], the mean product of series i with series j `lag` steps earlier."""
    n, present = len(values), ~np.isnan(values)
    filled = np.where(present, values, 0.0)
    sums = np.array([filled[lag:].T @ filled[: n - lag] for lag in range(last + 1)])
    if present.all():
        return sums / n
    seen = present.astype(float)
    pairs = np.array([seen[lag:].T @ seen[: n - lag] for lag in range(last + 1)])
    return np.where(pairs > 0, sums / (pairs + np.arange(last + 1)[:, None, None]), NA_REAL)


def lengthened(forward: Array, backward: Array, ahead: Array, behind: Array) -> tuple[Array, Array]:
    """Forward and backward vector autoregressions one order up, given their last coefficients."""
    return (
        np.concatenate([forward - ahead @ backward[::-1], [ahead]]),
        np.concatenate([backward - behind @ forward[::-1], [behind]]),
    )


def whittle(covariances: Array) -> tuple[list[Array], list[Array]]:
    """Whittle's recursion: the vector autoregression of each order, and its error variance."""
    forward = backward = np.zeros((0, *covariances.shape[1:]))
    fits, variances, reverse = [forward], [covariances[0]], covariances[0]
    for order in range(1, len(covariances)):
        gap = covariances[order] - (forward @ covariances[order - 1 : 0 : -1]).sum(axis=0)
        ahead, behind = gap @ np.linalg.inv(reverse), gap.T @ np.linalg.inv(variances[-1])
        forward, backward = lengthened(forward, backward, ahead, behind)
        fits.append(forward)
        variances.append(variances[-1] - ahead @ gap.T)
        reverse = reverse - behind @ gap
    return fits, variances


def _estimates(x: Value, lag_max: float | None, kind: str, demean: bool) -> tuple[Array, Array]:
    values = columns_of(x)
    (n, width), first = values.shape, int(kind == "partial")
    last = math.floor(10 * (math.log10(n) - math.log10(width))) if lag_max is None else lag_max
    last = int(min(n - 1, max(last, -1)))
    if last < first:
        raise RError(f"'lag.max' must be at least {first}")
    table = sample_covariances(centred(values) if demean else values, last)
    if kind == "correlation":
        spread = np.sqrt(table[0].diagonal())
        table = np.clip(table / np.outer(spread, spread), -1, 1) if n > 1 else np.ones_like(table)
    elif kind == "partial" and width == 1:
        table = partials_of(levinson(table.ravel())).reshape(-1, 1, 1)
    elif kind == "partial":
        if np.isnan(values).any():
            raise RError("NAs in 'x'")
        with nonsingular():
            table = partials_of(whittle(table)[0])
    signs = np.where(np.tri(width, k=-1), -1.0, 1.0)
    return table, np.arange(first, last + 1)[:, None, None] * (signs / timing(x)[2])


def _reported(
    x: Value, table: Array, lags: Array, kind: str, label: str, plot: bool, dots: Dots
) -> Value:
    names = column_names(x)
    parts = {"acf": table, "type": kind, "n.used": row_count(x), "lag": lags, "series": label}
    result = make_list(parts | {"snames": names and Character(names)}, "acf")
    if not plot:
        return visible(result)
    call("plot", result, dots)
    return invisible(result)


@builtin("acf", visible=None)
def acf(
    ctx: Context,
    x: Value,
    lag_max: float | None = None,
    type: Literal["correlation", "covariance", "partial"] = "correlation",
    plot: bool = True,
    na_action: Value = MISSING,
    demean: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of a series with its own past, at each lag.

    lag.max: the largest lag.
    plot: whether to draw the correlations instead of printing them.

    Example:
        acf(lh, lag.max = 5, plot = FALSE)
    """
    x = usable(x, na_action)
    return _reported(x, *_estimates(x, lag_max, type, demean), type, ctx.label("x"), plot, dots)


@builtin("pacf", dispatch="generic", visible=None)
def pacf(
    ctx: Context,
    x: Value,
    lag_max: float | None = None,
    plot: bool = True,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of a series with its past at each lag, given the lags between."""
    return acf(ctx, x, lag_max, "partial", plot, na_action, True, dots)


@builtin("ccf", visible=None)
def ccf(
    ctx: Context,
    x: Value,
    y: Value,
    lag_max: float | None = None,
    type: Literal["correlation", "covariance"] = "correlation",
    plot: bool = True,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The correlation of `x` at each lag with `y`."""
    if is_matrix(x) or is_matrix(y):
        raise RError("univariate time series only")
    pair = usable(bound(Dots([as_ts(x), as_ts(y)], ["x", "y"]), False), na_action)
    table, lags = (
        np.concatenate([part[:0:-1, 1, 0], part[:, 0, 1]]).reshape(-1, 1, 1)
        for part in _estimates(pair, lag_max, type, True)
    )
    found = fields(_reported(pair, table, lags, type, "X", False, dots))
    result = make_list(found | {"snames": f"{ctx.label('x')} & {ctx.label('y')}"}, "acf")
    if not plot:
        return result
    call("plot", result, dots)
    return invisible(result)


@builtin("[.acf")
def subset_acf(x: Value, i: Value = MISSING, j: Value = MISSING) -> Value:
    """The correlations at chosen lags, of chosen series."""
    parts = fields(x)
    rows = i if i is MISSING else call("match", i, as_array(parts["lag"])[:, 0, 0], NA_INT)
    for name in ("acf", "lag"):
        parts[name] = call("[", parts[name], rows, j, j, drop=False)
    return make_list(parts, "acf")


@builtin("print.acf", visible=False)
def print_acf(x: Value, digits: int = 3, dots: Dots = NO_DOTS) -> Value:
    """Print correlations by lag."""
    kind, table, lags = as_str(field(x, "type")), field(x, "acf"), field(x, "lag")
    title = "Partial autocorrelations" if kind == "partial" else f"Auto{kind}s"
    write(f"\n{title} of series ‘{as_str(field(x, 'series'))}’, by lag\n\n")
    table = table if kind == "covariance" else call("round", table, digits)
    labels, shape = as_strings(call("format", lags, digits=3)), as_array(table).shape
    if shape[1] == 1:
        call("print", make_named(as_doubles(table), labels), dots, digits=digits)
        return x
    cells = call("paste0", call("format", table, dots), " (", Character(labels), ")")
    names = as_strings(field(x, "snames"))
    layout = np.reshape(box(cells).data, shape, order="F")
    call("print", make_array(layout, [[""] * shape[0], names, names]), dots, quote=False)
    return x
