"""Distributions whose parameters can be given in more than one way."""

from __future__ import annotations

import numpy as np

from minir.runtime import call
from minir.values import MISSING, RError, Value, as_doubles, warn


def reciprocal(rate: Value) -> Value:
    return 1 / rate if type(rate) in (float, int) and rate else call("/", 1.0, rate)


def gamma_scale(rate: Value, scale: Value) -> Value:
    if scale is MISSING:
        return 1.0 if rate is MISSING else reciprocal(rate)
    if rate is not MISSING:
        complaint = "specify 'rate' or 'scale' but not both"
        if not np.all(abs(as_doubles(call("*", rate, scale)) - 1) < 1e-15):
            raise RError(complaint)
        warn(complaint)
    return scale


def is_given_by_mean(prob: Value, mu: Value) -> bool:
    """Which of its two forms a negative binomial has."""
    if prob is MISSING and mu is MISSING:
        raise RError('argument "prob" is missing, with no default')
    if prob is not MISSING and mu is not MISSING:
        raise RError("'prob' and 'mu' both specified")
    return prob is MISSING
