"""Linear and quadratic discriminant analysis (Ripley 1996, chapters 2 and 3)."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from minir.runtime import Context, Promise, builtin, call, choose, match_function
from minir.values import (
    MISSING,
    NA_REAL,
    NO_DOTS,
    Array,
    Call,
    Character,
    Dots,
    Labels,
    Missing,
    RError,
    Value,
    as_array,
    as_bool,
    as_doubles,
    as_float,
    default,
    dimnames_of,
    explicit_class,
    field,
    fields,
    get_attr,
    is_character,
    is_data_frame,
    is_matrix,
    is_object,
    length_of,
    levels_of,
    make_array,
    make_frame,
    make_list,
    make_matrix,
    make_named,
    warn,
)

from ..stats.models.design import build_design
from ..stats.models.frame import model_frame
from ..stats.models.lm import Fields
from .fitting import generic_call, in_frame_order, matched_as, without_intercept, without_nulls

Estimator = Literal["moment", "mle", "mve", "t"]


class _Sample(NamedTuple):
    x: Array
    rows: Labels
    names: Labels
    codes: Array
    """Each row's group, from 0, among the groups that have members."""
    groups: list[str]
    levels: list[str]
    counts: Array
    prior: Array
    means: Array


def _sample(x: Value, grouping: Value, prior: Value, kind: str) -> _Sample:
    if not is_data_frame(x) and not is_matrix(x):
        raise RError("'x' is not a matrix")
    x = call("as.matrix", x)
    if is_character(x) or not np.isfinite(data := as_array(x)).all():
        raise RError("infinite, NA or NaN values in 'x'")
    if len(data) != length_of(grouping):
        raise RError("nrow(x) and length(grouping) are different")
    factor = call("as.factor", grouping)
    if factor.missing().any():
        raise RError("missing values in 'grouping'")
    levels = levels_of(factor)
    counts = np.bincount(factor.data - 1, minlength=len(levels))
    shares = counts / len(data) if prior is MISSING else as_doubles(prior)
    if (shares < 0).any() or round(shares.sum(), 5) != 1:
        raise RError("invalid 'prior'")
    if len(shares) != len(levels):
        raise RError("'prior' is of incorrect length")
    if kind == "qda" and (counts <= data.shape[1]).any():
        raise RError("some group is too small for 'qda'", hint="droplevels() removes empty groups.")
    used = counts > 0
    if empty := [level for level, count in zip(levels, counts, strict=True) if not count]:
        warn(
            f"group{'s' * (len(empty) > 1)} {' '.join(empty)} "
            f"{'are' if len(empty) > 1 else 'is'} empty"
        )
    codes = (np.cumsum(used) - 1)[factor.data - 1]
    means = np.array([data[codes == group].mean(0) for group in range(used.sum())])
    groups = [level for level in levels if level not in empty]
    rows, names = dimnames_of(x)
    return _Sample(data, rows, names, codes, groups, levels, counts[used], shares[used], means)


def classified(misfits: Array, rows: Labels, groups: Any, levels: list[str]) -> Fields:
    """The classes and posterior probabilities, from minus their logarithms up to a constant."""
    posterior = np.exp(misfits.min(1, keepdims=True) - misfits)
    posterior /= posterior.sum(1, keepdims=True)
    posterior[np.isnan(posterior)] = NA_REAL
    best = call("[", Character(groups), call("max.col", posterior))
    return {
        "class": call("factor", best, levels=Character(levels)),
        "posterior": make_matrix(posterior, rows, groups),
    }


def _description(sample: _Sample) -> Fields:
    numbers = [str(at + 1) for at in range(sample.x.shape[1])]
    return {
        "prior": make_named(sample.prior, sample.groups),
        "counts": make_named(sample.counts, sample.groups),
        "means": make_matrix(sample.means, sample.groups, default(sample.names, numbers)),
    }


def _student_weights(sample: _Sample, nu: float) -> tuple[_Sample, Array]:
    """Group means, and each row's weight, for a t distribution with a common scatter."""
    if nu <= 2:
        raise RError("'nu' must exceed 2")
    (n, p), weights, change = sample.x.shape, np.ones(len(sample.x)), math.inf
    members = sample.codes == np.arange(len(sample.groups))[:, None]
    while change >= 0.01:
        old, gaps = weights, sample.x - sample.means[sample.codes]
        scatter = gaps.T * old @ gaps * (1 + p / nu) / n
        weights = 1 / (1 + (gaps @ as_array(call("solve", scatter)) * gaps).sum(1) / nu)
        call("print", call("summary", weights))
        means = members * weights @ sample.x / (members @ weights)[:, None]
        sample, change = sample._replace(means=means), np.abs(weights - old).max()
    return sample, weights * (nu + p) / (nu - 2)


