"""The Kolmogorov-Smirnov tests and the distributions of their statistics."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call, match_function
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Double,
    Function,
    Integer,
    RError,
    Value,
    as_doubles,
    inherits,
    is_character,
    is_factor,
    is_numeric,
    set_class,
    warn,
)

from ..base.hot_loops import HotLoop, Input, Output
from ..base.shapes import frame_as_matrix
from .formula_samples import known
from .htest import Alternative, data_name, htest
from .random_matrices import log_factorials, random_tables


def _limit_above(x: float) -> float:
    """Kolmogorov's limiting distribution; like R, takes one term of the series below 1."""
    if x <= 0:
        return 1.0
    if x < 1:
        return 1 - math.sqrt(2 * math.pi) / x * math.exp(-(math.pi**2) / (8 * x * x))
    k = np.arange(1, 6)
    terms = 2 * np.exp(-2 * k * k * x * x) * (-1.0) ** (k + 1)
    return terms[: max(2, int((abs(terms) > 1e-6).sum()) + 1)].sum()


def _two_sided_above(d: float, n: int) -> float:
    """Marsaglia, Tsang and Wang's (2003) matrix method."""
    k = int(n * d) + 1
    size, h = 2 * k - 1, k - n * d
    orders = np.subtract.outer(np.arange(size), np.arange(size)) + 1
    matrix, powers = 1.0 * (orders >= 0), h ** np.arange(1, size + 1)
    matrix[:, 0] -= powers
    matrix[-1] -= powers[::-1]
    matrix[-1, 0] += max(2 * h - 1, 0) ** size
    matrix *= np.exp(-log_factorials(size))[np.maximum(orders, 0)]
    vector, log_scale = 1.0 * (np.arange(size) == k - 1), 0.0
    for step in range(1, n + 1):
        vector = np.dot(matrix, vector)
        if step % 64 == 0 and (top := vector.max()) > 0:
            vector, log_scale = vector / top, log_scale + math.log(top)
    return 1 - vector[k - 1] * np.exp(log_scale + math.lgamma(n + 1) - n * math.log(n))


def _one_sided_above(d: float, n: int) -> float:
    """Birnbaum and Tingey's (1951) sum."""
    if d <= 0:
        return 1.0
    j, logs = np.arange(math.floor(n * (1 - d)) + 1), log_factorials(n)
    terms = (n - j) * np.log(np.maximum(1 - d - j / n, 0)) + (j - 1) * np.log(d + j / n)
    return d * np.exp(logs[n] - logs[j] - logs[n - j] + terms).sum()


def _directed(gaps: Array, alternative: str) -> Array:
    return abs(gaps) if alternative == "two.sided" else gaps if alternative == "greater" else -gaps


def _tie_sizes(pooled: Array | None, total: int) -> Array:
    return np.ones(total, int) if pooled is None else np.unique(pooled, return_counts=True)[1]


@HotLoop
def _crossing(m: int, n: int, low: float, high: float, checked: Input, chances: Output) -> float:
    """The chance that the lattice path of a random ordering leaves a band at a checked step."""
    crossed = 0.0
    for step in range(1, m + n + 1):
        for i in reversed(range(max(0, step - n), min(m, step) + 1)):
            chance = chances[i] * (n - step + 1 + i)
            if i:
                chance += chances[i - 1] * (m - i + 1)
            chances[i] = chance / (m + n - step + 1)
            gap = i / m - (step - i) / n
            if checked[step] and (gap <= low or gap >= high):
                crossed += chances[i]
                chances[i] = 0.0
    return crossed


def _exact_above(d: float, m: int, n: int, pooled: Array | None, alternative: str) -> float:
    """Only the end of a run of ties counts."""
    bound = (0.5 + math.floor(d * m * n - 1e-7)) / (m * n)
    low, high = (
        -2.0 if alternative == "greater" else -bound,
        2.0 if alternative == "less" else bound,
    )
    checked, chances = np.ones(m + n + 1, np.int64), np.zeros(m + 1)
    if pooled is not None:
        ordered = np.sort(pooled)
        checked[1:-1] = ordered[1:] != ordered[:-1]
    chances[0] = 1
    return _crossing(4 * m * n, m, n, low, high, checked, chances)


def _simulated(count: int, m: int, n: int, pooled: Array | None, alternative: str) -> Array:
    batches = random_tables(count, _tie_sizes(pooled, m + n).tolist(), [m, n])
    gaps = (batch.cumsum(axis=1) @ [1 / m, -1 / n] for batch in batches)
    return np.concatenate([np.empty(0), *(_directed(gap, alternative).max(axis=1) for gap in gaps)])


def _approximate_above(d: float, size: float, alternative: str) -> float:
    return (
        _limit_above(math.sqrt(size) * d)
        if alternative == "two.sided"
        else math.exp(-2 * size * d * d)
    )


