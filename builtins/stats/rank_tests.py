"""Rank tests of several groups, of blocked designs, and of spread."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Dots,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    is_character,
    is_factor,
    is_matrix,
    is_numeric,
    length_of,
    levels_of,
    warn,
)

from ..base.ordering import average_ranks
from ..base.summaries import long_mean
from .formula_samples import finite, grouped, known
from .htest import (
    Alternative,
    chi_squared_htest,
    confidence_level,
    data_name,
    htest,
    interval,
    normal_p_value,
    sided,
)
from .probabilities import pf, pnorm, qnorm
from .quantiles import median_of
from .roots import find_root

_NO_INTERVAL = "samples differ in location: cannot compute confidence set, returning NA"


def _between_groups(scores: Array, groups: Array) -> tuple[float, int]:
    """The sum of squares between groups over the total variance, and its degrees of freedom."""
    centred, sizes = scores - long_mean(scores), np.bincount(groups)
    between = (np.bincount(groups, centred) ** 2 / sizes).sum()
    return between / (centred @ centred / (len(scores) - 1)), len(sizes) - 1


@builtin("kruskal.test.default")
def kruskal_test_default(ctx: Context, x: Value, g: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The Kruskal-Wallis test on values and their groups, or on a list of samples."""
    if isinstance(x, List) and g is not MISSING:
        warn("'x' is a list, so ignoring argument 'g'")
    if isinstance(x, List) and not all(map(is_numeric, x.data)):
        warn("some elements of 'x' are not numeric and will be coerced to numeric")
    data = grouped(ctx, x, g)
    statistic, df = _between_groups(average_ranks(data.values), data.groups)
    return chi_squared_htest(
        "Kruskal-Wallis chi-squared", statistic, df, "Kruskal-Wallis rank sum test", data.name
    )


@builtin("fligner.test.default")
def fligner_test_default(ctx: Context, x: Value, g: Value = MISSING, dots: Dots = NO_DOTS) -> Value:
    """The Fligner-Killeen test on values and their groups, or on a list of samples."""
    if is_factor(x) or is_character(x):
        raise RError("need numeric data")
    data = grouped(ctx, x, g)
    medians = np.array([median_of(sample) for sample in data.samples()])
    ranks = average_ranks(abs(data.values - medians[data.groups]))
    statistic, df = _between_groups(qnorm((1 + ranks / (len(ranks) + 1)) / 2), data.groups)
    method = "Fligner-Killeen test of homogeneity of variances"
    return chi_squared_htest(
        "Fligner-Killeen:med chi-squared", statistic, float(df), method, data.name
    )


def _blocks(ctx: Context, y: Value, groups: Value, blocks: Value) -> tuple[Array, Array, str]:
    """The complete blocks as rows, their centred ranks, and the data's name."""
    if is_matrix(y):
        table, name = as_array(y), data_name(ctx, "y")
    else:
        if groups is MISSING or blocks is MISSING:
            absent = "groups" if groups is MISSING else "blocks"
            raise RError(f'argument "{absent}" is missing, with no default')
        if call("anyNA", groups) or call("anyNA", blocks):
            raise RError("NA's are not allowed in 'groups' or 'blocks'")
        if not length_of(y) == length_of(groups) == length_of(blocks):
            raise RError("'y', 'groups' and 'blocks' must have the same length")
        groups, blocks = call("factor", groups), call("factor", blocks)
        if (as_doubles(call("table", groups, blocks)) != 1).any():
            raise RError("not an unreplicated complete block design")
        table = np.empty((len(levels_of(blocks)), len(levels_of(groups))))
        table[blocks.data - 1, groups.data - 1] = as_doubles(y)
        name = f"{data_name(ctx, 'y')}, {data_name(ctx, 'groups', 'blocks')}"
    table = table[~np.isnan(table).any(axis=1)]
    ranks = np.array([average_ranks(row) for row in table]).reshape(table.shape)
    return table, ranks - (table.shape[1] + 1) / 2, name