def _linear(sample: _Sample, method: str, nu: float, tol: float, leave_out: bool) -> Fields:
    (n, p), count, spent = sample.x.shape, len(sample.groups), int(method != "mle")
    within = sample.x - sample.means[sample.codes]
    spreads = within.std(0, ddof=1)
    if len(flat := np.flatnonzero(spreads < tol) + 1):
        listed = " ".join(str(at).rjust(len(str(flat[-1]))) for at in flat)
        raise RError(
            f"variable{'s' * (len(flat) > 1)} {listed} "
            f"appear{'s' * (len(flat) == 1)} to be constant within groups"
        )
    df = n - spent * count
    if method == "t":
        sample, weights = _student_weights(sample, nu)
        within, df = (sample.x - sample.means[sample.codes]) * np.sqrt(weights)[:, None], n
    if method == "mve":
        scatter = as_array(field(call("MASS::cov.rob", within / spreads), "cov"))
        _, squares, axes = np.linalg.svd(scatter * n / df)
        roots = np.sqrt(squares)
    else:
        _, roots, axes = np.linalg.svd(within / spreads / math.sqrt(df), full_matrices=False)
    if (rank := (roots > tol).sum()) < p:
        warn("variables are collinear")
    sphering = axes[:rank].T / spreads[:, None] / roots[:rank]
    if leave_out:
        gaps = (sample.x @ sphering)[:, None] - sample.means @ sphering
        own, size = gaps[np.arange(n), sample.codes], sample.counts[sample.codes]
        grown, distances = size / (size - 1), (gaps**2).sum(2)
        remaining = df - grown * (own**2).sum(1)
        # Without a row, its group's mean moves away and the covariance loses a rank-one part.
        distances += np.einsum("igk,ik->ig", gaps, own) ** 2 * (grown / remaining)[:, None]
        distances[np.arange(n), sample.codes] *= grown**2
        misfits = distances * (df - 1) / df / 2 - np.log(sample.prior)
        return classified(misfits, sample.rows, sample.groups, sample.levels)
    if count < 2:
        raise RError("'grouping' must have at least two groups")
    between = np.sqrt(n * sample.prior / (count - spent))[:, None] * (
        sample.means - sample.prior @ sample.means
    )
    _, roots, axes = np.linalg.svd(between @ sphering, full_matrices=False)
    if not (rank := (roots > tol * roots[0]).sum()):
        raise RError("group means are numerically identical")
    scaling = make_matrix(
        sphering @ axes[:rank].T, sample.names, [f"LD{at + 1}" for at in range(rank)]
    )
    return _description(sample) | {
        "scaling": scaling,
        "lev": Character(sample.levels),
        "svd": roots[:rank],
        "N": n,
    }


def group_distances(x: Array, means: Array, scaling: Array) -> Array:
    return np.column_stack(
        [(((x - mean) @ scaling[:, :, at]) ** 2).sum(1) for at, mean in enumerate(means)]
    )


def _student_group(x: Array, nu: float) -> tuple[Array, Array]:
    """One group's centre under a t distribution, and rows whose products are its covariance."""
    if nu <= 2:
        raise RError("'nu' must exceed 2")
    (n, p), weights, change = x.shape, np.ones(len(x)), math.inf
    while change >= 0.01:
        old, centre = weights, weights @ x / weights.sum()
        scatter = (x - centre).T * old @ (x - centre) * (1 + p / nu) / n
        weights = 1 / (1 + as_doubles(call("mahalanobis", x, centre, scatter)) / nu)
        change = np.abs(weights - old).max()
    centre = weights @ x / weights.sum()
    return centre, (x - centre) * np.sqrt(weights * (1 + p / nu) / n)[:, None]