@builtin("psmirnov")
def psmirnov(
    q: Double,
    sizes: Integer,
    z: Double | None = None,
    alternative: Alternative = "two.sided",
    exact: bool = True,
    simulate: bool = False,
    B: int = 2000,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Array:
    """The chance that the two-sample statistic is below each of `q`; `z` is the pooled sample."""
    if len(sizes) != 2 or sizes.data.min() < 1:
        raise RError("argument 'sizes' must be a vector of length 2")
    (m, n), pooled = sizes.data.tolist(), None if z is None else z.data
    if z is not None and len(z) != m + n:
        raise RError("'z' must hold the values of both samples")
    drawn = _simulated(B, m, n, pooled, alternative) if simulate and not exact else None

    def above(d: float) -> float:
        if not 0 < d <= 1:
            return d if d != d else float(d <= 0)
        if exact:
            return _exact_above(d, m, n, pooled, alternative)
        if drawn is None:
            return _approximate_above(d, m * n / (m + n), alternative)
        return float((drawn > d - 1.5e-8).mean())

    chances = np.array([above(d) for d in q.data.tolist()])
    chances = 1 - chances if lower_tail else chances
    return np.log(chances) if log_p else chances


@builtin("qsmirnov")
def qsmirnov(
    p: Double,
    sizes: Integer,
    z: Double | None = None,
    alternative: Alternative = "two.sided",
    exact: bool = True,
    simulate: bool = False,
    B: int = 2000,
) -> Array:
    """Quantiles of the two-sample statistic."""
    cells = int(sizes.data.prod())
    if cells < 10000 and len(sizes) == 2:
        points = np.unique(np.subtract.outer(*(np.arange(k + 1) / k for k in sizes.data.tolist())))
    else:
        points = np.arange(-10000, 10001) / 10001
    chances = psmirnov(Double(points), sizes, z, alternative, exact, simulate, B)
    return np.array([points[chances >= share].min(initial=math.inf) for share in p.data])


@builtin("rsmirnov")
def rsmirnov(
    n: int, sizes: Integer, z: Double | None = None, alternative: Alternative = "two.sided"
) -> Array:
    """Random values of the two-sample statistic."""
    if len(sizes) != 2 or sizes.data.min() < 1:
        raise RError("argument 'sizes' must be a vector of length 2")
    return _simulated(
        n, sizes.data.item(0), sizes.data.item(1), None if z is None else z.data, alternative
    )


@builtin("ks.test.default")
def ks_test_default(
    ctx: Context,
    x: Value,
    y: Value,
    dots: Dots = NO_DOTS,
    alternative: Alternative = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> Value:
    """Compare a sample with a second one, or with a distribution function and its parameters."""
    x = frame_as_matrix(x)
    if not is_numeric(y) and (is_character(x) or (is_factor(x) and not inherits(x, "ordered"))):
        raise RError("Non-numeric argument to mathematical function")
    first = np.sort(known(x))
    if not (m := len(first)):
        raise RError("not enough 'x' data")
    if is_numeric(y) or inherits(y, "ordered"):
        if dots:
            warn("Parameter(s) " + ", ".join(filter(None, dots.names)) + " ignored")
        second = np.sort(known(y))
        if not (n := len(second)):
            raise RError("not enough 'y' data")
        pooled = np.concatenate([first, second])
        exact = not simulate_p_value and (m * n < 10000 if exact is None else exact)
        order = pooled.argsort(kind="stable")
        pooled = pooled[order]
        # A running sum, whose rounding noise R shows where the statistic is 0.
        gaps = np.where(order < m, 1 / m, -1 / n).cumsum(dtype=np.longdouble).astype(float)
        gaps = gaps[np.append(pooled[1:] != pooled[:-1], True)]
        d, simulate = _directed(gaps, alternative).max(), simulate_p_value
        if not exact and not simulate and len(gaps) < m + n:
            warn("p-value will be approximate in the presence of ties")
        p = psmirnov(
            Double([d]), Integer([m, n]), Double(pooled), alternative, exact, simulate, B, False
        )[0]
        p = (1 + B * p) / (B + 1) if simulate else p
        kind = f"{'Exact' if exact else 'Monte-Carlo' if simulate else 'Asymptotic'} two-sample"
        name, other = data_name(ctx, "x", "y"), "that of y"
    else:
        if not is_character(y) and not isinstance(y, Function):
            raise RError("'y' must be numeric or a function or a string naming a valid function")
        ties = bool(np.count_nonzero(first[1:] == first[:-1]))
        if ties:
            warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
        exact = m < 100 and not ties if exact is None else exact
        gaps = as_doubles(call(match_function(y, ctx.env), first, dots)) - np.arange(m) / m
        d = {"greater": 1 / m - gaps, "less": gaps}.get(
            alternative, np.maximum(gaps, 1 / m - gaps)
        ).max()
        if exact and d == d:
            p = (_two_sided_above if alternative == "two.sided" else _one_sided_above)(d, m)
        else:
            p = _approximate_above(d, m, alternative)
        kind = f"{'Exact' if exact else 'Asymptotic'} one-sample"
        name, other = data_name(ctx, "x"), "the null hypothesis"
    label, side = {"greater": ("D^+", "above"), "less": ("D^-", "below")}.get(
        alternative, ("D", "")
    )
    result = htest(
        statistic={label: d},
        p_value=min(max(p, 0.0), 1.0),
        alternative=f"the CDF of x lies {side} {other}" if side else "two-sided",
        method=f"{kind} Kolmogorov-Smirnov test",
        data_name=name,
        exact=exact,
    )
    return set_class(result, "ks.test", "htest")
