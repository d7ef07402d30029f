"""Power and sample size: give all the quantities but one, and that one is found."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from minir.runtime import builtin
from minir.values import (
    Double,
    List,
    RError,
    Value,
    as_doubles,
    attrs_of,
    is_character,
    is_factor,
    is_numeric,
    make_list,
    recycle_together,
    warn,
)

from .noncentral_families import NONCENTRAL_FISHER
from .noncentral_student import NONCENTRAL_STUDENT
from .probabilities import pnorm, qf, qnorm, qt
from .roots import DEFAULT_TOLERANCE, find_root
from .special_functions import Numbers

Sides = Literal["two.sided", "one.sided"]
_EACH_GROUP = "n is number in *each* group"
_LEVELS = (1e-10, 1 - 1e-10)


def _check(given: dict[str, Value], listing: str) -> None:
    if sum(value is None for value in given.values()) != 1:
        raise RError(f"exactly one of {listing} must be NULL")
    for name in ("sig.level", "power"):
        value = given[name]
        if value is not None and (
            not is_numeric(value) or (abs(as_doubles(value) - 0.5) > 0.5).any()
        ):
            raise RError(f"'{name}' must be numeric in [0, 1]")


def _complete(
    given: dict[str, Value],
    power: Callable[..., Numbers],
    search: Callable[[str, dict[str, Any]], tuple[float, float, str]],
    tol: float,
) -> dict[str, Value]:
    """Fill in the quantity that is NULL. `search` says where to look for it, and how to extend."""
    unknown = next(name for name, value in given.items() if value is None)
    if any(
        isinstance(value, List) or is_character(value) or is_factor(value)
        for value in given.values()
    ):
        raise RError("non-numeric argument to binary operator")
    numbers: dict[str, Any] = {name: as_doubles(value) for name, value in given.items()}
    target = numbers.pop("power")
    if unknown == "power":
        longest = max(given.values(), key=lambda value: len(as_doubles(value)))
        is_single = all(len(column) == 1 for column in numbers.values())
        if is_single and not attrs_of(longest):
            return given | {"power": float(power(*(column[0] for column in numbers.values())))}
        if not all(map(len, numbers.values())):
            return given | {"power": Double(())}
        powers = np.atleast_1d(power(*recycle_together(*numbers.values())))
        return given | {"power": Double(powers, attrs_of(longest))}
    if any(
        len(value) != 1 for name, value in [*numbers.items(), ("power", target)] if name != unknown
    ):
        raise RError("the condition has length > 1")
    numbers = {name: value[0] if len(value) else None for name, value in numbers.items()}

    def shortfall(x: float) -> float:
        return float(power(*(numbers | {unknown: np.float64(x)}).values()) - target[0])

    return given | {unknown: find_root(shortfall, *search(unknown, numbers), tol).x}


@builtin("power.t.test")
def power_t_test(
    n: Value = None,
    delta: Value = None,
    sd: Value = 1.0,
    sig_level: Value = 0.05,
    power: Value = None,
    type_: Literal["two.sample", "one.sample", "paired"] = "two.sample",
    alternative: Sides = "two.sided",
    strict: bool = False,
    tol: float = DEFAULT_TOLERANCE,
) -> Value:
    """The power of a t test, or the sample size or effect that gives a power."""
    given = {"n": n, "delta": delta, "sd": sd, "sig.level": sig_level, "power": power}
    _check(given, "'n', 'delta', 'sd', 'power', and 'sig.level'")
    samples, sides = 2 if type_ == "two.sample" else 1, 2 if alternative == "two.sided" else 1
    if sides == 2 and delta is not None:
        given["delta"] = Double(abs(as_doubles(delta)), getattr(delta, "attrs", None))

    def chance(n: Numbers, delta: Numbers, sd: Numbers, level: Numbers) -> Numbers:
        df, shift = np.maximum(1e-7, n - 1) * samples, np.sqrt(n / samples) * delta / sd
        critical = qt(level / sides, df, False)
        above = NONCENTRAL_STUDENT.rough_tail(False, critical, df, shift)
        both = strict and sides == 2
        return above + NONCENTRAL_STUDENT.rough_tail(True, -critical, df, shift) if both else above

    def search(unknown: str, known: dict[str, Any]) -> tuple[float, float, str]:
        if unknown == "sd":
            return known["delta"] * 1e-7, known["delta"] * 1e7, "downX"
        if unknown == "delta":
            return known["sd"] * 1e-7, known["sd"] * 1e7, "upX"
        return (2, 1e7, "upX") if unknown == "n" else (*_LEVELS, "yes")

    paired = "n is number of *pairs*, sd is std.dev. of *differences* within pairs"
    title = {"one.sample": "One-sample", "two.sample": "Two-sample", "paired": "Paired"}[type_]
    result = _complete(given, chance, search, tol) | {
        "alternative": alternative,
        "note": {"paired": paired, "two.sample": _EACH_GROUP}.get(type_),
        "method": f"{title} t test power calculation",
    }
    return make_list(result, "power.htest")


@builtin("power.prop.test")
def power_prop_test(
    n: Value = None,
    p1: Value = None,
    p2: Value = None,
    sig_level: Value = 0.05,
    power: Value = None,
    alternative: Sides = "two.sided",
    strict: bool = False,
    tol: float = DEFAULT_TOLERANCE,
) -> Value:
    """The power of a comparison of two proportions, or the sample size that gives a power."""
    given = {"n": n, "p1": p1, "p2": p2, "sig.level": sig_level, "power": power}
    _check(given, "'n', 'p1', 'p2', 'power', and 'sig.level'")
    sides = 2 if alternative == "two.sided" else 1

    def chance(n: Numbers, p1: Numbers, p2: Numbers, level: Numbers) -> Numbers:
        critical = qnorm(level / sides, False) * np.sqrt((p1 + p2) * (1 - (p1 + p2) / 2))
        shift, spread = np.sqrt(n) * abs(p1 - p2), np.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
        above = pnorm((shift - critical) / spread)
        return above + pnorm((shift + critical) / spread, False) if strict and sides == 2 else above

    def search(unknown: str, known: dict[str, Any]) -> tuple[float, float, str]:
        if unknown in ("p1", "p2"):
            return (0, known["p2"], "yes") if unknown == "p1" else (known["p1"], 1, "yes")
        return (1, 1e7, "upX") if unknown == "n" else (*_LEVELS, "upX")

    result = _complete(given, chance, search, tol)
    if p1 is None and result["p1"] < 0:
        warn("No p1 in [0, p2] can be found to achieve the desired power")
    if p2 is None and result["p2"] > 1:
        warn("No p2 in [p1, 1] can be found to achieve the desired power")
    method = "Two-sample comparison of proportions power calculation"
    return make_list(
        result | {"alternative": alternative, "note": _EACH_GROUP, "method": method}, "power.htest"
    )


@builtin("power.anova.test")
def power_anova_test(
    groups: Value = None,
    n: Value = None,
    between_var: Value = None,
    within_var: Value = None,
    sig_level: Value = 0.05,
    power: Value = None,
) -> Value:
    """The power of a balanced one-way analysis of variance, or the size that gives a power."""
    given = {"groups": groups, "n": n, "between.var": between_var, "within.var": within_var}
    given |= {"sig.level": sig_level, "power": power}
    _check(given, "'groups', 'n', 'between.var', 'within.var', 'power', and 'sig.level'")
    if (as_doubles(groups) < 2).any():
        raise RError("number of groups must be at least 2")
    if (as_doubles(n) < 2).any():
        raise RError("number of observations in each group must be at least 2")

    def chance(
        k: Numbers, n: Numbers, between: Numbers, within: Numbers, level: Numbers
    ) -> Numbers:
        df = (k - 1, (n - 1) * k)
        return NONCENTRAL_FISHER.tail(
            False, qf(level, *df, False), *df, (k - 1) * n * between / within
        )

    def search(unknown: str, known: dict[str, Any]) -> tuple[float, float, str]:
        if unknown.endswith(".var"):
            other = known["within.var"] or known["between.var"]
            return other * 1e-7, other * 1e7, "no"
        return (*{"groups": (2, 100), "n": (2, 1e5)}.get(unknown, _LEVELS), "no")

    result = _complete(given, chance, search, DEFAULT_TOLERANCE)
    method = "Balanced one-way analysis of variance power calculation"
    return make_list(
        result | {"note": "n is number in each group", "method": method}, "power.htest"
    )
