"""Tail probabilities and quantiles for Python callers, on floats or arrays. NaN gives NaN."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..base.scipy_parts import special
from .continuous_families import BETA, FISHER, GAMMA, STUDENT
from .distribution import Distribution
from .normal_tail import normal_tail
from .special_functions import Numbers, patch
from .symmetric_families import NORMAL


def _apply(
    family: Distribution, method: Callable[..., Numbers], lower: bool, *args: Numbers
) -> Numbers:
    if not any(type(arg) is np.ndarray and arg.ndim for arg in args):
        if math.isnan(total := sum(args)) and any(arg != arg for arg in args):
            return float(total)
        scalars = [np.float64(arg) for arg in args]
        return float(method(*scalars, lower=lower)) if family.valid(*scalars[1:]) else math.nan
    columns = np.broadcast_arrays(*(np.asarray(arg, float) for arg in args))
    undefined = np.full(columns[0].shape, math.nan)
    for column in columns:
        undefined = np.where(np.isnan(column), column, undefined)
    usable = ~np.isnan(columns).any(axis=0) & family.valid(*columns[1:])
    return patch(undefined, usable, lambda *at: method(*at, lower=lower), *columns)


def pnorm(z: Numbers, lower: bool = True) -> Numbers:
    if isinstance(z, float) and z == z:
        return normal_tail(float(z if lower else -z))
    return _apply(NORMAL, NORMAL.cumulative, lower, z, 0.0, 1.0)


def qnorm(p: Numbers, lower: bool = True) -> Numbers:
    if isinstance(p, float) and 0 < p < 1:
        return NORMAL.inverse(lower, p, 0.0, 1.0)
    return _apply(NORMAL, NORMAL.quantile, lower, p, 0.0, 1.0)


def pt(t: Numbers, df: Numbers, lower: bool = True) -> Numbers:
    if type(t) is float and type(df) is float and df > 0 and t == t:
        return float(STUDENT.tail(lower, t, df))
    return _apply(STUDENT, STUDENT.cumulative, lower, t, df)


def qt(p: Numbers, df: Numbers, lower: bool = True) -> Numbers:
    if type(p) is float and type(df) is float and lower and 1 <= df < 1e20 and 0.5 < p < 1:
        return float(special.stdtrit(df, p))
    return _apply(STUDENT, STUDENT.quantile, lower, p, df)


def pchisq(x: Numbers, df: Numbers, lower: bool = True) -> Numbers:
    if isinstance(x, float) and isinstance(df, (float, int)) and x > 0 and 0 < df < math.inf:
        return float(GAMMA.tail(lower, x, df / 2, 2.0))
    return _apply(GAMMA, GAMMA.cumulative, lower, x, df / 2, 2.0)


def qchisq(p: Numbers, df: Numbers, lower: bool = True) -> Numbers:
    return _apply(GAMMA, GAMMA.quantile, lower, p, df / 2, 2.0)


def pf(x: Numbers, df1: Numbers, df2: Numbers, lower: bool = True) -> Numbers:
    return _apply(FISHER, FISHER.cumulative, lower, x, df1, df2)


def qf(p: Numbers, df1: Numbers, df2: Numbers, lower: bool = True) -> Numbers:
    return _apply(FISHER, FISHER.quantile, lower, p, df1, df2)


def qbeta(p: Numbers, a: Numbers, b: Numbers, lower: bool = True) -> Numbers:
    if type(p) is type(a) is type(b) is float and 0 < p < 1 and a > 0 and 0 < b < math.inf - a:
        return float(BETA.inverse(lower, p, a, b))
    return _apply(BETA, BETA.quantile, lower, p, a, b)
