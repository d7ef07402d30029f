"""Mauchly's test of sphericity."""

from __future__ import annotations

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Value,
    as_array,
    as_float,
    field,
    inherits,
    make_frame,
)

from .htest import htest
from .probabilities import pchisq


@generic("mauchly.test")
def mauchly_test(object: Value, dots: Dots = NO_DOTS) -> Value:
    """Test whether the covariance matrix of repeated measures is proportional to a given one."""


@builtin("mauchly.test.mlm")
def mauchly_test_mlm(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The test on the residuals of a model with several responses."""
    return call("mauchly.test", call("SSD", object), dots)


def _projection(design: Value, idata: Value) -> Array:
    matrix = call("model.matrix", design, idata) if inherits(design, "formula") else design
    columns = as_array(call("as.matrix", matrix))
    return columns @ np.linalg.pinv(columns)


def mauchly(ratio: Array, n: float, responses: int) -> tuple[float, float]:
    """Mauchly's W and its p-value, from contrasts' sums of products over their expected shape."""
    k = len(ratio)
    log_w = np.log(np.linalg.det(ratio)) - k * np.log(np.trace(ratio) / k)
    # Anderson's (1958) expansion, to second order.
    rho, df = 1 - (2 * k * k + k + 2) / (6 * k * n), k * (k + 1) / 2 - 1
    weight = (k + 2) * (k - 1) * (k - 2) * (2 * k**3 + 6 * k * k + 3 * responses + 2)
    weight /= 288 * (n * k * rho) ** 2
    first, second = (pchisq(-n * rho * log_w, df + extra, False) for extra in (0, 4))
    return np.exp(log_w), first + weight * (second - first)


@builtin("mauchly.test.SSD")
def mauchly_test_ssd(
    object: Value,
    Sigma: Value = MISSING,
    T: Value = MISSING,
    M: Value = MISSING,
    X: Value = MISSING,
    idata: Value = MISSING,
    dots: Dots = NO_DOTS,
) -> Value:
    """The test on the contrasts `T`, or on those spanned by `M` and orthogonal to `X`."""
    squares, n = as_array(field(object, "SSD")), as_float(field(object, "df"))
    p, method = len(squares), ["Mauchly's test of sphericity"]
    idata = make_frame({"index": np.arange(1, p + 1)}) if idata is MISSING else idata
    if T is MISSING:
        space = np.eye(p) if M is MISSING else _projection(M, idata)
        lengths, axes = np.linalg.eigh(space if X is MISSING else space - _projection(X, idata))
        contrasts = axes[:, lengths > 0.5].T
        for title, design in (("Contrasts orthogonal to", X), ("Contrasts spanned by", M)):
            if design is not MISSING:
                method += [f"\n{title}", call("deparse1", design), ""]
    else:
        contrasts = as_array(T)
    expected = contrasts @ (np.eye(p) if Sigma is MISSING else as_array(Sigma)) @ contrasts.T
    ratio = np.linalg.solve(expected, contrasts @ squares @ contrasts.T)
    statistic, p_value = mauchly(ratio, n, p)
    return htest(
        statistic={"W": statistic},
        p_value=p_value,
        method=Character(method),
        data_name=Character(["SSD matrix from ", call("deparse1", field(object, "call"))]),
    )
