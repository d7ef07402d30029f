"""Tests of proportions and rates."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    MISSING,
    Array,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    dim_of,
    field,
    inherits,
    is_character,
    is_matrix,
    length_of,
    make_named,
    names_of,
    set_names,
    warn,
)
from minir.values.storage import lies_between, smallest

from .contingency import APPROXIMATION_WARNING
from .discrete_families import BINOMIAL, POISSON
from .distribution import Discrete
from .htest import Alternative, chi_squared_htest, confidence_level, data_name, htest, interval
from .probabilities import pchisq, pnorm, qbeta, qchisq, qnorm

_HALF, _ONE = Double([0.5]), Double([1])


def _first_unlikely(x: float, mean: float, trials: float) -> float:
    """The first count past the mean that is no likelier than `x`; Poisson's trials are infinite."""
    step, reach = 1 if x < mean else -1, 2 * abs(mean - x) + 16
    while True:
        points = np.arange(x, min(max(x + step * reach, 0), trials) + step, step)
        lower = points[:-1] if step > 0 else points[1:]
        rises = (
            mean / (lower + 1) * ((trials - lower) / (trials - mean) if trials < math.inf else 1)
        )
        unlikely = (step * np.log(rises).cumsum() <= 1e-7) & (step * (points[1:] - mean) >= 0)
        if unlikely[-1]:
            return points.item(unlikely.argmax() + 1)
        if points[-1] in (0, trials):
            return points.item(-1) + step
        reach *= 2


def _exact_p_value(
    family: Discrete, x: float, mean: float, alternative: str, *given: float
) -> Value:
    """A two-sided p-value adds the outcomes on the far side that are no likelier than `x`."""
    parameters = [np.float64(parameter) for parameter in given]
    low, high = family.support(*parameters)

    def tail(point: float, lower: bool) -> float:
        edge = point if lower else point - 1
        if not low <= edge < high:
            return float(lower == (edge >= high))
        return float(family.tail(lower, np.float64(edge), *parameters))

    if alternative != "two.sided":
        return tail(x, alternative == "less")
    if low == high:
        return bool(x == low)
    if x == mean:
        return 1.0
    if not math.isfinite(mean):
        raise RError("the expected count must be a finite number")
    if not (near := tail(x, x < mean)):
        return 0.0
    return min(near + tail(_first_unlikely(x, mean, float(high)), x > mean), 1.0)


def _named_as(p: Value, x: Double) -> Value:
    """A p-value takes the name of its count."""
    names = names_of(x)
    return set_names(p, names[:1]) if names and p != 1 else p


def _alphas(alternative: str, level: float) -> tuple[float, float]:
    """The chance left below an interval, and above it."""
    alpha = 1 - level
    return {"less": (0, alpha), "greater": (alpha, 0)}.get(alternative, (alpha / 2, alpha / 2))


def proper_level(level: Value) -> float:
    """A confidence level that is neither 0 nor 1."""
    number = confidence_level(level)
    return number if 0 < number < 1 else confidence_level(math.nan)


def _whole(numbers: Array) -> bool:
    return all(0 <= x < math.inf and abs(x - round(x)) <= 1e-7 for x in numbers.tolist())


@builtin("binom.test")
def binom_test(
    ctx: Context,
    x: Double,
    n: Double | Missing = MISSING,
    p: Double = _HALF,
    alternative: Alternative = "two.sided",
    conf_level: Value = 0.95,
) -> Value:
    """Test exactly whether a chance of success has a given value."""
    if not _whole(x.data):
        raise RError("'x' must be nonnegative and integer")
    if len(x) not in (1, 2):
        raise RError("incorrect length of 'x'")
    successes, trials, name = *np.rint(x.data).cumsum()[[0, -1]].tolist(), ""
    if len(x) == 1:
        if n is MISSING:
            raise RError('argument "n" is missing, with no default')
        if len(n) != 1 or not _whole(n.data) or round(n.data.item(0)) < max(successes, 1):
            raise RError("'n' must be a positive integer >= 'x'")
        trials, name = float(round(n.data.item(0))), data_name(ctx, "x", "n")
    if len(p) != 1 or not 0 <= (chance := p.data.item(0)) <= 1:
        raise RError("'p' must be a single number between 0 and 1")
    level = proper_level(conf_level)
    below, above = _alphas(alternative, level)
    low = qbeta(below, successes, trials - successes + 1) if successes else 0
    high = qbeta(1 - above, successes + 1, trials - successes) if successes < trials else 1
    p_value = _exact_p_value(BINOMIAL, successes, trials * chance, alternative, trials, chance)
    return htest(
        statistic={"number of successes": successes},
        parameter={"number of trials": trials},
        p_value=_named_as(p_value, x),
        conf_int=interval(low, high, level),
        estimate={"probability of success": np.float64(successes) / trials},
        null_value={"probability of success": chance},
        alternative=alternative,
        method="Exact binomial test",
        data_name=name or data_name(ctx, "x"),
    )


