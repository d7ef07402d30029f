"""Variances, covariances and correlations."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from minir.runtime import REQUIRED, builtin, call, match_choice
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    box,
    dimnames_of,
    is_atomic,
    is_factor,
    is_matrix,
    is_numeric,
    is_object,
    length_of,
    make_matrix,
    make_named,
    na_real_mask,
    warn,
)
from minir.values.storage import any_missing

from ..base.ordering import average_ranks
from ..base.shapes import frame_as_matrix
from ..base.summaries import long_mean

Method = Literal["pearson", "kendall", "spearman"]
_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_WIDE_WORK = 2_000_000
"""Up to this many products, sums are in long double as in R; beyond, BLAS is as good and faster."""
_wide = np.longdouble
_ONES = [np.ones(count, _wide) for count in range(129)]


def _mean(wide: Array) -> float:
    """For a few numbers, a dot product starts up much sooner than a sum."""
    count = len(wide)
    return float((wide.dot(_ONES[count]) if count < len(_ONES) else wide.sum()) / count)


def _centred(numbers: Array, mean: Callable[[Array], float]) -> Array:
    wide = numbers.astype(_wide)
    wide -= mean(wide)
    return wide


def mean_and_variance(numbers: Array) -> tuple[float, float]:
    """The variance is NA for fewer than two numbers."""
    count = len(numbers)
    wide = numbers.astype(_wide)
    mean = _mean(wide)
    wide -= mean
    return mean, float(wide.dot(wide) / (count - 1)) if count > 1 else NA_REAL


def variance_of(numbers: Array) -> float:
    variance = mean_and_variance(numbers)[1]
    return NA_REAL if variance != variance and np.isnan(numbers).any() else variance


def _pair(x: Array, y: Array, scaled: bool, mean: Callable[[Array], float] = _mean) -> float:
    """The covariance or correlation of two vectors; NA if one is constant."""
    count = len(x) - 1
    given, x, y = (x, y), _centred(x, mean), _centred(y, mean)
    covariance = float(x.dot(y) / count)
    if abs(covariance) < 1e-10 and mean is _mean:
        # This may be rounding noise, which shows the last bits of the means.
        return _pair(*given, scaled, long_mean)
    if not scaled:
        return covariance
    spread = float(np.sqrt(x.dot(x) / count)) * float(np.sqrt(y.dot(y) / count))
    return min(max(covariance / spread, -1.0), 1.0) if spread else NA_REAL


def _tied_pairs(key: Array) -> int:
    counts = np.unique(key, return_counts=True)[1]
    return int(counts @ (counts - 1)) // 2


def _inversions(codes: Array) -> int:
    """How many pairs are out of order, counted bit by bit from the highest."""
    count = 0
    for bit in range(int(codes.max()).bit_length() - 1, -1, -1):
        groups, ones = codes >> bit + 1, codes >> bit & 1
        before = ones.cumsum() - ones
        count += int((before - before[groups.searchsorted(groups)]) @ (1 - ones))
        codes = codes[np.argsort(codes >> bit, kind="stable")]
    return count


def _kendall(x: Array, y: Array, scaled: bool) -> float:
    x, y = (np.unique(numbers, return_inverse=True)[1] for numbers in (x, y))
    pairs, both = len(x) * (len(x) - 1) // 2, x * len(x) + y
    free_x, free_y = pairs - _tied_pairs(x), pairs - _tied_pairs(y)
    score = free_x + free_y - pairs + _tied_pairs(both) - 2 * _inversions(y[np.argsort(both)])
    if not scaled:
        return 2.0 * score
    spread = math.sqrt(2 * free_x) * math.sqrt(2 * free_y)
    return min(max(2 * score / spread, -1.0), 1.0) if spread else NA_REAL


def association(x: Array, y: Array, method: str = "pearson", scaled: bool = True) -> float:
    """The correlation (or covariance) of two complete vectors; NA if one is constant."""
    if len(x) < 2:
        return NA_REAL
    if method == "spearman":
        x, y = average_ranks(x), average_ranks(y)
    return (_kendall if method == "kendall" else _pair)(x, y, scaled)


def _column_products(left: Array, right: Array) -> Array:
    if left.dtype == float:
        return left.T @ right
    # In long double `dot` is several times as quick as `@`, and neither knows of symmetry.
    if right is not left or left.size < 5000:
        return left.T.dot(right)
    products = np.empty((left.shape[1], left.shape[1]), _wide)
    for at, column in enumerate(left.T):
        products[at, at:] = products[at:, at] = left.T[at:].dot(column)
    return products


def _pearson_matrix(x: Array, y: Array, scaled: bool) -> Array:
    kind = _wide if x.size * y.shape[1] <= _WIDE_WORK else float

    def centred(table: Array) -> Array:
        means = table.mean(axis=0, dtype=_wide)
        if kind is _wide:
            means += (table - means).mean(axis=0)
        return table - means.astype(float).astype(kind)

    left = centred(x)
    right = left if y is x else centred(y)
    result = (_column_products(left, right) / (len(x) - 1)).astype(float)
    if not scaled:
        return result
    if y is x:
        spread = np.outer(*[np.sqrt(np.diag(result))] * 2)
    else:
        sds = (np.sqrt((side * side).sum(axis=0) / (len(x) - 1)) for side in (left, right))
        spread = np.outer(*(sd.astype(float) for sd in sds))
    return np.where(spread == 0, NA_REAL, np.clip(result / spread, -1, 1))


def _columns(value: Value) -> Array:
    return as_array(value) if is_matrix(value) else as_doubles(value).reshape(-1, 1)


def _column_ranks(x: Array) -> Array:
    return np.array([average_ranks(column) for column in x.T]).reshape(x.shape[::-1]).T


def _associations(x: Array, y: Array, use: str, method: str, scaled: bool) -> Array:
    same = y is x
    gaps_x, gaps_y = np.isnan(x), np.isnan(y)
    if use == "all.obs" and (gaps_x.any() or gaps_y.any()):
        raise RError("missing observations in cov/cor")
    if use in ("complete.obs", "na.or.complete"):
        complete = ~(gaps_x.any(axis=1) | gaps_y.any(axis=1))
        if use == "complete.obs" and not complete.any():
            raise RError("no complete element pairs")
        x, gaps_x, gaps_y = x[complete], gaps_x[complete], gaps_y[complete]
        y = x if same else y[complete]
    result = np.full((x.shape[1], y.shape[1]), NA_REAL)
    if len(x) < 2:
        return result
    unknown: Array = np.logical_or.outer(gaps_x.any(axis=0), gaps_y.any(axis=0))
    if method != "kendall":
        left = _column_ranks(x) if method == "spearman" else x
        right = left if same else _column_ranks(y) if method == "spearman" else y
        result = np.where(unknown, NA_REAL, _pearson_matrix(left, right, scaled))
    pairwise = use == "pairwise.complete.obs"
    for i, j in np.argwhere((unknown & pairwise) | (~unknown & (method == "kendall"))).tolist():
        kept = ~(gaps_x[:, i] | gaps_y[:, j])
        unknown[i, j] = kept.sum() < 2
        mirrored = same and j < i
        result[i, j] = (
            result[j, i] if mirrored else association(x[kept, i], y[kept, j], method, scaled)
        )
    if scaled and same and not pairwise:
        np.fill_diagonal(result, 1)
    if scaled and (na_real_mask(result) & ~unknown).any():
        warn("the standard deviation is zero")
    return result


def _relate(x: Value, y: Value, use: str, method: str, scaled: bool) -> Value:
    chosen = use if use == "everything" else match_choice(use, _USES)
    if chosen is None:
        raise RError("invalid 'use' argument")
    if x is None:
        raise RError("'x' is NULL")
    if is_factor(x) or is_factor(y):
        raise RError(
            "Calling var(x) on a factor x is defunct.\n"
            "  Use something like 'all(duplicated(x)[-1L])' to test for a constant vector."
        )
    left = _columns(x)
    right = left if y is None else _columns(y)
    if len(left) != len(right):
        raise RError("incompatible dimensions")
    result = _associations(left, right, chosen, method, scaled)
    if not (is_matrix(x) or is_matrix(y)):
        return result.item(0)
    sides = (x, x if y is None else y)
    return make_matrix(
        result, *(dimnames_of(side)[1] if is_matrix(side) else None for side in sides)
    )


def _is_sample(x: Value) -> bool:
    """Whether a value is a vector of numbers, perhaps named, in which any NA is a NaN."""
    is_numbers = type(x) is Double or (type(x) is Integer and not any_missing(x))
    return is_numbers and (not x.attrs or x.attrs.keys() == {"names"})


def _checked(x: Value, y: Value, use: str, method: str, scaled: bool) -> Value:
    if _is_sample(x) and _is_sample(y) and len(x.data) == len(y.data):
        is_ready = method == "pearson" or not (any_missing(x) or any_missing(y))
        quick = association(x.data, y.data, method, scaled) if is_ready else NA_REAL
        if quick == quick and (use == "everything" or use in _USES):
            return quick
    x, y = frame_as_matrix(x), frame_as_matrix(y)
    if y is None and not is_matrix(x):
        raise RError("supply both 'x' and 'y' or a matrix-like 'x'")
    for name, value in (("x", x), ("y", y)):
        if (
            (value is not None or name == "x")
            and not is_numeric(value)
            and type(box(value)) is not Logical
        ):
            if scaled:
                raise RError(f"'{name}' must be numeric")
            raise RError(f"is.numeric({name}) || is.logical({name}) is not TRUE")
    return _relate(x, y, use, method, scaled)


@builtin("cor", first="y")
def cor(x: Value, y: Value = None, use: str = "everything", method: Method = "pearson") -> Value:
    """The correlation of two variables, or of every pair of columns.

    x: a vector, matrix or data frame.
    y: another; if left out, the columns of x are paired with each other.
    use: "complete.obs" or "pairwise.complete.obs" leaves out missing values.
    method: "spearman" and "kendall" go by ranks.

    Example:
        cor(cars$speed, cars$dist)
    """
    return _checked(x, y, use, method, True)


@builtin("cov", first="y")
def cov(x: Value, y: Value = None, use: str = "everything", method: Method = "pearson") -> Value:
    """The covariance of two variables, or of every pair of columns.

    x, y: two variables; or x alone, a matrix or data frame.
    use: what to do with missing values, such as "complete.obs".

    Example:
        cov(women$height, women$weight)
    """
    return _checked(x, y, use, method, False)


@builtin("var")
def var(x: Value, y: Value = None, na_rm: bool = False, use: str | Missing = MISSING) -> Value:
    """The sample variance, with divisor n - 1; for several variables, their covariances.

    x: a vector, matrix or data frame.
    y: another, for a covariance.
    na.rm: whether to leave out missing values.

    Example:
        var(c(2, 4, 4, 5))
    """
    if type(x) is Double and y is None and not x.attrs and not na_rm and use is MISSING:
        return variance_of(x.data)
    if y is None and use is MISSING and is_numeric(x) and not is_matrix(x):
        numbers = as_doubles(x)
        return variance_of(numbers[~np.isnan(numbers)] if na_rm else numbers)
    x, y = frame_as_matrix(x), frame_as_matrix(y)
    for name, value in (("x", x), ("y", y)):
        if not is_atomic(value) and (value is not None or name == "x"):
            raise RError(f"is.atomic({name}) is not TRUE" if value is not None else "'x' is NULL")
    if use is MISSING:
        use = "na.or.complete" if na_rm else "everything"
    return _relate(x, y, use, "pearson", False)


@builtin("sd")
def sd(x: Value, na_rm: bool = False) -> float:
    """The sample standard deviation, with divisor n - 1.

    x: the values.
    na.rm: whether to leave out missing values.

    Example:
        sd(c(2, 4, 4, 5))
    """
    if type(x) is Double and not na_rm:
        variance = variance_of(x.data)
    else:
        is_refused = is_factor(x) or (type(x) is List and not is_object(x))
        variance = var(x if is_refused else Double(as_doubles(x)), None, na_rm)
    return math.sqrt(variance) if variance == variance else variance


@builtin("cov2cor")
def cov2cor(V: Value) -> Value:
    """The correlation matrix that goes with a covariance matrix."""
    if not is_numeric(V) or not is_matrix(V) or len(set(as_array(V).shape)) != 1:
        raise RError("'V' is not a square numeric matrix")
    variances = np.diag(as_array(V))
    scale = np.sqrt(1 / np.where(variances > 0, variances, np.nan))
    if not np.isfinite(scale).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    result = scale[:, None] * as_array(V) * scale
    np.fill_diagonal(result, 1)
    return Double(result.ravel(order="F"), V.attrs)


@builtin("cov.wt")
def cov_wt(
    x: Value,
    wt: Double | Missing = MISSING,
    cor: bool = False,
    center: Value = True,
    method: Literal["unbiased", "ML"] = "unbiased",
) -> Value:
    """The means and covariances of columns whose rows count unequally."""
    if not is_matrix(x := frame_as_matrix(x)):
        raise RError("'x' must be a matrix or a data frame")
    data, labels = as_array(x), dimnames_of(x)[1]
    if not np.isfinite(data).all():
        raise RError("'x' must contain finite values only")
    weights = np.ones(len(data)) if wt is MISSING else wt.data
    if len(weights) != len(data):
        raise RError("length of 'wt' must equal the number of rows in 'x'")
    if (weights < 0).any() or not weights.any():
        raise RError("weights must be non-negative and not all zero")
    weights = weights / weights.sum()
    if type(center) is bool:
        center = (
            make_named((weights[:, None] * data).sum(0, np.longdouble).astype(float), labels)
            if center
            else 0.0
        )
    elif length_of(center) != data.shape[1]:
        raise RError("length of 'center' must equal the number of columns in 'x'")
    scaled = np.sqrt(weights)[:, None] * (data - as_doubles(center))
    divisor = 1 - weights @ weights if method == "unbiased" else 1
    covariance = make_matrix(scaled.T @ scaled / divisor, labels, labels)
    result = {"cov": covariance, "center": center, "n.obs": len(data)}
    if wt is not MISSING:
        result["wt"] = Double(weights, wt.attrs)
    return result | {"cor": cov2cor(covariance)} if cor else result


@builtin("mahalanobis")
def mahalanobis(
    x: Value, center: Value, cov: Value = REQUIRED, inverted: bool = False, dots: Dots = NO_DOTS
) -> Value:
    """Each row's squared distance from a centre, in the units of a covariance matrix."""
    x = frame_as_matrix(x)
    rows = as_array(x) if is_matrix(x) else as_doubles(x).reshape(1, -1)
    inverse = _columns(cov if inverted else call("solve", cov, dots))
    if len(inverse) != rows.shape[1] or length_of(center) not in (1, len(inverse)):
        raise RError("non-conformable arguments")
    rows = rows - as_doubles(center)
    distances = (rows @ inverse * rows).sum(axis=1, dtype=np.longdouble).astype(float)
    return make_named(distances, dimnames_of(x)[0] if is_matrix(x) else None)
