"""Predicting from, printing and plotting a discriminant analysis."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from minir.runtime import Builtin, Context, builtin, call, evaluate, write
from minir.values import (
    MISSING,
    NO_DOTS,
    Call,
    Dots,
    Environment,
    Missing,
    RError,
    Value,
    as_array,
    as_doubles,
    as_strings,
    default,
    dimnames_of,
    field,
    fields,
    is_data_frame,
    is_matrix,
    make_list,
    make_matrix,
    make_named,
    warn,
)

from ..base.scipy_parts import special
from ..graphics.forwarding import forward
from ..stats.models.design import build_design
from ..stats.models.frame import frame_from_call
from ..stats.models.predict import new_design
from ..stats.models.tables import print_call
from .discriminants import classified, group_distances
from .fitting import without_intercept


def _training_data(fit: Value, env: Environment) -> tuple[Value, Value]:
    """The measurements and groups that a fit's call names."""
    if (terms := field(fit, "terms")) is not None:
        frame = frame_from_call(fit, terms, field(fit, "xlevels"))
        return without_intercept(
            build_design(terms, frame, field(fit, "contrasts"))
        ).as_matrix(), frame.data[0]
    made_by = field(fit, "call")
    x, groups = (evaluate(expr, env) for expr in made_by.args[:2])
    rows = (
        evaluate(made_by.args[made_by.names.index("subset")], env)
        if "subset" in made_by.names
        else True
    )
    return call("[", call("as.matrix", x), rows, MISSING, drop=False), call("[", groups, rows)


@builtin("predict.lda", "predict.qda")
def predict_discriminant(
    ctx: Context,
    object: Value,
    newdata: Value = MISSING,
    prior: Value = MISSING,
    dimen: int | Missing = MISSING,
    method: Literal["plug-in", "predictive", "debiased", "looCV"] = "plug-in",
    dots: Dots = NO_DOTS,
) -> Value:
    """Each row's most probable class and posterior probabilities; for `lda`, its scores too."""
    parts = fields(object)
    if method == "looCV":
        if newdata is not MISSING or "ldet" not in parts:
            raise RError("cannot have leave-one-out CV with 'newdata'")
        data = _training_data(object, ctx.env)
        return call(
            "[", call("MASS::qda", *data, prior=default(prior, parts["prior"]), CV=True), -3
        )
    if newdata is MISSING:
        newdata = _training_data(object, ctx.env)[0]
    elif "terms" in parts:
        newdata = without_intercept(new_design(object, newdata)[0]).as_matrix()
    newdata = call(
        "as.matrix", newdata if is_data_frame(newdata) or is_matrix(newdata) else call("t", newdata)
    )
    x, means, scaling = as_array(newdata), as_array(parts["means"]), as_array(parts["scaling"])
    (rows, names), (groups, known) = dimnames_of(newdata), dimnames_of(parts["means"])
    if x.shape[1] != means.shape[1]:
        raise RError("wrong number of variables")
    if names and known and names != known:
        warn("variable names in 'newdata' do not match those in 'object'")
    shares, levels = as_doubles(default(prior, parts["prior"])), as_strings(parts["lev"])
    counts = as_doubles(parts["counts"])
    if (shares < 0).any() or round(shares.sum(), 5) != 1:
        raise RError("invalid 'prior'")
    if len(shares) != len(means):
        raise RError("'prior' is of incorrect length")
    if "ldet" in parts:
        distances, p = group_distances(x, means, scaling), x.shape[1]
        if method == "predictive":
            distances = counts * np.log1p(distances / (counts + 1)) + p * np.log1p(counts)
        elif method == "debiased":
            halves = (counts[:, None] - np.arange(1, len(counts) + 1)) / 2
            bias = p * np.log((counts - 1) / 2) - special.psi(halves).sum(1) - p / counts
            distances = (1 - (p - 1) / (counts - 1)) * distances + bias
        misfits = (distances + as_doubles(parts["ldet"])) / 2
        return classified(misfits - np.log(shares), rows, groups, levels)
    scaling = scaling[:, : None if method == "predictive" else default(dimen, None)]
    scores, centres = ((points - shares @ means) @ scaling for points in (x, means))
    misfits, df = (centres**2).sum(1) / 2 - scores @ centres.T, counts.sum() - len(counts)
    if method == "predictive":
        gaps, shrunk = (
            scores[:, None] * math.sqrt(counts.sum() / df) - centres,
            counts / (counts + 1),
        )
        spread = np.log1p((gaps**2).sum(2) * shrunk / counts.sum())
        misfits = ((df + 1) * spread - x.shape[1] * np.log(shrunk)) / 2
    elif method == "debiased":
        misfits = (df - scaling.shape[1] - 1) / df * misfits + scaling.shape[1] / counts
    misfits -= np.log(shares)
    axes = [f"LD{at + 1}" for at in range(scaling.shape[1])]
    return classified(misfits, rows, groups, levels) | {"x": make_matrix(scores, rows, axes)}


@builtin("print.lda", "print.qda", visible=False)
def print_discriminant(x: Value, dots: Dots = NO_DOTS) -> Value:
    """Print a discriminant analysis."""
    made_by = field(x, "call")
    print_call(make_list({"call": Call(made_by.function, made_by.args, ("", *made_by.names[1:]))}))
    shown = {"Prior probabilities of groups": field(x, "prior"), "Group means": field(x, "means")}
    if len(squares := as_doubles(field(x, "svd")) ** 2):
        shown["Coefficients of linear discriminants"] = field(x, "scaling")
    if len(squares) > 1:
        shown["Proportion of trace"] = call(
            "round", make_named(squares / squares.sum(), dimnames_of(field(x, "scaling"))[1]), 4
        )
    for title, part in shown.items():
        write(f"\n{title}:\n")
        call("print", part, dots)
    return x


@builtin("coef.lda")
def coef_lda(object: Value, dots: Dots = NO_DOTS) -> Value:
    """The coefficients of the linear discriminants."""
    return field(object, "scaling")


@builtin("plot.lda", "pairs.lda", visible=False)
def plot_lda(
    ctx: Context,
    x: Value,
    dots: Dots = NO_DOTS,
    cex: float = 0.7,
    dimen: int | None = None,
    abbrev: Value = False,
    xlab: Value = "LD1",
    ylab: Value = "LD2",
) -> None:
    """Draw the groups on the linear discriminants."""
    data, groups = _training_data(x, ctx.env)
    scaling = as_array(field(x, "scaling"))[:, :dimen]
    scores = (as_array(data) - as_array(field(x, "means")).mean(0)) @ scaling
    labels = call("as.character", groups)
    labels = call("abbreviate", labels, abbrev) if abbrev else labels

    def panel(x: Value, y: Value, dots: Dots = NO_DOTS) -> None:
        forward("text", x, y, labels, dots, cex=cex)

    if scores.shape[1] == 1:
        forward("MASS::ldahist", scores[:, 0], groups, dots, xlab=xlab)
    elif scores.shape[1] == 2 and ctx.function.name == "plot.lda":
        forward("MASS::eqscplot", scores[:, 0], scores[:, 1], dots, xlab=xlab, ylab=ylab, type="n")
        panel(scores[:, 0], scores[:, 1], dots)
    else:
        forward(
            "pairs",
            make_matrix(scores, None, [f"LD{at + 1}" for at in range(scores.shape[1])]),
            dots,
            panel=Builtin(panel),
        )
