"""Fitting logistic regressions of a response with several unordered classes."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from minir.runtime import Context, Promise, builtin, call, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Array,
    Character,
    Dots,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_integers,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    get_attr,
    is_matrix,
    levels_of,
    make_factor,
    make_matrix,
    make_named,
    unsupported,
    warn,
)

from ..base.householder import decompose
from ..base.language.frames import refuse
from ..MASS.fitting import in_frame_order, numeric_function, without_nulls
from ..stats.models.design import build_design, design_of
from ..stats.models.frame import model_frame, model_offset
from ..stats.models.predict import new_design

_ITERATIONS = 100


def _log_chances(x: Array, beta: Array) -> Array:
    """`beta` holds the coefficients of each class but the first, one class after another."""
    eta = np.column_stack((np.zeros(len(x)), x @ beta.reshape(-1, x.shape[1]).T))
    eta -= eta.max(1, keepdims=True)
    return eta - np.log(np.exp(eta).sum(1, keepdims=True))


class Classes(NamedTuple):
    x: Array
    shares: Array
    """A column for each class; each row adds up to 1."""
    weights: Array

    def misfit(self, beta: Array) -> float:
        return -float(self.weights @ (self.shares * _log_chances(self.x, beta)).sum(1))

    def slope(self, beta: Array) -> Array:
        gaps = np.exp(_log_chances(self.x, beta)) - self.shares
        return ((gaps[:, 1:].T * self.weights) @ self.x).ravel()

    def information(self, beta: Array) -> Array:
        chances = list(enumerate(np.exp(_log_chances(self.x, beta)).T[1:]))
        return np.block(
            [
                [(self.x.T * (self.weights * p * ((i == j) - q))) @ self.x for j, q in chances]
                for i, p in chances
            ]
        )

    def search(
        self, trace: bool = False, maxit: Value = _ITERATIONS, dots: Dots = NO_DOTS
    ) -> Value:
        limits = {"abstol": dots.get("abstol", 1e-4), "reltol": dots.get("reltol", 1e-8)}
        return call(
            "optim",
            np.zeros(self.x.shape[1] * (self.shares.shape[1] - 1)),
            numeric_function(self.misfit),
            numeric_function(self.slope),
            method="BFGS",
            control={"trace": int(trace), "maxit": maxit, **limits},
        )

    def edf(self) -> float:
        return (self.shares.shape[1] - 1.0) * decompose(self.x).rank


def classes_of(fit: Value) -> Classes:
    shares = as_array(field(fit, "fitted.values")) + as_array(field(fit, "residuals"))
    if shares.shape[1] == 1:
        shares = np.column_stack((1 - shares, shares))
    return Classes(design_of(fit).x, shares, as_doubles(field(fit, "weights")))


def _counts(response: Value) -> tuple[Array, list[str]]:
    """A column for each class that occurs, and their labels."""
    if is_matrix(response):
        counts = as_array(response)
        if not (counts >= 0).all() or not counts.any(1).all():
            raise RError("some case has no observations")
        return counts, dimnames_of(response)[1] or [str(at + 1) for at in range(counts.shape[1])]
    coded = call("factor", response)
    labels = levels_of(coded)
    if empty := [f"‘{level}’" for level in levels_of(response) if level not in labels]:
        warn(f"groups {' '.join(empty)} are empty" if empty[1:] else f"group {empty[0]} is empty")
    return np.eye(len(labels))[coded.data - 1], labels


@builtin("multinom")
def multinom(
    ctx: Context,
    formula: Value,
    data: Value = MISSING,
    weights: Promise | Missing = MISSING,
    subset: Promise | Missing = MISSING,
    na_action: Value = MISSING,
    contrasts: Value = None,
    Hess: bool = False,
    model: bool = False,
    dots: Dots = NO_DOTS,
    trace: bool = True,
    maxit: int = _ITERATIONS,
) -> Value:
    """Fit a logistic regression of each class against the first.

    formula: the response, a factor or a matrix of counts, and its predictors.
    weights: how many cases each row stands for.
    trace: whether to print the progress of the search.

    Example:
        summary(nnet::multinom(Species ~ Sepal.Width, iris))
    """
    refuse(dots, "summ", "censored", "decay", "Wts", "mask")
    frame = model_frame(formula, data, subset, na_action, weights=weights)
    if model_offset(frame) is not None:
        raise unsupported("an offset in multinom()")
    design, (counts, labels) = (
        build_design(get_attr(frame, "terms"), frame, contrasts),
        _counts(frame.data[0]),
    )
    if len(labels) < 2:
        raise RError("need two or more classes to fit a multinom model")
    sizes, is_counted = counts.sum(1), is_matrix(frame.data[0])
    prior = sizes * as_doubles(field(frame, "(weights)", 1.0))
    problem, size = Classes(design.x, counts / sizes[:, None], prior), len(design.names)
    is_binary = len(labels) == 2 and not is_counted
    if trace:
        count = (size + 1) * (1 if is_binary else len(labels))
        write(f"# weights:  {count} ({size * (len(labels) - 1)} variable)\n")
    best = fields(problem.search(trace, maxit, dots))
    beta, edf = as_doubles(best["par"]), problem.edf()
    chances = np.exp(_log_chances(design.x, beta))
    shown, names = slice(is_binary, None), None if is_binary else labels
    table = make_matrix(beta.reshape(-1, size), labels[1:], design.names)
    terms = design.names if is_binary else [f"{k}:{n}" for k in labels[1:] for n in design.names]
    parts = {
        "value": best["value"],
        "convergence": best["convergence"],
        "fitted.values": make_matrix(chances[:, shown], design.rows, names),
        "residuals": make_matrix((problem.shares - chances)[:, shown], design.rows, names),
        "lev": None if is_counted else Character(labels),
        "call": ctx.match_call(),
        "terms": get_attr(frame, "terms"),
        "weights": make_matrix(prior[:, None], design.rows),
        "deviance": 2 * best["value"],
        "lab": None if is_binary else Character(labels),
        "coefnames": Character(design.names),
        "contrasts": design.contrasts,
        **in_frame_order(frame),
        "edf": edf,
        "AIC": 2 * (best["value"] + edf),
        "coefficients": make_named(beta, design.names) if is_binary else table,
        "Hessian": make_matrix(problem.information(beta), terms, terms),
        "model": frame,
    }
    return without_nulls(parts, "multinom", "nnet")


@builtin("predict.multinom")
def predict_multinom(
    object: Value,
    newdata: Value = None,
    type: Literal["class", "probs"] = "class",
    dots: Dots = NO_DOTS,
) -> Value:
    """The most probable class of each row, or the probability of each class."""
    labels = as_strings(default(field(object, "lab"), field(object, "lev")))
    if newdata is None:
        chances = call("fitted", object)
    else:
        design, is_binary = new_design(object, newdata)[0], field(object, "lab") is None
        beta = as_doubles(call("t", field(object, "coefficients")))
        every = np.exp(_log_chances(design.x, beta))
        chances = make_matrix(every[:, is_binary:], design.rows, None if is_binary else labels)
    if type == "probs":
        return call("drop", chances)
    if field(object, "lab") is None:
        return make_factor(as_integers(call("+", call(">", chances, 0.5), 1)), labels)
    return make_factor(as_integers(call("max.col", chances)), labels)
