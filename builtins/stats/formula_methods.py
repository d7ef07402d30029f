"""The tests that are generic, and their formula methods."""

from __future__ import annotations

from minir.runtime import Context, Promise, builtin, generic
from minir.values import MISSING, NO_DOTS, Dots, Missing, Value

from .formula_samples import blocked_test, several_sample_test, two_sample_test


@generic("t.test")
def t_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare a mean with a value, or the means of two samples, by Student's t.

    x: a sample, or a formula `response ~ group`.
    ...: a second sample `y`, `data`, `mu`, `alternative`, `paired`, `var.equal`, `conf.level`.

    Example:
        t.test(extra ~ group, data = sleep)
    """


@generic("var.test")
def var_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the variances of two normal samples by their ratio."""


@generic("wilcox.test")
def wilcox_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the locations of one or two samples by ranks."""


@generic("ks.test")
def ks_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare a sample's distribution with a given one, or with another sample's."""


@generic("mood.test")
def mood_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of two samples by squared ranks."""


@generic("ansari.test")
def ansari_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of two samples by ranks counted from both ends."""


@generic("kruskal.test")
def kruskal_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the locations of several groups by ranks."""


@generic("bartlett.test")
def bartlett_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the variances of several normal groups."""


@generic("fligner.test")
def fligner_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of several groups by ranks."""


@generic("friedman.test")
def friedman_test(y: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare treatments by their ranks within blocks."""


@generic("quade.test")
def quade_test(y: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare treatments by ranks within blocks, weighted by each block's range."""


@builtin(
    "t.test.formula",
    "var.test.formula",
    "wilcox.test.formula",
    "ks.test.formula",
    "mood.test.formula",
    "ansari.test.formula",
)
def two_sample_test_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    test = ctx.function.name.removesuffix(".formula")
    return two_sample_test(test, formula, data, subset, na_action, dots)


@builtin("kruskal.test.formula", "bartlett.test.formula", "fligner.test.formula")
def several_sample_test_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    test = ctx.function.name.removesuffix(".formula")
    return several_sample_test(test, formula, data, subset, na_action)


@builtin("friedman.test.formula", "quade.test.formula")
def blocked_test_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group | block`."""
    test = ctx.function.name.removesuffix(".formula")
    return blocked_test(test, formula, data, subset, na_action)
