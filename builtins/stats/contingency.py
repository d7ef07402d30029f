"""Chi-squared tests on counts."""

from __future__ import annotations

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    EPSILON,
    MISSING,
    NA,
    Array,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_str,
    dim_of,
    get_attr,
    is_character,
    is_factor,
    is_matrix,
    keep_attrs,
    length_of,
    make_named,
    names_of,
    set_attr,
    set_names,
    warn,
)

from ..base.sampling import sample_positions
from ..base.shapes import frame_as_matrix
from .htest import chi_squared_htest, data_name, htest
from .probabilities import pchisq
from .random_matrices import random_tables

ALMOST_ONE = 1 - 64 * EPSILON
APPROXIMATION_WARNING = "Chi-squared approximation may be incorrect"


def checked_counts(x: Value) -> Array:
    if is_character(x):
        raise RError("invalid 'type' (character) of argument")
    if is_factor(x):
        call("<", x, 0)
        raise RError("missing value where TRUE/FALSE needed")
    counts = as_array(x)
    if not (counts >= 0).all():
        raise RError("all entries of 'x' must be nonnegative and finite")
    return counts


def cross_classified(x: Value, y: Value, *others: Value) -> Value:
    """The table of the complete observations of some factors."""
    if y is None:
        raise RError("if 'x' is not a matrix, 'y' must be given")
    if length_of(x) != length_of(y):
        raise RError("'x' and 'y' must have the same length")
    complete = call("complete.cases", x, y, *others)
    table = call("table", *(call("factor", call("[", v, complete)) for v in (x, y, *others)))
    if min((dim_of(table) or (0,))[:2]) < 2:
        raise RError("'x' and 'y' must have at least 2 levels")
    return table


def simulation_note(count: float) -> str:
    return f" with simulated p-value\n\t (based on {as_str(count)} replicates)"


def _chances(p: Value, count: int, rescale: bool) -> Array:
    chances = np.full(count, 1 / count) if p is MISSING else as_doubles(p)
    if count == 1:
        raise RError("'x' must at least have 2 elements")
    if len(chances) != count:
        raise RError("'x' and 'p' must have the same number of elements")
    if (chances < 0).any():
        raise RError("probabilities must be non-negative.")
    if abs(chances.sum() - 1) <= EPSILON**0.5:
        return chances
    if not rescale:
        raise RError("probabilities must sum to 1.")
    return chances / chances.sum()


@builtin("chisq.test")
def chisq_test(
    ctx: Context,
    x: Value,
    y: Value = None,
    correct: bool = True,
    p: Double | Missing = MISSING,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: float = 2000.0,
) -> Value:
    """Test whether a table's rows and columns are independent, or counts fit given chances.

    x: a table, a vector of counts, or a factor.
    y: a second factor.
    correct: whether to apply Yates' correction to a 2 by 2 table.
    p: the chances that a vector of counts should fit; equal if left out.
    simulate.p.value: whether to find the p-value from `B` random tables.

    Example:
        chisq.test(table(mtcars$am, mtcars$vs))
    """
    name = data_name(ctx, "x")
    x = frame_as_matrix(x)
    if is_matrix(x) and 1 in (dim_of(x) or ()):
        x = call("as.vector", x)
    if not is_matrix(x) and y is not None:
        if length_of(x) != length_of(y):
            raise RError("'x' and 'y' must have the same length")
        x, labels = cross_classified(x, y), [data_name(ctx, side) for side in "xy"]
        titles = [label if len(label) <= 30 else "" for label in labels]
        x, name = (
            set_attr(x, "dimnames", set_names(get_attr(x, "dimnames"), titles)),
            " and ".join(labels),
        )
    counts = checked_counts(x) if is_matrix(x) else checked_counts(x).ravel(order="F")
    total, yates, simulated = counts.sum(), 0.0, []
    if not total:
        raise RError("at least one entry of 'x' must be positive")
    if is_matrix(x):
        method, rows, columns = "Pearson's Chi-squared test", counts.sum(axis=1), counts.sum(axis=0)
        expected = np.outer(rows, columns) / total
        variance = expected * np.outer(total - rows, total - columns) / total**2
        shown = Double(expected.ravel(order="F"), keep_attrs(x, ("dim", "dimnames")))
        df = (len(rows) - 1) * (len(columns) - 1)
        if simulate_p_value and not expected.all():
            warn("cannot compute simulated p-value with zero marginals")
            simulate_p_value = False
        if simulate_p_value:
            for tables in random_tables(
                int(B), rows.astype(int).tolist(), columns.astype(int).tolist()
            ):
                simulated += ((tables - expected) ** 2 / expected).sum(axis=(1, 2)).tolist()
        elif correct and df == 1 and (yates := min(0.5, abs(counts - expected).min())):
            method += " with Yates' continuity correction"
    else:
        method, chances = (
            "Chi-squared test for given probabilities",
            _chances(p, len(counts), rescale_p),
        )
        expected, df = total * chances, len(counts) - 1.0
        variance, shown = expected * (1 - chances), make_named(expected, names_of(x))
        for _ in range(int(B) if simulate_p_value else 0):
            drawn = sample_positions(len(counts), int(total), True, chances)
            simulated.append(
                ((np.bincount(drawn, minlength=len(counts)) - expected) ** 2 / expected).sum()
            )
    statistic = call("sum", ((abs(counts - expected) - yates) ** 2 / expected).ravel(order="F"))
    if simulate_p_value:
        method += simulation_note(B)
        p_value = (1 + np.sum(np.array(simulated) >= ALMOST_ONE * statistic)) / (B + 1)
    else:
        p_value = pchisq(statistic, df, False)
        if (expected < 5).any():
            warn(APPROXIMATION_WARNING)
    gaps = call("-", x, expected.ravel(order="F"))
    deviations = Double(np.sqrt(variance).ravel(order="F"), None if dim_of(x) else keep_attrs(p))
    return htest(
        statistic={"X-squared": statistic},
        parameter=set_names(NA, ["df"]) if simulate_p_value else {"df": df},
        p_value=p_value,
        method=method,
        data_name=name,
        observed=x,
        expected=shown,
        residuals=call("/", gaps, np.sqrt(expected).ravel(order="F")),
        stdres=call("/", gaps, deviations),
    )


@builtin("mcnemar.test")
def mcnemar_test(ctx: Context, x: Value, y: Value = None, correct: bool = True) -> Value:
    """Test whether a square table of paired classifications is symmetric."""
    name = data_name(ctx, "x") if is_matrix(x) or y is None else data_name(ctx, "x", "y")
    counts = checked_counts(x if is_matrix(x) else cross_classified(x, y))
    size = len(counts)
    if size < 2 or counts.shape[1] != size:
        raise RError(
            "'x' must be square with at least two rows and columns"
            if is_matrix(x)
            else "'x' and 'y' must have the same number of levels (minimum 2)"
        )
    gaps, method = abs(counts - counts.T), "McNemar's Chi-squared test"
    if correct and size == 2 and gaps.any():
        gaps, method = gaps - 1, f"{method} with continuity correction"
    statistic = (gaps**2 / (counts + counts.T))[np.triu_indices(size, 1)].sum()
    return chi_squared_htest(
        "McNemar's chi-squared", statistic, size * (size - 1) / 2, method, name
    )
