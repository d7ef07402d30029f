"""Sandwich covariances for independent or clustered observations."""

from __future__ import annotations

import itertools
from typing import Literal

import numpy as np

from minir.runtime import builtin, call, generic
from minir.values import (
    NO_DOTS,
    Array,
    Dots,
    Function,
    List,
    RError,
    Value,
    as_array,
    as_doubles,
    as_integers,
    as_strings,
    default,
    dimnames_of,
    explicit_class,
    field,
    fields,
    get_attr,
    inherits,
    make_matrix,
    row_count,
    unsupported,
    warn,
)

from ..stats.models.accessors import like, qr_lm, qr_of, weight_array
from ..stats.models.design import Design, design_of
from ..stats.models.frame import frame_from_call
from ..stats.models.missing_rows import for_all_rows, unpadded
from ..stats.models.terms import to_terms

Weighting = Literal["HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"]


def _estimable(fit: Value) -> Design:
    if inherits(fit, "mlm"):
        raise unsupported("a sandwich estimate for several responses")
    if not inherits(fit, "lm"):
        raise RError("'x' must be a fitted linear or generalised linear model")
    design, kept = design_of(fit), ~np.isnan(as_doubles(field(fit, "coefficients")))
    return design._replace(x=design.x[:, kept], names=list(itertools.compress(design.names, kept)))


def _dispersion(fit: Value) -> float:
    if not inherits(fit, "glm") or field(field(fit, "family"), "family").startswith(
        ("poisson", "binomial", "Negative Binomial")
    ):
        return 1.0
    weights = weight_array(fit)
    return ((as_doubles(field(fit, "residuals")) * weights) ** 2).sum() / weights.sum()


def _scores(fit: Value) -> Array:
    if inherits(fit, "rlm"):
        u = as_doubles(field(fit, "residuals")) / field(fit, "s")
        return u * as_doubles(call(field(fit, "psi"), u)) * weight_array(fit)
    return as_doubles(field(fit, "residuals")) * weight_array(fit) / _dispersion(fit)


@generic("estfun", "bread")
def ingredient(x: Value, dots: Dots = NO_DOTS) -> Value:
    """A model's score for each observation (`estfun`), or its inverse mean information."""


@builtin("estfun.lm", "estfun.glm")
def estfun_lm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Each observation's contribution to the score."""
    design = _estimable(x)
    return for_all_rows(x, make_matrix(design.x * _scores(x)[:, None], design.rows, design.names))


@builtin("bread.lm", "bread.glm")
def bread_lm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The unscaled covariance times the number of observations."""
    if inherits(x, "mlm"):
        raise unsupported("a sandwich estimate for several responses")
    inverse, names = qr_of(x).r_inverse(), as_strings(call("variable.names", x))
    return make_matrix(inverse @ inverse.T * call("nobs", x) * _dispersion(x), names, names)


@builtin("bread.rlm")
def bread_rlm(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The inverse mean slope of a robust regression's scores."""
    design, scale = _estimable(x).x, field(x, "s")
    slopes = call(field(x, "psi"), as_doubles(field(x, "residuals")) / scale, deriv=1)
    weights = np.abs(as_doubles(slopes)) * weight_array(x)
    return call("solve", design.T * weights @ design / (len(design) * scale))


@builtin("bread.default")
def bread_default(x: Value, dots: Dots = NO_DOTS) -> Value:
    """The covariance times the number of observations."""
    return call("*", call("vcov", x, dots), call("nobs", x))


def score_matrix(fit: Value) -> tuple[Array, Value]:
    scores = call("sandwich::estfun", unpadded(fit) if isinstance(fit, List) else fit)
    return as_array(scores), dimnames_of(scores)[1]


@builtin("meat")
def meat(x: Value, adjust: bool = False, dots: Dots = NO_DOTS) -> Value:
    """The mean outer product of the scores."""
    scores, names = score_matrix(x)
    return make_matrix(scores.T @ scores / (len(scores) - adjust * scores.shape[1]), names, names)


@builtin("sandwich")
def sandwich_of(
    x: Value, bread__: Value = None, meat__: Value = None, dots: Dots = NO_DOTS
) -> Value:
    """The covariance bread times meat times bread, over the number of observations."""
    outer = call("sandwich::bread", x) if bread__ is None else bread__
    inner = call("sandwich::meat", x, dots) if meat__ is None else meat__
    outer = call(outer, x) if isinstance(outer, Function) else outer
    inner = call(inner, x, dots) if isinstance(inner, Function) else inner
    count = row_count(field(x, "residuals")) if inherits(x, "lm") else len(score_matrix(x)[0])
    return like(as_array(outer) @ as_array(inner) @ as_array(outer) / count, outer)


def leverages(fit: Value) -> tuple[Array, list[str]]:
    """Each row's leverage, and the names of those rows that the fit passes through."""
    used = weight_array(fit, "prior.weights" if inherits(fit, "glm") else "weights") != 0
    hat = np.zeros(len(used))
    hat[used] = as_doubles(call("hat", qr_lm(fit)))
    names = get_attr(field(fit, "residuals"), "names")
    exact = np.flatnonzero(hat > 1 - 2**-26)
    return hat, as_strings(call("[", default(names, np.arange(len(hat)) + 1), exact + 1))