def _suffix(values: Double) -> str:
    """What `c(label = values[1])` adds to the label."""
    names = names_of(values)
    return f".{names[0]}" if names and names[0] else ""


@builtin("poisson.test")
def poisson_test(
    ctx: Context,
    x: Double,
    T: Double = _ONE,
    r: float = 1.0,
    alternative: Alternative = "two.sided",
    conf_level: Value = 0.95,
) -> Value:
    """Test exactly whether a rate of events, or the ratio of two, has a given value."""
    if not _whole(x.data):
        raise RError("'x' must be finite, nonnegative, and integer")
    if len(T) not in (1, len(x)):
        raise RError("'x' and 'T' have incompatible length")
    if not (T.data >= 0).all():
        raise RError("'T' must be nonnegative")
    if len(x) not in (1, 2):
        raise RError("the case k > 2 is unimplemented" if len(x) else "not enough data")
    if not r >= 0:
        raise RError("'r' must be a single positive number")
    level, count, time = confidence_level(conf_level), np.rint(x.data[0]), T.data[0]
    base = data_name(ctx, "T") if ctx.supplied("T") else "1"
    if len(x) == 2:
        share, scale = r * time / (r * time + T.data[-1]), T.data[-1] / time
        split = binom_test(ctx, x, MISSING, Double([share]), alternative, level)
        ends = as_doubles(field(split, "conf.int"))
        low, high = ends / (1 - ends) * scale
        statistic = {f"count1{_suffix(x)}": count}
        parameter = {f"expected count1{_suffix(T)}": x.data.sum() * share}
        p, label, estimate = field(split, "p.value"), "rate ratio", count / x.data[1] * scale
    else:
        below, above = _alphas(alternative, level)
        low, high = qchisq(below, 2 * count) / 2 / time, qchisq(1 - above, 2 * count + 2) / 2 / time
        statistic, parameter = {"number of events": count}, {"time base": time}
        p = _named_as(_exact_p_value(POISSON, count, r * time, alternative, r * time), x)
        label, estimate = "event rate", count / time
    return htest(
        statistic=statistic,
        parameter=parameter,
        p_value=p,
        conf_int=interval(low, high, level),
        estimate={label + _suffix(x) * (len(x) == 2): estimate},
        null_value={label: r},
        alternative=alternative,
        method="Comparison of Poisson rates" if len(x) == 2 else "Exact Poisson test",
        data_name=f"{data_name(ctx, 'x')} time base: {base}",
    )


def successes_and_trials(x: Value, n: Value) -> tuple[Array, Array]:
    """From two vectors, or from a table whose columns are successes and failures."""
    if inherits(x, "table") and len(dim_of(x) or ()) == 1:
        if length_of(x) != 2:
            raise RError("table 'x' should have 2 entries")
        return as_doubles(x)[:1], as_doubles(x).sum(keepdims=True)
    if is_matrix(x):
        if as_array(x).shape[1] != 2:
            raise RError("'x' must have 2 columns")
        return as_array(x)[:, 0], as_array(x).sum(axis=1)
    if n is MISSING:
        raise RError('argument "n" is missing, with no default')
    if length_of(x) != length_of(n):
        raise RError("'x' and 'n' must have the same length")
    if is_character(x) or is_character(n):
        raise RError("non-numeric argument to binary operator")
    return as_doubles(x), as_doubles(n)


def _score_limit(estimate: float, n: float, z: float) -> float:
    """An end of Wilson's interval; a negative `z` gives the lower."""
    if estimate >= 1 if z > 0 else estimate <= 0:
        return float(z > 0)
    pull = z * z / (2 * n)
    return (estimate + pull + z * np.sqrt(estimate * (1 - estimate) / n + pull / (2 * n))) / (
        1 + 2 * pull
    )


