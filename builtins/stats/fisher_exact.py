"""Exact tests that condition on a table's margins: Fisher's, and Mantel and Haenszel's."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from minir.runtime import Context, builtin, call, match_choice
from minir.values import (
    EPSILON,
    Array,
    Double,
    RError,
    Value,
    as_array,
    dim_of,
    is_matrix,
    names_of,
    warn,
)

from ..base.shapes import frame_as_matrix
from .contingency import ALMOST_ONE, checked_counts, cross_classified, simulation_note
from .htest import Alternative, chi_squared_htest, confidence_level, data_name, htest, interval
from .probabilities import pchisq, pnorm, qnorm
from .random_matrices import log_factorials, random_tables
from .roots import find_root
from .table_network import CochranRule, network_p_value

_COCHRAN = {"expect": 5.0, "percent": 80.0, "Emin": 1.0}


def _log_weights(x: Array, m: float, n: float, k: float) -> Array:
    """Hypergeometric log probabilities, but for a constant that makes the greatest 0."""
    x, logs = x[:-1], np.zeros(len(x))
    np.log((m - x) * (k - x) / ((x + 1) * (n - k + 1 + x))).cumsum(out=logs[1:])
    return logs - logs.max()


class _OddsRatio:
    """The distribution of the total of the first cells of some 2 by 2 tables, by odds ratio."""

    def __init__(self, tables: Array) -> None:
        self.observed, start = tables[:, 0, 0].sum(), 0.0
        self.logs = np.zeros(1)
        for table in tables:
            (a, b), (c, d) = table.tolist()
            margins, low, high = (a + c, b + d, a + b), max(0, a - d), a + min(b, c)
            logs = _log_weights(np.arange(low, high + 1), *margins)
            alone = len(tables) == 1
            self.logs = logs if alone else np.log(np.convolve(np.exp(self.logs), np.exp(logs)))
            start += low
        self.support = start + np.arange(len(self.logs))
        self.gaps = self.support - self.observed

    def _weights(self, ratio: float) -> Array:
        if ratio in (0, math.inf):
            return 1.0 * (self.support == self.support[-1 if ratio else 0])
        logs = self.logs + math.log(ratio) * self.gaps
        return np.exp(logs - logs.item(logs.argmax()))

    def _expectation(self, values: Array) -> Callable[[float], float]:
        """The mean of a value for each total, as a function of the odds ratio."""
        rows, exact = np.array([values, np.ones(len(values))]), values is self.support

        def mean(ratio: float) -> float:
            weighted, total = rows.dot(self._weights(ratio)).tolist()
            # At 1 the mean is often whole, and noise there would turn the search another way.
            return round(weighted / total, 13) if ratio == 1 and exact else weighted / total

        return mean

    def p_value(self, ratio: float, alternative: str) -> float:
        if alternative == "two.sided":
            weights = self._weights(ratio)
            counted = weights <= weights[self.gaps == 0] * (1 + 1e-7)
        else:
            counted = self.gaps <= 0 if alternative == "less" else self.gaps >= 0
        return min(self._expectation(counted)(ratio), 1.0)

    def _solve(self, values: Array, target: float, rises: bool = True) -> float:
        """The odds ratio at which the mean of some values meets a target."""
        mean = self._expectation(values)
        if (gap := mean(1.0) - target) == 0:
            return 1.0
        if (gap > 0) == rises:
            return find_root(lambda ratio: mean(ratio) - target, 0.0, 1.0).x
        return 1 / find_root(lambda t: mean(1 / t) - target, EPSILON, 1.0).x

    def estimate(self) -> float:
        if self.observed in (self.support[0], self.support[-1]):
            return 0.0 if self.observed == self.support[0] else math.inf
        return self._solve(self.support, self.observed)

    def limits(self, alternative: str, level: float) -> Value:
        alpha, low, high = (1 - level) / (2 if alternative == "two.sided" else 1), 0.0, math.inf
        if alternative != "less" and self.observed != self.support[0]:
            low = self._solve(self.gaps >= 0, alpha)
        if alternative != "greater" and self.observed != self.support[-1]:
            high = self._solve(self.gaps <= 0, alpha, False)
        return interval(low, high, level)


def _cochran_rule(given: Double | None) -> CochranRule:
    if given is None:
        return CochranRule(*_COCHRAN.values())
    if names_of(given) not in (None, list(_COCHRAN)):
        raise RError("names(hybridPars) should be NULL or be identical to the default's")
    if len(given) != len(_COCHRAN):
        raise RError("length(hypp <- as.double(hybridPars)) == 3L is not TRUE")
    return CochranRule(*given.items())


@builtin("fisher.test")
def fisher_test(
    ctx: Context,
    x: Value,
    y: Value = None,
    workspace: Value = 200000.0,
    hybrid: bool = False,
    hybridPars: Double | None = None,
    control: Value = None,
    or_: float = 1.0,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: Value = 0.95,
    simulate_p_value: bool = False,
    B: float = 2000.0,
) -> Value:
    """Test exactly whether a table's rows and columns are independent."""
    x = frame_as_matrix(x)
    name = data_name(ctx, "x") if is_matrix(x) or y is None else data_name(ctx, "x", "y")
    counts = checked_counts(x if is_matrix(x) else cross_classified(x, y, convert="as.factor"))
    if min(counts.shape) < 2:
        raise RError("'x' must have at least 2 rows and columns")
    table = np.rint(counts).astype(int)
    gap = (table == counts).all() or call("all.equal", counts.ravel(), np.rint(counts).ravel())
    if type(gap) is str:
        warn(f"'x' has been rounded to integer: {gap}")
    method, side = (
        "Fisher's Exact Test for Count Data",
        match_choice(alternative, ("two.sided", "less", "greater")),
    )
    if table.shape != (2, 2):
        if simulate_p_value:
            method += simulation_note(B)
            table, logs = (
                table[table.any(axis=1)][:, table.any(axis=0)],
                log_factorials(table.sum()),
            )
            if min(table.shape) < 2:
                raise RError(
                    f"need 2 or more non-zero {'row' if len(table) < 2 else 'column'} marginals"
                )
            batches = random_tables(int(B), table.sum(axis=1).tolist(), table.sum(axis=0).tolist())
            bound = logs[table].sum() * ALMOST_ONE
            p = (1 + sum((logs[batch].sum(axis=(1, 2)) >= bound).sum() for batch in batches)) / (
                B + 1
            )
        elif hybrid:
            rule = _cochran_rule(hybridPars)
            p = network_p_value(table, rule)
            method += " hybrid using asym.chisq. iff (exp={:g}, perc={:g}, Emin={:g})".format(*rule)
        else:
            p = network_p_value(table)
        return htest(p_value=p, alternative=alternative, method=method, data_name=name)
    if side is None:
        raise RError('alternative must be "two.sided", "less" or "greater"')
    if not or_ >= 0:
        raise RError("'or' must be a single number between 0 and Inf")
    if hybrid:
        warn("'hybrid' is ignored for a 2 x 2 table")
    level, odds = confidence_level(conf_level), _OddsRatio(table[None].astype(float))
    return htest(
        p_value=odds.p_value(or_, side),
        conf_int=odds.limits(side, level) if conf_int else None,
        estimate={"odds ratio": odds.estimate()},
        null_value={"odds ratio": or_},
        alternative=side,
        method=method,
        data_name=name,
    )


