"""The birthday problem."""

from __future__ import annotations

import math
from bisect import bisect_left

import numpy as np

from minir.runtime import builtin
from minir.values import NA_REAL


@builtin("pbirthday")
def pbirthday(n: float, classes: float = 365.0, coincident: float = 2.0) -> float:
    """The chance that some `coincident` of n people share one of `classes` birthdays."""
    k = coincident
    if math.isnan(n + classes + k):
        return NA_REAL
    if k < 2 or n > classes * (k - 1):
        return 1.0
    if k > n:
        return 0.0
    if k == 2:
        return 1 - float(np.prod((classes - np.arange(int(n))) / classes, dtype=np.longdouble))
    # Diaconis and Mosteller's (1989) approximation.
    crowd = n * math.exp(-n / (classes * k)) / (1 - n / (classes * (k + 1))) ** (1 / k)
    return -math.expm1(
        -math.exp(k * math.log(crowd) - (k - 1) * math.log(classes) - math.lgamma(k + 1))
    )


@builtin("qbirthday")
def qbirthday(prob: float = 0.5, classes: float = 365.0, coincident: float = 2.0) -> float:
    """The fewest people among whom a coincidence has at least this chance."""
    if not math.isfinite(classes * coincident):
        return classes * coincident
    certain = int(classes * (coincident - 1)) + 1
    if prob >= 1:
        return float(certain)
    top = 1
    while top < certain and pbirthday(top, classes, coincident) < prob:
        top *= 2
    return float(bisect_left(range(top), prob, 1, key=lambda n: pbirthday(n, classes, coincident)))
