"""The formulas of the normal, logistic and Cauchy distributions."""

from __future__ import annotations

import math

import numpy as np

from ..base.normal_quantile import normal_quantile, normal_quantiles
from ..base.scipy_parts import special
from .distribution import Distribution, Ends
from .normal_tail import normal_tails
from .special_functions import (
    LOG_SQRT_2PI,
    Numbers,
    libm_exp,
    pick,
)

_INF = math.inf


class Symmetric(Distribution):
    """A symmetric family with a location and a scale."""

    has_plain_tails = True

    def below(self, z: Numbers) -> Numbers:
        raise NotImplementedError

    def log_below(self, z: Numbers) -> Numbers:
        return np.log(self.below(z))

    def standard_quantile(self, p: Numbers) -> Numbers:
        raise NotImplementedError

    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[1] > 0

    def valid_for_quantiles(self, *parameters: Numbers) -> Numbers:
        return parameters[1] >= 0

    def tail(self, lower: bool, x: Numbers, centre: Numbers, scale: Numbers) -> Numbers:
        return self.below((x - centre if lower else centre - x) / scale)

    def log_far_tail(self, lower: bool, x: Numbers, centre: Numbers, scale: Numbers) -> Numbers:
        return self.log_below((x - centre if lower else centre - x) / scale)

    def inverse(self, lower: bool, p: Numbers, centre: Numbers, scale: Numbers) -> Numbers:
        z = self.standard_quantile(p)
        return centre + scale * (z if lower else -z)


class Normal(Symmetric):
    has_fixed_ends = True

    def valid(self, *parameters: Numbers) -> Numbers:
        return parameters[1] >= 0

    def support(self, *parameters: Numbers) -> Ends:
        mean, sd = parameters
        point = sd == 0
        return pick(point, mean, -_INF), pick(point, mean, _INF)

    def ends(self, *parameters: Numbers) -> Ends:
        return -_INF, _INF

    def density(self, log: bool, x: Numbers, mean: Numbers, sd: Numbers) -> Numbers:
        z = (x - mean) / sd
        if log:
            return -(LOG_SQRT_2PI + 0.5 * z * z + np.log(sd))
        return 0.398942280401432677939946059934 * libm_exp(-0.5 * z * z) / sd

    def below(self, z: Numbers) -> Numbers:
        return normal_tails(z)

    def log_below(self, z: Numbers) -> Numbers:
        return special.log_ndtr(z)

    def standard_quantile(self, p: Numbers) -> Numbers:
        return normal_quantiles(p) if type(p) is np.ndarray else normal_quantile(float(p))


class Logistic(Symmetric):
    has_fixed_ends = True

    def density(self, log: bool, x: Numbers, location: Numbers, scale: Numbers) -> Numbers:
        z = abs((x - location) / scale)
        e = libm_exp(-z)
        spread = scale * (1 + e) * (1 + e)
        return -(z + np.log(spread)) if log else e / spread

    def below(self, z: Numbers) -> Numbers:
        return 1 / (1 + libm_exp(-z))

    def log_below(self, z: Numbers) -> Numbers:
        return z

    def standard_quantile(self, p: Numbers) -> Numbers:
        return np.log(p / (1 - p))


class Cauchy(Symmetric):
    def density(self, log: bool, x: Numbers, location: Numbers, scale: Numbers) -> Numbers:
        z = (x - location) / scale
        spread = math.pi * scale * (1 + z * z)
        return -np.log(spread) if log else 1 / spread

    def below(self, z: Numbers) -> Numbers:
        return np.arctan2(1, -z) / math.pi

    def standard_quantile(self, p: Numbers) -> Numbers:
        tail = np.minimum(p, 1 - p)
        size = pick(tail == 0.25, 1.0, pick(tail == 0.5, 0.0, 1 / np.tan(math.pi * tail)))
        return pick(p < 0.5, -size, size)


NORMAL, LOGISTIC, CAUCHY = Normal(), Logistic(), Cauchy()