@builtin("prop.test")
def prop_test(
    ctx: Context,
    x: Value,
    n: Value = MISSING,
    p: Double | None = None,
    alternative: Alternative = "two.sided",
    conf_level: Value = 0.95,
    correct: bool = True,
) -> Value:
    """Test whether proportions are equal, or have given values.

    x: the counts of successes, or a table of successes and failures.
    n: the counts of trials.
    p: the proportions under the null hypothesis.
    correct: whether to apply a continuity correction.

    Example:
        prop.test(c(45, 30), c(100, 90))
    """
    successes, trials = successes_and_trials(x, n)
    name = data_name(ctx, "x")
    if not is_matrix(x) and not inherits(x, "table"):
        name += f" out of {data_name(ctx, 'n')}"
    complete = ~np.isnan(successes + trials)
    successes, trials, k = successes[complete], trials[complete], int(np.count_nonzero(complete))
    chances = _HALF if p is None and k == 1 else p
    for wrong, complaint in (
        (k < 1, "not enough data"),
        (k and smallest(trials) <= 0, "elements of 'n' must be positive"),
        (k and smallest(successes) < 0, "elements of 'x' must be nonnegative"),
        (
            np.count_nonzero(successes > trials),
            "elements of 'x' must not be greater than those of 'n'",
        ),
        (
            chances is not None and len(chances) != len(complete),
            "'p' must have the same length as 'x' and 'n'",
        ),
        (p is not None and not lies_between(p.data, 0, 1), "elements of 'p' must be in (0,1)"),
    ):
        if wrong:
            raise RError(complaint)
    p = chances
    if p is not None:
        shown = "0.5" if p is _HALF else data_name(ctx, "p")
        name += f", null {'probability' if k == 1 else 'probabilities'} {shown}"
    if k > 2 or (k == 2 and p is not None):
        alternative = "two.sided"
    level, estimates, limits = proper_level(conf_level), successes / trials, None
    null = successes.sum() / trials.sum() if p is None else p.data[complete]
    yates, gap = 0.5 if correct and k <= 2 else 0.0, 0.0
    z = qnorm((1 + level) / 2 if alternative == "two.sided" else level)
    if k == 1:
        gap, size = (estimates - null)[0], trials[0]
        yates = min(yates, abs(successes - trials * null)[0])
        low, high = (
            _score_limit(estimates[0] + side * yates / size, size, side * z) for side in (-1, 1)
        )
        limits = interval(
            0 if alternative == "less" else max(low, 0),
            1 if alternative == "greater" else min(high, 1),
            level,
        )
    elif k == 2 and p is None:
        gap, reciprocals = estimates[0] - estimates[1], (1 / trials).sum()
        yates = min(yates, abs(gap) / reciprocals)
        width = z * np.sqrt((estimates * (1 - estimates) / trials).sum()) + yates * reciprocals
        low, high = max(gap - width, -1), min(gap + width, 1)
        limits = interval(
            -1 if alternative == "less" else low, 1 if alternative == "greater" else high, level
        )
    expected = np.array([trials * null, trials * (1 - null)])
    if smallest(expected) < 5:
        warn(APPROXIMATION_WARNING)
    statistic = ((abs([successes, trials - successes] - expected) - yates) ** 2 / expected).sum()
    df = k - 1.0 if p is None else k
    one_sided = pnorm(math.copysign(math.sqrt(statistic), gap), alternative == "less")
    labels = ["p"] if k == 1 else [f"prop {at + 1}" for at in np.flatnonzero(complete)]
    title = (
        "proportions test"
        if k == 1
        else f"test for {'equality of' if p is None else 'given'} proportions"
    )
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=pchisq(statistic, df, False) if alternative == "two.sided" else one_sided,
        estimate=make_named(estimates, labels),
        null_value=None if p is None else make_named(null, labels),
        conf_int=limits,
        alternative=alternative,
        method=f"{k}-sample {title} {'with' if yates else 'without'} continuity correction",
        data_name=name,
    )


@builtin("prop.trend.test")
def prop_trend_test(ctx: Context, x: Double, n: Double, score: Double | Missing = MISSING) -> Value:
    """Test whether proportions rise or fall along ordered groups."""
    successes, trials = successes_and_trials(Double(x.data), n)
    if (trials < 0).any():
        raise RError("missing or negative weights not allowed")
    scores = np.arange(1.0, len(x) + 1) if score is MISSING else score.data
    overall, centred = successes.sum() / trials.sum(), scores - scores @ trials / trials.sum()
    statistic = (successes @ centred) ** 2 / (overall * (1 - overall) * (trials @ centred**2))
    listed = call("paste", scores, collapse=" ")
    name = f"{data_name(ctx, 'x')} out of {data_name(ctx, 'n')} ,\n using scores: {listed}"
    return chi_squared_htest(
        "X-squared", statistic, 1.0, "Chi-squared Test for Trend in Proportions", name
    )
