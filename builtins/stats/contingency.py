"""Chi-squared tests on counts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from minir.runtime import Context, builtin, call
from minir.values import (
    EPSILON,
    INT_MAX,
    MISSING,
    NA,
    Array,
    Double,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_logicals,
    as_str,
    attrs_of,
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
from minir.values.storage import largest, smallest

from ..base.sampling import sample_positions
from ..base.shapes import frame_as_matrix
from ..base.summaries import long_sum
from .htest import chi_squared_htest, data_name, htest
from .probabilities import pchisq
from .random_matrices import random_tables

_NOT_COUNTS = "all entries of 'x' must be nonnegative and finite"
_TEXT = "invalid 'type' (character) of argument"
_BATCH = 65536
ALMOST_ONE = 1 - 64 * EPSILON
APPROXIMATION_WARNING = "Chi-squared approximation may be incorrect"


def checked_counts(x: Value) -> Array:
    if is_factor(x) or is_character(x):
        call("<", x, 0)
        complaint = "missing value where TRUE/FALSE needed" if is_factor(x) else _TEXT
        hint = "The test takes counts; table() makes them from categories."
        raise RError(_NOT_COUNTS if call("anyNA", x) else complaint, hint=hint)
    counts = as_array(x)
    if counts.size and not (smallest(counts) >= 0 and largest(counts) < np.inf):
        raise RError(_NOT_COUNTS)
    return counts


def cross_classified(x: Value, y: Value, *others: Value, convert: str = "factor") -> Value:
    """The table of the complete observations of some factors; "as.factor" keeps unused levels."""
    if y is None:
        raise RError("if 'x' is not a matrix, 'y' must be given")
    if length_of(x) != length_of(y):
        raise RError("'x' and 'y' must have the same length")
    complete = call("complete.cases", x, y, *others)
    columns = (x, y, *others)
    if not as_logicals(complete).all():
        columns = (call("[", column, complete) for column in columns)
    table = call("table", *(call(convert, column) for column in columns))
    if min((dim_of(table) or (0,))[:2]) < 2:
        raise RError("'x' and 'y' must have at least 2 levels")
    return table


def simulation_note(count: float) -> str:
    """What a simulated test adds to its title; call it first, since it checks the count."""
    if not 0 <= count <= INT_MAX:
        raise RError("invalid 'B' argument")
    return f" with simulated p-value\n\t (based on {as_str(count)} replicates)"


def _chances(p: Value, count: int, rescale: bool) -> Array:
    chances = np.full(count, 1 / count) if p is MISSING else as_doubles(p)
    if count == 1:
        raise RError("'x' must at least have 2 elements")
    if len(chances) != count:
        raise RError("'x' and 'p' must have the same number of elements")
    if p is MISSING:
        return chances
    if np.isnan(chances).any():
        raise RError("missing value where TRUE/FALSE needed")
    if (chances < 0).any():
        raise RError("probabilities must be non-negative.")
    if abs(chances.sum() - 1) <= EPSILON**0.5:
        return chances
    if not rescale:
        raise RError("probabilities must sum to 1.")
    return chances / chances.sum()


def _random_counts(count: int, size: int, chances: Array) -> Iterator[Array]:
    """Batches of samples of some size, each as a row of the categories' counts."""
    kinds, step = len(chances), max(1, _BATCH // max(size, len(chances)))
    for done in range(0, count, step):
        rows = min(step, count - done)
        drawn = sample_positions(kinds, rows * size, True, chances).reshape(rows, size)
        cells = drawn + kinds * np.arange(rows)[:, None]
        yield np.bincount(cells.ravel(), minlength=rows * kinds).reshape(rows, kinds)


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
    counts, is_table = checked_counts(x), is_matrix(x)
    observed = counts.ravel(order="F")
    total, yates, simulated = float(observed.sum()), 0.0, []
    if not total:
        raise RError("at least one entry of 'x' must be positive")
    if len(dim_of(x) or ()) > 2:
        raise RError("invalid 'x'", hint="chisq.test() takes a table of one or two variables.")
    if is_table:
        method, rows, columns = "Pearson's Chi-squared test", counts.sum(axis=1), counts.sum(axis=0)
        expected = (columns[:, None] * rows).ravel() / total
        variance = expected * ((total - columns)[:, None] * (total - rows)).ravel() / total**2
        shown = Double(expected, keep_attrs(x, ("dim", "dimnames")))
        df = (len(rows) - 1) * (len(columns) - 1)
        if simulate_p_value and not expected.all():
            warn("cannot compute simulated p-value with zero marginals")
            simulate_p_value = False
        if simulate_p_value:
            method += simulation_note(B)
            tables = random_tables(int(B), rows.astype(int).tolist(), columns.astype(int).tolist())
            simulated = (batch.swapaxes(1, 2).reshape(len(batch), -1) for batch in tables)
        elif correct and df == 1 and (yates := min(0.5, smallest(abs(observed - expected)))):
            method += " with Yates' continuity correction"
    else:
        method = "Chi-squared test for given probabilities"
        chances = _chances(p, len(observed), rescale_p)
        expected, df = total * chances, len(observed) - 1.0
        variance, shown = expected * (1 - chances), make_named(expected, names_of(x))
        if simulate_p_value:
            method += simulation_note(B)
            simulated = _random_counts(int(B), int(total), chances)
    gaps = observed - expected
    statistic = float(long_sum((abs(gaps) - yates if yates else gaps) ** 2 / expected))
    if simulate_p_value:
        drawn = (((batch - expected) ** 2 / expected).sum(axis=1) for batch in simulated)
        p_value = (1 + sum((batch >= ALMOST_ONE * statistic).sum() for batch in drawn)) / (B + 1)
    else:
        p_value = pchisq(statistic, df, False)
        if smallest(expected) < 5:
            warn(APPROXIMATION_WARNING)
    attrs = attrs_of(x) or None
    if attrs and "call" in attrs:
        attrs = dict(sorted(attrs.items(), key=lambda pair: pair[0] == "dimnames"))
    return htest(
        statistic={"X-squared": statistic},
        parameter=set_names(NA, ["df"]) if simulate_p_value else {"df": df},
        p_value=p_value,
        method=method,
        data_name=name,
        observed=x,
        expected=shown,
        residuals=Double(gaps / np.sqrt(expected), attrs),
        stdres=Double(gaps / np.sqrt(variance), attrs or (None if is_table else keep_attrs(p))),
    )


@builtin("mcnemar.test")
def mcnemar_test(ctx: Context, x: Value, y: Value = None, correct: bool = True) -> Value:
    """Test whether a square table of paired classifications is symmetric."""
    name = data_name(ctx, "x") if is_matrix(x) or y is None else data_name(ctx, "x", "y")
    counts = checked_counts(x if is_matrix(x) else cross_classified(x, y, convert="as.factor"))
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
