"""The tests that are generic, and their formula methods."""

from __future__ import annotations

from minir.runtime import Promise, builtin, generic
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


@builtin("t.test.formula")
def t_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("t.test", formula, data, subset, na_action, dots)


@generic("var.test")
def var_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the variances of two normal samples by their ratio."""


@builtin("var.test.formula")
def var_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("var.test", formula, data, subset, na_action, dots)


@generic("wilcox.test")
def wilcox_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the locations of one or two samples by ranks."""


@builtin("wilcox.test.formula")
def wilcox_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("wilcox.test", formula, data, subset, na_action, dots)


@generic("ks.test")
def ks_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare a sample's distribution with a given one, or with another sample's."""


@builtin("ks.test.formula")
def ks_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("ks.test", formula, data, subset, na_action, dots)


@generic("mood.test")
def mood_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of two samples by squared ranks."""


@builtin("mood.test.formula")
def mood_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("mood.test", formula, data, subset, na_action, dots)


@generic("ansari.test")
def ansari_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of two samples by ranks counted from both ends."""


@builtin("ansari.test.formula")
def ansari_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return two_sample_test("ansari.test", formula, data, subset, na_action, dots)


@generic("kruskal.test")
def kruskal_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the locations of several groups by ranks."""


@builtin("kruskal.test.formula")
def kruskal_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return several_sample_test("kruskal.test", formula, data, subset, na_action)


@generic("bartlett.test")
def bartlett_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the variances of several normal groups."""


@builtin("bartlett.test.formula")
def bartlett_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return several_sample_test("bartlett.test", formula, data, subset, na_action)


@generic("fligner.test")
def fligner_test(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare the spreads of several groups by ranks."""


@builtin("fligner.test.formula")
def fligner_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group`."""
    return several_sample_test("fligner.test", formula, data, subset, na_action)


@generic("friedman.test")
def friedman_test(y: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare treatments by their ranks within blocks."""


@builtin("friedman.test.formula")
def friedman_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group | block`."""
    return blocked_test("friedman.test", formula, data, subset, na_action)


@generic("quade.test")
def quade_test(y: Value, dots: Dots = NO_DOTS) -> Value:
    """Compare treatments by ranks within blocks, weighted by each block's range."""


@builtin("quade.test.formula")
def quade_test_formula(
    formula: Value,
    data: Value = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test for `response ~ group | block`."""
    return blocked_test("quade.test", formula, data, subset, na_action)