def _quadratic(sample: _Sample, method: str, nu: float, leave_out: bool) -> Fields:
    (n, p), spent = sample.x.shape, int(method != "mle")

    scaling, sizes = np.zeros((p, p, len(sample.groups))), np.zeros(len(sample.groups))
    for at, group in enumerate(sample.groups):
        own = sample.x[sample.codes == at]
        if method == "mve":
            estimate = call("MASS::cov.rob", own)
            sample.means[at] = as_doubles(field(estimate, "center"))
            _, squares, axes = np.linalg.svd(as_array(field(estimate, "cov")))
            scaling[:, :, at], sizes[at] = axes.T / np.sqrt(squares), np.log(squares).sum()
            continue
        if method == "t":
            sample.means[at], gaps = _student_group(own, nu)
        else:
            gaps = (own - sample.means[at]) / math.sqrt(len(own) - spent)
        qr = call("qr", gaps)
        if field(qr, "rank") < p:
            raise RError(f"rank deficiency in group {group}")
        root = np.triu(as_array(field(qr, "qr"))[:p])
        scaling[:, :, at], sizes[at] = (
            np.triu(np.linalg.inv(root)),
            2 * np.log(np.abs(root.diagonal())).sum(),
        )
    if leave_out:
        distances, own = (
            group_distances(sample.x, sample.means, scaling),
            (np.arange(n), sample.codes),
        )
        size, misfits = sample.counts[sample.codes], distances + sizes
        grown, shrunk = size / (size - 1), (size - spent - 1) / (size - spent)
        left = np.maximum(1 - grown * distances[own] / (size - spent), 1e-10)
        misfits[own] = (
            distances[own] * grown**2 * shrunk / left
            + sizes[sample.codes]
            + np.log(left)
            - p * np.log(shrunk)
        )
        return classified(
            misfits / 2 - np.log(sample.prior), sample.rows, sample.groups, sample.levels
        )
    labels = [sample.names, [str(at + 1) for at in range(p)], sample.groups]
    return _description(sample) | {
        "scaling": make_array(scaling, labels),
        "ldet": sizes,
        "lev": Character(sample.levels),
        "N": n,
    }


@builtin("lda", "qda", dispatch="generic")
def discriminant(
    ctx: Context,
    x: Value,
    grouping: Value,
    dots: Dots = NO_DOTS,
    prior: Value = MISSING,
    tol: float = 1e-4,
    method: Estimator = "moment",
    CV: bool = False,
    nu: float = 5.0,
    subset: Value = MISSING,
    na_action: Value = MISSING,
) -> Value:
    """Linear (`lda`) or quadratic (`qda`) discriminant analysis.

    x: a formula `group ~ measurements` followed by its data, or a matrix of measurements.
    grouping: the group of each row of a matrix.
    prior: the probability of each group; by default, its share of the rows.
    CV: whether to classify each row by a fit to the others, instead of returning a model.

    Example:
        fit <- MASS::lda(Species ~ ., data = iris)
        table(predict(fit)$class, iris$Species)
    """
    kind = ctx.function.name[:3]
    own = matched_as(ctx, "x", "grouping", "prior", *["tol"] * (kind == "lda"), "method", "CV")
    prior, tol, CV = (
        own.get("prior", prior),
        as_float(own.get("tol", tol)),
        as_bool(own.get("CV", CV)),
    )
    estimator = choose(own.get("method", method), get_args(Estimator))
    if CV and estimator in ("mve", "t"):
        raise RError(f"cannot use leave-one-out CV with method ‘{estimator}’")
    if subset is not MISSING:
        x, grouping = (
            call("[", call("as.matrix", x), subset, MISSING, drop=False),
            call("[", grouping, subset),
        )
    if na_action is not MISSING:
        grouping, x = call(
            match_function(na_action, ctx.env),
            make_frame({"g": grouping, "x": call("as.matrix", x)}),
        ).data

    sample = _sample(x, grouping, prior, kind)
    if kind == "lda":
        parts = _linear(sample, estimator, nu, tol, CV)
    else:
        parts = _quadratic(sample, estimator, nu, CV)
    made_by = generic_call(ctx)
    if is_data_frame(x) and "grouping" not in ctx.names:
        names = ["" if name == "grouping" else name for name in made_by.names]
        made_by = Call(made_by.function, made_by.args, names)
    return parts | {"call": made_by} if CV else make_list(parts | {"call": made_by}, kind)


@builtin("lda.formula", "qda.formula")
def discriminant_formula(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    dots: Dots = NO_DOTS,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
) -> Value:
    """Discriminant analysis of `group ~ measurements`."""
    frame = model_frame(formula, data, subset, na_action)
    terms = get_attr(frame, "terms")
    design = without_intercept(build_design(terms, frame))
    fit = call(
        f"MASS::{ctx.function.name[:3]}",
        make_matrix(design.x, design.rows, design.names),
        frame.data[0],
        dots,
    )
    parts = fields(fit)
    if not is_object(fit):
        del parts["call"]
    parts |= {"terms": terms, "call": generic_call(ctx), "contrasts": design.contrasts}
    return without_nulls(parts | in_frame_order(frame), *explicit_class(fit))
