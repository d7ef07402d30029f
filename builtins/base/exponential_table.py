"""Exponential numbers from uniform ones, by Ahrens and Dieter's (1972) algorithm SA."""

from __future__ import annotations

import math
from itertools import accumulate

import numpy as np

from minir.values import Array

_LOG_2 = math.log(2)
_STEPS = np.array([*accumulate(_LOG_2**k / math.factorial(k) for k in range(1, 16)), 1.0])
EXPONENTIAL_REACH = len(_STEPS) + 1
_LOG_2_SUMS = np.array([0.0, *accumulate([_LOG_2] * 40)])


def exponential_table(buffer: Array) -> tuple[Array, Array]:
    """For a start at each uniform but the last few: the result, and the position where it ends."""
    mantissa, exponent = np.frexp(buffer[:-EXPONENTIAL_REACH])
    whole = mantissa == 0.5
    fraction = 2 * mantissa - 1 + whole
    ends = np.arange(1, len(fraction) + 1)
    pending = np.flatnonzero(fraction > _LOG_2)
    starts, wanted, least = pending, fraction[pending], buffer[pending + 1]
    for step in range(1, len(_STEPS)):
        least = np.minimum(least, buffer[starts + step + 1])
        fraction[starts] = least * _LOG_2
        ends[starts] = starts + step + 2
        going = np.flatnonzero(wanted > _STEPS[step])
        if not len(going):
            break
        starts, wanted, least = starts[going], wanted[going], least[going]
    return _LOG_2_SUMS[whole - exponent] + fraction, ends
