"""Generalised inverses, null spaces, multivariate normal samples and fractions."""

from __future__ import annotations

import math

import numpy as np

from minir.runtime import REQUIRED, Context, builtin, call
from minir.values import (
    NO_DOTS,
    Character,
    Complex,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    class_of,
    dim_of,
    dimnames_of,
    field,
    get_attr,
    inherits,
    is_numeric,
    keep_attrs,
    make_matrix,
    make_named,
    names_of,
    set_attr,
    set_attrs,
    type_of,
)


@builtin("ginv")
def ginv(X: Value, tol: float = 2.0**-26) -> Value:
    """The Moore-Penrose inverse of a matrix."""
    if not (is_numeric(X) or type_of(X) == "complex") or len(dim_of(X) or ()) > 2:
        raise RError("'X' must be a numeric or complex matrix")
    matrix = as_array(call("as.matrix", X), Double if is_numeric(X) else Complex)
    if not np.isfinite(matrix).all():
        raise RError("infinite or missing values in 'x'")
    return np.linalg.pinv(matrix, tol)


@builtin("Null")
def null_space(M: Value) -> Value:
    """A basis for the vectors that are orthogonal to a matrix's columns."""
    qr = call("qr", M)
    return as_array(call("qr.Q", qr, complete=True))[:, field(qr, "rank") :]


@builtin("mvrnorm", first="mu")
def mvrnorm(
    n: int = 1,
    mu: Double = REQUIRED,
    Sigma: Value = REQUIRED,
    tol: float = 1e-6,
    empirical: bool = False,
    EISPACK: bool = False,
) -> Value:
    """Draw from a multivariate normal distribution.

    n: how many rows to draw.
    mu: the means.
    Sigma: the covariance matrix.
    empirical: whether the sample itself has exactly these means and covariances.

    Example:
        MASS::mvrnorm(5, c(0, 10), matrix(c(1, 0.8, 0.8, 1), 2))
    """
    p, Sigma = len(mu), call("as.matrix", Sigma)
    if dim_of(Sigma) != (p, p):
        raise RError("incompatible arguments")
    values, vectors = map(as_array, call("eigen", Sigma, symmetric=True).data)
    if (values < -tol * abs(values[0])).any():
        raise RError("'Sigma' is not positive definite")
    draws = as_doubles(call("rnorm", n * p)).reshape(p, n).T
    if empirical:
        draws = draws - draws.mean(0)
        draws = draws @ np.linalg.svd(draws, full_matrices=n < p)[2].T
        draws /= draws.std(0, ddof=1)
    sample, names = (
        mu.data + draws @ (vectors * np.sqrt(np.maximum(values, 0))).T,
        names_of(mu) or dimnames_of(Sigma)[0],
    )
    return (
        make_named(sample[0], names)
        if n == 1
        else set_attr(
            make_matrix(sample), "dimnames", List([None, Character(names) if names else None])
        )
    )


def _ratio(number: float, cycles: int, largest: float) -> tuple[float, float]:
    """A convergent of a number's continued fraction."""
    if not math.isfinite(number):
        return number, 1
    rest, old, new = number % 1, (1, 0), (math.floor(number), 1)
    for _ in range(cycles):
        if rest <= 1 / largest:
            break
        whole, rest = divmod(1 / rest, 1)
        old, new = new, (whole * new[0] + old[0], whole * new[1] + old[1])
    return new


@builtin("fractions", "as.fractions", "rational")
def fractions(
    ctx: Context, x: Double, cycles: int = 10, max_denominator: float = 2000.0, dots: Dots = NO_DOTS
) -> Value:
    """Numbers as the nearest simple ratios."""
    ratios = [_ratio(number, cycles, max_denominator) for number in x.data.tolist()]
    values = Double([top / bottom for top, bottom in ratios], keep_attrs(x))
    if ctx.generic == "rational":
        return values
    tops, bottoms = (as_strings(Double([ratio[at] for ratio in ratios])) for at in (0, 1))
    texts = [
        top if bottom == "1" else f"{top}/{bottom}"
        for top, bottom in zip(tops, bottoms, strict=True)
    ]
    return set_attrs(
        values, {"fracs": Character(texts), "class": Character(["fractions", *class_of(values)])}
    )


def _plain(x: Value) -> Value:
    return set_attrs(x, {"fracs": None, "class": None}) if inherits(x, "fractions") else x


@builtin("Ops.fractions", "Math.fractions", "Summary.fractions", "[.fractions", "t.fractions")
def on_fractions(ctx: Context, dots: Dots = NO_DOTS) -> Value:
    """Work on the numbers, and give a numeric result as fractions."""
    result = call(ctx.generic, Dots([_plain(value) for value in dots.values], dots.names))
    return call("MASS::fractions", result) if is_numeric(result) else result


@builtin("[<-.fractions")
def replace_fractions(x: Value, dots: Dots = NO_DOTS, value: Value = REQUIRED) -> Value:
    """Replace some of the fractions."""
    return call("MASS::fractions", call("[<-", _plain(x), dots, value=_plain(value)))


@builtin("as.character.fractions")
def fraction_texts(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The ratios as text."""
    return Character(as_strings(get_attr(x, "fracs")), keep_attrs(x, ["dim"]))


@builtin("is.fractions")
def is_fractions(f: Value) -> bool:
    """Whether numbers are shown as ratios."""
    return inherits(f, "fractions")
