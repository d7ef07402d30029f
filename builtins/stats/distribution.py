"""What every d, p and q function does: recycling, NA, ranges, `lower.tail` and `log.p`.

A subclass of `Distribution` supplies only the formulas, for valid parameters and for points
inside the support.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from minir.values import (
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

from .special_functions import EPSILON, Numbers, anywhere, one_by_one, patch, pick

_float64 = np.float64
_UNDERFLOW = 1e-290
_LOG_UNDERFLOW = math.log(_UNDERFLOW)
_SIGN_BIT = -(2**63)


def numbers_of(value: Value) -> Array:
    """An argument of a mathematical function."""
    if type(value) not in (Double, Integer, Logical, float, int, bool) or is_factor(value):
        raise RError("Non-numeric argument to mathematical function")
    return as_doubles(value)


def is_fractional(x: Numbers) -> Numbers:
    return abs(x - np.rint(x)) > 1e-9 * np.maximum(1.0, abs(x))


def _elementwise(
    formula: Callable[..., Numbers], valid: Callable[..., Numbers], values: tuple[Value, ...]
) -> Value:
    scalars = []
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

    columns = [numbers_of(value) for value in values]
    lengths = [len(column) for column in columns]
    if not min(lengths):
        return Double((), None if lengths[0] else attrs_of(values[0]) or None)
    length = max(lengths)
    attrs = attrs_of(values[lengths.index(length)]) or None
    args = [column[0] if len(column) == 1 else recycle(column, length) for column in columns]
    missing: Numbers = False
    for arg in args[::-1]:
        missing = missing | (arg != arg)
    usable = valid(*args[1:])
    if anywhere(missing) or anywhere(np.logical_not(usable)):
        result = patch(np.full(length, math.nan), ~missing & usable, formula, *args)
    else:
        result = formula(*args)
    if np.shape(result) != (length,):
        result = np.full(length, result, float)
    undefined = np.isnan(result)
    if undefined.any():
        result = np.where(undefined, math.nan, result)
        for column in columns:
            result[na_real_mask(recycle(column, length).copy())] = NA_REAL
        if (undefined & ~missing).any():
            warn("NaNs produced")
    return Double(result, attrs)


def _ordinal(x: Numbers) -> Array:
    """Doubles as integers in the same order, so that bisection ends in 64 steps."""
    bits = np.asarray(x).view(np.int64)
    return np.where(bits < 0, _SIGN_BIT - bits, bits)


class Distribution:
    """A family of continuous distributions."""

    def valid(self, *parameters: Numbers) -> Numbers:
        return True

    def support(self, *parameters: Numbers) -> tuple[Numbers, Numbers]:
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
        return x if np.ndim(ends[0]) else x[0]

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        """The density at any point."""
        low, high = self.support(*parameters)
        result = self.density(log, x, *parameters)
        result = pick(low == high, math.inf, result)
        return pick(
            (x < low) | (x > high) | (abs(x) == math.inf), -math.inf if log else 0.0, result
        )

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        """A tail probability at any point."""
        low, high = self.support(*parameters)
        above = x >= high
        inside = ~above & self._past(x, low)
        edge = pick(above == lower, 0.0 if log else 1.0, -math.inf if log else 0.0)
        formula = self._log_tail if log else self.tail
        if not anywhere(~inside):
            return formula(lower, x, *parameters)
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
        inside = (p > none) & (p < everything)
        low, high = self.support(*parameters)
        formula = self._log_inverse if log else self.inverse
        regular = inside & (low != high)
        if not anywhere(~regular):
            return formula(lower, p, *parameters)
        start, end = self.ends(*parameters)
        edge = pick(inside, low, pick((p == none) == lower, start, end))
        edge = pick((p < none) | (p > everything), math.nan, edge)
        return patch(edge, regular, lambda *args: formula(lower, *args), p, *parameters)

    def ends(self, *parameters: Numbers) -> tuple[Numbers, Numbers]:
        """The quantiles of 0 and 1."""
        return self.support(*parameters)

    def d(self, log: bool, *values: Value) -> Value:
        """R's d function, of the point and then the parameters."""
        return _elementwise(lambda *args: self.mass(*args, log=log), self.valid, values)

    def p(self, lower: bool, log: bool, *values: Value) -> Value:
        """R's p function."""
        return _elementwise(
            lambda *args: self.cumulative(*args, lower=lower, log=log), self.valid, values
        )

    def q(self, lower: bool, log: bool, *values: Value) -> Value:
        """R's q function."""
        return _elementwise(
            lambda *args: self.quantile(*args, lower=lower, log=log), self.valid, values
        )


class Positive(Distribution):
    """A family of distributions on the positive numbers."""

    def support(self, *parameters: Numbers) -> tuple[Numbers, Numbers]:
        return 0.0, math.inf


class Discrete(Positive):
    """A family of distributions on whole numbers."""

    warns_of_fractions = True

    def mass(self, x: Numbers, *parameters: Numbers, log: bool = False) -> Numbers:
        fractional = is_fractional(x)
        if self.warns_of_fractions and anywhere(fractional):
            for number in np.extract(fractional, x):
                warn(f"non-integer x = {number:f}")
        low, high = self.support(*parameters)
        x = np.rint(x)
        possible = ~fractional & (x >= low) & (x <= high) & (x < math.inf)
        result = pick(low == high, 0.0 if log else 1.0, self.density(log, x, *parameters))
        return pick(possible, result, -math.inf if log else 0.0)

    def _past(self, x: Numbers, low: Numbers) -> Numbers:
        return x >= low

    def cumulative(
        self, x: Numbers, *parameters: Numbers, lower: bool = True, log: bool = False
    ) -> Numbers:
        return super().cumulative(np.floor(x + 1e-7), *parameters, lower=lower, log=log)

    def _log_inverse(self, lower: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        return self.search(lower, True, p, *parameters)

    def search(self, lower: bool, log: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        # The slack lets a quantile undo a cumulative probability that was rounded.
        p = p * (1 + (-8 if lower != log else 8) * EPSILON)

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


class Tabulated(Discrete):
    """A family on finitely many whole numbers, whose tails are sums of its probabilities."""

    def _terms(self, lower: bool, x: float, parameters: tuple[Numbers, ...], log: bool) -> Array:
        low, high = self.support(*parameters)
        points = np.arange(low, x + 1) if lower else np.arange(x + 1, high + 1)
        return self.density(log, points, *parameters)

    def tail(self, lower: bool, x: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        def total(x: float, *parameters: Numbers) -> float:
            return min(math.fsum(self._terms(lower, x, parameters, False).tolist()), 1.0)

        return one_by_one(total)(x, *parameters)

    def log_far_tail(self, lower: bool, x: Numbers, *parameters: Any, **unused: Any) -> Numbers:
        def total(x: float, *parameters: Numbers) -> float:
            return np.logaddexp.reduce(self._terms(lower, x, parameters, True))

        return one_by_one(total)(x, *parameters)

    def search(self, lower: bool, log: bool, p: Numbers, *parameters: Numbers) -> Numbers:
        slack = 1 + (-100 if lower != log else 100) * EPSILON
        return super().search(lower, log, p * slack, *parameters)
