"""What every d, p and q function does: recycling, NA, ranges, `lower.tail` and `log.p`.

A subclass of `Distribution` supplies only the formulas, for valid parameters and for points
inside the support.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from minir.values import (
    EPSILON,
    NA_REAL,
    Array,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    as_doubles,
    attrs_of,
    is_factor,
    na_real_mask,
    recycle,
    warn,
)
from minir.values.storage import any_missing, largest, smallest

from .hot_formulas import HotFormula
from .special_functions import Numbers, all_between, anywhere, everywhere, patch, pick

Ends = tuple[Numbers, Numbers]
_float64 = np.float64
_UNDERFLOW = 1e-290
_LOG_UNDERFLOW = math.log(_UNDERFLOW)
_SIGN_BIT = -(2**63)
_TINY, _HUGE = 1e-306, sys.float_info.max
_MANY = 200


def numbers_of(value: Value) -> Array:
    """An argument of a mathematical function."""
    if type(value) is Double and not value.attrs:
        return value.data
    if type(value) not in (Double, Integer, Logical, float, int, bool) or is_factor(value):
        raise RError("Non-numeric argument to mathematical function")
    if type(value) is Integer and not any_missing(value):
        return value.data.astype(float)
    return as_doubles(value)


def is_fractional(x: Numbers) -> Numbers:
    gap = abs(x - np.rint(x))
    inexact = gap > 1e-9
    return inexact & (gap > 1e-9 * abs(x)) if anywhere(inexact) else inexact


def _vector_or_number(value: Value) -> Numbers:
    if type(value) is float or type(value) is int:
        return _float64(value)
    numbers = numbers_of(value)
    return numbers[0] if len(numbers) == 1 else numbers


def _has_nan(numbers: Numbers) -> bool:
    return math.isnan(smallest(numbers) if type(numbers) is np.ndarray else numbers)


def _elementwise(
    formula: Callable[..., Numbers], valid: Callable[..., Numbers], values: tuple[Value, ...]
) -> Value:
    scalars: list[Numbers] = []
    for value in values:
        if (type(value) is not float and type(value) is not int) or value != value:
            break
        scalars.append(_float64(value))
    else:
        number = float(formula(*scalars)) if valid(*scalars[1:]) else math.nan
        if number != number:
            warn("NaNs produced")
            return math.nan
        return number

    args = list(map(_vector_or_number, values))
    lengths = [arg.size for arg in args]
    if 0 in lengths:
        return Double((), None if lengths[0] else attrs_of(values[0]) or None)
    length = max(lengths)
    attrs = attrs_of(values[lengths.index(length)]) or None
    missing: Numbers = np.False_
    for at, arg in enumerate(args):
        if 1 < lengths[at] < length:
            arg = args[at] = recycle(arg, length)
        if _has_nan(arg):
            missing = missing | (arg != arg)
    usable = valid(*args[1:])
    if anywhere(missing) or not everywhere(usable):
        result = patch(np.full(length, math.nan), ~missing & usable, formula, *args)
    else:
        result = formula(*args)
    if type(result) is not np.ndarray or result.shape != (length,):
        result = np.full(length, result, float)
    if _has_nan(result):
        undefined = np.isnan(result)
        result = np.where(undefined, math.nan, result)
        for arg in args:
            result[na_real_mask(np.full(length, arg))] = NA_REAL
        if (undefined & ~missing).any():
            warn("NaNs produced")
    return Double(result, attrs)


def _ordinal(x: Numbers) -> Array:
    """Doubles as integers in the same order, so that bisection ends in 64 steps."""
    bits = np.asarray(x).view(np.int64)
    return np.where(bits < 0, _SIGN_BIT - bits, bits)


class Distribution:
    """A family of continuous distributions."""

    has_plain_tails = False
    """Whether the tails need no iteration, so that they can be traced."""
    may_warn = False
    """Whether finding a quantile can signal a warning."""
    has_fixed_ends = False
    """Whether the quantiles of 0 and 1 are the same for any parameters, even invalid ones."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return True

    def valid_for_quantiles(self, *parameters: Numbers) -> Numbers:
        return self.valid(*parameters)

    def support(self, *parameters: Numbers) -> Ends:
        return -math.inf, math.inf

    def density(self, log: bool, x: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        raise NotImplementedError

    def tail(self, lower: bool, x: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        raise NotImplementedError

    def log_far_tail(self, lower: bool, x: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        """The logarithm of a tail that is too small for a double."""
        return np.log(self.tail(lower, x, *parameters))

    def inverse(self, lower: bool, p: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        return self.search(lower, False, p, *parameters)

    def search(self, lower: bool, log: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        """The quantile by bisection."""
        ends = np.broadcast_arrays(*self.support(*parameters), p, *parameters)[:2]
        low, high = (_ordinal(np.array(end, float, ndmin=1)) for end in ends)
        for _ in range(64):
            middle = (low >> 1) + (high >> 1) + (low & high & 1)
            x = _ordinal(middle.view(float)).view(float)
            tail = self.cumulative(x, *parameters, lower=lower, log=log)
            reached = tail >= p if lower else tail <= p
            low, high = np.where(reached, low, middle), np.where(reached, middle, high)
        x = _ordinal(high.view(float)).view(float)
        x = np.where(abs(x) < _TINY, 0.0, np.where(x == -_HUGE, -math.inf, x))
        return x if np.ndim(ends[0]) else x[0]

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        """The density at any point."""
        low, high = self.support(*parameters)
        result = self.density(log, x, *parameters)
        if all_between(x, low, high):
            return result
        result = pick(low == high, math.inf, result)
        return pick(
            (x < low) | (x > high) | (abs(x) == math.inf), -math.inf if log else 0.0, result
        )

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        """A tail probability at any point."""
        low, high = self.support(*parameters)
        formula = self._log_tail if log else self.tail
        if all_between(x, low, high):
            return formula(lower, x, *parameters)
        above = x >= high
        inside = ~above & self._past(x, low)
        if everywhere(inside):
            return formula(lower, x, *parameters)
        edge = pick(above == lower, 0.0 if log else 1.0, -math.inf if log else 0.0)
        return patch(edge, inside, lambda *args: formula(lower, *args), x, *parameters)

    def _past(self, x: Numbers, low: Numbers) -> Numbers:
        return x > low

    def _log_tail(self, lower: bool, *args: Numbers) -> Numbers:
        p = self.tail(lower, *args)
        result = patch(np.log(p), p > 0.5, lambda *at: np.log1p(-self.tail(not lower, *at)), *args)
        return patch(result, p < _UNDERFLOW, lambda *at: self.log_far_tail(lower, *at), *args)

    def _log_inverse(self, lower: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        result: Numbers = math.nan
        for condition, formula in (
            (p > -0.5, lambda p, *rest: self.inverse(not lower, -np.expm1(p), *rest)),
            (p < _LOG_UNDERFLOW, lambda *args: self.search(lower, True, *args)),
            (
                (p <= -0.5) & (p >= _LOG_UNDERFLOW),
                lambda p, *rest: self.inverse(lower, np.exp(p), *rest),
            ),
        ):
            result = patch(result, condition, formula, p, *parameters)
        return result

    def quantile(
        self, p: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        """The quantile of any probability; NaN if it is none."""
        none, everything = (-math.inf, 0.0) if log else (0.0, 1.0)
        low, high = self.support(*parameters)
        formula = self._log_inverse if log else self.inverse
        if all_between(p, none, everything) and everywhere(low != high):
            return formula(lower, p, *parameters)
        inside = (p > none) & (p < everything)
        regular = inside & (low != high)
        start, end = self.ends(*parameters)
        edge = pick(inside, low, pick((p == none) == lower, start, end))
        edge = pick((p < none) | (p > everything), math.nan, edge)
        return patch(edge, regular, lambda *args: formula(lower, *args), p, *parameters)

    def ends(self, *parameters: Numbers) -> Ends:
        """The quantiles of 0 and 1."""
        return self.support(*parameters)

    def d(self, log: bool, *values: Value) -> Value:
        """R's d function, of the point and then the parameters."""
        return _hot_density(self, log).evaluate(values)

    def p(self, lower: bool, log: bool, *values: Value) -> Value:
        """R's p function."""
        if self.has_plain_tails:
            return _hot_tail(self, lower, log).evaluate(values)
        return _elementwise(
            lambda *args: self.cumulative(*args, lower=lower, log=log), self.valid, values
        )

    def q(self, lower: bool, log: bool, *values: Value) -> Value:
        """R's q function."""

        def formula(*args: Numbers) -> Numbers:
            if self.may_warn or np.ndarray in map(type, args):
                return self.quantile(*args, lower=lower, log=log)
            return _recent_quantile(self, lower, log, *args)

        def checked(p: Numbers, *parameters: Numbers) -> Numbers:
            usable = self.valid_for_quantiles(*parameters)
            if everywhere(usable):
                return formula(p, *parameters)
            is_end = (p == 0) | (p == (-math.inf if log else 1))
            return patch(math.nan, usable | is_end & self.has_fixed_ends, formula, p, *parameters)

        return _elementwise(checked, lambda *parameters: True, values)


@cache
def _hot_density(family: Distribution, log: bool) -> HotFormula:
    return HotFormula(partial(family.mass, log=log), family.valid, _elementwise)


@cache
def _hot_tail(family: Distribution, lower: bool, log: bool) -> HotFormula:
    return HotFormula(partial(family.cumulative, lower=lower, log=log), family.valid, _elementwise)


@lru_cache(maxsize=256)
def _recent_quantile(family: Distribution, lower: bool, log: bool, *args: float) -> Numbers:
    """A simulation asks for the same critical value each time round."""
    return family.quantile(*args, lower=lower, log=log)


class Positive(Distribution):
    """A family of distributions on the positive numbers."""

    def support(self, *parameters: Numbers) -> Ends:
        return 0.0, math.inf

    def ends(self, *parameters: Numbers) -> Ends:
        return 0.0, math.inf


def _with_warnings(fractions: Numbers) -> Numbers:
    for number in np.ravel(fractions):
        warn(f"non-integer x = {number:f}")
    return fractions


def _once_each(formula: Callable[..., Numbers], x: Numbers, *parameters: Numbers) -> Numbers:
    """A formula at whole numbers. Many counts take few values, so it is tabulated for those."""
    if type(x) is np.ndarray and x.size > _MANY and np.ndarray not in map(type, parameters):
        least, most = smallest(x), largest(x)
        if most - least < x.size / 2 and abs(least) < 2**52:
            table = formula(np.arange(least, most + 1), *parameters)
            if np.ndim(table):
                return table[(x - least).astype(np.intp)]
    return formula(x, *parameters)


class Discrete(Positive):
    """A family of distributions on whole numbers."""

    warns_of_fractions = True
    slack = 8 * EPSILON
    """Lets a quantile undo a cumulative probability that was rounded."""

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        fractional = is_fractional(x)
        if self.warns_of_fractions:
            x = patch(x, fractional, _with_warnings, x)
        low, high = self.support(*parameters)
        x = np.rint(x)
        if (
            all_between(x, low - 1, high + 1)
            and everywhere(low < high)
            and not anywhere(fractional)
        ):
            return _once_each(partial(self.density, log), x, *parameters)
        possible = ~fractional & (x >= low) & (x <= high) & (x < math.inf)
        result = pick(low == high, 0.0 if log else 1.0, self.density(log, x, *parameters))
        return pick(possible, result, -math.inf if log else 0.0)

    ends = Distribution.ends

    def _past(self, x: Numbers, low: Numbers) -> Numbers:
        return x >= low

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        formula = partial(super().cumulative, lower=lower, log=log)
        return _once_each(formula, np.floor(x + 1e-7), *parameters)

    def _log_inverse(self, lower: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        return self.search(lower, True, p, *parameters)

    def search(self, lower: bool, log: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        p = p * (1 - self.slack if lower != log else 1 + self.slack)

        def reached(x: Numbers) -> Numbers:
            tail = self.cumulative(x, *parameters, lower=lower, log=log)
            return (tail >= p if lower else tail <= p) | (x == math.inf)

        start, end = self.support(*parameters)
        low = np.zeros_like(p + sum(parameters)) + start - 1
        high = np.minimum(low + 16, end)
        while anywhere(short := ~reached(high) & (high < end)):
            low = pick(short, high, low)
            high = pick(short, np.minimum(8 * high, end), high)
        while True:
            middle = np.floor(low / 2 + high / 2)
            unsettled = (middle > low) & (middle < high)
            if not anywhere(unsettled):
                return high
            enough = reached(middle)
            low, high = pick(enough, low, middle), pick(enough & unsettled, middle, high)