@builtin("meatHC")
def meat_hc(x: Value, type: Weighting = "HC3", omega: Value = None, dots: Dots = NO_DOTS) -> Value:
    """The meat for errors of unequal variance."""
    design, scores = _estimable(x), _scores(x)
    n, k = design.x.shape
    hat, exact = leverages(x)
    if exact and omega is None and type != "const":
        trouble = (
            "become (close to) singular if hat values are (close to) 1"
            if type in ("HC", "HC0", "HC1")
            else "are numerically unstable for hat values close to 1 (and undefined if exactly 1)"
        )
        listing = ", ".join(exact[:10] + ["..."] * (len(exact) > 10))
        warn(f"{type} covariances {trouble} as for observation(s) {listing}")
    relative = n * hat / k
    powers = {
        "HC2": 1,
        "HC3": 2,
        "HC4": np.minimum(4, relative),
        "HC4m": np.minimum(1, relative) + np.minimum(1.5, relative),
        "HC5": np.minimum(relative, max(4, 0.7 * relative.max())) / 2,
    }
    if omega is not None:
        variances = as_doubles(
            call(omega, scores, hat, n - k) if isinstance(omega, Function) else omega
        )
    elif type == "const":
        variances = np.full(n, scores @ scores / (n - k))
    else:
        variances = (
            scores**2
            / (1 - hat) ** powers.get(type, 0)
            * (np.divide(n, n - k) if type == "HC1" else 1)
        )
    return make_matrix(design.x.T * variances @ design.x / n, design.names, design.names)


@builtin("vcovHC", dispatch="generic")
def vcov_hc(
    x: Value,
    type: Weighting = "HC3",
    omega: Value = None,
    sandwich: bool = True,
    dots: Dots = NO_DOTS,
) -> Value:
    """The covariance of a model's estimates that allows for errors of unequal variance.

    x: a fitted linear or generalised linear model.
    type: the small-sample correction; "HC0" is White's, and "HC1" is Stata's.

    Example:
        sqrt(diag(sandwich::vcovHC(lm(dist ~ speed, data = cars), type = "HC1")))
    """
    inner = meat_hc(x, type, omega)
    return sandwich_of(x, None, inner) if sandwich else inner


def _cluster_codes(fit: Value, cluster: Value, count: int) -> list[Array]:
    if cluster is None:
        return [np.arange(count)]
    if inherits(cluster, "formula"):
        cluster = frame_from_call(fit, to_terms(cluster), na_action="na.pass")
        cluster = List([c for name, c in fields(cluster).items() if not name.startswith("(")])
    columns = cluster.data if isinstance(cluster, List) else [cluster]
    codes = [as_integers(call("factor", column)) for column in columns]
    if len(codes[0]) != count:
        codes = [np.delete(each, as_integers(field(fit, "na.action")) - 1) for each in codes]
    if len(codes[0]) != count:
        raise RError("number of observations in 'cluster' and 'estfun()' do not match")
    if any((each < 0).any() for each in codes):
        raise RError(
            "cannot handle NAs in 'cluster': either refit the model without the NA observations "
            "in 'cluster' or impute the NAs"
        )
    return codes


def _leverage_adjusted(fit: Value, groups: Array, power: float) -> Array:
    """The scores with Bell and McCaffrey's correction for each cluster's leverage."""
    x, residuals, count = _estimable(fit).x, _scores(fit), groups.max() + 1
    weights, basis = weight_array(fit)[:, None], x @ qr_of(fit).r_inverse()
    for rows in np.split(np.argsort(groups), np.cumsum(np.bincount(groups))[:-1]):
        own, weighted = basis[rows], basis[rows] * weights[rows]
        hat, axes = np.linalg.eigh(own.T @ weighted)
        hat[hat > 1 - 1e-12] = np.nan
        stretch = np.where(np.abs(hat) < 1e-12, power, np.expm1(-power * np.log1p(-hat)) / hat)
        residuals[rows] += own @ (axes @ (stretch * (residuals[rows] @ weighted @ axes)))
    return x * residuals[:, None] * np.sqrt((count - 1) / count)


@builtin("meatCL")
def meat_cl(
    x: Value,
    cluster: Value = None,
    type: Literal["HC", "HC0", "HC1", "HC2", "HC3"] | None = None,
    cadjust: bool = True,
    multi0: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The meat for errors that are correlated within clusters, in one or more ways."""
    type = type or ("HC1" if explicit_class(x)[0] == "lm" else "HC0")
    power = {"HC2": 0.5, "HC3": 1}.get(type, 0)
    if power and explicit_class(x)[0] not in ("lm", "glm"):
        warn("clustered HC2/HC3 are only applicable to (generalized) linear regression models")
    scores, names = score_matrix(x)
    n, k = scores.shape
    ways, total = _cluster_codes(x, cluster, n), np.zeros((k, k))
    by_row = multi0 and len(ways) > 1
    if by_row and power:
        raise unsupported("multi0 with HC2 or HC3")
    for size in range(1, len(ways) + 1 - by_row):
        for chosen in itertools.combinations(ways, size):
            cells = np.ravel_multi_index(chosen, [codes.max() + 1 for codes in chosen])
            groups = np.unique(cells, return_inverse=True)[1]
            adjusted = _leverage_adjusted(x, groups, power) if power else scores
            sums = np.array([np.bincount(groups, column) for column in adjusted.T])
            count = sums.shape[1]
            total -= (-1) ** size * sums @ sums.T / n / (1 - cadjust / count)
    if type == "HC1":
        total *= np.divide(n - 1, n - k)
    if by_row:
        total -= (-1) ** len(ways) * scores.T @ scores / n
    return make_matrix(total, names, names)


@builtin("vcovCL")
def vcov_cl(
    x: Value,
    cluster: Value = None,
    type: str | None = None,
    sandwich: bool = True,
    fix: bool = False,
    dots: Dots = NO_DOTS,
) -> Value:
    """The covariance of a model's estimates that allows for clustered errors."""
    result = call("sandwich::meatCL", x, cluster, type, dots)
    result = sandwich_of(x, None, result) if sandwich else result
    if not fix:
        return result
    values, vectors = np.linalg.eigh(as_array(result))
    return like(vectors * np.maximum(values, 0) @ vectors.T, result)
