"""Adjusting p-values for many tests, and testing every pair of groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, get_args

import numpy as np

from minir.runtime import Context, builtin, call, constant, int_option, write_lines
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Double,
    Function,
    Missing,
    RError,
    Value,
    as_doubles,
    as_float,
    as_str,
    as_strings,
    dimnames_of,
    field,
    fields,
    is_character,
    is_factor,
    is_matrix,
    keep_attrs,
    length_of,
    levels_of,
    make_list,
    make_matrix,
    names_of,
)

from .formula_samples import known
from .htest import Alternative, data_name, sided
from .normal_theory import group_moments
from .probabilities import pt
from .proportions import successes_and_trials

Adjustment = Literal["holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none"]
constant("p.adjust.methods", Character(get_args(Adjustment)))


def _hommel(p: Array, n: int) -> Array:
    padded = np.concatenate([p, np.ones(n - len(p))])
    adjusted = padded.copy()
    for m in range(n, 1, -1):
        simes = (m * padded[n - m + 1 :] / np.arange(2, m + 1)).min()
        adjusted = np.maximum(adjusted, np.minimum(m * np.minimum(padded, padded[n - m]), simes))
    return adjusted[: len(p)]


def _adjust_sorted(p: Array, method: str, n: int) -> Array:
    rank = np.arange(1, len(p) + 1)
    if method == "bonferroni":
        return n * p
    if method == "holm":
        return np.maximum.accumulate((n + 1 - rank) * p)
    if method == "hommel":
        return _hommel(p, n)
    harmonic = (1 / np.arange(1, n + 1)).sum() if method == "BY" else 1
    factors = n + 1 - rank if method == "hochberg" else harmonic * n / rank
    return np.minimum.accumulate((factors * p)[::-1])[::-1]


@builtin("p.adjust")
def p_adjust(p: Double, method: Adjustment = "holm", n: int | Missing = MISSING) -> Double:
    """Enlarge p-values to allow for the number of tests made."""
    count = int((~p.missing()).sum())
    if n is not MISSING and n < count:
        raise RError("n >= lp is not TRUE")
    n, adjusted = count if n is MISSING else n, p.data.copy()
    if n > 1 and method != "none":
        order = np.argsort(p.data)[:count]
        adjusted[order] = np.minimum(_adjust_sorted(p.data[order], method, n), 1)
    names = names_of(p)
    return Double(adjusted, {"names": Character(names)} if names else None)


def _table(compare: Callable[[int, int], Value], levels: list[str], method: Adjustment) -> Value:
    size = len(levels) - 1
    if size < 1:
        raise RError("at least two groups are needed")
    p = [
        as_float(compare(i, j)) if i > j else NA_REAL
        for j in range(size)
        for i in range(1, size + 1)
    ]
    return make_matrix(
        p_adjust(Double(p), method).data.reshape(size, size).T, levels[1:], levels[:-1]
    )


@builtin("pairwise.table")
def pairwise_table(
    compare_levels: Function, level_names: Value, p_adjust_method: Adjustment
) -> Value:
    """The adjusted p-values that a function of two levels' numbers gives for every pair."""
    return _table(
        lambda i, j: call(compare_levels, i + 1, j + 1), as_strings(level_names), p_adjust_method
    )


def _result(method: str, name: str, table: Value, adjustment: str) -> Value:
    parts = {"method": method, "data.name": name, "p.value": table, "p.adjust.method": adjustment}
    return make_list(parts, "pairwise.htest")


def _groups(x: Value, g: Value) -> tuple[list[Value], list[str]]:
    groups = call("factor", g)
    if length_of(groups) != length_of(x):
        raise RError("arguments must have same length")
    return call("split", x, groups).data, levels_of(groups)


@builtin("pairwise.t.test", first="g")
def pairwise_t_test(
    ctx: Context,
    x: Value,
    g: Value,
    p_adjust_method: Adjustment = "holm",
    pool_sd: bool | Missing = MISSING,
    paired: bool = False,
    alternative: Alternative = "two.sided",
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare the means of every pair of groups, with adjusted p-values."""
    pooled = not paired if pool_sd is MISSING else pool_sd
    if pooled and paired:
        raise RError("pooling of SD is incompatible with paired tests")
    if pooled and is_factor(x):
        call("var", x)  # Refuses a factor.
    samples, levels = _groups(x, g)
    sizes, means, variances = group_moments([known(sample) for sample in samples])
    if is_character(x):
        means = np.array([call("mean", sample) for sample in samples])  # NA, with a warning.
    df = (sizes - 1).sum()
    variance = np.sum(variances * (sizes - 1), where=sizes != 1) / df

    def compare(i: int, j: int) -> Value:
        if not pooled:
            test = call(
                "t.test", samples[i], samples[j], dots, paired=paired, alternative=alternative
            )
            return field(test, "p.value")
        t = (means[i] - means[j]) / np.sqrt(variance * (1 / sizes[i] + 1 / sizes[j]))
        return sided(alternative, pt(t, df), pt(t, df, False))

    method = "paired t tests" if paired else f"t tests with {'' if pooled else 'non-'}pooled SD"
    return _result(
        method, data_name(ctx, "x", "g"), _table(compare, levels, p_adjust_method), p_adjust_method
    )


@builtin("pairwise.wilcox.test", first="g")
def pairwise_wilcox_test(
    ctx: Context,
    x: Value,
    g: Value,
    p_adjust_method: Adjustment = "holm",
    paired: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare every pair of groups by ranks, with adjusted p-values."""
    samples, levels = _groups(x, g)
    methods: list[str] = []

    def compare(i: int, j: int) -> Value:
        test = call("wilcox.test", samples[i], samples[j], dots, paired=paired)
        methods.append(field(test, "method"))
        return field(test, "p.value")

    table = _table(compare, levels, p_adjust_method)
    return _result(methods[0], data_name(ctx, "x", "g"), table, p_adjust_method)


@builtin("pairwise.prop.test")
def pairwise_prop_test(
    ctx: Context,
    x: Value,
    n: Value = MISSING,
    p_adjust_method: Adjustment = "holm",
    dots: Dots = NO_DOTS,
) -> Value:
    """Compare every pair of proportions, with adjusted p-values."""
    successes, trials = successes_and_trials(x, n)
    if len(trials) < 2:
        raise RError("too few groups")
    labels = (dimnames_of(x)[0] if is_matrix(x) else names_of(x)) or [
        str(at + 1) for at in range(len(trials))
    ]

    def compare(i: int, j: int) -> Value:
        return field(call("prop.test", successes[[i, j]], trials[[i, j]], dots), "p.value")

    name = data_name(ctx, "x") + ("" if is_matrix(x) else f" out of {data_name(ctx, 'n')}")
    table = _table(compare, labels, p_adjust_method)
    return _result("Pairwise comparison of proportions", name, table, p_adjust_method)


@builtin("print.pairwise.htest", visible=False)
def print_pairwise_htest(x: Value, digits: int | Missing = MISSING, dots: Dots = NO_DOTS) -> Value:
    """Print a table of pairwise p-values."""
    parts = fields(x)
    digits = max(1, int_option("digits") - 5) if digits is MISSING else digits
    write_lines("", f"\tPairwise comparisons using {as_str(parts['method'])} ", "")
    write_lines(f"data:  {as_str(parts['data.name'])} ", "")
    texts = as_strings(
        call("format.pval", as_doubles(parts["p.value"]), digits=digits, na_form="-")
    )
    call("print", Character(texts, keep_attrs(parts["p.value"])), dots, quote=False)
    write_lines("", f"P value adjustment method: {as_str(parts['p.adjust.method'])} ")
    return x
