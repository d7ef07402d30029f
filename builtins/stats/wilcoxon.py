"""Wilcoxon's signed rank and rank sum tests."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Dots,
    RError,
    Value,
    as_doubles,
    is_numeric,
    length_of,
    warn,
)

from ..base.ordering import tie_bounds
from .formula_samples import complete_pairs, known, single_number
from .htest import Alternative, confidence_level, data_name, htest, interval, normal_p_value, sided
from .probabilities import qnorm
from .quantiles import median_of
from .rank_families import RANK_SUM, SIGNED_RANK
from .roots import find_root

_ESTIMATES = ("difference in location", "(pseudo)median")
"""What is estimated from two samples, and from one."""


class _Ranked:
    """The statistic of one sample, or of two, once the first is moved by a shift."""

    def __init__(self, x: Array, y: Array | None, shift: float, digits: float) -> None:
        x = x - shift if shift else x
        self.zeros = y is None and np.count_nonzero(x) < len(x)
        x = x[x != 0] if self.zeros else x
        values = abs(x) if y is None else np.concatenate([x, y])
        least, greatest = tie_bounds(
            as_doubles(call("signif", values, digits)) if digits < math.inf else values
        )
        m, total, doubled = len(x), len(values), least + greatest
        others = (greatest - least).astype(float)
        self.ties = float(others.dot(others + 2))
        """The sum of `t^3 - t` over groups of `t` equal values."""
        if y is None:
            self.statistic, self.mean = int(doubled.dot(x > 0)) / 2, m * (m + 1) / 4
            self.sd = np.sqrt(m * (m + 1) * (2 * m + 1) / 24 - self.ties / 48)
        else:
            self.statistic = (int(doubled[:m].sum()) - m * (m + 1)) / 2
            self.mean = m * len(y) / 2
            self.sd = np.sqrt(m * len(y) / 12 * (total + 1 - self.ties / (total * (total - 1))))

    def z(self, alternative: str, correct: bool) -> float:
        gap = self.statistic - self.mean
        direction = {"less": -1, "greater": 1, "two.sided": np.sign(gap)}[alternative]
        return (gap - 0.5 * direction * correct) / self.sd


def _exact_limits(x: Array, y: Array | None, alternative: str, level: float) -> tuple[Value, Value]:
    family, sizes = (SIGNED_RANK, [len(x)]) if y is None else (RANK_SUM, [len(x), len(y)])
    shifts = (
        np.add.outer(x, x)[np.triu_indices(len(x))] / 2 if y is None else np.subtract.outer(x, y)
    )
    shifts, sides, alpha = (
        np.sort(shifts, axis=None),
        2 if alternative == "two.sided" else 1,
        1 - level,
    )
    rank = max(int(family.q(True, False, alpha / sides, *sizes)), 1)
    achieved = sides * family.p(True, False, rank - 1, *sizes)
    if achieved - alpha > alpha / 2:
        warn(f"{'requested' if y is None else 'Requested'} conf.level not achievable")
        level = 1 - (call("signif", achieved, 2) if y is None else achieved)
    low = -math.inf if alternative == "less" else shifts[rank - 1]
    high = math.inf if alternative == "greater" else shifts[-rank]
    return interval(low, high, level), {_ESTIMATES[y is None]: median_of(shifts)}


def _approximate_limits(
    z: Callable[[float, bool], float],
    ends: tuple[float, float],
    alternative: str,
    level: float,
    correct: bool,
    tol: float,
    single: bool,
    middle: float,
) -> tuple[Value, Value]:
    first = z(ends[0], correct) if math.isfinite(sum(ends)) else math.nan
    heights = first, z(ends[1], correct) if first == first else first
    if single and math.isnan(sum(heights)):
        limits = (
            -math.inf if alternative == "less" else math.nan,
            math.inf if alternative == "greater" else math.nan,
        )
        return interval(*limits, 0.0), {"midrange": sum(ends) / 2} if ends[0] <= ends[
            1
        ] else math.nan
    if math.isnan(sum(heights)):
        raise RError("missing value where TRUE/FALSE needed")
    alpha, sides = 1 - level, 2 if alternative == "two.sided" else 1
    while single and alpha < 1:
        reach = qnorm(alpha / (1 if alternative == "greater" else 2), False)
        if (alternative == "less" or heights[0] >= reach) and (
            alternative == "greater" or heights[1] <= -reach
        ):
            break
        alpha *= 2
    if alpha >= 1 or 1 - level < alpha * 0.75:
        level = 1 - min(1.0, alpha)
        warn("requested conf.level not achievable")

    def root(target: float) -> float:
        if alpha >= 1:
            return middle
        low, high = heights[0] - target, heights[1] - target
        if low <= 0 or high >= 0:
            return ends[0] if low <= 0 else ends[1]
        return find_root(
            lambda shift: z(shift, correct) - target, *ends, tol=tol, heights=(low, high)
        ).x

    low = -math.inf if alternative == "less" else root(qnorm(alpha / sides, False))
    high = math.inf if alternative == "greater" else root(qnorm(alpha / sides))
    centre = find_root(lambda shift: z(shift, False), *ends, tol=tol).x
    return interval(low, high, level), {_ESTIMATES[single]: centre}


@builtin("wilcox.test.default")
def wilcox_test_default(
    ctx: Context,
    x: Value,
    y: Value = None,
    alternative: Alternative = "two.sided",
    mu: Value = 0.0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: Value = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = math.inf,
    dots: Dots = NO_DOTS,
) -> Value:
    """The signed rank test on one sample or on pairs, or the rank sum test on two samples."""
    null = single_number(mu, "'mu' must be a single number")
    for label, sample in (("x", x), ("y", 0.0 if y is None else y)):
        if not is_numeric(sample):
            raise RError(f"'{label}' must be numeric")
    if paired and length_of(x) != length_of(y):
        raise RError(
            "'y' is missing for paired test"
            if y is None
            else "'x' and 'y' must have the same length"
        )
    first = np.subtract(*complete_pairs(x, y)) if paired else known(x)
    second = None if paired or y is None else known(y)
    if not len(first):
        raise RError("not enough (non-missing) 'x' observations")
    if second is not None and not len(second):
        raise RError("not enough 'y' observations")
    ranked, single = _Ranked(first, second, null, digits_rank), second is None
    first = first[first != null] if ranked.zeros else first
    sizes = [len(first)] if second is None else [len(first), len(second)]
    exact = max(sizes) < 50 if exact is None else exact
    method = f"Wilcoxon {'signed rank' if single else 'rank sum'} "
    limits = estimate = MISSING
    if exact and not ranked.ties and not ranked.zeros:
        method, family = method + "exact test", SIGNED_RANK if single else RANK_SUM
        p = sided(alternative, *family.tails(int(ranked.statistic), *sizes))
        if conf_int:
            limits, estimate = _exact_limits(
                first, second, alternative, confidence_level(conf_level)
            )
    else:
        method += "test with continuity correction" if correct else "test"
        p = normal_p_value(ranked.z(alternative, correct), alternative)

        def z(shift: float, corrected: bool) -> float:
            moved = _Ranked(first, second, shift, digits_rank)
            if not moved.sd:
                cause = "zero or tied" if single else "tied"
                warn(f"cannot compute confidence interval when all observations are {cause}")
            return moved.z(alternative, corrected)

        if conf_int:
            other = np.zeros(1) if second is None else second
            # R's rounding, which decides where on a flat stretch the search ends.
            first = first - null + null if single else first
            ends = (
                first.min(initial=math.inf) - other.max(),
                first.max(initial=-math.inf) - other.min(),
            )
            level = confidence_level(conf_level)
            limits, estimate = _approximate_limits(
                z, ends, alternative, level, correct, tol_root, single, median_of(first)
            )
        for present, cause in ((ranked.ties, "ties"), (ranked.zeros, "zeroes")):
            if exact and present:
                warn(f"cannot compute exact p-value with {cause}")
                if conf_int:
                    what = "interval" if single else "intervals"
                    warn(f"cannot compute exact confidence {what} with {cause}")
    return htest(
        statistic={"V" if single else "W": ranked.statistic},
        parameter=None,
        p_value=p,
        null_value={"location" if y is None else "location shift": null},
        alternative=alternative,
        method=method,
        data_name=data_name(ctx, "x") if y is None else data_name(ctx, "x", "y"),
        conf_int=limits,
        estimate=estimate,
    )