@builtin("friedman.test.default")
def friedman_test_default(
    ctx: Context, y: Value, groups: Value = MISSING, blocks: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Friedman's test on a matrix whose rows are blocks, or on values, groups and blocks."""
    _, ranks, name = _blocks(ctx, y, groups, blocks)
    df = ranks.shape[1] - 1.0
    statistic = df * (ranks.sum(axis=0) ** 2).sum() / (ranks**2).sum()
    return chi_squared_htest("Friedman chi-squared", statistic, df, "Friedman rank sum test", name)


@builtin("quade.test.default")
def quade_test_default(
    ctx: Context, y: Value, groups: Value = MISSING, blocks: Value = MISSING, dots: Dots = NO_DOTS
) -> Value:
    """Quade's test on a matrix whose rows are blocks, or on values, groups and blocks."""
    table, ranks, name = _blocks(ctx, y, groups, blocks)
    (b, k), scores = table.shape, average_ranks(np.ptp(table, axis=1))[:, None] * ranks
    total, between = (scores**2).sum(), (scores.sum(axis=0) ** 2).sum() / b
    statistic, df = (b - 1) * between / (total - between), (k - 1.0, (b - 1.0) * (k - 1))
    p = pf(statistic, *df, False)
    if total == between:
        statistic, df, p = math.nan, (math.nan, math.nan), math.factorial(k) ** (1.0 - b)
    parameter = {"num df": df[0], "denom df": df[1]}
    return htest(
        statistic={"Quade F": statistic},
        parameter=parameter,
        p_value=p,
        method="Quade test",
        data_name=name,
    )


@builtin("mood.test.default")
def mood_test_default(
    ctx: Context, x: Value, y: Value, alternative: Alternative = "two.sided", dots: Dots = NO_DOTS
) -> Value:
    """Mood's test on two vectors; tied values share their average score."""
    values = np.concatenate([finite(x), finite(y)])
    if len(values) < 3:
        raise RError("not enough observations")
    codes = np.unique(values, return_inverse=True)[1]
    squares = (np.arange(len(values)) - (len(values) - 1) / 2) ** 2
    sizes, m, total = np.bincount(codes).astype(float), len(finite(x)), len(values)
    statistic = (np.bincount(np.sort(codes), squares) / sizes)[codes[:m]].sum()
    ties = (sizes**3 - sizes) @ (sizes**2 - 4 + 15 * (total - sizes) ** 2) / (total * (total - 1))
    variance = m * (total - m) * ((total + 1) * (total * total - 4) - ties) / 180
    z = (statistic - m * (total * total - 1) / 12) / np.sqrt(variance)
    return htest(
        statistic={"Z": z},
        p_value=normal_p_value(z, alternative),
        alternative=alternative,
        method="Mood two-sample test of scale",
        data_name=data_name(ctx, "x", "y"),
    )


def _subset_sum_chances(scores: Array, size: int) -> Array:
    """The distribution of the total of a random subset of whole numbers."""
    counts = np.zeros((size + 1, scores.sum() + 1))
    counts[0, 0] = 1
    for score in scores.tolist():
        counts[1:, score:] += counts[:-1, :-score].copy()
    return counts[size] / counts[size].sum()


def _end_ranks(x: Array, y: Array) -> Array:
    ranks = average_ranks(np.concatenate([x, y]))
    return np.minimum(ranks, len(ranks) + 1 - ranks)


def _exact_scale_limits(
    x: Array, y: Array, chances: Array, alternative: str, level: float
) -> tuple[Value, float]:
    """Bauer's (1972) interval: the statistic steps at each ratio of two values of one sign."""
    ratios = np.divide.outer(x, y).ravel()
    ratios = np.sort(ratios[(ratios > 0) & (ratios < math.inf)])
    points = (ratios + np.append(ratios[1:], 3 * ratios[-1:])) / 2
    steps = np.array([_end_ranks(x / point, y)[: len(x)].sum() for point in points])
    alpha = (1 - level) / (2 if alternative == "two.sided" else 1)
    least, most = chances.cumsum().searchsorted([alpha, 1 - alpha])
    centre = chances.cumsum().searchsorted(0.5)
    ends, is_spanned = [0.0, math.inf], (steps >= least).any() and (steps > most).any()
    for side, reached in enumerate((steps[steps >= least], steps[steps > most])):
        if alternative != ("less", "greater")[side]:
            ends[side] = ratios[steps == reached.min()][-side] if is_spanned else NA_REAL
    if np.isnan(ends).any():
        warn(_NO_INTERVAL)

    limits = interval(ends[0], ends[1], level)
    above, below = ratios[steps > centre], ratios[steps <= centre]
    return limits, (above.min(initial=math.inf) + below.max(initial=-math.inf)) / 2


def _scale_limits(
    x: Array, y: Array, z: Callable[[Array], float], alternative: str, level: float
) -> tuple[Value, float]:
    """The ratios of scales at which the statistic crosses its normal critical values."""
    sides = [(x[x > 0], y[y > 0]), (x[x <= 0], y[y < 0])]
    ends = [
        r for a, b in sides if len(a) and len(b) for r in (a.min() / b.max(), a.max() / b.min())
    ]

    def root(target: float) -> float:
        def excess(ratio: float) -> float:
            return z(_end_ranks(x / ratio, y)) - target

        if not ends or not excess(min(ends)) * excess(max(ends)) <= 0:
            warn(_NO_INTERVAL)
            return NA_REAL
        return find_root(excess, min(ends), max(ends), tol=1e-4).x

    reach = qnorm((1 + level) / 2 if alternative == "two.sided" else level)
    low = 0 if alternative == "less" else root(-reach)
    return interval(low, math.inf if alternative == "greater" else root(reach), level), root(0)


@builtin("ansari.test.default")
def ansari_test_default(
    ctx: Context,
    x: Value,
    y: Value,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    conf_int: bool = False,
    conf_level: Value = 0.95,
    dots: Dots = NO_DOTS,
) -> Value:
    """The Ansari-Bradley test on two vectors."""
    first, second = known(x), known(y)
    if not len(first) or not len(second):
        raise RError(f"not enough '{'y' if len(first) else 'x'}' observations")
    m, total, scores = len(first), len(first) + len(second), _end_ranks(first, second)
    statistic, ties = scores[:m].sum(), len(np.union1d(first, second)) < total
    exact = max(m, total - m) < 50 if exact is None else exact
    flipped = {"less": "greater", "greater": "less"}.get(alternative, alternative)
    untied = _end_ranks(np.arange(m), np.arange(m, total))

    def z(scores: Array) -> float:
        variance = (
            m * (total - m) / (total * (total - 1)) * (scores @ scores - total * untied.mean() ** 2)
        )
        return (scores[:m].sum() - m * untied.mean()) / np.sqrt(variance)

    limits, estimate = MISSING, 0.0
    if exact and not ties:
        chances = _subset_sum_chances(untied.astype(int), m)
        p = sided(flipped, chances[: int(statistic) + 1].sum(), chances[int(statistic) :].sum())
        if conf_int:
            level = confidence_level(conf_level)
            limits, estimate = _exact_scale_limits(first, second, chances, alternative, level)
    else:
        below = pnorm(z(scores))
        p = sided(flipped, below, 1 - below)
        if conf_int:
            level = confidence_level(conf_level)
            limits, estimate = _scale_limits(first, second, z, alternative, level)
        if exact:
            warn("cannot compute exact p-value with ties")
    return htest(
        statistic={"AB": statistic},
        p_value=p,
        null_value={"ratio of scales": 1.0},
        alternative=alternative,
        method="Ansari-Bradley test",
        data_name=data_name(ctx, "x", "y"),
        conf_int=limits,
        estimate={"ratio of scales": estimate} if conf_int else MISSING,
    )