def _general_association(tables: Array, name: str) -> Value:
    gap, variance = 0, 0
    for table in tables:
        total, rows, columns = table.sum(), table.sum(axis=1)[:-1], table.sum(axis=0)[:-1]
        gap = gap + (table[:-1, :-1] - np.outer(rows, columns) / total).ravel()
        spreads = (np.diag(total * margin) - np.outer(margin, margin) for margin in (rows, columns))
        variance = variance + np.kron(*spreads) / (total**2 * (total - 1))
    statistic, title = gap @ as_array(call("solve", variance, gap)), "Cochran-Mantel-Haenszel"
    return chi_squared_htest(
        f"{title} M^2", float(statistic), float(np.size(gap)), f"{title} test", name
    )


@builtin("mantelhaen.test")
def mantelhaen_test(
    ctx: Context,
    x: Value,
    y: Value = None,
    z: Value = None,
    alternative: Alternative = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: Value = 0.95,
) -> Value:
    """Test whether two factors are independent within every level of a third."""
    for label, factor in () if dim_of(x) else (("y", y), ("z", z)):
        if factor is None:
            raise RError(f"if 'x' is not an array, '{label}' must be given")
    name = data_name(ctx, "x") if dim_of(x) else data_name(ctx, "x", "y", "z")
    counts = as_array(x if dim_of(x) else cross_classified(x, y, z))
    if counts.ndim != 3:
        raise RError("'x' must be a 3-dimensional array")
    if np.isnan(counts).any():
        raise RError("NAs are not allowed")
    if min(counts.shape) < 2:
        raise RError("each dimension in table must be >= 2")
    tables, n = counts.transpose(2, 0, 1), counts.sum(axis=(0, 1))
    if (n < 2).any():
        raise RError("sample size in each stratum must be > 1")
    if counts.shape[:2] != (2, 2):
        return _general_association(tables, name)
    level, (a, b), (c, d) = confidence_level(conf_level), *counts
    if exact:
        odds = _OddsRatio(np.rint(tables))
        head = {"statistic": {"S": odds.observed}, "p_value": odds.p_value(1.0, alternative)}
        estimate, limits = odds.estimate(), odds.limits(alternative, level)
        method = "Exact conditional test of independence in 2 x 2 x k tables"
    else:
        gap = (a - (a + b) * (a + c) / n).sum()
        yates = 0.5 if correct and abs(gap) >= 0.5 else 0
        statistic = (abs(gap) - yates) ** 2 / (
            (a + b) * (c + d) * (a + c) * (b + d) / (n * n * (n - 1))
        ).sum()
        one_sided = pnorm(np.sign(gap) * np.sqrt(statistic), alternative == "less")
        head = {
            "statistic": {"Mantel-Haenszel X-squared": statistic},
            "parameter": {"df": 1.0},
            "p_value": pchisq(statistic, 1.0, False) if alternative == "two.sided" else one_sided,
        }
        # The variance of Robins, Breslow and Greenland (1986).
        r, s = (a * d / n).sum(), (b * c / n).sum()
        sd = np.sqrt((((a + d) / r + (b + c) / s) * (a * d / r + b * c / s) / n**2).sum() / 2)
        reach, estimate = (
            np.exp(sd * qnorm((1 + level) / 2 if alternative == "two.sided" else level)),
            r / s,
        )
        low, high = estimate / reach, estimate * reach
        limits = interval(
            0 if alternative == "less" else low,
            math.inf if alternative == "greater" else high,
            level,
        )
        corrected = "with" if yates else "without"
        method = f"Mantel-Haenszel chi-squared test {corrected} continuity correction"
    return htest(
        **head,
        conf_int=limits,
        estimate={"common odds ratio": estimate},
        null_value={"common odds ratio": 1.0},
        alternative=alternative,
        method=method,
        data_name=name,
    )
